"""Reads the TOML and JSON that people save, and explains their common slips."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from symlearn import input_limits
from symlearn.errors import InputError
from symlearn.files.tables import kind_of
from symlearn.language.pasted_latex import NOT_LATEX

# TOML's reader takes quadratic time over a key such as a.a.a.…
DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){12}""")
# A list such as [0,5, 0,7], where only some commas have a space. It is sought where any length would pass: in a bandit,
# and in the first row of a matrix, which need not be square if there is a second population.
DECIMAL_COMMAS = re.compile(
    r"""(?:^|[{,])[ \t]*+["']?(?:(?P<bandit>bandit)["']?\s*+[=:]|payoffs["']?\s*+=\s*+\[)"""
    r"""\s*+\[(?=[-\d,\s]*, ++[-\d])[-\d,\s]*?\d(?P<comma>,)\d""",
    re.IGNORECASE | re.MULTILINE,
)
SECOND_POPULATION = re.compile(r"^[ \t\[]*+second[ \t]*+[\].=]", re.IGNORECASE | re.MULTILINE)
WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
BACKSLASH = re.compile(r"""(?P<escape>\\(?:[btnfr"\\\r\n]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}))|\\""")
ON_BACKSLASHES = 'a backslash in "…" must be doubled, and formulas have none: they are not LaTeX'
ON_PAIRS = "a matrix holds one player's payoffs: put the other's under [second], or give the pairs in a CSV file"
# Patterns for a line that is not TOML, each with its advice. The first that fits is taken, and the last fits any.
TOML_SLIPS = {
    r"```.*": "remove the ``` lines",
    r".*[“”‘’].*": 'use straight quotes: "…"',
    r"""\s*(?:[^\s"'=\[#]+\s*[\[(].*|[^"'=#]*[^\x00-\x7f][^=]*)=.*""": (
        'a key with brackets or Greek letters goes in quotes: "v[i]" = "…"'
    ),
    r".*\\.*": ON_BACKSLASHES,
    r"\s*\w+\s*:.*": 'write key = "value"',
    r"""[^"'#]*[−–].*""": "write a minus sign as a plain -",
    r"""[^"'#]*[=\[,\s-]\.\d.*""": "write a digit before the point, as 0.5",
    r"""[^"'#]*\[\s*\([-\d.\s]+,.*""": ON_PAIRS,
    r"""[^"'#]*\[[-\d.]+[ ;]+-?\d.*""": "put commas between entries, and each row in brackets: [[3, 0], [5, 1]]",
    r".*": 'formulas and fractions go in quotes, as "1/3", and in triple quotes if they take several lines',
}


def read_text(path: str | Path) -> str:
    """A file's text. Of one that is too long, just enough is read for it to be refused."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read(input_limits.FILE_BYTES + 1)
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text: save it again as UTF-8", file=str(path)) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}", file=str(path)) from None


def toml_table(text: str) -> dict[str, Any]:
    """The table in a TOML text. Floats are kept as the text that was typed, so that nothing is rounded."""
    return _table(text, _from_toml)


def toml_with_formulas(text: str, read: Callable[[dict[str, Any]], object]) -> dict[str, Any]:
    r"""As `toml_table`, for a table whose formulas `read` will check.

    TOML refuses the \s of "\sigma_i". Whoever then doubled the backslash would only be told that formulas are not
    LaTeX, so that error comes at once.
    """
    try:
        return toml_table(text)
    except InputError as of_toml:
        try:
            read(toml_table(BACKSLASH.sub(lambda found: found["escape"] or "\\\\", text)))
        except InputError as error:
            if error.message.startswith(NOT_LATEX):
                raise error from None
        raise of_toml from None


def json_table(text: str) -> dict[str, Any]:
    """The object in a JSON text. Floats are kept as the text that was typed, so that nothing is rounded."""
    return _table(text, _from_json)


def within_limits(text: str) -> str:
    """A file's text with plain spaces. Refuses one that is empty or too long."""
    if len(text) > input_limits.FILE_BYTES:
        raise InputError(f"a file may hold at most {input_limits.FILE_BYTES:,} characters")
    if text.count(",") + text.count("\n") > input_limits.ENTRIES:
        raise InputError(f"a file may hold at most {input_limits.ENTRIES:,} lines and commas")
    text = WIDE_SPACE.sub(" ", text.removeprefix("\ufeff"))
    if not text.strip():
        raise InputError("the file is empty")
    return text


def _table(text: str, loads: Callable[[str], Any]) -> dict[str, Any]:
    text = within_limits(text)
    _refuse_decimal_commas(text)
    try:
        table = loads(text)
    except RecursionError:
        raise InputError(f"nested more than {input_limits.NESTING} deep") from None
    except InputError:  # it is a ValueError too
        raise
    except ValueError:  # Python's own limit on the digits of an integer
        raise InputError(f"a number may have at most {input_limits.DIGITS:,} digits") from None
    if not isinstance(table, dict):
        raise InputError(f"expected an object in {{…}}, not {kind_of(table)}")
    return table


def _refuse_decimal_commas(text: str) -> None:
    has_two_populations = SECOND_POPULATION.search(text)
    for found in DECIMAL_COMMAS.finditer(text):
        if found["bandit"] or has_two_populations:
            key = "bandit" if found["bandit"] else "payoffs"
            advice = "write decimals with a point, or put a space after every comma"
            raise InputError(f"this could be one number or two: {advice}", key, text, found.start("comma"))


def _from_toml(text: str) -> Any:
    if dotted := DOTTED_KEY.search(text):
        raise InputError("a key has too many dots", formula=text, at=dotted.start())
    try:
        return tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError as error:
        raise _toml_refusal(text, str(error)) from None


def _toml_refusal(text: str, complaint: str) -> InputError:
    """The complaint of TOML's reader, with the line that it names and some advice."""
    place = re.search(r"at line (?P<line>\d+), column (?P<column>\d+)", complaint)
    if not place:
        return InputError(f"not valid TOML: {complaint}; a quote or a bracket may be left open")
    line = text.split("\n")[int(place["line"]) - 1].rstrip("\r")
    if re.search("overwrite|twice", complaint):
        advice = "a key may stand only once"
    else:
        advice = next(advice for slip, advice in TOML_SLIPS.items() if re.fullmatch(slip, line[:200]))
    return InputError(f"not valid TOML: {complaint}; {advice}", formula=line, at=int(place["column"]) - 1)


def _from_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        if text.startswith("```", error.pos):
            advice = "remove the ``` lines"
        elif text.startswith("\\", error.pos):
            advice = ON_BACKSLASHES
        else:
            advice = 'JSON has no comments or final commas, and fractions go in straight quotes, as "1/3"'
        raise InputError(f"not valid JSON: {error.msg} at line {error.lineno}; {advice}", "", text, error.pos) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        counts = Counter(key for key, _ in pairs)
        raise InputError("given twice", max(counts, key=counts.__getitem__))
    return table
