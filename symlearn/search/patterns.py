"""Proves a statement by splitting it on which of its actions coincide, and on whether there are any others.

Each way for that to fall out is a *pattern*. A statement about i and j, with a loop over the actions, has three:

    named actions    i is    j is    condition
    a, b             a       b       n > 2
    a, b             a       b       n ≤ 2
    a                a       a

A pattern is built in three stages, each of which makes its splits and then calls the next:

1. `_with_labels` names the actions 1, 2, … that the rule speaks of, if there are any.
2. `_with_actions` makes each action of the statement either a new named action, or one that is named already.
3. `_with_others` splits on whether any action is left unnamed.

`trying` then searches it as a world, whose named actions all differ. The stages join the proofs on the way back.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import replace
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
    compare,
    instance,
    loop,
    member,
    negation,
    number,
    substitute,
)
from symlearn.kernel.theorems import Theorem
from symlearn.search.budget import Budget, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.world import Style
from symlearn.search.names import named_action
from symlearn.search.parts import is_about_size, parts_of
from symlearn.search.proofs import NOTHING, Impossible, Proof, assumed, by_cases, cut, law, logic, substituted
from symlearn.search.terms import loops
from symlearn.search.tries import Plan
from symlearn.search.trying import Doubted, Reached, Trials
from symlearn.search.worlds import Pattern, Worlds

MAX_WRITTEN_OUT = 4  # with more actions than this, nobody reads the cases of plain arithmetic


class FalseAt(Stuck):
    """A goal with no unknowns is false where its actions have these labels."""

    def __init__(self, reason: str, labels: tuple[int, ...]) -> None:
        super().__init__(reason)
        self.labels = labels


class Search:
    """The search for a proof of one statement.

    A caller may set `reached`, which is told in how many cases the goal holds, and `doubted`, which is told when a
    try fails or a case needs lemmas.
    """

    def __init__(self, statement: Statement, plan: Plan, worlds: Worlds, budget: Budget) -> None:
        self.statement, self.plan, self.worlds, self.budget = statement, plan, worlds, budget
        self.reached: Reached = lambda cases: None
        self.doubted: Doubted = lambda dead_end: None
        self.actions = [action for action in statement.actions if action in statement.goal.free]  # others need no name
        self.has_loops = _has_loops(statement)
        self.trials = Trials(statement, plan, worlds, budget)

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
        has_this_size = self._in_outline(Pattern(), lambda case: case.proved(equal(SIZE, size)))
        why = [has_this_size, Proof(NOTHING, lambda: known)]
        # The `all`s are taken off again, from the outside in.
        for action, universal in zip(actions, reversed(chain), strict=False):
            why += [assumed(member(action, ACTIONS)), law("specialise", universal, action)]
        return logic(goal, *why)

    # The first stage: labels

    def _with_labels(self, pattern: Pattern) -> Proof:
        """Names the actions 1, 2, … that the plan asks for, with a split on whether each exists."""
        goal, label = self.statement.goal, number(len(pattern.named) + 1)
        if len(pattern.named) == self.plan.labels:
            return self._with_actions(goal, pattern)
        if len(pattern.named) < 2:  # there are always two actions
            return self._with_labels(pattern.naming(label))
        exists = compare(SIZE, ">=", label)
        with_it = replace(pattern.naming(label), conditions=(exists,))  # which implies the earlier conditions
        without = pattern.assuming(negation(exists))
        return by_cases(goal, exists, self._with_labels(with_it), lambda: self._unless_impossible(goal, without))

    # The second stage: the statement's actions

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
        """The next action of the statement is a new one, or else one of those named so far."""
        if len(pattern.chosen) == len(self.actions):
            return self._with_others(goal, pattern)
        action = self.actions[len(pattern.chosen)]
        differences = [compare(action, "!=", other) for other in pattern.named]
        proof = self._as_new(goal, pattern, action, differences)
        # Each of those hypotheses is split on, with a proof of its own for where the two are equal.
        for other, differs in zip(pattern.named, differences, strict=True):
            proof = by_cases(goal, differs, proof, partial(self._as_named, goal, pattern, action, other))
        return proof

    def _as_new(self, goal: Term, pattern: Pattern, action: Term, differences: list[Term]) -> Proof:
        """Proves the goal on the hypotheses that an action of the statement differs from each named one."""
        new = _next_action(pattern)
        of_new = self._unless_impossible(substitute(goal, {action: new}), pattern.naming(new).choosing(action, new))
        proof = substituted(of_new, {new: action})
        if not differences:
            return proof
        # A world assumes that its newest action is among those that the others leave, which the differences show.
        is_left = member(action, Term("actions", pattern.named))
        return cut(goal, proof, is_left, logic(is_left, *map(assumed, [member(action, ACTIONS), *differences])))

    def _as_named(self, goal: Term, pattern: Pattern, action: Term, other: Term) -> Proof:
        """Proves the goal on the hypothesis that an action of the statement is one that is named already."""
        proof = self._with_actions(substitute(goal, {action: other}), pattern.choosing(action, other))
        # Were the goal false of the action, it would be false of the other.
        equals = law("congruence", negation(goal), action, action, other)
        return logic(goal, assumed(equal(action, other)), proof, equals)

    # The third stage: the other actions

    def _with_others(self, goal: Term, pattern: Pattern) -> Proof:
        """Names every action if n is fixed. Otherwise splits on whether any action is left unnamed."""
        if self.plan.size is not None and len(pattern.named) < self.plan.size:
            return self._with_one_more(goal, pattern)
        if not self.has_loops or len(pattern.named) < 2:  # with fewer than two named, there are always others
            return self._in_world(goal, pattern)
        others = compare(SIZE, ">", len(pattern.named))

        def side(condition: Term) -> Proof:
            return self._in_world(goal, pattern.assuming(condition))

        return by_cases(goal, others, side(others), lambda: side(negation(others)))

    def _with_one_more(self, goal: Term, pattern: Pattern) -> Proof:
        """Names one more action. What is proved of any further one holds of a witness, which n has room for."""
        among, new = Term("actions", pattern.named), _next_action(pattern)
        found = Term("witness", (Term("any", (among, TRUE)),))
        proof = substituted(self._with_others(goal, pattern.naming(new)), {new: found})

        def is_member(case: Case) -> Proof:
            _, membership = loops.some_member(case, among)
            return membership

        try:
            return cut(goal, proof, member(found, among), self._in_outline(pattern, is_member))
        except Impossible as impossible:  # the assumptions leave this n out
            return logic(goal, impossible.proof)

    # Worlds

    def _in_outline(self, pattern: Pattern, work: Callable[[Case], Proof]) -> Proof:
        """Does some work in a world that knows only the bounds on n, and so is cheap to set up."""
        return self.worlds.work_in(pattern.named, self._on_size(pattern), Style(), self.budget, work)

    def _on_size(self, pattern: Pattern) -> tuple[Term, ...]:
        """The assumptions that are about n alone."""
        return (*filter(is_about_size, self.statement.scope), *pattern.conditions)

    def _in_world(self, goal: Term, pattern: Pattern) -> Proof:
        return self.trials.prove(goal, pattern, self.reached, self.doubted)


def _has_loops(statement: Statement) -> bool:
    """Whether the goal has a loop over the actions, or an assumption has one that is not an `all`."""
    assumed_parts = parts_of(*statement.scope, *statement.ranges)
    assumed_loops = [part for part in assumed_parts if part.op in ("sum", "max", "any")]
    return ACTIONS in parts_of(*assumed_loops, statement.goal)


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
