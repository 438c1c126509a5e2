"""Moves a point towards the failure of an inequality, one variable at a time. It finds what lies in a far corner."""

from __future__ import annotations

from collections.abc import Callable, Iterator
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
ENTRIES = 4  # of a vector, that are moved singly
STEPS = 250  # points that are worked out, each counted once more for every so many actions:
ACTIONS_PER_STEP = 300
GROWTH = 8  # of the number of actions, in one step


def descend(sampler: Sampler, obligation: Obligation, probe: Probe, may_grow: bool) -> Probe | None:
    """A point at which the obligation fails, with the probe's own actions; and perhaps with more actions in all."""
    margin = sampler.margin(obligation, probe)
    if margin is None:
        return None
    # A payoff at one end can switch the rest of the rule off, so payoffs move only when nothing else helps.
    stages = [list(_of_the_setting(sampler, obligation, probe, may_grow)), list(_of_the_payoffs(sampler, obligation))]
    steps, stage = STEPS, 0
    while stage < len(stages) and margin > 0:
        before = margin
        for move in stages[stage]:
            if steps <= 0 or margin <= 0:
                break
            candidate = move(probe)
            if candidate is None:
                continue
            steps -= 1 + candidate.point.size // ACTIONS_PER_STEP
            found = sampler.margin(obligation, candidate)
            if found is not None and found < margin and sampler.within_range(obligation, candidate):
                probe, margin = candidate, found
        has_progressed = margin < PROGRESS * before
        stage = 0 if has_progressed else stage + 1
    return probe if sampler.fails(obligation, probe) else None


Move = Callable[[Probe], Probe | None]


def _of_the_payoffs(sampler: Sampler, obligation: Obligation) -> Iterator[Move]:
    for name in obligation.payoffs.split():
        yield from (partial(_payoff_at, sampler, name, end) for end in ("lo", "hi"))


def _of_the_setting(sampler: Sampler, obligation: Obligation, probe: Probe, may_grow: bool) -> Iterator[Move]:
    for name, each in sampler.subject.variables.items():
        places = range(min(probe.point.size, ENTRIES)) if each else ()
        if name == sampler.subject.rule.shares:
            for place, factor in product(places, (TINY, 1 / TINY)):
                yield partial(_share_scaled, name, place, factor)
            continue
        parts = [slice(None)]  # the whole of it
        if each:
            parts += [slice(place, place + 1) for place in places]  # single entries
            parts.append(slice(1, None))  # all but the first
        for change, part in product(CHANGES, parts):
            yield partial(_changed, name, part, change)
    if may_grow:
        yield partial(_with_more_actions, sampler, obligation)


# To each usual end of a range, and towards it in case that end is open.
CHANGES: tuple[Callable[[Number], Number], ...] = (
    lambda value: 0,
    lambda value: 1,
    lambda value: value * TINY,
    lambda value: 1 - (1 - value) * TINY,
)


def _payoff_at(sampler: Sampler, name: str, end: str, probe: Probe) -> Probe | None:
    prepared = sampler.scope(probe.point)
    return None if prepared is None else probe.with_bound({name: prepared.scope[end]})


def _changed(name: str, part: slice, change: Callable[[Number], Number], probe: Probe) -> Probe:
    """The probe with a change to some entries of a vector, or to a single number."""
    value = probe.point.variables[name]
    if not isinstance(value, tuple):
        return probe.with_value(name, change(value))
    entries = list(value)
    entries[part] = map(change, entries[part])
    return probe.with_value(name, tuple(entries))


def _share_scaled(name: str, place: int, factor: Number, probe: Probe) -> Probe:
    weights = [share * factor if k == place else share for k, share in enumerate(probe.point.variables[name])]
    whole = total(weights)
    return probe.with_value(name, tuple(quotient(weight, whole) for weight in weights))


def _with_more_actions(sampler: Sampler, obligation: Obligation, probe: Probe) -> Probe | None:
    return resized(sampler, obligation, probe, min(probe.point.size * GROWTH, input_limits.ACTIONS))
