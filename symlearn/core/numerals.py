"""Writes exact numbers in the formula language."""

from fractions import Fraction

from flint import fmpq, fmpq_poly

from symlearn.core.reals import Number, Real, fraction, minimal_polynomial, real_roots, sign, simplest
from symlearn.language import build
from symlearn.language.syntax import Node, number


def formula(value: Number) -> Node:
    """The number in the formula language: by square roots where possible."""
    value = simplest(value)
    if not isinstance(value, Real):
        return number(fraction(value))
    polynomial = minimal_polynomial(value)
    if polynomial is None:
        return _written_out(value)
    degree = polynomial.degree()
    centre = -polynomial[degree - 1] / polynomial[degree] / degree  # the mean of its roots
    odd_coefficients = polynomial(fmpq_poly([centre, 1])).coeffs()[1::2]
    if not any(odd_coefficients):  # then the square of the distance from the centre has half the degree
        shifted = value - centre
        return build.add(formula(centre), build.mul(number(sign(shifted)), _square_root(shifted * shifted)))
    if any(leaf.op == "root" for leaf in value.leaves):
        rank = [sign(value - root) for root in real_roots(polynomial)].index(0) + 1
        return Node("root", (build.polynomial([int(c) for c in polynomial.numer().coeffs()], "t"),), rank)
    return _written_out(value)


def _square_root(square: Number) -> Node:
    """A rational's root is written as a multiple of that of a whole number, with small squares taken out."""
    square = simplest(square)
    if isinstance(square, Real):
        return build.call("sqrt", formula(square))
    top, bottom = fmpq(square).p, fmpq(square).q
    outside, inside = 1 / fmpq(bottom), top * bottom  # √(p/q) = (1/q) √(pq)
    for prime, count in inside.factor_smooth(15):
        taken_out = prime ** (count // 2)
        outside *= taken_out
        inside //= taken_out**2
    return build.mul(number(fraction(outside)), build.call("sqrt", number(int(inside))))


def _written_out(value: Real) -> Node:
    """The number as the operations that made it."""
    parts = [formula(a) if not isinstance(a, Real) or a.op == "root" else _written_out(a) for a in value.args]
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
