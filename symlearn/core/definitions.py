"""f, g and EIP at one point, as the papers define them."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from flint import fmpq

from symlearn.core import observing
from symlearn.core.exact import Exact
from symlearn.core.observing import Group
from symlearn.core.point import Point, as_vectors, numeral, sure
from symlearn.core.reals import Number, Real, Unsure, sign, total
from symlearn.language.interpreter import Undefined, Vector
from symlearn.language.syntax import FORGONE
from symlearn.rules.behaviour import Behaviour, Observation
from symlearn.rules.rule import Rule

FEW_PEERS = 2  # with more, an imitator's peers are listed in one order, which stands for all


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

    @property
    def _is_ordered(self) -> bool:
        """Whether the orders of the peers are listed one by one. An imitator's response is the same for all of them."""
        return self.model.holds.mixes or self.model.observes.peers <= FEW_PEERS

    def groups(self) -> Iterator[tuple[Group, Number]]:
        """Who meets whom under random sampling, oneself first, and how likely that is."""
        count = self.model.observes.peers
        if self.point.population:
            return observing.groups_in_population(self.point.population, count, self._is_ordered)
        peers = self.point.variables["p"] if count else ()
        return observing.groups_from_shares(self.shares, peers, count, self._is_ordered)

    def distinct_groups(self) -> list[Group]:
        """The groups that can meet. For a learner who is alone, one action stands for each class of `alike`."""
        if self._is_lone_learner:
            return [(members[0],) for members in self.alike]
        return [group for group, _ in self.groups()]

    def observations(self, group: Group) -> Iterator[tuple[Observation, Number]]:
        """What one group can observe, and how likely that is."""
        return observing.observations(group, self.point.bandit, self._is_ordered)

    def outcomes(self) -> Iterator[tuple[Observation, Number]]:
        """Everything that an agent can observe, and how likely that is. Forgone payoffs need `in_each_world` first."""
        for group, meeting in self.groups():
            yield from ((seen, meeting * chance) for seen, chance in self.observations(group))

    @cached_property
    def in_each_world(self) -> list[tuple[Number, Play]]:
        """Where forgone payoffs are seen, a play for each vector of them, with its chance. Otherwise just this one."""
        if not self.model.observes.forgone:
            return [(1, self)]
        plays = []
        for chance, payoffs in self.point.every_world():
            if sign(chance):
                point = Point(self.point.size, {**self.point.variables, FORGONE: payoffs}, tuple(map(sure, payoffs)))
                plays.append((chance, Play(self.rule, point)))
        return plays

    @property
    def _is_lone_learner(self) -> bool:
        return self.model.holds.mixes and not self.model.observes.peers

    # The response, and its expectations f, g and EIP

    def response(self, seen: Observation) -> list[Number]:
        """The probability of each action tomorrow, after an observation."""
        if self.rule.updates:
            self._run_updates(seen)
        if self.model.response.only_observed:
            observed = dict(seen).keys()
            response: list[Number] = [0] * self.point.size
            for r, chance in zip(observed, self.behaviour.respond_at_each(seen, observed), strict=True):
                response[r - 1] = chance
            return response
        return self.behaviour.respond_at_each(seen, self.actions)

    def _run_updates(self, seen: Observation) -> None:
        """Raises `Undefined` where an update is, even one that the response does not read."""
        tomorrow = self.behaviour.after(seen)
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
        if not self._is_lone_learner:
            return self._f_over_groups()
        if not self.model.observes.forgone:
            return self._f_over_classes()
        motions = [(chance, play._f_over_classes()) for chance, play in self.in_each_world]
        return [total(chance * f[place] for chance, f in motions) for place in range(self.point.size)]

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
            arm, after = self.point.bandit[j - 1], self.behaviour.after
            return [(count * self.shares[j - 1] * chance, after([(j, x)])["sigma"]) for x, chance in arm]

        change: dict[int, Number] = {}
        for members in self.alike:
            i = members[0]
            # Playing i itself differs from playing another of its class, so that class has two terms.
            # Each entry is an action that may be played, and the number of actions that it stands for.
            played = [(others[0], len(others)) for others in self.alike if others is not members]
            played.append((i, 1))
            if len(members) > 1:
                played.append((members[1], len(members) - 1))
            tomorrow = total(weight * response(i) for j, count in played for weight, response in draws(j, count))
            change |= dict.fromkeys(members, tomorrow - self.shares[i - 1])
        return [change[i] for i in self.actions]

    @cached_property
    def gain(self) -> Number:
        """The expected change in the average payoff: g, or EIP."""
        classes = self.alike if self.model.observes.is_own_draw else [[k] for k in self.actions]
        terms = []
        for members in classes:
            place = members[0] - 1
            if change := self.f[place]:
                terms.append(len(members) * self.means[place] * change)
        return total(terms)

    def fault(self, seen: Observation) -> str:
        """Why the response to an observation is certainly no distribution, or has a negative rate; or nothing."""
        try:
            response = self.response(seen)
        except Undefined as error:
            return f"the response is undefined: {error}"
        if self.model.response.is_rate:
            rates = (
                action for action, rate in enumerate(response, 1) if action != seen[0][0] and certain_sign(rate) < 0
            )
            return next((f"the rate of switching to action {action} is negative" for action in rates), "")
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
