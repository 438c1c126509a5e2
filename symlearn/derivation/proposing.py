"""Proposes formulas for a calculation. Nothing here is trusted: `confirming` must still prove one.

`case_by_case` works the calculation out in pieces, and `pieces` makes formulas of them. For example:

    the calculation                  its pieces                                  the formulas proposed
    max(x - y, 0) - max(y - x, 0)    x - y in every case                         x - y
    max(x - y, 0) + y                x where x ≥ y, and y where x < y            x if x >= y else y
    x if x == y else 2 * x - y       2 * x - y where x ≠ y, and x where x = y    2 * x - y, and then the choice
"""

from __future__ import annotations

from typing import NamedTuple

from symlearn.core.reals import Unsure
from symlearn.derivation.case_by_case import CaseByCase
from symlearn.derivation.pieces import as_one_choice, joined, values_for_all
from symlearn.derivation.quantities import Calculation
from symlearn.derivation.ties import counts_ties_after_a_draw
from symlearn.errors import InputError
from symlearn.language.syntax import Node
from symlearn.prover.strategy import Prover
from symlearn.search.budget import Stuck
from symlearn.search.proofs import Impossible

MAX_TERMS = 60  # of a value, as a ratio of polynomials
SPLITS = 300  # cases that may be opened, those inside loops too


class WorkedOut(NamedTuple):
    """What algebra makes of a calculation."""

    by_cases: Node  # a choice among all the pieces
    guesses: list[Node]  # shorter formulas, each the value of one piece, which may happen to serve for all


def worked_out(
    prover: Prover, calculation: Calculation, most_terms: int = MAX_TERMS, splits: int = SPLITS
) -> WorkedOut | None:
    """None where the calculation is too long or too hard to work out, or is undefined everywhere."""
    try:
        pieces = CaseByCase(prover, calculation, most_terms).pieces(splits)
    except (Stuck, Impossible, Unsure, InputError):
        return None
    if not pieces:
        return None
    pieces = joined(pieces)
    by_cases, guesses = as_one_choice(pieces), values_for_all(pieces)
    return WorkedOut(by_cases, [] if by_cases in guesses else guesses)


def proposals(prover: Prover, calculation: Calculation, splits: int = SPLITS) -> list[Node]:
    """Formulas that may equal the calculation: the guesses, and last the choice among all the pieces."""
    if not calculation.payoffs and counts_ties_after_a_draw(prover):
        return []
    found = worked_out(prover, calculation, splits=splits)
    return [] if found is None else [*found.guesses, found.by_cases]
