"""Rules are equal when their formulas are, up to rearrangements that change neither a value nor a pole."""

import pytest

import symlearn as sl


def rule(formula, **keys):
    return sl.LearningRule(B=formula, parameters=["a", "b"], **keys)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a * (1 - b) + 1", "1 - (b - 1) * a"),
        ("(a - b) / 2", "0.5 * a - b / 2"),
        ("a * a / (2 * b)", "a^2 * b^-1 / 2"),
        ("sqrt(a) if a > b else max(a, b)", "a^(1/2) if b < a else max(b, a)"),
        ("sum(sigma[k]^2 for k in actions)", "sum(sigma[m]^2 for m in actions)"),
    ],
)
def test_a_rearranged_rule_is_equal(one, other):
    assert len({rule(one), rule(other, name="Another name")}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a / a", "1"),
        ("1 / (1 / a)", "a"),
        ("0 * log(a)", "0"),
        ("sqrt(a)^2", "a"),
        ("a - b", "b - a"),
        ("a > 0 and 1 / a > 1", "1 / a > 1 and a > 0"),
        ("sum(sum(k for l in actions) for k in actions)", "sum(sum(l for l in actions) for k in actions)"),
    ],
)
def test_a_rule_with_other_values_or_poles_is_not(one, other):
    assert rule(one) != rule(other)


def test_assumptions_may_come_in_any_order_and_grouping():
    assert rule("a", assume="0 < a <= 1") == rule("a", assume=["1 >= a", "a > 0"]) != rule("a", assume="0 < a < 1")
