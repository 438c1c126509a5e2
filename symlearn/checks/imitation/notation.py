"""The abbreviations in which obligations about an imitation rule are written.

The members of a group play i, j and k, and are paid x, y and z. On a pair, `net` is the net flow from i to j. On a
triple it is the net flow out of i, `flow` is that from i to j, and G is the group's gain when the means are a, b and c.

These are for one sample and for two. `groups.py` has the notation for any number. There G is not a gain, but the
response to the samples in one order, as `prover/steps.py` defines it.
"""

from functools import partial

from symlearn.prover.obligation import Notation, Obligation

PAIRS = Notation(
    {
        "net(i, x, j, y)": "F(i, x, j, y, j) - F(j, y, i, x, i)",
        "rate(i, j)": "net(i, lo, j, hi) / (hi - lo)",
        "gain(i, j)": "sum(F(i, pi[i], j, pi[j], r) * (pi[r] - pi[i]) for r in actions)",
    },
    {"F": 5},
)

TRIPLES = Notation(
    {
        "net(i, x, j, y, k, z)": "1 - F(i, x, j, y, k, z, i) - F(j, y, i, x, k, z, i) - F(k, z, i, x, j, y, i)",
        "rate(i, j, k, y)": "(net(i, lo, j, y, k, y) - net(i, hi, j, y, k, y)) / (hi - lo)",
        "flow(i, x, j, y, k, z)": "F(i, x, j, y, k, z, j) - F(j, y, i, x, k, z, i)",
        "pair_rate(i, j, k, z)": "flow(i, lo, j, hi, k, z) / (hi - lo)",
        "own(i, j, k, x)": "rate(j, k, i, x) + rate(k, i, j, x) - rate(i, j, k, x)",
        "rest(i, x, j, y, k, z)": "net(i, x, j, y, k, z) - (own(k, i, j, z) * (y - x) + own(j, k, i, y) * (z - x)) / 2",
        "G(i, x, j, y, k, z, a, b, c)": """
            -(a * net(i, x, j, y, k, z) + b * net(j, y, k, z, i, x) + c * net(k, z, i, x, j, y))""",
        "mix(t, a, b)": "t * a + (1 - t) * b",
        "place(x)": "(x - lo) / (hi - lo)",
        "gain(i, j, k)": "sum(F(i, pi[i], j, pi[j], k, pi[k], r) * (pi[r] - pi[i]) for r in actions)",
    },
    {"F": 7},
)

about_pairs = partial(Obligation, notation=PAIRS)

about_triples = partial(Obligation, notation=TRIPLES)

DISTINCT = "i != j and j != k and k != i"

FALLS = "average payoff falls in this bandit"
