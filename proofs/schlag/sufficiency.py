"""The Appendix, first half: a rule of the form (1) is improving. Equations (7) and (8)."""

from proofs.claims import Claim, Status
from proofs.schlag import populations
from proofs.schlag.setting import ALL_DIFFER, ANY_RULE, FORM_1, PROPORTIONAL
from proofs.steps import Proof

PAIRS = (
    "(R(i, x, j, y, k, z, j) - R(j, y, i, x, k, z, i)) * (pi[j] - pi[i])"
    " + (R(i, x, j, y, k, z, k) - R(k, z, i, x, j, y, i)) * (pi[k] - pi[i])"
    " + (R(j, y, i, x, k, z, k) - R(k, z, i, x, j, y, j)) * (pi[k] - pi[j])"
)
LAST_TERM = ("R(k, z, i, x, j, y, j)", "R(k, z, i, x, j, y, i)")
TWO_ACTION_GROUP = Proof(
    "The improvement of a group i, j, j",
    ANY_RULE,
    "gain(x, y, z) == net(i, x, j, y, k, z) * (pi[j] - pi[i])",
    ("pi[j] - pi[i]", "pi[i] - pi[j]"),
    "i j k",
    "x y z",
    "i != j and j == k",
)
EQUATION_7 = (
    TWO_ACTION_GROUP,
    Proof(
        "The improvement of a group i, j, k",
        ANY_RULE,
        f"gain(x, y, z) == {PAIRS}",
        LAST_TERM,
        "i j k",
        "x y z",
        ALL_DIFFER,
    ),
    populations.EQUATION_7,
)
PRINTED_7 = Proof("", PROPORTIONAL, f"gain(x, y, z) == {PAIRS}", LAST_TERM, "i j k", "x y z", ALL_DIFFER).as_printed(
    "The last term of (7) as printed, for the proportional rule"
)

MEAN_GAIN = Proof(
    "Its expectation is the group's part of (8)",
    ANY_RULE,
    "E(predicted(x, y, z), x=i, y=j, z=k) == squares",
    ("squares", "2 * squares"),
    "i j k",
)
ONE_ACTION = Proof(
    "A group that plays one action gains nothing",
    ANY_RULE,
    "gain(x, y, z) == 0",
    ("i == k", "i != k"),
    "i j k",
    "x y z",
    "i == j and i == k",
)
GROUP_GAIN = (
    Proof(
        "Under (1), the improvement of any group depends on the rate alone",
        ANY_RULE,
        "gain(x, y, z) == predicted(x, y, z)",
        ("== form", ">= form"),
        "i j k",
        "x y z",
        f"({FORM_1}) and (i != j or i != k)",
    ),
    ONE_ACTION,
    MEAN_GAIN,
)
EQUATION_8 = (
    *GROUP_GAIN,
    populations.EQUATION_8,
)
NOT_NEGATIVE = Proof(
    "With a rate that is never negative, no group expects to lose",
    ANY_RULE.plus({"s(w)": "abs(free(w))"}, functions=("free(w)",)),
    "squares >= 0",
    (">= 0", "> 0"),
    "i j k",
)

BY_GROUP = (
    "an unknown rule and payoff range; each group of three for every n;"
    f" whole populations with unknown symmetric sampling for {populations.RANGE}"
)
ADDING = "adding up the groups of a larger population"
CLAIMS = (
    Claim(
        "schlag.theorem1.if",
        "An imitating rule of the form (1) is improving",
        f"an unknown rate, {BY_GROUP}",
        (*EQUATION_8, NOT_NEGATIVE),
        argued=ADDING,
    ),
    Claim(
        "schlag.equation7",
        "EIP as a sum over the groups of three",
        BY_GROUP,
        EQUATION_7,
        argued=ADDING,
        status=Status.MISPRINT,
        correction="The last term is the chance that k switches to j, not to i. The sums run over multisets.",
        against=(PRINTED_7,),
    ),
    Claim("schlag.equation8", "EIP as a sum of squares", f"an unknown rate, {BY_GROUP}", EQUATION_8, argued=ADDING),
)
