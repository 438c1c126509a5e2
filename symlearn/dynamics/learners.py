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
from symlearn.dynamics.updates import Updates
from symlearn.errors import InputError
from symlearn.floating import wide
from symlearn.floating.arrays import Array, listing
from symlearn.floating.wide import Wide
from symlearn.input_limits import SimulationLimits as limits

OWN_SETTINGS: tuple[str, ...] = ("draws",)
COMPARES_MATCHES = False
EDGE = 1e-8  # below this probability, terms such as 1 − σ have lost half their digits


def check_start(player: Player) -> None:
    """Refuses a first strategy that is no distribution, under the key that gave it."""
    holds, shares = player.rule.model.holds, player.start.shares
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
    updates = Updates(player)
    if draws:
        flow = Flow(player, partial(_estimated_step, updates, draws), draws * side.payoffs.size, is_estimate=True)
    else:
        possible = possibilities(player)
        flow = Flow(player, partial(_expected_step, updates, possible), side.size * possible.seen.shape[0])
    return flow, Learners(updates, runs)


def _estimated_step(updates: Updates, draws: int, state: State, opponent: Array, random: Generator) -> Move:
    seen = at_random(updates.player, draws, state.shares, opponent, random)
    return _mean_step(updates, state, seen, np.array(1 / draws))


def _expected_step(updates: Updates, possible: Possibilities, state: State, opponent: Array, random: Generator) -> Move:
    """The mean step over all that she can observe."""
    seen = possible.seen.priced(updates.player.side, opponent)
    return _mean_step(updates, state, seen, possible.chances(state.shares, opponent))


def _mean_step(updates: Updates, state: State, seen: Observations, weights: Array) -> Move:
    """Each variable moves by its mean update, but a strategy that is a formula in the state follows the state."""
    tomorrow, skipped = _mean_update(updates, state, seen, weights)
    if not updates.player.rule.model.holds.chosen:
        return Move(State(rounded_off(tomorrow.shares), tomorrow.memory), skipped)
    shares = updates.chosen(tomorrow)
    require_defined(shares, state)
    # `choose` of the mean state is the mean of `choose` only by exception, and can even move against it.
    f = tomorrow.shares - state.shares
    along_f = bool((abs(shares - tomorrow.shares) <= 1e-14 + 1e-9 * abs(f)).all())
    return Move(State(rounded_off(shares), tomorrow.memory), skipped, along_f)


class Learners:
    """A `Crowd` of one learner in each run."""

    def __init__(self, updates: Updates, runs: int) -> None:
        self.updates = updates
        start, only_point = updates.player.start, np.zeros(runs, dtype=int)
        memory = {name: value[..., only_point] for name, value in start.memory.items()}
        self.state = State(start.shares[:, only_point], memory)
        self.skipped = 0

    def shares(self) -> Array:
        return self.state.shares

    def play(self, random: Generator) -> Array:
        return draw_from(self.shares(), random)

    def update(self, played: Array, met: Array, opponent: Array, random: Generator) -> None:
        seen = observed(self.updates.player, played, met, self.shares(), opponent, random)
        self.state, skipped = _learn(self.updates, self.state, seen)
        self.skipped += skipped


class _Learnt(NamedTuple):
    state: State
    skipped: int  # as in `Move`


def _mean_update(updates: Updates, state: State, seen: Observations, weights: Array) -> _Learnt:
    """The mean of tomorrow's state over these observations. They and their weights are by (draw, point)."""
    after, skipped = _learn(updates, state, seen, possible=weights > 0)

    def mean(today: Array | Wide, tomorrow: Array | Wide) -> Array | Wide:
        # Averaging the change keeps a variable that no observation moves exactly as it is, and so keeps its ties.
        change = tomorrow - today[..., None, :]  # by (draw, point), after any axis of actions
        return today + (weights * change).sum(axis=-2)

    memory = {name: mean(today, after.memory[name]) for name, today in state.memory.items()}
    return _Learnt(State(np.asarray(mean(state.shares, after.shares)), memory), skipped)


def _covered(player: Player, state: State) -> Array:
    """Whether the rule's claims cover each point."""
    return (state.shares.min(axis=0) > EDGE) & player.assumes(state)


def _learn(updates: Updates, state: State, seen: Observations, possible: Array | bool = True) -> _Learnt:
    """Tomorrow's state, after many observations at once.

    The observations are by point, or by (draw, point), and tomorrow's variables end in the same axes. A response that
    is no distribution is an error where the rule's claims cover the point. Elsewhere the learner stays as she was,
    which counts as a skip if the observation is `possible`.
    """
    shape = np.broadcast(*chain(*seen.members), state.shares[0]).shape
    response, memory = updates.after(state, seen, shape)
    for values in memory.values():  # where any entry of the state is undefined, the response counts as faulty
        is_defined = np.isfinite(wide.leading(values))
        if not is_defined.all():
            response[:, ~is_defined.reshape(-1, *shape).all(axis=0)] = np.nan
    faulty = ~is_distribution(response)
    if not faulty.any():
        return _Learnt(State(rounded_off(response), memory), skipped=0)
    _refuse_if_covered(updates.player, state, seen, response, faulty)

    def unless_faulty(today: Array | Wide, tomorrow: Array | Wide) -> Array | Wide:
        has_draws = len(shape) > 1
        return wide.where(faulty, today[..., None, :] if has_draws else today, tomorrow)

    memory = {name: unless_faulty(today, memory[name]) for name, today in state.memory.items()}
    shares = rounded_off(np.asarray(unless_faulty(state.shares, response)))
    return _Learnt(State(shares, memory), int((faulty & possible).sum()))


def _refuse_if_covered(player: Player, state: State, seen: Observations, response: Array, faulty: Array) -> None:
    """Refuses the first `faulty` response at a point that the rule's claims cover, if there is one."""
    to_blame = np.argwhere(faulty & _covered(player, state))
    if not len(to_blame):
        return
    place = tuple(to_blame[0])  # (point,) or (draw, point)
    today = state.shares[:, place[-1]]
    where = f"at sigma = {listing(today)}, after {seen.describe(player.side, faulty.shape, place)}"
    raise player.cannot_go_on(where, response[:, *place])
