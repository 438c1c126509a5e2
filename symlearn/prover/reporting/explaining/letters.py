"""The variables of loops. While a formula is put together each has a name of its own, such as "k#7"."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Mapping

from symlearn.language.inline import PAYOFF_LETTERS, fresh
from symlearn.language.syntax import BINDERS, Node, name

SPARE_ACTIONS = "klmhrq"
_serial = itertools.count()


def unique(letter: str) -> str:
    """A name that no other variable has, and that remembers the letter."""
    return f"{letter.partition('#')[0]}#{next(_serial)}"


def lettered(node: Node, taken: Collection[str], renamed: Mapping[str, str] = {}) -> Node:
    """Gives each loop its author's letter, unless that is taken or an outer loop has it."""
    if node.op == "name":
        return name(renamed.get(node.value, node.value))
    if node.op == "root" or not node.args:
        return node
    if node.op not in BINDERS:
        return node.with_args(lettered(arg, taken, renamed) for arg in node.args)
    own = node.value.partition("#")[0]
    spare = PAYOFF_LETTERS if node.op == "mean" else SPARE_ACTIONS
    letter = fresh([own, *spare] if own else spare, taken)
    inside = {*taken, letter}, {**renamed, node.value: letter}
    body, last = node.args
    # The action of a mean stands outside it.
    last = lettered(last, taken, renamed) if node.op == "mean" else lettered(last, *inside)
    return Node(node.op, (lettered(body, *inside), last), letter)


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
