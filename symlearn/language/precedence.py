"""How tightly each kind of formula holds together. The parser and the printers share these levels."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Protocol

# From the loosest to the tightest. A formula needs brackets where a higher level than its own is expected.
CHOICE, OR, AND, NOT, COMPARE, ADD, MUL, UNARY, POWER, ATOM = range(10)
LEVELS = {
    "if": CHOICE,
    "or": OR,
    "and": AND,
    "not": NOT,
    "compare": COMPARE,
    "add": ADD,
    "mul": MUL,
    "div": MUL,
    "neg": UNARY,
    "pow": POWER,
}


class Tree(Protocol):
    """What printing reads of a `syntax.Node`. A node prints itself, so the printer cannot import its class."""

    @property
    def op(self) -> str: ...
    @property
    def args(self) -> Sequence["Tree"]: ...
    @property
    def value(self) -> Any: ...


def level(node: Tree) -> int:
    """The level of a formula as it is printed: 1/2 is a quotient, -1 a negation, and -a * b a product."""
    if node.op == "number":
        if node.value.denominator > 1:
            return MUL
        return UNARY if node.value < 0 else ATOM
    if node.op == "neg" and level(node.args[0]) == MUL:
        return MUL
    return LEVELS.get(node.op, ATOM)


def is_chain(node: Tree) -> bool:
    """Whether a conjunction reads as a < b <= c."""
    return (
        node.op == "and"
        and all(link.op == "compare" and link.value != "!=" for link in node.args)
        and all(first.args[1] == second.args[0] for first, second in pairwise(node.args))
    )
