"""Bounds on a formula as it was typed, part by part, before anything is multiplied out or split into cases."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from flint import fmpq

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import ACTIONS, ONE, SIZE, Term, compare, instance, negation, number, substitute, variable
from symlearn.search import intervals, loops
from symlearn.search.case import Case, Split
from symlearn.search.closing import GLANCE, close_briefly
from symlearn.search.inequalities import if_possible
from symlearn.search.intervals import Interval
from symlearn.search.loops import Apart
from symlearn.search.parts import parts_of
from symlearn.search.polynomials import RingFull, constant_of
from symlearn.search.proofs import Proof, added_up, algebra, cut, logic, substituted
from symlearn.search.signs import flipped
from symlearn.search.splitting import generic_element, prove
from symlearn.search.world import Bound, Bounds, Budget, Fact, Stuck, Unfolding

OPERATIONS = ("add", "mul", "power", "inverse", "if", "larger", "root", "exp", "log")
RELATIONS = (">=", "<=")
LOCAL_CASES = 60
NewCase = Callable[[Budget], Case]


def by_bounds(case: Case, formula: Term, scratch: NewCase) -> tuple[bool, Proof] | None:
    """The truth of a comparison, where a bound on its term settles it. `scratch` gives a case that assumes nothing."""
    term = formula.args[0]
    for side, bound in enumerate(_Bounder(case, scratch).bounds(term, improve=False)):
        if bound is not None and (bound.end <= 0 if side else bound.end >= 0):
            signs = POSITIVE if bound.end else NOT_NEGATIVE
            signs = flipped(signs) if side else signs
            if (holds := signs <= formula.value) or signs.isdisjoint(formula.value):
                goal = formula if holds else negation(formula)
                return holds, algebra(goal, (term - number(bound.end)) + number(bound.end), [bound.proof])
    return None


class _Bounder:
    def __init__(self, case: Case, scratch: NewCase) -> None:
        self.case, self.scratch = case, scratch

    def bounds(self, term: Term, improve: bool = True) -> Bounds:
        home = self.case.home(term.free)
        if home is not self.case:
            return _Bounder(home, self.scratch).bounds(term, improve)
        if term not in home.enclosures:
            home.enclosures[term] = self._from_parts(term)
            if improve and term.rational is None and _may_be_tighter(term):
                home.enclosures[term] = self._improved(term, home.enclosures[term])
        return home.enclosures[term]

    def _from_parts(self, term: Term) -> Bounds:
        if term.rational is not None:
            below, above = (Bound(term.rational, logic(compare(term, way, number(term.rational)))) for way in RELATIONS)
            return below, above
        if (unfolding := self._unfolded(term)) is not None:
            return self._carried_over(term, unfolding)
        if term.op == "sum" and term.args[0].op == "actions":
            return self._of_sum(term)
        if term.op not in OPERATIONS:
            return self._of_unknown(term)
        operands = term.args[1:] if term.op == "if" else term.args
        known = [self.bounds(operand) for operand in operands]
        low, high = (self._step(term, operands, known, side) for side in (0, 1))
        return low, high

    def _unfolded(self, term: Term) -> Unfolding | None:
        """The branch that a choice is known to take, or a loop with a named action taken out."""
        with if_possible():
            if term.op == "named":
                return self.case.branch(term, term.args[0])
            if term.op == "if":
                holds, why = self.case.truth(term.args[0])
                return self.case.branch(term, term.args[1 if holds else 2], why)
            if term.op in ("sum", "max") and (action := loops.next_named(self.case, term.args[0])) is not None:
                split, reasons = loops.take_out(self.case, term, action)
                return Unfolding(split, logic(equal(term, split), *reasons))
        return None

    def _of_sum(self, term: Term) -> Bounds:
        """It lies between the count of its terms times their bounds."""
        among, element, found = term.args[0], generic_element(self.case), list[Bound | None]([None, None])
        if loops.is_empty(self.case, among) or term.args[1] is ONE:
            return self._of_unknown(term)
        with if_possible(), loops.generic_member(self.case, among) as inner:
            for side, bound in enumerate(_Bounder(inner, self.scratch).bounds(body := instance(term, element))):
                if bound is None:
                    continue
                way, multiple = RELATIONS[side], Term("add", (number(bound.end) * ONE,))
                each = algebra(compare(body, way, multiple), body - number(bound.end), [bound.proof])
                limit = Term("add", (number(bound.end) * count(among),))
                total = logic(compare(term, way, limit), added_up(each, element, among))
                self.case.bounded_sums.append(Fact(compare(term, way, limit), total))
                if (outer := self.bounds(limit)[side]) is not None:
                    gaps = (term - limit) + (limit - number(outer.end))
                    found[side] = Bound(
                        outer.end, algebra(compare(term, way, number(outer.end)), gaps, [total, outer.proof])
                    )
        return found[0], found[1]

    def _carried_over(self, term: Term, unfolding: Unfolding) -> Bounds:
        taken, equation = unfolding.term, unfolding.proof

        def moved(bound: Bound | None, way: str) -> Bound | None:
            if bound is None:
                return None
            end = number(bound.end)
            return Bound(
                bound.end, algebra(compare(term, way, end), (term - taken) + (taken - end), [equation, bound.proof])
            )

        low, high = map(moved, self.bounds(taken), RELATIONS)
        return low, high

    def _of_unknown(self, term: Term) -> Bounds:
        if term.op == "max":
            return None, None
        try:
            ratio = self.case.value(term).ratio
            constant = constant_of(ratio)
            ends = [(constant,) if constant is not None else self.case.bound(term, side) for side in (-1, 1)]
            if constant is None and term.op == "sum" and term.args[1] is ONE:
                ends[0] = (fmpq(0),)
            low, high = (
                end and Bound(end[0], self.case.proved(compare(term, way, number(end[0])), plainly=True))
                for end, way in zip(ends, RELATIONS, strict=True)
            )
        except (Split, Stuck):
            return None, None
        return low, high

    def _step(self, term: Term, operands: Sequence[Term], known: Sequence[Bounds], side: int) -> Bound | None:
        """The step is proved once, for variables, and they are then replaced by the operands."""
        ranges = tuple(Interval(*(bound and bound.end for bound in bounds)) for bounds in known)
        end = intervals.of_operation(term, ranges)[side]
        if end is None:
            return None
        holes = [arg if arg.rational is not None else variable(f"part {k}") for k, arg in enumerate(term.args)]
        shape, conditions = Term(term.op, tuple(holes), term.value), {}
        for hole, bounds in zip(holes[-len(operands) :], known, strict=True):
            if hole.op == "variable":
                conditions |= {
                    compare(hole, way, number(b.end)): b.proof for b, way in zip(bounds, RELATIONS, strict=True) if b
                }
        general = _in_general(self.scratch, compare(shape, RELATIONS[side], number(end)), tuple(conditions))
        if general is None:
            return None
        values = {hole: arg for hole, arg in zip(holes, term.args, strict=True) if hole.op == "variable"}
        goal, proof = compare(term, RELATIONS[side], number(end)), substituted(general, values)
        for condition, reason in conditions.items():
            if condition in general.hypotheses:
                proof = cut(goal, proof, substitute(condition, values), reason)
        return Bound(end, proof)

    def _improved(self, term: Term, known: Bounds) -> Bounds:
        """Rules are made of probabilities, so a part that intervals do not keep within 0 and 1 often is so."""
        low, high = known
        if low is None or low.end < 0:
            low = self._searched(term, ">=", fmpq(0)) or low
        if low is not None and low.end >= 0 and (high is None or high.end > 1):
            high = self._searched(term, "<=", fmpq(1)) or high
        if term.op == "sum" and high is not None and high.end == 1:
            high = self._searched(term, "<=", fmpq(1, 2)) or high
        return low, high

    def _searched(self, term: Term, way: str, end: fmpq) -> Bound | None:
        def start() -> Case:
            case = self.case.copy()
            for fact in case.bounded_sums if ACTIONS in parts_of(term) else ():
                case.learn(*fact)
            return case

        world = self.case.world
        budget, world.budget = world.budget, Budget(min(LOCAL_CASES, world.budget.cases), GLANCE)
        try:
            return Bound(end, prove(start, compare(term, way, number(end)), close_briefly))
        except (Split, Stuck, Apart):
            return None
        finally:
            budget.cases -= min(LOCAL_CASES, budget.cases) - world.budget.cases
            world.budget = budget


def _may_be_tighter(term: Term) -> bool:
    """Intervals lose nothing on arithmetic whose arguments have no unknown in common."""
    if term.op not in ("add", "mul"):
        is_whole_loop = term.op in ("sum", "max") and (term.args[0] is ACTIONS or term.op == "max")
        return is_whole_loop or term.op in ("if", "apply", "variable")
    seen: set[Term] = set()
    for arg in term.args:
        own = {SIZE if part.op == "actions" else part for part in parts_of(arg) if _is_unknown(part)}
        if not seen.isdisjoint(own) or (
            seen and own and any(part.op == "variable" for part in own) and term.op == "mul"
        ):
            return True
        seen |= own
    return False


def _is_unknown(term: Term) -> bool:
    return term.op in ("apply", "size", "actions") or (term.op == "variable" and not term.value.startswith("#"))


@lru_cache(maxsize=2**12)
def _in_general(scratch: NewCase, goal: Term, conditions: tuple[Term, ...]) -> Proof | None:
    def start() -> Case:
        case = scratch(Budget(LOCAL_CASES, GLANCE))
        for condition in conditions:
            case.assume(condition)
        return case

    try:
        return prove(start, goal, close_briefly)
    except (Stuck, RingFull):
        return None
