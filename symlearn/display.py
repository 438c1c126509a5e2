"""Lets records show themselves: as text, as mathematics in Jupyter, and in SymPy.

The code that does so reads the records, so the records cannot import it. They ask for it through `Views`, which the
package's root supplies. Python runs the root before any other module, even one that is imported to unpickle a record.
"""

from dataclasses import fields
from typing import Any, Protocol


class Views(Protocol):
    def text(self, record: object) -> str:
        """The record as a terminal shows it."""

    def markdown(self, record: object) -> str:
        """The record as Jupyter shows it."""

    def printable(self, text: str) -> str:
        """The text, with any character that standard output cannot take spelt out."""

    def in_sympy(self, form: Any, rule: Any) -> Any:
        """A formula, or a vector or matrix of them, as a SymPy expression in the symbols of the rule."""


_views: Views


def supply(views: Views) -> None:
    global _views
    _views = views


def printable(text: str) -> str:
    return _views.printable(text)


def in_sympy(form: Any, rule: Any) -> Any:
    return _views.in_sympy(form, rule)


def brief_repr(record: Any) -> str:
    """The `repr` of a dataclass, without the fields that are empty."""
    values = {part.name: getattr(record, part.name) for part in fields(record)}
    shown = [f"{name}={value!r}" for name, value in values.items() if value]
    return f"{type(record).__name__}({', '.join(shown)})"


class Displayed:
    """A record that prints itself, and shows as mathematics in Jupyter."""

    def __str__(self) -> str:
        return printable(_views.text(self))

    def _repr_markdown_(self) -> str:
        return _views.markdown(self)
