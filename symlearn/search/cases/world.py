"""What the cases of one search share: the named actions, the ring of atoms, the style and the budget."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from symlearn.kernel.terms import Term
from symlearn.search.budget import Budget
from symlearn.search.cases.findings import Outcome, Unfolding
from symlearn.search.cases.polynomials import Ring
from symlearn.search.proofs import Proof


class Style(NamedTuple):
    """Ways to leave a term whole, each of which makes some proofs short and others impossible."""

    updates_whole: bool = False  # each updated state variable is an atom, so tomorrow's state is any state
    by_bounds: bool = False  # a comparison is first tried by bounds on its parts
    tightens: bool = True  # a part whose bounds look loose is searched for better ones
    powers_by_exp: bool = False  # a high power of a positive number is an exponential
    simplifies: bool = False  # SymPy rewrites products of roots and logarithms
    coarse: bool = False  # a choice that the case leaves open is an atom, and a payoff is its place in the range


# The outcomes of searches for a bound, which the worlds of one scope share: a proof, or the conditions of a case in
# which none was found.
Tightenings = dict[Term, list[Proof | frozenset[Term]]]


@dataclass
class World:
    """The named actions are all different. Loops take them out one by one, and treat the rest through one generic."""

    named: tuple[Term, ...]
    ring: Ring

    # Set anew for each try.
    budget: Budget
    style: Style
    tightenings: Tightenings = field(default_factory=dict)
    by_value: frozenset[Term] = frozenset()  # comparisons that bounds are unlikely to settle

    # Which terms are atoms. All cases must agree on that, since they share the ring.
    eliminated: dict[Term, Unfolding] = field(default_factory=dict)  # atoms that an assumed equation gives
    places: set[Term] = field(default_factory=set)  # each atom u that writes a payoff as low + (high − low) u
    canonical: set[Term] = field(default_factory=set)  # sums and maxima that are in normal form, and so are atoms
    simplest: set[Term] = field(default_factory=set)  # SymPy's own forms, which are not put to it again

    # Work that is under way, so that none of it calls for itself without end.
    unfolding: list[Term] = field(default_factory=list)  # the terms whose values are being worked out
    specialising: list[Term] = field(default_factory=list)  # universal facts whose instances are being learnt
    glancing: bool = False  # a case that has just been opened is being glanced at
    lowering: set[Term] = field(default_factory=set)  # products with roots that are being worked out

    # The outcomes of loops, by the loop and the number of universal facts that were known.
    # Each serves any case that has its hypotheses.
    loops: dict[tuple[Term, int], list[Outcome]] = field(default_factory=dict)

    @contextmanager
    def in_style(self, **changes: bool) -> Iterator[None]:
        """Changes the style for the length of a `with` block."""
        before = self.style
        self.style = before._replace(**changes)
        try:
            yield
        finally:
            self.style = before

    def leaves_whole(self, named: Term) -> bool:
        """Whether a term that is marked as `named` is an atom here."""
        return self.style.updates_whole or named in self.places

    @property
    def rest(self) -> Term:
        """The set of the actions that are not named."""
        return Term("actions", self.named)
