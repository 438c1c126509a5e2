"""Polynomials in atoms, for FLINT to work on, and the terms that they stand for.

A ring gives each atom a slot, which is one of FLINT's variables: exp(x) y + 1 may be v0 v1 + 1. FLINT's own
polynomials are called `raw`. A `Poly` wraps a monic one, and knows its atoms and its term.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import MutableMapping
from functools import cached_property

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import ONE, Term, number

Powers = tuple[tuple[Term, int], ...]  # x² y is ((x, 2), (y, 1))
Monomial = tuple[fmpq, Powers]  # with its coefficient
# FLINT's lists of exponents have an entry for each slot of the ring, used or not. Its text has only those that occur,
# as in "v0*v7^2 - 1/2*v3 + 1", and so is much faster to read in a large ring.
SLOT = re.compile(r"v(\d+)")
SLOT_AND_POWER = re.compile(r"v(\d+)(?:\^(\d+))?")
BETWEEN_MONOMIALS = re.compile(r" [+-] ")
MAX_TERMS = 3000  # FLINT cannot be interrupted, so it is never given more
MAX_FACTORED = MAX_TERMS // 5  # a polynomial with more terms is taken to be irreducible
TERMS_PER_UNIT = 10  # of work


class RingFull(Exception):
    """More atoms are needed than the ring has variables; the caller starts again with a larger one."""


class Poly:
    """A polynomial whose leading coefficient is 1. Equal ones are one object, so facts about them can be looked up."""

    def __init__(self, ring: Ring, raw: fmpq_mpoly, text: str) -> None:
        self.ring, self.raw, self.text = ring, raw, text
        self.occurrences = Counter(map(int, SLOT.findall(text)))  # in how many monomials each slot is
        self.slots = sorted(self.occurrences)
        self.atoms = [ring.atoms[slot] for slot in self.slots]  # the oldest first
        self.atom_set = frozenset(self.atoms)
        self.free: frozenset[Term] = frozenset().union(*[atom.free for atom in self.atoms])
        self.linear = raw.total_degree() <= 1

    @cached_property
    def degrees(self) -> dict[Term, int]:
        degrees = self.raw.degrees()
        return {atom: int(degrees[slot]) for slot, atom in zip(self.slots, self.atoms, strict=True)}

    @cached_property
    def monomials(self) -> list[Monomial]:
        """The monomials, in an order that does not depend on when the ring met each atom."""
        found = zip(self.raw.coeffs(), map(self._powers_in, BETWEEN_MONOMIALS.split(self.text)), strict=True)
        return sorted(found, key=lambda monomial: [(atom.digest, power) for atom, power in monomial[1]], reverse=True)

    def _powers_in(self, monomial: str) -> Powers:
        atoms = self.ring.atoms
        powers = [(atoms[int(slot)], int(power or 1)) for slot, power in SLOT_AND_POWER.findall(monomial)]
        return tuple(sorted(powers, key=lambda pair: pair[0].digest))

    @cached_property
    def solvable_for(self) -> dict[Term, fmpq]:
        """The atoms whose highest power has a number for its coefficient, each with that number."""
        leads = {atom: self.ring.coefficients(self.raw, atom)[-1] for atom in self.atoms}
        return {atom: lead.leading_coefficient() for atom, lead in leads.items() if lead.is_constant()}

    @cached_property
    def term(self) -> Term:
        term = self.scaled(fmpq(1))
        self.ring.written[term] = self
        return term

    @cached_property
    def lead(self) -> fmpq:
        """The coefficient of the first of `monomials`.

        Which multiple of a polynomial is monic depends on the order of the ring's slots. Divided by this, it is
        written the same in every ring.
        """
        coefficient, _ = self.monomials[0]
        return coefficient

    def standard_term(self) -> Term:
        """The multiple of the polynomial that is written the same in every ring."""
        return self.scaled(1 / self.lead)

    def scaled(self, scale: fmpq) -> Term:
        """The term for a multiple of the polynomial."""
        parts = tuple([monomial_term(coefficient * scale, powers) for coefficient, powers in self.monomials])
        return Term("add", parts) if len(parts) > 1 else parts[0]

    def __repr__(self) -> str:
        return str(self.raw)


def monomial_term(coefficient: fmpq, powers: Powers) -> Term:
    factors = [atom if power == 1 else atom**power for atom, power in powers]
    if coefficient != 1:
        factors.insert(0, number(coefficient))
    return product_term(factors)


def product_term(factors: list[Term]) -> Term:
    if len(factors) > 1:
        return Term("mul", tuple(factors))
    return factors[0] if factors else ONE


class Ring:
    """The polynomials of one world. FLINT fixes the number of variables in advance, which is the capacity."""

    def __init__(self, capacity: int) -> None:
        self.context, self.capacity = fmpq_mpoly_ctx.get(("v", capacity), "lex"), capacity
        self.work = 0  # requests for factors, by size; this is nearly in proportion to the time of a search
        self.one = self.context.constant(1)
        self.atoms: list[Term] = []
        self.roots: list[Term] = []  # the atoms that are roots
        self.slots: dict[Term, int] = {}
        self.polys: dict[str, Poly] = {}  # by FLINT's text, since its polynomials cannot be hashed
        self.atom_polys: dict[Term, Poly] = {}
        self.written: MutableMapping[Term, Poly] = {}  # by their terms, for those that have been written out
        self.factored: dict[str, list[tuple[Poly, int]]] = {}

    def variable(self, atom: Term) -> fmpq_mpoly:
        """The atom as a polynomial. A new atom takes the next slot."""
        if atom not in self.slots:
            if len(self.atoms) == self.capacity:
                raise RingFull
            self.slots[atom] = len(self.atoms)
            self.atoms.append(atom)
            if atom.op == "root":
                self.roots.append(atom)
        return self.context.gen(self.slots[atom])

    def signed_by(self, formula: Term) -> Poly | None:
        """The polynomial whose sign a formula states, if this ring wrote it."""
        return self.written.get(formula.args[0]) if formula.op == "sign" else None

    def has_a_whole_root(self, raw: fmpq_mpoly) -> bool:
        """Whether a root occurs to the power of its degree."""
        degrees = raw.degrees() if self.roots else ()
        return any(degrees[self.slots[root]] >= root.value for root in self.roots)

    def monomial(self, powers: Powers) -> fmpq_mpoly:
        result = self.one
        for atom, power in powers:
            result = result * self.variable(atom) ** power
        return result

    def poly(self, raw: fmpq_mpoly) -> Poly:
        """The monic multiple of a polynomial that is not zero."""
        raw = raw / raw.leading_coefficient()
        text = raw.str()
        if text not in self.polys:
            self.polys[text] = Poly(self, raw, text)
        return self.polys[text]

    def atom_poly(self, atom: Term) -> Poly:
        """The polynomial that is just this atom."""
        if atom not in self.atom_polys:
            self.atom_polys[atom] = self.poly(self.variable(atom))
        return self.atom_polys[atom]

    def monomials(self, raw: fmpq_mpoly) -> list[Monomial]:
        if raw.is_zero():
            return []
        lead = raw.leading_coefficient()
        return [(coefficient * lead, powers) for coefficient, powers in self.poly(raw).monomials]

    def atoms_of(self, ratio: Ratio) -> list[Term]:
        return [atom for raw in ratio if not raw.is_constant() for atom in self.poly(raw).atoms]

    def factors(self, raw: fmpq_mpoly) -> list[tuple[Poly, int]]:
        """The monic factors with their powers: irreducible, unless the polynomial is huge."""
        if not raw.is_constant():
            self.work += 1 + len(raw) // TERMS_PER_UNIT
        return self._factors(raw)

    def _factors(self, raw: fmpq_mpoly) -> list[tuple[Poly, int]]:
        if raw.is_constant():
            return []
        key = raw.str()
        if key not in self.factored:
            self.factored[key] = self._irreducible(raw)
        return self.factored[key]

    def _irreducible(self, raw: fmpq_mpoly) -> list[tuple[Poly, int]]:
        if raw.total_degree() == 1:
            return [(self.poly(raw), 1)]
        common = raw.term_content()  # the monomial that divides every term
        if not common.is_one():
            atoms = [(self.atom_poly(atom), power) for atom, power in self.poly(common).degrees.items()]
            return [*atoms, *self._factors(raw / common)]
        poly = self.poly(raw)
        of_first_degree = [self.slots[atom] for atom, degree in poly.degrees.items() if degree == 1]
        if of_first_degree:
            return self._by_slope(raw, min(of_first_degree, key=poly.occurrences.__getitem__))
        if len(raw) > MAX_FACTORED:
            return [(self.poly(raw), 1)]
        _, factors = raw.factor()
        return [(self.poly(factor), int(power)) for factor, power in factors]

    def _by_slope(self, raw: fmpq_mpoly, slot: int) -> list[tuple[Poly, int]]:
        """The factors of a t + b, far faster than FLINT finds them in a large ring.

        Only one of them can hold t, so every other divides a.
        """
        slope, found = raw.derivative(slot), []
        if len(slope) == 1:  # the caller has taken out the monomials
            return [(self.poly(raw), 1)]
        for factor, _ in self._factors(slope):
            power = 0
            while (division := divmod(raw, factor.raw))[1].is_zero():
                raw, power = division[0], power + 1
            if power:
                found.append((factor, power))
        return [*found, (self.poly(raw), 1)]

    def term(self, raw: fmpq_mpoly) -> Term:
        if raw.is_constant():
            return number(raw.leading_coefficient())
        return self.poly(raw).scaled(raw.leading_coefficient())

    def read_back(self, term: Term) -> fmpq_mpoly:
        """The polynomial for a term that the ring wrote."""
        if term.rational is not None:
            return self.one * term.rational
        if term.op not in ("add", "mul", "power"):
            return self.variable(term)
        parts = [self.read_back(arg) for arg in term.args]
        if term.op == "add":
            return sum(parts)
        if term.op == "mul":
            return math.prod(parts)
        return parts[0] ** term.value

    def ratio_term(self, ratio: Ratio) -> Term:
        """The one term for a rational function. Its divisor is a product of irreducible factors."""
        top, divisors = ratio.top / ratio.bottom.leading_coefficient(), list[Term]()
        for poly, power in sorted(self.factors(ratio.bottom), key=lambda pair: pair[0].standard_term().digest):
            top = top / poly.lead**power
            divisors.append(poly.standard_term() ** -power)
        if divisors and top.is_one():
            return product_term(divisors)
        return product_term([self.term(top), *divisors])

    def coefficients(self, raw: fmpq_mpoly, atom: Term) -> list[fmpq_mpoly]:
        """The coefficients of a polynomial in one of its atoms, from the constant up."""
        slot, found = self.slots[atom], list[fmpq_mpoly]()
        while not raw.is_zero():  # by Taylor, the k-th coefficient is the k-th derivative at 0, over k!
            found.append(raw.subs({slot: 0}))
            raw = raw.derivative(slot) / len(found)
        return found

    def divided(self, raw: fmpq_mpoly, divisor: Poly, atoms: list[Term]) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """The quotient and the remainder, as polynomials in one of the atoms.

        That is the first that the divisor is `solvable_for`. If there is none, the quotient is 0.
        """
        quotient = raw * 0
        atom = next((atom for atom in atoms if atom in divisor.solvable_for), None)
        if atom is None:
            return quotient, raw
        divisor_degree, lead = divisor.degrees[atom], divisor.solvable_for[atom]
        # Long division: each step cancels the highest power of the atom that is left.
        while len(parts := self.coefficients(raw, atom)) > divisor_degree:
            degree = len(parts) - 1
            step = parts[degree] * self.variable(atom) ** (degree - divisor_degree) / lead
            quotient, raw = quotient + step, raw - step * divisor.raw
        return quotient, raw


def constant_of(ratio: Ratio) -> fmpq | None:
    """The number that a ratio is, or None if it has an atom."""
    return ratio.top.leading_coefficient() if ratio.top.is_constant() and ratio.bottom.is_one() else None
