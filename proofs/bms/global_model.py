"""§8: declining steps, the conjecture about them, and Erev and Roth's rule."""

from proofs.bms.model import ANY_RULE, setting_of
from proofs.claims import Claim, Status
from proofs.steps import Proof, Refutation, Replace, Setting, Value

# `slow` takes 1/t of the step that R takes, and `change` is its f.
SLOWED = ANY_RULE.plus(
    {
        "slow(j, x, i)": "sigma[i] + (R(j, x, i) - sigma[i]) / t",
        "change(i)": "sum(sigma[j] * E(slow(j, x, i), x=j) for j in actions) - sigma[i]",
    },
    parameters=("t",),
    assume=("t >= 1",),
)
DECLINING = setting_of("cross-declining")
EREV_ROTH = setting_of("erev-roth").plus({"step": "x / (sum(v[j] for j in actions) + x)"})
# The paper's numerical example for Erev and Roth's rule, whose state v holds the propensities.
FOOTNOTE = {"state": {"v": ["0.02", "0.05"]}, "bandit": [{"0.1": "1/2", "0.9": "1/2"}, "0.4"]}
TOMORROW = Proof(
    "The expected probability of action 1 tomorrow",
    setting=setting_of("erev-roth").plus(
        {"tomorrow": "sigma[1] * (R(1, 0.1, 1) + R(1, 0.9, 1)) / 2 + sigma[2] * R(2, 0.4, 1)"},
        assume=("v[1] == 0.02", "v[2] == 0.05"),
    ),
    sizes=(2,),
    claim="tomorrow == 144706/542521",
    twin=Replace("tomorrow == 144706/542521", by="abs(tomorrow - 0.252) <= 0.001"),
)

CLAIMS = (
    Claim(
        "bms.section8.steps",
        "Steps of 1/t keep monotonicity and absolute expediency",
        covers="every n, state and t ≥ 1; an unknown rule",
        proof=(
            Proof(
                "It is still a rule",
                setting=SLOWED,
                for_actions="a b",
                for_payoffs="x",
                given="R(a, x, b) >= 0 and total(a, x) == 1",
                claim="slow(a, x, b) >= 0 and sum(slow(a, x, i) for i in actions) == 1",
                twin=Replace("total(a, x) == 1", by="total(a, x) >= 1"),
            ),
            Proof(
                "f is divided by t",
                setting=SLOWED,
                for_actions="a",
                claim="change(a) == f(a) / t",
                twin=Replace("/ t", by="* t"),
            ),
            Proof(
                "g is divided by t",
                setting=SLOWED,
                claim="sum(change(i) * pi[i] for i in actions) == g / t",
                twin=Replace("/ t", by="* t"),
            ),
        ),
    ),
    Claim(
        "bms.section8.conjecture",
        "With steps of 1/t, a best action is picked with probability 1",
        covers="Cross' rule, every n and state; the long run from a later start is not settled here",
        proof=(
            Proof(
                "After round 1, no single payoff takes an action's probability to 0",
                setting=DECLINING,
                for_actions="a b",
                for_payoffs="x",
                given="t > 1",
                claim="R(a, x, b) > 0",
                twin=Replace("t > 1", by="t >= 1"),
            ),
        ),
        status=Status.FALSE,
        correction="If t starts at 1, a first payoff of 1 locks Cross' rule in, on a worse action too.",
        against=(
            Proof(
                "In round 1, a payoff of 1 gives the action played probability 1",
                setting=DECLINING,
                for_actions="a",
                given="t == 1",
                claim="R(a, 1, a) == 1",
                twin=Replace("t == 1", by="t == 2"),
            ),
            Proof(
                "From probability s = 1, the formula never moves",
                setting=Setting(parameters=("s", "t"), assume=("t >= 1",)),
                for_payoffs="x",
                given="s == 1",
                claim="s + (1 - s) * x / t == 1",
                twin=Replace("s == 1", by="s == 1/2"),
            ),
            Proof(
                "So where action 1 pays 0 or 1 and action 2 pays 3/4, the worse is locked in with chance 1/4",
                setting=DECLINING.plus(assume=("t == 1", "sigma[1] == 1/2")),
                sizes=(2,),
                claim="sigma[1] * ((1/2 if R(1, 0, 1) == 1 else 0) + (1/2 if R(1, 1, 1) == 1 else 0)) == 1/4",
                twin=Replace("== 1/4", by="== 0"),
            ),
        ),
    ),
    Claim(
        "bms.example5",
        "Erev and Roth's rule is Cross' rule with a payoff-dependent step, and is biased",
        covers="the local rule for every n and state; the bias in exact environments",
        proof=(
            Proof(
                "The local rule",
                setting=EREV_ROTH,
                for_actions="a b",
                for_payoffs="x",
                claim="R(a, x, b) == (sigma[b] + step * (1 - sigma[b]) if a == b else sigma[b] - step * sigma[b])",
                twin=Replace("- step", by="+ step"),
            ),
            Refutation(
                "It is not affine in the payoff",
                setting=EREV_ROTH,
                for_actions="a",
                for_payoffs="x",
                given="0 < x < 1",
                claim="R(a, x, a) == x * R(a, 1, a) + (1 - x) * R(a, 0, a)",
                twin=Replace("0 < x < 1", by="x == 1"),
            ),
            Value(
                "It is biased: with equal means, the risky action loses",
                rule="erev-roth",
                case={"state": {"v": ["1", "1"]}, "bandit": [{"0": "1/2", "1": "1/2"}, "1/2"]},
                action=1,
                equals="-1/120",
                twin_case={"bandit": ["1/2", "1/2"]},
            ),
            TOMORROW,
            Value(
                "g is negative there",
                rule="erev-roth",
                case=FOOTNOTE,
                equals="-1030/542521",
                twin_case={"bandit": ["0.5", "0.4"]},
            ),
        ),
        correction="The printed 0.252 should be 144706/542521 ≈ 0.267: the denominators are 0.17, 0.97 and 0.47.",
        against=(TOMORROW.as_printed("The printed 0.252"),),
    ),
)
