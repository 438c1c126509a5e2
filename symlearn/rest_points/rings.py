"""Expressions as ratios of FLINT's polynomials: in the shares, and in atoms for all else, such as exp(p₁)."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from typing import NamedTuple, TypeAlias

import sympy as sp
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.language.interpreter import Value
from symlearn.rest_points.points import BALLS, Formulas
from symlearn.rest_points.symbolic import expression, written

Polynomial: TypeAlias = fmpq_mpoly
ByPlace: TypeAlias = Mapping[int, Value] | Sequence[Value]  # a rational or an interval for each variable
FEW_TERMS = 60  # with more, a polynomial is not raised by `POLYA`
FEW_ATOMS = 12  # with more, a polynomial is slow to factor, and seldom has factors
MOST_ATOMS = 20  # with more, the algebra is slow and seldom succeeds
MOST_TERMS_WITH_ATOMS = 3_000  # of a sum, in a ring that has more
POLYA = 3  # degrees by which a polynomial is raised, at most, to show that its coefficients have one sign


class Unsolved(Exception):
    """The exact method does not apply, or would take too long."""


class Ratio(NamedTuple):
    top: Polynomial
    bottom: Polynomial

    def plus(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        own, theirs = self.bottom / common, other.bottom / common
        return Ratio(self.top * theirs + other.top * own, self.bottom * theirs)

    def minus(self, other: Ratio) -> Ratio:
        return self.plus(Ratio(-other.top, other.bottom)).cancelled()

    def times(self, other: Ratio) -> Ratio:
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def cancelled(self) -> Ratio:
        common = self.top.gcd(self.bottom)
        return Ratio(self.top / common, self.bottom / common)


def _operands(formula: sp.Expr) -> Sequence[sp.Expr] | None:
    """The parts of a sum, a product or a whole power. Anything else is a number, a share or an atom."""
    if formula.is_Add or formula.is_Mul:
        return formula.args
    if formula.is_Pow and formula.exp.is_Integer and formula.base.free_symbols:
        return [formula.base]
    return None


def _atoms(formulas: Iterable[sp.Expr], seen: set[sp.Expr]) -> Iterator[sp.Expr]:
    for formula in formulas:
        if formula in seen or formula.is_Rational or formula.is_Symbol:
            continue
        seen.add(formula)
        operands = _operands(formula)
        if operands is None:
            yield formula
            operands = formula.args if isinstance(formula, sp.exp) else ()
        yield from _atoms(operands, seen)


class Ring:
    """The polynomials that some expressions need. A share or an atom is known by its place among the generators."""

    def __init__(self, shares: Sequence[Sequence[sp.Symbol]], formulas: Iterable[sp.Expr]) -> None:
        self.symbols = [symbol for own in shares for symbol in own]
        self.size = len(self.symbols)
        self.blocks = [range(self.symbols.index(own[0]), self.symbols.index(own[-1]) + 1) for own in shares]
        self.meanings = [*self.symbols, *_atoms(formulas, set())]
        self.context = fmpq_mpoly_ctx.get(("x", len(self.meanings)), "lex")
        self.generators = list(self.context.gens())
        self.shares = self.generators[: self.size]
        self.zero, self.one = self.context.constant(0), self.context.constant(1)
        self._known = {key: Ratio(own, self.one) for key, own in zip(self.meanings, self.generators, strict=True)}

    @property
    def has_many_atoms(self) -> bool:
        return len(self.meanings) - self.size > MOST_ATOMS

    def ratio(self, formula: sp.Expr) -> Ratio:
        """Raises `Unsolved` if a common denominator of many atoms makes it too long."""
        if formula.is_Rational:
            return Ratio(self.one * fmpq(formula.p, formula.q), self.one)
        if formula not in self._known:
            parts = list(map(self.ratio, _operands(formula) or ()))
            if formula.is_Pow:
                top, bottom = parts[0] if formula.exp > 0 else parts[0][::-1]
                self._known[formula] = Ratio(top ** abs(int(formula.exp)), bottom ** abs(int(formula.exp)))
            else:
                self._known[formula] = reduce(self._sum if formula.is_Add else Ratio.times, parts)
        return self._known[formula]

    def _sum(self, first: Ratio, second: Ratio) -> Ratio:
        total = first.plus(second)
        if self.has_many_atoms and first.bottom != second.bottom and len(total.top) > MOST_TERMS_WITH_ATOMS:
            raise Unsolved
        return total

    def expression(self, polynomial: Polynomial, meanings: Sequence[sp.Expr] = ()) -> sp.Expr:
        """`meanings` replace those of the shares."""
        meanings = meanings or self.meanings

        def term(powers: Sequence[int], coefficient: fmpq) -> sp.Expr:
            factors = (meanings[place] ** int(power) for place, power in enumerate(powers) if power)
            return sp.Mul(expression(coefficient), *factors)

        return sp.Add(*(term(*each) for each in polynomial.terms()))

    def put(self, polynomial: Polynomial, values: Sequence[Polynomial]) -> Polynomial:
        """The polynomial with these in place of the shares. Those inside its atoms stay."""
        if all(values[place] == self.shares[place] for place in variables(polynomial) if place < self.size):
            return polynomial
        return polynomial.compose(*values, *self.generators[self.size :])

    def face(self, support: Iterable[int]) -> list[Polynomial]:
        """The shares where only these actions are in use. Each population's last is what its others leave."""
        values = [self.zero] * self.size
        for block in self.blocks:
            *free, last = (place for place in support if place in block)
            for place in free:
                values[place] = self.shares[place]
            values[last] = self.one - sum(self.shares[place] for place in free)
        return values

    def on_simplex(self, formula: sp.Expr) -> Ratio:
        whole = self.face(range(self.size))
        return Ratio(*(self.put(part, whole) for part in self.ratio(formula))).cancelled()

    def has_atoms(self, polynomial: Polynomial) -> bool:
        return any(place >= self.size for place in variables(polynomial))

    @cached_property
    def constants(self) -> dict[int, Value]:
        """The value of each atom that does not depend on the shares, by its place."""
        fixed = {place: atom for place, atom in enumerate(self.meanings) if not atom.free_symbols}
        return dict(zip(fixed, Formulas(list(map(written, fixed.values())), ()).at(()), strict=True))

    def coefficients(self, polynomial: Polynomial) -> dict[tuple[int, ...], Value]:
        """By the powers of the generators, with the `constants` worked into the coefficients."""
        fixed = [place for place in variables(polynomial) if place in self.constants]
        found: dict[tuple[int, ...], Value] = {}
        for monomial, coefficient in polynomial.terms():
            powers = list(monomial)
            for place in fixed:
                if powers[place]:
                    coefficient, powers[place] = coefficient * self.constants[place] ** int(powers[place]), 0
            found[tuple(powers)] = found.get(tuple(powers), 0) + coefficient
        return {powers: coefficient for powers, coefficient in found.items() if BALLS.sign(coefficient)}

    def may_vanish(self, polynomial: Polynomial, values: Sequence[Polynomial]) -> list[Polynomial]:
        """Polynomials of which one is 0 just where this one is, inside a face whose shares have these values.

        They are its factors, less those that are never 0 there. On the edge where p₂ = 1 − p₁, the polynomial
        p₁ (1 − p₁) (3 p₁ − 1) gives just 3 p₁ − 1. To drop any other factor would lose rest points.
        """
        is_slow = sum(place >= self.size for place in variables(polynomial)) > FEW_ATOMS
        factors = [polynomial] if is_slow else [factor for factor, _power in polynomial.factor()[1]]
        kept = []
        for factor in factors:
            if self.has_atoms(factor) and not self.coefficients(factor):  # its constants cancel, so it is always 0
                return [self.zero]
            if (gap := self._gap_of_exponents(factor)) is not None:
                gap = self.put(gap, values)
                kept += [gap] if gap.is_zero() else self.may_vanish(gap, values)
            elif not self._has_one_sign(factor):
                kept.append(factor)
        return kept

    def _gap_of_exponents(self, factor: Polynomial) -> Polynomial | None:
        """exp(a) − exp(b) is 0 just where a − b is. Either may be a product of exponentials, or 1."""
        if len(factor) != 2 or sum(factor.coeffs()) != 0:
            return None
        if not all(isinstance(self.meanings[place], sp.exp) for place in variables(factor)):
            return None
        first, second = factor.monoms()
        gap = sum(int(first[place] - second[place]) * self.meanings[place].args[0] for place in variables(factor))
        return self.ratio(gap).cancelled().top

    def _has_one_sign(self, factor: Polynomial) -> bool:
        """True only if it is never 0 where its shares are positive, and sum to less than 1 in each population.

        Let a further share s take up the rest, so that they sum to 1. To multiply a term by that sum changes no value,
        and can bring all terms to one degree: 1 − x becomes (x + s) − x = s. If the coefficients then have one sign,
        so has the polynomial, since every variable is positive. Further factors of the sum make that likelier (Pólya).
        """
        used = variables(factor)
        varying = [self.meanings[place] for place in used if place >= self.size and place not in self.constants]
        if not all(isinstance(atom, sp.exp) for atom in varying):  # only an exponential is surely positive
            return False
        for block in self.blocks:
            own = [place for place in used if place in block]
            if own:
                # A population's last share is never free on a face, so it can stand for the further one.
                whole = self.shares[block[-1]] + sum(self.shares[place] for place in own)
                raised_by = POLYA if len(factor) < FEW_TERMS else 0
                factor = self._homogeneous(factor, own, whole) * whole**raised_by
        return len({coefficient > 0 for coefficient in self.coefficients(factor).values()}) == 1

    def _homogeneous(self, polynomial: Polynomial, places: Sequence[int], one: Polynomial) -> Polynomial:
        """Each term times the power of `one` that brings it to the highest degree in the variables at these places."""
        by_degree: dict[int, dict[tuple[int, ...], fmpq]] = {}
        for powers, coefficient in polynomial.terms():
            by_degree.setdefault(sum(powers[place] for place in places), {})[powers] = coefficient
        top = max(by_degree)
        return sum(self.context.from_dict(terms) * one ** (top - degree) for degree, terms in by_degree.items())


def variables(*polynomials: Polynomial) -> list[int]:
    return sorted({place for each in polynomials for place, degree in enumerate(each.degrees()) if degree > 0})


def value_at(polynomial: Polynomial, values: ByPlace) -> Value:
    used = variables(polynomial)
    return sum(
        math.prod((values[place] ** int(powers[place]) for place in used if powers[place]), start=coefficient)
        for powers, coefficient in polynomial.terms()
    )
