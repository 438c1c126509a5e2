"""The Appendix: Example 3 for every n and state."""

from proofs.bms.model import AFFINE_RULE
from proofs.claims import Claim
from proofs.steps import Proof, Replace, Setting

# g for three actions with the means u, v and w.
THREE_ACTION_FORM = {
    "form(u, v, w)": "alpha * u^2 + beta * v^2 + gamma * u * v"
    " - (2 * alpha * u + 2 * beta * v + gamma * (u + v)) * w + (alpha + beta + gamma) * w^2"
}
# Actions 1 and 2 are each other's `mate`. The others have the probability `rest`, the mean payoff `others`, and the
# `spread` around it. B is `away` from 1 or 2 to the others, `back` from the others to 1 or 2, and `within` among them.
GENERAL_EXAMPLE_3 = AFFINE_RULE.plus(
    {
        "rest": "1 - sigma[1] - sigma[2]",
        "mate(i)": "sigma[2] if i == 1 else sigma[1]",
        "away(j)": "(k * (1 - sigma[j]) + l * (1 - mate(j))) / rest",
        "back(i)": "(k + l * mate(i) / sigma[i]) * (1 - sigma[i]) / rest",
        "alpha": "k * sigma[1] * (1 - sigma[1])",
        "beta": "k * sigma[2] * (1 - sigma[2])",
        "gamma": "l * (sigma[1] * (1 - sigma[2]) + sigma[2] * (1 - sigma[1]))",
        "within": "(alpha + beta + gamma) / ((1 - rest) * rest)",
        "A(j, i)": "0",
        "B(j, i)": "k if i == j and i <= 2 else -l * (1 - sigma[i]) / sigma[i] if i <= 2 and j <= 2"
        " else away(j) if j <= 2 else back(i) if i <= 2 else within",
        "others": "sum(sigma[j] * pi[j] for j in actions if j > 2) / rest",
        "spread": "sum(sigma[j] * (pi[j] - others)^2 for j in actions if j > 2)",
    }
    | THREE_ACTION_FORM,
    parameters=("k", "l"),
    assume=("n >= 3", "0 < k < 1", "0 < l < 1"),
)
SMALL_ENTRIES = "away(1) <= 1 and away(2) <= 1 and back(1) <= 1 and back(2) <= 1"
# That form, for any positive coefficients. `worst` is the third mean that makes it least, if the first two are x and y.
ANY_COEFFICIENTS = Setting(parameters=("alpha", "beta", "gamma"), assume=("alpha > 0", "beta > 0", "gamma > 0")).plus(
    THREE_ACTION_FORM | {"worst": "(2 * alpha * x + 2 * beta * y + gamma * (x + y)) / (2 * (alpha + beta + gamma))"}
)

CLAIMS = (
    Claim(
        "bms.appendix.rule",
        "The generalised Example 3 is an unbiased rule for small k and l, but no k and l serve every state",
        covers="every n ≥ 3 and state; k and l in (0, 1)",
        proof=(
            Proof(
                "Responses add up to 1",
                setting=GENERAL_EXAMPLE_3,
                for_actions="a",
                for_payoffs="x",
                claim="total(a, x) == 1",
                twin=Replace("== 1", by="== x"),
            ),
            Proof(
                "Condition (4)",
                setting=GENERAL_EXAMPLE_3,
                for_actions="a",
                claim="gap4(a) == 0",
                twin=Replace("== 0", by="== l"),
            ),
            Proof(
                "If the four entries are at most 1, no response is negative",
                setting=GENERAL_EXAMPLE_3,
                for_actions="a b",
                for_payoffs="x",
                given=SMALL_ENTRIES,
                claim="R(a, x, b) >= 0",
                twin=Replace("back(1) <= 1", by="back(1) <= 2"),
            ),
            Proof(
                "And only then",
                setting=GENERAL_EXAMPLE_3,
                given="R(1, 1, 3) >= 0 and R(2, 1, 3) >= 0 and R(3, 1, 1) >= 0 and R(3, 1, 2) >= 0",
                claim=SMALL_ENTRIES,
                twin=Replace("away(1) <= 1", by="away(1) <= k"),
            ),
            Proof(
                "Whatever k and l are, a response is negative where the other actions are rare",
                setting=GENERAL_EXAMPLE_3,
                given="sigma[1] <= 1/2 and rest < k / 2",
                claim="R(1, 1, 3) < 0",
                twin=Replace("rest < k / 2", by="rest < 1"),
            ),
        ),
        correction="It is a rule if and only if B(1, i), B(2, i), B(i, 1) and B(i, 2) are at most 1.",
    ),
    Claim(
        "bms.appendix.expedient",
        "It is absolutely expedient if 4αβ > γ²",
        covers="every n ≥ 3, state and environment; k and l in (0, 1)",
        proof=(
            Proof(
                "g is the form for three actions plus a variance among the others",
                setting=GENERAL_EXAMPLE_3,
                claim="g == form(pi[1], pi[2], others) + within * spread",
                twin=Replace("+ within", by="- within"),
            ),
            Proof(
                "That variance counts positively where two of the others differ",
                setting=GENERAL_EXAMPLE_3,
                for_actions="a b",
                given="a > 2 and b > 2 and pi[a] != pi[b]",
                claim="within > 0 and spread > 0",
                twin=Replace("pi[a] != pi[b]", by="pi[a] >= pi[b]"),
            ),
            Proof(
                "The least value of the form, which is taken at a payoff in [0, 1]",
                setting=ANY_COEFFICIENTS,
                for_payoffs="x y z",
                claim="0 <= worst <= 1 and 4 * (alpha + beta + gamma) * (form(x, y, z) - (alpha + beta + gamma)"
                " * (z - worst)^2) == (4 * alpha * beta - gamma^2) * (x - y)^2",
                twin=Replace("- gamma^2", by="+ gamma^2"),
            ),
            Proof(
                "4αβ > γ² is sufficient",
                setting=ANY_COEFFICIENTS,
                for_payoffs="x y z",
                given="4 * alpha * beta > gamma^2 and (x != y or y != z)",
                claim="form(x, y, z) > 0",
                twin=Replace("> gamma^2", by=">= gamma^2"),
            ),
            Proof(
                "And necessary",
                setting=ANY_COEFFICIENTS,
                for_payoffs="x y",
                given="4 * alpha * beta <= gamma^2",
                claim="form(x, y, worst) <= 0",
                twin=Replace("<= gamma^2", by="<= 2 * gamma^2"),
            ),
        ),
        argued="adding the two parts of g",
        correction="The condition is also necessary.",
    ),
)
