"""Learning with sure payoffs, where the response need not be affine."""

from proofs.bms.model import ANY_CHANGES
from proofs.claims import Claim
from proofs.ours.quadratic import NO_NEGATIVE_TERM
from proofs.ours.responses import EVERYWHERE, SEEING_SURE_PAYOFFS, SURE_PAYOFFS
from proofs.steps import Proof, Replace, Setting

# moved(j, i) is the probability that goes to action i by way of playing j. `top` is the best payoff.
NET_FLOWS = {"net(j, i)": "moved(j, i) - moved(i, j)", "inflow(i)": "sum(net(j, i) for j in actions if j != i)"}
ANY_MOVES = Setting(parameters=("top",), functions=("moved(j, i)",), define=NET_FLOWS)

FLOWS_INTO_THE_BEST = Proof(
    "The best actions gain the net flows from the others, as those among them cancel",
    setting=ANY_MOVES,
    claim="sum(inflow(i) for i in actions if pi[i] == top)"
    " == sum(sum(net(j, i) for j in actions if pi[j] != top) for i in actions if pi[i] == top)",
    twin=Replace("pi[j] != top", by="pi[j] == top"),
)
SURE_PAIRS = (
    Proof(
        "Whichever sure payoffs a learner sees, her mean response is that to the means",
        setting=SEEING_SURE_PAYOFFS,
        for_actions="i j k",
        claim="E(H(x, y, z), x=i, y=j, z=k) == H(pi[i], pi[j], pi[k])",
        twin=Replace("pi[j], pi[k]", by="pi[k], pi[j]"),
    ),
    Proof(
        "Where the responses sum to 1, f(a) is the sum of the net flows into a",
        setting=SURE_PAYOFFS.plus(NET_FLOWS | {"moved(j, i)": "sigma[j] * R(j, pi[j], i)"}),
        for_actions="a",
        claim="f(a) == inflow(a) + sigma[a] * (total(a, pi[a]) - 1)",
        twin=Replace("+ sigma[a]", by="- sigma[a]"),
    ),
    Proof(
        "g adds up each net flow from a worse action times its gap; equal payoffs add nothing",
        setting=ANY_MOVES,
        claim="2 * sum(pi[i] * inflow(i) for i in actions)"
        " == sum(sum(net(j, i) * (pi[i] - pi[j]) for j in actions) for i in actions)",
        twin=Replace("2 * ", by=""),
    ),
    Proof(
        "A pair's term is the same in either order, and has the sign of the net flow to the better",
        setting=ANY_MOVES.plus({"term(j, i)": "net(j, i) * (pi[i] - pi[j])"}),
        for_actions="a b",
        given="pi[a] > pi[b] and net(b, a) >= 0",
        claim="term(a, b) == term(b, a) and term(b, a) >= 0 and (net(b, a) == 0 or term(b, a) > 0)",
        twin=Replace("pi[a] > pi[b]", by="pi[a] >= pi[b]"),
    ),
    FLOWS_INTO_THE_BEST,
    NO_NEGATIVE_TERM,
    Proof(
        "Where all payoffs are equal, g = 0, because the changes h add up to 0; so dominance needs no check there",
        setting=ANY_CHANGES,
        given="sum(h(i) for i in actions) == 0",
        claim="sum(h(i) * m for i in actions) == 0",
        twin=Replace("h(i) for i in actions) == 0", by="h(i) for i in actions) >= 0"),
    ),
)

CLAIMS = (
    Claim(
        "ours.sure_pairs",
        "With sure payoffs, f is a function of the means. If the net flow between any two actions goes to the better,"
        " the best actions gain and g > 0; if it never goes to the worse, neither is negative",
        covers=f"{EVERYWHERE}; an unknown response that sums to 1; for the first part, one to any three payoffs",
        proof=SURE_PAIRS,
        argued="taking those two double sums row by row; a response to more than three payoffs",
    ),
)
