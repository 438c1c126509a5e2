"""The `Agents` who hold a mixed strategy, and perhaps other state. A run is one learner."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.arrays import Array, Numbers, listing
from symlearn.dynamics.distributions import draw, is_distribution, rounded_off
from symlearn.dynamics.expected import Move, moved_by_f, require_defined
from symlearn.dynamics.games import ROUNDING
from symlearn.dynamics.players import Player, State
from symlearn.errors import InputError
from symlearn.language.interpreter import Vector
from symlearn.records.derivations import Form

EDGE = 1e-8  # below this probability, terms such as 1 − σ have lost half their digits
HUGE = 1e300  # from here on a sum can overflow, and the rule would get the blame


def check_start(player: Player) -> None:
    """Refuses a first strategy that is not a completely mixed one, under the key that gave it."""
    holds, shares = player.rule.model.holds, player.start["sigma"]
    if (shares > 0).all() and abs(shares.sum() - 1) <= ROUNDING:
        return
    if holds.pinned:
        key = "sigma"
    elif holds.chosen:
        key = player.side.key + "state"
    else:
        key = player.side.key + "start"
    raise InputError(f"a learner starts with positive probabilities that sum to 1, not {listing(shares)}", key)


def least_individuals(player: Player) -> None:
    """A learner is alone in her run, so there is no population to size."""


def expected_step(player: Player, f: Form | None, state: State, opponent: Array) -> Move:
    """The strategy moves by f, and any other state by its mean update. With no f, the strategy follows the state."""
    tomorrow, skipped = _mean_update(player, state, opponent)
    mean_response = tomorrow["sigma"]
    if f is None:
        shares = player.tabulated(player.behaviour(tomorrow).sigma, opponent.shape[1:])
        require_defined(shares, state)
        # `choose` of the mean state is the mean of `choose` only by exception, and can even move against it.
        along_f = np.allclose(shares - state["sigma"], mean_response - state["sigma"], rtol=1e-9, atol=1e-14)
        return Move(tomorrow | {"sigma": rounded_off(shares)}, skipped, along_f)
    # The closed form was derived under the rule's assumptions. Elsewhere f is its definition.
    derived = _covered(player, state)
    shares = np.where(derived, moved_by_f(player, f, state, opponent, needed=derived), mean_response)
    return Move(tomorrow | {"sigma": rounded_off(shares)}, skipped)


def start_runs(player: Player, settings: Mapping[str, int], notes: list[str]) -> "Learners":
    return Learners(player, settings["runs"])


class Learners:
    """A `Crowd` of one learner in each run."""

    def __init__(self, player: Player, runs: int) -> None:
        self.player = player
        self.state = {name: np.repeat(value, runs, axis=-1) for name, value in player.start.items()}
        self.skipped = 0

    def shares(self) -> Array:
        return self.state["sigma"]

    def play(self, random: Generator) -> Array:
        return self.meet(1, random)

    def meet(self, count: int, random: Generator) -> Array:
        """She draws afresh from her strategy for each opponent."""
        cumulative = self.shares().cumsum(axis=0)
        size, runs = cumulative.shape
        return draw(np.broadcast_to(cumulative[:, None], (size, count, runs)), random)

    def update(self, played: Array, outcome: Array, random: Generator) -> None:
        action = played[0]  # by run: she is the only individual
        paid = self.player.side.payoffs[action, outcome[0]]
        self.state, skipped = _learn(self.player, self.state, action + 1, paid)
        self.skipped += skipped


class _Learnt(NamedTuple):
    state: State
    skipped: int  # as in `Move`


def _mean_update(player: Player, state: State, opponent: Array) -> _Learnt:
    """The expectation of tomorrow's state, over every action and payoff."""
    played, paid = player.side.every_draw()
    chances = player.side.facing(opponent).chances
    weights = (state["sigma"][:, None] * chances).reshape(len(played), -1)  # by (draw, point)
    after, skipped = _learn(player, state, played[:, None], paid[:, None])
    mean = {}
    for name, today in state.items():
        # Averaging the change keeps a variable that no observation moves exactly as it is, and so keeps its ties.
        change = after[name] - today[..., None, :]  # by (draw, point), after any axis of actions
        mean[name] = today + (weights * change).sum(axis=-2)
    return _Learnt(mean, skipped)


def _covered(player: Player, state: State) -> Array:
    """Whether the rule's claims cover each point."""
    return (state["sigma"].min(axis=0) > EDGE) & player.assumes(state)


def _learn(player: Player, state: State, played: Array, paid: Array) -> _Learnt:
    """Tomorrow's state, after many observations at once. Actions count from 1.

    The observations are by point, or by (draw, point), and tomorrow's variables end in the same axes. A response that
    is no distribution is an error where the rule's claims cover the point. Elsewhere the learner stays as she was.
    """
    shape = np.broadcast_shapes(played.shape, paid.shape, state["sigma"].shape[-1:])
    tomorrow = _unchecked_update(player, state, played, paid, shape)
    response = tomorrow["sigma"]
    for name in player.rule.updates:  # where any entry of the state is undefined or huge, the response counts as faulty
        in_range = (abs(tomorrow[name]) < HUGE).reshape(-1, *shape).all(axis=0)
        response[:, ~in_range] = np.nan
    faulty = ~is_distribution(response)
    if faulty.any():
        _refuse_if_covered(player, state, played, paid, response, faulty)
        has_draws = len(shape) > 1
        for name, today in state.items():
            unchanged = today[..., None, :] if has_draws else today
            tomorrow[name] = np.where(faulty, unchanged, tomorrow[name])
    return _Learnt(tomorrow | {"sigma": rounded_off(tomorrow["sigma"])}, int(faulty.sum()))


def _refuse_if_covered(
    player: Player, state: State, played: Array, paid: Array, response: Array, faulty: Array
) -> None:
    """Refuses the first `faulty` response at a point that the rule's claims cover, if there is one."""
    to_blame = np.argwhere(faulty & _covered(player, state))
    if not len(to_blame):
        return
    place = tuple(to_blame[0])  # (point,) or (draw, point)
    action = np.broadcast_to(played, faulty.shape)[place]
    payoff = np.broadcast_to(paid, faulty.shape)[place]
    today = state["sigma"][:, place[-1]]
    where = f"at sigma = {listing(today)}, after {player.side.describe(action, payoff)}"
    raise player.cannot_go_on(where, response[:, *place])


def _unchecked_update(player: Player, state: State, played: Array, paid: Array, shape: tuple[int, ...]) -> State:
    """Tomorrow's state as the rule's formulas give it, for observations of this shape."""
    behaviour = player.behaviour(state)

    def as_array(value: Numbers | Vector[Numbers]) -> Array:
        if callable(value):  # it has an entry for each action
            return player.tabulated(value, shape)
        return np.full(shape, value, float)

    def after(action: int | Array) -> State:
        scope = behaviour.learn(action, paid)
        return {name: as_array(scope[name]) for name in state}

    if not player.rule.model.response.is_literal:
        return after(played)
    tomorrow = after(1)  # a literal matrix is looked up for one action at a time
    for action in range(2, player.side.size + 1):
        tomorrow = {name: np.where(played == action, value, tomorrow[name]) for name, value in after(action).items()}
    return tomorrow
