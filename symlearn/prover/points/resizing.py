"""A failure among many actions: found from a solver's guess, and then moved to as few actions as it allows."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from symlearn import input_limits
from symlearn.core.reals import Number, quotient, total
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.sampling import Probe, Sampler


def near(sampler: Sampler, obligation: Obligation, guess: Probe) -> Probe | None:
    """The guess says little of the actions that it does not name, so they are also tried at 0, at 1, and in number."""
    sizes = dict.fromkeys(min(guess.point.size * times, input_limits.ACTIONS) for times in (1, 4))
    candidates = (resized(sampler, obligation, guess, size, fill) for size in sizes for fill in (None, 0, 1))
    return next(_failing(sampler, obligation, candidates), None)


def with_fewer_actions(sampler: Sampler, obligation: Obligation, probe: Probe, passed: int) -> Probe:
    """By halving, between an n at which the obligation holds and that of the probe."""
    while probe.point.size - passed > 1:
        middle = (passed + probe.point.size) // 2
        smaller = next(_failing(sampler, obligation, iter([resized(sampler, obligation, probe, middle)])), None)
        if smaller is None:
            passed = middle
        else:
            probe = smaller
    return probe


def _failing(sampler: Sampler, obligation: Obligation, candidates: Iterator[Probe | None]) -> Iterator[Probe]:
    for probe in filter(None, candidates):
        if sampler.within_range(obligation, probe) and sampler.fails(obligation, probe):
            yield probe


def resized(sampler: Sampler, obligation: Obligation, probe: Probe, size: int, fill: int | None = None) -> Probe | None:
    """The first actions stay as they are, up to the last that the probe names. The rest are all like the last."""
    subject = sampler.subject
    kept = max([subject.labels[0], *(probe[action] for action in obligation.actions.split())])
    if size <= kept or probe.point.size <= kept:
        return None

    def spread(values: tuple[Number, ...], other: Number) -> tuple[Number, ...]:
        return (*values[:kept], *itertools.repeat(other, size - kept))

    variables = dict(probe.point.variables)
    for name, values in variables.items():
        if name == subject.rule.shares:
            variables[name] = spread(values, quotient(1 - total(values[:kept]), size - kept))
        elif isinstance(values, tuple):
            variables[name] = spread(values, values[-1] if fill is None else fill)
    bandit = spread(probe.point.bandit, probe.point.bandit[-1]) if probe.point.bandit else ()
    return Probe(replace(probe.point, size=size, variables=variables, bandit=bandit), probe.bound)
