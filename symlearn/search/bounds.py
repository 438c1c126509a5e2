"""Bounds on a formula as it was typed, part by part, before anything is multiplied out or split into cases."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from flint import fmpq

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.facts import Facts, sign_of
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import (
    ACTIONS,
    ANY,
    ONE,
    SIZE,
    Signs,
    Term,
    compare,
    has_sign,
    instance,
    negation,
    number,
    substitute,
    variable,
)
from symlearn.search import intervals, loops
from symlearn.search.case import Case, Split
from symlearn.search.closing import GLANCE, close_briefly
from symlearn.search.inequalities import if_possible
from symlearn.search.intervals import Interval
from symlearn.search.loops import Apart
from symlearn.search.parts import is_intricate, parts_of
from symlearn.search.polynomials import RingFull, constant_of
from symlearn.search.proofs import Proof, added_up, algebra, cut, law, logic, substituted
from symlearn.search.signs import MIXED, flipped
from symlearn.search.splitting import generic_element, prove
from symlearn.search.world import Bound, Bounds, Budget, Stuck, Unfolding

ARITHMETIC = ("add", "mul", "power", "inverse")
OPERATIONS = (*ARITHMETIC, "if", "larger", "root", "exp", "log")
RELATIONS = (">=", "<=")
LOCAL_CASES = 60
NewCase = Callable[[Budget], Case]


def by_bounds(case: Case, formula: Term, scratch: NewCase) -> tuple[bool, Proof] | None:
    """The truth of a comparison, where a bound on its term settles it. `scratch` gives a case that assumes nothing."""
    term, bounder = formula.args[0], _Bounder(case, scratch)
    bounder.bounds(term, improve=False)
    signs, proof = bounder.signs(term)
    if (holds := signs <= formula.value) or signs.isdisjoint(formula.value):
        return holds, logic(formula if holds else negation(formula), proof)
    if not signs >= MIXED:
        bounder.split_on_a_zero(term)
    return None


def learn_enclosure(case: Case, term: Term, scratch: NewCase) -> None:
    for bound, way in zip(_Bounder(case, scratch).bounds(term), RELATIONS, strict=True):
        if bound is not None:
            case.learn(compare(term, way, number(bound.end)), bound.proof)


class _Bounder:
    def __init__(self, case: Case, scratch: NewCase) -> None:
        self.case, self.scratch = case, scratch

    def bounds(self, term: Term, improve: bool = True) -> Bounds:
        home = self.case.home(term.free)
        if home is not self.case:
            return _Bounder(home, self.scratch).bounds(term, improve)
        if term not in home.enclosures:
            home.enclosures[term] = self._from_parts(term)
            if improve and term.rational is None and home.world.style.tightens and _may_be_tighter(term):
                home.enclosures[term] = self._improved(term, home.enclosures[term])
        return home.enclosures[term]

    def signs(self, term: Term) -> tuple[Signs, Proof]:
        """By the rule of signs, which unlike bounds tells positive from not negative."""
        home = self.case.home(term.free)
        if home is not self.case:
            return _Bounder(home, self.scratch).signs(term)
        if term not in home.typed_signs:
            signs, proof = self._signs_from_parts(term)
            if len(signs) > 1 and not is_intricate(term):
                with if_possible():
                    signs, proof = _both(term, (signs, proof), home.signs_of(term))
            for side, bound in enumerate(home.enclosures.get(term, ())):
                if len(signs) > 1 and (found := _signs_by_bound(term, bound, side)) is not None:
                    signs, proof = _both(term, (signs, proof), found)
            home.typed_signs[term] = signs, proof
        return home.typed_signs[term]

    def split_on_a_zero(self, term: Term) -> None:
        """Terms of one sign add up to 0 only if each is 0, so the first factor that may be is asked about."""
        if len(self.signs(term)[0]) == 1:
            return
        if (unfolding := self._unfolded(term)) is not None:
            self.split_on_a_zero(unfolding.term)
        elif term.op in ("mul", "power") or (term.op == "add" and not self._signs_from_parts(term)[0] >= MIXED):
            for arg in term.args:
                self.split_on_a_zero(arg)
        elif not is_intricate(term):
            self.case.truth(has_sign(term, IS_ZERO))

    def _signs_from_parts(self, term: Term) -> tuple[Signs, Proof]:
        if term.rational is not None:
            return sign_of(term.rational), logic(has_sign(term, sign_of(term.rational)))
        if (unfolding := self._unfolded(term)) is not None:
            signs, proof = self.signs(other := unfolding.term)
            return signs, algebra(has_sign(term, signs), (term - other) + other, [unfolding.proof, proof])
        if term.op in ("add", "mul", "power", "inverse"):
            parts = [self.signs(arg) for arg in term.args]
            known = Facts(has_sign(arg, signs) for arg, (signs, _) in zip(term.args, parts, strict=True))
            return (signs := known.possible_signs(term)), algebra(has_sign(term, signs), term, [p for _, p in parts])
        if term.op == "exp":
            return POSITIVE, algebra(has_sign(term, POSITIVE), term - 0, [law("exp_at", term.args[0])])
        if term.op == "sum" and not loops.is_empty(self.case, term.args[0]):
            with if_possible():
                return self._signs_of_sum(term)
        with if_possible():
            return self.case.signs_of(term)
        return ANY, logic(has_sign(term, ANY))

    def _signs_of_sum(self, term: Term) -> tuple[Signs, Proof]:
        among, element = term.args[0], generic_element(self.case)
        with loops.generic_member(self.case, among) as inner:
            signs, proof = _Bounder(inner, self.scratch).signs(body := instance(term, element))
        if signs >= MIXED or not signs:
            raise Stuck("its terms have both signs")
        total = added_up(algebra(has_sign(body - 0, signs), body, [proof]), element, among)
        counted, why = self.case.signs_of(count(among))
        signs = signs if counted == POSITIVE else signs | {0}
        nonempty = algebra(has_sign(count(among) - 0, counted), count(among), [why])
        return signs, algebra(has_sign(term, signs), term - 0, [nonempty, total])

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
                holds, why = self.case.condition(term.args[0])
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
                if side:
                    self.case.term_bounds[term] = Bound(bound.end, total)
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
        shape, conditions = Term(term.op, tuple(holes), term.value), dict[Term, Proof]()
        for hole, bounds in zip(holes[-len(operands) :], known, strict=True):
            conditions |= _within(hole, bounds) if hole.op == "variable" else {}
        values = {hole: arg for hole, arg in zip(holes, term.args, strict=True) if hole.op == "variable"}
        proof = self._by_template(compare(shape, RELATIONS[side], number(end)), conditions, values)
        return None if proof is None else Bound(end, proof)

    def _by_template(
        self, general: Term, conditions: Mapping[Term, Proof], values: Mapping[Term, Term]
    ) -> Proof | None:
        """Proves a goal about variables from conditions, which the proofs show of the variables' values."""
        if (template := _in_general(self.scratch, general, tuple(conditions))) is None:
            return None
        goal, proof = substitute(general, values), substituted(template, values)
        for condition, reason in conditions.items():
            if condition in template.hypotheses:
                proof = cut(goal, proof, substitute(condition, values), reason)
        return proof

    def _improved(self, term: Term, known: Bounds) -> Bounds:
        """Rules are made of probabilities, so a part that intervals do not keep within 0 and 1 often is so."""
        low, high = known
        if low is None or low.end < 0:
            low = self._tightened(term, ">=", fmpq(0)) or low
        if low is not None and low.end >= 0 and (high is None or high.end > 1):
            high = self._tightened(term, "<=", fmpq(1)) or high
        if term.op == "sum" and high is not None and high.end == 1:
            high = self._tightened(term, "<=", fmpq(1, 2)) or high
        return low, high

    def _tightened(self, term: Term, way: str, end: fmpq) -> Bound | None:
        goal = compare(term, way, number(end))
        proof = (self._for_any_parts(goal) if term.op in ARITHMETIC else None) or self._searched(goal)
        return None if proof is None else Bound(end, proof)

    def _for_any_parts(self, goal: Term) -> Proof | None:
        """With each part that is not arithmetic as a variable within its bounds. A sum is also bounded through n."""
        holes: dict[Term, Term] = {}

        def shape(term: Term) -> Term:
            if term.rational is not None or term is SIZE:
                return term
            if term.op in (*ARITHMETIC, "sign"):
                return Term(term.op, tuple(map(shape, term.args)), term.value)
            return holes.setdefault(term, variable(f"part {len(holes)}"))

        general, conditions = shape(goal), {compare(SIZE, ">=", 2): self.case.proved(compare(SIZE, ">=", 2))}
        for part, hole in holes.items():
            conditions |= _within(hole, self.bounds(part))
            if part.op == "sum" and part.args[0] is ACTIONS and (cap := self._largest_term(part)) is not None:
                total = algebra(compare(part, "<=", SIZE * number(cap)), *self._up_to(part, number(cap)))
                conditions[compare(hole, "<=", SIZE * number(cap))] = total
        return self._by_template(general, conditions, {hole: part for part, hole in holes.items()})

    def _largest_term(self, total: Term) -> fmpq | None:
        """A bound on every term of a sum over actions."""
        ends = []
        while (unfolding := self._unfolded(total)) is not None:
            there, total = unfolding.term.args
            ends.append(self.bounds(there)[1])
        ends += [] if loops.is_empty(self.case, total.args[0]) else [self.case.term_bounds.get(total)]
        return None if None in ends else max(end.end for end in ends if end)

    def _up_to(self, total: Term, cap: Term) -> tuple[Term, list[Proof]]:
        """total − n × cap, as parts that are not positive, and their proofs."""
        gaps, why = [cap * (count(ACTIONS) - SIZE)], [law("total_weight", ACTIONS)]
        while (unfolding := self._unfolded(total)) is not None:
            (there, rest), among = unfolding.term.args, total.args[0]
            counted, reasons = loops.take_out(self.case, count(among), rest.args[0].args[-1])
            bound = self.bounds(there)[1]
            assert bound is not None
            gaps += [total - unfolding.term, there - number(bound.end), number(bound.end) - cap]
            gaps.append(-cap * (count(among) - counted))
            why += [unfolding.proof, bound.proof, logic(equal(count(among), counted), *reasons)]
            total = rest
        others = count(total.args[0])
        if (empty := loops.is_empty(self.case, total.args[0])) is not None:
            return Term("add", (*gaps, total - 0, -cap * (others - 0))), [*why, empty, law("over_nothing", total)]
        bound = self.case.term_bounds[total]
        gaps += [total - Term("add", (number(bound.end) * others,)), (number(bound.end) - cap) * (others - 0)]
        return Term("add", tuple(gaps)), [*why, bound.proof, self.case.proved(compare(others, ">=", 0), plainly=True)]

    def _searched(self, goal: Term) -> Proof | None:
        """By a short search of its own. Only a sum is worth any lemmas."""
        world, close = self.case.world, close_briefly if goal.args[0].args[0].op == "sum" else loops.glance_only
        budget, allowed = world.budget, min(LOCAL_CASES, world.budget.cases)
        world.budget = Budget(allowed, GLANCE)
        try:
            with world.in_style(tightens=False):
                return prove(self.case.copy, goal, close)
        except (Split, Stuck, Apart):
            return None
        finally:
            budget.cases -= allowed - world.budget.cases
            world.budget = budget


def _within(hole: Term, bounds: Bounds) -> dict[Term, Proof]:
    return {
        compare(hole, way, number(bound.end)): bound.proof
        for bound, way in zip(bounds, RELATIONS, strict=True)
        if bound
    }


def _signs_by_bound(term: Term, bound: Bound | None, side: int) -> tuple[Signs, Proof] | None:
    if bound is None or (bound.end > 0 if side else bound.end < 0):
        return None
    signs = POSITIVE if bound.end else NOT_NEGATIVE
    signs, end = flipped(signs) if side else signs, number(bound.end)
    return signs, algebra(has_sign(term, signs), (term - end) + end, [bound.proof])


def _both(term: Term, first: tuple[Signs, Proof], second: tuple[Signs, Proof]) -> tuple[Signs, Proof]:
    if first[0] <= second[0] or second[0] <= first[0]:
        return first if first[0] <= second[0] else second
    return first[0] & second[0], logic(has_sign(term, first[0] & second[0]), first[1], second[1])


def _may_be_tighter(term: Term) -> bool:
    """Intervals lose nothing on arithmetic whose arguments have no unknown in common."""
    if term.op not in ("add", "mul"):
        return term.op in ("if", "variable") or (
            term.op == "sum" and term.args[0] is ACTIONS and term.args[1] is not ONE
        )
    if any(arg.op == "inverse" and arg.rational is None for arg in term.args):
        return True
    seen: set[Term] = set()
    for arg in term.args:
        own = {SIZE if part.op == "actions" else part for part in parts_of(arg) if _is_unknown(part)}
        if not seen.isdisjoint(own):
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
