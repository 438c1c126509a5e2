"""The domain of NumPy arrays: a formula is worked out at many points at once.

The last axis runs over the points. NaN stands for "undefined", in numbers and in conditions alike, so a pole spoils
just the points whose chosen branch meets it. Callers silence NumPy's warnings with `quietly`.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np

from symlearn.errors import InputError
from symlearn.language.interpreter import Interpreter, Thunk, Undefined, Vector
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import LOOPS, Node

Array = np.ndarray[Any, Any]
Numbers = Array | float  # a value of the domain: one number or truth value for each point, or the same for all
P = ParamSpec("P")
T = TypeVar("T")

TIE = 1e-13  # numbers this close are equal, so that 0.1 + 0.2 ties with 0.3 as it does exactly
HUGE = 1e300  # from here on a sum can overflow, and the rule would get the blame
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
# The value of each kind of loop over no actions.
EMPTY_LOOP: dict[str, Numbers] = {"sum": 0, "prod": 1, "all": True, "any": False, "max": -np.inf, "min": np.inf}


class Lotteries(NamedTuple):
    """A bandit at each point."""

    payoffs: Array  # by (action, outcome)
    chances: Array  # by (action, outcome, point)


def quietly(function: Callable[P, T]) -> Callable[P, T]:
    """Runs a function without NumPy's warnings. A number that no float can hold is an error of the input."""

    @wraps(function)
    def quiet(*args: P.args, **keywords: P.kwargs) -> T:
        try:
            with np.errstate(all="ignore"):
                return function(*args, **keywords)
        except OverflowError:
            raise InputError("a number is too large for floating point") from None

    return quiet


def _spoilt(value: Numbers, undefined: Array | np.bool_) -> Numbers:
    """The value, with NaN wherever it is undefined."""
    return np.where(undefined, np.nan, value) if undefined.any() else value


def _or_undefined(side: Thunk[Numbers]) -> Numbers:
    """A side of a choice may be undefined outright, as the max of no samples is. It spoils the points that take it."""
    try:
        return side()
    except Undefined:
        return np.nan


def _floats(value: Numbers) -> Array:
    return np.asarray(value, dtype=float)


def _is_whole(value: Numbers) -> bool:
    return type(value) is int or (isinstance(value, np.ndarray) and value.dtype.kind == "i")


class Arrays:
    """A `Domain` of `Numbers`. It can take a mean over payoffs only if it has `lotteries`."""

    def __init__(self, size: int, lotteries: Lotteries | None = None) -> None:
        self.size = size
        self.lotteries = lotteries
        self.actions = range(1, size + 1)
        self.memo: dict[Any, Any] = {}
        self.open_means = 0  # how many expectations enclose the formula at hand

    def number(self, value: Fraction) -> float:
        return float(value)

    def divide(self, top: Numbers, bottom: Numbers) -> Numbers:
        bottom = _floats(bottom)
        return _spoilt(top / bottom, bottom == 0)

    def power(self, base: Numbers, exponent: Numbers) -> Numbers:
        base, exponent = _floats(base), _floats(exponent)
        # NumPy takes NaN to the power 0, and 1 to the power NaN, to be 1.
        undefined = np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent < 0))
        return _spoilt(base**exponent, undefined)

    def function(self, name: str, *args: Numbers) -> Numbers:
        if name in ("max", "min"):
            return reduce(np.maximum if name == "max" else np.minimum, map(_floats, args))
        value = _floats(args[0])
        if name == "log":
            return _spoilt(np.log(value), value == 0)
        return getattr(np, name)(value)

    def root(self, polynomial: Node, rank: int) -> float:
        from symlearn.core.deciding import algebraic_number
        from symlearn.core.reals import ball

        return float(ball(algebraic_number(polynomial, rank), 256))

    def compare(self, relation: str, left: Numbers, right: Numbers) -> Numbers:
        if _is_whole(left) and _is_whole(right):
            return RELATIONS[relation](left, right)
        left, right = _floats(left), _floats(right)
        gap = left - right
        apart = abs(gap) > TIE * (1 + np.minimum(abs(left), abs(right)))
        gap_unless_tied = gap * apart  # a product, since it is faster than `np.where`
        return _spoilt(RELATIONS[relation](gap_unless_tied, 0), np.isnan(gap))

    def branch(self, condition: Numbers, then: Thunk[Numbers], otherwise: Thunk[Numbers]) -> Numbers:
        """A side is worked out, at every point, only if some point takes it."""
        if type(condition) is bool:
            return _or_undefined(then if condition else otherwise)
        condition = np.asarray(condition)
        if condition.dtype != bool:  # it is 1, 0, or NaN where it is undefined
            return _spoilt(self.branch(condition == 1, then, otherwise), np.isnan(condition))
        if condition.all():
            return _or_undefined(then)
        if not condition.any():
            return _or_undefined(otherwise)
        return np.where(condition, _or_undefined(then), _or_undefined(otherwise))

    def action(self, value: Numbers) -> Numbers:
        if type(value) is int:
            return value if 1 <= value <= self.size else np.nan
        value = np.asarray(value)
        return _spoilt(value, (value < 1) | (value > self.size) | (value != np.floor(value)))

    def loop(self, kind: str, body: Vector[Numbers], condition: Vector[Numbers] | None = None) -> Numbers:
        empty = EMPTY_LOOP[kind]

        def term(k: int) -> Numbers:
            if condition is None:
                return body(k)
            return self.branch(condition(k), lambda: body(k), lambda: empty)

        # Once `all` or `any` is decided at a point, a later term that is undefined does not spoil it.
        def and_term(so_far: Numbers, k: int) -> Numbers:
            return self.branch(so_far, lambda: term(k), lambda: False)

        def or_term(so_far: Numbers, k: int) -> Numbers:
            return self.branch(so_far, lambda: True, lambda: term(k))

        if kind == "sum":
            return sum(map(term, self.actions))
        if kind == "prod":
            return math.prod(map(term, self.actions), start=1.0)  # in floats, since NumPy's integers wrap round
        if kind == "all":
            return reduce(and_term, self.actions, empty)
        if kind == "any":
            return reduce(or_term, self.actions, empty)
        extreme = self.function(kind, *map(term, self.actions))
        return _spoilt(extreme, np.equal(extreme, empty))  # no action met the condition

    def mean(self, body: Vector[Numbers], action: int) -> Numbers:
        """Each open expectation has an axis of its own, so that the body runs once for all the payoffs."""
        assert self.lotteries
        payoffs = self.lotteries.payoffs[action - 1]
        chances = self.lotteries.chances[action - 1]
        shape = (len(payoffs), *[1] * self.open_means, -1)  # (this mean's outcome, each enclosing mean's, point)
        self.open_means += 1
        found = body(payoffs.reshape(shape))
        self.open_means -= 1
        return (chances.reshape(shape) * found).sum(axis=0)


def vector(table: Array) -> Vector[Numbers]:
    """A table by (action, …, point) as a scope wants it. The action may differ from point to point."""
    rows, points = list(table), np.indices(table.shape[1:], sparse=True)

    def entry(action: Numbers) -> Numbers:
        if type(action) is int:
            return rows[action - 1]
        missing = np.isnan(action)
        row = np.where(missing, 1, action).astype(int) - 1  # any row will do where the action is undefined
        return _spoilt(table[row, *points], missing)

    return entry


def listing(values: Array) -> str:
    """The numbers as a message shows them, such as (0.25, 0.75)."""
    return f"({', '.join(f'{value:.6g}' for value in np.ravel(values))})"


@quietly
def read_number(text: str, key: str) -> float:
    """A number in the formula language, such as 1/3 or sqrt(2)/2."""
    node = Reader({}, Vocabulary()).read(text, key, Vocabulary())
    has_loop = any(part.op in LOOPS for part in node.walk())  # which has no actions to run over here
    value = np.nan if has_loop else float(Interpreter({}).compile(node)({}, Arrays(0)))
    if not np.isfinite(value):
        raise InputError(f"{text} is not a finite number", key)
    return value
