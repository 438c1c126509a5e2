"""Maps the region that some inequalities allow onto boxes, one unknown at a time.

An unknown between l and u is l + t (u − l) for some t from 0 to 1, where l and u may depend on the unknowns that
remain. So a simplex is a box too, and the corners of a polytope are corners of boxes.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.kernel import terms
from symlearn.kernel.terms import FALSE, ONE, ZERO, Term, both, compare, has_sign, negation, number, variable
from symlearn.search.arithmetic.bernstein import End, Interval, Subdivision, TooDeep
from symlearn.search.arithmetic.conditions import (
    NON_NEGATIVE,
    POSITIVE,
    Condition,
    Workspace,
    connected,
    refuted_constant,
)
from symlearn.search.arithmetic.linear import is_implied, linear_contradiction
from symlearn.search.arithmetic.squares import hidden_squares
from symlearn.search.proofs import Proof, algebra, assumed, by_cases, cut, discharged, logic, substituted

SHALLOW, DEEP = 6, 24  # how many times over a box is divided, before and after a look for squares
# The variables of `_share_lemma`.
VALUE, LOW, HIGH = (variable(f"#between {name}") for name in ("value", "low", "high"))
SHARE = (VALUE - LOW) / (HIGH - LOW)


class Bound(NamedTuple):
    """A condition that bounds one unknown: it is on `slope * (unknown − limit)`, where the limit is free of it."""

    condition: Condition
    slope: fmpq
    limit: fmpq_mpoly


def refute_on_region(space: Workspace, goal: Condition, inequalities: Sequence[Condition]) -> Proof:
    """FALSE, since the goal, which is an inequality, holds nowhere that the others do."""
    walls = _irredundant(space, connected(inequalities, goal.degrees))
    try:
        return Chart(space, goal, goal.poly, SHALLOW).refute(walls)
    except TooDeep:
        roots = hidden_squares(space, goal.poly, [wall.poly for wall in walls if wall.linear])
        return _by_pieces(space, goal, walls, roots)


def _by_pieces(space: Workspace, goal: Condition, walls: list[Condition], roots: list[fmpq_mpoly]) -> Proof:
    """Cuts the region where the first of the roots is 0, and each piece further as far as it needs."""
    if not roots:
        return Chart(space, goal, goal.poly, DEEP).refute(walls)

    def piece(side: Condition) -> Proof:
        if empty := linear_contradiction(space, [*walls, side]):
            return empty
        narrower = _irredundant(space, [*walls, side])
        if len(roots) > 1 and side in narrower:
            with suppress(TooDeep):
                return Chart(space, goal, goal.poly, 1).refute(narrower)
        return _by_pieces(space, goal, narrower, roots[1:])

    return space.split(roots[0], NON_NEGATIVE, piece)


def _irredundant(space: Workspace, inequalities: Sequence[Condition]) -> list[Condition]:
    """The inequalities without those that the others imply linearly."""
    kept = list(inequalities)
    for inequality in inequalities:
        others = [other for other in kept if other is not inequality]
        if is_implied(space, inequality, others):
            kept = others
    return kept


@dataclass(frozen=True)
class Chart:
    """A change of variables that is under way. `poly` is equal to the goal's, with coordinates in the slots of the
    box.
    """

    space: Workspace
    goal: Condition
    poly: fmpq_mpoly
    depth: int
    box: tuple[tuple[int, Interval], ...] = ()
    equations: tuple[Proof, ...] = ()

    def refute(self, inequalities: list[Condition]) -> Proof:
        """FALSE, by turning the easiest unknown into a coordinate, and so on until the region is a box."""
        box = dict(self.box)
        remaining = [slot for slot, degree in enumerate(self.poly.degrees()) if degree > 0 and slot not in box]
        if not remaining:
            return Subdivision(self.space, self.goal, self.poly, self.equations).refute(box, self.depth)
        inequalities = connected(inequalities, remaining)
        slots = sorted({*remaining, *(slot for inequality in inequalities for slot in inequality.degrees)})
        slot = min(slots, key=lambda slot: self._difficulty(slot, inequalities, slot in remaining))
        lows, highs = self._bounds(slot, inequalities)
        others = [inequality for inequality in inequalities if slot not in inequality.degrees]
        if slot not in remaining:  # the goal does not have it, so it only matters that there is room for it
            return self._with(others, [self._ordered(low, high) for low in lows for high in highs])
        if not lows and not highs:  # a split at 0 gives it a bound
            return self.space.split(self.space.unknowns[slot], NON_NEGATIVE, lambda side: self.refute([*others, side]))
        if len(lows) > 1 or len(highs) > 1:
            rivals = lows if len(lows) > 1 else highs
            return self._by_tighter(rivals[0], rivals[1], inequalities)
        if lows and highs:
            return self._between(slot, lows[0], highs[0], others)
        return self._beyond(slot, (lows or highs)[0], others)

    def _bounds(self, slot: int, inequalities: list[Condition]) -> tuple[list[Bound], list[Bound]]:
        """The lower and the upper bounds that the inequalities put on an unknown."""
        bounds = []
        for each in inequalities:
            slope = each.slope(slot) if slot in each.degrees else None
            if slope:
                bounds.append(Bound(each, slope, self.space.unknowns[slot] - each.poly / slope))
        return [bound for bound in bounds if bound.slope > 0], [bound for bound in bounds if bound.slope < 0]

    def _difficulty(self, slot: int, inequalities: list[Condition], is_in_goal: bool) -> tuple[int, bool, int, int]:
        """A key to choose the next unknown by.

        An inequality that is no bound on the unknown is lost, and each further bound doubles the cases.
        """
        slopes = [each.slope(slot) for each in inequalities if slot in each.degrees]
        self.space.spend(5 * len(slopes))
        lows = sum(slope is not None and slope > 0 for slope in slopes)
        highs = sum(slope is not None and slope < 0 for slope in slopes)
        lost = len(slopes) - lows - highs
        cases = max(lows, 1) * max(highs, 1)
        return lost, is_in_goal, cases, -len(slopes)

    def _with(self, inequalities: list[Condition], new: list[Condition]) -> Proof:
        """Goes on with some new inequalities, unless they leave the region empty."""
        for condition in new:
            if empty := refuted_constant(condition):
                return empty
        new = [each for each in new if each.degrees]
        if not new:
            return self.refute(inequalities)
        everything = [*inequalities, *new]
        return linear_contradiction(self.space, everything) or self.refute(_irredundant(self.space, everything))

    def _ordered(self, low: Bound, high: Bound) -> Condition:
        """The condition that a lower bound does not exceed an upper one."""
        signs = POSITIVE if low.condition.strict or high.condition.strict else NON_NEGATIVE
        expression = _distance(low) + _distance(high)
        return self.space.derived(high.limit - low.limit, signs, expression, [low.condition, high.condition])

    def _by_tighter(self, first: Bound, second: Bound, inequalities: list[Condition]) -> Proof:
        """Of two bounds on one side, each is the tighter in one case. A tie goes to the strict one."""
        if second.condition.strict:
            first, second = second, first
        excess = (first.limit - second.limit) * (1 if first.slope > 0 else -1)

        def case(order: Condition) -> Proof:
            looser = first if order.strict else second
            return self._with([each for each in inequalities if each is not looser.condition], [order])

        return self.space.split(excess, NON_NEGATIVE, case)

    def _between(self, slot: int, low: Bound, high: Bound, others: list[Condition]) -> Proof:
        """With a bound on each side, the coordinate is the share of the way from one to the other."""
        atom, coordinate = self.space.ring.atoms[slot], variable(f"#coordinate {slot}")
        start, stop = self.space.term(low.limit), self.space.term(high.limit)
        open_low, open_high = low.condition.strict, high.condition.strict
        claims = _claims(atom, start, stop, coordinate, open_low, open_high)
        known = assumed(both(*claims))
        above, below, equation = (logic(claim, known) for claim in claims)
        interval = Interval(coordinate, End(fmpq(0), open_low, above), End(fmpq(1), open_high, below))
        value = low.limit + self.space.unknowns[slot] * (high.limit - low.limit)
        proof = self._extended(slot, interval, value, equation)._with(others, [self._ordered(low, high)])
        if both(*claims) not in proof.hypotheses:
            return proof
        # The proof holds for every value of the coordinate, so also for the one that the lemma names.
        values = {VALUE: atom, LOW: start, HIGH: stop}
        instance = substituted(discharged(proof, both(*claims)), {coordinate: terms.substitute(SHARE, values)})
        gaps = _gap(atom - start, low), _gap(stop - atom, high)
        return logic(FALSE, *gaps, substituted(_share_lemma(open_low, open_high), values), instance)

    def _beyond(self, slot: int, bound: Bound, others: list[Condition]) -> Proof:
        """With a bound on one side only, the coordinate is the distance from it."""
        atom, coordinate = self.space.ring.atoms[slot], variable(f"#coordinate {slot}")
        limit = self.space.term(bound.limit)
        direction = 1 if bound.slope > 0 else -1
        above = has_sign(coordinate - 0, bound.condition.signs)
        equation = compare(atom, "==", limit + coordinate * direction)
        interval = Interval(coordinate, End(fmpq(0), bound.condition.strict, assumed(above)), None)
        value = bound.limit + self.space.unknowns[slot] * direction
        proof = self._extended(slot, interval, value, assumed(equation)).refute(others)
        if proof.hypotheses.isdisjoint((above, equation)):
            return proof
        # The proof holds for every value of the coordinate, so also for the distance itself.
        values = {coordinate: (atom - limit) * direction}
        reasons = (
            _gap(terms.substitute(above.args[0], values), bound),
            algebra(terms.substitute(equation, values), ZERO, []),
        )
        return logic(FALSE, *reasons, substituted(discharged(proof, above, equation), values))

    def _extended(self, slot: int, interval: Interval, value: fmpq_mpoly, equation: Proof) -> Chart:
        box, equations = (*self.box, (slot, interval)), (*self.equations, equation)
        return replace(self, poly=self.space.replaced(self.poly, slot, value), box=box, equations=equations)


def _distance(bound: Bound) -> Term:
    """The distance between the unknown and the bound's limit, as a multiple of the condition's term."""
    return number(1 / abs(bound.slope)) * bound.condition.term


def _gap(term: Term, bound: Bound) -> Proof:
    """The sign of a term that is equal to the distance between the unknown and the bound."""
    return algebra(has_sign(term, bound.condition.signs), _distance(bound), [bound.condition.proof])


def _claims(value: Term, low: Term, high: Term, share: Term, open_low: bool, open_high: bool) -> tuple[Term, ...]:
    """That the share is within 0 and 1, and that the value lies that share of the way from low to high."""
    return (
        compare(share, ">" if open_low else ">=", 0),
        compare(share, "<" if open_high else "<=", 1),
        compare(value, "==", low + share * (high - low)),
    )


@cache
def _share_lemma(open_low: bool, open_high: bool) -> Proof:
    """If VALUE is between LOW and HIGH, the claims hold of SHARE, which is 0 where the two ends are one."""
    rise, fall, width = VALUE - LOW, HIGH - VALUE, HIGH - LOW
    conditions = (
        has_sign(rise, POSITIVE if open_low else NON_NEGATIVE),
        has_sign(fall, POSITIVE if open_high else NON_NEGATIVE),
    )
    given, claims = list(map(assumed, conditions)), _claims(VALUE, LOW, HIGH, SHARE, open_low, open_high)

    def shown(expressions: tuple[Term, ...], premises: list[Proof]) -> Proof:
        steps = (algebra(claim, expression, premises) for claim, expression in zip(claims, expressions, strict=True))
        return logic(both(*claims), *steps)

    def without_width() -> Proof:
        narrow = assumed(negation(wide))
        no_rise = algebra(compare(VALUE, "<=", LOW), width - fall, [narrow, given[1]])
        return shown((SHARE, SHARE - ONE, rise - SHARE * width), [*given, no_rise])

    wide = has_sign(width, POSITIVE)
    with_width = shown((SHARE, -fall / width, ZERO), [*given, assumed(wide)])
    if open_low or open_high:  # then the ends cannot be one
        return discharged(cut(both(*claims), with_width, wide, algebra(wide, rise + fall, given)), *conditions)
    return discharged(by_cases(both(*claims), wide, with_width, without_width), *conditions)
