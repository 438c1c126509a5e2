"""Writes pieces in the formula language, as a person would: `0 <= a + b <= 1`, `b^2 <= 4 * a`, `a == 1 and b == 0`."""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from symlearn.checks.regions.pieces import Piece
from symlearn.checks.regions.solving import Conditions
from symlearn.core import reals
from symlearn.core.numerals import formula
from symlearn.kernel.terms import Signs
from symlearn.language import build
from symlearn.language.syntax import RELATIONS, Node, name, number
from symlearn.search.cases.polynomials import Poly
from symlearn.search.cases.signs import flipped


class _Bound(NamedTuple):
    """That a sum of terms, less a number, has one of some signs."""

    terms: tuple[Node, ...]  # with whole coefficients that have no common factor; the first is positive
    signs: Signs
    end: Fraction


def written(pieces: Sequence[Piece]) -> Node:
    """Their union, with the conditions that all of them share in front."""
    if not pieces or any(piece.is_point for piece in pieces):
        return build.disjunction(*map(_piece, pieces))
    every = _with_products([piece.conditions for piece in pieces])
    first, *others = every
    if not others:
        return _all_of(_links(first))
    shared = {poly: signs for poly, signs in first.items() if all(other.get(poly) == signs for other in others)}
    own = ({poly: signs for poly, signs in each.items() if poly not in shared} for each in every)
    return _all_of([*_links(shared), build.disjunction(*(_all_of(_links(each)) for each in own))])


def _with_products(pieces: list[Conditions]) -> list[Conditions]:
    """Joins two pieces that differ only in that two parameters both change sign: they give the sign of the product."""
    for first, second in itertools.combinations(pieces, 2):
        differing = [poly for poly in first if second.get(poly) != first[poly]]
        if first.keys() != second.keys() or len(differing) != 2:
            continue
        a, b = differing
        are_mirrored = all(len(poly.raw) == 1 and second[poly] == flipped(first[poly]) for poly in differing)
        if are_mirrored and len(first[a]) == len(first[b]):  # both are strict, or both are weak
            signs = frozenset(one * other for one in first[a] for other in first[b])
            rest = {poly: first[poly] for poly in first if poly not in differing}
            product = a.ring.poly(a.raw * b.raw)
            joined = rest | {product: rest.get(product, signs) & signs}
            return _with_products([joined, *(piece for piece in pieces if piece not in (first, second))])
    return pieces


def _piece(piece: Piece) -> Node:
    if not piece.is_point:
        return _all_of(_links(piece.conditions))
    spot = piece.inner_spot
    return _all_of([build.compare("==", name(axis.value), formula(spot[axis])) for axis in piece.chart.axes])


def _all_of(links: Sequence[Node]) -> Node:
    """Unlike `build.conjunction`, it keeps a chain such as 0 <= a <= 1 in one piece."""
    if not links:
        return build.truth(True)
    return links[0] if len(links) == 1 else Node("and", tuple(links))


def _links(conditions: Conditions) -> list[Node]:
    """One for each condition, or a chain for two that bound the same sum from either side."""
    by_sum: dict[tuple[Node, ...], list[_Bound]] = {}
    for poly in sorted(conditions, key=lambda poly: (poly.raw.total_degree(), len(poly.atoms), poly.slots)):
        bound = _bound(poly, conditions[poly])
        by_sum.setdefault(bound.terms, []).append(bound)
    links = []
    for terms, bounds in by_sum.items():
        low = next((bound for bound in bounds if 1 in bound.signs and -1 not in bound.signs), None)
        high = next((bound for bound in bounds if -1 in bound.signs and 1 not in bound.signs), None)
        if low and high:
            above = build.compare(RELATIONS[flipped(low.signs)], number(low.end), build.add(*terms))
            below = build.compare(RELATIONS[high.signs], build.add(*terms), number(high.end))
            links.append(Node("and", (above, below)))
            bounds = [bound for bound in bounds if bound not in (low, high)]
        links += map(_comparison, bounds)
    return links


def _bound(poly: Poly, signs: Signs) -> _Bound:
    coefficients = {powers: reals.fraction(coefficient) for powers, coefficient in poly.raw.terms()}
    constant = coefficients.pop((0,) * poly.ring.capacity, Fraction(0))
    values = coefficients.values()
    # The polynomial is monic, and the scale is positive, so the first term is positive and the signs stay.
    scale = Fraction(math.lcm(*(c.denominator for c in values)), math.gcd(*(c.numerator for c in values)))
    terms = []
    for powers, coefficient in coefficients.items():
        pairs = zip(poly.ring.atoms, powers, strict=True)
        factors = [build.power(name(axis.value), number(int(power))) for axis, power in pairs]
        terms.append(build.mul(number(coefficient * scale), *factors))
    return _Bound(tuple(terms), signs, -constant * scale)


def _comparison(bound: _Bound) -> Node:
    """The negative terms go to the right, as in a <= b + 1."""
    left = [term for term in bound.terms if not build.is_negative(term)]
    right = [build.neg(term) for term in bound.terms if build.is_negative(term)]
    return build.compare(RELATIONS[bound.signs], build.add(*left), build.add(*right, number(bound.end)))
