"""A table of many members, such as the actions or the draws, and the stretches into which a formula divides them.

Each column of the table is a variable of a polynomial. Sorted by one column, the members at which a linear condition
on that column has one answer stand together, as a *stretch*.
"""

from __future__ import annotations

import itertools
import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core.reals import Number, sign, total
from symlearn.language.interpreter import Value

LABEL = 0  # the first column has each member's action


class TooIntricate(Exception):
    """The formula is no polynomial on each stretch, or has so many stretches that nothing is saved."""


class Stretch(NamedTuple):
    """The members from place `start` up to, but not including, `stop`, in the order of one column."""

    column: int
    start: int
    stop: int


class Piece(NamedTuple):
    """A stretch, and the formula's value there: a rational, or a polynomial in the columns."""

    stretch: Stretch
    value: Value


class Order:
    """The members, sorted by one column."""

    def __init__(self, column: Sequence[Number], actions: Sequence[int]) -> None:
        self.members = sorted(range(len(column)), key=column.__getitem__)
        self.keys = [column[member] for member in self.members]
        self.places: dict[int, list[int]] = defaultdict(list)  # of each action's members, ascending
        for place, member in enumerate(self.members):
            self.places[actions[member]].append(place)


class Members:
    """The table. Its columns are the variables from `first_slot` on, of polynomials that may have others."""

    def __init__(self, columns: Sequence[Sequence[Number]], first_slot: int) -> None:
        self.columns, self.size = columns, len(columns[LABEL])
        self.slots = range(first_slot, first_slot + len(columns))
        self.orders = [Order(column, columns[LABEL]) for column in columns]
        self._running_totals: dict[tuple[int, tuple[int, ...]], list[Number]] = {}

    def less_action(self, stretch: Stretch, action: int | None) -> Iterator[Stretch]:
        """The stretches that are left, once the members of one action are taken out."""
        column, start, stop = stretch
        places = self.orders[column].places[action] if action else ()
        for gap in [*(place for place in places if start <= place < stop), stop]:
            if start < gap:
                yield Stretch(column, start, gap)
            start = gap + 1

    def with_one_sign(self, stretch: Stretch, threshold: fmpq) -> tuple[Stretch, int]:
        """The sign of the first member's entry less the threshold, and the part of the stretch that has that sign."""
        keys, (column, start, stop) = self.orders[stretch.column].keys, stretch
        side = sign(keys[start] - threshold)
        if side < 0:
            stop = bisect_left(keys, threshold, start, stop)
        elif side == 0:
            stop = bisect_right(keys, threshold, start, stop)
        return Stretch(column, start, stop), side

    def value_at(self, value: Value, member: int) -> Number:
        if not isinstance(value, fmpq_mpoly):
            return value
        row = [column[member] for column in self.columns]
        return total(coefficient * _monomial(row, powers) for powers, coefficient in self._terms(value))

    def _terms(self, value: fmpq_mpoly) -> Iterator[tuple[tuple[int, ...], fmpq]]:
        """Each monomial's powers of the columns, with its coefficient."""
        for powers, coefficient in value.terms():
            own = tuple(map(int, powers[self.slots.start : self.slots.stop]))
            if sum(own) != sum(powers):  # it reads the generic member of another table too, so it is no number
                raise TooIntricate
            yield own, coefficient

    def sum_over(self, piece: Piece) -> Number:
        """The sum of the value over the stretch, from the running total of each monomial."""
        (column, start, stop), value = piece
        if not isinstance(value, fmpq_mpoly):
            return value * (stop - start)
        terms = ((coefficient, self._running_total(column, powers)) for powers, coefficient in self._terms(value))
        return total(coefficient * (totals[stop] - totals[start]) for coefficient, totals in terms)

    def _running_total(self, column: int, powers: tuple[int, ...]) -> list[Number]:
        if (column, powers) not in self._running_totals:
            rows = ([each[member] for each in self.columns] for member in self.orders[column].members)
            totals = itertools.accumulate((_monomial(row, powers) for row in rows), initial=0)
            self._running_totals[column, powers] = list(totals)
        return self._running_totals[column, powers]

    def at_the_ends(self, piece: Piece) -> list[Number]:
        """The value at the first member and at the last."""
        (column, start, stop), value = piece
        members = self.orders[column].members
        return [self.value_at(value, members[start]), self.value_at(value, members[stop - 1])]

    def added_up(self, pieces: Iterable[Piece]) -> list[Number]:
        """For each member, the sum of the values of the pieces that hold it.

        A value is added where its stretch starts, and taken off where that stops, so a long one costs no more.
        """
        steps: dict[int, list[Value]] = defaultdict(lambda: [0] * (self.size + 1))
        for (column, start, stop), value in pieces:
            steps[column][start] += value
            steps[column][stop] -= value
        sums: list[Number] = [0] * self.size
        for column, in_order in steps.items():
            for member, value in zip(self.orders[column].members, itertools.accumulate(in_order), strict=False):
                sums[member] += self.value_at(value, member)
        return sums


def _monomial(row: Sequence[Number], powers: Sequence[int]) -> Number:
    return math.prod(entry**power for entry, power in zip(row, powers, strict=True) if power)
