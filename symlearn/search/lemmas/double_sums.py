"""Lemmas on sums of sums: their order may be exchanged, and a generic pair of members may be signed together.

Σₖ Σₘ xₖ (xₖ − xₘ) is not negative, though its terms may be, since the terms at (k, m) and (m, k) add up to a
square.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symlearn.kernel import laws
from symlearn.kernel.terms import ZERO, Term, compare, instance, loop, substitute, variable
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Poly, monomial_term, product_term
from symlearn.search.cases.splitting import Closer, generic_element
from symlearn.search.lemmas.inequalities import not_negative, shares
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import is_guarded, is_sum_over, left_side
from symlearn.search.proofs import added_up, law, logic
from symlearn.search.terms.loops import generic_member

FIRST, SECOND = variable("#first"), variable("#second")


class Pair(NamedTuple):
    """A sum of sums, as one term in FIRST, the outer member, and SECOND, the inner."""

    inner_set: Term
    term: Term


def as_pair(atom: Term) -> Pair | None:
    """Reads Σₖ a(k) Σₘ b(k, m) as the double sum of a(k) b(k, m). None if the sum has no such form."""
    piece, guard = instance(atom, FIRST), None
    if is_guarded(piece):
        guard, piece, _ = piece.args
    factors = list(piece.args) if piece.op == "mul" else [piece]
    inner = next((part for part in factors if part.op == "sum" and FIRST not in part.args[0].free), None)
    if inner is None:
        return None
    factors[factors.index(inner)] = instance(inner, SECOND)
    term = product_term(factors)
    return Pair(inner.args[0], Term("if", (guard, term, ZERO)) if guard else term)


def double(outer: Term, inner: Term, term: Term) -> Term:
    return loop("sum", outer, FIRST, loop("sum", inner, SECOND, term))


def learn_exchange(case: Case, total: Term) -> None:
    case.learn(laws.exchange(total), law("exchange", total))


def exchange(case: Case, atom: Term) -> None:
    """Learns that a sum of sums is the same in the other order."""
    if (pair := as_pair(atom)) is not None:
        learn_exchange(case, double(atom.args[0], *pair))


def symmetrise(case: Case, poly: Poly, close: Closer) -> None:
    """Writes a polynomial in sums as Σₖ Σₘ t(k, m), and tries to sign t(k, m) + t(m, k)."""
    among = case.world.rest
    if not any(_sums_in(powers, among) == 2 for _, powers in poly.monomials):
        return
    for share in shares(case, among):
        with if_possible():
            term = _as_pairs(case, poly, among, share)
            both_ways = term + substitute(term, {FIRST: SECOND, SECOND: FIRST})
            for way in (1, -1):
                with if_possible():
                    _learn_pairwise(case, among, both_ways * way, close)
                    learn_exchange(case, double(among, among, term))
                    return


def _sums_in(powers: Sequence[tuple[Term, int]], among: Term) -> int:
    """How many sums over the set a monomial multiplies or nests."""
    found = 0
    for atom, power in powers:
        if is_sum_over(atom, among):
            pair = as_pair(atom)
            found += 2 * power if pair and pair.inner_set is among else power
    return found


def _as_pairs(case: Case, poly: Poly, among: Term, share: Term) -> Term:
    """The polynomial's term for a pair of members.

    A monomial with one sum is spread over the pairs by the shares. One with none is left out.
    """
    element, parts = generic_element(case), []
    weight = substitute(share, {element: SECOND}) / loop("sum", among, element, share)
    for coefficient, powers in poly.monomials:
        sums = [atom for atom, power in powers for _ in range(power) if is_sum_over(atom, among)]
        factor = monomial_term(coefficient, tuple(pair for pair in powers if pair[0] not in sums))
        depth = _sums_in(powers, among)
        if depth > 2:
            raise Stuck("it has a sum over three actions")
        if len(sums) == 2:  # a product of two sums
            parts.append(factor * instance(sums[0], FIRST) * instance(sums[1], SECOND))
        elif sums:
            pair = as_pair(sums[0])
            if pair and depth == 2:  # one sum within another
                parts.append(factor * pair.term)
            else:  # the weights add up to 1 over the second member
                parts.append(factor * (instance(sums[0], FIRST) * weight))
    return Term("add", tuple(parts))


def _learn_pairwise(case: Case, among: Term, term: Term, close: Closer) -> None:
    """Learns that the double sum of a term in FIRST and SECOND is not negative, since no term is."""
    first = generic_element(case)
    with generic_member(case, among) as outer:
        pair = substitute(term, {FIRST: first, SECOND: generic_element(outer)})
        inner = not_negative(outer, among, pair, close)
    goal = compare(loop("sum", among, first, left_side(inner.formula)), ">=", 0)
    case.learn(goal, logic(goal, added_up(inner.proof, first, among)))
