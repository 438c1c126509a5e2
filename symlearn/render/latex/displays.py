"""Sets equations out as aligned lines that fit the page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symlearn.language.syntax import Node
from symlearn.render.latex.formulas import Printer, alternatives, cases, relation
from symlearn.render.latex.line_breaking import INDENT, WIDTH, Piece, Row, broken, height, tex, tightened, width

_LONGEST_LEFT, _TALLEST_BRACE = 9.0, 16


class Equation(NamedTuple):
    """With no left side it continues the equation before, and with no sign it is one formula."""

    left: Node | None
    right: Node
    sign: str = "=="


def aligned(equations: Sequence[Equation], show: Printer, stop: str) -> list[str]:
    """Each line has one &. `stop` is the punctuation at the end."""
    lefts = [show(equation.left) if equation.left else [] for equation in equations]
    margin = max(map(width, lefts))
    lines = []
    for place, (left, (_, right, sign)) in enumerate(zip(lefts, equations, strict=True), 1):
        end = stop if place == len(equations) else "," * bool(equations[place].left or not equations[place].sign)
        start = [relation(sign)] if sign else []
        before, start = (left, start) if margin <= _LONGEST_LEFT else ([], left + start)
        room = WIDTH - margin * (margin <= _LONGEST_LEFT)
        first, *rest = _lines(start, right, show, room, [Piece(end, 0.3)])
        lines += [f"{tex(before)} &{first}".strip(), *(rf"&\qquad {line}" for line in rest)]
    return lines


def _lines(start: Row, right: Node, show: Printer, room: float, end: Row) -> list[str]:
    show = replace(show, widest=min(show.widest, room - (9 if right.op == "if" else 4.5)))
    if right.op != "if":
        return broken([*start, *show(right), *end], room)
    parts = [(show(value, 1), show.condition(test)) for value, test in alternatives(right)]
    parts = [
        (value, test + (end if place == len(parts) else [Piece(",", 0.3)]))
        for place, (value, test) in enumerate(parts, 1)
    ]
    *opening, last = broken(start, room) if width(start) < 3 else [*broken(start[:-1], room), tex(start[-1:])]
    inner, tall = room - 3.5 - INDENT * bool(opening), any(height(value) > 1 for value, _ in parts)
    if sum(max(map(width, column)) for column in zip(*parts, strict=True)) + 1 <= inner:
        rows = [f"{tex(value)} & {tex(test)}" for value, test in parts]
    else:
        rows = [line for value, test in parts for line in _stacked(value, test, inner - 1)]
    if len(rows) > _TALLEST_BRACE:  # a brace cannot be broken across pages
        return [*opening, last, *(row.replace(" & ", r" \quad ") for row in rows)]
    return [*opening, f"{last} {cases(rows, tall)}"]


def _stacked(value: Row, test: Row, room: float) -> Iterator[str]:
    first, *rest = broken([*tightened(value), Piece(r" \quad ", 1, cost=-3), *tightened(test)], room)
    yield from (first, *(rf"\qquad {line}" for line in rest))
