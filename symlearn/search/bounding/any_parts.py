"""Proves a bound on arithmetic for any values of its parts, within the bounds of those.

To show max(a, b) + (1 − max(a, b)) exp(−c) ≤ 1, each part that is not arithmetic becomes a variable. That leaves
u + (1 − u) v ≤ 1 for u and v in [0, 1], which `templates` proves. Unlike intervals, this sees that the two u are one.

A sum over the actions may have no bound that is a number. So it is also bounded *through n*: if no term is above a
`cap`, the sum is at most n × cap. The terms at the named actions are bounded one by one, and the rest all at once.
"""

from __future__ import annotations

from typing import NamedTuple

from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import ACTIONS, SIZE, Term, compare, number
from symlearn.search.bounding.templates import Holes, by_template
from symlearn.search.bounding.typed_signs import unfolded
from symlearn.search.cases.case import Case
from symlearn.search.cases.deciding import proved_by_value
from symlearn.search.cases.findings import Bound, Side, Unfolding
from symlearn.search.parts import ARITHMETIC, is_sum_over
from symlearn.search.proofs import Proof, algebra, law, logic
from symlearn.search.terms import loops


def for_any_parts(case: Case, goal: Term) -> Proof | None:
    """Proves the goal with a bounded variable for each part that is not arithmetic."""
    holes = Holes()

    def shape(term: Term) -> Term:
        if term.rational is not None or term is SIZE:
            return term
        if term.op in (*ARITHMETIC, "sign"):
            return Term(term.op, tuple(map(shape, term.args)), term.value)
        return holes.put_for(term)

    general = shape(goal)
    conditions = {compare(SIZE, ">=", 2): case.proved(compare(SIZE, ">=", 2))}
    for part, variable in holes.variables.items():
        for side in Side:
            if (bound := case.methods.bound(case, part, side)) is not None:
                conditions[side.formula(variable, bound.end)] = bound.proof
        if is_sum_over(part, ACTIONS) and (found := _through_size(case, part)):
            conditions[compare(variable, "<=", SIZE * number(found.end))] = found.proof
    return by_template(case, general, conditions, holes.values())


class NamedTerm(NamedTuple):
    """One step in taking the named actions out of a sum."""

    total: Term  # the sum before the step
    unfolding: Unfolding  # to the term at that action, plus the sum over the rest
    bound: Bound  # on that term, from above


def _through_size(case: Case, whole: Term) -> Bound | None:
    """A bound on every term of a sum over the actions, and the proof that the sum is at most n times that."""
    # The named actions are taken out one by one, each with a bound on its term.
    named: list[NamedTerm] = []
    rest = whole
    while (unfolding := unfolded(case, rest)) is not None:
        there, others = unfolding.term.args
        bound = case.methods.bound(case, there, Side.ABOVE)
        if bound is None:
            return None
        named.append(NamedTerm(rest, unfolding, bound))
        rest = others

    # The rest is empty, or else its generic term was bounded when the whole sum was.
    empty = loops.is_empty(case, rest.args[0])
    each = case.bound_notes.per_term.get((rest, Side.ABOVE))
    if empty is None and each is None:
        return None
    ends = [step.bound.end for step in named]
    if each is not None:
        ends.append(each.end)
    end = max(ends)

    # The sum less n × cap is written as gaps, each of which `why` shows to be 0 or less.
    cap, unnamed = number(end), count(rest.args[0])
    gaps, why = [cap * (count(ACTIONS) - SIZE)], [law("total_weight", ACTIONS)]
    for step in named:
        own_gaps, reasons = _gaps_at_named(case, step, cap)
        gaps += own_gaps
        why += reasons
    if empty is not None:
        gaps += [rest - 0, -cap * (unnamed - 0)]
        why += [empty, law("over_nothing", rest)]
    elif each is not None:
        own_cap = number(each.end)
        gaps += [rest - Term("add", (own_cap * unnamed,)), (own_cap - cap) * (unnamed - 0)]
        why += [each.proof, proved_by_value(case, compare(unnamed, ">=", 0))]
    return Bound(end, algebra(compare(whole, "<=", SIZE * cap), Term("add", tuple(gaps)), why))


def _gaps_at_named(case: Case, step: NamedTerm, cap: Term) -> tuple[list[Term], list[Proof]]:
    """What one step takes from "sum less count × cap", in parts that are not positive, with the reasons."""
    there, rest = step.unfolding.term.args
    *_, action = rest.args[0].args  # the last that the rest leaves out
    counted, own_cap = count(step.total.args[0]), number(step.bound.end)
    one_and_the_rest, reasons = loops.take_out(case, counted, action)
    gaps = [
        step.total - step.unfolding.term,  # the sum is its term here plus the rest,
        there - own_cap,  # that term is within its own bound,
        own_cap - cap,  # which is within the common one,
        -cap * (counted - one_and_the_rest),  # and the count falls by 1
    ]
    return gaps, [step.unfolding.proof, step.bound.proof, logic(equal(counted, one_and_the_rest), *reasons)]
