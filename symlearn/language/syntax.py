"""The syntax tree of formulas.

op                       value      args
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
sum, all, any, max, min  variable   body, condition (a loop over the actions)
mean                     variable   body, the action whose payoff the variable is
root                     rank       a polynomial in t
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

LOOPS = ("sum", "all", "any", "max", "min")
BINDERS = (*LOOPS, "mean")
CONDITIONS = ("compare", "and", "or", "not", "all", "any", "true", "false")
FUNCTIONS = ("abs", "exp", "log", "sqrt", "tanh", "max", "min")
SIGNS: dict[str, frozenset[int]] = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
RELATIONS = {signs: relation for relation, signs in SIGNS.items()}
GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "  # noqa: SIM905
        "omega Gamma Delta Theta Lambda Xi Pi Phi Psi Omega".split(),
        strict=True,
    )
)
FORGONE = "a rule sees only the payoffs received, and forgone payoffs are out of scope"


@dataclass(frozen=True, slots=True)
class Node:
    """A formula. `at` is its place in the source text, and no part of its identity."""

    op: str
    args: tuple[Node, ...] = ()
    value: Any = None
    at: int = field(default=0, compare=False)

    def with_args(self, args: Any) -> Node:
        return Node(self.op, tuple(args), self.value, self.at)

    def walk(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.args)

    def __str__(self) -> str:
        from symlearn.language.printer import text

        return text(self)

    def __repr__(self) -> str:
        value = str(self) if self.op == "number" else self.value  # `repr` refuses a long number
        return f"Node({self.op!r}, {self.args!r}, {value!r})"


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


def free_names(node: Node, definitions: Definitions | None = None) -> set[str]:
    """The names that a formula reads from outside, through definitions too; `new(q)` reads "new q"."""
    definitions = definitions or {}
    known: dict[str, set[str]] = {}

    def visit(node: Node, bound: frozenset[str]) -> set[str]:
        if node.op == "root":
            return set()
        if node.op == "new":
            return {f"new {node.args[0].value}"}.union(*(visit(arg, bound) for arg in node.args[0].args))
        if node.op == "mean":
            return visit(node.args[0], bound | {node.value}) | visit(node.args[1], bound)
        inner = bound | {node.value} if node.op in LOOPS else bound
        names = set().union(*(visit(arg, inner) for arg in node.args))
        if node.op not in ("name", "index", "call") or node.value in bound:
            return names
        if definition := definitions.get(node.value):
            if node.value not in known:
                known[node.value] = visit(definition.body, frozenset(definition.arguments))
            return names | known[node.value]
        return names if node.op == "call" and node.value in FUNCTIONS else names | {node.value}

    return visit(node, frozenset())
