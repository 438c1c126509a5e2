"""Follows up a *dead end*: a case that the search could not rule out, and in which the obligation may really fail.

A dead end suggests points in two ways. The solver may have a model of the case, from which `guesses` reads some. And
the case says which actions coincide, so a `descent` can start from a plain point where they coincide in that way.
"""

from __future__ import annotations

from typing import NamedTuple

from symlearn.core.reals import Number
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.descent import descend
from symlearn.prover.points.guesses import at_the_ends, from_the_model
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import DRAWN, Sampler
from symlearn.prover.sizes import allowed_sizes
from symlearn.search.budget import Stuck
from symlearn.search.lemmas.ruling_out import Open
from symlearn.search.names import action_variable
from symlearn.search.patterns import FalseAt


class Descent(NamedTuple):
    """What tells one descent from another, so that none is made twice."""

    obligation: Obligation
    start: tuple[tuple[str, Number], ...]  # the values of the obligation's own variables
    may_grow: bool  # whether it may add actions


class DeadEnds:
    """Follows up the dead ends of the searches about one subject.

    A guess with far more actions than the search had named is not tried at once, since a smaller n may fail too, and
    would make the better counterexample. It waits in `large_guesses` until the small sizes are settled.
    """

    def __init__(self, sampler: Sampler) -> None:
        self.sampler = sampler
        self.large_guesses: dict[Obligation, list[Probe]] = {}
        self.true_when_small: set[Obligation] = set()  # proved for the small sizes, so any failure has many actions
        self.descents: set[Descent] = set()

    def failure(self, dead_end: Stuck, obligation: Obligation, least: int, patience: float) -> Probe | None:
        """A probe at which the obligation fails, if the dead end of a search for n ≥ `least` leads to one."""
        if isinstance(dead_end, FalseAt):
            return self._first_failure(obligation, self._at_labels(obligation, dead_end.labels, least))
        if not isinstance(dead_end, Open):  # the search has only given up
            return None
        found = self._first_failure(obligation, self._small_guesses(dead_end, obligation, least))
        if found is None and obligation.margin is not None:
            return self._by_descent(dead_end, obligation, least, patience)
        return found

    def _first_failure(self, obligation: Obligation, guesses: list[Probe]) -> Probe | None:
        return next((guess for guess in guesses if self.sampler.is_failure(obligation, guess)), None)

    def _first_size(self, start: int) -> int | None:
        return next(allowed_sizes(self.sampler.subject, start), None)

    def _at_labels(self, obligation: Obligation, labels: tuple[int, ...], size: int) -> list[Probe]:
        """The probes whose actions have these labels, for an obligation that has no other unknown."""
        point = self.sampler.first_setting(size)
        if point is None:
            return []
        actions, prepared = obligation.actions.split(), self.sampler.scope(point)
        if prepared is None or len(labels) < len(actions) or obligation.chances or obligation.reads & DRAWN:
            return []
        probe = Probe(point, dict(zip(actions, labels, strict=False)))
        return at_the_ends(obligation, probe, prepared.low, prepared.high)

    def _small_guesses(self, dead_end: Open, obligation: Obligation, least: int) -> list[Probe]:
        """The guesses that the solver's model gives, less the large ones, which are kept for later."""
        largest = max(_size_with_one_spare(dead_end, least), self._first_size(least) or least)
        guesses = from_the_model(self.sampler.subject, obligation, dead_end)
        self.large_guesses.setdefault(obligation, []).extend(each for each in guesses if each.point.size > largest)
        return [each for each in guesses if each.point.size <= largest]

    def _by_descent(self, dead_end: Open, obligation: Obligation, least: int, patience: float) -> Probe | None:
        """Descends once for each pattern of actions, and once more among many actions when the small n are settled."""
        size = self._first_size(_size_with_one_spare(dead_end, least)) or self._first_size(least) or least
        start = self._in_the_pattern(dead_end, obligation, size)
        if start is None:
            return None
        descent = Descent(obligation, tuple(start.bound.items()), may_grow=obligation in self.true_when_small)
        if descent in self.descents:
            return None
        self.descents.add(descent)
        with self.sampler.limited(patience):
            found = descend(self.sampler, obligation, start, descent.may_grow)
        if found is not None and found.point.size > size:
            self.large_guesses.setdefault(obligation, []).append(found)
            return None
        return found

    def _in_the_pattern(self, dead_end: Open, obligation: Obligation, size: int) -> Probe | None:
        """A plain point, at which the obligation's actions coincide as they do where the search ended."""
        named = dead_end.case.world.named
        chosen = {letter: dead_end.chosen.get(action_variable(letter)) for letter in obligation.actions.split()}
        needs_more_than_a_setting = obligation.chances or obligation.reads & DRAWN
        if None in chosen.values() or size < len(named) or needs_more_than_a_setting:
            return None
        point = self.sampler.first_setting(size)
        if point is None or (prepared := self.sampler.scope(point)) is None:
            return None
        labels = {letter: named.index(action) + 1 for letter, action in chosen.items()}
        # A learner moves most when her payoff is high, and an imitator when hers is low and those of her peers high.
        letters = obligation.payoffs.split()
        payoffs = dict.fromkeys(letters, prepared.high)
        if len(letters) > 1:
            payoffs[letters[0]] = prepared.low
        return Probe(point, labels | payoffs)


def _size_with_one_spare(dead_end: Open, least: int) -> int:
    """The smallest n from `least` on that leaves one action beside those that the search had named."""
    return max(least, len(dead_end.case.world.named) + 1)
