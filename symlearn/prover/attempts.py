"""One attempt at one obligation: a search for a proof, or for a failure at small exact points.

*Patience* scales the work that one attempt may do. At 1, that takes about a second at most. A prover is *starved* once
some attempt has run out of work, since more patience may then help.

A search for a proof is also the best guide to a failure. So each search has a *target*, an obligation that is tried
at points whenever the search runs into trouble.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symlearn.errors import InternalError
from symlearn.kernel.terms import Rejected
from symlearn.prover.ledger import Entry, Ledger
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.dead_ends import DeadEnds
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import Sampler
from symlearn.prover.reporting.recorder import Recorder
from symlearn.prover.sizes import allowed_sizes, turning_sizes
from symlearn.prover.subject import Subject
from symlearn.records.steps import Detail, Sizes
from symlearn.search.budget import GLANCE, Budget, OutOfWork, Stuck
from symlearn.search.patterns import Search
from symlearn.search.tries import Plan
from symlearn.search.worlds import Worlds

# The budget of one attempt, for each unit of patience.
CASES = 600  # that it may open in each world
SOLVER_STEPS = 3 * GLANCE  # that Z3 may take on one query

# How many points are tried.
FIRST_TRIES = 16  # before a proof
MORE_TRIES = 120  # after a first proof has failed
LAST_TRIES = 400  # before an obligation is left unknown, for each unit of patience
WORK_PER_TRY = 20  # during a proof: one for so much of its work,
MIN_TRIES, MAX_TRIES = 24, 500  # within these bounds
MIN_TRIES_AT_A_SIZE = 12  # however large the size


class Fails(Exception):
    """The obligation is false at this point, as exact evaluation has confirmed."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe


class Attempt(NamedTuple):
    """What tells one search from another, apart from its budget."""

    obligation: Obligation
    least: int
    most: int | None
    plan: Plan
    target: Obligation | None


class Setback(NamedTuple):
    """How an attempt failed. It need not be made again, unless with more patience."""

    patience: float  # with which it ran out of work; infinite if more would not help
    obstacle: str


class Attempts:
    """Makes attempts about one subject, and holds what they share and what they leave behind."""

    def __init__(self, subject: Subject, patience: float, detail: Detail = Detail.STEPS) -> None:
        self.subject = subject
        self.patience = patience
        self.lemma_work = math.inf  # that one attempt may do, for each unit of patience
        self.detail = detail  # how much of each proof is kept for a reader

        self.ledger = Ledger(subject)
        self.worlds = Worlds()
        self.failed: dict[Attempt, Setback] = {}
        self.obstacle = ""  # why the last attempt failed
        self.starved = False

        self.sampler = Sampler(subject)
        self.turning_sizes = turning_sizes(subject)
        self.dead_ends = DeadEnds(self.sampler)
        self.sampled_targets: set[Obligation] = set()  # those that have been sampled in the middle of a search
        self.work_when_sampled = 0  # the work on proofs, at the last such time

    def sizes(self, start: int = 2) -> Iterator[int]:
        return allowed_sizes(self.subject, start)

    def sample(self, obligation: Obligation, size_count: int, tries: int, start: int = 2) -> Probe | None:
        """Looks for a failure at the first `size_count` sizes from `start` on. `tries` is the number for n = 2.

        Where it looks at more than one size, it also looks at those at which the rule's formulas turn.
        """
        sizes = list(itertools.islice(self.sizes(start), size_count))
        # Larger points cost more, so they get fewer tries. If few sizes are in scope, they get the others' too.
        fewest = min(tries, MIN_TRIES_AT_A_SIZE)
        tries_at = {size: max(tries * 2 // size, fewest) * size_count // len(sizes) for size in sizes}
        if len(sizes) > 1:
            tries_at |= {size: tries for size in self.turning_sizes if size > sizes[1]}
        for size, all_tries in tries_at.items():
            probe = self.sampler.search(obligation, size, all_tries, self.patience)
            self.starved = self.starved or self.sampler.starved
            if probe is not None:
                return probe
        return None

    def refute_by_sample(self, obligation: Obligation, size_count: int, tries: int, start: int = 2) -> None:
        """Raises `Fails` if `sample` finds a failure."""
        probe = self.sample(obligation, size_count, tries, start)
        if probe is not None:
            raise Fails(probe)

    def budget(self, share: float = 1) -> Budget:
        patience = self.patience * share
        return Budget(int(CASES * patience), int(SOLVER_STEPS * patience), lemma_work=self.lemma_work * patience)

    def attempt(
        self,
        obligation: Obligation,
        least: int,
        most: int | None,
        plan: Plan,
        target: Obligation | None,
        share: float = 1,
    ) -> bool:
        """Searches by one plan, with a share of the budget, for a proof for every n from `least` to `most`.

        Returns whether one went into the ledger. Raises `Fails` at a point where `target` is false.
        """
        attempt = Attempt(obligation, least, most, plan, target)
        patience = self.patience * share
        earlier = self.failed.get(attempt)
        if earlier and earlier.patience >= patience:
            self.obstacle = earlier.obstacle
            return False

        search = Search(self.ledger.statement(obligation, least, most), plan, self.worlds, self.budget(share))
        recorder = Recorder(self.subject, obligation, Sizes(least, most), self.detail)
        search.reached = recorder.reached
        if target is not None:
            search.doubted = partial(self._try_points_midway, target, least)
        try:
            theorem = search.theorem()
        except Stuck as stuck:
            if target is not None:
                self._follow_up(stuck, target, least)
            ran_out = isinstance(stuck, OutOfWork) or search.budget.gave_up
            self.obstacle = str(stuck)
            self.starved = self.starved or ran_out
            self.failed[attempt] = Setback(patience if ran_out else math.inf, self.obstacle)
            return False
        except Rejected as error:
            raise InternalError(f"the kernel rejected a proof that {obligation.title}: {error}") from error
        if not self.ledger.record(obligation, Entry(least, most, theorem, recorder.step(theorem))):
            raise InternalError(f"a proof that {obligation.title} is of another statement")
        return True

    def _try_points_midway(self, target: Obligation, least: int, dead_end: Stuck | None) -> None:
        """Tries the target at points, so that a long search is not spent on a false claim.

        A search calls this at each dead end, and with None whenever a case needs lemmas. That is so frequent that
        only the first time counts.
        """
        if dead_end is not None:
            self._follow_up(dead_end, target, least)
        elif target in self.sampled_targets:
            return
        self.sampled_targets.add(target)
        tries = (self.worlds.work - self.work_when_sampled) // WORK_PER_TRY
        self.work_when_sampled = self.worlds.work
        self.refute_by_sample(target, size_count=2, tries=max(min(tries, MAX_TRIES), MIN_TRIES))

    def _follow_up(self, dead_end: Stuck, target: Obligation, least: int) -> None:
        """Raises `Fails` if the dead end leads to a failure of the target."""
        probe = self.dead_ends.failure(dead_end, target, least, self.patience)
        if probe is not None:
            raise Fails(probe)
