"""Moves a point towards the failure of an inequality, one variable at a time. It finds what lies in a far corner."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from flint import fmpq

from symlearn import input_limits
from symlearn.core.reals import Number, quotient, total
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.resizing import resized
from symlearn.prover.points.sampling import Probe, Sampler

TINY = fmpq(1, 10**6)
ENTRIES = 4  # of a vector, that are moved singly
STEPS = 150  # points that are worked out, each counted once more for every so many actions:
ACTIONS_PER_STEP = 100
GROWTH = 8  # of the number of actions, in one step


def descend(sampler: Sampler, obligation: Obligation, probe: Probe, may_grow: bool) -> Probe | None:
    """A point at which the obligation fails, with the probe's own actions; and perhaps with more actions in all."""
    margin, steps = sampler.margin(obligation, probe), STEPS
    while margin is not None and margin > 0 and steps > 0:
        before = margin
        for move in _moves(sampler, obligation, probe, may_grow):
            candidate = move(probe)
            if candidate is None or steps <= 0:
                continue
            steps -= 1 + candidate.point.size // ACTIONS_PER_STEP
            found = sampler.margin(obligation, candidate)
            if found is not None and found < margin and sampler.within_range(obligation, candidate):
                probe, margin = candidate, found
            if margin <= 0:
                break
        if margin == before:
            break
    is_failure = margin is not None and sampler.fails(obligation, probe)
    return probe if is_failure else None


Move = Callable[[Probe], Probe | None]


def _moves(sampler: Sampler, obligation: Obligation, probe: Probe, may_grow: bool) -> Iterator[Move]:
    for name in obligation.payoffs.split():
        yield from (partial(_payoff_at, sampler, name, end) for end in ("lo", "hi"))
    for name, each in sampler.subject.variables.items():
        places = range(min(probe.point.size, ENTRIES)) if each else ()
        if name == sampler.subject.rule.shares:
            yield from (partial(_share_scaled, name, place, factor) for place in places for factor in (TINY, 1 / TINY))
            continue
        for change in CHANGES:
            yield from (partial(_changed, name, place, change) for place in (None, *places))
    if may_grow:
        yield partial(_with_more_actions, sampler, obligation)


# To each usual end of a range, and towards it in case that end is open.
CHANGES: tuple[Callable[[Number], Number], ...] = (
    lambda value: 0,
    lambda value: 1,
    lambda value: value * TINY,
    lambda value: 1 - (1 - value) * TINY,
)


def _with(probe: Probe, name: str, value: object) -> Probe:
    return Probe(replace(probe.point, variables={**probe.point.variables, name: value}), probe.bound)


def _payoff_at(sampler: Sampler, name: str, end: str, probe: Probe) -> Probe | None:
    prepared = sampler.scope(probe.point)
    return prepared and Probe(probe.point, {**probe.bound, name: prepared[0][end]})


def _changed(name: str, place: int | None, change: Callable[[Number], Number], probe: Probe) -> Probe:
    """One entry of a vector, or with no place the whole variable."""
    value = probe.point.variables[name]
    if not isinstance(value, tuple):
        return _with(probe, name, change(value))
    return _with(probe, name, tuple(change(entry) if place in (None, k) else entry for k, entry in enumerate(value)))


def _share_scaled(name: str, place: int, factor: Number, probe: Probe) -> Probe:
    weights = [share * factor if k == place else share for k, share in enumerate(probe.point.variables[name])]
    whole = total(weights)
    return _with(probe, name, tuple(quotient(weight, whole) for weight in weights))


def _with_more_actions(sampler: Sampler, obligation: Obligation, probe: Probe) -> Probe | None:
    return resized(sampler, obligation, probe, min(probe.point.size * GROWTH, input_limits.ACTIONS))
