"""Provers for work that must not hold up other work.

A `Sceptic` serves advice and regions, which ask many questions and can do without an answer to a hard one. A `Skimmer`
runs while a check has paused its proofs, so that an easy refutation need not wait for them.
"""

import itertools
import math
from dataclasses import replace

from symlearn.prover.attempts import Fails
from symlearn.prover.ledger import Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.resizing import with_fewer_actions
from symlearn.prover.settled import Settled
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.prover.ways import Ways
from symlearn.search.budget import Budget
from symlearn.search.tries import Plan
from symlearn.search.worlds import Pause

SAMPLES = 12  # the points that a sceptic tries before any proof
FIRST_SIZES = 7  # how many of the first sizes a skimmer tries
LARGE_SIZES = (40, 400)  # and those that it tries for an obligation that is proved for the small ones


class TooHard(Exception):
    """A sceptic gives up. It may be asked again, and remembers the attempts that it has made."""


class Sceptic(Prover):
    """For claims that are likely to be false: it looks for a failure before it searches for a proof.

    Raises `TooHard` when more attempts have run out of work than `setbacks` allows, or when all the searches together
    have done more algebra than `work`.
    """

    def __init__(self, subject: Subject, patience: float, setbacks: float, work: float = math.inf) -> None:
        super().__init__(subject, patience)
        self.setbacks = setbacks  # how many more attempts may run out of work
        self.allow(work)

    def allow(self, work: float) -> None:
        """Sets how much more algebra the searches may do."""
        self.worlds.pause_after = self.worlds.work + work

    def budget(self, share: float = 1) -> Budget:
        return replace(super().budget(share), work=self.worlds.pause_after - self.worlds.work)

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        if obligation not in self.settled:
            probe = self.sample(obligation, size_count=2, tries=SAMPLES)
            if probe is not None:
                self.settled[obligation] = Settled(probe=probe)
        return super().settle(obligation, routes)

    def attempt(
        self,
        obligation: Obligation,
        least: int,
        most: int | None,
        plan: Plan,
        target: Obligation | None,
        share: float = 1,
    ) -> bool:
        """Counts a setback if this attempt runs out of work, whatever the earlier ones did."""
        was_starved, self.starved = self.starved, False
        try:
            proved = super().attempt(obligation, least, most, plan, target, share)
        except Pause:
            raise TooHard from None
        finally:
            ran_out = self.starved
            self.starved = ran_out or was_starved
        if ran_out and not proved:
            self.setbacks -= 1
            if self.setbacks < 0:
                raise TooHard
        return proved


class Skimmer(Prover):
    """Proves nothing. It tries points on whatever another prover has left open, and tells that one of each failure."""

    def __init__(self, prover: Prover, tries: int) -> None:
        super().__init__(prover.subject, prover.patience)
        self.prover = prover
        self.tries = tries
        # These are shared, so that sampling goes on where it left off, and the other prover has what is found.
        self.sampler = prover.sampler
        self.dead_ends = prover.dead_ends
        self.setting = prover.setting
        self.counterexamples = prover.counterexamples

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        found = self.prover.settled.get(obligation) or super().settle(obligation)
        if found.probe:
            self.prover.settled[obligation] = found
        return found

    glance = settle

    def _search(self, ways: Ways) -> Settled:
        self.refute_by_sample(ways.obligation, size_count=FIRST_SIZES, tries=self.tries)
        if ways.obligation in self.dead_ends.true_when_small:
            self._refute_at_large_sizes(ways.obligation)
        return Settled()

    def _refute_at_large_sizes(self, obligation: Obligation) -> None:
        """Raises `Fails` if a point with many actions is a failure, after taking away as many as it can."""
        passed = max(itertools.islice(self.sizes(), FIRST_SIZES), default=0)  # the largest n with no failure
        for size in LARGE_SIZES:
            if size <= passed:
                continue
            probe = self.sample(obligation, size_count=1, tries=self.tries, start=size)
            if probe is not None:
                raise Fails(with_fewer_actions(self.sampler, obligation, probe, passed))
            passed = size
