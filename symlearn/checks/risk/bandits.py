"""Bandits in which one action dominates, and is likely to lose ground. The core judges them."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from symlearn.checks import bandits
from symlearn.checks.bandits import blend, evenly
from symlearn.checks.risk.shapes import Shape
from symlearn.core.exact import Arm
from symlearn.core.point import Point, arm_of, lottery, sure
from symlearn.core.reals import Number
from symlearn.prover.points.probes import Probe
from symlearn.prover.subject import Subject

HALF = fmpq(1, 2)


def better_and_worse(shape: Shape, probe: Probe) -> tuple[Arm, Arm]:
    """Two arms, of which the first dominates, between which the shape fails."""
    a, b = probe["a"], probe["b"]
    return (sure(b), sure(a)) if shape.is_first_order else (sure((a + b) * HALF), evenly([a, b]))


def _worst(shape: Shape, arm: Arm, low: Number, high: Number) -> Arm:
    """The arm that this one dominates by the most."""
    if shape.is_first_order:
        return sure(low)
    return arm_of(*((end, weight * chance) for x, chance in arm for end, weight in lottery(low, high, x)))


def against_a_drift(shape: Shape, subject: Subject, point: Point, payoffs: Sequence[Number]) -> Iterator[Point]:
    """Every action draws these payoffs alike, and all but one that loses ground are then made slightly worse.

    An arm at an end of the range may have nothing worse, so it is also tried with some weight on the middle.
    """
    low, high = bandits.ends(subject, point)
    plain = evenly(payoffs)
    inner = lottery(low, high, (low + high) * HALF) if shape.is_first_order else sure((low + high) * HALF)
    for common in (plain, *(blend(plain, inner, chance) for chance in bandits.SMALL[:8:2])):
        level = bandits.with_arms(point, {}, common)
        worst = _worst(shape, common, low, high)
        if repr(worst) == repr(common) or (loser := bandits.losing_action(subject, level)) is None:
            continue
        for chance in (1, *bandits.SMALL):
            yield bandits.with_arms(point, {loser: common}, blend(common, worst, chance))


def against_a_shape(
    point: Point, best: int, worse: int, arms: tuple[Arm, Arm], background: Sequence[Number] = ()
) -> Iterator[Point]:
    """One action is the best, one is worse where the shape fails, and the rest lie between, ever closer to the best.

    Where the failure also needs other members to be paid certain amounts, every arm pays that `background`, ever more
    often.
    """
    for weight in (0, HALF, fmpq(9, 10), fmpq(99, 100), 1 - fmpq(1, 10**4)) if background else (0,):
        good, bad = (blend(arm, evenly(background), weight) if weight else arm for arm in arms)
        for chance in (1, *bandits.SMALL) if point.size > 2 else (1,):
            yield bandits.with_arms(point, {best: good, worse: bad}, blend(good, bad, chance))
