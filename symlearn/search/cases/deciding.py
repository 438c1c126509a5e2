"""Decides whether a formula holds in a case, or raises `Split` with the question that must be answered first.

`Case.truth` calls this, and keeps the answers.
"""

from __future__ import annotations

from symlearn.core.deciding import ZERO
from symlearn.kernel import facts, laws
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import ANY, Term, compare, either, negation
from symlearn.search.budget import OutOfWork, Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Truth
from symlearn.search.cases.literals import split_on
from symlearn.search.names import HOLE
from symlearn.search.parts import has_total, is_intricate
from symlearn.search.proofs import Proof, law, logic


def decide(case: Case, formula: Term) -> Truth:
    match formula.op:
        case "sign":
            return _comparison(case, formula)
        case "or":
            return _either(case, formula)
        case "and":
            return _both(case, formula)
        case "not" | "any":
            holds, proof = case.truth(negation(formula))
            return Truth(not holds, proof)
        case "all":
            return case.methods.quantifier(case, formula)
        case "whole":
            return _whole(case, formula)
        case "definite":
            raise Stuck("a large matrix has unknowns")
    raise Split(formula)


def _comparison(case: Case, formula: Term) -> Truth:
    if (exact := formula.args[0].rational) is not None:
        holds = facts.sign_of(exact) <= formula.value
        return Truth(holds, logic(lambda: formula if holds else negation(formula)))
    is_worth_bounds = case.world.style.by_bounds and formula.value != ZERO and is_intricate(formula)
    if is_worth_bounds and (truth := case.methods.by_bounds(case, formula)) is not None:
        return truth
    return by_value(case, formula)


def _both(case: Case, formula: Term) -> Truth:
    proofs = []
    for part in formula.args:
        holds, proof = case.truth(part)
        if not holds:
            return Truth(False, logic(lambda: negation(formula), proof))
        proofs.append(proof)
    return Truth(True, logic(formula, *proofs))


def by_value(case: Case, comparison: Term) -> Truth:
    """Decides a comparison by the signs of the factors of its term's value."""
    term, wanted = comparison.args[0], comparison.value
    value = case.value(term)
    signed = case.ratio_signs(value.ratio)
    if signed.signs <= wanted:
        return Truth(True, value.shows(term, wanted, signed))
    if signed.signs.isdisjoint(wanted):
        return Truth(False, value.shows(term, ANY - wanted, signed))
    raise split_on(case, value.ratio, wanted)


def proved_by_value(case: Case, comparison: Term) -> Proof:
    """Proves a comparison with no look at bounds, whatever the style. Raises `Stuck` if it is false."""
    return by_value(case, comparison).required()


def _either(case: Case, formula: Term) -> Truth:
    """Decides an `or`. A part that is plainly true spares the split on an earlier one."""
    proofs, obstacle = [], None
    for part in formula.args:
        if obstacle is not None and has_total(part):  # a sum is best worked out once more is known
            continue
        try:
            holds, proof = case.truth(part) if part is formula.args[-1] else _early_part(case, part)
        except Split as split:
            obstacle = obstacle or split
            continue
        except Stuck as stuck:
            if obstacle is None or isinstance(stuck, OutOfWork):
                raise
            continue
        if holds:
            return Truth(True, logic(formula, proof))
        proofs.append(proof)
    if obstacle is not None:
        raise obstacle
    return Truth(False, logic(lambda: negation(formula), *proofs))


def _early_part(case: Case, part: Term) -> Truth:
    """Decides an early part of an `or`. It is often "a divisor is 0", whose negation bounds may show."""
    if part.op != "sign" or part.value != ZERO:
        return case.truth(part)
    fails, proof = case.truth(negation(part))
    return Truth(not fails, proof)


def _whole(case: Case, formula: Term) -> Truth:
    """Decides whether a term is a whole number."""
    (term,) = formula.args
    if term.rational is not None:
        return Truth(term.rational.q == 1, logic(formula if term.rational.q == 1 else negation(formula)))
    if (plain := case.plain(term)) is not term:
        holds, proof = case.truth(Term("whole", (plain,)))
        template = Term("whole", (HOLE,)) if holds else negation(Term("whole", (HOLE,)))
        why = case.proved(equal(plain, term)), proof, law("congruence", template, HOLE, plain, term)
        return Truth(holds, logic(formula if holds else negation(formula), *why))
    if (reasons := why_whole(case, term)) is None:
        raise Split(formula)
    return Truth(True, logic(formula, *reasons))


def why_whole(case: Case, term: Term) -> list[Proof] | None:
    """Premises from which a polynomial is whole, and so is not between 0 and 1. None if that is not known."""
    *negated_conditions, _ = laws.whole_numbers(term).args  # the law asks that each atom and number be whole
    reasons = []
    for condition in map(negation, negated_conditions):
        part = condition.args[0]
        known = _whole(case, condition) if part.rational is not None else case.home(part.free).truths.get(condition)
        if known is None or not known.holds:
            return None
        reasons.append(known.proof)
    return [*reasons, law("whole_numbers", term)]


def not_between_0_and_1(term: Term) -> Term:
    """The formula that the premises of `why_whole` give."""
    return either(compare(term, "<=", 0), compare(term, ">=", 1))
