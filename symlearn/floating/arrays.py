"""The domain of NumPy arrays: a formula is worked out at many points at once.

The last axis runs over the points. NaN stands for "undefined", in numbers and in conditions alike, so a pole spoils
just the points whose chosen branch meets it. Callers silence NumPy's warnings with `quietly`. An exponential or a power
that is beyond the safe range of floats is a `Wide`, which any operation here takes in place of an array.
"""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, partial, reduce, wraps
from typing import Any, ParamSpec, TypeAlias, TypeGuard, TypeVar

import numpy as np

from symlearn.errors import InputError
from symlearn.floating import wide
from symlearn.floating.wide import Array as Array
from symlearn.floating.wide import Wide
from symlearn.language.interpreter import Interpreter, Thunk, Undefined, Vector
from symlearn.language.names import Reader, Vocabulary
from symlearn.language.syntax import COMPARISONS, LOOPS, Node

Numbers: TypeAlias = Array | Wide | float  # a value of the domain: an entry for each point, or one number for all
P = ParamSpec("P")
T = TypeVar("T")

TIE = 1e-13  # numbers this close are equal, so that 0.1 + 0.2 ties with 0.3 as it does exactly
# The value of each kind of loop over no actions.
EMPTY_LOOP: dict[str, float] = {"sum": 0, "prod": 1, "all": True, "any": False, "max": -np.inf, "min": np.inf}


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
    return wide.where(undefined, np.nan, value) if undefined.any() else value


def or_undefined(side: Thunk[T]) -> T | float:
    """A side of a choice may be undefined outright, as the max of no samples is. It spoils the points that take it."""
    try:
        return side()
    except Undefined:
        return np.nan


class Labels(np.ndarray[Any, Any]):
    """Actions as whole numbers, which are quick to compare. Arithmetic on them is in floats, as integers wrap round."""

    def __add__(self, other: Any) -> Any:
        return _floats(self) + other

    def __mul__(self, other: Any) -> Any:
        return _floats(self) * other

    __radd__, __rmul__ = __add__, __mul__


def labels(actions: Array) -> Labels:
    """Actions as a formula may be given them."""
    return np.asarray(actions).view(Labels)


def _either(condition: Array, then: Numbers, otherwise: Numbers) -> Numbers:
    """A choice between whole numbers is in floats, for the same reason."""
    return wide.where(condition, *(side * 1.0 if _is_whole(side) else side for side in (then, otherwise)))


def choice(condition: Numbers, then: Numbers, otherwise: Numbers) -> Numbers:
    """Between two sides that are worked out already."""
    condition = np.asarray(condition)
    if condition.dtype == bool:
        return _either(condition, then, otherwise)
    return _spoilt(_either(condition == 1, then, otherwise), np.isnan(condition))  # it is 1, 0 or NaN


def accumulated(kind: str, terms: Iterable[T]) -> T | float:
    """The sum or the prod, a term at a time. A product is in floats, since NumPy's integers wrap round."""
    return reduce(operator.add, terms, 0) if kind == "sum" else reduce(operator.mul, terms, 1.0)


def _floats(value: Numbers) -> Array:
    return np.asarray(value, dtype=float)


def _has_wide(*values: Numbers) -> bool:
    return Wide in map(type, values)


def _wide_extreme(name: str, first: Numbers, second: Numbers) -> Numbers:
    lead = (wide.widened(first) - second).mantissa
    lead = np.where(np.isinf(wide.leading(first)) & (wide.leading(first) == wide.leading(second)), 0, lead)  # no terms
    return _spoilt(wide.where(lead >= 0 if name == "max" else lead <= 0, first, second), np.isnan(lead))


def _wide_power(base: Wide, exponent: Array) -> Numbers:
    sign = np.sign(base.mantissa)
    size = wide.exp(exponent * np.where(sign == 0, 0, abs(base).log()))
    return wide.settled(wide.refined(size * sign**exponent, np.asarray(base) ** exponent, abs(base.exponent) < 1000))


def _is_whole(value: Numbers) -> TypeGuard[Array | int]:
    return type(value) is int or (isinstance(value, np.ndarray) and value.dtype.kind == "i")


class Arrays:
    """A `Domain` of `Numbers`."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.actions = range(1, size + 1)
        self.memo: dict[Any, Any] = {}

    def number(self, value: Fraction) -> float:
        return float(value)

    def divide(self, top: Numbers, bottom: Numbers) -> Numbers:
        if _has_wide(top, bottom):
            return wide.settled(wide.widened(top) / bottom)
        bottom = _floats(bottom)
        return _spoilt(_floats(top) / bottom, bottom == 0)

    def power(self, base: Numbers, exponent: Numbers) -> Numbers:
        leading, exponent = _floats(wide.leading(base)), _floats(exponent)
        # NumPy takes NaN to the power 0, and 1 to the power NaN, to be 1.
        undefined = np.isnan(leading) | np.isnan(exponent) | ((leading == 0) & (exponent < 0))
        value = leading**exponent
        if _has_wide(base) or not wide.is_safe(value) or ((value == 0) & (leading != 0)).any():
            return _spoilt(_wide_power(wide.widened(base), exponent), undefined)
        return _spoilt(value, undefined)

    def function(self, name: str, *args: Numbers) -> Numbers:
        if name in ("max", "min"):
            if _has_wide(*args):
                return reduce(partial(_wide_extreme, name), args)
            return reduce(np.maximum if name == "max" else np.minimum, map(_floats, args))
        (value,) = args
        if isinstance(value, Wide) and name == "abs":
            return abs(value)
        if isinstance(value, Wide) and name in ("log", "sqrt"):
            return value.log() if name == "log" else self.power(value, 0.5)
        value = _floats(value)
        if name == "log":
            return _spoilt(np.log(value), value == 0)
        return wide.exp(value) if name == "exp" else getattr(np, name)(value)

    def root(self, polynomial: Node, rank: int) -> float:
        from symlearn.core.deciding import algebraic_number
        from symlearn.core.reals import ball

        return float(ball(algebraic_number(polynomial, rank), 256))

    def compare(self, relation: str, left: Numbers, right: Numbers) -> Numbers:
        if _is_whole(left) and _is_whole(right):
            return COMPARISONS[relation](left, right)
        if _has_wide(left, right):  # in units of the smaller, the two are floats, or else one dwarfs the other
            unit = 1 + _wide_extreme("min", abs(wide.widened(left)), abs(wide.widened(right)))
            lead = _floats((wide.widened(left) - right) / unit)
            return _spoilt(COMPARISONS[relation](np.where(abs(lead) > TIE, lead, 0), 0), np.isnan(lead))
        left, right = _floats(left), _floats(right)
        gap = left - right
        apart = abs(gap) > TIE * (1 + np.minimum(abs(left), abs(right)))
        gap_unless_tied = gap * apart  # a product, since it is faster than `np.where`
        return _spoilt(COMPARISONS[relation](gap_unless_tied, 0), np.isnan(gap))

    def branch(self, condition: Numbers, then: Thunk[Numbers], otherwise: Thunk[Numbers]) -> Numbers:
        """A side is worked out, at every point, only if some point takes it."""
        if type(condition) is bool:
            return or_undefined(then if condition else otherwise)
        condition = np.asarray(condition)
        if condition.dtype != bool:  # it is 1, 0, or NaN where it is undefined
            return _spoilt(self.branch(condition == 1, then, otherwise), np.isnan(condition))
        if condition.all():
            return or_undefined(then)
        if not condition.any():
            return or_undefined(otherwise)
        return _either(condition, or_undefined(then), or_undefined(otherwise))

    def action(self, value: Numbers) -> Numbers:
        if type(value) is int:
            return value if 1 <= value <= self.size else np.nan
        value = np.asarray(value)
        return _spoilt(value, (value < 1) | (value > self.size) | (value != np.floor(value)))

    def loop(self, kind: str, body: Vector[Numbers], condition: Vector[Numbers] | None = None) -> Numbers:
        def term(k: int) -> Numbers:
            if condition is None:
                return body(k)
            return self.branch(condition(k), lambda: body(k), lambda: EMPTY_LOOP[kind])

        if kind in ("sum", "prod"):
            return accumulated(kind, map(term, self.actions))
        return self.combined(kind, *(or_undefined(partial(term, k)) for k in self.actions))

    def combined(self, kind: str, *terms: Numbers) -> Numbers:
        """The all, any, max or min of a loop's terms.

        Once `all` or `any` is decided at a point, a later term that is undefined does not spoil it.
        """
        if kind in ("max", "min"):
            extreme = self.function(kind, *terms)
            return _spoilt(extreme, wide.leading(extreme) == EMPTY_LOOP[kind])  # no action met the condition
        so_far: Numbers = EMPTY_LOOP[kind]
        for term in terms:
            so_far = choice(so_far, term, False) if kind == "all" else choice(so_far, True, term)
        return so_far

    def mean(self, body: Vector[Numbers], action: int) -> Numbers:
        raise AssertionError("neither a rule nor a game takes a mean")


class Floats(Arrays):
    """The same domain with no `Wide`, and with fewer checks.

    It needs NumPy to raise an error at any overflow, underflow or undefined result, and its values hold if none does.
    """

    def divide(self, top: Numbers, bottom: Numbers) -> Numbers:
        return np.divide(_floats(top), _floats(bottom))

    def power(self, base: Numbers, exponent: Numbers) -> Numbers:
        base, exponent = _floats(base), _floats(exponent)
        return _spoilt(base**exponent, np.isnan(base + exponent))

    def function(self, name: str, *args: Numbers) -> Numbers:
        return np.exp(_floats(args[0])) if name == "exp" else super().function(name, *args)


def entry_of(table: Array | Wide, action: Numbers) -> Numbers:
    """Looks in a table by (action, …, point). The action counts from 1, and may differ from point to point."""
    if type(action) is int:
        return table[action - 1]
    action, points = np.asarray(action), _every_place(table.shape[1:])
    if action.dtype.kind == "i":
        return table[action - 1, *points]
    missing = np.isnan(action)
    row = np.where(missing, 1, action).astype(int) - 1  # any row will do where the action is undefined
    return _spoilt(table[row, *points], missing)


@lru_cache(maxsize=16)
def _every_place(shape: tuple[int, ...]) -> tuple[Array, ...]:
    return np.indices(shape, sparse=True)


def vector(table: Array | Wide) -> Vector[Numbers]:
    """Such a table as a scope wants it."""
    return partial(entry_of, table)


def listing(values: Array) -> str:
    """The numbers as a message shows them, such as (0.25, 0.75)."""
    return f"({', '.join(f'{value:.6g}' for value in np.ravel(values))})"


@lru_cache(maxsize=2**16)
@quietly
def value_of(constant: Node) -> float:
    """A formula with no variables, as a float. It is NaN if the formula is undefined."""
    has_loop = any(part.op in LOOPS for part in constant.walk())  # which has no actions to run over here
    return np.nan if has_loop else float(_floats(Interpreter({}).compile(constant)({}, Arrays(0))))


def read_constant(text: str, key: str) -> Node:
    """A number in the formula language, such as 1/3 or sqrt(2)/2, that a float can hold."""
    node = Reader({}, Vocabulary()).read(text, key, Vocabulary())
    if not np.isfinite(value_of(node)):
        raise InputError(f"{text} is not a finite number", key)
    return node


def read_number(text: str, key: str) -> float:
    return value_of(read_constant(text, key))
