"""Learners who see peers. A peer's action is drawn from shares p, of which some may be 0."""

from proofs.claims import Claim
from proofs.ours.responses import EVERYWHERE
from proofs.ours.triples import AT_THE_MEANS, ONE_PAYOFF_AT_A_TIME
from proofs.steps import Proof, Replace, Setting

# A draw is all that the peers played and were paid. Draws are numbered as actions are, and draw k has the chance p[k].
DRAWS = Setting(
    parameters=("p[i]",),
    functions=("h(k)",),
    define={"mean": "sum(p[k] * h(k) for k in actions)"},
    assume=("all(p[k] >= 0 for k in actions)", "sum(p[k] for k in actions) == 1"),
)
SOME_PEER = Proof(
    "Shares that sum to 1 are not all 0",
    setting=DRAWS,
    claim="any(p[k] > 0 for k in actions)",
    twin=Replace("any", by="all"),
)
FIXED_PEERS = (
    Proof(
        "Her own payoff is independent of the peers' draws, so the two means may be taken in either order",
        setting=DRAWS.plus(functions=("R(x, k)",)),
        for_actions="j",
        claim="E(sum(p[k] * R(x, k) for k in actions), x=j) == sum(p[k] * E(R(x, k), x=j) for k in actions)",
        twin=Replace("p[k] * E", by="sigma[k] * E"),
    ),
    Proof(
        "With H for the mean over her own payoff, f is the mean of the motions with a draw held fixed",
        setting=DRAWS.plus(
            {
                "f(i)": "sum(sigma[j] * sum(p[k] * H(j, k, i) for k in actions) for j in actions) - sigma[i]",
                "held(k, i)": "sum(sigma[j] * H(j, k, i) for j in actions) - sigma[i]",
            },
            functions=("H(j, k, i)",),
        ),
        for_actions="a",
        claim="f(a) == sum(p[k] * held(k, a) for k in actions)",
        twin=Replace("p[k] * held", by="sigma[k] * held"),
    ),
    Proof(
        "So is any sum of f with weights c, such as g, or the change in the best or the dominant actions",
        setting=DRAWS.plus(parameters=("c[i]",), functions=("held(k, i)",)),
        claim="sum(c[i] * sum(p[k] * held(k, i) for k in actions) for i in actions)"
        " == sum(p[k] * sum(c[i] * held(k, i) for i in actions) for k in actions)",
        twin=Replace("c[i] * held(k, i)", by="c[i] * held(i, k)"),
    ),
    SOME_PEER,
    Proof(
        "A mean of what is never negative is not, and it is positive if a draw that has a chance gives that",
        setting=DRAWS,
        for_actions="a",
        given="all(h(k) >= 0 for k in actions)",
        claim="mean >= 0 and (p[a] == 0 or h(a) == 0 or mean > 0)",
        twin=Replace("p[a] == 0 or ", by=""),
    ),
)

CLAIMS = (
    Claim(
        "ours.some_peer",
        "Some action has a positive share among the peers",
        covers="every n",
        proof=(SOME_PEER,),
    ),
    Claim(
        "ours.fixed_peers",
        "If a learner has a property with her peers' draws held fixed, whatever they are, then she has it",
        covers="every n, state and bandit; an unknown response to any number of peers, with up to n draws",
        proof=FIXED_PEERS,
        argued="more draws, which are the same sums; that each property is about the sign of such a sum",
    ),
    Claim(
        "ours.peers_by_means",
        "A response that is affine in each payoff gives the motion that it would if each action paid its mean",
        covers=f"{EVERYWHERE}; every bandit; three payoffs at once, and one more at a time",
        proof=(*AT_THE_MEANS, ONE_PAYOFF_AT_A_TIME),
        argued="taking the response as the function H; induction on the number of payoffs",
    ),
)
