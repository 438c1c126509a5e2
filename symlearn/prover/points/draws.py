"""Seeded random values for the parts of a point.

Points are tried in *rounds*, counted from 0. The lists here put the plainest values first, and a later round draws from
more of each list. So the first failure that is found tends to have short numbers, such as a = 1/2 and even shares.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TypeVar

from flint import fmpq

from symlearn.core.claims import Table
from symlearn.core.deciding import is_rational
from symlearn.core.point import Arm, Point, lottery, sure
from symlearn.core.reals import Number
from symlearn.language.interpreter import mapped
from symlearn.prover.subject import Subject

HALF, TINY = fmpq(1, 2), fmpq(1, 10**6)
SCALARS = [HALF, 1, fmpq(1, 4), 2, 0, fmpq(1, 10), fmpq(3, 4), 3, -1, fmpq(9, 10), fmpq(1, 100), 10, fmpq(99, 100), 100]
# Places in the payoff range, from 0 at its lower end to 1 at its upper one. They also serve as chances.
PLACES = [HALF, 1, 0, fmpq(1, 4), fmpq(3, 4), fmpq(1, 10), fmpq(9, 10), fmpq(1, 3), fmpq(2, 3), fmpq(1, 100)]
JUST_BESIDE = (fmpq(99, 100), fmpq(101, 100))  # times a constant, for an assumption that leaves out its end
WIDER_RANGES = ((-1, 1), (-1, 1), (-10, 10), (0, 100))  # for payoffs that have no range
WEIGHTS = [1, 1, 2, 3, 9, 99]  # shares are drawn as weights, and then divided by their sum
EXTREME_WEIGHTS = [1, 1, 10**6, 10**18]
DISTINCT = 5  # actions that get values of their own; the rest are like the last of these
FIXED_ROUNDS = 2  # in which every parameter is 1/2, and then 1
EVEN_ROUNDS = 4  # in which all shares are equal
PLAIN_ROUNDS = 6  # with short numbers only, before extremes and ties are tried
Entry = TypeVar("Entry")
Drawn = Number | tuple[Number, ...]  # the value of a variable: one number, or one for each action


class Draws:
    """One seeded stream of draws, so that a rule always meets the same points."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.random = subject, random.Random(0)

    def happens(self, chance: float) -> bool:
        return self.random.random() < chance

    def plain(self, name: str, per_action: bool, size: int, round_: int) -> Drawn:
        """A value with short numbers, from a choice that widens with the round."""
        if name in self.subject.rule.distributions:
            return self._plain_shares(size, round_, may_have_zeros=name == "p")
        ends = [str(end) for end in self.subject.rule.payoffs]
        if round_ < FIXED_ROUNDS and name in ends:
            return ends.index(name)  # a range given by two parameters starts as [0, 1]
        if per_action:
            return _spread([self._scalar(round_) for _ in range(DISTINCT)], size)
        return self._scalar(round_)

    def _scalar(self, round_: int) -> Number:
        return SCALARS[round_] if round_ < FIXED_ROUNDS else self.random.choice(SCALARS[: 4 + round_ // 2])

    def _plain_shares(self, size: int, round_: int, may_have_zeros: bool) -> tuple[Number, ...]:
        if round_ < EVEN_ROUNDS:
            return _shares(_spread([1], size))
        weights = _spread([self.random.choice(WEIGHTS) for _ in range(DISTINCT)], size)
        if may_have_zeros and self.happens(0.5):
            played = self.random.randrange(size)  # any action but this may be played by nobody
            weights = tuple(w if k == played else self.random.choice((0, w)) for k, w in enumerate(weights))
        return _shares(weights)

    def extremes(self, variables: Sequence[tuple[str, bool]], start: Point) -> dict[str, Drawn]:
        """Values at which a rule may branch: an end of a range, a constant of the rule, or another variable's value.

        Each variable is given by its name, and whether it has an entry for each action.
        """
        pools = [
            [0, 1],
            [0, 1, *self.subject.constants],
            SCALARS,
            _numbers_in(start) or SCALARS,
            [TINY, 1 - TINY, 1],
            [constant * factor for constant in (1, *self.subject.constants) for factor in JUST_BESIDE],
        ]
        return {name: self._extreme(name, per_action, start.size, pools) for name, per_action in variables}

    def _extreme(self, name: str, per_action: bool, size: int, pools: Sequence[Sequence[Number]]) -> Drawn:
        """The entries of a vector take only one or two values, so that there are ties among the actions."""
        if name == "p" and name in self.subject.rule.distributions:
            return self._plain_shares(size, EVEN_ROUNDS, may_have_zeros=True)
        if name == self.subject.rule.shares:
            return _shares(_spread(self.random.choices(EXTREME_WEIGHTS, k=DISTINCT), size))
        pool = self.random.choice(pools)
        values = self.random.choices(pool, k=self.random.choice((1, 2)))
        if not per_action:
            return values[0]
        return _spread(self.random.choices(values, k=DISTINCT), size)

    def tables(self, size: int, some_even: bool) -> dict[str, Table]:
        """Values for the unknown functions. One often stands for a response, so an even one gives 1/n throughout."""

        def table() -> Table:
            if some_even and self.happens(0.4):
                return Table(lambda *arguments: fmpq(1, size))
            return Table.arbitrary(self.random.random())

        return {name: table() for name in self.subject.functions}

    def payoffs(self, count: int, low: Number, high: Number, round_: int) -> list[Number]:
        return [low + (high - low) * place for place in self._places(count, round_)]

    def forgone(self, size: int, low: Number, high: Number, round_: int) -> tuple[Number, ...]:
        """What every action pays."""
        return _spread(self.payoffs(DISTINCT, low, high, round_), size)

    def _places(self, count: int, round_: int) -> list[Number]:
        """A lone payoff goes through the list in order. Otherwise they are drawn, at times from the ends alone."""
        ends_only = self.subject.environments.ends_only
        if not ends_only and count == 1 and round_ < len(PLACES):
            return [PLACES[round_]]
        if ends_only or (round_ >= PLAIN_ROUNDS and self.happens(0.3)):
            return [self.random.randint(0, 1) for _ in range(count)]
        return [self._place(round_) for _ in range(count)]

    def _place(self, round_: int) -> Number:
        return self.random.choice(PLACES[: 3 + round_ // 2])

    def chance(self, round_: int) -> Number:
        return self.random.choice(PLACES[: 3 + round_])

    def ties(self, point: Point, low: Number, high: Number) -> list[Number]:
        """Payoffs that equal a constant or a parameter, perhaps once rescaled: a rule may branch just there."""
        if self.subject.environments.ends_only or not (is_rational(low) and is_rational(high)):
            return []
        numbers = [*self.subject.constants, *_numbers_in(point)]
        candidates = [*numbers, *(low + (high - low) * value for value in numbers)]
        return [x for x in candidates if low <= x <= high]

    def bandit(self, size: int, low: Number, high: Number, round_: int) -> tuple[Arm, ...]:
        """Each arm pays its mean for sure, or is the lottery over the two ends that has that mean."""
        environments = self.subject.environments
        if not environments.bounded and round_ % 2:
            low, high = self.random.choice(WIDER_RANGES)
        means = [low + (high - low) * self._place(round_) for _ in range(DISTINCT)]
        arms = []
        for mean in means:
            is_risky = environments.ends_only or (not environments.riskless and self.happens(0.5))
            arms.append(lottery(low, high, mean) if is_risky else sure(mean))
        return _spread(arms, size)


def within_unit_interval(drawn: Drawn) -> Drawn:
    """A vector with each entry moved to the nearest number from 0 to 1. A lone number stays as it is."""
    if not isinstance(drawn, tuple):
        return drawn
    return mapped(lambda entry: min(max(entry, 0), 1), drawn)


def _spread(values: Sequence[Entry], size: int) -> tuple[Entry, ...]:
    """One value for each action, with the last repeated as needed."""
    return (*values, *[values[-1]] * size)[:size]


def _shares(weights: Sequence[int]) -> tuple[Number, ...]:
    whole = sum(weights)
    shares = {weight: fmpq(weight, whole) for weight in set(weights)}
    return tuple(shares[weight] for weight in weights)


def _numbers_in(point: Point) -> list[Number]:
    """The rational values of its variables, with the first few entries of each vector."""
    values: list[Number] = []
    for value in point.variables.values():
        values += value[:3] if isinstance(value, tuple) else [value]
    return list(filter(is_rational, values))
