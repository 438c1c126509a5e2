"""Proves a statement by splitting it on which of its actions coincide, and on whether there are any others.

A statement about actions i and j has the patterns i = j and i ≠ j. If it has a loop over the actions, the second
splits again, into n = 2 and n > 2. Each pattern is then searched as a world, whose named actions all differ.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from symlearn.kernel import theorems
from symlearn.kernel.computing import is_true
from symlearn.kernel.laws import equal
from symlearn.kernel.statements import Statement
from symlearn.kernel.terms import (
    ACTIONS,
    SIZE,
    TRUE,
    Rejected,
    Term,
    both,
    compare,
    instance,
    loop,
    member,
    negation,
    number,
    sides,
    substitute,
)
from symlearn.kernel.theorems import Theorem
from symlearn.search.budget import Budget, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.splitting import prove
from symlearn.search.cases.world import Style
from symlearn.search.lemmas.ruling_out import Open, close
from symlearn.search.names import named_action
from symlearn.search.parts import is_about_size, parts_of
from symlearn.search.proofs import NOTHING, Impossible, Proof, assumed, by_cases, cut, law, logic, substituted
from symlearn.search.setting_up import measure_in_range
from symlearn.search.terms import loops
from symlearn.search.tries import FEW_CASES, Plan, Try, tries_for
from symlearn.search.worlds import Worlds

WORLDS = 12  # how many may use up a whole budget
MAX_CORNERS = 4  # a goal has a part for each corner of the payoffs, and this many may have a share of their own
MAX_WRITTEN_OUT = 4  # with more actions than this, nobody reads the cases of plain arithmetic
Chosen = Mapping[Term, Term]  # for each action of a statement, the named action that it is


@dataclass(frozen=True)
class Pattern:
    """The actions that are named so far, what is assumed of n, and which named action each of the statement's is."""

    named: tuple[Term, ...] = ()
    conditions: tuple[Term, ...] = ()  # on n
    chosen: Chosen = field(default_factory=dict)


class FalseAt(Stuck):
    """A goal with no unknowns is false where its actions have these labels."""

    def __init__(self, reason: str, labels: tuple[int, ...]) -> None:
        super().__init__(reason)
        self.labels = labels


class Search:
    """The search for a proof of one statement.

    A caller may set `reached`, which sees each case in which the goal holds, and `doubted`, which is told when a
    try fails or a case needs lemmas.
    """

    def __init__(self, statement: Statement, plan: Plan, worlds: Worlds, budget: Budget) -> None:
        self.statement, self.plan, self.worlds, self.budget = statement, plan, worlds, budget
        self.reached: Callable[[Case, Pattern], None] = lambda case, pattern: None
        self.doubted: Callable[[Stuck | None], None] = lambda dead_end: None
        totals = (part for part in parts_of(*statement.scope, *statement.ranges) if part.op in ("sum", "max", "any"))
        self.has_loops = ACTIONS in parts_of(*totals, statement.goal)
        self.cases_left = WORLDS * budget.cases
        self.tries = tries_for(plan, statement.goal)

    def theorem(self) -> Theorem:
        """Raises `Stuck` where no proof is found, and the kernel raises `Rejected` where a wrong one is."""
        size = self.plan.size
        if size and size > MAX_WRITTEN_OUT and (proof := self._computed(size)) is not None:
            return proof.theorem()
        return self._with_labels(Pattern()).theorem()

    def _computed(self, size: int) -> Proof | None:
        """A goal with no unknown but its actions is plain arithmetic, which the kernel does fast."""
        goal, actions = self.statement.goal, self.statement.actions
        if not goal.free <= {*actions} or any(part.op in ("apply", "draws") for part in parts_of(goal)):
            return None
        chain = [goal]  # the goal under ever more `all`s, of which the last has no variable left
        for action in reversed(actions):
            chain.append(loop("all", ACTIONS, action, chain[-1]))
        try:
            known = theorems.by_computing(chain[-1], size)
        except Rejected as error:
            raise FalseAt(str(error), _first_failure(chain[-1], len(actions), size)) from None
        why = [self._in_outline(Pattern(), lambda case: case.proved(equal(SIZE, size))), Proof(NOTHING, lambda: known)]
        # The `all`s are taken off again, from the outside in.
        for action, universal in zip(actions, reversed(chain), strict=False):
            why += [assumed(member(action, ACTIONS)), law("specialise", universal, action)]
        return logic(goal, *why)

    def _with_labels(self, pattern: Pattern) -> Proof:
        """Names the actions 1, 2, … that the plan asks for, with a split on whether each exists."""
        goal, label = self.statement.goal, number(len(pattern.named) + 1)
        if len(pattern.named) == self.plan.labels:
            return self._with_actions(goal, pattern)
        if len(pattern.named) < 2:  # there are always two actions
            return self._with_labels(replace(pattern, named=(*pattern.named, label)))
        exists = compare(SIZE, ">=", label)
        named = replace(pattern, named=(*pattern.named, label), conditions=(exists,))
        without = replace(pattern, conditions=(*pattern.conditions, negation(exists)))
        return by_cases(goal, exists, self._with_labels(named), lambda: self._unless_impossible(goal, without))

    def _in_outline(self, pattern: Pattern, work: Callable[[Case], Proof]) -> Proof:
        """Does some work in a world that knows only the bounds on n."""
        return self.worlds.work_in(pattern.named, self._on_size(pattern), Style(), self.budget, work)

    def _on_size(self, pattern: Pattern) -> tuple[Term, ...]:
        return (*filter(is_about_size, self.statement.scope), *pattern.conditions)

    def _unless_impossible(self, goal: Term, pattern: Pattern) -> Proof:
        """Goes on to the next action, unless n is too small for the actions that are named."""
        has_upper_bound = any(formula.op == "sign" and 1 not in formula.value for formula in self._on_size(pattern))
        try:
            if has_upper_bound:
                self._in_outline(pattern, lambda case: logic(TRUE))  # to set the world up is enough to find a clash
        except Impossible as impossible:
            return logic(goal, impossible.proof)
        return self._with_actions(goal, pattern)

    def _with_actions(self, goal: Term, pattern: Pattern) -> Proof:
        """The next action is one of those named so far, or else a new one."""
        if len(pattern.chosen) == len(self.statement.actions):
            return self._with_others(goal, pattern)
        action = self.statement.actions[len(pattern.chosen)]
        among, new = Term("actions", pattern.named), _next_action(pattern)
        # The proof for a new named action serves for this one, wherever it differs from all the others.
        apart = replace(pattern, named=(*pattern.named, new), chosen={**pattern.chosen, action: new})
        proof = substituted(self._unless_impossible(substitute(goal, {action: new}), apart), {new: action})
        differences = [compare(action, "!=", other) for other in pattern.named]
        membership = logic(member(action, among), *map(assumed, [member(action, ACTIONS), *differences]))
        if differences:
            proof = cut(goal, proof, member(action, among), membership)
        # Each of those differences is then split on, with a proof of its own for where the two are equal.
        for other, differs in zip(pattern.named, differences, strict=True):
            proof = by_cases(goal, differs, proof, partial(self._as_named, goal, pattern, action, other))
        return proof

    def _as_named(self, goal: Term, pattern: Pattern, action: Term, other: Term) -> Proof:
        """Proves the goal where an action of the statement is one that is named already."""
        proof = self._with_actions(
            substitute(goal, {action: other}), replace(pattern, chosen={**pattern.chosen, action: other})
        )
        equals = law("congruence", negation(goal), action, action, other)
        return logic(goal, assumed(equal(action, other)), proof, equals)

    def _with_others(self, goal: Term, pattern: Pattern) -> Proof:
        """Names every action if n is fixed. Otherwise splits on whether any action is left unnamed."""
        if self.plan.size is not None and len(pattern.named) < self.plan.size:
            return self._with_one_more(goal, pattern)
        if not self.has_loops or len(pattern.named) < 2:
            return self._in_world(goal, pattern)
        others = compare(SIZE, ">", len(pattern.named))

        def side(condition: Term) -> Proof:
            return self._in_world(goal, replace(pattern, conditions=(*pattern.conditions, condition)))

        return by_cases(goal, others, side(others), lambda: side(negation(others)))

    def _with_one_more(self, goal: Term, pattern: Pattern) -> Proof:
        """What is proved for any further action holds for the one that a witness gives."""
        among, new = Term("actions", pattern.named), _next_action(pattern)
        found = Term("witness", (Term("any", (among, TRUE)),))
        proof = substituted(self._with_others(goal, replace(pattern, named=(*pattern.named, new))), {new: found})

        def is_member(case: Case) -> Proof:
            _, membership = loops.some_member(case, among)
            return membership

        return cut(goal, proof, member(found, among), self._in_outline(pattern, is_member))

    def _in_world(self, goal: Term, pattern: Pattern) -> Proof:
        """Proves the goal for one pattern, by the first try that succeeds."""
        *tries, last = self.tries
        for each in tries:
            before = self.cases_left
            try:
                proof = self._try(goal, pattern, each)
            except Stuck as stuck:
                self.doubted(stuck)
                has_model = isinstance(stuck, Open) and stuck.model is not None
                if has_model and each.is_exhaustive:
                    raise  # more work in the same way would end at the same model
            else:
                self._reorder_tries(each, cases_used=before - self.cases_left)
                return proof
        return self._try(goal, pattern, last)

    def _reorder_tries(self, successful: Try, cases_used: int) -> None:
        """What worked in this world goes first in the next, unless it only just did and many more are to come."""
        self.tries.sort(key=lambda other: other != successful)
        was_close = successful.most_cases == FEW_CASES and cases_used > FEW_CASES // 2
        if was_close and len(self.statement.actions) > 2:
            self.tries.sort(key=lambda other: not other.style.coarse)

    def _try(self, goal: Term, pattern: Pattern, way: Try) -> Proof:
        """Searches one world in one way. The budget is for each world, and a few times that for all of them."""
        self.worlds.pause_if_due()
        style = way.style
        budget = self._budget_for(way, goal)
        allowed = budget.cases
        ranges = both(*self.statement.ranges)
        leaves: list[Case] = []  # the cases in which the goal holds

        def start(case: Case) -> Case:
            self._prepare_world(case, goal, style)
            case = case.assuming(ranges)
            case.decisions.clear()  # the ranges are no split
            return case

        def closer(case: Case) -> Proof:
            self.doubted(None)
            return close(case, way.briefly or style.updates_whole)

        def work(case: Case) -> Proof:
            leaves.clear()  # the work starts again if the ring fills up
            budget.last_work = case.ring.work + way.most_work
            proof = prove(lambda: start(case), goal, closer, leaves.append)
            return cut(goal, proof, ranges, logic(ranges, *map(assumed, ranges.args)))

        try:
            proof = self.worlds.work_in(
                pattern.named, (*self.statement.scope, *pattern.conditions), style, budget, work, shared=True
            )
        except Impossible as impossible:
            return logic(goal, impossible.proof)
        except Open as dead_end:
            dead_end.chosen = pattern.chosen
            self.budget.gave_up = self.budget.gave_up or budget.gave_up
            raise
        finally:
            self.cases_left -= allowed - budget.cases
        for leaf in leaves:
            self.reached(leaf, pattern)
        return proof

    def _budget_for(self, way: Try, goal: Term) -> Budget:
        share = way.share
        if way.style.coarse:
            share *= min(len(goal.args), MAX_CORNERS)
        cases = min(int(self.budget.cases * share), way.most_cases, self.cases_left)
        return Budget(int(cases), int(self.budget.effort * share))

    def _prepare_world(self, case: Case, goal: Term, style: Style) -> None:
        """Sets what depends on this statement, in a world that other statements share."""
        case.world.tightenings = self.worlds.tightenings.setdefault((self.statement.scope, style), {})
        case.world.by_value = frozenset()
        if not style.coarse:
            return
        if not self.plan.bounds_are_likely:
            case.world.by_value = frozenset(_claims(goal))
        for payoff, low, high in _payoffs(self.statement):
            measure_in_range(case, payoff, low, high)


def _claims(goal: Term) -> Iterator[Term]:
    """What a goal asserts, as against the conditions for that to be defined, which stand before it."""
    for part in goal.args:
        while part.op in ("and", "or") and part.args:
            part = part.args[-1]
        yield part


def _payoffs(statement: Statement) -> Iterator[tuple[Term, Term, Term]]:
    """The statement's payoffs, each with the ends of its range."""
    for formula in statement.ranges:
        if formula.op == "and":
            (payoff, low), (_, high) = map(sides, formula.args)
            yield payoff, low, high


def _first_failure(universal: Term, depth: int, size: int) -> tuple[int, ...]:
    """The first actions at which nested `all`s are false, as far as that can be computed."""
    if not depth:
        return ()
    with contextlib.suppress(Rejected):
        for label in range(1, size + 1):
            there = instance(universal, number(label))
            if not is_true(there, size):
                return label, *_first_failure(there, depth - 1, size)
    return ()


def _next_action(pattern: Pattern) -> Term:
    return named_action(len(pattern.named) + 1)
