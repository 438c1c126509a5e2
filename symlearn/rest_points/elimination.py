"""The solutions of polynomial equations that have finitely many, inside a face of the simplex.

A resultant is 0 wherever two polynomials are, so resultants give each variable a polynomial of its own, whose roots
include its value in every solution. Each combination of those roots is then tried.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sympy as sp
from flint import acb_poly, fmpq_poly, fmpz_poly

from symlearn.language.interpreter import Value
from symlearn.rest_points.points import BALLS
from symlearn.rest_points.rings import Polynomial, Ring, Unsolved, value_at, variables
from symlearn.rest_points.symbolic import expression

MOST_DEGREE = {1: 300, 2: 40, 3: 16}  # of a resultant, by the number of its variables
MOST_COMBINATIONS = 20_000
WRITTEN_DEGREE = 12  # a root of a higher degree is given in decimals


class Root(NamedTuple):
    value: Value  # a rational or an interval
    exact: sp.Expr | None


def solutions(ring: Ring, equations: Sequence[Polynomial]) -> Iterator[dict[int, Root]]:
    """The value of each variable of the equations, in each solution. Raises `Unsolved` if it cannot list them."""
    free = [place for place in variables(*equations) if place not in ring.constants]
    candidates = []
    for place in free:
        if any(map(ring.has_atoms, equations)):
            candidates.append(_roots_with_constants(ring, equations, place))
        else:
            candidates.append(list(_roots(_eliminant(ring, equations, place), place)))
        if not candidates[-1]:
            return
    if math.prod(map(len, candidates)) > MOST_COMBINATIONS:
        raise Unsolved
    for roots in itertools.product(*candidates):
        values = ring.constants | {place: root.value for place, root in zip(free, roots, strict=True)}
        if not any(BALLS.sign(value_at(equation, values)) for equation in equations):
            yield dict(zip(free, roots, strict=True))


def _roots_with_constants(ring: Ring, equations: Sequence[Polynomial], place: int) -> list[Root]:
    """Where coefficients are not rational, there must be an equation in this share alone, with no repeated root."""
    for equation in equations:
        if place < ring.size and set(variables(equation)) - set(ring.constants) == {place}:
            by_power = {int(powers[place]): value for powers, value in ring.coefficients(equation).items()}
            dense = [by_power.get(power, 0) for power in range(min(by_power), max(by_power) + 1)]
            try:
                roots = acb_poly(dense).roots(tol=1e-70)
            except ValueError:
                continue
            real = [root.real for root in roots if 0 in root.imag]
            if any(0 in value or 1 in value for value in real):  # it may be inside the face, as exp(−1000) is
                raise Unsolved
            return [Root(value, None) for value in real if 0 < value < 1]
    raise Unsolved


def _eliminant(ring: Ring, equations: Sequence[Polynomial], kept: int) -> Polynomial:
    """A polynomial in one variable that is 0 in every solution."""
    while others := [place for place in variables(*equations) if place != kept]:
        place = min(others, key=lambda other: max(equation.degrees()[other] for equation in equations))
        having = [equation for equation in equations if equation.degrees()[place]]
        pivot, *rest = sorted(having, key=lambda equation: (equation.degrees()[place], len(equation)))
        without = [equation for equation in equations if not equation.degrees()[place]]
        resultants = [_resultant(ring, pivot, other, place) for other in rest]
        equations = without + [resultant for resultant in resultants if not resultant.is_zero()]
        if any(equation.is_constant() for equation in equations):
            return ring.one
    if not equations:
        raise Unsolved
    common, *rest = equations
    for equation in rest:
        common = common.gcd(equation)
    return common


def _resultant(ring: Ring, first: Polynomial, second: Polynomial, place: int) -> Polynomial:
    """Without the factors that are repeated, or are not 0 inside the face."""
    low, high = first.degrees()[place], second.degrees()[place]
    degree = low * second.total_degree() + high * first.total_degree() - low * high
    if degree > MOST_DEGREE.get(max(1, len(variables(first, second)) - 1), 6):
        raise Unsolved
    resultant = first.resultant(second, place)
    if len(variables(resultant)) < 2:
        return resultant
    return math.prod(ring.may_vanish(resultant, ring.shares), start=ring.one)


def _roots(polynomial: Polynomial, place: int) -> Iterator[Root]:
    """Those strictly between 0 and 1."""
    coefficients = {int(powers[place]): coefficient for powers, coefficient in polynomial.terms()}
    dense = fmpq_poly([coefficients.get(power, 0) for power in range(max(coefficients) + 1)])
    for factor, _ in dense.numer().factor()[1]:
        for root in real_roots(factor):
            if 0 < root.value < 1:
                yield root


def real_roots(irreducible: fmpz_poly) -> list[Root]:
    degree, coefficients = irreducible.degree(), [int(each) for each in irreducible.coeffs()]
    if degree == 1:
        value = fmpq_poly(irreducible).roots()[0][0]
        return [Root(value, expression(value))]
    values = sorted(root.real for root, _ in irreducible.complex_roots() if root.imag.is_zero())
    if degree == 2 and (radicals := quadratic_roots(*coefficients)):
        return [Root(*pair) for pair in zip(values, radicals, strict=False)]
    written = sp.Add(*(coefficient * sp.Symbol("t") ** power for power, coefficient in enumerate(coefficients)))
    return [
        Root(value, sp.Function("root")(written, rank) if degree <= WRITTEN_DEGREE else None)
        for rank, value in enumerate(values, 1)
    ]


def quadratic_roots(constant: Value, linear: Value, leading: Value) -> list[sp.Expr]:
    """The smaller first, if they are real. There are none if SymPy cannot write them."""
    centre = -expression(linear) / (2 * expression(leading))
    try:
        reach = sp.sqrt(sp.expand(centre**2 - expression(constant) / expression(leading)))
    except ValueError:  # SymPy 1.14 raises it for some products of two large numbers that are close together
        return []
    return [centre - reach, centre + reach]
