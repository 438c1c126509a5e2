import pytest

import symlearn as sl
from symlearn.batch.outcome import Outcome
from symlearn.rules.schema import RISK_PROPERTIES


@pytest.fixture
def risk(verdicts):
    return lambda rule, **options: verdicts(rule, properties=RISK_PROPERTIES, **options)[1:]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cross", "PP"),
        ("erev-roth", "PP"),
        ("similar", "RP"),
        ("reward-penalty", "RR"),
        ("imitate-if-better", "PR"),
        ("fermi", "PR"),
        ("imitate-the-best", "PR"),
        ("adjusted", "PP"),
        ("majority", "RR"),
        ("peer-comparison", "PP"),
        ("hedge", "--"),
        ("smith", "--"),
    ],
)
def test_the_catalogue(name, expected, risk):
    assert risk(name) == expected


@pytest.mark.parametrize(("step", "expected"), [("sqrt(x)", "PP"), ("x^2", "PR"), ("4 * x * (1 - x)", "RP")])
def test_the_shape_of_a_learners_step_decides(step, expected, risk, stepping):
    assert risk(stepping(step)) == expected


def test_both_actions_may_need_lotteries(risk):
    rule = sl.ImitationRule(switch="max(y - x, 0) * (1 - (y - x))")
    assert risk(rule) == "RR"
    assert risk(rule, environments="sure") == "PP"


def test_an_imitator_who_explores_has_neither(risk):
    assert risk(sl.ImitationRule(switch="max(y - x, 0) / 2", explore="1 / (10 * n)")) == "RR"


@pytest.mark.parametrize(
    ("name", "is_reported"), [("cross", True), ("fermi", True), ("adjusted", False), ("bnn", False)]
)
def test_they_are_reported_unasked_where_their_conditions_are_exact(name, is_reported):
    assert ("risk_averse" in sl.check(name, advice=False)) == is_reported


def test_they_change_the_exit_status_only_when_they_are_named(stepping):
    rule = stepping("1 - x")
    unasked = sl.check("similar", advice=False)
    assert unasked["first_order_monotone"].verdict == "refuted"
    assert "first_order_monotone" not in unasked.decisive
    assert Outcome("", report=sl.check(rule, "first_order_monotone")).status == 1
    assert Outcome("", report=sl.check(rule, "risk_averse")).status == 0
