"""The simplex method, in exact rationals, for a combination of vectors that is 0.

The unknowns are the vectors' *weights*, and each coordinate gives an equation in them. For the vectors (1, −1),
(−1, 0) and (0, 2), of which the first is wanted, they are w₀ − w₁ = 0 and −w₀ + 2 w₂ = 0.

1. Each equation is solved for one weight, which joins the *basis*: w₀ = 2 w₂ and w₁ = 2 w₂. The other weights are free.
2. A free weight is sought that raises the *objective*, the total of the wanted weights. Here that is w₂.
3. If to raise it makes no weight of the basis negative, it is set to 1, which gives the answer (2, 2, 1). If one would
   become negative, the two change places, and step 2 is taken again.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import TypeVar

from flint import fmpq

Key = TypeVar("Key", bound=Hashable)
Row = dict[int, fmpq]  # a linear form in the weights


def vanishing_combination(
    vectors: Sequence[Mapping[Key, fmpq]], wanted: Collection[int], spend: Callable[[int], None]
) -> Row | None:
    """Weights ≥ 0 under which the vectors add up to 0, and one of those wanted has a weight > 0.

    The solutions form a cone, so the total wanted weight is either 0 or unbounded, and a ray is the answer.
    """
    equations = equations_of(vectors, spend)
    objective = {index: fmpq(1) for row in equations for index in row if index in wanted}
    basis: dict[int, Row] = {}  # each of these weights as a form in the others

    def solve_for(index: int, equation: Row) -> None:
        pivot = -equation.pop(index)
        form = {other: value / pivot for other, value in equation.items()}
        rows = [row for row in (*equations, *basis.values(), objective) if index in row]
        spend(len(basis) + len(form) * (len(rows) + 1))
        for row in rows:
            _put_in(row, index, form)
        basis[index] = form

    equations.sort(key=len, reverse=True)
    while equations:
        if equation := equations.pop():
            solve_for(min(equation), equation)
    # Taking the least index each time is Bland's rule, which never cycles.
    while rising := [index for index, value in objective.items() if value > 0]:
        entering = min(rising)
        changes = {index: form[entering] for index, form in basis.items() if entering in form}
        falling = [index for index, change in changes.items() if change < 0]
        if not falling:
            return {entering: fmpq(1), **changes}
        leaving = min(falling)
        solve_for(entering, {**basis.pop(leaving), leaving: fmpq(-1)})
    return None


def equations_of(vectors: Sequence[Mapping[Key, fmpq]], spend: Callable[[int], None]) -> list[Row]:
    """An equation in the weights for each coordinate, less the vectors with an entry that no other can cancel."""
    by_key: dict[Key, Row] = {}
    for index, vector in enumerate(vectors):
        for key, value in vector.items():
            by_key.setdefault(key, {})[index] = value
    spend(sum(map(len, vectors)))
    unchecked = dict(by_key)
    while unchecked:
        _, row = unchecked.popitem()
        if row and not min(row.values()) < 0 < max(row.values()):
            # Its entries have one sign, so each of their weights is 0. That may leave other rows with one sign.
            for index in list(row):
                for key in vectors[index]:
                    del by_key[key][index]
                    unchecked[key] = by_key[key]
    return [row for row in by_key.values() if row]


def _put_in(row: Row, index: int, form: Row) -> None:
    """Replaces one weight in a row by a form in the others."""
    scale = row.pop(index)
    for other, value in form.items():
        if total := row.get(other, 0) + scale * value:
            row[other] = total
        else:
            del row[other]
