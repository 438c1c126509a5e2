"""§9: two results that the paper reports from others."""

import symlearn as sl
from proofs.bms.model import AFFINE_RULE, is_a_rule, particular
from proofs.claims import Claim, Status
from proofs.steps import Proof, Refutation, Value

BY_ACTION_PLAYED = AFFINE_RULE.plus({"B(j, i)": "slope[j]"}, parameters=("slope[i]",))
CONTRARY = particular(sl.loads('name = "Cross with 1 − x for x"\nkind = "learning"\nA = 1\nB = -1'))

BY_STATE = AFFINE_RULE.plus(
    {"A(j, i)": "start", "B(j, i)": "slope", "cross": "sigma[1] * sigma[2] * (pi[1] - pi[2])^2"},
    parameters=("start", "slope"),
)
BOLD_RULE = sl.loads("""
    name = "Cross with the longest step"
    kind = "learning"
    actions = 2
    A = "1 - 1 / max(sigma[1], sigma[2])"
    B = "1 / max(sigma[1], sigma[2])"
""")
BOLD = particular(BOLD_RULE)
HALVES = {"state": {"sigma": ["1/2", "1/2"]}, "bandit": ["1", "0"]}

CLAIMS = (
    Claim(
        "bms.section9.automata",
        "In Narendra and Thathachar's form, every unbiased rule is cross-negative",
        "every n and state; unknown slopes, one for each action played",
        (
            Proof(
                "By (4), all entries of B are one number: the rule is cross-negative just if that is positive",
                BY_ACTION_PLAYED,
                "slope[a] == slope[b]",
                ("gap4(b) == 0", "gap4(b) >= 0"),
                "a b",
                given="gap4(a) == 0 and gap4(b) == 0",
            ),
        ),
        status=Status.NARROWER,
        correction="The slope must be positive: A = 1, B = −1 has this form and is unbiased.",
        against=(
            is_a_rule("A = 1, B = −1 is a rule", CONTRARY),
            Proof("It is unbiased", CONTRARY, "f(a) == sigma[a] * (average - pi[a])", ("- pi", "+ pi"), "a"),
            Proof(
                "Its cross effects are positive", CONTRARY, "R(a, 1, b) > R(a, 0, b)", ("!=", "=="), "a b", "", "a != b"
            ),
        ),
    ),
    Claim(
        "bms.section9.best_gain",
        "With two actions, Cross' rule gains most among absolutely expedient rules",
        "n = 2; every state and environment; A and B depend on the state alone",
        (
            Proof("g is B times Cross' g", BY_STATE, "g == slope * cross", ("slope *", "start *"), sizes=(2,)),
            Proof(
                "With A ≥ 0, a rule has B ≤ 1 and gains no more than Cross'",
                BY_STATE,
                "g <= cross",
                ("start >= 0", "start >= -1"),
                given="start >= 0 and R(1, 1, 2) >= 0",
                sizes=(2,),
            ),
            Proof(
                "Without that, the bound on B is 1/max σ",
                BY_STATE,
                "slope * max(sigma[1], sigma[2]) <= 1",
                ("<= 1", "< 1"),
                given="R(1, 1, 2) >= 0 and R(1, 0, 1) >= 0 and R(2, 0, 2) >= 0",
                sizes=(2,),
            ),
            Refutation(
                "So A = −1, B = 2 is a rule at σ = (1/2, 1/2) only",
                BY_STATE.plus(assume=("start == -1", "slope == 2")),
                "R(a, x, b) >= 0",
                ("<= 1/100", "<= 0"),
                "a b",
                "x",
                "abs(sigma[1] - 1/2) <= 1/100",
                sizes=(2,),
            ),
        ),
        status=Status.NARROWER,
        correction="True among rules with A ≥ 0. B = 1/max σ with A = 1 − B gains more at every state,"
        " and twice as much at σ = (1/2, 1/2).",
        against=(
            is_a_rule("B = 1/max σ with A = 1 − B is a rule", BOLD),
            Proof(
                "It gains more than Cross' rule at every state",
                BOLD,
                "g > sigma[1] * sigma[2] * (pi[1] - pi[2])^2",
                ("!=", ">="),
                given="pi[1] != pi[2]",
            ),
            Value("Its gain at σ = (1/2, 1/2)", BOLD_RULE, HALVES, "1/2", {"state": {"sigma": ["1/3", "2/3"]}}),
            Value("Cross' gain there", "cross", HALVES, "1/4", {"state": {"sigma": ["1/3", "2/3"]}}),
        ),
    ),
)
