"""Lays out the polynomials of `algebra` as a person would: factored, and with each factor as short as it can be."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator

from flint import fmpq, fmpq_mpoly

from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import ANY, Signs
from symlearn.language import build
from symlearn.language.syntax import SIGNS, Node, number
from symlearn.prover.reporting.explaining.algebra import Algebra, monomials, order_in_a_product, places, rational

MOST_COLLECTED = 40  # terms
Factor = tuple[fmpq_mpoly, int]  # with its power, which is negative below the bar


def factored(value: Ratio) -> tuple[fmpq, list[Factor]]:
    """The constant and the factors. Each has whole coefficients, and a positive constant term if it has one."""
    if value.top.is_constant() and value.bottom.is_one():
        return (fmpq(0) if value.top.is_zero() else value.top.leading_coefficient()), []
    (above, top), (below, bottom) = value.top.factor(), value.bottom.factor()
    constant, found = above / below, []
    for poly, power in (*top, *((poly, -power) for poly, power in bottom)):
        terms = monomials(poly)
        scale = fmpq(
            math.lcm(*(int(each.q) for each in terms.values())), math.gcd(*(int(each.p) for each in terms.values()))
        )
        if terms.get((), 0) < 0:
            scale = -scale
        constant /= scale ** int(power)
        found.append((poly * scale, int(power)))
    return constant, found


def product(constant: fmpq, factors: Iterable[tuple[Node, int]]) -> Node:
    ordered = sorted(factors, key=lambda factor: order_in_a_product(factor[0]))
    above = [build.power(node, number(power)) for node, power in ordered if power > 0]
    below = [build.power(node, number(-power)) for node, power in ordered if power < 0]
    return build.div(build.mul(rational(constant), *above), build.mul(*below))


def written(
    algebra: Algebra, value: Ratio, collecting: bool = True, signs: Callable[[fmpq_mpoly], Signs] = lambda poly: ANY
) -> Node:
    """A product of factors. One of known sign is made positive, and any other difference takes over a minus sign."""
    constant, factors = factored(value)
    for place, (poly, power) in enumerate(factors):
        if len(poly) > 1 and signs(poly) in (SIGNS["<"], SIGNS["<="]):
            constant, factors[place] = constant * (-1) ** abs(power), (-poly, power)
    for place, (poly, power) in enumerate(factors):
        terms = monomials(poly)
        if constant < 0 and power % 2 and () not in terms and min(terms.values()) < 0 and signs(poly) >= {-1, 1}:
            constant, factors[place] = -constant, (-poly, power)
    forms = [(forms_of(algebra, poly)[0] if collecting else algebra.multiplied_out(poly), m) for poly, m in factors]
    return product(*_without_needless_minus(constant, forms))


def _without_needless_minus(constant: fmpq, forms: list[tuple[Node, int]]) -> tuple[fmpq, list[tuple[Node, int]]]:
    """Writes (b − a) / (c + d) for (a − b) / (−c − d). The sign of c or d need not be known."""
    minuses = {
        place: {*map(build.is_negative, form.args)}
        for place, (form, power) in enumerate(forms)
        if form.op == "add" and power % 2
    }
    negative = [place for place, found in minuses.items() if found == {True}]
    differences = [place for place, found in minuses.items() if found == {True, False}]
    turned = negative + differences[: len(negative) % 2]
    forms = [(build.neg(form) if place in turned else form, power) for place, (form, power) in enumerate(forms)]
    return constant * (-1) ** len(turned), forms


def forms_of(algebra: Algebra, poly: fmpq_mpoly) -> list[Node]:
    """Ways to write one factor as a sum, the shortest first."""
    if str(poly) in algebra.written:
        return algebra.written[str(poly)]
    forms = [algebra.multiplied_out(poly)]
    if 2 < len(poly) <= MOST_COLLECTED and poly.total_degree() > 1:
        for groups in _groupings(algebra, poly):
            parts = (written(algebra, Ratio(group, algebra.one), collecting=False) for group in groups)
            forms.append(build.add(*parts))
    return algebra.written.setdefault(str(poly), sorted(dict.fromkeys(forms), key=build.size))


def _groupings(algebra: Algebra, poly: fmpq_mpoly) -> Iterator[list[fmpq_mpoly]]:
    """The terms without an atom, and those with it, for each atom in turn. Then the constant, and all the rest."""
    for place in places(poly):
        without = poly.subs({place: 0})
        yield [without, poly - without]
    if constant := monomials(poly).get(()):
        yield [algebra.one * constant, poly - constant]
