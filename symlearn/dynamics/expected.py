"""The expected motion: the derived closed form of f, and the mean update of any other state."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symlearn.dynamics.arrays import Array, vector
from symlearn.dynamics.games import Game
from symlearn.dynamics.players import Player, State, listing
from symlearn.dynamics.responses import Learnt, covered, every_observation, learn, rounded_off
from symlearn.errors import InputError
from symlearn.language.interpreter import Value
from symlearn.language.syntax import Node
from symlearn.records.derivations import Form


class Move(NamedTuple):
    state: State
    skipped: int  # as in `Learnt`
    along_f: bool = True  # whether the shares changed by f


@dataclass(frozen=True, eq=False)
class Flow:
    """How one population moves. A rule with `choose` has no use for f, since its strategy follows its state."""

    player: Player
    f: Form | None

    def step(self, state: State, opponent: Array) -> Move:
        player = self.player
        if not player.rule.model.holds.mixes:
            return Move({"sigma": self._moved(state, opponent, np.True_)}, 0)
        tomorrow, skipped = self._mean_update(state, opponent)
        if self.f is None:
            shares = player.tabulated(player.behaviour(tomorrow).sigma, opponent.shape[1:])
            _require_defined(shares, state)
            # `choose` of the mean state is the mean of `choose` only by exception, and can even move against it.
            along_f = np.allclose(shares - state["sigma"], tomorrow["sigma"] - state["sigma"], rtol=1e-9, atol=1e-14)
            return Move(tomorrow | {"sigma": rounded_off(shares)}, skipped, along_f)
        # The closed form was derived under the rule's assumptions. Elsewhere f is its definition.
        derived = covered(player, state)
        shares = np.where(derived, self._moved(state, opponent, derived), tomorrow["sigma"])
        return Move(tomorrow | {"sigma": rounded_off(shares)}, skipped)

    def _moved(self, state: State, opponent: Array, needed: Value) -> Array:
        """Today's shares plus f."""
        player, shares, f = self.player, state["sigma"], self.f
        behaviour = player.behaviour(state, player.side.facing(opponent))
        names = {"pi": vector(player.side.means @ opponent)} | {
            word: vector(shares) for word in player.rule.model.observes.variables
        }

        def change(i: int) -> Value:
            form = f[i - 1] if isinstance(f, tuple) else f
            assert isinstance(form, Node)
            return behaviour.run(form, i=i, **names)

        moved = shares + player.tabulated(change, shares.shape[1:])
        _require_defined(np.where(needed, moved, 0), state)
        return rounded_off(moved)

    def _mean_update(self, state: State, opponent: Array) -> Learnt:
        played, paid = every_observation(self.player)
        _, chances = self.player.side.facing(opponent)
        weights = (state["sigma"][:, None] * chances).reshape(len(played), -1)
        after, skipped = learn(self.player, state, played[:, None], paid[:, None])
        # Averaging the change keeps a variable that no observation moves exactly as it is, and so keeps its ties.
        return Learnt(
            {name: now + (weights * (after[name] - now[..., None, :])).sum(axis=-2) for name, now in state.items()},
            skipped,
        )


def _require_defined(shares: Array, state: State) -> None:
    for point in np.flatnonzero(~np.isfinite(shares).all(axis=0)):
        where = listing(state["sigma"][:, point])
        raise InputError(f"the expected motion from {where} is undefined, or too large for floating point")


def advance(game: Game, flows: tuple[Flow, ...], states: list[State]) -> list[Move]:
    """One step of every population, at the same time."""
    opponents = game.opponents([state["sigma"] for state in states])
    return [flow.step(state, other) for flow, state, other in zip(flows, states, opponents, strict=True)]
