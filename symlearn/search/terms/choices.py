"""Choices: `if`, and the larger of two terms. Each is the branch that the case takes, or splits it, or is an atom.

So max(x, y) is x in a case that knows x ≥ y, and asks for that split in a case that does not. In the coarse style,
a choice such as max(a, 0) becomes an atom instead, with the fact that it is not negative. A *tie* is where the two
sides of a comparison are equal. The branches often agree there, and then it needs no case of its own.
"""

from __future__ import annotations

import contextlib
from functools import cache

from symlearn.core.deciding import NOT_NEGATIVE
from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.laws import equal
from symlearn.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, compare, either, has_sign, negation
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Outcome, Unfolding
from symlearn.search.cases.literals import as_literal, split_on
from symlearn.search.cases.signs import MIXED, NOT_ZERO, flipped, supposing, times
from symlearn.search.names import hole, is_named_action, is_parameter_or_state, is_payoff
from symlearn.search.proofs import Proof, algebra, assumed, by_cases, cut, law, logic, substituted
from symlearn.search.solver.queries import atoms_in, on_polynomials

FIRST, SECOND = hole(0), hole(1)  # the variables of `_larger_commutes`


def choice(case: Case, term: Term) -> Outcome:
    """The branch that the case takes. If it leaves that open, a split; or in the coarse style, an atom."""
    try:
        return _conditional(case, term) if term.op == "if" else _larger(case, term)
    except Split as split:
        if not case.world.style.coarse or _relates_variables(split.formula):
            raise
    return _as_atom(case, term)


def _relates_variables(formula: Term) -> bool:
    """Whether it compares two payoffs, or tells two actions apart. Claims seldom turn on any other branch."""
    if formula.op != "sign" or any(part.op == "power" for part in formula.args[0].args):
        return False
    atoms = atoms_in(formula)
    if len(atoms) != 2 or not all(atom.op in ("named", "variable", "witness") for atom in atoms):
        return False
    if any(map(is_parameter_or_state, atoms)):
        return False
    # Of named actions, only whether they differ is worth a split, and not which has the larger label.
    return formula.value == NOT_ZERO or not any(map(is_named_action, atoms))


def _conditional(case: Case, term: Term) -> Unfolding:
    """The branch that an `if` takes."""
    condition, then, otherwise = term.args
    try:
        holds, proof = case.branch_condition(condition)
    except Split as split:
        is_about_a_tie = condition.op == split.formula.op == "sign" and split.formula.value == NOT_ZERO
        if is_about_a_tie and (found := _alike_at_a_tie(case, term)) is not None:
            return found
        raise
    return case.branch(term, then if holds else otherwise, proof)


def _alike_at_a_tie(case: Case, term: Term) -> Unfolding | None:
    """`y − x if y > x else 0` is y − x wherever y ≥ x, since its branches agree at the tie."""
    condition, then, otherwise = term.args
    gap = condition.args[0]
    signs, why_signs = case.signs_of(gap)
    # The usual branch is the one that is taken wherever there is no tie.
    off_the_tie = signs - IS_ZERO
    if off_the_tie <= condition.value:
        usual, taken, other = condition, then, otherwise
    elif off_the_tie.isdisjoint(condition.value):
        usual, taken, other = negation(condition), otherwise, then
    else:
        return None
    try:
        literal, implication = as_literal(case, has_sign(gap, IS_ZERO))
        difference = case.value(other - taken)
    except Split as split:
        if _relates_variables(split.formula):
            raise
        return None
    if isinstance(literal, bool):
        return None
    # The branches agree at the tie if their difference is a multiple of the polynomial that is 0 there.
    poly = literal.poly
    multiple, rest = divmod(difference.ratio.top, poly.raw)
    if not rest.is_zero():
        return None
    goal, vanishes = equal(term, taken), has_sign(poly.term, IS_ZERO)

    def at_the_tie() -> Proof:
        unusual = assumed(negation(usual))
        divisor = case.ratio_signs(Ratio(case.ring.one, difference.ratio.bottom))
        agree = difference.shows(
            other - taken, IS_ZERO, times(case.unsigned(multiple), divisor, supposing(poly, IS_ZERO))
        )
        agree = cut(equal(other, taken), agree, vanishes, logic(vanishes, why_signs, unusual, implication))
        return algebra(goal, (term - other) + (other - taken), [case.branch(term, other, unusual).proof, agree])

    return Unfolding(taken, by_cases(goal, usual, case.branch(term, taken, assumed(usual)).proof, at_the_tie))


def _larger(case: Case, term: Term) -> Unfolding:
    """The larger of two terms. At a tie either will do, so a tie is no case of its own."""
    first, second = term.args
    signs, proof = case.signs_of(first - second)
    if not signs >= MIXED:
        return case.branch(term, second if -1 in signs else first, proof)
    split = split_on(case, case.value(first - second).ratio, NOT_NEGATIVE)
    if split.formula.value not in (NOT_NEGATIVE, flipped(NOT_NEGATIVE)):
        raise split
    poly = case.ring.written[split.formula.args[0]]
    # The tie goes to the same side however the difference was written, so |a − b| and |b − a| make one split.
    side = NOT_NEGATIVE if poly.lead > 0 else flipped(NOT_NEGATIVE)
    raise Split(has_sign(poly.term, side))


def _as_atom(case: Case, term: Term) -> Outcome:
    """Leaves a choice whole, written in one way, so that min(a, b) and min(b, a) are one atom.

    Its bounds come from how it was typed.
    """
    if term.op == "if" and any(map(is_payoff, term.args[1].free | term.args[2].free)):
        return _through_its_indicator(case, term)
    first_operand = 1 if term.op == "if" else 0
    unfolding = case.with_plain_arguments(term, first_operand) or _reordered(case, term)
    facts = () if term in case.rewritten else case.methods.at_a_glance(case, term)
    if unfolding is None:
        return facts
    case.rewritten.add(unfolding.term)
    return unfolding._replace(facts=facts)


def _through_its_indicator(case: Case, term: Term) -> Unfolding:
    """Writes `a if c else b` as b + (a − b) × (1 if c else 0).

    A claim is about the form that a rule has in the payoffs, which an atom would hide.
    """
    condition, then, otherwise = term.args
    indicator = Term("if", (condition, ONE, ZERO))
    spread = otherwise + (then - otherwise) * indicator

    def given(formula: Term, value: Term, weight: Term) -> Proof:
        why = [case.branch(*pair, assumed(formula)).proof for pair in ((term, value), (indicator, weight))]
        return algebra(equal(term, spread), (term - value) - (then - otherwise) * (indicator - weight), why)

    if_true = given(condition, then, ONE)
    proof = by_cases(equal(term, spread), condition, if_true, lambda: given(negation(condition), otherwise, ZERO))
    return Unfolding(spread, proof, case.methods.at_a_glance(case, term))


def _reordered(case: Case, term: Term) -> Unfolding | None:
    """The choice with its arguments, or the parts of its condition, in a standard order; None if they are so."""
    if term.op == "larger":
        first, second = term.args
        if first.digest <= second.digest:
            return None
        swapped = substituted(_larger_commutes(), {FIRST: first, SECOND: second})
        return Unfolding(Term("larger", (second, first)), swapped)
    return _with_plain_condition(case, term)


def _with_plain_condition(case: Case, term: Term) -> Unfolding | None:
    """An `if` with its condition written in one way, or its branch where both are the same; None if it is so."""
    condition, then, otherwise = term.args
    if then is otherwise:
        holds = case.branch(term, then, assumed(condition)).proof
        fails = case.branch(term, then, assumed(negation(condition))).proof
        return Unfolding(then, by_cases(equal(term, then), condition, holds, lambda: fails))
    # Each of these is only implied. The two conditions are equivalent if the results are each other's negation.
    plain, if_true = _plainly(case, condition)
    opposite, if_false = _plainly(case, negation(condition))
    if plain is condition or opposite is not negation(plain):
        return None
    other = Term("if", (plain, then, otherwise))

    def given(old: Term, implication: Proof, new: Term, value: Term) -> Proof:
        return _both_are(term, other, value, assumed(old), logic(new, assumed(old), implication))

    proof = by_cases(
        equal(term, other),
        condition,
        given(condition, if_true, plain, then),
        lambda: given(negation(condition), if_false, opposite, otherwise),
    )
    return Unfolding(other, proof)


def _plainly(case: Case, condition: Term) -> tuple[Term, Proof]:
    """A condition that this one implies, without the parts that the case decides; and the proof of that."""
    if condition.op not in ("and", "or"):
        with contextlib.suppress(Split):
            return on_polynomials(case, condition)
        return condition, logic(either(condition, negation(condition)))
    parts = [_plainly(case, part) for part in condition.args]
    # A part and its negation must take the same place, so that the negation of the result is the opposite's.
    ordered = sorted((part for part, _ in parts), key=lambda part: min(part.digest, negation(part).digest))
    neutral, decisive = (TRUE, FALSE) if condition.op == "and" else (FALSE, TRUE)
    kept = tuple(dict.fromkeys(part for part in ordered if part is not neutral))
    if decisive in kept:
        plain = decisive
    elif len(kept) == 1:
        plain = kept[0]
    else:
        plain = Term(condition.op, kept)
    return plain, logic(lambda: either(plain, negation(condition)), *(proof for _, proof in parts))


@cache
def _larger_commutes() -> Proof:
    """That max(FIRST, SECOND) is max(SECOND, FIRST)."""
    term, swapped = Term("larger", (FIRST, SECOND)), Term("larger", (SECOND, FIRST))

    def given(relation: str, converse: str, value: Term) -> Proof:
        known = assumed(compare(FIRST, relation, SECOND))
        turned = algebra(compare(SECOND, converse, FIRST), -(FIRST - SECOND), [known])
        return _both_are(term, swapped, value, known, turned)

    at_least = compare(FIRST, ">=", SECOND)
    return by_cases(equal(term, swapped), at_least, given(">=", "<=", FIRST), lambda: given("<", ">", SECOND))


def _both_are(first: Term, second: Term, value: Term, *conditions: Proof) -> Proof:
    """Two choices are equal where each takes a branch that is this value."""
    each = [logic(equal(term, value), *conditions, law("branches", term)) for term in (first, second)]
    return algebra(equal(first, second), (first - value) - (second - value), each)
