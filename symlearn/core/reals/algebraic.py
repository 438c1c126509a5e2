"""Minimal polynomials. That of a number has rational coefficients, is irreducible, and has the number as a root.

It is found from those of the operands. Take t = a × b, with a = √2 and b = √8. Eliminating a and b from

    t − a b = 0,    a² − 2 = 0,    b² − 8 = 0

leaves (t − 4)² (t + 4)² = 0. An interval around t rules out the factor t + 4. So the minimal polynomial is t − 4, which
proves that t is exactly 4.
"""

import math
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from flint import ctx, fmpq_mpoly_ctx, fmpq_poly

from symlearn.core.reals.arithmetic import Number, Real, total
from symlearn.core.reals.balls import PRECISIONS, ball

MAX_DEGREE = 64
MAX_TERMS = 40  # of a sum

_known: WeakKeyDictionary[Real, fmpq_poly | None] = WeakKeyDictionary()


def minimal_polynomial(value: Number) -> fmpq_poly | None:
    """None where the number is not known to be algebraic, or the degree may be too high."""
    if not isinstance(value, Real):
        return fmpq_poly([-value, 1])
    if value not in _known:
        _known[value] = _from_operands(value)
    return _known[value]


def _from_operands(value: Real) -> fmpq_poly | None:
    if value.op == "root":
        return fmpq_poly(value.detail.polynomial)
    if any(leaf.op in ("exp", "log") for leaf in value.leaves) or len(value.args) > MAX_TERMS:
        return None
    operands = value.args
    if len(operands) > 2:  # a long sum is its first term plus the rest
        operands = (operands[0], total(operands[1:]))
    of_operands = [polynomial for polynomial in map(minimal_polynomial, operands) if polynomial is not None]
    if len(of_operands) < len(operands):
        return None
    degree = math.prod(polynomial.degree() for polynomial in of_operands)
    if value.op == "radical":
        degree *= value.detail
    if degree > MAX_DEGREE:
        return None
    return _vanishing_factor(_vanishing_polynomial(value, of_operands), value)


def _vanishing_polynomial(value: Real, of_operands: Sequence[fmpq_poly]) -> fmpq_poly:
    """A polynomial that has the number t as a root, from the minimal polynomials of its operands a and b.

    A resultant vanishes wherever two polynomials have a common root, so each one eliminates an operand.
    """
    t, a, b = fmpq_mpoly_ctx.get(("t", "a", "b"), "lex").gens()
    if value.op == "radical":
        relation = t**value.detail - a
    else:
        relation = {"add": t - a - b, "mul": t - a * b, "inverse": t * a - 1}[value.op]
    for operand, polynomial in zip((a, b), of_operands, strict=False):  # there may be no b
        in_operand = sum(coefficient * operand**power for power, coefficient in enumerate(polynomial.coeffs()))
        relation = relation.resultant(in_operand, str(operand))
    coefficients = relation.to_dict()  # by the powers of t, a and b
    return fmpq_poly([coefficients.get((power, 0, 0), 0) for power in range(relation.total_degree() + 1)])


def _vanishing_factor(polynomial: fmpq_poly, root: Real) -> fmpq_poly | None:
    """The irreducible factor that has this root. Just one has, so it is the last that intervals cannot rule out."""
    _constant, factors = polynomial.factor()
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            possible = [factor for factor, _ in factors if 0 in factor.numer()(ball(root, precision))]
        if len(possible) == 1:
            return possible[0]
    return None
