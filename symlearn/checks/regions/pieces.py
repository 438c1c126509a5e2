"""Sets of values of several parameters.

A set is a formula of `and` and `or` over the signs of polynomials. A *piece* is one with no `or`, such as
a > 0 and a + b ≤ 1. Z3 decides whether a set is empty, and that is all that is taken on its word. Every spot that it
gives is kept, since one of those answers most later questions.

Whatever asks Z3 raises `OutOfWork` if it cannot tell.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from flint import fmpq_mpoly

from symlearn.checks.regions.covering import cover
from symlearn.checks.regions.cuts import signed_in
from symlearn.checks.regions.solving import Conditions, Spot, compared, solution
from symlearn.core import reals
from symlearn.core.deciding import ZERO
from symlearn.kernel.terms import FALSE, TRUE, Signs, Term, both, either, has_sign, negation, variable
from symlearn.language.syntax import SIGNS
from symlearn.search.budget import GLANCE, Budget, OutOfWork
from symlearn.search.cases.polynomials import Poly, Ring
from symlearn.search.cases.signs import flipped

MAX_GUESSES = 400  # at the pieces of one set
EFFORT = 16 * GLANCE


class Chart:
    """What the sets of one space share: an axis for each parameter, the polynomials in those, and the known spots."""

    def __init__(self, parameters: Sequence[str]) -> None:
        self.axes = tuple(map(variable, parameters))
        self.ring = Ring(len(self.axes))
        for axis in self.axes:
            self.ring.variable(axis)
        self.spots: list[Spot] = []

    def literal(self, polynomial: Term, signs: Signs) -> Term:
        """That a polynomial in the axes, which is not constant, has one of the signs."""
        poly, allowed = _monic(self.ring, self.ring.read_back(polynomial), signs)
        return has_sign(poly.term, allowed)

    def is_at(self, spot: Spot) -> Term:
        """That each parameter has its value at the spot, in the chart's polynomials."""

        def in_chart(formula: Term) -> Term:
            if formula.op == "sign":
                return self.literal(formula.args[0], formula.value)
            return Term(formula.op, tuple(map(in_chart, formula.args)))

        return both(*(in_chart(compared(axis, "==", spot[axis])) for axis in self.axes))

    def spot_in(self, formula: Term) -> Spot | None:
        """A spot at which the formula holds, or None if there is none."""
        for spot in self.spots:
            if spot.meets(self.ring, formula):
                return spot
        found = _solution(formula)
        if found is not None:
            self.spots.append(found)
        return found


def _solution(formula: Term) -> Spot | None:
    return None if formula is FALSE else solution(formula, Budget(cases=1, effort=EFFORT))


class PointSet:
    """A subset of a chart, with |, & and − as for Python's sets. Like those, it is false if it is empty."""

    def __init__(self, chart: Chart, formula: Term, pieces: Sequence[Piece] | None = None) -> None:
        self.chart, self.formula, self._pieces = chart, formula, pieces

    def __or__(self, other: PointSet) -> PointSet:
        if self.formula is FALSE:
            return other
        if other.formula is FALSE:
            return self
        return PointSet(self.chart, either(self.formula, other.formula))

    def __and__(self, other: PointSet) -> PointSet:
        if self.formula is FALSE or other.formula is TRUE:
            return self
        if other.formula is FALSE or self.formula is TRUE:
            return other
        return PointSet(self.chart, both(self.formula, other.formula))

    def __sub__(self, other: PointSet) -> PointSet:
        return self & PointSet(self.chart, negation(other.formula))

    def __bool__(self) -> bool:
        return self.chart.spot_in(self.formula) is not None

    def pieces(self) -> Sequence[Piece]:
        """A few pieces whose union is the set. From now on they are its formula."""
        if self._pieces is None:
            self._pieces = self._few_pieces()
            self.formula = either(*(piece.formula for piece in self._pieces))
        return self._pieces

    def _few_pieces(self) -> list[Piece]:
        """Guesses pieces from the known spots, until Z3 finds no spot at which the guess is wrong.

        So a mistake in making the guess, or in making it plainer, cannot change the set.
        """
        chart = self.chart
        polys = sorted({chart.ring.written[term] for term in signed_in(self.formula)}, key=_plainest_first)
        inside: list[list[int]] = []  # for each spot in the set, the sign of each polynomial there
        outside: list[list[int]] = []
        unsorted = list(chart.spots)
        for _ in range(MAX_GUESSES):
            for spot in unsorted:
                side = inside if spot.meets(chart.ring, self.formula) else outside
                side.append([spot.sign(poly) for poly in polys])
            boxes = cover(inside, outside)
            pieces = [Piece(chart, _reduced({polys[place]: signs for place, signs in box.items()})) for box in boxes]
            guess = either(*(piece.formula for piece in pieces))
            wrong = _solution(both(self.formula, negation(guess))) or _solution(both(guess, negation(self.formula)))
            if wrong is None:
                return pieces
            chart.spots.append(wrong)
            unsorted = [wrong]
        raise OutOfWork("the set has too many pieces")


def _reduced(conditions: Conditions) -> Conditions:
    """The same conditions, made plainer by their equations: with b = 0, a + b ≤ 1 is a ≤ 1."""
    linear_equations = [poly for poly, signs in conditions.items() if signs == ZERO and poly.linear]
    for equation in linear_equations:
        if conditions.get(equation) == ZERO:  # else an earlier one has rewritten it
            conditions = _reduced_by(equation, conditions)
    return conditions


def _reduced_by(equation: Poly, conditions: Conditions) -> Conditions:
    """The equation, and each other condition in its plainest form. Two that come to one polynomial are joined."""
    reduced = {equation: ZERO}
    for poly, signs in conditions.items():
        if poly is not equation:
            plainest, allowed = _plainest_form(poly, signs, equation)
            reduced[plainest] = reduced.get(plainest, allowed) & allowed
    return reduced


def _plainest_form(poly: Poly, signs: Signs, equation: Poly) -> tuple[Poly, Signs]:
    """A condition with one atom of a linear equation eliminated from it, or as it is if that is no plainer."""
    forms = [(poly, signs)]
    for atom in reversed(equation.atoms):
        # Where the equation holds, a polynomial equals its remainder on division by it.
        _quotient, remainder = poly.ring.divided(poly.raw, equation, [atom])
        if not remainder.is_constant():
            forms.append(_monic(poly.ring, remainder, signs))
    return min(forms, key=lambda form: _complexity(form[0]))


def _monic(ring: Ring, raw: fmpq_mpoly, signs: Signs) -> tuple[Poly, Signs]:
    """The same condition, on the multiple of a polynomial that the ring keeps."""
    return ring.poly(raw), signs if raw.leading_coefficient() > 0 else flipped(signs)


def _complexity(poly: Poly) -> tuple[int, int, int, int]:
    """Its degree, and how many atoms, terms and binary digits it has."""
    digits = sum(coefficient.height_bits() for coefficient in poly.raw.coeffs())
    return int(poly.raw.total_degree()), len(poly.atoms), len(poly.raw), digits


def _plainest_first(poly: Poly) -> tuple[tuple[int, ...], str]:
    """Ties go by the text, so that every run has the same order."""
    return _complexity(poly), str(poly.raw)


class Piece:
    """The values that meet some conditions; or, if it is `pinned`, just that one spot among them."""

    def __init__(self, chart: Chart, conditions: Conditions, pinned: Spot | None = None) -> None:
        self.chart, self.conditions, self.pinned = chart, conditions, pinned

    @cached_property
    def formula(self) -> Term:
        literals = [has_sign(poly.term, signs) for poly, signs in self.conditions.items()]
        if self.pinned is not None:
            literals.append(self.chart.is_at(self.pinned))
        return both(*literals)

    @property
    def values(self) -> PointSet:
        return PointSet(self.chart, self.formula, [self])

    @cached_property
    def inner_spot(self) -> Spot:
        """A spot in the piece, which is off its edges if any is. A piece that is asked for one is never empty."""
        found = self.pinned or self.chart.spot_in(self._interior().formula) or self.chart.spot_in(self.formula)
        assert found is not None
        return found

    @cached_property
    def is_point(self) -> bool:
        if self.pinned is not None:
            return True
        if all(0 not in signs for signs in self.conditions.values()):  # it is an open set
            return False
        return self.chart.spot_in(both(self.formula, negation(self.chart.is_at(self.inner_spot)))) is None

    def split(self) -> list[Piece]:
        """Its interior and each of its faces. Once it has no faces, its two sides of a plain value of one parameter."""
        weak = [poly for poly, signs in self.conditions.items() if 0 in signs and signs != ZERO]
        faces = [self._with(poly, ZERO) for poly in weak]
        if faces:
            return [self._interior(), *faces]
        cuts = {axis: self._plain_cut(axis) for axis in self.chart.axes}
        # The parameter with the fewest bounds of its own is cut, so that they take turns.
        for axis in sorted(cuts, key=lambda axis: sum(poly.atoms == [axis] for poly in self.conditions)):
            sides = [self._with(cuts[axis], SIGNS[relation]) for relation in ("<=", ">")]
            if all(self.chart.spot_in(side.formula) for side in sides):
                return sides
        return []

    def _plain_cut(self, axis: Term) -> Poly:
        """The parameter less a plain number: one between its own bounds, or failing those, near the inner spot."""
        ring, here = self.chart.ring, self.inner_spot[axis]
        bounds = [poly for poly in self.conditions if poly.atoms == [axis] and poly.linear]
        # Each is monic, so it is axis − end. FLINT gives a constant's value as its leading coefficient.
        ends = [-ring.coefficients(poly.raw, axis)[0].leading_coefficient() for poly in bounds]
        low = max((end for end in ends if reals.sign(here - end) > 0), default=None)
        high = min((end for end in ends if reals.sign(end - here) > 0), default=None)
        for value in (reals.between(low, high), *reals.neighbours(here)):
            cut = ring.poly(ring.variable(axis) - value)
            if all(self.chart.spot_in(self._with(cut, SIGNS[side]).formula) for side in "<>"):
                return cut
        return ring.poly(ring.variable(axis) - reals.approximate(here))

    def _with(self, poly: Poly, signs: Signs) -> Piece:
        return Piece(self.chart, self.conditions | {poly: self.conditions.get(poly, signs) & signs})

    def _interior(self) -> Piece:
        """The piece with each weak inequality made strict."""
        strict = {poly: signs - ZERO for poly, signs in self.conditions.items() if signs != ZERO}
        return Piece(self.chart, self.conditions | strict)
