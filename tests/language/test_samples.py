from fractions import Fraction

import pytest

import symlearn as sl
from symlearn.rules.reading import read_rule

SEEN = [[1, "0"], [2, "1/2"], [2, "1/4"], [3, "1"]]


def imitator(switch, samples=3, **keys):
    return read_rule({"kind": "imitation", "samples": samples, "switch": switch, **keys})


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("sum(paid[t] for t in samples if played[t] == 2)", "3/4"),
        ("prod(paid[t] for t in samples)", "1/8"),
        ("max(paid[t] for t in samples if played[t] != j)", "1/2"),
        ("min(paid[t] + paid[v] for t in samples for v in samples if v > t)", "3/4"),
        ("all(paid[t] > 0 for t in samples) + any(played[t] == i for t in samples)", "1"),
        ("paid[1]", "7/12"),
        ("paid[s + 1] if s < 3 else 0", "1/4"),
        ("sum(any(played[t] == k for t in samples) for k in actions)", "2"),
    ],
)
def test_the_response_is_the_mean_over_the_orders(formula, value):
    found = sl.evaluate(imitator(f"({formula}) if j == 3 else 0"), {"actions": 3, "observation": SEEN})
    assert Fraction(found.response[2].exact) == Fraction(value)


@pytest.mark.parametrize("formula", ["paid[s + 1]", "max(paid[t] for t in samples if paid[t] > 1)"])
def test_a_sample_that_does_not_exist_is_undefined(formula):
    assert "undefined" in sl.evaluate(imitator(formula), {"actions": 3, "observation": SEEN}).fault


@pytest.mark.parametrize(
    ("switch", "order_matters"),
    [
        ("y / 3", False),
        ("sum(paid[t] for t in samples if t != s) * paid[s]", False),
        ("all(paid[t] > 1/2 for t in samples)", False),
        ("sum(other(t) for t in samples)", False),
        ("sum(s for s in actions)", False),
        ("paid[1]", True),
        ("1 / s", True),
        ("sum(paid[t] for t in samples if t > s)", True),
        ("sum(weighted(t) for t in samples)", True),
        ("sum(other(t + 0) for t in samples)", True),
        ("any(1 / paid[t] > 2 for t in samples)", True),  # whether it is defined
    ],
)
def test_whether_the_order_of_the_samples_can_matter(switch, order_matters):
    define = {"other(v)": "paid[v] if v != s else 0", "weighted(v)": "v * paid[v]"}
    assert imitator(switch, define=define).model.response.shuffled == order_matters


@pytest.mark.parametrize(
    "switch",
    ["y * prod(1 - paid[t] for t in samples if t > s)", "max(paid[t] for t in samples for k in actions if k == t)"],
)
def test_a_formula_is_printed_so_that_it_reads_back(switch):
    rule = imitator(switch)
    assert imitator(str(rule.formulas["switch"])).formulas == rule.formulas
    assert sl.loads(sl.dumps(rule)) == rule


def test_a_rule_keeps_its_own_s_paid_and_prod():
    rule = imitator("s * paid[j] * prod(y, 2)", 1, parameters=["s", "paid[i]"], define={"prod(a, b)": "a * b"})
    case = {"actions": 2, "parameters": {"s": "1/3", "paid": ["1", "1/5"]}, "observation": [[1, "0"], [2, "1"]]}
    assert sl.evaluate(rule, case).response[1].exact == "2/15"


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ({"kind": "learning", "B": 1, "update": {"q[i]": "u[i]"}}, "forgone = true"),
        ({"kind": "learning", "own": "paid[1]", "other": 0}, "samples = 1"),
        ({"kind": "learning", "own": "sum(1 for t in samples)", "other": 0}, "samples = 1"),
        ({"kind": "learning", "own": "p[i]", "other": 0}, 'kind = "protocol"'),
        ({"kind": "learning", "forgone": True, "samples": 1, "B": 1}, "cannot stand beside"),
        ({"kind": "learning", "forgone": True, "B": "u[i]"}, "`own` and `other`"),
        ({"kind": "learning", "B": 1, "define": {"forgone": True}}, "move it above"),
        ({"kind": "imitation", "switch": "pi[j]"}, 'kind = "protocol"'),
        ({"kind": "imitation", "switch": "u[j]"}, "forgone = true"),
        ({"kind": "imitation", "switch": "paid[2]"}, "numbered 1 to 1"),
        ({"kind": "imitation", "switch": "s * y"}, r'parameters = \["s"\]'),
        ({"kind": "imitation", "samples": 3, "switch": "z"}, r"paid\[t\]"),
        ({"kind": "imitation", "samples": 7, "switch": "y"}, "1 to 6"),
        ({"kind": "protocol", "rate": "x"}, r"pi\[k\]"),
        ({"kind": "protocol", "rate": "pi_j"}, r"write pi\[j\]"),
        ({"kind": "protocol", "rate": "1", "environments": "sure"}, "belongs to learning and imitation"),
    ],
)
def test_what_a_rule_may_not_see_is_refused_with_the_key_to_add(table, advice):
    with pytest.raises(sl.InputError, match=advice):
        read_rule(table)
