"""A bandit, a symmetric game or a game of two populations, as arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from symlearn.dynamics.arrays import Array, Lotteries
from symlearn.records.cases import Entry

ROUNDING = 1e-9  # in probabilities that should sum to 1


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

    def describe(self, action: int, payoff: float) -> str:
        """A draw in words. The action counts from 1."""
        return f"{self.labels[action - 1]} paying {payoff:.6g}"


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """Made by `load_game`. Its kind is "bandit", "symmetric game" or "two-population game"."""

    name: str
    kind: str
    sides: tuple[Side, ...]
    settings: Mapping[str, int]
    file: Path | None = None  # where it was loaded from, which no output may replace

    def opponents(self, shares: list[Array]) -> list[Array]:
        """The shares that each population plays against, given their own, by (action, point)."""
        if self.kind == "bandit":
            points = shares[0].shape[1]
            return [np.ones((1, points))]
        return shares[::-1]  # in a symmetric game, the one population plays itself

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r} with {' × '.join(str(side.size) for side in self.sides)} actions>"
