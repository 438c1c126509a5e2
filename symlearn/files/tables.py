"""Reads the TOML and JSON that people save, and puts keys and numbers in one spelling."""

import json
import numbers
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from symlearn import input_limits
from symlearn.errors import InputError, did_you_mean
from symlearn.files.floats import as_value

# TOML's reader takes quadratic time over a key such as a.a.a.…
DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){12}""")
# A bandit such as [0,5, 0,7], where only some commas have a space. No other list can have any length.
DECIMAL_COMMAS = re.compile(
    r"""(?:^|[{,])[ \t]*+["']?bandit["']?\s*+[=:]\s*+\[(?=[-\d,\s]*, ++[-\d])[-\d,\s]*?\d(,)\d""",
    re.IGNORECASE | re.MULTILINE,
)
TOO_LONG = 10**input_limits.DIGITS
WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
TOML_SLIPS = {
    r"```.*": "remove the ``` lines",
    r".*[“”‘’].*": 'use straight quotes: "…"',
    r"""\s*(?:[^\s"'=\[#]+\s*[\[(].*|[^"'=#]*[^\x00-\x7f][^=]*)=.*""": (
        'a key with brackets or Greek letters goes in quotes: "v[i]" = "…"'
    ),
    r".*\\.*": 'a backslash in "…" must be doubled',
    r"\s*\w+\s*:.*": 'write key = "value"',
    r".*": 'formulas and fractions go in quotes, as "1/3", and in triple quotes if they take several lines',
}


def read_text(path: str | Path) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read(input_limits.FILE_BYTES + 1)
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text: save it again as UTF-8", file=str(path)) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}", file=str(path)) from None


def toml_table(text: str) -> dict[str, Any]:
    return _table(text, _from_toml)


def json_table(text: str) -> dict[str, Any]:
    return _table(text, _from_json)


def _table(text: str, loads: Callable[[str], Any]) -> dict[str, Any]:
    if len(text) > input_limits.FILE_BYTES:
        raise InputError(f"a file may hold at most {input_limits.FILE_BYTES:,} characters")
    if text.count(",") + text.count("\n") > input_limits.ENTRIES:
        raise InputError(f"a file may hold at most {input_limits.ENTRIES:,} lines and commas")
    text = WIDE_SPACE.sub(" ", text.removeprefix("\ufeff"))
    if not text.strip():
        raise InputError("the file is empty")
    if comma := DECIMAL_COMMAS.search(text):
        advice = "write decimals with a point, or put a space after every comma"
        raise InputError(f"this could be one number or two: {advice}", "bandit", text, comma.start(1))
    try:
        table = loads(text)
    except RecursionError:
        raise InputError(f"nested more than {input_limits.NESTING} deep") from None
    except InputError:
        raise
    except ValueError:  # Python's own limit on the digits of an integer
        raise InputError(f"a number may have at most {input_limits.DIGITS:,} digits") from None
    if not isinstance(table, dict):
        raise InputError(f"expected an object in {{…}}, not {_kind_of(table)}")
    return table


def _from_toml(text: str) -> Any:
    if dotted := DOTTED_KEY.search(text):
        raise InputError("a key has too many dots", formula=text, at=dotted.start())
    try:
        return tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError as error:
        if not (place := re.search(r"at line (\d+), column (\d+)", str(error))):
            raise InputError(f"not valid TOML: {error}; a quote or a bracket may be left open") from None
        line = text.split("\n")[int(place[1]) - 1].rstrip("\r")
        advice = next(advice for slip, advice in TOML_SLIPS.items() if re.fullmatch(slip, line[:200]))
        advice = "a key may stand only once" if re.search("overwrite|twice", str(error)) else advice
        raise InputError(f"not valid TOML: {error}; {advice}", formula=line, at=int(place[2]) - 1) from None


def _from_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_once, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        advice = 'JSON has no comments or final commas, and fractions go in straight quotes, as "1/3"'
        advice = "remove the ``` lines" if text.startswith("```", error.pos) else advice
        raise InputError(f"not valid JSON: {error.msg} at line {error.lineno}; {advice}", "", text, error.pos) from None


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise InputError("given twice", Counter(key for key, _ in pairs).most_common(1)[0][0])
    return table


def plain_word(text: str) -> str:
    """Letter case, stray spaces and full-width letters change nothing in a key or a choice."""
    return unicodedata.normalize("NFKC", text).strip().lower()


def known_keys(table: Mapping[str, Any], known: Iterable[str], where: str = "") -> dict[str, Any]:
    """The table under the right spelling of its keys: letter case and stray spaces change nothing."""
    spellings = {key.lower(): key for key in known}
    clean: dict[str, Any] = {}
    for given, value in zip(map(str, table), table.values(), strict=True):
        key = spellings.get(plain_word(given))
        if key is None:
            advice = did_you_mean(given, spellings.values()) or f"; the keys are {', '.join(spellings.values())}"
            raise InputError(f"unknown key{advice}", where + given)
        if key in clean:
            raise InputError("given twice", where + key)
        clean[key] = value
    return clean


def below_heading(key: str, heading: str) -> InputError:
    """TOML gives a table every key below its heading, which is an easy slip."""
    return InputError(f"stands below [{heading}] and so belongs to it: move it above that line", key)


def formula_text(value: Any, key: str) -> str:
    """A formula or a number, quoted or not, as text. A float is the decimal that was typed."""
    if isinstance(value, str):
        return valid_text(value).strip()
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise InputError(f"expected a formula or a number, not {_kind_of(value)}", key)
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) >= TOO_LONG:
        raise InputError(f"a number may have at most {input_limits.DIGITS:,} digits", key)
    return as_value(float(value), key) if isinstance(value, float) else str(value)


def valid_text(text: str) -> str:
    """Text that can be saved: bytes of a file name or an argument that were not UTF-8 become `?`."""
    return text.encode("utf-8", "replace").decode()


def whole_number(value: Any, key: str, least: int, most: int) -> int:
    match = re.fullmatch(r"\+?([0-9]{1,19})(?:\.0*)?", text := formula_text(value, key))
    if not (match and least <= int(match[1]) <= most):
        raise InputError(f"expected a whole number from {least} to {most:,}, not {text[:40]!r}", key)
    return int(match[1])


def one_of(value: Any, key: str, choices: tuple[str, ...]) -> str:
    word = plain_word(value) if isinstance(value, str) else ""
    if word not in choices:
        raise InputError(f"expected {' or '.join(map(json.dumps, choices))}{did_you_mean(word, choices)}", key)
    return word


def listed(value: Any, key: str) -> list[Any]:
    """A list; a single string stands for a list of one."""
    if not isinstance(value, str | list | tuple):
        raise InputError(f"expected a list, not {_kind_of(value)}", key)
    return [value] if isinstance(value, str) else list(value)


def subtable(value: Any, key: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"expected a table, not {_kind_of(value)}", key)
    return value


def _kind_of(value: Any) -> str:
    kinds = {dict: "a table", list: "a list", tuple: "a list", bool: "true or false", str: "text", int: "a number"}
    return kinds.get(type(value), "nothing" if value is None else f"a {type(value).__name__}")
