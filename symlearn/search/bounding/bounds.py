"""Rational bounds on a term as it was typed, from the bounds of its parts.

With x in [0, 1], the term 2 x + exp(−x) gets the upper bound 2 + 1. Each bound is kept in the case's notes.
"""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symlearn.kernel.laws import count, exp
from symlearn.kernel.terms import ANY, ONE, Term, compare, has_sign, instance, negation, number
from symlearn.search.bounding import intervals, tightening, typed_signs
from symlearn.search.bounding.intervals import Interval
from symlearn.search.bounding.templates import by_template, with_holes
from symlearn.search.cases.case import Case
from symlearn.search.cases.deciding import proved_by_value
from symlearn.search.cases.findings import Bound, Fact, KnownSigns, Side, Truth, Unfolding
from symlearn.search.cases.polynomials import constant_of
from symlearn.search.cases.signs import MIXED, NOT_ZERO
from symlearn.search.cases.splitting import generic_element
from symlearn.search.names import hole
from symlearn.search.obstacles import if_possible
from symlearn.search.parts import ARITHMETIC, CHOICES, FUNCTIONS, is_against_zero
from symlearn.search.proofs import Proof, added_up, algebra, computed, logic
from symlearn.search.terms import loops

MAX_POWER = 6  # of a rational base; a step with a higher one is too costly to prove
Bounds = dict[Side, Bound | None]


def by_bounds(case: Case, formula: Term) -> Truth | None:
    """The truth of a comparison, where the signs and bounds of its parts settle it."""
    term, wanted = formula.args[0], formula.value
    known = typed_signs.signs(case, term)
    if (truth := _settled(formula, known)) is not None:
        return truth
    # That two quantities differ is the negation of a claim, where a divisor would be compared with 0.
    if formula in case.world.by_value or (wanted == NOT_ZERO and not is_against_zero(formula)):
        return None
    known = typed_signs.signs(case, term, with_bounds=True)
    if (truth := _settled(formula, known)) is not None:
        return truth
    if not known.signs >= MIXED:
        typed_signs.split_on_a_zero(case, term)
    return None


def _settled(comparison: Term, known: KnownSigns) -> Truth | None:
    if known.signs <= comparison.value:
        return Truth(True, logic(comparison, known.proof))
    if known.signs.isdisjoint(comparison.value):
        return Truth(False, logic(negation(comparison), known.proof))
    return None


def enclosure(case: Case, term: Term) -> tuple[Fact, ...]:
    """The term's bounds, as facts. A sum over the actions is also bounded through the count of its terms."""
    found = _as_facts(term, {side: bound(case, term, side) for side in Side})
    for side in Side:
        if (each := case.bound_notes.per_term.get((term, side))) is not None:
            found += (Fact(compare(term, side.relation, _times_count(each.end, term)), each.proof),)
    return found


def at_a_glance(case: Case, term: Term) -> tuple[Fact, ...]:
    """The term's sign, and those of its bounds that have been found already or take no work."""
    signs, proof = typed_signs.signs(case, term)
    if term.op == "if" and all(branch.rational is not None for branch in term.args[1:]):
        return enclosure(case, term)
    found = _as_facts(term, {side: case.bound_notes.found.get((term, side)) for side in Side})
    return found if signs == ANY else (*found, Fact(has_sign(term, signs), proof))


def _as_facts(term: Term, bounds: Bounds) -> tuple[Fact, ...]:
    return tuple(Fact(side.formula(term, each.end), each.proof) for side, each in bounds.items() if each)


def bound(case: Case, term: Term, side: Side) -> Bound | None:
    """A bound on the term from one side, tightened if the style says so."""
    case = case.home(term.free)
    notes, key = case.bound_notes, (term, side)
    tightens = case.world.style.tightens
    if key not in notes.found or (tightens and key in notes.loose):
        known = _from_parts(case, term, side)
        notes.found[key] = known  # the search for a tighter one may ask for it
        if tightens:
            notes.loose.discard(key)
            notes.found[key] = tightening.tightened(case, term, side, known)
        else:
            notes.loose.add(key)
    return notes.found[key]


def _from_parts(case: Case, term: Term, side: Side) -> Bound | None:
    if (exact := term.rational) is not None:
        return Bound(exact, logic(lambda: side.formula(term, exact)))
    if (unfolding := typed_signs.unfolded(case, term)) is not None:
        return _carried_over(case, term, side, unfolding)
    if term.op == "sum" and term.args[0].op == "actions":
        return _of_sum(case, term, side)
    if term.op == "exp" and (found := _of_rational_base(case, term, side)) is not None:
        return found
    if term.op in (*ARITHMETIC, *CHOICES, *FUNCTIONS):
        return _of_operation(case, term, side)
    return _of_unknown(case, term, side)


def _through(term: Term, side: Side, middle: Term, first: Proof, second: Bound | None) -> Bound | None:
    """Chains term ≤ middle, which `first` proves, with a bound on the middle; or the same with ≥."""
    if second is None:
        return None
    end, premises = second.end, [first, second.proof]
    proof = algebra(lambda: side.formula(term, end), lambda: (term - middle) + (middle - number(end)), premises)
    return Bound(end, proof)


def _carried_over(case: Case, term: Term, side: Side, unfolding: Unfolding) -> Bound | None:
    return _through(term, side, unfolding.term, unfolding.proof, bound(case, unfolding.term, side))


def _of_sum(case: Case, total: Term, side: Side) -> Bound | None:
    """Bounds a sum by the count of its terms times their bound."""
    among, element = total.args[0], generic_element(case)
    if loops.is_empty(case, among) or total.args[1] is ONE:
        return _of_unknown(case, total, side)
    body = instance(total, element)
    each = None  # it stays so if the search below meets an obstacle
    with if_possible(), loops.generic_member(case, among) as inner:
        each = bound(inner, body, side)
    if each is None:
        return None
    end = number(each.end)
    termwise = algebra(compare(body, side.relation, Term("add", (end * ONE,))), body - end, [each.proof])
    limit = _times_count(each.end, total)
    added = logic(compare(total, side.relation, limit), added_up(termwise, element, among))
    case.bound_notes.per_term[total, side] = Bound(each.end, added)
    return _through(total, side, limit, added, bound(case, limit, side))


def _times_count(end: fmpq, total: Term) -> Term:
    return Term("add", (number(end) * count(total.args[0]),))


def _of_unknown(case: Case, term: Term, side: Side) -> Bound | None:
    """Bounds a term that has no parts to go by, from what the case knows of it."""
    with if_possible():
        end = constant_of(case.value(term).ratio)
        if end is None and (found := case.bound(term, side)) is not None:
            end = found.end
        is_a_count = term.op == "sum" and term.args[1] is ONE
        if end is None and side is Side.BELOW and is_a_count:
            end = fmpq(0)
        if end is not None:
            return Bound(end, proved_by_value(case, side.formula(term, end)))
    return None


def _of_operation(case: Case, term: Term, side: Side) -> Bound | None:
    """Guesses a bound by interval arithmetic on the operands, and proves it with variables in their place."""
    first = 1 if term.op == "if" else 0  # its condition is no operand
    known = _of_operands(case, term, term.args[first:], side)
    low, high = intervals.of_operation(term, [_as_interval(own) for own in known])
    end = low if side is Side.BELOW else high
    if end is None:
        return None
    if term.op in FUNCTIONS and term.args[0].rational is not None:
        return Bound(end, computed(side.formula(term, end)))
    shape, values = with_holes(term)
    conditions: dict[Term, Proof] = {}
    for part, own in zip(shape.args[first:], known, strict=True):
        facts = _as_facts(part, own)
        if part.free:  # a number stays in the shape, and needs no condition
            conditions.update(facts)
    proof = by_template(case, side.formula(shape, end), conditions, values)
    return None if proof is None else Bound(end, proof)


def _as_interval(bounds: Bounds) -> Interval:
    low, high = bounds.get(Side.BELOW), bounds.get(Side.ABOVE)
    return Interval(low.end if low else None, high.end if high else None)


def _of_rational_base(case: Case, term: Term, side: Side) -> Bound | None:
    """2ᵗ is read as exp(t log 2). Where t ≤ 1 it is at most 2, which a rounded log 2 would miss."""
    factors = term.args[0].args
    if term.args[0].op != "mul" or len(factors) != 2 or factors[1].op != "log":
        return None
    exponent, base = factors[0], factors[1].args[0].rational
    if base is None or base <= 0:
        return None
    way = side if base > 1 else side.opposite
    known = bound(case, exponent, way)
    if known is None or known.end.q != 1 or abs(known.end) > MAX_POWER:
        return None
    end, conditions = base ** int(known.end), {way.formula(hole(0), known.end): known.proof}
    proof = by_template(case, side.formula(exp(hole(0) * factors[1]), end), conditions, {hole(0): exponent})
    return None if proof is None else Bound(end, proof)


def _of_operands(case: Case, term: Term, operands: Sequence[Term], side: Side) -> list[Bounds]:
    """The bounds of each operand, but only those that the operation needs, since each may cost a search."""
    sides = [side]
    if term.op == "mul":
        sides = _sides_of_factors(case, operands, side)
    elif term.op in ("power", "log"):
        sides = list(dict.fromkeys([Side.BELOW, side]))
    elif term.op == "inverse":
        found = {Side.BELOW: bound(case, operands[0], Side.BELOW)}
        if side is Side.BELOW:
            with case.world.in_style(tightens=False):  # a divisor is seldom a probability
                found[Side.ABOVE] = bound(case, operands[0], Side.ABOVE)
        return [found]
    known = []
    for operand in operands:
        wanted = sides if operand.rational is None else Side  # a number's bounds cost nothing
        known.append({way: bound(case, operand, way) for way in wanted})
    return known


def _sides_of_factors(case: Case, factors: Sequence[Term], side: Side) -> list[Side]:
    """The sides from which the factors must be bounded: just one, if no signs can cross."""
    unknown = [factor for factor in factors if factor.rational is None]
    negative = [factor for factor in factors if factor.rational is not None and factor.rational < 0]
    if len(negative) % 2 == 1:
        side = side.opposite
    if len(unknown) == 1:
        return [side]
    lows = (bound(case, factor, Side.BELOW) for factor in unknown)
    if side is Side.BELOW and all(low is not None and low.end >= 0 for low in lows):
        return [side]
    return list(Side)
