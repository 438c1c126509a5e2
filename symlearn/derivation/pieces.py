"""A function given piece by piece, and the formulas that may stand for it. Nothing here is trusted."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from symlearn.derivation.quantities import choice_among
from symlearn.language import build
from symlearn.language.syntax import Node

MOST_GUESSES = 4  # values of pieces that are offered for the whole, where every piece has a tie


class Piece(NamedTuple):
    """A value, and the conditions under which the function has it."""

    conditions: tuple[Node, ...]
    value: Node

    @property
    def ties(self) -> int:
        """How many of the conditions are equations."""
        return sum(condition.value == "==" for condition in self.conditions)


def under(conditions: Sequence[Node], pieces: list[Piece]) -> list[Piece]:
    """The pieces with these conditions before their own."""
    return [Piece((*conditions, *piece.conditions), piece.value) for piece in pieces]


def as_one_choice(pieces: list[Piece]) -> Node:
    """The formula "a if … else b if … else c"."""
    return choice_among([(build.conjunction(*piece.conditions), piece.value) for piece in pieces])


def values_for_all(pieces: list[Piece]) -> list[Node]:
    """Values that may serve for every piece. They are those of the pieces with the fewest ties.

    A tie often makes a special case of the value found without it, as 2x − y becomes x where x = y. But if pieces with
    no tie at all have different values, then no one value is likely to serve.
    """
    fewest = min(piece.ties for piece in pieces)
    values = list(dict.fromkeys(piece.value for piece in pieces if piece.ties == fewest))
    most = 1 if fewest == 0 else MOST_GUESSES
    return values if len(values) <= most else []


def joined(pieces: list[Piece]) -> list[Piece]:
    """Joins pieces that have one value, and differ only in the two sides of one condition.

    So v where a > 0 and b > 0, and v where a > 0 and b ≤ 0, become v where a > 0.
    """
    pieces = list(pieces)
    while places := _first_to_join(pieces):
        first_place, second_place = places
        first, second = pieces[first_place], pieces.pop(second_place)
        common = tuple(condition for condition in first.conditions if condition in second.conditions)
        pieces[first_place] = Piece(common, first.value)
    return pieces


def _first_to_join(pieces: list[Piece]) -> tuple[int, int] | None:
    """The places of two pieces that can be joined."""
    for (first_place, first), (second_place, second) in itertools.combinations(enumerate(pieces), 2):
        if first.value == second.value and _are_two_sides(first, second):
            return first_place, second_place
    return None


def _are_two_sides(first: Piece, second: Piece) -> bool:
    if len(first.conditions) != len(second.conditions):
        return False
    only_first = [condition for condition in first.conditions if condition not in second.conditions]
    only_second = [condition for condition in second.conditions if condition not in first.conditions]
    return len(only_first) == len(only_second) == 1 and build.negation(only_first[0]) == only_second[0]
