"""The order in which the papers write things: parameters before probabilities, and payoffs last, as in a σᵢ x."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from symlearn.kernel.terms import Term
from symlearn.language.syntax import Node
from symlearn.prover.reporting.term_kinds import is_loop, is_payoff
from symlearn.search.cases.polynomials import Monomial, Poly, Powers


class Tier(IntEnum):
    NAME = 0  # a, x, n
    WITH_ARGUMENTS = 1  # σᵢ, exp(x)
    LOOP = 2  # Σₖ vₖ


class Rank(NamedTuple):
    """Sorts atoms by tier. In each tier payoffs come last, and the alphabet settles the rest."""

    tier: Tier
    is_payoff: bool
    text: str


class FactorPlace(NamedTuple):
    """Sorts the factors of a product: single atoms before sums, and then those without payoffs first."""

    is_sum: bool
    has_payoff: bool
    last_atom: Rank
    text: str


class Ordering:
    """Sorts by how things are written, and not by when the search met them. `write_atom` writes an atom."""

    def __init__(self, write_atom: Callable[[Term], Node]) -> None:
        self.write_atom = write_atom

    def rank(self, atom: Term) -> Rank:
        if atom.op in ("variable", "size"):
            tier = Tier.NAME
        elif is_loop(atom):
            tier = Tier.LOOP
        else:
            tier = Tier.WITH_ARGUMENTS
        return Rank(tier, is_payoff(atom), str(self.write_atom(atom)))

    def ranks(self, powers: Powers) -> list[Rank]:
        """Sorts monomials by their last atom, then by the one before it, and so on."""
        return sorted((self.rank(atom) for atom, _ in powers), reverse=True)

    def in_a_monomial(self, atoms: Iterable[Term]) -> list[Term]:
        """A payoff follows even the entries of vectors. A loop is last, since a Σ reaches to the end of a product."""
        return sorted(atoms, key=lambda atom: (is_loop(atom), is_payoff(atom), self.rank(atom)))

    def in_a_sum(self, monomials: Iterable[Monomial], is_linear: bool) -> list[Monomial]:
        """Low degrees come first, as in 1 + a x. But a constant is last if it is negative, or the sum is linear."""

        def place(monomial: Monomial) -> tuple[float, list[Rank]]:
            coefficient, powers = monomial
            if not powers and (coefficient < 0 or is_linear):
                return math.inf, []
            degree = sum(power for _, power in powers)
            return degree, self.ranks(powers)

        return sorted(monomials, key=place)

    def factor_place(self, poly: Poly, written: Node) -> FactorPlace:
        return FactorPlace(
            is_sum=len(poly.raw) > 1,
            has_payoff=any(map(is_payoff, poly.atoms)),
            last_atom=max(map(self.rank, poly.atoms)),
            text=str(written),
        )
