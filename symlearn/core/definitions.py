"""f, g and EIP at one point, as the papers define them."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from flint import fmpq

from symlearn.core import observing
from symlearn.core.exact import Arm, Exact
from symlearn.core.observing import Group
from symlearn.core.point import Point, as_vectors, mean_of, numeral, sure
from symlearn.core.pooling import exact_at
from symlearn.core.reals import Number, Real, Unsure, sign, total
from symlearn.language.interpreter import Undefined, Vector, mapped
from symlearn.language.syntax import FORGONE
from symlearn.rules.behaviour import Behaviour, Observation
from symlearn.rules.rule import Rule

FEW_PEERS = 2  # with more, an imitator's peers are listed in one order, which stands for all


class Play:
    """A rule at a point. Making one raises `Undefined` if the ends of the payoff range are undefined there.

    A `pooled` play is quicker among many actions, but no formula other than the rule's own may be run in its domain.
    """

    def __init__(self, rule: Rule, point: Point, pooled: bool = False) -> None:
        self.rule, self.point, self.pooled = rule, point, pooled
        self.domain = exact_at(point, rule.labels) if pooled else Exact(point.size, point.bandit)
        self.behaviour = Behaviour(rule, self.domain, as_vectors(point.variables))
        self.actions = self.domain.actions
        self.model = rule.model

    # What can be observed, and how likely it is

    @cached_property
    def means(self) -> list[Number]:
        """Each action's mean payoff. Actions that share an arm share the number, so it is worked out once."""
        return list(mapped(mean_of, self.point.bandit))

    @cached_property
    def shares(self) -> list[Number]:
        """How likely each action is to be played today."""
        if self.model.holds.mixes:
            return self.domain.each(self.behaviour.sigma)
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

    def _distinct_groups(self) -> list[Group]:
        """The groups that can meet. For a learner who is alone, one action stands for each class of `alike`."""
        if self.is_lone_learner:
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
                plays.append((chance, Play(self.rule, point, self.pooled)))
        return plays

    @property
    def is_lone_learner(self) -> bool:
        """Whether she mixes and meets no one, so that one action can stand for each class of `alike`."""
        return self.model.holds.mixes and not self.model.observes.peers

    # The response, and its expectations f, g and EIP

    def response(self, seen: Observation) -> list[Number]:
        """The probability of each action tomorrow, after an observation."""
        chances = self._chances(seen, self._possible_after(seen))
        return [chances.get(action, 0) for action in self.actions]

    def _possible_after(self, seen: Observation) -> Sequence[int]:
        """The actions in order, less any that by construction cannot be played after this observation."""
        return sorted(dict(seen)) if self.model.response.only_observed else self.actions

    def _chances(self, seen: Observation, targets: Sequence[int]) -> dict[int, Number]:
        """The probability of each of these actions tomorrow."""
        if self.rule.updates:
            self._run_updates(seen, targets)
        return dict(zip(targets, self.behaviour.respond_at_each(seen, targets), strict=True))

    def _run_updates(self, seen: Observation, actions: Sequence[int]) -> None:
        """Raises `Undefined` where an update is, even one that the response does not read."""
        tomorrow = self.behaviour.after(seen)
        for name in self.rule.updates:
            if self.rule.state[name]:  # a vector's entries are worked out only when asked for
                for action in actions:
                    tomorrow[name](action)

    @cached_property
    def alike(self) -> list[list[int]]:
        """Classes of actions that neither the rule nor the point can tell apart."""
        named, symmetric = self.rule.labels
        vectors = [value for value in self.point.variables.values() if isinstance(value, tuple)]

        def key_of(number: Number) -> Hashable:
            """Equal numbers may get different keys, which costs only time. Different ones never get the same key."""
            return number if isinstance(number, Real) else numeral(number)

        def key_of_arm(arm: Arm) -> Hashable:
            return tuple(map(key_of, itertools.chain(*arm)))

        columns = [mapped(key_of_arm, self.point.bandit), *(mapped(key_of, vector) for vector in vectors)]
        keys = zip(*columns, strict=True)
        classes: dict[Hashable, list[int]] = {}
        for k, key in zip(self.actions, keys, strict=True):
            stands_alone = k <= named or not symmetric
            classes.setdefault(k if stands_alone else key, []).append(k)
        return list(classes.values())

    def _stand_ins(self, action: int) -> dict[int, int]:
        """This action, and one of each class of `alike` among the rest, with how many actions each stands for."""
        counts = {action: 1}
        for members in self.alike:
            others = [k for k in members if k != action]
            if others:
                counts[others[0]] = len(others)
        return counts

    @cached_property
    def f(self) -> list[Number]:
        """The expected change in each action's probability, or in its share of the population."""
        if not self.is_lone_learner:
            return self._f_over_groups()
        if not self.model.observes.forgone:
            return self._f_over_classes()
        return self.f_over_worlds(Play._f_over_classes)

    def f_over_worlds(self, f_of: Callable[[Play], Sequence[Number]]) -> list[Number]:
        """The mean of f over the plays of `in_each_world`, given a way to work it out in each."""
        motions = [(chance, f_of(play)) for chance, play in self.in_each_world]
        return [total(chance * f[place] for chance, f in motions) for place in range(self.point.size)]

    def _f_over_groups(self) -> list[Number]:
        """Sums the response over everything that can be observed."""
        terms: dict[int, list[Number]] = {action: [] for action in self.actions}
        for seen, chance in self.outcomes():
            for action, probability in self._chances(seen, self._possible_after(seen)).items():
                if probability:
                    terms[action].append(chance * probability)
        return [total(terms[action]) - today for action, today in enumerate(self.shares, 1)]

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
            played = self._stand_ins(i).items()  # playing i itself differs from playing another of its class
            tomorrow = total(weight * response(i) for j, count in played for weight, response in draws(j, count))
            change |= dict.fromkeys(members, tomorrow - self.shares[i - 1])
        return [change[i] for i in self.actions]

    @cached_property
    def gain(self) -> Number:
        """The expected change in the average payoff: g, or EIP."""
        return self.gain_from(self.f)

    def gain_from(self, f: Sequence[Number]) -> Number:
        """Σ f(i) πᵢ."""
        classes = self.alike if self.model.observes.is_own_draw else [[k] for k in self.actions]
        terms = []
        for members in classes:
            place = members[0] - 1
            if change := f[place]:
                terms.append(len(members) * self.means[place] * change)
        return total(terms)

    # Whether a response is a distribution

    def fault(self, seen: Observation) -> str:
        """Why the response to an observation is certainly no distribution, or has a negative rate; or nothing."""
        return self._fault_among(dict.fromkeys(self._possible_after(seen), 1), seen)

    def faults(self) -> Iterator[tuple[Observation, str]]:
        """Observations that the bandit can give and whose response has a fault, if there are any, each with that."""
        for _, there in self.in_each_world:
            for group in there._distinct_groups():
                for seen, _ in there.observations(group):
                    if self.is_lone_learner:
                        fault = there._fault_among(there._stand_ins(group[0]), seen)
                    else:
                        fault = there.fault(seen)
                    if fault:
                        yield seen, fault

    def _fault_among(self, counts: Mapping[int, int], seen: Observation) -> str:
        """The fault of a response, given the actions to look at, and how many actions each stands for."""
        try:
            chances = self._chances(seen, sorted(counts))
        except Undefined as error:
            return f"the response is undefined: {error}"
        negative = (action for action, chance in chances.items() if certain_sign(chance) < 0)
        if self.model.response.is_rate:
            own_action, _ = seen[0]
            switches = (action for action in negative if action != own_action)
            return next((f"the rate of switching to action {action} is negative" for action in switches), "")
        if action := next(negative, None):
            return f"action {action} gets a negative probability"
        in_all = total(chance if counts[action] == 1 else counts[action] * chance for action, chance in chances.items())
        return "the probabilities do not sum to 1" if certain_sign(in_all - 1) else ""


def certain_sign(value: Number) -> int:
    """The sign, or 0 where it cannot be told from zero."""
    try:
        return sign(value)
    except Unsure:
        return 0
