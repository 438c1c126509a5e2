"""Exact real numbers. A rational is FLINT's; any other number keeps the operations that made it.

Its sign is read from certified intervals. Intervals cannot show a zero, so a zero needs a proof: formal
cancellation, or a minimal polynomial. No float decides anything.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from flint import arb, ctx, fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz_poly

Number = Any  # an int, an fmpq or a Real
Ratio = tuple[fmpq_mpoly, fmpq_mpoly]  # a numerator and a denominator
PRECISIONS = (64, 256, 1024, 4096)
MAX_DEGREE = 64
MAX_LEAVES = 40
MAX_POWER = 500  # of the one variable that stands for all exponentials of rationals


class Unsure(Exception):
    """A sign that neither intervals nor algebra could settle."""


class RealRoot(NamedTuple):
    """Which number a `Real` with the op `root` is."""

    polynomial: fmpz_poly  # irreducible
    rank: int  # among its real roots, from 0 upwards


class Real:
    """A number that may be irrational, as the operation that made it.

    op is add, mul, inverse, exp, log, radical (detail: its degree) or root (detail: a `RealRoot`).
    """

    def __init__(self, op: str, args: tuple[Number, ...], detail: Any = None) -> None:
        self.op, self.args, self.detail = op, args, detail
        self.balls: dict[int, arb] = {}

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
        """The irrational numbers that this one is a rational function of."""
        if self.op not in ("add", "mul", "inverse"):
            return frozenset({self})
        return frozenset().union(*(arg.leaves for arg in self.args if isinstance(arg, Real)))

    @cached_property
    def minimal_polynomial(self) -> fmpq_poly | None:
        """Its minimal polynomial, or None where it is not known to be algebraic or the degree is too high."""
        if self.op == "root":
            return fmpq_poly(self.detail.polynomial)
        if any(leaf.op in ("exp", "log") for leaf in self.leaves) or len(self.args) > MAX_LEAVES:
            return None
        # A long sum is taken as its first term plus the rest, so that there are at most two operands.
        args = (self.args[0], total(self.args[1:])) if len(self.args) > 2 else self.args
        parts = [minimal_polynomial(arg) for arg in args]
        known = [part for part in parts if part is not None]
        degree = math.prod(part.degree() for part in known)
        if self.op == "radical":
            degree *= self.detail
        if len(known) < len(parts) or degree > MAX_DEGREE:
            return None
        polynomial = self._vanishing_polynomial(known)
        # The number is a root of just one irreducible factor, so it is the last that intervals cannot rule out.
        factors = [factor for factor, _ in polynomial.factor()[1]]
        for precision in PRECISIONS:
            with ctx.workprec(precision):
                left = [factor for factor in factors if 0 in factor.numer()(ball(self, precision))]
            if len(left) == 1:
                return left[0]
        return None

    def _vanishing_polynomial(self, parts: list[fmpq_poly]) -> fmpq_poly:
        """A polynomial that has this number t as a root, from the minimal polynomials of its operands a and b.

        A resultant vanishes wherever two polynomials have a common root, so each one eliminates an operand.
        """
        t, a, b = fmpq_mpoly_ctx.get(("t", "a", "b"), "lex").gens()
        if self.op == "radical":
            relation = t**self.detail - a
        else:
            relation = {"add": t - a - b, "mul": t - a * b, "inverse": t * a - 1}[self.op]
        for variable, part in zip((a, b), parts, strict=False):
            own = sum(c * variable**power for power, c in enumerate(part.coeffs()))
            relation = relation.resultant(own, str(variable))
        found = relation.to_dict()
        return fmpq_poly([found.get((power, 0, 0), 0) for power in range(relation.total_degree() + 1)])


_alive: WeakValueDictionary[Any, Real] = WeakValueDictionary()


def _made(op: str, args: tuple[Number, ...], detail: Any = None) -> Real:
    """Numbers that are made in the same way are one object, so a thousand equal terms are worked out once."""
    key = op, str(detail), *(arg if isinstance(arg, Real) else str(fmpq(arg)) for arg in args)
    return _alive.get(key) or _alive.setdefault(key, Real(op, args, detail))


# Making numbers


def rational(value: Fraction) -> Number:
    top, bottom = value.as_integer_ratio()
    return top if bottom == 1 else fmpq(top, bottom)


def fraction(value: Number) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def total(values: Iterable[Number]) -> Number:
    """The sum, as one flat term in which the rationals are added up and repeated terms are counted."""
    constant = 0
    repeats: dict[Real, int] = {}
    for value in values:
        if isinstance(value, Real):
            repeats[value] = repeats.get(value, 0) + 1
        else:
            constant += value
    rest = [value * count for value, count in repeats.items()]
    if not rest:
        return constant
    if constant:
        return _made("add", (*rest, constant))
    return rest[0] if len(rest) == 1 else _made("add", tuple(rest))


def quotient(top: Number, bottom: Number) -> Number:
    """The quotient, where the caller knows that `bottom` is not zero."""
    return top * (_made("inverse", (bottom,)) if isinstance(bottom, Real) else 1 / fmpq(bottom))


def exp(value: Number) -> Number:
    if isinstance(value, Real):
        return value.args[0] if value.op == "log" else _made("exp", (value,))
    return _made("exp", (value,)) if value else 1


def log(value: Number) -> Number:
    if isinstance(value, Real):
        return value.args[0] if value.op == "exp" else _made("log", (value,))
    return 0 if value == 1 else _made("log", (value,))


def radical(value: Number, degree: int) -> Number:
    """The positive root of a positive number."""
    if not isinstance(value, Real):
        guess = fmpq(fmpq(value).p.root(degree), fmpq(value).q.root(degree))
        if guess**degree == value:
            return guess
    return _made("radical", (value,), degree)


def as_power(value: Real) -> tuple[fmpq, fmpq] | None:
    """Rationals r > 0 and q such that the number is r^q: it is exp(q log r), or the positive root of a binomial."""
    if value.op == "exp":
        (exponent,) = value.args
        leaves = list(exponent.leaves) if isinstance(exponent, Real) else []
        if len(leaves) != 1 or leaves[0].op != "log" or isinstance(leaves[0].args[0], Real):
            return None
        times = simplest(quotient(exponent, leaves[0]))  # `log` never makes log 1, so the divisor is not 0
        return None if isinstance(times, Real) else (fmpq(leaves[0].args[0]), fmpq(times))
    polynomial = value.minimal_polynomial
    if polynomial is None:
        return None
    constant, *middle, lead = polynomial.coeffs()
    if any(middle) or sign(value) <= 0:
        return None
    return -constant / lead, fmpq(1, polynomial.degree())


def with_least_root(base: fmpq, exponent: fmpq) -> tuple[fmpq, fmpq]:
    """The same power of a positive rational, after the roots that are rational have been taken."""
    for degree in range(2, MAX_DEGREE + 1):
        while exponent.q % degree == 0:
            root = radical(base, degree)
            if isinstance(root, Real):
                break
            base, exponent = root, exponent * degree
    return base, exponent


def real_roots(polynomial: fmpq_poly) -> list[Number]:
    """The distinct real roots, in ascending order."""
    roots: list[Number] = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            whole = factor.numer()
            roots += [_made("root", (), RealRoot(whole, rank)) for rank in range(len(_root_balls(whole, 64)))]
    return ascending(roots)


def ascending(values: Iterable[Number]) -> list[Number]:
    """The distinct numbers among these, in ascending order."""
    ordered: list[Number] = []
    for value in values:
        signs = [sign(value - other) for other in ordered]
        if 0 not in signs:
            ordered.insert(signs.count(1), value)  # after all those that it exceeds
    return ordered


def _root_balls(polynomial: fmpz_poly, precision: int) -> list[arb]:
    """An interval for each real root, in ascending order. FLINT gives those an imaginary part of exactly 0."""
    with ctx.workprec(precision):
        return [root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero()]


# Intervals and signs


def ball(value: Number, precision: int = 64) -> arb:
    """An interval that certainly holds the number."""
    with ctx.workprec(precision):
        return _ball(value, precision)


def _ball(value: Number, precision: int) -> arb:
    if not isinstance(value, Real):
        return arb(value)
    if precision not in value.balls:
        parts = [_ball(arg, precision) for arg in value.args]
        match value.op:
            case "add":
                found = sum(parts)
            case "mul":
                found = parts[0] * parts[1]
            case "inverse":
                found = 1 / parts[0]
            case "radical":
                found = (parts[0].log() / value.detail).exp()
            case "root":
                found = _root_balls(value.detail.polynomial, precision)[value.detail.rank]
            case "exp":
                found = parts[0].exp()
            case "log":
                found = parts[0].log()
        value.balls[precision] = found
    return value.balls[precision]


def sign(value: Number) -> int:
    """The certain sign of the number: 1, 0 or −1. Raises `Unsure` where it cannot be told."""
    if not isinstance(value, Real):
        if value > 0:
            return 1
        return -1 if value < 0 else 0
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


# Showing that a number is rational


def minimal_polynomial(value: Number) -> fmpq_poly | None:
    return value.minimal_polynomial if isinstance(value, Real) else fmpq_poly([-value, 1])


def simplest(value: Number) -> Number:
    """The number as a rational, if it can be shown to be one."""
    if not isinstance(value, Real):
        return value
    if len(value.leaves) <= MAX_LEAVES:
        plain = _cancelled(value)
        if plain is not None:
            return plain
    polynomial = value.minimal_polynomial
    if polynomial is not None and polynomial.degree() == 1:
        return -polynomial[0] / polynomial[1]
    return value


def _cancelled(value: Real) -> Number | None:
    """The number as a rational, if it is constant as a rational function of its leaves.

    What is constant for all values of the leaves is so for their true values, at which no divisor is zero.
    """
    one, ratios = _leaves_as_ratios(list(value.leaves))

    def visit(number: Number) -> Ratio:
        if not isinstance(number, Real):
            return one * number, one
        if number not in ratios:
            (top, bottom), *rest = map(visit, number.args)
            for other_top, other_bottom in rest:
                top = (top * other_bottom + other_top * bottom) if number.op == "add" else (top * other_top)
                bottom = bottom * other_bottom
                common = top.gcd(bottom)
                top, bottom = top / common, bottom / common
            ratios[number] = (bottom, top) if number.op == "inverse" else (top, bottom)
        return ratios[number]

    top, bottom = visit(value)
    if not (top.is_constant() and bottom.is_constant()):
        return None
    return top.leading_coefficient() / bottom.leading_coefficient()


def _leaves_as_ratios(leaves: list[Real]) -> tuple[fmpq_mpoly, dict[Real, Ratio]]:
    """The polynomial 1, and each leaf as a variable; but each exp(p/q) as a power of one variable, exp(1/Q)."""
    unit, *variables = fmpq_mpoly_ctx.get(("v", len(leaves) + 1), "lex").gens()
    one = unit**0
    ratios = {leaf: (variable, one) for leaf, variable in zip(leaves, variables, strict=True)}
    powers = {leaf: fmpq(leaf.args[0]) for leaf in leaves if leaf.op == "exp" and not isinstance(leaf.args[0], Real)}
    scale = math.lcm(*(int(power.q) for power in powers.values()))
    if all(abs(power * scale) <= MAX_POWER for power in powers.values()):
        for leaf, power in powers.items():
            monomial = unit ** abs(int(power * scale))
            ratios[leaf] = (monomial, one) if power > 0 else (one, monomial)
    return one, ratios


# Rationals near a number


def approximate(value: Number, precision: int = 64) -> fmpq:
    """A rational close to the number. It may guide a search, but never decides."""
    if not isinstance(value, Real):
        return fmpq(value)
    mantissa, exponent = ball(value, precision).mid().man_exp()
    if abs(exponent) > 10**5:
        raise Unsure("a number is too large or too small to work with")
    return mantissa * fmpq(2) ** int(exponent)


def neighbours(value: Number) -> Iterator[fmpq]:
    """Rationals near the number, the simplest first."""
    exact, seen = fraction(approximate(value)), set()
    for limit in (1, 2, 3, 4, 5, 10, 20, 100, 10**3, 10**4, 10**6, 10**9, 10**12, 10**18):
        near = exact.limit_denominator(limit)
        for candidate in (near, Fraction(math.floor(exact * limit), limit), Fraction(math.ceil(exact * limit), limit)):
            if candidate == exact and not isinstance(value, Real):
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
    return next(c for c in candidates if sign(c - low) > 0 and sign(high - c) > 0)
