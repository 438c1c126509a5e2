"""What the cases of one search share: the named actions, the ring of atoms, and the budget of work."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from symlearn.kernel.terms import Term, compare, number
from symlearn.search.cases.polynomials import Ring
from symlearn.search.proofs import Proof

if TYPE_CHECKING:
    from symlearn.search.cases.case import Case


class Stuck(Exception):
    """The search cannot go on. The message is a reason that users can read."""


class OutOfWork(Stuck):
    pass


@dataclass
class Budget:
    """Work is counted, never timed, so that a search ends the same way on every machine."""

    cases: int  # how many more may be opened
    effort: int  # the most steps that Z3 may take on one query
    gave_up: bool = False  # Z3 needed more
    last_work: float = math.inf  # as the ring counts it; no case is opened after that

    def open_case(self, work: int = 0) -> None:
        self.cases -= 1
        if self.cases < 0 or work > self.last_work:
            raise OutOfWork("it has too many branches")


class Style(NamedTuple):
    """Ways to leave a term whole, each of which makes some proofs short and others impossible."""

    updates_whole: bool = False  # tomorrow's state is any state
    by_bounds: bool = False  # a comparison is first tried by bounds on its parts
    tightens: bool = True  # a part whose bounds look loose is searched for better ones
    powers_by_exp: bool = False  # a high power of a positive number is an exponential
    simplifies: bool = False  # SymPy rewrites products of roots and logarithms
    coarse: bool = False  # a choice that the case leaves open is an atom, and a payoff is its place in the range


class Fact(NamedTuple):
    formula: Term
    proof: Proof


class Side(IntEnum):
    BELOW = -1
    ABOVE = 1

    @property
    def relation(self) -> str:
        return ">=" if self is Side.BELOW else "<="

    def formula(self, term: Term, end: fmpq) -> Term:
        """That `end` bounds the term from this side."""
        return compare(term, self.relation, number(end))


class Bound(NamedTuple):
    end: fmpq
    proof: Proof


# The outcomes of searches for a bound, which the worlds of one scope share: a proof, or the conditions of a case in
# which none was found.
Tightenings = dict[Term, list[Proof | frozenset[Term]]]


class Unfolding(NamedTuple):
    """A term equals another, which is nearer to atoms. The facts are learnt once it has a value."""

    term: Term
    proof: Proof
    facts: tuple[Fact, ...] = ()


Outcome = Unfolding | tuple[Fact, ...]  # or the term is an atom, with these facts about it


@dataclass(frozen=True)
class Methods:
    """What a case calls on that is itself built from cases. `setting_up` supplies it."""

    values: Mapping[str, Callable[[Case, Term], Outcome]]  # for each kind of term that is not arithmetic
    quantifier: Callable[[Case, Term], tuple[bool, Proof]]
    glance: Callable[[Case, bool], Proof | None]  # a quick try, if forced or promising, to rule a case out
    by_bounds: Callable[[Case, Term], tuple[bool, Proof] | None]
    bound: Callable[[Case, Term, Side], Bound | None]
    enclosure: Callable[[Case, Term], tuple[Fact, ...]]  # the bounds of a term, from those of its parts
    at_a_glance: Callable[[Case, Term], tuple[Fact, ...]]  # what its parts say of a term with no search
    simplified: Callable[[Case, Term], Unfolding | None]
    scratch: Callable[[Budget], Case]  # a case that assumes nothing


@dataclass
class World:
    """The named actions are all different. Loops take them out one by one, and treat the rest through one generic."""

    named: tuple[Term, ...]
    ring: Ring
    budget: Budget
    style: Style
    methods: Methods
    tightenings: Tightenings = field(default_factory=dict)
    by_value: frozenset[Term] = frozenset()  # comparisons that bounds are unlikely to settle
    simplest: set[Term] = field(default_factory=set)  # SymPy's own forms, which are not put to it again
    places: set[Term] = field(default_factory=set)  # of payoffs in their range, each of which is an atom
    eliminated: dict[Term, Unfolding] = field(default_factory=dict)  # atoms that an assumed equation gives
    unfolding: list[Term] = field(default_factory=list)  # the terms whose values are being worked out
    specialising: list[Term] = field(default_factory=list)  # universal facts whose instances are being learnt
    canonical: set[Term] = field(default_factory=set)  # sums and maxima that are atoms
    # By the loop and the number of universal facts that were known. Each serves any case that has its hypotheses.
    loops: dict[tuple[Term, int], list[Outcome]] = field(default_factory=dict)

    @contextmanager
    def in_style(self, **changes: bool) -> Iterator[None]:
        before = self.style
        self.style = before._replace(**changes)
        try:
            yield
        finally:
            self.style = before

    def leaves_whole(self, named: Term) -> bool:
        return self.style.updates_whole or named in self.places

    @property
    def rest(self) -> Term:
        return Term("actions", self.named)
