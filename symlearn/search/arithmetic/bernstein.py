"""Bernstein coefficients, which bound a polynomial on a box.

On a ≤ t ≤ b, a polynomial of degree d is a combination of the (t − a)ᵏ (b − t)ᵈ⁻ᵏ, and on a ≤ t of the (t − a)ᵏ.
None of these is negative, so if no coefficient is positive then neither is the polynomial. On 0 ≤ t ≤ 1,

    t − t² − 1  =  −(1 − t)² − t (1 − t) − t²,

so it is not positive there. A *box* gives such an interval to each of several *coordinates*, and its basis has
the products of theirs. A coefficient at a corner of the box is the polynomial's value there.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import comb, prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.kernel.terms import Term, number
from symlearn.search.arithmetic.conditions import Exponents, Workspace, coefficients
from symlearn.search.proofs import Proof


class End(NamedTuple):
    """One end of a coordinate's range. The proof compares the coordinate with the value."""

    value: fmpq
    strict: bool  # the end itself is not in the range
    proof: Proof


class Interval(NamedTuple):
    """The range of a coordinate, which may have no upper end. If its ends are one, the proof of each is an equation."""

    coordinate: Term
    low: End
    high: End | None

    @property
    def width(self) -> fmpq | None:
        return None if self.high is None else self.high.value - self.low.value

    def basis(self, power: int, degree: int) -> Term:
        """One polynomial of the basis: (t − a)ᵏ (b − t)ᵈ⁻ᵏ, where k is the power and d is the degree."""
        return Term("mul", tuple(self._distance(end) ** times for end, times in self.factors(power, degree)))

    def factors(self, power: int, degree: int) -> list[tuple[End, int]]:
        """The ends whose distances make up that polynomial, with their powers."""
        pairs = [(self.low, power)] if self.high is None else [(self.low, power), (self.high, degree - power)]
        return [(end, times) for end, times in pairs if times]

    def _distance(self, end: End) -> Term:
        gap = self.coordinate - number(end.value)
        return gap if end is self.low else -gap


Box = Mapping[int, Interval]  # by the slot that stands for the coordinate


class Expansion(NamedTuple):
    """A polynomial in the Bernstein basis of a box, once each bounded side is scaled to the width 1."""

    box: Box
    degrees: dict[int, int]  # by the slot, for each coordinate that occurs
    coefficients: dict[Exponents, fmpq]  # by the powers k. Those that are 0 are left out

    def height(self, powers: Exponents) -> fmpq:
        """A coefficient, divided by the one that the constant 1 has there along the bounded sides.

        On a bounded box, the polynomial lies between the least and the greatest of these.
        """
        bounded = (slot for slot in self.degrees if self.box[slot].high is not None)
        return self.coefficients[powers] / prod(comb(self.degrees[slot], powers[slot]) for slot in bounded)

    def inner_slots(self, powers: Exponents) -> list[int]:
        """The coordinates along which a coefficient is at neither end. At a corner, there are none."""
        return [
            slot
            for slot, degree in self.degrees.items()
            if powers[slot] > 0 and (powers[slot] < degree or self.box[slot].high is None)
        ]

    def faces_where_zero(self, powers: Exponents) -> list[tuple[int, End]]:
        """The ends that belong to the box, and at which this polynomial of the basis is 0. Each has its slot."""
        found = []
        for slot, degree in self.degrees.items():
            found += [(slot, end) for end, _ in self.box[slot].factors(powers[slot], degree) if not end.strict]
        return found

    def is_full(self) -> bool:
        """Whether the coordinates are all bounded, and no coefficient is 0."""
        is_bounded = all(self.box[slot].high is not None for slot in self.degrees)
        return is_bounded and len(self.coefficients) == prod(degree + 1 for degree in self.degrees.values())

    def written(self) -> list[Term]:
        """The terms of the expansion, in the coordinates themselves."""
        sides = [(slot, self.box[slot], degree) for slot, degree in self.degrees.items()]
        scale = prod([side.width**degree for _, side, degree in sides if side.width is not None], start=fmpq(1))
        bases = {slot: [side.basis(k, degree) for k in range(degree + 1)] for slot, side, degree in sides}
        return [
            Term("mul", (number(value / scale), *(basis[powers[slot]] for slot, basis in bases.items())))
            for powers, value in self.coefficients.items()
        ]


def expanded(space: Workspace, poly: fmpq_mpoly, box: Box) -> Expansion:
    """The polynomial's coefficients on the box."""
    poly = _on_unit_box(space, poly, box)
    degrees = {slot: int(degree) for slot, degree in enumerate(poly.degrees()) if degree > 0}
    bounded = {slot: degree for slot, degree in degrees.items() if box[slot].high is not None}

    def reversed_in_bounded(original: fmpq_mpoly) -> dict[Exponents, fmpq]:
        """The coefficients with each tᵏ turned into tᵈ⁻ᵏ, for the bounded coordinates."""
        return {
            tuple([bounded[slot] - k if slot in bounded else k for slot, k in enumerate(powers)]): value
            for powers, value in coefficients(original).items()
        }

    # If p(t) = Σ bₖ tᵏ (1 − t)ᵈ⁻ᵏ, then (1 + r)ᵈ p(1 / (1 + r)) = Σ bₖ rᵈ⁻ᵏ. So to find the bₖ, the coefficients are
    # reversed, 1 + r is put for the unknown, and they are reversed again. With no upper end, they are the bₖ already.
    shifted = list(space.unknowns)
    for slot in bounded:
        shifted[slot] = space.unknowns[slot] + 1
    mirrored = space.ring.context.from_dict(reversed_in_bounded(poly)).compose(*shifted)
    return Expansion(box, degrees, reversed_in_bounded(mirrored))


def _on_unit_box(space: Workspace, poly: fmpq_mpoly, box: Box) -> fmpq_mpoly:
    """The polynomial with each coordinate scaled to run from 0 to 1, or from 0 up."""
    scaled = list(space.unknowns)
    for slot, side in box.items():
        scaled[slot] = side.low.value + space.unknowns[slot] * (1 if side.width is None else side.width)
    # The whole expansion is paid for here. Along a side that is bounded or shifted, it may have every power.
    lengths = [int(poly.degrees()[slot]) + 1 for slot, side in box.items() if side.high or side.low.value]
    space.spend(100 + 8 * len(poly) + 4 * prod(lengths))
    return poly.compose(*scaled)
