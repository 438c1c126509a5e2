"""The syntax tree of formulas.

op                       value      args
true, false
number                   Fraction
name                     the name
index                    the name   the subscript
new                                 a name or an index, read after the update
add, mul, and, or                   two or more
neg, not                            one
div, pow                            two
compare                  relation   two
if                                  condition, then, otherwise
call                     the name   arguments of a function or a definition
sum, prod, all, any,     variable   body, condition (a loop over the actions)
  max, min
samples                  count      one of those loops, which then runs over the samples 1 to count
sample                   Sampled    the subscript of `played` or `paid`
mean                     variable   body, the action whose payoff the variable is
worlds                              body, whose mean is taken over u, the vector of every action's payoff
undefined                the cause
root                     rank       a polynomial in t
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from symlearn.language import printer

LOOPS = ("sum", "prod", "all", "any", "max", "min")
BINDERS = (*LOOPS, "mean")
CONDITIONS = ("compare", "and", "or", "not", "all", "any", "true", "false")
FUNCTIONS = ("abs", "exp", "log", "sqrt", "tanh", "max", "min")
# Each relation, as the signs of left − right for which it holds.
SIGNS: dict[str, frozenset[int]] = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
RELATIONS = {signs: relation for relation, signs in SIGNS.items()}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "  # noqa: SIM905
        "omega Gamma Delta Theta Lambda Xi Pi Phi Psi Omega".split(),
        strict=True,
    )
)
SAMPLES = "samples"  # what a loop over the samples runs over, and the operation of its node
SAMPLED = ("played", "paid")  # what is seen of each sample
FORGONE = "u"  # the vector of what each action paid today, or would have paid


class Sampled(NamedTuple):
    word: str  # one of SAMPLED
    samples: int  # how many there are


@dataclass(frozen=True, slots=True)
class Node:
    """A formula. `at` is its place in the source text, and no part of its identity."""

    op: str
    args: tuple[Node, ...] = ()
    value: Any = None
    at: int = field(default=0, compare=False)

    def with_args(self, args: Iterable[Node]) -> Node:
        return Node(self.op, tuple(args), self.value, self.at)

    def walk(self) -> Iterator[Node]:
        """The formula and all its parts, each before its own parts, from left to right."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.args)

    def __str__(self) -> str:
        return printer.text(self)

    def __repr__(self) -> str:
        return f"<formula {str(self)!r}>"


@dataclass(frozen=True)
class Definition:
    """An abbreviation. Its body also sees the variables of the formula that uses it."""

    arguments: tuple[str, ...]
    body: Node


Definitions = Mapping[str, Definition]
TRUE, FALSE = Node("true"), Node("false")


def number(value: int | Fraction) -> Node:
    return Node("number", value=Fraction(value))


def name(text: str) -> Node:
    return Node("name", value=text)


def index(vector: str, action: Node) -> Node:
    return Node("index", (action,), vector)


def updated_name(variable: str) -> str:
    """The name of a variable's value after the update, in a scope and among free names. No formula can spell it."""
    return f"new {variable}"


def sample_name(word: str, place: int) -> str:
    """The name of `played[place]` or `paid[place]`, in a scope and among free names. No formula can spell it."""
    return f"{word} {place}"


def without_place(free_name: str) -> str:
    """The word that an author writes for a free name: "paid" for "paid 2". Any other than a sample's stays as it is."""
    word, _, _ = free_name.partition(" ")
    return word if word in SAMPLED else free_name


def free_names(node: Node, definitions: Definitions | None = None) -> set[str]:
    """The names that a formula reads from outside, through definitions too; `new(q)` reads "new q"."""
    definitions = definitions or {}
    read_by_definition: dict[str, set[str]] = {}

    def visit(node: Node, bound: frozenset[str]) -> set[str]:
        if node.op == "root":  # its only name is its own t
            return set()
        if node.op == "new":
            variable = node.args[0]
            return {updated_name(variable.value)}.union(*(visit(subscript, bound) for subscript in variable.args))
        if node.op == "mean":
            body, action = node.args
            return visit(body, bound | {node.value}) | visit(action, bound)
        if node.op == "worlds":
            return visit(node.args[0], bound) - {FORGONE}
        if node.op == "sample":
            word, count = node.value
            return {sample_name(word, t) for t in range(1, count + 1)} | visit(node.args[0], bound)
        inner = bound | {node.value} if node.op in LOOPS else bound
        names: set[str] = set()
        for arg in node.args:
            names |= visit(arg, inner)
        if node.op not in ("name", "index", "call") or node.value in bound:
            return names
        if definition := definitions.get(node.value):
            if node.value not in read_by_definition:
                read_by_definition[node.value] = visit(definition.body, frozenset(definition.arguments))
            return names | read_by_definition[node.value]
        if node.op == "call" and node.value in FUNCTIONS:
            return names
        return names | {node.value}

    return visit(node, frozenset())
