"""For an unbiased rule, g = ½ Σ W(j, i) (π(i) − π(j))², where W(j, i) = σ(i) σ(j) B(j, i) is a flow."""

from proofs.bms.model import AFFINE_RULE
from proofs.claims import Claim
from proofs.steps import Proof, Replace

# `squares` is the formula for g. `gaps` is what g has besides, where (3) and (4) fail.
FLOWS = AFFINE_RULE.plus(
    {
        "W(j, i)": "sigma[i] * sigma[j] * B(j, i)",
        "inflow(i)": "sum(W(j, i) for j in actions)",
        "outflow(j)": "sum(W(j, i) for i in actions)",
        "squares": "sum(sum(W(j, i) * (pi[i] - pi[j])^2 for j in actions) for i in actions) / 2",
        "gaps": "sum(sigma[i] * pi[i] * (gap3(i) + pi[i] * gap4(i)) for i in actions)",
    }
)
SUM_OVER_FLOWS = (
    Proof(
        "Flows are balanced: the right side is 0, by (4) and because responses add up to 1",
        setting=FLOWS,
        for_actions="a",
        claim="inflow(a) - outflow(a) == sigma[a] * (total(a, 1) - total(a, 0) - gap4(a))",
        twin=Replace("- gap4", by="+ gap4"),
    ),
    Proof(
        "g is the sum of squares, plus gaps that (3) and (4) make 0, plus two sums of the flows",
        setting=FLOWS,
        claim="g == squares + gaps +"
        " sum(pi[i]^2 * inflow(i) - sum(pi[j]^2 * W(j, i) for j in actions) for i in actions) / 2",
        twin=Replace("+ gaps", by="- gaps"),
    ),
    Proof(
        "In the other order of summation, those two sums cancel by balance",
        setting=FLOWS,
        claim="g == squares + gaps + sum(pi[i]^2 * (inflow(i) - outflow(i)) for i in actions) / 2",
        twin=Replace("squares", by="2 * squares"),
    ),
)

CLAIMS = (
    Claim(
        "ours.flows",
        "For an unbiased rule, g = ½ Σ σ(i) σ(j) B(j, i) (π(i) − π(j))²",
        covers="every n and state; unknown matrices A and B",
        proof=SUM_OVER_FLOWS,
    ),
)
