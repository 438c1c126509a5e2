"""A rule in its place in a game: its parameters, its first state, and the checks that it belongs there."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from symlearn.dynamics.arrays import Array, Arrays, Lotteries, read_number, vector
from symlearn.dynamics.games import KEYS, ROUNDING, Side
from symlearn.errors import InputError, did_you_mean
from symlearn.files.tables import below_heading, plain_word
from symlearn.language.interpreter import Value, Vector
from symlearn.language.spellings import SPELLINGS
from symlearn.records.cases import Entry
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.rule import Rule

# "sigma" is always there: the mixed strategy, or the population's shares. The last axis runs over points or runs,
# after an axis of actions where the variable has one entry for each.
State = dict[str, Array]


@dataclass(frozen=True, eq=False)
class Player:
    """Made by `seated`."""

    rule: Rule
    side: Side
    parameters: State  # those that the game file gives
    start: State

    @cached_property
    def unpinned(self) -> Rule:
        """The rule, reading sigma from the state even where its file fixes it."""
        model = self.rule.model
        if not model.holds.pinned:
            return self.rule
        return replace(self.rule, model=replace(model, holds=replace(model.holds, pinned=None, given_by="")))

    def behaviour(self, state: State, lotteries: Lotteries | None = None) -> Behaviour:
        shapes, given = {**self.rule.parameters, **self.rule.state}, self.parameters | state
        variables = {name: vector(value) if shapes.get(name) else value for name, value in given.items()}
        return Behaviour(self.unpinned, Arrays(self.side.size, lotteries), variables)

    def tabulated(self, entry: Vector, shape: tuple[int, ...]) -> Array:
        """A value for each action, as one array."""
        table = np.empty((self.side.size, *shape))
        for k in range(self.side.size):
            table[k] = entry(k + 1)
        return table

    def assumes(self, state: State) -> Array:
        """Whether the rule's assumptions on the state hold, at each point."""
        behaviour, holds = self.behaviour(state), np.ones(state["sigma"].shape[-1], dtype=bool)
        for assumption in self.rule.state_assumptions:
            holds &= behaviour.run(assumption) == 1
        return holds


def seated(rule: Rule, side: Side, overridden: Collection[str], notes: list[str]) -> Player:
    """Refuses a place in which the rule's claims do not cover the first step. `--set` gave the `overridden`."""
    player = Player(rule, side, _parameters(rule, side, overridden, notes), {})
    state = _memory(rule, side)
    shares = _first_shares(player, state, notes)
    player = replace(player, start=state | {"sigma": shares})
    behaviour = player.behaviour(player.start)
    _check_assumptions(player, behaviour)
    _check_shares(player, shares)
    _check_payoffs(player, np.asarray(behaviour.low).item(), np.asarray(behaviour.high).item())
    return player


def _spelled(entries: Mapping[str, Entry], names: Mapping[str, bool], heading: str) -> dict[str, Entry]:
    """The entries below a heading, under the rule's names for them."""
    spelled = {}
    for word, entry in entries.items():
        name = SPELLINGS[word] if word not in names and SPELLINGS.get(word) in names else word
        if name in spelled:
            raise InputError("given twice", f"{heading}.{name}")
        if name not in names and plain_word(word) in KEYS:
            raise below_heading(word, heading)
        spelled[name] = entry
    return spelled


def _numbers(entry: Entry, each: bool, size: int, key: str) -> Array:
    if isinstance(entry, str):
        return np.full((size, 1) if each else 1, read_number(entry, key))
    if not each:
        raise InputError("expected one number, not a list", key)
    return np.array([[read_number(text, key)] for text in entry])


def _parameters(rule: Rule, side: Side, overridden: Collection[str], notes: list[str]) -> State:
    """A game file may serve several rules, so it may hold parameters that this one lacks."""
    key = side.key + "parameters"
    given = _spelled(side.parameters, rule.parameters, key)
    set_by_rule = [name for name in rule.values if name not in overridden]
    for word, entry in given.items():
        if word in set_by_rule:
            _require_agreement(rule, side, word, entry)
        elif word in rule.state:
            place = "`start`" if word == "sigma" else f"[{side.key}state]"
            raise InputError(f"{word} is no parameter of {rule.name}: its first value goes under {place}", key)
        elif word not in rule.parameters:
            if advice := did_you_mean(word, set(set_by_rule) - set(given)):
                raise InputError(f"{rule.name} has no parameter {word}{advice}", key)
            notes.append(f"{rule.name} has no parameter {word}, so it does not use `{key}.{word}`")
    free = {name: each for name, each in rule.parameters.items() if name not in rule.values}
    if missing := [name for name in free if name not in given]:
        advice = " ".join(f"--set {name}=…" for name in missing)
        raise InputError(f"{rule.name} needs a value for {', '.join(missing)}: add {advice}", "set")
    return {name: _numbers(given[name], free[name], side.size, f"{side.key}parameters.{name}") for name in free}


def _require_agreement(rule: Rule, side: Side, name: str, entry: Entry) -> None:
    key, value = f"{side.key}parameters.{name}", str(rule.values[name])
    in_game = _numbers(entry, rule.parameters[name], side.size, key)
    if not np.allclose(in_game, read_number(value, f"set.{name}"), rtol=1e-13, atol=0):
        raise InputError(
            f"the game gives {listing(in_game).strip('()')}, but [set] of {rule.name} gives {value}: "
            f"remove one of them, or choose with --set {name}=…",
            key,
        )


def _memory(rule: Rule, side: Side) -> State:
    key = side.key + "state"
    given = _spelled(side.state, rule.state, key)
    for word in given:
        if word not in rule.updates:
            advice = "; shares go under `start`" if word in ("sigma", "p") else did_you_mean(word, rule.updates)
            raise InputError(f"{rule.name} has no variable {word} to set{advice}", key)
    return {name: _numbers(given.get(name, "1"), rule.state[name], side.size, f"{key}.{name}") for name in rule.updates}


def _first_shares(player: Player, state: State, notes: list[str]) -> Array:
    rule, side = player.rule, player.side
    asked = (np.full(side.size, 1 / side.size) if side.start is None else side.start)[:, None]
    pinned = rule.model.holds.pinned
    if not rule.model.holds.is_given:
        return asked
    behaviour = player.behaviour(state)
    shares = player.tabulated(lambda k: behaviour.run(pinned[k - 1]) if pinned else behaviour.sigma(k), (1,))
    if side.start is not None and not np.allclose(shares, asked):
        why = "its file fixes sigma" if pinned else f"its strategy comes from [{side.key}state]"
        notes.append(f"{rule.name} does not use `{side.key}start`: {why}")
    return shares


def _check_assumptions(player: Player, behaviour: Behaviour) -> None:
    rule, key = player.rule, player.side.key
    for assumption in rule.assumptions_in_order:
        if np.all(behaviour.run(assumption) == 1):
            continue
        reads = rule.reads(assumption)
        if reads <= {"n"}:
            raise InputError(f"{rule.name} assumes {assumption}, but the game has {player.side.size} actions")
        if assumption not in rule.state_assumptions:
            raise InputError(f"these values break the assumption {assumption}", "set")
        if reads & {*rule.updates} or rule.model.holds.chosen:
            raise InputError(f"the first state breaks the assumption {assumption}; the default is 1", key + "state")
        raise InputError(f"with these values, the start breaks the assumption {assumption}", key + "start")


def _check_shares(player: Player, shares: Array) -> None:
    holds = player.rule.model.holds
    if holds.mixes and not ((shares > 0).all() and abs(shares.sum() - 1) <= ROUNDING):
        key = "sigma" if holds.pinned else player.side.key + ("state" if holds.chosen else "start")
        raise InputError(f"a learner starts with positive probabilities that sum to 1, not {listing(shares)}", key)


def _check_payoffs(player: Player, low: float, high: float) -> None:
    rule, side, compare = player.rule, player.side, Arrays(0).compare
    if not low < high:
        raise InputError(f"these values leave no payoff range: it would be [{low:g}, {high:g}]", "set")
    allowed = compare("<=", low, side.payoffs) & compare("<=", side.payoffs, high)
    covered = f"payoffs in [{low:g}, {high:g}]"
    if rule.model.environments.ends_only:
        allowed = compare("==", low, side.payoffs) | compare("==", side.payoffs, high)
        covered = f"the payoffs {low:g} and {high:g} only"
    for a, outcome in np.argwhere(~allowed):
        paid = f"{side.labels[a]} can pay {side.payoffs[a, outcome]:.10g}"
        raise InputError(f"{paid}, but {rule.name} is for {covered}", side.key and side.key + "payoffs")
    if rule.model.environments.riskless and side.payoffs.shape[1] > 1:
        raise InputError(f"{rule.name} is for sure payoffs only, but an action of this game can pay several amounts")


def listing(values: Value) -> str:
    return f"({', '.join(f'{value:.6g}' for value in np.ravel(values))})"
