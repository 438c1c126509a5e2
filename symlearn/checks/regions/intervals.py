"""Subsets of the real line that are finite unions of intervals with exact ends."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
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

    def sample(self) -> Number:
        """A plain number in the cell."""
        return self.low if self.is_point else reals.between(self.low, self.high)


class Piece(NamedTuple):
    """An interval, and whether each end is in it."""

    low: Number | None
    high: Number | None
    with_low: bool
    with_high: bool

    @property
    def interior(self) -> Cell:
        """The piece without its ends, unless it is a point."""
        return Cell(self.low, self.high)

    @property
    def is_point(self) -> bool:
        return self.interior.is_point

    @property
    def line(self) -> Line:
        return Line.of(*self)


@dataclass(frozen=True)
class Line:
    """A subset of the reals: ascending cuts, and whether it holds each open interval and each cut, in order."""

    cuts: tuple[Number, ...] = ()
    inside: tuple[bool, ...] = (False,)

    @staticmethod
    def where(cuts: list[Number], test: Callable[[Cell], bool]) -> Line:
        """The cells that pass the test. A cut is dropped if the answer is the same on it and on both sides."""
        answers = list(map(test, _cells(cuts)))
        kept, inside = [], [answers[0]]
        for cut, on, after in zip(cuts, answers[1::2], answers[2::2], strict=True):
            before = inside[-1]
            if not before == on == after:
                kept.append(cut)
                inside += [on, after]
        return Line(tuple(kept), tuple(inside))

    def __contains__(self, value: Number) -> bool:
        # Each cut below the value puts it two cells further on, and a cut that it equals one.
        return self.inside[sum(1 + reals.sign(value - cut) for cut in self.cuts)]

    def combined(self, other: Line, rule: Callable[[bool, bool], bool]) -> Line:
        cuts = reals.ascending([*self.cuts, *other.cuts])
        return Line.where(cuts, lambda cell: rule(cell.sample() in self, cell.sample() in other))

    def __or__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a or b)

    def __and__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a and b)

    def __sub__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a and not b)

    def __bool__(self) -> bool:
        return any(self.inside)

    def pieces(self) -> Iterator[Piece]:
        """The maximal intervals, in ascending order."""
        cells = zip(self.inside, _cells(list(self.cuts)), strict=True)
        for inside, run in itertools.groupby(cells, key=itemgetter(0)):
            if inside:
                members = [cell for _, cell in run]
                first, last = members[0], members[-1]
                yield Piece(first.low, last.high, first.is_point, last.is_point)

    @staticmethod
    def of(low: Number | None, high: Number | None, with_low: bool, with_high: bool) -> Line:
        """One interval."""

        def test(cell: Cell) -> bool:
            value = cell.sample()
            if low is not None and not _is_below(low, value, or_equal=with_low):
                return False
            return high is None or _is_below(value, high, or_equal=with_high)

        return Line.where(reals.ascending(end for end in (low, high) if end is not None), test)


EVERYTHING = Line((), (True,))


def _cells(cuts: list[Number]) -> list[Cell]:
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
