"""The Appendix, first half: a rule of the form (1) is improving. Equations (7) and (8)."""

from dataclasses import replace

from proofs.claims import Claim, Status
from proofs.schlag import populations
from proofs.schlag.setting import ALL_DIFFER, ANY_RULE, FORM_1, PROPORTIONAL
from proofs.steps import Proof, Replace

# The part of (7) for three actions: for each pair, the net flow times the gap in means.
GAIN_OF_PAIRS = (
    "(R(i, x, j, y, k, z, j) - R(j, y, i, x, k, z, i)) * (pi[j] - pi[i])"
    " + (R(i, x, j, y, k, z, k) - R(k, z, i, x, j, y, i)) * (pi[k] - pi[i])"
    " + (R(j, y, i, x, k, z, k) - R(k, z, i, x, j, y, j)) * (pi[k] - pi[j])"
)
MISPRINTED_LAST_TERM = Replace("R(k, z, i, x, j, y, j)", by="R(k, z, i, x, j, y, i)")
TWO_ACTION_GROUP = Proof(
    "The improvement of a group i, j, j",
    setting=ANY_RULE,
    for_actions="i j k",
    for_payoffs="x y z",
    given="i != j and j == k",
    claim="gain(x, y, z) == net(i, x, j, y, k, z) * (pi[j] - pi[i])",
    twin=Replace("pi[j] - pi[i]", by="pi[i] - pi[j]"),
)
THREE_ACTION_GROUP = Proof(
    "The improvement of a group i, j, k",
    setting=ANY_RULE,
    for_actions="i j k",
    for_payoffs="x y z",
    given=ALL_DIFFER,
    claim=f"gain(x, y, z) == {GAIN_OF_PAIRS}",
    twin=MISPRINTED_LAST_TERM,
)
EQUATION_7 = (TWO_ACTION_GROUP, THREE_ACTION_GROUP, populations.EQUATION_7)
PRINTED_7 = replace(THREE_ACTION_GROUP, setting=PROPORTIONAL).as_printed(
    "The last term of (7) as printed, for the proportional rule"
)

MEAN_GAIN = Proof(
    "Its expectation is the group's part of (8)",
    setting=ANY_RULE,
    for_actions="i j k",
    claim="E(predicted(x, y, z), x=i, y=j, z=k) == squares",
    twin=Replace("squares", by="2 * squares"),
)
ONE_ACTION = Proof(
    "A group that plays one action gains nothing",
    setting=ANY_RULE,
    for_actions="i j k",
    for_payoffs="x y z",
    given="i == j and i == k",
    claim="gain(x, y, z) == 0",
    twin=Replace("i == k", by="i != k"),
)
GROUP_GAIN = (
    Proof(
        "Under (1), the improvement of any group depends on the rate alone",
        setting=ANY_RULE,
        for_actions="i j k",
        for_payoffs="x y z",
        given=f"({FORM_1}) and (i != j or i != k)",
        claim="gain(x, y, z) == predicted(x, y, z)",
        twin=Replace("== form", by=">= form"),
    ),
    ONE_ACTION,
    MEAN_GAIN,
)
EQUATION_8 = (
    *GROUP_GAIN,
    populations.EQUATION_8,
)
# Every rate that is never negative is the absolute value of some function.
RATE_NOT_NEGATIVE = ANY_RULE.plus({"s(w)": "abs(free(w))"}, functions=("free(w)",))
NO_GROUP_LOSES = Proof(
    "With a rate that is never negative, no group expects to lose",
    setting=RATE_NOT_NEGATIVE,
    for_actions="i j k",
    claim="squares >= 0",
    twin=Replace(">= 0", by="> 0"),
)

GROUP_SCOPE = (
    "an unknown rule and payoff range; each group of three for every n;"
    f" whole populations with unknown symmetric sampling for {populations.RANGE}"
)
ADDING_GROUPS = "adding up the groups of a larger population"
CLAIMS = (
    Claim(
        "schlag.theorem1.if",
        "An imitating rule of the form (1) is improving",
        covers=f"an unknown rate, {GROUP_SCOPE}",
        proof=(*EQUATION_8, NO_GROUP_LOSES),
        in_lean="TwoSamples.theorem1",
    ),
    Claim(
        "schlag.equation7",
        "EIP as a sum over the groups of three",
        covers=GROUP_SCOPE,
        proof=EQUATION_7,
        argued=ADDING_GROUPS,
        status=Status.MISPRINT,
        correction="The last term is the chance that k switches to j, not to i. The sums run over multisets.",
        against=(PRINTED_7,),
    ),
    Claim(
        "schlag.equation8",
        "EIP as a sum of squares",
        covers=f"an unknown rate, {GROUP_SCOPE}",
        proof=EQUATION_8,
        argued=ADDING_GROUPS,
    ),
)
