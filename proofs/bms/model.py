"""§2 and §3: a learning rule, f and g, as the paper defines them; and Remark 1.

In the formulas, sigma[i] is today's probability of action i and pi[i] is its mean payoff. E(…, x=j) is the mean
over the payoff x of action j. f(i) is the expected change in sigma[i], and g the expected change in payoff.
"""

from proofs.claims import Claim
from proofs.steps import Proof, Replace, RuleOrName, Setting

DEFINITIONS = {
    "f(i)": "sum(sigma[j] * E(R(j, x, i), x=j) for j in actions) - sigma[i]",
    "g": "sum(f(i) * pi[i] for i in actions)",
    "average": "sum(sigma[j] * pi[j] for j in actions)",
    "total(j, x)": "sum(R(j, x, i) for i in actions)",
}
# R(j, x, i) is the paper's L(s_j, x)(s_i).
ANY_RULE = Setting(functions=("R(j, x, i)",), define=DEFINITIONS)
# Equations (1) and (2), for any A and B. Conditions (3) and (4) say that gap3 and gap4 are 0.
AFFINE_RULE = ANY_RULE.plus(
    {
        "R(j, x, i)": "sigma[i] + (1 - sigma[i]) * (A(i, i) + B(i, i) * x) if i == j"
        " else sigma[i] - sigma[i] * (A(j, i) + B(j, i) * x)",
        "gap3(i)": "A(i, i) - sum(sigma[j] * A(j, i) for j in actions)",
        "gap4(i)": "B(i, i) - sum(sigma[j] * B(j, i) for j in actions)",
    },
    functions=("A(j, i)", "B(j, i)"),
)
# (3) and (4), solved for the diagonals. Off the diagonal, A and B are the unknown `start` and `slope`.
UNBIASED_RULE = AFFINE_RULE.plus(
    {
        "A(j, i)": "sum(sigma[m] * start(m, i) for m in actions if m != i) / (1 - sigma[i]) if i == j else start(j, i)",
        "B(j, i)": "sum(sigma[m] * slope(m, i) for m in actions if m != i) / (1 - sigma[i]) if i == j else slope(j, i)",
    },
    functions=("start(j, i)", "slope(j, i)"),
)


def setting_of(rule: RuleOrName) -> Setting:
    """The setting in which R is the response of this rule."""
    return ANY_RULE.plus({"R(j, x, i)": "L(j, x, i)"}, rule=rule)


def sure_payoffs(payoff: str) -> dict[str, str]:
    """Definitions under which each action j pays for sure the formula `payoff`, which may mention j."""
    return {"pay(j)": payoff, "f(i)": "sum(sigma[j] * R(j, pay(j), i) for j in actions) - sigma[i]"}


def is_a_rule(title: str, setting: Setting) -> Proof:
    """The proof that every response is a probability distribution."""
    return Proof(
        title,
        setting=setting,
        for_actions="a b",
        for_payoffs="x",
        claim="R(a, x, b) >= 0 and total(a, x) == 1",
        twin=Replace("total(a, x) == 1", by="total(a, x) == x"),
    )


# h(i) is any change in the probability of action i, m is a mean payoff, and e is a lead over it.
ANY_CHANGES = Setting(parameters=("m", "e"), functions=("h(i)",))
ONE_BEST_ACTION = Proof(
    "Where action a is ahead of all others by e, g = e f(a), because the changes h add up to 0",
    setting=ANY_CHANGES,
    for_actions="a",
    given="sum(h(i) for i in actions) == 0",
    claim="sum(h(i) * (m + e if i == a else m) for i in actions) == e * h(a)",
    twin=Replace("== 0", by=">= 0"),
)
REMARK_1 = Proof(
    "With two actions, g and the change in the better action have the same sign",
    setting=ANY_RULE.plus({"R(j, x, i)": "first(j, x) if i == 1 else 1 - first(j, x)"}, functions=("first(j, x)",)),
    for_actions="a b",
    sizes=(2,),
    given="pi[a] > pi[b]",
    claim="(g > 0 and f(a) > 0) or (g <= 0 and f(a) <= 0)",
    twin=Replace("pi[a] > pi[b]", by="pi[a] < pi[b]"),
)

CLAIMS = (
    Claim(
        "bms.remark1",
        "With two actions, absolutely expedient and monotone are the same",
        covers="n = 2; an unknown rule; every state and environment",
        proof=(REMARK_1,),
    ),
)
