"""Guesses the squares that were multiplied out in a polynomial. Where one of them is 0, subdivision may never end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import fmpq_mpoly

from symlearn.search.arithmetic.conditions import Workspace

MAX_WALLS = 16
MAX_SQUARES = 8


def hidden_squares(space: Workspace, poly: fmpq_mpoly, walls: Sequence[fmpq_mpoly]) -> list[fmpq_mpoly]:
    """The linear polynomials whose squares divide it where one or two walls are 0. Each is then taken as a wall too.

    With the walls x and y, x (z − 1/3)² + y (z − 1/2)² gives z − 1/2 and z − 1/3. Differences of unknowns
    are always among the guesses, since a sum that is symmetric in them is often least where they are equal.
    """
    planes = [wall / wall.leading_coefficient() for wall in walls[:MAX_WALLS]]
    curved = [space.unknowns[slot] for slot, degree in enumerate(poly.degrees()) if degree > 1]
    diagonals = [first - second for first, second in combinations(curved, 2) if first - second not in planes]
    planes += diagonals[:MAX_SQUARES]
    found: list[fmpq_mpoly] = []
    for restriction in _restrictions(space, poly, planes):
        for root in _repeated_factors(space, restriction):
            if root not in planes and len(found) < MAX_SQUARES:
                planes.append(root)
                found.append(root)
    return [*found, *diagonals[:MAX_SQUARES]]


def _restrictions(space: Workspace, poly: fmpq_mpoly, planes: list[fmpq_mpoly]) -> Iterator[fmpq_mpoly]:
    """The polynomial itself, then on each plane, then where two planes meet.

    The list of planes may grow meanwhile. Single planes come first, since their squares are likelier to be real.
    """
    degrees = poly.degrees()

    def slots_to_remove(plane: fmpq_mpoly) -> list[int]:
        """On x = y, (x − 1)² and (y − 1)² look alike; the unknown of higher degree is likelier to be in a square."""
        slots = [slot for slot, degree in enumerate(plane.degrees()) if degree > 0]
        return [slot for slot in slots if degrees[slot] <= min(degrees[other] for other in slots)]

    yield poly
    for plane in planes:
        for slot in slots_to_remove(plane):
            yield space.on_surface(poly, plane, slot)
    for place, plane in enumerate(planes):
        slot = slots_to_remove(plane)[0]
        on_plane = space.on_surface(poly, plane, slot)
        for other in planes[:place]:
            line = space.on_surface(other, plane, slot)
            for second in slots_to_remove(line):
                yield space.on_surface(on_plane, line, second)


def _repeated_factors(space: Workspace, poly: fmpq_mpoly) -> list[fmpq_mpoly]:
    """The linear factors that divide the polynomial more than once, made monic."""
    space.spend(10 * len(poly))
    repeated = [part for part, power in poly.factor_squarefree()[1] if power > 1]
    factors = [factor for part in repeated for factor, _ in part.factor()[1] if factor.total_degree() == 1]
    return [factor / factor.leading_coefficient() for factor in factors]
