"""Takes `and` and `or` apart, down to conjunctions of conditions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from symlearn.kernel.facts import Facts
from symlearn.kernel.terms import FALSE, Term, negation
from symlearn.search.arithmetic.conditions import Condition, Workspace
from symlearn.search.arithmetic.linear import linear_contradiction
from symlearn.search.proofs import Proof, assumed, discharged, logic

MAX_DEGREE = 64  # a condition of higher degree is left out
Known = dict[Term, Proof]  # formulas with their proofs


def flattened(known: Known) -> Known:
    """The formulas with each `and`, and each `or` of one part, replaced by its parts."""
    found: Known = {}
    for formula, proof in known.items():
        if formula.op == "and" or (formula.op == "or" and len(formula.args) == 1):
            found |= flattened({part: logic(part, proof) for part in formula.args})
        else:
            found.setdefault(formula, proof)
    return found


def conditions_in(space: Workspace, known: Known) -> list[Condition]:
    """The comparisons among the formulas, as conditions on polynomials."""
    space.spend(10 * len(known))
    stated = (space.stated(formula, proof) for formula, proof in known.items() if formula.op == "sign")
    return [condition for condition in stated if condition.poly.total_degree() <= MAX_DEGREE]


def by_clauses(space: Workspace, known: Known, close: Callable[[Known], Proof], tries_early: bool = True) -> Proof:
    """FALSE. Each `or` is split, the one with the fewest cases first, and `close` gets the cases that remain.

    Most of them are irrelevant, so with `tries_early`, `close` is also tried once before the first real split.
    """
    known = flattened(known)
    facts = Facts(formula for formula in known if formula.op != "or")
    if facts.contradictory:
        return logic(FALSE, *(proof for formula, proof in known.items() if formula.op != "or"))
    clauses = [formula for formula in reversed(known) if formula.op == "or" and not facts.refute(negation(formula))]
    if not clauses:
        return close(known)
    space.spend(10 * len(known))
    cases = {clause: sum(not facts.refute(part) for part in clause.args) for clause in clauses}
    clause = min(clauses, key=cases.__getitem__)
    if cases[clause] > 1:
        if proof := linear_contradiction(space, conditions_in(space, known)):
            return proof
        if tries_early and (proof := space.attempt(partial(close, known), space.work // 2)):
            return proof
        tries_early = False
    rest = {formula: proof for formula, proof in known.items() if formula is not clause}
    refutations = []
    for part in clause.args:
        proof = by_clauses(space, {**rest, part: assumed(part)}, close, tries_early)
        if part not in proof.hypotheses:
            return proof
        refutations.append(logic(negation(part), discharged(proof, part)))
    return logic(FALSE, *refutations, known[clause])
