"""Reads arguments that may come in many shapes: one value or several, as text or in SymPy."""

import re
from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from typing import Any

from symlearn.errors import InputError

# Neither inside the brackets of `B(j, i)` nor just before them does a separator end a name.
NOT_INSIDE_BRACKETS = r"(?![^()\[\]]*[)\]])"
NOT_BEFORE_BRACKETS = r"(?!\s*[(\[])"


def is_sympy(value: object) -> bool:
    """Tells without loading SymPy. It looks at every ancestor, since an undefined function's class has no module."""
    return any(str(kind.__module__).partition(".")[0] == "sympy" for kind in type(value).__mro__)


def without_sympy(value: Any) -> Any:
    """Text for a SymPy expression, and any other value as it is."""
    if not is_sympy(value):
        return value
    from symlearn.sympy_bridge import to_text

    return to_text(value)


def as_premise(value: Any, defined: Collection[str]) -> Any:
    """As `without_sympy`, for a condition that says which points are covered, and may use the names `defined`."""
    if not is_sympy(value):
        return value
    from symlearn.sympy_bridge.formulas import premise_text

    return premise_text(value, defined)


def as_list(values: Any) -> list[Any]:
    """A list, from any collection or from one value. A set is sorted, so that every run sees the same order."""
    if values is None:
        return []
    # Text can be iterated over, and so can SymPy's `IndexedBase`, but each is one value.
    if isinstance(values, str) or not isinstance(values, Iterable) or getattr(values, "is_Atom", False):
        return [values]
    if isinstance(values, set | frozenset):
        return sorted(values, key=str)
    return list(values)


def as_mapping(given: Any, key: str, example: str) -> Mapping[Any, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise InputError(f"expected a mapping, such as {example}", key)
    return given or {}


def names(given: Any, separators: str = ",") -> list[str]:
    """Names from a list, from one name or symbol, or from text that lists them. Brackets keep `B(j, i)` whole."""
    if isinstance(given, str):
        parts = re.split(f"[{separators}]{NOT_INSIDE_BRACKETS}{NOT_BEFORE_BRACKETS}", given)
        return [part.strip() for part in parts if part.strip()]
    return [str(without_sympy(entry)) for entry in as_list(given)]


def words(given: Any) -> list[str]:
    """As `names`, for names that hold no spaces, so that a space separates them too."""
    return names(given, r",\s")


def only_name(found: list[str], key: str) -> str:
    if len(found) != 1:
        raise InputError(f"expected one name, not {len(found)}", key)
    return found[0]


def file_name(given: object) -> str:
    """The file for an error message to name, or nothing if the argument was not given as a file."""
    return str(given) if isinstance(given, str | PathLike) else ""
