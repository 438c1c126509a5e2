"""§5: the dynamic of an infinite population. Equation (4)."""

from proofs.claims import Claim, Status
from proofs.schlag import populations
from proofs.schlag.selection import ADJUSTED_FORM
from proofs.schlag.setting import ADJUSTED, ANY_RULE, FORM_1
from proofs.schlag.three_actions import ROTATION_IMPROVES, ROTATION_RULE
from proofs.steps import Proof, Value

MOTION = {
    "term(i, j, k)": "(a(j) * (pi[i] - pi[k]) + a(k) * (pi[i] - pi[j])) / 2",
    "f(i)": "p[i] * sum(sum(p[j] * p[k] * term(i, j, k) for k in actions) for j in actions)",
    "average": "sum(p[j] * pi[j] for j in actions)",
}
DYNAMIC = (
    Proof(
        "Under (1), each member of a group adds its own term to the change in the number who play m",
        ANY_RULE.plus({"own(i, x, y, z)": "1 - form(x, y, z) if i == m else 0"}),
        "R(i, x, j, y, k, z, m) + R(j, y, i, x, k, z, m) + R(k, z, i, x, j, y, m)"
        " == own(i, x, y, z) + own(j, y, x, z) + own(k, z, x, y)",
        ("== form", ">= form"),
        "i j k m",
        "x y z",
        FORM_1,
    ),
    Proof(
        "The expectation of that term",
        ANY_RULE.plus(MOTION),
        "-E(form(x, y, z), x=i, y=j, z=k) == term(i, j, k)",
        ("-E", "E"),
        "i j k",
    ),
    populations.DYNAMIC,
)
SPEED = "1 / (omega - alpha) + (omega - average) / (omega - alpha)^2"
EQUATION_4 = (
    *DYNAMIC,
    ADJUSTED_FORM,
    Proof(
        "With the rate σ*, the sum is (4)",
        ADJUSTED.plus(MOTION),
        f"f(m) == ({SPEED}) * (pi[m] - average) * p[m]",
        ("omega - average", "omega - pi[m]"),
        "m",
    ),
)
ADDING = f"for n > {populations.ACTIONS[-1]}, adding up the groups"
COVERS = f"every payoff range, state and bandit; each group for every n, and whole for n ≤ {populations.ACTIONS[-1]}"

CLAIMS = (
    Claim(
        "schlag.section5.dynamic",
        "The dynamic of any improving rule",
        f"an unknown rule of the form (1); {COVERS}",
        DYNAMIC,
        argued=ADDING,
        status=Status.NARROWER,
        correction="True for rules of the form (1). Under the rotation, a worst action can spread.",
        against=(
            *ROTATION_IMPROVES,
            Value(
                "Under it a worst action spreads, which the formula allows for no rate σ ≥ 0",
                ROTATION_RULE,
                {"state": {"p": ["1/8", "1/8", "3/4"]}, "bandit": ["0", "1", "0"]},
                "1/128",
                {"bandit": ["0", "0", "1"]},
                action=1,
            ),
        ),
    ),
    Claim("schlag.equation4", "The dynamic of the adjusted rule", COVERS, EQUATION_4, argued=ADDING),
)
