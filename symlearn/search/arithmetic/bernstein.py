"""Bernstein coefficients on a box, with subdivision.

On a ≤ t ≤ b, a polynomial of degree d is a combination of the (t − a)ᵏ (b − t)ᵈ⁻ᵏ, and on a ≤ t of the (t − a)ᵏ.
None of these is negative, so if no coefficient is positive then neither is the polynomial.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import comb, prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.kernel import theorems
from symlearn.kernel.terms import FALSE, ZERO, Term, compare, has_sign, negation, number
from symlearn.search.arithmetic.conditions import (
    NEGATIVE,
    NON_POSITIVE,
    Condition,
    Exponents,
    NoProof,
    Workspace,
    coefficients,
)
from symlearn.search.proofs import Proof, assumed, by_cases, checked, hypotheses_of, logic


class TooDeep(NoProof):
    """The box has been divided as often as allowed, and no point has turned up at which the goal holds."""


class End(NamedTuple):
    """One end of a coordinate's range. The proof compares the coordinate with the value."""

    value: fmpq
    strict: bool
    proof: Proof


class Interval(NamedTuple):
    """The range of a coordinate, which may have no upper end. If its ends are one, the proof of each is an equation."""

    coordinate: Term
    low: End
    high: End | None

    @property
    def width(self) -> fmpq | None:
        return None if self.high is None else self.high.value - self.low.value

    def factors(self, power: int, degree: int) -> list[tuple[End, int]]:
        """The ends whose distances make up one polynomial of the basis, with their powers."""
        pairs = [(self.low, power)] if self.high is None else [(self.low, power), (self.high, degree - power)]
        return [(end, times) for end, times in pairs if times]

    def distance(self, end: End) -> Term:
        gap = self.coordinate - number(end.value)
        return gap if end is self.low else -gap


Box = Mapping[int, Interval]  # by the slot that stands for the coordinate


class Expansion(NamedTuple):
    """A polynomial in the Bernstein basis of a box. Coefficients that are 0 are left out."""

    degrees: dict[int, int]
    coefficients: dict[Exponents, fmpq]  # by the powers of the distances from the low ends


@dataclass(frozen=True)
class Subdivision:
    """Refutes a goal on a box. The equations turn the goal's term into `poly`, which is in the box's coordinates."""

    space: Workspace
    goal: Condition
    poly: fmpq_mpoly
    equations: tuple[Proof, ...]

    def refute(self, box: Box, depth: int) -> Proof:
        """FALSE, since the goal holds nowhere in the box. That may be divided `depth` times over."""
        expansion = self._expanded(self.poly, box)
        positive = [powers for powers, value in expansion.coefficients.items() if value > 0]
        if positive:
            if depth == 0:
                raise TooDeep
            return self._halved(box, *self._cut(box, expansion, positive), depth - 1)
        if self.goal.strict:
            return self._certified(box, expansion)
        return self._strictly(box, expansion, depth)

    def _expanded(self, poly: fmpq_mpoly, box: Box) -> Expansion:
        """The polynomial's coefficients on the box."""
        # Each side is scaled to run from 0 to 1, or from 0 up.
        unknowns = self.space.unknowns
        scaled = list(unknowns)
        for slot, interval in box.items():
            scaled[slot] = interval.low.value + unknowns[slot] * (1 if interval.width is None else interval.width)
        spread = [int(poly.degrees()[slot]) + 1 for slot, side in box.items() if side.high or side.low.value]
        self.space.spend(100 + 8 * len(poly) + 4 * prod(spread))
        poly = poly.compose(*scaled)
        degrees = {slot: int(degree) for slot, degree in enumerate(poly.degrees()) if degree > 0}
        bounded = {slot: degree for slot, degree in degrees.items() if box[slot].high is not None}

        def reversed_in_bounded(original: fmpq_mpoly) -> dict[Exponents, fmpq]:
            return {
                tuple([bounded[slot] - k if slot in bounded else k for slot, k in enumerate(powers)]): value
                for powers, value in coefficients(original).items()
            }

        # If p(t) = Σ bₖ tᵏ (1 − t)ᵈ⁻ᵏ, then (1 + r)ᵈ p(1 / (1 + r)) = Σ bₖ rᵈ⁻ᵏ.
        shifted = list(unknowns)
        for slot in bounded:
            shifted[slot] = unknowns[slot] + 1
        mirrored = self.space.ring.context.from_dict(reversed_in_bounded(poly)).compose(*shifted)
        return Expansion(degrees, reversed_in_bounded(mirrored))

    def _cut(self, box: Box, expansion: Expansion, positive: list[Exponents]) -> tuple[int, fmpq]:
        """Where to divide the box: across its widest side along which the worst coefficient is not at an end."""

        def inner(powers: Exponents) -> list[int]:
            return [
                slot
                for slot, degree in expansion.degrees.items()
                if powers[slot] > 0 and (powers[slot] < degree or box[slot].high is None)
            ]

        if not all(map(inner, positive)):  # a coefficient at a corner is the value there
            raise NoProof
        worst = max(positive, key=lambda powers: expansion.coefficients[powers] / _binomials(box, expansion, powers))

        def width(slot: int) -> fmpq:
            """A side with no upper end counts as narrower the further out it starts."""
            return box[slot].width or 1 / (box[slot].low.value + 1)

        slot = max(inner(worst), key=width)
        low, high = box[slot].low, box[slot].high
        # Halving never ends near a zero inside the box, unless a cut goes through it.
        for root in self._roots_on_edge(box, slot, worst, expansion):
            if low.value < root and (high is None or root < high.value):
                return slot, root
        if high is None:
            return slot, 2 * low.value + 1
        return slot, (low.value + high.value) / 2

    def _roots_on_edge(self, box: Box, slot: int, near: Exponents, expansion: Expansion) -> list[fmpq]:
        """The rational zeros along one side's direction, at the corner nearest to a coefficient."""
        corner = {}
        for other, (_, low, high) in box.items():
            if other != slot:
                is_high = 2 * near[other] > expansion.degrees.get(other, 0)
                corner[other] = high.value if high is not None and is_high else low.value
        _, factored = self.poly.subs(corner).factor()
        factors = [factor for factor, _ in factored if factor.total_degree() == 1]
        return [-factor.subs({slot: 0}).leading_coefficient() / factor.leading_coefficient() for factor in factors]

    def _halved(self, box: Box, slot: int, value: fmpq, depth: int) -> Proof:
        """Refutes the goal on both sides of a cut."""
        interval = box[slot]
        below = compare(interval.coordinate, "<=", number(value))
        lower = interval._replace(high=End(value, strict=False, proof=assumed(below)))
        upper = interval._replace(low=End(value, strict=True, proof=assumed(negation(below))))
        first = self.refute({**box, slot: lower}, depth)
        return by_cases(FALSE, below, first, lambda: self.refute({**box, slot: upper}, depth))

    def _strictly(self, box: Box, expansion: Expansion, depth: int) -> Proof:
        """The polynomial is not positive, and it remains to show that it is never 0."""

        def attained(powers: Exponents) -> list[tuple[int, End]]:
            """The ends that belong to the box, and at which this term of the expansion is 0."""
            found = []
            for slot, degree in expansion.degrees.items():
                found += [(slot, end) for end, _ in box[slot].factors(powers[slot], degree) if not end.strict]
            return found

        if not expansion.coefficients:
            raise NoProof
        # A term of the expansion is negative unless one of its factors is 0, which takes an end that is attained.
        ends = min(map(attained, expansion.coefficients), key=len)
        if not ends:
            return self._certified(box, expansion)
        is_bounded = all(box[slot].high is not None for slot in expansion.degrees)
        if is_bounded and len(expansion.coefficients) == prod(degree + 1 for degree in expansion.degrees.values()):
            # Every coefficient is negative, so a positive constant can be added and leave none positive.
            margin = min(-value / _binomials(box, expansion, k) for k, value in expansion.coefficients.items())
            return self._certified(box, self._expanded(self.poly + margin, box), margin)
        return self._on_and_off_face(box, *ends[0], depth)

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

    def _certified(self, box: Box, expansion: Expansion, margin: fmpq | int = 0) -> Proof:
        """FALSE, since the goal's term is the expansion less the margin, and no coefficient is positive."""
        sides = [(slot, box[slot], degree) for slot, degree in expansion.degrees.items()]
        scale = prod([side.width**degree for _, side, degree in sides if side.width is not None], start=fmpq(1))
        bounds = [end.proof for _, side, _ in sides for end in (side.low, side.high) if end is not None]

        def make() -> theorems.Theorem:
            bases = [(slot, [_basis(side, k, degree) for k in range(degree + 1)]) for slot, side, degree in sides]
            parts = [
                Term("mul", (number(value / scale), *(basis[powers[slot]] for slot, basis in bases)))
                for powers, value in expansion.coefficients.items()
            ]
            expression = Term("add", (*parts, number(-margin) if margin else ZERO))
            opposite = has_sign(self.goal.term, NON_POSITIVE if self.goal.strict else NEGATIVE)
            return theorems.by_algebra(opposite, expression, checked(bounds), checked(self.equations))

        return logic(FALSE, self.goal.proof, Proof(hypotheses_of([*bounds, *self.equations]), make))


def _binomials(box: Box, expansion: Expansion, powers: Exponents) -> int:
    """The coefficient that the constant 1 has there, along the bounded sides."""
    return prod(comb(degree, powers[slot]) for slot, degree in expansion.degrees.items() if box[slot].high is not None)


def _basis(interval: Interval, power: int, degree: int) -> Term:
    return Term("mul", tuple(interval.distance(end) ** times for end, times in interval.factors(power, degree)))
