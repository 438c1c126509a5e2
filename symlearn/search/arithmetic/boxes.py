"""Maps the region that some inequalities allow onto boxes, one unknown at a time, and refutes a goal on each.

An unknown between l and u is l + t (u − l) for some *coordinate* t from 0 to 1, where l and u may depend on the
unknowns that remain. To refute x² − y > 0 on the triangle 0 ≤ x ≤ y ≤ 1:

    step                            goal              inequalities left
    x is from 0 to y, so x = s y    s² y² − y > 0     0 ≤ y ≤ 1
    y is from 0 to 1, so y = t      s² t² − t > 0     none

Now s and t range over a square, on which `subdivision` does the rest. An unknown with a bound on one side only is
that bound plus or minus a coordinate from 0 up. One with two bounds on a side makes two cases, by which is tighter.

The kernel has no change of variables, so each one is proved in three steps. For x = s y:

1. Assume that 0 ≤ s ≤ 1 and x = s y, for a new variable s, and refute the goal. Only that assumption mentions s.
2. Discharge it. This gives "not (0 ≤ s ≤ 1 and x = s y)", with no hypothesis about s.
3. So any term may be put for s. With the fraction x / y, the bounds on x show that the assumption holds after all.

`_between` and `_beyond` each take these steps. A refutation that never used the assumption needs only step 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.kernel import terms
from symlearn.kernel.terms import FALSE, ZERO, Term, both, compare, has_sign, number, variable
from symlearn.search.arithmetic import between
from symlearn.search.arithmetic.bernstein import End, Interval
from symlearn.search.arithmetic.conditions import Condition, Workspace, connected, refuted_constant
from symlearn.search.arithmetic.linear import is_implied, linear_contradiction
from symlearn.search.arithmetic.squares import hidden_squares
from symlearn.search.arithmetic.subdivision import Subdivision, TooDeep
from symlearn.search.proofs import Proof, algebra, assumed, discharged, logic, substituted

SHALLOW, DEEP = 6, 24  # how many times over a box is divided, before and after a look for squares


class Bound(NamedTuple):
    """A condition that bounds one unknown: it is on `slope * (unknown − limit)`, where the limit is free of it.

    So y − 2 x ≥ 0 bounds x, with the slope −2 and the limit y / 2. A negative slope makes an upper bound.
    """

    condition: Condition
    slope: fmpq
    limit: fmpq_mpoly


class Difficulty(NamedTuple):
    """How hard it is to turn an unknown into a coordinate next. The least goes first, by these fields in order."""

    lost: int  # inequalities that have the unknown but are no bound on it, and so must be dropped
    is_in_goal: bool  # one that is not needs no coordinate
    cases: int  # pairs of a lower bound and an upper one
    minus_used: int  # the more inequalities it uses up, the better


def refute_on_region(space: Workspace, goal: Condition, inequalities: Sequence[Condition]) -> Proof:
    """FALSE, since the goal, which is an inequality, holds nowhere that the others do."""
    walls = _irredundant(space, connected(inequalities, goal.degrees))
    try:
        return Chart(space, goal, goal.poly, SHALLOW).refute(walls)
    except TooDeep:
        roots = hidden_squares(space, goal.poly, [wall.poly for wall in walls if wall.linear])
        return _cut_at_squares(space, goal, walls, roots)


def _cut_at_squares(space: Workspace, goal: Condition, walls: list[Condition], roots: list[fmpq_mpoly]) -> Proof:
    """Cuts the region where the first of the roots is 0, and each piece further as far as it needs.

    Each root is a linear polynomial whose square may be a part of the goal's. A goal such as −(x − y)² > 0 only just
    fails along x = y, which no halving of a box can follow. After a cut there, that line is a face of each box.
    """
    if not roots:
        return Chart(space, goal, goal.poly, DEEP).refute(walls)

    def piece(side: Condition) -> Proof:
        if empty := linear_contradiction(space, [*walls, side]):
            return empty
        narrower = _irredundant(space, [*walls, side])
        if len(roots) > 1 and side in narrower:  # the cut has changed the region, so the others may not be needed
            with suppress(TooDeep):
                return Chart(space, goal, goal.poly, 1).refute(narrower)
        return _cut_at_squares(space, goal, narrower, roots[1:])

    return space.split(roots[0], NOT_NEGATIVE, piece)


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
    """A change of variables that is under way. A coordinate takes over the slot of the unknown that it replaces."""

    space: Workspace
    goal: Condition
    poly: fmpq_mpoly  # the goal's, in the coordinates so far and the unknowns that remain
    depth: int  # how many times over the box may be divided
    box: tuple[tuple[int, Interval], ...] = ()  # the slot and the range of each coordinate so far
    equations: tuple[Proof, ...] = ()  # for each, that the unknown is such a function of it

    def refute(self, inequalities: list[Condition]) -> Proof:
        """FALSE, by turning the easiest unknown into a coordinate, and so on until the region is a box."""
        box = dict(self.box)
        remaining = [slot for slot, degree in enumerate(self.poly.degrees()) if degree > 0 and slot not in box]
        if not remaining:
            return Subdivision(self.space, self.goal, self.poly, self.equations).refute(box, self.depth)
        inequalities = connected(inequalities, remaining)
        slots = sorted({*remaining, *(slot for inequality in inequalities for slot in inequality.degrees)})
        slot = min(slots, key=lambda slot: self._difficulty(slot, inequalities, slot in remaining))
        return self._without_unknown(slot, inequalities, is_in_goal=slot in remaining)

    def _without_unknown(self, slot: int, inequalities: list[Condition], is_in_goal: bool) -> Proof:
        """FALSE, by the step towards removing one unknown that its bounds call for."""
        lows, highs = self._bounds(slot, inequalities)
        others = [inequality for inequality in inequalities if slot not in inequality.degrees]
        if not is_in_goal:  # it only matters that there is room for it
            return self._refute_with(others, [self._ordered(low, high) for low in lows for high in highs])
        if not lows and not highs:  # a split at 0 gives it a bound
            return self.space.split(self.space.unknowns[slot], NOT_NEGATIVE, lambda side: self.refute([*others, side]))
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

    def _difficulty(self, slot: int, inequalities: list[Condition], is_in_goal: bool) -> Difficulty:
        slopes = [each.slope(slot) for each in inequalities if slot in each.degrees]
        self.space.spend(5 * len(slopes))
        lows = sum(slope is not None and slope > 0 for slope in slopes)
        highs = sum(slope is not None and slope < 0 for slope in slopes)
        return Difficulty(len(slopes) - lows - highs, is_in_goal, max(lows, 1) * max(highs, 1), -len(slopes))

    def _refute_with(self, inequalities: list[Condition], new: list[Condition]) -> Proof:
        """Goes on with some new inequalities, unless they leave the region empty."""
        for condition in new:
            if empty := refuted_constant(condition):
                return empty
        new = [each for each in new if each.degrees]  # any other is a constant that is true
        if not new:
            return self.refute(inequalities)
        everything = [*inequalities, *new]
        return linear_contradiction(self.space, everything) or self.refute(_irredundant(self.space, everything))

    def _ordered(self, low: Bound, high: Bound) -> Condition:
        """The condition that a lower bound does not exceed an upper one."""
        signs = POSITIVE if low.condition.strict or high.condition.strict else NOT_NEGATIVE
        expression = _distance(low) + _distance(high)
        return self.space.derived(high.limit - low.limit, signs, expression, [low.condition, high.condition])

    def _by_tighter(self, first: Bound, second: Bound, inequalities: list[Condition]) -> Proof:
        """Of two bounds on one side, each is the tighter in one case. A tie goes to the strict one."""
        if second.condition.strict:
            first, second = second, first
        excess = (first.limit - second.limit) * (1 if first.slope > 0 else -1)  # by how much the first is tighter

        def case(order: Condition) -> Proof:
            looser = first if order.strict else second  # the strict case is the one with excess < 0
            return self._refute_with([each for each in inequalities if each is not looser.condition], [order])

        return self.space.split(excess, NOT_NEGATIVE, case)

    def _between(self, slot: int, low: Bound, high: Bound, others: list[Condition]) -> Proof:
        """With a bound on each side, the coordinate is the fraction of the way from one to the other."""
        atom, coordinate = self.space.ring.atoms[slot], variable(f"#coordinate {slot}")
        start, stop = self.space.term(low.limit), self.space.term(high.limit)
        open_low, open_high = low.condition.strict, high.condition.strict

        # Step 1: the refutation goes on with the assumption that there is such a coordinate.
        claims = between.claims(atom, start, stop, coordinate, open_low, open_high)
        known = assumed(both(*claims))
        above, below, equation = (logic(claim, known) for claim in claims)
        interval = Interval(coordinate, End(fmpq(0), open_low, above), End(fmpq(1), open_high, below))
        value = low.limit + self.space.unknowns[slot] * (high.limit - low.limit)
        proof = self._extended(slot, interval, value, equation)._refute_with(others, [self._ordered(low, high)])
        if both(*claims) not in proof.hypotheses:
            return proof

        # Steps 2 and 3: the proof holds for every value of the coordinate, so also for the one that the lemma names.
        values = {between.VALUE: atom, between.LOW: start, between.HIGH: stop}
        fraction = terms.substitute(between.FRACTION, values)
        instance = substituted(discharged(proof, both(*claims)), {coordinate: fraction})
        is_between = _sign_of_distance(atom - start, low), _sign_of_distance(stop - atom, high)
        return logic(FALSE, *is_between, substituted(between.lemma(open_low, open_high), values), instance)

    def _beyond(self, slot: int, bound: Bound, others: list[Condition]) -> Proof:
        """With a bound on one side only, the coordinate is the distance from it."""
        atom, coordinate = self.space.ring.atoms[slot], variable(f"#coordinate {slot}")
        limit = self.space.term(bound.limit)
        direction = 1 if bound.slope > 0 else -1

        # Step 1: the refutation goes on with the assumption that there is such a coordinate.
        above = has_sign(coordinate - 0, bound.condition.signs)
        equation = compare(atom, "==", limit + coordinate * direction)
        interval = Interval(coordinate, End(fmpq(0), bound.condition.strict, assumed(above)), None)
        value = bound.limit + self.space.unknowns[slot] * direction
        proof = self._extended(slot, interval, value, assumed(equation)).refute(others)
        if proof.hypotheses.isdisjoint((above, equation)):
            return proof

        # Steps 2 and 3: the proof holds for every value of the coordinate, so also for the distance itself.
        values = {coordinate: (atom - limit) * direction}
        reasons = (
            _sign_of_distance(terms.substitute(above.args[0], values), bound),
            algebra(terms.substitute(equation, values), ZERO, []),
        )
        return logic(FALSE, *reasons, substituted(discharged(proof, above, equation), values))

    def _extended(self, slot: int, interval: Interval, value: fmpq_mpoly, equation: Proof) -> Chart:
        """The chart with one more coordinate. `value` is the unknown, written in that coordinate."""
        box, equations = (*self.box, (slot, interval)), (*self.equations, equation)
        return replace(self, poly=self.space.replaced(self.poly, slot, value), box=box, equations=equations)


def _distance(bound: Bound) -> Term:
    """The distance between the unknown and the bound's limit, as a multiple of the condition's term."""
    return number(1 / abs(bound.slope)) * bound.condition.term


def _sign_of_distance(term: Term, bound: Bound) -> Proof:
    """The sign of a term that is equal to the distance between the unknown and the bound."""
    return algebra(has_sign(term, bound.condition.signs), _distance(bound), [bound.condition.proof])
