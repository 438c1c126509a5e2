"""A round of play in all the sampled runs at once. Arrays are by run, and actions count from 0."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.games import Game
from symlearn.floating.arrays import Array


class Crowd(Protocol):
    """The agents on one side of a game, in every run."""

    skipped: int  # updates so far in which the rule gave no distribution, and the agent stayed as she was

    def shares(self) -> Array:
        """The mixed strategy or the population's shares, by (action, run)."""

    def play(self, random: Generator) -> Array:
        """A fresh draw from those: the learner's action, or that of the member whom a lone opponent meets."""

    def update(self, played: Array, met: Array, opponent: Array, random: Generator) -> None:
        """Everyone is paid, and revises.

        A learner has `played` against the action that she `met`. A population needs only the `opponent`'s shares.
        """


def play_round(game: Game, crowds: Sequence[Crowd], random: Generator) -> None:
    """Everyone plays an opponent from her own run, is paid, and revises."""
    played = [crowd.play(random) for crowd in crowds]
    met = _opponents_actions(game, crowds, played, random)
    opponents = game.opponents([crowd.shares() for crowd in crowds])
    for crowd, own, theirs, opponent in zip(crowds, played, met, opponents, strict=True):
        crowd.update(own, theirs, opponent, random)


def _opponents_actions(game: Game, crowds: Sequence[Crowd], played: list[Array], random: Generator) -> list[Array]:
    """For each crowd, the action that the one who has played comes up against."""
    if not game.sides[0].written.has_opponent:
        return [np.zeros_like(own) for own in played]
    if len(crowds) == 1:  # in a symmetric game the crowd meets itself
        return [crowds[0].play(random)]
    return played[::-1]
