"""Shares, and averages that are weighted by them: the reasons why a sum or a quotient of sums is at most 1.

Intervals miss these, since they bound the top and the bottom of a quotient apart. With each cₖ in [0, 1]:

- `as_share` shows exp(qᵢ) / Σ exp(qₖ) ≤ 1, since the top is one of the terms of the bottom.
- `as_average` shows Σ σₖ cₖ ≤ 1, since it is at most Σ σₖ.
- `as_mean` shows Σ cₖ / n ≤ 1, since each of its n terms is at most 1 / n.
"""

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
from symlearn.search.bounding.templates import Holes, by_template
from symlearn.search.cases.case import Case
from symlearn.search.cases.deciding import proved_by_value
from symlearn.search.cases.findings import Side
from symlearn.search.cases.splitting import generic_element
from symlearn.search.names import hole
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import is_about_size, is_guarded, is_sum_over, parts_of
from symlearn.search.proofs import Proof, added_up, algebra, law, logic
from symlearn.search.terms import loops

GUARD, WEIGHT, VALUE = hole(0), hole(1), hole(2)  # the parts of one term of an average


def assumed_sums(case: Case) -> list[Term]:
    """The sums over all actions that the assumptions speak of."""
    parts = parts_of(*sorted(case.levels()[0].assumed, key=lambda formula: formula.digest))
    return [part for part in parts if is_sum_over(part, ACTIONS) and not part.loose]


def as_share(case: Case, term: Term) -> Proof | None:
    """t(k) / Σ t ≤ 1 where no term of the sum is negative, and so t(k) ≤ 1 where the sum is at most 1."""
    top, divisor = _as_quotient(term)
    totals = assumed_sums(case) if term.op == "apply" else [divisor]
    for total in totals:
        if not is_sum_over(total, ACTIONS):
            continue
        subscripts = (k for part in parts_of(top) if part.op == "apply" for k in part.args if not k.loose)
        action = next((k for k in subscripts if instance(total, k) is top), None)
        if action is None:
            continue
        with if_possible():
            split, reasons = loops.take_out(case, total, action)
            _, others = split.args
            signs, not_negative = typed_signs.of_sum(case, others)
            if -1 not in signs:
                why = [not_negative, logic(equal(total, split), *reasons)]
                gap = -(others + (total - split))  # t(k) − Σ t, since `split` is t(k) plus the others
                return _at_most_one(case, term, total, gap, why)
    return None


def as_average(case: Case, term: Term) -> Proof | None:
    """Σ a(k) w(k) / d ≤ 1, where a ≥ 0, w ≤ 1 and Σ a ≤ d. The terms may have a guard, and d may be 1."""
    total, _ = _as_quotient(term)
    if not is_sum_over(total, ACTIONS):
        return None
    element = generic_element(case)
    body, guard = instance(total, element), None
    if is_guarded(body):
        guard, body, _ = body.args
    if body.op != "mul" or len(body.args) != 2:
        return None
    weight, value = body.args

    def guarded(part: Term) -> Term:
        return part if guard is None else Term("if", (GUARD, part, ZERO))

    values = {GUARD: guard or ONE, WEIGHT: weight, VALUE: value}
    weights = loop("sum", ACTIONS, element, substitute(guarded(WEIGHT), values))
    with if_possible(), loops.generic_member(case, ACTIONS) as inner:
        signs, signed = typed_signs.signs(inner, weight)
        if -1 in signs:
            return None
        bound = case.methods.bound(inner, value, Side.ABOVE)
        if bound is None or bound.end > 1:
            return None
        conditions = {has_sign(WEIGHT, signs): signed, Side.ABOVE.formula(VALUE, bound.end): bound.proof}
        goal = compare(guarded(WEIGHT * VALUE), "<=", Term("add", (ONE * guarded(WEIGHT),)))
        each = by_template(inner, goal, conditions, values)
        if each is not None:
            limit = Term("add", (ONE * weights,))  # in the form that the rule `add_up` gives
            below = logic(compare(total, "<=", limit), added_up(each, element, ACTIONS))
            return _at_most_one(case, term, weights, total - limit, [below])
    return None


def as_mean(case: Case, total: Term, end: fmpq) -> Proof | None:
    """Σ t(k) ≤ end, where t(k) ≤ end / n since t is made of bounded parts that are divided by a multiple of n."""
    element, holes = generic_element(case), Holes()

    def shape(term: Term) -> Term:
        """Keeps the choices, the sums, the constant multiples and the divisions by n. All else becomes a variable."""
        if term.op == "if":
            return Term("if", (holes.put_for(term.args[0]), *map(shape, term.args[1:])))
        if term.op == "mul" and any(map(_divides_by_size, term.args)):
            return Term("mul", tuple(arg if _divides_by_size(arg) else holes.put_for(arg) for arg in term.args))
        if term.op == "add" or (term.op == "mul" and sum(arg.rational is None for arg in term.args) == 1):
            return Term(term.op, tuple(map(shape, term.args)))
        return holes.put_for(term)

    body, each_at_most = shape(instance(total, element)), number(end) / SIZE
    if SIZE not in parts_of(body):
        return None
    conditions = {compare(SIZE, ">=", 2): case.proved(compare(SIZE, ">=", 2))}
    with if_possible(), loops.generic_member(case, ACTIONS) as inner:
        for part, variable in holes.variables.items():
            bound = None if part.op in FORMULAS else case.methods.bound(inner, part, Side.ABOVE)
            if bound is not None:
                conditions[Side.ABOVE.formula(variable, bound.end)] = bound.proof
        goal = compare(body, "<=", Term("add", (each_at_most * ONE,)))
        each = by_template(inner, goal, conditions, holes.values())
        if each is not None:
            limit = Term("add", (each_at_most * count(ACTIONS),))
            why = [
                logic(compare(total, "<=", limit), added_up(each, element, ACTIONS)),
                law("total_weight", ACTIONS),
                proved_by_value(case, has_sign(SIZE, POSITIVE)),
            ]
            gaps = (total - limit) + each_at_most * (count(ACTIONS) - SIZE)
            return algebra(compare(total, "<=", number(end)), gaps, why)
    return None


def _divides_by_size(factor: Term) -> bool:
    return factor.op == "inverse" and factor.rational is None and is_about_size(factor.args[0])


def _as_quotient(term: Term) -> tuple[Term, Term]:
    """The term as a numerator and a divisor, which may be 1."""
    if term.op == "mul" and len(term.args) == 2 and term.args[1].op == "inverse":
        return term.args[0], term.args[1].args[0]
    return term, ONE


def _at_most_one(case: Case, term: Term, cap: Term, gap: Term, why: list[Proof]) -> Proof | None:
    """Proves that a term top / d is at most 1, by way of top ≤ cap ≤ d.

    `gap` is top − cap, in parts that `why` shows not to be positive. That cap ≤ d is sought here.
    """
    _, divisor = _as_quotient(term)
    signs, positive = typed_signs.signs(case, divisor, with_bounds=True)
    if signs != POSITIVE:
        return None
    if cap is not divisor:
        room, within = case.signs_of(cap - divisor)
        if 1 in room:
            return None
        gap, why = gap + (cap - divisor), [*why, within]
    return algebra(compare(term, "<=", 1), gap / divisor, [positive, *why])
