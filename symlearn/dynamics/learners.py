"""The `Agents` who hold a mixed strategy, and perhaps other state. A run is one learner.

Any peers whom she sees are learners like her: their actions are drawn from her own strategy.
"""

from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.distributions import draw_from, is_distribution, rounded_off
from symlearn.dynamics.expected import Flow, Move, require_defined
from symlearn.dynamics.games import ROUNDING, Game, Settings
from symlearn.dynamics.observations import Observations, Possibilities, at_random, observed, possibilities
from symlearn.dynamics.players import Player, State
from symlearn.dynamics.sampled import Crowd
from symlearn.dynamics.sizes import require_within
from symlearn.errors import InputError
from symlearn.floating import wide
from symlearn.floating.arrays import Array, Numbers, listing, vector
from symlearn.input_limits import SimulationLimits as limits
from symlearn.language.interpreter import Vector

OWN_SETTINGS: tuple[str, ...] = ("draws",)
COMPARES_MATCHES = False
EDGE = 1e-8  # below this probability, terms such as 1 − σ have lost half their digits


def check_start(player: Player) -> None:
    """Refuses a first strategy that is no distribution, under the key that gave it."""
    holds, shares = player.rule.model.holds, player.start["sigma"]
    if (shares >= 0).all() and abs(shares.sum() - 1) <= ROUNDING:
        return
    if holds.pinned:
        key = "sigma"
    elif holds.chosen:
        key = player.side.key + "state"
    else:
        key = player.side.key + "start"
    raise InputError(f"a learner starts with probabilities that sum to 1, not {listing(shares)}", key)


def updates_in_run(player: Player, settings: Settings) -> int:
    return 1


def set_out(player: Player, game: Game, settings: Settings, notes: list[str]) -> tuple[Flow, Crowd]:
    model, side, runs, draws = player.rule.model, player.side, settings["runs"], settings.get("draws", 0)
    if model.observes.forgone:  # a payoff is drawn for every action
        numbers = max(runs, draws) * side.payoffs.size
        require_within(limits.NUMBERS, numbers, "numbers in one step", "use fewer runs or draws")
    if draws:
        flow = Flow(player, partial(_estimated_step, player, draws), draws * side.payoffs.size, is_estimate=True)
    else:
        possible = possibilities(player)
        flow = Flow(player, partial(_expected_step, player, possible), side.size * possible.seen.shape[0])
    return flow, Learners(player, runs)


def _estimated_step(player: Player, draws: int, state: State, opponent: Array, random: Generator) -> Move:
    seen = at_random(player, draws, state["sigma"], opponent, random)
    return _mean_step(player, state, seen, 1 / draws)


def _expected_step(player: Player, possible: Possibilities, state: State, opponent: Array, random: Generator) -> Move:
    """The mean step over all that she can observe."""
    seen = possible.seen.priced(player.side, opponent)
    return _mean_step(player, state, seen, possible.chances(state["sigma"], opponent))


def _mean_step(player: Player, state: State, seen: Observations, weights: Numbers) -> Move:
    """Each variable moves by its mean update, but a strategy that is a formula in the state follows the state."""
    tomorrow, skipped = _mean_update(player, state, seen, weights)
    mean_response = tomorrow["sigma"]
    if player.rule.model.holds.chosen:
        shares = player.tabulated(player.behaviour(tomorrow).sigma, mean_response.shape[1:])
        require_defined(shares, state)
        # `choose` of the mean state is the mean of `choose` only by exception, and can even move against it.
        along_f = np.allclose(shares - state["sigma"], mean_response - state["sigma"], rtol=1e-9, atol=1e-14)
        return Move(tomorrow | {"sigma": rounded_off(shares)}, skipped, along_f)
    return Move(tomorrow | {"sigma": rounded_off(mean_response)}, skipped)


class Learners:
    """A `Crowd` of one learner in each run."""

    def __init__(self, player: Player, runs: int) -> None:
        self.player = player
        self.state = {name: value[..., np.zeros(runs, dtype=int)] for name, value in player.start.items()}
        self.skipped = 0

    def shares(self) -> Array:
        return self.state["sigma"]

    def play(self, random: Generator) -> Array:
        return draw_from(self.shares(), random)

    def update(self, played: Array, met: Array, opponent: Array, random: Generator) -> None:
        seen = observed(self.player, played, met, self.shares(), opponent, random)
        self.state, skipped = _learn(self.player, self.state, seen)
        self.skipped += skipped


class _Learnt(NamedTuple):
    state: State
    skipped: int  # as in `Move`


def _mean_update(player: Player, state: State, seen: Observations, weights: Numbers) -> _Learnt:
    """The mean of tomorrow's state over these observations. They and their weights are by (draw, point)."""
    after, skipped = _learn(player, state, seen, possible=np.asarray(weights) > 0)
    mean = {}
    for name, today in state.items():
        # Averaging the change keeps a variable that no observation moves exactly as it is, and so keeps its ties.
        change = after[name] - today[..., None, :]  # by (draw, point), after any axis of actions
        mean[name] = today + (weights * change).sum(axis=-2)
    return _Learnt(mean, skipped)


def _covered(player: Player, state: State) -> Array:
    """Whether the rule's claims cover each point."""
    return (state["sigma"].min(axis=0) > EDGE) & player.assumes(state)


def _learn(player: Player, state: State, seen: Observations, possible: Array | bool = True) -> _Learnt:
    """Tomorrow's state, after many observations at once.

    The observations are by point, or by (draw, point), and tomorrow's variables end in the same axes. A response that
    is no distribution is an error where the rule's claims cover the point. Elsewhere the learner stays as she was,
    which counts as a skip if the observation is `possible`.
    """
    shape = np.broadcast_shapes(seen.shape, state["sigma"].shape[-1:])
    tomorrow = _unchecked_update(player, state, seen, shape)
    response = tomorrow["sigma"]
    for name in player.rule.updates:  # where any entry of the state is undefined, the response counts as faulty
        in_range = np.isfinite(wide.leading(tomorrow[name])).reshape(-1, *shape).all(axis=0)
        response[:, ~in_range] = np.nan
    faulty = ~is_distribution(response)
    if faulty.any():
        _refuse_if_covered(player, state, seen, response, faulty)
        has_draws = len(shape) > 1
        for name, today in state.items():
            unchanged = today[..., None, :] if has_draws else today
            tomorrow[name] = wide.where(faulty, unchanged, tomorrow[name])
    return _Learnt(tomorrow | {"sigma": rounded_off(tomorrow["sigma"])}, int((faulty & possible).sum()))


def _refuse_if_covered(player: Player, state: State, seen: Observations, response: Array, faulty: Array) -> None:
    """Refuses the first `faulty` response at a point that the rule's claims cover, if there is one."""
    to_blame = np.argwhere(faulty & _covered(player, state))
    if not len(to_blame):
        return
    place = tuple(to_blame[0])  # (point,) or (draw, point)
    today = state["sigma"][:, place[-1]]
    where = f"at sigma = {listing(today)}, after {seen.describe(player.side, faulty.shape, place)}"
    raise player.cannot_go_on(where, response[:, *place])


def _unchecked_update(player: Player, state: State, seen: Observations, shape: tuple[int, ...]) -> State:
    """Tomorrow's state as the rule's formulas give it, for observations of this shape."""
    behaviour = player.behaviour(state)
    (played, paid), *peers = seen.members
    others = list(chain(*peers)) if seen.forgone is None else [vector(seen.forgone)]

    def as_array(value: Numbers | Vector[Numbers]) -> Numbers:
        if callable(value):  # it has an entry for each action
            return wide.stacked([value(k + 1) for k in range(player.side.size)], shape)
        return wide.stacked([value], shape)[0]

    def after(action: int | Array) -> State:
        scope = behaviour.learn(action, paid, *others)
        memory = {name: wide.settled(as_array(scope[name])) for name in player.rule.updates}
        return memory | {"sigma": player.tabulated(scope["sigma"], shape)}

    if not player.rule.model.response.is_literal:
        return after(played)
    tomorrow = after(1)  # a literal matrix is looked up for one action at a time
    for action in range(2, player.side.size + 1):
        tomorrow = {name: wide.where(played == action, new, tomorrow[name]) for name, new in after(action).items()}
    return tomorrow
