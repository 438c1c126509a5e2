"""From obligations on a learning rule's response to validity, unbiasedness and Definition 6, on any payoff range."""

import symlearn as sl
from proofs.bms.model import AFFINE_RULE, ANY_RULE, sure_payoffs
from proofs.claims import Claim
from proofs.steps import Proof, Replace, Setting

# A rule that never moves, for its payoff range [lo, hi].
LEARNING_RANGE = sl.loads("""
    name = "A payoff range, for learning"
    kind = "learning"
    parameters = ["alpha", "omega"]
    payoffs = ["alpha", "omega"]
    B = 0
""")
# place(x) is where the payoff x lies in the range, from 0 to 1.
INTERPOLATION = {"mix(t, u, v)": "t * u + (1 - t) * v", "place(x)": "(x - lo) / (hi - lo)"}
# R is the checker's L. The obligation "affine" is R = line, and "no drift" is drift = 0.
# W(j, i) is the flow from j to i: what i loses, for each unit more that j pays, times the chance of playing j.
NOTATION = INTERPOLATION | {
    "line(j, x, i)": "R(j, lo, i) + (R(j, hi, i) - R(j, lo, i)) * place(x)",
    "drift(x, i)": "sum(sigma[j] * R(j, x, i) for j in actions) - sigma[i]",
    "W(j, i)": "sigma[j] * (R(j, lo, i) - R(j, hi, i)) / (hi - lo)",
}
ANY_RESPONSE = ANY_RULE.plus(NOTATION, rule=LEARNING_RANGE)
AFFINE_RESPONSE = ANY_RESPONSE.plus(
    {"R(j, x, i)": "start(j, i) + slope(j, i) * x"}, functions=("start(j, i)", "slope(j, i)")
)
MATRIX_RESPONSE = AFFINE_RULE.plus(NOTATION, rule=LEARNING_RANGE)
SURE_PAYOFFS = ANY_RESPONSE.plus(sure_payoffs("pi[j]"))
# A learner who also sees a peer, whose action k is drawn from the shares p, and pays y.
WITH_A_PEER = Setting(
    rule=LEARNING_RANGE,
    parameters=("p[i]",),
    functions=("R(j, x, k, y, i)",),
    define={
        "f(i)": "sum(sigma[j] * sum(p[k] * E(R(j, x, k, y, i), x=j, y=k) for k in actions) for j in actions) - sigma[i]"
    },
    assume=("sum(p[k] for k in actions) == 1",),
)
# Any learner, with sure payoffs. The payoffs that she sees, her own and others', are then among the means.
SURE_RANGE = sl.loads("""
    name = "A range of sure payoffs"
    kind = "learning"
    environments = "sure"
    parameters = ["alpha", "omega"]
    payoffs = ["alpha", "omega"]
    B = 0
""")
SEEING_SURE_PAYOFFS = Setting(rule=SURE_RANGE, functions=("H(x, y, z)",))

DRIFT_AT_ENDS = Proof(
    "The drift of an affine response is 0 if it is 0 at both ends",
    setting=AFFINE_RESPONSE,
    for_actions="a",
    for_payoffs="x",
    given="drift(lo, a) == 0 and drift(hi, a) == 0",
    claim="drift(x, a) == 0",
    twin=Replace("drift(hi, a) == 0", by="drift(hi, a) >= 0"),
)
ENDS = (
    Proof(
        "An affine probability is not negative if it is not at either end",
        setting=AFFINE_RESPONSE,
        for_actions="a b",
        for_payoffs="x",
        given="R(b, lo, a) >= 0 and R(b, hi, a) >= 0",
        claim="R(b, x, a) >= 0",
        twin=Replace("R(b, hi, a) >= 0", by="R(b, hi, a) >= -1"),
    ),
    Proof(
        "Affine probabilities sum to 1 if they do at both ends",
        setting=AFFINE_RESPONSE,
        for_actions="b",
        for_payoffs="x",
        given="total(b, lo) == 1 and total(b, hi) == 1",
        claim="total(b, x) == 1",
        twin=Replace("total(b, hi) == 1", by="total(b, hi) >= 1"),
    ),
    DRIFT_AT_ENDS,
)
MEAN_RESPONSE = Proof(
    "The mean of an affine response is the response to the mean",
    setting=AFFINE_RESPONSE,
    for_actions="a b",
    claim="E(R(b, x, a), x=b) == R(b, pi[b], a)",
    twin=Replace("pi[b]", by="pi[a]"),
)
MOTION_BY_FLOWS = Proof(
    "f(a) is the drift at a's own mean, plus each flow into a times the gap in means",
    setting=AFFINE_RESPONSE,
    for_actions="a",
    claim="f(a) == drift(pi[a], a) + sum(W(j, a) * (pi[a] - pi[j]) for j in actions if j != a)",
    twin=Replace("W(j, a)", by="W(a, j)"),
)
NO_GAPS = Proof(
    "With equal means, the flows times their gaps add up to 0",
    setting=Setting(functions=("W(j, i)",)),
    for_actions="a",
    given="all(pi[j] == pi[a] for j in actions)",
    claim="sum(W(j, a) * (pi[a] - pi[j]) for j in actions if j != a) == 0",
    twin=Replace("pi[j] == pi[a]", by="pi[j] <= pi[a]"),
)
UNBIASED = (MOTION_BY_FLOWS, NO_GAPS)
BINARY = (
    Proof(
        "At either end, any response is on the line through the two",
        setting=ANY_RESPONSE,
        for_actions="a b",
        claim="R(b, lo, a) == line(b, lo, a) and R(b, hi, a) == line(b, hi, a)",
        twin=Replace("line(b, hi", by="line(b, lo"),
    ),
    Proof(
        "Where hi is paid with chance t, and otherwise lo, the mean response is that line at the mean",
        setting=ANY_RESPONSE.plus(parameters=("t",)),
        for_actions="a b",
        claim="mix(t, R(b, hi, a), R(b, lo, a)) == line(b, mix(t, hi, lo), a)",
        twin=Replace("mix(t, hi, lo)", by="mix(t, lo, hi)"),
    ),
    DRIFT_AT_ENDS,
)
RESCALING = Proof(
    "With payoffs scaled to [0, 1], f stays as it is, and each flow is multiplied by hi − lo",
    setting=AFFINE_RESPONSE.plus({"scaled(j, t, i)": "R(j, mix(t, hi, lo), i)"}),
    for_actions="a b",
    for_payoffs="x",
    claim="scaled(b, place(x), a) == R(b, x, a) and sigma[b] * (scaled(b, 0, a) - scaled(b, 1, a))"
    " == (hi - lo) * W(b, a)",
    twin=Replace("(hi - lo) * W", by="W"),
)
# States and observations are numbers here, but nothing is asked of them.
# `assumed` and `right` are positive where they hold.
ASSUMPTIONS_KEPT = Proof(
    "Tomorrow's state is one of those that meet the assumptions",
    setting=Setting(parameters=("today", "seen"), functions=("after(s, o)", "assumed(s)", "right(s)")).plus(
        {"tomorrow": "after(today, seen)"}
    ),
    given="assumed(tomorrow) > 0 and (assumed(tomorrow) <= 0 or right(tomorrow) > 0)",
    claim="right(tomorrow) > 0",
    twin=Replace("assumed(tomorrow) > 0 and", by="assumed(today) > 0 and"),
)

EVERYWHERE = "every n, state and payoff range"
CLAIMS = (
    Claim(
        "ours.ends",
        "An affine response is a distribution, and has no drift, if that is so at the two ends of the range",
        covers=f"{EVERYWHERE}; an unknown affine response",
        proof=ENDS,
    ),
    Claim(
        "ours.unbiased",
        "An affine response with no drift is unbiased",
        covers=f"{EVERYWHERE}; an unknown affine response; every bandit",
        proof=UNBIASED,
    ),
    Claim(
        "ours.affine_form",
        "A response of the form (1), (2) is affine in the payoff",
        covers=f"{EVERYWHERE}; unknown matrices A and B, which do not depend on the payoff",
        proof=(
            Proof(
                "It is on the line",
                setting=MATRIX_RESPONSE,
                for_actions="a b",
                for_payoffs="x",
                claim="R(b, x, a) == line(b, x, a)",
                twin=Replace("line(b, x", by="line(b, hi"),
            ),
        ),
    ),
    Claim(
        "ours.binary",
        "Where only the two ends are paid, every response is an affine one",
        covers=f"{EVERYWHERE}; an unknown response",
        proof=BINARY,
    ),
    Claim(
        "ours.unbiased_sure",
        "With sure payoffs, a rule is unbiased if it has no drift, whichever payoffs it sees",
        covers=f"{EVERYWHERE}; an unknown response to one's own payoff, or to any three",
        proof=(
            Proof(
                "Where every action pays x, f is the drift at x",
                setting=ANY_RESPONSE.plus(sure_payoffs("x")),
                for_actions="a",
                for_payoffs="x",
                claim="f(a) == drift(x, a)",
                twin=Replace("drift(x", by="drift(lo"),
            ),
            Proof(
                "With equal means, every payoff that is seen is the same, be it a peer's or a forgone one",
                setting=SEEING_SURE_PAYOFFS,
                for_actions="a i j k",
                given="all(pi[m] == pi[a] for m in actions)",
                claim="E(H(x, y, z), x=i, y=j, z=k) == H(pi[a], pi[a], pi[a])",
                twin=Replace("pi[m] == pi[a]", by="pi[m] <= pi[a]"),
            ),
        ),
        argued="a response to more than three payoffs",
    ),
    Claim(
        "ours.own_positive",
        "Definition 6 holds just if L(i, hi, i) > L(i, lo, i) for every i, which is W(i, i) < 0",
        covers=f"{EVERYWHERE}; unknown matrices A and B",
        proof=(
            Proof(
                "The two have one sign, because no action has all the probability",
                setting=MATRIX_RESPONSE,
                for_actions="a",
                claim="B(a, a) > 0 if R(a, hi, a) > R(a, lo, a) else B(a, a) <= 0",
                twin=Replace("R(a, hi, a) >", by="R(a, hi, a) >="),
            ),
            Proof(
                "An action's flow to itself has the other sign",
                setting=MATRIX_RESPONSE,
                for_actions="a",
                claim="W(a, a) == -sigma[a] * (1 - sigma[a]) * B(a, a)",
                twin=Replace("== -", by="== "),
            ),
        ),
    ),
    Claim(
        "ours.kept",
        "What holds in every state that meets the assumptions holds tomorrow, if every step is defined and keeps them",
        covers="an unknown update, unknown assumptions and an unknown claim,"
        " with one number each for a state and an observation",
        proof=(ASSUMPTIONS_KEPT,),
        argued="that the same holds where they are several numbers, as with peers or forgone payoffs",
    ),
)
