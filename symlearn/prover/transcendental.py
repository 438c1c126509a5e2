"""exp, log and roots as atoms, written so that exp(a + b) = exp(a) exp(b) and exp(log u) = u hold by algebra."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from symlearn.core import reals
from symlearn.core.deciding import POSITIVE, ZERO, algebraic_number
from symlearn.language.interpreter import Value
from symlearn.language.syntax import Node
from symlearn.prover.terms import Range, Term, fraction, product

if TYPE_CHECKING:
    from symlearn.prover.world import World

ABOVE_ZERO = Range(fmpq(0), None, True)
MAX_POWER = 12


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
                result = (
                    result * ring.atom("exp", terms=(part * (coefficient / power),), bounds=ABOVE_ZERO).term ** power
                )
    if result.constant is None:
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
    return result if term.constant == 1 else result + world.ring.atom("log", terms=(term,)).term


def radical(world: World, term: Term, degree: int) -> Value:
    """The term is positive."""
    if term.constant is not None and not isinstance(exact := reals.radical(term.constant, degree), reals.Real):
        return exact
    atom = world.ring.atom("radical", degree, terms=(term,), bounds=ABOVE_ZERO)
    world.knowledge.lemma(world.ring.poly((atom.term**degree - term).top), ZERO)
    world.lemma(atom.term, POSITIVE)
    return atom.term


def root(world: World, polynomial: Node, rank: int) -> Value:
    value = algebraic_number(polynomial, rank)
    if not isinstance(value, reals.Real):
        return value
    roots = [None, *reals.real_roots(value.minimal_polynomial), None]
    whole, place = value.detail
    bounds = Range(reals.between(roots[place], value), reals.between(value, roots[place + 2]), True, True)
    return world.ring.atom("root", (tuple(map(int, whole.coeffs())), place), bounds=bounds).term
