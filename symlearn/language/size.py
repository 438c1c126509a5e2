"""Refuses formulas that would be too large to work with, before anything evaluates them."""

import math
from fractions import Fraction
from typing import NamedTuple

from symlearn import limits
from symlearn.errors import InputError
from symlearn.language.syntax import LOOPS, Definitions, Node


class Size(NamedTuple):
    nodes: int = 1
    depth: int = 1
    loops: int = 0
    degree: float = 1  # the largest power that a variable or a literal is raised to, in all
    constant: Fraction | None = None


def measure(node: Node, definitions: Definitions) -> Size:
    """The size of a formula with its definitions written out."""
    known: dict[tuple[str, tuple[Size, ...]], Size] = {}

    def visit(node: Node, arguments: dict[str, Size]) -> Size:
        if node.op == "name" and node.value in arguments:
            return arguments[node.value]._replace(nodes=1, depth=1, loops=0)
        parts = [visit(arg, arguments) for arg in node.args]
        own = parts
        if node.op == "call" and (definition := definitions.get(node.value)):
            key = (node.value, tuple(Size(degree=part.degree, constant=part.constant) for part in parts))
            if key not in known:
                known[key] = visit(definition.body, dict(zip(definition.arguments, key[1], strict=True)))
            own = [known[key]]
            parts = parts + own
        size = Size(
            1 + sum(part.nodes for part in parts),
            1 + max((part.depth for part in parts), default=0),
            (node.op in LOOPS) + max((part.loops for part in parts), default=0),
            _degree(node, own),
            own[0].constant if own is not parts else _constant(node, parts),
        )
        _refuse_if_large(size)
        return size

    return visit(node, {})


def _degree(node: Node, parts: list[Size]) -> float:
    if node.op == "pow" and (exponent := parts[1].constant) is not None:
        return parts[0].degree * float(min(max(abs(exponent), 1), 10**9))
    if node.op == "mul":
        return sum(part.degree for part in parts)
    return max((part.degree for part in parts), default=1)


def _constant(node: Node, parts: list[Size]) -> Fraction | None:
    """The value of plain arithmetic on literals, where it is of modest size."""
    values = [part.constant for part in parts if part.constant is not None]
    if node.op == "number" or len(values) < len(parts):
        return node.value if node.op == "number" else None
    match node.op, values:
        case "neg", [value]:
            return -value
        case "add", _:
            return sum(values, Fraction(0))
        case "mul", _ if _degree(node, parts) <= limits.EXPONENT:
            return math.prod(values, start=Fraction(1))
        case "div", [top, bottom] if bottom:
            return top / bottom
        case "pow", [base, exponent] if base and exponent.denominator == 1:
            if _degree(node, parts) <= limits.EXPONENT:
                return base ** int(exponent)
    return None


def _refuse_if_large(size: Size) -> None:
    if size.degree > limits.EXPONENT:
        raise InputError(f"exponents may come to at most {limits.EXPONENT}, powers of powers multiplied out")
    if size.nodes > limits.EXPANDED_SIZE:
        raise InputError(f"with its definitions written out, it has more than {limits.EXPANDED_SIZE} parts")
    if size.depth > 2 * limits.NESTING:
        raise InputError(f"with its definitions, nested more than {limits.NESTING} deep")
    if size.loops > limits.NESTED_LOOPS:
        raise InputError(f"loops over the actions may be nested at most {limits.NESTED_LOOPS} deep")
