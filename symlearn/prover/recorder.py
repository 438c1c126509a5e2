"""Keeps what happened in the cases of a proof, and makes a step of it."""

from __future__ import annotations

from dataclasses import replace

from symlearn.kernel.statements import Statement
from symlearn.kernel.theorems import Theorem
from symlearn.prover.obligation import Obligation
from symlearn.prover.theory import Theory
from symlearn.results import Detail, Step
from symlearn.search.case import Case
from symlearn.search.patterns import Pattern


def stated(obligation: Obligation) -> Step:
    """The obligation, with no proof."""
    actions, payoffs = tuple(obligation.actions.split()), tuple(obligation.payoffs.split())
    step = Step(obligation.title, theorem=obligation.theorem)
    if not obligation.shows_claim:
        return step
    claim, given, notation = obligation.tree, obligation.premise, obligation.abbreviations
    return replace(step, claim=claim, given=given, actions=actions, payoffs=payoffs, notation=notation)


class Recorder:
    def __init__(self, theory: Theory, obligation: Obligation, statement: Statement, detail: Detail) -> None:
        self.theory, self.obligation, self.statement, self.detail = theory, obligation, statement, detail
        self.count = 0

    def reached(self, case: Case, pattern: Pattern) -> None:
        """A case in which the claim holds."""
        self.count += 1

    def step(self, theorem: Theorem) -> Step:
        has_unknowns = self.theory.variables or (self.obligation.payoffs and not self.obligation.at_ends)
        method = "algebra and Z3" if theorem.by_solver else "algebra" if has_unknowns else "arithmetic"
        return replace(stated(self.obligation), method=method, count=self.count)
