"""The values of one atom at which some conditions on polynomials may gain or lose their solutions.

As in a cylindrical algebraic decomposition, the other atoms are eliminated one by one. Take x² + a − 1 and x. The signs
that they can have together change with a only where a root in x appears, vanishes, or passes another. Here that is at
a = 1, where the two roots of the first meet each other and the root of the second.

*Lazard's projection* finds all such places. They are the roots of the discriminants, of the resultants of each pair,
and of the leading and trailing coefficients, none of which has x in it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import fmpq_mpoly, fmpq_poly

from symlearn.core import reals
from symlearn.core.reals import Number
from symlearn.kernel.terms import Term
from symlearn.search.cases.polynomials import Poly, Ring

MAX_POLYS = 120  # that one projection may make
MAX_TERMS = 120  # with a polynomial as long as this, the cuts are not relied on to be complete


class Cuts(NamedTuple):
    values: list[Number]  # ascending
    complete: bool  # no work was skipped, so the conditions have a solution throughout a cell or nowhere in it


def cuts_of(ring: Ring, formula: Term, atom: Term, max_work: int) -> Cuts:
    """The cuts for one atom. `max_work` limits the terms times the degrees of one resultant; at 0, none is taken."""
    polys = [ring.written[term] for term in signed_in(formula)]
    linked = _linked_atoms(atom, polys)
    relevant = [poly for poly in polys if poly.atom_set <= linked]
    in_one_atom, complete = _eliminate(ring, relevant, atom, max_work)
    roots = [root for poly in in_one_atom for root in reals.real_roots(_univariate(poly))]
    return Cuts(reals.ascending(roots), complete)


def signed_in(formula: Term) -> Iterator[Term]:
    """The polynomials whose signs the formula asks for."""
    if formula.op == "sign":
        yield formula.args[0]
    else:
        for part in formula.args:
            yield from signed_in(part)


def _linked_atoms(atom: Term, polys: Sequence[Poly]) -> set[Term]:
    """The atoms that a chain of polynomials joins to this one. No other can bear on its values."""
    linked = {atom}
    while True:
        touching = [poly for poly in polys if not linked.isdisjoint(poly.atoms)]
        more = {other for poly in touching for other in poly.atoms} - linked
        if not more:
            return linked
        linked |= more


def _eliminate(ring: Ring, given: Sequence[Poly], kept: Term, max_work: int) -> tuple[list[Poly], bool]:
    """Polynomials in the kept atom alone whose roots are the cuts, and whether no work was skipped."""
    polys = _distinct_factors(ring, [poly.raw for poly in given])
    complete = all(len(poly.raw) < MAX_TERMS for poly in given)
    while (atom := _next_to_eliminate(polys, kept)) is not None:
        with_atom = [poly for poly in polys if atom in poly.atom_set]
        without_atom = [poly for poly in polys if atom not in poly.atom_set]
        projected, skipped_work = _lazard_projection(ring, with_atom, atom, max_work)
        if skipped_work:
            complete = False
        polys = list(dict.fromkeys([*without_atom, *_distinct_factors(ring, projected)]))
    return polys, complete


def _next_to_eliminate(polys: Sequence[Poly], kept: Term) -> Term | None:
    """The atom of the lowest degrees, since its resultants are the smallest. None once only the kept one is left."""

    def cost(atom: Term) -> int:
        return sum(poly.degrees.get(atom, 0) ** 2 for poly in polys)

    others = dict.fromkeys(atom for poly in polys for atom in poly.atoms if atom is not kept)
    return min(others, key=cost, default=None)


def _distinct_factors(ring: Ring, raws: Sequence[fmpq_mpoly]) -> list[Poly]:
    return list(dict.fromkeys(factor for raw in raws for factor, _ in ring.factors(raw)))


def _lazard_projection(ring: Ring, polys: Sequence[Poly], atom: Term, max_work: int) -> tuple[list[fmpq_mpoly], bool]:
    """The resultants, discriminants, and leading and trailing coefficients in an atom; and whether any was skipped."""
    shortest_first = sorted(polys, key=lambda poly: len(poly.raw))
    slot = ring.slots[atom]
    projected: list[fmpq_mpoly] = []
    skipped_work = False
    for first, second in itertools.combinations_with_replacement(shortest_first, 2):
        work = len(first.raw) * len(second.raw) * first.degrees[atom] * second.degrees[atom]
        if work > max_work or len(projected) > MAX_POLYS:
            skipped_work = True
        elif first is not second:
            projected.append(first.raw.resultant(second.raw, slot))
        elif first.degrees[atom] > 1:
            projected.append(first.raw.discriminant(slot))
    for poly in shortest_first:
        coefficients = ring.coefficients(poly.raw, atom)
        projected += [coefficients[-1], coefficients[0]]
    return projected, skipped_work


def _univariate(poly: Poly) -> fmpq_poly:
    """A polynomial in at most one atom, as FLINT's type for one variable."""
    found = fmpq_poly([])
    for coefficient, powers in poly.monomials:
        degree = powers[0][1] if powers else 0
        found += fmpq_poly([0] * degree + [coefficient])
    return found
