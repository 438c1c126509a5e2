"""§2: imitating rules, and what happens in a group of three who sample each other.

In the formulas, the three play the actions i, j and k, and are paid x, y and z, in [alpha, omega]. pi[i] is the mean
payoff of action i, and E(…, x=i) is the mean over its payoff x. The paper's rate σ is written s.
"""

import symlearn as sl
from proofs.claims import Claim
from proofs.steps import Proof, Replace, RuleOrName, Setting

# A rule that never moves, for its payoff range [alpha, omega] and the shares p.
ANY_RANGE = sl.loads("""
    name = "A payoff range"
    kind = "imitation"
    samples = 2
    parameters = ["alpha", "omega"]
    payoffs = ["alpha", "omega"]
    switch = 0
""")
UNIT_RANGE = {"alpha": "0", "omega": "1"}
SAMPLES_OTHER_ACTIONS = "i != j and i != k"
ALL_DIFFER = "i != j and i != k and j != k"

GROUP = {
    # The two sides of (1): the net flow out of action i, and the form that it has for a rate s.
    "net(i, x, j, y, k, z)": "1 - R(i, x, j, y, k, z, i) - R(j, y, i, x, k, z, i) - R(k, z, i, x, j, y, i)",
    "form(x, y, z)": "(s(z) * (y - x) + s(y) * (z - x)) / 2",
    # The improvement of the one who plays i, given the payoffs.
    "step(i, x, j, y, k, z)": "sum(R(i, x, j, y, k, z, r) * (pi[r] - pi[i]) for r in actions)",
    # The improvement of all three, given their payoffs.
    "gain(x, y, z)": "step(i, x, j, y, k, z) + step(j, y, i, x, k, z) + step(k, z, i, x, j, y)",
    # What that gain comes to under (1).
    "predicted(x, y, z)": "-pi[i] * form(x, y, z) - pi[j] * form(y, x, z) - pi[k] * form(z, x, y)",
    # The mean rate over the payoffs of action m, and the group's part of (8).
    "a(m)": "E(s(w), w=m)",
    "squares": "(a(k) * (pi[i] - pi[j])^2 + a(j) * (pi[i] - pi[k])^2 + a(i) * (pi[j] - pi[k])^2) / 2",
}
# R is the paper's F. Every imitating rule has some chance C of copying each of its two samples.
ANY_RULE = Setting(rule=ANY_RANGE, functions=("s(w)", "C(i, x, j, y, k, z)"), define=GROUP).plus(
    {
        "R(i, x, j, y, k, z, r)": "(C(i, x, j, y, k, z) if r == j else 0) + (C(i, x, k, z, j, y) if r == k else 0)"
        " + (1 - C(i, x, j, y, k, z) - C(i, x, k, z, j, y) if r == i else 0)"
    }
)
# (1), for each member of the group who is alone in playing her action.
FORM_1 = (
    "(i == j or i == k or net(i, x, j, y, k, z) == form(x, y, z))"
    " and (j == i or j == k or net(j, y, i, x, k, z) == form(y, x, z))"
    " and (k == i or k == j or net(k, z, i, x, j, y) == form(z, x, y))"
)


def setting_of(rule: RuleOrName, *, rate: str = "0") -> Setting:
    """The setting in which R is this rule's F, and s(w) is the formula `rate`."""
    return Setting(rule=rule, define=GROUP | {"R(i, x, j, y, k, z, r)": "F(i, x, j, y, k, z, r)", "s(w)": rate})


def is_a_rule(title: str, setting: Setting) -> Proof:
    """The proof that every response is a probability distribution."""
    return Proof(
        title,
        setting=setting,
        for_actions="i j k m",
        for_payoffs="x y z",
        claim="R(i, x, j, y, k, z, m) >= 0 and sum(R(i, x, j, y, k, z, r) for r in actions) == 1",
        twin=Replace(">= 0", by="> 0"),
    )


def has_form_1(title: str, setting: Setting, *, given: str = SAMPLES_OTHER_ACTIONS) -> Proof:
    """The proof that (1) holds, with the setting's rate, in the groups that meet `given`."""
    return Proof(
        title,
        setting=setting,
        for_actions="i j k",
        for_payoffs="x y z",
        given=given,
        claim="net(i, x, j, y, k, z) == form(x, y, z)",
        twin=Replace("form(x, y, z)", by="2 * form(x, y, z)"),
    )


# The three rules of the paper, each with its rate. The adjusted rule's file defines `rate`, which is σ*.
PROPORTIONAL = setting_of("proportional-of-two", rate="1 / (omega - alpha)")
ADJUSTED = setting_of("adjusted", rate="rate(w)")
STEPPED = setting_of("stepped", rate="2 / (omega - alpha) if w <= (alpha + omega) / 2 else 0")

CLAIMS = (
    Claim(
        "schlag.section2.sampling",
        "Random sampling has P = 1/((N − 1)(N − 2))",
        covers="every N ≥ 3",
        proof=(
            Proof(
                "With n individuals, the chances of the ordered pairs that c can sample add up to 1",
                setting=Setting(assume=("n >= 3",)),
                for_actions="c",
                claim="sum(sum(1 / ((n - 1) * (n - 2)) for e in actions if e != c and e != d)"
                " for d in actions if d != c) == 1",
                twin=Replace("1 / (", by="2 / ("),
            ),
        ),
        correction="It is the chance of an ordered pair, and the paper's sums over d and e run over ordered pairs.",
    ),
)
