"""Keeps what happened on the branches of an obligation, and makes a step of it."""

from __future__ import annotations

import itertools

from symlearn.core.deciding import is_rational
from symlearn.language import build
from symlearn.language.inline import fresh
from symlearn.language.interpreter import Scope, Value
from symlearn.language.syntax import RELATIONS, Node, name, number
from symlearn.prover import feasible, smtlib
from symlearn.prover.obligation import Obligation
from symlearn.prover.readback import Readback
from symlearn.prover.stage import Stage
from symlearn.prover.terms import ANY, Action, Atom, element_of, flipped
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

    def step(self, sizes: str = "") -> Step:
        obligation = self.obligation
        ground = [_script([], [], [], list(self.arithmetic))] if self.arithmetic else []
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
        """One script for the branch of the innermost loop: given its facts, each comparison came out as it was taken."""
        source = smtlib.Unsimplified()
        claims = list(
            dict.fromkeys(smtlib.relation(source.text(value), signs) for value, signs in world.comparisons[-1])
        )
        if not source.atoms and not impossible:
            self.arithmetic |= dict.fromkeys(claims if not source.lines else ())
            if not source.lines:
                return
        decided = [(literal,) for facts in world.knowledge.frames for literal in facts.decisions]
        clauses = feasible.clauses_of(world, world.knowledge.literals(), source.atoms) + world.refinements
        atoms = sorted({*smtlib.atoms_of(clauses), *source.atoms}, key=lambda atom: atom.slot)
        reader = names or Readback(world, {}, ())
        declarations = [f"{smtlib.declaration(atom)} ; {_meaning(reader, atom)}" for atom in atoms]
        facts = [f"(assert {smtlib.clause(c)}){' ; decided' * (c in decided)}" for c in dict.fromkeys(clauses)]
        self.queries[_script(declarations, facts, source.lines, ["false"] if impossible else claims)] = None


def _meaning(reader: Readback, atom: Atom) -> str:
    text = str(reader.atom(atom)).encode("ascii", "backslashreplace").decode()
    return text[:200] + (", rescaled to [0, 1]" if reader.is_rescaled(atom) else "")


def _script(declarations: list[str], facts: list[str], definitions: list[str], claims: list[str]) -> str:
    goal = f"(assert (not {smtlib.applied('and', claims, 'true')}))"
    lines = ["(set-logic QF_NRA)", *declarations, *facts, *definitions, goal, "(check-sat)"]
    return "\n".join(lines) + "\n"
