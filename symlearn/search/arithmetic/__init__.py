"""Arithmetic without a solver: proofs, by the kernel's own rules, that conditions on polynomials cannot all hold."""

from __future__ import annotations

from contextlib import suppress

from symlearn.kernel import solver, theorems
from symlearn.kernel.terms import Term, either, negation
from symlearn.kernel.theorems import Theorem
from symlearn.search.arithmetic.conditions import Exhausted, NoProof, Workspace
from symlearn.search.arithmetic.conjunctions import refute
from symlearn.search.arithmetic.formulas import Known, by_clauses, conditions_in, flattened
from symlearn.search.proofs import Proof, assumed

QUICK_WORK = 60_000
THOROUGH_WORK = 2_000_000


def contradiction(formulas: tuple[Term, ...], thorough: bool) -> Theorem | None:
    """What `by_solver` would conclude, that one of the formulas is false; or None if no proof is found."""
    space = Workspace(list(solver.Query(formulas).reals), THOROUGH_WORK if thorough else QUICK_WORK)
    try:
        proof = _quickly(space, flattened({formula: assumed(formula) for formula in formulas}))
    except (NoProof, Exhausted):
        return None
    used = tuple(formula for formula in formulas if formula in proof.hypotheses)
    return theorems.by_logic(either(*map(negation, formulas)), (theorems.discharge(proof.theorem(), used),))


def _quickly(space: Workspace, known: Known) -> Proof:
    def close(case: Known) -> Proof:
        return refute(space, conditions_in(space, case))

    if any(formula.op == "or" for formula in known):
        with suppress(NoProof):
            return close(known)
    return by_clauses(space, known, close)
