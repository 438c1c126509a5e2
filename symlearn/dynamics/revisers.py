"""The `Agents` of a revision protocol, who switch at rates in continuous time. A run is a finite population.

A step lasts `dt`. In it an agent switches with a chance of the rate times that time, which is Euler's method for the
mean dynamic. Where the rates are too high for that, the step is cut into parts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from symlearn.dynamics.distributions import SLACK, rounded_off
from symlearn.dynamics.expected import Flow, Move
from symlearn.dynamics.games import Game, Settings
from symlearn.dynamics.head_counts import HeadCounts, first_head_counts
from symlearn.dynamics.players import InvalidResponse, Player, State
from symlearn.dynamics.sampled import Crowd
from symlearn.dynamics.sizes import require_within
from symlearn.errors import InputError
from symlearn.floating.arrays import Array, labels, listing
from symlearn.floating.programs import Program, Recorder
from symlearn.input_limits import SimulationLimits as limits

OWN_SETTINGS: tuple[str, ...] = ("individuals", "dt")
COMPARES_MATCHES = False
MOST_LEAVING = 0.1  # the chance of leaving an action in one part of a step
HUGE = 1e300  # a rate from which on a sum can overflow
MANY_PARTS = 3  # parts keep the shares in the simplex, but do not bound the error, so with more the user is told


def check_start(player: Player) -> None:
    """Any shares that a game file can give will do: an action may start with nobody playing it."""


def updates_in_run(player: Player, settings: Settings) -> int:
    """A run is its head counts, which take one update for any number of individuals."""
    return 1


def set_out(player: Player, game: Game, settings: Settings, notes: list[str]) -> tuple[Flow, Crowd]:
    rates = player.side.size**2
    require_within(limits.NUMBERS, settings["runs"] * rates, "rates in one step", "use fewer runs")
    revision = Revision(player, _rate_program(player), settings["dt"], game, notes)
    crowd = Populations(revision, first_head_counts(player, settings, notes), settings["runs"])
    return Flow(player, revision.expected_step, width=rates, tangent=revision.tangent), crowd


class _Revised(NamedTuple):
    values: Array
    skipped: int  # rates that were undefined or negative outside the rule's assumptions, and were taken to be 0


@dataclass(frozen=True, eq=False)
class Revision:
    """One population's steps, for shares and for head counts alike."""

    player: Player
    rate: Program
    dt: float
    game: Game
    notes: list[str]

    def expected_step(self, state: State, opponent: Array, random: Generator) -> Move:
        shares, skipped = self.step(state.shares, opponent, _mean_switches)
        return Move(State(rounded_off(shares)), skipped)

    def tangent(self, shares: Array, opponent: Array) -> Array:
        """The mean dynamic times the length of a step."""
        flows = shares[:, None] * _rates(self.player, self.rate, shares, opponent).values
        return self.dt * (flows.sum(axis=0) - flows.sum(axis=1))

    def step(self, amounts: Array, opponent: Array, switched: Callable[[Array, Array], Array]) -> _Revised:
        """The amounts by (action, point) after one step. Another population's shares stay as they are during it.

        `switched` takes the amounts to new ones, given the chances by (action, new action, point).
        """
        actions = np.arange(self.player.side.size)
        left, skipped = np.full(amounts.shape[1], self.dt), 0
        for parts in range(1, limits.PARTS + 1):
            shares = amounts / amounts.sum(axis=0)
            if len(self.game.sides) == 1:
                (opponent,) = self.game.opponents([shares])
            rates, faulty = _rates(self.player, self.rate, shares, opponent)
            leaving = rates.sum(axis=1)
            part = np.minimum(left, MOST_LEAVING / leaving.max(axis=0))
            chances = rates * part
            chances[actions, actions] = 1 - leaving * part
            amounts, left, skipped = switched(amounts, chances), left - part, skipped + faulty
            if not left.any():
                return _Revised(amounts, skipped)
            if parts == MANY_PARTS:
                self._note_the_cut()
        point = left.argmax()
        raise InputError(
            f"at p = {listing(shares[:, point])}, the rates out of one action sum to {leaving[:, point].max():.3g}, "
            f"so a step of {self.dt:g} needs more than {limits.PARTS:,} parts: make it shorter",
            "dt",
        )

    def _note_the_cut(self) -> None:
        note = f"the rates of {self.player.rule.name} are high for this step, so the paths may be rough: lower --dt"
        if note not in self.notes:
            self.notes.append(note)


def _mean_switches(shares: Array, chances: Array) -> Array:
    return (shares[:, None] * chances).sum(axis=0)


def _drawn_switches(random: Generator, counts: Array, chances: Array) -> Array:
    movers = random.multinomial(counts, chances.swapaxes(1, 2))  # by (action, run, new action)
    return movers.sum(axis=0).T


@cache
def _switches(size: int) -> tuple[Array, ...]:
    """The old and the new action of every pair that differ, counted from 0."""
    return np.nonzero(~np.eye(size, dtype=bool))


def _rate_program(player: Player) -> Program:
    """The rate from an "old action" to a "new action"."""
    recorder = Recorder(player.side.size)
    rate = player.recorded(recorder).parts["rate"]
    return Program(recorder, [rate(recorder.given_action("old action"), recorder.given_action("new action"))])


def _rates(player: Player, program: Program, shares: Array, opponent: Array) -> _Revised:
    """The rates by (action, new action, point). They are 0 where none is asked for: to itself, and out of no use."""
    side, state = player.side, State(shares)
    means = side.means_against(opponent)
    old, new = _switches(side.size)
    rates = np.zeros((side.size, *shares.shape))
    switches = {"old action": labels(old[:, None] + 1), "new action": labels(new[:, None] + 1)}
    (rates[old, new],) = program({**player.variables(state), "pi": means, **switches})
    rates = np.where(shares[:, None] > 0, rates, 0)
    faulty = ~((rates >= -SLACK) & (rates < HUGE))
    if faulty.any():
        _refuse_any(player, faulty & player.assumes(state), rates, shares, means)
    return _Revised(np.where(faulty, 0, np.maximum(rates, 0)), int(faulty.sum()))


def _refuse_any(player: Player, to_blame: Array, rates: Array, shares: Array, means: Array) -> None:
    """Refuses a rate that is to blame, if there is one. A negative one comes first, as the surer fault."""
    if not to_blame.any():
        return
    negative = to_blame & (rates < 0)
    i, j, point = np.argwhere(negative if negative.any() else to_blame)[0]
    name, actions = player.rule.name, player.side.labels
    where = f"at p = {listing(shares[:, point])} and pi = {listing(means[:, point])}"
    its_rate = f"{where}, its rate from {actions[i]} to {actions[j]}"
    if negative.any():
        raise InvalidResponse(name, f"{its_rate} is {rates[i, j, point]:.6g}, which is negative")
    raise InputError(f"{name} cannot go on: {its_rate} is undefined, or too large for floating point")


class Populations(HeadCounts):
    """A `Crowd` of one finite population in each run. Its members see that run's shares and mean payoffs."""

    def __init__(self, revision: Revision, head_counts: Array, runs: int) -> None:
        super().__init__(head_counts, runs)
        self.revision = revision

    def update(self, played: Array, met: Array, opponent: Array, random: Generator) -> None:
        self.counts, skipped = self.revision.step(self.counts, opponent, partial(_drawn_switches, random))
        self.skipped += skipped
