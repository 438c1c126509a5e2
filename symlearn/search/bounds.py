"""Bounds on a formula as it was typed, part by part, before anything is multiplied out or split into cases."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from flint import fmpq

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.kernel.terms import SIZE, Term, compare, negation, number, substitute, variable
from symlearn.search import intervals
from symlearn.search.case import Case, Split
from symlearn.search.closing import GLANCE, close_briefly
from symlearn.search.intervals import Interval
from symlearn.search.loops import Apart
from symlearn.search.parts import is_intricate, parts_of
from symlearn.search.polynomials import RingFull, constant_of
from symlearn.search.proofs import Proof, algebra, cut, logic, substituted
from symlearn.search.signs import flipped
from symlearn.search.splitting import prove
from symlearn.search.world import Bound, Bounds, Budget, Stuck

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
            low, high = (Bound(term.rational, logic(compare(term, way, number(term.rational)))) for way in RELATIONS)
            return low, high
        if term.op == "named" or (term.op == "if" and self._is_decided(term.args[0])):
            return self._as_branch(term)
        if term.op not in OPERATIONS:
            return self._of_unknown(term)
        operands = term.args[1:] if term.op == "if" else term.args
        known = [self.bounds(operand) for operand in operands]
        low, high = (self._step(term, operands, known, side) for side in (0, 1))
        return low, high

    def _is_decided(self, condition: Term) -> bool:
        try:
            self.case.truth(condition)
        except (Split, Stuck, Apart):
            return False
        return True

    def _as_branch(self, term: Term) -> Bounds:
        holds, why = self.case.truth(term.args[0]) if term.op == "if" else (True, None)
        taken = term.args[0] if why is None else term.args[1 if holds else 2]
        equation = self.case.branch(term, taken, *filter(None, [why])).proof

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
        if term.op in ("sum", "max") and is_intricate(Term("list", term.args[1:])):
            return None, None
        try:
            constant = constant_of(self.case.value(term).ratio)
            ends = [(constant,) if constant is not None else self.case.bound(term, side) for side in (-1, 1)]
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
        if high is None and term.op == "sum" and (size := self.case.bound(SIZE, 1) or self._size()):
            high = self._searched(term, "<=", size[0])
        return low, high

    def _size(self) -> tuple[fmpq] | None:
        size = constant_of(self.case.value(SIZE).ratio)
        return None if size is None else (size,)

    def _searched(self, term: Term, way: str, end: fmpq) -> Bound | None:
        world = self.case.world
        budget, world.budget = world.budget, Budget(min(LOCAL_CASES, world.budget.cases), GLANCE)
        try:
            return Bound(end, prove(self.case.copy, compare(term, way, number(end)), close_briefly))
        except (Split, Stuck, Apart):
            return None
        finally:
            budget.cases -= min(LOCAL_CASES, budget.cases) - world.budget.cases
            world.budget = budget


def _may_be_tighter(term: Term) -> bool:
    """Intervals lose nothing on arithmetic whose arguments have no unknown in common."""
    if term.op not in ("add", "mul"):
        return term.op in ("sum", "max", "if", "apply", "variable")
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
