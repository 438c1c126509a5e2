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
SCRIPT = 0.82
_BRACKETS = (("", 0.4), ("big", 0.5), ("Big", 0.62), ("bigg", 0.76), ("Bigg", 0.82))


@dataclass(frozen=True)
class Piece:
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
    """Without the spaces that end a command's name where something else does."""
    return re.sub(r"(?<=[a-z]) (?=[ _^},)/]|\\,)(?!\})", "", "".join(piece.tex for piece in row)).strip()


def letters_width(text: str) -> float:
    return sum(1.1 if c in "MW" else 0.9 if c.isupper() or c in "mw" else 0.5 if c.isdigit() else 0.6 for c in text)


def operator(sign: str, cost: float) -> Piece:
    return Piece(f" {sign} ", 1.34, cost=cost, lead="{}")


def words(text: str, cost: float | None = 0) -> Piece:
    return Piece(rf"\text{{{text}}}", 0.5 * len(text), cost=cost)


def joined(rows: Iterable[Row], between: Piece) -> Row:
    return [piece for place, row in enumerate(rows) for piece in [between] * bool(place) + row]


def tightened(row: Row) -> Row:
    """Less likely to be broken."""
    return [piece if piece.cost is None else replace(piece, cost=piece.cost + 3) for piece in row]


def listed(rows: Iterable[Row], gap: str = ", ") -> Row:
    """With commas, after which a line may end."""
    found: Row = []
    for row in rows:
        first, *rest = tightened(row)
        found += [Piece(gap, 0.45 + 0.35 * (gap != ", ")), replace(first, cost=1), *rest] if found else [first, *rest]
    return found


def bracketed(row: Row, left: str = "(", right: str = ")") -> Row:
    tall = min(height(row), len(_BRACKETS) - 1)
    size, room = _BRACKETS[tall]
    opening, closing = (rf"\{size}l{left}", rf"\{size}r{right}") if size else (left, right)
    return [Piece(opening, room, max(tall, width(row) > 5)), *tightened(row), Piece(closing, room)]


def broken(row: Sequence[Piece], room: float) -> list[str]:
    """Few lines, which end at the outermost operators. All but the first leave room for an indent and a lead."""
    if width(row) <= room:
        return [tex(row)]
    starts = [0, *(place for place, piece in enumerate(row) if place and piece.cost is not None), len(row)]
    best: dict[int, tuple[float, int]] = {0: (0, 0)}
    for count, end in enumerate(starts[1:], 1):
        options: list[tuple[float, int]] = []
        for start in reversed(starts[max(0, count - 80) : count]):
            spare = room - width(row[start:end]) - (INDENT + 1.3) * bool(start)
            if spare < 0 and options:
                break
            options.append((best[start][0] + 5 + (row[start].cost or 0) + (spare / room) ** 2, start))
        best[end] = min(options)
    lines, end = [], len(row)
    while end:
        start = best[end][1]
        lines.append(row[start].lead * bool(start) + " " * bool(start) + tex(row[start:end]))
        end = start
    return [line.strip() for line in reversed(lines)]
