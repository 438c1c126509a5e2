"""The Appendix, second half: an improving rule imitates, and has the form (1) on two actions. Equations (9) to (15).

One individual plays i and is paid x, and two play j and are paid y and z. G(x, y, z) is the paper's g, the net flow
from i to j, which is symmetric in y and z. I is its expectation. The argument runs:

    (9)     EIP is I times the gap in the means, so I has the sign of that gap, and is 0 where the means are equal
    (10)    so where both samples are paid y, G is s(y) (y − x) for some rate s
    (11)    that rate is not negative
    (14)    and in general G is `form(x, y, z)`, the form (1): (s(z) (y − x) + s(y) (z − x)) / 2

`NECESSITY` is our route through these. The later steps check the paper's (12), (13) and (15), and its misprints.
"""

from dataclasses import replace

from proofs.claims import Claim, Status
from proofs.schlag import populations
from proofs.schlag.setting import ADJUSTED, GROUP
from proofs.schlag.sufficiency import TWO_ACTION_GROUP
from proofs.steps import Proof, Refutation, Replace, Setting

# I(x, t) is the expected net flow where i pays x, and j pays y with chance t and otherwise z.
ANY_NET_FLOW = Setting(functions=("G(x, y, z)", "s(w)")).plus(
    {
        "form(x, y, z)": GROUP["form(x, y, z)"],
        "I(x, t)": "t^2 * G(x, y, y) + 2 * t * (1 - t) * G(x, y, z) + (1 - t)^2 * G(x, z, z)",
    }
)
# Action j pays y with chance t, and otherwise z. An improving rule makes the residual 0 for 0 < t < 1.
# m(t) is j's mean. mixed(t, e) is I where i has that mean too, and pays x with chance e and otherwise 0 or 1.
# `third` is a third difference of the residual, which gives the leading coefficient of that cubic.
RESIDUAL = ANY_NET_FLOW.plus(
    {
        "s(w)": "G(0, w, w) - G(1, w, w)",
        "m(t)": "t * y + (1 - t) * z",
        "residual(t)": "I(x, t) - (m(t) - x) * (I(0, t) - I(1, t))",
        "mixed(t, e)": "e * I(x, t) + (m(t) - e * x) * I(1, t) + (1 - m(t) - e * (1 - x)) * I(0, t)",
        "third": "residual(4/5) - 3 * residual(3/5) + 3 * residual(2/5) - residual(1/5)",
    }
)
# Move a mass d of i's payoffs to an end of the range. I becomes (1 − d) I + d × `moved`, where `moved` is the expected
# net flow if i pays that end for sure. At most one leaves i and at most two come to it, so no net flow is beyond ±2.
NO_FLOW_AT_EQUAL_MEANS = Proof(
    "With equal means I = 0: otherwise, moving a mass d to make one action better leaves the sign of I as it is",
    setting=Setting(parameters=("I", "moved", "d")),
    given="abs(I) <= 2 and abs(moved) <= 2 and 0 < d <= abs(I) / 5",
    claim="((1 - d) * I + d * moved) * I > 0",
    twin=Replace("abs(I) / 5", by="abs(I)"),
)
RESIDUALS = (
    TWO_ACTION_GROUP,
    NO_FLOW_AT_EQUAL_MEANS,
    Proof(
        "Let i pay x with a small chance e, and otherwise 0 or 1, with j's mean: I = 0 there makes the residual 0",
        setting=RESIDUAL.plus(parameters=("t", "e")),
        for_payoffs="x y z",
        claim="e * residual(t) == mixed(t, e) - (1 - e) * mixed(t, 0)",
        twin=Replace("(1 - e)", by="(1 + e)"),
    ),
    Proof(
        "The residual is a cubic in t, so it is 0 at t = 0 and t = 1 too",
        setting=RESIDUAL.plus(parameters=("t", "h")),
        for_payoffs="x y z",
        claim="residual(t) == 4 * residual(t + h) - 6 * residual(t + 2 * h)"
        " + 4 * residual(t + 3 * h) - residual(t + 4 * h)",
        twin=Replace("6 *", by="5 *"),
    ),
)
EQUATION_10 = Proof(
    "At t = 1 that is (10), with s(y) = G(0, y, y) − G(1, y, y)",
    setting=RESIDUAL,
    for_payoffs="x y z",
    claim="G(x, y, y) - s(y) * (y - x) == residual(1)",
    twin=Replace("s(y)", by="s(x)"),
)
EQUATION_11 = Proof(
    "With sure payoffs, (9) is not negative only if the net flow goes to the better action",
    setting=ANY_NET_FLOW,
    for_payoffs="x y",
    given="y > x and G(x, y, y) * (y - x) >= 0 and G(y, x, x) * (x - y) >= 0",
    claim="G(x, y, y) >= 0 and G(y, x, x) <= 0",
    twin=Replace("y > x", by="y >= x"),
)
# Let D be the coefficient of t² in I(0, t) − I(1, t). The claim's first two terms come to its left side plus
# (m(1/2) − x) D / 2. The residual's leading coefficient is −(y − z) D, and `third`, with its steps of 1/5, is 6/125 of
# that. So the last term takes the excess away, and where every residual is 0, G is `form`.
EQUATION_14 = Proof(
    "What is left over in (14) is made of residuals, in every order of x, y and z",
    setting=RESIDUAL,
    for_payoffs="x y z",
    given="y != z",
    claim="G(x, y, z) - form(x, y, z) == 2 * residual(1/2) - (residual(0) + residual(1)) / 2"
    " + 125 * (m(1/2) - x) * third / (12 * (y - z))",
    twin=Replace("125", by="25"),
)
NECESSITY = (
    *RESIDUALS,
    EQUATION_10,
    EQUATION_14,
    EQUATION_11,
    Proof(
        "By (10) and (11), the rate is not negative",
        setting=ANY_NET_FLOW,
        for_payoffs="y",
        given="(y == 0 or s(y) * (y - 0) >= 0) and (y == 1 or s(y) * (y - 1) <= 0)",
        claim="s(y) >= 0",
        twin=Replace(">= 0", by="> 0"),
    ),
)
CHOOSING_BANDITS = "choosing the bandits in which the identities are used"

# The misprints are refuted on the adjusted rule, which is improving.
ADJUSTED_NET_FLOW = ADJUSTED.plus({"G(x, y, z)": "net(1, x, 2, y, 2, z)"})
CORRECTED_12 = "G(y, x, x) / (x - y) == G(z, x, x) / (x - z)"
EQUATION_12 = Proof(
    "Let j pay x, and i pay y or z with mean x: then I = 0 is (12)",
    setting=ANY_NET_FLOW.plus({"t": "(z - x) / (z - y)"}),
    for_payoffs="x y z",
    given="y < x < z and t * G(y, x, x) + (1 - t) * G(z, x, x) == 0",
    claim=CORRECTED_12,
    twin=Replace("== 0", by=">= 0"),
)
# `as_printed` refutes a proof's twin. Here the twin is (12) as the paper prints it.
PRINTED_12 = replace(
    EQUATION_12,
    setting=ADJUSTED_NET_FLOW,
    given="y < x < z",
    twin=Replace(CORRECTED_12, by="G(x, y, y) / (y - x) == G(x, z, z) / (z - x)"),
).as_printed("For the adjusted rule, G(x, y, y) / (y − x) depends on y")

# The right side of (13).
RIGHT_SIDE_13 = "t^2 * s(y) * (y - x) + 2 * t * (1 - t) * G(x, y, z) + (1 - t)^2 * s(z) * (z - x)"
# G in terms of the rule: `copy` is the chance that i adopts her first sample, and `back` that a player of j
# adopts i. `leave` and `come` are the mean flows each way, where one player of j is paid u.
LOTTERY = ANY_NET_FLOW.plus(
    {
        "G(x, y, z)": "copy(x, y, z) + copy(x, z, y) - back(y, x, z) - back(z, x, y)",
        "leave(u)": "t * (copy(x, u, y) + copy(x, y, u)) + (1 - t) * (copy(x, u, z) + copy(x, z, u))",
        "come(u)": "t * back(u, x, y) + (1 - t) * back(u, x, z)",
    },
    parameters=("t",),
    functions=("copy(x, y, z)", "back(y, x, z)"),
)
EQUATION_13 = Proof(
    "Where i pays x, and j pays y with chance t and otherwise z",
    setting=LOTTERY,
    for_payoffs="x y z",
    given="G(x, y, y) == s(y) * (y - x) and G(x, z, z) == s(z) * (z - x)",
    claim=f"t * leave(y) + (1 - t) * leave(z) - 2 * (t * come(y) + (1 - t) * come(z)) == {RIGHT_SIDE_13}",
    twin=Replace("G(x, y, y) == s(y) * (y - x) and G(x, z, z) ==", by="G(x, z, z) >="),
)
PAPERS_STEP_TO_14 = Proof(
    "The paper's own step: (13) is 0 at equal means",
    setting=ANY_NET_FLOW.plus({"t": "(z - x) / (z - y)"}),
    for_payoffs="x y z",
    given=f"y < x < z and {RIGHT_SIDE_13} == 0",
    claim="G(x, y, z) == form(x, y, z)",
    twin=Replace("== 0", by=">= 0"),
)

# A lottery pays y, z and w with the chances t, u and o. I is `expected` where j has the lottery and i pays x, and
# `swapped` in the bandit that the paper describes. `printed` is the right side of (15).
THREE_PAYOFFS = {
    "o": "1 - t - u",
    "row(v)": "t * G(x, v, y) + u * G(x, v, z) + o * G(x, v, w)",
    "expected": "t * row(y) + u * row(z) + o * row(w)",
    "swapped": "t * G(y, x, x) + u * G(z, x, x) + o * G(w, x, x)",
    "printed": "t^2 * s(y) * (y - x) + u^2 * s(z) * (z - x) + 2 * t * u * G(x, y, z)"
    " + t * o * (s(w) * (y - x) + s(y) * (w - x)) + u * o * (s(w) * (z - x) + s(z) * (w - x)) + o^2 * s(w) * (w - x)",
}
POSITIVE_CHANCES = ("t > 0", "u > 0", "t + u < 1")
EQUATION_15 = Proof(
    "Where i pays x, and j pays y, z or w; G is unknown where both samples are below x, and they differ",
    setting=ANY_NET_FLOW.plus(
        THREE_PAYOFFS | {"G(x, y, z)": "free(x, min(y, z), max(y, z)) if y != z and max(y, z) < x else form(x, y, z)"},
        functions=("free(x, y, z)",),
        parameters=("t", "u"),
        assume=POSITIVE_CHANCES,
    ),
    for_payoffs="x y z w",
    given="y < z < x < w",
    claim="expected == printed",
    twin=Replace("expected", by="swapped"),
)
# `as_printed` refutes the twin, which says that (15) holds in the paper's bandit: `swapped == printed`.
PRINTED_15 = replace(
    EQUATION_15, setting=ADJUSTED_NET_FLOW.plus(THREE_PAYOFFS, parameters=("t", "u"), assume=POSITIVE_CHANCES)
).as_printed("(15) in the printed bandit, for the adjusted rule")

UNKNOWN_FLOW = "an unknown net flow; payoffs scaled to [0, 1]"
CLAIMS = (
    Claim(
        "schlag.theorem1.only_if.imitating",
        "An improving rule is imitating",
        covers="every n; unknown switching probabilities q",
        proof=(
            Proof(
                "Where the actions played pay x, y, z or 1 and the others pay 0, any weight on another is a loss",
                setting=Setting(functions=("q(r)",), define={"m": "(x + y + z + 1) / 4"}),
                for_actions="i j k b",
                for_payoffs="x y z",
                given="b != i and b != j and b != k and q(b) > 0 and all(q(r) >= 0 for r in actions)",
                claim="sum(q(r) * ((m if r == i or r == j or r == k else 0) - m) for r in actions) < 0",
                twin=Replace("< 0", by="> 0"),
            ),
        ),
        argued="that an observation with a positive chance gives a positive switching probability",
        correction="The bandit in the proof must also give the payoff z a positive chance.",
    ),
    Claim(
        "schlag.theorem1.only_if.two_actions",
        "On two actions, an improving rule has the form (1)",
        covers=f"{UNKNOWN_FLOW}, the ends included",
        proof=NECESSITY,
        argued=CHOOSING_BANDITS,
    ),
    Claim(
        "schlag.equation9",
        "EIP where one individual plays i and the rest j",
        covers=f"an unknown rule; each group for every n; whole populations for {populations.RANGE}",
        proof=(TWO_ACTION_GROUP, populations.EQUATION_9),
    ),
    Claim(
        "schlag.equation10",
        "g(x, y, y) is a rate times y − x",
        covers=UNKNOWN_FLOW,
        proof=(*RESIDUALS, EQUATION_10),
        argued=CHOOSING_BANDITS,
        status=Status.MISPRINT,
        correction="The rate is σ(y), not σ(x).",
        against=(
            Refutation(
                "For the adjusted rule, no function of x alone is the rate",
                setting=ADJUSTED_NET_FLOW,
                for_payoffs="x y z",
                given="y != z",
                claim="G(x, y, y) * (z - x) == G(x, z, z) * (y - x)",
                twin=Replace("y != z", by="y == z"),
            ),
        ),
    ),
    Claim(
        "schlag.equation11",
        "The net flow goes to the higher sure payoff",
        covers=UNKNOWN_FLOW,
        proof=(EQUATION_11,),
    ),
    Claim(
        "schlag.equation12",
        "The net flow per unit of payoff difference is constant",
        covers=UNKNOWN_FLOW,
        proof=(NO_FLOW_AT_EQUAL_MEANS, EQUATION_12),
        status=Status.MISPRINT,
        correction="It should read g(y, x, x)/(x − y) = g(z, x, x)/(x − z).",
        against=(PRINTED_12,),
    ),
    Claim(
        "schlag.equation13",
        "I(λ) against a lottery on two payoffs",
        covers="an unknown rule, with (10)",
        proof=(EQUATION_13,),
    ),
    Claim(
        "schlag.equation14",
        "g(x, y, z) has the form (1)",
        covers=f"{UNKNOWN_FLOW}; every order of x, y and z",
        proof=(PAPERS_STEP_TO_14, *RESIDUALS, EQUATION_14),
        argued=CHOOSING_BANDITS,
    ),
    Claim(
        "schlag.equation15",
        "I against a lottery on three payoffs",
        covers=f"{UNKNOWN_FLOW}; y < z < x < z'",
        proof=(EQUATION_15,),
        status=Status.MISPRINT,
        correction="The bandit swaps the two actions: i must pay x for sure, and j the lottery.",
        against=(PRINTED_15,),
    ),
)
