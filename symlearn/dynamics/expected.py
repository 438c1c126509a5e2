"""The expected motion: steps with no noise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.games import Game
from symlearn.dynamics.players import Player, State
from symlearn.errors import InputError
from symlearn.floating.arrays import Array, listing, quietly
from symlearn.input_limits import SimulationLimits as limits


class Move(NamedTuple):
    """Where one expected step leads."""

    state: State
    skipped: int = 0  # observations with no valid response, at states that the rule's claims do not cover
    along_f: bool = True  # whether the shares changed by f


@dataclass(frozen=True, eq=False, repr=False)
class Flow:
    """How one population moves."""

    player: Player
    step: Callable[[State, Array, Generator], Move]  # against the opponent's shares; only an estimate draws anything
    width: int = 1  # about how many numbers a step takes for each point, where that can be large
    is_estimate: bool = False  # a step is the mean over some random observations, and not over all
    tangent: Callable[[Array, Array], Array] | None = None  # in continuous time, f at the shares, times a step's length

    def arrows(self, shares: Array, opponent: Array, random: Generator) -> Array:
        """The motion at these points, for a rule with no other state."""
        if self.tangent:
            return self.tangent(shares, opponent)
        return self.step(State(shares), opponent, random).state.shares - shares

    def __repr__(self) -> str:
        return f"<Flow of {self.player.rule.name!r}>"


def estimating(seed: int) -> Generator:
    """The random numbers of an estimated motion. They are not the runs', so that neither depends on the other."""
    return np.random.default_rng([seed, 1])


def advance(game: Game, flows: Sequence[Flow], states: list[State], random: Generator) -> list[Move]:
    """One step of every population, at the same time."""
    opponents = game.opponents([state.shares for state in states])
    return [flow.step(state, theirs, random) for flow, state, theirs in zip(flows, states, opponents, strict=True)]


@quietly
def arrows_at(
    game: Game, flows: Sequence[Flow], points: list[Array], random: Generator
) -> tuple[list[Array], list[Array]]:
    """Those of the points that the rules' assumptions allow, and the motion at each. All are lists by population."""
    allowed = np.all([flow.player.assumes(State(shares)) for flow, shares in zip(flows, points, strict=True)], axis=0)
    points = [shares[:, allowed] for shares in points]
    if not allowed.any():
        return points, points
    motions = []
    for flow, shares, opponent in zip(flows, points, game.opponents(points), strict=True):
        at_once = max(1, limits.RESPONSES // flow.width)
        batches = [slice(first, first + at_once) for first in range(0, shares.shape[1], at_once)]
        motions.append(np.hstack([flow.arrows(shares[:, batch], opponent[:, batch], random) for batch in batches]))
    return points, motions


def require_defined(tomorrow: Array, state: State) -> None:
    """Refuses tomorrow's shares unless all are finite, and names the first point of today's state that is at fault."""
    undefined = ~np.isfinite(tomorrow).all(axis=0)
    if undefined.any():
        where = listing(state.shares[:, undefined.argmax()])
        raise InputError(f"the expected motion from {where} is undefined, or too large for floating point")
