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


def are_equal(left: Term, right: Term, facts: Facts, equations: Mapping[Term, Term], capacity: int = 16) -> bool:
    """The equations are used on the left side, again and again."""
    ring, atoms = fmpq_mpoly_ctx.get(("v", capacity), "lex"), dict[Term, int]()
    one = ring.constant(1)

    def ratio(term: Term, rewriting: Mapping[Term, Term], done: dict[Term, Ratio]) -> Ratio:
        if term in done:
            return done[term]
        if term.rational is not None:
            found = Ratio(one * term.rational, one)
        elif term in rewriting:
            found = ratio(rewriting[term], rewriting, done)
        elif term.op in ("add", "mul"):
            parts = [ratio(arg, rewriting, done) for arg in term.args]
            found = reduce(Ratio.plus if term.op == "add" else Ratio.times, parts)
        elif term.op == "power":
            found = Ratio(*(part**term.value for part in ratio(term.args[0], rewriting, done)))
        elif term.op == "inverse" and 0 not in facts.possible_signs(term.args[0]):
            # Only a divisor that is known not to be 0, as it is written, may cancel. Any other inverse is an atom.
            top, bottom = ratio(term.args[0], rewriting, done)
            require(not top.is_zero(), "a divisor is 0")
            found = in_lowest_terms(bottom, top)
        else:
            found = Ratio(ring.gen(atoms.setdefault(term, len(atoms))), one)
        done[term] = found
        return found

    try:
        first, second = ratio(left, equations, {}), ratio(right, {}, {})
    except IndexError:  # there are more atoms than the ring has variables
        return are_equal(left, right, facts, equations, 4 * capacity)
    return bool(first == second or first.top * second.bottom == second.top * first.bottom)
