"""Proves a statement's goal in one world after another, by the first try that succeeds in each.

`tries` lists the ways to search, the cheapest first. The worlds of one statement tend to be alike, so a try that
succeeds in one goes first in the next.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from symlearn.kernel.statements import Statement
from symlearn.kernel.terms import Term, both, sides
from symlearn.search.budget import Budget, Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.splitting import prove
from symlearn.search.cases.world import Style
from symlearn.search.lemmas.ruling_out import Open, close
from symlearn.search.proofs import Impossible, Proof, assumed, cut, logic
from symlearn.search.setting_up import measure_in_range
from symlearn.search.solver.at_once import prove_at_once
from symlearn.search.tries import FEW_CASES, Plan, Try, tries_for
from symlearn.search.worlds import Pattern, Worlds

WORLDS = 12  # how many may use up a whole budget
MAX_CORNERS = 4  # a goal has a part for each corner of the payoffs, and this many may have a share of their own
Reached = Callable[[int], None]  # is told in how many cases of one world's proof the goal holds
Doubted = Callable[[Stuck | None], None]  # is told why a try failed, or None when a case needs lemmas


class Trials:
    """The tries at one statement. The budget is for each world, and a few times that for all of them."""

    def __init__(self, statement: Statement, plan: Plan, worlds: Worlds, budget: Budget) -> None:
        self.statement, self.plan, self.worlds, self.budget = statement, plan, worlds, budget
        self.cases_left = WORLDS * budget.cases
        self.lemma_work_left = budget.lemma_work
        self.tries = tries_for(plan, statement.goal)

    def prove(self, goal: Term, pattern: Pattern, reached: Reached, doubted: Doubted) -> Proof:
        """Proves the goal for one pattern, by the first try that succeeds. Raises `Stuck` if none does."""
        *tries, last = self.tries
        for each in tries:
            before = self.cases_left
            try:
                proof = self._try(goal, pattern, each, reached, doubted)
            except Stuck as stuck:
                doubted(stuck)
                has_model = isinstance(stuck, Open) and stuck.model is not None
                if has_model and each.is_exhaustive:
                    raise  # more work in the same way would end at the same model
            else:
                self._reorder_tries(each, cases_used=before - self.cases_left)
                return proof
        return self._try(goal, pattern, last, reached, doubted)

    def _reorder_tries(self, successful: Try, cases_used: int) -> None:
        """What worked in this world goes first in the next.

        But if the try with few cases only just did, and many more worlds are to come, the coarse one goes first.
        """
        self.tries.sort(key=lambda other: other != successful)
        was_close = successful.most_cases == FEW_CASES and cases_used > FEW_CASES // 2
        has_many_worlds = len(self.statement.actions) > 2
        if was_close and has_many_worlds:
            self.tries.sort(key=lambda other: not other.style.coarse)

    def _try(self, goal: Term, pattern: Pattern, way: Try, reached: Reached, doubted: Doubted) -> Proof:
        """Searches one world in one way."""
        self.worlds.pause_if_due()
        style = way.style
        budget = self._budget_for(way, goal)
        allowed = budget.cases
        assumptions = (*self.statement.scope, *pattern.conditions)
        ranges = both(*self.statement.ranges)
        leaves: list[Case] = []  # the cases in which the goal holds

        def start(case: Case) -> Case:
            self._prepare_world(case, goal, style)
            case = case.assuming(ranges)  # they are this statement's own, so the shared world goes without them
            case.decisions.clear()  # the ranges are no split
            return case

        def closer(case: Case) -> Proof:
            doubted(None)
            with self._paying_for_lemmas(case, budget):
                return close(case, briefly=way.briefly or style.updates_whole)

        def work(case: Case) -> Proof:
            leaves.clear()  # the work starts again if the ring fills up
            budget.last_work = case.ring.work + min(way.most_work, self.budget.work)
            if way.at_once:
                proof = prove_at_once(lambda: start(case), goal)
            else:
                proof = prove(lambda: start(case), goal, closer, leaves.append)
            return cut(goal, proof, ranges, logic(ranges, *map(assumed, ranges.args)))

        try:
            proof = self.worlds.work_in(pattern.named, assumptions, style, budget, work, shared=True)
        except Impossible as impossible:
            return logic(goal, impossible.proof)
        except Open as dead_end:
            dead_end.chosen = pattern.chosen
            self.budget.gave_up = self.budget.gave_up or budget.gave_up
            raise
        finally:
            self.cases_left -= allowed - budget.cases
        reached(len(leaves))
        return proof

    @contextmanager
    def _paying_for_lemmas(self, case: Case, budget: Budget) -> Iterator[None]:
        """Holds a block to the work that is left for lemmas, and charges it what it uses."""
        before, last_work = case.ring.work, budget.last_work
        budget.last_work = min(last_work, before + self.lemma_work_left)
        try:
            yield
        finally:
            budget.last_work = last_work
            self.lemma_work_left -= case.ring.work - before

    def _budget_for(self, way: Try, goal: Term) -> Budget:
        """The share of the budget that one try gets."""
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
