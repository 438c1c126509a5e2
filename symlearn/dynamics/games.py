"""A bandit, a symmetric game or a game of two populations, as arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.arrays import Array, Lotteries
from symlearn.dynamics.distributions import draw
from symlearn.records.cases import Entry

ROUNDING = 1e-9  # in probabilities that should sum to 1
Settings = Mapping[str, Any]  # of a simulation: whole numbers, but for `dt`


@dataclass(frozen=True, eq=False)
class Side:
    """What one population can do and earn. In a bandit the opponent has one action."""

    key: str  # what its keys start with in the file: nothing, or "second."
    labels: tuple[str, ...]
    payoffs: Array  # by (action, outcome); an action with few outcomes repeats one with no chance
    chances: Array  # by (action, outcome, the opponent's action)
    start: Array | None  # by action
    state: Mapping[str, Entry]
    parameters: Mapping[str, Entry]

    @property
    def size(self) -> int:
        return len(self.labels)

    @property
    def most_outcomes(self) -> int:
        """The largest number of payoffs that one action can bring."""
        return self.payoffs.shape[1]

    @cached_property
    def means(self) -> Array:
        """The expected payoffs, by (action, the opponent's action)."""
        return np.einsum("ao,aob->ab", self.payoffs, self.chances)

    def facing(self, opponent: Array) -> Lotteries:
        """The bandit that the opponent's shares make, at each point."""
        return Lotteries(self.payoffs, self.chances @ opponent)

    def every_draw(self) -> tuple[Array, Array]:
        """The action, counted from 1, and the payoff of each entry of `payoffs`, row by row."""
        actions = np.repeat(np.arange(1, self.size + 1), self.most_outcomes)
        return actions, self.payoffs.ravel()

    @cached_property
    def possible_draws(self) -> Array:
        """The places in `every_draw` of all but the spare outcomes."""
        return np.flatnonzero(self.chances.any(axis=2))

    @cached_property
    def places_of_draws(self) -> Array:
        """The place in `possible_draws` of each (action, outcome). A spare outcome gets its action's last."""
        return self.chances.any(axis=2).cumsum().reshape(self.payoffs.shape) - 1

    def chances_of_draws(self, shares: Array, opponent: Array) -> Array:
        """How likely each of `every_draw` is for one who plays by these shares, by (draw, point)."""
        return (shares[:, None] * self.facing(opponent).chances).reshape(self.payoffs.size, -1)

    def draw_outcomes(self, own: Array, met: Array, random: Generator) -> Array:
        """Draws which of its payoffs each action brings against the action that it met. All count from 0."""
        cumulative = self.chances.swapaxes(0, 1).cumsum(axis=0)  # by (outcome, action, the opponent's action)
        return draw(cumulative[:, own, met], random)

    def describe(self, action: int, payoff: float) -> str:
        """A draw in words. The action counts from 1."""
        return f"{self.labels[action - 1]} paying {payoff:.6g}"


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """Made by `load_game`. Its kind is "bandit", "symmetric game" or "two-population game"."""

    name: str
    kind: str
    sides: tuple[Side, ...]
    settings: Settings
    file: Path | None = None  # where it was loaded from, which no output may replace

    def opponents(self, shares: list[Array]) -> list[Array]:
        """The shares that each population plays against, given their own, by (action, point)."""
        if self.kind == "bandit":
            points = shares[0].shape[1]
            return [np.ones((1, points))]
        return shares[::-1]  # in a symmetric game, the one population plays itself

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r} with {' × '.join(str(side.size) for side in self.sides)} actions>"
