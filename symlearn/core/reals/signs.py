"""The signs of numbers, and their order."""

from collections.abc import Iterable

from flint import fmpq_poly

from symlearn.core.reals.algebraic import minimal_polynomial
from symlearn.core.reals.arithmetic import Number, Real, Unsure, root_of
from symlearn.core.reals.balls import PRECISIONS, ball, root_balls
from symlearn.core.reals.cancelling import cancelled


def sign(value: Number) -> int:
    """The certain sign of the number: 1, 0 or −1. Raises `Unsure` where it cannot be told."""
    if not isinstance(value, Real):
        if not value:
            return 0
        return 1 if value.numerator > 0 else -1  # FLINT is slow to compare a fraction
    for precision in PRECISIONS:
        interval = ball(value, precision)
        if interval > 0:  # a comparison of intervals is true only if it holds at every point of them
            return 1
        if interval < 0:
            return -1
        if precision == PRECISIONS[0]:  # it may be exactly zero, which only algebra can show
            plain = simplest(value)
            if not isinstance(plain, Real):
                return sign(plain)
    raise Unsure("a number is too close to zero to tell its sign")


def simplest(value: Number) -> Number:
    """The number as a rational if it can be shown to be one, and otherwise as it is."""
    if not isinstance(value, Real):
        return value
    constant = cancelled(value)
    if constant is not None:
        return constant
    polynomial = minimal_polynomial(value)
    if polynomial is not None and polynomial.degree() == 1:
        return _root_of_linear(polynomial)
    return value


def ascending(values: Iterable[Number]) -> list[Number]:
    """The distinct numbers among these, in ascending order."""
    ordered: list[Number] = []
    for value in values:
        signs = [sign(value - other) for other in ordered]
        if 0 not in signs:
            ordered.insert(signs.count(1), value)  # after all those that it exceeds
    return ordered


def real_roots(polynomial: fmpq_poly) -> list[Number]:
    """The distinct real roots, in ascending order."""
    roots: list[Number] = []
    _constant, factors = polynomial.factor()
    for factor, _multiplicity in factors:
        if factor.degree() == 1:
            roots.append(_root_of_linear(factor))
        else:
            whole = factor.numer()  # the same roots, with whole coefficients
            roots += [root_of(whole, rank) for rank in range(len(root_balls(whole)))]
    return ascending(roots)


def _root_of_linear(polynomial: fmpq_poly) -> Number:
    return -polynomial[0] / polynomial[1]
