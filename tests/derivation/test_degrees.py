"""Syntax shows that a rule is affine in a parameter, and never claims it wrongly."""

import math

import pytest

import symlearn as sl
from symlearn.derivation.quantities import Quantity
from symlearn.derivation.small_steps.degrees import degree_at_most
from symlearn.language.parser import parse
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject

DEGREES = {"x": 0, "a * exp(x) / n": 1, "a if x > 0 else 1": 1, "a * (a + x)^2": 3}
DEGREES |= dict.fromkeys(("x / a", "x if x > a else 0", "max(a, x)", "exp(a)"), math.inf)


@pytest.mark.parametrize(("formula", "degree"), DEGREES.items())
def test_the_degree_in_a_parameter(formula, degree):
    prover = Prover(Subject((sl.LearningRule(B="a", parameters=["a"], assume=["0 < a < 1"]),)), patience=1)
    assert degree_at_most(prover, Quantity(parse(formula), payoffs="x"), "a") == degree


def test_a_rule_that_is_affine_in_the_parameter_needs_no_expansion():
    assert sl.limit("epsilon-greedy", "epsilon").report["valid"].verdict == "proved"
