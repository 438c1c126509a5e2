"""The search for a bound on the small parameter spares proofs, and hands on only those about the rule it offers."""

import pytest

import symlearn as sl
from symlearn.core.definitions import Play
from symlearn.derivation.small_steps.bounds import small_enough
from symlearn.derivation.small_steps.extremes import SMALL, invalid_points
from symlearn.derivation.trial_points import is_covered
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.reading import read_rule


def table_of(step, *assumptions):
    return {"kind": "learning", "parameters": ["a", "b"], "assume": ["a > 0", *assumptions], "B": step}


def points_of(table):
    return invalid_points(Prover(Subject((read_rule(table),)), 1), "a")


@pytest.mark.parametrize(
    "table",
    [
        table_of("a * b", "b > 0"),
        table_of("a / b", "0 < b < 1"),
        table_of("a / sigma[j]"),
        {"kind": "imitation", "parameters": ["a", "w[i]"], "switch": "1/2 + a * w[j] * (y - x)"},
        {"kind": "protocol", "parameters": ["a"], "rate": "1 + a * (pi[j] - pi[i])"},
    ],
)
def test_an_extreme_point_shows_that_no_number_is_small_enough(table):
    rule, points = read_rule(table), points_of(table)
    assert points
    for point in points:
        assert point.variables["a"] == SMALL
        assert is_covered(rule, point)
        assert Play(rule, point).fault(point.observation)


def test_no_point_is_found_where_the_assumptions_keep_the_step_small():
    assert not points_of(table_of("a * b", "0 < b < 100"))


@pytest.mark.parametrize(
    ("table", "bound"),
    [(table_of("3 * a"), "0 < a <= 1 / 4"), (table_of("a * b", "b > 0"), "a * abs(b) <= 1")],
)
def test_what_is_proved_on_the_way_is_what_a_check_of_the_offered_rule_proves(table, bound):
    *_, (rule, proved) = small_enough(table, "a", 1)
    assert bound in map(str, rule.assumptions)
    report = sl.check(rule, list(proved))
    assert "valid" in proved
    assert all(
        (result.verdict, result.scope) == (report[word].verdict, report[word].scope) for word, result in proved.items()
    )


def test_where_no_bound_is_found_the_extreme_point_refutes_the_smallest():
    table = {"kind": "imitation", "parameters": ["a", "w[i]"], "assume": [], "switch": "1/2 + a * w[j] * (y - x)"}
    *_, (rule, settled) = small_enough(table, "a", 1)
    assert settled["valid"].verdict == "refuted"
    assert min(chance.decimal for chance in sl.evaluate(rule, settled["valid"].counterexample).response) < 0


def test_a_limit_in_more_detail_proves_its_verdicts_again():
    limit = sl.limit("fermi", "beta", detail=sl.Detail.KERNEL)
    assert limit.report["valid"] == sl.check(limit.rule, "valid", detail=sl.Detail.KERNEL)["valid"]
