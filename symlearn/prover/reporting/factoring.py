"""Lays out a rational function as a person would: factored, with each factor the right way round and in order."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from operator import itemgetter
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core import reals
from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.terms import ANY, Signs, Term
from symlearn.language import build
from symlearn.language.syntax import Node, number
from symlearn.prover.reporting.term_kinds import (
    is_action,
    is_arithmetic,
    is_loop,
    is_payoff,
)
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Monomial, Poly, Powers, Ring
from symlearn.search.cases.signs import MIXED, flipped
from symlearn.search.proofs import Impossible

MOST_COLLECTED = 60  # the terms of a longer polynomial are left as they are
Rational = Term | Ratio | Poly


class Factor(NamedTuple):
    node: Node
    power: int  # negative below the bar
    signs: Signs  # of the node, as far as the case knows them
    poly: Poly


class Rank(NamedTuple):
    """Sorts atoms: parameters first, then entries of vectors, and loops last. In each tier payoffs come last."""

    tier: int
    is_payoff: bool
    text: str


class Factoring:
    """Writes rational functions with the signs that a case knows. `write_atom` writes whatever is not arithmetic."""

    def __init__(self, case: Case, write_atom: Callable[[Term], Node]) -> None:
        self.case = case
        self.write_atom = cache(write_atom)

    def formula(self, value: Rational) -> Node:
        """The value as a product. Its terms with no payoff in them stand apart, where that is shorter."""
        ring, ratio = self._expanded(value)
        whole = self._product(ring, ratio)
        monomials = ring.monomials(ratio.top)
        payoff_free = [
            ring.monomial(powers) * coefficient
            for coefficient, powers in monomials
            if not any(is_payoff(atom) for atom, _ in powers)
        ]
        if not 1 < len(payoff_free) < len(monomials) - 1:  # each part must have at least two terms
            return whole
        tops = (ratio.top - sum(payoff_free), sum(payoff_free))
        in_two_parts = build.add(*(self._product(ring, in_lowest_terms(top, ratio.bottom)) for top in tops))
        return min(in_two_parts, whole, key=build.size)

    def factors(self, value: Rational) -> list[Factor]:
        """The value is a constant times each factor's node to its power."""
        _, factors = self._factors(*self._expanded(value))
        return factors

    def up_to_sign(self, value: Rational) -> tuple[Node, int]:
        """The value without its constant, and the sign of that constant."""
        constant, above, below = build.factors(self._product(*self._expanded(value)))
        sign = reals.sign(fmpq(constant.numerator, constant.denominator))
        return build.div(build.mul(*above), build.mul(*below)), sign

    def _expanded(self, value: Rational) -> tuple[Ring, Ratio]:
        """The value multiplied out, in a ring of its own, so that the search's ring does not fill up."""
        if isinstance(value, Ratio):
            value = self.case.ring.term(value.top) / self.case.ring.term(value.bottom)
        term = value.scaled(fmpq(1)) if isinstance(value, Poly) else value
        ring = Ring(8 * (len(_atoms(term)) // 8 + 1))  # rounded up, so that rings share a few of FLINT's contexts

        @cache
        def ratio(part: Term) -> Ratio:
            if part.rational is not None:
                return Ratio(ring.one * part.rational, ring.one)
            if not is_arithmetic(part):
                return Ratio(ring.variable(part), ring.one)
            first, *rest = map(ratio, part.args)
            if part.op == "power":
                return Ratio(first.top**part.value, first.bottom**part.value)
            if part.op == "inverse":
                if first.top.is_zero():  # the kernel's 1 / 0 is 0
                    return first
                return in_lowest_terms(first.bottom, first.top)
            return reduce(Ratio.plus if part.op == "add" else Ratio.times, rest, first)

        return ring, ratio(term)

    def _product(self, ring: Ring, ratio: Ratio) -> Node:
        constant, factors = self._factors(ring, ratio)
        above = [build.power(each.node, number(each.power)) for each in factors if each.power > 0]
        below = [build.power(each.node, number(-each.power)) for each in factors if each.power < 0]
        return build.div(build.mul(number(constant), *above), build.mul(*below))

    def _factors(self, ring: Ring, ratio: Ratio) -> tuple[Fraction, list[Factor]]:
        """The constant and the factors, which have whole coefficients and are in the order of writing."""
        constant = ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient()
        factors = []
        for product, side in ((ratio.top, 1), (ratio.bottom, -1)):
            for poly, power in ring.factors(product):
                signs = self._known_signs(poly)
                denominator = math.lcm(*(int(coefficient.q) for coefficient, _ in poly.monomials))
                scale = denominator * self._orientation(poly, signs)
                constant /= fmpq(scale) ** (side * power)
                node = self._polynomial(poly, fmpq(scale))
                factors.append(Factor(node, side * power, signs if scale > 0 else flipped(signs), poly))
        factors.sort(key=self._place)
        for place, factor in enumerate(factors):
            if constant < 0 and factor.power % 2 and _is_balanced(factor):  # −(a − b) is written b − a
                constant = -constant
                factors[place] = factor._replace(node=build.neg(factor.node), signs=flipped(factor.signs))
        return reals.fraction(constant), factors

    def _known_signs(self, poly: Poly) -> Signs:
        ring = self.case.ring
        if not all(atom in ring.slots for atom in poly.atoms):
            return ANY
        raw = sum((ring.monomial(powers) * coefficient for coefficient, powers in poly.monomials), ring.one * 0)
        try:
            signs = self.case.signs(ring.poly(raw)).signs
        except Impossible:
            return ANY
        return signs if raw.leading_coefficient() > 0 else flipped(signs)

    def _orientation(self, poly: Poly, signs: Signs) -> int:
        """The sign to multiply a factor by. It is made positive if its sign is known; else it is 1 − t, but n − 1."""
        if not signs >= MIXED:
            return -1 if -1 in signs else 1
        last_coefficient, last_powers = poly.monomials[-1]
        counts_actions = any(atom.op == "size" or is_action(atom) for atom in poly.atoms)
        if not last_powers and not counts_actions:
            return reals.sign(last_coefficient)
        varying = [(self._ranks(powers), coefficient) for coefficient, powers in poly.monomials if powers]
        _, first_coefficient = min(varying, key=itemgetter(0))
        return reals.sign(first_coefficient)

    def _polynomial(self, poly: Poly, scale: fmpq) -> Node:
        """The scaled polynomial: expanded, or collected by payoffs or by one atom, whichever is shortest."""

        def place(monomial: Monomial) -> tuple[float, list[Rank]]:
            """Low degrees come first. But a constant comes last if it is negative, or the polynomial is linear."""
            coefficient, powers = monomial
            if not powers and (coefficient * scale < 0 or poly.linear):
                return math.inf, []
            return sum(power for _, power in powers), self._ranks(powers)

        monomials = [(coefficient * scale, powers) for coefficient, powers in sorted(poly.monomials, key=place)]
        candidates = [build.add(*(self._monomial(coefficient, powers) for coefficient, powers in monomials))]
        if not poly.linear and 3 <= len(monomials) <= MOST_COLLECTED:
            atoms = sorted(poly.atoms, key=self._rank)
            commonest = max(atoms, key=lambda atom: sum(atom in dict(powers) for _, powers in monomials))
            for chosen in (list(filter(is_payoff, atoms)), [commonest]):
                collected = self._collected(poly.ring, monomials, chosen)
                if collected is not None:
                    candidates.append(collected)
        return min(candidates, key=build.size)

    def _collected(self, ring: Ring, monomials: list[Monomial], atoms: list[Term]) -> Node | None:
        """A sum with one factored term for each product of these atoms, or None if that groups nothing."""
        groups: dict[Powers, fmpq_mpoly] = {}
        for coefficient, powers in monomials:
            key = tuple((atom, power) for atom, power in powers if atom in atoms)
            groups[key] = groups.get(key, 0) + ring.monomial(powers) * coefficient
        if not 1 < len(groups) < len(monomials):
            return None
        return build.add(*(self._product(ring, Ratio(group, ring.one)) for group in groups.values()))

    def _monomial(self, coefficient: fmpq, powers: Powers) -> Node:
        exponents = dict(powers)
        atoms = sorted(exponents, key=lambda atom: (is_loop(atom), is_payoff(atom), self._rank(atom)))
        factors = (build.power(self.write_atom(atom), number(exponents[atom])) for atom in atoms)
        return build.mul(number(reals.fraction(coefficient)), *factors)

    def _rank(self, atom: Term) -> Rank:
        if atom.op in ("variable", "size"):
            tier = 0
        elif is_loop(atom):
            tier = 2
        else:
            tier = 1
        return Rank(tier, is_payoff(atom), str(self.write_atom(atom)))

    def _ranks(self, powers: Powers) -> list[Rank]:
        return sorted((self._rank(atom) for atom, _ in powers), reverse=True)

    def _place(self, factor: Factor) -> tuple[bool, bool, Rank, str]:
        """Sorts factors: single atoms before sums, and then those without payoffs first."""
        atoms = factor.poly.atoms
        return len(factor.poly.raw) > 1, any(map(is_payoff, atoms)), max(map(self._rank, atoms)), str(factor.node)


def _atoms(term: Term) -> list[Term]:
    """The different parts of a term that are neither arithmetic nor numbers."""
    found, seen = [term], {term}
    for part in found:
        if is_arithmetic(part):
            found += [arg for arg in dict.fromkeys(part.args) if arg not in seen]
            seen.update(part.args)
    return [part for part in found if not is_arithmetic(part) and part.rational is None]


def _is_balanced(factor: Factor) -> bool:
    """Whether a factor reads as well either way round: it is a difference of unknown sign, with no constant term."""
    monomials = factor.poly.monomials
    is_difference = len({coefficient > 0 for coefficient, _ in monomials}) == 2
    return is_difference and factor.signs >= MIXED and all(powers for _, powers in monomials)
