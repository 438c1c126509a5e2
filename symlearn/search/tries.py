"""The ways in which a world is searched, and the order in which they are tried.

The prover gives a `Plan`. From that and the shape of the goal comes a list of tries, the cheapest first. They are of
four kinds, from the most detail to the least:

- An *exact* try works out the value of every term, and splits at every choice.
- A try *by bounds* first seeks to settle each comparison from bounds on its parts, as `bounding` does.
- A *coarse* try does that too, and leaves most choices whole, as atoms.
- A try *at once* makes no split, and puts the whole goal to the solver, as `solver/at_once` does.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import filterfalse
from typing import NamedTuple

from symlearn.kernel.terms import Term
from symlearn.search.cases.world import Style
from symlearn.search.parts import is_against_zero, is_intricate, parts_of
from symlearn.search.solver.at_once import has_long_chains

FEW_CASES, LITTLE_WORK = 50, 2000  # for a first try, which only plain goals pass


class Depth(Enum):
    """Which ways a search tries. After any but the last, another plan follows."""

    COARSE = auto()  # only the coarse way
    QUICK = auto()  # a few cases, and then the coarse way
    THOROUGH = auto()


@dataclass(frozen=True)
class Plan:
    """What the prover asks of one search."""

    labels: int = 0  # the actions 1 to this are named
    size: int | None = None  # if given, n is this, and every action is named
    style: Style = field(default_factory=Style)
    bounds_are_likely: bool = False  # to settle the goal, as where a probability must not be negative
    depth: Depth = Depth.THOROUGH


class Try(NamedTuple):
    """One way to search a world, with its share of the budget."""

    style: Style
    share: float
    briefly: bool = False  # with the cheap lemmas only
    most_cases: float = math.inf  # whatever the budget
    most_work: float = math.inf
    at_once: bool = False

    @property
    def is_exhaustive(self) -> bool:
        """Whether it uses every lemma, on exact values, for as many cases as the budget allows."""
        return not (self.briefly or self.at_once or self.style.by_bounds or self.most_cases < math.inf)


def tries_for(plan: Plan, goal: Term) -> list[Try]:
    """A few cases give the proof that is easiest to read. Failing that, the search looks at less detail."""
    exact = plan.style
    by_bounds = exact._replace(by_bounds=True)
    coarse = Try(by_bounds._replace(coarse=True), 1 / 2, briefly=True)
    if plan.depth is Depth.COARSE:
        return [coarse]
    if not is_intricate(goal):
        return [Try(exact, 1)]
    quick = [Try(exact, 1 / 2, briefly=True, most_cases=FEW_CASES, most_work=LITTLE_WORK), coarse]
    if _counts_the_best(goal):
        quick = [Try(exact, 1, most_cases=3 * FEW_CASES), coarse]
    if has_long_chains(goal):
        quick.insert(0, Try(exact, 1, at_once=True))
    if plan.depth is Depth.QUICK:
        return quick
    if plan.bounds_are_likely:
        return [*quick, Try(by_bounds, 1 / 2), Try(exact, 1)]
    return [*quick, Try(exact, 1 / 2), Try(by_bounds, 1 / 2), Try(exact, 1)]


def _counts_the_best(goal: Term) -> bool:
    """Whether the terms of a loop turn on how an action compares with all the others. That must not be left whole."""
    guards = [part.args[0] for part in parts_of(goal) if part.op == "if" and part.args[0].loose]
    return any(part.op in ("max", "all", "any") for part in parts_of(*filterfalse(is_against_zero, guards)))
