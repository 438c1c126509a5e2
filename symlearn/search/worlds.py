"""The store of worlds. Setting one up is costly, so the statements about one rule share them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from symlearn.kernel.terms import Term
from symlearn.search.budget import GLANCE, Budget, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import RingFull
from symlearn.search.cases.world import Style, Tightenings
from symlearn.search.parts import parts_of
from symlearn.search.proofs import Impossible, Proof
from symlearn.search.setting_up import first_case

T = TypeVar("T")
SETTING_UP = 2000  # cases, to learn the assumptions
FIRST_CAPACITY, GROWTH, MAX_ATOMS = 32, 3, 2000  # a small ring is faster, so it grows only when it is full


@dataclass(frozen=True)
class Pattern:
    """Picks out one of the worlds of a statement. `patterns` builds it up, an action at a time."""

    named: tuple[Term, ...] = ()
    conditions: tuple[Term, ...] = ()  # on n
    chosen: Mapping[Term, Term] = field(default_factory=dict)  # for each action of the statement, which named one it is

    def naming(self, action: Term) -> Pattern:
        return replace(self, named=(*self.named, action))

    def assuming(self, condition: Term) -> Pattern:
        return replace(self, conditions=(*self.conditions, condition))

    def choosing(self, action: Term, named: Term) -> Pattern:
        return replace(self, chosen={**self.chosen, action: named})


class WorldKey(NamedTuple):
    """All that the setting up of a world depends on."""

    named: tuple[Term, ...]
    assumptions: tuple[Term, ...]
    style: Style


class Pause(Exception):
    """The searches have done the work that they were allowed. Asked again, they find most of it kept."""


def _first_capacity(assumptions: tuple[Term, ...]) -> int:
    """Each parameter will be an atom, so a rule with many starts with room for them."""
    parameters = sum(part.op == "apply" and not part.args for part in parts_of(*assumptions))
    return max(FIRST_CAPACITY, parameters + FIRST_CAPACITY // 2)


class Worlds:
    """The first cases that have been set up. Statements about one rule share them, and what they work out."""

    def __init__(self) -> None:
        self.known: dict[WorldKey, Case | Proof] = {}  # a proof says that the assumptions cannot hold
        self.capacities: dict[WorldKey, int] = {}  # how many atoms each world's ring has room for
        self.tightenings: dict[tuple[tuple[Term, ...], Style], Tightenings] = {}  # by scope and style
        self.work, self.pause_after = 0, math.inf  # as the rings count it

    def pause_if_due(self) -> None:
        if self.work > self.pause_after:
            raise Pause

    def work_in(
        self,
        named: tuple[Term, ...],
        assumptions: tuple[Term, ...],
        style: Style,
        budget: Budget,
        work: Callable[[Case], T],
        shared: bool = False,
    ) -> T:
        """Does the work in a world's first case. Raises `Impossible` where the assumptions contradict each other.

        The work gets a copy of the case, unless it is `shared`: then later work finds what this has worked out.
        It is started again if the ring fills up.
        """
        key = WorldKey(named, assumptions, style._replace(by_bounds=False))  # learning never goes by bounds
        if key not in self.capacities:
            self.capacities[key] = _first_capacity(assumptions)
        while True:
            capacity = self.capacities[key]
            try:
                case = self._first_case(key, capacity)
                case.world.budget, case.world.style = budget, style
                before = case.ring.work
                try:
                    return work(case if shared else case.copy())
                finally:
                    self.work += case.ring.work - before
            except RingFull:
                if capacity > MAX_ATOMS:
                    raise Stuck("it has too many unknowns") from None
                self.capacities[key] = GROWTH * capacity
                self.known.pop(key, None)

    def _first_case(self, key: WorldKey, capacity: int) -> Case:
        if key not in self.known:
            budget = Budget(SETTING_UP, GLANCE)
            try:
                self.known[key] = first_case(key.named, key.assumptions, capacity, budget, key.style)
            except Impossible as impossible:
                self.known[key] = impossible.proof
        case = self.known[key]
        if isinstance(case, Proof):
            raise Impossible(case)
        return case
