"""Settles an obligation: for every n at once if it can, otherwise for as many n as it can, or finds where it fails."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from symlearn import limits
from symlearn.core.exact import Exact
from symlearn.core.point import Point
from symlearn.core.reals import Number, Unsure, approximate
from symlearn.core.shrink import lottery, sure
from symlearn.errors import InputError
from symlearn.language.interpreter import Scope, Undefined
from symlearn.prover import feasible, layouts
from symlearn.prover.obligation import Obligation
from symlearn.prover.recorder import Recorder
from symlearn.prover.sampling import Probe, Sampler, Table
from symlearn.prover.stage import Stage
from symlearn.prover.terms import RingFull
from symlearn.prover.theory import Theory
from symlearn.prover.world import Layout, OutOfTime
from symlearn.results import Detail, Step, ranges_text

T = TypeVar("T")
Route = Sequence[Obligation | Step]  # obligations that together imply another, with the theorems that say so
SMALL_SIZES = 4
NOTHING_IN_SCOPE = Obligation("the assumptions cannot hold", "False")


@dataclass(frozen=True)
class Settled:
    """Proved, with steps; failed, with a probe; or neither, with the sizes that were proved and the obstacle."""

    steps: tuple[Step, ...] = ()
    probe: Probe | None = None
    sizes: tuple[int, ...] = ()
    obstacle: str = ""

    @property
    def proved(self) -> bool:
        return self.probe is None and not self.obstacle


class Contradiction(InputError):
    """No point satisfies the assumptions."""


class _Fails(Exception):
    def __init__(self, probe: Probe) -> None:
        self.probe = probe


class Prover:
    """`patience` is the time, in seconds, that one attempt at one obligation may take."""

    def __init__(self, theory: Theory, patience: float, detail: Detail = Detail.STEPS) -> None:
        self.theory, self.patience, self.detail = theory, patience, detail
        self.sampler = Sampler(theory)
        self.stages: dict[Layout, Stage] = {}
        self.answers: dict[str, bool | None] = {}
        self.settled: dict[Obligation, Settled] = {}
        self.obstacle, self.relaxed_sums = "", False  # why the last attempt failed, and whether sums may be why

    # The numbers of actions

    def sizes(self, start: int = 2) -> Iterator[int]:
        """Those that the assumptions on n alone allow."""
        fixed = self.theory.rule.actions
        on_size = [(rule, a) for rule in self.theory.rules for a in rule.assumptions if rule.reads(a) <= {"n"}]
        for size in [fixed] * (fixed >= start) if fixed else range(start, limits.ACTIONS + 1):
            try:
                if all(rule.code(assumption)({"n": size}, Exact(size)) for rule, assumption in on_size):
                    yield size
            except (Undefined, Unsure):
                continue

    @cached_property
    def setting(self) -> Point | None:
        """A point that the assumptions allow, without which every claim would hold vacuously."""
        for size in itertools.islice(self.sizes(), SMALL_SIZES):
            if (point := self.sampler.first_setting(size) or self._solved_setting(size)) is not None:
                return point
        found = self._settle(NOTHING_IN_SCOPE, ())
        if found.proved:
            raise Contradiction("the assumptions contradict each other, so no claim would cover anything", "assume")
        return found.probe and self._admitted(found.probe)

    def _solved_setting(self, size: int) -> Point | None:
        try:
            self._attempt(NOTHING_IN_SCOPE, layouts.unrolled(self.theory, NOTHING_IN_SCOPE, size), refuting=True)
        except _Fails as failure:
            return self._admitted(failure.probe)
        return None

    def _admitted(self, probe: Probe) -> Point:
        point = self.sampler.tidied(NOTHING_IN_SCOPE, probe).point
        self.sampler.admit(point)
        return point

    # Strategy

    def settle(self, obligation: Obligation, routes: Sequence[Route] = ()) -> Settled:
        if obligation not in self.settled:
            self.settled[obligation] = self._settle(obligation, routes)
        return self.settled[obligation]

    def prove(self, *route: Obligation | Step) -> tuple[Step, ...] | None:
        """The steps of a proof for every n in scope. Looks for no counterexample beyond the smallest."""
        fixed = self.theory.rule.actions
        for part in route:
            if isinstance(part, Obligation) and self.sample(part, 1, 12):
                return None
        steps = self._by_routes(None, [route], fixed or 2, fixed)
        if steps is None and fixed and fixed <= SMALL_SIZES + 1:
            found = [
                self._unrolled(part, fixed, refuting=False) if isinstance(part, Obligation) else (part,)
                for part in route
            ]
            return None if None in found else tuple(step for part in found for step in part or ())
        return steps

    def _settle(self, obligation: Obligation, routes: Sequence[Route]) -> Settled:
        self.obstacle = ""
        try:
            return self._search(obligation, routes)
        except _Fails as failure:
            return Settled(probe=self.sampler.tidied(obligation, failure.probe))

    def _search(self, obligation: Obligation, routes: Sequence[Route]) -> Settled:
        fixed = self.theory.rule.actions
        if fixed and obligation.concrete and (fixed <= 2 or self.theory.labels[0] >= fixed):
            routes = ()
        if obligation.concrete and self.theory.variables:
            self._raise_sample(obligation, 2, 16)
        if (steps := self._by_routes(obligation, routes, fixed or 2, fixed)) is not None:
            return Settled(steps)
        small = list(itertools.islice(self.sizes(), SMALL_SIZES))
        if self.theory.variables or not obligation.concrete:
            self._raise_sample(obligation, SMALL_SIZES, 240)
        steps, proved = (), []
        for size in small:
            found = None if fixed else self._by_routes(obligation, routes, size, size)
            if (found := found or self._unrolled(obligation, size)) is None:
                break
            steps, proved = (
                steps + tuple(replace(step, sizes="" if fixed else f"n = {size}") for step in found),
                [*proved, size],
            )
        if fixed:
            return Settled(steps) if proved else Settled(obstacle=self.obstacle or "the solver gave up")
        return self._larger(obligation, routes, steps, proved, complete=len(proved) == len(small))

    def _larger(
        self,
        obligation: Obligation,
        routes: Sequence[Route],
        steps: tuple[Step, ...],
        proved: list[int],
        complete: bool,
    ) -> Settled:
        """Past the small n: one proof for all the rest, or else the first n at which the general proof fails."""
        start = proved[-1] + 1 if proved else 2
        while complete:
            if (rest := self._by_routes(obligation, routes, start, None)) is not None:
                return Settled(steps + tuple(replace(step, sizes=f"n ≥ {start}") for step in rest))
            size = next(self.sizes(start), None)
            if (
                not size
                or next(self.sizes(layouts.MAX_UNROLLED + 1), None)
                or not (found := self._unrolled(obligation, size))
            ):
                break
            steps, proved, start = (
                steps + tuple(replace(step, sizes=f"n = {size}") for step in found),
                [*proved, size],
                size + 1,
            )
        obstacle, good, stride, growing = self.obstacle, start - 1, 1, True
        while complete and stride and good < limits.ACTIONS:
            if self._by_routes(obligation, routes, good + 1, end := min(good + stride, limits.ACTIONS)) is None:
                stride, growing = stride // 2, False
            else:
                good, stride = end, stride * 2 if growing else stride
        proved += itertools.takewhile(lambda size: size <= good, self.sizes(start))
        first = max(good + 1, start + (not complete))
        for size in dict.fromkeys(
            next(self.sizes(at), None) for at in (first, first + 1, 2 * first, 10 * first, 50 * first)
        ):
            if size and (size <= 300 or size <= first + 1):
                self._raise_sample(obligation, 1, 240, size)
                if size <= first + 1 or size > layouts.MAX_UNROLLED:
                    self._attempt(obligation, list(layouts.unrolled(self.theory, obligation, size))[:1], True, 1 / 4)
        settled = f"; it holds for n = {ranges_text(tuple(proved))}" if proved else ""
        return Settled(sizes=tuple(proved), obstacle=(obstacle or "no proof for every n was found") + settled)

    def _by_routes(
        self, obligation: Obligation | None, routes: Sequence[Route], least: int, most: int | None
    ) -> tuple[Step, ...] | None:
        direct = [[obligation]] * bool(obligation and not obligation.concrete)
        for route in [*routes, *direct] if obligation and obligation.costly else [*direct, *routes]:
            steps: list[Step] = []
            for part in route:
                assert part is not None
                if isinstance(part, Step):
                    steps.append(part)
                elif (known := self.settled.get(part)) and (
                    known.proved or (known.probe and least <= known.probe.point.size <= (most or limits.ACTIONS))
                ):
                    if not known.proved:
                        break
                    steps += known.steps
                elif (step := self._general(part, least, most, part is obligation)) is None:
                    break
                else:
                    steps.append(step)
            else:
                return tuple(steps)
        return None

    def _general(self, obligation: Obligation, least: int, most: int | None, refuting: bool) -> Step | None:
        covering = list(layouts.covering(self.theory, obligation, least, most))
        step = self._attempt(obligation, covering, refuting)
        if step is None and self.relaxed_sums:
            return self._attempt(
                obligation, [replace(layout, thorough=not layout.is_exact) for layout in covering], refuting
            )
        return step

    def _unrolled(self, obligation: Obligation, size: int, refuting: bool = True) -> tuple[Step, ...] | None:
        for layout in layouts.unrolled(self.theory, obligation, size):
            if (step := self._attempt(obligation, [layout], refuting)) is not None and layout.distinct is None:
                return (step,)
        return None

    def sample(self, obligation: Obligation, count: int, tries: int, start: int = 2) -> Probe | None:
        for size in itertools.islice(self.sizes(start), count):
            if (probe := self.sampler.search(obligation, size, max(2, tries * 2 // size))) is not None:
                return probe
        return None

    def _raise_sample(self, obligation: Obligation, count: int, tries: int, start: int = 2) -> None:
        if (probe := self.sample(obligation, count, tries, start)) is not None:
            raise _Fails(probe)

    # One attempt

    def in_stage(self, layout: Layout, seconds: float, work: Callable[[Stage], T]) -> T:
        """Does some work in a world, starting again in a larger ring if need be. May raise `OutOfTime` or `Unsure`."""
        capacity, deadline = 24, time.monotonic() + seconds
        while True:
            if layout not in self.stages:
                self.stages[layout] = Stage(self.theory, layout, capacity, self.answers)
            stage = self.stages[layout]
            stage.world.deadline = deadline
            try:
                return work(stage)
            except RingFull:
                capacity = 2 * len(self.stages.pop(layout).world.ring.variables)

    def _attempt(
        self, obligation: Obligation, worlds: Iterable[Layout], refuting: bool, share: float = 1
    ) -> Step | None:
        """With `refuting`, a point where the obligation fails is raised."""
        recorder, deadline = Recorder(obligation, self.detail), time.monotonic() + self.patience * share
        self.relaxed_sums, sampled = False, not refuting

        def sample_once() -> None:
            nonlocal sampled
            if not sampled and next(self.sizes(), 0) <= layouts.MAX_UNROLLED:
                sampled = True
                self._raise_sample(obligation, 2, 24)

        def all_branches(stage: Stage) -> bool:
            world, calls = stage.world, stage.world.solver_calls
            world.watcher = recorder.export if self.detail >= Detail.QUERIES else None

            def at_end(held: bool | None, scope: Scope) -> bool:
                if not held or (recorder.count == 24 and world.knowledge.frames[0].decisions):
                    sample_once()
                if not held and not self._impossible(stage, obligation, scope, refuting):
                    return False
                recorder.solver = recorder.solver or not held or world.solver_calls > calls
                recorder.branch_ended(stage, scope, bool(held))
                return True

            return all(stage.run(obligation, at_end))

        try:
            for layout in worlds:
                # Plain arithmetic on a large matrix is slow but sure.
                extra = self.patience * 10 * (not self.theory.variables and layout.labels > layouts.MAX_UNROLLED)
                if not self.in_stage(layout, deadline + extra - time.monotonic(), all_branches):
                    return None
        except OutOfTime:
            self.obstacle = "it has too many branches for the time allowed"
            sample_once()
            return None
        except Unsure as error:
            self.obstacle = str(error)
            return None
        return recorder.step()

    def _impossible(self, stage: Stage, obligation: Obligation, scope: Scope, refuting: bool) -> bool:
        """Whether a branch on which the claim did not hold cannot be taken."""
        world = stage.world
        world.refinements = []
        answer = feasible.whole_branch(world)
        if answer.possible is False:
            return True
        self.relaxed_sums = any(atom.kind == "sum" for atom in world.ring.atoms)
        if answer.possible and refuting:
            probe = self._probe(stage, obligation, scope, answer.model)
            if probe and self.sampler.within_range(obligation, probe) and self.sampler.fails(obligation, probe):
                raise _Fails(probe)
        if answer.possible is None:
            self.obstacle, self.relaxed_sums = "the solver gave up", False
        elif any(atom.kind in ("exp", "log") for atom in world.ring.atoms):
            self.obstacle = "the known facts about exp and log do not settle it"
        else:
            self.obstacle = "the known facts about sums over the actions do not settle it"
        self.obstacle = scope.get("trouble", self.obstacle)
        return False

    def _probe(self, stage: Stage, obligation: Obligation, scope: Scope, model: Mapping[str, Number]) -> Probe | None:
        """The point that a model suggests. Unless the world is exact it is only a guess."""
        world, theory = stage.world, self.theory
        try:
            size = next(self.sizes(int(approximate(world.value(world.size, model)).ceil())), None)
            if size is None or (not world.layout.is_exact and not theory.rule.actions and not theory.is_local):
                return None
            variables = {
                name: stage.entries(name, size, model) if each else world.value(stage.variables[name], model)
                for name, each in theory.variables.items()
            }
            variables |= {name: Table(0) for name in theory.functions}
            variables |= {"p": stage.entries("p", size, model)} if theory.samples and "p" in obligation.reads else {}
            bound = {name: stage.label(scope[name]) for name in obligation.actions.split()}
            bound |= {name: world.value(scope[name], model) for name in obligation.variables if name not in bound}
            means = stage.entries("#mean", size, model) if "pi" in obligation.reads else ()
            ends = [world.value(scope[end], model) for end in ("lo", "hi")]
            arms = (
                lottery(ends[0], ends[1], mean) if theory.rule.environments == "binary" else sure(mean)
                for mean in means
            )
            return Probe(Point(size, variables, tuple(arms)), bound)
        except (ZeroDivisionError, Unsure):
            return None
