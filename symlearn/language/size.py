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
    """The measures of a formula that have limits. The defaults are those of a variable."""

    nodes: int = 1  # with definitions and their arguments written out
    work: int = 1  # the same, but with each argument counted once, used or not
    depth: int = 1
    loops: int = 0  # nested in one another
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
        """Takes these parameters as set, in all later measuring."""
        self.fixed = {name: self.measure(value) for name, value in values.items()}
        self.known.clear()

    def measure(self, node: Node, local: Mapping[str, Size] | None = None) -> Size:
        """The size of a formula with its definitions written out. Raises if that is past a limit."""
        local = local or {}
        if node.op == "number":
            return _of_number(node)
        if node.op == "name":
            return local.get(node.value) or self.fixed.get(node.value) or Size()
        if node.op == "samples":
            return self._over_samples(node, local)
        if node.op in BINDERS:
            local = {**local, node.value: Size()}
        elif node.op == "root":
            local = {**local, "t": Size()}
        parts = self._parts(node, local)
        is_defined = node.op == "call" and node.value in self.definitions
        size = self._of_definition(node.value, parts) if is_defined else _of_operation(node, parts)
        _refuse_if_large(size)
        return size

    def _over_samples(self, node: Node, local: Mapping[str, Size]) -> Size:
        """A loop over the samples counts as its terms written out, and as no loop over the actions."""
        (loop,), count = node.args, node.value
        parts = self._parts(loop, {**local, loop.value: Size()}) * count
        if loop.op in ("max", "min"):  # each term is written once for each that may be the first to pass
            parts *= count
        size = _of_operation(Node("mul" if loop.op == "prod" else "add"), parts)._replace(constant=None)
        _refuse_if_large(size)
        return size

    def _parts(self, node: Node, local: Mapping[str, Size]) -> list[Size]:
        """The sizes of a node's arguments. It gives up as soon as they are too large together."""
        parts, work = [], 0
        for arg in node.args:
            parts.append(self.measure(arg, local))
            work += parts[-1].work
            if work > input_limits.EXPANDED_SIZE:
                raise InputError(TOO_MANY_PARTS)
        return parts

    def _of_definition(self, name: str, arguments: list[Size]) -> Size:
        """The size of one use. An argument is worked out once, before the body, so in there it costs as a name does."""
        definition = self.definitions[name]
        as_names = tuple(part._replace(work=1, loops=0) for part in arguments)
        key = (name, as_names)
        if key not in self.known:
            self.known[key] = self.measure(definition.body, dict(zip(definition.arguments, as_names, strict=True)))
        body = self.known[key]
        return body._replace(
            work=1 + body.work + sum(part.work for part in arguments),
            depth=1 + max(part.depth for part in (body, *arguments)),
            loops=max(part.loops for part in (body, *arguments)),
        )


def _of_number(node: Node) -> Size:
    top, bottom = node.value.as_integer_ratio()
    return Size(degree=0, digits=math.log10(max(abs(top), bottom)), constant=_roughly("div", [top, bottom]))


def _of_operation(node: Node, parts: list[Size]) -> Size:
    if not parts:
        return Size()
    nodes, work, depths, loops, _, _, constants = zip(*parts, strict=True)
    op = node.value if node.op == "call" else node.op
    degree, digits = _degree_and_digits(op, parts)
    if op == "root":
        if degree > input_limits.ROOT_DEGREE:
            raise InputError(f"the polynomial of a root may have degree at most {input_limits.ROOT_DEGREE}", at=node.at)
        degree = 0
    is_loop = node.op in LOOPS
    is_constant = op in ROUGHLY and None not in constants and not is_loop
    return Size(
        nodes=1 + sum(nodes),
        work=1 + sum(work),
        depth=1 + max(depths),
        loops=1 + max(loops) if is_loop else max(loops),
        degree=degree,
        digits=digits,
        constant=_roughly(op, list(constants)) if is_constant else None,
    )


def _degree_and_digits(op: str, parts: list[Size]) -> tuple[float, float]:
    first = parts[0]
    if op == "pow" and parts[1].constant is not None:
        times = min(max(abs(parts[1].constant), 1), 1e300)  # finite, since 0 × ∞ would pass every limit
        return first.degree * times, first.digits * times
    if op == "exp" and first.constant is not None:
        return first.degree, abs(first.constant) / math.log(10)
    combined = sum if op == "mul" else max
    return combined([part.degree for part in parts]), combined([part.digits for part in parts])


def _roughly(op: str, values: list[float]) -> float | None:
    """The value in floats, or None if it is undefined. One that overflows is past every limit on an exponent."""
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
