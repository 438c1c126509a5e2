"""Tries an obligation at small exact points: the quickest way to a counterexample, and to one with short numbers.

A *setting* has values for the parameters and the state. A *pattern* says which of the obligation's actions coincide,
with each other or with an action that the rule singles out. A *round* takes one setting, and tries each pattern there
with some payoffs. One pattern in one round is a *try*.

The first setting is the plainest that the assumptions allow. Each later one changes a recent one a little, so the
settings make a random walk that stays within the assumptions, and reaches less plain values as the rounds go on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from flint import fmpq

from symlearn.core.point import Point
from symlearn.core.reals import Number
from symlearn.language.syntax import FORGONE
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.draws import EVEN_ROUNDS, PLAIN_ROUNDS, Drawn, Draws, within_unit_interval
from symlearn.prover.points.probes import Prepared, Probe, Tester
from symlearn.prover.subject import Subject

FIRST_GUESSES, NEXT_GUESSES = 24, 4  # made to find a setting that the assumptions allow: the first, and each next one
REPEATS = 2  # more rounds at the first setting, so that it meets each of the plainest payoffs
RECENT = 3  # a step of the walk starts from one of the last so many settings
LATE_ROUND = 20  # by which every plain value can be drawn
DRAWN = {"pi", "p", FORGONE}  # anew in each round
MAX_PATTERNS = 200
IRRATIONAL_COST = 4  # in tries, since it takes algebra to tell that such numbers are equal
Pattern = tuple[int, ...]  # for each of the obligation's actions, which action it is, counted from 0


def patterns(count: int, labels: int, generics: int, start: Pattern = ()) -> Iterator[Pattern]:
    """The ways for `count` actions to fall among some labelled actions and some generic ones, numbered from 0.

    The generic ones are all alike, so they are used in order. With one label and two generic ones, two actions
    give (0, 0), (0, 1), (1, 0), (1, 1) and (1, 2). Only the patterns that begin with `start` are given.
    """
    if len(start) == count:
        yield start
        return
    first_unused = max([labels, *(place + 1 for place in start)])
    for place in range(min(first_unused + 1, labels + generics)):
        yield from patterns(count, labels, generics, (*start, place))


def pattern_of(actions: Sequence[int], labels: int) -> Pattern:
    """The one of the `patterns` that these actions follow. With one label, (5, 0, 3, 5) follows (1, 0, 2, 1)."""
    generics = list(dict.fromkeys(action for action in actions if action >= labels))
    return tuple(action if action < labels else labels + generics.index(action) for action in actions)


class Sampler(Tester):
    """Remembers its settings and rounds, so that a second search tries new points."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.draws = Draws(subject)
        self.settings: dict[int, list[Point]] = {}  # that the assumptions allow, by size
        self.rounds: Counter[tuple[Obligation, int]] = Counter()  # how many have been made, by obligation and size
        self.has_choices = bool(subject.variables or subject.functions)  # so that one setting differs from another

    def first_setting(self, size: int) -> Point | None:
        """Parameters and a state that the assumptions allow, if a few plain guesses find any."""
        if size not in self.settings:
            self.settings[size] = []
            for round_ in range(FIRST_GUESSES if self.has_choices else 1):
                if self.admit(self._plain_guess(size, round_)):
                    break
            else:
                self.admit(self._small_guess(size))
        return next(iter(self.settings[size]), None)

    def _plain_guess(self, size: int, round_: int) -> Point:
        variables = self.subject.variables.items()
        values = {name: self.draws.plain(name, per_action, size, round_) for name, per_action in variables}
        return Point(size, {**values, **self.draws.tables(size, some_even=False)})

    def _small_guess(self, size: int) -> Point:
        """The plainest guess with its numbers made so small that they add up to less than 1, as weights often must."""
        plainest = self._plain_guess(size, round_=0)
        scalars = [name for name, per_action in self.subject.variables.items() if not per_action]
        small = {name: plainest.variables[name] * fmpq(1, len(scalars)) for name in scalars}
        return replace(plainest, variables={**plainest.variables, **small})

    def admit(self, point: Point) -> bool:
        """Keeps a point as a setting, if the assumptions allow it."""
        is_allowed = self.scope_for(point) is not None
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
        every_pattern = self._patterns(obligation, size)
        rounds_differ = self.has_choices or obligation.payoffs or obligation.chances or obligation.reads & DRAWN
        spent = 0
        while True:
            round_ = self.rounds[obligation, size]
            self.rounds[obligation, size] += 1
            setting = self._setting(size, place=max(round_ - REPEATS, 0))
            point = self._completed(obligation, setting, round_)
            prepared = self.scope_for(point, obligation)
            if prepared is None:
                return None
            for bound in self._bounds(obligation, point, prepared, round_, every_pattern, tries):
                probe = Probe(point, bound)
                if self.fails(obligation, probe, prepared):
                    return probe
                if self.allowance.terms < 0:
                    return None
            is_slow = self.subject.has_irrationals and round_ > PLAIN_ROUNDS
            spent += len(every_pattern) * (IRRATIONAL_COST if is_slow else 1)
            if spent >= tries or not rounds_differ:
                return None

    def _patterns(self, obligation: Obligation, size: int) -> list[Pattern]:
        """Every way for the obligation's actions to fall, or a random choice of them if they are many."""
        labels = self.subject.labels.joined(obligation.labels)
        labelled = min(size, labels.largest) if labels.rest_alike else size  # the actions that can be told apart
        count = len(obligation.actions.split())
        if labelled**count > MAX_PATTERNS:
            return [self._random_pattern(count, labelled) for _ in range(MAX_PATTERNS)]
        return list(patterns(count, labelled, generics=min(count, size - labelled)))

    def _random_pattern(self, count: int, labelled: int) -> Pattern:
        return tuple(self.draws.random.randrange(labelled) for _ in range(count))

    def _setting(self, size: int, place: int) -> Point:
        """The setting at some place on the walk. If the walk cannot be taken that far, an earlier one serves again."""
        known = self.settings[size]
        if place >= len(known) and self.has_choices:
            self._walk_on(size, place)
        return known[place % len(known)]

    def _walk_on(self, size: int, place: int) -> None:
        """Adds a setting to the walk, if a few guesses find one that the assumptions allow."""
        for _ in range(NEXT_GUESSES):
            start = self.draws.random.choice(self.settings[size][-RECENT:])
            changes = self._changes(start, place)
            tables = self.draws.tables(size, some_even=True)
            if self.admit(Point(size, {**start.variables, **changes, **tables})):
                return
            # Assumptions most often keep the entries of a vector in [0, 1], and few draws have them all there.
            clipped = {name: within_unit_interval(value) for name, value in changes.items()}
            if clipped != changes and self.admit(Point(size, {**start.variables, **clipped, **tables})):
                return

    def _changes(self, start: Point, place: int) -> dict[str, Drawn]:
        """A step of the walk: a plain value for one variable, or extreme values for several."""
        variables, random = list(self.subject.variables.items()), self.draws.random
        fewest = min(len(variables), 1)  # there may be none, where only unknown functions vary
        if place >= PLAIN_ROUNDS and self.draws.happens(0.5):
            chosen = random.sample(variables, random.randint(fewest, len(variables)))
            return self.draws.extremes(chosen, start)
        chosen = random.sample(variables, fewest)
        return {name: self.draws.plain(name, per_action, start.size, LATE_ROUND) for name, per_action in chosen}

    def _completed(self, obligation: Obligation, point: Point, round_: int) -> Point:
        """A setting with the shares of the peers, forgone payoffs and a bandit, if the obligation reads them."""
        reads = obligation.reads
        observed = self.subject.observes.variables.keys() & reads
        if "p" in observed:
            shares_round = round_ + EVEN_ROUNDS - 1  # so that the peers' shares are even in round 0 only
            shares = self.draws.plain("p", True, point.size, shares_round)
            point = replace(point, variables={**point.variables, "p": shares})
        if not ("pi" in reads or FORGONE in observed) or (prepared := self.scope_for(point)) is None:
            return point
        if FORGONE in observed:
            payoffs = self.draws.forgone(point.size, prepared.low, prepared.high, round_)
            point = replace(point, variables={**point.variables, FORGONE: payoffs})
        if "pi" in reads:
            point = replace(point, bandit=self.draws.bandit(point.size, prepared.low, prepared.high, round_))
        return point

    def _bounds(
        self, obligation: Obligation, point: Point, prepared: Prepared, round_: int, choices: list[Pattern], most: int
    ) -> Iterator[dict[str, Number]]:
        """Values for the obligation's own variables in one round: a set for each pattern, or for `most` of them."""
        ties = self.draws.ties(point, prepared.low, prepared.high) if round_ >= PLAIN_ROUNDS else []
        chosen = choices if len(choices) <= most else self.draws.random.sample(choices, most)
        letters = obligation.actions.split()
        for pattern in chosen:
            actions = {letter: place + 1 for letter, place in zip(letters, pattern, strict=True)}
            payoffs = self._payoffs(obligation, prepared, ties, round_)
            chances = {letter: self.draws.chance(round_) for letter in obligation.chances.split()}
            yield actions | payoffs | chances

    def _payoffs(
        self, obligation: Obligation, prepared: Prepared, ties: list[Number], round_: int
    ) -> dict[str, Number]:
        """A value for each of the obligation's payoffs. Half of the time, one of them is taken from the `ties`."""
        letters, random = obligation.payoffs.split(), self.draws.random
        values = self.draws.payoffs(len(letters), prepared.low, prepared.high, round_)
        payoffs = dict(zip(letters, values, strict=True))
        if ties and letters and self.draws.happens(0.5):
            tie = random.choice(ties)
            payoffs[random.choice(letters)] = tie
        return payoffs
