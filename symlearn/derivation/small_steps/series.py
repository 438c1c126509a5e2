"""The domain of power series in one small parameter, with coefficients in a *base* domain that decides signs.

A series keeps its first few coefficients. With three of them, and e for the parameter:

    e                     [0, 1, 0]
    exp(e x) − 1          [0, x, x²/2]
    (exp(e x) − 1) / e    [x, x²/2]       one is lost, since a power of e has cancelled

For all small e > 0, a series has the sign of its first coefficient that is not zero. Where the coefficients that were
kept do not settle a question, the domain raises `Unsure`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from symlearn.core.deciding import NOT_NEGATIVE, ZERO, Deciding, is_rational
from symlearn.core.reals import Unsure, rational
from symlearn.language.interpreter import Value, Vector
from symlearn.language.syntax import Node


class Series:
    """The first few coefficients. Of the rest it is known only that those past `degree` are zero."""

    def __init__(self, coefficients: Sequence[Value], degree: float = math.inf) -> None:
        self.coefficients, self.degree = list(coefficients), degree

    def coefficients_of(self, value: Value) -> list[Value]:
        """Those of any value. A constant is padded with zeros to the length of this series."""
        if isinstance(value, Series):
            return value.coefficients
        return [value] + [0] * (len(self.coefficients) - 1)

    def __add__(self, other: Value) -> Series:
        pairs = zip(self.coefficients, self.coefficients_of(other), strict=False)
        return Series([a + b for a, b in pairs], max(self.degree, degree_of(other)))

    def __mul__(self, other: Value) -> Series:
        a, b = self.coefficients, self.coefficients_of(other)
        known_powers = range(min(len(a), len(b)))
        found = [sum(a[k] * b[power - k] for k in range(power + 1)) for power in known_powers]
        return Series(found, self.degree + degree_of(other))

    def __neg__(self) -> Series:
        return Series([-a for a in self.coefficients], self.degree)

    def __sub__(self, other: Value) -> Series:
        return self + -other

    def __rsub__(self, other: Value) -> Series:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def degree_of(value: Value) -> float:
    return value.degree if isinstance(value, Series) else 0


class _LoopBody:
    """The body of a loop, with the highest degree among the values that it has given so far."""

    def __init__(self, body: Vector) -> None:
        self.body = body
        self.degree = 0.0

    def at(self, k: Value) -> Value:
        value = self.body(k)
        self.degree = max(self.degree, degree_of(value))
        return value


class SeriesDomain(Deciding):
    """A comparison is decided as it is for all small enough positive values of the parameter."""

    def __init__(self, base: Any, terms: int) -> None:
        """`base` is any domain that is also `Deciding`, and `terms` is how many coefficients a series starts with."""
        self.base, self.size = base, base.size
        self.small = Series([0, 1] + [0] * (terms - 2), degree=1)  # the parameter itself
        self.memo: dict[Any, Any] = {}

    def coefficient(self, value: Value, power: int) -> Value:
        coefficients = self.small.coefficients_of(value)
        if power >= len(coefficients):
            raise Unsure("too many orders cancel")
        return self.base.plain(coefficients[power])

    def _is_identically_zero(self, value: Value) -> bool:
        plain = self.base.plain(value)
        return is_rational(plain) and plain == 0

    def plain(self, value: Value) -> Value:
        return value if isinstance(value, Series) else self.base.plain(value)

    def compare(self, relation: str, left: Value, right: Value) -> bool:
        if isinstance(left, Series) or isinstance(right, Series):
            zero = self.small * 0
            left_as_series = -(zero - left)  # with the series first, so that its own arithmetic is used
            return super().compare(relation, left_as_series, right)
        return self.base.compare(relation, left, right)

    def _leading(self, value: Value) -> Value:
        """The first coefficient that is not zero, if any is."""
        candidates = [c for c in self.small.coefficients_of(value) if not self._is_identically_zero(c)]
        if not candidates:
            return 0
        # The last is the answer whether or not it is zero, and to ask could split a case for nothing.
        for candidate in candidates[:-1]:
            if not self.base.holds(candidate, ZERO):
                return candidate
        return candidates[-1]

    def holds(self, value: Value, signs: frozenset[int]) -> bool:
        leading = self._leading(value)
        may_go_on = degree_of(value) >= len(self.small.coefficients_of(value))  # then an unknown term could break a tie
        if may_go_on and self.base.holds(leading, ZERO):
            raise Unsure("a comparison is tied to every order that was worked out")
        return self.base.holds(leading, signs)

    def leans_up(self, value: Value) -> bool:
        return self.base.holds(self._leading(value), NOT_NEGATIVE)

    def function(self, name: str, *args: Value) -> Value:
        """At a tie, `max` and `min` may take either side, but the later terms may be those of the other."""
        value = super().function(name, *args)
        series = [arg for arg in args if isinstance(arg, Series)]
        if series and name in ("max", "min"):
            return value + 0 * sum(series)  # it takes on the fewest terms and the highest degree of any side
        return value

    def quotient(self, top: Value, bottom: Value) -> Value:
        """Long division, once any power of the parameter that divides both has been cancelled."""
        if not isinstance(top, Series) and not isinstance(bottom, Series):
            return self.base.quotient(top, bottom)
        above, below = self.small.coefficients_of(top), self.small.coefficients_of(bottom)
        while above and below and self.base.holds(below[0], ZERO):
            if not self.base.holds(above[0], ZERO):
                raise Unsure("the rule grows without bound as the parameter goes to 0")
            above, below = above[1:], below[1:]
        found: list[Value] = []
        for power in range(min(len(above), len(below))):
            known = sum(found[k] * below[power - k] for k in range(power))
            found.append(self.base.quotient(above[power] - known, below[0]))
        if not found:
            raise Unsure("too many orders cancel")
        return Series(found, math.inf if isinstance(bottom, Series) else degree_of(top))

    def _composed(self, value: Series, taylor: list[Value]) -> Series:
        """Σ taylor[k] × (value − its constant)^k, by Horner's scheme."""
        step, result = value - value.coefficients[0], value * 0
        for coefficient in reversed(taylor):
            result = result * step + coefficient
        return Series(result.coefficients)

    def exp(self, value: Value) -> Value:
        if not isinstance(value, Series):
            return self.base.exp(value)
        taylor = [self.base.exp(value.coefficients[0])]
        for power in range(1, len(value.coefficients)):
            taylor.append(self.base.quotient(taylor[-1], power))
        return self._composed(value, taylor)

    def log(self, value: Value) -> Value:
        if not isinstance(value, Series):
            return self.base.log(value)
        start = self._away_from_zero(value)
        # log(a + t) = log a − Σ t^k / (k (−a)^k)
        taylor = [self.base.quotient(-1, k * self.base.power(-start, k)) for k in range(1, len(value.coefficients))]
        return self._composed(value, [self.base.log(start), *taylor])

    def radical(self, value: Value, degree: int) -> Value:
        if not isinstance(value, Series):
            return self.base.radical(value, degree)
        start = self._away_from_zero(value)
        taylor = [self.base.radical(start, degree)]
        for k in range(1, len(value.coefficients)):
            binomial_ratio = rational((Fraction(1, degree) - k + 1) / k)  # C(r, k) / C(r, k − 1), for r = 1 / degree
            taylor.append(self.base.quotient(taylor[-1] * binomial_ratio, start))
        return self._composed(value, taylor)

    def _away_from_zero(self, value: Series) -> Value:
        """The constant term, about which a root or logarithm is expanded."""
        if self.base.holds(value.coefficients[0], ZERO):
            raise Unsure("a root or logarithm has no power series where the parameter is 0")
        return value.coefficients[0]

    def root(self, polynomial: Node, rank: int) -> Value:
        return self.base.root(polynomial, rank)

    def action(self, value: Value) -> Value:
        return self.base.action(self._constant(value))

    def _constant(self, value: Value) -> Value:
        """A value that must not depend on the parameter, as one of the base domain."""
        first, *rest = self.small.coefficients_of(value)
        if not all(map(self._is_identically_zero, rest)):
            raise Unsure("a best action depends on the small parameter, so the rule has no first-order term")
        return first

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        if kind in ("all", "any"):
            return self.base.loop(kind, body, condition)
        terms = _LoopBody(body)
        if kind == "sum":
            return self._sum(terms, condition)
        # A maximum or minimum is taken only of terms that do not depend on the parameter.
        extreme = self.base.loop(kind, lambda k: self._constant(terms.at(k)), condition)
        return self._series_or_constant(self.small.coefficients_of(extreme), terms.degree)

    def _sum(self, terms: _LoopBody, condition: Vector | None) -> Value:
        """Adds up the coefficients of each power in turn."""

        def coefficient_at(power: int, k: Value) -> Value:
            return self.coefficient(terms.at(k), power)

        found: list[Value] = []
        for power in range(len(self.small.coefficients)):
            try:
                found.append(self.base.loop("sum", partial(coefficient_at, power), condition))
            except Unsure:
                if not found:
                    raise
                return Series(found)  # the lower orders may be all that is needed
        return self._series_or_constant(found, terms.degree)

    def _series_or_constant(self, coefficients: list[Value], degree: float) -> Value:
        """A value of the base domain, if the series is known to have no term but its first."""
        constant, *later = coefficients
        all_are_known = degree < len(coefficients)
        if all_are_known and all(map(self._is_identically_zero, later)):
            return constant
        return Series(coefficients, degree)

    def mean(self, body: Vector, action: Value) -> Value:
        raise Unsure("a rule has no expectations")
