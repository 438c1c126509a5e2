"""Turns a comparison into a condition on the sign of one polynomial, which is what a case learns or splits on.

The value of the comparison's term is factored. A factor is *settled* if its sign is known, and *open* if not. Where
y > 0 is known:

    comparison     factors              `as_literal`    `split_on`
    x y > y        y (x − 1)            x − 1 > 0       x − 1 > 0
    x y z > y z    y z (x − 1)          x z − z > 0     z > 0

To learn a comparison, nothing may be lost, so the open factors stay together. To decide one, they are asked about
one at a time, since the sign of a small factor serves other comparisons too.
"""

from __future__ import annotations

import math
from functools import reduce
from typing import NamedTuple

from symlearn.core.deciding import POSITIVE, ZERO
from symlearn.kernel import facts
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import ANY, FALSE, TRUE, Signs, Term, either, has_sign, negation
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.polynomials import Poly
from symlearn.search.cases.signs import MIXED, NOT_ZERO, Signed, constant, raised, supposing, times
from symlearn.search.proofs import Proof, discharged, logic


class SignCondition(NamedTuple):
    """That a polynomial has one of some signs. With a proof, it would be a `Literal`."""

    poly: Poly
    signs: Signs

    @property
    def formula(self) -> Term:
        return has_sign(self.poly.term, self.signs)


def as_literal(case: Case, comparison: Term) -> tuple[SignCondition | bool, Proof]:
    """The condition that a comparison comes to, and the proof that the comparison implies it.

    The condition is True or False if the case decides the comparison.
    """
    term, wanted = comparison.args[0], comparison.value
    value = case.value(term)
    signed = case.ratio_signs(value.ratio)
    if signed.signs <= wanted:
        return True, logic(lambda: either(TRUE, negation(comparison)))
    if signed.signs.isdisjoint(wanted):
        return False, logic(lambda: either(FALSE, negation(comparison)), value.shows(term, signed.signs, signed))

    # The term is written as settled × poly ** power.
    settled, open_factors = _settled_and_open(case, value.ratio)
    poly, power = open_factors[0]
    if len(open_factors) > 1 or power < 0:
        # The open factors are multiplied together. A divisor q joins them, since 1 / q is q / q², and q² is settled.
        squares = [raised(case.stated(each), 2 * exponent) for each, exponent in open_factors if exponent < 0]
        product = math.prod((each.raw ** abs(exponent) for each, exponent in open_factors), start=case.ring.one)
        settled = times(settled, *squares)
        poly, power = case.ring.poly(product), 1
    if len(settled.signs) > 1:
        raise Stuck("a divisor may be 0")
    allowed = _signs_that_give(wanted, settled.signs, power)

    # The implication is proved by its contrapositive: with any other sign of the polynomial, the comparison fails.
    opposite = has_sign(poly.term, ANY - allowed)
    otherwise = times(settled, raised(supposing(poly, ANY - allowed), power))
    return SignCondition(poly, allowed), discharged(value.shows(term, ANY - wanted, otherwise), opposite)


def split_on(case: Case, ratio: Ratio, wanted: Signs) -> Split:
    """The split that helps to tell whether a ratio has a wanted sign.

    It is on the sign of one open factor: of the outermost level, and among those the shortest.
    """

    def level_and_length(factor: tuple[Poly, int]) -> tuple[int, int]:
        poly, _ = factor
        return len(case.home(poly.free).levels()), len(poly.raw)

    settled, open_factors = _settled_and_open(case, ratio)
    open_factors.sort(key=level_and_length)
    first, _ = open_factors[0]
    if wanted in (ZERO, NOT_ZERO):  # it matters only whether some factor is 0
        may_vanish = (poly for poly, _ in open_factors if 0 in case.stated(poly).signs)
        return Split(has_sign(next(may_vanish, first).term, NOT_ZERO))

    either_side = [poly for poly, power in open_factors if power % 2 == 1 and case.stated(poly).signs >= MIXED]
    if not either_side:  # each factor keeps to one side of 0, and all that is open is whether it reaches 0
        return Split(has_sign(first.term, NOT_ZERO))
    if len(either_side) > 1:  # no one split can settle it, so the factors are taken in turn
        return Split(has_sign(either_side[0].term, POSITIVE))

    # One factor decides the sign, so it is asked for just the signs that make the ratio's a wanted one.
    (deciding,) = either_side
    others = (raised(case.stated(poly), power).signs - ZERO for poly, power in open_factors if poly is not deciding)
    sign_of_others = reduce(facts.times, others, settled.signs)
    return Split(has_sign(deciding.term, _signs_that_give(wanted, sign_of_others, power=1)))


def _settled_and_open(case: Case, ratio: Ratio) -> tuple[Signed, list[tuple[Poly, int]]]:
    """The product of the settled factors; and the open ones with their powers, which are negative for a divisor."""
    settled = [constant(ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient())]
    open_factors = []
    for poly, power in case.factors_of(ratio):
        factor = raised(case.stated(poly), power)
        if len(factor.signs) == 1:
            settled.append(factor)
        else:
            open_factors.append((poly, power))
    return times(*settled), open_factors


def _signs_that_give(wanted: Signs, others: Signs, power: int) -> Signs:
    """The signs of p with which q × p ** power has a wanted sign, where `others` has the signs of q."""
    return frozenset(sign for sign in ANY if facts.times(others, facts.raised(frozenset({sign}), abs(power))) <= wanted)
