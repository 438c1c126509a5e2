"""Multiplies a term out, as one fraction of polynomials in lowest terms: 1/x + 1/y becomes (x + y) / (x y).

The variables of the polynomials are the term's *atoms*: its parts that are neither arithmetic nor numbers.
"""

from __future__ import annotations

from functools import cache, reduce

from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.terms import Term
from symlearn.prover.reporting.term_kinds import is_arithmetic
from symlearn.search.cases.polynomials import Ring


def expanded(term: Term) -> tuple[Ring, Ratio]:
    """The fraction, and the ring that it is in. That ring is new, so that the search's does not fill up."""
    ring = Ring(8 * (_count_atoms(term) // 8 + 1))  # rounded up, so that rings share a few of FLINT's contexts

    @cache
    def ratio(part: Term) -> Ratio:
        if part.rational is not None:
            return Ratio(ring.one * part.rational, ring.one)
        if not is_arithmetic(part):
            return Ratio(ring.variable(part), ring.one)
        first, *rest = map(ratio, part.args)
        if part.op == "power":
            return Ratio(first.top**part.value, first.bottom**part.value)
        if part.op == "inverse":
            if first.top.is_zero():  # the kernel's 1 / 0 is 0
                return first
            return in_lowest_terms(first.bottom, first.top)
        return reduce(Ratio.plus if part.op == "add" else Ratio.times, rest, first)

    return ring, ratio(term)


def _count_atoms(term: Term) -> int:
    seen, waiting = {term}, [term]
    while waiting:
        part = waiting.pop()
        if is_arithmetic(part):
            waiting += set(part.args) - seen
            seen.update(part.args)
    return sum(not is_arithmetic(part) and part.rational is None for part in seen)
