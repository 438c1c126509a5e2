"""Sampled runs of the rule itself, all at once. Arrays are by (individual, run), and actions count from 0."""

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.arrays import Array
from symlearn.dynamics.games import Game, Side
from symlearn.dynamics.players import Player
from symlearn.dynamics.responses import imitation_table, learn


def _draw(cumulative: Array, random: Generator) -> Array:
    """One index along the first axis, for each place along the others."""
    return (random.random(cumulative.shape[1:]) >= cumulative[:-1]).sum(axis=0)


class Learners:
    """One learner in each run."""

    def __init__(self, player: Player, runs: int) -> None:
        self.player, self.skipped = player, 0
        self.state = {name: np.repeat(value, runs, axis=-1) for name, value in player.start.items()}

    def shares(self) -> Array:
        return self.state["sigma"]

    def play(self, random: Generator) -> Array:
        return self.meet(1, random)

    def meet(self, count: int, random: Generator) -> Array:
        """The actions that this many opponents come up against, independently."""
        cumulative = self.shares().cumsum(axis=0)
        return _draw(np.broadcast_to(cumulative[:, None], (len(cumulative), count, cumulative.shape[1])), random)

    def update(self, played: Array, outcome: Array, random: Generator) -> None:
        paid = self.player.side.payoffs[played[0], outcome[0]]
        self.state, skipped = learn(self.player, self.state, played[0] + 1, paid)
        self.skipped += skipped


class Populations:
    """One finite population in each run. Everyone samples others at random, and all revise at once."""

    skipped = 0

    def __init__(self, player: Player, runs: int, individuals: int) -> None:
        self.player, self.cumulative = player, imitation_table(player).cumsum(axis=0)
        members = np.repeat(np.arange(player.side.size), head_counts(player.start["sigma"][:, 0], individuals))
        self.actions = np.repeat(members[:, None], runs, axis=1)

    def shares(self) -> Array:
        return np.array([(self.actions == action).mean(axis=0) for action in range(self.player.side.size)])

    def play(self, random: Generator) -> Array:
        return self.actions

    def meet(self, count: int, random: Generator) -> Array:
        individuals, runs = self.actions.shape
        return self.actions[random.integers(individuals, size=(count, runs)), np.arange(runs)]

    def update(self, played: Array, outcome: Array, random: Generator) -> None:
        seen, count = played * self.player.side.payoffs.shape[1] + outcome, len(played)
        gaps = [random.integers(1, count, played.shape)]  # how far along a ring each sample stands
        if self.player.rule.model.observes.peers == 2:
            second = random.integers(1, count - 1, played.shape)
            gaps.append(second + (second >= gaps[0]))
        samples = [np.take_along_axis(seen, (np.arange(count)[:, None] + gap) % count, axis=0) for gap in gaps]
        self.actions = _draw(self.cumulative[:, seen, *samples], random)


def head_counts(shares: Array, individuals: int) -> Array:
    """The whole numbers nearest to these shares, by largest remainders."""
    counts = np.floor(shares * individuals).astype(int)
    counts[np.argsort(counts - shares * individuals, kind="stable")[: individuals - counts.sum()]] += 1
    return counts


def play_round(game: Game, crowds: list[Learners | Populations], random: Generator) -> None:
    """Everyone plays an opponent from her own run, is paid, and revises."""
    played = [crowd.play(random) for crowd in crowds]
    if game.kind == "bandit":
        met = [np.zeros_like(played[0])]
    elif len(crowds) == 2 and all(isinstance(crowd, Learners) for crowd in crowds):
        met = played[::-1]
    else:
        met = [other.meet(len(own), random) for own, other in zip(played, crowds[::-1], strict=True)]
    for crowd, own, theirs in zip(crowds, played, met, strict=True):
        crowd.update(own, _outcome(crowd.player.side, own, theirs, random), random)


def _outcome(side: Side, own: Array, met: Array, random: Generator) -> Array:
    return _draw(side.chances.swapaxes(0, 1).cumsum(axis=0)[:, own, met], random)
