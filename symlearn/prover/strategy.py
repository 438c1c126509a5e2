"""Settles an obligation: for every n at once if it can, otherwise for as many n as it can, or finds where it fails."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from symlearn import input_limits
from symlearn.core.point import Point
from symlearn.errors import InputError
from symlearn.prover.attempts import MAX_UNROLLED, Attempts, Fails
from symlearn.prover.ledger import Routes, Steps
from symlearn.prover.obligation import Obligation
from symlearn.prover.points import resizing
from symlearn.prover.points.sampling import Probe
from symlearn.prover.subject import Subject
from symlearn.records.scopes import ranges_text
from symlearn.records.steps import Detail, Step
from symlearn.search.cases.world import Style
from symlearn.search.parts import has_high_power, has_roots, has_total
from symlearn.search.tries import Depth, Plan

SMALL_SIZES = 4
MAX_GUESSES = 3
LAST_TRIES = 400  # points, before an obligation is left unknown
MAX_PATIENCE = 4**6
MAX_LABELS = 8  # of more, all but the first two are compared as numbers, unless every action has one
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


class Contradiction(InputError):
    """No point satisfies the assumptions."""


class Prover(Attempts):
    def __init__(self, subject: Subject, patience: float, detail: Detail = Detail.STEPS) -> None:
        super().__init__(subject, patience, detail)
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
            rule = self.subject.rule
            stated = [*(f"{word} = {value}" for word, value in rule.values.items()), *map(str, rule.assumptions)]
            is_short = 0 < sum(map(len, stated)) <= 200
            shown = "; ".join(stated) if is_short else "with the payoff range and every sigma[k] > 0"
            raise Contradiction(
                f"the assumptions contradict each other, so no claim would cover anything: {shown}", "assume"
            )
        return self._admitted(found.probe) if found.probe else None

    def _solved_setting(self, size: int) -> Point | None:
        try:
            self._unrolled(NOTHING_IN_SCOPE, size, NOTHING_IN_SCOPE)
        except Fails as failure:
            return self._admitted(self.sampler.tidied(NOTHING_IN_SCOPE, failure.probe))
        return None

    def _admitted(self, probe: Probe) -> Point:
        self.sampler.admit(probe.point)
        return probe.point

    def try_harder(self) -> bool:
        """Prepares to go over what is open with more patience, unless that can make no difference."""
        if not self.starved or self.patience >= MAX_PATIENCE:
            return False
        self.patience, self.starved = 4 * self.patience, False
        self.settled = {key: found for key, found in self.settled.items() if found.proved or found.probe}
        if self.setting is None:
            del self.setting
        return True

    def settle(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        if obligation not in self.settled:
            self.settled[obligation] = self._settled_by(self._search, obligation, routes)
        return self.settled[obligation]

    def glance(self, obligation: Obligation, routes: Routes = ()) -> Settled:
        """With little work, for an obligation that matters only if it fails."""
        found = self.settled.get(obligation) or self._settled_by(self._search_briefly, obligation, routes)
        if found.proved or found.probe:
            self.settled[obligation] = found
        return found

    def _settled_by(
        self, search: Callable[[Obligation, Routes], Settled], obligation: Obligation, routes: Routes
    ) -> Settled:
        self.obstacle = ""
        try:
            return search(obligation, routes)
        except Fails as failure:
            return Settled(probe=self.sampler.tidied(obligation, failure.probe))

    def prove(self, *route: Obligation | Step) -> Steps | None:
        """The steps of a proof for every n in scope, with no search for a counterexample beyond a first look."""
        obligations, fixed = [part for part in route if isinstance(part, Obligation)], self.subject.rule.actions
        if any(self.sample(part, 1, 8) for part in obligations):
            return None
        steps: list[Step] = []
        for part in route:
            is_proved = isinstance(part, Step) or self._general(part, fixed or 2, fixed, None)
            if not is_proved and isinstance(part, Obligation) and fixed and fixed <= SMALL_SIZES + 1:
                self._unrolled(part, fixed, None)
            if (found := (part,) if isinstance(part, Step) else self.ledger.steps(part)) is None:
                return None
            steps += found
        return tuple(steps)

    def _outcome(self, obligation: Obligation, routes: Routes) -> Settled:
        return Settled(self.ledger.steps(obligation, routes) or (), obstacle=self.obstacle or "the solver gave up")

    def _search_briefly(self, obligation: Obligation, routes: Routes) -> Settled:
        fixed = self.subject.rule.actions
        if not self._by_routes(obligation, routes, fixed or 2, fixed, 1 / 2, Depth.QUICK):
            self.refute_by_sample(obligation, SMALL_SIZES, 120)
        return self._outcome(obligation, routes)

    def _search(self, obligation: Obligation, routes: Routes) -> Settled:
        fixed, is_formula = self.subject.rule.actions, obligation.tree is not None
        # A point costs more with every action, and the general proof does not. Points are still tried if it fails.
        proof_first = bool(fixed and fixed > max(MAX_UNROLLED, self.subject.labels[0]) and self.subject.variables)
        if (not is_formula or obligation.concrete) and not proof_first:
            self.refute_by_sample(obligation, 2, 16)
        # With very few actions, naming them all is exact and seldom slow, so the general proof gets a short first try.
        hurried = bool(fixed and fixed <= SMALL_SIZES and not obligation.costly)
        is_literal = bool(fixed and (fixed <= 2 or self.subject.labels[0] >= fixed) and obligation.concrete)
        share, depth = (1 / 2, Depth.QUICK) if hurried else (1, Depth.THOROUGH)
        if not is_literal and self._by_routes(obligation, routes, fixed or 2, fixed, share, depth):
            return self._outcome(obligation, routes)
        if self.subject.variables or obligation.variables:
            self.refute_by_sample(obligation, SMALL_SIZES, 120)
        if not fixed:
            return self._size_by_size(obligation, routes)
        if not self._at_size(obligation, routes, fixed):
            self._by_routes(obligation, routes, fixed, fixed)
        return self._outcome(obligation, routes)

    def _size_by_size(self, obligation: Obligation, routes: Routes) -> Settled:
        """The small n one by one, and then one proof for all the rest, or a search among them."""
        proved: list[int] = []
        bounded = next(self.sizes(MAX_UNROLLED + 1), None) is None
        for size in itertools.islice(self.sizes(), None if bounded else SMALL_SIZES):
            start = max(proved, default=1) + 1
            is_next = start == size or self._by_routes(obligation, routes, start, size - 1)  # none is in scope
            if not (
                is_next and (self._by_routes(obligation, routes, size, size) or self._at_size(obligation, routes, size))
            ):
                return self._beyond(obligation, routes, proved, size + 1)
            proved.append(size)
        start = max(proved, default=1) + 1
        self.true_when_small.add(obligation)
        if self._by_routes(obligation, routes, start, None):
            return self._outcome(obligation, routes)
        obstacle = self.obstacle
        self._refute_among_many(obligation, routes, start)
        last = self._last_proved(obligation, routes, start)
        if last >= start and self._by_routes(obligation, routes, last + 1, None):
            return self._outcome(obligation, routes)
        self.obstacle = obstacle
        return self._beyond(
            obligation, routes, [*proved, *itertools.takewhile(last.__ge__, self.sizes(start))], last + 1
        )

    def _refute_among_many(self, obligation: Obligation, routes: Routes, start: int) -> None:
        """Raises `Fails` if a guess leads to a failure: at the first n, where a proof for those before it is found."""
        probe = None
        for _ in range(MAX_GUESSES):
            guesses = self.large_guesses.pop(obligation, [])[-MAX_GUESSES:]
            smaller = [guess for guess in guesses if probe is None or guess.point.size < probe.point.size]
            found = next(filter(None, (resizing.near(self.sampler, obligation, guess) for guess in smaller)), None)
            if found is None:
                break
            found = resizing.with_fewer_actions(self.sampler, obligation, found, start - 1)
            if probe is None or found.point.size < probe.point.size:
                probe = found
            if probe.point.size <= start or self._by_routes(
                obligation, routes, start, probe.point.size - 1, 1 / 2, Depth.QUICK
            ):
                break
        if probe is not None:
            raise Fails(probe)

    def _last_proved(self, obligation: Obligation, routes: Routes, start: int) -> int:
        """How far from `start` the general proof reaches, by doubling and then halving."""
        good, stride, growing = start - 1, 1, True
        while stride and good < input_limits.ACTIONS:
            if self._by_routes(obligation, routes, good + 1, end := min(good + stride, input_limits.ACTIONS), 1 / 4):
                good, stride = end, stride * 2 if growing else stride
            else:
                stride, growing = stride // 2, False
        return good

    def _beyond(self, obligation: Obligation, routes: Routes, proved: list[int], first: int) -> Settled:
        """Looks for a failure where the proofs stop, and at a few larger n."""
        obstacle = self.obstacle or "no proof for every n was found"
        self.refute_by_sample(obligation, 2, int(LAST_TRIES * self.patience))
        starts = (first, first + 1, *(at for at in (2 * first, 10 * first, 50 * first) if at <= 300))
        for size in dict.fromkeys(filter(None, (next(self.sizes(at), None) for at in starts))):
            self.refute_by_sample(obligation, 1, 120, size)
            if size <= MAX_UNROLLED // 2:
                self._at_size(obligation, routes, size, 1 / 4)
            else:
                self._by_routes(obligation, routes, size, size, 1 / 4)
        settled = f"; it holds for n = {ranges_text(tuple(proved))}" if proved else ""
        return Settled(sizes=tuple(proved), obstacle=obstacle + settled)

    def _by_routes(
        self,
        obligation: Obligation,
        routes: Routes,
        least: int,
        most: int | None,
        share: float = 1,
        depth: Depth = Depth.THOROUGH,
    ) -> bool:
        """Whether for these n the obligation itself is proved, or every part of a route to it."""
        direct = [[obligation]] if obligation.tree and not obligation.concrete else []
        general = [route for route in routes if not callable(route)]
        ordered = [*general, *direct] if obligation.costly else [*direct, *general]
        # A route that is hard must not keep an easy one waiting.
        for each in dict.fromkeys([Depth.QUICK, depth] if len(ordered) > 1 else [depth]):
            for route in ordered:
                parts = [part for part in route if isinstance(part, Obligation)]
                if all(self._general(part, least, most, _target(part, obligation), share, each) for part in parts):
                    return True
        return False

    def _at_size(self, obligation: Obligation, routes: Routes, size: int, share: float = 1) -> bool:
        """With every action named."""
        for route in [[obligation], *(route(size) for route in routes if callable(route))]:
            parts = [part for part in route if isinstance(part, Obligation)]
            if parts and all(self._unrolled(part, size, _target(part, obligation), share) for part in parts):
                return True
        return False

    def _covered(self, obligation: Obligation, least: int, most: int | None) -> bool:
        entry = self.ledger.entry_at(obligation, least)
        return entry is not None and (entry.most is None or (most is not None and most <= entry.most))

    def _labels(self, obligation: Obligation) -> tuple[int, bool]:
        (first, alike), (second, also) = self.subject.labels, obligation.labels
        return max(first, second), alike and also

    def _general(
        self,
        obligation: Obligation,
        least: int,
        most: int | None,
        target: Obligation | None,
        share: float = 1,
        depth: Depth = Depth.THOROUGH,
    ) -> bool:
        if self._covered(obligation, least, most):
            return True
        known = self.settled.get(obligation)
        if known and known.probe and least <= known.probe.point.size <= (most or input_limits.ACTIONS):
            return False
        labels, alike = self._labels(obligation)
        if self._has_many_patterns(obligation, least, most):
            without_labels = Plan(bounds_are_likely=obligation.by_bounds, depth=Depth.COARSE)
            if self.attempt(obligation, least, most, without_labels, target, share / 2):
                return True
        if not alike and least == most and most <= SMALL_SIZES + 1:
            return self._unrolled(obligation, least, target, share, depth)
        if least == most and most <= labels:
            return self._unrolled(obligation, least, target, share, depth)
        labels = labels if labels <= MAX_LABELS else 2
        return self._in_some_style(obligation, least, most, labels, None, target, share, depth)

    def _has_many_patterns(self, obligation: Obligation, least: int, most: int | None) -> bool:
        """Labels multiply the patterns of actions, though many claims hold whichever branch a label leads to."""
        (labels, alike), count = self._labels(obligation), len(obligation.actions.split())
        if "labels" in obligation.reads:
            return False
        if not alike:
            return count > 0 and least == most and most <= SMALL_SIZES + 1
        if self.subject.observes.peers:
            return labels * count * self.subject.observes.peers > 3
        # Where a learning rule adds over the actions, its sums must tell the labelled ones apart.
        is_simple = obligation.by_bounds or obligation.is_equation
        return is_simple and labels * count > 4 and not has_total(self.ledger.statement(obligation, least, most).goal)

    def _unrolled(
        self,
        obligation: Obligation,
        size: int,
        target: Obligation | None,
        share: float = 1,
        depth: Depth = Depth.THOROUGH,
    ) -> bool:
        labels, alike = self._labels(obligation)
        labels = min(labels, size) if alike or size > MAX_UNROLLED else size
        if obligation.tree is None or (size > MAX_UNROLLED and labels < size):
            return False
        return self._covered(obligation, size, size) or self._in_some_style(
            obligation, size, size, labels, size, target, share, depth
        )

    def _in_some_style(
        self,
        obligation: Obligation,
        least: int,
        most: int | None,
        labels: int,
        size: int | None,
        target: Obligation | None,
        share: float,
        depth: Depth,
    ) -> bool:
        goal = self.ledger.statement(obligation, least, most).goal
        styles = [Style(updates_whole=True)] if obligation.updates_whole else []
        if has_high_power(goal):
            styles.append(Style(powers_by_exp=True))
        styles.append(Style())
        if obligation.is_equation and depth is Depth.THOROUGH and has_roots(goal):
            styles.append(Style(simplifies=True))
        plans = (Plan(labels, size, style, obligation.by_bounds, depth) for style in styles)
        return any(self.attempt(obligation, least, most, plan, target, share) for plan in plans)


def _target(part: Obligation, obligation: Obligation) -> Obligation | None:
    """Where a part of a route fails, the obligation is tried at that point, if the point says enough."""
    return obligation if part is obligation or not obligation.variables else None
