"""§2: imitating rules, and what happens in a group of three who sample each other."""

import symlearn as sl
from proofs.claims import Claim
from proofs.steps import Proof, RuleOrName, Setting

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
APART, ALL_DIFFER = "i != j and i != k", "i != j and i != k and j != k"

GROUP = {
    # The two sides of (1), for a rate s.
    "net(i, x, j, y, k, z)": "1 - R(i, x, j, y, k, z, i) - R(j, y, i, x, k, z, i) - R(k, z, i, x, j, y, i)",
    "form(x, y, z)": "(s(z) * (y - x) + s(y) * (z - x)) / 2",
    "step(i, x, j, y, k, z)": "sum(R(i, x, j, y, k, z, r) * (pi[r] - pi[i]) for r in actions)",
    # The improvement of all three, given their payoffs.
    "gain(x, y, z)": "step(i, x, j, y, k, z) + step(j, y, i, x, k, z) + step(k, z, i, x, j, y)",
    "predicted(x, y, z)": "-pi[i] * form(x, y, z) - pi[j] * form(y, x, z) - pi[k] * form(z, x, y)",
    "a(m)": "E(s(w), w=m)",
    "squares": "(a(k) * (pi[i] - pi[j])^2 + a(j) * (pi[i] - pi[k])^2 + a(i) * (pi[j] - pi[k])^2) / 2",
}
# R is the paper's F. Every imitating rule has some chance C of copying each of its two samples.
ANY_RULE = Setting(ANY_RANGE, functions=("s(w)", "C(i, x, j, y, k, z)"), define=GROUP).plus(
    {
        "R(i, x, j, y, k, z, r)": "(C(i, x, j, y, k, z) if r == j else 0) + (C(i, x, k, z, j, y) if r == k else 0)"
        " + (1 - C(i, x, j, y, k, z) - C(i, x, k, z, j, y) if r == i else 0)"
    }
)
FORM_1 = " and ".join(
    f"({i} == {j} or {i} == {k} or net({i}, {x}, {j}, {y}, {k}, {z}) == form({x}, {y}, {z}))"
    for i, x, j, y, k, z in ("ixjykz", "jyixkz", "kzixjy")
)


def particular(rule: RuleOrName, rate: str = "0") -> Setting:
    return Setting(rule, define=GROUP | {"R(i, x, j, y, k, z, r)": "F(i, x, j, y, k, z, r)", "s(w)": rate})


def is_a_rule(title: str, setting: Setting) -> Proof:
    claim = "R(i, x, j, y, k, z, m) >= 0 and sum(R(i, x, j, y, k, z, r) for r in actions) == 1"
    return Proof(title, setting, claim, (">= 0", "> 0"), "i j k m", "x y z")


def has_form_1(title: str, setting: Setting, given: str = APART) -> Proof:
    claim = "net(i, x, j, y, k, z) == form(x, y, z)"
    return Proof(title, setting, claim, ("form(x, y, z)", "2 * form(x, y, z)"), "i j k", "x y z", given)


PROPORTIONAL = particular("proportional-of-two", "1 / (omega - alpha)")
ADJUSTED = particular("adjusted", "rate(w)")
STEPPED = particular("stepped", "2 / (omega - alpha) if w <= (alpha + omega) / 2 else 0")

CLAIMS = (
    Claim(
        "schlag.section2.sampling",
        "Random sampling has P = 1/((N − 1)(N − 2))",
        "every N ≥ 3",
        (
            Proof(
                "With n individuals, the chances of the ordered pairs that c can sample add up to 1",
                Setting(assume=("n >= 3",)),
                "sum(sum(1 / ((n - 1) * (n - 2)) for e in actions if e != c and e != d)"
                " for d in actions if d != c) == 1",
                ("1 / (", "2 / ("),
                "c",
            ),
        ),
        correction="It is the chance of an ordered pair, and the paper's sums over d and e run over ordered pairs.",
    ),
)
