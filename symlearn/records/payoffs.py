"""What one population of a game is paid, exactly as it was written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symlearn.language import build
from symlearn.language.syntax import Node
from symlearn.records.cases import Entry
from symlearn.rules.rule import Rule

SHARES = ("p", "q")  # the names of the first population's shares, and of the second's
Lottery = tuple[tuple[Node, Node], ...]  # each payoff, with its probability


@dataclass(frozen=True)
class Payoffs:
    """A lottery for each action against each of the opponent's. With one column there is no opponent to meet.

    That is a bandit, or else a game whose payoffs are `by_shares`: each action then pays one formula in `SHARES`.
    """

    rows: tuple[tuple[Lottery, ...], ...]
    by_shares: bool = False

    @property
    def has_opponent(self) -> bool:
        return len(self.rows[0]) > 1

    @property
    def amounts(self) -> list[Node]:
        """Every payoff, row by row."""
        return [payoff for row in self.rows for lottery in row for payoff, _ in lottery]

    def mapped(self, slope: Node, shift: Node) -> Payoffs:
        """The same, with slope × x + shift for each payoff x."""

        def moved(lottery: Lottery) -> Lottery:
            return tuple((build.add(build.mul(slope, payoff), shift), chance) for payoff, chance in lottery)

        return Payoffs(tuple(tuple(map(moved, row)) for row in self.rows), self.by_shares)


@dataclass(frozen=True)
class Seat:
    """One population of a game, with its rule."""

    rule: Rule  # with all its parameters set, but for those in `lists`
    lists: Mapping[str, Entry]  # the values of those that differ from action to action
    payoffs: Payoffs
