"""Works out the plain numbers of a rule as it is read, so that a slip in one is reported under its own key."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

from symlearn.errors import InputError
from symlearn.files.tables import TOO_LONG
from symlearn.language.syntax import Node

ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "add": operator.add, "neg": operator.sub, "mul": operator.mul, "div": operator.truediv,
}  # fmt: skip


def rational(node: Node, key: str, values: Mapping[str, Node] | None = None) -> Fraction | None:
    """The value of plain arithmetic on numbers and on parameters that are set."""
    if node.op == "number":
        return node.value
    if node.op == "name" and values and node.value in values:
        return rational(values[node.value], key)
    if node.op not in ARITHMETIC:
        return None
    try:
        return worked_out(node.op, [rational(arg, key, values) for arg in node.args])
    except ZeroDivisionError:
        raise InputError(f"{node} divides by zero", key) from None


def worked_out(op: str, values: list[Fraction | None]) -> Fraction | None:
    """None where a value is not known, or the numbers get long."""
    result, *rest = [Fraction(0), *values] if op == "neg" else values
    for value in rest:
        if result is None or value is None:
            return None
        result = ARITHMETIC[op](result, value)
        if max(abs(result.numerator), result.denominator) >= TOO_LONG:
            return None
    return result
