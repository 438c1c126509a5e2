"""Adds up the branches of a loop's body.

What does not depend on the loop's variable is pulled out, and what is left becomes an atom, so that equal sums are
one unknown.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from flint import fmpq

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE, ZERO
from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Value
from symlearn.prover.bodies import Body, Leaf, bound_name
from symlearn.prover.facts import Facts, Impossible
from symlearn.prover.intervals import around, enclosure
from symlearn.prover.separation import divided, proper_parts, separate
from symlearn.prover.terms import ANY, Action, Atom, Guard, Literal, Range, Signs, Term

if TYPE_CHECKING:
    from symlearn.prover.world import World


def integral(world: World, found: Body, leaves: list[Leaf], action: Value | None) -> Value:
    """Σ over the unnamed actions that are not set apart or, given an action, the mean over its payoffs."""
    weights: dict[tuple[frozenset, str], list] = {}
    for leaf in leaves:
        alone = action is not None and sum(not other.value.top.is_zero() for other in leaves) == 1
        guards = [(1, leaf.guard)] if alone else _canonical_indicators(world, found.key, leaf.guard)
        for way, guard in guards:
            for coefficient, piece in _pieces(leaf.value, guard, found.key, proper=action is None):
                entry = weights.setdefault((frozenset(guard), piece.key), [guard, piece, 0])
                entry[2] = entry[2] + way * coefficient
    return sum(
        weight * (sum_atom(world, found.key, guard, piece, action) - at_apart(world, found, guard, piece))
        for guard, piece, weight in weights.values()
        if not weight.top.is_zero()
    )


def _pieces(value: Term, guard: Guard, key: str, proper: bool) -> list[tuple[Term, Term]]:
    """The value in one form for all the ways to write it that the guard's equations allow."""
    pairs = [pair for part in (proper_parts(value, key) if proper else [value]) for pair in separate(part, key)]
    for poly in (poly for poly, signs in guard if signs == ZERO):
        # A piece with a divisor stays as it is: the equation may be one of its poles, where it counts as 0.
        rests = [(c, value.ring.whole(divided(p.top, poly, key)[1]) if p.bottom.is_one() else p) for c, p in pairs]
        pairs = [(c * inner, piece) for c, rest in rests for inner, piece in separate(rest, key)]
    return pairs


def _indicators(guard: Guard) -> Iterator[tuple[int, Guard]]:
    """A guard as a signed sum of guards that use only > and ==, so that complementary counts add up."""

    def options(literal: Literal) -> list[tuple[int, Guard]]:
        poly, signs = literal
        if -1 not in signs:
            return [(1, ((poly, frozenset({sign})),)) for sign in signs]
        return [(1, ()), *((-1, ((poly, frozenset({sign})),)) for sign in ANY - signs)]

    for choice in itertools.product(*map(options, guard)):
        yield math.prod(way for way, _ in choice), tuple(literal for _, part in choice for literal in part)


def _canonical_indicators(world: World, key: str, guard: Guard) -> list[tuple[int, Guard]]:
    """Which way round a polynomial is written depends on its variables, so it is settled under the bound name."""
    if not guard:
        return [(1, ())]
    binds, ring = bound_name(key, [], [guard]), world.ring
    expanded = _indicators(ring.rename_guard(guard, key, binds) or ())
    return [(way, ring.rename_guard(part, binds, key) or ()) for way, part in expanded]


def at_apart(world: World, found: Body, guard: Guard, piece: Term) -> Value:
    """What the actions set apart add to the atom for this guard and piece."""
    result: Value = 0
    for action in found.apart:
        try:
            there = world.ring.rename_guard(guard, found.key, action.key)
            above, below = (
                world.ring.rename(world.ring.whole(raw), found.key, action.key) for raw in (piece.top, piece.bottom)
            )
        except ZeroDivisionError:
            raise Unsure("a term has a pole at the action that its loop leaves out") from None
        passes = there is not None and all(world.holds(world.ring.whole(p.raw), s) for p, s in there)
        if passes and not world.holds(below, ZERO):
            result = result + above / below
    return result


def sum_atom(world: World, key: str, guard: Guard, piece: Term, action: Value | None) -> Value:
    """The sum or mean of one piece under one guard."""
    ring, binds = world.ring, bound_name(key, [piece], [guard])
    term = ring.rename(piece, key, binds)
    scale = term.top.leading_coefficient()
    term = term * (1 / scale)
    if not guard and (known := _known(world, term, action)) is not None:
        return known * scale
    element = None if action is None else action.key if isinstance(action, Action) else action
    guards = (ring.rename_guard(guard, key, binds) or (),)
    bounds = Range(fmpq(0), None if action is None else fmpq(1)) if term.constant else Range()
    if action is not None and term.constant is None:  # a mean lies among the values, and 0 is one under a guard
        low, high = enclosure(term)
        bounds = around(low.min(0), high.max(0)) if guard else around(low, high)
    atom = ring.atom("sum" if action is None else "mean", None, element, (term,), guards, binds, bounds)
    _bound_sign(world, atom, lambda: _generic_sign(world, key, guard, piece * (1 / scale), action is not None))
    if world.layout.thorough and action is None and not guard and not atom.depends and piece.bottom.is_one():
        _bound_size(world, key, atom, piece * (1 / scale))
    return atom.term * scale


def _known(world: World, term: Term, action: Value | None) -> Value | None:
    if term.constant is not None:
        return world.unnamed if action is None else 1
    (first, *others) = term.atoms
    if others or first.kind != "entry" or term.key != first.term.key:
        return None
    return world.totals.get(first.name) if action is None else world.unit_mean(action)


def bound_sum(world: World, found: Body, result: Value) -> bool:
    """A sum has the sign of its terms. Not recorded where that may rest on the branch of an outer loop."""
    atoms = [atom for leaf in found.leaves for poly, _ in leaf.guard for atom in poly.atoms]
    atoms += [atom for leaf in found.leaves for atom in leaf.value.atoms]
    if found.provisional or any(atom.depends - {found.key} for atom in atoms):
        return False
    signs = frozenset().union(*(leaf.signs for leaf in found.leaves))
    world.lemma(result, ANY if signs >= {-1, 1} else signs)
    return True


def _bound_size(world: World, key: str, atom: Atom, piece: Term) -> None:
    """A bound on each term, by 1 or by its action's share, bounds the sum."""
    for (name, whole), way in itertools.product(((None, world.unnamed), *world.rests.items()), (1, -1)):
        if -1 not in _generic_sign(world, key, (), way * piece + (world.entry(name, key) if name else 1), drawn=False):
            world.lemma(whole + way * atom.term, NOT_NEGATIVE)


def _bound_sign(world: World, atom: Atom, generic: Callable[[], Signs]) -> None:
    facts = world.knowledge.frames[world.ring.poly(atom.term.top).level]
    if atom in facts.nonnegative:
        return
    signs = POSITIVE if atom.terms[0].constant else generic()
    if -1 not in signs:
        facts.nonnegative[atom] = None
    if not signs >= {-1, 1}:
        world.lemma(atom.term, signs | ZERO if atom.guards[0] else signs)


def _generic_sign(world: World, key: str, guard: Guard, piece: Term, drawn: bool) -> Signs:
    def run() -> Signs:
        world.draw(key) if drawn else world.generic(key)
        try:
            for poly, signs in guard:
                world.knowledge.decide(poly, signs)
            bottom = world.generic_signs(world.ring.whole(piece.bottom))
            return world.generic_signs(piece) | (bottom & ZERO)
        except Impossible:
            return ZERO

    return frozenset().union(*(signs for _, signs in world.branches(Facts(), run))) or ZERO
