"""§4: Theorem 2, on which improving rules dominate which."""

import symlearn as sl
from proofs.claims import Claim, Status
from proofs.schlag.selection import (
    ADJUSTED_FORM,
    ANY_RATE,
    CONSTANT_RATE,
    EQUATION_3,
    PROPORTIONAL_FORM,
    SPREAD,
    TOP_RATE,
)
from proofs.schlag.setting import (
    ADJUSTED,
    ANY_RULE,
    SAMPLES_OTHER_ACTIONS,
    STEPPED,
    UNIT_RANGE,
    has_form_1,
    is_a_rule,
    setting_of,
)
from proofs.schlag.sufficiency import GROUP_GAIN
from proofs.schlag.two_actions import CHOOSING_BANDITS, NECESSITY
from proofs.steps import Proof, Replace, Setting, Value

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
