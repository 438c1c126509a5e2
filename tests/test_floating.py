"""The NumPy domain gives a formula the meaning that the exact one does."""

import math
from fractions import Fraction

import numpy as np
import pytest

from symlearn.core.exact import Exact
from symlearn.core.reals import ball, rational
from symlearn.floating.arrays import Arrays, quietly, read_number, vector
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
    "v[1 if x < 1 else 3]",
    "v[x + 1] if x == 0 or x == 1 or x == 2 else 0",
]


@pytest.mark.parametrize("text", FORMULAS)
def test_values_and_poles_are_those_of_exact_arithmetic(text):
    words = Vocabulary(scalars=frozenset("x"), vectors=frozenset("v"))
    code = Interpreter({}).compile(Reader({}, words).read(text, "formula", words))

    def exactly(x):
        try:
            return float(ball(code({"x": rational(x), "v": lambda k: rational(Fraction(k, 2))}, Exact(3))))
        except Undefined:
            return math.nan

    scope = {"x": np.array(POINTS, dtype=float), "v": vector(np.array([[0.5], [1], [1.5]]))}
    np.testing.assert_allclose(quietly(code)(scope, Arrays(3)), list(map(exactly, POINTS)), atol=1e-12)


def test_numbers_may_be_roots():
    assert read_number("root(t^3 - 2, 1)", "key") == pytest.approx(2 ** (1 / 3))
