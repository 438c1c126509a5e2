"""Gaussian elimination among the equations of a case, whose coefficients may be polynomials."""

from flint import fmpq_mpoly

from symlearn.core.deciding import ZERO
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import Term
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Poly
from symlearn.search.cases.signs import Literal, Signed, concluded, constant, plus, times

MAX_TERMS = 400
Row = tuple[Term, Poly]  # an equation, and the atom that it gives


def eliminate(case: Case, known: int) -> None:
    """Raises `Impossible` where the equations make a polynomial 0 that one of the first `known` facts says is not."""
    rows: list[Row] = []
    for zero in list(case.zeros):
        rest, _, taken = _reduced(case, zero, rows)
        if not rest.is_constant():
            poly = case.ring.poly(rest)
            if poly is not zero:
                found = times(plus(*taken), constant(1 / rest.leading_coefficient()))
                case.narrow(poly, ZERO, concluded(poly, found))
            rows += [(atom, poly) for atom in poly.atoms if _is_pivot(case, poly, atom)][:1]
    for poly, signs, _ in case.literals[:known]:
        if 0 not in signs:
            rest, multiplier, (_, *taken) = _reduced(case, poly, rows)
            if rest.is_zero():
                inverse = case.ratio_signs(Ratio(-case.ring.one, multiplier))
                case.note(Literal(poly, ZERO, concluded(poly, times(plus(*taken), inverse))))


def _is_pivot(case: Case, poly: Poly, atom: Term) -> bool:
    if atom.op not in ("apply", "sum") or poly.degrees[atom] != 1:
        return False
    return 0 not in case.ratio_signs(Ratio(case.ring.coefficients(poly.raw, atom)[1], case.ring.one)).signs


def _reduced(case: Case, poly: Poly, rows: list[Row]) -> tuple[fmpq_mpoly, fmpq_mpoly, list[Signed]]:
    """A rest that has none of the rows' atoms, and a multiplier; and the rest as that multiple plus multiples of 0."""
    rest, multiples = poly.raw, [(case.ring.one, poly)]
    for atom, row in rows:
        if len(rest) < MAX_TERMS and len(parts := case.ring.coefficients(rest, atom)) == 2:
            lead = case.ring.coefficients(row.raw, atom)[1]
            rest = rest * lead - parts[1] * row.raw
            multiples = [*((factor * lead, each) for factor, each in multiples), (-parts[1], row)]
    return rest, multiples[0][0], [times(case.unsigned(factor), case.stated(each)) for factor, each in multiples]
