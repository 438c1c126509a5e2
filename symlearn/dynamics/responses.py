"""What a rule does after many observations at once, and whether each response is a distribution."""

from typing import NamedTuple

import numpy as np

from symlearn.dynamics.arrays import Array
from symlearn.dynamics.players import Player, State, listing
from symlearn.errors import InputError
from symlearn.input_limits import SimulationLimits as limits

SLACK = 1e-7  # how far rounding may take a response from being a distribution
EDGE = 1e-8  # below this probability, terms such as 1 − σ have lost half their digits
HUGE = 1e300  # from here on a sum can overflow, and the rule would get the blame


class Learnt(NamedTuple):
    state: State
    skipped: int  # observations with no valid response, at states that the rule's claims do not cover


def covered(player: Player, state: State) -> Array:
    """Whether the rule's claims cover each point."""
    return (state["sigma"].min(axis=0) > EDGE) & player.assumes(state)


def learn(player: Player, state: State, played: Array, paid: Array) -> Learnt:
    """Tomorrow's state. Axes that the observations have before that of the points are kept, after the actions."""
    shape = np.broadcast_shapes(played.shape, paid.shape, state["sigma"].shape[-1:])
    tomorrow = _tomorrow(player, state, played, paid, shape)
    for name in player.rule.updates:
        tomorrow["sigma"][:, ~(abs(tomorrow[name]) < HUGE).reshape(-1, *shape).all(axis=0)] = np.nan
    faulty = _no_distribution(tomorrow["sigma"])
    if faulty.any():
        for place in map(tuple, np.argwhere(faulty & covered(player, state))):
            seen = _observed(player, *(np.broadcast_to(part, shape)[place] for part in (played, paid)))
            where = f"at sigma = {listing(state['sigma'][:, place[-1]])}, after {seen}"
            raise _refusal(player, where, tomorrow["sigma"][:, *place])
        for name, today in state.items():
            spread = today.reshape(*today.shape[:-1], *[1] * (len(shape) - 1), -1)
            tomorrow[name] = np.where(faulty, spread, tomorrow[name])
    return Learnt(tomorrow | {"sigma": rounded_off(tomorrow["sigma"])}, int(faulty.sum()))


def _tomorrow(player: Player, state: State, played: Array, paid: Array, shape: tuple[int, ...]) -> State:
    behaviour = player.behaviour(state)

    def after(action: int | Array) -> State:
        scope = behaviour.learn(action, paid)
        return {
            name: player.tabulated(scope[name], shape) if callable(scope[name]) else np.full(shape, scope[name], float)
            for name in state
        }

    if not player.rule.model.response.is_literal:
        return after(played)
    tomorrow = after(1)  # a literal matrix is looked up for one action at a time
    for action in range(2, player.side.size + 1):
        tomorrow = {name: np.where(played == action, value, tomorrow[name]) for name, value in after(action).items()}
    return tomorrow


def every_observation(player: Player) -> tuple[Array, Array]:
    """Actions and payoffs, in the order of `Side.payoffs`."""
    size, outcomes = player.side.payoffs.shape
    return np.repeat(np.arange(1, size + 1), outcomes), player.side.payoffs.ravel()


def imitation_table(player: Player) -> Array:
    """The response by (new action, own observation, each sample's). It does not depend on the population."""
    (played, paid), group = every_observation(player), player.rule.model.observes.size
    if (count := player.side.size * len(played) ** group) > limits.NUMBERS:
        raise InputError(
            f"the rule's responses in this game take {count:,} numbers, and the limit is {limits.NUMBERS:,}: "
            "use fewer actions or payoffs"
        )
    seen = list(zip(np.ix_(*[played] * group), np.ix_(*[paid] * group), strict=True))
    behaviour = player.behaviour({})
    table = player.tabulated(lambda r: behaviour.respond(seen, r), (len(played),) * group)
    for place in map(tuple, np.argwhere(_no_distribution(table))):
        own, *samples = (_observed(player, played[k], paid[k]) for k in place)
        raise _refusal(player, f"after {own} and the sight of {' and '.join(samples)}", table[:, *place])
    return rounded_off(table)


def rounded_off(shares: Array) -> Array:
    """A distribution without the rounding error, which would otherwise grow from step to step."""
    shares = np.maximum(shares, 0)
    return shares / shares.sum(axis=0)


def _no_distribution(response: Array) -> Array:
    return ~((response.min(axis=0) >= -SLACK) & (abs(response.sum(axis=0) - 1) <= SLACK))


def _observed(player: Player, action: int, payoff: float) -> str:
    return f"{player.side.labels[action - 1]} paying {payoff:.6g}"


def _refusal(player: Player, where: str, response: Array) -> InputError:
    if np.isfinite(response).all():
        fault = f"its response {listing(response)} is not a probability distribution"
    else:
        fault = "its response or its state is undefined, or too large for floating point"
    return InputError(f"{player.rule.name} cannot go on: {where}, {fault}")
