"""SymPy's And and Or have no order, and a formula's `and` and `or` do.

Or(1/a > 2, Eq(a, 0)) is true at a = 0, but `1 / a > 2 or a == 0` is undefined there. As an assumption, it would
silently leave that point out. So the parts are put in an order that reaches it, and a premise that has none is refused.
"""

import itertools
from collections.abc import Collection, Iterable

from symlearn.errors import InputError
from symlearn.language.spellings import spelt
from symlearn.language.syntax import BINDERS, FUNCTIONS, Node, number

ALWAYS_ACTIONS = (number(1), number(2))  # since n is at least 2


def in_safe_order(parts: Iterable[Node]) -> tuple[Node, ...]:
    """The parts of an And or an Or, with those that have the fewest ways to be undefined first."""
    return tuple(sorted(parts, key=lambda part: len(_hazards(part, defined=()))))


def refuse_hidden_points(premise: Node, defined: Collection[str]) -> None:
    """Raises where one part of a connective may be undefined at a point at which a later part decides it.

    `defined` are the names that stand for formulas. Any of those may hide a pole.
    """
    if premise.op == "and":  # false or undefined, the whole premise does not hold
        for part in premise.args:
            refuse_hidden_points(part, defined)
        return
    for node in premise.walk():
        for earlier, later in itertools.combinations(node.args, 2) if node.op in ("and", "or") else ():
            if not _hazards(earlier, defined) <= _always_met(later, defined):
                advice = "write the condition as text, where `and` and `or` are read from left to right"
                raise InputError(
                    f"And and Or have no order, and {earlier} may be undefined where {later} is not: {advice}"
                )


def _hazards(formula: Node, defined: Collection[str]) -> set[Node]:
    """The parts of a formula that may make it undefined."""
    return {hazard for node in formula.walk() if (hazard := _hazard(node, defined))}


def _always_met(formula: Node, defined: Collection[str]) -> set[Node]:
    """Those of them that no choice, connective or loop can pass by."""
    reached = formula.args[:1] if formula.op in ("if", "and", "or") else formula.args
    inner = () if formula.op in BINDERS else (_always_met(part, defined) for part in reached)
    return set(filter(None, [_hazard(formula, defined)])).union(*inner)


def _hazard(node: Node, defined: Collection[str]) -> Node | None:
    """The operation itself, if it may be undefined though its arguments are not. A quotient counts as 1 / divisor."""
    match node.op, node.args:
        case "name" | "index", _ if spelt(node.value, defined.__contains__) in defined:
            is_partial = True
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
