"""From a point where an obligation about a group fails to the cases that may refute the property."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from flint import fmpq

from symlearn.checks import bandits
from symlearn.core.point import Point, sure
from symlearn.core.reals import Number
from symlearn.prover.points.probes import Probe
from symlearn.prover.subject import Subject


def _seen(subject: Subject, probe: Probe, group: Sequence[str]) -> list[tuple[int, Number | None]]:
    """Each member's action, and her payoff if the obligation has a variable for it."""
    return [(probe[action], probe.bound.get(x)) for action, x in zip(group, subject.observes.payoffs, strict=False)]


def _as_population(probe: Probe, group: Sequence[str]) -> Point:
    """The probe's point, with the group as the whole population."""
    return replace(probe.point, population=tuple(sorted(probe[action] for action in group)))


def observed(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The one observation at which the obligation failed."""
    yield replace(probe.point, bandit=(), observation=tuple(_seen(subject, probe, subject.observes.actions)))


def as_sampled(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The group at which the obligation failed, in the probe's own bandit."""
    yield _as_population(probe, subject.observes.actions)


def with_the_pair_apart(subject: Subject, probe: Probe) -> Iterator[Point]:
    """That case, and then one in which the first two members play new actions that pay the ends of the range.

    This is for a failure of the rate between those two, which costs nothing unless their means differ.
    """
    yield from as_sampled(subject, probe)
    point, size = probe.point, probe.point.size
    if subject.rule.actions or any(isinstance(value, tuple) for value in point.variables.values()):
        return  # there is no room for new actions, or no value for them
    wider = replace(point, size=size + 2, bandit=(*point.bandit, *map(sure, bandits.ends(subject, point))))
    apart = dict(zip(subject.observes.actions, (size + 1, size + 2), strict=False))
    yield from as_sampled(subject, Probe(wider, {**probe.bound, **apart}))


def in_group(group: Sequence[str]) -> Callable[[Subject, Probe], Iterator[Point]]:
    """Sure payoffs where the obligation failed; then equal means with a net flow, tilted against that flow.

    `group` has the letter of each member's action, so in "ijj" two members play alike.
    """

    def cases(subject: Subject, probe: Probe) -> Iterator[Point]:
        point = _as_population(probe, group)
        low, high = bandits.ends(subject, point)
        given = [(action, payoff) for action, payoff in _seen(subject, probe, group) if payoff is not None]
        payoffs = bandits.by_action(_seen(subject, probe, group))
        arms = {action: sure(x) for action, x in given}
        for end in (low, high):
            yield bandits.with_arms(point, arms, sure(end))
            opposite = sure(low + high - end)
            for action in payoffs:
                yield bandits.with_arms(point, {**arms, action: opposite}, sure(end))
        if subject.observes.peers > 2 and not subject.environments.riskless:
            yield from _with_their_payoffs(point, payoffs, low, high)
        if not subject.environments.riskless:
            for level in bandits.level_bandits(subject, point, payoffs):
                yield from bandits.tilted(subject, level)

    return cases


def _with_their_payoffs(point: Point, payoffs: dict[int, list[Number]], low: Number, high: Number) -> Iterator[Point]:
    """Each action pays what its members were paid. One of them may lean to an end of the range."""
    arms = {action: bandits.evenly(own or [low, high]) for action, own in payoffs.items()}
    yield bandits.with_arms(point, arms, sure(low))
    for action, end in itertools.product(arms, (low, high)):
        leaning = bandits.blend(arms[action], sure(end), fmpq(1, 2))
        yield bandits.with_arms(point, {**arms, action: leaning}, sure(low))
