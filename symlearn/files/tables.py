"""Checks the keys and values of a table that a user gave, and puts them in one spelling."""

import json
import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from symlearn import input_limits
from symlearn.errors import InputError, did_you_mean
from symlearn.files.floats import as_value
from symlearn.language.latex_commands import REMAINS

TOO_LONG = 10**input_limits.DIGITS


def plain_word(text: str) -> str:
    """A key or a choice in its plain spelling: lower case, with no stray spaces or full-width letters."""
    return unicodedata.normalize("NFKC", text).strip().lower()


def known_keys(table: Mapping[str, Any], known: Iterable[str], where: str = "") -> dict[str, Any]:
    """The table under the right spelling of its keys: letter case and stray spaces change nothing."""
    spellings = {key.lower(): key for key in known}
    clean: dict[str, Any] = {}
    for typed, value in table.items():
        given = str(typed)
        key = spellings.get(plain_word(given))
        if key is None:
            advice = did_you_mean(given, spellings.values()) or f"; the keys are {', '.join(spellings.values())}"
            raise InputError(f"unknown key{advice}", where + given)
        if key in clean:
            raise InputError("given twice", where + key)
        clean[key] = value
    return clean


def below_heading(key: str, heading: str) -> InputError:
    """The error for a key that was meant for the top level. TOML gives a table every key below its heading."""
    return InputError(f"stands below [{heading}] and so belongs to it: move it above that line", key)


def formula_text(value: Any, key: str) -> str:
    """A formula or a number, quoted or not, as text. A float is the decimal that was typed."""
    if isinstance(value, str):
        return _stripped(valid_text(value))
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise InputError(f"expected a formula or a number, not {kind_of(value)}", key)
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) >= TOO_LONG:
        raise InputError(f"a number may have at most {input_limits.DIGITS:,} digits", key)
    return as_value(float(value), key) if isinstance(value, float) else str(value)


def _stripped(formula: str) -> str:
    r"""The formula without the space around it. The tab that \theta has become is kept, for the message about it."""
    formula = formula.lstrip(" ").rstrip()
    return formula if REMAINS.match(formula) else formula.lstrip()


def valid_text(text: str) -> str:
    """Text that can be saved: bytes of a file name or an argument that were not UTF-8 become `?`."""
    return text.encode("utf-8", "replace").decode()


def whole_number(value: Any, key: str, least: int, most: int) -> int:
    """A whole number in a range, which may be quoted or written as 3.0."""
    text = formula_text(value, key)
    match = re.fullmatch(r"\+?([0-9]{1,19})(?:\.0*)?", text)
    if not (match and least <= int(match[1]) <= most):
        raise InputError(f"expected a whole number from {least} to {most:,}, not {text[:40]!r}", key)
    return int(match[1])


def true_or_false(value: Any, key: str) -> bool:
    """A truth value, which may be quoted."""
    return value if isinstance(value, bool) else one_of(value, key, ("true", "false")) == "true"


def one_of(value: Any, key: str, choices: tuple[str, ...]) -> str:
    """The choice that a value spells, in any letter case."""
    word = plain_word(value) if isinstance(value, str) else ""
    if word not in choices:
        raise InputError(f"expected {' or '.join(map(json.dumps, choices))}{did_you_mean(word, choices)}", key)
    return word


def listed(value: Any, key: str) -> list[Any]:
    """A list; a single string stands for a list of one."""
    if not isinstance(value, str | list | tuple):
        raise InputError(f"expected a list, not {kind_of(value)}", key)
    return [value] if isinstance(value, str) else list(value)


def subtable(value: Any, key: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"expected a table, not {kind_of(value)}", key)
    return value


def kind_of(value: object) -> str:
    """What a message calls a value of the wrong type."""
    if value is None:
        return "nothing"
    kinds = {dict: "a table", list: "a list", tuple: "a list", bool: "true or false", str: "text", int: "a number"}
    return kinds.get(type(value), f"a {type(value).__name__}")
