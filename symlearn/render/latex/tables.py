"""Tables that fit the page: a wide cell takes several lines, and a wide or long table becomes several."""

import itertools
from collections.abc import Iterator, Sequence

from symlearn.language.syntax import Node
from symlearn.render.latex.blocks import Math, Spans, Table
from symlearn.render.latex.line_breaking import WIDTH, Row, broken, width
from symlearn.render.latex.sheet import Sheet

Cell = str | Node | Row  # our own words, a formula, or one that is already printed
MOST_ROWS = 120
_GAP, _FIRST, _OTHER, _LINES = 1.2, 15.0, 14.0, 30


def table(sheet: Sheet, head: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> None:
    """The first column is repeated in each part."""
    printed = [[sheet.flat(c) if isinstance(c, Node) else c for c in row] for row in (head, *rows[:MOST_ROWS])]
    rooms = [WIDTH] * len(head) if fits(printed) else [_FIRST, *[_OTHER] * (len(head) - 1)]
    widths = [min(_widest(column), room) + _GAP for column, room in zip(zip(*printed, strict=True), rooms, strict=True)]
    for columns in _runs(widths[1:], WIDTH - widths[0]):
        chosen = [0, *(k + 1 for k in columns)]
        top, *body = (
            line
            for row in printed
            for line in itertools.zip_longest(*(_lines(row[k], rooms[k]) for k in chosen), fillvalue=())
        )
        sheet.blocks += [Table(top, tuple(body[at : at + _LINES])) for at in range(0, len(body), _LINES)]
    if len(rows) > MOST_ROWS:
        sheet.go_on(f"({len(rows) - MOST_ROWS} more rows are left out; the JSON output has them all.)")


def fits(rows: Sequence[Sequence[str | Row]]) -> bool:
    """Whether one table holds them with no cell broken."""
    return sum(_widest(column) + _GAP for column in zip(*rows, strict=True)) <= WIDTH


def _widest(column: Sequence[str | Row]) -> float:
    return max(len(cell) / 2 if isinstance(cell, str) else width(cell) for cell in column)


def _runs(sizes: Sequence[float], room: float) -> Iterator[list[int]]:
    run: list[int] = []
    for place, size in enumerate(sizes):
        if run and size + sum(sizes[k] for k in run) > room:
            yield run
            run = []
        run.append(place)
    yield run


def _lines(cell: str | Row, room: float) -> list[Spans]:
    if isinstance(cell, str):
        return [(cell,)]
    return [(Math(r"\quad " * bool(place) + line),) for place, line in enumerate(broken(cell, room))]
