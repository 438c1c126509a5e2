"""One attempt at one obligation: in some symbolic worlds, or at some small exact points."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from symlearn import limits
from symlearn.core.claims import Table
from symlearn.core.exact import Exact
from symlearn.core.point import Point
from symlearn.core.reals import Number, Unsure, approximate
from symlearn.core.shrink import lottery, sure
from symlearn.language.interpreter import Scope, Undefined
from symlearn.prover import feasible, transcendental
from symlearn.prover.layouts import MAX_UNROLLED, Layout
from symlearn.prover.obligation import Obligation
from symlearn.prover.old_recorder import Recorder
from symlearn.prover.sampling import Probe, Sampler
from symlearn.prover.stage import Stage
from symlearn.prover.terms import RingFull
from symlearn.prover.theory import Theory
from symlearn.prover.world import OutOfTime
from symlearn.results import Detail, Step

T = TypeVar("T")
MANY_BRANCHES = 24  # by now a look for a counterexample is cheaper than going on


class Fails(Exception):
    """The obligation is false at this point, as exact evaluation has confirmed."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe


class Attempts:
    """`patience` is the time, in seconds, that one attempt may take."""

    def __init__(self, theory: Theory, patience: float, detail: Detail = Detail.STEPS) -> None:
        self.theory, self.patience, self.detail = theory, patience, detail
        self.sampler = Sampler(theory)
        self.stages: dict[Layout, Stage] = {}
        self.answers: dict[str, bool | None] = {}
        self.crowded = False
        self.until = math.inf  # no attempt runs past this
        self.obstacle, self.relaxed_sums = "", False  # why the last attempt failed, and whether sums may be why

    def sizes(self, start: int = 2) -> Iterator[int]:
        """Those that the assumptions on n alone may allow."""
        fixed = self.theory.rule.actions
        on_size = [(rule, a) for rule in self.theory.rules for a in rule.assumptions if rule.reads(a) <= {"n"}]
        for size in [fixed] * (fixed >= start) if fixed else range(start, limits.ACTIONS + 1):
            try:
                if all(rule.code(assumption)({"n": size}, Exact(size)) for rule, assumption in on_size):
                    yield size
            except Undefined:
                continue
            except Unsure:  # it may be in scope, so a proof must cover it
                yield size

    def _deadline(self, share: float) -> float:
        # With no unknowns the work is plain arithmetic, which on a large matrix is slow but sure.
        plain = not self.theory.variables and self.theory.labels[0] > MAX_UNROLLED
        return math.inf if plain else min(self.until, time.monotonic() + self.patience * share)

    def sample(self, obligation: Obligation, count: int, tries: int, start: int = 2) -> Probe | None:
        """Looks for a failure at the first few sizes from `start` on."""
        deadline = max(self._deadline(1 / 2), time.monotonic() + 0.1)
        for size in itertools.islice(self.sizes(start), count):
            if (
                probe := self.sampler.search(obligation, size, max(min(tries, 12), tries * 2 // size), deadline)
            ) is not None:
                return probe
        return None

    def refute_by_sample(self, obligation: Obligation, count: int, tries: int, start: int = 2) -> None:
        if (probe := self.sample(obligation, count, tries, start)) is not None:
            raise Fails(probe)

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

    def attempt(
        self,
        obligation: Obligation,
        worlds: Iterable[Layout],
        refuting: bool,
        share: float = 1,
        limit: float = math.inf,
    ) -> Step | None:
        """The step, if the obligation holds in all the worlds. With `refuting`, raises `Fails` where it can.

        It gives up, as `crowded`, at `limit` splits into two branches in one world.
        """
        recorder, deadline = Recorder(obligation, self.detail), self._deadline(share)
        self.relaxed_sums, sampled = False, not refuting or not (self.theory.variables or obligation.variables)

        self.crowded = False

        def sample_once() -> None:
            nonlocal sampled
            if not sampled:
                sampled = True
                self.refute_by_sample(obligation, 2, 24)

        def all_branches(stage: Stage) -> bool:
            world, calls = stage.world, stage.world.solver_calls
            world.splits_left = limit
            world.watcher = recorder.export if self.detail >= Detail.QUERIES else None

            def at_end(held: bool | None, scope: Scope) -> bool:
                busy = recorder.count == MANY_BRANCHES and world.knowledge.frames[0].decisions
                if not held or (busy and next(self.sizes(), 0) <= MAX_UNROLLED):
                    sample_once()
                if not held and not self._impossible(stage, obligation, scope, refuting):
                    return False
                recorder.solver = recorder.solver or not held or world.solver_calls > calls
                recorder.branch_ended(stage, scope, bool(held))
                return True

            try:
                return all(stage.run(obligation, at_end))
            finally:
                self.crowded, world.splits_left = world.splits_left < 0, math.inf

        try:
            if all(self.in_stage(layout, deadline - time.monotonic(), all_branches) for layout in worlds):
                return recorder.step()
        except OutOfTime:
            self.obstacle = "it has too many branches for the time allowed"
            sample_once()
        except Unsure as error:
            self.obstacle = str(error)
        return None

    def _impossible(self, stage: Stage, obligation: Obligation, scope: Scope, refuting: bool) -> bool:
        """Whether a branch on which the claim did not hold cannot be taken."""
        world = stage.world
        world.refinements = []
        answer = feasible.whole_branch(world)
        if answer.possible is False:
            return True
        self.relaxed_sums = any(atom.kind == "sum" for atom in world.ring.atoms)
        for model in (
            (answer.model, *transcendental.inverted(world, answer.model)) if answer.possible and refuting else ()
        ):
            probe = self._probe(stage, obligation, scope, model)
            if probe and self.sampler.within_range(obligation, probe) and self.sampler.fails(obligation, probe):
                raise Fails(probe)
        if answer.possible is None:
            self.obstacle, self.relaxed_sums = "the solver gave up", False
        elif any(atom.kind in ("exp", "log") for atom in world.ring.atoms):
            self.obstacle = "the known facts about exp and log do not settle it"
        elif any(atom.kind in ("mean", "apply") for atom in world.ring.atoms):
            self.obstacle = "the known facts about expectations and unknown functions do not settle it"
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
            variables |= {name: Table.arbitrary(0) for name in theory.functions}
            variables |= {"p": stage.entries("p", size, model)} if theory.samples and "p" in obligation.reads else {}
            bound = {name: stage.label(scope[name]) for name in obligation.actions.split()}
            bound |= {name: world.value(scope[name], model) for name in obligation.variables if name not in bound}
            means = stage.entries("#mean", size, model) if "pi" in obligation.reads else ()
            ends = [world.value(end, model) for end in world.ends]
            arms = (
                lottery(ends[0], ends[1], mean) if theory.rule.environments == "binary" else sure(mean)
                for mean in means
            )
            return Probe(Point(size, variables, tuple(arms)), bound)
        except (ZeroDivisionError, Unsure):
            return None
