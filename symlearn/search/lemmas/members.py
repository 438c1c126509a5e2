"""Lemmas about single members of a set, which a generic member would hide.

Where every cₖ ≥ 0 and some cₖ > 0, the sum Σ cₖ is positive. To see it, a witness w with c[w] > 0 is made known to
the case, and the sum is written as c[w] plus a sum over the others, which is not negative.

The members that are worth this are the witness of an `any`, an action at which a vector is largest or least, a
subscript such as i + 1, and an action that the guard of a sum picks out.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import ACTIONS, TRUE, Term, both, instance, loop, member, negation
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.deciding import why_whole
from symlearn.search.cases.findings import Fact
from symlearn.search.cases.learning import introduce
from symlearn.search.cases.splitting import generic_element
from symlearn.search.lemmas.inequalities import learn_not_negative
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import is_guarded, is_subset, parts_of
from symlearn.search.proofs import generalised, law, logic
from symlearn.search.solver.queries import atoms_in
from symlearn.search.terms import loops

INNERMOST = Term("bound", (), 0)  # the variable of the nearest loop


# Members to make known


def introduce_witness(case: Case, existential: Fact) -> None:
    """Introduces a member of which an `any` holds."""
    formula, among = existential.formula, existential.formula.args[0]
    found, why = Term("witness", (formula,)), (existential.proof, law("witness", formula))
    introduce(case, found, among, logic(member(found, among), *why))
    case.learn(instance(formula, found), logic(instance(formula, found), *why))


def is_new_subscript(case: Case, label: Term) -> bool:
    """Whether a subscript is a whole number, such as i + 1, that the case does not yet know as an action."""
    known = [*case.world.named, *(element for element, _ in case.every_member())]
    return label not in known and case.home(label.free) is case and why_whole(case, label) is not None


def introduce_label(case: Case, label: Term) -> None:
    """Makes a label such as i + 1 known, if it is one of the rest. May split: it could be a named action, or none."""
    if label not in case.members:
        holds, proof = case.truth(member(label, case.world.rest))
        if holds:
            introduce(case, label, case.world.rest, proof)


def extremes(case: Case) -> list[Term]:
    """The largest and the least entry of each vector c in a fact such as "for every k, some m has c[m] > c[k]"."""
    found = []
    for universal, _ in case.universals:
        among, body = universal.args
        if among.op != "actions":
            continue
        comparisons = [part for part in parts_of(body) if part.op == "any" and part.loose]  # with the outer action
        for part in parts_of(*comparisons):
            if part.op == "apply" and part.args == (INNERMOST,):
                found += [Term("max", (ACTIONS, part, TRUE)), Term("max", (ACTIONS, -part, TRUE))]
    return found


# What one member says of a sum


def at_member(case: Case, total: Term, element: Term) -> None:
    """A sum is its term at one member plus the sum over the others, which has the sign of its terms. May split."""
    if total.args[0].op == "actions" and is_subset(case.members[element].among, total.args[0]):
        split, why = loops.take_out(case, total, element)
        with contextlib.suppress(Stuck):
            case.value(split)
            case.learn(equal(total, split), logic(equal(total, split), *why))


def has_its_square(case: Case, total: Term, atoms: Sequence[Term]) -> bool:
    """Whether another sum is of the squares of this one's terms."""
    term = instance(total, generic_element(case))
    square = term.args[0] ** (2 * term.value) if term.op == "power" else term**2
    return loop("sum", total.args[0], generic_element(case), square) in atoms


def bound_each_term(case: Case, total: Term) -> None:
    """Where no term of a sum over actions is negative, none exceeds it. So Σ σ = 1 gives σₖ ≤ 1 for every k."""
    among, element = total.args[0], generic_element(case)
    with if_possible():
        case.value(total)
        case.spread_bounds()
        with loops.generic_member(case, among) as inner:
            term = instance(total, element)
            if among.op != "actions" or -1 in inner.signs_of(term).signs:
                return
            at_member(inner, total, element)
            inner.spread_bounds()
            # All that is now known of the generic term's atoms holds for every member.
            atoms = inner.ring.atoms_of(inner.value(term).ratio)
            on_the_term = [literal for literal in inner.literals if not literal.poly.atom_set.isdisjoint(atoms)]
            known = both(*(literal.formula for literal in on_the_term))
            proof = generalised(inner.proved(known), element, among)
        case.learn(loop("all", among, element, known), proof)


def zero_unless_some(case: Case, atom: Term) -> None:
    """A guarded sum is 0 unless some member passes the guard. May split on whether one does."""
    among, element = atom.args[0], generic_element(case)
    term = instance(atom, element)
    if is_guarded(term) and not case.truth(equal(atom, 0)).holds:
        none = loop("all", among, element, negation(term.args[0]))
        holds, _ = case.truth(none)
        if holds:  # then the sum is 0, which is learnt as two inequalities
            learn_not_negative(case, among, term)
            learn_not_negative(case, among, -term)


# Sums whose guard picks out one action


def at_label(case: Case, label: Term, pieces: Iterable[Term]) -> None:
    """A sum whose guard asks for k == label has at most that one term."""
    introduce_label(case, label)
    if label not in case.members:
        return
    for piece in pieces:
        if label in labels_in_guards(case, [piece]):
            at_member(case, piece, label)


def labels_in_guards(case: Case, totals: Sequence[Term]) -> list[Term]:
    """Each t such that the guard of one of the sums asks for k == t."""
    element, found = generic_element(case), []
    for total in totals:
        term = instance(total, element)
        if total in case.world.canonical and term.op == "if":
            found += [_label_in(case, test, element) for test in term.args[0].args]
    return [label for label in dict.fromkeys(found) if label is not None]


def _label_in(case: Case, test: Term, element: Term) -> Term | None:
    """Solves a test for the element, if it is a linear equation in it."""
    if test.op != "sign" or test.value != IS_ZERO or element not in atoms_in(test):
        return None
    rest, lead, *higher = case.ring.coefficients(case.ring.read_back(test.args[0]), element)
    if higher or not lead.is_constant():
        return None
    label = case.ring.term(-rest / lead)
    return None if element in label.free else label
