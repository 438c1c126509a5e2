"""§6: two populations that play a game. Equations (5) and (6)."""

from proofs.claims import Claim
from proofs.schlag.dynamics import ADDING_FOR_LARGE_N, DYNAMIC, DYNAMIC_SCOPE, EQUATION_4, MOTION, SPEED
from proofs.schlag.selection import PROPORTIONAL_FORM
from proofs.schlag.setting import ADJUSTED, PROPORTIONAL
from proofs.steps import Proof, Replace

# Here the actions are the opponent's, p is their shares, and the bandit is one row of the game.
ROW_IS_A_BANDIT = Proof(
    "Against a mixed population an action is one arm of a bandit, whose mean rate is the rate at its mean payoff",
    setting=ADJUSTED.plus(MOTION),
    claim="sum(p[j] * a(j) for j in actions) == s(average)",
    twin=Replace("s(average)", by="s(alpha)"),
)
ADDING_AND_FACING_A_BANDIT = f"{ADDING_FOR_LARGE_N}; that each population faces a bandit"
TWO_MIXED_STRATEGIES = ADJUSTED.plus(MOTION | {"speed": SPEED}, parameters=("u[i]", "v[i]"))

CLAIMS = (
    Claim(
        "schlag.equation5",
        "The dynamic of two populations that use the adjusted rule",
        covers=f"any number of opposing actions; {DYNAMIC_SCOPE}",
        proof=(*EQUATION_4, ROW_IS_A_BANDIT),
        argued=ADDING_AND_FACING_A_BANDIT,
    ),
    Claim(
        "schlag.section6.aggregate_monotone",
        "(5) is aggregate monotone",
        covers="every n, payoff range and interior state; any two mixed strategies u and v",
        proof=(
            Proof(
                "The difference in their growth is the speed times the difference in their payoffs",
                setting=TWO_MIXED_STRATEGIES,
                given="all(p[i] > 0 for i in actions) and sum(u[i] for i in actions) == sum(v[i] for i in actions)",
                claim="sum((u[i] - v[i]) * f(i) / p[i] for i in actions)"
                " == speed * sum((u[i] - v[i]) * pi[i] for i in actions)",
                twin=Replace("speed *", by="-speed *"),
            ),
            Proof(
                "The speed is positive",
                setting=TWO_MIXED_STRATEGIES,
                claim="speed > 0",
                twin=Replace("> 0", by="> 1 / (omega - alpha)"),
            ),
        ),
    ),
    Claim(
        "schlag.equation6",
        "Under single sampling it is the replicator dynamic",
        covers=DYNAMIC_SCOPE,
        proof=(
            *DYNAMIC,
            PROPORTIONAL_FORM,
            Proof(
                "With a constant rate, the sum is (6)",
                setting=PROPORTIONAL.plus(MOTION),
                for_actions="m",
                claim="f(m) == (pi[m] - average) * p[m] / (omega - alpha)",
                twin=Replace("p[m] /", by="2 * p[m] /"),
            ),
        ),
        argued=ADDING_AND_FACING_A_BANDIT,
    ),
    Claim(
        "schlag.section6.advantage",
        "The advantage of two samples is greatest at low average payoff",
        covers="every payoff range; any two average payoffs",
        proof=(
            Proof(
                "The speed of (5) over that of (6) falls from 2 to 1 as the average payoff rises",
                setting=ADJUSTED.plus({"ratio(w)": "s(w) * (omega - alpha)"}),
                for_payoffs="x y",
                given="x < y",
                claim="2 == ratio(alpha) >= ratio(x) > ratio(y) >= ratio(omega) == 1",
                twin=Replace("x < y", by="x > y"),
            ),
        ),
    ),
)
