"""A proof by elimination, which writes the gain as a sum of squares: g = c₁ (π₁ − π₃ + …)² + c₂ (π₂ − π₃)².

Each coefficient is a *pivot*, and what is squared is a *form*. The step has one branch for each of these.
"""

from collections.abc import Sequence
from typing import NamedTuple

from symlearn.language.syntax import Node, number
from symlearn.records.steps import Branch, Role, SquarePart
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.sheet import Sheet, our, series
from symlearn.render.latex.signs import write_value


class Square(NamedTuple):
    pivot: Branch
    form: Branch


class Elimination(NamedTuple):
    """The sum of squares in one case."""

    conditions: tuple[Node, ...]
    squares: list[Square]
    pooled: bool  # as in `SquarePart`


def eliminations(branches: Sequence[Branch]) -> list[Elimination]:
    """The elimination under each set of conditions. There are none unless every case has a whole one."""
    cases: dict[tuple[Node, ...], list[Branch]] = {}
    for branch in branches:
        cases.setdefault(branch.conditions, []).append(branch)
    found = []
    for parts in cases.values():
        elimination = _assembled(parts)
        if elimination is None:
            return []
        found.append(elimination)
    return found


def _assembled(parts: Sequence[Branch]) -> Elimination | None:
    """The elimination of one case, if its branches are pivot 1, form 1, pivot 2, and so on."""
    first = parts[0].name
    if not isinstance(first, SquarePart):
        return None
    numbers = range(1, len(parts) // 2 + 1)
    expected = [SquarePart(role, k, first.pooled) for k in numbers for role in (Role.PIVOT, Role.FORM)]
    if [part.name for part in parts] != expected:
        return None
    squares = [Square(pivot, form) for pivot, form in zip(parts[::2], parts[1::2], strict=True)]
    return Elimination(parts[0].conditions, squares, first.pooled)


def write_elimination(sheet: Sheet, elimination: Elimination, method: str) -> None:
    """Writes the gain as Σ pivot × form², and then the sign of each pivot."""
    if elimination.conditions:
        sheet.go_on("By {}, if {},", method, series(elimination.conditions))
    else:
        sheet.go_on("By {},", method)
    by_symbol = {our(f"c_{k}"): square for k, square in enumerate(elimination.squares, 1)}
    terms = []
    for symbol, square in by_symbol.items():
        form_squared = Node("pow", (square.form.value, number(2)))
        terms.append(Node("mul", (symbol, form_squared)))
    gain = our("g_pooled" if elimination.pooled else "g")
    sheet.display([Equation(gain, Node("add", tuple(terms)))])
    for symbol, square in by_symbol.items():
        sheet.go_on("The pivot {} is", symbol)
        write_value(sheet, square.pivot)
