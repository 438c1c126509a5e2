"""A case with exact numbers in place of text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from flint import fmpq

from symlearn.core.exact import Arm, read_number
from symlearn.core.numerals import formula
from symlearn.core.reals import Number, Real, total
from symlearn.errors import InputError, did_you_mean
from symlearn.language.spellings import spelt
from symlearn.records.cases import Case, Entry
from symlearn.rules.rule import Rule

MISPLACED = {part.name for part in fields(Case)}


@dataclass(frozen=True)
class Point:
    size: int
    variables: Mapping[str, Any]  # parameters and state: a number, or a tuple with one per action
    bandit: tuple[Arm, ...] = ()
    population: tuple[int, ...] = ()
    observation: tuple[tuple[int, Number], ...] = ()


def as_vectors(variables: Mapping[str, Any]) -> dict[str, Any]:
    """Variables as a scope wants them."""
    return {
        name: (None, *value).__getitem__ if isinstance(value, tuple) else value for name, value in variables.items()
    }


def numeral(value: Number) -> str:
    """FLINT writes a rational of any length, while Python refuses an int of over 4,300 digits."""
    return str(formula(value) if isinstance(value, Real) else fmpq(value))


def readable(value: Number) -> str:
    """Text that the parser reads back, for which a very long number is written in pieces."""
    text = numeral(value)
    return text if len(text) < 100 else str(formula(value))


def arm_of(*outcomes: tuple[Number, Number]) -> Arm:
    """A payoff distribution with equal payoffs merged and impossible ones dropped."""
    chances: dict[str, tuple[Number, list[Number]]] = {}
    for payoff, chance in outcomes:
        chances.setdefault(numeral(payoff), (payoff, []))[1].append(chance)
    merged = ((payoff, total(parts)) for payoff, parts in chances.values())
    return tuple((payoff, chance) for payoff, chance in merged if numeral(chance) != "0")


def to_case(rule: Rule, point: Point) -> Case:
    def entries(names: Any) -> dict[str, Entry]:
        given = {name: point.variables[name] for name in names if name in point.variables}
        return {name: tuple(map(readable, v)) if isinstance(v, tuple) else readable(v) for name, v in given.items()}

    return Case(
        point.size,
        entries(rule.parameters),
        entries(rule.state if point.population else [*rule.state, *rule.model.observes.variables]),
        tuple({readable(payoff): readable(chance) for payoff, chance in arm_of(*arm)} for arm in point.bandit),
        point.population,
        tuple((action, readable(payoff)) for action, payoff in point.observation),
    )


def to_point(rule: Rule, case: Case) -> Point:
    """What the rule file fixes may be left out of the case."""
    number = cache(read_number)
    variables = _variables(rule.parameters, case.parameters, "parameters", {*rule.values}, case.actions)
    if rule.shares in case.parameters:
        raise InputError(f"{rule.shares} is no parameter of the rule: move it to state", "parameters")
    shapes = {**rule.state, **rule.model.observes.variables}
    optional = {"p", *rule.fixed}
    variables |= _variables(shapes, case.state, "state", optional, case.actions)
    return Point(
        case.actions,
        variables,
        tuple(tuple((number(x, "bandit"), number(chance, "bandit")) for x, chance in a.items()) for a in case.bandit),
        case.population,
        tuple((action, number(payoff, "observation")) for action, payoff in case.observation),
    )


def _declared(word: str, shapes: Mapping[str, bool], given: Mapping[str, Entry]) -> str:
    """The rule's name for a word of the case, which may spell it in Greek, in capitals or as `compare` had to."""
    unclaimed = [name for name in shapes if name not in given] if word not in shapes else []
    alike = [name for name in unclaimed if spelt(name, given.__contains__) == word]
    return next(iter(alike or [name for name in unclaimed if name == word.lower()]), word)


def _variables(
    shapes: Mapping[str, bool], given: Mapping[str, Entry], key: str, optional: set[str], size: int
) -> dict[str, Any]:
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
        if isinstance(entry, tuple) and not shapes[name]:
            raise InputError("expected one number, not a list", f"{key}.{word}")
        numbers = {
            text: read_number(text, f"{key}.{word}") for text in ((entry,) if isinstance(entry, str) else {*entry})
        }
        texts = (entry,) * size if isinstance(entry, str) else entry
        found[name] = tuple(numbers[text] for text in texts) if shapes[name] else numbers[texts[0]]
    for name in shapes:
        if name not in found and name not in optional:
            raise InputError(f"no value for {name}", key)
    return found
