"""What `region` answers: the values of a parameter at which a rule has a property."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symlearn.display import Displayed, printable
from symlearn.errors import NoTruthValue
from symlearn.language.syntax import Node
from symlearn.records.json_values import as_json
from symlearn.records.results import Report, Result
from symlearn.rules.rule import Rule


@dataclass(frozen=True)
class Interval:
    """An interval of the real line. An end of None is infinite."""

    low: Node | None
    high: Node | None
    low_closed: bool = False
    high_closed: bool = False

    @property
    def brackets(self) -> tuple[str, str]:
        return "[" if self.low_closed else "(", "]" if self.high_closed else ")"

    def to_json(self) -> dict[str, Any]:
        return as_json(
            {
                "from": self.low or "-inf",
                "to": self.high or "inf",
                "from_closed": self.low_closed,
                "to_closed": self.high_closed,
            }
        )

    def __str__(self) -> str:
        opening, closing = self.brackets
        return printable(f"{opening}{self.low or '-∞'}, {self.high or '∞'}{closing}")


@dataclass(frozen=True)
class Stretch:
    """The evidence on one interval, which is in a region or outside it."""

    interval: Interval
    report: Report  # on the rule with the parameter assumed to lie there
    throughout: Result | None = None  # outside: the proof that one counterexample serves for the whole interval
    fails: str = ""  # the property that this refutes


@dataclass(frozen=True)
class Region(NoTruthValue, Displayed):
    """The values of a parameter at which a rule is valid and has a property."""

    rule: Rule
    parameter: str
    property: str
    scope: str
    holds_on: tuple[Interval, ...]
    unknown_on: tuple[Interval, ...] = ()

    @cached_property  # the field above hides the built-in `property`
    def others(self) -> tuple[str, ...]:
        """The other free parameters. A value is in the region only if it serves for all values of these."""
        return tuple(word for word in self.rule.parameters if word != self.parameter and word not in self.rule.values)

    def to_json(self) -> dict[str, Any]:
        return as_json(
            {
                "rule": self.rule.name,
                "parameter": self.parameter,
                "property": self.property,
                "for_all_values_of": self.others,
                "scope": self.scope,
                "holds_on": self.holds_on,
                "unknown_on": self.unknown_on,
            }
        )
