"""§7: Examples 3 and 4."""

from dataclasses import replace

from proofs.bms.model import AFFINE_RULE, is_a_rule, particular
from proofs.claims import Claim, Status
from proofs.steps import Proof, Value

SIMILAR = particular("similar").plus(
    {"bracket": "pi[1]^2 + pi[2]^2 + 3 * pi[3]^2 + pi[1] * pi[2] - 3 * pi[1] * pi[3] - 3 * pi[2] * pi[3]"}
)
CORNER = Proof(
    "The responses to action 3 add up to 1 where B(3, 3) = 3/10",
    AFFINE_RULE.plus(
        {"A(j, i)": "0", "B(j, i)": "corner if i == j else 3/10"},
        parameters=("corner",),
        assume=("all(sigma[j] == 1/3 for j in actions)",),
    ),
    "total(3, x) == 1",
    ("3/10", "1/10"),
    payoffs="x",
    given="corner == 3/10",
    sizes=(3,),
)
EXPANSION = Proof(
    "The expansion of g",
    SIMILAR,
    "g == (pi[1]^2 + pi[2]^2 + 3 * pi[3]^2) / 30 - (pi[1]^2 - pi[1] * pi[2] + 3 * pi[1] * pi[3]) / 90"
    " - (-pi[2] * pi[1] + pi[2]^2 + 3 * pi[2] * pi[3]) / 90"
    " - (3 * pi[3] * pi[1] + 3 * pi[3] * pi[2] + 3 * pi[3]^2) / 90",
    ("pi[1] + pi[2]^2", "pi[1] - pi[2]^2"),
)
EXAMPLE_3 = (
    CORNER,
    replace(
        CORNER,
        title="No other B(3, 3) gives a rule",
        claim="corner == 3/10",
        twin=("total(3, 1)", "total(3, 0)"),
        payoffs="",
        given="total(3, 1) == 1",
    ),
    is_a_rule("It is a rule", SIMILAR),
    EXPANSION,
    Proof("g, collected", SIMILAR, "g == bracket / 45", ("45", "90")),
    Proof("The lower bound", SIMILAR, "bracket >= (pi[1] - pi[2])^2 / 4", ("/ 4", "/ 3")),
    Proof("It is absolutely expedient", SIMILAR, "g > 0", ("!=", ">="), "a b", given="pi[a] != pi[b]"),
    Value(
        "It is not monotone: the best action loses",
        "similar",
        {"bandit": ["1", "0", "9/10"]},
        "-7/900",
        {"bandit": ["1", "0", "1/2"]},
        action=1,
    ),
)

MERGED = particular("merged").plus(
    {"weighted": "sigma[1] * pi[1] + sigma[2] * pi[2]", "joint(i)": "weighted / pair if i <= 2 else pi[i]"}
)
JOINT_MOTION = Proof(
    "Actions 1 and 2 move as one action of Cross' rule, each in proportion to its probability",
    MERGED,
    "f(a) == sigma[a] * (weighted / pair - average)",
    ("weighted / pair", "weighted"),
    "a",
    given="a == 1 or a == 2",
)
EXAMPLE_4 = (
    is_a_rule("It is a rule", MERGED),
    JOINT_MOTION,
    Proof(
        "Every action moves as under Cross' rule, so equal means give f = 0",
        MERGED,
        "f(a) == sigma[a] * (joint(a) - average)",
        ("joint(a)", "pi[a]"),
        "a",
    ),
    Proof(
        "g is the variance of the merged means, which is 0 when the pair ties with the others",
        MERGED,
        "g == sum(sigma[i] * (joint(i) - average)^2 for i in actions)",
        ("joint(i)", "pi[i]"),
    ),
    Value(
        "It is not absolutely expedient",
        "merged",
        {"state": {"sigma": ["1/3", "1/3", "1/3"]}, "bandit": ["1", "0", "1/2"]},
        "0",
        {"bandit": ["1", "0", "1/3"]},
    ),
)

CLAIMS = (
    Claim(
        "bms.example3",
        "A cross-positive rule that is absolutely expedient, and not monotone",
        "n = 3 at the uniform state; every environment",
        EXAMPLE_3,
        status=Status.MISPRINT,
        correction="B(3, 3) is given as both 1/10 and 3/10, and only 3/10 is a rule."
        " In the third line of the expansion of g, −π(2)² should be +π(2)².",
        against=(CORNER.as_printed("B(3, 3) = 1/10"), EXPANSION.as_printed("The expansion of g as printed")),
    ),
    Claim(
        "bms.example4",
        "Merging two actions is unbiased and not absolutely expedient",
        "every n ≥ 3, state and environment",
        EXAMPLE_4,
        correction="The merged payoff must be divided by σ(1) + σ(2).",
        against=(JOINT_MOTION.as_printed("The merged payoff as printed"),),
    ),
)
