"""True statements about atoms, which is all that the solver hears of exp, log, roots, sums and maxima."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_poly

from symlearn.core import reals
from symlearn.language.interpreter import Value
from symlearn.language.syntax import SIGNS
from symlearn.prover.separation import separate
from symlearn.prover.terms import ANY, Atom, Clause, Element, Guard, Literal, Range, Ring, Term

if TYPE_CHECKING:
    from symlearn.prover.world import World

Option = tuple[Value, str] | Literal  # "value relation 0", or a literal
MAX_PAIRS = 8
MAX_MOMENT = 6
GENERIC = "w"


def clause(ring: Ring, *options: Option) -> Iterator[Clause]:
    """One of the options holds, or one of their terms has a pole. Yields nothing if that is plainly true."""
    literals: list[Literal | bool] = []
    for value, signs in options:
        if isinstance(signs, str):
            term = ring.term(value)
            literals += [ring.literal(term.top * term.bottom, SIGNS[signs]), ring.literal(term.bottom, SIGNS["=="])]
        else:
            literals.append((value, signs))
    if True not in literals:
        yield tuple(dict.fromkeys(literal for literal in literals if not isinstance(literal, bool)))


def unless(guard: Guard) -> list[Literal]:
    return [(poly, ANY - signs) for poly, signs in guard]


def about(world: World, atoms: frozenset[Atom]) -> list[Clause]:
    """The lemmas on these atoms, and on the atoms that those lemmas bring in. Ranges are left to the caller."""
    found = _with_definitions(atoms)
    clauses = [*_over_actions(world, found), *_moments(world, found)]
    found = _with_definitions([*found, *(atom for c in clauses for poly, _ in c for atom in poly.atoms)])
    for atom in found:
        clauses += _definition(world, atom)
    return [*clauses, *_exponentials(world.ring, exponential_pairs(world, found)), *_labels(world, found)]


def _with_definitions(atoms: Iterable[Atom]) -> list[Atom]:
    """The atoms and those that they are made of, less those that mean something only inside a loop."""
    found, stack = set(), list(atoms)
    while stack:
        if (atom := stack.pop()) not in found:
            found.add(atom)
            stack += atom.parts()
    return sorted(
        (atom for atom in found if not any(key[0] == "o" for key in atom.depends)), key=lambda atom: atom.slot
    )


def _definition(world: World, atom: Atom) -> Iterator[Clause]:
    ring = world.ring
    if atom.kind == "radical":
        yield from clause(ring, (atom.terms[0], "<="), (atom.term**atom.name - atom.terms[0], "=="))
    elif atom.kind == "abs":
        yield from clause(ring, (atom.term - atom.terms[0], "=="), (atom.term + atom.terms[0], "=="))
    elif atom.kind == "root":
        yield from clause(ring, (sum(c * atom.term**power for power, c in enumerate(atom.name[0])), "=="))
    elif atom.kind == "entry" and atom.name in world.rests and str(atom.element)[0] in "kw":
        yield from clause(ring, (world.rests[atom.name] - atom.term, ">="))


def exponential_pairs(world: World, atoms: Iterable[Atom]) -> list[tuple[Term, Term]]:
    """Pairs (u, v) with v = exp(u) wherever v > 0."""
    present = _with_definitions(atoms)
    pairs = {atom.term.key: (atom.terms[0], atom.term) for atom in present if atom.kind == "exp"}
    pairs |= {atom.term.key: (atom.term, atom.terms[0]) for atom in present if atom.kind == "log"}
    if pairs:
        for facts in world.knowledge.frames:
            pairs |= {
                key: pair for key, pair in facts.exponentials.items() if {*pair[0].atoms, *pair[1].atoms} <= {*present}
            }
    return list(pairs.values())


def _exponentials(ring: Ring, pairs: list[tuple[Term, Term]]) -> Iterator[Clause]:
    sharp = len(pairs) <= 2  # among many pairs, sharper facts cost the solver more than they give
    for u, v in pairs:
        if u.constant is not None:
            yield from tangent(ring, u, v, u.constant)
            continue
        if v.constant is not None:
            yield from tangent(ring, u, v, reals.approximate(reals.log(v.constant)))
        yield from clause(ring, (v, "<="), (u, "!="), (v - 1, "=="))
        yield from clause(ring, (v, "<="), (u, "=="), (v - 1 - u, ">"))
        yield from clause(ring, (v, "<="), (u, "=="), (v * (1 - u) - 1, "<"))
        yield from clause(ring, (v, "<="), (u, ">="), (v - 1, "<"))
        if sharp:  # tanh(u / 2) lies between 0 and u / 2
            yield from clause(ring, (v, "<="), (u, "<="), (v * (2 - u) - 2 - u, "<"))
            yield from clause(ring, (v, "<="), (u, ">="), (v * (2 - u) - 2 - u, ">"))
    for (u, v), (s, t) in itertools.combinations(pairs[:MAX_PAIRS], 2):
        for relation, other in (("<", ">="), ("==", "!="), (">", "<=")):
            yield from clause(ring, (v, "<="), (t, "<="), (u - s, other), (v - t, relation))
        ratio = (u / s).constant if not s.top.is_zero() else None
        if ratio is not None and max(abs(ratio.p), ratio.q) <= 6 and not (v.top.is_zero() or t.top.is_zero()):
            yield from clause(ring, (v, "<="), (t, "<="), (s, "=="), (v ** int(ratio.q) - t ** int(ratio.p), "=="))


def tangent(ring: Ring, u: Term, v: Term, point: fmpq) -> Iterator[Clause]:
    """Certified bounds on exp that are tight at one point: Taylor's polynomial of odd degree lies below it."""
    if abs(point) > 200:
        return
    value, slack = reals.exp(point), fmpq(1, 10**9) if point else fmpq(0)
    near = reals.approximate(value)
    near = next((c for c in reals.neighbours(near) if abs(c - near) < near * slack / 2), near)
    low, high = near * (1 - slack), near * (1 + slack)
    if reals.sign(value - low) >= 0 and reals.sign(high - value) >= 0:
        below = fmpq_poly([1, 1, fmpq(1, 2), fmpq(1, 6)]).coeffs()
        rising, falling = (sum(c * (way * (u - point)) ** k for k, c in enumerate(below)) for way in (1, -1))
        yield from clause(ring, (v, "<="), (v - low * rising, ">="))
        yield from clause(ring, (v, "<="), (v * falling - high, "<="))


def refinements(world: World, pairs: list[tuple[Term, Term]], model: Mapping[str, reals.Number]) -> list[Clause]:
    """Lemmas that rule out a model whose exponentials are wrong."""
    clauses: list[Clause] = []
    for u, v in pairs:
        try:
            at, claimed = (reals.approximate(world.value(term, model)) for term in (u, v))
            if abs(at) > 200 or abs(claimed / reals.approximate(reals.exp(at)) - 1) < fmpq(1, 10**6):
                continue
        except (ZeroDivisionError, reals.Unsure):
            continue
        near = next((c for c in reals.neighbours(at) if abs(c - at) * 16 <= min(abs(at), fmpq(1))), at)
        clauses += tangent(world.ring, u, v, near)
    return clauses


def _labels(world: World, atoms: list[Atom]) -> Iterator[Clause]:
    labels = [atom for atom in atoms if atom.is_whole and atom.kind == "entry"]
    for atom in labels:
        yield from clause(world.ring, (world.size - atom.term, ">="))
    for a, b in itertools.combinations(labels, 2):
        same = [] if "a" in (str(a.element)[0], str(b.element)[0]) else [(a.term - b.term, "==")]
        yield from clause(world.ring, (a.term - b.term - 1, ">="), (b.term - a.term - 1, ">="), *same)


def _moments(world: World, atoms: list[Atom]) -> Iterator[Clause]:
    """For a payoff in [a, b]: the mean of (x − a)^p (b − x)^q is not negative, and nor is a variance."""
    ring, (low, high, *_) = world.ring, world.ranges.get("#draw", Range())
    degrees: dict[Element, int] = {}
    for atom in atoms if low is not None and high is not None else ():
        if atom.kind == "mean" and atom.element and not atom.guards[0] and atom.binds == "o1":
            x, degree = world.entry("#draw", "o1"), int(atom.terms[0].top.total_degree())
            if atom.terms[0].key == (x**degree).key and degree <= MAX_MOMENT:
                degrees[atom.element] = max(degree, degrees.get(atom.element, 0))
    for element, degree in degrees.items():
        x = world.entry("#draw", "o1")
        means = {"1": ring.term(1), x.key: world.entry("#mean", element)}
        for power in range(2, degree + 1):
            means[(x**power).key] = ring.atom("mean", None, element, (x**power,), ((),), "o1").term

        def mean(term: Term, means: dict[str, Term] = means) -> Value:
            return sum(c * means[piece.key] for c, piece in separate(term, "o1"))

        for power in range(degree + 1):
            yield from clause(ring, (mean((x - low) ** power * (high - x) ** (degree - power)), ">="))
        for weight in (ring.term(1), x - low, high - x)[: 1 if degree == 2 else 3]:
            yield from clause(ring, (mean(weight) * mean(weight * x * x) - mean(weight * x) ** 2, ">="))


def _over_actions(world: World, atoms: list[Atom]) -> Iterator[Clause]:
    """What sums and maxima say about each unnamed action that the query mentions, and about each other."""
    ring, loops = world.ring, [atom for atom in atoms if atom.kind in ("sum", "max")]
    empty = {atom for atom in loops if atom.kind == "sum" and world.knowledge.range(atom)[:2] == (0, 0)}
    witnessed = [atom for atom in loops if atom.kind == "max" or (atom not in empty and any(atom.guards))]
    running = {str(atom.element) for atom in atoms if str(atom.element)[0] == "k" and atom.name != "#draw"}
    elements = {*running, *(f"w{atom.slot}" for atom in witnessed)} or {GENERIC}
    nonnegative = {atom for facts in world.knowledge.frames for atom in facts.nonnegative}
    for atom in loops:
        for element in sorted(elements):
            for guard, term in _instances(atom, element):
                if atom.kind == "max" or (atom in nonnegative and (element != GENERIC or atom in empty)):
                    yield from clause(ring, *unless(guard), (atom.term - term, ">="))
    for atom in witnessed:
        yield from _witness(world, atom)
    sums = [atom for atom in loops if atom.kind == "sum" and atom not in empty]
    if sums or (world.rests and world.knowledge.frames[0].universals):
        yield from _between_sums(world, sums, nonnegative)


def _instances(atom: Atom, element: str) -> Iterator[tuple[Guard, Term]]:
    assert atom.binds
    ring = atom.ring
    for guard, term in zip(atom.guards, atom.terms, strict=True):
        try:
            renamed_guard, renamed_term = ring.rename_case(guard, term, atom.binds, element)
        except ZeroDivisionError:
            continue
        if renamed_guard is not None:
            yield renamed_guard, renamed_term


def _witness(world: World, atom: Atom) -> Iterator[Clause]:
    """Some action attains a maximum, and some action passes the guard of a sum that is not zero."""
    ring, instances = world.ring, list(_instances(atom, f"w{atom.slot}"))
    if len(instances) < len(atom.terms):
        return
    if atom.kind == "sum":
        for literal in instances[0][0]:
            yield from clause(ring, (atom.term, "=="), literal)
        if atom.terms[0].constant == 1:
            yield from clause(ring, (atom.term, "=="), (atom.term - 1, ">="))
            yield from clause(ring, (world.unnamed - atom.term, ">="))
            if any(_picks_one_label(literal, atom) for literal in atom.guards[0]):
                yield from clause(ring, (atom.term - 1, "<="))
        return
    for guard, term in instances:
        yield from clause(ring, *unless(guard), (atom.term - term, "=="))
    if atom in world.knowledge.frames[0].attained:
        yield from itertools.islice(itertools.product(*(guard for guard, _ in instances)), 64)


def _picks_one_label(literal: Literal, atom: Atom) -> bool:
    varying = [part.name for part in literal[0].atoms if atom.binds in part.depends]
    return literal[1] == SIGNS["=="] and literal[0].linear and varying == ["#label"]


def _between_sums(world: World, sums: list[Atom], nonnegative: set[Atom]) -> Iterator[Clause]:
    """Σ t·u ≥ 0 for terms t, u ≥ 0, wherever that needs no new sum; and the Cauchy–Schwarz inequality."""
    ring, plain = world.ring, [atom for atom in sums if atom.binds == "o1" and atom.terms[0].bottom.is_one()]
    weights = [(ring.term(1), ring.term(world.unnamed))]
    weights += [(world.entry(name, "o1"), rest) for name, rest in world.rests.items()]
    weights += [(atom.terms[0], atom.term) for atom in plain if atom in nonnegative and not atom.guards[0]]
    totals = {t.key: total for t, total in weights}
    for atom in plain:
        if atom.guards[0] and atom.terms[0].key in totals:  # the terms that the guard leaves out are not negative
            yield from clause(ring, (totals[atom.terms[0].key] - atom.term, ">="))
    totals |= {atom.terms[0].key: atom.term for atom in plain if not atom.guards[0]}
    if len(totals) == 1 + len(world.rests) and not world.knowledge.frames[0].universals:
        return
    bounds = [total - t for t, total in weights[1:]] + list(_bounds_on_entries(world, plain))
    for (t, _), bound in itertools.product(weights, bounds):
        parts = separate(t * bound, "o1")
        if all(piece.key in totals for _, piece in parts):
            yield from clause(ring, (sum(c * totals[piece.key] for c, piece in parts), ">="))
    for atom in plain:
        for (t, first), (u, second) in itertools.combinations(weights, 2):
            if not atom.guards[0] and (t * u).key == (atom.terms[0] ** 2).key:
                yield from clause(ring, (first * second - atom.term**2, ">="))
    for name, rest in world.rests.items():
        if squares := totals.get((world.entry(name, "o1") ** 2).key):
            yield from clause(ring, (squares * world.unnamed - rest**2, ">="))


def _bounds_on_entries(world: World, sums: list[Atom]) -> Iterator[Term]:
    """Terms that are not negative at any unnamed action."""
    for poly, signs in world.knowledge.frames[0].universals:
        if not signs >= {-1, 1}:
            term = world.ring.whole(poly.raw)
            yield from (way * term for way in (1, -1) if -way not in signs)
    for atom in dict.fromkeys(part for total in sums for part in total.terms[0].atoms):
        if atom.range.low:
            yield atom.term - atom.range.low
        if atom.range.high is not None:
            yield atom.range.high - atom.term
