"""Arrays of numbers that neither overflow nor underflow: each is a float times a power of two of any size.

A softmax or a ratio of weights is an ordinary number even where its parts are far beyond a float. Plain arrays are much
faster, so a value is `Wide` only while it is outside a safe range, and `settled` says which it should be.
"""

from __future__ import annotations

from collections.abc import Sequence
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

Array = np.ndarray[Any, Any]  # of any shape, and of floats, whole numbers or Booleans
Value: TypeAlias = "Array | Wide"
Operand: TypeAlias = "Array | Wide | float"  # a single number stands for the same at every point
SAFE_BITS = 128  # a product of seven numbers within 2^±128 is still a float
FLOAT_BITS = 900  # within 2^±900 a number is a float with all its digits, and a sum of many is one too
OF_ZERO = -1e300  # the exponent of 0, below any other
BEYOND_FLOATS = 2000  # an exponent of this size already gives 0 or infinity, and it fits a 32-bit integer
ALL_DIGITS = 1e-300  # not far below this, floats are subnormal and lose digits


class Wide:
    """mantissa × 2^exponent. The exponent is a whole number held in a float, and the mantissa is 0 or near 1."""

    __array_ufunc__ = None  # so that NumPy leaves `array + wide` to this class

    def __init__(self, mantissa: Array, exponent: Array) -> None:
        self.mantissa, self.exponent = mantissa, exponent

    @property
    def shape(self) -> tuple[int, ...]:
        return self.mantissa.shape

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        """The nearest floats, which may be 0 or infinite."""
        exponent = np.fmin(np.fmax(self.exponent, -BEYOND_FLOATS), BEYOND_FLOATS)  # unlike `clip`, this leaves no NaN
        return np.asarray(np.ldexp(self.mantissa, exponent.astype(np.int32)))

    def __getitem__(self, place: int | Array | tuple[Array | slice | EllipsisType | None, ...]) -> Wide:
        return Wide(self.mantissa[place], self.exponent[place])

    def __neg__(self) -> Wide:
        return Wide(-self.mantissa, self.exponent)

    def __abs__(self) -> Wide:
        return Wide(abs(self.mantissa), self.exponent)

    def __add__(self, other: Operand) -> Wide:
        other = widened(other)
        top = np.maximum(self.exponent, other.exponent)
        return _scaled(self._in_units(top) + other._in_units(top), top)

    def __sub__(self, other: Operand) -> Wide:
        return self + -widened(other)

    def __rsub__(self, other: Operand) -> Wide:
        return -self + other

    def __mul__(self, other: Operand) -> Wide:
        other = widened(other)
        return _scaled(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __truediv__(self, other: Operand) -> Wide:
        other = widened(other)
        divisor = np.where(other.mantissa == 0, np.nan, other.mantissa)
        return _scaled(self.mantissa / divisor, self.exponent - other.exponent)

    __radd__, __rmul__ = __add__, __mul__

    def _in_units(self, exponent: Array) -> Array:
        """The value over 2^exponent."""
        return self.mantissa * np.exp2(self.exponent - exponent)

    def sum(self, axis: int) -> Wide:
        top = self.exponent.max(axis=axis, keepdims=True)
        return _scaled(self._in_units(top).sum(axis=axis), top.squeeze(axis))

    def log(self) -> Array:
        return np.where(self.mantissa > 0, np.log(self.mantissa) + self.exponent * np.log(2), np.nan)


def _scaled(value: Array, exponent: Array | float) -> Wide:
    """value × 2^exponent."""
    mantissa, more = np.frexp(value)
    return Wide(mantissa, np.where(mantissa == 0, OF_ZERO, exponent + more))


def widened(value: Operand) -> Wide:
    return value if isinstance(value, Wide) else _scaled(np.asarray(value, dtype=float), 0.0)


def is_safe(value: Array, bits: int = SAFE_BITS) -> bool:
    _, exponent = np.frexp(value)  # which is 0 for 0 and for NaN
    return not ((abs(exponent) > bits) | np.isinf(value)).any()


def settled(value: Value, bits: int = SAFE_BITS) -> Value:
    """The value as a plain array if all of it is within 2^±bits, and otherwise as a `Wide`."""
    if not isinstance(value, Wide):
        return value if is_safe(value, bits) else widened(value)
    is_far = (abs(value.exponent) > bits) & (abs(value.mantissa) > 0)
    return value if is_far.any() else np.asarray(value)


def exp(power: Array) -> Value:
    """e^power. Beyond the safe range it is 2^(power / log 2), whose whole part goes to the exponent."""
    if not (abs(power) > SAFE_BITS * np.log(2)).any():
        return np.exp(power)
    whole = np.floor(power / np.log(2))
    return refined(_scaled(np.exp2(power / np.log(2) - whole), whole), np.exp(power))


def refined(rough: Value, floats: Array, trusted: Array | bool = True) -> Value:
    """A value that came by way of a logarithm, with its last digits from plain floats wherever those can hold it."""
    return where(trusted & np.isfinite(floats) & (abs(floats) > ALL_DIGITS), widened(floats), rough)


def where(condition: Array | np.bool_ | bool, then: Operand, otherwise: Operand) -> Value:
    """NumPy's `where`, for values of either sort."""
    if not (isinstance(then, Wide) or isinstance(otherwise, Wide)):
        return np.where(condition, then, otherwise)
    one, other = widened(then), widened(otherwise)
    return Wide(np.where(condition, one.mantissa, other.mantissa), np.where(condition, one.exponent, other.exponent))


def stacked(rows: Sequence[Operand], shape: tuple[int, ...]) -> Value:
    """One table of the rows, each broadcast to the shape."""

    def table(parts: Sequence[Operand]) -> Array:
        whole = np.empty((len(parts), *shape))
        for place, part in enumerate(parts):
            whole[place] = part
        return whole

    if Wide not in map(type, rows):
        return table(rows)
    wide_rows = [widened(row) for row in rows]
    return Wide(table([row.mantissa for row in wide_rows]), table([row.exponent for row in wide_rows]))


def in_floats(rows: Sequence[Operand], shape: tuple[int, ...]) -> Array:
    """The same, rounded to the nearest floats."""
    return np.asarray(stacked(rows, shape))


def leading(value: Operand) -> Array:
    """Floats with the value's signs, which are finite just where it is."""
    return value.mantissa if isinstance(value, Wide) else np.asarray(value)
