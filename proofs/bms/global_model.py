"""§8: declining steps, the conjecture about them, and Erev and Roth's rule."""

from proofs.bms.model import ANY_RULE, particular
from proofs.claims import Claim, Status
from proofs.steps import Proof, Refutation, Setting, Value

SLOWED = ANY_RULE.plus(
    {
        "slow(j, x, i)": "sigma[i] + (R(j, x, i) - sigma[i]) / t",
        "change(i)": "sum(sigma[j] * E(slow(j, x, i), x=j) for j in actions) - sigma[i]",
    },
    parameters=("t",),
    assume=("t >= 1",),
)
DECLINING = particular("cross-declining")
EREV_ROTH = particular("erev-roth").plus({"step": "x / (sum(v[j] for j in actions) + x)"})
FOOTNOTE = {"state": {"v": ["0.02", "0.05"]}, "bandit": [{"0.1": "1/2", "0.9": "1/2"}, "0.4"]}
TOMORROW = Proof(
    "The expected probability of action 1 tomorrow",
    particular("erev-roth").plus(
        {"tomorrow": "sigma[1] * (R(1, 0.1, 1) + R(1, 0.9, 1)) / 2 + sigma[2] * R(2, 0.4, 1)"},
        assume=("v[1] == 0.02", "v[2] == 0.05"),
    ),
    "tomorrow == 144706/542521",
    ("tomorrow == 144706/542521", "abs(tomorrow - 0.252) <= 0.001"),
    sizes=(2,),
)

CLAIMS = (
    Claim(
        "bms.section8.steps",
        "Steps of 1/t keep monotonicity and absolute expediency",
        "every n, state and t ≥ 1; an unknown rule",
        (
            Proof(
                "It is still a rule",
                SLOWED,
                "slow(a, x, b) >= 0 and sum(slow(a, x, i) for i in actions) == 1",
                ("total(a, x) == 1", "total(a, x) >= 1"),
                "a b",
                "x",
                "R(a, x, b) >= 0 and total(a, x) == 1",
            ),
            Proof("f is divided by t", SLOWED, "change(a) == f(a) / t", ("/ t", "* t"), "a"),
            Proof("g is divided by t", SLOWED, "sum(change(i) * pi[i] for i in actions) == g / t", ("/ t", "* t")),
        ),
    ),
    Claim(
        "bms.section8.conjecture",
        "With steps of 1/t, a best action is picked with probability 1",
        "Cross' rule, every n and state; the long run from a later start is not settled here",
        (
            Proof(
                "After round 1, no single payoff takes an action's probability to 0",
                DECLINING,
                "R(a, x, b) > 0",
                ("t > 1", "t >= 1"),
                "a b",
                "x",
                "t > 1",
            ),
        ),
        status=Status.FALSE,
        correction="If t starts at 1, a first payoff of 1 locks Cross' rule in, on a worse action too.",
        against=(
            Proof(
                "In round 1, a payoff of 1 gives the action played probability 1",
                DECLINING,
                "R(a, 1, a) == 1",
                ("t == 1", "t == 2"),
                "a",
                given="t == 1",
            ),
            Proof(
                "From probability s = 1, the formula never moves",
                Setting(parameters=("s", "t"), assume=("t >= 1",)),
                "s + (1 - s) * x / t == 1",
                ("s == 1", "s == 1/2"),
                payoffs="x",
                given="s == 1",
            ),
            Proof(
                "So where action 1 pays 0 or 1 and action 2 pays 3/4, the worse is locked in with chance 1/4",
                DECLINING.plus(assume=("t == 1", "sigma[1] == 1/2")),
                "sigma[1] * ((1/2 if R(1, 0, 1) == 1 else 0) + (1/2 if R(1, 1, 1) == 1 else 0)) == 1/4",
                ("== 1/4", "== 0"),
                sizes=(2,),
            ),
        ),
    ),
    Claim(
        "bms.example5",
        "Erev and Roth's rule is Cross' rule with a payoff-dependent step, and is biased",
        "the local rule for every n and state; the bias in exact environments",
        (
            Proof(
                "The local rule",
                EREV_ROTH,
                "R(a, x, b) == (sigma[b] + step * (1 - sigma[b]) if a == b else sigma[b] - step * sigma[b])",
                ("- step", "+ step"),
                "a b",
                "x",
            ),
            Refutation(
                "It is not affine in the payoff",
                EREV_ROTH,
                "R(a, x, a) == x * R(a, 1, a) + (1 - x) * R(a, 0, a)",
                ("0 < x < 1", "x == 1"),
                "a",
                "x",
                "0 < x < 1",
            ),
            Value(
                "It is biased: with equal means, the risky action loses",
                "erev-roth",
                {"state": {"v": ["1", "1"]}, "bandit": [{"0": "1/2", "1": "1/2"}, "1/2"]},
                "-1/120",
                {"bandit": ["1/2", "1/2"]},
                action=1,
            ),
            TOMORROW,
            Value("g is negative there", "erev-roth", FOOTNOTE, "-1030/542521", {"bandit": ["0.5", "0.4"]}),
        ),
        correction="The printed 0.252 should be 144706/542521 ≈ 0.267: the denominators are 0.17, 0.97 and 0.47.",
        against=(TOMORROW.as_printed("The printed 0.252"),),
    ),
)
