"""From obligations on a learning rule's response to validity, unbiasedness and Definition 6, on any payoff range."""

import symlearn as sl
from proofs.bms.model import AFFINE_RULE, ANY_RULE, paying
from proofs.claims import Claim
from proofs.steps import Proof, Setting

LEARNING_RANGE = sl.loads("""
    name = "A payoff range, for learning"
    kind = "learning"
    parameters = ["alpha", "omega"]
    payoffs = ["alpha", "omega"]
    B = 0
""")
INTERPOLATION = {"mix(t, u, v)": "t * u + (1 - t) * v", "place(x)": "(x - lo) / (hi - lo)"}
# R is the checker's L. The obligation "affine" is R = line, and "no drift" is drift = 0.
NOTATION = INTERPOLATION | {
    "line(j, x, i)": "R(j, lo, i) + (R(j, hi, i) - R(j, lo, i)) * place(x)",
    "drift(x, i)": "sum(sigma[j] * R(j, x, i) for j in actions) - sigma[i]",
    "W(j, i)": "sigma[j] * (R(j, lo, i) - R(j, hi, i)) / (hi - lo)",
}
RESPONSE = ANY_RULE.plus(NOTATION, rule=LEARNING_RANGE)
AFFINE = RESPONSE.plus({"R(j, x, i)": "start(j, i) + slope(j, i) * x"}, functions=("start(j, i)", "slope(j, i)"))
MATRICES = AFFINE_RULE.plus(NOTATION, rule=LEARNING_RANGE)
SURE = RESPONSE.plus(paying("pi[j]"))

DRIFT_AT_ENDS = Proof(
    "The drift of an affine response is 0 if it is 0 at both ends",
    AFFINE,
    "drift(x, a) == 0",
    ("drift(hi, a) == 0", "drift(hi, a) >= 0"),
    "a",
    "x",
    "drift(lo, a) == 0 and drift(hi, a) == 0",
)
ENDS = (
    Proof(
        "An affine probability is not negative if it is not at either end",
        AFFINE,
        "R(b, x, a) >= 0",
        ("R(b, hi, a) >= 0", "R(b, hi, a) >= -1"),
        "a b",
        "x",
        "R(b, lo, a) >= 0 and R(b, hi, a) >= 0",
    ),
    Proof(
        "Affine probabilities sum to 1 if they do at both ends",
        AFFINE,
        "total(b, x) == 1",
        ("total(b, hi) == 1", "total(b, hi) >= 1"),
        "b",
        "x",
        "total(b, lo) == 1 and total(b, hi) == 1",
    ),
    DRIFT_AT_ENDS,
)
MEAN_RESPONSE = Proof(
    "The mean of an affine response is the response to the mean",
    AFFINE,
    "E(R(b, x, a), x=b) == R(b, pi[b], a)",
    ("pi[b]", "pi[a]"),
    "a b",
)
MOTION_BY_FLOWS = Proof(
    "f(a) is the drift at a's own mean, plus each flow into a times the gap in means",
    AFFINE,
    "f(a) == drift(pi[a], a) + sum(W(j, a) * (pi[a] - pi[j]) for j in actions if j != a)",
    ("W(j, a)", "W(a, j)"),
    "a",
)
UNBIASED = (
    MOTION_BY_FLOWS,
    Proof(
        "With equal means, that sum is 0",
        Setting(functions=("W(j, i)",)),
        "sum(W(j, a) * (pi[a] - pi[j]) for j in actions if j != a) == 0",
        ("pi[j] == pi[a]", "pi[j] <= pi[a]"),
        "a",
        given="all(pi[j] == pi[a] for j in actions)",
    ),
)
BINARY = (
    Proof(
        "At either end, any response is on the line through the two",
        RESPONSE,
        "R(b, lo, a) == line(b, lo, a) and R(b, hi, a) == line(b, hi, a)",
        ("line(b, hi", "line(b, lo"),
        "a b",
    ),
    Proof(
        "Where hi is paid with chance t, and otherwise lo, the mean response is that line at the mean",
        RESPONSE.plus(parameters=("t",)),
        "mix(t, R(b, hi, a), R(b, lo, a)) == line(b, mix(t, hi, lo), a)",
        ("mix(t, hi, lo)", "mix(t, lo, hi)"),
        "a b",
    ),
    DRIFT_AT_ENDS,
)
RESCALED = Proof(
    "With payoffs scaled to [0, 1], f stays as it is, and each flow is multiplied by hi − lo",
    AFFINE.plus({"scaled(j, t, i)": "R(j, mix(t, hi, lo), i)"}),
    "scaled(b, place(x), a) == R(b, x, a) and sigma[b] * (scaled(b, 0, a) - scaled(b, 1, a)) == (hi - lo) * W(b, a)",
    ("(hi - lo) * W", "W"),
    "a b",
    "x",
)
# States are numbers here, but nothing is asked of them: `assumed` and `right` are positive where they hold.
KEPT = Proof(
    "Tomorrow's state is one of those that meet the assumptions",
    Setting(parameters=("today",), functions=("after(s, j, x)", "assumed(s)", "right(s)")).plus(
        {"tomorrow": "after(today, b, x)"}
    ),
    "right(tomorrow) > 0",
    ("assumed(tomorrow) > 0 and", "assumed(today) > 0 and"),
    "b",
    "x",
    "assumed(tomorrow) > 0 and (assumed(tomorrow) <= 0 or right(tomorrow) > 0)",
)

EVERYWHERE = "every n, state and payoff range"
CLAIMS = (
    Claim(
        "ours.ends",
        "An affine response is a distribution, and has no drift, if that is so at the two ends of the range",
        f"{EVERYWHERE}; an unknown affine response",
        ENDS,
    ),
    Claim(
        "ours.unbiased",
        "An affine response with no drift is unbiased",
        f"{EVERYWHERE}; an unknown affine response; every bandit",
        UNBIASED,
    ),
    Claim(
        "ours.affine_form",
        "A response of the form (1), (2) is affine in the payoff",
        f"{EVERYWHERE}; unknown matrices A and B, which do not depend on the payoff",
        (Proof("It is on the line", MATRICES, "R(b, x, a) == line(b, x, a)", ("line(b, x", "line(b, hi"), "a b", "x"),),
    ),
    Claim(
        "ours.binary",
        "Where only the two ends are paid, every response is an affine one",
        f"{EVERYWHERE}; an unknown response",
        BINARY,
    ),
    Claim(
        "ours.unbiased_sure",
        "With sure payoffs, a rule is unbiased if it has no drift",
        f"{EVERYWHERE}; an unknown response",
        (
            Proof(
                "Where every action pays x, f is the drift at x",
                RESPONSE.plus(paying("x")),
                "f(a) == drift(x, a)",
                ("drift(x", "drift(lo"),
                "a",
                "x",
            ),
        ),
    ),
    Claim(
        "ours.own_positive",
        "Definition 6 holds just if L(i, hi, i) > L(i, lo, i) for every i",
        f"{EVERYWHERE}; unknown matrices A and B",
        (
            Proof(
                "The two have one sign, because no action has all the probability",
                MATRICES,
                "B(a, a) > 0 if R(a, hi, a) > R(a, lo, a) else B(a, a) <= 0",
                ("R(a, hi, a) >", "R(a, hi, a) >="),
                "a",
            ),
        ),
    ),
    Claim(
        "ours.kept",
        "What holds in every state that meets the assumptions holds tomorrow, if every step is defined and keeps them",
        "an unknown update, unknown assumptions and an unknown claim, with a state of one number",
        (KEPT,),
        argued="that the same holds for a state of several numbers",
    ),
)
