"""Polynomials in numbered atoms, whose powers may be negative."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpz_mpoly_ctx

Monomial = tuple[tuple[int, int], ...]  # each atom's number and its power, in the order of the numbers
MOST_TERMS = 150


class TooLong(Exception):
    """A polynomial has more terms than any form that is worth reading."""


def monomial(powers: Iterable[tuple[int, int]]) -> Monomial:
    """The product of these powers of atoms."""
    total: dict[int, int] = defaultdict(int)
    for atom, power in powers:
        total[atom] += power
    return tuple(sorted(item for item in total.items() if item[1]))


@dataclass(frozen=True)
class Polynomial:
    terms: tuple[tuple[Monomial, Fraction], ...] = ()  # in order, so that equal polynomials compare equal

    @staticmethod
    def of(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
        total: dict[Monomial, Fraction] = {}
        for powers, coefficient in terms:
            total[powers] = total[powers] + coefficient if powers in total else coefficient
        if len(total) > MOST_TERMS:
            raise TooLong
        return Polynomial(tuple(sorted(term for term in total.items() if term[1])))

    def __iter__(self) -> Iterator[tuple[Monomial, Fraction]]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial.of((*self, *other))

    def __neg__(self) -> Polynomial:
        return Polynomial(tuple((powers, -coefficient) for powers, coefficient in self))

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        return Polynomial.of((monomial((*a, *b)), c * d) for a, c in self for b, d in other)

    def __pow__(self, exponent: int) -> Polynomial:
        """Only a single term has negative powers."""
        if exponent >= 0:
            return math.prod([self] * exponent, start=ONE)
        ((powers, coefficient),) = self
        return term(((atom, power * exponent) for atom, power in powers), coefficient**exponent)

    @property
    def atoms(self) -> list[int]:
        return sorted({atom for powers, _ in self for atom, _ in powers})

    def renamed(self, old: int, new: int) -> Polynomial:
        """The polynomial with one atom in place of another."""
        return Polynomial.of((monomial((new if a == old else a, p) for a, p in powers), c) for powers, c in self)

    def grouped(self, key: Callable[[Monomial], Hashable]) -> list[Polynomial]:
        """Parts that sum to the polynomial, one for each key that its monomials have."""
        groups = defaultdict(list)
        for powers, coefficient in self:
            groups[key(powers)].append((powers, coefficient))
        return [Polynomial(tuple(group)) for group in groups.values()]

    def primitive(self) -> tuple[Polynomial, Polynomial]:
        """One term, times a polynomial with whole coefficients and powers, no common factor, and a positive lead."""
        rows = [dict(powers) for powers, _ in self]
        numerator = math.gcd(*(coefficient.numerator for _, coefficient in self))
        denominator = math.lcm(*(coefficient.denominator for _, coefficient in self))
        lowest = [(atom, min(row.get(atom, 0) for row in rows)) for atom in self.atoms]
        content = term(lowest, Fraction(numerator, denominator))
        rest = self * content**-1
        return (content, rest) if rest.terms[0][1] > 0 else (-content, -rest)

    def factors(self) -> tuple[Polynomial, list[tuple[Polynomial, int]]]:
        """One term, times powers of primitive polynomials that have no factors. The polynomial must not be 0."""
        content, rest = self.primitive()
        if len(rest) == 1:
            return content, []
        atoms = rest.atoms
        ring = fmpz_mpoly_ctx.get(("a", len(atoms)), "lex")
        rows = {tuple(dict(powers).get(atom, 0) for atom in atoms): int(c) for powers, c in rest}
        sign, irreducible = ring.from_dict(rows).factor()
        content *= constant(int(sign))
        found = []
        for factor, power in irreducible:
            terms = [
                (monomial(zip(atoms, map(int, row), strict=True)), Fraction(int(coefficient)))
                for row, coefficient in factor.to_dict().items()
            ]
            unit, factor = Polynomial.of(terms).primitive()
            content *= unit ** int(power)
            found.append((factor, int(power)))
        return content, found


def term(powers: Iterable[tuple[int, int]], coefficient: Fraction = Fraction(1)) -> Polynomial:
    return Polynomial.of([(monomial(powers), coefficient)])


def constant(value: int | Fraction) -> Polynomial:
    return term((), Fraction(value))


def total(parts: Iterable[Polynomial]) -> Polynomial:
    return Polynomial.of(each for part in parts for each in part)


ZERO, ONE = constant(0), constant(1)
