"""Draws what a finite population of imitators plays tomorrow, in either of two ways with the same distribution.

Both start from how many individuals have each draw, by (draw, run), where a draw is a place in `Side.possible_draws`.
Both give tomorrow's head counts by (action, run).
"""

import numpy as np
from numpy.random import Generator

from symlearn.dynamics import responses
from symlearn.dynamics.distributions import draw, multinomial
from symlearn.dynamics.games import Side
from symlearn.dynamics.observations import of_draws
from symlearn.dynamics.players import Player
from symlearn.dynamics.responses import Responses, ResponseTable
from symlearn.floating.arrays import Array

MOVERS_FOR_BINOMIAL = 1  # so many can be drawn one at a time for the cost of one binomial number


def by_cells(side: Side, known: Responses, drawn: Array, opponent: Array, random: Generator) -> Array:
    """Goes through the cells, and so its time has a bound for populations of any size.

    Once everyone is paid, each samples and responds independently of the rest. Those with the same draw have the same
    others to sample from, and so the same chance of each new action. Their new head counts are thus multinomial. Most
    stay, so it is first drawn how many leave, and then where those go.
    """
    ways = np.ascontiguousarray(known.in_finite(drawn, opponent).swapaxes(0, 1))  # by (new action, own draw, run)
    stays = side.actions_of_draws, np.arange(len(drawn))
    of_staying, ways[stays] = ways[stays], 0
    of_leaving = ways.sum(axis=0)
    movers = random.binomial(drawn, of_leaving / np.where(of_leaving > 0, of_leaving + of_staying, 1))
    first_draws = np.searchsorted(side.actions_of_draws, np.arange(side.size))  # an action's draws stand together
    return np.add.reduceat(drawn - movers, first_draws) + _arrivals(movers, ways, random)


def _arrivals(movers: Array, ways: Array, random: Generator) -> Array:
    """How many of the movers by (draw, run) go to each action, by (action, run)."""
    if movers.sum() > MOVERS_FOR_BINOMIAL * ways.size:
        return multinomial(movers, ways, random).sum(axis=1)
    actions, _, runs = ways.shape
    cumulative = ways.reshape(actions, -1)
    for action in range(1, actions):  # several times as fast as `cumsum` along this axis
        cumulative[action] += cumulative[action - 1]
    origins = np.repeat(np.arange(movers.size), movers.ravel())
    # Luck is below the whole, so it never passes the last action that has any weight.
    luck = random.random(len(origins)) * cumulative[-1].take(origins)
    targets = (luck >= cumulative[:-1].take(origins, axis=1)).sum(axis=0, dtype=np.int16)
    return _head_counts(targets, origins % runs, actions, runs)


def _head_counts(played: Array, run: Array, actions: int, runs: int) -> Array:
    """By (action, run), from each individual's action and run."""
    return np.bincount((played * np.int64(runs) + run).ravel(), minlength=actions * runs).reshape(actions, runs)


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
    return _head_counts(actions, np.arange(runs), player.side.size, runs)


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
