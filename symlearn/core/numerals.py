"""Writes exact numbers in the formula language, in the first of these ways that applies.

as a rational                    3/2
by square roots                  sqrt(5 + 2 * sqrt(6)), for √2 + √3
as a root of a polynomial        root(t^5 - t - 1, 1), if it was made from such a root
as the operations that made it   exp(1/2)
"""

from fractions import Fraction

from flint import fmpq, fmpq_poly

from symlearn.core.reals import Number, Real, fraction, minimal_polynomial, real_roots, sign, simplest
from symlearn.language import build
from symlearn.language.syntax import Node, number

PRIME_BITS = 15  # the squares of primes up to this size are taken out of a square root


def formula(value: Number) -> Node:
    """The number in the formula language."""
    value = simplest(value)
    if not isinstance(value, Real):
        return number(fraction(value))
    polynomial = minimal_polynomial(value)
    if polynomial is None:
        return _written_out(value)
    centre = _centre_of_symmetry(polynomial)
    if centre is not None:
        # The number is centre ± √(offset²), and that square has a minimal polynomial of half the degree.
        offset = value - centre
        return build.add(formula(centre), build.mul(number(sign(offset)), _square_root(offset * offset)))
    if any(leaf.op == "root" for leaf in value.leaves):
        return _as_root(value, polynomial)
    return _written_out(value)


def _centre_of_symmetry(polynomial: fmpq_poly) -> fmpq | None:
    """The c for which the polynomial has only even powers of t − c, if there is one. Every quadratic has one."""
    degree = polynomial.degree()
    mean_of_roots = -polynomial[degree - 1] / polynomial[degree] / degree
    centred = polynomial(fmpq_poly([mean_of_roots, 1]))
    odd_coefficients = centred.coeffs()[1::2]
    return None if any(odd_coefficients) else mean_of_roots


def _as_root(value: Real, polynomial: fmpq_poly) -> Node:
    """The number as root(polynomial, rank). The formula language counts the real roots from 1 upwards."""
    sides = [sign(value - root) for root in real_roots(polynomial)]
    coefficients = [int(coefficient) for coefficient in polynomial.numer().coeffs()]
    return Node("root", (build.polynomial(coefficients, "t"),), sides.index(0) + 1)


def _square_root(square: Number) -> Node:
    """A rational's root is written as a multiple of that of a whole number, with small squares taken out."""
    square = simplest(square)
    if isinstance(square, Real):
        return build.call("sqrt", formula(square))
    top, bottom = fmpq(square).p, fmpq(square).q
    outside, inside = 1 / fmpq(bottom), top * bottom  # √(p/q) = (1/q) √(pq)
    for prime, count in inside.factor_smooth(PRIME_BITS):
        taken_out = prime ** (count // 2)
        outside *= taken_out
        inside //= taken_out**2
    return build.mul(number(fraction(outside)), build.call("sqrt", number(int(inside))))


def _written_out(value: Real) -> Node:
    """The number as the operations that made it."""
    parts = [_written_out(arg) if _has_operands(arg) else formula(arg) for arg in value.args]
    match value.op:
        case "add":
            return build.add(*parts)
        case "mul":
            return build.mul(*parts)
        case "inverse":
            return build.div(number(1), parts[0])
        case "radical":
            return build.power(parts[0], number(Fraction(1, value.detail)))
    return build.call(value.op, *parts)


def _has_operands(value: Number) -> bool:
    return isinstance(value, Real) and value.op != "root"
