"""Arithmetic without a solver: proofs, by the kernel's own rules, that conditions on polynomials cannot all hold.

`formulas` takes `and` and `or` apart, and `conjunctions` tries three methods on each set of conditions that is left:

- `linear` seeks a linear combination of them that is absurd.
- `boxes` picks one, the *goal*, to be refuted on the region that some others, the *walls*, allow. It maps that
  region onto boxes, on which `subdivision` bounds the goal's polynomial by its `bernstein` coefficients.
- `products` seeks an absurd combination of their products, and of squares.

An unknown is known by its *slot* in the ring. A condition that is not linear is called *curved*.
"""

from __future__ import annotations

from functools import partial

from symlearn.kernel import solver, theorems
from symlearn.kernel.terms import Term, either, negation
from symlearn.kernel.theorems import Theorem
from symlearn.search.arithmetic.conditions import Workspace
from symlearn.search.arithmetic.conjunctions import refute
from symlearn.search.arithmetic.cores import core
from symlearn.search.arithmetic.formulas import Known, by_clauses, conditions_in, flattened
from symlearn.search.arithmetic.products import by_products
from symlearn.search.proofs import Proof, assumed

QUICK_WORK = 200_000  # a unit takes about a microsecond
THOROUGH_WORK = 3_000_000


def contradiction(formulas: tuple[Term, ...], thorough: bool) -> Theorem | None:
    """What `by_solver` would conclude, that one of the formulas is false; or None if no proof is found.

    Only a thorough search consults Z3 and HiGHS, and its theorem rests on neither.
    """
    space = Workspace(list(solver.Query(formulas).reals), THOROUGH_WORK if thorough else QUICK_WORK)
    known = flattened({formula: assumed(formula) for formula in formulas})
    proof = space.attempt(partial(by_clauses, space, known, partial(_quickly, space)), QUICK_WORK)
    if proof is None and thorough:
        proof = space.attempt(partial(_thoroughly, space, known), THOROUGH_WORK)
    if proof is None:
        return None
    used = tuple(formula for formula in formulas if formula in proof.hypotheses)
    return theorems.by_logic(either(*map(negation, formulas)), (theorems.discharge(proof.theorem(), used),))


def _quickly(space: Workspace, known: Known) -> Proof:
    return refute(space, conditions_in(space, known))


def _thoroughly(space: Workspace, known: Known) -> Proof:
    """Drops each `or` that Z3 can do without, and refutes every case of the rest."""
    if not any(formula.op == "or" for formula in known):
        return _case(space, known)
    needed = core(space, _hardest_first(space, known))
    kept = {formula: proof for formula, proof in known.items() if formula.op == "sign" or formula in needed}
    return by_clauses(space, kept, partial(_case, space), tries_early=False)


def _case(space: Workspace, known: Known) -> Proof:
    """Refutes one case: with just the conditions that are needed, then with all on their unknowns.

    The further conditions may allow a proof of lower degree.
    """
    known = {formula: proof for formula, proof in known.items() if formula.op == "sign"}
    if proof := space.attempt(partial(_quickly, space, known), QUICK_WORK):
        return proof
    needed = core(space, _hardest_first(space, known))
    fewest = conditions_in(space, {formula: proof for formula, proof in known.items() if formula in needed})
    slots = {slot for condition in fewest for slot in condition.degrees}
    related = [condition for condition in conditions_in(space, known) if slots.issuperset(condition.degrees)]
    if len(fewest) < len(related):
        proof = space.attempt(partial(refute, space, fewest, by_products), space.work // 2)
        if proof is not None:
            return proof
    return refute(space, related, by_products)


def _hardest_first(space: Workspace, known: Known) -> list[Term]:
    """The formulas in the order in which we would be rid of them: each `or`, then by falling degree."""

    def ease(formula: Term) -> tuple[int, int]:
        if formula.op != "sign":
            return 0, 0
        poly = space.poly(formula.args[0])
        return 1, -int(poly.total_degree())

    return sorted(known, key=ease)
