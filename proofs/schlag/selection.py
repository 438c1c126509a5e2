"""§4: what follows from Theorem 1. Equations (2) and (3)."""

from proofs.claims import Claim, Status
from proofs.schlag.setting import (
    ADJUSTED,
    ANY_RULE,
    PROPORTIONAL,
    has_form_1,
    setting_of,
)
from proofs.schlag.sufficiency import ADDING_GROUPS, EQUATION_8, GROUP_GAIN, GROUP_SCOPE
from proofs.steps import Proof, Refutation, Replace, Value

# The bandit of §4, with x = 1/5 and λ = 3/4. In the twins, action 2 pays its mean for sure.
RISKY_CASE = {"bandit": ["1/5", {"0": "3/4", "1": "1/4"}], "population": [1, 2, 2]}
WITHOUT_RISK = {"bandit": ["1/5", "1/4"]}


def switching(rule: str) -> Proof:
    """The proof of the chances of leaving action 1 and of coming to it, in a group 1, 2, 2.

    Action 1 pays x, and action 2 pays 0 with chance t and otherwise 1.
    """
    lottery = {
        "leave(y)": "t * R(1, x, 2, y, 2, 0, 2) + (1 - t) * R(1, x, 2, y, 2, 1, 2)",
        "come(y)": "t * R(2, y, 1, x, 2, 0, 1) + (1 - t) * R(2, y, 1, x, 2, 1, 1)",
    }
    return Proof(
        f"The switching probabilities of {rule}",
        setting=setting_of(rule).plus(lottery, parameters=("t",)),
        for_payoffs="x",
        given="0 < x < 1/3",
        claim="t * leave(0) + (1 - t) * leave(1) == 1 - t^2 and t * come(0) + (1 - t) * come(1) == t^2",
        twin=Replace("== t^2", by="== t"),
    )


THRESHOLD = Proof(
    "Below the threshold, action 2 is the better one",
    setting=ANY_RULE.plus({"second": "t * alpha + (1 - t) * omega"}, parameters=("t",)),
    for_payoffs="x",
    given="alpha < x < (2 * alpha + omega) / 3 and 0 < t < (omega - x) / (omega - alpha)",
    claim="second > x",
    twin=Replace("second > x", by="x > second"),
)

# `best` is σ*, the rate of the adjusted rule.
ANY_RATE = ANY_RULE.plus({"width": "omega - alpha", "best(w)": "1 / width + (omega - w) / width^2"})
NET_FLOWS_AT_MOST_ONE = "form(alpha, y, y) <= 1 and form(alpha, y, omega) <= 1"
PRINTED_BOUND = "max(1 / (y - alpha), 1 / (2 * width))"
TOP_RATE = Proof(
    "As a net flow is at most 1, σ(ω) ≤ 1/(ω − α)",
    setting=ANY_RATE,
    given="form(alpha, omega, omega) <= 1",
    claim="s(omega) <= 1 / width",
    twin=Replace("<= 1 /", by="< 1 /"),
)
EQUATION_3 = Proof(
    "With σ(ω) = 1/(ω − α), the rate is at most that of the adjusted rule",
    setting=ANY_RATE,
    for_payoffs="y",
    given="form(alpha, y, omega) <= 1 and s(omega) == 1 / width",
    claim="s(y) <= best(y)",
    twin=Replace("s(omega) == 1 / width", by="s(omega) <= 1 / width"),
)
PROPORTIONAL_FORM = has_form_1("The proportional rule has the form (1), with rate 1/(ω − α)", PROPORTIONAL)
ADJUSTED_FORM = has_form_1("The adjusted rule has the form (1), with rate σ*", ADJUSTED)
# A group gains `spread` times the rate, if that is constant.
SPREAD = {"spread": "((pi[i] - pi[j])^2 + (pi[i] - pi[k])^2 + (pi[j] - pi[k])^2) / 2"}
CONSTANT_RATE = Proof(
    "A constant rate c gains no more than the proportional rule, in any group",
    setting=ANY_RATE.plus(SPREAD | {"s(w)": "c"}, parameters=("c",)),
    for_actions="i j k",
    given="form(alpha, omega, omega) <= 1",
    claim="squares <= spread / width",
    twin=Replace("omega) <= 1", by="omega) <= 2"),
)

CLAIMS = (
    Claim(
        "schlag.section4.not_improving",
        "“Imitate if better”, “imitate the best” and “imitate the best average” are not improving",
        covers="one exact bandit, with x = 1/5 and λ = 3/4; the switching probabilities for every x in (0, 1/3) and λ",
        proof=(
            Value(
                "Imitate if better", rule="imitate-if-better", case=RISKY_CASE, equals="-1/120", twin_case=WITHOUT_RISK
            ),
            Value(
                "Imitate the best", rule="imitate-the-best", case=RISKY_CASE, equals="-11/960", twin_case=WITHOUT_RISK
            ),
            Value(
                "Imitate the best average",
                rule="imitate-best-average",
                case=RISKY_CASE,
                equals="-11/960",
                twin_case=WITHOUT_RISK,
            ),
            switching("imitate-the-best"),
            switching("imitate-best-average"),
        ),
    ),
    Claim(
        "schlag.section4.threshold",
        "In that bandit, which action is better for λ < (ω − x)/(ω − α)",
        covers="every payoff range, x and λ",
        proof=(THRESHOLD,),
        status=Status.MISPRINT,
        correction="Below the threshold π(2) > π(1), not π(1) > π(2).",
        against=(THRESHOLD.as_printed("The direction as printed"),),
    ),
    Claim(
        "schlag.section4.rate_bound",
        "The bound on σ(y) that follows Theorem 1",
        covers="an unknown rate; every payoff range",
        proof=(
            Proof(
                "As a net flow is at most 1, σ(y) ≤ min{1/(y − α), 2/(ω − α)}",
                setting=ANY_RATE,
                for_payoffs="y",
                given=f"y > alpha and s(omega) >= 0 and {NET_FLOWS_AT_MOST_ONE}",
                claim="s(y) <= min(1 / (y - alpha), 2 / width)",
                twin=Replace("2 / width", by="1 / (2 * width)"),
            ),
        ),
        status=Status.MISPRINT,
        correction="It should be min{1/(y − α), 2/(ω − α)}. The printed maximum is a true bound, but it always equals"
        " its first entry, and admits rates that no rule has.",
        against=(
            Proof(
                "The printed maximum is always its first entry",
                setting=ANY_RATE,
                for_payoffs="y",
                given="y > alpha",
                claim=f"{PRINTED_BOUND} == 1 / (y - alpha)",
                twin=Replace("max", by="min"),
            ),
            Refutation(
                "A rate c within the printed bound can need a net flow above 1",
                setting=ANY_RATE.plus(parameters=("c",)),
                for_payoffs="y",
                given=f"y > alpha and 0 <= c <= {PRINTED_BOUND}",
                claim="c * width / 2 <= 1",
                twin=Replace(PRINTED_BOUND, by="min(1 / (y - alpha), 2 / width)"),
            ),
        ),
    ),
    Claim(
        "schlag.equation2",
        "EIP of the proportional rule",
        covers=f"the rule's rate for every n, and (8): {GROUP_SCOPE}",
        proof=(PROPORTIONAL_FORM, *EQUATION_8),
        argued=ADDING_GROUPS,
    ),
    Claim(
        "schlag.section4.constant_rates",
        "Constant rates never beat the proportional rule",
        covers="each group of three, for every n, payoff range and bandit",
        proof=(*GROUP_GAIN, PROPORTIONAL_FORM, CONSTANT_RATE),
        argued="adding up the groups",
    ),
    Claim(
        "schlag.equation3",
        "σ(y) ≤ σ*(y)",
        covers="an unknown rate; every payoff range",
        proof=(TOP_RATE, EQUATION_3),
    ),
)
