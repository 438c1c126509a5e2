"""§2 and §3: a learning rule, f and g, as the paper defines them; and Remark 1."""

from proofs.claims import Claim
from proofs.steps import Proof, RuleOrName, Setting

MOTION = {
    "f(i)": "sum(sigma[j] * E(R(j, x, i), x=j) for j in actions) - sigma[i]",
    "g": "sum(f(i) * pi[i] for i in actions)",
    "average": "sum(sigma[j] * pi[j] for j in actions)",
    "total(j, x)": "sum(R(j, x, i) for i in actions)",
}
# R(j, x, i) is the paper's L(s_j, x)(s_i).
ANY_RULE = Setting(functions=("R(j, x, i)",), define=MOTION)
# Equations (1) and (2), with what is left over in (3) and (4).
AFFINE_RULE = ANY_RULE.plus(
    {
        "R(j, x, i)": "sigma[i] + (1 - sigma[i]) * (A(i, i) + B(i, i) * x) if i == j"
        " else sigma[i] - sigma[i] * (A(j, i) + B(j, i) * x)",
        "gap3(i)": "A(i, i) - sum(sigma[j] * A(j, i) for j in actions)",
        "gap4(i)": "B(i, i) - sum(sigma[j] * B(j, i) for j in actions)",
    },
    functions=("A(j, i)", "B(j, i)"),
)
# (3) and (4), solved for the diagonals.
UNBIASED_RULE = AFFINE_RULE.plus(
    {
        f"{matrix}(j, i)": f"sum(sigma[m] * {free}(m, i) for m in actions if m != i) / (1 - sigma[i]) if i == j"
        f" else {free}(j, i)"
        for matrix, free in (("A", "start"), ("B", "slope"))
    },
    functions=("start(j, i)", "slope(j, i)"),
)


def particular(rule: RuleOrName) -> Setting:
    return ANY_RULE.plus({"R(j, x, i)": "L(j, x, i)"}, rule=rule)


def paying(payoff: str) -> dict[str, str]:
    """f where each action j pays an amount for sure."""
    return {"pay(j)": payoff, "f(i)": "sum(sigma[j] * R(j, pay(j), i) for j in actions) - sigma[i]"}


def is_a_rule(title: str, setting: Setting, given: str = "") -> Proof:
    claim = "R(a, x, b) >= 0 and total(a, x) == 1"
    return Proof(title, setting, claim, ("total(a, x) == 1", "total(a, x) == x"), "a b", "x", given)


ONE_BEST_ACTION = Proof(
    "Where action a is ahead of all others by e, g = e f(a), because the changes h add up to 0",
    Setting(parameters=("m", "e"), functions=("h(i)",)),
    "sum(h(i) * (m + e if i == a else m) for i in actions) == e * h(a)",
    ("== 0", ">= 0"),
    "a",
    given="sum(h(i) for i in actions) == 0",
)
TWO_ACTIONS = Proof(
    "With two actions, g and the change in the better action have the same sign",
    ANY_RULE.plus({"R(j, x, i)": "first(j, x) if i == 1 else 1 - first(j, x)"}, functions=("first(j, x)",)),
    "(g > 0 and f(a) > 0) or (g <= 0 and f(a) <= 0)",
    ("pi[a] > pi[b]", "pi[a] < pi[b]"),
    "a b",
    given="pi[a] > pi[b]",
    sizes=(2,),
)

CLAIMS = (
    Claim(
        "bms.remark1",
        "With two actions, absolutely expedient and monotone are the same",
        "n = 2; an unknown rule; every state and environment",
        (TWO_ACTIONS,),
    ),
)
