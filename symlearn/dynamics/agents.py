"""The one place where a simulation asks what an agent holds. Each sort of agent has a module that fits `Agents`."""

from typing import Protocol

from symlearn.dynamics import imitators, learners, revisers
from symlearn.dynamics.expected import Flow
from symlearn.dynamics.games import Game, Settings
from symlearn.dynamics.players import Player
from symlearn.dynamics.sampled import Crowd


class Agents(Protocol):
    """All that a simulation does differently for one sort of agent."""

    OWN_SETTINGS: tuple[str, ...]  # those that not every sort has a use for
    COMPARES_MATCHES: bool  # they imitate by the payoffs of single matches, where other tools take mean payoffs

    def check_start(self, player: Player) -> None:
        """Refuses first shares that such agents cannot have."""

    def updates_in_run(self, player: Player, settings: Settings) -> int:
        """How many agents, or groups of them who are alike, take an update of their own in one step of one run."""

    def set_out(self, player: Player, game: Game, settings: Settings, notes: list[str]) -> tuple[Flow, Crowd]:
        """How they move with no noise, and the agents of all the sampled runs."""


def agents_of(player: Player) -> Agents:
    model = player.rule.model
    if model.holds.mixes:
        return learners
    return revisers if model.response.is_rate else imitators
