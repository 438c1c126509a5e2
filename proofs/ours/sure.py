"""Learning with sure payoffs, where the response need not be affine."""

from proofs.bms.model import ONE_BEST_ACTION
from proofs.claims import Claim
from proofs.ours.quadratic import NO_NEGATIVE_TERM
from proofs.ours.responses import EVERYWHERE, SURE
from proofs.steps import Proof, Setting

NET = {"net(j, i)": "moved(j, i) - moved(i, j)", "inflow(i)": "sum(net(j, i) for j in actions if j != i)"}
ANY_MOVES = Setting(parameters=("top",), functions=("moved(j, i)",), define=NET)

SURE_PAIRS = (
    Proof(
        "Where the responses sum to 1, f(a) is the sum of the net flows into a",
        SURE.plus(NET | {"moved(j, i)": "sigma[j] * R(j, pi[j], i)"}),
        "f(a) == inflow(a) + sigma[a] * (total(a, pi[a]) - 1)",
        ("+ sigma[a]", "- sigma[a]"),
        "a",
    ),
    Proof(
        "g adds up each net flow from a worse action times its gap; equal payoffs add nothing",
        ANY_MOVES,
        "2 * sum(pi[i] * inflow(i) for i in actions)"
        " == sum(sum(net(j, i) * (pi[i] - pi[j]) for j in actions) for i in actions)",
        ("2 * ", ""),
    ),
    Proof(
        "A pair's term is the same in either order, and has the sign of the net flow to the better",
        ANY_MOVES.plus({"term(j, i)": "net(j, i) * (pi[i] - pi[j])"}),
        "term(a, b) == term(b, a) and term(b, a) >= 0 and (net(b, a) == 0 or term(b, a) > 0)",
        ("pi[a] > pi[b]", "pi[a] >= pi[b]"),
        "a b",
        given="pi[a] > pi[b] and net(b, a) >= 0",
    ),
    Proof(
        "The best actions gain the net flows from the others, as those among them cancel",
        ANY_MOVES,
        "sum(inflow(i) for i in actions if pi[i] == top)"
        " == sum(sum(net(j, i) for j in actions if pi[j] != top) for i in actions if pi[i] == top)",
        ("pi[j] != top", "pi[j] == top"),
    ),
    NO_NEGATIVE_TERM,
    Proof(
        "Where all payoffs are equal, g = 0, because the changes h add up to 0; so dominance needs no check there",
        ONE_BEST_ACTION.setting,
        "sum(h(i) * m for i in actions) == 0",
        ("h(i) for i in actions) == 0", "h(i) for i in actions) >= 0"),
        given="sum(h(i) for i in actions) == 0",
    ),
)

CLAIMS = (
    Claim(
        "ours.sure_pairs",
        "With sure payoffs, if the net flow between any two actions goes to the better, the best actions gain and"
        " g > 0; if it never goes to the worse, g ≥ 0",
        f"{EVERYWHERE}; an unknown response that sums to 1",
        SURE_PAIRS,
        argued="taking those two double sums row by row",
    ),
)
