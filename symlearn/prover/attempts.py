"""One attempt at one obligation: a search for a proof, or for a failure at small exact points."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symlearn import input_limits
from symlearn.core.exact import Exact
from symlearn.core.reals import Unsure
from symlearn.errors import InternalError
from symlearn.kernel.terms import Rejected
from symlearn.language.interpreter import Undefined
from symlearn.prover.ledger import Entry, Ledger
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.descent import descend
from symlearn.prover.points.guesses import in_the_pattern, probes, probes_at
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import Sampler
from symlearn.prover.reporting.recorder import Recorder
from symlearn.prover.subject import Subject
from symlearn.records.steps import Detail, Sizes
from symlearn.search.budget import GLANCE, Budget, OutOfWork, Stuck
from symlearn.search.lemmas.ruling_out import Open
from symlearn.search.patterns import FalseAt, Search
from symlearn.search.tries import Plan
from symlearn.search.worlds import Worlds

CASES = 600  # that one attempt may open in each world, and
EFFORT = 3 * GLANCE  # the steps that Z3 may take on one query, for each unit of patience
WORK_PER_TRY = 20  # points are tried in proportion to the work on proofs
MIN_TRIES, MAX_TRIES = 24, 500
MIN_TRIES_AT_A_SIZE = 12


class Fails(Exception):
    """The obligation is false at this point, as exact evaluation has confirmed."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe


class Setback(NamedTuple):
    """An attempt that failed, and need not be made again."""

    patience: float  # with which it ran out of work; infinite if more would not help
    obstacle: str


class Attempts:
    """`patience` scales the work that one attempt may do. At 1, that takes about a second at most."""

    def __init__(self, subject: Subject, patience: float, detail: Detail = Detail.STEPS) -> None:
        self.subject, self.patience, self.detail = subject, patience, detail
        self.sampler, self.ledger, self.worlds = Sampler(subject), Ledger(subject), Worlds()
        self.obstacle = ""  # why the last attempt failed
        self.starved = False  # some attempt ran out of work, so more patience may help
        self.failed: dict[object, Setback] = {}
        self.large_guesses: dict[Obligation, list[Probe]] = {}  # with many actions, kept until the small n are settled
        self.true_when_small: set[Obligation] = set()  # so that a failure is to be sought among many actions
        self.descended: set[object] = set()  # the starts from which a descent has been made
        self.sampled: set[Obligation] = set()  # during some search
        self.work_when_sampled = 0

    def sizes(self, start: int = 2) -> Iterator[int]:
        """The numbers of actions that the assumptions on n alone may allow."""
        fixed = self.subject.rule.actions
        on_size = [(rule, a) for rule in self.subject.rules for a in rule.assumptions if rule.reads(a) <= {"n"}]
        for size in range(max(start, fixed or 0), (fixed or input_limits.ACTIONS) + 1):
            try:
                if all(rule.code(assumption)({"n": size}, Exact(size)) for rule, assumption in on_size):
                    yield size
            except Undefined:
                continue
            except Unsure:
                yield size

    def sample(self, obligation: Obligation, size_count: int, tries: int, start: int = 2) -> Probe | None:
        """Looks for a failure at the first few sizes from `start` on."""
        sizes = list(itertools.islice(self.sizes(start), size_count))
        for size in sizes:
            # Larger points cost more, so they get fewer tries. If few sizes are in scope, they get the others' too.
            fewest = min(tries, MIN_TRIES_AT_A_SIZE)
            own_tries = max(tries * 2 // size, fewest)
            all_tries = own_tries * size_count // len(sizes)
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
        return Budget(int(CASES * self.patience * share), int(EFFORT * self.patience * share))

    def attempt(
        self,
        obligation: Obligation,
        least: int,
        most: int | None,
        plan: Plan,
        target: Obligation | None,
        share: float = 1,
    ) -> bool:
        """Whether the obligation was proved for these n. Raises `Fails` at a point where `target` is false."""
        key, patience = (obligation, least, most, plan, target), self.patience * share
        earlier = self.failed.get(key)
        if earlier and earlier.patience >= patience:
            self.obstacle = earlier.obstacle
            return False
        search = Search(self.ledger.statement(obligation, least, most), plan, self.worlds, self.budget(share))
        recorder = Recorder(self.subject, obligation, Sizes(least, most), self.detail)
        search.reached, search.doubted = recorder.reached, partial(self._doubted, target, least)
        try:
            theorem = search.theorem()
        except Stuck as stuck:
            if target is not None:
                self._try_guesses(stuck, target, least)
            is_starved = isinstance(stuck, OutOfWork) or search.budget.gave_up
            self.obstacle, self.starved = str(stuck), self.starved or is_starved
            self.failed[key] = Setback(patience if is_starved else math.inf, self.obstacle)
            return False
        except Rejected as error:
            raise InternalError(f"the kernel rejected a proof that {obligation.title}: {error}") from error
        if not self.ledger.record(obligation, Entry(least, most, theorem, recorder.step(theorem))):
            raise InternalError(f"a proof that {obligation.title} is of another statement")
        return True

    def _doubted(self, target: Obligation | None, least: int, dead_end: Stuck | None) -> None:
        """Tries points when a search first has to work for a case, and further ones at each of its dead ends."""
        if target is None or (dead_end is None and target in self.sampled):
            return
        if dead_end is not None:
            self._try_guesses(dead_end, target, least)
        self.sampled.add(target)
        tries = (self.worlds.work - self.work_when_sampled) // WORK_PER_TRY
        self.work_when_sampled = self.worlds.work
        self.refute_by_sample(target, size_count=2, tries=max(min(tries, MAX_TRIES), MIN_TRIES))

    def _try_guesses(self, dead_end: Stuck, target: Obligation, least: int) -> None:
        """Raises `Fails` if a point that the dead end suggests is a failure, or leads to one."""
        for probe in self._guesses(dead_end, target, least):
            if self.sampler.is_failure(target, probe):
                raise Fails(probe)
        if isinstance(dead_end, Open) and target.margin is not None:
            self._descend(dead_end, target, least)

    def _guesses(self, dead_end: Stuck, target: Obligation, least: int) -> list[Probe]:
        """A model with far more actions than it names is kept for later, since a smaller n may fail too."""
        if isinstance(dead_end, Open):
            most = max(least, len(dead_end.case.world.named) + 1, next(self.sizes(least), least))
            found = probes(self.subject, target, dead_end, self.sizes)
            self.large_guesses.setdefault(target, []).extend(each for each in found if each.point.size > most)
            return [each for each in found if each.point.size <= most]
        if isinstance(dead_end, FalseAt) and (point := self.sampler.first_setting(least)) is not None:
            return probes_at(self.sampler, target, point, dead_end.labels)
        return []

    def _descend(self, dead_end: Open, target: Obligation, least: int) -> None:
        """Descends once for each pattern of actions, and once more among many actions when the small n are settled."""
        one_spare = max(least, len(dead_end.case.world.named) + 1)
        size = next(self.sizes(one_spare), None) or next(self.sizes(least), least)
        start = in_the_pattern(self.sampler, target, dead_end, size)
        if start is None:
            return
        may_grow = target in self.true_when_small
        key = (target, tuple(start.bound.items()), may_grow)
        if key in self.descended:
            return
        self.descended.add(key)
        with self.sampler.limited(self.patience):
            found = descend(self.sampler, target, start, may_grow)
        if found is None:
            return
        if found.point.size <= size:
            raise Fails(found)
        self.large_guesses.setdefault(target, []).append(found)
