"""Points at which the known facts hold, with each atom taken for a free number.

No sum of products of the facts is negative at such a point. So one point can spare the search for that sum, which is
costly, and which fails more often than not: a case may need a split, and each factor is tried with both signs.
"""

from __future__ import annotations

import math
import random
from collections.abc import Mapping, Sequence

from flint import fmpq, fmpq_mpoly

from symlearn.prover.reporting.explaining.algebra import Powers, monomials, places
from symlearn.prover.reporting.explaining.cases import linked
from symlearn.prover.reporting.explaining.combinations import Fact

TRIES = 24
VALUES = [fmpq(sixteenths, 16) for sixteenths in (0, 1, 4, 8, 12, 15, 16, 32, 64, -16)]
Point = Mapping[int, fmpq]  # by the place of each atom


class Witnesses:
    """Those for one polynomial's atoms. They are the same on every machine, and there may be none."""

    def __init__(self, poly: fmpq_mpoly, facts: Sequence[Fact]) -> None:
        facts = linked(poly, facts)
        atoms = sorted({*places(poly)}.union(*(fact.atoms for fact in facts)))
        chance = random.Random(0)
        self._points = list(filter(None, (_point(atoms, facts, chance) for _ in range(TRIES))))

    def refute(self, poly: fmpq_mpoly) -> bool:
        """Whether the polynomial, which has no further atoms, is negative at one of the points."""
        terms = monomials(poly)
        return any(_value(terms, point) < 0 for point in self._points)


def _point(atoms: Sequence[int], facts: Sequence[Fact], chance: random.Random) -> Point | None:
    """Gives each atom in turn a value that breaks no fact about it and those before it. None at a dead end."""
    point: dict[int, fmpq] = {}
    for atom in atoms:
        due = [fact for fact in facts if max(fact.atoms, default=None) == atom]
        for value in sorted(VALUES, key=lambda _: chance.random()):
            point[atom] = value
            if all(_holds(fact, point) for fact in due):
                break
        else:
            return None
    return point


def _holds(fact: Fact, point: Point) -> bool:
    value = _value(fact.terms, point)
    return bool(value > 0 if fact.is_strict else value >= 0)


def _value(terms: Mapping[Powers, fmpq], point: Point) -> fmpq:
    products = (math.prod((point[at] ** power for at, power in powers), start=scale) for powers, scale in terms.items())
    return sum(products, fmpq(0))
