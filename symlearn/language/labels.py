"""Finds how far a formula tells actions apart by their labels."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from symlearn.language.samples import unrolled
from symlearn.language.syntax import LOOPS, Definitions, Node


class Kind(Enum):
    ACTION = auto()  # a variable that ranges over the actions
    OTHER = auto()  # anything else but a whole literal


Role = Kind | int  # a whole literal, which may be a label, stands for itself


class Labels(NamedTuple):
    """How far some formulas tell the actions apart."""

    largest: int = 0  # of the actions that they name by number
    rest_alike: bool = True  # they treat all the actions above that one alike

    def joined(self, other: "Labels") -> "Labels":
        """The same for these formulas and some others, together."""
        return Labels(max(self.largest, other.largest), self.rest_alike and other.rest_alike)


def named_labels(formulas: Iterable[Node], definitions: Definitions, actions: Iterable[str]) -> Labels:
    """The largest label K that the formulas name, and whether they treat all actions above K alike.

    They do if an action is only ever a subscript, tested for equality with another, or compared with a whole literal.
    Any other use counts against it, so that "alike" is never said wrongly.
    """
    survey = _Survey(definitions, dict.fromkeys(actions, Kind.ACTION))
    for formula in formulas:
        survey.use_as_number(survey.role(formula, survey.outer))
    return Labels(survey.largest, survey.alike)


class _Survey:
    """Walks formulas, and notes each use of an action or a label."""

    def __init__(self, definitions: Definitions, outer: Mapping[str, Role]) -> None:
        self.definitions = definitions
        self.outer = outer  # the variables that a definition sees besides its arguments
        self.known: dict[tuple[str, tuple[Role, ...]], Role] = {}
        self.largest = 0
        self.alike = True

    def role(self, node: Node, variables: Mapping[str, Role]) -> Role:
        """What the formula's value is, given the roles of its variables."""
        if node.op == "number":
            return int(node.value) if node.value.denominator == 1 else Kind.OTHER
        if node.op == "name":
            return variables.get(node.value, Kind.OTHER)
        if node.op == "mean":
            body, action = node.args
            self.use_as_action(self.role(action, variables))
            self.use_as_number(self.role(body, {**variables, node.value: Kind.OTHER}))
            return Kind.OTHER
        if node.op == "samples":
            return self.role(unrolled(node), variables)
        if node.op == "sample":
            self.use_as_number(self.role(node.args[0], variables))
            return Kind.ACTION if node.value.word == "played" else Kind.OTHER
        if node.op in LOOPS:
            variables = {**variables, node.value: Kind.ACTION}
        parts = [self.role(arg, variables) for arg in node.args]
        if node.op == "call" and node.value in self.definitions:
            return self.defined(node.value, parts)
        if node.op == "index":
            self.use_as_action(parts[0])
        elif node.op == "compare":
            self.compare(node.value, *parts)
        else:
            self.use_as_number(*parts)
        return Kind.OTHER

    def defined(self, name: str, arguments: list[Role]) -> Role:
        key = (name, tuple(arguments))
        if key not in self.known:
            definition = self.definitions[name]
            given = dict(zip(definition.arguments, arguments, strict=True))
            self.known[key] = self.role(definition.body, {**self.outer, **given})
        return self.known[key]

    def use_as_number(self, *roles: Role) -> None:
        if Kind.ACTION in roles:
            self.alike = False

    def use_as_action(self, role: Role) -> None:
        if isinstance(role, int):
            self.largest = max(self.largest, role)
        elif role is Kind.OTHER:  # a computed label could be any
            self.alike = False

    def compare(self, relation: str, left: Role, right: Role) -> None:
        if left is Kind.ACTION and right is Kind.ACTION:
            if relation not in ("==", "!="):
                self.alike = False
        elif left is Kind.ACTION:
            self.cut_at(right, just_below=relation in ("<", ">="))
        elif right is Kind.ACTION:
            self.cut_at(left, just_below=relation in (">", "<="))

    def cut_at(self, bound: Role, just_below: bool) -> None:
        """Notes a comparison of an action with a bound: i < 3 tells apart only the labels up to 2."""
        if isinstance(bound, int) and just_below:
            bound -= 1
        self.use_as_action(bound)
