"""Python floats that are given as values."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import symlearn as sl
from symlearn.files.tables import formula_text

ROUNDED = 1 - 0.9995


@pytest.mark.parametrize(
    "call",
    [
        lambda: sl.check("reward-inaction", set={"a": ROUNDED}),
        lambda: sl.check("reward-inaction", set={"a": np.float64(ROUNDED)}),
        lambda: sl.check("reward-inaction", set={"a": 1 - 0.99999999}),
        lambda: sl.LearningRule(B=[[0, ROUNDED], [ROUNDED, 0]]),
        lambda: sl.check("reward-inaction", assume=sp.Symbol("a") < ROUNDED),
        lambda: sl.evaluate("cross", {"state": {"sigma": [0.5, 0.5]}, "bandit": [ROUNDED, 1]}),
        lambda: sl.simulate("cross", {"bandit": [ROUNDED, 1]}, steps=1),
    ],
)
def test_visible_rounding_is_refused(call):
    with pytest.raises(sl.InputError, match=r"rounding error.*Rational"):
        call()


@pytest.mark.parametrize(
    ("value", "meaning"),
    [(0.1 * 3, "3/10"), (1 / 3, "1/3"), (0.9995, "0.9995"), (0.33333333333333, "0.33333333333333"), (1e-20, "1e-20")],
)
def test_a_typed_or_simple_number_is_read_as_meant(value, meaning):
    assert Fraction(formula_text(value, "a")) == Fraction(meaning)


def test_a_float_with_no_sign_of_rounding_is_its_decimal():
    values = [math.exp(-1), *np.random.default_rng(0).random(2000)]
    assert [float(Fraction(formula_text(value, "a"))) for value in values] == pytest.approx(values, rel=1e-14)
