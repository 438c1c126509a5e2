"""Names for the variables of loops. Formulas that differ only in those are one formula, and should compare equal.

While a formula is worked on, a variable is called #1 if its loop has no loop inside, #2 if it has only such, and so on.
"""

from collections.abc import Collection, Mapping

from symlearn.language.inline import ACTION_LETTERS
from symlearn.language.loops import lettered, loop_depth
from symlearn.language.syntax import BINDERS, Node, name


def renamed(node: Node, names: Mapping[str, Node]) -> Node:
    """The formula with others in place of some free names. No loop in it may bind a name that those read."""
    if node.op == "name":
        return names.get(node.value, node)
    if not node.args or node.op == "root":
        return node
    if node.op in BINDERS and node.value in names:
        inner = {old: new for old, new in names.items() if old != node.value}
        body, last = node.args  # the action of a mean is outside it
        return node.with_args([renamed(body, inner), renamed(last, names if node.op == "mean" else inner)])
    return node.with_args(renamed(arg, names) for arg in node.args)


def with_variable(loop: Node, letter: str) -> Node:
    """The loop with another name for its variable."""
    body, last = loop.args
    names = {loop.value: name(letter)}
    return Node(loop.op, (renamed(body, names), last if loop.op == "mean" else renamed(last, names)), letter)


def numbered(node: Node) -> Node:
    """The formula with the variable of each loop named by how deeply loops are nested in it."""
    if not node.args:
        return node
    node = node.with_args(map(numbered, node.args))
    return with_variable(node, f"#{loop_depth(node)}") if node.op in BINDERS else node


def unnumbered(node: Node, taken: Collection[str]) -> Node:
    """A formula with the papers' letters for its loops, i first, whatever names they had."""
    return lettered(numbered(node), taken, ["i", *ACTION_LETTERS])
