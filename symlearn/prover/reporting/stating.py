"""The `Step` that states an obligation for a reader. `recorder` adds what happened in its proof."""

from __future__ import annotations

from dataclasses import replace

from symlearn.kernel.theorems import Theorem
from symlearn.prover.obligation import Obligation
from symlearn.prover.subject import Subject
from symlearn.records.steps import Method, Step


def unproved_step(obligation: Obligation) -> Step:
    """The step that states an obligation, with no proof."""
    if not obligation.shows_claim:
        return Step(obligation.title, theorem=obligation.theorem)
    return Step(
        obligation.title,
        theorem=obligation.theorem,
        claim=obligation.tree,
        given=obligation.premise,
        actions=tuple(obligation.actions.split()),
        payoffs=tuple(obligation.payoffs.split()),
        notation=tuple((head, body) for head, body in obligation.abbreviations if head.value not in obligation.unshown),
    )


def settled_step(subject: Subject, obligation: Obligation, theorem: Theorem) -> Step:
    """The step that states an obligation, and says by what means its theorem was proved."""
    return replace(unproved_step(obligation), method=_method(subject, obligation, theorem))


def _method(subject: Subject, obligation: Obligation, theorem: Theorem) -> Method:
    if theorem.by_solver:
        return Method.ALGEBRA_AND_Z3
    payoffs_vary = obligation.payoffs and not obligation.at_ends
    return Method.ALGEBRA if subject.variables or payoffs_vary else Method.ARITHMETIC
