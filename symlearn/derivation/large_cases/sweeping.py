"""The domain in which a formula runs for many members at once. Its values are rationals, and polynomials over them.

The formula runs for a *generic member*, whose entries are variables. Asked whether y > 1/2, the domain answers for the
first member that is left, and narrows the stretch to those with the same answer. So the value that comes out is right
for the whole stretch, and the next run starts where that stops. max(y − 1/2, 0) takes three runs at most, however
many members there are. A loop over the actions is swept in the same way.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, NoReturn

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.core.deciding import is_rational
from symlearn.core.exact import Allowance, Exact
from symlearn.core.reals import Number, Unsure, sign, total
from symlearn.derivation.large_cases.members import LABEL, Members, Piece, Stretch, TooIntricate
from symlearn.language.interpreter import Undefined, Value, Vector

PAYOFF, FIRST_VECTOR = 1, 2  # the columns after the label
PLAIN_LOOPS = 60  # that may be run action by action. More would mean that some loop is run again for every sweep
NO_SWEEP = (TooIntricate, Unsure, Undefined)  # a run may be for a member that is left out, where nothing is defined
MOST_POWER = 100  # of a polynomial
FEW_RUNS, MEMBERS_PER_RUN = 8, 6  # a sweep may take a few runs, and one more for each so many members


class Generic(NamedTuple):
    """The member that a formula is run for."""

    action: fmpq_mpoly
    payoff: fmpq_mpoly


@dataclass
class Cursor:
    """Where a sweep has got to."""

    members: Members
    stretch: Stretch
    is_ordered: bool = False  # until some question is asked, any column may be chosen to order the members by

    def order_by(self, column: int) -> None:
        if self.is_ordered and column != self.stretch.column:
            raise TooIntricate
        self.stretch, self.is_ordered = self.stretch._replace(column=column), True


class Line(NamedTuple):
    """slope × a column + constant."""

    cursor: Cursor  # of the sweep that has this column
    slope: fmpq
    constant: fmpq


def _irrational(*arguments: Value, **named: Value) -> NoReturn:
    raise TooIntricate


class Sweeping(Exact):
    """Sweeps some draws, each an action with a payoff. `vectors` are all those that the formulas may read.

    All the numbers must be rational. It raises one of `NO_SWEEP` where a sweep does not serve.
    """

    def __init__(self, size: int, vectors: Mapping[str, Sequence[Number]], draws: Sequence[tuple[int, Number]]) -> None:
        super().__init__(size, allowance=Allowance(PLAIN_LOOPS * size))
        self.entries, self.width = vectors, FIRST_VECTOR + len(vectors)
        self.context = fmpq_mpoly_ctx.get(("v", 2 * self.width), "lex")
        self.draws = self._table(draws, first_slot=0)
        self.in_a_loop = self._table([(action, 0) for action in self.actions], first_slot=self.width)
        self.labels = {members: self.context.gen(members.slots[LABEL]) for members in (self.draws, self.in_a_loop)}
        self.cursors: dict[Members, Cursor] = {}  # of the sweeps that are under way
        self.apart: int | None = None  # an action that sweeps leave out, such as the one that was played

    def _table(self, draws: Sequence[tuple[int, Number]], first_slot: int) -> Members:
        actions, payoffs = zip(*draws, strict=True)
        entries = ([vector[action - 1] for action in actions] for vector in self.entries.values())
        return Members([actions, payoffs, *entries], first_slot)

    def vectors(self) -> dict[str, Vector]:
        """The vectors as a scope wants them. At a generic member, an entry is a variable."""
        return {word: partial(self._entry, word, column) for column, word in enumerate(self.entries, FIRST_VECTOR)}

    def _entry(self, word: str, column: int, action: Value) -> Value:
        if type(action) is int:
            return self.entries[word][action - 1]
        return self._variable(self._members_of(action), column)

    def _variable(self, members: Members, column: int) -> fmpq_mpoly:
        """A new object each time. Results are remembered by identity, so none then outlives its stretch."""
        return self.context.gen(members.slots[column])

    def _members_of(self, action: fmpq_mpoly) -> Members:
        """The table whose generic member has this action."""
        for members, label in self.labels.items():
            if action == label:
                return members
        raise TooIntricate

    # Sweeps

    def pieces(self, work: Callable[[Generic], Value]) -> list[Piece]:
        """The value of some work for all the draws, but for those of the action that is `apart`."""
        return self._sweep(self.draws, work)

    def _sweep(self, members: Members, work: Callable[[Generic], Value]) -> list[Piece]:
        cursor = self.cursors[members] = Cursor(members, Stretch(LABEL, 0, members.size))
        found: list[Piece] = []
        try:
            for _ in range(FEW_RUNS + members.size // MEMBERS_PER_RUN):
                value = work(Generic(self._variable(members, LABEL), self._variable(members, PAYOFF)))
                found += [Piece(part, value) for part in members.less_action(cursor.stretch, self.apart)]
                column, _, stop = cursor.stretch
                if stop == members.size:
                    return found
                cursor.stretch = Stretch(column, stop, members.size)
        finally:
            del self.cursors[members]
        raise TooIntricate

    def _as_a_line(self, value: fmpq_mpoly) -> Line:
        """A polynomial as a line in one column, by which its members are ordered from now on."""
        slots = [slot for slot, degree in enumerate(value.degrees()) if degree]
        if len(slots) != 1 or value.total_degree() != 1:
            raise TooIntricate
        table, column = divmod(slots[0], self.width)
        cursor = self.cursors[self.in_a_loop if table else self.draws]
        cursor.order_by(column)
        slope, *constant = value.coeffs()
        return Line(cursor, slope, sum(constant, fmpq(0)))

    # The domain

    def plain(self, value: Value) -> Value:
        is_constant = type(value) is fmpq_mpoly and value.is_constant()
        return value.leading_coefficient() if is_constant else value

    def holds(self, value: Value, signs: frozenset[int]) -> bool:
        value = self.plain(value)
        if type(value) is not fmpq_mpoly:
            return sign(value) in signs
        cursor, slope, constant = self._as_a_line(value)
        cursor.stretch, side = cursor.members.with_one_sign(cursor.stretch, -constant / slope)
        return side * sign(slope) in signs

    def compare(self, relation: str, left: Value, right: Value) -> bool:
        """A generic member is not of the action that is left out of the sweep, so that needs no narrowing."""
        if relation in ("==", "!=") and (self._are_apart(left, right) or self._are_apart(right, left)):
            return relation == "!="
        return super().compare(relation, left, right)

    def _are_apart(self, generic: Value, action: Value) -> bool:
        is_left_out = type(action) is int and action == self.apart
        return is_left_out and type(generic) is fmpq_mpoly and generic in self.labels.values()

    def action(self, value: Value) -> Value:
        """Any polynomial but a generic member's action is refused by the vector that it is given to."""
        return value if type(value) is fmpq_mpoly else super().action(value)

    def divide(self, top: Value, bottom: Value) -> Value:
        return super().divide(top, self._rational(bottom))

    def power(self, base: Value, exponent: Value) -> Value:
        exponent = self._rational(exponent)
        if type(base) is fmpq_mpoly and exponent.denominator == 1 and 0 <= exponent <= MOST_POWER:
            return base ** int(exponent)
        return super().power(self._rational(base), exponent)

    def _rational(self, value: Value) -> Number:
        value = self.plain(value)
        if not is_rational(value):
            raise TooIntricate
        return value

    exp = log = radical = root = staticmethod(_irrational)

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        """A loop that cannot be swept, or stands in one that is being swept, is run action by action."""
        if kind in ("sum", "max", "min") and self.in_a_loop not in self.cursors:
            with suppress(TooIntricate):
                return self._swept_loop(kind, body, condition)
        return super().loop(kind, body, condition)

    def _swept_loop(self, kind: str, body: Vector, condition: Vector | None) -> Value:
        def term(action: Value) -> Value:
            """None for an action that does not pass the filter."""
            return self.plain(body(action)) if condition is None or condition(action) else None

        def generic_term(member: Generic) -> Value:
            value = term(member.action)
            if kind != "sum" and type(value) is fmpq_mpoly:
                self._as_a_line(value)  # so its extremes are at the ends of the stretch
            return value

        pieces = [piece for piece in self._sweep(self.in_a_loop, generic_term) if piece.value is not None]
        # The sweep left out the action that is apart, so it gets a term of its own. The loop's value is then the same
        # whichever action that is, and may be remembered.
        left_out = None if self.apart is None else term(self.apart)
        values = [] if left_out is None else [left_out]
        if kind == "sum":
            return total([*values, *map(self.in_a_loop.sum_over, pieces)])
        values += [end for piece in pieces for end in self.in_a_loop.at_the_ends(piece)]
        if not values:
            raise TooIntricate
        return self.function(kind, *values)
