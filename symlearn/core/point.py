"""A case with exact numbers in place of text."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

from flint import fmpq

from symlearn.core.exact import Arm, read_number
from symlearn.core.numerals import formula
from symlearn.core.reals import Number, Real, quotient, total
from symlearn.errors import InputError, did_you_mean
from symlearn.language.interpreter import Vector, mapped
from symlearn.language.spellings import spelt
from symlearn.language.syntax import FORGONE
from symlearn.records.cases import Case, Entry, PrintedWorld
from symlearn.rules.rule import Rule

Outcome = TypeVar("Outcome")
MISPLACED = {part.name for part in fields(Case)} - {"payoffs", "worlds"}  # those two may be parameters of a rival


class World(NamedTuple):
    """What every action pays in one state of the world, and how likely that is."""

    chance: Number
    payoffs: tuple[Number, ...]


@dataclass(frozen=True)
class Point:
    """Its variables are the parameters, the state, and any shares p of the peers or forgone payoffs u."""

    size: int
    variables: Mapping[str, Any]  # a number, or a tuple with one per action
    bandit: tuple[Arm, ...] = ()
    population: tuple[int, ...] = ()
    observation: tuple[tuple[int, Number], ...] = ()
    worlds: tuple[World, ...] = ()  # if given, the arms of the bandit are not independent, but their marginals

    def in_worlds(self, worlds: Iterable[World]) -> Point:
        """The point with this joint distribution of payoffs. One world is just a bandit of sure payoffs."""
        distinct = _merged(((paid, chance) for chance, paid in worlds), lambda paid: tuple(map(numeral, paid)))
        possible = tuple(World(chance, paid) for paid, chance in distinct)
        arms = (arm_of(*((payoffs[k], chance) for chance, payoffs in possible)) for k in range(self.size))
        return replace(self, bandit=tuple(arms), worlds=possible if len(possible) > 1 else ())

    def mean_over_worlds(self, body: Callable[[Vector], Number]) -> Number:
        """The expectation of a function of every action's payoff."""
        return total(chance * body(as_vectors({FORGONE: payoffs})[FORGONE]) for chance, payoffs in self.every_world())

    def every_world(self) -> Iterator[World]:
        if self.worlds:
            return iter(self.worlds)
        draws = itertools.product(*self.bandit)
        return (World(math.prod(chance for _, chance in each), tuple(x for x, _ in each)) for each in draws)


def as_vectors(variables: Mapping[str, Any]) -> dict[str, Any]:
    """The variables as a scope wants them: a tuple becomes a function of the action, which counts from 1."""
    # The None takes place 0. A tuple's own method is much quicker to call than a lambda that subtracts 1.
    return {
        name: (None, *value).__getitem__ if isinstance(value, tuple) else value for name, value in variables.items()
    }


def numeral(value: Number) -> str:
    """The number as text. FLINT writes a rational of any length, while Python refuses an int of over 4,300 digits."""
    return str(formula(value) if isinstance(value, Real) else fmpq(value))


def readable(value: Number) -> str:
    """Text that the parser reads back, for which a very long number is written in pieces."""
    text = numeral(value)
    return text if len(text) < 100 else str(formula(value))


def _merged(
    outcomes: Iterable[tuple[Outcome, Number]], key: Callable[[Outcome], Hashable]
) -> list[tuple[Outcome, Number]]:
    """A distribution with the outcomes that have one key merged, and impossible ones dropped."""
    chances: dict[Hashable, tuple[Outcome, list[Number]]] = {}
    for outcome, chance in outcomes:
        chances.setdefault(key(outcome), (outcome, []))[1].append(chance)
    merged = ((outcome, total(parts)) for outcome, parts in chances.values())
    return [(outcome, chance) for outcome, chance in merged if numeral(chance) != "0"]


def arm_of(*outcomes: tuple[Number, Number]) -> Arm:
    """A payoff distribution with equal payoffs merged and impossible ones dropped."""
    return tuple(_merged(outcomes, numeral))


def mean_of(arm: Arm) -> Number:
    return total(payoff * chance for payoff, chance in arm)


def sure(payoff: Number) -> Arm:
    """The distribution that always gives this payoff."""
    return ((payoff, 1),)


def lottery(low: Number, high: Number, mean: Number) -> Arm:
    """The distribution on two different payoffs that has this mean."""
    chance = quotient(mean - low, high - low)
    return arm_of((low, 1 - chance), (high, chance))


def to_case(rule: Rule, point: Point) -> Case:
    """The point as text, which `to_point` reads back. Thousands of actions may share one number, or one arm."""

    def entries(names: Iterable[str]) -> dict[str, Entry]:
        given = {name: point.variables[name] for name in names if name in point.variables}
        return {name: mapped(readable, v) if isinstance(v, tuple) else readable(v) for name, v in given.items()}

    def written(arm: Arm) -> dict[str, str]:
        return {readable(payoff): readable(chance) for payoff, chance in arm_of(*arm)}

    # A population determines its own shares, so they are not written beside it, and worlds determine the bandit.
    state = rule.state if point.population else [*rule.state, *_of_the_peers(rule)]
    bandit = () if point.worlds else point.bandit
    forgone = point.variables.get(FORGONE, ()) if rule.forgone else ()
    return Case(
        point.size,
        entries(rule.parameters),
        entries(state),
        tuple(map(dict, mapped(written, bandit))),
        point.population,
        tuple((action, readable(payoff)) for action, payoff in point.observation),
        tuple(map(readable, forgone)),
        tuple(PrintedWorld(readable(chance), tuple(map(readable, payoffs))) for chance, payoffs in point.worlds),
    )


def _of_the_peers(rule: Rule) -> dict[str, bool]:
    """What a case lists in its state, beside the rule's own."""
    return rule.model.observes.variables if rule.model.observes.peers else {}


def to_point(rule: Rule, case: Case) -> Point:
    """Reads a case. What the rule file fixes may be left out of it."""
    number = cache(read_number)
    variables = _variables(rule.parameters, case.parameters, "parameters", {*rule.values}, case.actions)
    if rule.shares in case.parameters:
        raise InputError(f"{rule.shares} is no parameter of the rule: move it to state", "parameters")
    shapes = {**rule.state, **_of_the_peers(rule)}
    optional = {*_of_the_peers(rule), *rule.fixed}
    variables |= _variables(shapes, case.state, "state", optional, case.actions)

    @cache  # actions that are written alike share one arm, so what is found of it is found once
    def arm_with(*outcomes: tuple[str, str]) -> Arm:
        return tuple((number(payoff, "bandit"), number(chance, "bandit")) for payoff, chance in outcomes)

    bandit = tuple(arm_with(*arm.items()) for arm in case.bandit)
    observation = tuple((action, number(payoff, "observation")) for action, payoff in case.observation)
    for key, given in (("payoffs", case.payoffs), ("worlds", case.worlds)):
        if given and not rule.forgone:
            raise InputError("is for a rule that sees forgone payoffs, which needs forgone = true", key)
    if case.payoffs:
        variables[FORGONE] = tuple(number(payoff, "payoffs") for payoff in case.payoffs)
    point = Point(case.actions, variables, bandit, case.population, observation)
    worlds = [World(number(chance, "worlds"), tuple(number(x, "worlds") for x in paid)) for chance, paid in case.worlds]
    return replace(point.in_worlds(worlds), worlds=tuple(worlds)) if worlds else point


def _declared(word: str, shapes: Mapping[str, bool], given: Mapping[str, Entry]) -> str:
    """The rule's name for a word of the case, which may spell it in Greek, in capitals or as `compare` had to."""
    if word in shapes:
        return word
    unclaimed = [name for name in shapes if name not in given]
    for name in unclaimed:
        if spelt(name, given.__contains__) == word:
            return name
    return word.lower() if word.lower() in unclaimed else word


def _variables(
    shapes: Mapping[str, bool], given: Mapping[str, Entry], key: str, optional: set[str], size: int
) -> dict[str, Any]:
    """Reads the parameters or the state. `shapes` says whether each variable has one entry per action."""
    found: dict[str, Any] = {}
    for word, entry in given.items():
        name = _declared(word, shapes, given)
        if name not in shapes:
            if key == "parameters" and word in MISPLACED:
                raise InputError(f"{word} is no parameter of the rule: move it out of parameters", key)
            if key == "parameters" and not did_you_mean(word, set(shapes) - set(given) - optional):
                continue  # a counterexample of `compare` holds the other rule's too
            raise InputError(f"the rule has no {word}{did_you_mean(word, shapes)}", key)
        if name in found:
            raise InputError("given twice", f"{key}.{name}")
        found[name] = _value(entry, shapes[name], size, f"{key}.{word}")
    for name in shapes:
        if name not in found and name not in optional:
            raise InputError(f"no value for {name}", key)
    return found


def _value(entry: Entry, is_vector: bool, size: int, key: str) -> Number | tuple[Number, ...]:
    """The number or the vector that an entry gives. One number for a vector is that of every action."""
    if isinstance(entry, str):
        number = read_number(entry, key)
        return (number,) * size if is_vector else number
    if not is_vector:
        raise InputError("expected one number, not a list", key)
    numbers = {text: read_number(text, key) for text in dict.fromkeys(entry)}
    return tuple(numbers[text] for text in entry)
