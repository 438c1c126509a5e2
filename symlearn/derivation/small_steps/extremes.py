"""Finds points at which a first-order rule is invalid although its parameter is tiny, since something else is extreme.

A step of rate × β leaves the simplex where β is huge, however small the rate. A search for a proof takes seconds to
come upon such a point, and one of them rules out every bound on the parameter that it meets.
"""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flint import fmpq

from symlearn.core.definitions import Play
from symlearn.core.point import Point, sure
from symlearn.derivation.trial_points import NO_VALUE, TrialPoints, is_covered
from symlearn.prover.strategy import Prover

SMALL = fmpq(1, 10**5)  # the parameter, below every bound of the ladder
HUGE = fmpq(10**8)
EXTREMES = (HUGE, -HUGE, 1 / HUGE)


def invalid_points(prover: Prover, small: str) -> list[Point]:
    """Points in the rule's scope with an observation whose response is certainly no distribution."""
    trials = TrialPoints(prover, {small: SMALL})
    # A plain start has ties, which keep a softmax from 0. An uneven one has no zeros, by which a bound may divide.
    starts = [*itertools.islice(trials.starts(), 1), *(play.point for play in itertools.islice(trials.plays(), 1))]
    found = []
    for point in itertools.chain(*(_with_one_extreme(trials, start) for start in starts)):
        with suppress(*NO_VALUE):
            plays = _at_the_ends(Play(trials.rule, point)) if is_covered(trials.rule, point) else []
            found += [faulty for play in plays for faulty in itertools.islice(_faulty_observations(play), 1)]
    return found


def _faulty_observations(play: Play) -> Iterator[Point]:
    """The play's point with each observation that has a fault. Only a protocol keeps the bandit, for its means."""
    ((_, there),) = play.in_each_world  # the payoffs are sure
    bandit = there.point.bandit if play.model.observes.means else ()
    return (replace(there.point, bandit=bandit, observation=tuple(seen)) for seen, _ in play.faults())


def _with_one_extreme(trials: TrialPoints, start: Point) -> Iterator[Point]:
    """The start, and then that with each variable extreme in turn. Of a vector, just the first entry is."""
    size, variables = start.size, dict(start.variables)
    if trials.source.peers:
        variables.setdefault("p", (fmpq(1, size),) * size)
    yield Point(size, variables)
    for words in trials.turns():
        if words == [trials.rule.shares]:
            rest = ((1 - 1 / HUGE) / (size - 1),) * (size - 1)
            yield Point(size, variables | {trials.rule.shares: (1 / HUGE, *rest)})
            continue
        for extreme in EXTREMES:
            yield Point(size, variables | {word: _starting_with(extreme, variables[word]) for word in words})


def _starting_with(first: fmpq, value: Any) -> Any:
    return (first, *value[1:]) if isinstance(value, tuple) else first


def _at_the_ends(play: Play) -> Iterator[Play]:
    """The play with the first action at one end of the payoff range, and the others at the other."""
    low, high = (play.behaviour.low, play.behaviour.high) if play.model.environments.bounded else (-HUGE, HUGE)
    for first, others in ((low, high), (high, low)):
        bandit = (sure(first), *[sure(others)] * (play.point.size - 1))
        yield Play(play.rule, replace(play.point, bandit=bandit))
