"""Finds the values of one atom at which some conditions on polynomials have a solution.

An atom is a term that the polynomials treat as a variable. Take the conditions x² + a − 1 < 0 and x > 0, and the
atom a. `cuts.py` finds that the answer can change only at a = 1. Z3 is then asked about each of the three cells, and
finds a solution in a < 1 alone.

Where the cuts are incomplete or Z3 gives up, the answer cannot be exact. `possible` then errs towards more values, and
`certain` towards fewer.
"""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq_mpoly

from symlearn.checks.regions.cuts import Cuts, cuts_of
from symlearn.checks.regions.intervals import Cell, ValueSet
from symlearn.checks.regions.solving import PLAIN_STRATEGIES, Spot, compared, solve, spot_of
from symlearn.core import reals
from symlearn.core.deciding import ZERO, is_rational
from symlearn.core.reals import Number
from symlearn.kernel import solver
from symlearn.kernel.terms import FALSE, SIZE, TRUE, Term, both, either, has_sign, negation
from symlearn.search.budget import Budget
from symlearn.search.cases.polynomials import Ring
from symlearn.search.cases.signs import flipped
from symlearn.search.solver.queries import atoms_in
from symlearn.search.solver.strategies import NLQSAT

MAX_WORK = 4000  # terms times degrees, of one resultant
MANY_CUTS = 12
QUANTIFIED_STRATEGIES = (NLQSAT,)


class Projection:
    """The values of one atom at which some conditions have a solution. `hints` only suggest where to cut the line."""

    def __init__(
        self, ring: Ring, atom: Term, conditions: Sequence[Term], budget: Budget, hints: Sequence[Term] = ()
    ) -> None:
        self.ring, self.atom, self.budget = ring, atom, budget
        self.conditions, self.hints = both(*conditions), hints
        self.last_solution: Spot | None = None

    def possible(self) -> ValueSet:
        """Every value of the atom at which the conditions have a solution, and perhaps more."""

        def may_have_solution(cell: Cell) -> bool:
            return self._can_hold(_within(self.atom, cell), self.conditions) is not False

        has_exp_or_log = any(atom.op in ("exp", "log") for atom in atoms_in(self.conditions))
        return ValueSet.where(self._cuts(has_exp_or_log).values, may_have_solution)

    def certain(self, known: ValueSet, tied: Sequence[Term] = (), laws: Term = TRUE) -> ValueSet:
        """Values, beyond the known ones, that have a solution whatever values the laws allow to the tied atoms.

        Those are the exponentials and logarithms of this atom, which a solution is not free to choose.
        """
        cuts = self._cuts(has_exp_or_log=bool(tied))

        def has_solution_throughout(cell: Cell) -> bool:
            if not cell.values - known:
                return False
            sample = cell.sample()
            if not self._has_solution_at(sample, laws):
                return False
            sample_speaks_for_cell = not tied and (cuts.complete or cell.is_point)
            return sample_speaks_for_cell or self._always_solvable(both(_within(self.atom, cell), laws), tied)

        stretches = ValueSet.where(cuts.values, lambda cell: not cell.is_point and has_solution_throughout(cell))
        points = cuts.values
        if len(points) > MANY_CUTS:  # an irrational one is slow to ask about, and seldom has a solution in isolation
            points = reals.ascending([*stretches.cuts, *filter(is_rational, cuts.values)])
        return stretches | ValueSet.where(points, lambda cell: cell.is_point and has_solution_throughout(cell))

    def _has_solution_at(self, value: Number, laws: Term) -> bool:
        """Whether the conditions surely have a solution at this value. The last one found often serves again."""
        if self.last_solution and Spot({**self.last_solution.values, self.atom: value}).meets(
            self.ring, self.conditions
        ):
            return True
        query = solver.Query([compared(self.atom, "==", value), laws, self.conditions])
        possible, model = solve(query.script, PLAIN_STRATEGIES, self.budget)
        if possible and laws is TRUE:  # else it holds values of exp or log, which change with the atom
            self.last_solution = spot_of(query, model)
        return bool(possible)

    def _cuts(self, has_exp_or_log: bool) -> Cuts:
        """With exp or log the true ends are seldom roots of polynomials, so no work is spent on resultants."""
        max_work = 0 if has_exp_or_log else MAX_WORK
        return cuts_of(self.ring, both(self.conditions, *self.hints), self.atom, max_work)

    def _can_hold(self, *formulas: Term) -> bool | None:
        """Whether the formulas have a common solution, or None if the solver cannot tell."""
        possible, _model = solve(solver.Query(formulas).script, PLAIN_STRATEGIES, self.budget)
        return possible

    def _always_solvable(self, premise: Term, tied: Sequence[Term]) -> bool:
        """Whether the conditions surely have a solution wherever the atom and the tied ones meet the premise."""
        others = [atom for atom in atoms_in(self.conditions) if atom is not self.atom and atom not in tied]
        if not others:
            return self._can_hold(premise, negation(self.conditions)) is False
        # The solver is asked for a place that meets the premise, and at which all values of the others fail.
        query = solver.Query([premise])
        conditions = query.formula(self.conditions)
        variables = "".join(f"({query.reals[atom]} Real)" for atom in others)
        no_solution = f"(assert (forall ({variables}) (not {conditions})))"
        possible, _model = solve(query.script + no_solution, QUANTIFIED_STRATEGIES, self.budget)
        return possible is False


def for_large_n(ring: Ring, literal: Term) -> Term:
    """The literal as it is for all large n: a polynomial ends up with the sign of its leading coefficient in n.

    So a n + b > 0 becomes: a > 0, or a = 0 and b > 0.
    """
    poly, signs = ring.written[literal.args[0]], literal.value
    if SIZE not in poly.atom_set:
        return literal

    def has(raw: fmpq_mpoly, wanted: frozenset[int]) -> Term:
        """That a coefficient has one of the signs. The ring scales it to lead with a positive number."""
        lead = reals.sign(raw.leading_coefficient())
        if raw.is_constant():
            return TRUE if lead in wanted else FALSE
        return has_sign(ring.poly(raw).term, wanted if lead > 0 else flipped(wanted))

    constant, *higher = ring.coefficients(poly.raw, SIZE)
    found = has(constant, signs)
    for coefficient in higher:
        # This coefficient decides the sign unless it is zero, in which case the lower ones do.
        found = either(has(coefficient, signs - ZERO), both(has(coefficient, ZERO), found))
    return found


def _within(atom: Term, cell: Cell) -> Term:
    """That the atom lies in the cell."""
    if cell.is_point:
        return compared(atom, "==", cell.low)
    bounds = []
    if cell.low is not None:
        bounds.append(compared(atom, ">", cell.low))
    if cell.high is not None:
        bounds.append(compared(atom, "<", cell.high))
    return both(*bounds)
