"""Certified bounds on a term from the ranges of its atoms."""

import math

from flint import arb, fmpq

from symlearn.prover.terms import Atom, Range, Term


def enclosure(term: Term) -> tuple[arb, arb]:
    """The two ends, which are not numbers where an atom is unbounded or a divisor may be zero."""

    def of(atom: Atom) -> arb:
        low, high = atom.range[:2]
        return arb("nan") if low is None or high is None else arb(low).union(arb(high))

    def monomial(c: fmpq, powers: list[tuple[Atom, int]]) -> arb:
        return math.prod((of(atom) for atom, power in powers for _ in range(power)), start=arb(c))

    top, bottom = (
        raw.leading_coefficient() * sum(monomial(*part) for part in term.ring.poly(raw).monomials)
        for raw in (term.top, term.bottom)
    )
    return (top / bottom).lower(), (top / bottom).upper()


def around(low: arb, high: arb) -> Range:
    """An open range with short rational ends."""
    return Range(_beyond(low.lower(), -1), _beyond(high.upper(), 1), True, True)


def _beyond(end: arb, way: int) -> fmpq | None:
    if not abs(end) < 10**6:
        return None
    mantissa, exponent = end.mid().man_exp()
    hundredths = way * 100 * mantissa * fmpq(2) ** int(exponent) if exponent > -200 else fmpq(1)
    return fmpq(way * (hundredths.ceil() + 1), 100)
