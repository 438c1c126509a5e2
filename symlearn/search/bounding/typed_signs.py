"""The sign of a formula as it was typed, by the rule of signs.

max(a, 0) × exp(b) + 1 is positive by the signs of its parts, with no split on a. Unlike a bound, a sign tells positive
from not negative.
"""

from __future__ import annotations

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.facts import Facts, sign_of
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import ANY, Term, has_sign, instance, number, substitute
from symlearn.search.bounding import intervals
from symlearn.search.bounding.templates import by_template, with_holes
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Bound, KnownSigns, Side, Unfolding
from symlearn.search.cases.signs import MIXED, flipped
from symlearn.search.cases.splitting import generic_element
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import ARITHMETIC, CHOICES, is_intricate, is_short
from symlearn.search.proofs import added_up, algebra, law, logic
from symlearn.search.terms import loops


def signs(case: Case, term: Term, with_bounds: bool = False) -> KnownSigns:
    """The signs that a term may have.

    With `with_bounds`, a part whose own parts have both signs is also given bounds, which cost far more.
    """
    case = case.home(term.free)
    is_tightened = with_bounds and case.world.style.tightens
    key = term, with_bounds, is_tightened
    if key not in case.bound_notes.signs:
        case.bound_notes.signs[key] = _with_bounds(case, term) if with_bounds else _without_bounds(case, term)
    return case.bound_notes.signs[key]


def _without_bounds(case: Case, term: Term) -> KnownSigns:
    known = _from_parts(case, term, with_bounds=False)
    if len(known.signs) > 1 and term.op in ARITHMETIC and is_short(term):
        with if_possible():
            known = _both(term, known, case.signs_of(term))
    return known


def _with_bounds(case: Case, term: Term) -> KnownSigns:
    known = signs(case, term)
    if len(known.signs) == 1 or (term.op == "larger" and not known.signs >= MIXED):
        return known
    known = _both(term, known, _from_parts(case, term, with_bounds=True))
    is_sum = term.op == "add" and sum(arg.rational != 0 for arg in term.args) > 1
    if not is_sum and term.op not in ("if", "log", "sum"):  # bounds would tell no more than the parts' signs did
        return known
    for side in Side:
        if known.signs >= MIXED:
            found = _by_bound(term, case.methods.bound(case, term, side), side)
            if found is not None:
                known = _both(term, known, found)
    return known


def split_on_a_zero(case: Case, term: Term) -> None:
    """Terms of one sign add up to 0 only if each is 0, so the first factor that may be is asked about."""
    if len(signs(case, term, with_bounds=True).signs) == 1:
        return
    if (unfolding := unfolded(case, term)) is not None:
        split_on_a_zero(case, unfolding.term)
    elif _is_zero_only_through_a_part(case, term):
        for arg in term.args:
            split_on_a_zero(case, arg)
    elif not is_intricate(term):
        case.truth(has_sign(term, IS_ZERO))


def _is_zero_only_through_a_part(case: Case, term: Term) -> bool:
    """Whether it is a product, or a sum whose terms cannot cancel."""
    if term.op == "add":
        return not _from_parts(case, term, with_bounds=True).signs >= MIXED
    return term.op in ("mul", "power")


def unfolded(case: Case, term: Term) -> Unfolding | None:
    """The branch that a choice is known to take, or a loop with a named action taken out."""
    with if_possible():
        if term.op == "named" and term not in case.world.places:
            return case.branch(term, term.args[0])
        if term.op == "if":
            holds, why = case.branch_condition(term.args[0])
            return case.branch(term, term.args[1 if holds else 2], why)
        if term.op in ("sum", "max") and (action := loops.next_named(case, term.args[0])) is not None:
            split, reasons = loops.take_out(case, term, action)
            return Unfolding(split, logic(lambda: equal(term, split), *reasons))
    return None


def _unknown(term: Term) -> KnownSigns:
    return KnownSigns(ANY, logic(lambda: has_sign(term, ANY)))


def _from_parts(case: Case, term: Term, with_bounds: bool) -> KnownSigns:
    if term.rational is not None:
        own = sign_of(term.rational)
        return KnownSigns(own, logic(lambda: has_sign(term, own)))
    if (unfolding := unfolded(case, term)) is not None:
        return _carried_over(term, unfolding, signs(case, unfolding.term, with_bounds))
    if term.op in ARITHMETIC:
        parts = [signs(case, arg, with_bounds) for arg in term.args]
        facts = Facts(has_sign(arg, known) for arg, (known, _) in zip(term.args, parts, strict=True))
        possible = facts.possible_signs(term)
        return KnownSigns(possible, algebra(lambda: has_sign(term, possible), term, [proof for _, proof in parts]))
    if term.op == "exp":
        return KnownSigns(POSITIVE, algebra(has_sign(term, POSITIVE), term - 0, [law("exp_at", term.args[0])]))
    if term.op in (*CHOICES, "root", "log"):
        return _of_operation(case, term, with_bounds)
    if term.op == "sum" and not loops.is_empty(case, term.args[0]):
        with if_possible():
            return of_sum(case, term, with_bounds)
    with if_possible():
        return case.signs_of(term)
    return _unknown(term)


def _carried_over(term: Term, unfolding: Unfolding, known: KnownSigns) -> KnownSigns:
    """The signs of a term, from those of the term that it unfolds to."""
    other, (possible, proof) = unfolding.term, known
    return KnownSigns(
        possible, algebra(lambda: has_sign(term, possible), lambda: (term - other) + other, [unfolding.proof, proof])
    )


def _of_operation(case: Case, term: Term, with_bounds: bool) -> KnownSigns:
    """A choice has the sign of a branch, a root that of its argument, and log t that of t − 1 if t is positive."""
    shape, values = with_holes(term)
    parts = list(shape.args[1:] if term.op == "if" else shape.args)
    if term.op == "log":
        parts.insert(0, parts[0] - 1)
    known = [signs(case, substitute(part, values), with_bounds) for part in parts]
    possible = intervals.signs_of_operation(term, [each for each, _ in known])
    if possible == ANY:
        return _unknown(term)
    conditions = {has_sign(part, each): why for part, (each, why) in zip(parts, known, strict=True) if part.free}
    proof = by_template(case, has_sign(shape, possible), conditions, values)
    return _unknown(term) if proof is None else KnownSigns(possible, proof)


def of_sum(case: Case, total: Term, with_bounds: bool = False) -> KnownSigns:
    """The signs of a sum, from those of its generic term. Raises `Stuck` where that may have either."""
    among, element = total.args[0], generic_element(case)
    body = instance(total, element)
    with loops.generic_member(case, among) as inner:
        possible, proof = signs(inner, body, with_bounds)
    if possible >= MIXED or not possible:
        raise Stuck("its terms have both signs")
    added = added_up(algebra(has_sign(body - 0, possible), body, [proof]), element, among)
    counted, why = case.signs_of(count(among))
    if counted != POSITIVE:
        possible |= IS_ZERO
    nonempty = algebra(has_sign(count(among) - 0, counted), count(among), [why])
    return KnownSigns(possible, algebra(has_sign(total, possible), total - 0, [nonempty, added]))


def _by_bound(term: Term, bound: Bound | None, side: Side) -> KnownSigns | None:
    """The signs that a bound leaves, if it keeps the term on one side of 0."""
    if bound is None or bound.end * side > 0:
        return None
    end = number(bound.end)
    possible = POSITIVE if bound.end else NOT_NEGATIVE
    if side is Side.ABOVE:
        possible = flipped(possible)
    return KnownSigns(possible, algebra(lambda: has_sign(term, possible), lambda: (term - end) + end, [bound.proof]))


def _both(term: Term, first: KnownSigns, second: KnownSigns) -> KnownSigns:
    """The signs that two findings about one term both allow."""
    if first.signs <= second.signs:
        return first
    if second.signs <= first.signs:
        return second
    common = first.signs & second.signs
    return KnownSigns(common, logic(has_sign(term, common), first.proof, second.proof))
