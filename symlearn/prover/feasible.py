"""Puts the facts of a branch to the solver."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from symlearn.prover import lemmas, smtlib
from symlearn.prover.solver import Answer, solve
from symlearn.prover.terms import Atom, Clause, Literal

if TYPE_CHECKING:
    from symlearn.prover.world import World

GLANCE = 0.02  # seconds for a question whose answer only saves work
ROUNDS = ((0.05, (0, 1)), (0.25, (2, 3, 4, 5)), (1.0, (1, 6, 7)), (5.0, (0, 2, 8, 9)), (60.0, (1, 0, 10)))
REFINEMENTS = 10


def clauses_of(world: World, literals: Iterable[Literal], also: Iterable[Atom] = ()) -> list[Clause]:
    """The literals, with the ranges of their atoms and the lemmas about them."""
    clauses: list[Clause] = [(literal,) for literal in literals]
    atoms = frozenset([*smtlib.atoms_of(clauses), *also])
    if any(atom.kind != "real" and (atom.kind != "entry" or atom.depends or atom.is_whole) for atom in atoms):
        root = world.knowledge.frames[0]
        ranges = tuple(atom for atom in atoms if atom.kind == "sum" and world.knowledge.range(atom)[:2] == (0, 0))
        known = [(tuple(facts.nonnegative), tuple(facts.exponentials)) for facts in world.knowledge.frames]
        key = (atoms, frozenset(ranges), tuple(root.universals), tuple(root.attained), *known)
        if key not in world.lemmas:
            world.lemmas[key] = lemmas.about(world, atoms)
        clauses += world.lemmas[key]
    return [*(c for atom in dict.fromkeys([*smtlib.atoms_of(clauses), *also]) for c in _range(world, atom)), *clauses]


def _range(world: World, atom: Atom) -> list[Clause]:
    bounds = world.knowledge.range(atom) if atom.is_whole else atom.range
    key = (atom, str(bounds)) if atom.is_whole else atom
    if key not in world.lemmas:
        ends = [(bounds.low, ">" if bounds.low_open else ">="), (bounds.high, "<" if bounds.high_open else "<=")]
        world.lemmas[key] = [
            c
            for end, relation in ends
            if end is not None
            for c in lemmas.clause(world.ring, (atom.term - end, relation))
        ]
    return world.lemmas[key]


def connected(clauses: list[Clause], atoms: Iterable[Atom]) -> list[Clause]:
    reached, parts = set(atoms), [(c, frozenset().union(*(poly.atoms for poly, _ in c))) for c in clauses]
    while True:
        size = len(reached)
        for _, own in parts:
            if not reached.isdisjoint(own):
                reached |= own
        if len(reached) == size:
            return [c for c, own in parts if own <= reached]


def _scripts(world: World, target: Literal, literals: list[Literal]) -> Iterator[str]:
    """The question with its linear hypotheses alone, which is often enough and far easier, and then in full."""
    linear = [literal for literal in literals if literal[0].linear]
    for chosen in (linear, literals) if len(linear) < len(literals) else (literals,):
        yield smtlib.script(connected(clauses_of(world, [*chosen, target]), target[0].atoms))


def ruled_out(world: World, target: Literal, seconds: float = GLANCE) -> bool:
    """Whether a glance by the solver shows that a literal cannot hold on this branch."""
    for script in _scripts(world, target, list(world.knowledge.literals(target[0].depends))):
        if script not in world.answers:
            world.answers[script] = solve(script, seconds).possible
        if world.answers[script] is False:
            return True
    return False


def whole_branch(world: World) -> Answer:
    """Whether the facts of the branch can hold together, and where, with all the time that is left."""
    literals = list(world.knowledge.literals())
    clauses, decisions = clauses_of(world, literals), world.knowledge.frames[0].decisions
    easier = list(_scripts(world, decisions[-1], literals))[:-1] if decisions else []
    pairs, answer = lemmas.exponential_pairs(world, smtlib.atoms_of(clauses)), Answer(None)
    # Where bounds on sums have yet to be tried, they are the likelier cure for a spurious model.
    hasty = not world.layout.thorough and any(atom.kind == "sum" for atom in smtlib.atoms_of(clauses))
    for _ in range(1 if hasty else REFINEMENTS):
        refined = _persist(world, smtlib.script(clauses), easier)
        answer = answer if refined.possible is None else refined
        if not refined.possible or not (more := lemmas.refinements(world, pairs, answer.model)):
            break
        clauses, easier = clauses + more, []
        world.refinements += more
    return answer


def _persist(world: World, script: str, easier: list[str]) -> Answer:
    for seconds, strategies in ROUNDS:
        for strategy in strategies:
            for question in (*easier, script):
                if (left := world.deadline - time.monotonic()) <= 0:
                    return Answer(None)
                answer = solve(question, min(seconds, left), strategy, model=question is script)
                if answer.possible is False or (answer.possible and question is script):
                    return answer
                easier = [] if answer.possible else easier
    return Answer(None)
