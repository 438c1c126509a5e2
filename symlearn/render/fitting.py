"""Fits text to the width of a terminal, so that a line which goes on stays under its own column."""

import re
from collections.abc import Iterator
from itertools import accumulate

from symlearn.render.table import COLOUR_CODE, LEAST_ROOM, width_of

HANG = " " * 4  # how much further a line is indented where it goes on, if it has no column to stay under
# The start of a line or of a column, with any sign that leads it. A note in brackets is no column.
COLUMN = re.compile(r"(?:^ +| {2,}+(?!\[)|(?<=^error:) |(?<=^note:) )(?:[↳·=] )?")
WORD = re.compile(r"\S+ *")
POINTER = re.compile(r" *\^")  # a line that marks a place in the one above
CUT = "…"


def fitted(text: str, width: int | None) -> str:
    """The text in lines of at most that width, but for a word that is longer. With no width it is left as it is."""
    if width is None:
        return text
    lines: list[str] = []
    waiting = text.split("\n")[::-1]
    while waiting:
        line = waiting.pop()
        if waiting and POINTER.fullmatch(waiting[-1]):
            lines += _around_pointer(line, waiting.pop(), width)
        else:
            lines += _wrapped(line, width)
    return "\n".join(lines)


def _around_pointer(line: str, pointer: str, width: int) -> list[str]:
    """As much of the line as fits around the marked place, with the mark under it."""
    if len(line) <= width and len(pointer) <= width:
        return [line, pointer]
    excess = len(pointer) - width * 2 // 3
    if excess > 0:
        line, pointer = HANG + CUT + line[len(HANG) + len(CUT) + excess :], pointer[excess:]
    return [line if len(line) <= width else line[: width - len(CUT)] + CUT, pointer]


def _wrapped(line: str, width: int) -> Iterator[str]:
    if width_of(line) <= width:
        yield line
        return
    lead, margin = _lead_and_margin(line, width)
    words = WORD.findall(line, len(lead))
    costs = _costs_of_breaks(words)
    start = 0
    while start < len(words):
        end = _best_break(words, costs, start, width - width_of(lead))
        yield lead + "".join(words[start:end]).rstrip()
        lead, start = margin, end


def _lead_and_margin(line: str, width: int) -> tuple[str, str]:
    """What stands before the last column that has room to be wrapped, and the spaces that do so in later lines."""
    leads = [line[: column.end()] for column in COLUMN.finditer(line, 0, 2 * width)]
    with_room = [lead for lead in leads if width_of(lead) + _room_needed(line[len(lead) :]) <= width]
    lead = with_room[-1] if with_room else line.removesuffix(line.lstrip(" "))
    return lead, " " * width_of(lead) if lead.strip() else lead + HANG


def _room_needed(text: str) -> int:
    return max([LEAST_ROOM, *map(width_of, text.split())])


def _costs_of_breaks(words: list[str]) -> list[tuple[int, bool]]:
    """For a break before each word: inside how many brackets it is, and whether it is anywhere but before a term."""
    uncoloured = (COLOUR_CODE.sub("", word) for word in words)
    opened = (sum(map(word.count, "([")) - sum(map(word.count, ")]")) for word in uncoloured)
    depths = accumulate(opened, initial=0)
    return [(depth, word.rstrip() not in ("+", "−", "or")) for depth, word in zip(depths, words, strict=False)]


def _best_break(words: list[str], costs: list[tuple[int, bool]], start: int, room: int) -> int:
    """Where the line that starts at that word ends: at the last of the cheapest breaks that leave it half full."""
    end = start + 1
    used = width_of(words[start])
    half_full = []
    while end < len(words):
        if 2 * used > room:
            half_full.append(end)
        if used + width_of(words[end].rstrip()) > room:
            return min(reversed(half_full), key=costs.__getitem__, default=end)
        used += width_of(words[end])
        end += 1
    return end
