"""exp, log and roots as atoms, written so that exp(a + b) = exp(a) exp(b) and exp(log u) = u hold by algebra."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from flint import fmpq

from symlearn.core import reals
from symlearn.core.deciding import NOT_NEGATIVE, ZERO, algebraic_number
from symlearn.language.interpreter import Value
from symlearn.language.syntax import Node
from symlearn.prover.intervals import around, enclosure
from symlearn.prover.terms import Atom, Range, Term, fraction, product

if TYPE_CHECKING:
    from symlearn.prover.world import World

MAX_POWER = 12


def _atom(world: World, kind: str, argument: Term, degree: int | None = None) -> Term:
    """Where the argument is bounded, interval arithmetic bounds the atom."""
    low, high = (end if kind == "exp" else end.log() / (degree or 1) for end in enclosure(argument))
    bounds = around(low, high) if kind == "log" else around(low.exp(), high.exp())
    if kind != "log" and (bounds.low is None or bounds.low < 0):
        bounds = bounds._replace(low=fmpq(0))
    return world.ring.atom(kind, degree, terms=(argument,), bounds=bounds).term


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
    is_power = max(result.top.total_degree(), result.bottom.total_degree()) > 1
    if is_power or len(result.atoms) > 1 or any(atom.kind != "exp" for atom in result.atoms):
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


def magnitude(world: World, term: Term) -> Term:
    low, high = enclosure(term)
    size = world.ring.atom("abs", terms=(term,), bounds=Range(fmpq(0), around(low, high.max(-low)).high)).term
    world.lemma(size - term, NOT_NEGATIVE)
    world.lemma(size + term, NOT_NEGATIVE)
    return size


def without_powers_of_roots(term: Term) -> Term:
    """√u × √u as u. Only for a value worked out on the current branch, where every such u is positive."""
    ring = term.ring
    if not ring.has_radicals or term.top.is_zero():
        return term
    polys = [ring.poly(raw) for raw in (term.top, term.bottom)]
    if not any(atom.kind == "radical" and power >= atom.name for poly in polys for atom, power in poly.degrees.items()):
        return term

    def raised(atom: Atom, power: int) -> Term:
        whole, rest = divmod(power, atom.name) if atom.kind == "radical" else (0, power)
        return atom.term**rest * atom.terms[0] ** whole if whole else atom.term**power

    top, bottom = (
        ring.term(sum(math.prod(itertools.starmap(raised, powers), start=c) for c, powers in poly.monomials))
        for poly in polys
    )
    found = without_powers_of_roots(top * term.top.leading_coefficient() / bottom)
    return Term(ring, found.top, found.bottom, term.source)


def inverted(world: World, model: Mapping[str, reals.Number]) -> list[dict[str, reals.Number]]:
    """The model with its variables moved to where exp and log really take the values that it gave them.

    That is what a failure at log(3/2) alone needs.
    """
    moved = {}
    variables = [atom for atom in world.ring.atoms if atom.kind in ("real", "entry")]
    for atom in (atom for atom in world.ring.atoms if atom.kind in ("exp", "log") and f"v{atom.slot}" in model):
        argument, value = atom.terms[0], model[f"v{atom.slot}"]
        function, inverse = (reals.exp, reals.log) if atom.kind == "exp" else (reals.log, reals.exp)
        for variable in variables:
            key, slope = f"v{variable.slot}", world.ring.whole(argument.top.derivative(variable.slot)).constant
            if argument.constant is not None and model.get(key) == value:
                moved[key] = function(argument.constant)
            elif slope and (rest := (argument - slope * variable.term).constant) is not None:
                moved[key] = (inverse(value) - rest) * (1 / slope)
    return [{**model, **moved}] if moved else []


def root(world: World, polynomial: Node, rank: int) -> Value:
    value = algebraic_number(polynomial, rank)
    if not isinstance(value, reals.Real):
        return value
    roots = [None, *reals.real_roots(value.minimal_polynomial), None]
    whole, place = value.detail
    bounds = Range(reals.between(roots[place], value), reals.between(value, roots[place + 2]), True, True)
    return world.ring.atom("root", (tuple(map(int, whole.coeffs())), place), bounds=bounds).term
