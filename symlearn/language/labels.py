"""Finds how far a formula tells actions apart by their labels."""

from collections.abc import Iterable

from symlearn.language.syntax import LOOPS, Definitions, Node

ACTION = "action"
Kind = str | int | None  # an action, a whole literal, or any other number


def named_labels(formulas: Iterable[Node], definitions: Definitions, actions: Iterable[str]) -> tuple[int, bool]:
    """The largest label K that the formulas name, and whether they treat all actions above K alike."""
    largest, alike = 0, True
    known: dict[tuple[str, tuple[Kind, ...]], Kind] = {}
    outer: dict[str, Kind] = dict.fromkeys(actions, ACTION)

    def note(kind: Kind, less: int = 0) -> None:
        nonlocal largest, alike
        if isinstance(kind, int):
            largest = max(largest, kind - less)
        elif kind is None:
            alike = False

    def visit(node: Node, kinds: dict[str, Kind]) -> Kind:
        if node.op == "number":
            return int(node.value) if node.value.denominator == 1 else None
        if node.op == "name":
            return kinds.get(node.value)
        if node.op == "mean":
            note(visit(node.args[1], kinds))
            return visit(Node("neg", node.args[:1]), kinds | {node.value: None})
        parts = [visit(arg, kinds | {node.value: ACTION} if node.op in LOOPS else kinds) for arg in node.args]
        if node.op == "call" and (definition := definitions.get(node.value)):
            key = (node.value, tuple(parts))
            if key not in known:
                known[key] = visit(definition.body, outer | dict(zip(definition.arguments, parts, strict=True)))
            return known[key]
        if node.op == "index":
            note(parts[0])
        elif node.op == "compare" and parts.count(ACTION) == 1:
            below = ("<", ">=") if parts[0] == ACTION else (">", "<=")
            note(parts[parts[0] == ACTION], less=node.value in below)
        elif ACTION in parts and not (node.op == "compare" and node.value in ("==", "!=")):
            note(None)
        return None

    for formula in formulas:
        visit(Node("neg", (formula,)), outer)
    return largest, alike
