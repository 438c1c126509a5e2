"""Regions in several parameters, their best members, and comparisons within one family."""

import itertools
import random

import pytest
from flint import fmpq

import symlearn as sl
from symlearn.checks.regions import answers
from symlearn.checks.regions.elimination import shadow
from symlearn.checks.regions.failures import Failures
from symlearn.checks.regions.joint import Joint
from symlearn.checks.regions.pieces import PointSet
from symlearn.checks.regions.solving import Spot, solution
from symlearn.kernel.terms import both, has_sign, number, substitute, variable
from symlearn.language.syntax import SIGNS
from symlearn.rules.reading import read_rule
from symlearn.search.budget import GLANCE, Budget
from symlearn.search.cases.polynomials import Ring

LEARNER, IMITATOR, PROTOCOL = ({"kind": kind} for kind in ("learning", "imitation", "protocol"))
LEAD = "max(pi[j] - pi[i], 0)"


def family(keys):
    return read_rule({"parameters": ["a", "b"], **keys})


@pytest.mark.parametrize(
    ("keys", "claim", "holds_if", "best_if"),
    [
        (LEARNER | {"A": "b", "B": "a"}, "monotone", "a > 0 and b >= 0 and a + b <= 1", "a == 1 and b == 0"),
        (LEARNER | {"B": "a^2 + b^2"}, "monotone", "0 < a^2 + b^2 <= 1", "a^2 + b^2 == 1"),
        (LEARNER | {"B": "a * b"}, "monotone", "0 < a * b <= 1", "a * b == 1"),
        (LEARNER | {"B": "1 / (1 + a^2 + b^2)"}, "monotone", "True", "a == 0 and b == 0"),
        (LEARNER | {"B": "2 + a^2 + b^2"}, "monotone", "False", "False"),
        (IMITATOR | {"switch": "(y - x + a) / b"}, "improving", "a >= 1 and a <= b - 1", "a == 1 and b == 2"),
        (IMITATOR | {"switch": "a * y + b * y^2"}, "improving", "0 <= a <= 1 and b == 0", "a == 1 and b == 0"),
        (PROTOCOL | {"rate": f"(a + b * p[j]) * {LEAD}"}, "nash_stationary", "a > 0 and a + b >= 0", "False"),
        (PROTOCOL | {"rate": f"(a^2 + b^2) * {LEAD}"}, "risk_averse", "False", "False"),
    ],
)
def test_regions_and_best_members_are_exact(keys, claim, holds_if, best_if):
    found = sl.region(family(keys), "a, b", claim, best=True, timeout=120).to_json()
    assert (found["holds_if"], found["best_if"], found["unknown_if"]) == (holds_if, best_if, "False")


def test_an_edge_that_comes_from_inside_the_payoff_range_is_curved():
    rule = family(PROTOCOL | {"rate": "a + b * pi[j] + pi[j]^2"})
    assert str(sl.region(rule, "a b", "valid").holds_if) == "4 * a >= b^2"


def test_a_value_must_serve_for_all_values_of_the_other_parameters():
    rule = family(LEARNER | {"B": "a + b * c", "parameters": ["a", "b", "c"], "assume": ["0 <= c <= 2"]})
    assert sl.region(rule, "a b", "valid").to_json()["holds_if"] == "0 <= a <= 1 and 0 <= a + 2 * b <= 1"


def test_the_best_member_in_one_parameter_may_be_missing():
    rule = sl.LearningRule(B="a", parameters=["a"])
    assert sl.region(rule, "a", "monotone", best=True).best.member == {"a": "1"}
    without_its_end = sl.region(rule, "a", "monotone", best=True, assume="a < 1")
    assert without_its_end.is_settled
    assert "no member dominates" in str(without_its_end)


def test_no_member_is_called_best_while_the_region_is_open():
    region = sl.region(sl.LearningRule(B="exp(a) / 2", parameters=["a"]), "a", "monotone", best=True)
    assert region.unknown_on
    assert (str(region.best.holds_if), region.is_settled) == ("False", False)


def test_values_that_a_faulty_widening_rules_out_are_not_reported_as_outside(monkeypatch):
    """It rules out all of a < 0 and a > 0, though the rule is valid in the second."""

    def wrong(self, *_):
        chart = self.space.chart
        return PointSet(chart, chart.literal(chart.axes[0], SIGNS[">"]))

    monkeypatch.setattr(Failures, "at_probe", wrong)
    monkeypatch.setattr(Failures, "anywhere", wrong)
    rule = family(LEARNER | {"B": "a / (1 + a^2 + b^2)"})
    assert str(next(answers.joint_regions(rule, ["a", "b"], "valid", 1)).unknown_if) == "True"


def test_every_value_in_a_shadow_has_a_solution():
    """Random conditions that hold at one spot, and Z3's word on a grid of other values of the parameters."""
    generator, tested = random.Random(0), 0
    a, b, x, y = atoms = [variable(letter) for letter in "abxy"]
    for _ in range(40):
        ring = Ring(4)
        monomials = [ring.read_back(term) for term in (a, b, x, y, x * x, a * x, b * y, x * y, b * x * x, x**3)]
        spot = Spot({atom: fmpq(generator.randint(-2, 2)) for atom in atoms})
        given = {}
        for _ in range(3):
            terms = (generator.choice([-2, -1, 1, 2]) * each for each in generator.sample(monomials, 3))
            poly = ring.poly(sum(terms) + generator.randint(-2, 2))
            given[poly] = generator.choice([signs for signs in SIGNS.values() if spot.sign(poly) in signs])
        cast = shadow(ring, given.items(), [a, b], spot)
        conditions = both(*(has_sign(poly.term, signs) for poly, signs in given.items()))
        assert all(spot.sign(poly) in signs for poly, signs in cast.conditions.items())
        for values in itertools.product(map(fmpq, (-3, 0, 1)), repeat=2):
            at = dict(zip((a, b), values, strict=True))
            if all(Spot(at).sign(poly) in signs for poly, signs in cast.conditions.items()):
                there = substitute(conditions, {atom: number(value) for atom, value in at.items()})
                assert solution(there, Budget(cases=1, effort=50 * GLANCE))
                tested += 1
    assert tested > 100


def test_the_parts_of_a_split_make_up_the_piece():
    space = Joint(["a", "b"])
    (a, b), literal = space.chart.axes, space.chart.literal
    formula = both(literal(a, SIGNS[">"]), literal(b, SIGNS[">="]), literal(a * a + b - 1, SIGNS["<="]))
    parts = space.parts(PointSet(space.chart, formula))
    for _ in range(3):
        parts = [smaller for part in parts for smaller in ([part] if part.is_point else part.split())]
    union = space.nothing
    for part in parts:
        union |= part.values
    assert len(parts) > 6
    assert str(space.condition(union)) == "a > 0 and b >= 0 and a^2 + b <= 1"


def test_two_members_of_one_family_are_compared():
    rule = family(LEARNER | {"A": "b", "B": "a", "assume": ["0 < a <= 1/2"]})
    found = sl.compare(rule, set_first={"a": "1/2"}, set_second={"a": "1/4"}, set={"b": 0})
    assert [result.verdict for result in found.values()] == ["proved", "refuted"]
    assert found["second_dominates"].counterexample.parameters == {"a": "1/2", "a_2": "1/4", "b": "0"}
    against_all = sl.compare(rule, set_first={"a": "1/3"}, set={"b": 0})
    assert [result.verdict for result in against_all.values()] == ["refuted", "refuted"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rule: sl.region(rule, "a, a", "valid"), "given twice"),
        (lambda rule: sl.region(rule, [], "valid"), "at least one"),
        (lambda rule: sl.region(rule, "a, b", "valid", set={"b": 1}), "one free number"),
        (lambda rule: sl.region(rule, "a, b", "valid", best=True), "payoff range depends on b"),
        (lambda rule: sl.compare(rule, set_first={"a": 1}, set={"a": 0}), "in one rule alone"),
        (lambda rule: sl.compare(rule), "give a second rule"),
        (lambda rule: sl.compare(rule, set_second={"c": 1}), "no parameter c"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(sl.InputError, match=message):
        call(family(LEARNER | {"B": "a", "payoffs": [0, "b"]}))
