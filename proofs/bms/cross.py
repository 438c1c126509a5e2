"""§4: Cross' rule."""

from proofs.bms.model import is_a_rule, setting_of
from proofs.claims import Claim, Status
from proofs.steps import Proof, Replace

CROSS = setting_of("cross")
VARIANCE = Proof(
    "g is the variance of the mean payoffs",
    setting=CROSS,
    claim="g == sum(sigma[i] * (pi[i] - sum(sigma[j] * pi[j] for j in actions))^2 for i in actions)",
    twin=Replace("sigma[j] * pi[j]", by="sigma[i] * pi[j]"),
)

CLAIMS = (
    Claim(
        "bms.example1",
        "Cross' rule: f is the replicator dynamic, g is a variance; it is monotone and absolutely expedient",
        covers="every n, state and environment",
        proof=(
            is_a_rule("It is a rule", CROSS),
            Proof(
                "f",
                setting=CROSS,
                for_actions="a",
                claim="f(a) == sigma[a] * (pi[a] - average)",
                twin=Replace("- average", by="+ average"),
            ),
            VARIANCE,
            Proof(
                "It is absolutely expedient",
                setting=CROSS,
                for_actions="a b",
                given="pi[a] != pi[b]",
                claim="g > 0",
                twin=Replace("!=", by=">="),
            ),
            Proof(
                "It is monotone: every best action gains",
                setting=CROSS,
                for_actions="a b",
                given="pi[b] < pi[a] and all(pi[j] <= pi[a] for j in actions)",
                claim="f(a) > 0",
                twin=Replace("pi[b] < pi[a]", by="pi[b] <= pi[a]"),
            ),
        ),
        status=Status.MISPRINT,
        correction="The inner sum of g is Σ σ(j) π(j), not Σ σ(i) π(j).",
        against=(VARIANCE.as_printed("g with the printed inner sum"),),
    ),
)
