"""Learners who see more than their own payoff, and whose motion is linear: why the results on flows apply to them."""

from proofs.claims import Claim
from proofs.ours.quadratic import ANY_FLOWS
from proofs.ours.responses import ANY_RESPONSE, EVERYWHERE, LEARNING_RANGE, NO_GAPS
from proofs.steps import Proof, Replace, Setting

# For any flows W between different actions, R is a response to one's own payoff alone that has those flows.
STAND_IN = ANY_RESPONSE.plus(
    {
        "W(j, i)": "flow(j, i) if j != i else -sum(flow(k, i) for k in actions if k != i)",
        "R(j, x, i)": "sigma[i] - W(j, i) * x / sigma[j]",
        "motion(i)": "sum(flow(j, i) * (pi[i] - pi[j]) for j in actions if j != i)",
        "excess(i)": "sum(flow(j, i) - flow(i, j) for j in actions if j != i)",
    },
    functions=("flow(j, i)",),
)
# Action a is ahead of all the others by e.
ONE_AHEAD = ANY_FLOWS.plus(
    {
        "pay(k)": "m + e if k == a else m",
        "motion(i)": "sum(W(j, i) * (pay(i) - pay(j)) for j in actions if j != i)",
    },
    parameters=("m", "e"),
)
OWN_FLOW = Proof(
    "Where action a alone is ahead, it moves by its lead times the flows into it, so that has one sign for every lead",
    setting=ONE_AHEAD,
    for_actions="a",
    claim="motion(a) == e * sum(W(j, a) for j in actions if j != a)",
    twin=Replace("W(j, a)", by="W(a, j)"),
)
BY_A_STAND_IN = (
    Proof(
        "The motions add up to 0 where action a alone is ahead, so the flows into a add up to those out of it",
        setting=ONE_AHEAD,
        for_actions="a",
        claim="sum(motion(i) for i in actions) == e * excess(a)",
        twin=Replace("e * excess", by="m * excess"),
    ),
    Proof(
        "An affine response to one's own payoff has the same flows, and no drift",
        setting=STAND_IN,
        for_actions="a b",
        for_payoffs="x",
        given="a != b",
        claim="sigma[b] * (R(b, lo, a) - R(b, hi, a)) == (hi - lo) * flow(b, a) and drift(x, a) == 0",
        twin=Replace("flow(b, a)", by="flow(a, b)"),
    ),
    Proof(
        "It has the same motion",
        setting=STAND_IN,
        for_actions="a",
        claim="f(a) == motion(a)",
        twin=Replace("== motion", by="== -motion"),
    ),
    Proof(
        "By the balance of the flows, it sums to 1",
        setting=STAND_IN,
        for_actions="a",
        for_payoffs="x",
        claim="total(a, x) == 1 + x * excess(a) / sigma[a]",
        twin=Replace("1 + x", by="1 - x"),
    ),
    OWN_FLOW,
    NO_GAPS,
)

# The worlds are numbered as actions are. World w has the chance q[w], and action k pays U(w, k) in it.
# R(j, w, i) is the response there, and M(w, i) the motion if that world were sure.
WORLDS = Setting(
    rule=LEARNING_RANGE,
    parameters=("q[i]",),
    functions=("U(w, k)", "R(j, w, i)", "W(j, i)"),
    define={
        "mean(k)": "sum(q[w] * U(w, k) for w in actions)",
        "M(w, i)": "sum(sigma[j] * R(j, w, i) for j in actions) - sigma[i]",
        "f(i)": "sum(sigma[j] * sum(q[w] * R(j, w, i) for w in actions) for j in actions) - sigma[i]",
    },
)
CHANCES_SUM_TO_ONE = "sum(q[w] for w in actions) == 1"
OVER_THE_WORLDS = Proof(
    "f is the mean, over the worlds, of the motion that each would give as sure payoffs",
    setting=WORLDS,
    for_actions="a",
    given=CHANCES_SUM_TO_ONE,
    claim="f(a) == sum(q[w] * M(w, a) for w in actions)",
    twin=Replace("== 1", by="<= 1"),
)
AFFINE_IN_ALL = Proof(
    "The mean over the worlds of a motion that is affine in all the payoffs at once is its value at the means",
    setting=WORLDS.plus(parameters=("start", "slope[i]")),
    given=CHANCES_SUM_TO_ONE,
    claim="sum(q[w] * (start + sum(slope[k] * U(w, k) for k in actions)) for w in actions)"
    " == start + sum(slope[k] * mean(k) for k in actions)",
    twin=Replace("== 1", by="<= 1"),
)
# u is one vector of payoffs. In k's spike, k pays hi and the others lo, and action a moves by −(hi − lo) W(k, a).
SPIKES = Setting(
    rule=LEARNING_RANGE,
    parameters=("u[i]", "moved"),
    functions=("W(j, i)",),
    define={"lack(k)": "(hi - u[k]) / (hi - lo)", "by_spike(k)": "-(hi - lo) * W(k, a)"},
)
FORGONE = (
    OVER_THE_WORLDS,
    Proof(
        "If each world moves by the flows, so do the means",
        setting=WORLDS,
        for_actions="a",
        claim="sum(q[w] * sum(W(k, a) * (U(w, a) - U(w, k)) for k in actions if k != a) for w in actions)"
        " == sum(W(k, a) * (mean(a) - mean(k)) for k in actions if k != a)",
        twin=Replace("mean(a) - mean(k)", by="mean(k) - mean(a)"),
    ),
    *BY_A_STAND_IN,
    Proof(
        "Only if: u with weight 1, and each action's spike with the weight that it lacks, give all actions one mean",
        setting=SPIKES,
        for_actions="a",
        claim="u[a] + sum(lack(k) * (hi if k == a else lo) for k in actions)"
        " == hi + lo * sum(lack(k) for k in actions)",
        twin=Replace("hi if k == a else lo", by="lo if k == a else hi"),
    ),
    Proof(
        "If nothing moves there, nor where the spikes are equally likely, then what u has moved is by the flows",
        setting=SPIKES,
        for_actions="a",
        claim="moved - sum(W(k, a) * (u[a] - u[k]) for k in actions if k != a)"
        " == moved + sum(lack(k) * by_spike(k) for k in actions) - lack(a) * sum(by_spike(k) for k in actions)",
        twin=Replace("- lack(a)", by="+ lack(a)"),
    ),
)
BEST_PAID = Proof(
    "Some action pays as much as any other",
    setting=Setting(parameters=("u[i]",)),
    claim="any(all(u[k] <= u[h] for k in actions) for h in actions)",
    twin=Replace("<=", by="<"),
)

SCALING = "that a small multiple of those flows makes that response a distribution, and changes no sign"
CLAIMS = (
    Claim(
        "ours.linear_motion",
        "A motion f(i) = Σ W(j, i) (π(i) − π(j)) whose changes add up to 0 is that of an unbiased response to one's own"
        " payoff, with the same flows. So every result on flows holds of it",
        covers=f"{EVERYWHERE}; unknown flows",
        proof=BY_A_STAND_IN,
        argued=SCALING,
    ),
    Claim(
        "ours.forgone",
        "With forgone payoffs, f is the mean over the worlds of the motion M under sure payoffs. If M is by flows,"
        " so is f, and every result on flows holds. Unless payoffs are sure, only then is the rule unbiased",
        covers=f"{EVERYWHERE}; an unknown response; payoffs correlated in any way, in up to n worlds",
        proof=FORGONE,
        argued=f"more worlds than actions, which are the same sums; {SCALING}",
    ),
    Claim(
        "ours.best_paid",
        "What holds of the payoffs u for every action h that pays the most, and does not mention h, holds of them",
        covers="every n and all payoffs",
        proof=(BEST_PAID,),
    ),
)
