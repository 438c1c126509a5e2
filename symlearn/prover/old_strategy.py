"""Settles an obligation: for every n at once if it can, otherwise for as many n as it can, or finds where it fails."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from symlearn import limits
from symlearn.core.point import Point
from symlearn.errors import InputError
from symlearn.prover import layouts
from symlearn.prover.obligation import Obligation
from symlearn.prover.old_attempts import Attempts, Fails
from symlearn.prover.sampling import Probe
from symlearn.prover.theory import Theory
from symlearn.results import Detail, Step, ranges_text

Route = Sequence[Obligation | Step]  # obligations that together imply another, with the theorems that say so
Steps = tuple[Step, ...]
SMALL_SIZES = 4
FEW_BRANCHES = 150  # past this many, `abs`, `max` and `min` are first tried as atoms
ATTEMPTS = 4  # what one obligation may take in all, in units of patience
NOTHING_IN_SCOPE = Obligation("the assumptions cannot hold", "False")


@dataclass(frozen=True)
class Settled:
    """Proved, with steps; failed, with a probe; or neither, with the sizes that were proved and the obstacle."""

    steps: Steps = ()
    probe: Probe | None = None
    sizes: tuple[int, ...] = ()
    obstacle: str = ""

    @property
    def proved(self) -> bool:
        return self.probe is None and not self.obstacle


class Contradiction(InputError):
    """No point satisfies the assumptions."""


class Prover(Attempts):
    def __init__(self, theory: Theory, patience: float, detail: Detail = Detail.STEPS) -> None:
        super().__init__(theory, patience, detail)
        self.settled: dict[Obligation, Settled] = {}
        self.counterexamples: list[Point] = []  # that the checks have had replayed

    @cached_property
    def setting(self) -> Point | None:
        """A point that the assumptions allow, without which every claim would hold vacuously."""
        for size in itertools.islice(self.sizes(), SMALL_SIZES):
            if (point := self.sampler.first_setting(size) or self._solved_setting(size)) is not None:
                return point
        found = self.settle(NOTHING_IN_SCOPE)
        if found.proved:
            rule = self.theory.rule
            stated = [*(f"{word} = {value}" for word, value in rule.values.items()), *map(str, rule.assumptions)]
            shown = (
                "; ".join(stated)
                if 0 < sum(map(len, stated)) <= 200
                else "with the payoff range and every sigma[k] > 0"
            )
            raise Contradiction(
                f"the assumptions contradict each other, so no claim would cover anything: {shown}", "assume"
            )
        return self._admitted(found.probe) if found.probe else None

    def _solved_setting(self, size: int) -> Point | None:
        try:
            self._unrolled(NOTHING_IN_SCOPE, size)
        except Fails as failure:
            return self._admitted(self.sampler.tidied(NOTHING_IN_SCOPE, failure.probe))
        return None

    def _admitted(self, probe: Probe) -> Point:
        self.sampler.admit(probe.point)
        return probe.point

    def settle(self, obligation: Obligation, routes: Sequence[Route] = ()) -> Settled:
        if obligation not in self.settled:
            self.obstacle, self.until = "", time.monotonic() + ATTEMPTS * self.patience
            try:
                found = self._search(obligation, routes)
            except Fails as failure:
                found = Settled(probe=self.sampler.tidied(obligation, failure.probe))
            if time.monotonic() > self.until:  # a rule that was too hard once gets less time for what remains
                self.patience /= 2
            self.settled[obligation], self.until = found, math.inf
        return self.settled[obligation]

    def prove(self, *route: Obligation | Step) -> Steps | None:
        """The steps of a proof for every n in scope, with no search for a counterexample beyond a first look."""
        fixed = self.theory.rule.actions
        if any(isinstance(part, Obligation) and self.sample(part, 1, 8) for part in route):
            return None
        steps = self._by_routes(None, [route], fixed or 2, fixed)
        if steps is not None or not fixed or fixed > SMALL_SIZES + 1:
            return steps
        found = [(part,) if isinstance(part, Step) else self._unrolled(part, fixed, refuting=False) for part in route]
        return None if None in found else tuple(step for part in found for step in part or ())

    def _search(self, obligation: Obligation, routes: Sequence[Route]) -> Settled:
        fixed, free = self.theory.rule.actions, bool(self.theory.variables or not obligation.concrete)
        if fixed and obligation.concrete and (fixed <= 2 or self.theory.labels[0] >= fixed):
            routes = ()
        if obligation.concrete and free:
            self.refute_by_sample(obligation, 2, 16)
        # With very few actions, naming them all is exact and seldom slow, so the general proof gets a short first try.
        until, hurried = self.until, bool(fixed and fixed <= SMALL_SIZES and not obligation.costly)
        self.until = min(until, time.monotonic() + self.patience / 8) if hurried else until
        steps, self.until = self._by_routes(obligation, routes, fixed or 2, fixed), until
        if steps is not None:
            return Settled(steps)
        if free:
            self.refute_by_sample(obligation, SMALL_SIZES, 120)
        if not fixed:
            return self._size_by_size(obligation, routes)
        steps = self._unrolled(obligation, fixed) or (
            self._by_routes(obligation, routes, fixed, fixed) if hurried else None
        )
        return Settled(steps) if steps else Settled(obstacle=self.obstacle or "the solver gave up")

    def _size_by_size(self, obligation: Obligation, routes: Sequence[Route]) -> Settled:
        """The small n one by one, and then one proof for all the rest, or a search among them."""
        steps: list[Step] = []
        proved: list[int] = []
        bounded = next(self.sizes(layouts.MAX_UNROLLED + 1), None) is None
        for size in itertools.islice(self.sizes(), None if bounded else SMALL_SIZES):
            found = self._by_routes(obligation, routes, size, size) or self._unrolled(obligation, size)
            if found is None:
                return self._beyond(obligation, proved, size + 1)
            steps, proved = [*steps, *(replace(step, sizes=f"n = {size}") for step in found)], [*proved, size]
        start = max(proved, default=1) + 1
        if (rest := self._by_routes(obligation, routes, start, None)) is not None:
            return Settled((*steps, *(replace(step, sizes=f"n ≥ {start}") for step in rest)))
        obstacle, last = self.obstacle, self._last_proved(obligation, routes, start)
        if last >= start and (rest := self._by_routes(obligation, routes, last + 1, None)) is not None:
            middle = self._by_routes(obligation, routes, start, last)  # it may fail only between two whole numbers
            if middle is not None:
                steps += (replace(step, sizes=f"n = {start} to {last}") for step in middle)
                return Settled((*steps, *(replace(step, sizes=f"n ≥ {last + 1}") for step in rest)))
        self.obstacle = obstacle
        return self._beyond(obligation, [*proved, *itertools.takewhile(last.__ge__, self.sizes(start))], last + 1)

    def _last_proved(self, obligation: Obligation, routes: Sequence[Route], start: int) -> int:
        """How far from `start` the general proof reaches, by doubling and then halving."""
        good, stride, growing = start - 1, 1, True
        while stride and good < limits.ACTIONS:
            if self._by_routes(obligation, routes, good + 1, end := min(good + stride, limits.ACTIONS)) is None:
                stride, growing = stride // 2, False
            else:
                good, stride = end, stride * 2 if growing else stride
        return good

    def _beyond(self, obligation: Obligation, proved: list[int], first: int) -> Settled:
        """Looks for a failure where the proofs stop, and at a few larger n."""
        obstacle = self.obstacle or "no proof for every n was found"
        starts = (first, first + 1, *(at for at in (2 * first, 10 * first, 50 * first) if at <= 300))
        for size in dict.fromkeys(filter(None, (next(self.sizes(at), None) for at in starts))):
            self.refute_by_sample(obligation, 1, 120, size)
            self.attempt(obligation, list(layouts.unrolled(self.theory, obligation, size))[:1], True, share=1 / 4)
        settled = f"; it holds for n = {ranges_text(tuple(proved))}" if proved else ""
        return Settled(sizes=tuple(proved), obstacle=obstacle + settled)

    def _by_routes(
        self, obligation: Obligation | None, routes: Sequence[Route], least: int, most: int | None
    ) -> Steps | None:
        """The first proof found for these n: of the obligation itself, or of every part of a route to it."""
        direct = [[obligation]] if obligation and not obligation.concrete else []
        for route in [*routes, *direct] if obligation and obligation.costly else [*direct, *routes]:
            steps: list[Step] = []
            for part in route:
                found = (part,) if isinstance(part, Step) else self._general(part, least, most, part is obligation)
                if found is None:
                    break
                steps += found
            else:
                return tuple(steps)
        return None

    def _general(self, obligation: Obligation, least: int, most: int | None, refuting: bool) -> Steps | None:
        known = self.settled.get(obligation)
        if known and (known.proved or (known.probe and least <= known.probe.point.size <= (most or math.inf))):
            return known.steps or None
        covering = list(layouts.covering(self.theory, obligation, least, most))
        step = self.attempt(obligation, covering, refuting, limit=FEW_BRANCHES if self.theory.has_kinks else math.inf)
        if step is None and self.crowded:
            step = self.attempt(obligation, [replace(each, folded=True) for each in covering], refuting, share=1 / 2)
            step = step or self.attempt(obligation, covering, refuting)
        if step is None and self.relaxed_sums:
            step = self.attempt(obligation, [replace(each, thorough=not each.is_exact) for each in covering], refuting)
        if step is None and self.relaxed_sums and self.theory.has_kinks:
            step = self.attempt(obligation, [replace(each, folded=True) for each in covering], refuting, share=1 / 4)
        return (step,) if step else None

    def _unrolled(self, obligation: Obligation, size: int, refuting: bool = True) -> Steps | None:
        for layout in layouts.unrolled(self.theory, obligation, size):
            if (step := self.attempt(obligation, [layout], refuting)) is not None and layout.distinct is None:
                return (step,)
        return None
