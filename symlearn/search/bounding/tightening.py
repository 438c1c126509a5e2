"""Looks for tighter bounds than intervals give.

Intervals lose the link between parts: they put x + (1 − x) y, with x and y in [0, 1], between 0 and 2. But rules
are made of probabilities, so such a part is often within 0 and 1, and those bounds are worth a short search.
"""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from symlearn.kernel.laws import count, equal
from symlearn.kernel.terms import ACTIONS, SIZE, Term, compare, number
from symlearn.search.bounding import shares
from symlearn.search.bounding.templates import LOCAL_CASES, Holes, by_template
from symlearn.search.bounding.typed_signs import unfolded
from symlearn.search.budget import GLANCE, Budget, Stuck
from symlearn.search.cases.case import Case, Split
from symlearn.search.cases.deciding import proved_by_value
from symlearn.search.cases.findings import Bound, Side, Unfolding
from symlearn.search.cases.splitting import prove
from symlearn.search.lemmas.ruling_out import close_briefly
from symlearn.search.names import is_member
from symlearn.search.parts import ARITHMETIC, has_total, is_constant, is_sum_over, parts_of
from symlearn.search.proofs import Proof, algebra, law, logic
from symlearn.search.terms import loops
from symlearn.search.terms.loops import Apart


def tightened(case: Case, term: Term, side: Side, known: Bound | None) -> Bound | None:
    """The bound 0 from below, or 1 from above, if that can be shown and beats `known`, which intervals gave.

    A sum that is at most 1 is also tried against 1/2.
    """

    def at(end: fmpq) -> Bound | None:
        """The bound `end`, if it is tighter than the known one and can be proved."""
        if known is not None and (known.end - end) * side <= 0:
            return known
        proof = _proof(case, term, side, end)
        return known if proof is None else Bound(end, proof)

    if is_constant(term) or not _may_be_tighter(case, term):
        return known
    if side is Side.BELOW:
        return at(fmpq(0))
    if known is None or known.end > 1:
        low = case.methods.bound(case, term, Side.BELOW)
        if low is None or low.end < 0:  # then it is no probability
            return known
    known = at(fmpq(1))
    if term.op == "sum" and known is not None and known.end == 1:
        return at(fmpq(1, 2))
    return known


def _may_be_tighter(case: Case, term: Term) -> bool:
    """Intervals lose nothing on arithmetic whose arguments have no unknown in common."""
    if term.op == "sum":
        return term.args[0] is ACTIONS and _is_weighted(case, term)
    if term.op not in ("add", "mul"):
        return term.op in ("if", "variable", "apply")
    if any(arg.op == "inverse" and arg.rational is None for arg in term.args):
        return True
    seen: set[Term] = set()
    for arg in term.args:
        own = {SIZE if part.op == "actions" else part for part in parts_of(arg) if _is_unknown(part)}
        if not seen.isdisjoint(own):
            return True
        seen |= own
    return False


def _is_weighted(case: Case, total: Term) -> bool:
    """Whether its terms are divided by something, or hold a vector whose own sum the assumptions speak of."""
    weights = {part.value for part in parts_of(*shares.assumed_sums(case)) if part.op == "apply"}
    return any(
        (part.op == "inverse" and part.rational is None) or (part.op == "apply" and part.value in weights)
        for part in parts_of(total)
    )


def _is_unknown(term: Term) -> bool:
    return term.op in ("apply", "size", "actions") or (term.op == "variable" and not is_member(term))


def _proof(case: Case, term: Term, side: Side, end: fmpq) -> Proof | None:
    """Seeks a proof of one bound, by each method in turn. Successes and failures are both remembered."""
    goal = side.formula(term, end)
    outcomes = case.world.tightenings.setdefault(goal, [])
    # An outcome is a proof, or else the decisions of a case in which none was found.
    for outcome in outcomes:
        if isinstance(outcome, Proof) and case.has_assumed(outcome):
            return outcome
    decisions = frozenset(formula for level in case.levels() for formula in level.decisions)
    if decisions in outcomes and not has_total(goal):  # what a sum can be depends on the world
        return None
    proof = None
    if side is Side.ABOVE and term.op == "sum":
        proof = shares.as_mean(case, term, end)
    if proof is None and side is Side.ABOVE and end == 1:
        proof = shares.as_share(case, term) or shares.as_average(case, term)
    if proof is None and term.op in ARITHMETIC:
        proof = _for_any_parts(case, goal)
    if proof is None and term.op != "apply":
        proof = _searched(case, term, goal)
    outcomes.append(proof or decisions)
    return proof


def _for_any_parts(case: Case, goal: Term) -> Proof | None:
    """Proves the goal with a bounded variable for each part that is not arithmetic.

    A sum is also bounded through n.
    """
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
    named: list[NamedTerm] = []
    rest = whole
    while (unfolding := unfolded(case, rest)) is not None:
        there, others = unfolding.term.args
        bound = case.methods.bound(case, there, Side.ABOVE)
        if bound is None:
            return None
        named.append(NamedTerm(rest, unfolding, bound))
        rest = others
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


def _searched(case: Case, term: Term, goal: Term) -> Proof | None:
    """Proves the goal by a short search, paid for from the budget. Only a sum, or a multiple of one, gets lemmas."""
    factors = term.args if term.op == "mul" else (term,)
    close = close_briefly if any(part.op == "sum" for part in factors) else loops.glance_only
    world = case.world
    budget, allowed = world.budget, min(LOCAL_CASES, world.budget.cases)
    world.budget = Budget(allowed, GLANCE)
    try:
        with world.in_style(tightens=False):
            return prove(case.copy, goal, close)
    except (Split, Stuck, Apart):
        return None
    finally:
        budget.cases -= allowed - world.budget.cases
        world.budget = budget
