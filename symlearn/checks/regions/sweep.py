"""Chooses which values to try next, until each is in the region, out of it, or given up.

The values that are neither in nor out are *open*. They are taken in *parts*, such as intervals. Each *round* puts one
open part to the checker, and ends in one of three ways.

- It is proved, and its values are in.
- It is refuted, and the failure rules some values out. This is a *retreat*: what is left is tried in a later round.
- It settles nothing. Then it is split, and the smaller parts are tried in later rounds.

When the rounds are over, they start again with more patience, if some value is open for want of work.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Generic

from symlearn.checks.regions.branches import V
from symlearn.checks.regions.checking import Check, check_part
from symlearn.checks.regions.failures import Failures
from symlearn.checks.regions.spaces import P, Space
from symlearn.checks.regions.widening import Widening
from symlearn.prover.strategy import Contradiction, Prover
from symlearn.prover.subject import Subject
from symlearn.rules.rule import Rule

# For each level of patience, and each parameter.
MAX_ROUNDS = 32
MAX_SPLITS = 8
MAX_RETREATS = 16

RETREATS_PER_SPLIT = 3  # in one parameter. With more there are more edges to find, so this grows as their square


@dataclass(frozen=True)
class Swept(Generic[V]):
    """`inside` has been proved, `open` is not settled, and the rest fails or is not allowed by the assumptions."""

    inside: V
    open: V


def sweep(
    rules: Sequence[Rule], space: Space[V, P], claim: str, patience: float, within: V, persist: bool = True
) -> Iterator[Swept[V]]:
    """What is known of the values `within`, after each round. With `persist`, it goes on while more work may help."""
    prover = Prover(Subject(tuple(rules)), patience)
    sweeping = _Sweep(prover, space, claim, within)
    while True:
        if prover.setting:  # with no point that the assumptions allow, nothing can be proved or refuted
            yield from sweeping.rounds()
        if not (persist and sweeping.try_harder()):
            return


class _Sweep(Generic[V, P]):
    """`prover` is for the rules with their parameters free, and keeps the patience. Each part gets its own prover."""

    def __init__(self, prover: Prover, space: Space[V, P], claim: str, within: V) -> None:
        self.prover, self.space, self.claim = prover, space, claim
        self.failures = Failures(prover, space)
        self.widening = Widening(self.failures)
        self.inside, self.open = space.nothing, within & self.failures.allowed()
        self.starved = False  # a part was left open for want of work

    def try_harder(self) -> bool:
        """Allows more work, and says whether that may settle more."""
        if self.prover.setting is None:  # no round has been made, and the work is still to find a setting
            return self.prover.try_harder()
        ran_out_of_work = self.starved or self.failures.branches.starved
        self.prover.starved = ran_out_of_work and bool(self.open)
        self.starved = self.failures.branches.starved = False
        self.widening.fruitless.clear()
        return self.prover.try_harder()

    def rounds(self) -> Iterator[Swept[V]]:
        """Tries the open parts in turn, and gives what is known after each."""
        queue, dimension = self.space.parts(self.open), len(self.space.parameters)
        retreats = splits = 0
        for _ in range(MAX_ROUNDS * dimension):
            if not queue or retreats > MAX_RETREATS * dimension:
                return
            part = queue.pop(0)
            proved, out = self._try(part)
            self.inside |= proved
            self.open -= proved | out

            needs_splitting = not proved and not out
            if out:
                retreats += 1
                # An edge that keeps retreating may never arrive, so now and then a plain one is tried in its place.
                needs_splitting = retreats % (RETREATS_PER_SPLIT * dimension**2) == 0
            if not needs_splitting:
                queue.append(part)
            elif not part.is_point and splits < MAX_SPLITS * dimension:
                splits += 1
                queue += part.split()
            yield Swept(self.inside, self.open)
            queue = [rest for part in queue for rest in self.space.parts(self.space.values(part) & self.open)]

    def _try(self, part: P) -> tuple[V, V]:
        """One round. It gives the values that were shown to be in, and those that were shown to be out."""
        values, nothing = self.space.values(part), self.space.nothing
        try:
            check = self._check(part, brief=not part.is_point)
            if not (check.is_proved or check.is_refuted or part.is_point):
                # A false claim can hold up a proof for long, so failures are sought before it gets more work.
                out = self._confirmed(self.widening.ruled_out(check, values), check)
                if out & values:
                    return nothing, out
                check = self._check(part)
        except Contradiction:  # the assumptions allow no value in the part
            return nothing, values
        if check.is_proved:
            if not part.is_point:  # the proof says nothing of values that the assumptions do not allow
                values &= self.widening.surely_allowed(check, values)
            return values, nothing
        if not check.is_refuted:
            return nothing, nothing
        if part.is_point:
            return nothing, values
        out = self._confirmed(self.widening.ruled_out(check, values), check)
        for setting in check.replayed(self.space.parameters):
            # Where only a sufficient condition failed, nothing is widened. But an end that fails can still go.
            out |= self.space.end_at(part, setting)
        return nothing, (out if out & values else nothing)

    def _check(self, part: P, brief: bool = False) -> Check:
        check = check_part(self.prover.subject.rules, self.space, part, self.claim, self.prover.patience, brief)
        self.starved = self.starved or (check.ran_out_of_work and not brief)
        return check

    def _confirmed(self, out: V, check: Check) -> V:
        """Of the values that widening rules out, the open parts in which the checker refutes some value.

        Widening is not trusted. If the checker contradicts it anywhere, none of its answer is believed.
        """
        space = self.space
        if out & self.inside:
            return space.nothing
        replayed = check.replayed(space.parameters)
        confirmed = space.nothing
        for part in space.parts(out & self.open):
            if any(space.holds(part, setting) for setting in replayed):
                confirmed |= space.values(part)
                continue
            try:
                spot_check = self._check(space.inner_point(part))
            except Contradiction:  # widening has claimed a failure at a value that the assumptions do not allow
                return space.nothing
            if spot_check.is_proved:
                return space.nothing
            if spot_check.is_refuted:
                confirmed |= space.values(part)
        return confirmed
