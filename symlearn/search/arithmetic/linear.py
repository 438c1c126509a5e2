"""Linear reasoning, in which each monomial counts as an unknown of its own.

x y − z > 0 and z − x y ≥ 0 cannot both hold, since their sum would be positive and is identically 0.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flint import fmpq

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.terms import Term, number
from symlearn.search.arithmetic.conditions import Condition, Exponents, Workspace, absurd, connected
from symlearn.search.arithmetic.simplex import vanishing_combination
from symlearn.search.cases.signs import NOT_ZERO
from symlearn.search.proofs import Proof


class Product(NamedTuple):
    """A polynomial that is plainly not negative: a product of inequalities and squares, or an equation's multiple."""

    coefficients: Mapping[Exponents, fmpq]
    factors: tuple[Condition, ...] = ()
    multipliers: tuple[Term, ...] = ()  # its other factors: squares, or whatever multiplies an equation
    strict: bool = False  # it is positive


def _products(space: Workspace, conditions: Sequence[Condition]) -> list[Product]:
    """The conditions as polynomials that are not negative, with the constant 1. An equation gives two."""
    found = [Product({(0,) * len(space.unknowns): fmpq(1)}, strict=True)]
    for condition in conditions:
        if condition.signs != NOT_ZERO:
            found.append(Product(condition.coefficients, (condition,), strict=condition.strict))
        if condition.signs == IS_ZERO:
            opposite = {powers: -value for powers, value in condition.coefficients.items()}
            found.append(Product(opposite, (condition,), (number(-1),)))
    return found


def cancelled(space: Workspace, products: Sequence[Product]) -> Proof | None:
    """FALSE, if a combination of the products that must be positive is identically 0."""
    strict = {index for index, product in enumerate(products) if product.strict}
    weights = vanishing_combination([product.coefficients for product in products], strict, space.spend)
    if weights is None:
        return None
    used = [(weight, products[index]) for index, weight in weights.items()]

    def written(weight: fmpq, product: Product) -> Term:
        return Term("mul", (number(weight), *product.multipliers, *(factor.term for factor in product.factors)))

    premises = [factor for _, product in used for factor in product.factors]
    return absurd(lambda: Term("add", tuple(written(*pair) for pair in used)), premises)


def linear_contradiction(space: Workspace, conditions: Sequence[Condition]) -> Proof | None:
    return cancelled(space, _products(space, conditions))


def is_implied(space: Workspace, inequality: Condition, others: Sequence[Condition]) -> bool:
    """Whether the others imply the inequality linearly. It needs no proof, since it only serves to leave it out."""
    opposite = {powers: -value for powers, value in inequality.coefficients.items()}
    products = [
        *_products(space, connected(others, inequality.degrees)),
        Product(opposite, strict=not inequality.strict),
    ]
    return cancelled(space, products) is not None


def eliminated(space: Workspace, condition: Condition, equation: Condition, slot: int) -> Condition:
    """The condition without an unknown, in which the equation has a constant slope."""
    if slot not in condition.degrees:
        return condition
    poly = space.on_surface(condition.poly, equation.poly, slot)

    def expression() -> Term:
        return condition.term + equation.term * space.ring.term((poly - condition.poly) / equation.poly)

    return space.derived(poly, condition.signs, expression, [condition, equation])
