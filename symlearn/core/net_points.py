"""The points at which the net tries a claim: corners, ties and zeros.

They are drawn from a fixed seed, so the rules alone determine them.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from flint import fmpq

from symlearn.core import reals
from symlearn.core.claims import Statement, Table
from symlearn.core.coverage import bad_payoff, objection
from symlearn.core.definitions import Play
from symlearn.core.exact import Arm
from symlearn.core.point import Point, World, lottery, mean_of, numeral, sure
from symlearn.core.reals import Number, Unsure, rational, sign
from symlearn.language.interpreter import Scope, Undefined
from symlearn.language.syntax import FORGONE
from symlearn.rules.rule import Rule

POINTS = {2: 8, 3: 6, 4: 3}  # how many are tried at each number of actions
POINTS_AT_OTHER_SIZES = 3
MOST_ACTIONS = 12
GUESSES = 4  # for each point, since the assumptions turn some away

HALF = fmpq(1, 2)
CORNERS = (0, 1, 0, 1, HALF, -1, 2, fmpq(1, 10))  # values of a variable; one that is listed twice is drawn more often
PLACES = (0, 1, HALF, fmpq(1, 4), fmpq(2, 3))  # in the payoff range
WEIGHTS = (1, 1, 2, 20)  # of the shares
WITH_ZEROS = (0, 0, *WEIGHTS)
SMALL_GROUP = 3  # a larger one can be observed in so many ways that its points must be plainer, and fewer
SURE_ARMS = 0.6  # the chance that an arm is sure, where it may be either


class NetPoints:
    """Draws the points for some rules. `start` may satisfy their assumptions, and is checked like any other point."""

    def __init__(self, rules: Sequence[Rule], start: Point | None) -> None:
        self.rules, self.rule, self.start = rules, rules[0], start
        self.random = random.Random(0)

    def with_any_shares(self, play: Play) -> Play:
        """The play with shares, some of them zero, in place of its population, if it has one."""
        if not play.point.population:
            return play
        point = play.point
        # In a large group, f is affordable only with as few actions in use as the population has.
        shares = tuple(play.shares) if self._group > SMALL_GROUP else self._shares(point.size, WITH_ZEROS)
        return Play(self.rule, replace(point, variables={**point.variables, "p": shares}, population=()))

    def bindings(self, statement: Statement, play: Play) -> Scope:
        """Values for a statement's own actions, payoffs and unknown functions."""
        payoffs = self._payoffs(play)
        bound: Scope = {word: self.random.choice(play.actions) for word in statement.actions}
        bound |= {word: self.random.choice(payoffs) for word in statement.payoffs}
        return bound | {word: Table.arbitrary(self.random.random()) for word in statement.functions}

    @cached_property
    def plays(self) -> list[list[Play]]:
        """Each rule at each point. The sizes take turns, and a play keeps what it has worked out for the next claim."""
        turns = itertools.zip_longest(*(self._plays_of_size(size) for size in self._sizes()))
        return [plays for turn in turns for plays in turn if plays is not None]

    def _sizes(self) -> list[int]:
        if self.rule.actions:
            sizes = {self.rule.actions}
        elif self.start:
            sizes = {*POINTS, self.start.size}
        else:
            sizes = set(POINTS)
        return [size for size in sorted(sizes) if size <= MOST_ACTIONS]

    def _plays_of_size(self, size: int) -> Iterator[list[Play]]:
        """A walk that moves some of the variables to corners, and steps back if the assumptions object."""
        wanted = POINTS.get(size, POINTS_AT_OTHER_SIZES)
        if self.rule.actions in POINTS:  # no other size is tried
            wanted *= 2
        if self._group > SMALL_GROUP:
            wanted //= 2
        allowed, found = self._first_guess(size), 0
        for guess in range(wanted * GUESSES):
            # Every few guesses nothing moves, so that assumptions that allow no corner still get their bandits.
            variables = allowed if guess % GUESSES == GUESSES - 1 else self._moved(allowed, size)
            try:
                plays = self._completed(Point(size, variables), found)
            except (Undefined, Unsure):
                continue
            if plays:
                yield plays
                allowed, found = variables, found + 1
            if found == wanted:
                return

    @cached_property
    def _free(self) -> dict[str, bool]:
        """The variables that the rule does not fix, and whether each has one entry per action."""
        variables = {**self.rule.parameters, **self.rule.state}
        return {word: each for word, each in variables.items() if word not in self.rule.fixed}

    def _first_guess(self, size: int) -> dict[str, Any]:
        """The variables of `start`, with its vectors repeated to this size, and plain values for the rest."""
        known = self.start.variables if self.start else {}
        guess: dict[str, Any] = {}
        for word, each in self._free.items():
            if not each:
                guess[word] = known.get(word, HALF)
            elif word == self.rule.shares and len(known.get(word, ())) != size:
                guess[word] = (fmpq(1, size),) * size
            else:
                guess[word] = tuple(itertools.islice(itertools.cycle(known.get(word, (HALF,))), size))
        return guess

    def _moved(self, variables: dict[str, Any], size: int) -> dict[str, Any]:
        """The variables with one, two or all of them moved to corners."""
        moved = dict(variables)
        count = self.random.choice((1, 2, len(self._free)))
        for word in self.random.sample(list(self._free), min(count, len(self._free))):
            if word == self.rule.shares:
                moved[word] = self._shares(size, WEIGHTS if self.rule.model.holds.mixes else WITH_ZEROS)
            elif self._free[word]:
                pair = self.random.choices(self._corners, k=2)  # so few values that there are ties
                moved[word] = tuple(self.random.choices(pair, k=size))
            else:
                moved[word] = self.random.choice(self._corners)
        return moved

    def _shares(self, size: int, weights: Sequence[int]) -> tuple[Number, ...]:
        chosen = self.random.choices(weights, k=size)
        if not any(chosen):
            chosen[0] = 1
        return tuple(fmpq(weight, sum(chosen)) for weight in chosen)

    @cached_property
    def _corners(self) -> list[Number]:
        return [*CORNERS, *self._constants]

    @cached_property
    def _constants(self) -> list[Number]:
        return constants_of(self.rules)

    def _completed(self, setting: Point, turn: int) -> list[Play]:
        """The rules at these parameters and this state, with a bandit; or nothing, if their claims do not go there."""
        bare = [Play(rule, setting) for rule in self.rules]
        if any(map(objection, bare)):
            return []
        point, source = replace(setting, bandit=self._bandit(bare[0], turn)), self.rule.model.observes
        if source.forgone:
            point = self._with_forgone_payoffs(point)
        elif source.peers:
            point = self._with_peers(point)
        return [Play(rule, point) for rule in self.rules]

    @cached_property
    def _group(self) -> int:
        return max(rule.model.observes.size for rule in self.rules)

    def _with_forgone_payoffs(self, point: Point) -> Point:
        """The bandit's payoffs, with each arm's put in a random order along one shared draw; and one vector of them."""
        arms = [self.random.sample(arm, len(arm)) for arm in point.bandit]
        tops = [list(itertools.accumulate(chance for _, chance in arm)) for arm in arms]
        cuts = reals.ascending(list({numeral(top): top for each in tops for top in each}.values()))

        def paid(arm: list[tuple[Number, Number]], own_tops: list[Number], cut: Number) -> Number:
            return next(payoff for (payoff, _), top in zip(arm, own_tops, strict=True) if sign(top - cut) >= 0)

        worlds = [
            World(cut - below, tuple(paid(arm, own_tops, cut) for arm, own_tops in zip(arms, tops, strict=True)))
            for below, cut in itertools.pairwise([0, *cuts])
        ]
        return replace(point.in_worlds(worlds), variables={**point.variables, FORGONE: worlds[0].payoffs})

    def _with_peers(self, point: Point) -> Point:
        """A learner's peers have shares. Imitators are a population of one group, which plays at least two actions."""
        actions = range(1, point.size + 1)
        two = self.random.sample(actions, 2)
        is_large = self._group > SMALL_GROUP
        if is_large:
            point = replace(point, bandit=self._with_one_lottery(point.bandit))
        if not self.rule.model.holds.mixes:
            others = self.random.choices(two if is_large else actions, k=self._group - 2)
            return replace(point, population=tuple(sorted([*two, *others])))
        shares = tuple(HALF if k in two else 0 for k in actions) if is_large else self._shares(point.size, WITH_ZEROS)
        return replace(point, variables={**point.variables, "p": shares})

    def _with_one_lottery(self, bandit: tuple[Arm, ...]) -> tuple[Arm, ...]:
        """All but one arm become sure: of their mean, or where payoffs are binary, of their first payoff."""
        kept = self.random.randrange(len(bandit))
        ends_only = self.rule.model.environments.ends_only
        payoffs = [arm[0][0] if ends_only else mean_of(arm) for arm in bandit]
        return tuple(arm if place == kept else sure(payoffs[place]) for place, arm in enumerate(bandit))

    def _payoffs(self, play: Play) -> list[Number]:
        """The ends of the range, a few places between, and the constants and parameters that a payoff can tie with."""
        low, high = play.behaviour.low, play.behaviour.high
        scalars = [play.behaviour.scope[word] for word, each in self.rule.parameters.items() if not each]
        candidates = [*(low + (high - low) * place for place in PLACES), *self._constants, *scalars]
        if not self.rule.model.environments.bounded:
            candidates += [-1, -HALF, 10]
        return [payoff for payoff in candidates if not bad_payoff(play, payoff)]

    def _bandit(self, play: Play, turn: int) -> tuple[Arm, ...]:
        """A bandit with, in turn: any means; equal means; and equal means but for one action's."""
        low, high = play.behaviour.low, play.behaviour.high
        payoffs, size = self._payoffs(play), play.point.size
        ends_only = self.rule.model.environments.ends_only
        levels = [low + (high - low) * place for place in PLACES] if ends_only else payoffs
        means = self.random.choices(levels, k=size)
        inner_levels = levels[2:]  # the first two are the ends of the range, where no lottery is possible
        if turn % 3 == 1:
            means = [self.random.choice(inner_levels)] * size
        elif turn % 3 == 2:
            lower, higher = inner_levels[0], inner_levels[2]
            means = [self.random.choice((low, lower))] * size
            means[self.random.randrange(size)] = self.random.choice((high, higher))
        return tuple(self._arm(mean, low, high) for mean in means)

    def _arm(self, mean: Number, low: Number, high: Number) -> Arm:
        environments = self.rule.model.environments
        if environments.riskless or (not environments.ends_only and self.random.random() < SURE_ARMS):
            return sure(mean)
        return lottery(low, high, mean)


def constants_of(rules: Sequence[Rule]) -> list[Number]:
    """The short numbers that the rules mention: their assumptions end there, and their formulas have kinks."""
    trees = [tree for rule in rules for tree in rule.formulas_and_definitions()]
    numbers = {node.value for tree in trees for node in tree.walk() if node.op == "number"}
    return [rational(value) for value in sorted(numbers) if abs(value) <= 100 and value.denominator <= 1000]
