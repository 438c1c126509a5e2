"""The `Agents` who each hold one action, and revise it at the sight of some peers. A run is a finite population."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from symlearn.dynamics import responses
from symlearn.dynamics.distributions import draw, rounded_off
from symlearn.dynamics.expected import Flow, Move, moved_by_f
from symlearn.dynamics.games import Game, Settings
from symlearn.dynamics.head_counts import first_head_counts
from symlearn.dynamics.observations import Observations, Possibilities, at_random, possibilities
from symlearn.dynamics.players import Player, State
from symlearn.dynamics.responses import ResponseTable
from symlearn.dynamics.sampled import Crowd
from symlearn.floating.arrays import Array
from symlearn.records.derivations import Form

OWN_SETTINGS: tuple[str, ...] = ("individuals", "draws")
COMPARES_MATCHES = True
FEW_PEERS = 2  # with more, a closed form of f is slow to work out, since its sums go through every order of the peers


def check_start(player: Player) -> None:
    """Any shares that a game file can give will do: an action may start with nobody playing it."""


def set_out(
    player: Player, game: Game, settings: Settings, closed_form: Callable[[], Form], notes: list[str]
) -> tuple[Flow, Crowd]:
    """The flow is that of an infinite population, which has no state but its shares."""
    table = None if "draws" in settings or player.side.written.by_shares else ResponseTable(player)
    if "draws" in settings:
        draws = settings["draws"]
        flow = Flow(player, partial(_estimated_step, player, draws), draws * player.side.size, is_estimate=True)
    elif table is None:  # the responses change with the shares
        possible = possibilities(player)
        flow = Flow(player, partial(_step_afresh, player, possible), player.side.size * possible.seen.shape[0])
    elif player.rule.model.observes.peers > FEW_PEERS:
        flow = Flow(player, partial(_step_by_table, table), len(table.unordered))
    else:
        flow = Flow(player, partial(_step_by_f, player, closed_form()))
    return flow, Populations(player, table, first_head_counts(player, settings, notes), settings["runs"])


def _step_by_f(player: Player, f: Form, state: State, opponent: Array, random: Generator) -> Move:
    return Move({"sigma": moved_by_f(player, f, state, opponent)})


def _step_by_table(table: ResponseTable, state: State, opponent: Array, random: Generator) -> Move:
    return Move({"sigma": rounded_off(table.mean(state["sigma"], opponent))})


def _step_afresh(player: Player, possible: Possibilities, state: State, opponent: Array, random: Generator) -> Move:
    response = responses.in_order(player, possible.seen.priced(player.side, opponent))
    return Move({"sigma": rounded_off((response * possible.chances(state["sigma"], opponent)).sum(axis=1))})


def _estimated_step(player: Player, draws: int, state: State, opponent: Array, random: Generator) -> Move:
    seen = at_random(player, draws, state["sigma"], opponent, random)
    return Move({"sigma": rounded_off(responses.in_order(player, seen).mean(axis=1))})


class Populations:
    """A `Crowd` of one finite population in each run. Everyone samples others at random, and all revise at once."""

    def __init__(self, player: Player, table: ResponseTable | None, head_counts: Array, runs: int) -> None:
        self.player, self.table = player, table
        members = np.repeat(np.arange(player.side.size), head_counts)
        self.actions = np.repeat(members[:, None], runs, axis=1)  # by (individual, run)
        self.skipped = 0  # and it stays so, since a response that is no distribution is refused

    def shares(self) -> Array:
        size, (individuals, runs) = self.player.side.size, self.actions.shape
        counts = np.bincount((self.actions * runs + np.arange(runs)).ravel(), minlength=size * runs)
        return counts.reshape(size, runs) / individuals

    def play(self, random: Generator) -> Array:
        return self.actions

    def meet(self, count: int, random: Generator) -> Array:
        individuals, runs = self.actions.shape
        return self.actions[random.integers(individuals, size=(count, runs)), np.arange(runs)]

    def update(self, played: Array, met: Array, opponent: Array, random: Generator) -> None:
        outcome = self.player.side.draw_outcomes(played, met, random)
        peers = sample_peers(self.player.rule.model.observes.peers, played.shape, random)
        self.actions = draw(self._cumulative_responses(played, outcome, peers, opponent), random)

    def _cumulative_responses(self, played: Array, outcome: Array, peers: list[Array], opponent: Array) -> Array:
        side = self.player.side

        def of_peers(values: Array) -> list[Array]:
            return [np.take_along_axis(values, peer, axis=0) for peer in peers]

        if self.table:
            own = side.places_of_draws[played, outcome]
            return self.table.cumulative(own, of_peers(own))
        # The peers were sampled in random order, so the response to that one order has the right mean.
        actions, paid = played + 1, side.payoffs[played, outcome]
        seen = Observations([(actions, paid), *zip(of_peers(actions), of_peers(paid), strict=True)])
        return responses.in_order(self.player, seen.priced(side, opponent)).cumsum(axis=0)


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
