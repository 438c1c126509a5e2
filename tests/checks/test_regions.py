"""The values of a parameter at which a rule has a property."""

import math
from fractions import Fraction

import pytest
from flint import fmpq

import symlearn as sl
from symlearn.checks.learning.validity import on_responses, shape_of
from symlearn.checks.regions import answers
from symlearn.checks.regions.failures import Failures
from symlearn.checks.regions.intervals import EVERYTHING, Interval
from symlearn.checks.regions.line import Line
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.reading import read_rule


@pytest.mark.parametrize(
    ("keys", "claim", "expected"),
    [
        ({"B": "a"}, "valid", "[0, 1]"),
        ({"B": "a^2 - 1"}, "monotone", "[-sqrt(2), -1) (1, sqrt(2)]"),
        ({"B": "a^5 - a"}, "valid", "[-1, 0] [1, root(t^5 - t - 1, 1)]"),
        ({"B": "1 / a"}, "valid", "[1, ∞)"),
        ({"B": "a * (a - 1/2)^2", "assume": ["0 <= a <= 1"]}, "monotone", "(0, 1/2) (1/2, 1]"),
        ({"B": "a * b", "parameters": ["a", "b"], "assume": ["0 < b < a"]}, "absolutely_expedient", "(0, 1]"),
        ({"B": "a * sigma[1] * sigma[2]", "actions": 2}, "valid", "[-1, 4]"),
        ({"B": "a * n"}, "valid", "{0}"),
        ({"B": "a / n", "actions": 30}, "valid", "[0, 30]"),
        ({"B": "b", "parameters": ["b", "a"], "assume": ["a == 2 * b"]}, "valid", "[0, 2]"),
        ({"B": "sqrt(a) - 1"}, "valid", "[1, 4]"),
        ({"B": "1 - exp(-a)"}, "monotone", "(0, ∞)"),
    ],
)
def test_regions_are_exact(keys, claim, expected):
    region = sl.region(sl.LearningRule(**{"parameters": ["a"], **keys}), "a", claim, timeout=120)
    assert (" ".join(map(str, region.holds_on)), region.unknown_on) == (expected, ())


def test_a_region_with_a_transcendental_end_owns_up_to_the_gap():
    region = sl.region(sl.LearningRule(B="exp(a) / 2", parameters=["a"]), "a", "valid")
    (gap,) = region.unknown_on
    assert Fraction(str(gap.low)) < math.log(2) < Fraction(str(gap.high))
    assert [str(interval.high) for interval in region.holds_on] == [str(gap.low)]


def test_a_property_that_never_holds_has_an_empty_region():
    region = sl.region("fermi", "beta", "improving")
    assert region.holds_on == region.unknown_on == ()


def test_values_that_a_faulty_projection_rules_out_are_not_reported_as_outside(monkeypatch):
    """It rules out two intervals, and in the one away from the counterexample the rule is valid."""
    middle = Interval(-1, 0, with_low=True, with_high=True)
    top = Interval(1, None, with_low=True, with_high=False)
    wrong = EVERYTHING - middle.values - top.values
    monkeypatch.setattr(Failures, "at_probe", lambda self, obligation, probe, wanted: wrong)
    monkeypatch.setattr(Failures, "anywhere", lambda *_: wrong)
    rule = sl.LearningRule(B="(a + 1) / 2", parameters=["a"], assume=["a <= 1"])
    first = next(answers.regions(rule, "a", "valid", 1))
    assert list(map(str, first.unknown_on)) == ["(-∞, 1]"]


@pytest.mark.parametrize(("claim", "expected"), [("valid", "[0, 2]"), ("improving", "{1/2}")])
def test_a_region_of_two_samples_with_labels(claim, expected):
    switch = "(a if j == 1 else 1/2) * (1 - z / 2) * max(y - x, 0) / 2"
    found = sl.region(sl.loads(f'kind = "imitation"\nsamples = 2\nparameters = ["a"]\nswitch = "{switch}"'), "a", claim)
    assert list(map(str, found.holds_on)) == [expected]
    assert not found.unknown_on


@pytest.mark.parametrize("step", ["a * sigma[n]", "a * sigma[j + 2] if j + 2 <= n else 0"])
def test_an_entry_at_a_computed_subscript_is_not_taken_for_a_free_number(step):
    """Each is valid up to a = 1, since the entry is below 1 though its action has no name."""
    rule = read_rule({"kind": "learning", "parameters": ["a"], "assume": ["0 < a <= 2"], "B": step, "actions": 14})
    for found in answers.regions(rule, "a", "valid", 1, persist=False):
        kept = [(Fraction(str(each.low)), Fraction(str(each.high))) for each in (*found.holds_on, *found.unknown_on)]
        assert sum(min(high, 1) - min(low, 1) for low, high in kept) == 1
    assert found.holds_on


def test_an_equation_for_an_entry_with_no_name_is_not_forgotten():
    """With the last action at 1/2, every other is below 1/2, so no value up to 2 may be ruled out."""
    keys = {"B": "a * sigma[1]", "actions": 14, "assume": ["sigma[n] == 1/2"]}
    failures = Failures(Prover(Subject((read_rule({"kind": "learning", "parameters": ["a"], **keys}),)), 1), Line("a"))
    not_negative = on_responses(shape_of(failures.subject)).not_negative.obligation
    assert fmpq(3, 2) not in failures.anywhere(not_negative, 14, EVERYTHING)


def test_the_best_member_is_found_where_the_parameter_is_the_letter_of_a_root():
    found = sl.region(sl.LearningRule(B="t^5 - t", parameters=["t"], assume=["t > 0"]), "t", "monotone", best=True)
    assert found.best.member == {"t": "root(t^5 - t - 1, 1)"}


def test_a_proof_puts_values_in_though_there_are_too_many_actions_to_name():
    keys = {"rate": "a * max(pi[j] - pi[i], 0)", "actions": 20, "assume": ["a^2 != 1/4", "sqrt(a) < 3"]}
    found = sl.region(sl.ProtocolRule(parameters=["a"], **keys), "a", "valid")
    assert (list(map(str, found.holds_on)), found.unknown_on) == (["[0, 1/2)", "(1/2, 9)"], ())


def test_a_value_is_not_put_in_where_a_condition_on_the_shares_excludes_it():
    """The 20 shares sum to 1, so they cannot all be below 1/25."""
    keys = {"rate": "1", "actions": 20, "assume": ["all(p[k] < a for k in actions)"]}
    failures = Failures(Prover(Subject((read_rule({"kind": "protocol", "parameters": ["a"], **keys}),)), 1), Line("a"))
    assert fmpq(1, 25) not in failures.allowed_beside(failures.branches.prover.setting, EVERYTHING)
