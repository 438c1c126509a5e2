"""§4: Cross' rule."""

from proofs.bms.model import is_a_rule, particular
from proofs.claims import Claim, Status
from proofs.steps import Proof

CROSS = particular("cross")
VARIANCE = Proof(
    "g is the variance of the mean payoffs",
    CROSS,
    "g == sum(sigma[i] * (pi[i] - sum(sigma[j] * pi[j] for j in actions))^2 for i in actions)",
    ("sigma[j] * pi[j]", "sigma[i] * pi[j]"),
)

CLAIMS = (
    Claim(
        "bms.example1",
        "Cross' rule: f is the replicator dynamic, g is a variance; it is monotone and absolutely expedient",
        "every n, state and environment",
        (
            is_a_rule("It is a rule", CROSS),
            Proof("f", CROSS, "f(a) == sigma[a] * (pi[a] - average)", ("- average", "+ average"), "a"),
            VARIANCE,
            Proof("It is absolutely expedient", CROSS, "g > 0", ("!=", ">="), "a b", given="pi[a] != pi[b]"),
            Proof(
                "It is monotone: every best action gains",
                CROSS,
                "f(a) > 0",
                ("pi[b] < pi[a]", "pi[b] <= pi[a]"),
                "a b",
                given="pi[b] < pi[a] and all(pi[j] <= pi[a] for j in actions)",
            ),
        ),
        status=Status.MISPRINT,
        correction="The inner sum of g is Σ σ(j) π(j), not Σ σ(i) π(j).",
        against=(VARIANCE.as_printed("g with the printed inner sum"),),
    ),
)
