"""A failure among many actions: found from a solver's guess, and then moved to as few actions as it allows."""

from __future__ import annotations

import itertools
from dataclasses import replace

from symlearn import input_limits
from symlearn.core.reals import Number, quotient, total
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import Sampler


def near(sampler: Sampler, obligation: Obligation, guess: Probe) -> Probe | None:
    """A failure at a guess, or near it.

    The guess says little of the actions that it does not name, so their entries are also tried at 0 and at 1, and
    the whole with four times as many actions.
    """
    sizes = dict.fromkeys(min(guess.point.size * times, input_limits.ACTIONS) for times in (1, 4))
    for size, fill in itertools.product(sizes, (None, 0, 1)):
        probe = resized(sampler, obligation, guess, size, fill)
        if probe is not None and sampler.is_failure(obligation, probe):
            return probe
    return None


def with_fewer_actions(sampler: Sampler, obligation: Obligation, probe: Probe, passed: int) -> Probe:
    """The failure with fewer actions, by bisection between the probe's n and `passed`, an n with no known failure."""
    while probe.point.size - passed > 1:
        middle = (passed + probe.point.size) // 2
        smaller = resized(sampler, obligation, probe, middle)
        if smaller is not None and sampler.is_failure(obligation, smaller):
            probe = smaller
        else:
            passed = middle
    return probe


def resized(sampler: Sampler, obligation: Obligation, probe: Probe, size: int, fill: int | None = None) -> Probe | None:
    """The probe with another number of actions.

    The first actions stay as they are, up to the last that is named. The rest are all like the last, or have the
    value `fill` in each vector but the shares. They divide what is left of the shares evenly. So with action 1 named,
    σ = (1/2, 1/3, 1/6) becomes (1/2, 1/8, 1/8, 1/8, 1/8) at n = 5. None if either size leaves no action unnamed.
    """
    subject = sampler.subject
    kept = max([subject.labels.largest, *(probe[action] for action in obligation.actions.split())])
    if size <= kept or probe.point.size <= kept:
        return None

    def spread(values: tuple[Number, ...], other: Number) -> tuple[Number, ...]:
        return (*values[:kept], *itertools.repeat(other, size - kept))

    variables = dict(probe.point.variables)
    for name, values in variables.items():
        if name in subject.rule.distributions:
            variables[name] = spread(values, quotient(1 - total(values[:kept]), size - kept))
        elif isinstance(values, tuple):
            variables[name] = spread(values, values[-1] if fill is None else fill)
    bandit = spread(probe.point.bandit, probe.point.bandit[-1]) if probe.point.bandit else ()
    return Probe(replace(probe.point, size=size, variables=variables, bandit=bandit), probe.bound)
