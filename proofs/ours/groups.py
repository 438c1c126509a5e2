"""Imitation: EIP group by group, on a pair, and with sure payoffs.

No step asks that a switching probability is not negative, so each holds for the difference of two rules too.
"""

from functools import partial
from itertools import combinations, permutations
from math import factorial

import sympy as sp

from proofs.claims import Claim
from proofs.ours.quadratic import NO_NEGATIVE_TERM
from proofs.schlag.populations import sampling
from proofs.schlag.setting import ALL_DIFFER, ANY_RANGE, ANY_RULE
from proofs.schlag.sufficiency import ADDING_GROUPS, ONE_ACTION
from proofs.steps import Equation, Equations, Identity, Proof, Replace, Setting
from proofs.unknowns import unknown

POPULATION_SIZES = range(2, 8)  # the largest is a group with six samples
# R is the checker's F. A rule file gives `switch` and `explore`, and staying is what is left.
ONE_SAMPLE_FILE = Setting(rule=ANY_RANGE, functions=("switch(i, x, j, y)", "explore(i, x, j, y, r)")).plus(
    {
        "R(i, x, j, y, r)": "1 - (switch(i, x, j, y) if j != i else 0)"
        " - sum(explore(i, x, j, y, m) for m in actions if m != i) if r == i"
        " else (switch(i, x, j, y) if j == r else 0) + explore(i, x, j, y, r)",
    }
)
# With two samples, `switch` is the chance of adopting the first, and `wander` is `explore` averaged over both orders.
TWO_SAMPLE_FILE = Setting(rule=ANY_RANGE, functions=("switch(i, x, j, y, k, z)", "explore(i, x, j, y, k, z, r)")).plus(
    {
        "wander(i, x, j, y, k, z, r)": "(explore(i, x, j, y, k, z, r) + explore(i, x, k, z, j, y, r)) / 2",
        "R(i, x, j, y, k, z, r)": "1 - (switch(i, x, j, y, k, z) if j != i else 0)"
        " - (switch(i, x, k, z, j, y) if k != i else 0)"
        " - sum(wander(i, x, j, y, k, z, m) for m in actions if m != i) if r == i"
        " else (switch(i, x, j, y, k, z) if j == r else 0) + (switch(i, x, k, z, j, y) if k == r else 0)"
        " + wander(i, x, j, y, k, z, r)",
    }
)
# The orders of the samples are numbered as actions are.
EQUAL_WEIGHTS = Proof(
    "A mean over the orders is at least what all its terms are, and at most",
    setting=Setting(parameters=("least", "most"), functions=("term(o)",)),
    given="all(least <= term(o) <= most for o in actions)",
    claim="n * least <= sum(term(o) for o in actions) <= n * most",
    twin=Replace("<= n * most", by="< n * most"),
)
STAYING = (
    Proof(
        "One sample",
        setting=ONE_SAMPLE_FILE,
        for_actions="i j",
        for_payoffs="x y",
        claim="sum(R(i, x, j, y, r) for r in actions) == 1",
        twin=Replace("== 1", by="== x"),
    ),
    Proof(
        "Two samples",
        setting=TWO_SAMPLE_FILE,
        for_actions="i j k",
        for_payoffs="x y z",
        claim="sum(R(i, x, j, y, k, z, r) for r in actions) == 1",
        twin=Replace("== 1", by="== x"),
    ),
    Proof(
        "Each further sample j, which is copied with some chance, takes from staying what it adds elsewhere",
        setting=Setting(parameters=("chance",)),
        for_actions="i j",
        claim="sum(-(chance if i != j else 0) if r == i else (chance if j == r else 0) for r in actions) == 0",
        twin=Replace("(chance if i != j else 0)", by="chance"),
    ),
    EQUAL_WEIGHTS,
)
SAMPLE_SYMMETRY = Proof(
    "The order of the two samples does not matter",
    setting=TWO_SAMPLE_FILE,
    for_actions="i j k r",
    for_payoffs="x y z",
    claim="R(i, x, j, y, k, z, r) == R(i, x, k, z, j, y, r)",
    twin=Replace("k, z, j, y", by="k, y, j, z"),
)


def by_groups(weight: int = 1) -> Equations:
    """N × EIP, summed over meetings and summed over groups. The twin passes a wrong `weight`."""

    def gain(own: int, *samples: int) -> sp.Symbol:
        """What the individual `own` expects to gain from her samples, whose order does not matter."""
        return unknown("e", own, *sorted(samples))

    for size in POPULATION_SIZES:
        for samples in range(1, size):
            meetings = permutations(range(size), 1 + samples)
            whole = sp.Add(*(sampling(*meeting) * gain(*meeting) for meeting in meetings))
            parts = (
                weight * factorial(samples) * sampling(*group) * gain(own, *(set(group) - {own}))
                for group in combinations(range(size), 1 + samples)
                for own in group
            )
            yield Equation(f"N = {size} and groups of {1 + samples}", whole, sp.Add(*parts))


GROUPS = (
    SAMPLE_SYMMETRY,
    Identity(
        "Under symmetric sampling, all members of a group meet it with one chance",
        latex=r"N\,\mathrm{EIP} = \sum_{C} (|C| - 1)!\, P(C) \sum_{c \in C} e(c, C \setminus c)",
        equations=by_groups,
        twin=partial(by_groups, weight=2),
    ),
    NO_NEGATIVE_TERM,
)

# Every imitating rule with one sample has some chance C of copying it.
# `net`, `step` and `gain` are as in Schlag's group of three, for two who sample each other.
PAIR = Setting(rule=ANY_RANGE, functions=("C(i, x, j, y)",)).plus(
    {
        "R(i, x, j, y, r)": "(C(i, x, j, y) if r == j else 0) + (1 - C(i, x, j, y) if r == i else 0)",
        "net(i, x, j, y)": "R(i, x, j, y, j) - R(j, y, i, x, i)",
        "step(i, x, j, y)": "sum(R(i, x, j, y, r) * (pi[r] - pi[i]) for r in actions)",
        "gain(x, y)": "step(i, x, j, y) + step(j, y, i, x)",
    }
)
PAIR_GAIN = Proof(
    "A pair gains its net flow times the gap in means, which is nothing if it plays one action",
    setting=PAIR,
    for_actions="i j",
    for_payoffs="x y",
    claim="gain(x, y) == net(i, x, j, y) * (pi[j] - pi[i])",
    twin=Replace("pi[j] - pi[i]", by="pi[i] - pi[j]"),
)
ONE_SAMPLE = (
    PAIR_GAIN,
    Proof(
        "With a net flow in proportion to the payoff gap, the mean of that is the rate times a square",
        setting=Setting(rule=ANY_RANGE, parameters=("rate",)),
        for_actions="i j",
        given="rate >= 0",
        claim="E(rate * (y - x) * (pi[j] - pi[i]), x=i, y=j) >= 0",
        twin=Replace("rate >= 0", by="rate >= -1"),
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
    setting=TRIPLE,
    for_actions="i j k",
    for_payoffs="x y z",
    given=ALL_DIFFER,
    claim="gain(x, y, z) == G(x, y, z, pi[i], pi[j], pi[k])",
    twin=Replace("pi[j], pi[k]", by="pi[k], pi[j]"),
)
SURE_GROUPS = (
    Proof(
        "With sure payoffs, a pair gains net(i, x, j, y) (y − x)",
        setting=PAIR,
        for_actions="i j",
        for_payoffs="x y",
        given="x == pi[i] and y == pi[j]",
        claim="gain(x, y) == net(i, x, j, y) * (y - x)",
        twin=Replace("(y - x)", by="(x - y)"),
    ),
    PAIR_GAIN,
    Proof(
        "A group i, j, j gains net(i, x, j, y, j, y) (y − x)",
        setting=ANY_RULE,
        for_actions="i j k",
        for_payoffs="x y",
        given="i != j and j == k and x == pi[i] and y == pi[j]",
        claim="gain(x, y, y) == net(i, x, j, y, j, y) * (y - x)",
        twin=Replace("(y - x)", by="(x - y)"),
    ),
    Proof(
        "Three actions gain G with their payoffs as means",
        setting=TRIPLE,
        for_actions="i j k",
        for_payoffs="x y z",
        given=f"{ALL_DIFFER} and x == pi[i] and y == pi[j] and z == pi[k]",
        claim="gain(x, y, z) == G(x, y, z, x, y, z)",
        twin=Replace("z, x, y, z", by="z, y, x, z"),
    ),
    ONE_ACTION,
)
SURE_EXPLORING = (
    Proof(
        "Whatever her probabilities q, which sum to 1, an individual's payoff changes by Σ q(r) (π(r) − π(i))",
        setting=Setting(rule=ANY_RANGE, functions=("q(r)",)),
        for_actions="i",
        given="sum(q(r) for r in actions) == 1",
        claim="sum(q(r) * pi[r] for r in actions) - pi[i] == sum(q(r) * (pi[r] - pi[i]) for r in actions)",
        twin=Replace("== 1", by="<= 1"),
    ),
    *STAYING,
    *GROUPS,
)

ANY_GROUP = "every n and payoff range; an unknown imitating rule"
POPULATIONS = f"unknown symmetric sampling and gains, for N = 2 to {POPULATION_SIZES[-1]}"
CLAIMS = (
    Claim(
        "ours.staying",
        "The probabilities of an imitation rule sum to 1",
        covers="every n and observation; unknown `switch` and `explore`; one sample, two, and one more at a time",
        proof=STAYING,
        argued="induction on the number of samples",
    ),
    Claim(
        "ours.groups",
        "If no group of an individual and her samples expects to lose, no population does",
        covers=f"one to six samples; any rule, imitating or not; {POPULATIONS}",
        proof=GROUPS,
        argued=f"{ADDING_GROUPS}; that a mean over the orders of more than two samples ignores their order",
    ),
    Claim(
        "ours.one_sample",
        "A pair does not expect to lose if its net flow is a rate ≥ 0 times the payoff gap",
        covers=f"{ANY_GROUP}; every bandit",
        proof=ONE_SAMPLE,
    ),
    Claim(
        "ours.sure_groups",
        "With sure payoffs, an imitating rule's groups gain net × (y − x) on two actions, and G on three",
        covers=ANY_GROUP,
        proof=SURE_GROUPS,
    ),
    Claim(
        "ours.sure_exploring",
        "With sure payoffs, any rule is improving if the gains of each group's members add up to 0 or more",
        covers=f"every n and payoff range; unknown `switch` and `explore`; {POPULATIONS}",
        proof=SURE_EXPLORING,
        argued=ADDING_GROUPS,
    ),
)
