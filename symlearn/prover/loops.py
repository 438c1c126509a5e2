"""Sums, expectations, `any` and `max` over the actions that a claim does not name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE, ZERO
from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Undefined, Value, Vector
from symlearn.prover.bodies import Body, bound_name, explore, merged, tidy
from symlearn.prover.separation import divided, separate
from symlearn.prover.sums import at_apart, bound_sum, integral, sum_atom
from symlearn.prover.terms import ANY, Guard, Term, flipped

if TYPE_CHECKING:
    from symlearn.prover.world import World


def total(world: World, body: Vector, condition: Vector | None) -> Value:
    found = explore(world, body, condition)
    refuse_undefined(world, found)
    # The term may be undefined at an action set apart, and only its guard keeps it from being worked out there.
    leaves = found.leaves if found.apart and found.undefined else merged(found.leaves)
    result = integral(world, found, leaves, None)
    if not found.apart and bound_sum(world, found, result):
        for leaf in leaves if len(leaves) > 2 else ():
            world.lemma(integral(world, found, [leaf._replace(value=world.ring.term(1))], None), NOT_NEGATIVE)
    return result + sum(body(k) for k in found.apart if condition is None or condition(k))


def mean(world: World, body: Vector, action: Value) -> Value:
    world.drawing.append(len(world.knowledge.frames))
    try:
        found = explore(world, body, drawn=True)
    finally:
        world.drawing.pop()
    if found.undefined:
        raise Unsure("an expectation may be undefined")
    leaves = merged(found.leaves)
    mixed = [poly for leaf in leaves for poly, _ in leaf.guard]
    mixed += [poly for leaf in leaves for poly, _ in world.ring.factors(leaf.value.bottom)[1]]
    if any({f"k{depth}", found.key} <= poly.depends for depth in world.drawing for poly in mixed):
        raise Unsure("an expectation over several payoffs does not split into one for each")
    result = integral(world, found, leaves, action)
    bound_sum(world, found, result)
    return result


def exists(world: World, body: Vector, condition: Vector | None) -> bool:
    found = explore(world, body, condition)
    refuse_undefined(world, found)
    passing = [leaf.guard for leaf in found.leaves if leaf.value.constant]
    return _some(world, found, passing) or any(body(k) for k in found.apart if condition is None or condition(k))


def largest(world: World, body: Vector, condition: Vector | None) -> list[Value]:
    """The maximum, or nothing if no unnamed action passes the condition."""
    found = explore(world, body, condition)
    refuse_undefined(world, found)
    if found.apart:
        raise Unsure("a maximum leaves out the variable of an outer loop")
    leaves = [leaf for leaf in found.leaves if not leaf.skipped]
    if not _some(world, found, [leaf.guard for leaf in leaves]):
        return []
    if len(leaves) == len(found.leaves):
        leaves = merged(leaves)
    if len(leaves) == 1 and not leaves[0].guard:
        return [_maximum(world, found.key, leaves[0].value)]
    # That some action passes a guard is recorded for good, so it must not rest on the branch of an outer loop.
    cases = [(leaf.guard, leaf.value) for leaf in leaves]
    return [_filtered_maximum(world, found.key, cases, attained=not found.provisional)]


def refuse_undefined(world: World, found: Body) -> None:
    if _some(world, found, found.undefined):
        raise Undefined("a term of a loop over the actions is undefined")


def _some(world: World, found: Body, guards: list[Guard]) -> bool:
    """Whether an unnamed action, other than those set apart, passes one of the guards."""
    everywhere = len(guards) == len(found.leaves) + len(found.undefined) and not found.apart
    return everywhere or any(_passes(world, found, guard) for guard in sorted(guards, key=len))


def _passes(world: World, found: Body, guard: Guard) -> bool:
    one = world.ring.term(1)
    if (simpler := _simplified(world, found.key, guard)) is None:
        return False
    if (answer := _by_maximum(world, found, simpler)) is not None:
        return answer
    count = sum_atom(world, found.key, simpler, one, None)
    return world.holds(count - at_apart(world, found, simpler, one), POSITIVE)


def _simplified(world: World, key: str, guard: Guard) -> Guard | None:
    """A guard with what has been learnt since it was made: facts about every action, and outer loops' equations."""
    ring, kept = world.ring, []
    known = dict(tidy([each for fact in world.knowledge.frames[0].universals for each in world.instance(fact, key)]))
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
    if any(c.constant is None for c, _ in varying) or at_apart(world, found, guard, world.ring.term(1)) != 0:
        return None
    if not others:
        return world.holds(_maximum(world, key, term), signs)
    own = world.ring.term(sum(c * piece for c, piece in varying))
    if not _passes(world, found._replace(apart=[]), others):
        return False
    top = _filtered_maximum(world, key, [(others, own)], attained=True)
    for outer in poly.depends - {key, *(f"k{depth}" for depth in world.drawing)} if own.bottom.is_one() else ():
        there = world.ring.rename_guard(others, key, outer)
        if there is not None and all(world.knowledge.signs(each) <= allowed for each, allowed in there):
            world.lemma(top - world.ring.rename(own, key, outer), NOT_NEGATIVE)  # it is one of the candidates
    return world.holds(top + term - own, signs)


def _maximum(world: World, key: str, value: Term) -> Value:
    """The maximum of a term that has no branches, with constants and factors of known sign pulled out."""
    parts = separate(value, key)
    varying = [(c, piece) for c, piece in parts if piece.constant is None]
    if not varying:
        return value
    shift, signs = sum(c for c, piece in parts if piece.constant is not None), world.knowledge.term_signs(varying[0][0])
    scale = varying[0][0] * min(signs) if signs in (POSITIVE, flipped(POSITIVE)) else world.ring.term(1)
    binds = bound_name(key, [value], [])
    term = world.ring.rename((value - shift) / scale, key, binds)
    atom = world.ring.atom("max", terms=(term,), guards=((),), binds=binds)
    if binds == "o1" and not atom.depends and term.bottom.is_one():
        world.universal(world.ring.literal((atom.term - term).top, NOT_NEGATIVE))
    return atom.term * scale + shift


def _filtered_maximum(world: World, key: str, cases: list[tuple[Guard, Term]], attained: bool) -> Term:
    """Some unnamed action passes one of the guards: with `attained`, whatever the branches of outer loops."""
    binds = bound_name(key, [value for _, value in cases], [guard for guard, _ in cases])
    terms = tuple(world.ring.rename(value, key, binds) for _, value in cases)
    guards = tuple(world.ring.rename_guard(guard, key, binds) or () for guard, _ in cases)
    atom = world.ring.atom("max", terms=terms, guards=guards, binds=binds)
    if attained and not atom.depends:
        world.knowledge.frames[0].attained[atom] = None
    return atom.term
