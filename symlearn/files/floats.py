"""Reads a float as the number that its author meant, or refuses it: rounding must never decide a verdict.

A float that looks typed is that decimal. One that arithmetic has left within its last bits of a simple number is that
number. One that misses a simple number by more is refused, and so is any other long one inside an expression:

    float                 `as_value`             `as_coefficient`
    0.25                  0.25                   0.25
    0.1 * 3               0.3                    0.3
    1 / 0.3               10/3                   10/3
    1 - 0.9995            refused                refused
    0.8444218515250481    0.8444218515250481     refused
"""

import math
from fractions import Fraction

from symlearn.errors import InputError

PLAINLY_TYPED = 12  # digits: arithmetic seldom rounds to a decimal so short
TYPED = 15  # digits: a float holds no longer decimal for certain
NEARBY = 1e-10  # relative distance at which a simple number is the likely meaning of a long one
LAST_BITS = 4e-15  # relative distance at which it is the certain meaning
CANCELLATION = 1e-13  # the most error that a difference of everyday numbers leaves


def as_value(value: float, key: str) -> str:
    """A float that stands alone, as text. One with no sign of rounding, as a random draw has none, is its decimal."""
    text = _as_typed(value)
    if text == repr(value) and _shows_rounding(value):
        return as_coefficient(value, key)
    return text


def as_coefficient(value: float, key: str = "") -> str:
    """A float inside an expression, as text. SymPy has computed with it, so a long one is refused."""
    text = _as_typed(value)
    was_restored = text != repr(value)  # it lay within the last bits of a simple number
    if was_restored or not math.isfinite(value) or _has_digits(value, PLAINLY_TYPED):
        return text
    simple = _simple_neighbour(value)
    if simple is not None and float(simple) == value:
        return str(simple)
    if _has_digits(value, TYPED) and (simple is None or _is_rounding_of(value, simple)):
        return text
    raise InputError(
        f"the float {value!r} seems to carry rounding error, which could decide a verdict: "
        "use exact numbers, such as sympy.Rational('0.9995') or sympy.exp(-1), or give the formula as text",
        key,
    )


def _as_typed(value: float) -> str:
    """The float as text. One of 16 or 17 digits was computed, not typed: 0.1 * 3 is 0.3, and 1 / 0.3 is 10/3."""
    if math.isfinite(value) and not _has_digits(value, TYPED):
        for simple in (f"{value:.12g}", str(Fraction(value).limit_denominator(10_000))):
            if math.isclose(Fraction(simple), value, rel_tol=LAST_BITS):
                return simple
    return repr(value)


def _shows_rounding(value: float) -> bool:
    """Whether a float just misses a simple number, as 1 - 0.9995 does. Hardly any random draw comes so close."""
    if not math.isfinite(value) or _has_digits(value, PLAINLY_TYPED):
        return False
    if abs(value - float(f"{value:.2g}")) <= min(math.ulp(1), 1e-6 * abs(value)):
        return True  # 1 - 0.99999999 keeps only its first few digits
    candidates = Fraction(f"{value:.6g}"), Fraction(value).limit_denominator(1000)
    return any(abs(value - simple) <= min(CANCELLATION, NEARBY * abs(value)) for simple in candidates)


def _has_digits(value: float, count: int) -> bool:
    """Whether so many significant digits are enough to write the float."""
    return float(f"{value:.{count}g}") == value


def _simple_neighbour(value: float) -> Fraction | None:
    """A short decimal or a small fraction that is very near the float, if there is one."""
    candidates = Fraction(f"{value:.8g}"), Fraction(value).limit_denominator(10_000)
    return next((simple for simple in candidates if math.isclose(simple, value, rel_tol=NEARBY)), None)


def _is_rounding_of(value: float, simple: Fraction) -> bool:
    """Whether the float is the simple number as somebody would type it, as 0.3333333333333 is 1/3."""
    return any(float(f"{float(simple):.{count}g}") == value for count in range(PLAINLY_TYPED, TYPED + 1))
