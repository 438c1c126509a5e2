"""A domain for the interpreter whose values are SMT-LIB terms, at a concrete number of actions."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symlearn.language.interpreter import Thunk, Value, Vector
from symlearn.language.syntax import SIGNS, Node


class NotAlgebraic(Exception):
    """The rule needs more than the arithmetic that both solvers decide."""


@dataclass(frozen=True, eq=False)
class Term:
    """The name of an unknown or of a defined term. Constants stay Python numbers and Booleans."""

    formulas: Formulas
    text: str
    sort: str = "Real"

    def __add__(self, other: Value) -> Value:
        return self if other == 0 else self.formulas.apply("+", self, other)

    def __mul__(self, other: Value) -> Value:
        if other == 0:
            return 0
        return self if other == 1 else self.formulas.apply("*", self, other)

    def __neg__(self) -> Value:
        return self.formulas.apply("-", self)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __bool__(self) -> bool:
        raise TypeError("only the solver can tell whether a term holds")

    __radd__, __rmul__ = __add__, __mul__


def _text(value: Value) -> str:
    """A term or a constant in SMT-LIB, which has no negative or fractional literals."""
    if isinstance(value, Term):
        return value.text
    if isinstance(value, bool):
        return "true" if value else "false"
    magnitude = f"{abs(value.numerator)}.0"
    if value.denominator != 1:
        magnitude = f"(/ {magnitude} {value.denominator}.0)"
    return f"(- {magnitude})" if value < 0 else magnitude


def _sort(value: Value) -> str:
    if isinstance(value, Term):
        return value.sort
    return "Bool" if isinstance(value, bool) else "Real"


def _sign(number: Fraction) -> int:
    if number == 0:
        return 0
    return 1 if number > 0 else -1


class Formulas:
    """A script in the making. Constants are worked out and equal terms shared, as a careful user would have them."""

    def __init__(self, size: int) -> None:
        self.size, self.actions = size, range(1, size + 1)
        self.memo: dict[Any, Any] = {}
        self.lines = ["(set-logic QF_NRA)"]
        self.terms: dict[str, Term] = {}

    def unknown(self) -> Term:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} Real)")
        return Term(self, name)

    def apply(self, operator: str, *args: Value, sort: str = "Real") -> Term:
        """The term for an operator and its arguments, which is defined on its first use."""
        body = f"({operator} {' '.join(map(_text, args))})"
        if body not in self.terms:
            self.terms[body] = Term(self, f"t{len(self.lines)}", sort)
            self.lines.append(f"(define-fun {self.terms[body].text} () {sort} {body})")
        return self.terms[body]

    def require(self, *conditions: Value) -> None:
        self.lines += [f"(assert {_text(condition)})" for condition in conditions if condition is not True]

    def script(self) -> str:
        return "\n".join([*self.lines, "(check-sat)", ""])

    # The domain

    def number(self, value: Fraction) -> Value:
        return int(value) if value.denominator == 1 else value

    def divide(self, top: Value, bottom: Value) -> Value:
        """A pole needs no care, since only valid rules are measured."""
        return self.apply("/", top, bottom) if isinstance(bottom, Term) else top * (1 / Fraction(bottom))

    def power(self, base: Value, exponent: Value) -> Value:
        if isinstance(exponent, Term) or exponent.denominator != 1:
            raise NotAlgebraic("a power that is not whole")
        product = math.prod([base] * abs(int(exponent)))
        return product if exponent >= 0 else self.divide(1, product)

    def function(self, name: str, *args: Value) -> Value:
        if name == "abs":
            return self.function("max", args[0], -args[0])
        if name not in ("max", "min"):
            raise NotAlgebraic(name)
        relation = ">=" if name == "max" else "<="
        return functools.reduce(lambda a, b: self._either(self.compare(relation, a, b), a, b), args)

    def root(self, polynomial: Node, rank: int) -> Value:
        raise NotAlgebraic("root")

    def compare(self, relation: str, left: Value, right: Value) -> Value:
        if left is right:
            return 0 in SIGNS[relation]
        if not isinstance(left, Term) and not isinstance(right, Term):
            return _sign(left - right) in SIGNS[relation]
        operator = {"==": "=", "!=": "distinct"}.get(relation, relation)
        return self.apply(operator, left, right, sort="Bool")

    def branch(self, condition: Value, then: Thunk, otherwise: Thunk) -> Value:
        if isinstance(condition, Term):
            return self._either(condition, then(), otherwise())
        return then() if condition else otherwise()

    def _either(self, condition: Value, first: Value, second: Value) -> Value:
        """`first` if the condition holds, and otherwise `second`; as an `and` or an `or` where it is one."""
        if not isinstance(condition, Term) or first == second:
            return second if condition is False else first
        if second is False:
            return condition if first is True else self.apply("and", condition, first, sort="Bool")
        if first is True:
            return self.apply("or", condition, second, sort="Bool")
        return self.apply("ite", condition, first, second, sort=_sort(first))

    def action(self, value: Value) -> int:
        if isinstance(value, Term):
            raise NotAlgebraic("an action that depends on a number")
        return int(value)

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        passes = {k: condition is None or condition(k) for k in self.actions}
        if kind in ("max", "min"):
            if any(isinstance(passed, Term) for passed in passes.values()):
                raise NotAlgebraic("a maximum over a set that depends on a number")
            return self.function(kind, *(body(k) for k, passed in passes.items() if passed))
        neutral = {"sum": 0, "all": True, "any": False}[kind]
        values = [self.branch(passed, functools.partial(body, k), lambda: neutral) for k, passed in passes.items()]
        if kind == "sum":
            return sum(values)
        # The neutral value is an argument too, since `and` and `or` need two.
        return self.apply("and" if kind == "all" else "or", neutral, *values, sort="Bool")

    def mean(self, body: Vector, action: Value) -> Value:
        raise NotAlgebraic("an expectation")
