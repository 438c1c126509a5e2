"""Decides whether Σ weight(a, b) (π_a − π_b)² is definite, for weights that are numbers, and if not finds means.

It completes one square after another, as `pivots.py` describes. Where a pivot is not positive, what is left of the form
fails in a direction that can be read off. Each earlier variable then takes the value that makes its square zero.

With the weights 1, 1 and −1 on the pairs (1, 2), (1, 3) and (2, 3), and with π₃ = 0, the form is

    2 π₁² − 2 π₁ π₂ = 2 (π₁ − π₂ / 2)² − (1/2) π₂².

The second pivot is negative, so π₂ = 1, and then π₁ = 1/2. At the means (1/2, 1, 0) the form is −1/2.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from flint import fmpq_mat

from symlearn.core.deciding import is_rational
from symlearn.core.reals import Number, quotient, sign

Matrix = list[list[Number]]

MIN_FOR_FLINT = 8  # from this size on, a matrix of rationals is eliminated by FLINT


class _Step(NamedTuple):
    """The elimination of the first variable of a form, or of the first few."""

    ratios: Matrix  # a row for each of those: its square is (that variable + Σ ratio × later variable)²
    rest: Matrix  # the form in the later variables


def failing_means(weight: Callable[[int, int], Number], size: int, strict: bool) -> list[Number] | None:
    """Means, not all equal, at which the form is negative or, with `strict`, zero; None if there are none.

    `weight` is of two places a < b, counted from 1. The form ignores a shift of all means, so the last is set to 0.
    """
    laplacian: Matrix = [[0] * size for _ in range(size)]
    for a, b in combinations(range(size), 2):
        laplacian[a][b] = laplacian[b][a] = -weight(a + 1, b + 1)
    for a, row in enumerate(laplacian):
        row[a] = -sum(row)
    without_last = [row[:-1] for row in laplacian[:-1]]
    direction = _failing_direction(without_last, strict)
    return None if direction is None else [*direction, 0]


def _failing_direction(matrix: Matrix, strict: bool) -> list[Number] | None:
    """Values of the variables at which the form with this symmetric matrix fails, or None."""
    eliminated: list[Matrix] = []  # the ratios of each step so far
    while matrix:
        positive_pivots = _positive_minors(matrix) if _suits_flint(matrix) else 0
        if positive_pivots == len(matrix):  # Sylvester's criterion
            return None
        if positive_pivots:
            step = _eliminate_block(matrix, positive_pivots)
        elif sign(matrix[0][0]) > 0:
            step = _eliminate_first(matrix)
        else:
            direction = _at_bad_pivot(matrix, strict)
            if direction is not None:
                return _substituted_back(direction, eliminated)
            step = _skip_first(matrix)
        eliminated.append(step.ratios)
        matrix = step.rest
    return None


def _eliminate_first(matrix: Matrix) -> _Step:
    """Completes the square of the first variable, whose pivot is positive."""
    pivot, *first_row = matrix[0]
    ratios = [quotient(entry, pivot) for entry in first_row]
    rest = []
    for coupling, row in zip(first_row, matrix[1:], strict=True):
        rest.append([entry - coupling * ratio for entry, ratio in zip(row[1:], ratios, strict=True)])
    return _Step([ratios], rest)


def _skip_first(matrix: Matrix) -> _Step:
    """Drops a variable whose whole row is zero, so that the form does not depend on it."""
    rest = [row[1:] for row in matrix[1:]]
    return _Step([[0] * len(rest)], rest)


def _at_bad_pivot(matrix: Matrix, strict: bool) -> list[Number] | None:
    """A direction in which the form fails, given that its first pivot is not positive.

    None where the first row is all zero, and zero is allowed.
    """
    pivot = matrix[0][0]
    first_alone = _unit_vector(0, len(matrix))  # where the form is the pivot
    if sign(pivot) < 0:
        return first_alone
    for other in range(1, len(matrix)):
        coupling = matrix[0][other]
        if sign(coupling) != 0:
            # With the first variable at x and the other at 1, the form is 2 x coupling + matrix[other][other].
            direction = _unit_vector(other, len(matrix))
            direction[0] = -quotient(matrix[other][other] + 1, 2 * coupling)  # which makes it −1
            return direction
    return first_alone if strict else None


def _unit_vector(place: int, size: int) -> list[Number]:
    return [int(other == place) for other in range(size)]


def _substituted_back(direction: list[Number], eliminated: list[Matrix]) -> list[Number]:
    """Gives each eliminated variable the value that makes its square zero."""
    for ratios in reversed(eliminated):
        earlier = [-sum(ratio * value for ratio, value in zip(row, direction, strict=True)) for row in ratios]
        direction = [*earlier, *direction]
    return direction


# Many steps at once, by FLINT


def _suits_flint(matrix: Matrix) -> bool:
    return len(matrix) >= MIN_FOR_FLINT and all(is_rational(entry) for row in matrix for entry in row)


def _positive_minors(matrix: Matrix) -> int:
    """How many of the leading minors, and so of the pivots, are positive before the first that is not."""
    whole_numbers, _denominator = fmpq_mat(matrix).numer_denom()
    # In a fraction-free LU decomposition, the diagonal of U holds the leading minors until rows have to be swapped.
    permutation, _, _, upper = whole_numbers.fflu()
    for k in range(len(matrix)):
        if permutation[k, k] != 1 or upper[k, k] <= 0:
            return k
    return len(matrix)


def _eliminate_block(matrix: Matrix, count: int) -> _Step:
    """Eliminates the first `count` variables, whose pivots are positive. What is left is the Schur complement."""
    corner = fmpq_mat([row[:count] for row in matrix[:count]])
    side = fmpq_mat([row[count:] for row in matrix[:count]])
    later = fmpq_mat([row[count:] for row in matrix[count:]])
    ratios = corner.solve(side)
    rest = later - side.transpose() * ratios
    return _Step(ratios.tolist(), rest.tolist())
