"""Lays out a rational function as a person would: factored, with each factor the right way round and in order.

Take σᵢ − x σᵢ, in a case where x ≤ 1 is known.

1. `expanding` multiplies it out as one fraction, and FLINT factors that: −1 · (x − 1) · σᵢ.
2. Each factor is scaled to whole coefficients, and turned the right way round. The case knows that x − 1 ≤ 0, so that
   becomes 1 − x, and the constant becomes 1.
3. Each factor is written as a sum, with its terms collected where that is shorter.
4. `ordering` sorts the factors: σᵢ (1 − x).

An *atom* is a part that is not arithmetic, such as σᵢ or exp(x). A *monomial* is a coefficient times powers of atoms.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core import reals
from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.terms import ANY, Signs, Term
from symlearn.language import build
from symlearn.language.syntax import Node, number
from symlearn.prover.reporting.expanding import expanded
from symlearn.prover.reporting.ordering import Ordering
from symlearn.prover.reporting.term_kinds import is_action, is_payoff
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Monomial, Poly, Powers, Ring
from symlearn.search.cases.signs import MIXED, flipped
from symlearn.search.proofs import Impossible

MOST_COLLECTED = 60  # the terms of a longer polynomial are left as they are
Rational = Term | Ratio | Poly  # the forms in which a case holds a rational function


class Factor(NamedTuple):
    node: Node  # as it is written
    power: int  # negative below the bar
    signs: Signs  # of the node, as far as the case knows them
    poly: Poly  # the node is a constant multiple of this

    def negated(self) -> Factor:
        return self._replace(node=build.neg(self.node), signs=flipped(self.signs))


class Product(NamedTuple):
    """The constant, times each factor to its power."""

    constant: Fraction
    factors: list[Factor]

    def written(self) -> Node:
        above = [build.power(each.node, number(each.power)) for each in self.factors if each.power > 0]
        below = [build.power(each.node, number(-each.power)) for each in self.factors if each.power < 0]
        return build.div(build.mul(number(self.constant), *above), build.mul(*below))


class Factoring:
    """Writes rational functions with the signs that a case knows. `write_atom` writes whatever is not arithmetic."""

    def __init__(self, case: Case, write_atom: Callable[[Term], Node]) -> None:
        self.case = case
        self.write_atom = cache(write_atom)
        self.ordering = Ordering(self.write_atom)

    def formula(self, value: Rational) -> Node:
        """The value as one product, or if it is shorter, as the part with payoffs plus the part without."""
        ring, ratio = self._expanded(value)
        whole = self._product(ring, ratio).written()
        monomials = ring.monomials(ratio.top)
        payoff_free = [monomial for monomial in monomials if not _has_payoff(monomial)]
        if len(payoff_free) < 2 or len(monomials) - len(payoff_free) < 2:
            return whole
        rest = _total(ring, payoff_free)
        parts = [self._product(ring, in_lowest_terms(top, ratio.bottom)).written() for top in (ratio.top - rest, rest)]
        return min(build.add(*parts), whole, key=build.size)

    def factors(self, value: Rational) -> list[Factor]:
        """The value's factors but for the constant, in the order of writing."""
        return self._product(*self._expanded(value)).factors

    def up_to_sign(self, value: Rational) -> tuple[Node, int]:
        """The value without its constant, and the sign of that constant."""
        constant, above, below = build.factors(self._product(*self._expanded(value)).written())
        sign = reals.sign(fmpq(constant.numerator, constant.denominator))
        return build.div(build.mul(*above), build.mul(*below)), sign

    def _expanded(self, value: Rational) -> tuple[Ring, Ratio]:
        if isinstance(value, Ratio):
            return expanded(self.case.ring.term(value.top) / self.case.ring.term(value.bottom))
        if isinstance(value, Poly):
            return expanded(value.scaled(fmpq(1)))
        return expanded(value)

    # A product of factors

    def _product(self, ring: Ring, ratio: Ratio) -> Product:
        # The ring's factors have the leading coefficient 1, so this is all that they leave out.
        constant = ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient()
        above = ring.factors(ratio.top)
        below = [(poly, -power) for poly, power in ring.factors(ratio.bottom)]
        factors = []
        for poly, power in (*above, *below):
            signs = self._known_signs(poly)
            scale = fmpq(_common_denominator(poly) * self._orientation(poly, signs))
            constant /= scale**power
            factors.append(Factor(self._sum(poly, scale), power, signs if scale > 0 else flipped(signs), poly))
        factors.sort(key=lambda factor: self.ordering.factor_place(factor.poly, factor.node))
        return _with_minus_absorbed(Product(reals.fraction(constant), factors))

    def _known_signs(self, poly: Poly) -> Signs:
        """The signs that the case allows a polynomial, which must first be carried over to the case's own ring."""
        ring = self.case.ring
        if not all(atom in ring.slots for atom in poly.atoms):
            return ANY
        raw = _total(ring, poly.monomials)
        try:
            signs = self.case.signs(ring.poly(raw)).signs
        except Impossible:
            return ANY
        # `ring.poly` divides by the leading coefficient, and in this ring another monomial may lead.
        return signs if raw.leading_coefficient() > 0 else flipped(signs)

    def _orientation(self, poly: Poly, signs: Signs) -> int:
        """The sign to multiply a factor by, so that it is the right way round."""
        has_known_sign = not signs >= MIXED
        if has_known_sign:  # it is made positive
            return -1 if -1 in signs else 1
        last_coefficient, last_powers = poly.monomials[-1]  # a constant term is always the last
        counts_actions = any(atom.op == "size" or is_action(atom) for atom in poly.atoms)
        if not last_powers and not counts_actions:  # the constant is made positive: 1 − t, but not 1 − n
            return reals.sign(last_coefficient)
        # Otherwise the first of the terms that vary is: n − 1, a − b.
        varying = [(coefficient, powers) for coefficient, powers in poly.monomials if powers]
        first_coefficient, _ = min(varying, key=lambda monomial: self.ordering.ranks(monomial[1]))
        return reals.sign(first_coefficient)

    # One factor, as a sum

    def _sum(self, poly: Poly, scale: fmpq) -> Node:
        """The scaled polynomial: expanded, or collected by payoffs or by its commonest atom, whichever is shortest."""
        scaled = [(coefficient * scale, powers) for coefficient, powers in poly.monomials]
        monomials = self.ordering.in_a_sum(scaled, poly.linear)
        candidates = [build.add(*(self._monomial(coefficient, powers) for coefficient, powers in monomials))]
        if not poly.linear and 3 <= len(monomials) <= MOST_COLLECTED:
            atoms = sorted(poly.atoms, key=self.ordering.rank)
            payoffs = [atom for atom in atoms if is_payoff(atom)]
            commonest = max(atoms, key=lambda atom: _occurrences(atom, monomials))
            for chosen in (payoffs, [commonest]):
                collected = self._collected(poly.ring, monomials, chosen)
                if collected is not None:
                    candidates.append(collected)
        return min(candidates, key=build.size)

    def _collected(self, ring: Ring, monomials: list[Monomial], atoms: list[Term]) -> Node | None:
        """A sum with one factored term for each product of these atoms, or None if that groups nothing.

        Collected by x, the sum 1 + a x + b x is 1 + x (a + b).
        """
        groups: dict[Powers, list[Monomial]] = {}
        for coefficient, powers in monomials:
            shared = tuple((atom, power) for atom, power in powers if atom in atoms)
            groups.setdefault(shared, []).append((coefficient, powers))
        if not 1 < len(groups) < len(monomials):
            return None
        terms = [self._product(ring, Ratio(_total(ring, group), ring.one)).written() for group in groups.values()]
        return build.add(*terms)

    def _monomial(self, coefficient: fmpq, powers: Powers) -> Node:
        exponents = dict(powers)
        atoms = self.ordering.in_a_monomial(exponents)
        factors = (build.power(self.write_atom(atom), number(exponents[atom])) for atom in atoms)
        return build.mul(number(reals.fraction(coefficient)), *factors)


def _total(ring: Ring, monomials: Iterable[Monomial]) -> fmpq_mpoly:
    return sum((ring.monomial(powers) * coefficient for coefficient, powers in monomials), ring.one * 0)


def _has_payoff(monomial: Monomial) -> bool:
    _, powers = monomial
    return any(is_payoff(atom) for atom, _ in powers)


def _occurrences(atom: Term, monomials: Iterable[Monomial]) -> int:
    return sum(atom in dict(powers) for _, powers in monomials)


def _common_denominator(poly: Poly) -> int:
    return math.lcm(*(int(coefficient.q) for coefficient, _ in poly.monomials))


def _with_minus_absorbed(product: Product) -> Product:
    """Writes −(a − b) as b − a: the first factor that can take over a leading minus sign does so."""
    if product.constant < 0:
        for place, factor in enumerate(product.factors):
            if factor.power % 2 and _is_balanced(factor):
                factors = product.factors.copy()
                factors[place] = factor.negated()
                return Product(-product.constant, factors)
    return product


def _is_balanced(factor: Factor) -> bool:
    """Whether a factor reads as well either way round: it is a difference of unknown sign, with no constant term."""
    monomials = factor.poly.monomials
    is_difference = len({coefficient > 0 for coefficient, _ in monomials}) == 2
    has_constant_term = any(not powers for _, powers in monomials)
    return is_difference and factor.signs >= MIXED and not has_constant_term
