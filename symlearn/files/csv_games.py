"""Reads a payoff matrix as a spreadsheet saves it, into the keys of a game file."""

import csv
import io
import re
import unicodedata
from typing import Any, NamedTuple

from symlearn.errors import InputError
from symlearn.files.tables import plain_word

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?: ?/ ?\d+)?"
PAIR = re.compile(rf"[(\[]? ?({NUMBER}) ?[,;] ?({NUMBER}) ?[)\]]?")
WITH_COMMA = re.compile(r"[-+]?(\d+),(\d+)(?:[eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")
THOUSANDS_AND_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}(?:(?:,\d{3})+\.|(?:\.\d{3})+,)\d+")  # or else a pair
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?")  # such as #DIV/0! and #N/A
RULING = re.compile(r"[-=:+]{2,}")  # as under the header of a table in Markdown. One dash may be a missing payoff
MINUS = re.compile("[−–]")
LOOKS_NUMERIC = re.compile(r"[-+(\[ .]*\d[-+\d.,;/ eE%)\]]*")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def csv_game(text: str) -> dict[str, Any]:
    """One number in each cell makes a symmetric game, and a pair such as (3, 0) a game of two populations."""
    rows, separator = _rows(text)
    rows, row_names, column_names = _without_labels(rows)
    for line, cells in rows:
        if len(cells) != len(rows[0].cells):
            raise InputError(f"has {len(cells)} payoffs, but the first row has {len(rows[0].cells)}", f"line {line}")
    decimal_commas = separator != "," and _has_decimal_commas(rows)
    _refuse_thousands(rows, separator, decimal_commas)
    entries = [[_payoffs(cell, line, decimal_commas) for cell in cells] for line, cells in rows]
    players = len(entries[0][0])
    for (line, _), row in zip(rows, entries, strict=True):
        if any(len(entry) != players for entry in row):
            raise InputError("give one number in every cell, or a pair such as (3, 0) in every cell", f"line {line}")
    first = [[entry[0] for entry in row] for row in entries]
    if players == 2:
        second = [[entry[1] for entry in row] for row in entries]
        return _side(first, row_names) | {"second": _side(second, column_names)}
    if len(first) != len(first[0]):
        advice = "a symmetric game is square, and two populations need a pair such as (3, 0) in each cell"
        raise InputError(f"found {len(first)} rows of {len(first[0])} payoffs from line {rows[0].line} on: {advice}")
    if row_names and column_names:
        order = _order_of_columns(row_names, column_names)
        first = [[row[place] for place in order] for row in first]
    return _side(first, row_names or column_names)


def _order_of_columns(row_names: list[str], column_names: list[str]) -> list[int]:
    """The column of each row's action, in a symmetric game. Columns with names of their own are taken as they stand."""
    rows, columns = list(map(plain_word, row_names)), list(map(plain_word, column_names))
    if len(set(rows)) == len(rows) and set(rows) == set(columns):
        return list(map(columns.index, rows))
    for place, (row, column) in enumerate(zip(rows, columns, strict=True)):
        if row != column and row in columns:
            found = f"{row_names[place]!r} is row {place + 1} but column {columns.index(row) + 1}"
            raise InputError(f"{found}, and the other names do not match: give rows and columns the same names")
    return list(range(len(rows)))


def _side(payoffs: list[list[str]], names: list[str]) -> dict[str, Any]:
    return {"payoffs": payoffs, "actions": names} if names else {"payoffs": payoffs}


def _rows(text: str) -> tuple[list[_Row], str]:
    """The rows of the table, without the titles, notes and empty cells around it; and what separates their cells."""
    for separator in "\t;|, ":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [_Row(reader.line_num, list(map(_cleaned, cells))) for cells in reader]
        except csv.Error as error:
            raise InputError(f"not valid CSV: {error}", f"line {reader.line_num}") from None
        rows = [_Row(line, _rejoined(cells, separator)) for line, cells in rows if not _is_skipped(cells)]
        filled = [place for place, row in enumerate(rows) if sum(map(bool, row.cells)) > 1]
        with_numbers = [place for place in filled if any(map(_is_numeric, rows[place].cells))]
        # A quoted pair holds a separator that is not the file's, and splitting there leaves a stray quote.
        if len(with_numbers) > 1 and not any('"' in rows[place].cells[-1] for place in with_numbers):
            kept = [row for place, row in enumerate(rows) if place in filled or any(map(_is_numeric, row.cells))]
            return _without_empty_columns(_from_header(kept)), separator
    advice = "and with no currency signs, units or outer brackets"
    raise InputError(f"expected a matrix: at least two lines, each with the payoffs of one action, {advice}")


def _is_skipped(cells: list[str]) -> bool:
    """Whether the line is a comment or a ruling. A row whose first payoff is a spreadsheet's error is neither."""
    filled = list(filter(None, cells))
    if filled and filled[0].startswith("#"):
        return not SPREADSHEET_ERROR.fullmatch(filled[0])
    return all(map(RULING.fullmatch, filled))


def _cleaned(cell: str) -> str:
    """With single spaces; and with plain digits and signs, if it is a number."""
    plain = " ".join(MINUS.sub("-", unicodedata.normalize("NFKC", cell)).split())
    has_raised_digit = any(sign.isdigit() and not sign.isdecimal() for sign in cell)  # in plain digits, 2² would be 22
    return plain if _is_numeric(plain) and not has_raised_digit else " ".join(cell.split())


def _rejoined(cells: list[str], separator: str) -> list[str]:
    """The cells, with each pair in brackets whole, though it was not quoted."""
    joined: list[str] = []
    for cell in cells:
        if joined and re.fullmatch(rf"[(\[] ?{NUMBER},?", joined[-1]):
            joined[-1] += separator + cell
        else:
            joined.append(cell)
    return joined


def _from_header(rows: list[_Row]) -> list[_Row]:
    """Of the lines of words above the first number, only the last can be the header."""
    first = next(place for place, row in enumerate(rows) if any(map(_is_numeric, row.cells)))
    return rows[max(first - 1, 0) :]


def _without_empty_columns(rows: list[_Row]) -> list[_Row]:
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    return [_Row(line, [cells[place] for place in used if place < len(cells)]) for line, cells in rows]


def _is_numeric(cell: str) -> bool:
    return bool(LOOKS_NUMERIC.fullmatch(cell))


def _without_labels(rows: list[_Row]) -> tuple[list[_Row], list[str], list[str]]:
    """The payoffs, the names of the rows, and those of the columns. A table may have either, both or neither:

        3,0      C,D      C,3,0      ,C,D      ,1,2
        5,1      3,0      D,5,1     C,3,0     1,3,0
                 5,1                D,5,1     2,5,1

    The first line is a header if it has no number after its first cell, or if it names the actions by numbers.
    """
    first, below = rows[0], rows[1:]
    has_corner = _has_corner(first.cells, below)
    if has_corner or not any(map(_is_numeric, first.cells[1:])):
        header, body = first.cells, below
    else:
        header, body = [], rows

    width = len(below[0].cells)
    starts_with_words = not any(_is_numeric(row.cells[0]) for row in below)
    row_names = []
    if starts_with_words or has_corner or _leaves_room_for_names(header, body):
        row_names = [row.cells[0] for row in body]
        body = [_Row(line, cells[1:]) for line, cells in body]
        width -= 1

    if min(len(body), width) < 2:  # no game would be left, so the words are bad payoffs and not names
        return rows, [], []
    if header and len(header) not in (width, width + 1):  # it may have a cell above the rows' names
        raise InputError(f"the header has {len(header)} names for {width} columns", f"line {first.line}")
    if any(plain_word(name) in ("total", "sum") for name in (*row_names, *header)):
        raise InputError("a row or a column of totals is no action: remove it, or rename it if it is one")
    return body, row_names if any(row_names) else [], header[-width:]


def _has_corner(first_line: list[str], below: list[_Row]) -> bool:
    """Whether the first cell is surely the corner between two sets of names, even if those are numbers.

    That it is no number is not enough: one bad first payoff would then cost a row and a column, unnoticed.
    """
    corner, *top = first_line
    if _is_numeric(corner):
        return False
    has_same_names_both_ways = sorted(top) == sorted(row.cells[0] for row in below)
    return has_same_names_both_ways or (not corner and _are_pairs(below, top))


def _leaves_room_for_names(header: list[str], body: list[_Row]) -> bool:
    """Whether the header shows that the first column is one of names, though it has numbers."""
    if not header:
        return False
    if not header[0]:
        return True
    first_row = body[0].cells
    if PAIR.fullmatch(first_row[0]):  # a pair is never a name
        return False
    is_wider_than_header = len(first_row) > len(header)
    is_square_without_it = len(first_row) == len(body) + 1
    return is_wider_than_header or is_square_without_it


def _are_pairs(rows: list[_Row], top: list[str]) -> bool:
    """Whether the rows end in pairs, under a line that has none."""
    return all(PAIR.fullmatch(row.cells[-1]) for row in rows) and not any(map(PAIR.fullmatch, top))


def _has_decimal_commas(rows: list[_Row]) -> bool:
    """Whether 3,5 is one number. Refuses a table that makes as much sense with a pair in every cell."""
    found = [WITH_COMMA.fullmatch(cell) for row in rows for cell in row.cells]
    parts = [match.groups() for match in found if match]
    if len(parts) < len(found):
        return not any(PAIR.fullmatch(cell) and not WITH_COMMA.fullmatch(cell) for row in rows for cell in row.cells)
    if all(whole == "0" for whole, _ in parts) or any(re.match(r"0\d", rest) for _, rest in parts):
        return True
    cell = rows[0].cells[0]
    advice = f"write {cell.replace(',', '.')} or ({cell.replace(',', ', ')})"
    raise InputError(f"{cell} could be one number or a payoff for each player: {advice}", f"line {rows[0].line}")


def _refuse_thousands(rows: list[_Row], separator: str, decimal_commas: bool) -> None:
    """Refuses 1,200 and 1.200, unless the mark is surely the file's decimal one."""
    cells = [(line, cell) for line, cells in rows for cell in cells]
    shown = {mark for _, cell in cells for mark in ",." if mark in cell and not THOUSANDS.fullmatch(cell)}
    if decimal_commas and "," in shown:
        decimal = ","
    elif "." in shown:
        decimal = "."
    else:  # spreadsheets separate by semicolons where the comma is decimal
        decimal = "," if separator == ";" else "."
    for line, cell in cells:
        if THOUSANDS_AND_DECIMALS.fullmatch(cell) or (THOUSANDS.fullmatch(cell) and decimal not in cell):
            advice = "write numbers with no mark between thousands, and a pair in brackets"
            raise InputError(f"{cell} can be read in two ways: {advice}", f"line {line}")


def _payoffs(cell: str, line: int, decimal_commas: bool) -> tuple[str, ...]:
    """A cell's one payoff, or its two."""
    if decimal_commas and WITH_COMMA.fullmatch(cell):
        return (cell.replace(",", "."),)
    if re.fullmatch(NUMBER, cell):
        return (cell,)
    if pair := PAIR.fullmatch(cell):
        return pair.groups()
    found = repr(cell[:40]) if cell else "an empty cell"
    raise InputError(f"expected a number such as 0.5 or 1/3, or a pair such as (3, 0), not {found}", f"line {line}")
