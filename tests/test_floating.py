"""The NumPy domain, and a program recorded for it, give a formula the meaning that the exact domain does."""

import math
from fractions import Fraction

import numpy as np
import pytest

from symlearn.core.exact import Exact
from symlearn.core.reals import ball, rational
from symlearn.floating.arrays import Arrays, quietly, read_number, vector
from symlearn.floating.programs import Program, Recorder
from symlearn.floating.wide import in_floats
from symlearn.language.interpreter import Interpreter, Undefined
from symlearn.language.names import Reader, Vocabulary

pytestmark = pytest.mark.filterwarnings("error")

POINTS = [Fraction(k, 10) for k in (-10, 0, 1, 2, 3, 5, 10, 20, 30)]
FORMULAS = [
    "1 / x if x != 0 else 7",
    "1 / (1 / x)",
    "0 * log(x)",
    "exp(log(x))",
    "1 if 1 / x > 0 else 2",
    "1 if x == 0 or 1 / x > 1 else 2",
    "1 if not (x > 0 and log(x) < 0) else 2",
    "(1 / x)^0 + x^0",
    "1 / x^-2",
    "sqrt(x) + x^(1/3)",
    "max(1 / x, 3, x) + min(abs(x), tanh(x))",
    "1 if x + 0.2 > 0.3 else 2 if x + 0.2 == 0.3 else 3",
    "1 if 3 * x - 0.1 - 0.2 > 0 else 0",
    "max(v[k] for k in actions if v[k] < x)",
    "sum(1 / (v[k] - x) for k in actions if v[k] != x)",
    "1 if all(1 / (k - x) < 0 for k in actions) else 0",
    "1 if any(1 / (k - x) < 0 for k in actions) else 0",
    "prod(v[k] - x for k in actions)",
    "prod(1 / (v[k] - x) for k in actions if v[k] < x)",
    "prod(10^9 if x > 0 else 1 for k in actions) / 10^27",
    "(1e10 if x > 0 else 1) * (1e10 if x > 1 else 1) / 1e20",
    "(1e20 if x > 0 else 1) / 1e20",
    "v[1 if x < 1 else 3]",
    "v[x + 1] if x == 0 or x == 1 or x == 2 else 0",
    "exp(900 * x) / (exp(900 * x) + 2 * exp(900 * x - 1))",
    "exp(-2000) / exp(x - 2000)",
    "log((x / 7)^1000) / 1000",
    "x if x > 0 else 1 / 0",
]
TABLE = np.array([[0.5], [1], [1.5]])


def interpreted(code, points):
    return in_floats([code({"x": points, "v": vector(TABLE)}, Arrays(3))], points.shape)[0]


def recorded(code, points):
    recorder = Recorder(3)
    scope = {"x": recorder.given("x"), "v": recorder.vector(recorder.given("v"))}
    program = Program(recorder, [code(scope, recorder)])
    return in_floats(program({"x": points, "v": TABLE}), points.shape)[0]


def recorded_point_by_point(code, points):
    """A pole at one point has the whole program run again with care. Alone, the other points stay in plain floats."""
    return np.concatenate([recorded(code, point) for point in points[:, None]])


@pytest.mark.parametrize("text", FORMULAS)
@pytest.mark.parametrize("run", [interpreted, recorded, recorded_point_by_point])
def test_values_and_poles_are_those_of_exact_arithmetic(run, text):
    words = Vocabulary(scalars=frozenset("x"), vectors=frozenset("v"))
    code = Interpreter({}).compile(Reader({}, words).read(text, "formula", words))

    def exactly(x):
        try:
            return float(ball(code({"x": rational(x), "v": lambda k: rational(Fraction(k, 2))}, Exact(3))))
        except Undefined:
            return math.nan

    np.testing.assert_allclose(
        quietly(run)(code, np.array(POINTS, dtype=float)), list(map(exactly, POINTS)), atol=1e-12
    )


def test_numbers_may_be_roots():
    assert read_number("root(t^3 - 2, 1)", "key") == pytest.approx(2 ** (1 / 3))
