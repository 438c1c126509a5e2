"""SymPy's And and Or have no order, and a formula's `and` and `or` do.

Or(1/a > 2, Eq(a, 0)) is true at a = 0, but `1 / a > 2 or a == 0` is undefined there. As an assumption, it would
silently leave that point out. So the parts are put in an order that reaches it, and a premise that has none is refused.
"""

import itertools
from collections.abc import Iterable

from symlearn.errors import InputError
from symlearn.language.syntax import BINDERS, FUNCTIONS, Node, number

ALWAYS_ACTIONS = (number(1), number(2))  # since n is at least 2


def in_safe_order(parts: Iterable[Node]) -> tuple[Node, ...]:
    """The parts of an And or an Or, with those that have the fewest ways to be undefined first."""
    return tuple(sorted(parts, key=lambda part: len(_hazards(part))))


def refuse_hidden_points(premise: Node) -> None:
    """Raises where one part of a connective may be undefined at a point at which a later part decides it."""
    if premise.op == "and":  # false or undefined, the whole premise does not hold
        for part in premise.args:
            refuse_hidden_points(part)
        return
    for node in premise.walk():
        for earlier, later in itertools.combinations(node.args, 2) if node.op in ("and", "or") else ():
            if not _hazards(earlier) <= _always_met(later):
                advice = "write the condition as text, where `and` and `or` are read from left to right"
                raise InputError(
                    f"And and Or have no order, and {earlier} may be undefined where {later} is not: {advice}"
                )


def _hazards(formula: Node) -> set[Node]:
    """The parts of a formula that may make it undefined."""
    return {hazard for node in formula.walk() if (hazard := _hazard(node))}


def _always_met(formula: Node) -> set[Node]:
    """Those of them that no choice, connective or loop can pass by."""
    reached = formula.args[:1] if formula.op in ("if", "and", "or") else formula.args
    inner = () if formula.op in BINDERS else map(_always_met, reached)
    return set(filter(None, [_hazard(formula)])).union(*inner)


def _hazard(node: Node) -> Node | None:
    """The operation itself, if it may be undefined though its arguments are not. A quotient counts as 1 / divisor."""
    match node.op, node.args:
        case "div", (_, bottom):
            return None if bottom.op == "number" and bottom.value else Node("div", (number(1), bottom))
        case "pow", (_, exponent):
            is_partial = exponent.op != "number" or exponent.value < 0 or exponent.value.denominator > 1
        case "index", (action,):
            is_partial = action.op != "name" and action not in ALWAYS_ACTIONS
        case "call", _:
            is_partial = node.value in ("log", "sqrt") or node.value not in FUNCTIONS
        case "max", (_, passes):  # over the actions that pass a filter, so it is undefined if none does
            is_partial = passes.op != "true"
        case _:
            is_partial = False
    return node if is_partial else None
