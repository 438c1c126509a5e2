"""The numbers, and the operations that make them. An operation on a `Real` is recorded, and not carried out."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from flint import arb, fmpq, fmpz_poly

# An int, an `fmpq` or a `Real`. All three have +, − and ×; for a `Real`, / is `quotient` and < is `sign`.
# It is not their union, since much code knows from elsewhere that a number is whole or rational, and mypy cannot.
Number = Any


class Unsure(Exception):
    """A sign that neither intervals nor algebra could settle, or a number that is too costly to work out."""


class RealRoot(NamedTuple):
    """Which number a `Real` with the op `root` is."""

    polynomial: fmpz_poly  # irreducible
    rank: int  # among its real roots, from 0 upwards


class Real:
    """A number that may be irrational, as the operation that made it. Compare two by the `sign` of their difference.

    op         args          detail         meaning
    add        two or more
    mul        two
    inverse    x ≠ 0                        1 / x
    exp, log   x
    radical    x > 0         the degree     the positive root of x
    root       none          a `RealRoot`   that root of a polynomial
    """

    def __init__(self, op: str, args: tuple[Number, ...], detail: Any = None) -> None:
        self.op, self.args, self.detail = op, args, detail
        self.balls: dict[int, arb] = {}  # the intervals found so far, by their precision

    def __add__(self, other: Number) -> Number:
        return total((self, other)) if isinstance(other, (Real, int, fmpq)) else NotImplemented

    def __mul__(self, other: Number) -> Number:
        if not isinstance(other, (Real, int, fmpq)):
            return NotImplemented
        if not isinstance(other, Real) and other in (0, 1):
            return self if other else 0
        return _made("mul", (other, self))

    def __neg__(self) -> Number:
        return self * -1

    def __sub__(self, other: Number) -> Number:
        return 0 if other is self else self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__

    @cached_property
    def leaves(self) -> frozenset[Real]:
        """The irrational numbers that this one is a rational function of. Those of 1 / (√2 + e) are √2 and e."""
        if self.op not in ("add", "mul", "inverse"):
            return frozenset({self})
        return frozenset().union(*(arg.leaves for arg in self.args if isinstance(arg, Real)))


_alive: WeakValueDictionary[Hashable, Real] = WeakValueDictionary()


def _made(op: str, args: tuple[Number, ...], detail: int | RealRoot | None = None) -> Real:
    """Numbers that are made in the same way are one object, so a thousand equal terms are worked out once."""
    key = op, str(detail), *(arg if isinstance(arg, Real) else str(fmpq(arg)) for arg in args)
    return _alive.get(key) or _alive.setdefault(key, Real(op, args, detail))


def rational(value: Fraction) -> Number:
    """Python's fraction as a `Number`."""
    top, bottom = value.as_integer_ratio()
    return top if bottom == 1 else fmpq(top, bottom)


def fraction(value: Number) -> Fraction:
    """A `Number` that is known to be rational, as Python's fraction."""
    return Fraction(int(value.numerator), int(value.denominator))


def total(values: Iterable[Number]) -> Number:
    """The sum, as one flat term in which the rationals are added up and repeated terms are counted."""
    constant = 0
    repeats: dict[Real, int] = {}
    for value in values:
        if isinstance(value, Real):
            repeats[value] = repeats.get(value, 0) + 1
        elif value:
            constant += value
    if not repeats:
        return constant
    terms = [value * count for value, count in repeats.items()]
    if constant:
        terms.append(constant)
    return terms[0] if len(terms) == 1 else _made("add", tuple(terms))


def quotient(top: Number, bottom: Number) -> Number:
    """The quotient, where the caller knows that `bottom` is not zero."""
    return top * (_made("inverse", (bottom,)) if isinstance(bottom, Real) else 1 / fmpq(bottom))


def exp(value: Number) -> Number:
    if isinstance(value, Real):
        return value.args[0] if value.op == "log" else _made("exp", (value,))
    return 1 if value == 0 else _made("exp", (value,))


def log(value: Number) -> Number:
    """The logarithm, where the caller knows that the number is positive."""
    if isinstance(value, Real):
        return value.args[0] if value.op == "exp" else _made("log", (value,))
    return 0 if value == 1 else _made("log", (value,))


def radical(value: Number, degree: int) -> Number:
    """The positive root of a positive number."""
    if not isinstance(value, Real):
        # FLINT rounds the root of a whole number down, so this is the root if any rational is.
        guess = fmpq(fmpq(value).p.root(degree), fmpq(value).q.root(degree))
        if guess**degree == value:
            return guess
    return _made("radical", (value,), degree)


def root_of(polynomial: fmpz_poly, rank: int) -> Real:
    """A real root, counted from 0 upwards, of an irreducible polynomial of degree 2 or more."""
    return _made("root", (), RealRoot(polynomial, rank))
