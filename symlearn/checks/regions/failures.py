"""The values of some parameters at which an obligation fails.

Say the obligation is a σ₁ ≤ 1 / 2, and it has failed at a probe with a = 4 and σ₁ = 1 / 2. There are two questions.

- `at_probe` holds everything but the parameter as it is in the probe. The obligation then fails for a > 1.
- `anywhere` frees the rest too. Some σ₁ < 1 makes it fail for every a > 1 / 2. That rules out more, but it costs more,
  and it gives nothing unless `certainty.py` can vouch for the points.

Both may miss values, and neither should give one at which the obligation holds.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Generic

from symlearn.checks.regions.branches import Branches, Setup, V
from symlearn.checks.regions.certainty import unnamed_can_be_filled_in
from symlearn.checks.regions.spaces import P, Space
from symlearn.core.deciding import is_rational
from symlearn.core.point import Point
from symlearn.kernel.laws import equal
from symlearn.kernel.statements import Statement
from symlearn.kernel.terms import SIZE, Term, both, compare, negation, number, substitute
from symlearn.prover.obligation import Obligation
from symlearn.prover.plans import MAX_UNROLLED
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import pattern_of, patterns
from symlearn.prover.strategy import NOTHING_IN_SCOPE, Prover
from symlearn.search.names import action_variable, chance_variable, payoff_variable


class Failures(Generic[V, P]):
    """Finds where obligations fail. Each question gets the work of one attempt, and is answered as far as that goes.

    Each is told which values are `wanted`, and may give others besides.
    """

    def __init__(self, prover: Prover, space: Space[V, P]) -> None:
        self.subject, self.ledger, self.space = prover.subject, prover.ledger, space
        self.response = self.subject.language.first  # the kernel's terms for the rule's names and formulas
        self.branches = Branches(prover, tuple(self.response.today[name]().value for name in space.parameters))

    def allowed(self) -> V:
        """All the values that meet the assumptions on these parameters alone, and perhaps more."""
        readings = map(self.response.read, self.subject.rule.assumptions)
        conditions = [both(reading.defined, reading.value) for reading in readings]
        return self.space.possible(self.branches, both(*filter(self.branches.is_of_parameters, conditions)))

    # With all else held

    def allowed_beside(self, setting: Point, wanted: V) -> V:
        """Values that the scope allows, where each of its conditions reads these parameters alone or not at all.

        The setting meets the latter, so it stays in scope at any value that meets the former. No action need be
        named for that, so it serves however many there are.
        """
        branches, values = self.branches, setting.variables
        scope = self.ledger.statement(NOTHING_IN_SCOPE, setting.size, setting.size).scope
        on_them = both(*(condition for condition in scope if not condition.free.isdisjoint(branches.parameters)))
        are_rational = all(is_rational(values[name]) for name in self.space.parameters)
        if not (are_rational and branches.is_of_parameters(on_them)):
            return self.space.nothing
        return self.space.forced(branches, on_them, Setup(named=0), values, wanted)

    def at_probe(self, obligation: Obligation, probe: Probe, wanted: V) -> V:
        """Values at which the probe still fails."""
        if not self._can_be_held(obligation, probe):
            return self.space.nothing
        failure = self._failure_at(obligation, probe)
        setup = Setup(probe.point.size, self._size_and_vectors(probe))
        return self.space.forced(self.branches, failure, setup, probe.point.variables, wanted)

    def _can_be_held(self, obligation: Obligation, probe: Probe) -> bool:
        """Whether the probe can be put into a statement: it is rational, needs no bandit, and has few actions."""
        is_small = probe.point.size <= max(MAX_UNROLLED, self.subject.labels.largest)
        return is_small and "pi" not in obligation.reads and _is_all_rational(probe)

    def _failure_at(self, obligation: Obligation, probe: Probe) -> Term:
        """That the obligation is in scope and fails, with the probe's value for each scalar that is not varied."""
        statement = self.ledger.statement(obligation, probe.point.size, probe.point.size)
        values = {action_variable(name): number(probe[name]) for name in obligation.actions.split()}
        values |= {payoff_variable(name): number(probe[name]) for name in obligation.payoffs.split()}
        values |= {chance_variable(name): number(probe[name]) for name in obligation.chances.split()}
        for name, is_vector in self.subject.variables.items():
            if not is_vector and name not in self.space.parameters:
                values[self.response.today[name]().value] = number(probe.point.variables[name])
        return substitute(both(*statement.scope, *statement.ranges, negation(statement.goal)), values)

    def _size_and_vectors(self, probe: Probe) -> tuple[Term, ...]:
        """That n and each vector are as in the probe. Loops read these, so they are assumed, and not put in."""
        given = [compare(SIZE, ">=", probe.point.size), compare(SIZE, "<=", probe.point.size)]
        for name, is_vector in self.subject.variables.items():
            if is_vector:
                vector = self.response.today[name]
                for action, entry in enumerate(probe.point.variables[name], 1):
                    given.append(equal(vector(number(action)).value, number(entry)))
        return tuple(given)

    # With all else free

    def anywhere(self, obligation: Obligation, size: int | None, wanted: V, like: Probe | None = None) -> V:
        """Values at which some point with this many actions fails or, for None, one point does for all large n.

        It is quicker to look only where the obligation's action variables are placed `like` those of a probe.
        """
        named = self._actions_to_name(obligation, size)
        if named is None:
            return self.space.nothing
        statement = self.ledger.statement(obligation, size or named + 1, size)
        setup = Setup(named, (*statement.scope, *statement.ranges))
        certain = partial(self.space.certain, self.branches, wanted=wanted)
        found = self.space.nothing
        with self.branches.one_attempt():
            for failure in self._ways_to_fail(obligation, statement, named, like):
                found = self.branches.gather(failure, setup, certain, known=found)
        return found

    def _actions_to_name(self, obligation: Obligation, size: int | None) -> int | None:
        """All of them if they are few, or else those that the formulas single out. None if neither will do."""
        singled_out = self._largest_label(obligation) + len(obligation.actions.split())
        if size and size <= max(MAX_UNROLLED, singled_out):
            return size
        if unnamed_can_be_filled_in(self.subject):
            return max(singled_out, 2)
        return None

    def _ways_to_fail(
        self, obligation: Obligation, statement: Statement, named: int, like: Probe | None
    ) -> Iterator[Term]:
        """That the goal is false, for each way to place the obligation's action variables among the named actions."""
        told_apart = named
        if self.subject.labels.rest_alike and obligation.labels.rest_alike:
            told_apart = min(self._largest_label(obligation), named)
        variables = len(statement.actions)
        alike = min(variables, named - told_apart)
        ways = list(patterns(variables, told_apart, alike))
        if like and like.bound:
            own = pattern_of([int(like[name]) - 1 for name in obligation.actions.split()], told_apart)
            ways = [own] if own in ways else ways
        for pattern in ways:
            chosen = {action: number(place + 1) for action, place in zip(statement.actions, pattern, strict=True)}
            yield negation(substitute(statement.goal, chosen))

    def _largest_label(self, obligation: Obligation) -> int:
        """The largest action that the rule or the obligation names by number."""
        return max(self.subject.labels.largest, obligation.labels.largest)


def _is_all_rational(probe: Probe) -> bool:
    numbers = list(probe.bound.values())
    for value in probe.point.variables.values():
        numbers += value if isinstance(value, tuple) else [value]
    return all(map(is_rational, numbers))
