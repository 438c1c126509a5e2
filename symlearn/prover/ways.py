"""Tries the ways to prove one obligation for a range of n: directly, or by a route.

A *route* is a list of other obligations, its *parts*, that together imply the one wanted. It may also hold steps that
cite the theorems which say so. Those are for the reader, and need no proof here. A route that is given as a function
of n is made afresh for each size, and only serves in an unrolled proof.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symlearn.prover.attempts import Attempts
from symlearn.prover.ledger import Route, Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.plans import FULL, Effort, Task
from symlearn.prover.settled import Settled
from symlearn.records.steps import Sizes
from symlearn.search.tries import Depth


def parts_of(route: Route) -> list[Obligation]:
    return [part for part in route if isinstance(part, Obligation)]


def has_direct_proof_in_general(obligation: Obligation) -> bool:
    """Whether the search can take it with n left open. If not, only its routes can prove it in general."""
    return obligation.is_for_the_kernel and not obligation.concrete


@dataclass(frozen=True)
class Ways:
    """An obligation and its routes. A search raises `Fails` if it comes upon a point where the obligation is false."""

    attempts: Attempts
    obligation: Obligation
    routes: Routes
    known: Mapping[Obligation, Settled]  # what has been found of other obligations, which a route may need

    def prove_in_general(self, sizes: Sizes, effort: Effort = FULL) -> bool:
        """Whether for these n the obligation itself is proved, or every part of a route to it."""
        ways = self._ways_in_general()
        efforts = [effort]
        if len(ways) > 1 and effort.depth is not Depth.QUICK:  # a hard way must not keep an easy one waiting
            efforts.insert(0, Effort(effort.share, Depth.QUICK))
        for each_effort in efforts:
            for way in ways:
                tasks = self._tasks(way, sizes, each_effort)
                if all(task.prove_in_general(self.known.get(task.obligation)) for task in tasks):
                    return True
        return False

    def prove_unrolled(self, size: int, effort: Effort = FULL) -> bool:
        """Whether it is proved with every action named: itself, or by a route that is made for this n."""
        made_for_the_size = [route(size) for route in self.routes if callable(route)]
        for way in [[self.obligation], *made_for_the_size]:
            tasks = self._tasks(way, Sizes.only(size), effort)
            if tasks and all(task.prove_unrolled() for task in tasks):
                return True
        return False

    def outcome(self) -> Settled:
        """What the ledger makes of the proofs so far, with the last obstacle in case they are not enough."""
        steps = self.attempts.ledger.steps(self.obligation, self.routes)
        return Settled(steps or (), obstacle=self.attempts.obstacle or "the solver gave up")

    def _ways_in_general(self) -> list[Route]:
        """The direct proof counts as a route with one part. It goes first, unless it is known to be costly."""
        routes: list[Route] = [route for route in self.routes if not callable(route)]
        if not has_direct_proof_in_general(self.obligation):
            return routes
        direct = [self.obligation]
        return [*routes, direct] if self.obligation.costly else [direct, *routes]

    def _tasks(self, way: Route, sizes: Sizes, effort: Effort) -> list[Task]:
        return [Task(self.attempts, part, sizes, self._target(part), effort) for part in parts_of(way)]

    def _target(self, part: Obligation) -> Obligation | None:
        """The obligation, if it can be tried at a point where the search for this part is stuck.

        Such a point has values for the part's actions and payoffs, and not for those of any other obligation.
        """
        can_be_tried = part is self.obligation or not self.obligation.variables
        return self.obligation if can_be_tried else None
