"""f, g and EIP at one point, as the papers define them."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from flint import fmpq

from symlearn.core.exact import Exact
from symlearn.core.point import Point, as_vectors, numeral
from symlearn.core.reals import Number, Real, Unsure, sign, total
from symlearn.language.interpreter import Undefined, Vector
from symlearn.rules.behaviour import Behaviour, Observation
from symlearn.rules.rule import Rule


class Play:
    """A rule at a point. Making one raises `Undefined` if the ends of the payoff range are undefined there."""

    def __init__(self, rule: Rule, point: Point) -> None:
        self.rule, self.point, self.domain = rule, point, Exact(point.size, point.bandit)
        self.behaviour = Behaviour(rule, self.domain, as_vectors(point.variables))
        self.actions = self.domain.actions
        self.model = rule.model

    # What can be observed, and how likely it is

    @cached_property
    def means(self) -> list[Number]:
        """Each action's mean payoff. Actions that share an arm share the number, so it is worked out once."""
        arms = {id(arm): arm for arm in self.point.bandit}
        means = {key: total(payoff * chance for payoff, chance in arm) for key, arm in arms.items()}
        return [means[id(arm)] for arm in self.point.bandit]

    @cached_property
    def shares(self) -> list[Number]:
        """How likely each action is to be played today."""
        if self.model.holds.mixes:
            return list(map(self.behaviour.sigma, self.actions))
        if population := self.point.population:
            counts = Counter(population)
            return [fmpq(counts[action], len(population)) if action in counts else 0 for action in self.actions]
        return list(self.point.variables[self.rule.shares])

    def groups(self) -> Iterator[tuple[tuple[int, ...], Number]]:
        """Who meets whom under random sampling, oneself first, and how likely that is."""
        size, population = self.model.observes.size, self.point.population
        played = [action for action in self.actions if self.shares[action - 1] and sign(self.shares[action - 1])]
        counts = Counter(population)
        for group in itertools.product(played, repeat=size):
            if not population:
                yield group, math.prod(self.shares[action - 1] for action in group)
                continue
            # A finite population is sampled without replacement.
            ways = math.prod(math.perm(counts[action], times) for action, times in Counter(group).items())
            if ways:
                yield group, fmpq(ways, math.perm(len(population), size))

    def distinct_groups(self) -> list[tuple[int, ...]]:
        """The groups that can meet. For an agent who is alone, one action stands for each class of `alike`."""
        if self.model.observes.peers:
            return [group for group, _ in self.groups()]
        return [(members[0],) for members in self.alike]

    def observations(self, group: tuple[int, ...]) -> Iterator[tuple[Observation, Number]]:
        """What one group can observe, and how likely that is. Each member's payoff is drawn independently."""
        for draws in itertools.product(*(self.point.bandit[action - 1] for action in group)):
            seen = [(action, payoff) for action, (payoff, _) in zip(group, draws, strict=True)]
            yield seen, math.prod(chance for _, chance in draws)

    def outcomes(self) -> Iterator[tuple[Observation, Number]]:
        """Everything that an agent can observe, and how likely that is."""
        for group, meeting in self.groups():
            yield from ((seen, meeting * chance) for seen, chance in self.observations(group))

    # The response, and its expectations f, g and EIP

    def response(self, seen: Observation) -> list[Number]:
        """The probability of each action tomorrow, after an observation."""
        if self.rule.updates:
            self._run_updates(seen)
        if self.model.response.only_observed:
            chances = {r: self.behaviour.respond(seen, r) for r, _ in seen}
            return [chances.get(r, 0) for r in self.actions]
        return [self.behaviour.respond(seen, r) for r in self.actions]

    def _run_updates(self, seen: Observation) -> None:
        """Raises `Undefined` where an update is, even one that the response does not read."""
        tomorrow = self.behaviour.learn(*seen[0])
        for name in self.rule.updates:
            if self.rule.state[name]:  # a vector's entries are worked out only when asked for
                for action in self.actions:
                    tomorrow[name](action)

    @cached_property
    def alike(self) -> list[list[int]]:
        """Classes of actions that neither the rule nor the point can tell apart."""
        named, symmetric = self.rule.labels
        vectors = [value for value in self.point.variables.values() if isinstance(value, tuple)]
        classes: dict[Any, list[int]] = {}
        for k in self.actions:
            if k <= named or not symmetric:
                classes[k] = [k]
                continue
            # Equal numbers may get different keys, which costs only time. Different numbers never get the same key.
            numbers = [*(vector[k - 1] for vector in vectors), *itertools.chain(*self.point.bandit[k - 1])]
            key = tuple(x if isinstance(x, Real) else numeral(x) for x in numbers)
            classes.setdefault(key, []).append(k)
        return list(classes.values())

    @cached_property
    def f(self) -> list[Number]:
        """The expected change in each action's probability, or in its share of the population."""
        return self._f_over_groups() if self.model.observes.peers else self._f_over_classes()

    def _f_over_groups(self) -> list[Number]:
        """Sums the response over everything that can be observed."""
        responses = [(chance, self.response(seen)) for seen, chance in self.outcomes()]
        changes = []
        for place, today in enumerate(self.shares):
            tomorrow = total(chance * response[place] for chance, response in responses if response[place])
            changes.append(tomorrow - today)
        return changes

    def _f_over_classes(self) -> list[Number]:
        """The same sum for an agent who is alone, in which one action stands for each class of `alike`.

        So a thousand actions of three kinds cost little.
        """

        @cache
        def draws(j: int, count: int) -> list[tuple[Number, Vector]]:
            """For each payoff of action j: the chance that one of `count` such actions pays it, and the response."""
            arm, learn = self.point.bandit[j - 1], self.behaviour.learn
            return [(count * self.shares[j - 1] * chance, learn(j, x)["sigma"]) for x, chance in arm]

        change: dict[int, Number] = {}
        for members in self.alike:
            i = members[0]
            # Playing i itself differs from playing another of its class, so that class has two terms.
            # Each entry is an action that may be played, and the number of actions that it stands for.
            played = [(others[0], len(others)) for others in self.alike if others is not members]
            played.append((i, 1))
            if len(members) > 1:
                played.append((members[1], len(members) - 1))
            after = total(weight * response(i) for j, count in played for weight, response in draws(j, count))
            change |= dict.fromkeys(members, after - self.shares[i - 1])
        return [change[i] for i in self.actions]

    @cached_property
    def gain(self) -> Number:
        """The expected change in the average payoff: g, or EIP."""
        classes = [[k] for k in self.actions] if self.model.observes.peers else self.alike
        terms = []
        for members in classes:
            place = members[0] - 1
            if change := self.f[place]:
                terms.append(len(members) * self.means[place] * change)
        return total(terms)

    def fault(self, seen: Observation) -> str:
        """Why the response to an observation is certainly no distribution, or nothing."""
        try:
            response = self.response(seen)
        except Undefined as error:
            return f"the response is undefined: {error}"
        for action, probability in zip(self.actions, response, strict=True):
            if certain_sign(probability) < 0:
                return f"action {action} gets a negative probability"
        return "the probabilities do not sum to 1" if certain_sign(total(response) - 1) else ""


def certain_sign(value: Number) -> int:
    """The sign, or 0 where it cannot be told from zero."""
    try:
        return sign(value)
    except Unsure:
        return 0
