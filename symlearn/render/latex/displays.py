"""Sets equations out as aligned lines that fit the page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symlearn.language.precedence import OR
from symlearn.language.syntax import Node
from symlearn.render.latex.conditionals import alternatives
from symlearn.render.latex.formulas import Printer, relation
from symlearn.render.latex.line_breaking import INDENT, Piece, Row, broken, height, tex, tightened, width

_LONGEST_LEFT = 9.0  # ems; with a wider left side, the equations are not aligned at their signs
_TALLEST_BRACE = 16  # lines
_MOST_IN_A_LINE = 3  # equations
# The rest are in ems too.
_BESIDE_A_FRACTION = 4.5  # left free in its line
_BESIDE_A_FRACTION_IN_A_CASE = 9  # where there is also a condition
_LONGEST_BEFORE_BRACE = 3
_SIGN_AND_BRACE = 3.5
_CASE_GAP = 1  # between a value and its condition


class Equation(NamedTuple):
    """With no left side it continues the equation before, and with no sign it is one formula."""

    left: Node | None
    right: Node
    sign: str = "=="


def aligned(equations: Sequence[Equation], show: Printer, stop: str) -> list[str]:
    """The lines of a display, each with one &. `stop` is the punctuation at the end."""
    if line := _side_by_side(equations, show, stop):
        return [line]
    lefts = [show(equation.left) if equation.left else [] for equation in equations]
    margin = max(map(width, lefts))
    ends = [*map(_punctuation_before, equations[1:]), stop]
    lines = []
    for left, equation, end in zip(lefts, equations, ends, strict=True):
        sign = [relation(equation.sign)] if equation.sign else []
        if margin <= _LONGEST_LEFT:
            before, start, room = left, sign, show.line - margin
        else:
            before, start, room = [], left + sign, show.line
        first, *rest = _lines(start, equation.right, show, room, _mark(end))
        lines.append(f"{tex(before)} &{first}".strip())
        lines += [rf"&\qquad {line}" for line in rest]
    return lines


def _side_by_side(equations: Sequence[Equation], show: Printer, stop: str) -> str:
    """One line for a few equations that are so short that it holds them all, and otherwise nothing."""
    if not 1 < len(equations) <= _MOST_IN_A_LINE or any(equation.right.op == "if" for equation in equations):
        return ""
    row: Row = []
    for equation in equations:
        if row and _punctuation_before(equation):
            row.append(Piece(r",\qquad ", 2.3))
        row += show(equation.left) if equation.left else []
        row += [] if any(piece.tex == " &" for piece in row) else [Piece(" &", 0)]
        row += [*([relation(equation.sign)] if equation.sign else []), *show(equation.right)]
    return tex([*row, _mark(stop)]).strip().replace("& =", "&=") if width(row) <= show.line - 1 else ""


def _punctuation_before(equation: Equation) -> str:
    continues = equation.sign and not equation.left
    return "" if continues else ","


def _mark(punctuation: str) -> Piece:
    return Piece(punctuation, 0.3)


def _lines(start: Row, right: Node, show: Printer, room: float, end: Piece) -> list[str]:
    """Breaks one equation into lines. `start` is what precedes its right side, after the display's &.

    A fraction cannot be broken, so it must leave room for what stands beside it.
    """
    beside = _BESIDE_A_FRACTION_IN_A_CASE if right.op == "if" else _BESIDE_A_FRACTION
    show = replace(show, widest=min(show.widest, room - beside))
    if right.op == "if":
        return _case_lines(start, right, show, room, end)
    return broken([*start, *show(right), end], room)


def _case_lines(start: Row, conditional: Node, show: Printer, room: float, end: Piece) -> list[str]:
    """Sets a conditional out as cases behind a brace."""
    options = alternatives(conditional)
    values = [show(value, OR) for value, _ in options]
    tests = [[*show.condition(test), _mark(",")] for _, test in options]
    tests[-1][-1] = end  # in place of the last comma
    if width(start) < _LONGEST_BEFORE_BRACE:
        *opening, last = broken(start, room)
    else:  # a long left side takes lines of its own, and the brace follows the sign
        opening, last = broken(start[:-1], room), tex(start[-1:])
    inner = room - _SIGN_AND_BRACE
    if opening:
        inner -= INDENT
    pairs = zip(values, tests, strict=True)
    if max(map(width, values)) + max(map(width, tests)) + _CASE_GAP <= inner:
        rows = [f"{tex(value)} & {tex(test)}" for value, test in pairs]
    else:
        rows = [line for value, test in pairs for line in _stacked(value, test, inner - 1)]
    if len(rows) > _TALLEST_BRACE:  # a brace cannot be broken across pages
        return [*opening, last, *(row.replace(" & ", r" \quad ") for row in rows)]
    is_tall = any(height(value) > 1 for value in values)
    return [*opening, f"{last} {_braced(rows, is_tall)}"]


def _stacked(value: Row, test: Row, room: float) -> list[str]:
    """One case over several lines, broken before its condition if possible."""
    first, *rest = broken([*tightened(value), Piece(r" \quad ", 1, cost=-3), *tightened(test)], room)
    return [first, *(rf"\qquad {line}" for line in rest)]


def _braced(rows: list[str], tall: bool) -> str:
    """The rows behind a brace. Tall ones are set in display style, with more room between them."""
    row_end = r" \\"
    if tall:
        rows = [rf"\displaystyle {row}" for row in rows]
        row_end += "[1.5ex]"
    lines = f"{row_end}\n    ".join(rows)
    return f"\\begin{{cases}}\n    {lines}\n  \\end{{cases}}"
