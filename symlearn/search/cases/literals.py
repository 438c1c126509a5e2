"""Turns a comparison into a condition on the sign of one polynomial.

Where y > 0 is known, x y > y comes to x − 1 > 0. That is what a case learns, or what it splits on.
"""

from __future__ import annotations

import math
from functools import reduce

from symlearn.core.deciding import POSITIVE, ZERO
from symlearn.kernel import facts
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import ANY, FALSE, TRUE, Signs, Term, either, has_sign, negation
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.polynomials import Poly
from symlearn.search.cases.signs import MIXED, NOT_ZERO, Signed, constant, raised, supposing, times
from symlearn.search.proofs import Proof, discharged, logic


def _open_factors(case: Case, ratio: Ratio) -> tuple[Signed, list[tuple[Poly, int]]]:
    """The product of the factors whose sign is known, and the others, with negative powers below the bar."""
    known, rest = [constant(ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient())], []
    for poly, power in case.factors_of(ratio):
        factor = raised(case.stated(poly), power)
        if len(factor.signs) == 1:
            known.append(factor)
        else:
            rest.append((poly, power))
    return times(*known), rest


def split_on(case: Case, ratio: Ratio, wanted: Signs) -> Split:
    """The split that helps to tell whether a ratio has a wanted sign.

    It is on the sign of one factor: of the outermost loop, and the shortest.
    """
    known, rest = _open_factors(case, ratio)
    rest.sort(key=lambda pair: (len(case.home(pair[0].free).levels()), len(pair[0].raw)))
    first, _ = rest[0]
    if wanted in (ZERO, NOT_ZERO):  # it matters only whether some factor is 0
        poly = next((poly for poly, _ in rest if 0 in case.stated(poly).signs), first)
        return Split(has_sign(poly.term, NOT_ZERO))
    mixed = [poly for poly, power in rest if power % 2 and case.stated(poly).signs >= MIXED]
    if not mixed:  # each factor keeps to one side of 0, and all that is open is whether it reaches 0
        return Split(has_sign(first.term, NOT_ZERO))
    if len(mixed) > 1:  # no one split can settle it, so the factors are taken in turn
        return Split(has_sign(mixed[0].term, POSITIVE))
    # One factor decides the sign, so it is asked for just the signs that make the ratio's a wanted one.
    others = (raised(case.stated(poly), power).signs - ZERO for poly, power in rest if poly is not mixed[0])
    signs_of_others = reduce(facts.times, others, known.signs)
    return Split(has_sign(mixed[0].term, _allowed(signs_of_others, 1, wanted)))


def as_literal(case: Case, formula: Term) -> tuple[tuple[Poly, Signs] | bool, Proof]:
    """The sign of one polynomial that a comparison implies, or its truth; and the proof of the implication."""
    term, wanted = formula.args[0], formula.value
    value = case.value(term)
    signed = case.ratio_signs(value.ratio)
    if signed.signs <= wanted:
        return True, logic(lambda: either(TRUE, negation(formula)))
    if signed.signs.isdisjoint(wanted):
        return False, logic(lambda: either(FALSE, negation(formula)), value.shows(term, signed.signs, signed))
    known, rest = _open_factors(case, value.ratio)
    poly, power = rest[0]
    if len(rest) > 1 or power < 0:  # 1 / q is q / q², where the square is positive
        squares = [raised(case.stated(each), 2 * exponent) for each, exponent in rest if exponent < 0]
        raw = math.prod((each.raw ** abs(exponent) for each, exponent in rest), start=case.ring.one)
        known, poly, power = times(known, *squares), case.ring.poly(raw), 1
    if len(known.signs) > 1:
        raise Stuck("a divisor may be 0")
    allowed = _allowed(known.signs, power, wanted)
    # The implication is proved by its contrapositive: with any other sign of the polynomial, the comparison fails.
    opposite = has_sign(poly.term, ANY - allowed)
    otherwise = times(known, raised(supposing(poly, ANY - allowed), power))
    return (poly, allowed), discharged(value.shows(term, ANY - wanted, otherwise), opposite)


def _allowed(known: Signs, power: int, wanted: Signs) -> Signs:
    """The signs of a factor with which a product has a sign that is wanted."""
    return frozenset(s for s in ANY if facts.times(known, facts.raised(frozenset({s}), abs(power))) <= wanted)
