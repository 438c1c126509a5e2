"""Judges a claim that a user states in the formula language, at one exact point."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flint import fmpq

from symlearn.core.coverage import bad_payoff, objection
from symlearn.core.definitions import Play
from symlearn.core.exact import read_number
from symlearn.core.point import Point, as_vectors, readable, to_point
from symlearn.core.reals import Number, Unsure, rational, sign, total
from symlearn.core.replay import Refutation, figure, figures, printed
from symlearn.errors import InputError
from symlearn.language.interpreter import Code, Interpreter, Scope, Undefined, named_action
from symlearn.language.parser import parse
from symlearn.language.syntax import TRUE, Definitions, Node, free_names
from symlearn.records.cases import Case, Evaluation
from symlearn.rules.rule import Rule

Arguments = tuple[Number, ...]
SHORT_VALUES = (fmpq(1, 2), 1, fmpq(1, 4), 2, 0, fmpq(1, 10), fmpq(3, 4), 3, -1)


class Table:
    """An unknown function. It asks `source` for its value at new arguments, and keeps that value."""

    def __init__(self, source: Callable[..., Number]) -> None:
        self.source = source
        self.entries: list[tuple[Arguments, Number]] = []

    @staticmethod
    def arbitrary(seed: float) -> Table:
        """A function with short values, chosen at random."""
        choice = random.Random(seed).choice
        return Table(lambda *arguments: choice(SHORT_VALUES))

    def __call__(self, *arguments: Number) -> Number:
        # Numbers are compared and not their spellings. Where they can be told neither equal nor apart, `sign`
        # raises `Unsure`, so that one number never gets two values.
        for known, value in self.entries:
            if not any(sign(a - b) for a, b in zip(known, arguments, strict=True)):
                return value
        value = self.source(*arguments)
        self.entries.append((arguments, value))
        return value


@dataclass(frozen=True, eq=False)
class Statement:
    """For all these actions, payoffs and unknown functions, wherever the premise holds, so does the claim."""

    rule: Rule
    claim: Node
    premise: Node | None
    definitions: Definitions
    actions: tuple[str, ...]
    payoffs: tuple[str, ...]
    functions: tuple[str, ...]

    @cached_property
    def codes(self) -> tuple[Code, Code]:
        """The premise and the claim, ready to run."""
        interpreter = Interpreter(self.definitions)
        return interpreter.compile(self.premise or TRUE), interpreter.compile(self.claim)

    @cached_property
    def reads_motion(self) -> set[str]:
        """Those of f and the gain that it reads. The rule or the statement may have taken either name for its own."""
        reads = set().union(*(free_names(tree, self.definitions) for tree in (self.claim, self.premise or TRUE)))
        taken = {*self.rule.parameters, *self.rule.state, *self.actions, *self.payoffs, *self.functions}
        return (reads - taken) & {"f", self.rule.model.holds.gain}

    def action_places(self, node: Node) -> list[int]:
        """If the node is a call of the rule's response or of f, the places of the actions among its arguments."""
        if node.op != "call" or node.value in (*self.definitions, *self.functions):
            return []
        source = self.rule.model.observes
        if node.value == self.rule.model.holds.response:
            return [
                place for place, letter in enumerate(source.arguments) if letter in (*source.actions, source.target)
            ]
        return [0] if node.value == "f" else []

    @cached_property
    def named_actions(self) -> list[Number]:
        """The actions that the statement hands to the rule's response, or to f, as literals."""
        trees = [self.claim, self.premise or TRUE, *(definition.body for definition in self.definitions.values())]
        actions = [node.args[place] for tree in trees for node in tree.walk() for place in self.action_places(node)]
        return [rational(action.value) for action in actions if action.op == "number"]


def is_false(statement: Statement, play: Play, bound: Scope) -> bool:
    """Whether the premise holds and the claim is false or undefined. `bound` gives the statement's own variables."""
    premise, claim = statement.codes
    scope = _scope(statement, play) | bound
    try:
        if not premise(scope, play.domain):
            return False
    except Undefined:
        return False
    try:
        return not claim(scope, play.domain)
    except Undefined:
        return True


def _scope(statement: Statement, play: Play) -> Scope:
    """The names that a claim may read at a point, but for its own variables."""
    behaviour = play.behaviour

    def action(label: Number) -> int:
        return named_action(label, play.domain) if label in statement.named_actions else play.domain.action(label)

    def response(*arguments: Any) -> Number:
        source = play.model.observes
        if source.forgone:
            j, payoffs, i = arguments
            return behaviour.respond_in_order(action(j), payoffs(action(j)), payoffs, action(i))
        if source.means:
            i, j = arguments
            return behaviour.respond([(action(i), 0)], action(j)) if sign(i - j) else 0
        *draws, target = arguments  # each member's action and payoff in turn
        seen = list(zip(map(action, draws[::2]), draws[1::2], strict=True))
        return behaviour.respond(seen, action(target))

    def motion() -> list[Number]:
        try:
            return play.f
        except Undefined as error:  # perhaps only at another action than the one that the claim asks for
            raise Unsure(str(error)) from None

    scope = {"lo": behaviour.low, "hi": behaviour.high, "pi": lambda k: play.means[k - 1]}
    scope[play.model.holds.response] = response
    scope["f"] = lambda k: motion()[action(k) - 1]
    scope[play.model.holds.gain] = lambda: total(
        change * mean for change, mean in zip(motion(), play.means, strict=True)
    )
    scope |= as_vectors({word: play.point.variables.get(word) for word in play.model.observes.variables})
    return scope | behaviour.scope


def replay_claim(statement: Statement, point: Point, bound: Mapping[str, Number]) -> Refutation | None:
    """Prints the point, reads it back, and judges what was read. The point's variables hold the unknown functions."""
    try:
        # A fresh table lists only the values that this one evaluation asks for.
        tables = {word: Table(point.variables[word]) for word in statement.functions}
        if not _refutes(statement, point, {**bound, **tables}):
            return None
        case = printed_with(statement, point, {**bound, **tables})
    except (Undefined, Unsure):
        return None
    rule = statement.rule
    try:
        as_printed, own = _read_back(statement, case)
        if not _refutes(statement, as_printed, own):
            return None
    except (InputError, Undefined, Unsure):
        return None
    found = Evaluation(case, rule.kind, observes=rule.model.observes)
    if statement.reads_motion:
        play = Play(rule, as_printed)
        with suppress(Undefined, Unsure):  # the claim may be false for a reason that never asks for f
            found = replace(found, means=figures(play.means), f=figures(play.f), gain=figure(play.gain))
    return Refutation("the claim", found)


def _refutes(statement: Statement, point: Point, bound: Scope) -> bool:
    """Whether the point and the statement's own variables are in scope, and the statement is false there."""
    play = Play(statement.rule, point)
    if objection(play) or any(bad_payoff(play, bound[word]) for word in statement.payoffs):
        return False
    actions = {word: play.domain.action(bound[word]) for word in statement.actions}
    return is_false(statement, play, bound | actions)


def printed_with(statement: Statement, point: Point, bound: Scope) -> Case:
    """The point as a case, with the statement's own variables among its parameters."""
    own = {word: readable(bound[word]) for word in (*statement.actions, *statement.payoffs)}
    for word in statement.functions:
        for arguments, value in bound[word].entries:
            own[f"{word}({', '.join(map(readable, arguments))})"] = readable(value)
    case = printed(statement.rule, point)
    return replace(case, parameters={**case.parameters, **own})


def _read_back(statement: Statement, case: Case) -> tuple[Point, Scope]:
    """Undoes `printed_with`. An unknown function then has only the values that the case lists."""
    rule = statement.rule
    parameters = {word: entry for word, entry in case.parameters.items() if word in rule.parameters}
    own = {word: read_number(str(text), word) for word, text in case.parameters.items() if word not in parameters}
    bound: Scope = {word: own.pop(word) for word in (*statement.actions, *statement.payoffs)}
    listed: dict[str, list[tuple[Arguments, Number]]] = {word: [] for word in statement.functions}
    for text, value in own.items():
        call = parse(text)
        listed[call.value].append((tuple(read_number(str(argument), text) for argument in call.args), value))
    bound |= {word: _listed_function(entries) for word, entries in listed.items()}
    return to_point(rule, replace(case, parameters=parameters)), bound


def _listed_function(entries: Sequence[tuple[Arguments, Number]]) -> Table:
    table = Table(_not_listed)
    table.entries += entries
    return table


def _not_listed(*arguments: Number) -> Number:
    raise Unsure("the case gives the function no value there")
