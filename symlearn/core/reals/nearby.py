"""Simple rationals near a number, or between two."""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from symlearn.core.reals.arithmetic import Number, Real, Unsure, fraction, quotient
from symlearn.core.reals.balls import PRECISIONS, ball
from symlearn.core.reals.signs import sign

MAX_EXPONENT = 10**5  # of 2, in an approximation
DENOMINATORS = (1, 2, 3, 4, 5, 10, 20, 100, 10**3, 10**4, 10**6, 10**9, 10**12, 10**18)


def approximate(value: Number, precision: int = PRECISIONS[0]) -> fmpq:
    """A rational close to the number. It may guide a search, but never decides."""
    if not isinstance(value, Real):
        return fmpq(value)
    mantissa, exponent = ball(value, precision).mid().man_exp()
    if abs(exponent) > MAX_EXPONENT:
        raise Unsure("a number is too large or too small to work with")
    return mantissa * fmpq(2) ** int(exponent)


def neighbours(value: Number) -> Iterator[fmpq]:
    """Rationals near the number, the simplest first. Those of a rational stop short of the number itself.

    For √2 they are 1, 2, 3/2, 4/3, 5/3, 5/4, 7/5 and so on.
    """
    target = fraction(approximate(value))
    seen: set[Fraction] = set()
    for denominator in DENOMINATORS:
        nearest = target.limit_denominator(denominator)
        below = Fraction(math.floor(target * denominator), denominator)
        above = Fraction(math.ceil(target * denominator), denominator)
        for candidate in (nearest, below, above):
            if candidate == target and not isinstance(value, Real):
                return
            if candidate not in seen:
                seen.add(candidate)
                yield fmpq(candidate.numerator, candidate.denominator)


def between(low: Number | None, high: Number | None) -> fmpq:
    """A simple rational strictly between two numbers; None is infinite."""
    if low is None:
        return fmpq(0) if high is None else fmpq(approximate(high).ceil() - 2)
    if high is None:
        return fmpq(approximate(low).floor() + 2)
    middle = quotient(low + high, 2)
    candidates = (*neighbours(middle), approximate(middle, PRECISIONS[-1]))
    return next(candidate for candidate in candidates if sign(candidate - low) > 0 and sign(high - candidate) > 0)
