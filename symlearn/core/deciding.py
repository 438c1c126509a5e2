"""The part of a domain that follows from being able to decide signs: branches, poles and the functions' domains.

A domain (see `language/interpreter.py`) that can tell whether x > y needs nothing more for max(x, y), nor to see that
1 / (x − y) is undefined. So that is written once, here, for exact numbers, for power series, and for the terms of one
case of a search.
"""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_poly

from symlearn.core import reals
from symlearn.errors import InputError
from symlearn.language.interpreter import Interpreter, Thunk, Undefined, Value
from symlearn.language.syntax import COMPARISONS, SIGNS, Node

# Sets of signs, for `holds`: POSITIVE is {1}, and NOT_NEGATIVE is {0, 1}.
ZERO, POSITIVE, NEGATIVE, NOT_NEGATIVE = (SIGNS[relation] for relation in ("==", ">", "<", ">="))
MAX_BITS = 10**6  # of a whole power
IRRATIONAL_BITS = 64  # what a base that is not rational counts for
MAX_ROOT = 12  # x^(p/q) is worked out by a root up to this q, and beyond it as exp((p/q) log x)


def is_rational(value: Value) -> bool:
    return type(value) is int or type(value) is fmpq


class Deciding(ABC):
    """A domain that can tell signs. A subclass gives that, and four operations on arguments known to be allowed."""

    size: Value
    memo: dict[Any, Any]

    @abstractmethod
    def holds(self, value: Value, signs: frozenset[int]) -> bool:
        """Whether the value has one of these signs."""

    @abstractmethod
    def quotient(self, top: Value, bottom: Value) -> Value: ...

    @abstractmethod
    def exp(self, value: Value) -> Value: ...

    @abstractmethod
    def log(self, value: Value) -> Value: ...

    @abstractmethod
    def radical(self, value: Value, degree: int) -> Value: ...

    def leans_up(self, value: Value) -> bool:
        """True means value ≥ 0 and False means value ≤ 0: at a tie either answer will do."""
        return self.holds(value, NOT_NEGATIVE)

    def plain(self, value: Value) -> Value:
        """The value as a rational, where it is one."""
        return value

    number = staticmethod(reals.rational)

    def compare(self, relation: str, left: Value, right: Value) -> bool:
        if type(left) is int and type(right) is int:
            return COMPARISONS[relation](left, right)
        return self.holds(left - right, SIGNS[relation])

    def branch(self, condition: bool, then: Thunk, otherwise: Thunk) -> Value:
        return then() if condition else otherwise()

    def divide(self, top: Value, bottom: Value) -> Value:
        if self.holds(bottom, ZERO):
            raise Undefined("it divides by zero")
        return self.quotient(top, bottom)

    def function(self, name: str, *args: Value) -> Value:
        value = args[0]
        match name:
            case "max":
                return reduce(self._larger, args)
            case "min":
                return reduce(self._smaller, args)
            case "abs":
                return value if self.leans_up(value) else -value
            case "sqrt":
                return self.power(value, fmpq(1, 2))
            case "tanh":
                return 1 - self.quotient(2, self.exp(2 * value) + 1)
            case "exp":
                return self.exp(value)
            case "log":
                if not self.holds(value, POSITIVE):
                    raise Undefined("it takes the logarithm of a number that is not positive")
                return self.log(value)
        raise AssertionError(name)

    def _larger(self, first: Value, second: Value) -> Value:
        return first if self.leans_up(first - second) else second

    def _smaller(self, first: Value, second: Value) -> Value:
        return second if self.leans_up(first - second) else first

    def power(self, base: Value, exponent: Value) -> Value:
        """A negative base has only whole powers, and 0^0 is 1."""
        exponent = self.plain(exponent)
        if is_rational(exponent) and exponent.denominator == 1:
            return self._whole_power(base, int(exponent))
        if self.holds(base, NEGATIVE):
            if not is_rational(exponent):
                raise reals.Unsure("a negative number is raised to a power that may or may not be whole")
            raise Undefined("it takes a root of a negative number")
        if self.holds(base, ZERO):
            if self.holds(exponent, NEGATIVE):
                raise Undefined("it divides by zero")
            return 1 if self.holds(exponent, ZERO) else 0
        return self._power_of_positive(base, exponent)

    def _power_of_positive(self, base: Value, exponent: Value) -> Value:
        """A small root is kept as one, since algebra can work with it: x^(5/3) is x × (∛x)²."""
        if is_rational(exponent) and exponent.denominator <= MAX_ROOT:
            degree = int(exponent.denominator)
            whole, part = divmod(int(exponent.numerator), degree)
            return self._whole_power(base, whole) * self._whole_power(self.radical(base, degree), part)
        return self.exp(exponent * self.log(base))

    def _whole_power(self, base: Value, exponent: int) -> Value:
        if exponent < 0:
            return self.divide(1, self._whole_power(base, -exponent))
        bits = fmpq(base).height_bits() if is_rational(base) else IRRATIONAL_BITS
        if exponent * bits > MAX_BITS:
            raise reals.Unsure("a power is too large to work out")
        if is_rational(base):
            return base**exponent
        if exponent < 2:
            return base if exponent else 1
        half = self._whole_power(base, exponent // 2)
        return half * half * base if exponent % 2 else half * half


class _Polynomials:
    """As much of a domain as a polynomial with rational coefficients needs. Any other formula raises an error in it."""

    def number(self, value: Fraction) -> reals.Number:
        return reals.rational(value)

    def divide(self, top: fmpq_poly, bottom: int | fmpq) -> fmpq_poly:
        return top * (1 / fmpq(bottom))

    def power(self, base: fmpq_poly, exponent: int) -> fmpq_poly:
        return base**exponent


def algebraic_number(polynomial: Node, rank: int) -> reals.Number:
    """The value of root(polynomial, rank): that real root of a polynomial in t, counted from 1 upwards."""
    t = fmpq_poly([0, 1])
    try:
        value = Interpreter({}).compile(polynomial)({"t": t}, _Polynomials())  # type: ignore[arg-type]
        roots = reals.real_roots(value)
    except (AttributeError, ArithmeticError, TypeError, ValueError):
        raise InputError(f"{polynomial} is not a polynomial in t", "root") from None
    if not 1 <= rank <= len(roots):
        raise InputError(f"{polynomial} has {len(roots)} real roots, so there is no root {rank}", "root")
    return roots[rank - 1]
