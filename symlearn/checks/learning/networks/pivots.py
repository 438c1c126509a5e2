"""Obligations that g is definite, by completing one square after another.

g ignores a shift of all means, so the last mean is set to 0. With three actions and every weight 1, that leaves

    g = 2 π₁² − 2 π₁ π₂ + 2 π₂² = 2 (π₁ − π₂ / 2)² + (3/2) π₂².

The factors 2 and 3/2 are the *pivots*, and what each of them multiplies is the square of a linear *form*. g is definite
just if every pivot is positive. `definite.py` takes the same steps with numbers; here they are taken with formulas.

To *pool* some actions is to count them as one, whose weight with any other action is the sum of theirs.
"""

import itertools
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from symlearn.checks.learning.networks.generated import (
    MAX_SHOWN,
    MAX_WRITTEN_OUT,
    Generated,
    first_labels,
    weight_between,
)
from symlearn.checks.learning.notation import Learner
from symlearn.prover.ledger import Route
from symlearn.prover.obligation import Obligation
from symlearn.records.steps import Role, SquarePart

Weight = Callable[[int, int], str]  # the formula for the weight between two places a < b, counted from 1
POOLED_MEAN = "sum(sigma[k] * pi[k] for k in actions if k > labels) / sum(sigma[k] for k in actions if k > labels)"


class Showing(NamedTuple):
    """How a reader is shown an elimination."""

    pooled: bool  # as that of the pooled form
    when: str = "True"  # in the cases in which this holds


def elimination_title(strict: bool, pooled: bool) -> str:
    title = f"elimination writes g as a sum of squares with {'positive' if strict else 'no negative'} pivots"
    return f"{title}, when the actions that have no label are pooled" if pooled else title


@cache
def route_to_definite(learner: Learner, strict: bool, size: int) -> Route:
    """The route for one number of actions: elimination, written out or left to the kernel."""
    title = elimination_title(strict, pooled=False)
    if size > MAX_WRITTEN_OUT:
        # The double sum is never added up. It is how `definite` is handed the matrix of the weights S(a, b).
        claim = f"definite(sum(sum(S(a, b) for b in actions) for a in actions), {int(strict)}) == 1"
        return [learner.about(title, learner.read(claim), theorem="ours.pivots", in_notation=True)]
    generated = Generated(learner)
    claim = _is_definite(generated, _means(size), weight_between, strict, Showing(pooled=False))
    return [generated.obligation(title, claim, "ours.pivots", strict=strict)]


@cache
def pooled_pivots(learner: Learner, strict: bool, labels: int) -> Obligation:
    """That g is definite when the actions that have no label, if there are any, count as one."""

    def weight(a: int, b: int) -> str:
        if b <= labels:
            return weight_between(a, b)
        return f"sum(S({a}, k) for k in actions if k > labels) / 2"

    generated = Generated(learner)
    with_pool = _is_definite(
        generated, [*_means(labels), POOLED_MEAN], weight, strict, Showing(pooled=True, when="n > labels")
    )
    without_pool = _is_definite(generated, _means(labels), weight, strict, Showing(pooled=True, when="n <= labels"))
    claim = f"({with_pool}) if n > labels else ({without_pool})"
    return generated.obligation(elimination_title(strict, pooled=True), claim, "ours.pivots", strict=strict)


def _means(count: int) -> list[str]:
    return [f"pi[{label}]" for label in first_labels(count)]


def _is_definite(generated: Generated, means: list[str], weight: Weight, strict: bool, showing: Showing) -> str:
    """That g is definite in these means, or without `strict` semidefinite."""
    elimination = _Elimination(generated, means, weight)
    conditions = []
    for row in range(1, len(means)):
        conditions.append(elimination.condition_on_pivot(row, strict))
        if len(means) <= MAX_SHOWN:
            elimination.show_square(row, showing)
        elimination.take_out_square(row)
    return " and ".join(conditions) or "True"  # a single mean has no pivots


class _Elimination:
    """The matrix of what is left of g, once the squares of the earlier rows have been taken out.

    Rows and columns are counted from 1. The matrix is symmetric, so only its upper triangle is kept. The last row and
    column are never read, since the last mean is 0.
    """

    def __init__(self, generated: Generated, means: list[str], weight: Weight) -> None:
        """It starts as the Laplacian: minus the weights, with the sum of each action's weights on the diagonal."""
        self.generated, self.means, self.size = generated, means, len(means)
        pairs = itertools.combinations(range(1, self.size + 1), 2)
        weights = {pair: generated.define_weight(weight(*pair)) for pair in pairs}
        self.matrix = {pair: f"(-{name})" for pair, name in weights.items()}
        for row in range(1, self.size):
            own_weights = [name for pair, name in weights.items() if row in pair]
            self.matrix[row, row] = generated.define(" + ".join(own_weights))

    def condition_on_pivot(self, row: int, strict: bool) -> str:
        """That the pivot is positive. In a semidefinite g it may be zero, but only if the rest of its row is too."""
        is_positive = f"{self.matrix[row, row]} > 0"
        if strict:
            return is_positive
        row_is_zero = " and ".join(f"{self.matrix[row, column]} == 0" for column in range(row, self.size))
        return f"({is_positive} or ({row_is_zero}))"

    def show_square(self, row: int, showing: Showing) -> None:
        """Shows a reader the row's pivot and its form, with the last mean put back."""
        coefficients = {row: "1"}
        for column in range(row + 1, self.size):
            coefficients[column] = self._over_pivot(self.matrix[row, column], row)
        last_mean = self.means[-1]
        terms = [f"{factor} * ({self.means[column - 1]} - {last_mean})" for column, factor in coefficients.items()]
        self.generated.show(SquarePart(Role.PIVOT, row, showing.pooled), self.matrix[row, row], showing.when)
        self.generated.show(SquarePart(Role.FORM, row, showing.pooled), " + ".join(terms), showing.when)

    def take_out_square(self, row: int) -> None:
        """Subtracts pivot × form², which leaves a form in the later means alone."""
        for a, b in itertools.combinations_with_replacement(range(row + 1, self.size), 2):
            in_square = self._over_pivot(f"{self.matrix[row, a]} * {self.matrix[row, b]}", row)
            self.matrix[a, b] = self.generated.define(f"{self.matrix[a, b]} - {in_square}")

    def _over_pivot(self, product: str, row: int) -> str:
        """A zero pivot has no square to take out, so then the quotient is 0."""
        pivot = self.matrix[row, row]
        return f"({product} / {pivot} if {pivot} != 0 else 0)"
