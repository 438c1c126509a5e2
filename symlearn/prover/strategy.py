"""Settles an obligation: for every n at once if it can, otherwise for as many n as it can, or finds where it fails.

The Booleans here only steer the work. What has been proved is always read from the ledger.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from symlearn import input_limits
from symlearn.core.point import Point
from symlearn.errors import InputError
from symlearn.prover.attempts import Attempts, Fails
from symlearn.prover.ledger import Route, Routes, Steps
from symlearn.prover.obligation import Obligation
from symlearn.prover.plans import BRIEF, FEW_ACTIONS, FULL, MAX_UNROLLED, MODEST, SMALL_SIZES, Effort, Task
from symlearn.prover.points import resizing
from symlearn.prover.points.probes import Probe
from symlearn.prover.subject import Subject
from symlearn.records.scopes import ranges_text
from symlearn.records.steps import Detail, Step
from symlearn.search.tries import Depth

# How many points are tried: before a proof, after a first proof has failed, and before an obligation is left unknown.
FIRST_TRIES, MORE_TRIES, LAST_TRIES = 16, 120, 400
LARGEST_SAMPLED = 300  # actions
MAX_GUESSES = 3
MAX_PATIENCE = 4**6
LONGEST_QUOTED = 200  # characters of the assumptions, in a message
NOTHING_IN_SCOPE = Obligation("the assumptions cannot hold", "False")


@dataclass(frozen=True)
class Settled:
    """Proved, with the ledger's steps; failed, with a probe; or neither, with the sizes proved and the obstacle."""

    steps: Steps = ()
    probe: Probe | None = None
    sizes: tuple[int, ...] = ()
    obstacle: str = ""

    @property
    def proved(self) -> bool:
        return bool(self.steps)

    @property
    def is_final(self) -> bool:
        """Whether more work cannot change it."""
        return self.proved or self.probe is not None


class Contradiction(InputError):
    """No point satisfies the assumptions."""


class Prover(Attempts):
    """Settles obligations about one subject, and remembers what it has found."""

    def __init__(self, subject: Subject, patience: float, detail: Detail = Detail.STEPS) -> None:
        super().__init__(subject, patience, detail)
        self.settled: dict[Obligation, Settled] = {}
        self.counterexamples: list[Point] = []  # that the checks have had replayed

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        """Proves the obligation, itself or by one of the routes, or finds a point at which it fails."""
        if obligation not in self.settled:
            self.settled[obligation] = self._settled_by(self._search, obligation, routes)
        return self.settled[obligation]

    def glance(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        """Settles it with little work, if at all. This is for an obligation that matters only if it fails."""
        found = self.settled.get(obligation) or self._settled_by(self._search_briefly, obligation, routes)
        if found.is_final:
            self.settled[obligation] = found
        return found

    def prove(self, *route: Obligation | Step) -> Steps | None:
        """The steps of a proof for every n in scope, with no search for a counterexample beyond a first look."""
        if any(self.sample(part, size_count=1, tries=FIRST_TRIES // 2) for part in _obligations(route)):
            return None
        steps: list[Step] = []
        for part in route:
            found = (part,) if isinstance(part, Step) else self._proof_of(part)
            if found is None:
                return None
            steps += found
        return tuple(steps)

    def try_harder(self) -> bool:
        """Prepares to go over what is open with more patience, unless that can make no difference."""
        if not self.starved or self.patience >= MAX_PATIENCE:
            return False
        self.patience, self.starved = 4 * self.patience, False
        self.settled = {obligation: found for obligation, found in self.settled.items() if found.is_final}
        if self.setting is None:
            del self.setting  # so that it is sought again
        return True

    @cached_property
    def setting(self) -> Point | None:
        """A point that the assumptions allow, without which every claim would hold vacuously."""
        for size in itertools.islice(self.sizes(), SMALL_SIZES):
            point = self.sampler.first_setting(size) or self._solved_setting(size)
            if point is not None:
                return point
        found = self.settle(NOTHING_IN_SCOPE)
        if found.proved:
            raise _contradiction(self.subject)
        return self._admitted(found.probe) if found.probe else None

    def _solved_setting(self, size: int) -> Point | None:
        """A failure of the claim that nothing is in scope is a point that is."""
        try:
            Task(self, NOTHING_IN_SCOPE, size, size, target=NOTHING_IN_SCOPE).unrolled()
        except Fails as failure:
            return self._admitted(self.sampler.tidied(NOTHING_IN_SCOPE, failure.probe))
        return None

    def _admitted(self, probe: Probe) -> Point:
        self.sampler.admit(probe.point)
        return probe.point

    def _proof_of(self, obligation: Obligation) -> Steps | None:
        fixed = self.subject.rule.actions
        if not self._in_general(obligation, fixed or 2, fixed) and fixed and fixed <= FEW_ACTIONS:
            Task(self, obligation, fixed, fixed).unrolled()
        return self.ledger.steps(obligation)

    def _settled_by(
        self, search: Callable[[Obligation, Routes], Settled], obligation: Obligation, routes: Routes
    ) -> Settled:
        self.obstacle = ""
        try:
            return search(obligation, routes)
        except Fails as failure:
            return Settled(probe=self.sampler.tidied(obligation, failure.probe))

    def _outcome(self, obligation: Obligation, routes: Routes) -> Settled:
        return Settled(self.ledger.steps(obligation, routes) or (), obstacle=self.obstacle or "the solver gave up")

    def _search_briefly(self, obligation: Obligation, routes: Routes) -> Settled:
        fixed = self.subject.rule.actions
        if not self._by_routes(obligation, routes, fixed or 2, fixed, BRIEF):
            self.refute_by_sample(obligation, size_count=SMALL_SIZES, tries=MORE_TRIES)
        return self._outcome(obligation, routes)

    def _search(self, obligation: Obligation, routes: Routes) -> Settled:
        """Tries one proof for all the n in scope, then points, and then the sizes one at a time."""
        fixed = self.subject.rule.actions
        if self._needs_points_first(obligation):
            self.refute_by_sample(obligation, size_count=2, tries=FIRST_TRIES)
        effort = self._first_effort(obligation)
        if effort and self._by_routes(obligation, routes, fixed or 2, fixed, effort):
            return self._outcome(obligation, routes)
        if self.subject.variables or obligation.variables:
            self.refute_by_sample(obligation, size_count=SMALL_SIZES, tries=MORE_TRIES)
        if not fixed:
            return self._size_by_size(obligation, routes)
        if not self._at_size(obligation, routes, fixed):
            self._by_routes(obligation, routes, fixed, fixed)
        return self._outcome(obligation, routes)

    def _needs_points_first(self, obligation: Obligation) -> bool:
        """An obligation that only its routes can prove has no search of its own that would lead to its failure."""
        if obligation.tree is not None and not obligation.concrete:
            return False
        # A point costs more with every action, and the general proof does not. Points are still tried if it fails.
        has_many_actions = (self.subject.rule.actions or 0) > max(MAX_UNROLLED, self.subject.labels.largest)
        return not (has_many_actions and self.subject.variables)

    def _first_effort(self, obligation: Obligation) -> Effort | None:
        """The effort for a first general proof. None where it is better to name every action at once."""
        fixed = self.subject.rule.actions
        if not fixed:
            return FULL
        if obligation.concrete and fixed <= max(2, self.subject.labels.largest):
            return None
        # With very few actions, naming them all is exact and seldom slow, so the general proof gets a short try.
        return BRIEF if fixed <= SMALL_SIZES and not obligation.costly else FULL

    def _size_by_size(self, obligation: Obligation, routes: Routes) -> Settled:
        """The small n one by one, and then one proof for all the rest, or a search among them."""
        allows_large_n = next(self.sizes(MAX_UNROLLED + 1), None) is not None
        start = 2  # the first n that is not proved
        for size in itertools.islice(self.sizes(), SMALL_SIZES if allows_large_n else None):
            # The assumptions exclude the n between the two, but the ledger needs a proof for those too.
            is_reached = start == size or self._by_routes(obligation, routes, start, size - 1)
            if not is_reached or not self._one_size(obligation, routes, size):
                return self._left_open(obligation, routes, size + 1)
            start = size + 1
        self.true_when_small.add(obligation)
        if self._by_routes(obligation, routes, start, None):
            return self._outcome(obligation, routes)
        obstacle = self.obstacle
        self._refute_among_many(obligation, routes, start)
        last = self._last_proved(obligation, routes, start)
        if last >= start and self._by_routes(obligation, routes, last + 1, None):
            return self._outcome(obligation, routes)
        self.obstacle = obstacle
        return self._left_open(obligation, routes, last + 1)

    def _one_size(self, obligation: Obligation, routes: Routes, size: int) -> bool:
        return self._by_routes(obligation, routes, size, size) or self._at_size(obligation, routes, size)

    def _refute_among_many(self, obligation: Obligation, routes: Routes, start: int) -> None:
        """Raises `Fails` if a guess leads to a failure, with as few actions as can be found.

        After each failure, a proof is sought for the smaller n. If there is none, that search leaves new guesses.
        """
        smallest = None
        for _ in range(MAX_GUESSES):
            found = self._failure_near_a_guess(obligation, smallest)
            if found is None:
                break
            found = resizing.with_fewer_actions(self.sampler, obligation, found, passed=start - 1)
            if smallest is None or found.point.size < smallest.point.size:
                smallest = found
            size = smallest.point.size
            if size <= start or self._by_routes(obligation, routes, start, size - 1, BRIEF):
                break
        if smallest is not None:
            raise Fails(smallest)

    def _failure_near_a_guess(self, obligation: Obligation, to_beat: Probe | None) -> Probe | None:
        for guess in self.large_guesses.pop(obligation, [])[-MAX_GUESSES:]:
            if to_beat is None or guess.point.size < to_beat.point.size:
                found = resizing.near(self.sampler, obligation, guess)
                if found is not None:
                    return found
        return None

    def _last_proved(self, obligation: Obligation, routes: Routes, start: int) -> int:
        """How far from `start` the general proof reaches, by strides that double until one fails, and then halve."""
        last, stride, is_growing = start - 1, 1, True
        while stride and last < input_limits.ACTIONS:
            end = min(last + stride, input_limits.ACTIONS)
            if self._by_routes(obligation, routes, last + 1, end, MODEST):
                last = end
                if is_growing:
                    stride *= 2
            else:
                stride, is_growing = stride // 2, False
        return last

    def _left_open(self, obligation: Obligation, routes: Routes, first: int) -> Settled:
        """Says how far the proofs reach, unless a last look from `first` on finds a failure."""
        obstacle = self.obstacle or "no proof for every n was found"
        reach = self.ledger.reach(obligation, routes)
        self.refute_by_sample(obligation, size_count=2, tries=int(LAST_TRIES * self.patience))
        for size in self._scattered_sizes(first):
            self.refute_by_sample(obligation, size_count=1, tries=MORE_TRIES, start=size)
            # These searches are made for their dead ends, which may lead to a failure.
            if size <= MAX_UNROLLED // 2:
                self._at_size(obligation, routes, size, MODEST)
            else:
                self._by_routes(obligation, routes, size, size, MODEST)
        proved = tuple(itertools.takewhile(lambda size: size <= reach, self.sizes()))
        if proved:
            obstacle += f"; it holds for n = {ranges_text(proved)}"
        return Settled(sizes=proved, obstacle=obstacle)

    def _scattered_sizes(self, first: int) -> list[int]:
        """The first two n in scope from `first` on, and a few larger ones."""
        larger = [times * first for times in (2, 10, 50) if times * first <= LARGEST_SAMPLED]
        in_scope = (next(self.sizes(start), None) for start in (first, first + 1, *larger))
        return list(dict.fromkeys(size for size in in_scope if size is not None))

    def _by_routes(
        self, obligation: Obligation, routes: Routes, least: int, most: int | None, effort: Effort = FULL
    ) -> bool:
        """Whether for these n the obligation itself is proved, or every part of a route to it."""
        ways: list[Route] = [route for route in routes if not callable(route)]
        if obligation.tree and not obligation.concrete:
            ways.insert(len(ways) if obligation.costly else 0, [obligation])
        efforts = [effort]
        if len(ways) > 1 and effort.depth is not Depth.QUICK:  # a hard way must not keep an easy one waiting
            efforts.insert(0, Effort(effort.share, Depth.QUICK))
        for each, way in itertools.product(efforts, ways):
            if all(self._in_general(part, least, most, _target(part, obligation), each) for part in _obligations(way)):
                return True
        return False

    def _at_size(self, obligation: Obligation, routes: Routes, size: int, effort: Effort = FULL) -> bool:
        """Whether it is proved with every action named: itself, or by a route that is made for this n."""
        for way in [[obligation], *(route(size) for route in routes if callable(route))]:
            tasks = [Task(self, part, size, size, _target(part, obligation), effort) for part in _obligations(way)]
            if tasks and all(task.unrolled() for task in tasks):
                return True
        return False

    def _in_general(
        self,
        obligation: Obligation,
        least: int,
        most: int | None,
        target: Obligation | None = None,
        effort: Effort = FULL,
    ) -> bool:
        """Makes no search where the obligation is already known to fail for one of these n."""
        known = self.settled.get(obligation)
        if known and known.probe and least <= known.probe.point.size <= (most or input_limits.ACTIONS):
            return False
        return Task(self, obligation, least, most, target, effort).in_general()


def _obligations(route: Route) -> list[Obligation]:
    return [part for part in route if isinstance(part, Obligation)]


def _target(part: Obligation, obligation: Obligation) -> Obligation | None:
    """Where a part of a route fails, the obligation is tried at that point, if the point says enough."""
    return obligation if part is obligation or not obligation.variables else None


def _contradiction(subject: Subject) -> Contradiction:
    rule = subject.rule
    stated = [*(f"{word} = {value}" for word, value in rule.values.items()), *map(str, rule.assumptions)]
    is_short = 0 < sum(map(len, stated)) <= LONGEST_QUOTED
    shown = "; ".join(stated) if is_short else "with the payoff range and every sigma[k] > 0"
    return Contradiction(f"the assumptions contradict each other, so no claim would cover anything: {shown}", "assume")
