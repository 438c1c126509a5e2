"""Splits a term into what depends on a loop's variable and what does not."""

from flint import fmpq_mpoly

from symlearn.prover.terms import Atom, Poly, Term, fraction, product


def divided(raw: fmpq_mpoly, divisor: Poly, key: str) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    """Quotient and remainder in one atom of the loop variable, if the divisor is monic in one; else (0, raw)."""
    quotient = raw * 0
    for atom in sorted((a for a in divisor.atoms if key in a.depends), key=lambda a: (a.kind, str(a.name))):
        degree, lead = divisor.degrees[atom], coefficient_of(divisor.raw, atom, divisor.degrees[atom])
        if lead.is_constant():
            while (power := int(raw.degrees()[atom.slot])) >= degree:
                step = coefficient_of(raw, atom, power) * atom.term.top ** (power - degree) / lead
                quotient, raw = quotient + step, raw - step * divisor.raw
            break
    return quotient, raw


def coefficient_of(raw: fmpq_mpoly, atom: Atom, degree: int) -> fmpq_mpoly:
    """The leading coefficient of a polynomial that has this degree in an atom."""
    for power in range(1, degree + 1):
        raw = raw.derivative(atom.slot) / power
    return raw


def _split_bottom(term: Term, key: str) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    inside = term.ring.one
    for factor, power in term.ring.factors(term.bottom)[1]:
        if key in factor.depends:
            inside = inside * factor.raw**power
    return inside, term.bottom / inside


def proper_parts(term: Term, key: str) -> list[Term]:
    """The term as a polynomial in the loop variable plus a proper fraction, so that equal sums look alike."""
    inside, outside = _split_bottom(term, key)
    if inside.is_constant():
        return [term]
    quotient, rest = divided(term.top, term.ring.poly(inside), key)
    return [fraction(term.ring, quotient, outside), fraction(term.ring, rest, term.bottom)]


def separate(term: Term, key: str) -> list[tuple[Term, Term]]:
    """The term as Σ coefficient × piece, where only the pieces depend on the loop variable."""
    ring = term.ring
    if term.top.is_zero():
        return []
    (inside, outside), lead = _split_bottom(term, key), term.top.leading_coefficient()
    groups: dict[tuple[tuple[Atom, int], ...], fmpq_mpoly] = {}
    for coefficient, powers in ring.poly(term.top).monomials:
        varying = tuple(pair for pair in powers if key in pair[0].depends)
        fixed = product(ring, [pair for pair in powers if key not in pair[0].depends]) * (coefficient * lead)
        groups[varying] = groups.get(varying, 0) + fixed
    return [
        (fraction(ring, fixed, outside), fraction(ring, product(ring, list(varying)), inside))
        for varying, fixed in groups.items()
    ]
