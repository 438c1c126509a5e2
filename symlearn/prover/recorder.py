"""Keeps what happened on the branches of an obligation, and makes a step of it."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterable
from dataclasses import replace

from symlearn.core.deciding import is_rational
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.interpreter import Scope, Value
from symlearn.language.syntax import RELATIONS, Node, name, number
from symlearn.prover import feasible, smtlib
from symlearn.prover.facts import Facts, Impossible, Knowledge
from symlearn.prover.obligation import Obligation
from symlearn.prover.readback import Readback
from symlearn.prover.stage import Stage
from symlearn.prover.terms import ANY, Action, Atom, Clause, element_of, flipped
from symlearn.prover.world import World
from symlearn.results import Branch, Detail, Sign, Step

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
            self.export(world, impossible=not held, names=self._reader(stage, scope))
        if self.detail >= Detail.BRANCHES and held and len(self.branches) <= MAX_BRANCHES:
            premise = self.obligation.codes[0]
            last = world.comparisons[0][-1:]
            if premise is None or premise(scope, world):
                shown = scope.get("shown") or [("", *comparison) for comparison in last if self.obligation.tree]
                self.branches |= dict.fromkeys(self._branch(stage, scope, *part) for part in shown)

    def _reader(self, stage: Stage, scope: Scope) -> Readback:
        taken = {*self.obligation.variables, *stage.theory.rule.parameters, *stage.theory.rule.state, "n", "p"}
        names = {str(element_of(scope[letter])): name(letter) for letter in reversed(self.obligation.actions.split())}
        for action in stage.world.actions:
            if isinstance(action, Action) and action.key not in names:
                names[action.key] = name(fresh("ijklm", {*taken, *map(str, names.values())}))
        return Readback(stage.world, names, taken)

    def _branch(self, stage: Stage, scope: Scope, title: str, value: Value, signs: frozenset[int]) -> Branch:
        world, reader = stage.world, self._reader(stage, scope)
        facts = world.knowledge.frames[0]
        chosen = [
            literal for literal in facts.decisions if not any(literal in start.decisions for start in stage.starts)
        ]
        chosen += [
            literal
            for literal in facts.decisions
            if not all(literal in s.decisions for s in stage.starts) and literal not in chosen
        ]
        conditions = [*self._pattern(world, scope, reader), *map(reader.condition, chosen)]
        factors = []
        if not is_rational(value):
            term = world.ring.term(value)
            signs = world.knowledge.term_signs(term) & signs or signs
            for node, _, poly, way in reader.factors(term)[1]:
                own = world.knowledge.signs(poly) if poly.level == 0 else ANY
                by = "the solver" if poly in facts.solved else "algebra"
                by = "assumption" if any(poly is other for other, _ in facts.decisions) else by
                factors += [Sign(node, RELATIONS[own if way > 0 else flipped(own)], by)] if own != ANY else []
        else:
            signs = frozenset({(value > 0) - (value < 0)})
        size = world.layout.least if world.layout.is_exact and not stage.theory.is_local else None
        return Branch(tuple(conditions), reader.formula(value), RELATIONS.get(signs, ""), tuple(factors), title, size)

    def _pattern(self, world: World, scope: Scope, reader: Readback) -> list[Node]:
        """Which of the claim's actions coincide or are labels, and which payoffs are at an end."""
        letters, found = self.obligation.actions.split(), []
        for letter in letters:
            same = reader.action(element_of(scope[letter]))
            if same != name(letter):
                found.append(build.compare("==", name(letter), same))
            elif world.layout.labels:
                found.append(build.compare(">", name(letter), number(world.layout.labels)))
        own = [letter for letter in letters if reader.action(element_of(scope[letter])) == name(letter)]
        found += [build.compare("!=", name(a), name(b)) for a, b in itertools.combinations(own, 2)]
        at_ends = [x for x in self.obligation.payoffs.split() if scope[x] is scope["lo"] or scope[x] is scope["hi"]]
        return found + [build.compare("==", name(x), reader.formula(scope[x])) for x in at_ends]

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
