"""Tries each way to explain an obligation, and keeps the first explanation that is found and confirmed."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

from symlearn.errors import InternalError
from symlearn.kernel.terms import Rejected
from symlearn.language import build
from symlearn.language.loops import lettered
from symlearn.language.syntax import TRUE, Node
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.explaining.confirming import claims_of, is_confirmed
from symlearn.prover.reporting.explaining.draft import Draft
from symlearn.prover.reporting.explaining.premises import first_situation, premise_of
from symlearn.prover.reporting.explaining.settling import settled
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.prover.reporting.explaining.ways import ways_to_explain
from symlearn.prover.reporting.explaining.working import divides_by_cases, with_divisors_summed, with_terms_simplified
from symlearn.prover.subject import Subject
from symlearn.records.steps import Explanation, Sizes
from symlearn.search.budget import Stuck
from symlearn.search.worlds import Worlds

T = TypeVar("T")
MOST_LABELS = 4
# Work is counted, never timed. Once that for all of a subject is spent, each further explanation gets only the least.
WORK, WORK_IN_ALL, LEAST_WORK = 400_000, 1_200_000, 50_000


@dataclass
class _Shared:
    """What the explanations about one subject share."""

    worlds: Worlds = field(default_factory=Worlds)  # apart from the prover's, whose proofs must not change
    work_left: int = WORK_IN_ALL


_SHARED: WeakKeyDictionary[Subject, _Shared] = WeakKeyDictionary()


def explained(subject: Subject, obligation: Obligation, sizes: Sizes) -> Explanation | None:
    """None if no proof is found that is short enough to read."""
    return _unless_it_fails(partial(_explained, subject, obligation, sizes), obligation)


def restated(subject: Subject, equation: Obligation) -> Node | None:
    """The left side of an equation with the rule put in, and the author's definitions left under their names.

    None if it has none of them, or if the kernel does not confirm the result.
    """
    return _unless_it_fails(partial(_restated, subject, equation), equation)


def with_totals_worked_out(subject: Subject, equation: Obligation) -> Node | None:
    """A proposal for the left side of an equation, with each divisor that adds up cases, as tomorrow's total does,
    at its value. None if no divisor gets shorter. The caller has to confirm it.
    """
    assert equation.tree is not None
    if not any(map(divides_by_cases, equation.tree.args[0].walk())):
        return None
    return _unless_it_fails(partial(_shortened, subject, equation, with_divisors_summed), equation)


def with_terms_worked_out(subject: Subject, equation: Obligation) -> Node | None:
    """Likewise, with the term of each sum or expectation simplified."""
    return _unless_it_fails(partial(_shortened, subject, equation, with_terms_simplified), equation)


def _unless_it_fails(work: Callable[[], T | None], obligation: Obligation) -> T | None:
    """What is explained has been proved already, so a fault here costs only the explanation.

    That the kernel rejects a step is another matter: the search that made it also makes the verdicts.
    """
    try:
        return work()
    except Rejected as error:
        raise InternalError(f"the kernel rejected a step in explaining that {obligation.title}: {error}") from error
    except InternalError:
        raise
    except Exception as error:
        if "SYMLEARN_DEBUG" in os.environ and not isinstance(error, Stuck):
            raise
        return None


def _restated(subject: Subject, equation: Obligation) -> Node | None:
    assert equation.tree is not None and equation.premise is not None
    unfolding, rule = Unfolding(subject, equation), subject.rule
    draft, sizes = Draft(unfolding, LEAST_WORK), Sizes(rule.actions or 2, rule.actions)
    situation, quantity = first_situation(draft, TRUE, sizes), unfolding.stated(equation.tree.args[0])
    formula = lettered(settled(situation, unfolding.unfolded(quantity)), situation.taken)
    kept = {node.value for node in formula.walk() if unfolding.is_kept(node)} - {"sigma"}
    is_renamed = any(old != new for old, new in unfolding.letters.items())
    if not kept or not kept <= rule.definitions.keys() or is_renamed:
        return None
    claims = claims_of(draft, unfolding.stated(equation.premise), [situation.deduction(quantity, "==", formula)])
    return formula if all(is_confirmed(subject, sizes, each, Worlds()) for each in claims) else None


def _shortened(subject: Subject, equation: Obligation, work: Callable[[Situation, Node], Node]) -> Node | None:
    assert equation.tree is not None
    formula, rule = equation.tree.args[0], subject.rule
    draft = Draft(Unfolding(subject, equation), LEAST_WORK)
    start = first_situation(draft, TRUE, Sizes(rule.actions or 2, rule.actions))
    found = work(start, formula)
    return found if build.size(found) < build.size(formula) else None


def _explained(subject: Subject, obligation: Obligation, sizes: Sizes) -> Explanation | None:
    if "definite" in obligation.reads or subject.labels.largest > MOST_LABELS:
        return None
    unfolding, shared = Unfolding(subject, obligation), _SHARED.setdefault(subject, _Shared())
    premise = premise_of(unfolding)
    work = max(min(WORK, shared.work_left), LEAST_WORK)  # for all the ways together
    for way in ways_to_explain(unfolding):
        draft = Draft(unfolding, work, way.splits_kinks)
        try:
            deductions = way.deduce(first_situation(draft, premise, sizes))
        except Stuck:
            continue
        finally:
            shared.work_left -= work - draft.work_left
            work = max(draft.work_left, LEAST_WORK)
        if all(is_confirmed(subject, sizes, each, shared.worlds) for each in claims_of(draft, premise, deductions)):
            letters = tuple(unfolding.letters.items())
            return Explanation(way.plan, tuple(deductions), letters, unfolding.definitions_in(deductions))
    return None
