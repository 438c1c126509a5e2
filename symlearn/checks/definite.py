"""Decides whether Σ S(a, b) (π_a − π_b)² is positive unless all π are equal, by elimination."""

from collections.abc import Callable, Sequence

from flint import fmpq_mat

from symlearn.core.deciding import NEGATIVE, POSITIVE, ZERO, Deciding, is_rational
from symlearn.language.interpreter import Value

Matrix = list[list[Value]]
Squares = list[tuple[Value, list[Value]]]  # each pivot, and the coefficients of the later variables in its square
BLOCK = 8  # from this size on, a matrix of numbers is eliminated by FLINT


def failing_means(
    weight: Callable[[int, int], Value], size: int, domain: Deciding, strict: bool, squares: Squares
) -> list[Value] | None:
    """Means at which the form is negative, or with `strict` zero; None if there are none. Fills in the squares.

    The form is the Laplacian of the weights. It ignores a shift of all means, so the last one is set to 0.
    """
    weights = {(a, b): weight(a, b) for a in range(size) for b in range(a + 1, size)}
    rows = [[-weights[min(a, b), max(a, b)] if a != b else 0 for b in range(size)] for a in range(size)]
    laplacian = [[-sum(row) if a == b else row[b] for b in range(size - 1)] for a, row in enumerate(rows[:-1])]
    direction = _failing_direction(laplacian, domain, strict, squares)
    return None if direction is None else [*direction, 0]


def _failing_direction(matrix: Matrix, domain: Deciding, strict: bool, squares: Squares) -> list[Value] | None:
    """Completes one square after another; `back` keeps how each eliminated variable depends on the later ones."""
    back: list[Matrix] = []
    while matrix:
        if len(matrix) >= BLOCK and all(is_rational(entry) for row in matrix for entry in row):
            if (count := _positive_minors(matrix)) == len(matrix):
                return None
            if count:
                solved, matrix = _eliminate_block(matrix, count)
                back.append(solved)
                continue
        (pivot, *row), rest = matrix[0], [line[1:] for line in matrix[1:]]
        if domain.holds(pivot, POSITIVE):
            back.append([ratios := [domain.quotient(entry, pivot) for entry in row]])
            squares.append((pivot, ratios))
            matrix = [[entry - row[a] * ratios[b] for b, entry in enumerate(line)] for a, line in enumerate(rest)]
        elif (direction := _at_bad_pivot(matrix, domain, strict)) is not None:
            for block in reversed(back):
                direction = [*(-sum(c * v for c, v in zip(line, direction, strict=True)) for line in block), *direction]
            return direction
        else:
            back.append([[0] * len(row)])
            squares.append((pivot, [0] * len(row)))
            matrix = rest
    return None


def _at_bad_pivot(matrix: Matrix, domain: Deciding, strict: bool) -> list[Value] | None:
    """A zero pivot with a row that is not zero still gives a negative value."""
    first = [1, *[0] * (len(matrix) - 1)]
    if domain.holds(matrix[0][0], NEGATIVE):
        return first
    for place, entry in enumerate(matrix[0]):
        if place and not domain.holds(entry, ZERO):
            far = -domain.quotient(matrix[place][place] + 1, 2 * entry)
            return [far, *(int(other == place) for other in range(1, len(matrix)))]
    return first if strict else None


def _positive_minors(matrix: Sequence[Sequence[Value]]) -> int:
    """How many of the leading minors are positive before the first that is not."""
    order, _, _, upper = fmpq_mat(matrix).numer_denom()[0].fflu()
    return next((k for k in range(len(matrix)) if order[k, k] != 1 or upper[k, k] <= 0), len(matrix))


def _eliminate_block(matrix: Matrix, count: int) -> tuple[Matrix, Matrix]:
    corner, side = (fmpq_mat([row[part] for row in matrix[:count]]) for part in (slice(count), slice(count, None)))
    solved = corner.solve(side)
    return solved.tolist(), (fmpq_mat([row[count:] for row in matrix[count:]]) - side.transpose() * solved).tolist()
