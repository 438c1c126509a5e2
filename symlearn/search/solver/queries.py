"""Puts facts to the solver, as conditions on polynomials.

To Z3, each atom is a real unknown, and it knows nothing else of exp(x) or of a sum. So where it finds the facts
contradictory, they are; but its model may give the atoms values that they cannot have together.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from symlearn.core.reals import Number
from symlearn.kernel import solver, theorems
from symlearn.kernel.terms import FALSE, SIZE, TRUE, Term, either, negation
from symlearn.kernel.theorems import Theorem
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Fact
from symlearn.search.cases.literals import as_literal
from symlearn.search.proofs import NOTHING, Proof, logic
from symlearn.search.solver.solutions import Solution
from symlearn.search.solver.strategies import NLSAT

Model = Mapping[Term, Number]
LONG_QUESTION = 6000  # characters


class Reply(NamedTuple):
    """A proof of FALSE, or a model, or neither."""

    proof: Proof | None = None
    model: Model | None = None


@lru_cache(maxsize=2**14)
def atoms_in(term: Term) -> tuple[Term, ...]:
    """The atoms of a condition on polynomials, in the order in which they appear."""
    if term.op not in ("and", "or", "not", "sign", "add", "mul", "power"):
        return () if term.rational is not None else (term,)
    return tuple(dict.fromkeys(atom for arg in term.args for atom in atoms_in(arg)))


def atoms_of(facts: Iterable[Fact]) -> dict[Term, None]:
    """The atoms of some facts, as an ordered set."""
    return dict.fromkeys(atom for fact in facts for atom in atoms_in(fact.formula))


def on_polynomials(case: Case, formula: Term) -> tuple[Term, Proof]:
    """A condition on polynomials that the formula implies, and the proof of `condition or not formula`.

    Each comparison becomes a literal, and a part that the case decides is dropped.
    """
    if formula.op == "sign":
        literal, proof = as_literal(case, formula)
        if isinstance(literal, bool):
            return TRUE if literal else FALSE, proof
        return literal.formula, proof
    if formula.op not in ("and", "or"):
        holds, proof = case.truth(formula)
        result = TRUE if holds else FALSE
        return result, logic(either(result, negation(formula)), proof)
    parts = [on_polynomials(case, part) for part in formula.args]
    neutral, decisive = (TRUE, FALSE) if formula.op == "and" else (FALSE, TRUE)
    kept = tuple(part for part, _ in parts if part is not neutral)
    result = decisive if decisive in kept else Term(formula.op, kept)
    return result, logic(lambda: either(result, negation(formula)), *(proof for _, proof in parts))


def clauses(case: Case, lemmas: Iterable[Fact]) -> list[Fact]:
    """The lemmas as *clauses*, which are conditions on polynomials. The case keeps each for later questions.

    A lemma that is plainly true, or that needs a split, is left out.
    """
    found = (_clause(case, lemma) for lemma in lemmas)
    return [clause for clause in found if clause is not None]


def _clause(case: Case, lemma: Fact) -> Fact | None:
    home = case.home(lemma.formula.free)
    known = home.lemma_notes.clauses
    if lemma.formula not in known:
        try:
            condition, implication = on_polynomials(home, lemma.formula)
        except (Split, Stuck):
            return None
        if condition is TRUE:
            known[lemma.formula] = None
        else:
            known[lemma.formula] = Fact(condition, logic(condition, lemma.proof, implication))
    return known[lemma.formula]


def stated_facts(case: Case) -> list[Fact]:
    """All that the case knows as conditions on polynomials: its literals, and the lemmas drawn so far."""
    levels = case.levels()
    facts = [Fact(literal.formula, literal.proof) for level in levels for literal in level.literals]
    return [*facts, *(fact for level in levels for fact in level.lemma_notes.clauses.values() if fact)]


def facts_on_labels(case: Case, atoms: Mapping[Term, None]) -> list[Fact]:
    """That actions lie in 1 to n and differ, for those whose labels are among the atoms."""
    literals = (literal for level in case.levels() for literal in level.label_literals)
    wanted = (literal for literal in literals if all(atom in atoms or atom is SIZE for atom in literal.poly.atoms))
    return [Fact(literal.formula, literal.proof) for literal in wanted]


def connected(facts: Sequence[Fact], atoms: Iterable[Term]) -> list[Fact]:
    """The facts that a chain of shared atoms ties to the given ones."""
    reached, size = set(atoms), -1
    while size < len(reached):
        size = len(reached)
        for fact in facts:
            own = atoms_in(fact.formula)
            if not reached.isdisjoint(own):
                reached.update(own)
    return [fact for fact in facts if reached.issuperset(atoms_in(fact.formula))]


def is_long(facts: Sequence[Fact], characters: int = LONG_QUESTION) -> bool:
    """Whether a question is so long that Z3 can take seconds for a few steps. A quick search leaves it alone."""
    return len(solver.Query([fact.formula for fact in facts]).script) > characters


def ask(facts: Sequence[Fact], effort: int, strategy: int = NLSAT) -> Reply:
    """Asks Z3 whether the facts can all hold, within `effort` of its steps."""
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
    """Tries `search.arithmetic`, which often rules out at once what Z3 does not."""
    theorem = _contradiction(tuple(fact.formula for fact in facts))
    if theorem is None:
        return Reply()
    return Reply(proof=logic(FALSE, *(fact.proof for fact in facts), Proof(NOTHING, lambda: theorem)))


@lru_cache(maxsize=256)
def _contradiction(formulas: tuple[Term, ...]) -> Theorem | None:
    """The worlds of one statement often come to the same question."""
    from symlearn.search.arithmetic import contradiction

    return contradiction(formulas, thorough=False)
