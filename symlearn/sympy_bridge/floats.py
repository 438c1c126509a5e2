"""Reads a float as the number that its author meant, or refuses it: rounding must never decide a verdict."""

import math
from fractions import Fraction

from symlearn.errors import InputError
from symlearn.rules.tables import formula_text

PLAINLY_TYPED = 12  # digits: arithmetic seldom rounds to a decimal so short
TYPED = 15  # digits: a float holds no longer decimal for certain
NEARBY = 1e-10  # relative distance at which a simple number is the likely meaning of a long one


def meant(value: float) -> str:
    """As text in the formula language."""
    text = formula_text(value, "")
    if not math.isfinite(value) or text != repr(value) or _has_digits(value, PLAINLY_TYPED):
        return text  # short, or within the last bits of a simple number
    simple = _simple_neighbour(value)
    if simple is not None and float(simple) == value:
        return str(simple)
    if _has_digits(value, TYPED) and (simple is None or _is_rounding_of(value, simple)):
        return text
    raise InputError(
        f"the float {value!r} seems to carry rounding error, which could decide a verdict: "
        "use exact numbers, such as sympy.Rational('0.9995') or sympy.exp(-1), or give the formula as text"
    )


def _has_digits(value: float, count: int) -> bool:
    return float(f"{value:.{count}g}") == value


def _simple_neighbour(value: float) -> Fraction | None:
    candidates = Fraction(f"{value:.8g}"), Fraction(value).limit_denominator(10_000)
    return next((simple for simple in candidates if math.isclose(simple, value, rel_tol=NEARBY)), None)


def _is_rounding_of(value: float, simple: Fraction) -> bool:
    """As 0.3333333333333 is of 1/3: somebody typed it so."""
    return any(float(f"{float(simple):.{count}g}") == value for count in range(PLAINLY_TYPED, TYPED + 1))
