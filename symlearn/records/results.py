"""What the checker answers: a verdict on each claim, and the reports that gather verdicts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from symlearn.display import Displayed, brief_repr, printable
from symlearn.errors import NoTruthValue
from symlearn.language.syntax import Node
from symlearn.records import status
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.json_values import as_json, without_empty
from symlearn.records.steps import Step
from symlearn.rules.rule import Rule
from symlearn.rules.schema import RISK_PROPERTIES


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not_applicable"

    def __bool__(self) -> bool:
        raise TypeError('a verdict is not true or false: compare it, as in verdict == "proved"')


@dataclass(frozen=True)
class Result(NoTruthValue, Displayed):
    """The verdict on one claim, with its proof or its counterexample."""

    verdict: Verdict
    reason: str
    scope: str = ""
    steps: tuple[Step, ...] = ()
    evaluation: Evaluation | None = None  # the counterexample, replayed
    proved_for: tuple[int, ...] = ()  # where the verdict is unknown, the n that were settled
    suggestion: tuple[str, ...] = ()  # assumptions, verified to make the rule valid
    proved_in: tuple[str, ...] = ()  # narrower environments in which a refuted property is proved
    bias: Bias | None = None
    negative_flow: NegativeFlow | None = None  # in the counterexample's state, for an appendix

    @property
    def checked(self) -> str:
        """What checked the proof, if there is one: "kernel", or "kernel+solver" if any step rests on Z3's word."""
        if self.verdict != Verdict.PROVED:
            return ""
        marks = {step.checked for step in self.steps}
        if "kernel+solver" in marks:
            return "kernel+solver"
        return "kernel" if "kernel" in marks else ""

    @property
    def counterexample(self) -> Case | None:
        return self.evaluation.case if self.evaluation else None

    def to_json(self) -> dict[str, Any]:
        always = {"verdict": self.verdict, "scope": self.scope, "reason": self.reason}
        evidence = {
            "counterexample": self.counterexample,
            "values": self.evaluation,
            "checked": self.checked,
            "proved_for": self.proved_for,
            "suggestion": self.suggestion,
            "proved_in": self.proved_in,
            "bias": self.bias,
            "steps": self.steps,
        }
        return as_json(always) | without_empty(evidence)

    def __repr__(self) -> str:
        return printable(f"<Result {self.verdict}: {self.reason}>")


@dataclass(frozen=True)
class Bias:
    """Which parts of Proposition 1 fail."""

    curvature: bool = False
    attitude: str = ""  # "averse to risk" or "seeking risk", where that was proved
    drifts: bool = False
    drift: Node | None = None  # f(i) when every action pays x for sure

    def to_json(self) -> dict[str, Any]:
        details = without_empty({"attitude": self.attitude, "drift": self.drift})
        return {"curvature": self.curvature, "drifts": self.drifts} | details

    def __repr__(self) -> str:
        return brief_repr(self)


@dataclass(frozen=True)
class NegativeFlow:
    """That a higher payoff for one action raises the probability of another. The numbers are exact, as text."""

    source: int
    target: int
    coefficient: str  # Bⱼᵢ if there are `responses`, and otherwise the flow W(j, i)
    responses: tuple[str, ...] = ()  # for the lowest payoff and the highest, of a learner who sees only her own


def exit_status(results: Mapping[str, Result]) -> int:
    verdicts = {result.verdict for result in results.values()}
    if Verdict.REFUTED in verdicts:
        return status.REFUTED
    return status.UNKNOWN if Verdict.UNKNOWN in verdicts else status.OK


@dataclass(frozen=True, repr=False)
class Verdicts(NoTruthValue, Displayed, Mapping[str, Result]):
    """Results by the name of their claim."""

    results: Mapping[str, Result]

    def __getitem__(self, claim: str) -> Result:
        return self.results[claim]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        verdicts = ", ".join(f"{name}: {result.verdict}" for name, result in self.items())
        return f"<{type(self).__name__} {verdicts}>"


@dataclass(frozen=True, repr=False)
class Report(Verdicts):
    """The verdicts on the properties of one rule."""

    rule: Rule
    scope: str
    assumptions_last: Result | None = None
    named: frozenset[str] = field(default=frozenset(), kw_only=True)  # the properties that were asked for by name

    @property
    def decisive(self) -> dict[str, Result]:
        """The results that decide an exit status: all but those on stochastic dominance that nobody named."""
        return {name: result for name, result in self.items() if name not in RISK_PROPERTIES or name in self.named}

    @property
    def unasked(self) -> list[str]:
        """The properties that are reported only by the way."""
        return [name for name in self if name not in self.decisive]

    @property
    def claims(self) -> dict[str, Result]:
        """The properties, and `assumptions_last` where that was checked."""
        return dict(self) if self.assumptions_last is None else {**self, "assumptions_last": self.assumptions_last}

    def to_json(self) -> dict[str, Any]:
        always = {"rule": self.rule.name, "properties": self.results}
        return as_json(always) | without_empty({"assumptions_last": self.assumptions_last})


@dataclass(frozen=True, repr=False)
class Verification(Report):
    """What a certificate establishes. Every result is proved, of the rule as `options` narrow it."""

    options: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"scope": str(self.scope), "options": dict(self.options)}


@dataclass(frozen=True, repr=False)
class Comparison(Verdicts):
    """The verdicts on two rules, under the names `first_dominates` and `second_dominates`."""

    first: Rule
    second: Rule
    scope: str

    def to_json(self) -> dict[str, Any]:
        return as_json({"first": self.first.name, "second": self.second.name, **self.results})


@dataclass(frozen=True)
class Truncation:
    """What `limit` finds before it checks the first-order rule. The first fields are those of a `Limit`."""

    rule: Rule
    dropped: int | None
    dropped_exactly: bool
    motion: Derivation | None = None
    settled: Mapping[str, Result] = field(default_factory=dict)  # of that very rule, while its bound was sought


@dataclass(frozen=True)
class Limit(NoTruthValue, Displayed):
    """A rule to first order in a small parameter."""

    original: Rule
    small: str
    rule: Rule
    dropped: int | None  # the power of the parameter in the first term dropped; None if nothing is
    dropped_exactly: bool  # False: that power or a higher one
    report: Report
    motion: Derivation | None = None  # the mean dynamic, in the names of the original; None if none was found in time

    def to_json(self) -> dict[str, Any]:
        forms = self.motion.forms if self.motion is not None else {}
        expansion = {
            **{key: forms[key] for key in ("f", "g", "eip") if key in forms},
            "small": self.small,
            "first_order": self.rule.table,
            "dropped_order": self.dropped,
            "dropped_order_exact": self.dropped_exactly,
        }
        return self.report.to_json() | as_json(expansion)

    def __repr__(self) -> str:
        return f"<Limit of {self.original.name!r} for small {self.small}: {self.report!r}>"
