"""Tries an obligation at small exact points: the quickest way to a counterexample, and to one with short numbers.

A *setting* is a point with values for the parameters and the state. A *round* takes one setting, and tries each
pattern of the obligation's actions there. Later rounds use less plain values.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from symlearn.core.point import Point
from symlearn.core.reals import Number
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.draws import EVEN_ROUNDS, PLAIN_ROUNDS, Drawn, Draws
from symlearn.prover.points.probes import Prepared, Probe, Tester
from symlearn.prover.subject import Subject

FIRST_GUESSES, NEXT_GUESSES = 24, 4  # at a setting that the assumptions allow
LATE_ROUND = 20  # by which every plain value can be drawn
MAX_PATTERNS = 200
IRRATIONAL_COST = 4  # in tries, since it takes algebra to tell that such numbers are equal
Pattern = tuple[int, ...]


def patterns(count: int, labels: int, generics: int, start: Pattern = ()) -> Iterator[Pattern]:
    """The ways for `count` actions to fall among some labelled actions and some generic ones, numbered from 0.

    The generic ones are all alike, so they are used in order. With one label and two generic ones, two actions
    give (0, 0), (0, 1), (1, 0), (1, 1) and (1, 2).
    """
    if len(start) == count:
        yield start
        return
    first_unused = max([labels, *(place + 1 for place in start)])
    for place in range(min(first_unused + 1, labels + generics)):
        yield from patterns(count, labels, generics, (*start, place))


class Sampler(Tester):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.draws = Draws(subject)
        self.settings: dict[int, list[Point]] = {}  # that the assumptions allow, by size
        self.rounds: Counter[tuple[Obligation, int]] = Counter()  # made so far at each size; a new search goes on
        self.has_choices = bool(subject.variables or subject.functions)  # so that one setting differs from another

    def first_setting(self, size: int) -> Point | None:
        """Parameters and a state that the assumptions allow, if a few plain guesses find any."""
        if size not in self.settings:
            self.settings[size] = []
            variables = self.subject.variables.items()
            for attempt in range(FIRST_GUESSES if self.has_choices else 1):
                guess = {name: self.draws.plain(name, each, size, attempt) for name, each in variables}
                if self.admit(Point(size, {**guess, **self.draws.tables(size, some_even=False)})):
                    break
        return next(iter(self.settings[size]), None)

    def admit(self, point: Point) -> bool:
        """Keeps a point as a setting, if the assumptions allow it."""
        is_allowed = self.scope(point) is not None
        known = self.settings.setdefault(point.size, [])
        if is_allowed:
            known.append(point)
        return is_allowed

    def search(self, obligation: Obligation, size: int, tries: int, patience: float = 1) -> Probe | None:
        """A probe at which the obligation fails, if about so many tries find one."""
        self.starved = False
        if self.first_setting(size) is None:
            return None
        with self.limited(patience):
            return self._search(obligation, size, tries)

    def _search(self, obligation: Obligation, size: int, tries: int) -> Probe | None:
        choices, spent = self._patterns(obligation, size), 0
        rounds_differ = self.has_choices or obligation.payoffs or obligation.chances or "pi" in obligation.reads
        while True:
            round_ = self.rounds[obligation, size]
            self.rounds[obligation, size] += 1
            setting = self._setting(size, max(round_ - 2, 0))  # the plainest is tried at each of the plain payoffs
            point = self._completed(obligation, setting, round_)
            prepared = self.scope(point)
            if prepared is None:
                return None
            ties = self.draws.ties(point, prepared.low, prepared.high) if round_ >= PLAIN_ROUNDS else []
            chosen = choices if len(choices) <= tries else self.draws.random.sample(choices, tries)
            for pattern in chosen:
                probe = Probe(point, self._bound(obligation, pattern, prepared, ties, round_))
                if self.fails(obligation, probe, prepared):
                    return probe
                if self.allowance.terms < 0:
                    return None
            is_slow = self.subject.has_irrationals and round_ > PLAIN_ROUNDS
            spent += len(choices) * (IRRATIONAL_COST if is_slow else 1)
            if spent >= tries or not rounds_differ:
                return None

    def _patterns(self, obligation: Obligation, size: int) -> list[Pattern]:
        """Every way for the obligation's actions to fall, or a random choice of them if they are many."""
        labels, count = self.subject.labels.joined(obligation.labels), len(obligation.actions.split())
        distinct = min(size, labels.largest) if labels.rest_alike else size
        if distinct**count > MAX_PATTERNS:
            return [tuple(self.draws.random.randrange(distinct) for _ in range(count)) for _ in range(MAX_PATTERNS)]
        return list(patterns(count, distinct, min(count, size - distinct)))

    def _setting(self, size: int, place: int) -> Point:
        """The setting at some place on a random walk from the first, which is taken one step further if need be."""
        known = self.settings[size]
        if place >= len(known) and self.has_choices:
            for _ in range(NEXT_GUESSES):
                start = self.draws.random.choice(known[-3:])
                changes = self._changes(start, place)
                if self.admit(Point(size, {**start.variables, **changes, **self.draws.tables(size, some_even=True)})):
                    break
        return known[place % len(known)]

    def _changes(self, start: Point, place: int) -> dict[str, Drawn]:
        """A step of the walk: a plain value for one variable, or extreme values for several."""
        variables, random = list(self.subject.variables.items()), self.draws.random
        fewest = min(len(variables), 1)
        if place >= PLAIN_ROUNDS and self.draws.happens(0.5):
            chosen = random.sample(variables, random.randint(fewest, len(variables)))
            return {name: self.draws.extreme(name, each, start) for name, each in chosen}
        chosen = random.sample(variables, fewest)
        return {name: self.draws.plain(name, each, start.size, LATE_ROUND) for name, each in chosen}

    def _completed(self, obligation: Obligation, point: Point, round_: int) -> Point:
        """A setting with the shares of the peers and a bandit, if the obligation reads them."""
        for name, each in self.subject.observes.variables.items():
            if name in obligation.reads:
                value = self.draws.plain(name, each, point.size, round_ + EVEN_ROUNDS - 1)  # even in round 0 only
                point = replace(point, variables={**point.variables, name: value})
        if "pi" in obligation.reads and (prepared := self.scope(point)) is not None:
            point = replace(point, bandit=self.draws.bandit(point.size, prepared.low, prepared.high, round_))
        return point

    def _bound(
        self, obligation: Obligation, pattern: Pattern, prepared: Prepared, ties: list[Number], round_: int
    ) -> dict[str, Number]:
        """Values for the obligation's own variables."""
        payoffs, random = obligation.payoffs.split(), self.draws.random
        bound: dict[str, Number] = {a: place + 1 for a, place in zip(obligation.actions.split(), pattern, strict=True)}
        bound.update(zip(payoffs, self.draws.payoffs(len(payoffs), prepared.low, prepared.high, round_), strict=True))
        if ties and payoffs and self.draws.happens(0.5):
            tie = random.choice(ties)
            bound[random.choice(payoffs)] = tie
        return bound | {name: self.draws.chance(round_) for name in obligation.chances.split()}
