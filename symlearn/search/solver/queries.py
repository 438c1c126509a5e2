"""Puts the facts of a case to the solver, as conditions on polynomials."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from symlearn.core.reals import Number
from symlearn.kernel import solver, theorems
from symlearn.kernel.terms import FALSE, SIZE, TRUE, Term, either, has_sign, negation
from symlearn.kernel.theorems import Theorem
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.world import Fact, Stuck
from symlearn.search.proofs import NOTHING, Proof, logic
from symlearn.search.solver.solutions import Solution

Model = Mapping[Term, Number]
LONG_QUESTION = 6000  # characters


class Reply(NamedTuple):
    """A proof of FALSE, or a model, or neither."""

    proof: Proof | None = None
    model: Model | None = None


@lru_cache(maxsize=2**14)
def atoms_in(term: Term) -> tuple[Term, ...]:
    """Of a condition on polynomials, in the order in which they appear."""
    if term.op not in ("and", "or", "not", "sign", "add", "mul", "power"):
        return () if term.rational is not None else (term,)
    return tuple(dict.fromkeys(atom for arg in term.args for atom in atoms_in(arg)))


def atoms_of(facts: Iterable[Fact]) -> dict[Term, None]:
    return dict.fromkeys(atom for fact in facts for atom in atoms_in(fact.formula))


def on_polynomials(case: Case, formula: Term) -> tuple[Term, Proof]:
    """A condition that the formula implies, and the proof of `condition or not formula`."""
    if formula.op == "sign":
        literal, proof = case.as_literal(formula)
        if isinstance(literal, bool):
            return TRUE if literal else FALSE, proof
        return has_sign(literal[0].term, literal[1]), proof
    if formula.op not in ("and", "or"):
        holds, proof = case.truth(formula)
        return (result := TRUE if holds else FALSE), logic(either(result, negation(formula)), proof)
    parts = [on_polynomials(case, part) for part in formula.args]
    neutral, decisive = (TRUE, FALSE) if formula.op == "and" else (FALSE, TRUE)
    kept = tuple(part for part, _ in parts if part is not neutral)
    result = decisive if decisive in kept else Term(formula.op, kept)
    return result, logic(lambda: either(result, negation(formula)), *(proof for _, proof in parts))


def clause(case: Case, lemma: Fact) -> list[Fact]:
    """The lemma for the solver, unless it is plainly true or needs a split."""
    home = case.home(lemma.formula.free)
    if lemma.formula not in home.clauses:
        try:
            condition, implication = on_polynomials(home, lemma.formula)
        except (Split, Stuck):
            return []
        found = None if condition is TRUE else Fact(condition, logic(condition, lemma.proof, implication))
        home.clauses[lemma.formula] = found
    return list(filter(None, [home.clauses[lemma.formula]]))


def stated_facts(case: Case) -> list[Fact]:
    levels = case.levels()
    facts = [Fact(literal.formula, literal.proof) for level in levels for literal in level.literals]
    return [*facts, *(fact for level in levels for fact in level.clauses.values() if fact)]


def facts_on_labels(case: Case, atoms: Mapping[Term, None]) -> list[Fact]:
    """Only for the actions whose labels the other facts use as numbers."""
    literals = (literal for level in case.levels() for literal in level.labels)
    wanted = (literal for literal in literals if all(atom in atoms or atom is SIZE for atom in literal.poly.atoms))
    return [Fact(literal.formula, literal.proof) for literal in wanted]


def connected(facts: Sequence[Fact], atoms: Iterable[Term]) -> list[Fact]:
    reached, size = set(atoms), -1
    while size < len(reached):
        size = len(reached)
        for fact in facts:
            if not reached.isdisjoint(own := atoms_in(fact.formula)):
                reached.update(own)
    return [fact for fact in facts if reached.issuperset(atoms_in(fact.formula))]


def is_long(facts: Sequence[Fact], characters: int = LONG_QUESTION) -> bool:
    """On such a question Z3 can take seconds for a few steps, so it is left to a search that has the time."""
    return len(solver.Query([fact.formula for fact in facts]).script) > characters


def ask(facts: Sequence[Fact], effort: int, strategy: int = 0) -> Reply:
    formulas = tuple(fact.formula for fact in facts)
    query = solver.Query(formulas)
    possible, values = solver.solve(query.script, effort, strategy)
    if possible is False:
        verdict = Proof(NOTHING, lambda: theorems.by_solver(formulas, effort, strategy))
        return Reply(proof=logic(FALSE, *(fact.proof for fact in facts), verdict))
    if possible is None:
        return Reply()
    return Reply(model=Solution({atom: values[name] for atom, name in query.reals.items() if name in values}))


def by_arithmetic(facts: Sequence[Fact]) -> Reply:
    """Where Z3 does not answer at once, bounds on the polynomials often do."""
    theorem = _contradiction(tuple(fact.formula for fact in facts))
    if theorem is None:
        return Reply()
    return Reply(proof=logic(FALSE, *(fact.proof for fact in facts), Proof(NOTHING, lambda: theorem)))


@lru_cache(maxsize=256)
def _contradiction(formulas: tuple[Term, ...]) -> Theorem | None:
    """The worlds of one statement often come to the same question."""
    from symlearn.search.arithmetic import contradiction

    return contradiction(formulas, thorough=False)
