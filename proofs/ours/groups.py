"""Imitation: EIP group by group, on a pair, and with sure payoffs.

No step asks that a switching probability is not negative, so each holds for the difference of two rules too.
"""

from functools import partial
from itertools import combinations, permutations
from math import factorial

import sympy as sp

from proofs.claims import Claim
from proofs.ours.quadratic import NO_NEGATIVE_TERM
from proofs.schlag.populations import SIZES, Equations, sampling, unknown
from proofs.schlag.setting import ALL_DIFFER, ANY_RANGE, ANY_RULE
from proofs.schlag.sufficiency import ADDING, ONE_ACTION
from proofs.steps import Identity, Proof, Setting

# R is the checker's F. A rule file gives `switch` and `explore`, and staying is what is left.
WRITTEN_FOR_ONE = Setting(ANY_RANGE, functions=("switch(i, x, j, y)", "explore(i, x, j, y, r)")).plus(
    {
        "R(i, x, j, y, r)": "1 - (switch(i, x, j, y) if j != i else 0)"
        " - sum(explore(i, x, j, y, m) for m in actions if m != i) if r == i"
        " else (switch(i, x, j, y) if j == r else 0) + explore(i, x, j, y, r)",
    }
)
WRITTEN_FOR_TWO = Setting(ANY_RANGE, functions=("switch(i, x, j, y, k, z)", "explore(i, x, j, y, k, z, r)")).plus(
    {
        "wander(i, x, j, y, k, z, r)": "(explore(i, x, j, y, k, z, r) + explore(i, x, k, z, j, y, r)) / 2",
        "R(i, x, j, y, k, z, r)": "1 - (switch(i, x, j, y, k, z) if j != i else 0)"
        " - (switch(i, x, k, z, j, y) if k != i else 0)"
        " - sum(wander(i, x, j, y, k, z, m) for m in actions if m != i) if r == i"
        " else (switch(i, x, j, y, k, z) if j == r else 0) + (switch(i, x, k, z, j, y) if k == r else 0)"
        " + wander(i, x, j, y, k, z, r)",
    }
)
STAYING = (
    Proof("One sample", WRITTEN_FOR_ONE, "sum(R(i, x, j, y, r) for r in actions) == 1", ("== 1", "== x"), "i j", "x y"),
    Proof(
        "Two samples",
        WRITTEN_FOR_TWO,
        "sum(R(i, x, j, y, k, z, r) for r in actions) == 1",
        ("== 1", "== x"),
        "i j k",
        "x y z",
    ),
)
SYMMETRY = Proof(
    "The order of the two samples does not matter",
    WRITTEN_FOR_TWO,
    "R(i, x, j, y, k, z, r) == R(i, x, k, z, j, y, r)",
    ("k, z, j, y", "k, y, j, z"),
    "i j k r",
    "x y z",
)


def by_groups(weight: int = 1) -> Equations:
    """e(c, …) is what c expects to gain from her samples, whose order does not matter."""

    def gain(own: int, *samples: int) -> sp.Symbol:
        return unknown("e", own, *sorted(samples))

    for size in (2, *SIZES):
        for samples in range(1, min(size, 3)):
            meetings = permutations(range(size), 1 + samples)
            whole = sp.Add(*(sampling(*meeting) * gain(*meeting) for meeting in meetings))
            parts = (
                weight * factorial(samples) * sampling(*group) * gain(own, *{*group} - {own})
                for group in combinations(range(size), 1 + samples)
                for own in group
            )
            yield f"N = {size} and groups of {1 + samples}", whole, sp.Add(*parts)


GROUPS = (
    SYMMETRY,
    Identity(
        "Under symmetric sampling, all members of a group meet it with one chance",
        r"N\,\mathrm{EIP} = \sum_{C} (|C| - 1)!\, P(C) \sum_{c \in C} e(c, C \setminus c)",
        by_groups,
        partial(by_groups, weight=2),
    ),
    NO_NEGATIVE_TERM,
)

# Every imitating rule with one sample has some chance C of copying it.
PAIR = Setting(ANY_RANGE, functions=("C(i, x, j, y)",)).plus(
    {
        "R(i, x, j, y, r)": "(C(i, x, j, y) if r == j else 0) + (1 - C(i, x, j, y) if r == i else 0)",
        "net(i, x, j, y)": "R(i, x, j, y, j) - R(j, y, i, x, i)",
        "step(i, x, j, y)": "sum(R(i, x, j, y, r) * (pi[r] - pi[i]) for r in actions)",
        "gain(x, y)": "step(i, x, j, y) + step(j, y, i, x)",
    }
)
PAIR_GAIN = Proof(
    "A pair gains its net flow times the gap in means, which is nothing if it plays one action",
    PAIR,
    "gain(x, y) == net(i, x, j, y) * (pi[j] - pi[i])",
    ("pi[j] - pi[i]", "pi[i] - pi[j]"),
    "i j",
    "x y",
)
ONE_SAMPLE = (
    PAIR_GAIN,
    Proof(
        "With a net flow in proportion to the payoff gap, the mean of that is the rate times a square",
        Setting(ANY_RANGE, parameters=("rate",)),
        "E(rate * (y - x) * (pi[j] - pi[i]), x=i, y=j) >= 0",
        ("rate >= 0", "rate >= -1"),
        "i j",
        given="rate >= 0",
    ),
)

# G is the gain of three actions that pay x, y and z, and have the means u, v and w.
TRIPLE = ANY_RULE.plus(
    {
        "G(x, y, z, u, v, w)": "-(u * net(i, x, j, y, k, z) + v * net(j, y, k, z, i, x) + w * net(k, z, i, x, j, y))",
    }
)
TRIPLE_GAIN = Proof(
    "Three actions gain G, in which the means weigh the net flows",
    TRIPLE,
    "gain(x, y, z) == G(x, y, z, pi[i], pi[j], pi[k])",
    ("pi[j], pi[k]", "pi[k], pi[j]"),
    "i j k",
    "x y z",
    ALL_DIFFER,
)
SURE_GROUPS = (
    Proof(
        "With sure payoffs, a pair gains net(i, x, j, y) (y − x)",
        PAIR,
        "gain(x, y) == net(i, x, j, y) * (y - x)",
        ("(y - x)", "(x - y)"),
        "i j",
        "x y",
        "x == pi[i] and y == pi[j]",
    ),
    PAIR_GAIN,
    Proof(
        "A group i, j, j gains net(i, x, j, y, j, y) (y − x)",
        ANY_RULE,
        "gain(x, y, y) == net(i, x, j, y, j, y) * (y - x)",
        ("(y - x)", "(x - y)"),
        "i j k",
        "x y",
        "i != j and j == k and x == pi[i] and y == pi[j]",
    ),
    Proof(
        "Three actions gain G with their payoffs as means",
        TRIPLE,
        "gain(x, y, z) == G(x, y, z, x, y, z)",
        ("z, x, y, z", "z, y, x, z"),
        "i j k",
        "x y z",
        f"{ALL_DIFFER} and x == pi[i] and y == pi[j] and z == pi[k]",
    ),
    ONE_ACTION,
)
SURE_EXPLORING = (
    Proof(
        "Whatever her probabilities q, which sum to 1, an individual's payoff changes by Σ q(r) (π(r) − π(i))",
        Setting(ANY_RANGE, functions=("q(r)",)),
        "sum(q(r) * pi[r] for r in actions) - pi[i] == sum(q(r) * (pi[r] - pi[i]) for r in actions)",
        ("== 1", "<= 1"),
        "i",
        given="sum(q(r) for r in actions) == 1",
    ),
    *STAYING,
    *GROUPS,
)

ANY_GROUP = "every n and payoff range; an unknown imitating rule"
POPULATIONS = f"unknown symmetric sampling and gains, for N = 2 to {SIZES[-1]}"
CLAIMS = (
    Claim(
        "ours.staying",
        "The probabilities of an imitation rule sum to 1",
        "every n and observation; unknown `switch` and `explore`",
        STAYING,
    ),
    Claim(
        "ours.groups",
        "If no pair or triple expects to lose, no population does",
        f"one or two samples; any rule, imitating or not; {POPULATIONS}",
        GROUPS,
        argued=ADDING,
    ),
    Claim(
        "ours.one_sample",
        "A pair does not expect to lose if its net flow is a rate ≥ 0 times the payoff gap",
        f"{ANY_GROUP}; every bandit",
        ONE_SAMPLE,
    ),
    Claim(
        "ours.sure_groups",
        "With sure payoffs, an imitating rule's groups gain net × (y − x) on two actions, and G on three",
        ANY_GROUP,
        SURE_GROUPS,
    ),
    Claim(
        "ours.sure_exploring",
        "With sure payoffs, any rule is improving if the gains of each group's members add up to 0 or more",
        f"every n and payoff range; unknown `switch` and `explore`; {POPULATIONS}",
        SURE_EXPLORING,
        argued=ADDING,
    ),
)
