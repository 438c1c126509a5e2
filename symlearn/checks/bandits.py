"""Bandits that are likely to be counterexamples. The core judges them."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from flint import fmpq

from symlearn.core.definitions import Play, certain_sign
from symlearn.core.exact import Arm
from symlearn.core.net_points import SMALL_GROUP
from symlearn.core.point import Point, arm_of, lottery, numeral, sure
from symlearn.core.reals import Number, approximate, quotient, sign, total
from symlearn.prover.subject import Subject

# Ever smaller steps, for an argument that needs one to be "small enough".
SMALL = [fmpq(1, d) for d in (2, 4, 10, 20, 100, 1000, *(10**k for k in (4, 6, 8, 10, 12, 16, 24, 32, 48, 64, 128)))]
PLAINEST = 8  # of the bandits for each mean, in a large group
GENERIC_BANDITS = 6  # drawn at random, to see whether anything moves when the means are equal


def ends(subject: Subject, point: Point) -> tuple[Number, Number]:
    """The lowest and the highest payoff that the rule allows at the point."""
    behaviour = Play(subject.rule, point).behaviour
    return behaviour.low, behaviour.high


def with_arms(point: Point, arms: Mapping[int, Arm], others: Arm) -> Point:
    """The point with a bandit in which some actions have the given arms, and all others have one more."""
    return replace(point, bandit=tuple(arms.get(action, others) for action in range(1, point.size + 1)))


def with_shares(point: Point, played: Sequence[int]) -> Point:
    """The point with shares p that are spread over these actions, each as often as it is listed."""
    times = Counter(played)
    shares = tuple(fmpq(times[action], len(played)) for action in range(1, point.size + 1))
    return replace(point, variables={**point.variables, "p": shares})


def blend(arm: Arm, other: Arm, chance: Number) -> Arm:
    """The arm that pays as the other does with this chance, and otherwise pays as before."""
    return arm_of(*((x, weight * (1 - chance)) for x, weight in arm), *((x, weight * chance) for x, weight in other))


def evenly(payoffs: Sequence[Number]) -> Arm:
    """The arm that pays each of these with the same chance."""
    return arm_of(*((payoff, fmpq(1, len(payoffs))) for payoff in payoffs))


def by_action(seen: Iterable[tuple[int, Number | None]]) -> dict[int, list[Number]]:
    """What each action was seen to pay. None is a payoff that was not seen."""
    payoffs: dict[int, list[Number]] = {}
    for action, payoff in seen:
        payoffs.setdefault(action, []).extend([] if payoff is None else [payoff])
    return payoffs


def losing_action(subject: Subject, level: Point) -> int | None:
    """An action that loses ground."""
    plays = [Play(rule, level, pooled=True) for rule in subject.rules]
    f = plays[0].f
    if len(plays) > 1:
        f = [own - rival for own, rival in zip(f, plays[1].f, strict=True)]
    return next((action for action, change in enumerate(f, 1) if certain_sign(change) < 0), None)


def tilted(subject: Subject, level: Point) -> Iterator[Point]:
    """Lemma 1: where the means are equal and an action loses ground, it still does when it is slightly the best."""
    loser = losing_action(subject, level)
    if loser is None:
        return
    first = Play(subject.rule, level)
    yield level
    low, high, mean = first.behaviour.low, first.behaviour.high, first.means[0]

    def moved_arm(arm: Arm, end: Number, step: Number, stay_sure: bool) -> Arm:
        """The arm with its mean moved that share of the way to an end of the range."""
        if stay_sure and len(arm) == 1:
            return sure(mean + (end - mean) * step)
        return blend(arm, sure(end), step)

    def moved(end: Number, step: Number, stay_sure: bool) -> Point:
        """Either the loser moves up, or all the others move down."""
        distinct = {id(arm): arm for arm in level.bandit}  # actions that share an arm go on sharing one
        new = {key: moved_arm(arm, end, step, stay_sure) for key, arm in distinct.items()}
        moving = {loser} if end is high else set(first.actions) - {loser}
        bandit = tuple(new[id(arm)] if action in moving else arm for action, arm in enumerate(level.bandit, 1))
        return replace(level, bandit=bandit)

    ends_with_room = [end for end in (high, low) if sign(end - mean)]
    for step, stay_sure, end in itertools.product(SMALL, (True, False), ends_with_room):
        yield moved(end, step, stay_sure)


def level_bandits(subject: Subject, point: Point, payoffs: Mapping[int, Sequence[Number]]) -> Iterator[Point]:
    """Bandits with equal means in which each of some actions can pay the given payoffs: plain ones, then generic."""
    low, high = ends(subject, point)
    every = [x for own in payoffs.values() for x in own]
    is_large = subject.observes.size > SMALL_GROUP  # then only the plainest bandits are affordable
    generic = [] if is_large else _generic_bandits(subject, point, payoffs, every)
    if generic and not any(losing_action(subject, level) for level in generic):
        return  # then the many plain ones are at rest too, but for a coincidence
    halfway, a_third_up = (low + (high - low) * fmpq(1, parts) for parts in (2, 3))
    for mean in _distinct([halfway, a_third_up, *every]):
        options = [_plain_arms(low, high, mean, own) for own in payoffs.values()]
        fewest_outcomes_first = sorted(itertools.product(*options), key=lambda arms: sum(map(len, arms)))
        for chosen in fewest_outcomes_first[: PLAINEST if is_large else None]:
            yield with_arms(point, dict(zip(payoffs, chosen, strict=True)), sure(mean))
    yield from generic


def _generic_bandits(subject: Subject, point: Point, actions: Iterable[int], payoffs: list[Number]) -> list[Point]:
    low, high = ends(subject, point)
    dice, found = random.Random(0), []
    for _ in range(GENERIC_BANDITS):
        mean = low + (high - low) * fmpq(dice.randint(42, 58), 100)
        arms = {action: _generic_arm(low, high, mean, _distinct(payoffs), dice) for action in actions}
        found.append(with_arms(point, arms, sure(mean)))
    return found


def _distinct(values: Iterable[Number]) -> list[Number]:
    return list({numeral(value): value for value in values}.values())


def _plain_arms(low: Number, high: Number, mean: Number, payoffs: Sequence[Number]) -> list[Arm]:
    """The arms with this mean that are sure, or pay one end and either the other or one of the payoffs."""
    arms = [sure(mean), lottery(low, high, mean)]
    for x in payoffs:
        if side := sign(x - mean):
            far_end = low if side > 0 else high
            arms.append(lottery(x, far_end, mean))
    return list({repr(sorted(map(str, arm))): arm for arm in arms}.values())


def _generic_arm(low: Number, high: Number, mean: Number, payoffs: list[Number], dice: random.Random) -> Arm:
    """Some weight on each payoff, and the rest on the two ends to give a mean near the middle of the range."""
    # These weights come to at most 5/12, which leaves the ends enough for any mean from 42% to 58% of the way up.
    inner = [(x, fmpq(dice.randint(1, 5), 12 * len(payoffs))) for x in payoffs]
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
        arms = {key: sure(low + (high - low) * _rounded(place, parts)) for key, place in places.items()}
        yield replace(point, bandit=tuple(arms[id(value)] for value in direction))


def _rounded(value: Number, parts: int | None) -> Number:
    """The nearest multiple of 1/parts, or for None the value itself."""
    if parts is None:
        return value
    return fmpq((approximate(value) * parts + fmpq(1, 2)).floor(), parts)
