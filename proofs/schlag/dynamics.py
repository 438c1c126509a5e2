"""§5: the dynamic of an infinite population. Equation (4)."""

from proofs.claims import Claim, Status
from proofs.schlag import populations
from proofs.schlag.selection import ADJUSTED_FORM
from proofs.schlag.setting import ADJUSTED, ANY_RULE, FORM_1
from proofs.schlag.three_actions import ROTATION_IMPROVES, ROTATION_RULE
from proofs.steps import Proof, Replace, Value

# The first formula of §5: f(i) is the change in the share p[i] of action i.
MOTION = {
    "term(i, j, k)": "(a(j) * (pi[i] - pi[k]) + a(k) * (pi[i] - pi[j])) / 2",
    "f(i)": "p[i] * sum(sum(p[j] * p[k] * term(i, j, k) for k in actions) for j in actions)",
    "average": "sum(p[j] * pi[j] for j in actions)",
}
DYNAMIC = (
    Proof(
        "Under (1), each member of a group adds its own term to the change in the number who play m",
        setting=ANY_RULE.plus({"own(i, x, y, z)": "1 - form(x, y, z) if i == m else 0"}),
        for_actions="i j k m",
        for_payoffs="x y z",
        given=FORM_1,
        claim="R(i, x, j, y, k, z, m) + R(j, y, i, x, k, z, m) + R(k, z, i, x, j, y, m)"
        " == own(i, x, y, z) + own(j, y, x, z) + own(k, z, x, y)",
        twin=Replace("== form", by=">= form"),
    ),
    Proof(
        "The expectation of that term",
        setting=ANY_RULE.plus(MOTION),
        for_actions="i j k",
        claim="-E(form(x, y, z), x=i, y=j, z=k) == term(i, j, k)",
        twin=Replace("-E", by="E"),
    ),
    populations.DYNAMIC,
)
# The factor by which (4) differs from the replicator dynamic.
SPEED = "1 / (omega - alpha) + (omega - average) / (omega - alpha)^2"
EQUATION_4 = (
    *DYNAMIC,
    ADJUSTED_FORM,
    Proof(
        "With the rate σ*, the sum is (4)",
        setting=ADJUSTED.plus(MOTION),
        for_actions="m",
        claim=f"f(m) == ({SPEED}) * (pi[m] - average) * p[m]",
        twin=Replace("omega - average", by="omega - pi[m]"),
    ),
)
ADDING_FOR_LARGE_N = f"for n > {populations.ACTIONS[-1]}, adding up the groups"
DYNAMIC_SCOPE = (
    f"every payoff range, state and bandit; each group for every n, and whole for n ≤ {populations.ACTIONS[-1]}"
)

CLAIMS = (
    Claim(
        "schlag.section5.dynamic",
        "The dynamic of any improving rule",
        covers=f"an unknown rule of the form (1); {DYNAMIC_SCOPE}",
        proof=DYNAMIC,
        argued=ADDING_FOR_LARGE_N,
        status=Status.NARROWER,
        correction="True for rules of the form (1). Under the rotation, a worst action can spread.",
        against=(
            *ROTATION_IMPROVES,
            Value(
                "Under it a worst action spreads, which the formula allows for no rate σ ≥ 0",
                rule=ROTATION_RULE,
                case={"state": {"p": ["1/8", "1/8", "3/4"]}, "bandit": ["0", "1", "0"]},
                action=1,
                equals="1/128",
                twin_case={"bandit": ["0", "0", "1"]},
            ),
        ),
    ),
    Claim(
        "schlag.equation4",
        "The dynamic of the adjusted rule",
        covers=DYNAMIC_SCOPE,
        proof=EQUATION_4,
        argued=ADDING_FOR_LARGE_N,
    ),
)
