"""Asks Z3 which formulas a contradiction needs. Its answer only guides the search, so nothing rests on it."""

from __future__ import annotations

from collections.abc import Sequence

from symlearn.kernel import solver
from symlearn.kernel.terms import Term
from symlearn.search.arithmetic.conditions import NoProof, Workspace
from symlearn.search.solver.strategies import PREPROCESSED

EFFORT = 20_000  # Z3's steps
WORK_OF_A_QUERY = 6000


def core(space: Workspace, formulas: Sequence[Term]) -> list[Term]:
    """Some of the formulas that still cannot all hold. The earliest are the first to be left out.

    Raises `NoProof` if they can all hold.
    """

    def possible(kept: list[Term]) -> bool | None:
        space.spend(WORK_OF_A_QUERY)
        answer, _ = solver.solve(solver.Query(kept).script, EFFORT, PREPROCESSED)
        return answer

    kept = list(formulas)
    if (answer := possible(kept)) is None:
        return kept
    if answer:
        raise NoProof
    # Those before `place` stay. Most formulas are irrelevant, so `stride` of them are left out at a time. It doubles
    # after a success. After a failure it is 1, and a formula that cannot be left out even by itself stays.
    place, stride = 0, 2
    while place < len(kept):
        shorter = kept[:place] + kept[place + stride :]
        if possible(shorter) is False:
            kept, stride = shorter, 2 * stride
        elif stride > 1:
            stride = 1
        else:
            place += 1
    return kept
