"""Tries each way to explain an obligation, and keeps the first explanation that is found and confirmed."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting.explaining.confirming import claims_of, is_confirmed
from symlearn.prover.reporting.explaining.draft import LEAST_WORK, Draft
from symlearn.prover.reporting.explaining.faults import unless_it_fails
from symlearn.prover.reporting.explaining.premises import first_situation, premise_of
from symlearn.prover.reporting.explaining.unfolding import Unfolding
from symlearn.prover.reporting.explaining.ways import ways_to_explain
from symlearn.prover.subject import Subject
from symlearn.records.steps import Explanation, Sizes
from symlearn.search.budget import Stuck
from symlearn.search.worlds import Worlds

MOST_LABELS = 4  # actions that a rule names by number
WORK_OF_AN_OBLIGATION, WORK_OF_A_SUBJECT = 400_000, 1_200_000


@dataclass
class _Shared:
    """What the explanations about one subject share."""

    worlds: Worlds = field(default_factory=Worlds)  # apart from the prover's, whose proofs must not change
    work_left: int = WORK_OF_A_SUBJECT


_SHARED: WeakKeyDictionary[Subject, _Shared] = WeakKeyDictionary()


def explained(subject: Subject, obligation: Obligation, sizes: Sizes) -> Explanation | None:
    """None if no proof is found that is short enough to read."""
    if "definite" in obligation.reads or subject.labels.largest > MOST_LABELS:
        return None
    return unless_it_fails(partial(_by_the_first_way, subject, obligation, sizes), obligation)


def _by_the_first_way(subject: Subject, obligation: Obligation, sizes: Sizes) -> Explanation | None:
    """The ways share the obligation's work, and the obligations the subject's. Even with none left, each gets a try."""
    shared = _SHARED.setdefault(subject, _Shared())
    unfolding = Unfolding(subject, obligation)
    premise = premise_of(unfolding)
    work_left = min(WORK_OF_AN_OBLIGATION, shared.work_left)
    for way in ways_to_explain(unfolding):
        draft = Draft(unfolding, max(work_left, LEAST_WORK), way.splits_kinks, way.by_label)
        try:
            deductions = way.deduce(first_situation(draft, premise, sizes))
        except Stuck:
            continue
        finally:
            work_left -= draft.work_done
            shared.work_left -= draft.work_done
        links = claims_of(draft, premise, deductions)
        if all(is_confirmed(subject, sizes, each, shared.worlds) for each in links):
            letters = tuple(unfolding.letters.items())
            return Explanation(way.plan, tuple(deductions), letters, unfolding.definitions_in(deductions))
    return None
