"""The one place where a simulation asks what an agent holds. Each sort of agent has a module that fits `Agents`."""

from collections.abc import Mapping
from typing import Protocol

from symlearn.dynamics import imitators, learners
from symlearn.dynamics.arrays import Array
from symlearn.dynamics.expected import Move
from symlearn.dynamics.players import Player, State
from symlearn.dynamics.sampled import Crowd
from symlearn.records.derivations import Form


class Agents(Protocol):
    """All that a simulation does differently for one sort of agent."""

    def check_start(self, player: Player) -> None:
        """Refuses first shares that such agents cannot have."""

    def least_individuals(self, player: Player) -> int | None:
        """The smallest population in which the rule can be run, or None if a run is no population."""

    def expected_step(self, player: Player, f: Form | None, state: State, opponent: Array) -> Move:
        """One step with no noise, against the opponent's shares by (action, point)."""

    def start_runs(self, player: Player, settings: Mapping[str, int], notes: list[str]) -> Crowd:
        """The agents of all the sampled runs, before their first round."""


def agents_of(player: Player) -> Agents:
    if player.rule.model.holds.mixes:
        return learners
    return imitators
