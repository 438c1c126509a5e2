"""Solves conditions on the shares exactly, inside one face of the simplex. A solution is a point, or a larger piece.

An equation is split into its factors, and a linear one removes a variable. For most rules that is all there is to do.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE, ZERO
from symlearn.rest_points import elimination, polytopes
from symlearn.rest_points.elimination import Root
from symlearn.rest_points.points import BALLS, Point
from symlearn.rest_points.rings import ByPlace, Polynomial, Ring, Unsolved, value_at, variables
from symlearn.rest_points.symbolic import expression

SLICES = [fmpq(k, 23) for k in (11, 7, 15, 3, 19, 9, 13, 5, 17, 1, 21)]  # where a curved piece is looked for
NUDGE = fmpq(1, 1009)
TRIES = 40  # points at which curved inequalities are tried
MOST_GRADIENTS = 5  # with more, their minors are too many and too long to solve

Support = tuple[int, ...]  # the places of the shares that are positive


class Condition(NamedTuple):
    polynomial: Polynomial
    signs: frozenset[int]  # ZERO, POSITIVE or NOT_NEGATIVE

    def holds_at(self, values: ByPlace) -> bool:
        return BALLS.holds(value_at(self.polynomial, values), self.signs)


@dataclass(frozen=True, eq=False)
class Piece:
    """Solutions inside one face. One that was found by a numerical search has no conditions, and only some points."""

    support: Support
    dimension: int
    points: tuple[Point, ...]  # at least one of its own
    conditions: tuple[Condition, ...] = ()
    corners: tuple[Point, ...] = ()  # of its closure, if it is a polytope

    @property
    def closure(self) -> list[Condition]:
        return [Condition(each, NOT_NEGATIVE if signs == POSITIVE else signs) for each, signs in self.conditions]


def solve(ring: Ring, support: Support, conditions: Sequence[Condition]) -> list[Piece]:
    """All solutions, some of which may overlap. Raises `Unsolved` if it cannot be sure of that."""
    inside = [Condition(ring.shares[place], POSITIVE) for place in support]
    return list(_System(ring, support, ring.face(support), [*inside, *conditions]).pieces())


def may_hide_points(ring: Ring, piece: Piece) -> bool:
    """Whether some solution of a continuum's conditions may be isolated. False is proved, and True is only a doubt.

    A curved piece stands for all the solutions of its conditions. Those of y² = x² (x − 1) are a curve and the origin.
    """
    if not piece.dimension or piece.corners:  # a point, or a polytope, which is convex
        return False
    try:
        return _System(ring, piece.support, ring.face(piece.support), piece.conditions).may_have_isolated_solutions()
    except Unsolved:
        return True


def _determinant(rows: Sequence[Sequence[Polynomial]]) -> Polynomial:
    first, *others = rows
    if not others:
        return first[0]
    minors = ([[*row[:column], *row[column + 1 :]] for row in others] for column in range(len(first)))
    return sum((-1) ** column * first[column] * _determinant(minor) for column, minor in enumerate(minors))


class _System:
    """Conditions in the variables that are still free, and each share's value in those."""

    def __init__(self, ring: Ring, support: Support, values: list[Polynomial], conditions: Sequence[Condition]) -> None:
        self.ring, self.support, self.values = ring, support, values
        self.free = variables(*values)
        conditions = [Condition(ring.put(each, values), signs) for each, signs in conditions]
        self.is_possible = all(each.holds_at(()) for each in conditions if each.polynomial.is_constant())
        varying = [each for each in conditions if not each.polynomial.is_constant()]
        self.equations = [each.polynomial for each in varying if each.signs == ZERO]
        self.inequalities = [each for each in varying if each.signs != ZERO]

    def _with(self, equations: Sequence[Polynomial], values: list[Polynomial] | None = None) -> _System:
        conditions = [*(Condition(equation, ZERO) for equation in equations), *self.inequalities]
        return _System(self.ring, self.support, values or self.values, conditions)

    def _given(self, linear: Polynomial, equations: Sequence[Polynomial]) -> _System:
        """The system of these equations where a linear one holds too."""
        place, replaced = variables(linear)[-1], list(self.ring.shares)
        replaced[place] -= linear / linear.derivative(place)
        return self._with(equations, [self.ring.put(value, replaced) for value in self.values])

    def _is_linear(self, polynomial: Polynomial) -> bool:
        return polynomial.total_degree() == 1 and not self.ring.has_atoms(polynomial)

    def pieces(self) -> Iterator[Piece]:
        if not self.is_possible:
            return
        if linear := next(filter(self._is_linear, self.equations), None):
            yield from self._given(linear, self.equations).pieces()
            return
        irreducible: list[Polynomial] = []
        for place, equation in enumerate(self.equations):
            factors = self.ring.may_vanish(equation, self.values)
            # The equation holds just where one of these is 0, so each gives a simpler system.
            if len(factors) != 1 or factors[0].is_zero() or self._is_linear(factors[0]):
                for factor in factors:
                    yield from self._with([factor, *irreducible, *self.equations[place + 1 :]]).pieces()
                return
            if factors[0] not in irreducible:
                irreducible.append(factors[0])
        strict = [polynomial for polynomial, signs in self.inequalities if signs == POSITIVE]
        if any((polynomial % equation).is_zero() for polynomial in strict for equation in irreducible):
            return  # a multiple of an equation is 0, and so not positive
        if any(self.ring.has_atoms(each.polynomial) for each in self.inequalities):
            raise Unsolved
        if irreducible:
            yield from self._curved(irreducible)
        else:
            yield from self._flat()

    def _point(self, free: Mapping[int, fmpq]) -> Point:
        return Point.rational([fmpq(value_at(value, free)) for value in self.values])

    def _piece(self, dimension: int, point: Point, equations: Sequence[Polynomial] = ()) -> Piece:
        pinned = [share - value for share, value in zip(self.ring.shares, self.values, strict=True) if share != value]
        conditions = (*(Condition(equation, ZERO) for equation in (*pinned, *equations)), *self.inequalities)
        return Piece(self.support, dimension, (point,), conditions)

    def _flat(self) -> Iterator[Piece]:
        """With no equation left, the solutions are those of the inequalities."""
        if not self.free:
            yield Piece(self.support, 0, (self._point({}),))
            return
        walls = [each for each in self.inequalities if self._is_linear(each.polynomial)]
        corners = polytopes.corners([wall.polynomial for wall in walls], self.free)
        if not corners:
            return
        centre = polytopes.centre(corners)  # a strict inequality that fails here fails on the whole closure
        if not all(wall.holds_at(centre) for wall in walls):
            return
        if len(walls) == len(self.inequalities):
            piece = self._piece(polytopes.dimension(corners), self._point(centre))
            yield replace(piece, corners=tuple(map(self._point, corners)))
            return
        curved = [each for each in self.inequalities if each not in walls]
        # One that is never 0 has one sign throughout the face, so if it fails at the centre it fails everywhere.
        if any(not each.holds_at(centre) and not self.ring.may_vanish(each.polynomial, self.values) for each in curved):
            return
        # Only where they hold strictly do they hold nearby too: −x² ≥ 0 has one solution, and not a continuum.
        if len(corners) > 1:
            curved = [Condition(each.polynomial, POSITIVE) for each in curved]
        draws = random.Random(0)
        for _ in range(TRIES):
            inner = polytopes.mixture(corners, [draws.randint(1, 9) ** 2 for _ in corners])
            if all(each.holds_at(inner) for each in curved):
                yield self._piece(polytopes.dimension(corners), self._point(inner))
                return
        raise Unsolved

    def _curved(self, equations: list[Polynomial]) -> Iterator[Piece]:
        """With only irreducible equations left, none of them linear."""
        if any(place >= self.ring.size and place not in self.ring.constants for place in variables(*equations)):
            raise Unsolved
        try:
            found = list(elimination.solutions(self.ring, equations))
        except Unsolved:
            # Either the solutions are infinitely many, or the resultants were too large. With three variables or more,
            # and an equation for each, the second is likely, and every slice would be solved in vain. This guess only
            # saves time: to give up sends the face to the numerical search, which says that it may miss some.
            if len(equations) >= len(self.free) > 2:
                raise
            yield self._by_slices(equations)
            return
        if found and list(found[0]) != self.free:  # some variable is in no equation, so the solutions are not points
            yield self._by_slices(equations)
            return
        for roots in found:
            values = {place: root.value for place, root in roots.items()}
            shares = tuple(value_at(value, values) for value in self.values)
            # A constant such as exp(−1000) can make a share positive, and yet too small to be told from 0.
            if any(map(self.ring.has_atoms, equations)) and min(BALLS.sign(shares[k]) for k in self.support) == 0:
                raise Unsolved
            if all(each.holds_at(values) for each in self.inequalities):
                yield Piece(self.support, 0, (Point(shares, self._exact(roots)),))

    def _exact(self, roots: Mapping[int, Root]) -> tuple[sp.Expr, ...] | None:
        if any(root.exact is None for root in roots.values()):
            return None
        meanings = [roots[place].exact if place in roots else expression(0) for place in range(self.ring.size)]
        return tuple(self.ring.expression(value, meanings) for value in self.values)

    def _by_slices(self, equations: list[Polynomial]) -> Piece:
        """The solutions as one piece, once two neighbouring values of a variable both have some.

        It is certain that the piece's conditions give just the solutions, and that its point is one. Two things are
        guessed:

        - That they hold a continuum. Isolated solutions would have to lie at both of two arbitrary levels.
        - Its dimension. A level that is not special cuts a set along which the variable moves in one dimension less, so
          this adds 1 to that of the slice's first piece. Another branch, which the slice misses, may have more.

        Isolated solutions may lie beside the continuum, as part of the same piece. See `may_hide_points`.
        """
        if any(map(self.ring.has_atoms, equations)):
            raise Unsolved
        constrained = variables(*equations)
        for place in sorted(self.free, key=lambda place: place in constrained):  # any other is surely free to move
            share = self.ring.shares[place]
            for level in SLICES:
                found = self._slice(share - level, equations)
                if found and self._slice(share - (level + NUDGE), equations):
                    return self._piece(found[0].dimension + 1, found[0].points[0], equations)
        raise Unsolved

    def _slice(self, cut: Polynomial, equations: list[Polynomial]) -> list[Piece]:
        return list(self._given(cut, equations).pieces())

    def may_have_isolated_solutions(self) -> bool:
        """False only if none is isolated.

        Take a solution, with the equations and those weak inequalities that are tight there. If their gradients are
        independent, they can serve as coordinates nearby. So with fewer equations than variables there is a way to move
        that keeps the equations and breaks no inequality. It remains to look for solutions with dependent gradients.
        """
        if linear := next(filter(self._is_linear, self.equations), None):
            return self._given(linear, self.equations).may_have_isolated_solutions()
        weak: list[Polynomial] = []
        for polynomial, signs in self.inequalities:
            is_implied = any((polynomial % equation).is_zero() for equation in self.equations)
            if signs == NOT_NEGATIVE and not is_implied and polynomial not in weak:
                weak.append(polynomial)
        if len(self.equations) >= len(self.free) or len(self.equations) + len(weak) > MOST_GRADIENTS:
            return True
        tight_sets = (tight for count in range(len(weak) + 1) for tight in combinations(weak, count))
        return any(self._has_singular_solution([*self.equations, *tight]) for tight in tight_sets)

    def _has_singular_solution(self, equations: list[Polynomial]) -> bool:
        """Whether these have a solution at which their gradients are dependent, so that every largest minor is 0."""
        if not equations:
            return False
        minors = [
            _determinant([[equation.derivative(place) for place in places] for equation in equations])
            for places in combinations(self.free, len(equations))
        ]
        return any(self._with([*equations, *minors]).pieces())
