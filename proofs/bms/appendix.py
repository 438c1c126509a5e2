"""The Appendix: Example 3 for every n and state."""

from proofs.bms.model import AFFINE_RULE
from proofs.claims import Claim
from proofs.steps import Proof, Setting

FORM = {
    "form(u, v, w)": "alpha * u^2 + beta * v^2 + gamma * u * v"
    " - (2 * alpha * u + 2 * beta * v + gamma * (u + v)) * w + (alpha + beta + gamma) * w^2"
}
FAMILY = AFFINE_RULE.plus(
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
    | FORM,
    parameters=("k", "l"),
    assume=("n >= 3", "0 < k < 1", "0 < l < 1"),
)
SMALL_ENTRIES = "away(1) <= 1 and away(2) <= 1 and back(1) <= 1 and back(2) <= 1"
THREE = Setting(parameters=("alpha", "beta", "gamma"), assume=("alpha > 0", "beta > 0", "gamma > 0")).plus(
    FORM | {"worst": "(2 * alpha * x + 2 * beta * y + gamma * (x + y)) / (2 * (alpha + beta + gamma))"}
)

CLAIMS = (
    Claim(
        "bms.appendix.rule",
        "The generalised Example 3 is an unbiased rule for small k and l, but no k and l serve every state",
        "every n ≥ 3 and state; k and l in (0, 1)",
        (
            Proof("Responses add up to 1", FAMILY, "total(a, x) == 1", ("== 1", "== x"), "a", "x"),
            Proof("Condition (4)", FAMILY, "gap4(a) == 0", ("== 0", "== l"), "a"),
            Proof(
                "If the four entries are at most 1, no response is negative",
                FAMILY,
                "R(a, x, b) >= 0",
                ("back(1) <= 1", "back(1) <= 2"),
                "a b",
                "x",
                SMALL_ENTRIES,
            ),
            Proof(
                "And only then",
                FAMILY,
                SMALL_ENTRIES,
                ("away(1) <= 1", "away(1) <= k"),
                given="R(1, 1, 3) >= 0 and R(2, 1, 3) >= 0 and R(3, 1, 1) >= 0 and R(3, 1, 2) >= 0",
            ),
            Proof(
                "Whatever k and l are, a response is negative where the other actions are rare",
                FAMILY,
                "R(1, 1, 3) < 0",
                ("rest < k / 2", "rest < 1"),
                given="sigma[1] <= 1/2 and rest < k / 2",
            ),
        ),
        correction="It is a rule if and only if B(1, i), B(2, i), B(i, 1) and B(i, 2) are at most 1.",
    ),
    Claim(
        "bms.appendix.expedient",
        "It is absolutely expedient if 4αβ > γ²",
        "every n ≥ 3, state and environment; k and l in (0, 1)",
        (
            Proof(
                "g is the form for three actions plus a variance among the others",
                FAMILY,
                "g == form(pi[1], pi[2], others) + within * spread",
                ("+ within", "- within"),
            ),
            Proof(
                "That variance counts positively where two of the others differ",
                FAMILY,
                "within > 0 and spread > 0",
                ("pi[a] != pi[b]", "pi[a] >= pi[b]"),
                "a b",
                given="a > 2 and b > 2 and pi[a] != pi[b]",
            ),
            Proof(
                "The least value of the form, which is taken at a payoff in [0, 1]",
                THREE,
                "0 <= worst <= 1 and 4 * (alpha + beta + gamma) * (form(x, y, z) - (alpha + beta + gamma)"
                " * (z - worst)^2) == (4 * alpha * beta - gamma^2) * (x - y)^2",
                ("- gamma^2", "+ gamma^2"),
                payoffs="x y z",
            ),
            Proof(
                "4αβ > γ² is sufficient",
                THREE,
                "form(x, y, z) > 0",
                ("> gamma^2", ">= gamma^2"),
                payoffs="x y z",
                given="4 * alpha * beta > gamma^2 and (x != y or y != z)",
            ),
            Proof(
                "And necessary",
                THREE,
                "form(x, y, worst) <= 0",
                ("<= gamma^2", "<= 2 * gamma^2"),
                payoffs="x y",
                given="4 * alpha * beta <= gamma^2",
            ),
        ),
        argued="adding the two parts of g",
        correction="The condition is also necessary.",
    ),
)
