"""A few exact points in a rule's scope, at which a formula is compared with the core."""

import itertools
import random
from collections.abc import Iterator, Mapping
from dataclasses import replace

from flint import fmpq

from symlearn.core.coverage import objection
from symlearn.core.definitions import Play
from symlearn.core.exact import Arm
from symlearn.core.point import Point, World, arm_of, sure
from symlearn.core.reals import Number, Unsure, ball, total
from symlearn.errors import InputError
from symlearn.language.interpreter import Undefined
from symlearn.prover.points.sampling import Sampler
from symlearn.prover.strategy import Prover
from symlearn.rules.rule import Rule

NO_VALUE = (Undefined, Unsure, InputError)  # a point where the core has no value says nothing about a formula
SIZES = 2  # how many numbers of actions are tried
POINTS_PER_SIZE = 2
GUESSES = 6  # at a value of one variable that the assumptions allow
MOST_TURNS = 8  # in which the parameters get their values
MOST_WORK = 1600  # at one size. A point costs n² for a learning rule, n³ with one sample and n⁴ with two
LARGE_GROUP = 4  # from this many members on, few actions are played and fewer are risky
MOST_OUTCOMES = 2500  # of the draws of a large group, in every order
WORLDS = (fmpq(1, 7), fmpq(2, 7), fmpq(4, 7))  # the chance of each, where payoffs are correlated
VALUES = [fmpq(*ratio) for ratio in ((1, 3), (2, 7), (3, 5), (1, 11), (1, 23), (5, 6), (3, 2), (7, 3), (-2, 5))]


def differ(first: Number, second: Number) -> bool:
    """Whether two numbers certainly differ: an interval that holds their difference excludes 0."""
    return 0 not in ball(first - second, 256)


def replicator_steps(play: Play) -> list[Number]:
    """The replicator dynamic at a point: each action's share, times the excess of its mean over the average."""
    actions = list(zip(play.shares, play.means, strict=True))
    average = total(share * mean for share, mean in actions)
    return [share * (mean - average) for share, mean in actions]


def is_covered(rule: Rule, point: Point) -> bool:
    """Whether a point is certainly in the rule's scope."""
    try:
        return not objection(Play(rule, point))
    except NO_VALUE:
        return False


class TrialPoints:
    """Draws points from a fixed seed, so a rule always meets the same ones. `fixed` gives some parameters values."""

    def __init__(self, prover: Prover, fixed: Mapping[str, Number] | None = None) -> None:
        self.prover, self.rule, self.fixed = prover, prover.subject.rule, dict(fixed or {})
        self.random = random.Random(0)
        self.source = self.rule.model.observes
        self.is_large_group = self.source.size >= LARGE_GROUP

    def plays(self, least: int = 2) -> Iterator[Play]:
        """The rule at each point, with a bandit. They have at least `least` actions."""
        for point in itertools.islice(self.starts(least), SIZES):
            for count in range(self._points_at(point.size)):
                point = self._uneven(point)
                if is_covered(self.rule, point):
                    is_plain = count == 1  # an action is out of use, and a large group's payoffs are sure
                    yield Play(self.rule, self._with_bandit(self._with_population(point, is_plain), is_plain))

    def starts(self, least: int = 2) -> Iterator[Point]:
        """Plain parameters and a plain state, at each of the first few sizes that the budget allows."""
        affordable = itertools.takewhile(lambda size: self._points_at(size) > 0, self.prover.sizes(least))
        sizes = itertools.islice(affordable, 2 * SIZES)  # with some to spare, since not every size has a start
        return filter(None, map(self._start, sizes))

    def _points_at(self, size: int) -> int:
        """How many points of this size the budget allows."""
        cost = size ** (2 if self.is_large_group else 1 + self.source.size)
        return min(POINTS_PER_SIZE, MOST_WORK // cost)

    def _start(self, size: int) -> Point | None:
        """Parameters and a state of this size: a plain guess, or else those that the prover found to be allowed."""
        point = Sampler(self.prover.subject).first_setting(size) or self.prover.setting
        if point is None or point.size != size:
            return None
        return Point(size, {**point.variables, **self.fixed})

    def _uneven(self, point: Point) -> Point:
        """Each variable in turn takes an uneven value, if the assumptions allow: plain ones hide mistakes."""
        for words in self.turns():
            for _ in range(GUESSES):
                candidate = replace(point, variables={**point.variables, **self._guesses(words, point.size)})
                if is_covered(self.rule, candidate):
                    point = candidate
                    break
        return point

    def turns(self) -> list[list[str]]:
        """The variables that change together. Every turn tests all the assumptions, so many parameters share a few."""
        words = [word for word in self.prover.subject.variables if word not in self.fixed]
        parameters = [word for word in words if word in self.rule.parameters]
        turns = [parameters[first::MOST_TURNS] for first in range(min(MOST_TURNS, len(parameters)))]
        return turns + [[word] for word in words if word not in self.rule.parameters]

    def _guesses(self, words: list[str], size: int) -> dict[str, Number | tuple[Number, ...]]:
        if words == [self.rule.shares]:
            return {self.rule.shares: self.shares(size)}
        pool = VALUES[: self.random.randint(5, len(VALUES))]  # the first lie in (0, 1), as assumptions often ask
        per_action = self.prover.subject.variables
        return {
            word: tuple(self.random.choices(pool, k=size)) if per_action[word] else self.random.choice(pool)
            for word in words
        }

    def shares(self, size: int, unused: int = 0) -> tuple[Number, ...]:
        """A distribution in which so many actions have no share, and no two others have the same."""
        weights = self.random.sample(range(2, size + 9), size)
        for place in self.random.sample(range(size), unused):
            weights[place] = 0
        return tuple(fmpq(weight, sum(weights)) for weight in weights)

    def payoff(self, play: Play) -> Number:
        """A payoff anywhere in the range, whatever the environments. Where there is no range, it has either sign."""
        low, high = (play.behaviour.low, play.behaviour.high) if play.model.environments.bounded else (-3, 2)
        return low + (high - low) * fmpq(self.random.randint(0, 13), 13)

    @property
    def _most_draws(self) -> int:
        """How many different draws one member of a large group may have."""
        return int(MOST_OUTCOMES ** (1 / self.source.size))

    def _with_population(self, point: Point, has_unused: bool) -> Point:
        """The point with random shares p for any population that she sees, if the assumptions allow them."""
        if not (self.source.peers or self.source.means):
            return point
        unused = int(has_unused and point.size > 2)
        if self.is_large_group:
            unused = max(unused, point.size - self._most_draws)
        candidate = replace(point, variables={**point.variables, "p": self.shares(point.size, unused)})
        return candidate if self.source.peers or is_covered(self.rule, candidate) else point

    def _with_bandit(self, point: Point, is_plain: bool) -> Point:
        """The point with a random bandit. Payoffs that are seen together are correlated."""
        play = Play(self.rule, point)
        if self.source.forgone and not play.model.environments.riskless:
            worlds = (World(chance, tuple(self._outcome(play) for _ in play.actions)) for chance in WORLDS)
            return point.in_worlds(worlds)
        risky = point.size
        if self.is_large_group:
            risky = 0 if is_plain else self._most_draws - point.size
        arms = (self._arm(play) if action <= risky else sure(self._outcome(play)) for action in play.actions)
        return replace(point, bandit=tuple(arms))

    def _outcome(self, play: Play) -> Number:
        """A payoff that the rule's environments allow."""
        if play.model.environments.ends_only:
            return self.random.choice([play.behaviour.low, play.behaviour.high])
        return self.payoff(play)

    def _arm(self, play: Play) -> Arm:
        """What one action pays: a lottery over two payoffs, of the kind that the rule's environments allow."""
        if self.rule.model.environments.riskless:
            return sure(self.payoff(play))
        if self.rule.model.environments.ends_only:
            first, second = play.behaviour.low, play.behaviour.high
        else:
            first, second = self.payoff(play), self.payoff(play)
        chance = fmpq(self.random.randint(1, 6), 7)
        return arm_of((first, chance), (second, 1 - chance))
