"""The `Agents` who each hold one action, and revise it at the sight of some peers. A run is a finite population.

Individuals with the same action and payoff are alike, so a run is just its head counts. A round first draws how many
get each payoff. `copying` then draws how many of those go to each action.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from symlearn.dynamics import copying, responses
from symlearn.dynamics.distributions import multinomial, rounded_off
from symlearn.dynamics.expected import Flow, Move
from symlearn.dynamics.games import Game, Settings
from symlearn.dynamics.head_counts import HeadCounts, first_head_counts
from symlearn.dynamics.observations import at_random, count_cells, order_matters
from symlearn.dynamics.players import Player, State
from symlearn.dynamics.responses import FreshResponses, Responses, ResponseTable
from symlearn.dynamics.sampled import Crowd
from symlearn.floating.arrays import Array
from symlearn.input_limits import SimulationLimits as limits

OWN_SETTINGS: tuple[str, ...] = ("individuals", "draws")
COMPARES_MATCHES = True
# What costs about as much as sampling one peer does: entries of an array, or products within a product of matrices.
ENTRIES_FOR_PEER, PRODUCTS_FOR_PEER = 3, 400
AT_ONCE = 2**18  # numbers, so that the arrays of a batch of runs stay in the processor's cache

# From the head counts by (draw, run) and the opponent's shares, tomorrow's head counts by (action, run).
Copying = Callable[[Array, Array, Generator], Array]


def check_start(player: Player) -> None:
    """Any shares that a game file can give will do: an action may start with nobody playing it."""


def updates_in_run(player: Player, settings: Settings) -> int:
    return min(settings["individuals"], _cells(player, settings))


def _cells(player: Player, settings: Settings) -> int:
    """A table has one cell for all the orders of a sample."""
    return count_cells(player, ordered=not _has_table(player, settings) and order_matters(player.rule))


def _has_table(player: Player, settings: Settings) -> bool:
    """There is none if the payoffs change with the shares, or if `draws` were asked for so as to do without one."""
    return not player.side.written.by_shares and "draws" not in settings


def set_out(player: Player, game: Game, settings: Settings, notes: list[str]) -> tuple[Flow, Crowd]:
    """The flow is that of an infinite population, which has no state but its shares."""
    table = ResponseTable(player) if _has_table(player, settings) else None
    cells, individuals = _cells(player, settings), settings["individuals"]
    if "draws" in settings:
        draws = settings["draws"]
        flow = Flow(player, partial(_estimated_step, player, draws), draws * player.side.size, is_estimate=True)
    else:
        flow = Flow(player, partial(_expected_step, player, table or FreshResponses(player)), player.side.size * cells)
    head_counts = first_head_counts(player, settings, notes)
    copy, width = _cheaper_copying(player, table, cells, individuals)
    return flow, Populations(player, copy, max(1, AT_ONCE // width), head_counts, settings["runs"])


def _cheaper_copying(player: Player, table: ResponseTable | None, cells: int, individuals: int) -> tuple[Copying, int]:
    """One of the two ways to draw the same process, and how many numbers its arrays have for a run."""
    side, peers = player.side, player.rule.model.observes.peers
    if table:
        width = max(len(side.possible_draws) * side.size, len(table.samples) * peers)
        if width / ENTRIES_FOR_PEER + cells * side.size / PRODUCTS_FOR_PEER <= individuals * peers:
            return partial(copying.by_cells, side, table), width
    elif cells <= individuals and cells * side.size <= limits.RESPONSES:
        return partial(copying.by_cells, side, FreshResponses(player)), cells
    return partial(copying.one_by_one, player, table), individuals


def _expected_step(player: Player, known: Responses, state: State, opponent: Array, random: Generator) -> Move:
    """Everyone's draw and her peers' are independent, in an infinite population."""
    side = player.side
    of_draws = side.chances_of_draws(state.shares, opponent)[side.possible_draws]
    return Move(State(rounded_off(known.in_infinite(of_draws, opponent))))


def _estimated_step(player: Player, draws: int, state: State, opponent: Array, random: Generator) -> Move:
    seen = at_random(player, draws, state.shares, opponent, random)
    return Move(State(rounded_off(responses.in_order(player, seen).mean(axis=1))))


class Populations(HeadCounts):
    """A `Crowd` of one finite population in each run. Everyone samples others at random, and all revise at once."""

    def __init__(self, player: Player, copy: Copying, at_once: int, head_counts: Array, runs: int) -> None:
        super().__init__(head_counts, runs)
        self.side, self.copy = player.side, copy
        self.batches = [slice(first, first + at_once) for first in range(0, runs, at_once)]

    def update(self, played: Array, met: Array, opponent: Array, random: Generator) -> None:
        drawn = self._head_counts_by_draw(opponent, random)
        self.counts = np.hstack([self.copy(drawn[:, runs], opponent[:, runs], random) for runs in self.batches])

    def _head_counts_by_draw(self, opponent: Array, random: Generator) -> Array:
        """How many get each of `Side.possible_draws`, by (draw, run). Each meets an opponent of her own."""
        drawn = multinomial(self.counts, self.side.chances_against(opponent).swapaxes(0, 1), random)
        return drawn.swapaxes(0, 1).reshape(self.side.payoffs.size, -1)[self.side.possible_draws]
