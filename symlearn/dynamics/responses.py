"""An imitator's responses: to given observations, and as a table of all that she can observe in a game."""

from itertools import chain

import numpy as np

from symlearn.dynamics.distributions import is_distribution, rounded_off
from symlearn.dynamics.observations import Observations
from symlearn.dynamics.players import Player
from symlearn.dynamics.samples import Samples, count_samples
from symlearn.dynamics.sizes import ESTIMATE, require_within
from symlearn.floating.arrays import Array
from symlearn.input_limits import SimulationLimits as limits


def in_order(player: Player, seen: Observations) -> Array:
    """The response to the samples in the order given, by (new action, observation…). It must be a distribution."""
    response = _unchecked(player, seen)
    _require_distributions(player, seen, response, ", in that order" if player.rule.model.response.shuffled else "")
    return rounded_off(response)


def _unchecked(player: Player, seen: Observations) -> Array:
    behaviour = player.behaviour({})
    return player.tabulated(lambda r: behaviour.respond_in_order(*chain(*seen.members), r), seen.shape)


def _require_distributions(player: Player, seen: Observations, response: Array, remark: str = "") -> None:
    faulty = ~is_distribution(response)
    if faulty.any():
        place = tuple(np.argwhere(faulty)[0])
        after = seen.describe(player.side, faulty.shape, place)
        raise player.cannot_go_on(f"after {after}{remark}", response[:, *place])


class ResponseTable:
    """The response to each draw of her own and each sample of others' draws. It does not depend on the population.

    The response is the mean over the orders of a sample, so the table has one entry for them all.
    """

    def __init__(self, player: Player) -> None:
        self.player, side = player, player.side
        options, peers = len(side.possible_draws), player.rule.model.observes.peers
        is_shuffled = player.rule.model.response.shuffled
        entries = side.size * options * count_samples(options, peers, ordered=False)
        if is_shuffled:  # every order is worked out, for one draw of her own at a time
            entries = max(entries, side.size * count_samples(options, peers, ordered=True))
        advice = f"use fewer actions or payoffs, or {ESTIMATE}"
        require_within(limits.NUMBERS, entries, "numbers for the rule's responses in this game", advice)
        self.unordered = Samples(options, peers, ordered=False)
        seen = self._observations([np.arange(options)[:, None], *self.unordered.members])
        responses = self._over_orders(options, peers) if is_shuffled else _unchecked(player, seen)
        _require_distributions(player, seen, responses)
        self.responses = rounded_off(responses)  # by (new action, own draw, sample)
        self._cumulative = self.responses.cumsum(axis=0)

    def _observations(self, draws: list[Array]) -> Observations:
        """Each member's draw is given by its place in `Side.possible_draws`."""
        side = self.player.side
        played, paid = (values[side.possible_draws] for values in side.every_draw())
        return Observations([(played[draw], paid[draw]) for draw in draws])

    def _over_orders(self, options: int, peers: int) -> Array:
        # Each peer has an axis of his own, so that a term which reads few of them is worked out few times.
        draws = np.indices((options,) * peers, sparse=True)
        sample = self.unordered.index(draws).ravel()
        totals = np.empty((self.player.side.size, options, len(self.unordered)))
        for own in range(options):
            for r, chances in enumerate(_unchecked(self.player, self._observations([np.array(own), *draws]))):
                totals[r, own] = np.bincount(sample, chances.ravel())
        return totals / self.unordered.orders

    def cumulative(self, own: Array, peers: list[Array]) -> Array:
        """The cumulative response to these draws, each given by its place in `Side.possible_draws`."""
        return self._cumulative[:, own, self.unordered.index(peers)]

    def mean(self, shares: Array, opponent: Array) -> Array:
        """Tomorrow's shares in an infinite population, by (action, point)."""
        side = self.player.side
        of_draws = side.chances_of_draws(shares, opponent)[side.possible_draws]
        return ((self.responses @ self.unordered.chances(of_draws)) * of_draws).sum(axis=1)
