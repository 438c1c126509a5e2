"""The kinds of step that a check is made of. Each has a falsified twin, which must come out the other way."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

import symlearn as sl

SECONDS = 40  # far more than any step takes, so that a busy machine does not change an outcome
RuleOrName = sl.Rule | str


class Outcome(NamedTuple):
    """`ok` is None where the step was not decided either way."""

    ok: bool | None
    summary: str
    evidence: sl.Result | sl.Evaluation | None = None


@dataclass(frozen=True, eq=False)
class Setting:
    """What a formula may mention: a rule, real parameters, unknown functions and abbreviations."""

    rule: RuleOrName | None = None
    parameters: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    define: Mapping[str, str] = field(default_factory=dict)
    assume: tuple[str, ...] = ()

    def plus(
        self,
        define: Mapping[str, str] | None = None,
        *,
        rule: RuleOrName | None = None,
        parameters: Iterable[str] = (),
        functions: Iterable[str] = (),
        assume: Iterable[str] = (),
    ) -> Setting:
        """A definition takes the place of an earlier one, or of an unknown function, with the same head."""
        meanings = {**self.define, **(define or {})}
        unknown = tuple(head for head in (*self.functions, *functions) if head not in meanings)
        return Setting(rule or self.rule, (*self.parameters, *parameters), unknown, meanings, (*self.assume, *assume))

    def used_by(self, formula: str) -> dict[str, str]:
        """The definitions that a formula needs. The others may mention variables that it does not have."""
        found: dict[str, str] = {}
        while new := {
            head: body
            for head, body in self.define.items()
            if head not in found and head.partition("(")[0] in re.findall(r"\w+", " ".join([formula, *found.values()]))
        }:
            found |= new
        return found


@dataclass(frozen=True, eq=False)
class Proof:
    """A formula that holds for all the actions and payoffs named: for every n, or for each of `sizes`."""

    method: ClassVar = "prover"
    expected: ClassVar = "proved"
    title: str
    setting: Setting
    claim: str
    twin: tuple[str, str]  # a piece of the claim, or else of `given`, and what the twin has in its place
    actions: str = ""
    payoffs: str = ""
    given: str = ""
    sizes: tuple[int, ...] = ()

    def run(self, detail: sl.Detail = sl.Detail.STEPS) -> Outcome:
        for size in self.sizes or (None,):
            result = self._settle(size, detail)
            if result.verdict != "proved":
                break
        if result.verdict == "unknown":
            return Outcome(None, result.reason)
        found = f" at {point_text(result.counterexample)}" if result.counterexample else ""
        found = found or f" for n = {', '.join(map(str, self.sizes))}" * bool(self.sizes)
        return Outcome(result.verdict == self.expected, f"{result.verdict}{found}", result)

    def _settle(self, size: int | None, detail: sl.Detail) -> sl.Result:
        setting = self.setting
        return sl.prove(
            self.claim,
            setting.rule,
            for_actions=self.actions,
            for_payoffs=self.payoffs,
            given=self.given,
            parameters=setting.parameters,
            functions=setting.functions,
            define=setting.used_by(f"{self.claim} {self.given}"),
            assume=setting.assume,
            actions=size,
            detail=detail,
            timeout=SECONDS,
        )

    def falsified(self) -> Proof:
        old, new = self.twin
        if old in self.claim:
            return replace(self, claim=self.claim.replace(old, new, 1))
        return replace(self, given=self.given.replace(old, new, 1))

    def as_printed(self, title: str) -> Refutation:
        """For a proof whose twin is what the paper prints: the counterexample to that."""
        wrong = self.falsified()
        return Refutation(title, **{key: value for key, value in vars(wrong).items() if key != "title"}, right=self)


@dataclass(frozen=True, eq=False)
class Refutation(Proof):
    """A formula that fails at an exact point. Its twin is the corrected formula, which fails nowhere."""

    method: ClassVar = "exact counterexample"
    expected: ClassVar = "refuted"
    right: Proof | None = None

    def falsified(self) -> Proof:
        return replace(self, claim=self.right.claim, given=self.right.given) if self.right else super().falsified()


@dataclass(frozen=True, eq=False)
class Value:
    """An exact number, from the definitions: g or EIP in a case or, given an action, its f."""

    method: ClassVar = "exact evaluation"
    title: str
    rule: RuleOrName
    case: Mapping[str, Any]
    equals: str
    twin: Mapping[str, Any]  # the parts of the case that the twin changes
    action: int | None = None

    def run(self, detail: sl.Detail = sl.Detail.STEPS) -> Outcome:
        found = sl.evaluate(self.rule, self.case, timeout=SECONDS)
        name, value = (f"f({self.action})", found.f[self.action - 1]) if self.action else (found.gain_name, found.gain)
        ok = Fraction(str(value)) == Fraction(self.equals)
        return Outcome(ok, f"{name} = {value} at {point_text(found.case)}", found)

    def falsified(self) -> Value:
        return replace(self, case={**self.case, **self.twin})


@dataclass(frozen=True, eq=False)
class Identity:
    """Equations between SymPy polynomials, each with the name of its case."""

    method: ClassVar = "SymPy identities"
    title: str
    latex: str  # what the equations say
    equations: Callable[[], Iterable[tuple[str, Any, Any]]]
    twin: Callable[[], Iterable[tuple[str, Any, Any]]]

    def run(self, detail: sl.Detail = sl.Detail.STEPS) -> Outcome:
        equations = list(self.equations())
        for case, left, right in equations:
            if (left - right).expand() != 0:
                return Outcome(False, f"the two sides differ for {case}")
        return Outcome(True if equations else None, f"both sides expand to one polynomial in {len(equations)} cases")

    def falsified(self) -> Identity:
        return replace(self, equations=self.twin)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What `check` says of one rule. It relies on the papers' theorems, so no check of a theorem may use it."""

    method: ClassVar = "checker (relies on the theorems)"
    title: str
    rule: RuleOrName
    expected: Mapping[str, str]
    twin: RuleOrName  # a rule of which this is not true

    def run(self, detail: sl.Detail = sl.Detail.STEPS) -> Outcome:
        report = sl.check(self.rule, self.expected, advice=False, timeout=SECONDS)
        found = {name: str(report[name].verdict) for name in self.expected}
        ok = None if "unknown" in found.values() else found == self.expected
        return Outcome(ok, ", ".join(f"{name.replace('_', ' ')}: {verdict}" for name, verdict in found.items()))

    def falsified(self) -> Verdicts:
        return replace(self, rule=self.twin)


Step = Proof | Value | Identity | Verdicts


def point_text(case: sl.Case) -> str:
    """A case on one line."""

    def entry(value: Any) -> str:
        return value if isinstance(value, str) else f"({', '.join(map(str, value))})"

    def arm(chances: Mapping[str, str]) -> str:
        return " or ".join(x if len(chances) == 1 else f"{x} (chance {chance})" for x, chance in chances.items())

    values: dict[str, Any] = {"n": str(case.actions), **case.parameters, **case.state}
    values |= {"payoffs": list(map(arm, case.bandit)), "population": case.population}
    return ", ".join(f"{name} = {entry(value)}" for name, value in values.items() if value)
