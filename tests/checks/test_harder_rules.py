"""Rules that need bounds part by part, the corners of a polytope, a variance, or arithmetic on labels.

Each stands beside a twin that differs in one place, and loses a property by it.
"""

import pytest

import symlearn as sl

LOOSE_BOUND = """
kind = "imitation"
samples = 2
switch = "(z - 2/9)^2 * max(y - x, 0) * (1 + y^2 / 10) / 4 + x * y / 8"
"""
WARY = """
kind = "imitation"
samples = 2
parameters = ["a", "b", "c"]
assume = ["0 <= a <= 1", "b >= 0", "c >= 0", "a + b + c <= 2"]
switch = "max(y - x, 0) * (a + b * (1 - z) + c * (1 - z)^2) / 2"
"""
BLEND = """
kind = "learning"
parameters = ["a", "b"]
assume = ["a >= 0", "b >= 0", "0 < a + b <= 1"]
own = "sigma[i] + x * (a * (1 - sigma[i]) + b * sigma[i] * (1 - 2 * sigma[i] + S))"
other = "sigma[i] - x * sigma[i] * (a + b * (sigma[i] + sigma[j] - S))"
define.S = "sum(sigma[k]^2 for k in actions)"
"""
RING = """
kind = "learning"
assume = ["n >= 3"]
B = "weight(j, i) if i != j else sum(sigma[k] * weight(k, i) for k in actions if k != i) / (1 - sigma[i])"
define."weight(a, b)" = "1 if abs(a - b) == 1 or abs(a - b) == n - 1 else 0"
"""
RULES = {
    "loose bound": (LOOSE_BOUND, "PPR", ("x * y / 8", "5 * x * y / 8"), "R--"),
    "wary": (WARY, "PPP", ("c <= 2", "c <= 2.01"), "R--"),
    "blend": (BLEND, "PPPRRP", ("0 < a + b", "0 <= a + b"), "PPRRRR"),
    "ring": (RING, "PPPPPP", ("abs(a - b) == 1 or abs(a - b) == n - 1", "abs(a - b) == 2"), "PPRRRR"),
}


@pytest.mark.parametrize("name", RULES)
def test_the_rule_is_decided_for_every_n(name, verdicts):
    text, expected, _, _ = RULES[name]
    assert verdicts(sl.loads(text)) == expected


@pytest.mark.parametrize("name", RULES)
def test_its_twin_is_refuted(name, verdicts):
    text, _, change, expected = RULES[name]
    assert verdicts(sl.loads(text.replace(*change))) == expected
