"""Decides whether Σ S(a, b) (π_a − π_b)² is positive unless all π are equal, by elimination."""

from collections.abc import Callable, Sequence
from itertools import combinations

from flint import fmpq_mat

from symlearn.core.deciding import NEGATIVE, POSITIVE, ZERO, Deciding, is_rational
from symlearn.language.interpreter import Value

Matrix = list[list[Value]]

BLOCK = 8  # from this size on, a matrix of numbers is eliminated by FLINT


def failing_means(weight: Callable[[int, int], Value], size: int, domain: Deciding, strict: bool) -> list[Value] | None:
    """Means at which the form is negative, or with `strict` zero; None if there are none.

    The form is the Laplacian of the weights. It ignores a shift of all means, so the last one is set to 0.
    """
    laplacian: Matrix = [[0] * size for _ in range(size)]
    for a, b in combinations(range(size), 2):
        laplacian[a][b] = laplacian[b][a] = -weight(a, b)
    for a, row in enumerate(laplacian):
        row[a] = -sum(row)
    without_last = [row[:-1] for row in laplacian[:-1]]
    direction = _failing_direction(without_last, domain, strict)
    return None if direction is None else [*direction, 0]


def _failing_direction(matrix: Matrix, domain: Deciding, strict: bool) -> list[Value] | None:
    """Completes one square after another; `back` keeps how each eliminated variable depends on the later ones."""
    back: list[Matrix] = []
    while matrix:
        if len(matrix) >= BLOCK and all(is_rational(entry) for row in matrix for entry in row):
            count = _positive_minors(matrix)
            if count == len(matrix):  # Sylvester's criterion
                return None
            if count:
                solved, matrix = _eliminate_block(matrix, count)
                back.append(solved)
                continue
        pivot, *row = matrix[0]
        rest = [line[1:] for line in matrix[1:]]
        if domain.holds(pivot, POSITIVE):
            ratios = [domain.quotient(entry, pivot) for entry in row]
            back.append([ratios])
            matrix = [[entry - row[a] * ratios[b] for b, entry in enumerate(line)] for a, line in enumerate(rest)]
            continue
        direction = _at_bad_pivot(matrix, domain, strict)
        if direction is not None:
            return _substituted_back(direction, back)
        back.append([[0] * len(row)])  # the whole row is zero, so the form does not depend on this variable
        matrix = rest
    return None


def _substituted_back(direction: list[Value], back: list[Matrix]) -> list[Value]:
    """Gives each eliminated variable the value that makes its square zero."""
    for block in reversed(back):
        earlier = [-sum(c * v for c, v in zip(line, direction, strict=True)) for line in block]
        direction = [*earlier, *direction]
    return direction


def _at_bad_pivot(matrix: Matrix, domain: Deciding, strict: bool) -> list[Value] | None:
    """A direction in which the form fails, given that its first pivot is not positive; or None."""
    first = [1, *[0] * (len(matrix) - 1)]
    if domain.holds(matrix[0][0], NEGATIVE):
        return first
    for place, entry in enumerate(matrix[0]):
        if place and not domain.holds(entry, ZERO):
            # With a zero pivot the form is linear in the first variable, and this makes its value −1.
            far = -domain.quotient(matrix[place][place] + 1, 2 * entry)
            return [far, *(int(other == place) for other in range(1, len(matrix)))]
    return first if strict else None


def _positive_minors(matrix: Sequence[Sequence[Value]]) -> int:
    """How many of the leading minors are positive before the first that is not."""
    whole_numbers, _denominator = fmpq_mat(matrix).numer_denom()
    # In a fraction-free LU decomposition, the diagonal of U holds the leading minors until rows have to be swapped.
    permutation, _, _, upper = whole_numbers.fflu()
    for k in range(len(matrix)):
        if permutation[k, k] != 1 or upper[k, k] <= 0:
            return k
    return len(matrix)


def _eliminate_block(matrix: Matrix, count: int) -> tuple[Matrix, Matrix]:
    """Eliminates the first variables at once: how they depend on the rest, and the Schur complement."""
    corner = fmpq_mat([row[:count] for row in matrix[:count]])
    side = fmpq_mat([row[count:] for row in matrix[:count]])
    rest = fmpq_mat([row[count:] for row in matrix[count:]])
    solved = corner.solve(side)
    complement = rest - side.transpose() * solved
    return solved.tolist(), complement.tolist()
