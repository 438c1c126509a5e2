"""A bandit, a symmetric game or a game of two populations, as arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.distributions import draw
from symlearn.errors import InputError
from symlearn.floating.arrays import Array, listing, value_of
from symlearn.floating.shares import InShares
from symlearn.records.cases import Entry
from symlearn.records.payoffs import SHARES, Payoffs

ROUNDING = 1e-9  # in probabilities that should sum to 1, and in a payoff as a fraction of its range
Settings = Mapping[str, Any]  # of a simulation: whole numbers, but for `dt`


class PayoffRange(NamedTuple):
    """The payoffs that a rule is for."""

    low: float
    high: float
    ends_only: bool  # it is for these two payoffs, and for none between them

    def holds(self, paid: Array) -> Array:
        """Whether each payoff is one of them, but for rounding."""
        slack = ROUNDING * (self.high - self.low) + 4 * np.spacing(abs(paid))
        if self.ends_only:
            return (abs(paid - self.low) <= slack) | (abs(paid - self.high) <= slack)
        return (self.low - slack <= paid) & (paid <= self.high + slack)

    def __str__(self) -> str:
        ends = f"{self.low:.10g}, {self.high:.10g}"
        return f"{{{ends}}}" if self.ends_only else f"[{ends}]"


@dataclass(frozen=True, eq=False, repr=False)
class Side:
    """What one population can do and earn. In a bandit the opponent has one action.

    What it plays against is called the `opponent`: that one's shares, by (action, point). Where payoffs depend on the
    shares, the `opponent` is those payoffs themselves, and the tables are those of a bandit that pays nothing.
    """

    key: str  # what its keys start with in the file: nothing, or "second."
    labels: tuple[str, ...]
    written: Payoffs
    start: Array | None  # by action
    state: Mapping[str, Entry]
    parameters: Mapping[str, Entry]
    required_range: PayoffRange | None = None  # of payoffs that depend on the shares, once a rule is seated here

    @property
    def size(self) -> int:
        return len(self.labels)

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        if self.written.by_shares:
            return np.zeros((self.size, 1)), np.ones((self.size, 1, 1))
        return _tabulated(self.written)

    @property
    def payoffs(self) -> Array:
        """By (action, outcome). An action with few outcomes repeats one with no chance."""
        return self._tables[0]

    @property
    def chances(self) -> Array:
        """By (action, outcome, the opponent's action)."""
        return self._tables[1]

    @property
    def most_outcomes(self) -> int:
        """The largest number of payoffs that one action can bring."""
        return self.payoffs.shape[1]

    @cached_property
    def means(self) -> Array:
        """The expected payoffs, by (action, the opponent's action)."""
        return np.einsum("ao,aob->ab", self.payoffs, self.chances)

    def means_against(self, opponent: Array) -> Array:
        """The expected payoffs, by (action, point)."""
        return opponent if self.written.by_shares else self.means @ opponent

    @cached_property
    def _formulas(self) -> Callable[[int], InShares]:
        """By the number of actions of the larger population."""
        return cache(partial(InShares, self.written.amounts, n=self.size))

    def paid_at(self, shares: list[Array]) -> Array:
        """Payoffs that depend on the shares, by (action, point), given every population's."""
        paid = self._formulas(max(map(len, shares))).at(shares)
        if not np.isfinite(paid).all():
            action, point = np.argwhere(~np.isfinite(paid))[0]
            raise InputError(f"it is undefined at {_point_in_words(shares, point)}", self._key_of_payoff(action))
        self._require_in_range(paid, shares)
        return paid

    def _require_in_range(self, paid: Array, shares: list[Array]) -> None:
        """The rule was fitted to these payoffs on a grid only, so each is checked as it is paid.

        Outside its range the rule is not known to be valid.
        """
        if self.required_range is None:
            return
        outside = ~self.required_range.holds(paid)
        if outside.any():
            action, point = np.argwhere(outside)[0]
            raise InputError(
                f"the rule would see {paid[action, point]:.10g} at {_point_in_words(shares, point)}, outside the "
                f"{self.required_range} that held this payoff on a grid: give the rule a range of `payoffs` that "
                "holds all of the game's, or scale the game's formulas into its range, and do not use --rescale",
                self._key_of_payoff(action),
            )

    def _key_of_payoff(self, action: int) -> str:
        return f"{self.key}payoffs[{action + 1}]"

    def to_meet(self, opponent: Array) -> Array:
        """The chance of meeting each of the opponent's actions, by (action, point)."""
        return np.ones_like(opponent[:1]) if self.written.by_shares else opponent

    def chances_against(self, opponent: Array) -> Array:
        """The chances of the `payoffs` in the bandit that the opponent makes, by (action, outcome, point)."""
        return self.chances @ self.to_meet(opponent)

    def every_draw(self) -> tuple[Array, Array]:
        """The action, counted from 1, and the payoff of each entry of `payoffs`, row by row."""
        actions = np.repeat(np.arange(1, self.size + 1), self.most_outcomes)
        return actions, self.payoffs.ravel()

    @cached_property
    def possible_draws(self) -> Array:
        """The places in `every_draw` of all but the spare outcomes."""
        return np.flatnonzero(self.chances.any(axis=2))

    @cached_property
    def actions_of_draws(self) -> Array:
        """The action, counted from 0, of each of the `possible_draws`."""
        return self.possible_draws // self.most_outcomes

    def chances_of_draws(self, shares: Array, opponent: Array) -> Array:
        """How likely each of `every_draw` is for one who plays by these shares, by (draw, point)."""
        return (shares[:, None] * self.chances_against(opponent)).reshape(self.payoffs.size, -1)

    def draw_outcomes(self, own: Array, met: Array, random: Generator) -> Array:
        """Draws which of its payoffs each action brings against the action that it met. All count from 0."""
        return draw(self._cumulative_chances[:, own, met], random)

    @cached_property
    def _cumulative_chances(self) -> Array:
        """By (outcome, action, the opponent's action)."""
        return self.chances.swapaxes(0, 1).cumsum(axis=0)

    def describe(self, action: int, payoff: float) -> str:
        """A draw in words. The action counts from 1."""
        return f"{self.labels[action - 1]} paying {payoff:.6g}"

    def __repr__(self) -> str:
        return f"<Side with the actions {self.labels}>"


def _point_in_words(shares: list[Array], point: int) -> str:
    return ", ".join(f"{word} = {listing(own[:, point])}" for word, own in zip(SHARES, shares, strict=False))


def _tabulated(written: Payoffs) -> tuple[Array, Array]:
    """The payoffs and their chances, laid out as in `Side`. Equal payoffs are merged."""
    rows = written.rows
    supports = [sorted({value_of(payoff) for lottery in row for payoff, _ in lottery}) for row in rows]
    payoffs = np.empty((len(rows), max(map(len, supports))))
    chances = np.zeros((*payoffs.shape, len(rows[0])))
    for action, (row, support) in enumerate(zip(rows, supports, strict=True)):
        payoffs[action] = support[0]  # spare outcomes repeat a real payoff, at which the rule must be defined anyway
        payoffs[action, : len(support)] = support
        for met, lottery in enumerate(row):
            for payoff, chance in lottery:
                chances[action, support.index(value_of(payoff)), met] += value_of(chance)
    return payoffs, chances / chances.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """Made by `load_game`. Its kind is "bandit", "symmetric game", "population game" or "two-population game"."""

    name: str
    kind: str
    sides: tuple[Side, ...]
    settings: Settings
    file: Path | None = None  # where it was loaded from, which no output may replace

    def opponents(self, shares: list[Array]) -> list[Array]:
        """What each population plays against, as `Side` explains, given their shares by (action, point)."""
        if self.sides[0].written.by_shares:
            return [side.paid_at(shares) for side in self.sides]
        if self.kind == "bandit":
            points = shares[0].shape[1]
            return [np.ones((1, points))]
        return shares[::-1]  # in a symmetric game, the one population plays itself

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r} with {' × '.join(str(side.size) for side in self.sides)} actions>"
