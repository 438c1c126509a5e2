"""Keeps what happened in the cases of a proof, and makes a step of it."""

from __future__ import annotations

from dataclasses import replace

from symlearn.kernel.statements import Statement
from symlearn.kernel.terms import Term, sides
from symlearn.kernel.theorems import Theorem
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting import branches, transcripts
from symlearn.prover.reporting.scripts import scripts_of
from symlearn.prover.subject import Subject
from symlearn.records.steps import Detail, Step, Transcript
from symlearn.search.cases.case import Case
from symlearn.search.worlds import Pattern

MAX_CASES = 200  # many cases come to one branch, but more than this are not described


def unproved_step(obligation: Obligation) -> Step:
    """The step that states an obligation, with no proof."""
    actions, payoffs = tuple(obligation.actions.split()), tuple(obligation.payoffs.split())
    step = Step(obligation.title, theorem=obligation.theorem)
    if not obligation.shows_claim:
        return step
    claim, given, notation = obligation.tree, obligation.premise, obligation.abbreviations
    return replace(step, claim=claim, given=given, actions=actions, payoffs=payoffs, notation=notation)


def settled_step(subject: Subject, obligation: Obligation, theorem: Theorem) -> Step:
    """The step that states an obligation, and says by what means its theorem was proved."""
    if theorem.by_solver:
        method = "algebra and Z3"
    elif subject.variables or (obligation.payoffs and not obligation.at_ends):
        method = "algebra"
    else:
        method = "arithmetic"
    return replace(unproved_step(obligation), method=method)


class Recorder:
    """Follows one search for a proof, and keeps as much of it as `detail` asks for."""

    def __init__(self, subject: Subject, obligation: Obligation, statement: Statement, detail: Detail) -> None:
        self.subject, self.obligation, self.statement, self.detail = subject, obligation, statement, detail
        self.count = 0
        self.keeps_branches = detail in (Detail.BRANCHES, Detail.QUERIES)
        self.cases: list[tuple[Case, Pattern]] = []

    def reached(self, case: Case, pattern: Pattern) -> None:
        """Notes a case in which the claim holds."""
        self.count += 1
        if self.keeps_branches and self.count <= MAX_CASES:
            self.cases.append((case.copy(), pattern))

    def step(self, theorem: Theorem) -> Step:
        step = replace(settled_step(self.subject, self.obligation, theorem), count=self.count)
        if self.keeps_branches and self.count <= MAX_CASES:
            step = replace(step, branches=branches.described(self.subject, self.obligation, theorem, self.cases))
        if self.detail == Detail.QUERIES:
            step = replace(step, queries=scripts_of(theorem))
        if self.detail >= Detail.QUERIES:
            step = replace(step, transcript=Transcript(*self._sizes(), transcripts.written(theorem)))
        return step

    def _sizes(self) -> tuple[int, int | None]:
        """The least and the greatest n that the statement covers.

        Its scope begins with its own bounds on n, and goes on with the rule's assumptions.
        """
        assumptions = self.subject.language.scope
        first, second = self.statement.scope[:2]
        most = None if second in assumptions else _bound(second)
        return _bound(first), most


def _bound(comparison: Term) -> int:
    """The whole number with which n is compared."""
    _, bound = sides(comparison)
    numerator, _ = bound.value
    return int(numerator)
