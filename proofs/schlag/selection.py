"""§4: what follows from Theorem 1. Equations (2) and (3), and Theorem 2."""

import symlearn as sl
from proofs.claims import Claim, Status
from proofs.schlag.setting import (
    ADJUSTED,
    ANY_RULE,
    PROPORTIONAL,
    SAMPLES_OTHER_ACTIONS,
    STEPPED,
    UNIT_RANGE,
    has_form_1,
    is_a_rule,
    setting_of,
)
from proofs.schlag.sufficiency import ADDING_GROUPS, EQUATION_8, GROUP_GAIN, GROUP_SCOPE
from proofs.schlag.two_actions import CHOOSING_BANDITS, NECESSITY
from proofs.steps import Proof, Refutation, Replace, Setting, Value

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

# What two members gain from each other under single sampling, at the rate c(i, j).
PAIR_GAIN = {"pair(i, x, j, y)": "c(i, j) * (y - x) * (pi[j] - pi[i]) / 2"}
SINGLE_SAMPLING = (
    Proof(
        "A single-sampling rule's net flow is the mean of one for each sample, so on two actions its rate is constant",
        setting=ANY_RATE,
        for_payoffs="x y z",
        given="y != z and (form(x, y, y) + form(x, z, z)) / 2 == form(x, y, z)",
        claim="s(y) == s(z)",
        twin=Replace("/ 2 ==", by="/ 2 >="),
    ),
    CONSTANT_RATE,
    Proof(
        "With such a rate c for each pair, it gains no more than the proportional rule on three actions either",
        setting=ANY_RATE.plus(SPREAD | PAIR_GAIN, functions=("c(i, j)",)),
        for_actions="i j k",
        given="max(c(i, j), c(i, k), c(j, k)) <= 1 / width",
        claim="E(pair(i, x, j, y) + pair(i, x, k, z) + pair(j, y, k, z), x=i, y=j, z=k) <= spread / width",
        twin=Replace("<= spread", by=">= spread"),
    ),
)
THEOREM_2 = (
    *GROUP_GAIN,
    PROPORTIONAL_FORM,
    ADJUSTED_FORM,
    *SINGLE_SAMPLING,
    Proof(
        "The adjusted rule's mean rate is at least the proportional rule's, so it dominates single sampling",
        setting=ADJUSTED,
        for_actions="k",
        claim="a(k) >= 1 / (omega - alpha)",
        twin=Replace(">=", by=">"),
    ),
    TOP_RATE,
    Proof(
        "To gain as much as the proportional rule at sure payoffs α, ω, ω takes σ(ω) ≥ 1/(ω − α)",
        setting=ANY_RATE,
        given="form(alpha, omega, omega) * width >= width",
        claim="s(omega) >= 1 / width",
        twin=Replace(">= 1 /", by="> 1 /"),
    ),
    EQUATION_3,
    Proof(
        "A rate that is nowhere above σ* has no larger mean, so no term of (8) is larger",
        setting=ANY_RATE.plus({"s(w)": "best(w) - abs(free(w))"}, functions=("free(w)",)),
        for_actions="k",
        claim="E(best(w), w=k) - a(k) == E(best(w) - s(w), w=k) >= 0",
        twin=Replace(">=", by="<="),
    ),
)

# The counterexample to Theorem 2 as stated. It is the adjusted rule on [0, 1], except in the group 1, 2, 3.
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
RIVAL = setting_of(RIVAL_RULE, rate="2 - w")
RIVAL_WINS = {"bandit": ["1/2", "1/4", "0"], "population": [1, 2, 3]}
THIRD_ACTION_BEST = {"bandit": ["1/2", "1/4", "1"]}
# What the rival gains beyond the proportional rule at the means x, y and z, where c is the mean of b for action 1.
SURPLUS = {
    "surplus(x, y, z, c)": "((1 - z) * (x - y)^2 + (1 - y) * (x - z)^2 + (1 - x) * (y - z)^2) / 2"
    " + c * (z - y) * (y - x)"
}
RIVAL_STEPS = (
    is_a_rule("The rival, which adds a flow between 1 and 2 to the adjusted rule, is a rule", RIVAL),
    has_form_1("On two actions it is the adjusted rule", RIVAL, given=f"{SAMPLES_OTHER_ACTIONS} and j == k"),
    Proof(
        "On three, it gains what the proportional rule does, and a surplus",
        setting=RIVAL.plus(SPREAD | SURPLUS),
        for_actions="i j k",
        given="i == 1 and j == 2 and k == 3",
        claim="E(gain(x, y, z), x=i, y=j, z=k) == spread + surplus(pi[1], pi[2], pi[3], E(b(x), x=1))",
        twin=Replace("+ surplus", by="- surplus"),
    ),
    Proof(
        "The mean c of b lies between 0 and b of the mean",
        setting=RIVAL,
        claim="0 <= E(b(x), x=1) == b(pi[1]) - E((x - pi[1])^2, x=1) / 2 <= b(pi[1])",
        twin=Replace("- E(", by="+ E("),
    ),
    Proof(
        "So the surplus is never negative, and the rival dominates single sampling",
        setting=Setting(parameters=("c",), define=SURPLUS),
        for_payoffs="x y z",
        given="0 <= c <= x * (1 - x) / 2",
        claim="surplus(x, y, z, c) >= 0",
        twin=Replace("c <= x * (1 - x) / 2", by="c <= 4"),
    ),
    Value("Yet here it gains 43/384", rule=RIVAL_RULE, case=RIVAL_WINS, equals="43/384", twin_case=THIRD_ACTION_BEST),
    Value(
        "The adjusted rule gains 42/384",
        rule="adjusted",
        case=RIVAL_WINS | {"parameters": UNIT_RANGE},
        equals="42/384",
        twin_case=THIRD_ACTION_BEST,
    ),
    Value(
        "The proportional rule gains 24/384",
        rule="proportional-of-two",
        case=RIVAL_WINS | {"parameters": UNIT_RANGE},
        equals="24/384",
        twin_case=THIRD_ACTION_BEST,
    ),
)


def at_sure_payoffs(rule: str, *, payoff: str, gain: str) -> Value:
    """EIP in the population 1, 2, 2, where action 1 pays 0 and action 2 pays `payoff`."""
    case = {"parameters": UNIT_RANGE, "bandit": ["0", payoff], "population": [1, 2, 2]}
    return Value(
        f"The {rule} rule at sure payoffs 0 and {payoff}",
        rule=rule,
        case=case,
        equals=gain,
        twin_case={"bandit": ["0", "1/4"]},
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
    Claim(
        "schlag.theorem2.adjusted",
        "The adjusted rule dominates every rule that dominates the single-sampling rules",
        covers="an unknown rate; each group of three, for every n, payoff range and bandit",
        proof=THEOREM_2,
        argued="adding up the groups, and that single sampling treats each pair of a triple as it does two actions",
        status=Status.NARROWER,
        correction="True among rules of the form (1). A rule that tells actions apart can dominate single sampling"
        " and gain 43/384 where the adjusted rule gains 42/384.",
        against=RIVAL_STEPS,
    ),
    Claim(
        "schlag.theorem2.no_best",
        "No rule dominates all improving rules",
        covers="an unknown rule, which has the form (1) on two actions if it is improving; payoffs scaled to [0, 1]",
        proof=(
            ADJUSTED_FORM,
            has_form_1("The stepped rule has the form (1), so it is improving too", STEPPED),
            at_sure_payoffs("stepped", payoff="1/2", gain="1/6"),
            at_sure_payoffs("adjusted", payoff="1/2", gain="1/8"),
            at_sure_payoffs("adjusted", payoff="1", gain="1/3"),
            at_sure_payoffs("stepped", payoff="1", gain="0"),
            *NECESSITY,
            Proof(
                "To gain 1/6 in the one bandit and 1/3 in the other takes a net flow above 1",
                setting=ANY_RULE.plus({"eip(y)": "form(0, y, y) * y / 3"}),
                given="eip(1/2) >= 1/6 and eip(1) >= 1/3",
                claim="form(0, 1/2, 1) > 1",
                twin=Replace("1/6", by="0"),
            ),
        ),
        argued=CHOOSING_BANDITS,
    ),
)
