"""A rule in its place in a game, with values for its parameters and its first state."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from symlearn.dynamics.games import Game, Side
from symlearn.errors import InputError
from symlearn.floating import wide
from symlearn.floating.arrays import Array, Arrays, Numbers, listing, vector
from symlearn.floating.programs import Recorder
from symlearn.floating.wide import Wide
from symlearn.language.syntax import Node
from symlearn.records.cases import Entry
from symlearn.render.plain import LETTERS, plain
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.reading import narrowed
from symlearn.rules.rule import Rule

# The last axis runs over points or runs, after an axis of actions where the variable has one entry for each.
Variables = Mapping[str, Array | Wide]


class State(NamedTuple):
    shares: Array  # the mixed strategy, or the population's shares
    memory: Variables = MappingProxyType({})  # what the rule updates. It is in floats for as long as they can hold it


class InvalidResponse(InputError):
    """A response that was worked out in full, and is no distribution; or a negative rate."""

    def __init__(self, rule: str, fault: str) -> None:
        super().__init__(f"{rule} cannot go on: {fault}")
        self.rule, self.fault = rule, fault
        self.args = (rule, fault)  # from which a pickled one is made again


@dataclass(frozen=True, eq=False, repr=False)
class Player:
    """A rule on one side of a game. `seating.seat` makes one, and checks that the rule belongs there."""

    rule: Rule
    side: Side
    values: Mapping[str, Entry]  # of the parameters that the game file gives
    parameters: Variables  # the same in floats
    start: State
    is_rescaled: bool = False  # her side pays the game's payoffs mapped onto the rule's range

    def with_values(self) -> Rule:
        """The rule, with the game file's values written into it. A list of them becomes assumptions."""
        single = {name: value for name, value in self.values.items() if isinstance(value, str)}
        lists = {name: value for name, value in self.values.items() if name not in single}
        entries = [f"{name}[{k}] == {text}" for name, texts in lists.items() for k, text in enumerate(texts, 1)]
        return narrowed(self.rule, values=single, assume=entries)

    @cached_property
    def unpinned(self) -> Rule:
        """The rule, reading sigma from the state even where its file fixes it."""
        model = self.rule.model
        if not model.holds.pinned:
            return self.rule
        return replace(self.rule, model=replace(model, holds=replace(model.holds, pinned=None, given_by="")))

    @cached_property
    def state_assumptions(self) -> list[Node]:
        """The assumptions that a step can break. In a simulation, a population's shares take steps too."""
        rule = self.rule
        return [assumption for assumption in rule.assumptions if rule.reads(assumption) & {rule.shares, *rule.state}]

    def variables(self, state: State) -> Variables:
        """The parameters and the state, under the rule's names for them."""
        return {**self.parameters, **state.memory, self.rule.shares: state.shares}

    def _is_per_action(self, name: str) -> bool:
        return bool(self.rule.parameters.get(name) or self.rule.state.get(name))

    def behaviour(self, state: State) -> Behaviour:
        """The rule at all the points of a state."""
        given = self.variables(state._replace(memory={name: wide.settled(own) for name, own in state.memory.items()}))
        variables = {name: vector(value) if self._is_per_action(name) else value for name, value in given.items()}
        return Behaviour(self.unpinned, Arrays(self.side.size), variables)

    def recorded(self, recorder: Recorder) -> Behaviour:
        """The rule for a program whose inputs are the `variables`, and "pi" if it reads the mean payoffs."""
        given = {name: recorder.given(name, name in self.start.memory) for name in self.variables(self.start)}
        variables = {name: recorder.vector(slot) if self._is_per_action(name) else slot for name, slot in given.items()}
        if self.rule.model.observes.means:
            variables["pi"] = recorder.vector(recorder.given("pi"))
        return Behaviour(self.unpinned, recorder, variables)

    def tabulated(self, entry: Callable[[int], Numbers], shape: tuple[int, ...]) -> Array:
        """The entry of each action, counted from 1, as one array by (action, *shape)."""
        return wide.in_floats([entry(k + 1) for k in range(self.side.size)], shape)

    def assumes(self, state: State) -> Array:
        """Whether the rule's assumptions on the state hold, at each point."""
        behaviour = self.behaviour(state)
        holds = np.ones(state.shares.shape[-1], dtype=bool)
        for assumption in self.state_assumptions:
            holds &= behaviour.run(assumption) == 1  # one that is undefined does not hold
        return holds

    def cannot_go_on(self, where: str, response: Array) -> InputError:
        """The error for a response that is no distribution."""
        if np.isfinite(response).all():
            fault = f"its response {listing(response)} is not a probability distribution"
            return InvalidResponse(self.rule.name, f"{where}, {fault}")
        fault = "its response or its state is undefined, or too large for floating point"
        return InputError(f"{self.rule.name} cannot go on: {where}, {fault}")

    def __repr__(self) -> str:
        return f"<Player of {self.rule.name!r}>"


def title_of(players: Sequence[Player], game: Game) -> str:
    return f"{' against '.join(dict.fromkeys(player.rule.name for player in players))} · {game.name}"


def values_of(players: Sequence[Player]) -> str:
    """The values of the rules' parameters, as "β = 1, c = (1, 2)", with each population's own where they differ."""

    def shown(player: Player) -> str:
        values = {word: plain(value) for word, value in player.rule.values.items()}
        for word, entry in player.values.items():
            values[word] = entry if isinstance(entry, str) else f"({', '.join(entry)})"
        return ", ".join(f"{LETTERS.get(word, word)} = {value}" for word, value in values.items())

    values = " against ".join(dict.fromkeys(filter(None, map(shown, players))))
    rescaled = "payoffs rescaled" if any(player.is_rescaled for player in players) else ""
    return ", ".join(filter(None, (values, rescaled)))


def files_of(players: Sequence[Player], game: Game) -> list[Path]:
    return [file for file in (game.file, *(player.rule.file for player in players)) if file]
