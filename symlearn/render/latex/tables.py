"""Tables that fit the page: a wide cell takes several lines, and a wide or long table becomes several."""

import itertools
from collections.abc import Iterator, Sequence

from symlearn.language.syntax import Node
from symlearn.render.latex.blocks import Math, Spans, Table
from symlearn.render.latex.line_breaking import Row, broken, width
from symlearn.render.latex.sheet import Sheet

Cell = str | Node | Row  # our own words, a formula, or one that is already printed
MOST_ROWS = 120
_GAP = 1.2  # ems between columns
_FIRST_COLUMN = 15.0  # ems at which cells are broken, in a table that does not fit
_OTHER_COLUMNS = 14.0
_MOST_LINES = 30  # in one part, since a table cannot be broken across pages


def table(sheet: Sheet, head: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> None:
    """Writes the table, in as many parts as it needs. Each repeats the head and the first column."""
    printed = [_printed(sheet, row) for row in (head, *rows[:MOST_ROWS])]
    rooms = _rooms(printed, sheet.printer.line)
    columns = zip(*printed, strict=True)
    widths = [min(_widest(column), room) + _GAP for column, room in zip(columns, rooms, strict=True)]
    for chosen in _parts(widths, sheet.printer.line):
        lines: list[tuple[Spans, ...]] = []
        for row in printed:
            cells = [_lines(row[column], rooms[column]) for column in chosen]
            lines += itertools.zip_longest(*cells, fillvalue=())  # a row has as many lines as its tallest cell
        top, *body = lines
        for start in range(0, len(body), _MOST_LINES):
            sheet.blocks.append(Table(top, tuple(body[start : start + _MOST_LINES])))
    if len(rows) > MOST_ROWS:
        sheet.go_on(f"({len(rows) - MOST_ROWS} more rows are left out; the JSON output has them all.)")


def _rooms(rows: Sequence[Sequence[str | Row]], line: float) -> list[float]:
    """For each column, the width at which its cells are broken."""
    count = len(rows[0])
    if _fits(rows, line):
        return [line] * count
    return [_FIRST_COLUMN] + [_OTHER_COLUMNS] * (count - 1)


def _printed(sheet: Sheet, row: Sequence[Cell]) -> list[str | Row]:
    return [sheet.flat(cell) if isinstance(cell, Node) else cell for cell in row]


def _fits(rows: Sequence[Sequence[str | Row]], line: float) -> bool:
    """Whether one table holds them with no cell broken."""
    return sum(_widest(column) + _GAP for column in zip(*rows, strict=True)) <= line


def _widest(column: Sequence[str | Row]) -> float:
    return max(len(cell) / 2 if isinstance(cell, str) else width(cell) for cell in column)


def _parts(widths: Sequence[float], line: float) -> Iterator[list[int]]:
    """The columns of each part: the first, and as many of the next ones as fit beside it."""
    room = line - widths[0]
    run: list[int] = []
    for column in range(1, len(widths)):
        if run and widths[column] + sum(widths[earlier] for earlier in run) > room:
            yield [0, *run]
            run = []
        run.append(column)
    yield [0, *run]


def _lines(cell: str | Row, room: float) -> list[Spans]:
    if isinstance(cell, str):
        return [(cell,)]
    first, *rest = broken(cell, room)
    return [(Math(first),), *((Math(rf"\quad {line}"),) for line in rest)]
