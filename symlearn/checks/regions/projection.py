"""Finds the values of one atom at which some conditions on polynomials have a solution.

An atom is a term that the polynomials treat as a variable. As in a cylindrical algebraic decomposition, the other atoms
are eliminated one by one, and the roots of what is left cut the line into cells. Z3 is then asked about each cell.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from flint import fmpq_mpoly, fmpq_poly

from symlearn.checks.regions.intervals import Cell, Line
from symlearn.core import reals
from symlearn.core.deciding import ZERO
from symlearn.core.reals import Number, Real
from symlearn.kernel import solver
from symlearn.kernel.terms import FALSE, SIZE, TRUE, Term, both, compare, either, has_sign, negation, number
from symlearn.search.budget import GLANCE, Budget
from symlearn.search.cases.polynomials import Poly, Ring
from symlearn.search.cases.signs import flipped
from symlearn.search.solver.queries import atoms_in

MAX_WORK = 4000  # terms times degrees, of one resultant
MAX_POLYS = 120
EFFORT = 16  # times what a proof may spend on one query, since a cell has no other method to fall back on
PLAIN_STRATEGIES = (0, 1, 2)  # of `solver.solve`
QUANTIFIED_STRATEGIES = (-1,)


class Projection:
    """The values of one atom at which some conditions have a solution. `hints` only suggest where to cut the line."""

    def __init__(
        self, ring: Ring, atom: Term, conditions: Sequence[Term], budget: Budget, hints: Sequence[Term] = ()
    ) -> None:
        self.ring, self.atom, self.budget = ring, atom, budget
        self.body, self.hints = both(*conditions), hints

    def possible(self) -> Line:
        """Every value of the atom at which the conditions have a solution, and those that the solver leaves open."""
        is_algebraic = not any(atom.op in ("exp", "log") for atom in atoms_in(self.body))
        cuts, _ = self._cuts(MAX_WORK if is_algebraic else 0)
        return Line.where(cuts, lambda cell: self._can_hold(_within(self.atom, cell), self.body) is not False)

    def certain(self, known: Line, tied: Sequence[Term], laws: Term) -> Line:
        """Values, beyond the known ones, that have a solution whatever values the laws allow to the tied atoms."""
        cuts, complete = self._cuts(0 if tied else MAX_WORK)

        def test(cell: Cell) -> bool:
            point = cell.sample()
            not_yet_known = Line.of(cell.low, cell.high, with_low=cell.is_point, with_high=cell.is_point) - known
            if not not_yet_known:
                return False
            if not self._can_hold(_within(self.atom, Cell(point, point)), laws, self.body):
                return False
            # Lazard's projection, where it is complete, makes the answer the same throughout a cell.
            if not tied and (complete or cell.is_point):
                return True
            return self._always_solvable(both(_within(self.atom, cell), laws), tied)

        return Line.where(cuts, test)

    def _can_hold(self, *formulas: Term) -> bool | None:
        """Whether the formulas have a common solution, or None if the solver cannot tell."""
        return self._solve(solver.Query(formulas).script, PLAIN_STRATEGIES)

    def _always_solvable(self, premise: Term, tied: Sequence[Term]) -> bool:
        """Whether the conditions surely have a solution wherever the atom and the tied ones meet the premise."""
        others = [atom for atom in atoms_in(self.body) if atom is not self.atom and atom not in tied]
        if not others:
            return self._can_hold(premise, negation(self.body)) is False
        query = solver.Query([premise])
        body = query.formula(self.body)
        variables = "".join(f"({query.reals[atom]} Real)" for atom in others)
        return (
            self._solve(f"{query.script}(assert (forall ({variables}) (not {body})))", QUANTIFIED_STRATEGIES) is False
        )

    def _solve(self, script: str, strategies: Sequence[int]) -> bool | None:
        """Whether a script is satisfiable, or None: each strategy gets a glance, and then the full effort."""
        self.budget.open_case()
        for effort, strategy in itertools.product((GLANCE, EFFORT * self.budget.effort), strategies):
            possible = solver.solve(script, effort, strategy)[0]
            if possible is not None:
                return possible
        self.budget.gave_up = True
        return None

    def _cuts(self, effort: int) -> tuple[list[Number], bool]:
        """The ends of the cells, and whether no work was skipped."""
        polys = [self.ring.written[term] for term in _signed(both(self.body, *self.hints))]
        linked = _linked_atoms(self.atom, polys)
        kept, complete = _eliminate(self.ring, [poly for poly in polys if poly.atom_set <= linked], self.atom, effort)
        return reals.ascending(root for poly in kept for root in reals.real_roots(_univariate(poly))), complete


def _linked_atoms(atom: Term, polys: Sequence[Poly]) -> set[Term]:
    """The atoms that a chain of polynomials joins to this one. No other can bear on its values."""
    linked = {atom}
    while True:
        touching = [poly for poly in polys if not linked.isdisjoint(poly.atoms)]
        more = {other for poly in touching for other in poly.atoms} - linked
        if not more:
            return linked
        linked |= more


def _signed(formula: Term) -> Iterator[Term]:
    """The polynomials whose signs the formula asks for."""
    if formula.op == "sign":
        yield formula.args[0]
    else:
        for part in formula.args:
            yield from _signed(part)


def for_large_n(ring: Ring, literal: Term) -> Term:
    """The literal as it is for all large n: a polynomial ends up with the sign of its leading coefficient in n."""
    poly, signs = ring.written[literal.args[0]], literal.value
    if SIZE not in poly.atom_set:
        return literal

    def has(raw: fmpq_mpoly, wanted: frozenset[int]) -> Term:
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
        return _compared(atom, "==", cell.low)
    bounds = []
    if cell.low is not None:
        bounds.append(_compared(atom, ">", cell.low))
    if cell.high is not None:
        bounds.append(_compared(atom, "<", cell.high))
    return both(*bounds)


def _compared(atom: Term, relation: str, end: Number) -> Term:
    """That the atom stands in a relation to a number, in rational terms.

    Between its neighbouring roots, the minimal polynomial of an irrational end tells on which side a number is.
    """
    if not isinstance(end, Real):
        return compare(atom, relation, number(end))
    polynomial = reals.minimal_polynomial(end)
    assert polynomial is not None
    roots = [None, *reals.real_roots(polynomial), None]
    place = next(k for k, root in enumerate(roots) if root is not None and not reals.sign(root - end))
    low, high = reals.between(roots[place - 1], end), reals.between(end, roots[place + 1])
    # From `low` to `high` the end is the only root, so there `rising` has the sign of atom − end.
    rising = polynomial * reals.sign(polynomial(high))
    value = Term("add", tuple(atom**power * number(c) for power, c in enumerate(rising.coeffs())))
    near = both(compare(atom, ">", number(low)), compare(atom, "<", number(high)), compare(value, relation, 0))
    beyond = {">": compare(atom, ">=", number(high)), "<": compare(atom, "<=", number(low)), "==": FALSE}
    return either(beyond[relation], near)


def _eliminate(ring: Ring, given: Sequence[Poly], kept: Term, effort: int) -> tuple[list[Poly], bool]:
    """Polynomials in one atom whose roots cut the line into cells, and whether no work was skipped."""
    polys = _distinct_factors(ring, [poly.raw for poly in given])
    complete = all(len(poly.raw) < MAX_POLYS for poly in given)
    while others := [atom for poly in polys for atom in poly.atoms if atom is not kept]:
        # The atom of the lowest degrees goes first, since its resultants are the smallest.
        atom = min(dict.fromkeys(others), key=lambda atom: sum(poly.degrees.get(atom, 0) ** 2 for poly in polys))
        with_atom = [poly for poly in polys if atom in poly.atom_set]
        without_atom = [poly for poly in polys if atom not in poly.atom_set]
        projected, skipped_work = _lazard_projection(ring, with_atom, atom, effort)
        if skipped_work:
            complete = False
        polys = list(dict.fromkeys([*without_atom, *_distinct_factors(ring, projected)]))
    return polys, complete


def _distinct_factors(ring: Ring, raws: Sequence[fmpq_mpoly]) -> list[Poly]:
    return list(dict.fromkeys(factor for raw in raws for factor, _ in ring.factors(raw)))


def _lazard_projection(ring: Ring, polys: Sequence[Poly], atom: Term, effort: int) -> tuple[list[fmpq_mpoly], bool]:
    """The resultants, discriminants, and leading and trailing coefficients in an atom; and whether any was skipped."""
    shortest_first = sorted(polys, key=lambda poly: len(poly.raw))
    slot = ring.slots[atom]
    projected: list[fmpq_mpoly] = []
    skipped_work = False
    for first, second in itertools.combinations_with_replacement(shortest_first, 2):
        work = len(first.raw) * len(second.raw) * first.degrees[atom] * second.degrees[atom]
        if work > effort or len(projected) > MAX_POLYS:
            skipped_work = True
        elif first is not second:
            projected.append(first.raw.resultant(second.raw, slot))
        elif first.degrees[atom] > 1:
            projected.append(first.raw.discriminant(slot))
    for poly in shortest_first:
        coefficients = ring.coefficients(poly.raw, atom)
        projected += [coefficients[-1], coefficients[0]]
    return projected, skipped_work


def _univariate(poly: Poly) -> fmpq_poly:
    """A polynomial in at most one atom, as FLINT's type for one variable."""
    found = fmpq_poly([])
    for coefficient, powers in poly.monomials:
        degree = powers[0][1] if powers else 0
        found += fmpq_poly([0] * degree + [coefficient])
    return found
