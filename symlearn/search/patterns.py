"""Splits a statement by which of its actions coincide, and by whether there are any others."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from itertools import filterfalse
from typing import NamedTuple, TypeVar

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
    variable,
)
from symlearn.kernel.theorems import Theorem
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import RingFull
from symlearn.search.cases.splitting import prove
from symlearn.search.cases.world import Budget, Stuck, Style, Tightenings
from symlearn.search.lemmas.ruling_out import GLANCE, Open, close
from symlearn.search.parts import is_about_size, is_against_zero, is_intricate, parts_of
from symlearn.search.proofs import NOTHING, Impossible, Proof, assumed, by_cases, cut, law, logic, substituted
from symlearn.search.setting_up import first_case, measure_in_range
from symlearn.search.terms import loops

T = TypeVar("T")
WORLDS = 12  # how many may use up a whole budget
FEW_CASES, LITTLE_WORK = 50, 2000  # for a first try, which only plain goals pass
SETTING_UP = 2000  # cases, to learn the assumptions
MAX_CORNERS = 4  # a goal has a part for each corner of the payoffs, and this many may have a share of their own
MAX_ATOMS = 2000
MAX_WRITTEN_OUT = 4  # with more actions than this, nobody reads the cases of plain arithmetic
Chosen = Mapping[Term, Term]  # for each action of a statement, the named action that it is


class Depth(Enum):
    """Which ways a search tries. After any but the last, another plan follows."""

    COARSE = auto()
    QUICK = auto()  # a few cases, and then the coarse way
    THOROUGH = auto()


@dataclass(frozen=True)
class Plan:
    labels: int = 0  # the actions 1 to this are named
    size: int | None = None  # if given, n is this, and every action is named
    style: Style = field(default_factory=Style)
    bounds_are_likely: bool = False  # to settle the goal, as where a probability must not be negative
    depth: Depth = Depth.THOROUGH


class Try(NamedTuple):
    """One way to search a world, with its share of the budget."""

    style: Style
    share: float
    briefly: bool = False  # with the cheap lemmas only
    most_cases: float = math.inf  # whatever the budget
    most_work: float = math.inf


@dataclass(frozen=True)
class Pattern:
    named: tuple[Term, ...] = ()
    conditions: tuple[Term, ...] = ()  # on n
    chosen: Chosen = field(default_factory=dict)


class FalseAt(Stuck):
    """A goal with no unknowns is false where its actions have these labels."""

    def __init__(self, reason: str, labels: tuple[int, ...]) -> None:
        super().__init__(reason)
        self.labels = labels


class Pause(Exception):
    """The searches have done the work that they were allowed. Asked again, they find most of it kept."""


class Worlds:
    """The first cases that have been set up. Statements about one rule share them, and what they work out."""

    def __init__(self) -> None:
        self.known: dict[object, Case | Proof] = {}
        self.capacities: dict[object, int] = {}
        self.tightenings: dict[object, Tightenings] = {}
        self.work, self.pause_after = 0, math.inf  # as the rings count it

    def pause_if_due(self) -> None:
        if self.work > self.pause_after:
            raise Pause

    def work_in(
        self,
        named: tuple[Term, ...],
        assumptions: tuple[Term, ...],
        style: Style,
        budget: Budget,
        work: Callable[[Case], T],
        shared: bool = False,
    ) -> T:
        """Raises `Impossible` where the assumptions contradict each other."""
        plain = style._replace(by_bounds=False)
        key = named, assumptions, plain
        while True:
            capacity = self.capacities.setdefault(key, 32)
            try:
                if key not in self.known:
                    try:
                        self.known[key] = first_case(named, assumptions, capacity, Budget(SETTING_UP, GLANCE), plain)
                    except Impossible as impossible:
                        self.known[key] = impossible.proof
                if isinstance(case := self.known[key], Proof):
                    raise Impossible(case)
                case.world.budget, case.world.style = budget, style
                before = case.ring.work
                try:
                    return work(case if shared else case.copy())
                finally:
                    self.work += case.ring.work - before
            except RingFull:
                if capacity > MAX_ATOMS:
                    raise Stuck("it has too many unknowns") from None
                self.capacities[key] = 3 * capacity
                self.known.pop(key, None)


class Search:
    """`reached` sees each case in which the goal holds, and `doubted` is told when a proof is not plain sailing."""

    def __init__(self, statement: Statement, plan: Plan, worlds: Worlds, budget: Budget) -> None:
        self.statement, self.plan, self.worlds, self.budget = statement, plan, worlds, budget
        self.reached: Callable[[Case, Pattern], None] = lambda case, pattern: None
        self.doubted: Callable[[Stuck | None], None] = lambda dead_end: None
        totals = (part for part in parts_of(*statement.scope, *statement.ranges) if part.op in ("sum", "max", "any"))
        self.has_loops = ACTIONS in parts_of(*totals, statement.goal)
        self.cases_left = WORLDS * budget.cases
        self.tries = _tries(plan, statement.goal)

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
        chain = [goal]
        for action in reversed(actions):
            chain.append(loop("all", ACTIONS, action, chain[-1]))
        try:
            known = theorems.by_computing(chain[-1], size)
        except Rejected as error:
            raise FalseAt(str(error), _first_failure(chain[-1], len(actions), size)) from None
        why = [self._in_outline(Pattern(), lambda case: case.proved(equal(SIZE, size))), Proof(NOTHING, lambda: known)]
        for action, universal in zip(actions, reversed(chain), strict=False):
            why += [assumed(member(action, ACTIONS)), law("specialise", universal, action)]
        return logic(goal, *why)

    def _with_labels(self, pattern: Pattern) -> Proof:
        goal, label = self.statement.goal, number(len(pattern.named) + 1)
        if len(pattern.named) == self.plan.labels:
            return self._with_actions(goal, pattern)
        if len(pattern.named) < 2:
            return self._with_labels(replace(pattern, named=(*pattern.named, label)))
        exists = compare(SIZE, ">=", label)
        named = replace(pattern, named=(*pattern.named, label), conditions=(exists,))
        without = replace(pattern, conditions=(*pattern.conditions, negation(exists)))
        return by_cases(goal, exists, self._with_labels(named), lambda: self._unless_impossible(goal, without))

    def _in_outline(self, pattern: Pattern, work: Callable[[Case], Proof]) -> Proof:
        """In a world that knows only the bounds on n."""
        return self.worlds.work_in(pattern.named, self._on_size(pattern), Style(), self.budget, work)

    def _on_size(self, pattern: Pattern) -> tuple[Term, ...]:
        return (*filter(is_about_size, self.statement.scope), *pattern.conditions)

    def _unless_impossible(self, goal: Term, pattern: Pattern) -> Proof:
        is_bounded = any(formula.op == "sign" and 1 not in formula.value for formula in self._on_size(pattern))
        try:
            if is_bounded:
                self._in_outline(pattern, lambda case: logic(TRUE))
        except Impossible as impossible:
            return logic(goal, impossible.proof)
        return self._with_actions(goal, pattern)

    def _with_actions(self, goal: Term, pattern: Pattern) -> Proof:
        """The next action is one of those named so far, or else a new one."""
        if len(pattern.chosen) == len(self.statement.actions):
            return self._with_others(goal, pattern)
        action = self.statement.actions[len(pattern.chosen)]
        among, new = Term("actions", pattern.named), _next_action(pattern)
        apart = replace(pattern, named=(*pattern.named, new), chosen={**pattern.chosen, action: new})
        proof = substituted(self._unless_impossible(substitute(goal, {action: new}), apart), {new: action})
        differences = [compare(action, "!=", other) for other in pattern.named]
        membership = logic(member(action, among), *map(assumed, [member(action, ACTIONS), *differences]))
        proof = cut(goal, proof, member(action, among), membership) if differences else proof
        for other, differs in zip(pattern.named, differences, strict=True):
            proof = by_cases(goal, differs, proof, partial(self._as_named, goal, pattern, action, other))
        return proof

    def _as_named(self, goal: Term, pattern: Pattern, action: Term, other: Term) -> Proof:
        proof = self._with_actions(
            substitute(goal, {action: other}), replace(pattern, chosen={**pattern.chosen, action: other})
        )
        equals = law("congruence", negation(goal), action, action, other)
        return logic(goal, assumed(equal(action, other)), proof, equals)

    def _with_others(self, goal: Term, pattern: Pattern) -> Proof:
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
        return cut(
            goal, proof, member(found, among), self._in_outline(pattern, lambda case: loops.some_member(case, among)[1])
        )

    def _in_world(self, goal: Term, pattern: Pattern) -> Proof:
        """What worked in the last world goes first."""
        *tries, last = self.tries
        for each in tries:
            before = self.cases_left
            try:
                proof = self._try(goal, pattern, each)
            except Stuck as stuck:
                self.doubted(stuck)
                has_model = isinstance(stuck, Open) and stuck.model is not None
                if has_model and not (each.briefly or each.style.by_bounds or each.most_cases < math.inf):
                    raise  # more work in the same way would end at the same model
            else:
                self.tries.sort(key=lambda other: other != each)
                if (
                    each.most_cases == FEW_CASES
                    and len(self.statement.actions) > 2
                    and before - self.cases_left > FEW_CASES // 2
                ):
                    self.tries.sort(key=lambda other: not other.style.coarse)  # many more worlds are to come
                return proof
        return self._try(goal, pattern, last)

    def _try(self, goal: Term, pattern: Pattern, way: Try) -> Proof:
        """The budget is for each world, and a few times that for all of them."""
        self.worlds.pause_if_due()
        style, share, briefly, most_cases, most_work = way
        share *= min(len(goal.args), MAX_CORNERS) if style.coarse else 1
        allowed = min(int(self.budget.cases * share), most_cases, self.cases_left)
        budget, leaves = Budget(int(allowed), int(self.budget.effort * share)), list[Case]()
        ranges = both(*self.statement.ranges)

        def start(case: Case) -> Case:
            case.world.tightenings = self.worlds.tightenings.setdefault((self.statement.scope, style), {})
            case.world.by_value = frozenset(_claims(goal) if style.coarse and not self.plan.bounds_are_likely else ())
            for payoff, low, high in _payoffs(self.statement) if style.coarse else ():
                measure_in_range(case, payoff, low, high)
            case = case.assuming(ranges)
            case.decisions.clear()  # the ranges are no split
            return case

        def closer(case: Case) -> Proof:
            self.doubted(None)
            return close(case, briefly or style.updates_whole)

        def work(case: Case) -> Proof:
            leaves.clear()
            budget.last_work = case.ring.work + most_work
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
            self.cases_left -= int(allowed) - budget.cases
        for leaf in leaves:
            self.reached(leaf, pattern)
        return proof


def _tries(plan: Plan, goal: Term) -> list[Try]:
    """A few cases give the proof that is easiest to read. Failing that, the search looks at less detail."""
    exact = plan.style
    by_bounds = exact._replace(by_bounds=True)
    coarse = Try(by_bounds._replace(coarse=True), 1 / 2, briefly=True)
    if plan.depth is Depth.COARSE:
        return [coarse]
    if not is_intricate(goal):
        return [Try(exact, 1)]
    quick = [Try(exact, 1 / 2, briefly=True, most_cases=FEW_CASES, most_work=LITTLE_WORK), coarse]
    if _counts_the_best(goal):
        quick = [Try(exact, 1, most_cases=3 * FEW_CASES), coarse]
    if plan.depth is Depth.QUICK:
        return quick
    if plan.bounds_are_likely:
        return [*quick, Try(by_bounds, 1 / 2), Try(exact, 1)]
    return [*quick, Try(exact, 1 / 2), Try(by_bounds, 1 / 2), Try(exact, 1)]


def _counts_the_best(goal: Term) -> bool:
    """Whether the terms of a loop turn on how an action compares with all the others. That must not be left whole."""
    guards = [part.args[0] for part in parts_of(goal) if part.op == "if" and part.args[0].loose]
    return any(part.op in ("max", "all", "any") for part in parts_of(*filterfalse(is_against_zero, guards)))


def _claims(goal: Term) -> Iterator[Term]:
    """What a goal asserts, as against the conditions for that to be defined, which stand before it."""
    for part in goal.args:
        while part.op in ("and", "or") and part.args:
            part = part.args[-1]
        yield part


def _payoffs(statement: Statement) -> Iterator[tuple[Term, Term, Term]]:
    """Each with the ends of its range."""
    for formula in statement.ranges:
        if formula.op == "and":
            (payoff, low), (_, high) = map(sides, formula.args)
            yield payoff, low, high


def _first_failure(universal: Term, depth: int, size: int) -> tuple[int, ...]:
    """The first actions at which nested `all`s are false, as far as that can be computed."""
    with contextlib.suppress(Rejected):
        for label in range(1, size + 1 if depth else 0):
            if not is_true(there := instance(universal, number(label)), size):
                return label, *_first_failure(there, depth - 1, size)
    return ()


def _next_action(pattern: Pattern) -> Term:
    return variable(f"#action {len(pattern.named) + 1}")
