"""Sets of values of a parameter: finite unions of intervals with exact ends.

Some *cuts* divide the real line into *cells*, which are the cuts themselves and the open intervals that they leave. A
set is kept as its cuts, and whether it holds each cell. For (0, 1], the cuts are 0 and 1:

    cell     (−∞, 0)   0       (0, 1)   1      (1, ∞)
    inside   False     False   True     True   False
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from symlearn.core import reals
from symlearn.core.reals import Number


class Cell(NamedTuple):
    """An open interval, in which None is an infinite end; or a point, as the same object twice."""

    low: Number | None
    high: Number | None

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low is self.high

    @property
    def values(self) -> ValueSet:
        ends = [self.low] if self.is_point else [end for end in self if end is not None]
        return ValueSet.where(ends, lambda cell: cell.low is self.low and cell.high is self.high)

    def sample(self) -> Number:
        """A plain number in the cell."""
        return self.low if self.is_point else reals.between(self.low, self.high)


class Interval(NamedTuple):
    """An interval, and whether each end is in it. None is an infinite end."""

    low: Number | None
    high: Number | None
    with_low: bool
    with_high: bool

    @staticmethod
    def point(value: Number) -> Interval:
        return Interval(value, value, with_low=True, with_high=True)

    @property
    def interior(self) -> Cell:
        """The interval without its ends, unless it is a point."""
        return Cell(self.low, self.high)

    @property
    def is_point(self) -> bool:
        return self.interior.is_point

    @property
    def values(self) -> ValueSet:
        ends = reals.ascending(end for end in (self.low, self.high) if end is not None)
        return ValueSet.where(ends, lambda cell: self.holds(cell.sample()))

    def holds(self, value: Number) -> bool:
        if self.low is not None and not _is_below(self.low, value, or_equal=self.with_low):
            return False
        return self.high is None or _is_below(value, self.high, or_equal=self.with_high)

    def split(self) -> tuple[Interval, Interval]:
        """The interval, cut at a plain number that goes to the lower half."""
        middle = reals.between(self.low, self.high)
        return self._replace(high=middle, with_high=True), self._replace(low=middle, with_low=False)


@dataclass(frozen=True)
class ValueSet:
    """A subset of the reals, with |, & and − as for Python's sets. Like those, it is false if it is empty."""

    cuts: tuple[Number, ...]  # ascending
    inside: tuple[bool, ...]  # for each cell, from left to right

    @staticmethod
    def where(cuts: Sequence[Number], test: Callable[[Cell], bool]) -> ValueSet:
        """The cells that pass the test. A cut is dropped if the answer is the same on it and on both sides."""
        answers = list(map(test, _cells(cuts)))
        kept, inside = [], [answers[0]]
        for cut, on, after in zip(cuts, answers[1::2], answers[2::2], strict=True):
            before = inside[-1]
            if not before == on == after:
                kept.append(cut)
                inside += [on, after]
        return ValueSet(tuple(kept), tuple(inside))

    def __contains__(self, value: Number) -> bool:
        # Each cut below the value puts it two cells further on, and a cut that it equals one.
        return self.inside[sum(1 + reals.sign(value - cut) for cut in self.cuts)]

    def __or__(self, other: ValueSet) -> ValueSet:
        return self._combined(other, lambda a, b: a or b)

    def __and__(self, other: ValueSet) -> ValueSet:
        return self._combined(other, lambda a, b: a and b)

    def __sub__(self, other: ValueSet) -> ValueSet:
        return self._combined(other, lambda a, b: a and not b)

    def __bool__(self) -> bool:
        return any(self.inside)

    def _combined(self, other: ValueSet, keeps: Callable[[bool, bool], bool]) -> ValueSet:
        cuts = reals.ascending([*self.cuts, *other.cuts])
        return ValueSet.where(cuts, lambda cell: keeps(self._covers(cell), other._covers(cell)))

    def _covers(self, cell: Cell) -> bool:
        """Whether the set holds a cell that none of its own cuts divides."""
        if cell.low is None:
            return self.inside[0]
        if cell.is_point:
            return cell.low in self
        return self.inside[2 * sum(reals.sign(cell.low - cut) >= 0 for cut in self.cuts)]

    def intervals(self) -> Iterator[Interval]:
        """The maximal intervals, in ascending order."""
        cells = zip(self.inside, _cells(self.cuts), strict=True)
        for inside, run in itertools.groupby(cells, key=itemgetter(0)):
            if inside:
                members = [cell for _, cell in run]
                first, last = members[0], members[-1]
                yield Interval(first.low, last.high, with_low=first.is_point, with_high=last.is_point)


NOTHING = ValueSet((), (False,))
EVERYTHING = ValueSet((), (True,))


def _cells(cuts: Sequence[Number]) -> list[Cell]:
    """The open intervals that the cuts leave, and the cuts between them, in order."""
    cells = []
    for low, high in itertools.pairwise([None, *cuts, None]):
        if low is not None:
            cells.append(Cell(low, low))
        cells.append(Cell(low, high))
    return cells


def _is_below(left: Number, right: Number, or_equal: bool) -> bool:
    side = reals.sign(right - left)
    return side >= 0 if or_equal else side > 0
