"""Subsets of the real line that are finite unions of intervals with exact ends."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symlearn.core import reals
from symlearn.core.reals import Number

Cell = tuple[Number | None, Number | None]  # an open interval, or a point as the same object twice


@dataclass(frozen=True)
class Line:
    """A subset of the reals: ascending cuts, and whether it holds each open interval and each cut, in order."""

    cuts: tuple[Number, ...] = ()
    inside: tuple[bool, ...] = (False,)

    @staticmethod
    def where(cuts: list[Number], test: Callable[[Cell], bool]) -> Line:
        inside = list(map(test, _cells(cuts)))
        kept = [k for k in range(len(cuts)) if len({*inside[2 * k : 2 * k + 3]}) > 1]
        return Line(
            tuple(cuts[k] for k in kept), (inside[0], *(v for k in kept for v in inside[2 * k + 1 : 2 * k + 3]))
        )

    def __contains__(self, value: Number) -> bool:
        return self.inside[sum(1 + reals.sign(value - cut) for cut in self.cuts)]

    def combined(self, other: Line, rule: Callable[[bool, bool], bool]) -> Line:
        cuts = reals.ascending([*self.cuts, *other.cuts])
        return Line.where(cuts, lambda cell: rule(sample(cell) in self, sample(cell) in other))

    def __or__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a or b)

    def __and__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a and b)

    def __sub__(self, other: Line) -> Line:
        return self.combined(other, lambda a, b: a and not b)

    def __bool__(self) -> bool:
        return any(self.inside)

    def pieces(self) -> Iterator[tuple[Number | None, Number | None, bool, bool]]:
        """The maximal intervals, as (low, high, whether low is in, whether high is in)."""
        cells = list(enumerate(_cells(list(self.cuts))))
        for inside, run in itertools.groupby(cells, lambda cell: self.inside[cell[0]]):
            members = list(run)
            (first, (low, _)), (last, (_, high)) = members[0], members[-1]
            if inside:
                yield low, high, first % 2 == 1, last % 2 == 1

    @staticmethod
    def of(low: Number | None, high: Number | None, with_low: bool, with_high: bool) -> Line:
        def test(cell: Cell) -> bool:
            above = low is None or reals.sign(sample(cell) - low) >= (not with_low)
            return above and (high is None or reals.sign(high - sample(cell)) >= (not with_high))

        return Line.where(reals.ascending(end for end in (low, high) if end is not None), test)


EVERYTHING = Line((), (True,))


def _cells(cuts: list[Number]) -> list[Cell]:
    ends = [None, *cuts, None]
    return [cell for low, high in itertools.pairwise(ends) for cell in ((low, low), (low, high))][1:]


def is_point(cell: Cell) -> bool:
    return cell[0] is cell[1] is not None


def sample(cell: Cell) -> Number:
    return cell[0] if is_point(cell) else reals.between(*cell)
