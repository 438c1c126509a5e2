"""The kinds of step that a check is made of.

A step that could not fail would show nothing. So each has a *twin*: the same step with one mistake put in, which
`falsified` builds and which the tests require to come out the other way.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import symlearn as sl

if TYPE_CHECKING:
    import sympy as sp

SECONDS = 40  # far more than any step takes, so that a busy machine does not change an outcome
RuleOrName = sl.Rule | str


class Outcome(NamedTuple):
    """`ok` is None where the step was not decided either way."""

    ok: bool | None
    summary: str
    evidence: sl.Result | sl.Evaluation | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Setting:
    """What a formula may mention: a rule, real parameters, unknown functions and abbreviations.

    A step holds for every value of the parameters and functions that meets `assume`. A function or an abbreviation is
    written with its head, such as "R(j, x, i)"; a parameter such as "c[i]" has one value for each action.
    """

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
        """This setting with more in it. A definition replaces an earlier one, or an unknown, with the same head."""
        meanings = {**self.define, **(define or {})}
        unknown = tuple(head for head in (*self.functions, *functions) if head not in meanings)
        return Setting(
            rule=rule or self.rule,
            parameters=(*self.parameters, *parameters),
            functions=unknown,
            define=meanings,
            assume=(*self.assume, *assume),
        )

    def used_by(self, formula: str) -> dict[str, str]:
        """The definitions that a formula needs. The others may mention variables that it does not have."""
        needed: dict[str, str] = {}
        unread = formula
        while unread:
            names = set(re.findall(r"\w+", unread))
            mentioned = [head for head in self.define if head.partition("(")[0] in names]
            new = {head: self.define[head] for head in mentioned if head not in needed}
            needed |= new
            unread = " ".join(new.values())
        return needed


@dataclass(frozen=True)
class Replace:
    """The mistake that makes a proof's twin. It goes where `text` first occurs in the claim, or else in `given`."""

    text: str
    _: KW_ONLY
    by: str

    def applied_to(self, formula: str) -> str:
        return formula.replace(self.text, self.by, 1)


@dataclass(frozen=True, eq=False)
class Proof:
    """For all the actions and payoffs named, `given` implies `claim`. The fields follow `symlearn.prove`."""

    method: ClassVar = "prover"
    expected: ClassVar = "proved"
    title: str
    _: KW_ONLY
    setting: Setting
    for_actions: str = ""  # names, with spaces between them; two may stand for the same action
    for_payoffs: str = ""
    sizes: tuple[int, ...] = ()  # the numbers of actions; if there are none, every n
    given: str = ""
    claim: str
    twin: Replace

    def run(self, detail: sl.Detail = sl.Detail.STEPS) -> Outcome:
        for size in self.sizes or (None,):
            result = self._settle(size, detail)
            if result.verdict != "proved":
                break
        if result.verdict == "unknown":
            return Outcome(None, result.reason)
        summary = str(result.verdict)
        if result.counterexample:
            summary += f" at {point_text(result.counterexample)}"
        elif self.sizes:
            summary += f" for n = {', '.join(map(str, self.sizes))}"
        return Outcome(result.verdict == self.expected, summary, result)

    def _settle(self, size: int | None, detail: sl.Detail) -> sl.Result:
        setting = self.setting
        return sl.prove(
            self.claim,
            setting.rule,
            for_actions=self.for_actions,
            for_payoffs=self.for_payoffs,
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
        if self.twin.text in self.claim:
            return replace(self, claim=self.twin.applied_to(self.claim))
        return replace(self, given=self.twin.applied_to(self.given))

    def as_printed(self, title: str) -> Refutation:
        """For a proof whose twin is what the paper prints: the counterexample to that."""
        printed = replace(self.falsified(), title=title)
        return Refutation(**vars(printed), corrected=self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Refutation(Proof):
    """A formula that fails at an exact point. Its twin is the corrected formula, which fails nowhere."""

    method: ClassVar = "exact counterexample"
    expected: ClassVar = "refuted"
    corrected: Proof | None = None  # if there is none, `twin` makes the correction

    def falsified(self) -> Proof:
        if self.corrected is None:
            return super().falsified()
        return replace(self, claim=self.corrected.claim, given=self.corrected.given)


@dataclass(frozen=True, eq=False)
class Value:
    """An exact number, from the definitions: g or EIP in a case or, given an action, its f."""

    method: ClassVar = "exact evaluation"
    title: str
    _: KW_ONLY
    rule: RuleOrName
    case: Mapping[str, Any]
    action: int | None = None  # counted from 1
    equals: str
    twin_case: Mapping[str, Any]  # the parts of the case that the twin changes

    def run(self, detail: sl.Detail = sl.Detail.STEPS) -> Outcome:
        found = sl.evaluate(self.rule, self.case, timeout=SECONDS)
        name, value = found.gain_name, found.gain
        if self.action:
            name, value = f"f({self.action})", found.f[self.action - 1]
        ok = Fraction(str(value)) == Fraction(self.equals)
        return Outcome(ok, f"{name} = {value} at {point_text(found.case)}", found)

    def falsified(self) -> Value:
        return replace(self, case={**self.case, **self.twin_case})


class Equation(NamedTuple):
    case: str  # which of an identity's equations this is, for the message if it fails
    left: sp.Expr
    right: sp.Expr


Equations = Iterator[Equation]


@dataclass(frozen=True, eq=False)
class Identity:
    """Equations between SymPy polynomials, each with the name of its case."""

    method: ClassVar = "SymPy identities"
    title: str
    _: KW_ONLY
    latex: str  # what the equations say
    equations: Callable[[], Equations]
    twin: Callable[[], Equations]  # the same function, called with a wrong coefficient

    def run(self, detail: sl.Detail = sl.Detail.STEPS) -> Outcome:
        equations = list(self.equations())
        for case, left, right in equations:
            if (left - right).expand() != 0:
                return Outcome(False, f"the two sides differ for {case}")
        ok = True if equations else None  # with no equations, nothing has been checked
        return Outcome(ok, f"both sides expand to one polynomial in {len(equations)} cases")

    def falsified(self) -> Identity:
        return replace(self, equations=self.twin)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What `check` says of one rule. It relies on the papers' theorems, so no check of a theorem may use it."""

    method: ClassVar = "checker (relies on the theorems)"
    title: str
    _: KW_ONLY
    rule: RuleOrName
    expected: Mapping[str, str]  # the verdict on each property
    twin_rule: RuleOrName  # a rule of which this is not true

    def run(self, detail: sl.Detail = sl.Detail.STEPS) -> Outcome:
        report = sl.check(self.rule, self.expected, advice=False, timeout=SECONDS)
        found = {name: str(report[name].verdict) for name in self.expected}
        ok = None if "unknown" in found.values() else found == self.expected
        return Outcome(ok, ", ".join(f"{name.replace('_', ' ')}: {verdict}" for name, verdict in found.items()))

    def falsified(self) -> Verdicts:
        return replace(self, rule=self.twin_rule)


Step = Proof | Value | Identity | Verdicts


def point_text(case: sl.Case) -> str:
    """A case on one line."""
    values: dict[str, Any] = {"n": str(case.actions), **case.parameters, **case.state}
    values |= {"payoffs": list(map(_lottery_text, case.bandit)), "population": case.population}
    return ", ".join(f"{name} = {_entry_text(value)}" for name, value in values.items() if value)


def _entry_text(value: str | Iterable[object]) -> str:
    return value if isinstance(value, str) else f"({', '.join(map(str, value))})"


def _lottery_text(chances: Mapping[str, str]) -> str:
    if len(chances) == 1:
        (payoff,) = chances
        return payoff
    return " or ".join(f"{payoff} (chance {chance})" for payoff, chance in chances.items())
