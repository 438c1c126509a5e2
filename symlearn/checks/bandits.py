"""Bandits that are likely to be counterexamples. The core judges them."""

import itertools
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from flint import fmpq

from symlearn.core.definitions import Play, certain_sign
from symlearn.core.exact import Arm
from symlearn.core.point import Point, arm_of, numeral
from symlearn.core.reals import Number, approximate, quotient, sign, total
from symlearn.core.shrink import lottery, sure
from symlearn.prover.subject import Subject

SMALL = [fmpq(1, d) for d in (2, 4, 10, 20, 100, 1000, *(10**k for k in (4, 6, 8, 10, 12, 16, 24, 32, 48, 64, 128)))]


def ends(subject: Subject, point: Point) -> tuple[Number, Number]:
    behaviour = Play(subject.rule, point).behaviour
    return behaviour.low, behaviour.high


def with_arms(point: Point, arms: Mapping[int, Arm], others: Arm) -> Point:
    return replace(point, bandit=tuple(arms.get(action, others) for action in range(1, point.size + 1)))


def mixed(arm: Arm, payoff: Number, chance: Number) -> Arm:
    return arm_of(*((x, weight * (1 - chance)) for x, weight in arm), (payoff, chance))


def _loser(subject: Subject, level: Point) -> int | None:
    """An action that loses ground."""
    first, *second = (Play(rule, level) for rule in subject.rules)
    f = [own - rival for own, rival in zip(first.f, second[0].f, strict=True)] if second else first.f
    return next((action for action, change in enumerate(f, 1) if certain_sign(change) < 0), None)


def tilted(subject: Subject, level: Point) -> Iterator[Point]:
    """Lemma 1: where the means are equal and an action loses ground, it still does when it is slightly the best."""
    if (loser := _loser(subject, level)) is None:
        return
    first = Play(subject.rule, level)
    yield level
    low, high, mean = first.behaviour.low, first.behaviour.high, first.means[0]

    def moved(towards: Number, step: Number, shift: bool) -> Point:
        arms = {id(arm): arm for arm in level.bandit}
        new = {
            key: sure(mean + (towards - mean) * step) if shift and len(arm) == 1 else mixed(arm, towards, step)
            for key, arm in arms.items()
        }
        chosen = [(action == loser) == (towards is high) for action in first.actions]
        return replace(
            level, bandit=tuple(new[id(arm)] if move else arm for arm, move in zip(level.bandit, chosen, strict=True))
        )

    ways = [end for end in (high, low) if sign(end - mean)]
    for step, shift, towards in itertools.product(SMALL, (True, False), ways):
        yield moved(towards, step, shift)


def level_bandits(subject: Subject, point: Point, payoffs: Mapping[int, Sequence[Number]]) -> Iterator[Point]:
    """Bandits with equal means in which each of some actions can pay the given payoffs: plain ones, then generic."""
    low, high = ends(subject, point)
    every = [x for own in payoffs.values() for x in own]
    chance, generic = random.Random(0), []
    for _ in range(6):
        mean = low + (high - low) * fmpq(chance.randint(42, 58), 100)
        arms = {action: _generic_arm(low, high, mean, _distinct(every), chance) for action in payoffs}
        generic.append(with_arms(point, arms, sure(mean)))
    if not any(_loser(subject, level) for level in generic):
        return  # then the many plain ones are at rest too, but for a coincidence
    for mean in _distinct([*(low + (high - low) * fmpq(1, parts) for parts in (2, 3)), *every]):
        options = [_plain_arms(low, high, mean, own) for own in payoffs.values()]
        for chosen in sorted(itertools.product(*options), key=lambda arms: sum(map(len, arms))):
            yield with_arms(point, dict(zip(payoffs, chosen, strict=True)), sure(mean))
    yield from generic


def _distinct(values: Iterable[Number]) -> list[Number]:
    return list({numeral(value): value for value in values}.values())


def _plain_arms(low: Number, high: Number, mean: Number, payoffs: Sequence[Number]) -> list[Arm]:
    arms = [sure(mean), lottery(low, high, mean)]
    arms += [lottery(x, low if side > 0 else high, mean) for x in payoffs if (side := sign(x - mean))]
    return list({repr(sorted(map(str, arm))): arm for arm in arms}.values())


def _generic_arm(low: Number, high: Number, mean: Number, payoffs: list[Number], chance: random.Random) -> Arm:
    """Some weight on each payoff, and the rest on the two ends to give a mean near the middle of the range."""
    inner = [(x, fmpq(chance.randint(1, 5), 12 * len(payoffs))) for x in payoffs]
    rest = 1 - total(weight for _, weight in inner)
    outer = lottery(low, high, quotient(mean - total(x * weight for x, weight in inner), rest))
    return arm_of(*inner, *((x, weight * rest) for x, weight in outer))


def along(subject: Subject, point: Point, direction: Sequence[Number]) -> Iterator[Point]:
    """Sure payoffs that are an increasing affine image of a vector: rounded at first, and at last exact."""
    low, high = ends(subject, point)
    distinct = list({id(value): value for value in direction}.values())
    domain = Play(subject.rule, point).domain
    least, most = domain.function("min", *distinct), domain.function("max", *distinct)
    places = {id(value): quotient(value - least, most - least) for value in distinct}
    for parts in (1, 2, 4, 10, 100, 10**4, 10**8, None):
        arms = {
            key: sure(low + (high - low) * (fmpq((approximate(u) * parts + fmpq(1, 2)).floor(), parts) if parts else u))
            for key, u in places.items()
        }
        yield replace(point, bandit=tuple(arms[id(value)] for value in direction))
