"""Definition 7 from the flows: when positive weights S connect the actions, and why every cut is then crossed."""

from proofs.claims import Claim
from proofs.ours.quadratic import ANY_FLOWS, ANY_SUM, BALANCE, NO_NEGATIVE_TERM, SIZES
from proofs.ours.responses import EVERYWHERE, MATRIX_RESPONSE, RESCALING
from proofs.steps import Proof, Replace, Setting

# A cut: the actions with c > 0 are inside it.
CUT = ANY_FLOWS.plus(
    {
        "inside(i)": "1 if c[i] > 0 else 0",
        "inward": "sum(sum(W(j, i) for j in actions if c[j] <= 0) for i in actions if c[i] > 0)",
        "outward": "sum(sum(W(i, j) for j in actions if c[j] <= 0) for i in actions if c[i] > 0)",
    },
    parameters=("c[i]",),
)
PATH_LEAVES_CUT = Proof(
    "A list of actions that starts inside a cut and ends outside has a step that leaves it; c is read along the list",
    setting=CUT,
    for_actions="a b",
    sizes=SIZES,
    given="a < b and c[a] > 0 and c[b] <= 0",
    claim="any(any(c[j] > 0 and c[i] <= 0 for i in actions if i == j + 1) for j in actions)",
    twin=Replace("c[b] <= 0", by="c[b] <= 1"),
)
# Only the weights at action a matter here, so one vector stands for them.
STEP_STAYS_INSIDE = Proof(
    "Where no positive weight crosses a cut, one more step of a path stays on the same side",
    setting=CUT.plus({"S(j, i)": "weight[i]"}, parameters=("weight[i]",)),
    for_actions="a b",
    given="c[a] > 0 and S(a, b) > 0 and all(S(a, j) <= 0 for j in actions if c[j] <= 0)",
    claim="c[b] > 0",
    twin=Replace("S(a, b) > 0", by="S(a, b) >= 0"),
)
HUB_CROSSES_CUT = Proof(
    "An action h that has a positive weight with every other has one across any cut, whichever side it is on",
    setting=CUT.plus({"S(j, i)": "weight[i]"}, parameters=("weight[i]",)),
    for_actions="a b h",
    given="c[a] > 0 and c[b] <= 0 and all(S(h, i) > 0 for i in actions if i != h)",
    claim="S(h, b) > 0 if c[h] > 0 else S(h, a) > 0",
    twin=Replace("c[h] > 0", by="c[h] <= 0"),
)
CHAIN_CROSSES_CUT = Proof(
    "Some two neighbours are on different sides of any cut, and the weight between them is positive",
    setting=CUT,
    for_actions="a b",
    sizes=SIZES[:-1],
    given="c[a] > 0 and c[b] <= 0",
    claim="any(any(inside(i) != inside(j) for i in actions if i == j + 1) for j in actions)",
    twin=Replace("c[b] <= 0", by="c[b] <= 1"),
)
SOME_POSITIVE_TERM = Proof(
    "A positive sum has a positive term",
    setting=ANY_SUM,
    given="whole > 0",
    claim="any(term(i) > 0 for i in actions)",
    twin=Replace("whole > 0", by="whole >= 0"),
)
# The graph of the positive weights.
EDGES = CUT.plus({"edge(j, i)": "1 if S(j, i) > 0 else 0"})
CONNECTED_BY_DEFINITENESS = (
    Proof(
        "Take means of 1 inside a cut and 0 outside: a pair adds to the form only if a positive weight crosses there",
        setting=EDGES,
        for_actions="a b",
        claim="edge(a, b) * (inside(a) - inside(b))^2 == 0 or (S(a, b) > 0 and inside(a) != inside(b))",
        twin=Replace("inside(a) != inside(b)", by="inside(a) > inside(b)"),
    ),
    SOME_POSITIVE_TERM,
)
CROSS_NEGATIVE = (
    Proof(
        "W(j, i) has the sign of B(j, i)",
        setting=MATRIX_RESPONSE,
        for_actions="a b",
        given="a != b",
        claim="W(b, a) == sigma[a] * sigma[b] * B(b, a)",
        twin=Replace("B(b, a)", by="B(a, b)"),
    ),
    RESCALING,
    BALANCE,
    Proof(
        "By that balance, as much flows into a cut as out of it",
        setting=CUT,
        claim="inward - outward == sum(excess(i) for i in actions if c[i] > 0)",
        twin=Replace("- outward", by="+ outward"),
    ),
    NO_NEGATIVE_TERM,
    Proof(
        "With no flow negative, a positive weight across the cut makes one of the two sums positive, and so both",
        setting=Setting(parameters=("there", "back", "inward", "outward")),
        given="there + back > 0 and (there <= 0 or inward > 0) and (back <= 0 or outward > 0) and inward == outward",
        claim="inward > 0",
        twin=Replace("inward == outward", by="inward <= outward"),
    ),
    SOME_POSITIVE_TERM,
)

CLAIMS = (
    Claim(
        "ours.paths",
        "If a path of positive weights S joins every two actions, a positive weight crosses every cut",
        covers="unknown flows and cut; one step of a path, and paths through one hub, for every n;"
        f" whole paths of up to {SIZES[-1]} actions",
        proof=(STEP_STAYS_INSIDE, PATH_LEAVES_CUT, HUB_CROSSES_CUT),
        argued="induction on the length of a longer path",
    ),
    Claim(
        "ours.chain",
        "If S(i − 1, i) > 0 for every i, a positive weight crosses every cut",
        covers=f"unknown flows and cut; one link for every n; the whole chain for n = 2 to {SIZES[-2]}",
        proof=(STEP_STAYS_INSIDE, CHAIN_CROSSES_CUT),
        argued=f"for n > {SIZES[-2]}, induction along the chain",
    ),
    Claim(
        "ours.connected_definite",
        "If the form with weight 1 where S > 0, and 0 elsewhere, is definite, a positive weight crosses every cut",
        covers="every n; unknown flows and cut",
        proof=CONNECTED_BY_DEFINITENESS,
        argued="that a definite form is positive at these unequal means, so that some pair adds to it",
    ),
    Claim(
        "ours.cross_negative",
        "An unbiased rule is cross-negative if no flow W is negative and a positive weight S crosses every cut",
        covers=f"{EVERYWHERE}; an unknown affine response that sums to 1",
        proof=CROSS_NEGATIVE,
        argued="taking the sums across a cut row by row",
    ),
)
