"""Leaves a choice whole, as an atom, where the coarse style does not split on it.

Two choices cancel only if they are one atom, so each is first brought to one way of writing. Each call makes one of
these rewritings, and `Case.value` calls again until none is left:

    the choice                       becomes                        by
    x if c else 0, for a payoff x    x × (1 if c else 0)            `_through_its_indicator`
    max(a + a, b)                    max(2 a, b)                    `Case.with_plain_arguments`
    max(b, a)                        max(a, b)                      `_reordered`
    a if c and d else b              a if c else b, if d is known   `_with_plain_condition`
"""

from __future__ import annotations

import contextlib
from functools import cache

from symlearn.kernel.laws import equal
from symlearn.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, compare, either, negation
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.findings import Outcome, Unfolding
from symlearn.search.names import hole, is_payoff
from symlearn.search.proofs import Proof, algebra, assumed, by_cases, law, logic, substituted
from symlearn.search.solver.queries import on_polynomials

FIRST, SECOND = hole(0), hole(1)  # the variables of `_larger_commutes`


def as_atom(case: Case, term: Term) -> Outcome:
    """Leaves a choice whole, written in one way, so that min(a, b) and min(b, a) are one atom.

    Its bounds come from how it was typed.
    """
    if term.op == "if" and any(map(is_payoff, term.args[1].free | term.args[2].free)):
        return _through_its_indicator(case, term)
    first_operand = 1 if term.op == "if" else 0
    unfolding = case.with_plain_arguments(term, first_operand) or _reordered(case, term)
    # The facts of the choice as it was typed pass to each rewriting of it, so they are sought only once.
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
