"""What the search finds out about a term or a formula. Each finding comes with its proof."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from flint import fmpq

from symlearn.kernel.terms import Signs, Term, compare, number
from symlearn.search.budget import Stuck
from symlearn.search.proofs import Proof


class Fact(NamedTuple):
    formula: Term
    proof: Proof


class Truth(NamedTuple):
    """Whether a formula holds. The proof is of the formula if it does, and of its negation if not."""

    holds: bool
    proof: Proof

    def required(self) -> Proof:
        """The proof of a formula that a step needs. Raises `Stuck` if it is false."""
        if not self.holds:
            raise Stuck("a step that it relies on could not be shown")
        return self.proof


class KnownSigns(NamedTuple):
    """The signs that a term may have, and the proof that it has one of them."""

    signs: Signs
    proof: Proof


class Side(IntEnum):
    """The side from which a number bounds a term. As a number, it is the sign that term − bound cannot have."""

    BELOW = -1
    ABOVE = 1

    @property
    def opposite(self) -> Side:
        return Side(-self)

    @property
    def relation(self) -> str:
        return ">=" if self is Side.BELOW else "<="

    def formula(self, term: Term, end: fmpq) -> Term:
        """That `end` bounds the term from this side."""
        return compare(term, self.relation, number(end))


SIDES = BELOW, ABOVE = Side.BELOW, Side.ABOVE  # for inner loops, since an enum is slow to read


class Bound(NamedTuple):
    """A number that bounds a term from one side, and the proof that it does."""

    end: fmpq
    proof: Proof


class Unfolding(NamedTuple):
    """A term equals another, which is nearer to atoms. The facts are learnt once it has a value."""

    term: Term
    proof: Proof
    facts: tuple[Fact, ...] = ()


# What one step makes of a term that is not arithmetic: it unfolds, or it is an atom with these facts, perhaps none.
Outcome = Unfolding | tuple[Fact, ...]


def facts_of(outcome: Outcome) -> tuple[Fact, ...]:
    return outcome.facts if isinstance(outcome, Unfolding) else outcome
