"""What the bounds and the lemmas remember about a case, so that they do no work twice.

A case only carries these notes, and hands a copy to each case that it splits into.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from symlearn.kernel.terms import Term
from symlearn.search.cases.findings import Bound, Fact, KnownSigns, Side


@dataclass(slots=True)
class BoundNotes:
    """The notes of `bounding`."""

    found: dict[tuple[Term, Side], Bound | None] = field(default_factory=dict)
    loose: set[tuple[Term, Side]] = field(default_factory=set)  # those found where no tighter one was to be sought
    per_term: dict[tuple[Term, Side], Bound] = field(default_factory=dict)  # a sum is within this times its count
    # By the term, whether bounds were used, and whether they were tightened.
    signs: dict[tuple[Term, bool, bool], KnownSigns] = field(default_factory=dict)

    def copy(self) -> BoundNotes:
        """The signs are left behind: they are cheap, and one more assumption often sharpens them."""
        return BoundNotes(self.found.copy(), self.loose.copy(), self.per_term.copy(), {})


@dataclass(slots=True)
class LemmaNotes:
    """The notes of `lemmas`: the terms that a lemma could be about, and the lemmas that have been drawn."""

    # The u of each exp(u) that has been worked out. Each log(v) is here too, as the exponent that gives v.
    exponents: dict[Term, None] = field(default_factory=dict)
    sums: dict[Term, bool] = field(default_factory=dict)  # those worked out, and whether the statement wrote each
    worked_out_with: dict[Term, int] = field(default_factory=dict)  # for each sum, how many universal facts were known
    clauses: dict[Term, Fact | None] = field(default_factory=dict)  # lemmas, each as conditions on polynomials
    tried: set[object] = field(default_factory=set)  # the keys of the moves that have been made
    has_asked: bool = False  # the solver has been asked to rule the case out

    def copy(self) -> LemmaNotes:
        return LemmaNotes(
            self.exponents.copy(),
            self.sums.copy(),
            self.worked_out_with.copy(),
            self.clauses.copy(),
            self.tried.copy(),
            self.has_asked,
        )
