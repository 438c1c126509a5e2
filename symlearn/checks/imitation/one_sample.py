"""The conditions under which an imitating rule with one sample is improving."""

from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.imitation.cases import in_group
from symlearn.checks.imitation.notation import about_pairs

PROPORTIONAL = Condition(
    about_pairs(
        "the net flow is proportional to the payoff gap",
        "net(i, x, j, y) == rate(i, j) * (y - x)",
        "i j",
        "x y",
        "i != j",
    ),
    "the net flow is not proportional to the payoff gap",
    in_group("ij"),
)
RATE_NOT_NEGATIVE = Condition(
    about_pairs("the rate is not negative", "rate(i, j) >= 0", "i j", given="i != j"),
    "the net flow goes to the worse action",
    in_group("ij"),
)
ON_A_PAIR: Argument = [
    citing(
        "ours.one_sample",
        "on a pair, EIP ≥ 0 in every bandit just if the net flow is proportional to the payoff gap, at a rate ≥ 0",
    ),
    PROPORTIONAL,
    RATE_NOT_NEGATIVE,
]
