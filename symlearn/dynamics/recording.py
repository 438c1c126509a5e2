"""Keeps the shares and payoffs of a simulation's paths at the recorded steps."""

import numpy as np

from symlearn.dynamics.games import Game
from symlearn.dynamics.records import History, Series
from symlearn.floating.arrays import Array

AT_ONCE = 2**16  # about so many numbers wait for their payoffs, which are cheaper to work out for many steps together


class Paths:
    """What is kept of one population: the path with no noise, the mean of the runs, and the first `kept` runs."""

    def __init__(self, rows: int, size: int, runs: int, kept: int) -> None:
        self.has_runs, self.kept = runs > 0, kept
        self.shares = np.zeros((2 + kept, rows, size))  # by (path, recorded step, action), in the order above
        self.payoff = np.zeros((2 + kept, rows))

    def fill(self, rows: slice, shares: Array, payoff: Array) -> None:
        """Shares are by (path, row, action), and payoffs by (path, row). Path 0 has no noise, and the rest are runs."""
        for table, values in ((self.shares, shares), (self.payoff, payoff)):
            table[0, rows] = values[0]
            if self.has_runs:
                table[1, rows] = values[1:].mean(axis=0)
            table[2:, rows] = values[1 : 1 + self.kept]

    def history(self, rule: str, actions: tuple[str, ...], along_f: bool, is_estimate: bool) -> History:
        shares, payoff = self.shares, self.payoff
        mean = Series("mean", shares[1], payoff[1]) if self.has_runs else None
        return History(rule, actions, shares[0], shares[2:], payoff[0], payoff[2:], along_f, is_estimate, mean)


class Recording:
    """The `Paths` of every population. Payoffs are those of the game as it was `written`, before any rescaling."""

    def __init__(self, written: Game, rows: int, runs: int, kept: int) -> None:
        self.game, self.rows = written, rows
        self.paths = [Paths(rows, side.size, runs, kept) for side in written.sides]
        self._filled = 0
        self._waiting: list[list[Array]] = []

    def add(self, shares: list[Array]) -> None:
        """Records the next row: each population's shares by (action, path), where path 0 has no noise."""
        self._waiting.append(shares)
        is_last = self._filled + len(self._waiting) == self.rows
        if is_last or len(self._waiting) * shares[0].size >= AT_ONCE:
            self._fill_in()

    def _fill_in(self) -> None:
        rows = slice(self._filled, self._filled + len(self._waiting))
        blocks = [np.stack(own, axis=2) for own in zip(*self._waiting, strict=True)]  # by (action, path, row)
        opponents = self.game.opponents([block.reshape(len(block), -1) for block in blocks])
        for paths, side, block, opponent in zip(self.paths, self.game.sides, blocks, opponents, strict=True):
            payoff = (block * side.means_against(opponent).reshape(block.shape)).sum(axis=0)
            paths.fill(rows, block.transpose(1, 2, 0), payoff)
        self._filled, self._waiting = rows.stop, []
