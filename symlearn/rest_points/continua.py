"""Joins pieces of rest points into connected sets, and says how much of one is Nash."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from flint import fmpq

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE, ZERO
from symlearn.rest_points.points import Formulas, Point, is_nash
from symlearn.rest_points.rings import Ring, Unsolved
from symlearn.rest_points.solving import Condition, Piece, Support, solve

NEAR = 0.1  # pieces that are known only by some of their points touch if two of those are this near
BOX = 10**12  # a curved piece reaches a point if it comes within 1 / BOX of it


def components(ring: Ring, pieces: Iterable[Piece]) -> list[list[Piece]]:
    """Each connected set, with its largest piece first."""
    found: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: (-piece.dimension, -len(piece.support))):
        touching = [group for group in found if any(_touch(ring, piece, other) for other in group)]
        if not touching:
            found.append([piece])
            continue
        first, *others = touching
        first += [*(member for group in others for member in group), piece]
        found = [group for group in found if not any(group is other for other in others)]
    return found


def _touch(ring: Ring, small: Piece, large: Piece) -> bool:
    """Whether one meets the closure of the other. The first has no higher a dimension."""
    if not large.dimension:  # both are points
        return small.points[0].coincides(large.points[0])
    # The closure of a face holds only the faces with fewer actions in use, so one support must hold the other.
    on_lower_face, on_higher_face = sorted((small, large), key=lambda piece: len(piece.support))
    if not set(on_lower_face.support) <= set(on_higher_face.support):
        return False
    if _is_only_sampled(small) or _is_only_sampled(large):
        return _least_distance(small, large) < NEAR
    if not small.dimension:
        # In doubt the point is joined, and `may_have_absorbed_a_point` then has the answer marked as incomplete.
        return _reaches(ring, large, small.points[0]) is not False
    if _is_in_closure(small.points[0], large):  # this often spares the solving
        return True
    try:
        return bool(solve(ring, on_lower_face.support, [*on_lower_face.conditions, *on_higher_face.closure]))
    except Unsolved:
        return False  # they are then listed as two continua, which loses no rest point


def _is_only_sampled(piece: Piece) -> bool:
    """Whether it is a continuum that the numerical search found, of which just some points are known."""
    return piece.dimension > 0 and not piece.conditions


def _least_distance(first: Piece, second: Piece) -> float:
    """Between their known points, in the share that differs most."""
    own, theirs = (np.array([point.floats for point in piece.points]) for piece in (first, second))
    return float(abs(own[:, None] - theirs).max(axis=2).min())


@lru_cache(maxsize=2**10)
def _reaches(ring: Ring, piece: Piece, point: Point) -> bool | None:
    """Whether the piece comes up to the point, or None if that is not known.

    Making its strict inequalities weak gives the closure of a polytope, but may add points to that of a curved piece:
    x + y = 8xy meets the simplex at the origin from outside. So such a piece must cross a small box round the point.
    """
    if not _is_in_closure(point, piece):
        return False
    if piece.corners or all(condition.holds_at(point.values) for condition in piece.conditions):
        return True
    walls = []
    for place in piece.support:
        offset = ring.shares[place] * BOX - fmpq(round(point.floats[place] * BOX * 1000), 1000)
        walls += [1 - offset, 1 + offset]
    in_box = [*piece.conditions, *(Condition(wall, NOT_NEGATIVE) for wall in walls)]
    answer: bool | None = False
    for wall in walls:
        try:
            if solve(ring, piece.support, [Condition(wall, ZERO), *in_box]):
                return True
        except Unsolved:
            answer = None
    return answer


def may_have_absorbed_a_point(ring: Ring, group: Sequence[Piece]) -> bool:
    """Whether some point was joined to a continuum, although no piece is known to reach it."""
    larger = [piece for piece in group if piece.dimension and piece.conditions]
    points = [piece.points[0] for piece in group if not piece.dimension]
    return bool(larger) and not all(any(_reaches(ring, piece, point) for piece in larger) for point in points)


def _is_in_closure(point: Point, piece: Piece) -> bool:
    return all(condition.holds_at(point.values) for condition in piece.closure)


def outermost(ring: Ring, group: Sequence[Piece]) -> Iterator[Piece]:
    """The pieces that are not just a point or a side of an earlier one."""
    kept: list[Piece] = []

    def is_within(piece: Piece, other: Piece) -> bool:
        if _is_only_sampled(piece) or _is_only_sampled(other):
            return False
        if not all(_is_in_closure(point, other) for point in (*piece.points, *piece.corners)):
            return False
        if piece.corners and other.corners:  # both are convex
            return True
        try:  # it is within if none of its points breaks a condition of the other's closure
            return not _breaks(ring, piece, [each for each in other.closure if each not in piece.closure])
        except Unsolved:
            return False

    for piece in sorted(group, key=lambda piece: -piece.dimension):
        if piece.dimension and not any(is_within(piece, other) for other in kept):
            kept.append(piece)
            yield piece


def nash_part(
    ring: Ring, group: Sequence[Piece], means: Formulas, conditions: Callable[[Support], list[Condition]]
) -> str:
    """Whether "all" of a continuum is Nash, "some" or "none"; or "unknown".

    Its known points suggest an answer. That stands only if each piece is shown to hold no point of the other sort.
    """
    seen = {is_nash(means, point) for piece in group for point in piece.points}
    if len(seen) == 2:
        return "some"
    (are_nash,) = seen
    is_shown = True
    for piece in group:
        try:
            if piece.dimension and _has_point(ring, piece, conditions(piece.support), nash=not are_nash):
                return "some"
        except Unsolved:
            is_shown = False
    if not is_shown:
        return "unknown"
    return "all" if are_nash else "none"


def _has_point(ring: Ring, piece: Piece, of_nash: list[Condition], nash: bool) -> bool:
    """Whether the piece has a point that is Nash, or one that is not. Raises `Unsolved` if it cannot tell."""
    if _is_only_sampled(piece):
        raise Unsolved
    if nash:
        return bool(solve(ring, piece.support, [*piece.conditions, *of_nash]))
    return _breaks(ring, piece, of_nash)


def _breaks(ring: Ring, piece: Piece, weak: Sequence[Condition]) -> bool:
    """Whether one of these equations and weak inequalities fails in the piece. Raises `Unsolved` if it cannot tell."""
    failures = [Condition(-each, POSITIVE) for each, _ in weak]
    failures += [Condition(each, POSITIVE) for each, signs in weak if signs == ZERO]
    return any(solve(ring, piece.support, [*piece.conditions, failure]) for failure in failures)
