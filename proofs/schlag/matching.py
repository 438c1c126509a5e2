"""§6: two populations that play a game. Equations (5) and (6)."""

from proofs.claims import Claim
from proofs.schlag.dynamics import ADDING, COVERS, DYNAMIC, EQUATION_4, MOTION, SPEED
from proofs.schlag.selection import PROPORTIONAL_FORM
from proofs.schlag.setting import ADJUSTED, PROPORTIONAL
from proofs.steps import Proof

# Here the actions are the opponent's, p is their shares, and the bandit is one row of the game.
ROW = Proof(
    "Against a mixed population an action is one arm of a bandit, whose mean rate is the rate at its mean payoff",
    ADJUSTED.plus(MOTION),
    "sum(p[j] * a(j) for j in actions) == s(average)",
    ("s(average)", "s(alpha)"),
)
FACING = f"{ADDING}; that each population faces a bandit"
GROWTH = ADJUSTED.plus(MOTION | {"speed": SPEED}, parameters=("u[i]", "v[i]"))

CLAIMS = (
    Claim(
        "schlag.equation5",
        "The dynamic of two populations that use the adjusted rule",
        f"any number of opposing actions; {COVERS}",
        (*EQUATION_4, ROW),
        argued=FACING,
    ),
    Claim(
        "schlag.section6.aggregate_monotone",
        "(5) is aggregate monotone",
        "every n, payoff range and interior state; any two mixed strategies u and v",
        (
            Proof(
                "The difference in their growth is the speed times the difference in their payoffs",
                GROWTH,
                "sum((u[i] - v[i]) * f(i) / p[i] for i in actions)"
                " == speed * sum((u[i] - v[i]) * pi[i] for i in actions)",
                ("speed *", "-speed *"),
                given="all(p[i] > 0 for i in actions) and sum(u[i] for i in actions) == sum(v[i] for i in actions)",
            ),
            Proof("The speed is positive", GROWTH, "speed > 0", ("> 0", "> 1 / (omega - alpha)")),
        ),
    ),
    Claim(
        "schlag.equation6",
        "Under single sampling it is the replicator dynamic",
        COVERS,
        (
            *DYNAMIC,
            PROPORTIONAL_FORM,
            Proof(
                "With a constant rate, the sum is (6)",
                PROPORTIONAL.plus(MOTION),
                "f(m) == (pi[m] - average) * p[m] / (omega - alpha)",
                ("p[m] /", "2 * p[m] /"),
                "m",
            ),
        ),
        argued=FACING,
    ),
    Claim(
        "schlag.section6.advantage",
        "The advantage of two samples is greatest at low average payoff",
        "every payoff range; any two average payoffs",
        (
            Proof(
                "The speed of (5) over that of (6) falls from 2 to 1 as the average payoff rises",
                ADJUSTED.plus({"ratio(w)": "s(w) * (omega - alpha)"}),
                "2 == ratio(alpha) >= ratio(x) > ratio(y) >= ratio(omega) == 1",
                ("x < y", "x > y"),
                payoffs="x y",
                given="x < y",
            ),
        ),
    ),
)
