"""The variables of loops. While a formula is put together each has a name of its own, such as "k#7"."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

from symlearn.language.syntax import Node, name

_serial = itertools.count()


def unique(letter: str) -> str:
    """A name that no other variable has, and that remembers the letter."""
    return f"{letter.partition('#')[0]}#{next(_serial)}"


def replaced(node: Node, values: Mapping[Node, Node]) -> Node:
    """Replaces whole parts. No loop of the formula may bind a name in the old parts, or in the new."""
    if node in values:
        return values[node]
    return node.with_args(replaced(arg, values) for arg in node.args) if node.args and node.op != "root" else node


def reads(node: Node, letter: str) -> bool:
    return any(part.op == "name" and part.value == letter for part in node.walk())


def at(loop: Node, element: Node, place: int = 0) -> Node:
    """The body of a loop, or with place 1 its filter, with an element for its variable."""
    return replaced(loop.args[place], {name(loop.value): element})
