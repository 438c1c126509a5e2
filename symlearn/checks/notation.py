"""The abbreviations in which obligations about a learning rule are written.

W(j, i) is the flow from j to i, and S the flows both ways. d is any deviation of the means from their average, `top` is
the best mean, and `rest` is the probability of the actions that have no label. f takes each payoff to be its mean.
"""

from functools import partial

from symlearn.prover.obligation import Notation, Obligation

NOTATION = Notation(
    {
        "W(j, i)": "sigma[j] * (L(j, lo, i) - L(j, hi, i)) / (hi - lo)",
        "S(j, i)": "W(j, i) + W(i, j)",
        "d(k)": "v[k] / sigma[k]",
        "f(i)": "sum(sigma[j] * L(j, pi[j], i) for j in actions) - sigma[i]",
        "top": "max(pi[k] for k in actions)",
        "rest": "sum(sigma[k] for k in actions if k > labels)",
    },
    {"L": 3, "updates_defined": 3, "keeps_assumptions": 2, "definite": 2},
)
about_learning = partial(Obligation, notation=NOTATION)
