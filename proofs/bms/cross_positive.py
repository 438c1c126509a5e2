"""§7: Examples 3 and 4."""

from dataclasses import replace

from proofs.bms.model import AFFINE_RULE, is_a_rule, setting_of
from proofs.claims import Claim, Status
from proofs.steps import Proof, Replace, Value

# Example 3, in which actions 1 and 2 are similar. `bracket` is 45 g.
SIMILAR = setting_of("similar").plus(
    {"bracket": "pi[1]^2 + pi[2]^2 + 3 * pi[3]^2 + pi[1] * pi[2] - 3 * pi[1] * pi[3] - 3 * pi[2] * pi[3]"}
)
# Only the responses to action 3 matter here, so only the third row of B is the paper's. `corner` is B(3, 3).
CORNER = Proof(
    "The responses to action 3 add up to 1 where B(3, 3) = 3/10",
    setting=AFFINE_RULE.plus(
        {"A(j, i)": "0", "B(j, i)": "corner if i == j else 3/10"},
        parameters=("corner",),
        assume=("all(sigma[j] == 1/3 for j in actions)",),
    ),
    for_payoffs="x",
    sizes=(3,),
    given="corner == 3/10",
    claim="total(3, x) == 1",
    twin=Replace("3/10", by="1/10"),
)
EXPANSION = Proof(
    "The expansion of g",
    setting=SIMILAR,
    claim="g == (pi[1]^2 + pi[2]^2 + 3 * pi[3]^2) / 30 - (pi[1]^2 - pi[1] * pi[2] + 3 * pi[1] * pi[3]) / 90"
    " - (-pi[2] * pi[1] + pi[2]^2 + 3 * pi[2] * pi[3]) / 90"
    " - (3 * pi[3] * pi[1] + 3 * pi[3] * pi[2] + 3 * pi[3]^2) / 90",
    twin=Replace("pi[1] + pi[2]^2", by="pi[1] - pi[2]^2"),
)
EXAMPLE_3 = (
    CORNER,
    replace(
        CORNER,
        title="No other B(3, 3) gives a rule",
        claim="corner == 3/10",
        twin=Replace("total(3, 1)", by="total(3, 0)"),
        for_payoffs="",
        given="total(3, 1) == 1",
    ),
    is_a_rule("It is a rule", SIMILAR),
    EXPANSION,
    Proof(
        "g, collected",
        setting=SIMILAR,
        claim="g == bracket / 45",
        twin=Replace("45", by="90"),
    ),
    Proof(
        "The lower bound",
        setting=SIMILAR,
        claim="bracket >= (pi[1] - pi[2])^2 / 4",
        twin=Replace("/ 4", by="/ 3"),
    ),
    Proof(
        "It is absolutely expedient",
        setting=SIMILAR,
        for_actions="a b",
        given="pi[a] != pi[b]",
        claim="g > 0",
        twin=Replace("!=", by=">="),
    ),
    Value(
        "It is not monotone: the best action loses",
        rule="similar",
        case={"bandit": ["1", "0", "9/10"]},
        action=1,
        equals="-7/900",
        twin_case={"bandit": ["1", "0", "1/2"]},
    ),
)

# Example 4. The rule's file defines `pair` as σ(1) + σ(2); joint(i) is the mean payoff of i once 1 and 2 are merged.
MERGED = setting_of("merged").plus(
    {"weighted": "sigma[1] * pi[1] + sigma[2] * pi[2]", "joint(i)": "weighted / pair if i <= 2 else pi[i]"}
)
JOINT_MOTION = Proof(
    "Actions 1 and 2 move as one action of Cross' rule, each in proportion to its probability",
    setting=MERGED,
    for_actions="a",
    given="a == 1 or a == 2",
    claim="f(a) == sigma[a] * (weighted / pair - average)",
    twin=Replace("weighted / pair", by="weighted"),
)
EXAMPLE_4 = (
    is_a_rule("It is a rule", MERGED),
    JOINT_MOTION,
    Proof(
        "Every action moves as under Cross' rule, so equal means give f = 0",
        setting=MERGED,
        for_actions="a",
        claim="f(a) == sigma[a] * (joint(a) - average)",
        twin=Replace("joint(a)", by="pi[a]"),
    ),
    Proof(
        "g is the variance of the merged means, which is 0 when the pair ties with the others",
        setting=MERGED,
        claim="g == sum(sigma[i] * (joint(i) - average)^2 for i in actions)",
        twin=Replace("joint(i)", by="pi[i]"),
    ),
    Value(
        "It is not absolutely expedient",
        rule="merged",
        case={"state": {"sigma": ["1/3", "1/3", "1/3"]}, "bandit": ["1", "0", "1/2"]},
        equals="0",
        twin_case={"bandit": ["1", "0", "1/3"]},
    ),
)

CLAIMS = (
    Claim(
        "bms.example3",
        "A cross-positive rule that is absolutely expedient, and not monotone",
        covers="n = 3 at the uniform state; every environment",
        proof=EXAMPLE_3,
        status=Status.MISPRINT,
        correction="B(3, 3) is given as both 1/10 and 3/10, and only 3/10 is a rule."
        " In the third line of the expansion of g, −π(2)² should be +π(2)².",
        against=(CORNER.as_printed("B(3, 3) = 1/10"), EXPANSION.as_printed("The expansion of g as printed")),
    ),
    Claim(
        "bms.example4",
        "Merging two actions is unbiased and not absolutely expedient",
        covers="every n ≥ 3, state and environment",
        proof=EXAMPLE_4,
        correction="The merged payoff must be divided by σ(1) + σ(2).",
        against=(JOINT_MOTION.as_printed("The merged payoff as printed"),),
    ),
)
