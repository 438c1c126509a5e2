"""Provers for work that must not hold up other work."""

import itertools
from typing import Any

from symlearn.prover.attempts import Fails
from symlearn.prover.ledger import Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.resizing import with_fewer_actions
from symlearn.prover.strategy import Prover, Settled
from symlearn.prover.subject import Subject

SAMPLES = 12
FIRST_SIZES = 7
LARGE_SIZES = (40, 400)


class TooHard(Exception):
    """The prover may be asked again, and remembers the attempts that it has made."""


class Sceptic(Prover):
    """For claims that are likely to be false: it looks for a failure before it searches for a proof.

    Raises `TooHard` when more attempts have run out of work than `setbacks` allows.
    """

    def __init__(self, subject: Subject, patience: float, setbacks: float) -> None:
        super().__init__(subject, patience)
        self.setbacks = setbacks

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        if obligation not in self.settled:
            probe = self.sample(obligation, size_count=2, tries=SAMPLES)
            if probe is not None:
                self.settled[obligation] = Settled(probe=probe)
        return super().settle(obligation, routes)

    def attempt(self, *arguments: Any, **options: Any) -> bool:
        """Counts a setback if this attempt runs out of work, whatever the earlier ones did."""
        was_starved, self.starved = self.starved, False
        try:
            proved = super().attempt(*arguments, **options)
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
        self.prover, self.tries = prover, tries
        self.sampler, self.setting, self.counterexamples = prover.sampler, prover.setting, prover.counterexamples

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        found = self.prover.settled.get(obligation) or super().settle(obligation)
        if found.probe:
            self.prover.settled[obligation] = found
        return found

    glance = settle

    def _search(self, obligation: Obligation, routes: Routes) -> Settled:
        self.refute_by_sample(obligation, FIRST_SIZES, self.tries)
        if obligation in self.prover.true_when_small:
            self._refute_at_large_sizes(obligation)
        return Settled()

    def _refute_at_large_sizes(self, obligation: Obligation) -> None:
        passed = max(itertools.islice(self.sizes(), FIRST_SIZES), default=0)  # the largest n with no failure
        for size in LARGE_SIZES:
            if size <= passed:
                continue
            probe = self.sample(obligation, size_count=1, tries=self.tries, start=size)
            if probe is not None:
                raise Fails(with_fewer_actions(self.sampler, obligation, probe, passed))
            passed = size
