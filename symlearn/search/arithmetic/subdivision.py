"""Refutes a goal p > 0 or p ≥ 0 on a box, by cutting the box until no Bernstein coefficient of p is positive.

The smaller the box, the nearer the coefficients are to the polynomial's values. For p = t − t² − 1/3:

    interval     coefficients
    [0, 1]       −1/3,   1/3,  −1/3      one is positive, so the box is cut
    [0, 1/2]     −1/3,  −1/6,  −1/12
    (1/2, 1]     −1/12, −1/6,  −1/3

That shows p ≤ 0, which refutes p > 0. To refute p ≥ 0, it must also be shown that p is never 0.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import NEGATIVE
from symlearn.kernel import theorems
from symlearn.kernel.terms import FALSE, ZERO, Term, compare, has_sign, negation, number
from symlearn.search.arithmetic.bernstein import Box, End, Expansion, expanded
from symlearn.search.arithmetic.conditions import Condition, Exponents, NoProof, Workspace
from symlearn.search.cases.signs import NOT_POSITIVE
from symlearn.search.proofs import Proof, assumed, by_cases, checked, hypotheses_of, logic


class TooDeep(NoProof):
    """The box has been divided as often as allowed, and no point has turned up at which the goal holds."""


class Cut(NamedTuple):
    """Where a box is divided: at this value of one coordinate."""

    slot: int
    value: fmpq


@dataclass(frozen=True)
class Subdivision:
    """Refutes a goal on a box. The equations turn the goal's term into `poly`, which is in the box's coordinates."""

    space: Workspace
    goal: Condition
    poly: fmpq_mpoly
    equations: tuple[Proof, ...]

    def refute(self, box: Box, depth: int) -> Proof:
        """FALSE, since the goal holds nowhere in the box. That may be divided `depth` times over."""
        expansion = expanded(self.space, self.poly, box)
        positive = [powers for powers, value in expansion.coefficients.items() if value > 0]
        if positive:
            if depth == 0:
                raise TooDeep
            return self._on_both_sides(box, self._best_cut(expansion, positive), depth - 1)
        if self.goal.strict:
            return self._certified(expansion)
        return self._never_zero(expansion, depth)

    # Where some coefficient is positive

    def _best_cut(self, expansion: Expansion, positive: list[Exponents]) -> Cut:
        """Cuts across the widest side along which the highest coefficient is not at an end."""
        if not all(map(expansion.inner_slots, positive)):  # the polynomial is positive at a corner, so no cut can help
            raise NoProof
        box, highest = expansion.box, max(positive, key=expansion.height)

        def width(slot: int) -> fmpq:
            """A side with no upper end counts as narrower the further out it starts."""
            return box[slot].width or 1 / (box[slot].low.value + 1)

        slot = max(expansion.inner_slots(highest), key=width)
        low, high = box[slot].low, box[slot].high
        # Halving never ends near a zero inside the box, unless a cut goes through it.
        for root in self._roots_on_edge(expansion, slot, near=highest):
            if low.value < root and (high is None or root < high.value):
                return Cut(slot, root)
        if high is None:
            return Cut(slot, 2 * low.value + 1)
        return Cut(slot, (low.value + high.value) / 2)

    def _roots_on_edge(self, expansion: Expansion, slot: int, near: Exponents) -> list[fmpq]:
        """The rational zeros in one coordinate, with each of the others at the end that is nearer to a coefficient."""
        corner = {}
        for other, (_, low, high) in expansion.box.items():
            if other != slot:
                is_high = 2 * near[other] > expansion.degrees.get(other, 0)
                corner[other] = high.value if high is not None and is_high else low.value
        _, factored = self.poly.subs(corner).factor()
        linear = [factor for factor, _ in factored if factor.total_degree() == 1]
        return [-factor.subs({slot: 0}).leading_coefficient() / factor.leading_coefficient() for factor in linear]

    def _on_both_sides(self, box: Box, cut: Cut, depth: int) -> Proof:
        """Refutes the goal on both sides of a cut."""
        interval = box[cut.slot]
        below = compare(interval.coordinate, "<=", number(cut.value))
        lower = interval._replace(high=End(cut.value, strict=False, proof=assumed(below)))
        upper = interval._replace(low=End(cut.value, strict=True, proof=assumed(negation(below))))
        first = self.refute({**box, cut.slot: lower}, depth)
        return by_cases(FALSE, below, first, lambda: self.refute({**box, cut.slot: upper}, depth))

    # Where none is

    def _never_zero(self, expansion: Expansion, depth: int) -> Proof:
        """The polynomial is not positive, and it remains to show that it is never 0."""
        if not expansion.coefficients:  # it is 0 everywhere
            raise NoProof
        # Each term of the expansion is negative but on some faces of the box. One with no such face is enough.
        faces = min(map(expansion.faces_where_zero, expansion.coefficients), key=len)
        if not faces:
            return self._certified(expansion)
        if expansion.is_full():
            # Every coefficient is negative, so a positive constant can be added and leave none positive.
            margin = -max(map(expansion.height, expansion.coefficients))
            return self._certified(expanded(self.space, self.poly + margin, expansion.box), margin)
        slot, end = faces[0]
        return self._on_and_off_face(expansion.box, slot, end, depth)

    def _on_and_off_face(self, box: Box, slot: int, end: End, depth: int) -> Proof:
        """Refutes the goal where a coordinate is at one of its ends, and where it is not."""
        interval = box[slot]
        on_face = compare(interval.coordinate, "==", number(end.value))

        pinned = End(end.value, strict=False, proof=assumed(on_face))
        narrowed = replace(self, equations=(*self.equations, pinned.proof))
        first = narrowed.refute({**box, slot: interval._replace(low=pinned, high=pinned)}, depth)

        apart = compare(interval.coordinate, ">" if end is interval.low else "<", number(end.value))
        opened = End(end.value, strict=True, proof=logic(apart, end.proof, assumed(negation(on_face))))
        rest = interval._replace(low=opened) if end is interval.low else interval._replace(high=opened)
        return by_cases(FALSE, on_face, first, lambda: self.refute({**box, slot: rest}, depth))

    def _certified(self, expansion: Expansion, margin: fmpq | int = 0) -> Proof:
        """FALSE, since the goal's term is the expansion less the margin, and no coefficient is positive."""
        sides = [expansion.box[slot] for slot in expansion.degrees]
        bounds = [end.proof for side in sides for end in (side.low, side.high) if end is not None]

        def make() -> theorems.Theorem:
            expression = Term("add", (*expansion.written(), number(-margin) if margin else ZERO))
            opposite = has_sign(self.goal.term, NOT_POSITIVE if self.goal.strict else NEGATIVE)
            return theorems.by_algebra(opposite, expression, checked(bounds), checked(self.equations))

        return logic(FALSE, self.goal.proof, Proof(hypotheses_of([*bounds, *self.equations]), make))
