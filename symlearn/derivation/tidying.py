"""Drops needless ones, zeros and comparisons from a formula, outside its opaque parts. The result is not trusted."""

from symlearn.derivation.opaque_parts import compares_two_names, is_opaque
from symlearn.language import build
from symlearn.language.syntax import FALSE, TRUE, Node


def tidied(node: Node, known: tuple[Node, ...] = ()) -> Node:
    """Builds the formula again with the simplifying constructors. `known` are conditions that hold where it stands."""
    if node.op == "root" or is_opaque(node):
        return node
    if node.op == "sum":
        body, passes = node.args
        return build.total(node.value, tidied(body, (*known, passes)), passes)
    args = [tidied(arg, known) for arg in node.args]
    if worked := build.arithmetic(node.op, args):
        return worked
    match node.op:
        case "if":
            return build.choice(*args)
        case "mean":
            return build.mean(node.value, *args)
        case "compare" if compares_two_names(node):
            left, right = args
            return _comparison(node.value, left, right, known)
    return node.with_args(args)


def _comparison(relation: str, left: Node, right: Node, known: tuple[Node, ...]) -> Node:
    """An == or !=, or its truth value if that is known with the sides in either order."""
    for test in (build.compare(relation, left, right), build.compare(relation, right, left)):
        if test in known:
            return TRUE
        if build.negation(test) in known:
            return FALSE
    return build.compare(relation, left, right)
