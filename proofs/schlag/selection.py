"""§4: what follows from Theorem 1. Equations (2) and (3), and Theorem 2."""

import symlearn as sl
from proofs.claims import Claim, Status
from proofs.schlag.setting import (
    ADJUSTED,
    ANY_RULE,
    APART,
    PROPORTIONAL,
    STEPPED,
    UNIT_RANGE,
    has_form_1,
    is_a_rule,
    particular,
)
from proofs.schlag.sufficiency import ADDING, BY_GROUP, EQUATION_8, GROUP_GAIN
from proofs.schlag.two_actions import CHOOSING, NECESSITY
from proofs.steps import Proof, Refutation, Setting, Value

RISKY = {"bandit": ["1/5", {"0": "3/4", "1": "1/4"}], "population": [1, 2, 2]}
SAFE = {"bandit": ["1/5", "1/4"]}


def switching(rule: str) -> Proof:
    """Action 1 pays x, and action 2 pays 0 with chance t and otherwise 1."""
    lottery = {
        "leave(y)": "t * R(1, x, 2, y, 2, 0, 2) + (1 - t) * R(1, x, 2, y, 2, 1, 2)",
        "come(y)": "t * R(2, y, 1, x, 2, 0, 1) + (1 - t) * R(2, y, 1, x, 2, 1, 1)",
    }
    return Proof(
        f"The switching probabilities of {rule}",
        particular(rule).plus(lottery, parameters=("t",)),
        "t * leave(0) + (1 - t) * leave(1) == 1 - t^2 and t * come(0) + (1 - t) * come(1) == t^2",
        ("== t^2", "== t"),
        payoffs="x",
        given="0 < x < 1/3",
    )


THRESHOLD = Proof(
    "Below the threshold, action 2 is the better one",
    ANY_RULE.plus({"second": "t * alpha + (1 - t) * omega"}, parameters=("t",)),
    "second > x",
    ("second > x", "x > second"),
    payoffs="x",
    given="alpha < x < (2 * alpha + omega) / 3 and 0 < t < (omega - x) / (omega - alpha)",
)

RATES = ANY_RULE.plus({"width": "omega - alpha", "best(w)": "1 / width + (omega - w) / width^2"})
AT_MOST_ONE = "form(alpha, y, y) <= 1 and form(alpha, y, omega) <= 1"
PRINTED_BOUND = "max(1 / (y - alpha), 1 / (2 * width))"
TOP_RATE = Proof(
    "As a net flow is at most 1, σ(ω) ≤ 1/(ω − α)",
    RATES,
    "s(omega) <= 1 / width",
    ("<= 1 /", "< 1 /"),
    given="form(alpha, omega, omega) <= 1",
)
EQUATION_3 = Proof(
    "With σ(ω) = 1/(ω − α), the rate is at most that of the adjusted rule",
    RATES,
    "s(y) <= best(y)",
    ("s(omega) == 1 / width", "s(omega) <= 1 / width"),
    payoffs="y",
    given="form(alpha, y, omega) <= 1 and s(omega) == 1 / width",
)
PROPORTIONAL_FORM = has_form_1("The proportional rule has the form (1), with rate 1/(ω − α)", PROPORTIONAL)
ADJUSTED_FORM = has_form_1("The adjusted rule has the form (1), with rate σ*", ADJUSTED)
DIFFERENCES = {"spread": "((pi[i] - pi[j])^2 + (pi[i] - pi[k])^2 + (pi[j] - pi[k])^2) / 2"}
CONSTANT_RATE = Proof(
    "A constant rate c gains no more than the proportional rule, in any group",
    RATES.plus(DIFFERENCES | {"s(w)": "c"}, parameters=("c",)),
    "squares <= spread / width",
    ("omega) <= 1", "omega) <= 2"),
    "i j k",
    given="form(alpha, omega, omega) <= 1",
)

BY_PAIRS = {"pair(i, x, j, y)": "c(i, j) * (y - x) * (pi[j] - pi[i]) / 2"}
SINGLE_SAMPLING = (
    Proof(
        "A single-sampling rule's net flow is the mean of one for each sample, so on two actions its rate is constant",
        RATES,
        "s(y) == s(z)",
        ("/ 2 ==", "/ 2 >="),
        payoffs="x y z",
        given="y != z and (form(x, y, y) + form(x, z, z)) / 2 == form(x, y, z)",
    ),
    CONSTANT_RATE,
    Proof(
        "With such a rate c for each pair, it gains no more than the proportional rule on three actions either",
        RATES.plus(DIFFERENCES | BY_PAIRS, functions=("c(i, j)",)),
        "E(pair(i, x, j, y) + pair(i, x, k, z) + pair(j, y, k, z), x=i, y=j, z=k) <= spread / width",
        ("<= spread", ">= spread"),
        "i j k",
        given="max(c(i, j), c(i, k), c(j, k)) <= 1 / width",
    ),
)
THEOREM_2 = (
    *GROUP_GAIN,
    PROPORTIONAL_FORM,
    ADJUSTED_FORM,
    *SINGLE_SAMPLING,
    Proof(
        "The adjusted rule's mean rate is at least the proportional rule's, so it dominates single sampling",
        ADJUSTED,
        "a(k) >= 1 / (omega - alpha)",
        (">=", ">"),
        "k",
    ),
    TOP_RATE,
    Proof(
        "To gain as much as the proportional rule at sure payoffs α, ω, ω takes σ(ω) ≥ 1/(ω − α)",
        RATES,
        "s(omega) >= 1 / width",
        (">= 1 /", "> 1 /"),
        given="form(alpha, omega, omega) * width >= width",
    ),
    EQUATION_3,
    Proof(
        "A rate that is nowhere above σ* has no larger mean, so no term of (8) is larger",
        RATES.plus({"s(w)": "best(w) - abs(free(w))"}, functions=("free(w)",)),
        "E(best(w), w=k) - a(k) == E(best(w) - s(w), w=k) >= 0",
        (">=", "<="),
        "k",
    ),
)
RIVAL_RULE = sl.loads("""
    name = "Adjusted imitation, with a further flow between actions 1 and 2"
    kind = "imitation"
    samples = 2
    actions = 3
    switch = "(2 - z) * max(y - x, 0) / 2 + (further if k == 3 else 0)"

    [define]
    "b(w)" = "w * (1 - w) / 2"
    further = "b(x) * max(z - y, 0) if i == 1 and j == 2 else b(y) * max(x - z, 0) if i == 2 and j == 1 else 0"
""")
RIVAL = particular(RIVAL_RULE, "2 - w")
TRIPLE = {"bandit": ["1/2", "1/4", "0"], "population": [1, 2, 3]}
REVERSED = {"bandit": ["1/2", "1/4", "1"]}
SURPLUS = {
    "surplus(x, y, z, c)": "((1 - z) * (x - y)^2 + (1 - y) * (x - z)^2 + (1 - x) * (y - z)^2) / 2"
    " + c * (z - y) * (y - x)"
}
RIVAL_STEPS = (
    is_a_rule("The rival, which adds a flow between 1 and 2 to the adjusted rule, is a rule", RIVAL),
    has_form_1("On two actions it is the adjusted rule", RIVAL, f"{APART} and j == k"),
    Proof(
        "On three, it gains what the proportional rule does, and a surplus",
        RIVAL.plus(DIFFERENCES | SURPLUS),
        "E(gain(x, y, z), x=i, y=j, z=k) == spread + surplus(pi[1], pi[2], pi[3], E(b(x), x=1))",
        ("+ surplus", "- surplus"),
        "i j k",
        given="i == 1 and j == 2 and k == 3",
    ),
    Proof(
        "The mean c of b lies between 0 and b of the mean",
        RIVAL,
        "0 <= E(b(x), x=1) == b(pi[1]) - E((x - pi[1])^2, x=1) / 2 <= b(pi[1])",
        ("- E(", "+ E("),
    ),
    Proof(
        "So the surplus is never negative, and the rival dominates single sampling",
        Setting(parameters=("c",), define=SURPLUS),
        "surplus(x, y, z, c) >= 0",
        ("c <= x * (1 - x) / 2", "c <= 4"),
        payoffs="x y z",
        given="0 <= c <= x * (1 - x) / 2",
    ),
    Value("Yet here it gains 43/384", RIVAL_RULE, TRIPLE, "43/384", REVERSED),
    Value("The adjusted rule gains 42/384", "adjusted", TRIPLE | {"parameters": UNIT_RANGE}, "42/384", REVERSED),
    Value(
        "The proportional rule gains 24/384",
        "proportional-of-two",
        TRIPLE | {"parameters": UNIT_RANGE},
        "24/384",
        REVERSED,
    ),
)


def at_sure_payoffs(rule: str, payoff: str, gain: str) -> Value:
    case = {"parameters": UNIT_RANGE, "bandit": ["0", payoff], "population": [1, 2, 2]}
    return Value(f"The {rule} rule at sure payoffs 0 and {payoff}", rule, case, gain, {"bandit": ["0", "1/4"]})


CLAIMS = (
    Claim(
        "schlag.section4.not_improving",
        "“Imitate if better”, “imitate the best” and “imitate the best average” are not improving",
        "one exact bandit, with x = 1/5 and λ = 3/4; the switching probabilities for every x in (0, 1/3) and λ",
        (
            Value("Imitate if better", "imitate-if-better", RISKY, "-1/120", SAFE),
            Value("Imitate the best", "imitate-the-best", RISKY, "-11/960", SAFE),
            Value("Imitate the best average", "imitate-best-average", RISKY, "-11/960", SAFE),
            switching("imitate-the-best"),
            switching("imitate-best-average"),
        ),
    ),
    Claim(
        "schlag.section4.threshold",
        "In that bandit, which action is better for λ < (ω − x)/(ω − α)",
        "every payoff range, x and λ",
        (THRESHOLD,),
        status=Status.MISPRINT,
        correction="Below the threshold π(2) > π(1), not π(1) > π(2).",
        against=(THRESHOLD.as_printed("The direction as printed"),),
    ),
    Claim(
        "schlag.section4.rate_bound",
        "The bound on σ(y) that follows Theorem 1",
        "an unknown rate; every payoff range",
        (
            Proof(
                "As a net flow is at most 1, σ(y) ≤ min{1/(y − α), 2/(ω − α)}",
                RATES,
                "s(y) <= min(1 / (y - alpha), 2 / width)",
                ("2 / width", "1 / (2 * width)"),
                payoffs="y",
                given=f"y > alpha and s(omega) >= 0 and {AT_MOST_ONE}",
            ),
        ),
        status=Status.MISPRINT,
        correction="It should be min{1/(y − α), 2/(ω − α)}. The printed maximum is a true bound, but it always equals"
        " its first entry, and admits rates that no rule has.",
        against=(
            Proof(
                "The printed maximum is always its first entry",
                RATES,
                f"{PRINTED_BOUND} == 1 / (y - alpha)",
                ("max", "min"),
                payoffs="y",
                given="y > alpha",
            ),
            Refutation(
                "A rate c within the printed bound can need a net flow above 1",
                RATES.plus(parameters=("c",)),
                "c * width / 2 <= 1",
                (PRINTED_BOUND, "min(1 / (y - alpha), 2 / width)"),
                payoffs="y",
                given=f"y > alpha and 0 <= c <= {PRINTED_BOUND}",
            ),
        ),
    ),
    Claim(
        "schlag.equation2",
        "EIP of the proportional rule",
        f"the rule's rate for every n, and (8): {BY_GROUP}",
        (PROPORTIONAL_FORM, *EQUATION_8),
        argued=ADDING,
    ),
    Claim(
        "schlag.section4.constant_rates",
        "Constant rates never beat the proportional rule",
        "each group of three, for every n, payoff range and bandit",
        (*GROUP_GAIN, PROPORTIONAL_FORM, CONSTANT_RATE),
        argued="adding up the groups",
    ),
    Claim("schlag.equation3", "σ(y) ≤ σ*(y)", "an unknown rate; every payoff range", (TOP_RATE, EQUATION_3)),
    Claim(
        "schlag.theorem2.adjusted",
        "The adjusted rule dominates every rule that dominates the single-sampling rules",
        "an unknown rate; each group of three, for every n, payoff range and bandit",
        THEOREM_2,
        argued="adding up the groups, and that single sampling treats each pair of a triple as it does two actions",
        status=Status.NARROWER,
        correction="True among rules of the form (1). A rule that tells actions apart can dominate single sampling"
        " and gain 43/384 where the adjusted rule gains 42/384.",
        against=RIVAL_STEPS,
    ),
    Claim(
        "schlag.theorem2.no_best",
        "No rule dominates all improving rules",
        "an unknown rule, which has the form (1) on two actions if it is improving; payoffs scaled to [0, 1]",
        (
            ADJUSTED_FORM,
            has_form_1("The stepped rule has the form (1), so it is improving too", STEPPED),
            at_sure_payoffs("stepped", "1/2", "1/6"),
            at_sure_payoffs("adjusted", "1/2", "1/8"),
            at_sure_payoffs("adjusted", "1", "1/3"),
            at_sure_payoffs("stepped", "1", "0"),
            *NECESSITY,
            Proof(
                "To gain 1/6 in the one bandit and 1/3 in the other takes a net flow above 1",
                ANY_RULE.plus({"eip(y)": "form(0, y, y) * y / 3"}),
                "form(0, 1/2, 1) > 1",
                ("1/6", "0"),
                given="eip(1/2) >= 1/6 and eip(1) >= 1/3",
            ),
        ),
        argued=CHOOSING,
    ),
)
