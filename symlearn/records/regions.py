"""What `region` answers: the values of some parameters at which a rule has a property, and the best of those."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symlearn.display import Displayed, printable
from symlearn.errors import NoTruthValue
from symlearn.language import printer
from symlearn.language.syntax import FALSE, Node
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
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high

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
        if self.is_point:
            return printable(f"{{{self.low}}}")
        opening, closing = self.brackets
        return printable(f"{opening}{self.low or '-∞'}, {self.high or '∞'}{closing}")

    def __repr__(self) -> str:
        return f"<Interval {self}>"


def union_text(intervals: Iterable[Interval]) -> str:
    return " ∪ ".join(map(str, intervals))


def condition_text(condition: Node) -> str:
    """A condition in the formula language, bracketed for a reader."""
    return printer.text(condition, printer.CONDITIONS)


def _conditions(holds_if: Node, unknown_if: Node) -> str:
    unknown = "" if unknown_if == FALSE else f"; unknown if {condition_text(unknown_if)}"
    return f"if {condition_text(holds_if)}{unknown}"


@dataclass(frozen=True)
class Best:
    """The members of a region that dominate all its members."""

    holds_if: Node
    unknown_if: Node = FALSE  # this covers whatever is unknown of the region itself
    member: Mapping[str, str] | None = None  # if just one is known to be best, its values, as `set` takes them

    def to_json(self) -> dict[str, Any]:
        best_if, unknown_if = condition_text(self.holds_if), condition_text(self.unknown_if)
        return as_json({"best_if": best_if, "best_member": self.member, "unknown_if": unknown_if})

    def __repr__(self) -> str:
        return f"<Best {_conditions(self.holds_if, self.unknown_if)}>"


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
    best: Best | None = None  # if it was asked for

    @cached_property  # the field above hides the built-in `property`
    def parameters(self) -> tuple[str, ...]:
        return (self.parameter,)

    @cached_property
    def others(self) -> tuple[str, ...]:
        return _others(self.rule, self.parameters)

    @cached_property
    def is_settled(self) -> bool:
        return not self.unknown_on and _is_settled(self.best)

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
                **(self.best.to_json() if self.best else {}),
            }
        )

    def __repr__(self) -> str:
        holds = f"{self.parameter} in {union_text(self.holds_on)}" if self.holds_on else f"no {self.parameter}"
        unknown = f"; unknown on {union_text(self.unknown_on)}" if self.unknown_on else ""
        return printable(f"<Region of {self.rule.name!r}: {self.property} for {holds}{unknown}>")


@dataclass(frozen=True)
class JointRegion(NoTruthValue, Displayed):
    """The values of several parameters at which a rule is valid and has a property."""

    rule: Rule
    parameters: tuple[str, ...]
    property: str
    scope: str
    holds_if: Node
    unknown_if: Node = FALSE
    best: Best | None = None  # if it was asked for

    @cached_property
    def others(self) -> tuple[str, ...]:
        return _others(self.rule, self.parameters)

    @cached_property
    def is_settled(self) -> bool:
        return self.unknown_if == FALSE and _is_settled(self.best)

    def to_json(self) -> dict[str, Any]:
        fields = {
            "rule": self.rule.name,
            "parameters": self.parameters,
            "property": self.property,
            "for_all_values_of": self.others,
            "scope": self.scope,
            "holds_if": condition_text(self.holds_if),
        }
        if self.best is None:
            return as_json({**fields, "unknown_if": condition_text(self.unknown_if)})
        return as_json({**fields, "region_unknown_if": condition_text(self.unknown_if), **self.best.to_json()})

    def __repr__(self) -> str:
        return f"<JointRegion of {self.rule.name!r}: {self.property} {_conditions(self.holds_if, self.unknown_if)}>"


def _others(rule: Rule, varied: Sequence[str]) -> tuple[str, ...]:
    """The other free parameters. A value is in a region only if it serves for all values of these."""
    return tuple(word for word in rule.parameters if word not in varied and word not in rule.values)


def _is_settled(best: Best | None) -> bool:
    return best is None or best.unknown_if == FALSE
