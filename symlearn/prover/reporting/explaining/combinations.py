"""Writes a polynomial as a sum of products of facts, with positive weights: 1 − a x = (1 − a) + a (1 − x).

That is a certificate in the manner of Handelman. The weights come from linear programming, and products of few facts
are tried first, since they are the easier to read.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from flint import fmpq, fmpq_mpoly

from symlearn.language.syntax import Node
from symlearn.prover.reporting.explaining.algebra import Powers, monomials, places
from symlearn.records.steps import Deduction
from symlearn.search.arithmetic.simplex import vanishing_combination

MOST_PRODUCTS, MOST_FACTORS, MOST_SUMMANDS = 400, 4, 7
MOST_FURTHER = 2  # atoms that the goal lacks
Spend = Callable[[int], None]


@dataclass(frozen=True, eq=False)
class Fact:
    """That a polynomial is not negative, or is positive."""

    poly: fmpq_mpoly
    is_strict: bool
    written: Node
    ground: Deduction | None  # None where it is plain from how it is written, as a square is

    @cached_property
    def terms(self) -> dict[Powers, fmpq]:
        return monomials(self.poly)

    @cached_property
    def atoms(self) -> frozenset[int]:
        return frozenset(places(self.poly))


Product = tuple[Fact, ...]
Combination = list[tuple[fmpq, Product]]


def is_strict(product: Product) -> bool:
    return all(fact.is_strict for fact in product)


def linear(goal: fmpq_mpoly, facts: Sequence[Fact], strict: bool, spend: Spend) -> Combination | None:
    """A combination of single facts. One fact is enough for most, and is then the one to cite."""
    terms = monomials(goal)
    for fact in facts:
        if fact.terms.keys() == terms.keys() and (fact.is_strict or not strict):
            weight = goal.leading_coefficient() / fact.poly.leading_coefficient()
            if weight > 0 and fact.poly * weight == goal:
                return [(weight, (fact,))]

    def by(usable: Sequence[Fact]) -> Combination | None:
        return _solved(terms, {(): {(): fmpq(1)}, **{(fact,): fact.terms for fact in usable}}, strict, spend)

    found, atoms = by(facts), {*places(goal)}
    if found and any(not fact.atoms <= atoms for _, product in found for fact in product):
        return by([fact for fact in facts if fact.atoms <= atoms]) or found  # a ≤ 1 is no reason for l > 0
    return found


def of_products(goal: fmpq_mpoly, facts: Sequence[Fact], strict: bool, spend: Spend) -> Combination | None:
    """A short combination of products, none of which has a higher degree in any atom than the goal has.

    Failing that, a known product may bring in its further atoms: with a (h − l) ≤ 1 and x ≥ l,

        1 − a (h − x) = (1 − a (h − l)) + a (x − l)
    """
    atoms = {*places(goal)}
    beyond = [fact.atoms - atoms for fact in facts if fact.poly.total_degree() > 1 and fact.atoms & atoms]
    for further in dict.fromkeys([frozenset[int](), *(each for each in beyond if len(each) <= MOST_FURTHER)]):
        usable = [fact for fact in facts if fact.atoms <= atoms | further]
        if found := _of_these(goal, usable, strict, spend):
            return found
    return None


def _of_these(goal: fmpq_mpoly, facts: Sequence[Fact], strict: bool, spend: Spend) -> Combination | None:
    terms = monomials(goal)
    columns: dict[Product, dict[Powers, fmpq]] = {(): {(): fmpq(1)}}
    for level in _products(goal, facts):
        spend(20 * len(level))
        columns |= {product: monomials(poly) for product, poly in level.items()}
        if found := _solved(terms, columns, strict, spend):
            found = _shortened(found, terms, columns, strict, spend)
            return found if len(found) <= MOST_SUMMANDS else None
    return None


def _products(goal: fmpq_mpoly, facts: Sequence[Fact]) -> Iterator[dict[Product, fmpq_mpoly]]:
    """The products of one fact, then those of two, and so on."""
    limits = [(place, goal.degrees()[place]) for place in places(goal)]
    level: dict[Product, fmpq_mpoly] = {(): goal**0}
    for _ in range(min(goal.total_degree(), MOST_FACTORS)):
        longer = {}
        for product, poly in level.items():
            for fact in facts[facts.index(product[-1]) if product else 0 :]:
                candidate = poly * fact.poly
                degrees = candidate.degrees()
                if candidate.total_degree() <= goal.total_degree() and all(degrees[k] <= most for k, most in limits):
                    longer[*product, fact] = candidate
        if not 0 < len(longer) <= MOST_PRODUCTS:
            return
        yield (level := longer)


def _solved(
    goal: dict[Powers, fmpq], columns: dict[Product, dict[Powers, fmpq]], strict: bool, spend: Spend
) -> Combination | None:
    """Weights ≥ 0 under which the products add up to the goal. `columns` has each product multiplied out.

    The simplex method solves −w₀ goal + Σ wₖ productₖ = 0, and the answer is divided by w₀. It is asked for w₀ > 0, or
    with `strict` for some weight on a positive product. The empty product is the constant 1, which counts as one.
    """
    products = list(columns)
    vectors = [{powers: -scale for powers, scale in goal.items()}, *columns.values()]
    wanted = {place for place, product in enumerate(products, 1) if is_strict(product)} if strict else {0}
    weights = vanishing_combination(vectors, wanted, spend)
    if not weights or not weights.get(0):
        return None
    return [(weight / weights[0], products[place - 1]) for place, weight in sorted(weights.items()) if place and weight]


def _shortened(
    found: Combination, goal: dict[Powers, fmpq], columns: dict[Product, dict[Powers, fmpq]], strict: bool, spend: Spend
) -> Combination:
    """Tries to do without each of the first few products in turn."""
    for _, product in itertools.islice(found, MOST_SUMMANDS if len(found) > 2 else 0):
        fewer = {other: terms for other, terms in columns.items() if other != product}
        other = _solved(goal, fewer, strict, spend)
        if other and len(other) <= len(found):
            found, columns = other, fewer
    return found
