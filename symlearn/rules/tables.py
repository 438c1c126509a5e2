"""Reads the TOML and JSON that people save, and puts keys and numbers in one spelling."""

import json
import tomllib
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from symlearn import limits
from symlearn.errors import InputError, did_you_mean


def read_text(path: str | Path) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read(limits.FILE_BYTES + 1)
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text: save it again as UTF-8", file=str(path)) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}", file=str(path)) from None


def toml_table(text: str) -> dict[str, Any]:
    return _table(text, tomllib.loads, "TOML", '; formulas and names go in straight quotes: own = "…"')


def json_table(text: str) -> dict[str, Any]:
    return _table(text, lambda text, **options: json.loads(text, object_pairs_hook=_once, **options), "JSON", "")


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key {next(key for key in keys if keys.count(key) > 1)!r} stands twice")
    return table


def _table(text: str, loads: Callable[..., Any], form: str, advice: str) -> dict[str, Any]:
    if len(text) > limits.FILE_BYTES:
        raise InputError(f"a file may hold at most {limits.FILE_BYTES:,} characters")
    try:
        table = loads(text.removeprefix("\ufeff"), parse_float=str)
    except RecursionError:
        raise InputError(f"nested more than {limits.NESTING} deep") from None
    except ValueError as error:
        raise InputError(f"not valid {form}: {error}{advice}") from None
    if not isinstance(table, dict):
        raise InputError(f"expected a {form} object")
    return table


def known_keys(table: Mapping[str, Any], known: Iterable[str], where: str = "") -> dict[str, Any]:
    """The table under the right spelling of its keys: letter case and stray spaces change nothing."""
    spellings = {key.lower(): key for key in known}
    clean: dict[str, Any] = {}
    for given, value in table.items():
        key = spellings.get(given.strip().lower())
        if key is None:
            advice = did_you_mean(given, spellings.values()) or f"; the keys are {', '.join(spellings.values())}"
            raise InputError(f"unknown key{advice}", where + given)
        if key in clean:
            raise InputError("given twice", where + key)
        clean[key] = value
    return clean


def formula_text(value: Any, key: str) -> str:
    """A formula or a number, quoted or not, as text. A float is the decimal that was typed."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Fraction | Decimal):
        raise InputError(f"expected a formula or a number, not {_kind_of(value)}", key)
    if isinstance(value, int) and abs(value) >= 10**limits.DIGITS:
        raise InputError(f"a number may have at most {limits.DIGITS} digits", key)
    return str(value).strip()


def whole_number(value: Any, key: str, least: int, most: int) -> int:
    text = formula_text(value, key).removesuffix(".0")
    if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
        raise InputError(f"expected a whole number from {least} to {most:,}, not {text[:40]!r}", key)
    return int(text)


def one_of(value: Any, key: str, choices: tuple[str, ...]) -> str:
    word = value.strip().lower() if isinstance(value, str) else ""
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
