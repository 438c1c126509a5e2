"""Inequalities on a sum or an expectation. Each is found as a sum whose generic term is not negative.

To show that Σ σₖ cₖ ≤ Σ σₖ where each cₖ ≤ 1, it is enough that σₖ − σₖ cₖ ≥ 0 for a generic k. The case then learns
Σ (σₖ − σₖ cₖ) ≥ 0, and works that sum out in pieces, which gives the inequality. `moments`, `jensen` and
`double_sums` all end in this step, and differ in which term they try.

A *share* is a term whose sum is known: σₖ, since an assumption says that Σ σ = 1; and 1, whose sum is a count.
"""

from __future__ import annotations

from itertools import product

from symlearn.kernel.terms import ONE, Term, compare, instance, loop
from symlearn.search.cases.case import Case
from symlearn.search.cases.findings import Fact
from symlearn.search.cases.splitting import Closer, generic, generic_element, prove
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import is_guarded, is_sum_over, left_side, parts_of
from symlearn.search.proofs import added_up, logic
from symlearn.search.terms.loops import glance_only

MAX_ENTRIES = 2  # by which one sum is bounded


def not_negative(case: Case, among: Term, term: Term, close: Closer) -> Fact:
    """Σ term ≥ 0, where the term is written in the generic element. Raises `Stuck` unless each term is."""
    element = generic_element(case)
    proof = added_up(prove(lambda: generic(case, among), compare(term, ">=", 0), close), element, among)
    goal = compare(loop("sum", among, element, term), ">=", 0)
    return Fact(goal, logic(goal, proof))


def learn_not_negative(case: Case, among: Term, term: Term, close: Closer = glance_only) -> bool:
    """Learns that Σ term ≥ 0 if each term can be shown so, and tells whether it could."""
    with if_possible():
        fact = not_negative(case, among, term, close)
        case.learn(*fact)
        case.lemma_notes.sums[left_side(fact.formula)] = False  # a lemma wrote it, and not the statement
        return True
    return False


def shares(case: Case, among: Term) -> list[Term]:
    """The shares of a set, written in the generic element: 1, and then each term whose sum an assumption gives."""
    element = generic_element(case)
    return [ONE, *(instance(total, element) for total in case.world.eliminated if is_sum_over(total, among))]


def bound(case: Case, total: Term, close: Closer) -> None:
    """Learns the bounds on one sum that follow from bounds on its term."""
    among, element = total.args[0], generic_element(case)
    term = instance(total, element)
    if is_guarded(term):  # Σ (t if guard else 0) ≤ Σ t, which helps only if that sum is known
        unguarded = term.args[1]
        if loop("sum", among, element, unguarded) in case.lemma_notes.sums:
            learn_not_negative(case, among, unguarded - term)
    is_as_typed = total not in case.world.canonical
    with case.world.in_style(by_bounds=is_as_typed):
        for sign in (1, -1):  # from below, and then from above
            _bound_from_below(case, among, term * sign, close)


def _bound_from_below(case: Case, among: Term, term: Term, close: Closer) -> None:
    """Learns that Σ term ≥ 0, or failing that, that Σ term ≥ −Σ share for one of the shares."""
    if learn_not_negative(case, among, term, close):
        return
    for share in reversed(shares(case, among)):  # 1 gives the weakest bound, so it comes last
        if learn_not_negative(case, among, share + term, close):
            return


def bound_by_an_entry(case: Case, total: Term, close: Closer) -> None:
    """Learns bounds such as Σ σₖ min(σₖ, σⱼ) ≤ σⱼ Σ σₖ, where σⱼ is an entry that the term reads at a fixed action.

    A rule keeps σⱼ from falling below 0 by taking no more than a multiple of it.
    """
    among, element = total.args[0], generic_element(case)
    term = instance(total, element)
    fixed = (part for part in parts_of(term) if element not in part.free and not part.loose)  # by no loop's variable
    entries = [part for part in fixed if part.op == "apply" and part.args]
    _, *weights = shares(case, among)
    for entry, share, sign in product(entries[:MAX_ENTRIES], weights, (1, -1)):
        learn_not_negative(case, among, entry * share - term * sign, close)
