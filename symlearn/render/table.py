"""Lays out a table as lines of text."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

GAP = 3
LEAST_ROOM = 18  # places that a column needs if its text is to be wrapped
COLOUR_CODE = re.compile(r"\x1b\[\d+m")


def table(rows: Sequence[Sequence[str]], indent: str = "", gap: int = GAP, least_width: int = 0) -> list[str]:
    """A line for each row, with the columns aligned on the left and `gap` spaces between them. No cell is wrapped."""
    widths = [max(least_width, *map(width_of, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [cell + " " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)]
        lines.append(indent + (" " * gap).join(cells).rstrip(" "))
    return lines


class HeadedTable(NamedTuple):
    """A table whose first row names the columns, and whose first columns, the `keys`, name the rows."""

    rows: Sequence[Sequence[str]]
    indent: str = ""
    keys: int = 1

    def lines(self, width: int | None) -> list[str]:
        """Columns that do not fit go below the others, with the keys again. The last may be left to be wrapped."""
        lines: list[str] = []
        for columns in self._blocks(width):
            rows = [[*row[: self.keys], *(row[column] for column in columns)] for row in self.rows]
            lines += ["", *table(rows, self.indent)]
        return lines[1:]

    def _blocks(self, width: int | None) -> list[list[int]]:
        """The numbers of the columns, other than the keys, that stand side by side."""
        widths = [max(map(width_of, column)) for column in zip(*self.rows, strict=True)]
        widths[-1] = min(widths[-1], LEAST_ROOM)
        start = len(self.indent) + sum(widths[: self.keys]) + GAP * self.keys
        blocks: list[list[int]] = [[]]
        for column in range(self.keys, len(widths)):
            used = start + sum(widths[earlier] + GAP for earlier in blocks[-1])
            if width is not None and blocks[-1] and used + widths[column] > width:
                blocks.append([])
            blocks[-1].append(column)
        return blocks


def width_of(text: str) -> int:
    """How many places the text takes. A colour code takes none, nor does a combining mark such as the bar of π̄."""
    return sum(map(_places, COLOUR_CODE.sub("", text)))


def _places(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
