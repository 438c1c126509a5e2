"""Puts the author's definitions back into a closed form, wherever it holds one of their bodies. No value changes.

With W(v) = exp(β v), the form pᵢ exp(β πᵢ) is shown as pᵢ W(πᵢ). A match is exact, but for the order of terms and
factors and the letters of loops. A definition may read a letter such as x without taking it as an argument. Here it
is given one, as in h(x), since a closed form has other things in that letter's place.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.syntax import BINDERS, CONDITIONS, Definitions, Node, free_names, name, number
from symlearn.rules.rule import Rule

_SMALLEST = 5  # nodes of a body that is plain arithmetic
_MOST_PERMUTED = 6  # terms or factors
_PRODUCTS = ("mul", "div", "neg")
Values = Mapping[str, Node]  # what each of a body's variables has been matched with


class _Pattern(NamedTuple):
    word: str
    arguments: tuple[str, ...]
    letters: tuple[str, ...]  # that it reads besides
    body: Node

    @property
    def variables(self) -> tuple[str, ...]:
        return *self.arguments, *self.letters

    def is_meant_by(self, values: Values, constants: Collection[str]) -> bool:
        """Whether a match is a use of the definition, and no accident, as (x + y + z) / 3 would be in 1 + x − y.

        Only an argument may stand for a compound formula, and only if the body marks its place: by a function, a loop
        or a choice, or by reading it twice. A letter such as x stands only for another action or payoff.
        """
        if not all(variable in values for variable in self.variables):
            return False
        if not all(_is_observed(values[letter], constants) for letter in self.letters):
            return False
        compound = [variable for variable in self.variables if not is_simple(values[variable])]
        parts = list(self.body.walk())
        return all(
            variable in self.arguments and (_has_structure(self.body) or parts.count(name(variable)) > 1)
            for variable in compound
        )


class Folding:
    def __init__(self, rule: Rule, definitions: Definitions) -> None:
        self._constants = _constants(rule)
        self._patterns = []
        for word, definition in definitions.items():
            letters = free_names(definition.body, rule.definitions) - self._constants - {*definition.arguments}
            for body in filter(_is_distinctive, dict.fromkeys([definition.body, _rebuilt(definition.body)])):
                self._patterns.append(_Pattern(word, definition.arguments, tuple(sorted(letters)), body))

    def __call__(self, node: Node) -> Node:
        if node.op == "root" or not node.args or not self._patterns:
            return node
        node = node.with_args(map(self, node.args))
        for pattern in self._patterns:
            for part, rest in _parts_like(pattern.body, node):
                for values in matches(pattern.body, part, pattern.variables, {}):
                    if pattern.is_meant_by(values, self._constants):
                        return build.mul(_use(pattern.word, [values[each] for each in pattern.variables]), rest)
        return node

    def longer_heads(self, formulas: Sequence[Node]) -> Iterator[tuple[Node, Node]]:
        """For each definition that has gained arguments in the formulas: its head there, and as the author has it."""
        calls = {(node.value, len(node.args)) for formula in formulas for node in formula.walk() if node.op == "call"}
        for each in {pattern.word: pattern for pattern in self._patterns}.values():
            if each.letters and (each.word, len(each.variables)) in calls:
                yield _use(each.word, list(map(name, each.variables))), _use(each.word, list(map(name, each.arguments)))


def totals_of(rule: Rule) -> Definitions:
    """The definitions that are one sum over the actions and read no observation, such as a total or an average.

    A proof may keep these throughout. Any other name could hide the factor or the shape that the proof points to.
    """
    return {
        word: definition
        for word, definition in rule.definitions.items()
        if definition.body.op == "sum"
        and not definition.arguments
        and free_names(definition.body, rule.definitions) <= _constants(rule)
    }


def _rebuilt(body: Node) -> Node:
    """A body as the algebra writes it, where a + (b − c) has lost its brackets. A closed form may hold either."""
    args = list(map(_rebuilt, body.args))
    return build.arithmetic(body.op, args) or body.with_args(args)


def _constants(rule: Rule) -> set[str]:
    return {*rule.parameters, *rule.state, "n", "p", "pi", "sigma"}


def _is_observed(value: Node, constants: Collection[str]) -> bool:
    """Whether it may be an action or a payoff, and is no probability, parameter or state."""
    return value.value == "pi" or value.value not in constants


def _is_distinctive(body: Node) -> bool:
    """A body such as 1 − x would be found by accident."""
    return body.op not in CONDITIONS and (_has_structure(body) or build.size(body) >= _SMALLEST)


def _has_structure(body: Node) -> bool:
    return any(part.op in (*BINDERS, "call", "if") for part in body.walk())


def is_simple(node: Node) -> bool:
    return node.op in ("name", "index", "number")


def _parts_like(body: Node, node: Node) -> Iterator[tuple[Node, Node]]:
    """The node as a part that may be the body, times the rest. Of a longer product, that is each choice of factors."""
    yield node, build.ONE
    wanted, found = build.factors(body), build.factors(node)
    if body.op not in _PRODUCTS or node.op not in _PRODUCTS or not wanted.constant:
        return
    if len(found.above) + len(found.below) > _MOST_PERMUTED:
        return
    for above, other_above in _choices(found.above, len(wanted.above)):
        for below, other_below in _choices(found.below, len(wanted.below)):
            part = build.div(build.mul(number(wanted.constant), *above), build.mul(*below))
            scale = number(found.constant / wanted.constant)
            yield part, build.div(build.mul(scale, *other_above), build.mul(*other_below))


def _choices(factors: Sequence[Node], count: int) -> Iterator[tuple[list[Node], list[Node]]]:
    """So many of the factors, and the others."""
    for chosen in itertools.combinations(range(len(factors)), count):
        yield [factors[place] for place in chosen], [each for place, each in enumerate(factors) if place not in chosen]


def _use(word: str, arguments: Sequence[Node]) -> Node:
    return Node("call", tuple(arguments), word)


def matches(body: Node, node: Node, variables: Sequence[str], values: Values) -> Iterator[Values]:
    """Each way to extend the values, so that the body with them put in is the node."""
    if body.op == "name" and body.value in variables:
        if values.get(body.value, node) == node:
            yield {**values, body.value: node}
    elif body.op in _PRODUCTS:
        wanted, found = build.factors(body), build.factors(node)
        if wanted.constant == found.constant and wanted.above != [body]:
            for above in _in_any_order(wanted.above, found.above, variables, values):
                yield from _in_any_order(wanted.below, found.below, variables, above)
    elif body.op in BINDERS and body.op == node.op:
        yield from _loop_matches(body, node, variables, values)
    elif (body.op, body.value) == (node.op, node.value):
        commutes = body.op == "add" or (body.op == "call" and body.value in ("max", "min"))
        yield from (_in_any_order if commutes else _in_order)(body.args, node.args, variables, values)


def _loop_matches(body: Node, loop: Node, variables: Sequence[str], values: Values) -> Iterator[Values]:
    """No other variable may read the loop's own, which means nothing outside it."""
    inside = {**values, body.value: name(loop.value)}
    for found in _in_order(body.args, loop.args, [*variables, body.value], inside):
        others = {variable: value for variable, value in found.items() if variable != body.value}
        if not any(loop.value in free_names(value) for value in others.values()):
            yield {**values, **others}


def _in_order(
    bodies: Sequence[Node], nodes: Sequence[Node], variables: Sequence[str], values: Values
) -> Iterator[Values]:
    if not bodies and not nodes:
        yield values
    elif len(bodies) == len(nodes):
        for first in matches(bodies[0], nodes[0], variables, values):
            yield from _in_order(bodies[1:], nodes[1:], variables, first)


def _in_any_order(
    bodies: Sequence[Node], nodes: Sequence[Node], variables: Sequence[str], values: Values
) -> Iterator[Values]:
    if not bodies or len(bodies) != len(nodes) or len(bodies) > _MOST_PERMUTED:
        yield from _in_order(bodies, nodes, variables, values)
        return
    for place, node in enumerate(nodes):
        for first in matches(bodies[0], node, variables, values):
            yield from _in_any_order(bodies[1:], [*nodes[:place], *nodes[place + 1 :]], variables, first)
