"""What agents observe, in arrays: drawn at random, or all that an agent can observe, with its chances."""

import math
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.distributions import draws_from
from symlearn.dynamics.games import Side
from symlearn.dynamics.players import Player
from symlearn.dynamics.samples import Samples, count_samples
from symlearn.dynamics.sizes import ESTIMATE, require_within
from symlearn.floating.arrays import Array, entry_of, listing
from symlearn.input_limits import SimulationLimits as limits
from symlearn.language.samples import ignores_order
from symlearn.rules.rule import Rule


class Observations(NamedTuple):
    """Many observations at once. The arrays broadcast against each other."""

    members: list[tuple[Array, Array]]  # each one's action, counted from 1, and its payoff; one's own first
    forgone: Array | None = None  # what every action paid, after an axis of actions

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*map(np.shape, chain(*self.members)))

    def priced(self, side: Side, opponent: Array) -> "Observations":
        """The same, with the payoffs at each point, where those depend on the shares."""
        if not side.written.by_shares:
            return self
        members = [(action, np.asarray(entry_of(opponent, action))) for action, _ in self.members]
        if self.forgone is None:
            return Observations(members)
        return Observations(members, opponent.reshape(side.size, *[1] * (self.forgone.ndim - 2), -1))

    def describe(self, side: Side, shape: tuple[int, ...], place: tuple[int, ...]) -> str:
        """In words, the one at this place once they are broadcast to this shape."""

        def there(values: Array) -> Array:
            return np.broadcast_to(values, shape)[place]

        own, *peers = (side.describe(int(there(action)), float(there(payoff))) for action, payoff in self.members)
        if peers:
            return f"{own} and the sight of {' and '.join(peers)}"
        if self.forgone is not None:
            return f"{own}, with u = {listing(np.array(list(map(there, self.forgone))))}"
        return own


def observed(
    player: Player, played: Array, met: Array, shares: Array, opponent: Array, random: Generator
) -> Observations:
    """Draws what agents see who have `played` these actions against those that they `met`. Actions count from 0.

    The last axis runs over the points of their own `shares` and the `opponent`'s. Forgone payoffs are all against the
    one action that was met. Each peer is drawn from the shares, and meets an opponent of his own.
    """
    side, source = player.side, player.rule.model.observes
    if source.forgone:
        actions = np.arange(side.size).reshape(-1, *[1] * played.ndim)
        forgone = side.payoffs[actions, side.draw_outcomes(actions, met, random)]
        own = played + 1, np.take_along_axis(forgone, played[None], axis=0)[0]
        return Observations([own], forgone).priced(side, opponent)

    def paid(action: Array, theirs: Array) -> tuple[Array, Array]:
        return action + 1, side.payoffs[action, side.draw_outcomes(action, theirs, random)]

    members, opposing = [paid(played, met)], side.to_meet(opponent)
    for _ in range(source.peers):
        members.append(paid(draws_from(shares, played.shape, random), draws_from(opposing, played.shape, random)))
    return Observations(members).priced(side, opponent)


def at_random(player: Player, draws: int, shares: Array, opponent: Array, random: Generator) -> Observations:
    """So many independent observations at each point, by (draw, point)."""
    shape = (draws, shares.shape[1])
    played, met = draws_from(shares, shape, random), draws_from(player.side.to_meet(opponent), shape, random)
    return observed(player, played, met, shares, opponent, random)


class Possibilities(NamedTuple):
    """All that an agent can observe."""

    seen: Observations  # by (observation, one point)
    chances: Callable[[Array, Array], Array]  # from her strategy and the opponent's shares, by (observation, point)


def possibilities(player: Player) -> Possibilities:
    """Refuses if they are too many to go through at each step."""
    return _in_every_world(player.side) if player.rule.model.observes.forgone else _with_every_sample(player)


def _require_few(side: Side, count: int, what: str) -> None:
    require_within(limits.RESPONSES, side.size * count, f"numbers a step to go through {what}", ESTIMATE)


def order_matters(rule: Rule) -> bool:
    """Whether two orders of one sample may get different responses."""
    if rule.model.response.shuffled:
        return True
    has_several = rule.model.observes.peers > 1
    return has_several and not all(ignores_order(formula, rule.definitions) for formula in rule.every_formula())


def count_cells(player: Player, ordered: bool) -> int:
    """How many observations there are of a draw of her own with a sample of others' draws."""
    options = len(player.side.possible_draws)
    return options * count_samples(options, player.rule.model.observes.peers, ordered)


def every_sample(player: Player) -> Samples:
    """The samples of `Side.possible_draws` that the rule can tell apart. Refuses if they are too many."""
    ordered = order_matters(player.rule)
    _require_few(player.side, count_cells(player, ordered), "every sample of peers")
    return Samples(len(player.side.possible_draws), player.rule.model.observes.peers, ordered)


def of_draws(side: Side, members: list[Array]) -> Observations:
    """Each member's draw is given by its place in `Side.possible_draws`."""
    played, paid = (values[side.possible_draws] for values in side.every_draw())
    return Observations([(played[draw], paid[draw]) for draw in members])


def _with_every_sample(player: Player) -> Possibilities:
    """Her own action and payoff, with those of any peers, who play as she does."""
    side, samples = player.side, every_sample(player)
    possible = side.possible_draws
    own, sample = np.indices((len(possible), len(samples))).reshape(2, -1)

    def chances(shares: Array, opponent: Array) -> Array:
        each = side.chances_of_draws(shares, opponent)[possible]
        return each[own] * samples.chances(each)[sample]

    return Possibilities(of_draws(side, [own[:, None], *samples.members[:, sample, None]]), chances)


def _in_every_world(side: Side) -> Possibilities:
    """Each action of hers in each world. A world is an action of the opponent and, given that, independent payoffs."""
    columns = side.chances.transpose(2, 0, 1)  # by (the opponent's action, action, outcome)
    count = sum(math.prod(int(np.count_nonzero(lottery)) for lottery in column) for column in columns)
    _require_few(side, side.size * count, "every combination of the actions' payoffs")
    each = [_outcomes_together(column) for column in columns]
    outcomes = np.hstack(each)  # by (action, world)
    met = np.repeat(np.arange(len(each)), [part.shape[1] for part in each])
    actions = np.arange(side.size)[:, None]
    given_met = side.chances[actions, outcomes, met].prod(axis=0)[:, None]
    payoffs = side.payoffs[actions, outcomes]
    own, world = np.indices(payoffs.shape).reshape(2, -1)

    def chances(shares: Array, opponent: Array) -> Array:
        return shares[own] * (side.to_meet(opponent)[met] * given_met)[world]

    seen = Observations([(own[:, None] + 1, payoffs[own, world, None])], payoffs[:, world, None])
    return Possibilities(seen, chances)


def _outcomes_together(lotteries: Array) -> Array:
    """Every choice of a possible outcome for each action, by (action, choice). The chances are by (action, outcome)."""
    choices = np.zeros((0, 1), dtype=int)
    for lottery in lotteries:
        (possible,) = np.nonzero(lottery)
        choices = np.vstack([np.repeat(choices, len(possible), axis=1), np.tile(possible, choices.shape[1])])
    return choices
