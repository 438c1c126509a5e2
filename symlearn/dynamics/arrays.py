"""The domain of NumPy arrays: a formula is worked out at many points at once.

The last axis runs over the points. NaN stands for "undefined", in numbers and in conditions alike, so a pole spoils
just the points whose chosen branch meets it. Callers silence NumPy's warnings with `quietly`.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from symlearn.errors import InputError
from symlearn.language.interpreter import Interpreter, Thunk, Value, Vector
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import LOOPS, Node

Array = np.ndarray[Any, Any]
Lotteries = tuple[Array, Array]  # payoffs by (action, outcome), and their chances by (action, outcome, point)
P = ParamSpec("P")
T = TypeVar("T")

TIE = 1e-13  # numbers this close are equal, so that 0.1 + 0.2 ties with 0.3 as it does exactly
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def quietly(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def quiet(*args: P.args, **keywords: P.kwargs) -> T:
        try:
            with np.errstate(all="ignore"):
                return function(*args, **keywords)
        except OverflowError:
            raise InputError("a number is too large for floating point") from None

    return quiet


def _spoilt(value: Value, undefined: Value) -> Value:
    return np.where(undefined, np.nan, value) if undefined.any() else value


def _floats(value: Value) -> Array:
    return np.asarray(value, dtype=float)


def _is_whole(value: Value) -> bool:
    return type(value) is int or (isinstance(value, np.ndarray) and value.dtype.kind == "i")


class Arrays:
    def __init__(self, size: int, lotteries: Lotteries | None = None) -> None:
        self.size, self.lotteries = size, lotteries
        self.actions = range(1, size + 1)
        self.memo: dict[Any, Any] = {}
        self.draws = 0  # how many expectations are open

    def number(self, value: Fraction) -> float:
        return float(value)

    def divide(self, top: Value, bottom: Value) -> Value:
        bottom = _floats(bottom)
        return _spoilt(top / bottom, bottom == 0)

    def power(self, base: Value, exponent: Value) -> Value:
        base, exponent = _floats(base), _floats(exponent)
        return _spoilt(base**exponent, np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent < 0)))

    def function(self, name: str, *args: Value) -> Value:
        if name in ("max", "min"):
            return reduce(np.maximum if name == "max" else np.minimum, map(_floats, args))
        value = _floats(args[0])
        return _spoilt(np.log(value), value == 0) if name == "log" else getattr(np, name)(value)

    def root(self, polynomial: Node, rank: int) -> float:
        from symlearn.core.deciding import algebraic_number
        from symlearn.core.reals import ball

        return float(ball(algebraic_number(polynomial, rank), 256))

    def compare(self, relation: str, left: Value, right: Value) -> Value:
        if _is_whole(left) and _is_whole(right):
            return RELATIONS[relation](left, right)
        left, right = _floats(left), _floats(right)
        gap = left - right
        apart = abs(gap) > TIE * (1 + np.minimum(abs(left), abs(right)))
        return _spoilt(RELATIONS[relation](gap * apart, 0), np.isnan(gap))

    def branch(self, condition: Value, then: Thunk, otherwise: Thunk) -> Value:
        if type(condition) is bool:
            return then() if condition else otherwise()
        condition = np.asarray(condition)
        if condition.dtype != bool:
            return _spoilt(self.branch(condition == 1, then, otherwise), np.isnan(condition))
        if condition.all():
            return then()
        return np.where(condition, then(), otherwise()) if condition.any() else otherwise()

    def action(self, value: Value) -> Value:
        if type(value) is int:
            return value if 1 <= value <= self.size else np.nan
        value = np.asarray(value)
        return _spoilt(value, (value < 1) | (value > self.size) | (value != np.floor(value)))

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        empty = {"sum": 0, "all": True, "any": False, "max": -np.inf, "min": np.inf}[kind]

        def term(k: int) -> Value:
            return self.branch(True if condition is None else condition(k), lambda: body(k), lambda: empty)

        def extended(so_far: Value, k: int) -> Value:
            if kind == "all":
                return self.branch(so_far, lambda: term(k), lambda: False)
            return self.branch(so_far, lambda: True, lambda: term(k))

        if kind == "sum":
            return sum(map(term, self.actions))
        if kind in ("all", "any"):
            return reduce(extended, self.actions, empty)
        extreme = self.function(kind, *map(term, self.actions))
        return _spoilt(extreme, extreme == empty)

    def mean(self, body: Vector, action: int) -> Value:
        """Each open expectation has an axis of its own, so that the body runs once for all the payoffs."""
        assert self.lotteries
        payoffs, chances = (part[action - 1] for part in self.lotteries)
        shape = (len(payoffs), *[1] * self.draws, -1)
        self.draws += 1
        found = body(payoffs.reshape(shape))
        self.draws -= 1
        return (chances.reshape(shape) * found).sum(axis=0)


def vector(table: Array) -> Vector:
    """A table by (action, point) as a scope wants it. The action may differ from point to point."""
    rows, points = list(table), np.arange(table.shape[1])

    def entry(action: Value) -> Value:
        if type(action) is int:
            return rows[action - 1]
        missing = np.isnan(action)
        return _spoilt(table[np.where(missing, 1, action).astype(int) - 1, points], missing)

    return entry


@quietly
def read_number(text: str, key: str) -> float:
    """A number in the formula language, such as 1/3 or sqrt(2)/2."""
    node = Reader({}, Vocabulary()).read(text, key, Vocabulary())
    loops = any(part.op in LOOPS for part in node.walk())
    value = np.nan if loops else float(Interpreter({}).compile(node)({}, Arrays(0)))
    if not np.isfinite(value):
        raise InputError(f"{text} is not a finite number", key)
    return value
