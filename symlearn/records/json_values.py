"""How the fields of a record become JSON. Each record's `to_json` says only which fields, and under which keys."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

from symlearn.language.syntax import Node


def as_json(fields: Mapping[str, object]) -> dict[str, Any]:
    """The fields in the same order, with formulas as text, tuples as lists, and records as their own JSON."""
    return {key: _converted(value) for key, value in fields.items()}


def without_empty(fields: Mapping[str, object]) -> dict[str, Any]:
    """As `as_json`, but leaves out each field that is None, false or empty."""
    return {key: value for key, value in as_json(fields).items() if value}


def _converted(value: object) -> Any:
    if hasattr(value, "to_json"):  # first, since a record may also be a mapping or a tuple
        return value.to_json()
    if isinstance(value, Node):
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return as_json(value)
    if isinstance(value, list | tuple):
        return [_converted(entry) for entry in value]
    return value
