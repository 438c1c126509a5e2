"""Tables that fit the page: a wide cell takes several lines, and a wide or long table becomes several."""

from collections.abc import Iterator, Sequence

from symlearn.language.syntax import Node
from symlearn.render.latex.blocks import Math, Spans, Table
from symlearn.render.latex.pieces import WIDTH, Row, broken, width
from symlearn.render.latex.sheet import Sheet

Cell = str | Node | Row  # our own words, a formula, or one that is already printed
MOST_ROWS = 120
_GAP, _FIRST, _OTHER, _LINES = 1.2, 15.0, 14.0, 30


def table(sheet: Sheet, head: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> None:
    """The first column is repeated in each part."""
    cells = [
        [_cell(sheet, cell, _OTHER if k else _FIRST) for k, cell in enumerate(row)] for row in (head, *rows[:MOST_ROWS])
    ]
    widths = [max(size for _, size, _ in column) + _GAP for column in zip(*cells, strict=True)]
    for columns in _runs(widths[1:], WIDTH - widths[0]):
        top, *body = (tuple(row[k][0] for k in (0, *(c + 1 for c in columns))) for row in cells)
        for chosen in _runs([max(lines for *_, lines in row) for row in cells[1:]], _LINES):
            sheet.blocks.append(Table(top, tuple(body[k] for k in chosen)))
    if len(rows) > MOST_ROWS:
        sheet.go_on(f"({len(rows) - MOST_ROWS} more rows are left out; the JSON output has them all.)")


def _runs(sizes: Sequence[float], room: float) -> Iterator[list[int]]:
    run: list[int] = []
    for place, size in enumerate(sizes):
        if run and size + sum(sizes[k] for k in run) > room:
            yield run
            run = []
        run.append(place)
    yield run


def _cell(sheet: Sheet, cell: Cell, room: float) -> tuple[Spans, float, int]:
    """Its content, its width and its number of lines."""
    if isinstance(cell, str):
        return (cell,), len(cell) / 2, 1
    row = sheet.flat(cell) if isinstance(cell, Node) else cell
    lines = broken(row, room)
    stacked = r"\begin{array}[t]{@{}l@{}}" + r" \\ \quad ".join(lines) + r"\end{array}"
    return (Math(stacked if lines[1:] else lines[0]),), min(width(row), room), len(lines)
