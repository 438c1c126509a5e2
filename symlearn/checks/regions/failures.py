"""The values of one parameter at which an obligation fails, from the branches of its statement.

Nothing here can put a value into a region: that takes a proof. A branch rules values out only if it is exact, which
means that every solution of its conditions is a real point.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from symlearn.checks.regions.intervals import EVERYTHING, Line
from symlearn.checks.regions.projection import Projection, for_large_n
from symlearn.core.deciding import is_rational
from symlearn.kernel.laws import equal, exp
from symlearn.kernel.statements import Statement
from symlearn.kernel.terms import (
    SIZE,
    TRUE,
    Term,
    both,
    compare,
    implies,
    negation,
    number,
    substitute,
    variable,
)
from symlearn.language.labels import Labels
from symlearn.language.syntax import LOOPS
from symlearn.prover.obligation import Obligation
from symlearn.prover.plans import MAX_UNROLLED
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import patterns
from symlearn.prover.strategy import Prover
from symlearn.search.budget import OutOfWork, Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.splitting import explore, leaves, prove
from symlearn.search.cases.world import Style
from symlearn.search.lemmas.questions import with_lemmas
from symlearn.search.lemmas.ruling_out import close
from symlearn.search.parts import parts_of
from symlearn.search.proofs import Impossible
from symlearn.search.solver.queries import atoms_in, stated_facts
from symlearn.search.worlds import Worlds

T = TypeVar("T")
VALUE = variable("the value")  # stands for a parameter that an assumed equation has eliminated
Projector = Callable[[Case, Term, Line], Line]  # of a branch, the parameter's atom, and the values found so far


class Failures:
    """Finds where obligations fail. Each question gets the work of one attempt, and is answered as far as that goes."""

    def __init__(self, prover: Prover, parameter: str) -> None:
        self.prover, self.subject, self.name = prover, prover.subject, parameter
        self.response = self.subject.language.first
        self.parameter = self.response.today[parameter]().value
        self.worlds, self.budget = Worlds(), prover.budget()
        self.starved = False  # more patience may rule out more

    @contextlib.contextmanager
    def _one_attempt(self) -> Iterator[None]:
        """Gives the block a fresh budget, and leaves it quietly if the search gets stuck."""
        self.budget = self.prover.budget()
        try:
            yield
        except Stuck as stuck:
            self.starved = self.starved or isinstance(stuck, OutOfWork)
        self.starved = self.starved or self.budget.gave_up

    def allowed(self) -> Line:
        """All the values that meet the assumptions on this parameter alone, and perhaps more."""
        readings = map(self.response.read, self.subject.rule.assumptions)
        conditions = [both(reading.defined, reading.value) for reading in readings]
        with self._one_attempt():
            return self._may_hold(both(*filter(self._is_of_parameter, conditions)), 0, ())
        return EVERYTHING

    def anywhere(self, obligation: Obligation, size: int | None) -> Line:
        """Values at which some point with this many actions fails or, for None, one point does for all large n."""
        labels = max(self.subject.labels.largest, obligation.labels.largest)
        action_variables = len(obligation.actions.split())
        # The search gives some actions a name and a number of their own, and speaks of the rest only through sums.
        if size and size <= max(MAX_UNROLLED, labels + action_variables):
            named = size
        elif self._others_can_be_filled_in():
            named = max(labels + action_variables, 2)
        else:
            return Line()
        unlabelled_are_alike = self.subject.labels.rest_alike and obligation.labels.rest_alike
        told_apart = min(labels, named) if unlabelled_are_alike else named
        statement = self.prover.ledger.statement(obligation, size or named + 1, size)
        assumptions = (*statement.scope, *statement.ranges)
        found = Line()
        with self._one_attempt():
            # Each pattern is one way to place the obligation's action variables among the named actions.
            for pattern in patterns(action_variables, told_apart, min(action_variables, named - told_apart)):
                chosen = {action: number(place + 1) for action, place in zip(statement.actions, pattern, strict=True)}
                failure = negation(substitute(statement.goal, chosen))
                found = self._over_branches(failure, named, assumptions, self._certain, found)
        return found

    def at_probe(self, obligation: Obligation, probe: Probe) -> Line:
        """Values at which the probe still fails, with all else held. So this also serves exp and log."""
        size, found = probe.point.size, Line()
        is_plain = _is_all_rational(probe) and "pi" not in obligation.reads
        if not is_plain or size > max(MAX_UNROLLED, self.subject.labels.largest):
            return found
        failure, given = self._held(self.prover.ledger.statement(obligation, size, size), obligation, probe)
        with self._one_attempt():
            # Where the failure cannot be avoided it is certain, so too large a set here only rules out less.
            found = EVERYTHING - self._may_hold(negation(failure), size, given)
        here = probe.point.variables[self.name]
        if here not in found:  # the search sharpens its facts about exp and log, which projection does not
            upwards = Line.of(here, None, with_low=True, with_high=False)
            downwards = Line.of(None, here, with_low=False, with_high=True)
            for relation, side in ((">=", upwards), ("<=", downwards)):
                with self._one_attempt():
                    self._prove(failure, size, (*given, compare(self.parameter, relation, number(here))))
                    found |= side
        return found

    def _held(self, statement: Statement, obligation: Obligation, probe: Probe) -> tuple[Term, tuple[Term, ...]]:
        """That the probe is in scope and fails; and the equations for n and for the entries of its vectors."""
        # These are the names that the kernel's statement gives to the obligation's own variables.
        values = {variable(f"#{name}"): number(probe[name]) for name in obligation.actions.split()}
        values |= {variable(f"payoff {name}"): number(probe[name]) for name in obligation.payoffs.split()}
        values |= {variable(f"chance {name}"): number(probe[name]) for name in obligation.chances.split()}
        given = [compare(SIZE, ">=", probe.point.size), compare(SIZE, "<=", probe.point.size)]
        for name, is_vector in self.subject.variables.items():
            meaning, value = self.response.today[name], probe.point.variables[name]
            if is_vector:
                given += [equal(meaning(number(k)).value, number(entry)) for k, entry in enumerate(value, 1)]
            elif name != self.name:  # the parameter alone stays free
                values[meaning().value] = number(value)
        fails_in_scope = both(*statement.scope, *statement.ranges, negation(statement.goal))
        return substitute(fails_in_scope, values), tuple(given)

    def _in_world(self, named: int, assumptions: Sequence[Term], work: Callable[[Case], T]) -> T:
        """Does some work under these assumptions, with the first `named` actions named."""
        labels = tuple(map(number, range(1, named + 1)))
        return self.worlds.work_in(labels, tuple(assumptions), Style(), self.budget, work)

    def _prove(self, goal: Term, named: int, assumptions: Sequence[Term]) -> None:
        """Proves the goal, or raises `Stuck`."""
        try:
            self._in_world(named, assumptions, lambda case: prove(lambda: case, goal, close)).theorem()
        except Impossible:
            raise Stuck("the assumptions cannot hold") from None

    def _over_branches(
        self, formula: Term, named: int, assumptions: Sequence[Term], project: Projector, known: Line
    ) -> Line:
        """The known values, and those that each branch gives in which the formula holds."""
        found = known

        def holds(case: Case, conditions: Term) -> bool:
            if not _is_true(case, conditions):
                return False
            while case.pending:  # after this, the literals say all that the assumptions do
                if not _is_true(case, case.pending[0].formula):
                    return False
                del case.pending[0]
            return True

        def work(first: Case) -> None:
            nonlocal found
            atom = VALUE if self.parameter in first.world.eliminated else self.parameter
            conditions = both(equal(atom, self.parameter), formula)
            tree = explore(lambda: first, lambda case: holds(case, conditions))
            for _, leaf in leaves(tree):
                if leaf.result:
                    with contextlib.suppress(Impossible):  # a branch that cannot occur gives no value
                        found |= project(leaf.case, atom, found)

        with contextlib.suppress(Impossible):
            self._in_world(named, assumptions, work)
        return found

    def _may_hold(self, formula: Term, named: int, assumptions: Sequence[Term]) -> Line:
        """Every value at which the formula holds, and perhaps more."""

        def possible(case: Case, atom: Term, known: Line) -> Line:
            return Projection(case.ring, atom, _facts_with_lemmas(case), self.budget).possible()

        return self._over_branches(formula, named, assumptions, possible, Line())

    def _certain(self, case: Case, atom: Term, known: Line) -> Line:
        """Values, beyond those that are known, at which some real point takes this branch."""
        conditions = [literal.formula for literal in case.literals]
        if not _leaves_room_for_unnamed(case):
            return Line()
        if SIZE not in case.world.eliminated:
            conditions = [for_large_n(case.ring, condition) for condition in conditions]
        atoms = atoms_in(both(*conditions))
        # An exponential or a logarithm of the parameter is tied to it: the solver must not choose its value freely.
        tied = [other for other in atoms if other.op in ("exp", "log") and self._is_of_parameter(other)]
        # The branch is exact only if nothing but its literals constrains its atoms.
        if not _has_only_signs(case) or not all(other in tied or _is_plain(other) for other in atoms):
            return Line()
        if not tied:
            return Projection(case.ring, atom, conditions, self.budget).certain(known, (), TRUE)
        projection = Projection(case.ring, atom, conditions, self.budget, hints=_facts_with_lemmas(case))
        return projection.certain(known, tied, self._laws_of(case, conditions))

    def _laws_of(self, branch: Case, conditions: Sequence[Term]) -> Term:
        """What is true of the parameter's exponentials and logarithms, whether or not the branch is taken."""
        own = [condition for condition in conditions if atoms_in(condition) == (self.parameter,)]
        exponents = [u for u in branch.lemma_notes.exponents if self._is_of_parameter(u)]

        def facts_in(case: Case) -> list[Term]:
            for u in exponents:
                with contextlib.suppress(Split):  # working these out is what gives the case its lemmas about them
                    case.value(u)
                    case.value(exp(u))
            return _facts_with_lemmas(case)

        facts: list[Term] = []
        with contextlib.suppress(Impossible):
            facts = self._in_world(0, own, facts_in)
        return implies(own, both(*facts))

    def _is_of_parameter(self, term: Term) -> bool:
        """Whether the parameter alone determines it."""
        parts = parts_of(term)
        return term.free <= {self.parameter} and not any(p.op in ("apply", "size", "draws", "actions") for p in parts)

    def _others_can_be_filled_in(self) -> bool:
        """Whether actions with no name meet the assumptions by copying a named one, with a share of what is left."""
        rule = self.subject.rule
        for assumption in rule.assumptions:
            loops = [node for node in assumption.walk() if node.op in LOOPS or node.value in rule.definitions]
            is_about_each = loops == [assumption] and assumption.op == "all" and self.subject.labels == Labels()
            if loops and not (is_about_each and rule.shares not in rule.reads(assumption)):
                return False
        return not rule.model.holds.chosen


def _is_all_rational(probe: Probe) -> bool:
    numbers = list(probe.bound.values())
    for value in probe.point.variables.values():
        numbers += value if isinstance(value, tuple) else [value]
    return all(map(is_rational, numbers))


def _is_true(case: Case, formula: Term) -> bool:
    """Whether the formula holds in the case. Raises `Split` where the case does not decide it."""
    holds, _proof = case.truth(formula)
    return holds


def _leaves_room_for_unnamed(case: Case) -> bool:
    """Whether what is left of each sum, which the actions that have no name share, is known to be positive."""
    sums = [term for term in case.world.eliminated if term.op == "sum"]
    try:
        return all(_is_true(case, compare(total, ">", 0)) for total in sums if total.args[0] is case.world.rest)
    except Split:
        return False


def _facts_with_lemmas(case: Case) -> list[Term]:
    return [fact.formula for fact in with_lemmas(case, stated_facts(case))[0]]


def _has_only_signs(case: Case) -> bool:
    """Whether the case rests on nothing that its literals leave out, such as that an unknown is whole."""
    wholes = [formula.args[0] for formula in case.truths if formula.op == "whole"]
    is_counted = all(term is SIZE or term.rational is not None for term in wholes)
    return is_counted and not case.existentials and all(decision.op == "sign" for decision in case.decisions)


def _is_plain(atom: Term) -> bool:
    """Whether it can take any value that the literals allow. Those of a root say which root it is."""
    if atom.op == "apply":
        return all(argument.rational is not None for argument in atom.args)
    return atom.op in ("variable", "root", "algebraic")
