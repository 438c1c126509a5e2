"""§9: two results that the paper reports from others."""

import symlearn as sl
from proofs.bms.model import AFFINE_RULE, is_a_rule, setting_of
from proofs.claims import Claim, Status
from proofs.steps import Proof, Refutation, Replace, Value

# Narendra and Thathachar's form: the slope depends only on the action played.
SLOPE_BY_ACTION_PLAYED = AFFINE_RULE.plus({"B(j, i)": "slope[j]"}, parameters=("slope[i]",))
REVERSED_CROSS = setting_of(sl.loads('name = "Cross with 1 − x for x"\nkind = "learning"\nA = 1\nB = -1'))

# A and B are one number each, `start` and `slope`, at the state in question. `cross` is the g of Cross' rule.
SLOPE_BY_STATE = AFFINE_RULE.plus(
    {"A(j, i)": "start", "B(j, i)": "slope", "cross": "sigma[1] * sigma[2] * (pi[1] - pi[2])^2"},
    parameters=("start", "slope"),
)
LONGEST_STEP_RULE = sl.loads("""
    name = "Cross with the longest step"
    kind = "learning"
    actions = 2
    A = "1 - 1 / max(sigma[1], sigma[2])"
    B = "1 / max(sigma[1], sigma[2])"
""")
LONGEST_STEP = setting_of(LONGEST_STEP_RULE)
EVEN_STATE = {"state": {"sigma": ["1/2", "1/2"]}, "bandit": ["1", "0"]}

CLAIMS = (
    Claim(
        "bms.section9.automata",
        "In Narendra and Thathachar's form, every unbiased rule is cross-negative",
        covers="every n and state; unknown slopes, one for each action played",
        proof=(
            Proof(
                "By (4), all entries of B are one number: the rule is cross-negative just if that is positive",
                setting=SLOPE_BY_ACTION_PLAYED,
                for_actions="a b",
                given="gap4(a) == 0 and gap4(b) == 0",
                claim="slope[a] == slope[b]",
                twin=Replace("gap4(b) == 0", by="gap4(b) >= 0"),
            ),
        ),
        status=Status.NARROWER,
        correction="The slope must be positive: A = 1, B = −1 has this form and is unbiased.",
        against=(
            is_a_rule("A = 1, B = −1 is a rule", REVERSED_CROSS),
            Proof(
                "It is unbiased",
                setting=REVERSED_CROSS,
                for_actions="a",
                claim="f(a) == sigma[a] * (average - pi[a])",
                twin=Replace("- pi", by="+ pi"),
            ),
            Proof(
                "Its cross effects are positive",
                setting=REVERSED_CROSS,
                for_actions="a b",
                given="a != b",
                claim="R(a, 1, b) > R(a, 0, b)",
                twin=Replace("!=", by="=="),
            ),
        ),
    ),
    Claim(
        "bms.section9.best_gain",
        "With two actions, Cross' rule gains most among absolutely expedient rules",
        covers="n = 2; every state and environment; A and B depend on the state alone",
        proof=(
            Proof(
                "g is B times Cross' g",
                setting=SLOPE_BY_STATE,
                sizes=(2,),
                claim="g == slope * cross",
                twin=Replace("slope *", by="start *"),
            ),
            Proof(
                "With A ≥ 0, a rule has B ≤ 1 and gains no more than Cross'",
                setting=SLOPE_BY_STATE,
                sizes=(2,),
                given="start >= 0 and R(1, 1, 2) >= 0",
                claim="g <= cross",
                twin=Replace("start >= 0", by="start >= -1"),
            ),
            Proof(
                "Without that, the bound on B is 1/max σ",
                setting=SLOPE_BY_STATE,
                sizes=(2,),
                given="R(1, 1, 2) >= 0 and R(1, 0, 1) >= 0 and R(2, 0, 2) >= 0",
                claim="slope * max(sigma[1], sigma[2]) <= 1",
                twin=Replace("<= 1", by="< 1"),
            ),
            Refutation(
                "So A = −1, B = 2 is a rule at σ = (1/2, 1/2) only",
                setting=SLOPE_BY_STATE.plus(assume=("start == -1", "slope == 2")),
                for_actions="a b",
                for_payoffs="x",
                sizes=(2,),
                given="abs(sigma[1] - 1/2) <= 1/100",
                claim="R(a, x, b) >= 0",
                twin=Replace("<= 1/100", by="<= 0"),
            ),
        ),
        status=Status.NARROWER,
        correction="True among rules with A ≥ 0. B = 1/max σ with A = 1 − B gains more at every state,"
        " and twice as much at σ = (1/2, 1/2).",
        against=(
            is_a_rule("B = 1/max σ with A = 1 − B is a rule", LONGEST_STEP),
            Proof(
                "It gains more than Cross' rule at every state",
                setting=LONGEST_STEP,
                given="pi[1] != pi[2]",
                claim="g > sigma[1] * sigma[2] * (pi[1] - pi[2])^2",
                twin=Replace("!=", by=">="),
            ),
            Value(
                "Its gain at σ = (1/2, 1/2)",
                rule=LONGEST_STEP_RULE,
                case=EVEN_STATE,
                equals="1/2",
                twin_case={"state": {"sigma": ["1/3", "2/3"]}},
            ),
            Value(
                "Cross' gain there",
                rule="cross",
                case=EVEN_STATE,
                equals="1/4",
                twin_case={"state": {"sigma": ["1/3", "2/3"]}},
            ),
        ),
    ),
)
