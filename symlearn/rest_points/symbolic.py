"""The domain of SymPy's expressions in the shares. Rationals stay FLINT's, which are much faster."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Any

import sympy as sp
from flint import fmpq
from sympy.core.evalf import PrecisionExhausted

from symlearn.core.deciding import is_rational
from symlearn.core.exact import no_such_action
from symlearn.errors import InputError
from symlearn.language import syntax
from symlearn.language.interpreter import Interpreter, Scope, Thunk, Undefined, Value, Vector
from symlearn.language.syntax import SIGNS, Node, index, number
from symlearn.sympy_bridge.binders import When
from symlearn.sympy_bridge.formulas import to_tree

COMPARISONS = list(SIGNS)


class Greatest(sp.Function):
    """The largest of its arguments. SymPy's `Max` tries to order them each time that it is rebuilt, which is slow."""


class Choice(sp.Function):
    """Choice(gap, k, then, otherwise) is `then` where the gap stands to 0 in the k-th of the `COMPARISONS`."""

    @property
    def relation(self) -> str:
        return COMPARISONS[self.args[1]]


def expression(value: Value) -> sp.Expr:
    if isinstance(value, sp.Basic):
        return value
    return sp.Rational(int(value.numerator), int(value.denominator))


def _plain(value: Value) -> Value:
    return fmpq(value.p, value.q) if isinstance(value, sp.Rational) else value


def _varies(value: Value) -> bool:
    return isinstance(value, sp.Basic) and bool(value.free_symbols)


def written(formula: Value, shares: Iterable[sp.Symbol] = ()) -> Node:
    """The expression in the formula language, where the symbol p_1 is p[1]."""
    node = to_tree(expression(formula).replace(Greatest, sp.Function("max")).replace(Choice, _as_when))
    parts = {symbol.name: symbol.name.split("_") for symbol in shares}
    entries = {word: index(own, number(int(k))) for word, (own, k) in parts.items()}

    def with_entries(part: Node) -> Node:
        if part.args:
            return part.with_args(map(with_entries, part.args))
        return entries.get(part.value, part) if part.op == "name" else part

    return with_entries(node)


def _as_when(gap: sp.Expr, place: int, then: sp.Expr, otherwise: sp.Expr) -> sp.Expr:
    return When(sp.Rel(gap, 0, COMPARISONS[place], evaluate=False), then, otherwise)


def sign_of(value: Value) -> int:
    """It is 0 for an interval that holds 0, since that is neither above nor below it."""
    if value > 0:
        return 1
    return -1 if value < 0 else 0


@lru_cache(maxsize=2**14)
def _sign_of_irrational(constant: sp.Expr) -> int:
    """It is 0 if many digits cannot tell."""
    try:
        value = constant.evalf(15, strict=True, maxn=120)
    except PrecisionExhausted:
        return 0
    return sign_of(value)


class Symbolic:
    """A `Domain`. A comparison of constants is decided, and any other is a `Choice` between 1 and 0."""

    def __init__(self, size: int = 0) -> None:
        self.size = size
        self.memo: dict[Any, Any] = {}

    def run(self, formula: Node, scope: Scope) -> Value:
        return Interpreter({}).compile(formula)(scope, self)

    def sign(self, constant: Value) -> int:
        constant = _plain(constant)
        return sign_of(constant) if is_rational(constant) else _sign_of_irrational(constant)

    def number(self, value: Fraction) -> Value:
        return fmpq(value.numerator, value.denominator)

    def root(self, polynomial: Node, rank: int) -> Value:
        raise InputError("rest points cannot be worked out with root(…): give the number in radicals or decimals")

    def divide(self, top: Value, bottom: Value) -> Value:
        if not _varies(bottom) and not self.sign(bottom):
            raise Undefined("it divides by zero")
        if is_rational(top) and is_rational(bottom):
            return fmpq(top) / bottom
        return _plain(expression(top) / expression(bottom))

    def power(self, base: Value, exponent: Value) -> Value:
        return _real(expression(base) ** expression(exponent))

    def function(self, name: str, *args: Value) -> Value:
        match name:
            case "max":
                return self._greatest(args)
            case "min":
                return -self._greatest([-arg for arg in args])
            case "abs":
                return self._greatest([args[0], -args[0]])
        return _real(getattr(sp, name)(expression(args[0])))

    def _greatest(self, values: Sequence[Value]) -> Value:
        """Of values that differ by a constant, only the greatest is kept."""
        if all(map(is_rational, values)):
            return max(values)
        kept: list[Value] = []
        for value in values:
            for place, rival in enumerate(kept):
                if not _varies(lead := value - rival):
                    kept[place] = value if self.sign(lead) > 0 else rival
                    break
            else:
                kept.append(value)
        return kept[0] if len(kept) == 1 else Greatest(*map(expression, kept))

    def compare(self, relation: str, left: Value, right: Value) -> Value:
        if is_rational(left) and is_rational(right):
            return bool(syntax.COMPARISONS[relation](left, right))
        gap = left - right
        if _varies(gap):
            return Choice(gap, COMPARISONS.index(relation), 1, 0)
        return self.sign(gap) in SIGNS[relation]

    def branch(self, condition: Value, then: Thunk, otherwise: Thunk) -> Value:
        if type(condition) is not Choice:
            return then() if condition else otherwise()
        gap, relation, *outcomes = condition.args
        first, second = (expression(self.branch(outcome, then, otherwise)) for outcome in outcomes)
        return _plain(first) if first == second else Choice(gap, relation, first, second)

    def action(self, value: Value) -> int:
        value = _plain(value)
        if _varies(value):
            raise InputError("rest points cannot be worked out where a subscript depends on the shares")
        if is_rational(value) and value.denominator == 1 and 1 <= value <= self.size:
            return int(value)
        raise no_such_action(value, self.size)

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        actions = range(1, self.size + 1)
        met = {k: True if condition is None else condition(k) for k in actions}

        def term(k: int, otherwise: Value) -> Value:
            return self.branch(met[k], partial(body, k), lambda: otherwise)

        def and_term(so_far: Value, k: int) -> Value:
            return self.branch(so_far, lambda: term(k, True), lambda: False)

        def or_term(so_far: Value, k: int) -> Value:
            return self.branch(so_far, lambda: True, lambda: term(k, False))

        match kind:
            case "sum":
                return sum(term(k, 0) for k in actions)
            case "prod":
                return reduce(lambda so_far, k: so_far * term(k, 1), actions, 1)
            case "all":
                return reduce(and_term, actions, True)
            case "any":
                return reduce(or_term, actions, 0)
        possible = [k for k in actions if isinstance(met[k], Choice) or met[k]]
        if not possible:
            raise Undefined(f"it takes the {kind} of nothing")
        # An action that is left out stands for one that is not, which changes neither the max nor the min.
        included = reduce(lambda other, k: term(k, other), possible[1:], body(possible[0]))
        return self.function(kind, *(term(k, included) for k in possible))

    def mean(self, body: Vector, action: Value) -> Value:
        raise AssertionError("neither a rule nor a game takes a mean")


def _real(value: sp.Expr) -> Value:
    if value.has(sp.I, sp.zoo, sp.nan) or (value.is_number and value.is_real is False):
        raise Undefined("it leaves the domain of a root or a logarithm")
    return _plain(value)
