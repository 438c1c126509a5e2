"""exp, log and roots as atoms, written so that exp(a + b) = exp(a) exp(b) and exp(log u) = u hold by algebra."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from flint import arb, fmpq

from symlearn.core import reals
from symlearn.core.deciding import ZERO, algebraic_number
from symlearn.language.interpreter import Value
from symlearn.language.syntax import Node
from symlearn.prover.terms import Atom, Range, Term, fraction, product

if TYPE_CHECKING:
    from symlearn.prover.world import World

MAX_POWER = 12


def _atom(world: World, kind: str, argument: Term, degree: int | None = None) -> Term:
    """Where the argument is bounded, interval arithmetic bounds the atom."""
    ends = _enclosure(world, argument)
    if kind != "exp":
        ends = [end.log() / (degree or 1) for end in ends]
    low, high = (end if kind == "log" else end.exp() for end in ends)
    above, below = _rounded(high.upper(), up=True), _rounded(low.lower(), up=False)
    below = below if kind == "log" else max(below or fmpq(0), fmpq(0))
    return world.ring.atom(kind, degree, terms=(argument,), bounds=Range(below, above, True, True)).term


def _enclosure(world: World, term: Term) -> list[arb]:
    def of(atom: Atom) -> arb:
        low, high = atom.range[:2]
        return arb("nan") if low is None or high is None else arb(low).union(arb(high))

    top, bottom = (
        raw.leading_coefficient()
        * sum(
            math.prod((of(a) for a, k in powers for _ in range(k)), start=arb(c))
            for c, powers in world.ring.poly(raw).monomials
        )
        for raw in (term.top, term.bottom)
    )
    return [(top / bottom).lower(), (top / bottom).upper()]


def _rounded(end: arb, up: bool) -> fmpq | None:
    """A short rational strictly beyond an end."""
    if not abs(end) < 10**6:
        return None
    mantissa, exponent = end.mid().man_exp()
    scaled = mantissa * fmpq(2) ** int(exponent) * 100 if exponent > -200 else fmpq(0)
    return fmpq(scaled.ceil() + 1 if up else scaled.floor() - 1, 100)


def exp(world: World, term: Term) -> Value:
    ring, result = world.ring, world.ring.term(1)
    whole, rest = divmod(term.top, term.bottom)
    for top, bottom in ((whole, ring.one), (rest, term.bottom)):
        for coefficient, powers in [] if top.is_zero() else ring.poly(top).monomials:
            coefficient, part = coefficient * top.leading_coefficient(), fraction(ring, product(ring, powers), bottom)
            is_log = bottom.is_one() and [(atom.kind, power) for atom, power in powers] == [("log", 1)]
            power = int(coefficient.p) if abs(coefficient.p) <= MAX_POWER else reals.sign(coefficient)
            if is_log and coefficient == power:
                result = result * powers[0][0].terms[0] ** power
            else:
                result = result * _atom(world, "exp", part * (coefficient / power)) ** power
    if len(result.atoms) > 1 or any(atom.kind != "exp" for atom in result.atoms):
        level = max((ring.poly(atom.term.top).level for atom in (*term.atoms, *result.atoms)), default=0)
        world.knowledge.frames[level].exponentials[result.key] = term, result
    return result


def log(world: World, term: Term) -> Value:
    """The term is positive."""
    result: Value = 0
    for raw, way in ((term.top, 1), (term.bottom, -1)):
        for factor, power in world.ring.factors(raw)[1]:
            atom = next(iter(factor.atoms))
            if atom.kind == "exp" and factor.raw == atom.term.top:
                result, term = result + way * power * atom.terms[0], term * atom.term ** (-way * power)
    return result if term.constant == 1 else result + _atom(world, "log", term)


def radical(world: World, term: Term, degree: int) -> Value:
    """The term is positive."""
    if term.constant is not None and not isinstance(exact := reals.radical(term.constant, degree), reals.Real):
        return exact
    value = _atom(world, "radical", term, degree)
    world.knowledge.lemma(world.ring.poly((value**degree - term).top), ZERO)
    return value


def root(world: World, polynomial: Node, rank: int) -> Value:
    value = algebraic_number(polynomial, rank)
    if not isinstance(value, reals.Real):
        return value
    roots = [None, *reals.real_roots(value.minimal_polynomial), None]
    whole, place = value.detail
    bounds = Range(reals.between(roots[place], value), reals.between(value, roots[place + 2]), True, True)
    return world.ring.atom("root", (tuple(map(int, whole.coeffs())), place), bounds=bounds).term
