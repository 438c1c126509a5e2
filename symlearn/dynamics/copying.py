"""Draws what a finite population of imitators plays tomorrow, in either of two ways with the same distribution.

Both start from how many individuals have each draw, by (draw, run), where a draw is a place in `Side.possible_draws`.
Both give tomorrow's head counts by (action, run).
"""

import numpy as np
from numpy.random import Generator

from symlearn.dynamics import responses
from symlearn.dynamics.distributions import draw, multinomial
from symlearn.dynamics.observations import of_draws
from symlearn.dynamics.players import Player
from symlearn.dynamics.responses import Responses, ResponseTable
from symlearn.floating.arrays import Array


def by_cells(known: Responses, drawn: Array, opponent: Array, random: Generator) -> Array:
    """Goes through the cells, and so takes the same time for a population of any size.

    Once everyone is paid, each samples and responds independently of the rest. Those with the same draw have the same
    others to sample from, and so the same chance of each new action. Their new head counts are thus multinomial.
    """
    ways = known.weighted(known.samples.ways_to_meet(drawn), opponent)  # by (own draw, new action, run)
    return multinomial(drawn, ways.swapaxes(0, 1), random).sum(axis=1)


def one_by_one(player: Player, table: ResponseTable | None, drawn: Array, opponent: Array, random: Generator) -> Array:
    """Goes through the individuals, for where they are fewer than the cells."""
    options, runs = drawn.shape
    by_run = np.repeat(np.tile(np.arange(options), runs), drawn.T.ravel()).reshape(runs, -1)
    own = np.ascontiguousarray(by_run.T)  # by (individual, run)
    places = sample_peers(player.rule.model.observes.peers, own.shape, random)
    peers = [own.take(place * runs + np.arange(runs)) for place in places]
    if table:
        actions = table.drawn(own, peers, random)
    else:  # the peers were sampled in random order, so the response to that one order has the right mean
        seen = of_draws(player.side, [own, *peers]).priced(player.side, opponent)
        actions = draw(responses.in_order(player, seen).cumsum(axis=0), random)
    counts = np.bincount((actions * runs + np.arange(runs)).ravel(), minlength=player.side.size * runs)
    return counts.reshape(-1, runs)


def sample_peers(count: int, shape: tuple[int, ...], random: Generator) -> list[Array]:
    """Everyone's first peer, her second, and so on, each by (individual, run). Nobody is sampled twice, or by herself.

    The individuals stand in a ring, and a peer is found by how far ahead he stands.
    """
    individuals = shape[0]
    own_place = np.arange(individuals)[:, None]
    ranks: list[Array] = []  # each peer's rank, from 1, among those who were still to be had
    peers = []
    for taken in range(count):
        rank = random.integers(1, individuals - taken, shape)
        # Put the earlier peers back, the latest first. Each pushes those from his own rank on one place further.
        ahead = rank
        for earlier in reversed(ranks):
            ahead = ahead + (ahead >= earlier)
        ranks.append(rank)
        peers.append((own_place + ahead) % individuals)
    return peers
