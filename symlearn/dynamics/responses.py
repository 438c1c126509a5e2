"""An imitator's responses: to given observations, and in every cell of a game.

A *cell* is one thing that she can observe: a draw of her own, with a sample of others' draws.
"""

from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.distributions import is_distribution, rounded_off
from symlearn.dynamics.observations import Observations, count_cells, every_sample, of_draws
from symlearn.dynamics.players import Player
from symlearn.dynamics.samples import Samples, count_samples
from symlearn.dynamics.sizes import ESTIMATE, require_within
from symlearn.floating.arrays import Array, labels
from symlearn.input_limits import SimulationLimits as limits


class Responses(Protocol):
    """The response in every cell."""

    def in_infinite(self, chances: Array, opponent: Array) -> Array:
        """The mean response by (new action, point), where all draws are independent, with chances by (draw, point)."""

    def in_finite(self, counts: Array, opponent: Array) -> Array:
        """By (own draw, new action, point), in proportion to the mean response among head counts by (draw, point)."""


def in_order(player: Player, seen: Observations, possible: Array | bool = True) -> Array:
    """The response to the samples in the order given, by (new action, observation…).

    It must be a distribution. That to an observation which is not `possible` does not matter, and is made uniform.
    """
    response = np.where(possible, _unchecked(player, seen), 1 / player.side.size)
    _require_distributions(player, seen, response, ", in that order" if player.rule.model.response.shuffled else "")
    return rounded_off(response)


def _unchecked(player: Player, seen: Observations) -> Array:
    behaviour = player.behaviour(player.start)  # an imitator's response reads no state
    draws = [part for played, paid in seen.members for part in (labels(played), paid)]
    return player.tabulated(lambda r: behaviour.respond_in_order(*draws, r), seen.shape)


def _require_distributions(player: Player, seen: Observations, response: Array, remark: str = "") -> None:
    faulty = ~is_distribution(response)
    if faulty.any():
        place = tuple(np.argwhere(faulty)[0])
        after = seen.describe(player.side, faulty.shape, place)
        raise player.cannot_go_on(f"after {after}{remark}", response[:, *place])


class FreshResponses:
    """`Responses` that are worked out anew at each step, as they must be where the payoffs change with the shares."""

    def __init__(self, player: Player) -> None:
        self.player, self.samples = player, every_sample(player)
        own = np.arange(len(player.side.possible_draws))
        self._seen = of_draws(player.side, [own[:, None, None], *self.samples.members[:, :, None]])

    def in_infinite(self, chances: Array, opponent: Array) -> Array:
        return self._weighted(chances[:, None] * self.samples.chances(chances), opponent).sum(axis=0)

    def in_finite(self, counts: Array, opponent: Array) -> Array:
        return self._weighted(self.samples.ways_to_meet(counts), opponent)

    def _weighted(self, weights: Array, opponent: Array) -> Array:
        """The responses by (own draw, new action, point), added up with these weights by (own draw, sample, point)."""
        responses = in_order(self.player, self._seen.priced(self.player.side, opponent), possible=weights > 0)
        return (responses * weights).sum(axis=2).swapaxes(0, 1)


class ResponseTable:
    """`Responses` that are worked out once, since they do not depend on the population.

    The response is the mean over the orders of a sample, so the table has one entry for them all.
    """

    def __init__(self, player: Player) -> None:
        self.player, side = player, player.side
        options, peers = len(side.possible_draws), player.rule.model.observes.peers
        is_shuffled = player.rule.model.response.shuffled
        entries = side.size * count_cells(player, ordered=False)
        if is_shuffled:  # every order is worked out, for one draw of her own at a time
            entries = max(entries, side.size * count_samples(options, peers, ordered=True))
        advice = f"use fewer actions or payoffs, or {ESTIMATE}"
        require_within(limits.NUMBERS, entries, "numbers for the rule's responses in this game", advice)
        self.samples = Samples(options, peers, ordered=False)
        seen = of_draws(side, [np.arange(options)[:, None], *self.samples.members])
        responses = self._over_orders(options, peers) if is_shuffled else _unchecked(player, seen)
        _require_distributions(player, seen, responses)
        self._responses = np.ascontiguousarray(rounded_off(responses))  # by (new action, own draw, sample)

    def _over_orders(self, options: int, peers: int) -> Array:
        # Each peer has an axis of his own, so that a term which reads few of them is worked out few times.
        draws = np.indices((options,) * peers, sparse=True)
        sample = self.samples.index(draws).ravel()
        totals = np.empty((self.player.side.size, options, len(self.samples)))
        for own in range(options):
            for r, chances in enumerate(_unchecked(self.player, of_draws(self.player.side, [np.array(own), *draws]))):
                totals[r, own] = np.bincount(sample, chances.ravel())
        return totals / self.samples.orders

    @cached_property
    def _leaving(self) -> Array:
        """The cumulative chances of moving to another action, by (new action, cell)."""
        moving = self._responses.copy()
        moving[self.player.side.actions_of_draws, np.arange(moving.shape[1])] = 0
        return moving.cumsum(axis=0).reshape(len(moving), -1)

    def drawn(self, own: Array, peers: list[Array], random: Generator) -> Array:
        """A new action, counted from 0, for each individual. A draw is given by its place in `Side.possible_draws`.

        Most stay, which takes one look at the table. Only for the rest is it searched for where they go.
        """
        cells = (own * len(self.samples) + self.samples.index(peers)).ravel()
        luck = random.random(len(cells))
        movers = np.flatnonzero(luck < self._leaving[-1][cells])
        actions = self.player.side.actions_of_draws[own.ravel()]
        actions[movers] = (luck[movers] >= self._leaving.take(cells[movers], axis=1)).sum(axis=0)
        return actions.reshape(own.shape)

    def in_infinite(self, chances: Array, opponent: Array) -> Array:
        return (chances[:, None] * self._over_samples(self.samples.chances(chances))).sum(axis=0)

    def in_finite(self, counts: Array, opponent: Array) -> Array:
        """As `Samples.ways_to_meet` weighs the cells, but with no array for all the cells of all the points.

        A sample leaves all who have her draw, less those whom it takes. Few samples take any, so those come off after.
        """
        ways = self.samples.ways_to_pick(counts)
        taking, weighted_by_taken = self._taking_her_own
        difference = counts[:, None] * self._over_samples(ways) - weighted_by_taken @ ways[taking]
        return np.maximum(difference, 0)  # it is negative only by rounding

    def _over_samples(self, weights: Array) -> Array:
        """The responses by (own draw, new action, point), added up with weights by (sample, point).

        There is a small product for each draw. One large one would start threads, which are slow on a busy machine.
        """
        return self._responses.swapaxes(0, 1) @ weights

    @cached_property
    def _taking_her_own(self) -> tuple[Array, Array]:
        """For each draw, the samples that hold it; and by (draw, new action, those), her response times how often."""
        taken = self.samples.taken[:, :, 0]
        draws, samples = (places.reshape(len(taken), -1) for places in np.nonzero(taken))  # as many for each draw
        return samples, (self._responses[:, draws, samples] * taken[draws, samples]).swapaxes(0, 1)
