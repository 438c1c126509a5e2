"""Builds conditions, and turns them round, without simplifying them."""

from symlearn.language import build
from symlearn.language.syntax import Node


def opposite(condition: Node) -> Node:
    """The negation, pushed inward."""
    if condition.op in ("and", "or"):
        join = build.disjunction if condition.op == "and" else build.conjunction
        return join(*map(opposite, condition.args))
    if condition.op in ("all", "any"):
        kind = "any" if condition.op == "all" else "all"
        return Node(kind, (opposite(condition.args[0]), condition.args[1]), condition.value)
    return condition.args[0] if condition.op == "not" else build.negation(condition)


def mirrored(relation: str) -> str:
    return relation.translate(str.maketrans("<>", "><"))


def comparison(left: Node, relation: str, right: Node) -> Node:
    return Node("compare", (left, right), relation)
