"""Recognises a rational power of a rational, so that a power of it can be taken in one step."""

from typing import NamedTuple

from flint import fmpq

from symlearn.core.reals.algebraic import MAX_DEGREE, minimal_polynomial
from symlearn.core.reals.arithmetic import Number, Real, quotient, radical
from symlearn.core.reals.signs import sign, simplest


class Power(NamedTuple):
    base: fmpq  # positive
    exponent: fmpq


def as_power(value: Real) -> Power | None:
    """The number as r^q with rationals r and q, if it can be seen to be one."""
    if value.op == "exp":
        return _exponential_as_power(value.args[0])
    return _root_as_power(value)


def _exponential_as_power(exponent: Number) -> Power | None:
    """exp(q log r) is r^q."""
    if not isinstance(exponent, Real) or len(exponent.leaves) != 1:
        return None
    (leaf,) = exponent.leaves
    if leaf.op != "log" or isinstance(leaf.args[0], Real):
        return None
    times = simplest(quotient(exponent, leaf))  # `log` never makes log 1, so the divisor is not 0
    if isinstance(times, Real):
        return None
    return Power(fmpq(leaf.args[0]), fmpq(times))


def _root_as_power(value: Real) -> Power | None:
    """The positive root of tᵈ − r is r^(1/d)."""
    polynomial = minimal_polynomial(value)
    if polynomial is None:
        return None
    constant, *middle, lead = polynomial.coeffs()
    if any(middle) or sign(value) <= 0:
        return None
    return Power(-constant / lead, fmpq(1, polynomial.degree()))


def with_least_root(base: fmpq, exponent: fmpq) -> Power:
    """The same power of a positive rational, after the roots that are rational have been taken: 8^(1/6) is 2^(1/2)."""
    for degree in range(2, MAX_DEGREE + 1):
        while exponent.q % degree == 0:
            root = radical(base, degree)
            if isinstance(root, Real):
                break
            base, exponent = root, exponent * degree
    return Power(base, exponent)
