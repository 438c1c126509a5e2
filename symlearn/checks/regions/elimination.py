"""Turns one solution of some conditions into its *shadow*: values of the parameters that all have a solution.

The other atoms are eliminated one by one, by *virtual substitution*. Take x² − a x + b < 0 and 0 ≤ x ≤ 1, with a
solution at a = 1 and b = 1/8. Neither end will do there, but the vertex x = a / 2 does. That gives the shadow

    a² > 4 b and 0 ≤ a ≤ 2.

What is put in for an atom is a *trial*: a root of a linear or quadratic polynomial, a place just beside one, or a place
far out. Any trial is sound, since wherever the new conditions hold, it is a value that meets the old ones. The solution
only picks a trial that works, and which way each sign is decided. Where every condition is at most quadratic in the
atom, some root or place beside one always works, so that finitely many shadows give the exact edge.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from flint import fmpq_mpoly

from symlearn.checks.regions.solving import Conditions, Spot
from symlearn.core import reals
from symlearn.core.deciding import ZERO
from symlearn.kernel.terms import ANY, Signs, Term
from symlearn.language.syntax import SIGNS
from symlearn.search.cases.polynomials import Poly, Ring

MAX_TERMS = 400  # of a condition that is made
MAX_GUESSES = 12  # plain numbers near the solution's value, for an atom that no root serves
Need = tuple[fmpq_mpoly, Signs]  # that a polynomial has one of the signs


class Shadow(NamedTuple):
    conditions: Conditions
    is_rough: bool  # some atom was set to a guess


class Root(NamedTuple):
    """(whole + times √square) / divisor, where the divisor is not 0 and the square is not negative."""

    whole: fmpq_mpoly
    times: int
    square: fmpq_mpoly
    divisor: fmpq_mpoly


class Trial(NamedTuple):
    """A root, or a place just to one side of it. With no root, it is a place far out on that side."""

    root: Root | None
    side: int
    is_guess: bool = False


class Surd(NamedTuple):
    """whole + times √square."""

    whole: fmpq_mpoly
    times: fmpq_mpoly
    square: fmpq_mpoly


def shadow(ring: Ring, given: Iterable[tuple[Poly, Signs]], kept: Sequence[Term], spot: Spot) -> Shadow | None:
    """Conditions on the kept atoms that the spot meets, and under which the given ones have a solution."""
    elimination, is_rough = _Elimination(ring, spot), False
    conditions = elimination.factored((poly.raw, signs) for poly, signs in given)
    while atom := _next_to_eliminate(conditions, kept):
        with_atom = {poly: signs for poly, signs in conditions.items() if atom in poly.atom_set}
        rest = [(poly.raw, signs) for poly, signs in conditions.items() if poly not in with_atom]
        for trial in elimination.trials(list(with_atom), atom):
            needs = elimination.put_in(with_atom, atom, trial)
            if needs is not None:
                conditions = elimination.factored([*rest, *needs])
                is_rough = is_rough or trial.is_guess
                break
        else:
            return None
    return Shadow(conditions, is_rough)


def _next_to_eliminate(conditions: Conditions, kept: Sequence[Term]) -> Term | None:
    """An atom of the lowest degree, and of those one in the fewest conditions."""

    def cost(atom: Term) -> tuple[int, int]:
        degrees = [poly.degrees[atom] for poly in conditions if atom in poly.atom_set]
        return max(degrees), len(degrees)

    others = dict.fromkeys(atom for poly in conditions for atom in poly.atoms if atom not in kept)
    return min(others, key=cost, default=None)


class _Elimination:
    """Every need that a method gives holds at the spot. It gives None where the spot does not meet what is asked."""

    def __init__(self, ring: Ring, spot: Spot) -> None:
        self.ring, self.spot, self.zero = ring, spot, ring.one * 0

    def sign(self, raw: fmpq_mpoly) -> int:
        lead = reals.sign(raw.leading_coefficient())
        return lead if raw.is_constant() else lead * self.spot.sign(self.ring.poly(raw))

    def factored(self, needs: Iterable[Need]) -> Conditions:
        """Conditions on irreducible polynomials that imply the needs."""
        conditions: Conditions = {}
        for raw, signs in needs:
            for factor, allowed in self._of_factors(raw, signs).items():
                if allowed != ANY:
                    conditions[factor] = conditions.get(factor, ANY) & allowed
        return conditions

    def _of_factors(self, raw: fmpq_mpoly, signs: Signs) -> Conditions:
        """Each factor starts with its sign at the spot, and is then allowed any other that keeps the product right."""
        powers = dict(self.ring.factors(raw))
        allowed = {factor: frozenset({self.spot.sign(factor)}) for factor in powers}

        def is_right(choices: Conditions) -> bool:
            products = {reals.sign(raw.leading_coefficient())}
            for factor, power in powers.items():
                products = {product * sign**power for product in products for sign in choices[factor]}
            return products <= signs

        for factor in sorted(powers, key=lambda factor: allowed[factor] != ZERO):
            for sign in (0, 1, -1):
                if is_right(wider := allowed | {factor: allowed[factor] | {sign}}):
                    allowed = wider
        return allowed

    # Choosing a trial

    def trials(self, polys: Sequence[Poly], atom: Term) -> Iterator[Trial]:
        """Those that give the plainest conditions come first. A turning point serves where no end does."""
        slopes = [slope for poly in polys for slope, _ in self.ring.factors(poly.raw.derivative(self.ring.slots[atom]))]
        bounds = [poly for poly in polys if poly.linear and poly.atoms == [atom]]
        others = sorted((poly for poly in polys if poly not in bounds), key=lambda poly: len(poly.raw))
        yield from self._around(bounds, atom, degree=1)
        yield from (Trial(None, side) for side in (1, -1))
        yield from self._around([poly for poly in others if poly.linear], atom, degree=1)
        yield from (Trial(root, 0) for slope in slopes for root in self._roots(slope, atom, degree=1))
        yield from self._around([poly for poly in others if not poly.linear], atom, degree=1)
        yield from self._around([*others, *slopes], atom, degree=2)
        here = self.spot[atom]
        for value in (*itertools.islice(reals.neighbours(here), MAX_GUESSES), reals.approximate(here)):
            yield Trial(Root(self.ring.one * value, 0, self.zero, self.ring.one), 0, is_guess=True)

    def _around(self, polys: Sequence[Poly], atom: Term, degree: int) -> Iterator[Trial]:
        roots = [root for poly in polys for root in self._roots(poly, atom, degree)]
        return (Trial(root, side) for side in (0, 1, -1) for root in roots)

    def _roots(self, poly: Poly, atom: Term, degree: int) -> list[Root]:
        """The real roots of a polynomial, if it has this degree in the atom at the spot."""
        coefficients = self.ring.coefficients(poly.raw, atom)
        while coefficients and self.sign(coefficients[-1]) == 0:
            coefficients.pop()
        if len(coefficients) != degree + 1:
            return []
        if degree == 1:
            return [Root(-coefficients[0], 0, self.zero, coefficients[1])]
        c, b, a = coefficients
        discriminant = b * b - 4 * a * c
        return [Root(-b, times, discriminant, 2 * a) for times in (1, -1) if self.sign(discriminant) >= 0]

    # Putting it in

    def put_in(self, conditions: Conditions, atom: Term, trial: Trial) -> list[Need] | None:
        """Needs without the atom, under which the trial exists and meets the conditions."""
        root = trial.root
        needs = [] if root is None else [(root.divisor, SIGNS["!="]), (root.square, SIGNS[">="])]
        for poly, signs in conditions.items():
            more = self._first_sign(list(self._deciding(poly.raw, atom, trial)), signs)
            if more is None or any(len(raw) > MAX_TERMS for raw, _ in more):
                return None
            needs += more
        return needs

    def _deciding(self, raw: fmpq_mpoly, atom: Term, trial: Trial) -> Iterator[Surd]:
        """Numbers of which the first that is not 0 has the polynomial's sign at the trial. If all are 0, so is that.

        Far out they are its coefficients, from the highest. Beside a root they are its derivatives there, by Taylor.
        """
        if trial.root is None:
            for power, coefficient in reversed(list(enumerate(self.ring.coefficients(raw, atom)))):
                yield Surd(coefficient * trial.side**power, self.zero, self.zero)
            return
        while not raw.is_zero():
            yield self._at_root(self.ring.coefficients(raw, atom), trial.root)
            raw = raw.derivative(self.ring.slots[atom]) * trial.side  # at the root itself, this ends the loop

    def _at_root(self, coefficients: Sequence[fmpq_mpoly], root: Root) -> Surd:
        """A polynomial's value at the root, by Horner's scheme, times an even power of the divisor."""
        *lower, whole = coefficients
        times, scale = self.zero, self.ring.one
        for coefficient in reversed(lower):
            scale = scale * root.divisor
            whole, times = (
                whole * root.whole + times * root.times * root.square + coefficient * scale,
                whole * root.times + times * root.whole,
            )
        to_even = root.divisor ** (len(lower) % 2)  # an even power is positive, so the sign is the polynomial's
        return Surd(whole * to_even, times * to_even, root.square)

    def _first_sign(self, surds: Sequence[Surd], signs: Signs) -> list[Need] | None:
        """That the first of the numbers that is not 0 has one of the signs; or that all are 0, if that is one."""
        needs: list[Need] = []
        for place, surd in enumerate(surds, 1):
            alike, reasons = self._with_same_sign(surd)
            sign = self.sign(alike)
            if sign:
                enough = signs if place == len(surds) else signs - ZERO  # at 0, any later number would decide
                return [*needs, *reasons, (alike, enough)] if sign in signs else None
            needs += [*reasons, (alike, signs | ZERO)]  # if it is not 0 it decides, and rightly
        return needs if 0 in signs else None

    def _with_same_sign(self, surd: Surd) -> tuple[fmpq_mpoly, list[Need]]:
        """A polynomial, and needs under which it has the sign of the surd."""
        whole, times, square = surd
        if times.is_zero():
            return whole, []
        if self.sign(whole) == 0:
            return times * square, [(whole, ZERO)]
        if self.sign(whole) * self.sign(times) >= 0:  # the two terms do not pull apart
            return whole, [(whole, SIGNS["!="]), (whole * times, SIGNS[">="])]
        # They do, so whole − times √square has the sign of `whole`, and its product with the surd has no root in it.
        product = whole * whole - times * times * square
        return whole * product, [(whole, SIGNS["!="]), (whole * times, SIGNS["<="])]
