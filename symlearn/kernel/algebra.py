"""Whether two terms are equal as rational functions of their atoms. An atom is any term that is not arithmetic."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.kernel.facts import Facts
from symlearn.kernel.terms import Term, require


class Ratio(NamedTuple):
    """top / bottom. The bottom is not zero at any point in question, so neither is a factor that cancels."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly

    def plus(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return in_lowest_terms(self.top + other.top, self.bottom)
        return in_lowest_terms(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def times(self, other: Ratio) -> Ratio:
        return in_lowest_terms(self.top * other.top, self.bottom * other.bottom)


def in_lowest_terms(top: fmpq_mpoly, bottom: fmpq_mpoly) -> Ratio:
    if bottom.is_one():
        return Ratio(top, bottom)
    common = top.gcd(bottom)
    common *= (bottom / common).leading_coefficient()
    return Ratio(top / common, bottom / common)


def are_equal(left: Term, right: Term, facts: Facts, equations: Mapping[Term, Term]) -> bool:
    """The equations are used on the left side, again and again."""
    capacity = 16
    while True:
        try:
            functions = _Functions(capacity, facts)
            first, second = functions.of(left, equations, {}), functions.of(right, {}, {})
            return first == second or bool(first.top * second.bottom == second.top * first.bottom)
        except _TooManyAtoms:
            capacity *= 4


class _TooManyAtoms(Exception):
    pass


class _Functions:
    def __init__(self, capacity: int, facts: Facts) -> None:
        self.ring, self.facts = fmpq_mpoly_ctx.get(("v", capacity), "lex"), facts
        self.one = self.ring.constant(1)
        self.atoms: dict[Term, int] = {}

    def of(self, term: Term, equations: Mapping[Term, Term], done: dict[Term, Ratio]) -> Ratio:
        if term in done:
            return done[term]
        if term.rational is not None:
            found = Ratio(self.one * term.rational, self.one)
        elif term in equations:
            found = self.of(equations[term], equations, done)
        elif term.op in ("add", "mul"):
            parts = [self.of(arg, equations, done) for arg in term.args]
            found = reduce(Ratio.plus if term.op == "add" else Ratio.times, parts)
        elif term.op == "power":
            top, bottom = self.of(term.args[0], equations, done)
            found = Ratio(top**term.value, bottom**term.value)
        elif term.op == "inverse" and 0 not in self.facts.possible_signs(term.args[0]):
            # Only a divisor that is known not to be 0, as it is written, may cancel. Any other inverse is an atom.
            top, bottom = self.of(term.args[0], equations, done)
            require(not top.is_zero(), "a divisor is 0")
            found = in_lowest_terms(bottom, top)
        elif self.atoms.setdefault(term, len(self.atoms)) < self.ring.nvars():
            found = Ratio(self.ring.gen(self.atoms[term]), self.one)
        else:
            raise _TooManyAtoms
        done[term] = found
        return found
