"""Gaussian elimination among the equations of a case, whose coefficients may be polynomials."""

from typing import NamedTuple

from flint import fmpq_mpoly

from symlearn.core.deciding import ZERO
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import Term
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Poly
from symlearn.search.cases.signs import Literal, Signed, concluded, constant, plus, times

MAX_TERMS = 400  # a polynomial that has grown to this is reduced no further


class Row(NamedTuple):
    pivot: Term  # the atom that the equation gives
    zero: Poly


class Reduction(NamedTuple):
    """rest = multiplier × a polynomial + multiples of polynomials that are 0."""

    rest: fmpq_mpoly
    multiplier: fmpq_mpoly
    multiple: Signed  # the first term on the right
    zeros: list[Signed]  # the others


def eliminate(case: Case, known: int) -> None:
    """Raises `Impossible` where the equations make a polynomial 0 that one of the first `known` facts says is not."""
    rows: list[Row] = []
    for zero in list(case.zeros):
        reduction = _reduced(case, zero, rows)
        if reduction.rest.is_constant():
            continue
        poly = case.ring.poly(reduction.rest)
        if poly is not zero:
            scale = constant(1 / reduction.rest.leading_coefficient())
            case.narrow(poly, ZERO, concluded(poly, times(plus(reduction.multiple, *reduction.zeros), scale)))
        pivots = [atom for atom in poly.atoms if _is_pivot(case, poly, atom)]
        if pivots:
            rows.append(Row(pivots[0], poly))
    for poly, signs, _ in case.literals[:known]:
        if 0 in signs:
            continue
        reduction = _reduced(case, poly, rows)
        if reduction.rest.is_zero():  # so poly = −(the multiples of zeros) / multiplier, which is 0
            inverse = case.ratio_signs(Ratio(-case.ring.one, reduction.multiplier))
            case.note(Literal(poly, ZERO, concluded(poly, times(plus(*reduction.zeros), inverse))))


def _is_pivot(case: Case, poly: Poly, atom: Term) -> bool:
    """Whether the equation can be solved for the atom: it is linear in it, with a coefficient that is not 0."""
    if atom.op not in ("apply", "sum") or poly.degrees[atom] != 1:
        return False
    _, slope = case.ring.coefficients(poly.raw, atom)
    return 0 not in case.ratio_signs(Ratio(slope, case.ring.one)).signs


def _reduced(case: Case, poly: Poly, rows: list[Row]) -> Reduction:
    """Removes each row's pivot from a polynomial that is linear in it."""
    rest = poly.raw
    multiples = [(case.ring.one, poly)]  # rest is always the sum of these products
    for pivot, zero in rows:
        if len(rest) >= MAX_TERMS:
            break
        parts = case.ring.coefficients(rest, pivot)
        if len(parts) != 2:  # it is not of degree 1 in the pivot
            continue
        _, slope = parts
        _, lead = case.ring.coefficients(zero.raw, pivot)
        rest = rest * lead - slope * zero.raw
        multiples = [*((factor * lead, each) for factor, each in multiples), (-slope, zero)]
    multiplier, _ = multiples[0]
    multiple, *zeros = (times(case.unsigned(factor), case.stated(each)) for factor, each in multiples)
    return Reduction(rest, multiplier, multiple, zeros)
