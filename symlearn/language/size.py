"""Refuses formulas that would be too large to work with, before anything evaluates them."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple

from symlearn import input_limits
from symlearn.errors import InputError
from symlearn.language.syntax import BINDERS, LOOPS, Definitions, Node

ROUGHLY: dict[str, Callable[..., float]] = {
    "neg": operator.neg, "add": lambda *terms: sum(terms), "mul": lambda *factors: math.prod(factors),
    "div": operator.truediv, "pow": math.pow,
    "abs": abs, "max": max, "min": min, "exp": math.exp, "log": math.log, "sqrt": math.sqrt, "tanh": math.tanh,
}  # fmt: skip
TOO_MANY_PARTS = f"with its definitions written out, it has more than {input_limits.EXPANDED_SIZE:,} parts"
TOO_DEEP = f"with its definitions written out, it is nested more than {2 * input_limits.NESTING} deep"


class Size(NamedTuple):
    nodes: int = 1  # with definitions and their arguments written out
    work: int = 1  # the same, but with each argument counted once, used or not
    depth: int = 1
    loops: int = 0
    degree: float = 1  # in all the variables together
    digits: float = 0  # of the longest number that working it out can make
    constant: float | None = None  # roughly its value, if it has no variables


class Gauge:
    """Measures formulas that share definitions. `fixed` holds the sizes of the parameters that are set."""

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.fixed: dict[str, Size] = {}
        self.known: dict[tuple[str, tuple[Size, ...]], Size] = {}

    def fix(self, values: Mapping[str, Node]) -> None:
        self.fixed = {name: self.measure(value) for name, value in values.items()}
        self.known.clear()

    def measure(self, node: Node, local: Mapping[str, Size] | None = None) -> Size:
        """The size of a formula with its definitions written out. Raises if that is past a limit."""
        local = local or {}
        if node.op == "number":
            return _of_number(node)
        if node.op == "name":
            return local.get(node.value) or self.fixed.get(node.value) or Size()
        if node.op in BINDERS or node.op == "root":
            local = {**local, "t" if node.op == "root" else node.value: Size()}
        parts = self._parts(node, local)
        size = (
            self._use(node.value, parts) if node.op == "call" and node.value in self.definitions else _of(node, parts)
        )
        _refuse_if_large(size)
        return size

    def _parts(self, node: Node, local: Mapping[str, Size]) -> list[Size]:
        parts, work = [], 0
        for arg in node.args:
            parts.append(self.measure(arg, local))
            if (work := work + parts[-1].work) > input_limits.EXPANDED_SIZE:
                raise InputError(TOO_MANY_PARTS)
        return parts

    def _use(self, name: str, arguments: list[Size]) -> Size:
        key, definition = (name, tuple(part._replace(work=1, loops=0) for part in arguments)), self.definitions[name]
        if key not in self.known:
            self.known[key] = self.measure(definition.body, dict(zip(definition.arguments, key[1], strict=True)))
        body = self.known[key]
        return body._replace(
            work=1 + body.work + sum(part.work for part in arguments),
            depth=1 + max(part.depth for part in (body, *arguments)),
            loops=max(part.loops for part in (body, *arguments)),
        )


def _of_number(node: Node) -> Size:
    top, bottom = node.value.as_integer_ratio()
    return Size(degree=0, digits=math.log10(max(abs(top), bottom)), constant=_roughly("div", [top, bottom]))


def _of(node: Node, parts: list[Size]) -> Size:
    if not parts:
        return Size()
    nodes, work, depth, loops, degrees, lengths, values = zip(*parts, strict=True)
    op = node.value if node.op == "call" else node.op
    combined = sum if op == "mul" else max
    degree, digits = combined(degrees), combined(lengths)
    if op == "pow" and values[1] is not None:
        times = min(max(abs(values[1]), 1), 1e300)
        degree, digits = degrees[0] * times, lengths[0] * times
    elif op == "root":
        if degree > input_limits.ROOT_DEGREE:
            raise InputError(f"the polynomial of a root may have degree at most {input_limits.ROOT_DEGREE}", at=node.at)
        degree = 0
    elif op == "exp" and values[0] is not None:
        digits = abs(values[0]) / math.log(10)
    constant = _roughly(op, list(values)) if op in ROUGHLY and None not in values and node.op not in LOOPS else None
    return Size(
        1 + sum(nodes), 1 + sum(work), 1 + max(depth), (node.op in LOOPS) + max(loops), degree, digits, constant
    )


def _roughly(op: str, values: list[float]) -> float | None:
    """Floats do for sizes: one that overflows is past every limit on an exponent."""
    try:
        value = ROUGHLY[op](*values)
    except OverflowError:
        return math.inf
    except (ZeroDivisionError, ValueError):
        return None
    return math.inf if math.isnan(value) else value


def _refuse_if_large(size: Size) -> None:
    if size.degree > input_limits.EXPONENT:
        raise InputError(
            f"exponents may come to at most {input_limits.EXPONENT:,}, with powers and products multiplied out"
        )
    if size.digits > input_limits.COMPUTED_DIGITS:
        raise InputError(f"a power or product here has more than {input_limits.COMPUTED_DIGITS:,} digits")
    if max(size.nodes, size.work) > input_limits.EXPANDED_SIZE:
        raise InputError(TOO_MANY_PARTS)
    if size.depth > 2 * input_limits.NESTING:
        raise InputError(TOO_DEEP)
    if size.loops > input_limits.NESTED_LOOPS:
        raise InputError(f"loops over the actions may be nested at most {input_limits.NESTED_LOOPS} deep")
