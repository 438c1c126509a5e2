"""Seeks a combination of products of the conditions, and of squares, that must be positive but is identically 0.

2 − x² − y² > 0 and x y − 1 > 0 cannot both hold, since (2 − x² − y²) + 2 (x y − 1) + (x − y)² is 0. The squares are
guessed. To find the weights is then a linear programme. It is solved in floats, and again exactly with just the
products that the floats used.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from flint import fmpq_mpoly

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.terms import Term, number
from symlearn.search.arithmetic.conditions import Condition, NoProof, Workspace, coefficients
from symlearn.search.arithmetic.floats import likely_support
from symlearn.search.arithmetic.linear import Product, cancelled
from symlearn.search.arithmetic.squares import hidden_squares
from symlearn.search.cases.signs import NOT_ZERO
from symlearn.search.proofs import Proof

MAX_PRODUCTS = 6000  # the columns of one programme
EXTRA_DEGREES = 3  # beyond the highest among the conditions


class Factor(NamedTuple):
    """Like a `Product`, but with FLINT's polynomial in place of the coefficients, so that it can be multiplied."""

    poly: fmpq_mpoly
    conditions: tuple[Condition, ...] = ()
    multipliers: tuple[Term, ...] = ()
    strict: bool = False

    @property
    def degree(self) -> int:
        return int(self.poly.total_degree())

    def times(self, other: Factor) -> Factor:
        conditions, multipliers = self.conditions + other.conditions, self.multipliers + other.multipliers
        return Factor(self.poly * other.poly, conditions, multipliers, self.strict and other.strict)


def by_products(space: Workspace, conditions: list[Condition]) -> Proof:
    """FALSE, by products of ever higher degree, first with no squares but those that are known to be positive."""
    least = max((int(each.poly.total_degree()) for each in conditions), default=0)
    guesses = _likely_squares(space, conditions)
    for degree in range(max(least, 2), least + EXTRA_DEGREES + 1):
        for squares in ([], guesses):
            factors = _unless_too_many(_candidates(space, conditions, squares, degree))
            if factors is None and not squares:  # with squares, or at a higher degree, there would be still more
                raise NoProof
            if factors and (proof := _solved(space, factors)):
                return proof
    raise NoProof


def _unless_too_many(candidates: Iterator[Factor]) -> list[Factor] | None:
    found = list(islice(candidates, MAX_PRODUCTS + 1))
    return found if len(found) <= MAX_PRODUCTS else None


def _solved(space: Workspace, factors: list[Factor]) -> Proof | None:
    """FALSE, if some of the factors cancel. Floats choose which, and exact arithmetic finds the weights."""
    space.spend(4 * sum(len(factor.poly) for factor in factors))
    products = [Product(coefficients(each.poly), each.conditions, each.multipliers, each.strict) for each in factors]
    support = likely_support([each.coefficients for each in products], [each.strict for each in products], space.spend)
    return cancelled(space, [products[index] for index in support])


def _candidates(space: Workspace, conditions: list[Condition], squares: list[Factor], degree: int) -> Iterator[Factor]:
    """The polynomials up to a degree that are plainly not negative, given the conditions."""
    one = Factor(space.ring.one, strict=True)
    generators = [
        Factor(each.poly, (each,), strict=each.strict) for each in conditions if each.signs in (POSITIVE, NOT_NEGATIVE)
    ]
    generators += [Factor(each.poly**2, (each, each), strict=True) for each in conditions if each.signs == NOT_ZERO]
    for start in (one, *squares):
        yield from _multiples(start, generators, degree)
    slots = sorted({slot for each in conditions for slot in each.degrees})
    unknowns = [Factor(space.unknowns[slot], multipliers=(space.ring.atoms[slot],)) for slot in slots]
    for equation in (each for each in conditions if each.signs == IS_ZERO):
        for sign in (1, -1):  # any multiple of an equation is 0, whatever the sign of the multiplier
            yield from _multiples(Factor(sign * equation.poly, (equation,), (number(sign),)), unknowns, degree)


def _multiples(start: Factor, generators: Sequence[Factor], degree: int) -> Iterator[Factor]:
    """The products of `start` with any of the generators, repeated at will, up to that degree."""
    room = degree - start.degree
    if room >= 0:
        yield start
    for place, generator in enumerate(generators):
        if generator.degree <= room:
            yield from _multiples(start.times(generator), generators[place:], degree)


def _likely_squares(space: Workspace, conditions: list[Condition]) -> list[Factor]:
    """Guesses the squares that a proof needs.

    Where an inequality is tight inside the region, its derivatives vanish; so their factors are guesses too.
    """
    slots = sorted({slot for each in conditions for slot, degree in each.degrees.items() if degree > 1})
    roots = [space.unknowns[slot] for slot in slots]
    roots += [first + second for first, second in combinations(roots, 2)]
    walls = [each.poly for each in conditions if each.linear]
    for condition in (each for each in conditions if not each.linear):
        roots += hidden_squares(space, condition.poly, walls)
        for slot, degree in condition.degrees.items():
            space.spend(20 * len(condition.poly))
            if degree > 1:
                roots += [factor.raw for factor, _ in space.ring.factors(condition.poly.derivative(slot))]
    stated = {each.key for each in conditions if each.signs != IS_ZERO}
    distinct = {str(root): root for root in roots if str(root) not in stated}
    return [Factor(root**2, multipliers=(space.term(root) ** 2,)) for root in distinct.values()]
