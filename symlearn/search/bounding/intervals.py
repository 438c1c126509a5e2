"""Interval arithmetic, for one operation at a time. Its bounds are guesses until they are proved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from symlearn.core import reals
from symlearn.kernel.terms import Signs, Term
from symlearn.search.cases.findings import SIDES, Side
from symlearn.search.parts import is_absolute

End = reals.Number  # a rational, or None for an infinite end
PLACES = 100  # irrational ends are rounded outward to hundredths
LARGEST_EXPONENT = 20  # beyond it, a bound on exp is too large or too small to be of use


class Interval(NamedTuple):
    low: End = None
    high: End = None

    def plus(self, other: Interval) -> Interval:
        return Interval(*(None if a is None or b is None else a + b for a, b in zip(self, other, strict=True)))

    def times(self, other: Interval) -> Interval:
        """The extremes are among the products of the ends, where 0 times an infinite end is 0."""
        finite, infinite_signs = [], set()
        for a, side in zip(self, SIDES, strict=True):
            sign_of_a = side if a is None else reals.sign(a)  # as a number, a side is the sign of its infinity
            for b, other_side in zip(other, SIDES, strict=True):
                sign_of_b = other_side if b is None else reals.sign(b)
                sign = sign_of_a * sign_of_b
                if sign == 0:
                    finite.append(fmpq(0))
                elif a is None or b is None:
                    infinite_signs.add(sign)
                else:
                    finite.append(a * b)
        low = None if -1 in infinite_signs else min(finite, default=None)
        high = None if 1 in infinite_signs else max(finite, default=None)
        return Interval(low, high)

    def hull(self, other: Interval) -> Interval:
        return Interval(_extreme(min, self.low, other.low), _extreme(max, self.high, other.high))


def _extreme(pick: Callable[[End, End], End], first: End, second: End) -> End:
    return None if first is None or second is None else pick(first, second)


def _rounded(value: End, side: Side) -> End:
    """A rational on that side of the value. An irrational one gets a hundredth to spare, to make the proof easy."""
    if value is None:
        return None
    if not isinstance(value, reals.Real):
        return fmpq(value)
    outward = int(side)
    hundredths = (reals.approximate(value) * outward * PLACES).floor() + 2  # 1 to round outward, and 1 to spare
    return fmpq(outward * hundredths, PLACES)


def signs_of_operation(term: Term, parts: Sequence[Signs]) -> Signs:
    """The signs of a choice, a root or a logarithm.

    `parts` has the signs of a choice's branches, or of t for a root of t, or of t − 1 and t for log t.
    """
    if is_absolute(term):
        return frozenset(map(abs, parts[0]))
    if term.op == "larger":
        return frozenset(max(first, second) for first in parts[0] for second in parts[1])
    if term.op == "root":
        return frozenset(max(sign, 0) for sign in parts[0])
    if term.op == "log":
        return parts[0] if parts[1] == {1} else parts[0] | {0}
    return parts[0] | parts[1]


def of_operation(term: Term, parts: Sequence[Interval]) -> Interval:
    """The term's interval, from those of its arguments; for `if`, from those of its two branches."""
    low, high = parts[0]
    match term.op:
        case "add":
            return reduce(Interval.plus, parts)
        case "mul":
            return reduce(Interval.times, parts)
        case "power":
            whole = reduce(Interval.times, [parts[0]] * term.value, Interval(fmpq(1), fmpq(1)))
            return _not_negative(whole) if term.value % 2 == 0 else whole
        case "inverse" if low is not None and low >= 0:  # the kernel's 1 / 0 is 0
            if low == 0:
                return Interval(fmpq(0), None)
            return Interval(1 / high if high else fmpq(0), 1 / low)
        case "if":
            return parts[0].hull(parts[1])
        case "larger":
            lows = [part.low for part in parts if part.low is not None]
            if is_absolute(term):
                lows.append(fmpq(0))
            return parts[0].hull(parts[1])._replace(low=max(lows, default=None))
        case "root":
            return _not_negative(_image(lambda end: reals.radical(end, term.value) if end > 0 else 0, parts[0]))
        case "exp":
            return _not_negative(_image(lambda end: None if abs(end) > LARGEST_EXPONENT else reals.exp(end), parts[0]))
        case "log" if low is not None and low > 0:
            return _image(reals.log, parts[0])
    return Interval()


def _image(increasing: Callable[[End], End], interval: Interval) -> Interval:
    """The values that an increasing function takes on an interval, rounded outward."""
    low, high = (None if end is None else increasing(end) for end in interval)
    return Interval(_rounded(low, Side.BELOW), _rounded(high, Side.ABOVE))


def _not_negative(interval: Interval) -> Interval:
    return interval._replace(low=max(interval.low or fmpq(0), fmpq(0)))
