"""A formula as a row of pieces of known width, so that it can be broken into lines before TeX sees it.

Brackets are given a fixed size, never \\left and \\right, so a line may end inside them. Widths are in ems, and are
a little above those of Computer Modern.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

SPACED = r",\;"  # between conditions
WIDTH = 32.0  # the article class has lines of 34.5 ems at 10pt, and of 33 at 11pt and 12pt
INDENT = 2.0
SCRIPT = 0.82  # the width of a subscript, relative to ordinary type
LAST_RESORT = 20  # the cost of a break inside a name or a number; one at a relation costs 0, and at a + costs 1
BEFORE_OPERATOR = "{}"  # starts a line whose first sign is a binary operator, so that TeX spaces it as one
_BRACKETS = (("", 0.4), ("big", 0.5), ("Big", 0.62), ("bigg", 0.76), ("Bigg", 0.82))  # size and width, by height
_LEAD = 1.3  # the width of what starts a continued line
# A space after a letter and before a sign that is no letter. One before a closing brace ends a \text{…}, and stays.
_NEEDLESS_SPACE = re.compile(r"(?<=[a-z]) (?=[ _^},)/]|\\,)(?!\})")
_LINE_COST = 5
_MOST_BREAKS_IN_A_LINE = 80  # bounds the search


@dataclass(frozen=True)
class Piece:
    """Some source that is never broken, with the room that it takes."""

    tex: str
    width: float
    height: int = 0  # the size of bracket that it needs
    cost: float | None = None  # of a line break before it, where one is allowed
    lead: str = ""  # what starts the new line then


Row = list[Piece]


def width(row: Iterable[Piece]) -> float:
    return sum(piece.width for piece in row)


def height(row: Iterable[Piece]) -> int:
    return max((piece.height for piece in row), default=0)


def tex(row: Iterable[Piece]) -> str:
    """The source of a row. The space that ends a command's name is dropped where the next character does that."""
    return _NEEDLESS_SPACE.sub("", "".join(piece.tex for piece in row)).strip()


def letters_width(text: str) -> float:
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "MW":
        return 1.1
    if letter.isupper() or letter in "mw":
        return 0.9
    return 0.5 if letter.isdigit() else 0.6


def operator(sign: str, cost: float) -> Piece:
    return Piece(f" {sign} ", 1.34, cost=cost, lead=BEFORE_OPERATOR)


def words(text: str, cost: float | None = 0) -> Piece:
    return Piece(rf"\text{{{text}}}", 0.5 * len(text), cost=cost)


def joined(rows: Iterable[Row], between: Piece) -> Row:
    found: Row = []
    for place, row in enumerate(rows):
        if place > 0:
            found.append(between)
        found += row
    return found


def tightened(row: Row) -> Row:
    """The row with a higher cost for each break, so that a line rather ends outside it."""
    return [piece if piece.cost is None else replace(piece, cost=piece.cost + 3) for piece in row]


def listed(rows: Iterable[Row], gap: str = ", ") -> Row:
    """Joins the rows with commas, after which a line may end."""
    comma = Piece(gap, 0.45 if gap == ", " else 0.8)
    found: Row = []
    for row in rows:
        first, *rest = tightened(row)
        if found:
            found += [comma, replace(first, cost=1), *rest]
        else:
            found = [first, *rest]
    return found


def bracketed(row: Row, left: str = "(", right: str = ")") -> Row:
    """The row between brackets that are as tall as it is."""
    tall = min(height(row), len(_BRACKETS) - 1)
    size, room = _BRACKETS[tall]
    if size:
        left, right = rf"\{size}l{left}", rf"\{size}r{right}"
    elif width(row) > 5:
        tall = 1  # so that brackets around these ones are larger, and can be told apart
    return [Piece(left, room, height=tall), *tightened(row), Piece(right, room)]


def broken(row: Sequence[Piece], room: float) -> list[str]:
    """Breaks the row into few lines, which end at the outermost operators."""
    if width(row) <= room:
        return [tex(row)]
    line_starts = _cheapest_starts(row, room)
    lines = []
    end = len(row)
    while end > 0:
        start = line_starts[end]
        lead = row[start].lead if start > 0 else ""
        lines.append(f"{lead} {tex(row[start:end])}".strip())
        end = start
    return lines[::-1]


def _cheapest_starts(row: Sequence[Piece], room: float) -> dict[int, int]:
    """For each place where a line may end, where that line starts in the cheapest layout up to there.

    As in Knuth and Plass's method, a layout pays for each line, each break, and the square of the room left over.
    """
    breaks = [0, *(place for place, piece in enumerate(row) if place > 0 and piece.cost is not None), len(row)]
    costs = {0: 0.0}  # of the cheapest layout up to each break
    starts: dict[int, int] = {}
    for count, end in enumerate(breaks[1:], 1):
        options: list[tuple[float, int]] = []  # a cost, and the start of the last line
        for start in reversed(breaks[max(0, count - _MOST_BREAKS_IN_A_LINE) : count]):
            spare = room - width(row[start:end])
            if start > 0:
                spare -= INDENT + _LEAD
            if spare < 0 and options:  # a line may be too long only where it cannot be broken
                break
            cost = costs[start] + _LINE_COST + (row[start].cost or 0) + (spare / room) ** 2
            options.append((cost, start))
        costs[end], starts[end] = min(options)
    return starts
