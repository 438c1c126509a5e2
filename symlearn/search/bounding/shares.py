"""Shares, and averages that are weighted by them: the reasons why a sum or a quotient of sums is at most 1."""

from __future__ import annotations

from flint import fmpq

from symlearn.core.deciding import POSITIVE
from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import (
    ACTIONS,
    FORMULAS,
    ONE,
    SIZE,
    ZERO,
    Term,
    compare,
    has_sign,
    instance,
    loop,
    number,
    substitute,
)
from symlearn.search.bounding import typed_signs
from symlearn.search.bounding.templates import by_template, hole
from symlearn.search.cases.case import Case
from symlearn.search.cases.splitting import generic_element
from symlearn.search.cases.world import Side
from symlearn.search.lemmas.inequalities import if_possible
from symlearn.search.parts import is_about_size, parts_of
from symlearn.search.proofs import Proof, added_up, algebra, law, logic
from symlearn.search.terms import loops


def assumed_sums(case: Case) -> list[Term]:
    """Those over all actions that the assumptions speak of."""
    parts = parts_of(*sorted(case.levels()[0].assumed, key=lambda formula: formula.digest))
    return [part for part in parts if part.op == "sum" and part.args[0] is ACTIONS and not part.loose]


def as_share(case: Case, term: Term) -> Proof | None:
    """t(k) / Σ t ≤ 1 where no term of the sum is negative, and so t(k) ≤ 1 where the sum is at most 1."""
    top, divisor = _as_quotient(term)
    for total in assumed_sums(case) if term.op == "apply" else [divisor]:
        if total.op != "sum" or total.args[0] is not ACTIONS:
            continue
        subscripts = (k for part in parts_of(top) if part.op == "apply" for k in part.args if not k.loose)
        if (action := next((k for k in subscripts if instance(total, k) is top), None)) is None:
            continue
        with if_possible():
            split, reasons = loops.take_out(case, total, action)
            signs, not_negative = typed_signs.of_sum(case, others := split.args[1])
            if -1 not in signs:
                why = [not_negative, logic(equal(total, split), *reasons)]
                return _at_most_one(case, term, total, -(others + (total - split)), why)
    return None


def as_average(case: Case, term: Term) -> Proof | None:
    """Σ a(k) w(k) / d ≤ 1, where a ≥ 0, w ≤ 1 and Σ a ≤ d. The terms may have a guard, and d may be 1."""
    total, _ = _as_quotient(term)
    if total.op != "sum" or total.args[0] is not ACTIONS:
        return None
    element = generic_element(case)
    body, guard = instance(total, element), None
    if body.op == "if" and body.args[2] is ZERO:
        guard, body, _ = body.args
    if body.op != "mul" or len(body.args) != 2:
        return None
    weight, value = body.args

    def guarded(part: Term) -> Term:
        return part if guard is None else Term("if", (hole(0), part, ZERO))

    values = {hole(0): guard or ONE, hole(1): weight, hole(2): value}
    weights = loop("sum", ACTIONS, element, substitute(guarded(hole(1)), values))
    with if_possible(), loops.generic_member(case, ACTIONS) as inner:
        signs, signed = typed_signs.signs(inner, weight)
        bound = None if -1 in signs else case.world.methods.bound(inner, value, Side.ABOVE)
        if bound is None or bound.end > 1:
            return None
        conditions = {has_sign(hole(1), signs): signed, Side.ABOVE.formula(hole(2), bound.end): bound.proof}
        goal = compare(guarded(hole(1) * hole(2)), "<=", Term("add", (ONE * guarded(hole(1)),)))
        if (each := by_template(inner, goal, conditions, values)) is not None:
            gap = total - Term("add", (ONE * weights,))
            below = logic(compare(total, "<=", Term("add", (ONE * weights,))), added_up(each, element, ACTIONS))
            return _at_most_one(case, term, weights, gap, [below])
    return None


def as_mean(case: Case, total: Term, end: fmpq) -> Proof | None:
    """Σ t(k) ≤ end, where t(k) ≤ end / n since t is made of bounded parts that are divided by a multiple of n."""
    element, values = generic_element(case), dict[Term, Term]()

    def as_hole(term: Term) -> Term:
        return term if term.rational is not None else values.setdefault(term, hole(len(values)))

    def shape(term: Term) -> Term:
        if term.op == "if":
            return Term("if", (as_hole(term.args[0]), *map(shape, term.args[1:])))
        if term.op == "mul" and any(map(_divides_by_size, term.args)):
            return Term("mul", tuple(arg if _divides_by_size(arg) else as_hole(arg) for arg in term.args))
        if term.op == "add" or (term.op == "mul" and sum(arg.rational is None for arg in term.args) == 1):
            return Term(term.op, tuple(map(shape, term.args)))
        return as_hole(term)

    body, each_at_most = shape(instance(total, element)), number(end) / SIZE
    if SIZE not in parts_of(body):
        return None
    conditions = {compare(SIZE, ">=", 2): case.proved(compare(SIZE, ">=", 2))}
    with if_possible(), loops.generic_member(case, ACTIONS) as inner:
        for part, variable in values.items():
            bound = None if part.op in FORMULAS else case.world.methods.bound(inner, part, Side.ABOVE)
            if bound is not None:
                conditions[Side.ABOVE.formula(variable, bound.end)] = bound.proof
        goal = compare(body, "<=", Term("add", (each_at_most * ONE,)))
        if (each := by_template(inner, goal, conditions, {v: part for part, v in values.items()})) is not None:
            limit = Term("add", (each_at_most * count(ACTIONS),))
            why = [
                logic(compare(total, "<=", limit), added_up(each, element, ACTIONS)),
                law("total_weight", ACTIONS),
                case.proved(has_sign(SIZE, POSITIVE), plainly=True),
            ]
            gaps = (total - limit) + each_at_most * (count(ACTIONS) - SIZE)
            return algebra(compare(total, "<=", number(end)), gaps, why)
    return None


def _divides_by_size(factor: Term) -> bool:
    return factor.op == "inverse" and factor.rational is None and is_about_size(factor.args[0])


def _as_quotient(term: Term) -> tuple[Term, Term]:
    if term.op == "mul" and len(term.args) == 2 and term.args[1].op == "inverse":
        return term.args[0], term.args[1].args[0]
    return term, ONE


def _at_most_one(case: Case, term: Term, cap: Term, gap: Term, why: list[Proof]) -> Proof | None:
    """The term is top / d. `gap` is top − cap, in parts that `why` shows not to be positive; and cap ≤ d is sought."""
    _, divisor = _as_quotient(term)
    signs, positive = typed_signs.signs(case, divisor, seeking=True)
    if signs != POSITIVE:
        return None
    if cap is not divisor:
        room, within = case.signs_of(cap - divisor)
        if 1 in room:
            return None
        gap, why = gap + (cap - divisor), [*why, within]
    return algebra(compare(term, "<=", 1), gap / divisor, [positive, *why])
