"""The `Step` that states an obligation for a reader. `recorder` adds what happened in its proof."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symlearn.kernel.theorems import Theorem
from symlearn.language.syntax import Node, free_names
from symlearn.prover.obligation import Obligation
from symlearn.prover.subject import Subject
from symlearn.records.steps import Method, Step


def unproved_step(subject: Subject, obligation: Obligation) -> Step:
    """The step that states an obligation, with no proof."""
    if not obligation.shows_claim:
        return Step(obligation.title, theorem=obligation.theorem)
    notation = tuple((head, body) for head, body in obligation.abbreviations if head.value not in obligation.unshown)
    return Step(
        obligation.title,
        theorem=obligation.theorem,
        claim=obligation.tree,
        given=obligation.premise,
        actions=tuple(obligation.actions.split()),
        payoffs=tuple(obligation.payoffs.split()),
        notation=notation,
        observes=subject.observes,
        words=_our_words(subject, obligation, notation),
        by_user=obligation.in_rule_names,
    )


def _our_words(subject: Subject, obligation: Obligation, notation: Sequence[tuple[Node, Node]]) -> frozenset[str]:
    """The names that a reader meets in the step, and that neither the step nor the user has introduced."""
    words: set[str] = set()
    for formula in filter(None, (obligation.tree, obligation.premise)):
        words |= free_names(formula)
    for head, body in notation:
        words |= free_names(body) - {argument.value for argument in head.args}
    introduced = {*obligation.variables, *subject.functions, *(head.value for head, _ in notation)}
    if obligation.in_rule_names:
        introduced |= {*subject.rule.parameters, *subject.rule.state}
    return frozenset(words - introduced)


def settled_step(subject: Subject, obligation: Obligation, theorem: Theorem) -> Step:
    """The step that states an obligation, and says by what means its theorem was proved."""
    return replace(unproved_step(subject, obligation), method=_method(subject, obligation, theorem))


def _method(subject: Subject, obligation: Obligation, theorem: Theorem) -> Method:
    if theorem.by_solver:
        return Method.ALGEBRA_AND_Z3
    payoffs_vary = obligation.payoffs and not obligation.at_ends
    return Method.ALGEBRA if subject.variables or payoffs_vary else Method.ARITHMETIC
