"""A chain of conditionals, a if p else b if q else c, as a list of cases."""

from typing import NamedTuple

from symlearn.language.syntax import Node


class Alternative(NamedTuple):
    """One value of a conditional."""

    value: Node
    test: Node | None  # None for the last, which takes whatever is left


def alternatives(node: Node) -> list[Alternative]:
    """A conditional's values, each with its condition. The first that applies is meant."""
    found: list[Alternative] = []
    while node.op == "if":
        test, value, node = node.args
        if all(test != earlier.test for earlier in found):  # otherwise this value is never reached
            found.append(Alternative(value, test))
    return [*found, Alternative(node, None)]
