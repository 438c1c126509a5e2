"""Moves a point towards the failure of an inequality, one variable at a time. It finds what lies in a far corner.

The *margin* of an inequality is its greater side less its lesser one, so the inequality fails below 0. A *move* sends
one variable to an end of its range, or very near it. Each move is tried in turn, and kept if it lowers the margin.

Take the claim σ₁ ≥ a / 1000. At σ = (1/2, 1/2) and a = 1/2 its margin is nearly 1/2, and few random points do much
better. The move that makes σ₁ a million times smaller takes it below 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

from flint import fmpq

from symlearn import input_limits
from symlearn.core.reals import Number, quotient, total
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.draws import TINY
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.resizing import resized
from symlearn.prover.points.sampling import Sampler

PROGRESS = fmpq(99, 100)  # a pass over the moves counts if it shrinks the margin to this part
ENTRIES = 4  # how many of a vector's first entries are moved singly
STEPS = 250  # how many points one descent may work out
ACTIONS_PER_STEP = 300  # a point counts once more for every so many actions
GROWTH = 8  # of the number of actions, in one move

Move = Callable[[Probe], Probe | None]  # None where the move cannot be made
Change = Callable[[Number], Number]

# To each usual end of a range, and towards it in case that end is open.
CHANGES: tuple[Change, ...] = (
    lambda value: 0,
    lambda value: 1,
    lambda value: value * TINY,
    lambda value: 1 - (1 - value) * TINY,
)


def descend(sampler: Sampler, obligation: Obligation, start: Probe, may_grow: bool) -> Probe | None:
    """A probe at which the obligation fails, with the same actions as the start. With `may_grow`, n may be larger."""
    margin = sampler.margin(obligation, start)
    if margin is None:
        return None
    descent = _Descent(sampler, obligation, start, margin)
    setting_moves = list(_of_the_setting(sampler, obligation, start, may_grow))
    payoff_moves = list(_of_the_payoffs(sampler, obligation))
    while descent.margin > 0:
        # A payoff at one end can switch the rest of the rule off, so payoffs move only when nothing else helps.
        has_progressed = descent.try_each(setting_moves) or descent.try_each(payoff_moves)
        if not has_progressed:
            break
    return descent.probe if sampler.fails(obligation, descent.probe) else None


@dataclass
class _Descent:
    """The probe with the lowest margin so far."""

    sampler: Sampler
    obligation: Obligation
    probe: Probe
    margin: Number
    steps_left: int = STEPS

    def try_each(self, moves: list[Move]) -> bool:
        """Makes one pass over the moves, and says whether that lowered the margin enough to go on."""
        before = self.margin
        for move in moves:
            if self.steps_left <= 0 or self.margin <= 0:
                break
            candidate = move(self.probe)
            if candidate is not None:
                self._keep_if_lower(candidate)
        return self.margin < PROGRESS * before

    def _keep_if_lower(self, candidate: Probe) -> None:
        self.steps_left -= 1 + candidate.point.size // ACTIONS_PER_STEP
        margin = self.sampler.margin(self.obligation, candidate)
        if margin is not None and margin < self.margin and self.sampler.within_range(self.obligation, candidate):
            self.probe, self.margin = candidate, margin


def _of_the_payoffs(sampler: Sampler, obligation: Obligation) -> Iterator[Move]:
    for name in obligation.payoffs.split():
        yield from (partial(_payoff_at, sampler, name, end) for end in ("lo", "hi"))


def _of_the_setting(sampler: Sampler, obligation: Obligation, probe: Probe, may_grow: bool) -> Iterator[Move]:
    places = range(min(probe.point.size, ENTRIES))
    for name, per_action in sampler.subject.variables.items():
        if name == sampler.subject.rule.shares:
            for place, factor in product(places, (TINY, 1 / TINY)):
                yield partial(_share_scaled, name, place, factor)
            continue
        parts = [slice(None)]  # the whole of it
        if per_action:
            parts += [slice(place, place + 1) for place in places]  # single entries
            parts.append(slice(1, None))  # all but the first
        for change, part in product(CHANGES, parts):
            yield partial(_changed, name, part, change)
    if may_grow:
        yield partial(_with_more_actions, sampler, obligation)


def _payoff_at(sampler: Sampler, name: str, end: str, probe: Probe) -> Probe | None:
    prepared = sampler.scope(probe.point)
    return None if prepared is None else probe.with_bound({name: prepared.scope[end]})


def _changed(name: str, part: slice, change: Change, probe: Probe) -> Probe:
    """The probe with a change to some entries of a vector, or to a single number."""
    value = probe.point.variables[name]
    if not isinstance(value, tuple):
        return probe.with_value(name, change(value))
    entries = list(value)
    entries[part] = map(change, entries[part])
    return probe.with_value(name, tuple(entries))


def _share_scaled(name: str, place: int, factor: Number, probe: Probe) -> Probe:
    """The probe with one share multiplied by a factor, and then all of them scaled to sum to 1."""
    weights = [share * factor if k == place else share for k, share in enumerate(probe.point.variables[name])]
    whole = total(weights)
    return probe.with_value(name, tuple(quotient(weight, whole) for weight in weights))


def _with_more_actions(sampler: Sampler, obligation: Obligation, probe: Probe) -> Probe | None:
    return resized(sampler, obligation, probe, min(probe.point.size * GROWTH, input_limits.ACTIONS))
