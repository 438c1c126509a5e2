"""Bounds on a formula as it was typed, part by part, before anything is multiplied out or split into cases."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symlearn.kernel.laws import count, exp
from symlearn.kernel.terms import ANY, ONE, Term, compare, has_sign, instance, negation, number
from symlearn.search.bounding import intervals, tightening, typed_signs
from symlearn.search.bounding.intervals import Interval
from symlearn.search.bounding.templates import by_template, hole, with_holes
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import constant_of
from symlearn.search.cases.signs import MIXED
from symlearn.search.cases.splitting import generic_element
from symlearn.search.cases.world import Bound, Fact, Side, Unfolding
from symlearn.search.lemmas.inequalities import if_possible
from symlearn.search.parts import ARITHMETIC, CHOICES, FUNCTIONS, is_against_zero
from symlearn.search.proofs import Proof, added_up, algebra, computed, logic
from symlearn.search.terms import loops

MAX_POWER = 6
Bounds = dict[Side, Bound | None]


def by_bounds(case: Case, formula: Term) -> tuple[bool, Proof] | None:
    """The truth of a comparison, where the signs and bounds of its parts settle it."""
    term, wanted = formula.args[0], formula.value
    # That two quantities differ is the negation of a claim, where a divisor would be compared with 0.
    is_unlikely = formula in case.world.by_value or (wanted == MIXED and not is_against_zero(formula))
    for seeking in (False,) if is_unlikely else (False, True):
        signs, proof = typed_signs.signs(case, term, seeking)
        if (holds := signs <= wanted) or signs.isdisjoint(wanted):
            return holds, logic(formula if holds else negation(formula), proof)
    if not signs >= MIXED and not is_unlikely:
        typed_signs.split_on_a_zero(case, term)
    return None


def enclosure(case: Case, term: Term) -> tuple[Fact, ...]:
    """A sum over the actions is also bounded through the count of its terms."""
    found = _as_facts(term, {side: bound(case, term, side) for side in Side})
    for side in Side:
        if (each := case.term_bounds.get((term, side))) is not None:
            found += (Fact(compare(term, side.relation, _times_count(each.end, term)), each.proof),)
    return found


def at_a_glance(case: Case, term: Term) -> tuple[Fact, ...]:
    """The term's sign, and those of its bounds that have been found already or take no work."""
    signs, proof = typed_signs.signs(case, term)
    if term.op == "if" and all(branch.rational is not None for branch in term.args[1:]):
        return enclosure(case, term)
    found = _as_facts(term, {side: case.enclosures.get((term, side)) for side in Side})
    return found if signs == ANY else (*found, Fact(has_sign(term, signs), proof))


def _as_facts(term: Term, bounds: Bounds) -> tuple[Fact, ...]:
    return tuple(Fact(side.formula(term, each.end), each.proof) for side, each in bounds.items() if each)


def bound(case: Case, term: Term, side: Side) -> Bound | None:
    case, key = case.home(term.free), (term, side)
    tightens = case.world.style.tightens
    if key not in case.enclosures or (tightens and key in case.loosely_enclosed):
        case.enclosures[key] = known = _from_parts(case, term, side)
        if tightens:
            case.loosely_enclosed.discard(key)
            case.enclosures[key] = tightening.tightened(case, term, side, known)
        else:
            case.loosely_enclosed.add(key)
    return case.enclosures[key]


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
    """From term ≤ middle and middle ≤ end, or the same with ≥."""
    if second is None:
        return None
    end = second.end
    return Bound(
        end,
        algebra(
            lambda: side.formula(term, end), lambda: (term - middle) + (middle - number(end)), [first, second.proof]
        ),
    )


def _carried_over(case: Case, term: Term, side: Side, unfolding: Unfolding) -> Bound | None:
    return _through(term, side, unfolding.term, unfolding.proof, bound(case, unfolding.term, side))


def _of_sum(case: Case, total: Term, side: Side) -> Bound | None:
    """The count of its terms, times their bound."""
    among, element = total.args[0], generic_element(case)
    if loops.is_empty(case, among) or total.args[1] is ONE:
        return _of_unknown(case, total, side)
    body, each = instance(total, element), None
    with if_possible(), loops.generic_member(case, among) as inner:
        each = bound(inner, body, side)
    if each is None:
        return None
    end = number(each.end)
    termwise = algebra(compare(body, side.relation, Term("add", (end * ONE,))), body - end, [each.proof])
    limit = _times_count(each.end, total)
    added = logic(compare(total, side.relation, limit), added_up(termwise, element, among))
    case.term_bounds[total, side] = Bound(each.end, added)
    return _through(total, side, limit, added, bound(case, limit, side))


def _times_count(end: fmpq, total: Term) -> Term:
    return Term("add", (number(end) * count(total.args[0]),))


def _of_unknown(case: Case, term: Term, side: Side) -> Bound | None:
    with if_possible():
        end = constant_of(case.value(term).ratio)
        if end is None and (found := case.bound(term, side)) is not None:
            end = found[0]
        if end is None and side is Side.BELOW and term.op == "sum" and term.args[1] is ONE:
            end = fmpq(0)
        if end is not None:
            return Bound(end, case.proved(side.formula(term, end), plainly=True))
    return None


def _of_operation(case: Case, term: Term, side: Side) -> Bound | None:
    first = 1 if term.op == "if" else 0  # its condition is no operand
    known = _of_operands(case, term, term.args[first:], side)
    ranges = [Interval(*((each := own.get(way)) and each.end for way in Side)) for own in known]
    low, high = intervals.of_operation(term, ranges)
    if (end := low if side is Side.BELOW else high) is None:
        return None
    if term.op in FUNCTIONS and term.args[0].rational is not None:
        return Bound(end, computed(side.formula(term, end)))
    shape, values = with_holes(term)
    conditions = {
        formula: proof
        for part, own in zip(shape.args[first:], known, strict=True)
        for formula, proof in _as_facts(part, own)
        if part.free
    }
    proof = by_template(case, side.formula(shape, end), conditions, values)
    return None if proof is None else Bound(end, proof)


def _of_rational_base(case: Case, term: Term, side: Side) -> Bound | None:
    """2ᵗ is read as exp(t log 2). Where t ≤ 1 it is at most 2, which a rounded log 2 would miss."""
    factors = term.args[0].args
    if term.args[0].op != "mul" or len(factors) != 2 or factors[1].op != "log":
        return None
    exponent, base = factors[0], factors[1].args[0].rational
    if base is None or base <= 0:
        return None
    way = side if base > 1 else Side(-side)
    known = bound(case, exponent, way)
    if known is None or known.end.q != 1 or abs(known.end) > MAX_POWER:
        return None
    end, conditions = base ** int(known.end), {way.formula(hole(0), known.end): known.proof}
    proof = by_template(case, side.formula(exp(hole(0) * factors[1]), end), conditions, {hole(0): exponent})
    return None if proof is None else Bound(end, proof)


def _of_operands(case: Case, term: Term, operands: Sequence[Term], side: Side) -> list[Bounds]:
    """Only those bounds that the operation needs, since each may cost a search."""
    sides = [side]
    if term.op == "mul":
        sides = _sides_of_factors(case, operands, side)
    elif term.op in ("power", "log"):
        sides = list(dict.fromkeys([Side.BELOW, side]))
    elif term.op == "inverse":
        found = {Side.BELOW: bound(case, operands[0], Side.BELOW)}
        with case.world.in_style(tightens=False):  # a divisor is seldom a probability
            return [found | {Side.ABOVE: bound(case, operands[0], Side.ABOVE)} if side is Side.BELOW else found]
    return [
        {way: bound(case, operand, way) for way in (sides if operand.rational is None else Side)}
        for operand in operands
    ]


def _sides_of_factors(case: Case, factors: Sequence[Term], side: Side) -> list[Side]:
    unknown = [factor for factor in factors if factor.rational is None]
    if sum(factor.rational is not None and factor.rational < 0 for factor in factors) % 2:
        side = Side(-side)
    if len(unknown) == 1:
        return [side]
    lows = (bound(case, factor, Side.BELOW) for factor in unknown)
    if side is Side.BELOW and all(low is not None and low.end >= 0 for low in lows):
        return [side]
    return list(Side)
