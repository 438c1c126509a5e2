"""Takes a true formula into a case.

A comparison goes into the table of signs, an `and` is learnt part by part, and an `or` once all its parts but one
are false. An `all` is learnt of every member that the case knows, and of each that is introduced later.
`Case.learn` calls this, and keeps for later whatever needs a split.
"""

from __future__ import annotations

import itertools

from symlearn.core.deciding import ZERO
from symlearn.kernel.terms import Term, compare, has_sign, instance, member, negation
from symlearn.search.cases.case import Case, Membership, Split
from symlearn.search.cases.deciding import not_between_0_and_1, why_whole
from symlearn.search.cases.findings import Fact, Truth
from symlearn.search.cases.literals import as_literal
from symlearn.search.cases.polynomials import Poly
from symlearn.search.cases.signs import NOT_ZERO, Literal, concluded, supposing, times
from symlearn.search.parts import is_subset
from symlearn.search.proofs import Proof, contradiction, discharged, law, logic


def take_in(case: Case, formula: Term, proof: Proof) -> None:
    """Raises `Split` where the formula is of no use until more is known."""
    if formula.op == "and":
        for part in formula.args:
            case.learn(part, logic(part, proof))
    elif formula.op == "or":
        _learn_either(case, formula, proof)
    elif formula.op == "sign":
        _learn_comparison(case, formula, proof)
    elif formula.op == "any" and len(formula.args[0].args) < len(case.world.named):
        raise Split(formula)  # its set still holds a named action, which its witness may be
    else:
        _learn_atomic(case, formula, proof)


def _learn_comparison(case: Case, formula: Term, proof: Proof) -> None:
    written = case.ring.signed_by(formula)
    if written and _is_own_value(case, written):  # it is a literal already, as the formula of a split is
        case.note(Literal(written, formula.value, proof))
        return
    literal, implication = as_literal(case, formula)
    if literal is False:
        raise contradiction(proof, implication)
    if literal is True:
        return
    product = Literal(literal.poly, literal.signs, logic(lambda: literal.formula, proof, implication))
    case.note(product)
    if 0 not in product.signs:
        _note_factors(case, product)


def _note_factors(case: Case, product: Literal) -> None:
    """No factor is 0 of a product that is not."""
    for factor, _ in case.ring.factors(product.poly.raw):
        if 0 in case.stated(factor).signs:
            vanishes, rest = has_sign(factor.term, ZERO), case.unsigned(product.poly.raw / factor.raw)
            if_so = concluded(product.poly, times(supposing(factor, ZERO), rest))
            case.note(Literal(factor, NOT_ZERO, logic(negation(vanishes), product.proof, discharged(if_so, vanishes))))


def _is_own_value(case: Case, poly: Poly) -> bool:
    """Whether each atom stands for itself here, as it does in the formula of a split."""
    values = (case.home(atom.free).values.get(atom) for atom in poly.atoms)
    return all(value is not None and value.equation is None for value in values)


def _learn_either(case: Case, formula: Term, proof: Proof) -> None:
    """Learns the one part of an `or` that may hold. Raises `Split` if two may."""
    possible, reasons = [], []
    for part in formula.args:
        try:
            holds, why = case.truth(part)
        except Split:
            possible.append(part)
            if len(possible) > 1:
                raise
            continue
        if holds:
            return
        reasons.append(why)
    if not possible:
        raise contradiction(*reasons, proof)
    case.learn(possible[0], logic(possible[0], *reasons, proof))


def _learn_atomic(case: Case, formula: Term, proof: Proof) -> None:
    """Records a formula that is not taken apart. `not` and `any` are kept as the falsity of their negations."""
    holds = formula.op not in ("not", "any")
    positive = formula if holds else negation(formula)
    known = case.truths.get(positive)
    if known is not None and known.holds != holds:
        raise contradiction(known.proof, proof)
    case.truths[positive] = Truth(holds, proof)
    fact = Fact(formula, proof)
    if formula.op == "any" and fact not in case.existentials:
        case.existentials.append(fact)
    if formula.op == "all" and all(formula is not other for other, _ in case.universals):
        case.universals.append(fact)
        _specialise_to_known_members(case, fact)


def _specialise_to_known_members(case: Case, universal: Fact) -> None:
    among = universal.formula.args[0]
    if among.op == "actions":
        for action in case.world.named[len(among.args) :]:  # the set leaves out those before
            specialise(case, universal, action, case.proved(member(action, among)))
    for element, membership in case.every_member():
        if is_subset(membership.among, among):
            specialise(case, universal, element, membership.proof)


def specialise(case: Case, universal: Fact, element: Term, membership: Proof) -> None:
    """Learns of one member what is known of all."""
    case.world.specialising.append(universal.formula)
    try:
        case.learn(*instance_of(universal, element, membership))
    finally:
        case.world.specialising.pop()


def instance_of(universal: Fact, element: Term, membership: Proof) -> Fact:
    """What a universal fact says of one member of its set."""
    there = instance(universal.formula, element)
    return Fact(there, logic(there, universal.proof, membership, law("specialise", universal.formula, element)))


def introduce(case: Case, element: Term, among: Term, membership: Proof) -> None:
    """Makes a member of a set known to the case, with all that is known of every member."""
    case.members[element] = Membership(among, membership)
    learn_membership(case, element, among, membership)
    for universal in case.every_universal():
        if is_subset(among, universal.formula.args[0]):
            specialise(case, universal, element, membership)


def learn_membership(case: Case, element: Term, among: Term, proof: Proof) -> None:
    """Learns that an element is in a set. Few proofs need what that says of its label, so that is kept apart."""
    before = len(case.literals)
    case.learn(member(element, among), proof)
    if among.op == "actions":
        _learn_past_the_labels(case, element, member(element, among))
    # The literals that this has added are moved to their own list.
    case.label_literals += case.literals[before:]
    del case.literals[before:]


def _learn_past_the_labels(case: Case, action: Term, membership: Term) -> None:
    """An action that is neither 1 nor 2 is at least 3, and so on."""
    for label in itertools.count(1):
        if compare(action, "!=", label) not in membership.args:
            return
        whole = why_whole(case, action - label)
        if not whole:
            return
        gap = not_between_0_and_1(action - label)
        case.learn(gap, logic(gap, *whole))
