"""Sums, maxima and expectations over the actions that a claim does not name, at a cost that does not grow with n.

The body runs once on a generic action, on all its branches. What does not depend on that action is pulled out,
and what is left becomes an atom, so that equal sums are one unknown.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE, ZERO
from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Undefined, Value, Vector
from symlearn.prover.facts import Facts, Impossible
from symlearn.prover.terms import (
    ANY,
    Action,
    Atom,
    Guard,
    Literal,
    Range,
    Signs,
    Term,
    divided,
    flipped,
    proper_parts,
    separate,
)

if TYPE_CHECKING:
    from symlearn.prover.world import World

MAX_BRANCHES = 200


class Leaf(NamedTuple):
    guard: Guard
    value: Term | None  # None: undefined
    signs: Signs
    skipped: bool = False  # the loop's condition fails here


class Body(NamedTuple):
    key: str
    leaves: list[Leaf]
    apart: list[Action]  # variables of outer loops that the body compares its own with


def explore(world: World, body: Vector, condition: Vector | None = None, drawn: bool = False) -> Body:
    """Runs a body on a generic unnamed action, or a drawn payoff, once for each of its branches."""
    key, leaves = f"k{len(world.knowledge.frames)}", []
    world.compared[key] = {}

    def run() -> Leaf:
        variable = world.draw(key) if drawn else world.generic(key)
        try:
            skipped = condition is not None and not condition(variable)
            value = world.ring.term(0 if skipped else _as_number(body(variable)))
        except Undefined:
            return Leaf((), None, ANY)
        return Leaf((), value, world.generic_signs(value), skipped)

    for facts, leaf in world.branches(Facts(), run):
        leaves.append(leaf._replace(guard=_tidy(facts.decisions)))
        if len(leaves) > MAX_BRANCHES:
            raise Unsure("a loop over the actions has too many branches")
    if not leaves:
        raise Impossible
    return Body(key, leaves, list(world.compared[key].values()))


def _as_number(value: Value) -> Value:
    return int(value) if isinstance(value, bool) else value


def _tidy(literals: list[Literal]) -> Guard:
    signs: dict = {}
    for poly, allowed in literals:
        signs[poly] = signs.get(poly, ANY) & allowed
    return tuple(signs.items())


def total(world: World, body: Vector, condition: Vector | None) -> Value:
    found = explore(world, body, condition)
    _refuse_undefined(world, found)
    leaves = merged(found.leaves)
    result = _integral(world, found, leaves, None)
    if not found.apart and _bound_sum(world, found, result):
        for leaf in leaves if len(leaves) > 2 else ():
            world.lemma(_count(world, found, leaf.guard), NOT_NEGATIVE)
    return result + sum(body(k) for k in found.apart if condition is None or condition(k))


def mean(world: World, body: Vector, action: Value) -> Value:
    world.drawing.append(len(world.knowledge.frames))
    try:
        found = explore(world, body, drawn=True)
    finally:
        world.drawing.pop()
    if any(leaf.value is None for leaf in found.leaves):
        raise Unsure("an expectation may be undefined")
    leaves = merged(found.leaves)
    mixed = [poly for leaf in leaves for poly, _ in leaf.guard]
    mixed += [poly for leaf in leaves if leaf.value for poly, _ in world.ring.factors(leaf.value.bottom)[1]]
    if any({f"k{depth}", found.key} <= poly.depends for depth in world.drawing for poly in mixed):
        raise Unsure("an expectation over several payoffs does not split into one for each")
    result = _integral(world, found, leaves, action)
    _bound_sum(world, found, result)
    return result


def _bound_sum(world: World, found: Body, result: Value) -> bool:
    """A sum has the sign of its terms. Not recorded where that may rest on the branch of an outer loop."""
    atoms = [atom for leaf in found.leaves for poly, _ in leaf.guard for atom in poly.atoms]
    atoms += [atom for leaf in found.leaves if leaf.value for atom in leaf.value.atoms]
    if any(atom.depends - {found.key} for atom in atoms):
        return False
    signs = frozenset().union(*(leaf.signs for leaf in found.leaves if leaf.value))
    world.lemma(result, ANY if signs >= {-1, 1} else signs)
    return True


def exists(world: World, body: Vector, condition: Vector | None) -> bool:
    found = explore(world, body, condition)
    _refuse_undefined(world, found)
    passing = [leaf.guard for leaf in found.leaves if leaf.value is not None and leaf.value.constant]
    return _some(world, found, passing) or any(body(k) for k in found.apart if condition is None or condition(k))


def largest(world: World, body: Vector, condition: Vector | None) -> list[Value]:
    """The maximum, or nothing if no unnamed action passes the condition."""
    found = explore(world, body, condition)
    _refuse_undefined(world, found)
    if found.apart:
        raise Unsure("a maximum leaves out the variable of an outer loop")
    leaves = [leaf for leaf in found.leaves if leaf.value is not None and not leaf.skipped]
    if not _some(world, found, [leaf.guard for leaf in leaves]):
        return []
    if len(leaves) == len(found.leaves):
        leaves = merged(leaves)
    if len(leaves) == 1 and not leaves[0].guard:
        return [_maximum(world, found.key, leaves[0].value)]
    return [_filtered_maximum(world, found.key, [(leaf.guard, leaf.value) for leaf in leaves])]


def _filtered_maximum(world: World, key: str, cases: list[tuple[Guard, Term]]) -> Term:
    """Some unnamed action passes one of the guards."""
    binds = _bound_name(key, [value for _, value in cases], [guard for guard, _ in cases])
    terms = tuple(world.ring.rename(value, key, binds) for _, value in cases)
    guards = tuple(world.ring.rename_guard(guard, key, binds) or () for guard, _ in cases)
    atom = world.ring.atom("max", terms=terms, guards=guards, binds=binds)
    if not atom.depends:
        world.knowledge.frames[0].attained[atom] = None
    return atom.term


def _maximum(world: World, key: str, value: Term) -> Value:
    """The maximum of a term that has no branches, with constants and factors of known sign pulled out."""
    parts = separate(value, key)
    varying = [(c, piece) for c, piece in parts if piece.constant is None]
    if not varying:
        return value
    shift, signs = sum(c for c, piece in parts if piece.constant is not None), world.knowledge.term_signs(varying[0][0])
    scale = varying[0][0] * min(signs) if signs in (POSITIVE, flipped(POSITIVE)) else world.ring.term(1)
    binds = _bound_name(key, [value], [])
    term = world.ring.rename((value - shift) / scale, key, binds)
    atom = world.ring.atom("max", terms=(term,), guards=((),), binds=binds)
    if binds == "o1" and not atom.depends and term.bottom.is_one():
        world.universal(world.ring.literal((atom.term - term).top, NOT_NEGATIVE))
    return atom.term * scale + shift


def _refuse_undefined(world: World, found: Body) -> None:
    if _some(world, found, [leaf.guard for leaf in found.leaves if leaf.value is None]):
        raise Undefined("a term of a loop over the actions is undefined")


def _some(world: World, found: Body, guards: list[Guard]) -> bool:
    """Whether an unnamed action, other than those set apart, passes one of the guards."""
    everywhere = len(guards) == len(found.leaves) and not found.apart
    return everywhere or any(_passes(world, found, guard) for guard in sorted(guards, key=len))


def _passes(world: World, found: Body, guard: Guard) -> bool:
    one = world.ring.term(1)
    if (simpler := _simplified(world, found.key, guard)) is None:
        return False
    if (answer := _by_maximum(world, found, simpler)) is not None:
        return answer
    atom, term = _atom(world, found.key, simpler, one, None)
    if world.holds(term - _at_apart(world, found, simpler, one), POSITIVE):
        return True
    if atom and len(simpler) == 1 and atom.binds == "o1" and not atom.depends and not found.apart:
        world.universal((atom.guards[0][0][0], ANY - atom.guards[0][0][1]))
    return False


def _simplified(world: World, key: str, guard: Guard) -> Guard | None:
    """A guard with what has been learnt since it was made: facts about every action, and outer loops' equations."""
    ring, kept = world.ring, []
    known = dict(_tidy([each for fact in world.knowledge.frames[0].universals for each in world.instance(fact, key)]))
    for poly, signs in guard:
        raw = poly.raw
        for depth, facts in enumerate(world.knowledge.frames):
            for zero in facts.zeros if f"k{depth}" in poly.depends else ():
                raw = divided(raw, zero, f"k{depth}")[1] if zero.depends <= poly.depends else raw
        literal = ring.literal(raw, signs)
        literal = literal if not isinstance(literal, bool) and key in literal[0].depends else (poly, signs)
        if known.get(literal[0], ANY).isdisjoint(literal[1]):
            return None
        kept += [literal] * (not known.get(literal[0], ANY) <= literal[1])
    return tuple(kept)


def _by_maximum(world: World, found: Body, guard: Guard) -> bool | None:
    """Some k has u(k) > c just if max u > c. That ties `all` and `any` about a best action to one atom."""
    key = found.key
    tests = [
        (poly, signs)
        for poly, signs in guard
        if any(a.element is not None and key not in a.depends for a in poly.atoms)
    ]
    tests = [test for test in tests if test[0].depends != {key}] or tests
    if len(tests) != 1 or len(tests[0][1] - ZERO) != 1 or (guard[1:] and tests[0][0].depends == {key}):
        return None
    (poly, signs), others = tests[0], tuple(literal for literal in guard if literal != tests[0])
    term, signs = (world.ring.whole(poly.raw), signs) if 1 in signs else (-world.ring.whole(poly.raw), flipped(signs))
    varying = [(c, piece) for c, piece in separate(term, key) if piece.constant is None]
    if any(c.constant is None for c, _ in varying) or _at_apart(world, found, guard, world.ring.term(1)) != 0:
        return None
    if not others:
        return world.holds(_maximum(world, key, term), signs)
    own = sum(c * piece for c, piece in varying)
    if not _passes(world, found._replace(apart=[]), others):
        return False
    top = _filtered_maximum(world, key, [(others, own)])
    for outer in poly.depends - {key, *(f"k{depth}" for depth in world.drawing)} if own.bottom.is_one() else ():
        there = world.ring.rename_guard(others, key, outer)
        if there is not None and all(world.knowledge.signs(each) <= allowed for each, allowed in there):
            world.lemma(top - world.ring.rename(own, key, outer), NOT_NEGATIVE)  # it is one of the candidates
    return world.holds(top + term - own, signs)


def merged(leaves: list[Leaf]) -> list[Leaf]:
    """One leaf, if one polynomial in the loop variable gives the value on every branch."""
    defined = [leaf for leaf in leaves if leaf.value is not None]
    for candidate in sorted(defined, key=lambda leaf: any(signs == ZERO for _, signs in leaf.guard))[:1]:
        poles = {candidate.value.bottom == leaf.value.bottom for leaf in defined} != {True}
        if not poles and all(agree(candidate.value, leaf.value, leaf.guard) for leaf in defined):
            return [candidate._replace(guard=())]
    return defined


def agree(first: Term, second: Term, guard: Guard) -> bool:
    """Whether two terms are equal by the equations of a guard."""
    gap = (first - second).top
    for poly, signs in guard:
        if signs == ZERO:
            gap = divmod(gap, poly.raw)[1]
    return bool(gap.is_zero())


def _indicators(guard: Guard) -> Iterator[tuple[int, Guard]]:
    """A guard as a signed sum of guards that use only > and ==, so that complementary counts add up."""

    def options(literal: Literal) -> list[tuple[int, Guard]]:
        poly, signs = literal
        if -1 not in signs:
            return [(1, ((poly, frozenset({sign})),)) for sign in signs]
        return [(1, ()), *((-1, ((poly, frozenset({sign})),)) for sign in ANY - signs)]

    for choice in itertools.product(*map(options, guard)):
        yield math.prod(way for way, _ in choice), tuple(literal for _, part in choice for literal in part)


def _count(world: World, found: Body, guard: Guard) -> Value:
    return _integral(world, found, [Leaf(guard, world.ring.term(1), POSITIVE)], None)


def _integral(world: World, found: Body, leaves: list[Leaf], action: Value | None) -> Value:
    """Σ over the unnamed actions that are not set apart or, given an action, the mean over its payoffs."""
    weights: dict[tuple[frozenset, str], list] = {}
    for leaf in leaves:
        assert leaf.value is not None
        alone = action is not None and sum(not other.value.top.is_zero() for other in leaves) == 1
        guards = [(1, leaf.guard)] if alone else _canonical_indicators(world, found.key, leaf.guard)
        for way, guard in guards:
            for coefficient, piece in _pieces(leaf.value, guard, found.key, proper=action is None):
                entry = weights.setdefault((frozenset(guard), piece.key), [guard, piece, 0])
                entry[2] = entry[2] + way * coefficient
    return sum(
        weight * (_atom(world, found.key, guard, piece, action)[1] - _at_apart(world, found, guard, piece))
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


def _canonical_indicators(world: World, key: str, guard: Guard) -> list[tuple[int, Guard]]:
    """Which way round a polynomial is written depends on its variables, so it is settled under the bound name."""
    if not guard:
        return [(1, ())]
    binds, ring = _bound_name(key, [], [guard]), world.ring
    expanded = _indicators(ring.rename_guard(guard, key, binds) or ())
    return [(way, ring.rename_guard(part, binds, key) or ()) for way, part in expanded]


def _at_apart(world: World, found: Body, guard: Guard, piece: Term) -> Value:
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


def _bound_name(key: str, terms: list, guards: list[Guard]) -> str:
    atoms = [*(a for term in terms for a in term.atoms), *(a for g in guards for poly, _ in g for a in poly.atoms)]
    return f"o{1 + max((atom.height for atom in atoms if key in atom.depends), default=0)}"


def _atom(world: World, key: str, guard: Guard, piece: Term, action: Value | None) -> tuple[Atom | None, Value]:
    """The sum or mean of one piece under one guard, and its atom unless the value is known."""
    ring, binds = world.ring, _bound_name(key, [piece], [guard])
    term = ring.rename(piece, key, binds)
    scale = term.top.leading_coefficient()
    term = term * (1 / scale)
    if not guard and (known := _known(world, term, action)) is not None:
        return None, known * scale
    element = None if action is None else action.key if isinstance(action, Action) else action
    guards = (ring.rename_guard(guard, key, binds) or (),)
    counts = Range(fmpq(0)) if term.constant else Range()
    atom = ring.atom("sum" if action is None else "mean", None, element, (term,), guards, binds, counts)
    _bound_sign(world, atom, lambda: _generic_sign(world, key, guard, piece * (1 / scale), action is not None))
    if world.layout.thorough and action is None and not guard and not atom.depends:
        for name, whole in ((None, world.unnamed), *world.rests.items()):
            for way in (1, -1):  # a bound on each term, by 1 or by its share, bounds the sum
                gap = (world.entry(name, key) if name else 1) + piece * (way / scale)
                if -1 not in _generic_sign(world, key, guard, gap, drawn=False) and piece.bottom.is_one():
                    world.lemma(whole + way * atom.term, NOT_NEGATIVE)
    return atom, atom.term * scale


def _known(world: World, term: Term, action: Value | None) -> Value | None:
    if term.constant is not None:
        return world.unnamed if action is None else 1
    (first, *others) = term.atoms
    if others or first.kind != "entry" or term.key != first.term.key:
        return None
    return world.totals.get(first.name) if action is None else world.unit_mean(action)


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
