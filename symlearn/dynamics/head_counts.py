"""Who plays what in a finite population's runs."""

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.distributions import draw_from
from symlearn.dynamics.games import Settings
from symlearn.dynamics.players import Player
from symlearn.floating.arrays import Array, listing


class HeadCounts:
    """All of a `Crowd` but its `update`, for one finite population in each run."""

    def __init__(self, head_counts: Array, runs: int) -> None:
        self.counts = np.repeat(head_counts[:, None], runs, axis=1)  # by (action, run)
        self.individuals = head_counts.sum()
        self.skipped = 0

    def shares(self) -> Array:
        return self.counts / self.individuals

    def play(self, random: Generator) -> Array:
        return draw_from(self.shares(), random)


def first_head_counts(player: Player, settings: Settings, notes: list[str]) -> Array:
    """The head counts nearest to the first shares. A note says so if they are noticeably off."""
    shares, individuals = player.start.shares[:, 0], settings["individuals"]
    counts = _nearest(shares, individuals)
    unnoticed = 0.01 if player.side.start is None else 1e-9  # nobody asked for the default's exact thirds
    if settings["runs"] and abs(counts / individuals - shares).max() > unnoticed:
        notes.append(f"the runs start with {listing(counts)} individuals, the nearest to the shares {listing(shares)}")
    return counts


def _nearest(shares: Array, individuals: int) -> Array:
    """The whole numbers nearest to these shares, by largest remainders."""
    quotas = shares * individuals
    counts = np.floor(quotas).astype(int)
    largest_remainder_first = np.argsort(counts - quotas, kind="stable")
    left_over = individuals - counts.sum()
    counts[largest_remainder_first[:left_over]] += 1
    return counts
