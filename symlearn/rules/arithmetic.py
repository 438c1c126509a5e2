"""Works out the plain numbers of a rule as it is read, so that a slip in one is reported under its own key."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import cast

from symlearn.errors import InputError
from symlearn.files.tables import TOO_LONG
from symlearn.language.interpreter import Domain, Interpreter
from symlearn.language.syntax import Node, number

ARITHMETIC = ("add", "neg", "mul", "div")
MOST_BITS = 200_000  # in the operands of one operation, which bounds its time


class _Fractions:
    """As much of a domain as the interpreter needs for `ARITHMETIC`."""

    def number(self, value: Fraction) -> Fraction:
        return value

    def divide(self, top: Fraction, bottom: Fraction) -> Fraction:
        return Fraction(top) / bottom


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


def worked_out(op: str, operands: Sequence[Fraction | None]) -> Fraction | None:
    """The result of one operation, or None where an operand is not known or the numbers get long."""
    known = [operand for operand in operands if operand is not None]
    if len(known) < len(operands) or sum(_height(operand).bit_length() for operand in known) > MOST_BITS:
        return None
    code = Interpreter({}).compile(Node(op, tuple(map(number, known))))
    result = Fraction(code({}, cast(Domain, _Fractions())))
    return result if _height(result) < TOO_LONG else None


def _height(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator)
