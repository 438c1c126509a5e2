"""What the checker answers: verdicts, and the one record of a proof that every renderer reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any

from symlearn.display import Displayed, printable
from symlearn.errors import NoTruthValue
from symlearn.language.syntax import Node
from symlearn.records import status
from symlearn.records.cases import Case, Evaluation
from symlearn.rules.pairs import common_assumptions, own_assumptions
from symlearn.rules.rule import Rule


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not_applicable"

    def __bool__(self) -> bool:
        raise TypeError('a verdict is not true or false: compare it, as in verdict == "proved"')


class Detail(IntEnum):
    """How much of a proof is kept."""

    STEPS = 0  # each obligation, and what settled it
    BRANCHES = 1  # and the sign of each factor on each branch
    QUERIES = 2  # and its arithmetic as SMT-LIB, and the kernel's steps
    KERNEL = 3  # each obligation with the kernel's steps alone, which is all that a certificate needs


@dataclass(frozen=True)
class Sign:
    """`quantity relation 0`, and whether algebra, the solver or a condition of the branch gave it."""

    quantity: Node
    relation: str
    by: str


@dataclass(frozen=True)
class Branch:
    """One case of an obligation: under the conditions, left − right = value, which has the signs of its factors."""

    conditions: tuple[Node, ...]
    value: Node
    relation: str
    factors: tuple[Sign, ...] = ()
    name: str = ""  # what the value is, where the obligation is not one comparison
    size: int | None = None  # the number of actions, where the branch is for just one


@dataclass(frozen=True)
class Transcript:
    """The kernel's proof of an obligation for every n from `least` to `most`, as `prover.transcripts` writes it."""

    least: int
    most: int | None
    text: str = field(repr=False)


@dataclass(frozen=True)
class Step:
    """One step of a proof: an obligation that was shown to hold or, with no `method`, a theorem that is used."""

    title: str
    method: str = ""  # arithmetic, algebra, or algebra and Z3
    claim: Node | None = None
    given: Node | None = None
    actions: tuple[str, ...] = ()  # the claim is for all of these actions
    payoffs: tuple[str, ...] = ()  # and all of these payoffs
    notation: tuple[tuple[Node, Node], ...] = ()  # what the claim's abbreviations stand for
    sizes: str = ""  # the numbers of actions covered, where other steps cover the rest
    count: int = 0  # how many branches there were
    branches: tuple[Branch, ...] = ()  # all of them, unless there are many
    queries: tuple[str, ...] = ()  # SMT-LIB scripts, each of which must be unsatisfiable
    theorem: str = ""  # of a step that cites one: its id in `proofs/`
    checked: str = ""  # of an obligation: "kernel", or "kernel+solver" where some arithmetic rests on Z3's word
    transcript: Transcript | None = None

    def to_json(self) -> dict[str, Any]:
        found = {"title": self.title, "claim": self.claim, "given": self.given, "by": self.method, "sizes": self.sizes}
        found |= {"theorem": self.theorem, "checked": self.checked}
        return {key: str(value) for key, value in found.items() if value}


@dataclass(frozen=True)
class Result(NoTruthValue, Displayed):
    verdict: Verdict
    reason: str
    scope: str = ""
    steps: tuple[Step, ...] = ()
    evaluation: Evaluation | None = None  # the counterexample, replayed
    proved_for: tuple[int, ...] = ()  # where the verdict is unknown, the n that were settled
    suggestion: tuple[str, ...] = ()  # assumptions, verified to make the rule valid
    proved_in: tuple[str, ...] = ()  # narrower environments in which a refuted property is proved
    bias: Bias | None = None

    @property
    def checked(self) -> str:
        """Of a proof: "kernel", or "kernel+solver" where some arithmetic rests on Z3's word."""
        marks = {step.checked for step in self.steps} if self.verdict == Verdict.PROVED else set()
        return next((mark for mark in ("kernel+solver", "kernel") if mark in marks), "")

    @property
    def counterexample(self) -> Case | None:
        return self.evaluation.case if self.evaluation else None

    def to_json(self) -> dict[str, Any]:
        found = {
            "counterexample": self.evaluation and self.evaluation.case.to_json(),
            "values": self.evaluation and self.evaluation.to_json(),
            "checked": self.checked,
            "proved_for": list(self.proved_for),
            "suggestion": list(self.suggestion),
            "proved_in": list(self.proved_in),
            "bias": self.bias and self.bias.to_json(),
            "steps": [step.to_json() for step in self.steps],
        }
        always = {"verdict": self.verdict.value, "scope": self.scope, "reason": self.reason}
        return always | {key: value for key, value in found.items() if value}


@dataclass(frozen=True)
class Bias:
    """Which parts of Proposition 1 fail."""

    curvature: bool = False
    attitude: str = ""  # "averse to risk" or "seeking risk", where that was proved
    drifts: bool = False
    drift: Node | None = None  # f(i) when every action pays x for sure

    def to_json(self) -> dict[str, Any]:
        found = {"attitude": self.attitude, "drift": self.drift and str(self.drift)}
        return {"curvature": self.curvature, "drifts": self.drifts} | {k: v for k, v in found.items() if v}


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
        return f"<{type(self).__name__} {', '.join(f'{name}: {result.verdict}' for name, result in self.items())}>"


@dataclass(frozen=True, repr=False)
class Report(Verdicts):
    rule: Rule
    scope: str
    assumptions_last: Result | None = None

    @property
    def claims(self) -> dict[str, Result]:
        """The properties, and `assumptions_last` where that was checked."""
        return dict(self) if self.assumptions_last is None else {**self, "assumptions_last": self.assumptions_last}

    def to_json(self) -> dict[str, Any]:
        found = {"rule": self.rule.name, "properties": {name: result.to_json() for name, result in self.items()}}
        return found if self.assumptions_last is None else found | {"assumptions_last": self.assumptions_last.to_json()}


@dataclass(frozen=True, repr=False)
class Verification(Report):
    """What a certificate establishes. Every result is proved, of the rule as `options` narrow it."""

    options: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"scope": self.scope, "options": dict(self.options)}


@dataclass(frozen=True, repr=False)
class Comparison(Verdicts):
    """`first_dominates` and `second_dominates`."""

    first: Rule
    second: Rule
    scope: str

    def to_json(self) -> dict[str, Any]:
        names = {"first": self.first.name, "second": self.second.name}
        return names | {claim: result.to_json() for claim, result in self.items()}


@dataclass(frozen=True)
class Interval:
    """An end of None is infinite."""

    low: Node | None
    high: Node | None
    low_closed: bool = False
    high_closed: bool = False

    def to_json(self) -> dict[str, Any]:
        ends = {"from": str(self.low or "-inf"), "to": str(self.high or "inf")}
        return ends | {"from_closed": self.low_closed, "to_closed": self.high_closed}

    def __str__(self) -> str:
        return printable(
            f"{'[' if self.low_closed else '('}{self.low or '-∞'}, {self.high or '∞'}{']' if self.high_closed else ')'}"
        )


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
        spans = {key: [interval.to_json() for interval in getattr(self, key)] for key in ("holds_on", "unknown_on")}
        return {
            "rule": self.rule.name,
            "parameter": self.parameter,
            "property": self.property,
            "for_all_values_of": list(self.others),
            "scope": self.scope,
        } | spans


@dataclass(frozen=True)
class Limit(NoTruthValue, Displayed):
    """A rule to first order in a small parameter."""

    original: Rule
    small: str
    rule: Rule
    dropped: int | None  # the power of the parameter in the first term dropped; None if nothing is
    dropped_exactly: bool  # False: that power or a higher one
    report: Report

    def to_json(self) -> dict[str, Any]:
        order = {"dropped_order": self.dropped, "dropped_order_exact": self.dropped_exactly}
        return self.report.to_json() | {"small": self.small, "first_order": dict(self.rule.table)} | order


def ranges_text(sizes: tuple[int, ...]) -> str:
    """2, 3, 4, 7 as "2 to 4, 7"."""
    starts, ends = ([n for n in sizes if n + way not in sizes] for way in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a} to {b}" for a, b in zip(starts, ends, strict=True))


def scope_text(rule: Rule) -> str:
    """What a verdict on the rule covers."""
    return _joined(_scope_parts(rule, rule.assumptions))


def comparison_scope_text(first: Rule, second: Rule) -> str:
    """What a verdict on two rules on common ground covers: the points that are in the scope of both."""
    parts = _scope_parts(first, common_assumptions(first))
    for place, rule in (("first", first), ("second", second)):
        parts += [f"{assumption} in the {place} rule" for assumption in own_assumptions(rule)]
    if first.model.holds.chosen:
        parts.append("both rules give every action a positive probability")
    return _joined(parts)


def _scope_parts(rule: Rule, assumptions: Sequence[Node]) -> list[str]:
    on_size = [str(assumption) for assumption in assumptions if rule.reads(assumption) == {"n"}]
    size = (
        f"{rule.actions} actions"
        if rule.actions
        else f"every n with {', '.join(on_size)}"
        if on_size
        else "every n ≥ 2"
    )
    low, high = rule.payoffs
    parts = [size, rule.model.environments.phrase.format(low, high)]
    if pinned := rule.model.holds.pinned:
        parts.append(f"sigma = ({', '.join(map(str, pinned))})" if len(pinned) <= 6 else "one pinned state")
    parts += [f"{name} = {value}" for name, value in rule.values.items()]
    others = [str(assumption) for assumption in assumptions if rule.reads(assumption) != {"n"}]
    shown = [text for place, text in enumerate(others) if sum(map(len, others[: place + 1])) <= 100]
    more = len(others) - len(shown)
    parts += [*shown, *[f"{more} {'more ' * bool(shown)}assumption{'s' * (more > 1)}"] * bool(more)]
    return parts


def _joined(parts: Sequence[str]) -> str:
    return " · ".join(parts).replace(">=", "≥").replace("<=", "≤").replace("!=", "≠")
