"""Lays out a table as lines of text."""

import unicodedata
from collections.abc import Sequence


def table(rows: Sequence[Sequence[str]], indent: str = "", gap: int = 3, least_width: int = 0) -> list[str]:
    """A line for each row, with the columns aligned on the left and `gap` spaces between them. No cell is wrapped."""
    widths = [max(least_width, *map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        lines.append(indent + (" " * gap).join(cells).rstrip(" "))
    return lines


def _width(cell: str) -> int:
    """How many places the cell takes. A combining mark, such as the bar of π̄, takes none."""
    return sum(not unicodedata.combining(character) for character in cell)
