"""Shows that a case cannot occur.

The solver is asked whether the case's facts can all hold. While it does not say no, more lemmas are drawn (see
`moves`), and it is asked again. When they run out, its model is checked against the true exp and the whole
numbers, and a model that is wrong about those gives one more lemma.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from symlearn.kernel.terms import Term
from symlearn.search.budget import GLANCE, OutOfWork, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Fact
from symlearn.search.lemmas import instances
from symlearn.search.lemmas.moves import learn_more
from symlearn.search.lemmas.questions import easiest_first, persist, with_lemmas
from symlearn.search.parts import CHOICES, FUNCTIONS, is_expectation
from symlearn.search.proofs import Proof, contradiction
from symlearn.search.solver.queries import Model, Reply, ask, atoms_of, clauses, is_long, stated_facts

REFINEMENTS = 10  # how many wrong models are ruled out, one after another


class Open(Stuck):
    """No lemma rules the case out. The model, if there is one, may be a real failure."""

    def __init__(self, case: Case, model: Model | None, atoms: Iterable[Term]) -> None:
        kinds = {"mean" if is_expectation(atom) else atom.op for atom in atoms}
        if model is None:
            reason = "the solver gave up"
        elif kinds & {"exp", "log"}:
            reason = "the known facts about exp and log do not settle it"
        elif "sum" in kinds or "max" in kinds:
            reason = "the known facts about sums over the actions do not settle it"
        else:
            reason = "the known facts about expectations and unknown functions do not settle it"
        super().__init__(reason)
        self.case, self.model = case, model
        self.chosen: Mapping[Term, Term] = {}  # for each action of the statement, the named action that it is


def close(case: Case, briefly: bool = False) -> Proof:
    """A proof of FALSE. Raises `Split` to go on in two cases, and `Open` at a dead end.

    With `briefly`, it draws only the cheap lemmas, and asks no long question.
    """
    with case.world.in_style(by_bounds=False, tightens=False):
        _learn_found_bounds(case)
        inquiry = _ask_with_more_lemmas(case, briefly)
        return inquiry.reply.proof or _refine(case, inquiry, briefly)


class Inquiry(NamedTuple):
    """The last question that was put to the solver, and what came of it."""

    facts: list[Fact]
    exponents: list[Term]  # those that the facts are about
    reply: Reply
    easier: list[Fact] | None  # the first selection of the facts that the solver left undecided


def _ask_with_more_lemmas(case: Case, briefly: bool) -> Inquiry:
    """Asks and draws lemmas by turns, until there is a proof or nothing more to learn."""
    while True:
        if case.lemma_notes.has_asked:  # pending facts cost splits, so the first question goes without them
            _settle_pending(case)
        case.lemma_notes.has_asked = True
        case.world.budget.open_case(case.ring.work)  # each turn costs as much as a case
        facts, exponents = with_lemmas(case, stated_facts(case))
        easier = None
        for question in easiest_first(case, facts):
            reply = Reply() if briefly and is_long(question) else ask(question, GLANCE)
            if reply.proof:
                return Inquiry(facts, exponents, reply, easier)
            if reply.model is None and easier is None and question is not facts:
                easier = question
        if not case.pending and not learn_more(case, list(atoms_of(facts)), close_briefly, briefly):
            return Inquiry(facts, exponents, reply, easier)


def _refine(case: Case, inquiry: Inquiry, briefly: bool) -> Proof:
    """Presses the solver for an answer, and rules out each model that is wrong about exp or whole numbers."""
    facts, exponents, reply, easier = inquiry
    for _ in range(REFINEMENTS):
        if reply.model is None and _is_worth_pressing(case, facts, briefly):
            reply = persist(case, facts, easier)
        if reply.proof:
            return reply.proof
        model = reply.model
        lemmas = [] if model is None else list(instances.against_model(case, exponents, model))
        new = [clause for clause in clauses(case, lemmas) if clause not in facts]
        if not new:
            raise Open(case, model, atoms_of(facts))
        facts, easier = [*facts, *new], None
        reply = ask(facts, GLANCE)
    if reply.proof:
        return reply.proof
    raise Open(case, reply.model or model, atoms_of(facts))


def _is_worth_pressing(case: Case, facts: list[Fact], briefly: bool) -> bool:
    """A brief search presses the solver only in the coarse style, and then only with a short question."""
    if not briefly:
        return True
    return case.world.style.coarse and not is_long(facts)


def _learn_found_bounds(case: Case) -> None:
    """Learns the bounds that have been found on atoms and sums, which cost nothing more."""
    for (term, side), bound in list(case.bound_notes.found.items()):
        if bound is None or term.op not in (*CHOICES, *FUNCTIONS, "max", "sum") or term not in case.values:
            continue
        if term.op == "sum" or len(case.values[term].ratio.top) == 1:  # a choice that the case decides is no atom
            case.learn(side.formula(term, bound.end), bound.proof)


def close_briefly(case: Case) -> Proof:
    """Closes a case with little work, for a lemma that may well be false."""
    return close(case, briefly=True)


def _settle_pending(case: Case) -> None:
    """Splits the case until each pending fact is plainly true in it, or is false and so rules it out."""
    while case.pending:
        formula, proof = case.pending[0]
        try:
            holds, why = case.truth(formula)
        except OutOfWork:
            raise
        except Stuck:  # it cannot be worked out, so it is dropped like one that holds
            holds = True
        if not holds:
            raise contradiction(why, proof)
        del case.pending[0]
