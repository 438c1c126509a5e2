"""Chooses which interval of values to try next, until each value is in the region, out of it, or given up.

The values that are neither in nor out are *open*. Each *round* puts one open interval to the checker, and ends in one
of three ways.

- It is proved, and its values are in.
- It is refuted, and the failure rules some values out. This is a *retreat*: what is left is tried in a later round.
- It settles nothing. Then its two halves are tried in later rounds.

When the rounds are over, they start again with more patience, if some value is open for want of work.
"""

from collections.abc import Iterator
from typing import NamedTuple

from symlearn.checks.regions.checking import Check, check_interval
from symlearn.checks.regions.failures import Failures
from symlearn.checks.regions.intervals import NOTHING, Interval, ValueSet
from symlearn.checks.regions.widening import Widening
from symlearn.checks.regions.writing import written_intervals
from symlearn.errors import InputError
from symlearn.prover.strategy import Contradiction, Prover
from symlearn.prover.subject import Subject
from symlearn.records.regions import Region
from symlearn.records.scopes import scope_text
from symlearn.rules.rule import Rule

# For each level of patience.
MAX_ROUNDS = 32
MAX_HALVINGS = 8
MAX_RETREATS = 16

RETREATS_PER_HALVING = 3


def regions(rule: Rule, parameter: str, claim: str, patience: float, persist: bool = True) -> Iterator[Region]:
    """What is known so far, after each interval tried. With `persist`, it goes on for as long as more work may help."""
    if rule.parameters[parameter] or parameter in rule.values:
        raise InputError(f"{parameter} must be one free number", "parameter")
    prover = Prover(Subject((rule,)), patience)
    sweep = _Sweep(prover, parameter, claim)
    while True:
        if prover.setting:  # with no point that the assumptions allow, nothing can be proved or refuted
            yield from sweep.rounds()
        if not (persist and sweep.try_harder()):
            return


class _Progress(NamedTuple):
    """What came of one round."""

    proved: ValueSet = NOTHING  # the values that were shown to be in
    settled: ValueSet = NOTHING  # those that were shown to be in or out

    @property
    def is_retreat(self) -> bool:
        return bool(self.settled) and not self.proved


class _Sweep:
    """`inside` has been proved, `open` is not settled, and the rest fails or is not allowed by the assumptions.

    `prover` is for the rule with its parameter free, and keeps the patience. Each interval gets a prover of its own.
    """

    def __init__(self, prover: Prover, parameter: str, claim: str) -> None:
        self.prover, self.rule, self.parameter, self.claim = prover, prover.subject.rule, parameter, claim
        self.failures = Failures(prover, parameter)
        self.widening = Widening(self.rule, self.failures)
        self.inside, self.open = NOTHING, self.failures.allowed()
        self.starved = False  # an interval was left open for want of work

    def try_harder(self) -> bool:
        """Allows more work, and says whether that may settle more."""
        if self.prover.setting is None:  # no round has been made, and the work is still to find a setting
            return self.prover.try_harder()
        ran_out_of_work = self.starved or self.failures.branches.starved
        self.prover.starved = ran_out_of_work and bool(self.open)
        self.starved = self.failures.branches.starved = False
        self.widening.fruitless.clear()
        return self.prover.try_harder()

    def rounds(self) -> Iterator[Region]:
        """Tries the open intervals in turn, and gives what is known after each."""
        queue = list(self.open.intervals())
        retreats = halvings = 0
        for _ in range(MAX_ROUNDS):
            if not queue or retreats > MAX_RETREATS:
                return
            interval = queue.pop(0)
            progress = self._try(interval)
            self.inside |= progress.proved
            self.open -= progress.settled

            needs_halving = not progress.settled
            if progress.is_retreat:
                retreats += 1
                # An end that keeps retreating may never arrive, so now and then a plain number is tried as the end.
                needs_halving = retreats % RETREATS_PER_HALVING == 0
            if not needs_halving:
                queue.append(interval)
            elif not interval.is_point and halvings < MAX_HALVINGS:
                halvings += 1
                queue += interval.halves()
            yield self._region()
            queue = self._open_parts(queue)

    def _open_parts(self, intervals: list[Interval]) -> list[Interval]:
        return [part for interval in intervals for part in (interval.values & self.open).intervals()]

    def _region(self) -> Region:
        holds_on, unknown_on = written_intervals(self.inside), written_intervals(self.open)
        return Region(self.rule, self.parameter, self.claim, scope_text(self.rule), holds_on, unknown_on)

    def _try(self, interval: Interval) -> _Progress:
        """One round."""
        values = interval.values
        try:
            check = self._check(interval)
        except Contradiction:
            return _Progress(settled=values)
        if check.is_proved:
            if not interval.is_point:  # the proof says nothing of values that the assumptions do not allow
                values &= self.widening.surely_allowed(check, values)
            return _Progress(proved=values, settled=values)
        if not check.is_refuted:
            return _Progress()
        if interval.is_point:
            return _Progress(settled=values)
        out = self._confirmed(self.widening.ruled_out(check, values), check)
        for value in check.replayed_values(self.parameter):
            # Where only a sufficient condition failed, nothing is widened. But an end that fails can still go.
            if not interval._replace(with_low=False, with_high=False).holds(value):
                out |= Interval.point(value).values
        return _Progress(settled=out) if out & values else _Progress()

    def _check(self, interval: Interval) -> Check:
        check = check_interval(self.rule, self.parameter, interval, self.claim, self.prover.patience)
        self.starved = self.starved or check.ran_out_of_work
        return check

    def _confirmed(self, out: ValueSet, refutation: Check) -> ValueSet:
        """Of the values that widening rules out, the open intervals in which the checker refutes some value.

        Widening is not trusted. If the checker contradicts it anywhere, none of its answer is believed.
        """
        if out & self.inside:
            return NOTHING
        replayed = refutation.replayed_values(self.parameter)
        confirmed = NOTHING
        for interval in (out & self.open).intervals():
            if any(map(interval.holds, replayed)):
                confirmed |= interval.values
                continue
            try:
                spot_check = self._check(Interval.point(interval.interior.sample()))
            except Contradiction:  # widening has claimed a failure at a value that the assumptions do not allow
                return NOTHING
            if spot_check.is_proved:
                return NOTHING
            if spot_check.is_refuted:
                confirmed |= interval.values
        return confirmed
