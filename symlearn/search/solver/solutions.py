"""Reads the numbers of a solver's model, which are rational or algebraic."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from flint import fmpq, fmpq_poly

from symlearn.core.reals import Number, real_roots
from symlearn.kernel.terms import Term


class Solution(Mapping[Term, Number]):
    """Most models are never looked at, so a number is read only when it is asked for."""

    def __init__(self, written: Mapping[Term, str]) -> None:
        self.written = written

    def __getitem__(self, atom: Term) -> Number:
        return read_number(self.written[atom])

    def __iter__(self) -> Iterator[Term]:
        return iter(self.written)

    def __len__(self) -> int:
        return len(self.written)


@lru_cache(maxsize=256)
def read_number(text: str) -> Number:
    """Reads a number as Z3 writes it: (/ 1.0 3.0), or (root-obj (+ (^ x 2) (- 2)) 2) for the second root of x² − 2."""
    stack: list[list[Any]] = [[]]  # for each open bracket, what has been read within it
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        elif token == ")":
            value = _applied(*stack.pop())
            stack[-1].append(value)
        elif token == "x":
            stack[-1].append(fmpq_poly([0, 1]))
        else:
            stack[-1].append(fmpq(token.removesuffix(".0")) if token[0].isdigit() else token)
    return stack[0][0]


def _applied(operator: str, first: Any, *others: Any) -> Any:
    match operator:
        case "+":
            return sum(others, first)
        case "-":
            return first - sum(others) if others else -first
        case "*":
            return math.prod(others, start=first)
        case "/":
            return first / others[0]
        case "^":
            return first ** int(others[0])
    return real_roots(first)[int(others[0]) - 1]
