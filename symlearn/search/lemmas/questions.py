"""Chooses which facts of a case to put to the solver, and how hard to press it.

A *question* is a list of facts, and asks whether they can all hold. The reply is a proof that they cannot, or a
*model*, which gives each atom a value, or neither if Z3 runs out of steps.

Z3 answers a small question far faster than a large one, and if some of the facts cannot hold together, then neither
can all. The case was not known to be impossible before its last decision, so the facts nearest to that are asked
about first. Given x ≤ y, y ≤ z and a x² > 1, with the decision x > z, the first question leaves out the last fact.

There are three degrees of effort: `glance` asks one short question, `easiest_first` lists several, and `persist`
presses one that those left undecided.
"""

from __future__ import annotations

from collections.abc import Iterator

from symlearn.kernel.terms import Term
from symlearn.search.budget import GLANCE
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Fact
from symlearn.search.cases.signs import NOT_ZERO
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


# Writing a question


def with_lemmas(case: Case, facts: list[Fact]) -> tuple[list[Fact], list[Term]]:
    """The facts with the instances of laws that are about their atoms; and each u such that exp(u) is among those.

    An instance may bring in new atoms, so the atoms are listed afresh for each kind of law.
    """
    facts = _with_branches(case, facts)
    exponents = instances.exponents(case, atoms_of(facts))
    known_before = {fact.formula for fact in stated_facts(case)}
    facts = [*facts, *clauses(case, instances.on_exponentials(case, exponents))]
    facts += clauses(case, instances.on_functions(case, atoms_of(facts)))

    # Writing the lemmas out may have taught the case more, or brought in atoms of which it knew something.
    atoms = atoms_of(facts)
    for fact in stated_facts(case):
        is_new = fact.formula not in known_before
        if is_new or all(atom in atoms for atom in atoms_in(fact.formula)):
            facts.append(fact)

    facts += facts_on_labels(case, atoms)
    facts += clauses(case, instances.on_whole_numbers(case, list(facts)))
    distinct = {fact.formula: fact for fact in facts}
    return list(distinct.values()), exponents


def _with_branches(case: Case, facts: list[Fact]) -> list[Fact]:
    """A choice that was left whole is one of its branches, and it is for the solver to try each."""
    opened: set[Term] = set()
    while whole := [atom for atom in atoms_of(facts) if atom.op in CHOICES and atom not in opened]:
        opened.update(whole)
        facts = [*facts, *clauses(case, (instances.law_instance("branches", atom) for atom in whole))]
    return facts


def _atoms_decided(decisions: list[Term]) -> list[Term]:
    return [atom for formula in decisions for atom in atoms_in(formula)]


# One short question


def glance(case: Case) -> Proof | None:
    """One short question, about the facts that bear on the case's decisions. Gives a proof of FALSE, or None."""
    try:
        decided = _atoms_decided(case.decisions)
        facts, _ = with_lemmas(case, connected(stated_facts(case), decided))
        facts = connected(facts, decided)
        if not facts or is_long(facts):
            return None
        return ask(facts, GLANCE).proof
    except Impossible as impossible:
        return impossible.proof


def glance_if_promising(case: Case) -> Proof | None:
    """A glance, but only where the last decision may clash with the other facts.

    A glance works out facts, whose loops open cases of their own. Those get no glance, or this might never end.
    """
    world = case.world
    if world.glancing or not _is_promising(case):
        return None
    world.glancing = True
    try:
        return glance(case)
    finally:
        world.glancing = False


def _is_promising(case: Case) -> bool:
    """Whether the last decision is of a kind in which Z3 finds clashes that the case's own algebra misses."""
    decision = case.decisions[-1]
    poly = case.ring.signed_by(decision)
    if poly is None:
        return False
    if poly.linear:  # algebra does well with plain unknowns, other than the generic member
        has_only_unknowns = all(atom.op in ("apply", "variable") for atom in poly.atoms)
        return not has_only_unknowns or case.element in poly.atoms
    if decision.value == NOT_ZERO:  # the other facts seldom hold an unknown at a root
        return False
    return sum(atom.op == "exp" for atom in poly.atoms) <= FEW_EXPONENTIALS  # the laws of more cost too much


# Several short questions


def easiest_first(case: Case, facts: list[Fact]) -> Iterator[list[Fact]]:
    """Selections of the facts that may be enough to rule the case out, and then all of them."""
    if case.decisions and case.decisions[-1].op == "sign":
        yield from _selections(case, facts, case.decisions[-1].args[0])
    yield facts


def _selections(case: Case, facts: list[Fact], last: Term) -> Iterator[list[Fact]]:
    """Selections around the polynomial `last`, whose sign was just decided."""
    last_atoms = atoms_in(last)

    # The linear literals, with the decision itself, if that leaves any literal out.
    literals = [(fact, poly) for fact in facts if (poly := case.ring.signed_by(fact.formula)) is not None]
    linear = [fact for fact, poly in literals if poly.linear or poly.term is last]
    if len(linear) < len(literals):
        yield connected(linear, last_atoms)

    # The laws of exp, log and roots have many cases, which slow the solver down.
    if any(atom.op in FUNCTIONS for atom in last_atoms):
        yield from _without_cases(facts, linear, set(last_atoms))

    # All that bears on the last decision, if the earlier ones bring in more.
    related = connected(facts, last_atoms)
    if len(related) < len(connected(facts, _atoms_decided(case.decisions))):
        yield related


def _without_cases(facts: list[Fact], linear: list[Fact], atoms: set[Term]) -> Iterator[list[Fact]]:
    """Selections of the facts that have no `or`, and no atoms but these."""
    plain = [fact for fact in facts if _is_unconditional(fact.formula) and atoms.issuperset(atoms_in(fact.formula))]
    functions = {atom for atom in atoms if atom.op in FUNCTIONS and atom.free}
    if len(functions) == 2:  # first, of the facts that are not linear, only those that relate the two
        yield [fact for fact in plain if fact in linear or functions.issubset(atoms_in(fact.formula))]
    yield plain


def _is_unconditional(formula: Term) -> bool:
    """Whether a formula is made of comparisons with no real `or` among them."""
    if formula.op == "and" or (formula.op == "or" and len(formula.args) == 1):
        return all(map(_is_unconditional, formula.args))
    return formula.op == "sign"


# A hard question


def persist(case: Case, whole: list[Fact], easier: list[Fact] | None) -> Reply:
    """Presses a question that a glance left undecided: by our own arithmetic, then by Z3 with ever more effort.

    `easier` is a selection of the facts that was undecided too. A model of it says nothing of the whole.
    """
    selections = [] if easier is None else [easier]
    near_the_last_decision = connected(whole, _atoms_decided(case.decisions[-1:]))
    for facts in [*selections, near_the_last_decision or whole]:
        reply = by_arithmetic(facts)
        if reply.proof:
            return reply
    return _with_ever_more_effort(case, whole, selections)


def _with_ever_more_effort(case: Case, whole: list[Fact], selections: list[list[Fact]]) -> Reply:
    """Asks Z3 by each strategy of each round that the budget allows, until there is a proof or a model of the whole."""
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
