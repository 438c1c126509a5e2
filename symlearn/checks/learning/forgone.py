"""When a learner who sees every action's payoff is unbiased.

Her motion is the mean of M(u) over the vectors u that the worlds pay, and these may be correlated in any way. So she is
unbiased just if M is linear in u, and 0 where all actions pay the same. Her response itself need not be linear.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from flint import fmpq

from symlearn.checks import bandits
from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.learning.notation import by_motion
from symlearn.checks.learning.own_draw import WITH_SURE_PAYOFFS, no_drift
from symlearn.core.point import Point, World
from symlearn.core.reals import Number, quotient, total
from symlearn.language.syntax import FORGONE
from symlearn.prover.points.probes import Probe
from symlearn.prover.subject import Subject
from symlearn.rules.model import Source

MOST_SPIKES = 40  # with more actions, a world for each of them is too much to replay
HALF = fmpq(1, 2)


def _level_worlds(payoffs: tuple[Number, ...], low: Number, high: Number) -> Iterator[list[World]]:
    """Joint distributions with equal means. If M is not linear at these payoffs, something moves in one of them."""
    size = len(payoffs)
    yield [World(HALF, payoffs), World(HALF, tuple(low + high - payoff for payoff in payoffs))]
    if size > MOST_SPIKES:
        return
    spikes = [tuple(high if k == action else low for k in range(size)) for action in range(size)]
    yield [World(fmpq(1, size), spike) for spike in spikes]
    # Each action's spike makes up for what it lacks of the highest payoff.
    lacking = [quotient(high - payoff, high - low) for payoff in payoffs]
    whole = 1 + total(lacking)
    topping_up = [World(quotient(lack, whole), spike) for lack, spike in zip(lacking, spikes, strict=True)]
    yield [World(quotient(1, whole), payoffs), *topping_up]


def _tilted(subject: Subject, level: Point, worlds: list[World]) -> Iterator[Point]:
    """Lemma 1: an action that loses ground still does when, with a small chance, it alone pays the most."""
    loser = bandits.losing_action(subject, level)
    if loser is None:
        return
    yield level
    low, high = bandits.ends(subject, level)
    spike = tuple(high if action == loser else low for action in range(1, level.size + 1))
    for step in bandits.SMALL:
        yield level.in_worlds([*(World(chance * (1 - step), paid) for chance, paid in worlds), World(step, spike)])


def _equal_means(subject: Subject, probe: Probe) -> Iterator[Point]:
    setting = replace(probe.point, variables={k: v for k, v in probe.point.variables.items() if k != FORGONE})
    for worlds in _level_worlds(probe.point.variables[FORGONE], *bandits.ends(subject, setting)):
        yield from _tilted(subject, setting.in_worlds(worlds), worlds)


@cache
def linear(source: Source) -> Condition:
    claim = "M(u, i) == sum(W(k, i) * (u[i] - u[k]) for k in actions if k != i)"
    obligation = by_motion(source).about("the expected motion is linear in the payoffs", claim, "i")
    return Condition(obligation, "the expected motion is not linear in the payoffs", _equal_means)


LINEAR_MOTION = citing(
    "ours.forgone", "with forgone payoffs, a rule is unbiased just if its expected motion in each world is by flows"
)


def unbiasedness(subject: Subject) -> Argument:
    still = no_drift(by_motion(subject.observes))
    if subject.environments.riskless:
        return [WITH_SURE_PAYOFFS, still]
    return [LINEAR_MOTION, replace(still, needed=False), linear(subject.observes)]
