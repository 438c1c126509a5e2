"""Interval arithmetic on the shape of a term. Its bounds are guesses until they are proved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from symlearn.core import reals
from symlearn.kernel.terms import Signs, Term
from symlearn.search.parts import is_absolute

End = reals.Number  # a rational, or None for an infinite end
PLACES = 100  # irrational ends are rounded outward to hundredths
LARGEST_EXPONENT = 20


class Interval(NamedTuple):
    low: End = None
    high: End = None

    def plus(self, other: Interval) -> Interval:
        return Interval(*(None if a is None or b is None else a + b for a, b in zip(self, other, strict=True)))

    def times(self, other: Interval) -> Interval:
        finite, unbounded = [], set()
        for a, way in zip(self, (-1, 1), strict=True):
            for b, other_way in zip(other, (-1, 1), strict=True):
                sign = (way if a is None else reals.sign(a)) * (other_way if b is None else reals.sign(b))
                if sign and (a is None or b is None):
                    unbounded.add(sign)
                else:
                    finite.append(a * b if sign else fmpq(0))
        return Interval(
            None if -1 in unbounded else min(finite, default=None),
            None if 1 in unbounded else max(finite, default=None),
        )

    def hull(self, other: Interval) -> Interval:
        return Interval(_extreme(min, self.low, other.low), _extreme(max, self.high, other.high))


def _extreme(pick: Callable[[End, End], End], first: End, second: End) -> End:
    return None if first is None or second is None else pick(first, second)


def _rounded(value: reals.Number, way: int) -> fmpq:
    if not isinstance(value, reals.Real):
        return fmpq(value)
    return fmpq(way * ((reals.approximate(value) * way * PLACES).floor() + 2), PLACES)


def signs_of_operation(term: Term, parts: Sequence[Signs]) -> Signs:
    """Of a choice, a root or a logarithm: from the signs of the branches, or of t; for log t, of t − 1 and t."""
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
    """From those of its arguments; for `if`, of its two branches."""
    low, high = parts[0]
    match term.op:
        case "add" | "mul":
            return reduce(Interval.plus if term.op == "add" else Interval.times, parts)
        case "power":
            whole = reduce(Interval.times, [parts[0]] * term.value, Interval(fmpq(1), fmpq(1)))
            return whole._replace(low=max(whole.low or fmpq(0), fmpq(0))) if term.value % 2 == 0 else whole
        case "inverse" if low is not None and low >= 0:
            return Interval(1 / high if high and low else fmpq(0), 1 / low if low else None)
        case "if":
            return parts[0].hull(parts[1])
        case "larger":
            lows = [part.low for part in parts if part.low is not None]
            lows += [fmpq(0)] if is_absolute(term) else []
            return parts[0].hull(parts[1])._replace(low=max(lows, default=None))
        case "root":
            ends = (
                None if end is None else reals.radical(end, term.value) if end > 0 else 0 for end in (low or 0, high)
            )
        case "exp":
            ends = (None if end is None or abs(end) > LARGEST_EXPONENT else reals.exp(end) for end in parts[0])
        case "log" if low is not None and low > 0:
            ends = (None if end is None else reals.log(end) for end in parts[0])
        case _:
            return Interval()
    low, high = (None if end is None else _rounded(end, way) for end, way in zip(ends, (-1, 1), strict=True))
    return Interval(low if term.op == "log" else max(low or fmpq(0), fmpq(0)), high)
