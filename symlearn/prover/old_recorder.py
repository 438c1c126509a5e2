"""Keeps what happened on the branches of an obligation, and makes a step of it."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import replace

from symlearn.language.interpreter import Scope
from symlearn.prover import branches, feasible, smtlib
from symlearn.prover.facts import Facts, Impossible, Knowledge
from symlearn.prover.obligation import Obligation
from symlearn.prover.old_readback import Readback
from symlearn.prover.stage import Stage
from symlearn.prover.terms import ANY, Atom, Clause
from symlearn.prover.world import World
from symlearn.results import Branch, Detail, Step

MAX_BRANCHES = 24


class Recorder:
    def __init__(self, obligation: Obligation, detail: Detail) -> None:
        self.obligation, self.detail = obligation, detail
        self.count, self.solver, self.symbols = 0, False, False
        self.branches: dict[Branch, None] = {}
        self.queries: dict[str, None] = {}
        self.arithmetic: dict[str, None] = {}
        self.siblings: dict[int, Facts] = {}

    def step(self, sizes: str = "") -> Step:
        obligation = self.obligation
        needed = self.detail >= Detail.QUERIES and (self.arithmetic or not self.queries)
        ground = [_script("These comparisons of plain numbers hold.", [], self.arithmetic)] if needed else []
        return Step(
            obligation.title,
            "algebra and Z3" if self.solver else "algebra" if self.symbols else "arithmetic",
            obligation.tree,
            obligation.premise,
            tuple(obligation.actions.split()),
            tuple(obligation.payoffs.split()),
            obligation.abbreviations,
            sizes,
            self.count,
            tuple(self.branches) if len(self.branches) <= MAX_BRANCHES else (),
            (*self.queries, *ground),
        )

    def branch_ended(self, stage: Stage, scope: Scope, held: bool) -> None:
        """`held` is False for a branch that was shown to be impossible."""
        world = stage.world
        self.count += 1
        self.symbols = self.symbols or bool(world.ring.atoms)
        if self.detail >= Detail.QUERIES:
            self.export(world, impossible=not held, names=branches.reader(stage, self.obligation, scope))
        if self.detail >= Detail.BRANCHES and held and len(self.branches) <= MAX_BRANCHES:
            self.branches |= dict.fromkeys(branches.described(stage, self.obligation, scope))

    def export(self, world: World, impossible: bool = False, names: Readback | None = None) -> None:
        """Scripts for the innermost branch: its comparisons came out as they were taken, and no case was left out."""
        reader = names or Readback(world, {}, ())
        for other in world.pending[-1]:
            if id(other) not in self.siblings:
                self.siblings[id(other)] = other
                self._export_split(world, other, reader)
        source, frames = smtlib.Unsimplified(), world.knowledge.frames
        compared = [] if impossible else world.comparisons[-1]
        claims = [part for value, signs in compared for part in source.has_signs(value, signs)]
        if impossible:
            clauses = _hypotheses(world, frames, (), with_lemmas=True) + world.refinements
            self._keep("This case cannot occur.", frames, clauses, source, ["false"], reader)
        elif source.atoms:
            clauses = _hypotheses(world, frames, source.atoms)
            self._keep("In this case each comparison comes out as was taken.", frames, clauses, source, claims, reader)
        else:
            self.arithmetic |= dict.fromkeys(claims)

    def _export_split(self, world: World, other: Facts, reader: Readback) -> None:
        """`other` is the branch that waits, where this one and it went different ways."""
        *outer, own = world.knowledge.frames
        (poly, signs), (_, taken) = other.taking[-1], own.decisions[len(other.decisions)]
        if signs | taken != ANY:
            frames, claim = [*outer, other], smtlib.clause(((poly, taken), (poly, signs)))
            source = smtlib.Unsimplified()
            source.atoms |= poly.atoms
            clauses = _hypotheses(world, frames, poly.atoms)
            self._keep("The two cases that follow leave nothing out.", frames, clauses, source, [claim], reader)

    def _keep(
        self,
        purpose: str,
        frames: list[Facts],
        clauses: list[Clause],
        source: smtlib.Unsimplified,
        claims: list[str],
        reader: Readback,
    ) -> None:
        decided = {(literal,) for facts in frames for literal in facts.decisions}
        atoms = sorted({*smtlib.atoms_of(clauses), *source.atoms}, key=lambda atom: atom.slot)
        declarations = [f"{smtlib.declaration(atom)} ; {_meaning(reader, atom)}" for atom in atoms]
        facts = [f"(assert {smtlib.clause(c)}) ; {'case' if c in decided else 'known'}" for c in dict.fromkeys(clauses)]
        self.queries[_script(purpose, [*declarations, *facts, *source.definitions], claims)] = None


def _hypotheses(world: World, frames: list[Facts], atoms: Iterable[Atom], with_lemmas: bool = False) -> list[Clause]:
    """Algebra uses only literals and ranges, so the lemmas are given only where the solver had a part."""
    literals = [literal for facts in frames for literal in (*facts.decisions, *facts.lemmas)]
    clauses = feasible.clauses_of(_knowing(world, frames), literals, atoms)
    solved = {atom for facts in frames for poly in facts.solved for atom in poly.atoms}
    if not (solved or with_lemmas):
        used = {*atoms, *(atom for poly, _ in literals for atom in poly.atoms)}
        ranges = [c for c in clauses if len(c) == 1 == len(c[0][0].atoms) and c[0][0].atoms <= used]
        return [*ranges, *((literal,) for literal in literals)]
    # A sum that the solver showed to be empty loses the lemmas by which it did.
    earlier = [
        replace(facts, ranges={a: ends for a, ends in facts.ranges.items() if a.kind != "sum" or a not in solved})
        for facts in frames
    ]
    return clauses + feasible.clauses_of(_knowing(world, earlier), literals, atoms)


def _knowing(world: World, frames: list[Facts]) -> World:
    view = copy.copy(world)
    view.knowledge = Knowledge(world.ring)
    view.knowledge.frames = frames
    return view


def _meaning(reader: Readback, atom: Atom) -> str:
    try:
        text = str(reader.atom(atom)).encode("unicode_escape").decode()
    except Impossible:  # a formula is tidied by the signs of its factors, and an impossible case has none
        return atom.kind
    return text[:200] + (", rescaled to [0, 1]" if reader.is_rescaled(atom) else "")


def _script(purpose: str, lines: list[str], claims: Iterable[str]) -> str:
    goal = f"(assert (not {smtlib.applied('and', list(dict.fromkeys(claims)), 'true')}))"
    return "\n".join([f"; {purpose}", "(set-logic QF_NRA)", *lines, goal, "(check-sat)", ""])
