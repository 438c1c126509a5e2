"""The corners of a bounded set that linear inequalities give."""

from collections.abc import Sequence
from itertools import combinations

from flint import fmpq, fmpq_mat

from symlearn.rest_points.rings import Polynomial, value_at

Corner = dict[int, fmpq]  # the value of each variable, by its place


def corners(walls: Sequence[Polynomial], free: Sequence[int]) -> list[Corner]:
    """The corners of the set where no wall is negative. At each, as many walls are 0 as there are variables."""
    origin = dict.fromkeys(free, fmpq(0))
    rows = {(*(value_at(wall.derivative(place), origin) for place in free), value_at(wall, origin)) for wall in walls}
    every = fmpq_mat([list(row) for row in rows])
    found = set()
    for chosen in combinations(rows, len(free)):
        try:
            solution = fmpq_mat([list(row[:-1]) for row in chosen]).solve(fmpq_mat([[-row[-1]] for row in chosen]))
        except ZeroDivisionError:
            continue
        if min((every * fmpq_mat(len(free) + 1, 1, [*solution.entries(), 1])).entries()) >= 0:
            found.add(tuple(solution.entries()))
    return [dict(zip(free, corner, strict=True)) for corner in sorted(found)]


def mixture(points: Sequence[Corner], weights: Sequence[int]) -> Corner:
    """With positive weights on all corners, it is on no wall that the whole set is not on."""
    pairs = list(zip(points, weights, strict=True))
    return {place: sum(point[place] * weight for point, weight in pairs) / sum(weights) for place in points[0]}


def centre(points: Sequence[Corner]) -> Corner:
    return mixture(points, [1] * len(points))


def dimension(points: Sequence[Corner]) -> int:
    return int(fmpq_mat([[*point.values(), 1] for point in points]).rank()) - 1
