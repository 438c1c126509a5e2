"""Chooses which facts of a case to put to the solver, and how hard to press it.

Z3 answers a small question far faster than a large one. So the facts nearest to the last decision are asked about
first: if some of the facts cannot hold together, then neither can all.
"""

from __future__ import annotations

from collections.abc import Iterator

from symlearn.kernel.terms import Term
from symlearn.search.budget import GLANCE
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Fact
from symlearn.search.cases.signs import MIXED
from symlearn.search.lemmas import instances
from symlearn.search.parts import CHOICES, FUNCTIONS
from symlearn.search.proofs import Impossible, Proof
from symlearn.search.solver.queries import (
    Reply,
    ask,
    atoms_in,
    atoms_of,
    by_arithmetic,
    clauses,
    connected,
    facts_on_labels,
    is_long,
    stated_facts,
)
from symlearn.search.solver.strategies import ROUNDS, SMT

SHORT_QUESTION = 2500  # characters
FEW_EXPONENTIALS = 2


def with_lemmas(case: Case, facts: list[Fact]) -> tuple[list[Fact], list[Term]]:
    """The facts with the instances of laws that are about their atoms, and the exponents among those."""
    facts = _with_branches(case, facts)
    exponents = instances.exponents(case, atoms_of(facts))
    before = {fact.formula for fact in stated_facts(case)}
    facts = [*facts, *clauses(case, instances.on_exponentials(case, exponents))]
    facts += clauses(case, instances.on_functions(case, atoms_of(facts)))
    atoms = atoms_of(facts)
    for fact in stated_facts(case):  # writing the lemmas out may have taught the case more
        if fact.formula not in before or all(atom in atoms for atom in atoms_in(fact.formula)):
            facts.append(fact)
    facts += facts_on_labels(case, atoms)
    facts += clauses(case, instances.on_whole_numbers(case, list(facts)))
    return list({fact.formula: fact for fact in facts}.values()), exponents


def _with_branches(case: Case, facts: list[Fact]) -> list[Fact]:
    """A choice that was left whole is one of its branches, and it is for the solver to try each."""
    opened: set[Term] = set()
    while whole := [atom for atom in atoms_of(facts) if atom.op in CHOICES and atom not in opened]:
        opened.update(whole)
        facts = [*facts, *clauses(case, (instances.law_instance("branches", atom) for atom in whole))]
    return facts


def glance_if_promising(case: Case) -> Proof | None:
    """A glance, but only where the last decision may clash with the other facts."""
    return None if _is_free(case) else glance(case)


def glance(case: Case) -> Proof | None:
    """One short question, about the facts that bear on the case's decisions. Gives a proof of FALSE, or None."""
    try:
        facts = stated_facts(case)
        latest = [atom for formula in case.decisions for atom in atoms_in(formula)]
        facts, _ = with_lemmas(case, connected(facts, latest))
        facts = connected(facts, latest)
        return ask(facts, GLANCE).proof if facts and not is_long(facts) else None
    except Impossible as impossible:
        return impossible.proof


def _is_free(case: Case) -> bool:
    """Whether the last decision is one that seldom clashes unless algebra sees that by itself."""
    formula = case.decisions[-1]
    poly = case.ring.signed_by(formula)
    if poly is None:
        return True
    if not poly.linear:  # an unknown is seldom held at a root, and the laws of many exponentials cost too much
        return formula.value == MIXED or sum(atom.op == "exp" for atom in poly.atoms) > FEW_EXPONENTIALS
    return all(atom.op in ("apply", "variable") for atom in poly.atoms) and case.element not in poly.atoms


def easiest_first(case: Case, facts: list[Fact]) -> Iterator[list[Fact]]:
    """Selections of the facts that may be enough to rule the case out, and then all of them."""
    if case.decisions and case.decisions[-1].op == "sign":
        yield from _selections(case, facts, case.decisions[-1].args[0])
    yield facts


def _selections(case: Case, facts: list[Fact], last: Term) -> Iterator[list[Fact]]:
    """The facts that are linear, those on the same atoms, and all that bear on `last`, whose sign was just decided."""
    polys = [case.ring.signed_by(fact.formula) for fact in facts]
    linear = [fact for fact, poly in zip(facts, polys, strict=True) if poly and (poly.linear or poly.term is last)]
    related = connected(facts, atoms_in(last))
    if len(linear) < sum(poly is not None for poly in polys):
        yield connected(linear, atoms_in(last))

    own = set(atoms_in(last))
    if any(atom.op in FUNCTIONS for atom in own):  # their laws have many cases, which slow the solver down
        plain = [fact for fact in facts if _is_unconditional(fact.formula) and own.issuperset(atoms_in(fact.formula))]
        varying = {atom for atom in own if atom.op in FUNCTIONS and atom.free}
        if len(varying) == 2:  # first, of the facts that are not linear, only those that relate the two
            yield [fact for fact in plain if fact in linear or varying.issubset(atoms_in(fact.formula))]
        yield plain

    decided = (atom for formula in case.decisions for atom in atoms_in(formula))
    if len(related) < len(connected(facts, decided)):
        yield related


def _is_unconditional(formula: Term) -> bool:
    """Whether a formula is made of comparisons with no real `or` among them."""
    if formula.op == "and" or (formula.op == "or" and len(formula.args) == 1):
        return all(map(_is_unconditional, formula.args))
    return formula.op == "sign"


def persist(case: Case, whole: list[Fact], easier: list[Fact] | None) -> Reply:
    """Presses a question that a glance left undecided: by our own arithmetic, then by Z3 with ever more effort.

    `easier` is a selection of the facts that was undecided too. A model of it says nothing of the whole.
    """
    selections = [] if easier is None else [easier]
    latest = [atom for formula in case.decisions[-1:] for atom in atoms_in(formula)]
    for facts in [*selections, connected(whole, latest) or whole]:
        reply = by_arithmetic(facts)
        if reply.proof:
            return reply
    questions = [*selections, whole]
    affordable = [each for each in ROUNDS if each.effort <= case.world.budget.effort]
    for effort, strategies in affordable:
        for strategy in strategies:
            for question in questions:
                if strategy == SMT and effort == GLANCE and is_long(question, SHORT_QUESTION):
                    continue  # it could overrun its steps by seconds
                reply = ask(question, effort, strategy)
                if reply.proof or (reply.model is not None and question is whole):
                    return reply
                if reply.model is not None:  # the easier selection can hold, so it is not asked about again
                    questions = [whole]
    case.world.budget.gave_up = True
    return Reply()
