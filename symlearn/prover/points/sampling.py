"""Tries an obligation at small exact points: the quickest way to a counterexample, and to one with short numbers."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq

from symlearn.core.claims import Table
from symlearn.core.deciding import is_rational
from symlearn.core.exact import Allowance, Exact
from symlearn.core.point import Point, as_vectors, lottery, sure
from symlearn.core.reals import Number, Unsure, approximate, sign, total
from symlearn.core.shrink import length, simpler_values
from symlearn.language.interpreter import Scope, Undefined
from symlearn.prover.obligation import Obligation
from symlearn.prover.subject import Subject

HALF = fmpq(1, 2)
SCALARS = [HALF, 1, fmpq(1, 4), 2, 0, fmpq(1, 10), fmpq(3, 4), 3, -1, fmpq(9, 10), fmpq(1, 100), 10, fmpq(99, 100), 100]
PLACES = [HALF, 1, 0, fmpq(1, 4), fmpq(3, 4), fmpq(1, 10), fmpq(9, 10), fmpq(1, 3), fmpq(2, 3), fmpq(1, 100)]
WEIGHTS = [1, 1, 2, 3, 9, 99]
DISTINCT = 5
PLAIN_ROUNDS = 6  # with short numbers only, before extremes and ties are tried
IRRATIONAL_COST = 4  # in tries, since it takes algebra to tell that such numbers are equal
EXTREME_WEIGHTS = [1, 1, 10**6, 10**18]
TERMS = 200_000  # of loops over the actions, that one search may work out for each unit of patience


def patterns(count: int, labels: int, generics: int, start: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """The ways for some actions to be labels or generic ones, from 0, with the generic ones in order of appearance."""
    if len(start) == count:
        yield start
        return
    first_unused = max([labels, *(place + 1 for place in start)])
    for place in range(min(first_unused + 1, labels + generics)):
        yield from patterns(count, labels, generics, (*start, place))


def _numbers_in(point: Point) -> list[Number]:
    """The rational values of its variables, with the first few entries of each vector."""
    entries = [value[:3] if isinstance(value, tuple) else [value] for value in point.variables.values()]
    return [value for each in entries for value in each if is_rational(value)]


@dataclass(frozen=True)
class Probe:
    """A point with values for an obligation's own variables. The point's bandit gives pi."""

    point: Point
    bound: Mapping[str, Number]

    def __getitem__(self, name: str) -> Number:
        return self.bound[name]


class Sampler:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.random = subject, random.Random(0)
        self.allowance = Allowance()
        self.starved = False  # the last search ran out of work
        self.settings: dict[int, list[Point]] = {}
        self.rounds: Counter[tuple[Obligation, int]] = Counter()  # made so far at each size; a new search goes on

    def scope(self, point: Point) -> tuple[Scope, Exact] | None:
        """None where the assumptions do not hold."""
        domain = Exact(point.size, point.bandit, self.allowance)
        try:
            behaviours = self.subject.behaviours(domain, as_vectors(point.variables))
            if all(behaviour.in_scope() for behaviour in behaviours):
                return self.subject.scope(behaviours, lambda k: domain.mean(lambda x: x, k)), domain
        except (Undefined, Unsure):
            pass
        return None

    def _at(self, obligation: Obligation, probe: Probe, prepared: tuple[Scope, Exact]) -> tuple[Scope, Exact]:
        """The point's scope, with the names that the obligation adds."""
        scope, domain = prepared
        scope = scope | as_vectors({"p": probe.point.variables.get("p")}) if self.subject.observes.peers else scope
        if obligation.in_rule_names:
            scope = scope | scope["behaviour"].scope
        elif "u" in obligation.reads:
            scope = scope | {"u": lambda k: k * fmpq(2, domain.size + 1) - 1}
        return {**scope, **probe.bound}, domain

    def fails(self, obligation: Obligation, probe: Probe, prepared: tuple[Scope, Exact] | None = None) -> bool:
        if (prepared := prepared or self.scope(probe.point)) is None:
            return False
        try:
            return not obligation.holds(*self._at(obligation, probe, prepared))
        except Undefined:
            return True
        except Unsure:
            return False

    def margin(self, obligation: Obligation, probe: Probe) -> Number | None:
        """Roughly by how much an inequality holds at the probe. None where the obligation says nothing there."""
        if obligation.margin is None or (prepared := self.scope(probe.point)) is None:
            return None
        scope, domain = self._at(obligation, probe, prepared)
        try:
            return approximate(obligation.margin(scope, domain)) if obligation.applies(scope, domain) else None
        except (Undefined, Unsure):
            return None

    def first_setting(self, size: int) -> Point | None:
        """Parameters and a state that the assumptions allow, if a few plain guesses find any."""
        if size not in self.settings:
            self.settings[size] = []
            for attempt in range(24 if self.subject.variables or self.subject.functions else 1):
                guess = {name: self._guess(name, each, size, attempt) for name, each in self.subject.variables.items()}
                if self.admit(Point(size, guess | self._tables(size))):
                    break
        return next(iter(self.settings[size]), None)

    def admit(self, point: Point) -> bool:
        allowed = self.scope(point) is not None
        known = self.settings.setdefault(point.size, [])
        if allowed:
            known.append(point)
        return allowed

    def _tables(self, size: int) -> dict[str, Table]:
        """An unknown function often stands for a response, so some give every action an equal chance."""

        def table() -> Table:
            is_even = self.settings[size] and self.random.random() < 0.4
            return Table(lambda *arguments: fmpq(1, size)) if is_even else Table.arbitrary(self.random.random())

        return {name: table() for name in self.subject.functions}

    def _guess(self, name: str, each: bool, size: int, attempt: int) -> Any:
        def scalar() -> Number:
            return SCALARS[attempt] if attempt < 2 else self.random.choice(SCALARS[: 4 + attempt // 2])

        if name == self.subject.rule.shares:
            weights = self._spread([1 if attempt < 4 else self.random.choice(WEIGHTS) for _ in range(DISTINCT)], size)
            if self.subject.zero_shares and attempt >= 4 and self.random.random() < 0.5:
                played = self.random.randrange(size)
                weights = tuple(w if k == played else self.random.choice((0, w)) for k, w in enumerate(weights))
            whole = sum(weights)
            shares = {weight: fmpq(weight, whole) for weight in set(weights)}
            return tuple(shares[weight] for weight in weights)
        if attempt < 2 and name in map(str, self.subject.rule.payoffs):
            return list(map(str, self.subject.rule.payoffs)).index(name)
        return self._spread([scalar() for _ in range(DISTINCT)], size) if each else scalar()

    def _spread(self, values: list[Any], size: int) -> tuple[Any, ...]:
        return (*values, *values[-1:] * size)[:size]

    def _extreme(self, name: str, each: bool, start: Point) -> Any:
        """So few different values that there are ties, and among them the rule's constants and its other variables."""
        size = start.size
        if name == self.subject.rule.shares:
            weights = self._spread(self.random.choices(EXTREME_WEIGHTS, k=DISTINCT), size)
            whole = sum(weights)
            shares = {weight: fmpq(weight, whole) for weight in set(weights)}
            return tuple(shares[weight] for weight in weights)
        pool = self.random.choice([[0, 1], [0, 1, *self.subject.constants], SCALARS, _numbers_in(start) or SCALARS])
        values = self.random.choices(pool, k=self.random.choice((1, 2)))
        return self._spread(self.random.choices(values, k=DISTINCT), size) if each else values[0]

    def _setting(self, size: int, place: int) -> Point:
        """A step of a walk from the first setting, which changes one variable, or moves several to extremes."""
        known, names = self.settings[size], list(self.subject.variables.items())
        for _ in range(4 if place >= len(known) and (names or self.subject.functions) else 0):
            start = self.random.choice(known[-3:])
            if place >= PLAIN_ROUNDS and self.random.random() < 0.5:
                chosen = self.random.sample(names, self.random.randint(min(len(names), 1), len(names)))
                changed = {name: self._extreme(name, each, start) for name, each in chosen}
            else:
                chosen = self.random.sample(names, min(len(names), 1))
                changed = {name: self._guess(name, each, size, 20) for name, each in chosen}
            if self.admit(Point(size, {**start.variables, **changed, **self._tables(size)})):
                break
        return known[place % len(known)]

    def _actions(self, obligation: Obligation, size: int) -> list[tuple[int, ...]]:
        labels, alike = self.subject.labels
        labels = min(size, max(labels, obligation.labels[0])) if alike and obligation.labels[1] else size
        count = len(obligation.actions.split())
        if labels**count > 200:
            return [tuple(self.random.randrange(labels) for _ in range(count)) for _ in range(200)]
        return list(patterns(count, labels, min(count, size - labels)))

    def search(self, obligation: Obligation, size: int, tries: int, patience: float = 1) -> Probe | None:
        """Goes through the patterns of actions again and again, at plain values first."""
        self.starved = False
        if self.first_setting(size) is None:
            return None
        with self.limited(patience):
            return self._search(obligation, size, tries)

    @contextmanager
    def limited(self, patience: float) -> Iterator[None]:
        """Loops over the actions have a budget of terms meanwhile, and a point that would exceed it decides nothing."""
        self.allowance.terms = TERMS * max(patience, 1)
        try:
            yield
        finally:
            self.starved, self.allowance.terms = self.allowance.terms < 0, math.inf

    def _search(self, obligation: Obligation, size: int, tries: int) -> Probe | None:
        choices, turn = self._actions(obligation, size), 0
        free = self.subject.variables or obligation.payoffs or obligation.chances or "pi" in obligation.reads
        while True:
            round_ = self.rounds[obligation, size]
            self.rounds[obligation, size] += 1
            setting = self._setting(size, max(round_ - 2, 0))  # the plainest is tried at each of the plain payoffs
            point = self._with_bandit(obligation, setting, round_)
            if (prepared := self.scope(point)) is None:
                return None
            low, high = prepared[0]["lo"], prepared[0]["hi"]
            ties = self._ties(point, low, high) if round_ >= PLAIN_ROUNDS else []
            for pattern in choices if len(choices) <= tries else self.random.sample(choices, tries):
                bound: dict[str, Number] = {a: k + 1 for a, k in zip(obligation.actions.split(), pattern, strict=True)}
                places = self._places(len(obligation.payoffs.split()), round_)
                bound |= {x: low + (high - low) * u for x, u in zip(obligation.payoffs.split(), places, strict=True)}
                if ties and obligation.payoffs and self.random.random() < 0.5:
                    bound[self.random.choice(obligation.payoffs.split())] = self.random.choice(ties)
                bound |= {name: self.random.choice(PLACES[: 3 + round_]) for name in obligation.chances.split()}
                if self.fails(obligation, probe := Probe(point, bound), prepared):
                    return probe
                if self.allowance.terms < 0:
                    return None
            turn += len(choices) * (IRRATIONAL_COST if self.subject.has_irrationals and round_ > PLAIN_ROUNDS else 1)
            if turn >= tries or not (free or self.subject.functions):
                return None

    def _ties(self, point: Point, low: Number, high: Number) -> list[Number]:
        """Payoffs that equal a constant or a parameter, perhaps once rescaled: a rule may branch just there."""
        if self.subject.environments.ends_only or not (is_rational(low) and is_rational(high)):
            return []
        numbers = [*self.subject.constants, *_numbers_in(point)]
        candidates = [*numbers, *(low + (high - low) * value for value in numbers)]
        return [x for x in candidates if low <= x <= high]

    def _places(self, count: int, round_: int) -> list[Number]:
        """Places in the payoff range, from 0 to 1."""
        if self.subject.environments.ends_only:
            return [self.random.randint(0, 1) for _ in range(count)]
        if count == 1 and round_ < len(PLACES):
            return [PLACES[round_]]
        if round_ >= PLAIN_ROUNDS and self.random.random() < 0.3:
            return [self.random.randint(0, 1) for _ in range(count)]
        return [self.random.choice(PLACES[: 3 + round_ // 2]) for _ in range(count)]

    def _with_bandit(self, obligation: Obligation, point: Point, round_: int) -> Point:
        if "p" in obligation.reads and self.subject.observes.peers:
            point = replace(point, variables={**point.variables, "p": self._guess("p", True, point.size, round_ + 3)})
        if "pi" not in obligation.reads or (prepared := self.scope(point)) is None:
            return point
        low, high, narrow = prepared[0]["lo"], prepared[0]["hi"], self.subject.environments
        means = [low + (high - low) * self.random.choice(PLACES[: 3 + round_ // 2]) for _ in range(DISTINCT)]
        risky = [narrow.ends_only or (not narrow.riskless and self.random.random() < 0.5) for _ in means]
        arms = [lottery(low, high, mean) if risk else sure(mean) for mean, risk in zip(means, risky, strict=True)]
        return replace(point, bandit=self._spread(arms, point.size))

    def tidied(self, obligation: Obligation, probe: Probe) -> Probe:
        """The probe with shorter numbers, where it still fails."""
        budget = max(240 // probe.point.size, 12 if probe.point.size <= 1000 else 0)
        for key in [*probe.point.variables, *obligation.variables[len(obligation.actions.split()) :]] * 2:
            value = probe.bound[key] if key in probe.bound else probe.point.variables[key]
            if isinstance(value, Table) or length(value) <= 8 * (len(value) if isinstance(value, tuple) else 1):
                continue
            for simpler in simpler_values(value, key == self.subject.rule.shares):
                if key in probe.bound:
                    candidate = Probe(probe.point, {**probe.bound, key: simpler})
                else:
                    candidate = Probe(
                        replace(probe.point, variables={**probe.point.variables, key: simpler}), probe.bound
                    )
                if (
                    (budget := budget - 1) >= 0
                    and self.within_range(obligation, candidate)
                    and self.fails(obligation, candidate)
                ):
                    probe = candidate
                    break
        return probe

    def within_range(self, obligation: Obligation, probe: Probe) -> bool:
        if (prepared := self.scope(probe.point)) is None:
            return False
        low, high = prepared[0]["lo"], prepared[0]["hi"]
        allowed = (0,) if self.subject.environments.ends_only else (0, 1)
        payoffs = [probe[name] for name in obligation.payoffs.split()] + [
            x for arm in {*probe.point.bandit} for x, _ in arm
        ]
        shares = [value for name, value in probe.point.variables.items() if name == self.subject.rule.shares]
        least = 0 if self.subject.zero_shares else 1  # the lowest sign that a share may have
        return (
            all(sign((x - low) * (high - x)) in allowed for x in payoffs)
            and all(sign(probe[name] * (1 - probe[name])) >= 0 for name in obligation.chances.split())
            and all(sign(total(value) - 1) == 0 and all(sign(share) >= least for share in value) for value in shares)
        )
