"""What is known on one branch, and the signs that follow from it by algebra alone."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import POSITIVE, ZERO
from symlearn.prover.terms import ANY, Atom, Literal, Poly, Range, Ring, Signs, Term, flipped, level_of

ALGEBRA_STEPS = 60


class Impossible(Exception):
    """The facts of this branch contradict each other."""


@cache
def times(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


@cache
def plus(a: Signs, b: Signs) -> Signs:
    return frozenset(z for x in a for y in b for z in (ANY if x * y < 0 else [x or y]))


def raised(signs: Signs, power: int) -> Signs:
    return signs if power % 2 else frozenset(map(abs, signs))


def sign_of(value: fmpq) -> Signs:
    return frozenset({(value > 0) - (value < 0)})


@dataclass
class Facts:
    """The facts about the variable of one loop or, at the bottom of the stack, about everything else."""

    decisions: list[Literal] = field(default_factory=list)  # the choices that lead to this branch
    taking: list[Literal] = field(default_factory=list)  # the next decision, on a branch that has yet to run
    lemmas: dict[Literal, None] = field(default_factory=dict)  # true of the atoms by what they stand for
    signs: dict[Poly, Signs] = field(default_factory=dict)  # of the above, and all that was derived from them
    ranges: dict[Atom, Range] = field(default_factory=dict)
    zeros: list[Poly] = field(default_factory=list)
    universals: dict[Literal, None] = field(default_factory=dict)  # true of every unnamed action, written o1
    nonnegative: dict[Atom, None] = field(default_factory=dict)  # sums with no negative term
    attained: dict[Atom, None] = field(default_factory=dict)  # maxima over a set that is not empty
    exponentials: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # pairs (u, exp(u))
    solved: set[Poly] = field(default_factory=set)  # those whose sign took the solver

    def copy(self) -> Facts:
        return Facts(*(getattr(self, part.name).copy() for part in fields(self)))


class Knowledge:
    """A stack of facts, one for each running loop.

    A conclusion draws only on facts about the loop variables that it mentions. So a value that mentions
    none stays right after the loops have ended, and may be remembered.
    """

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.frames: list[Facts] = []
        self.searched: set[Poly] = set()
        self.steps = 0

    def push(self, facts: Facts) -> None:
        self.frames.append(facts)
        self.searched = set()

    def decide(self, poly: Poly, signs: Signs) -> None:
        self.frames[poly.level].decisions.append((poly, signs))
        self.narrow(poly, signs)

    def lemma(self, poly: Poly, signs: Signs) -> None:
        if (poly, signs) not in (lemmas := self.frames[poly.level].lemmas):
            lemmas[poly, signs] = None
            self.narrow(poly, signs)

    def narrow(self, poly: Poly, signs: Signs) -> None:
        facts = self.frames[poly.level]
        facts.signs[poly] = signs = facts.signs.get(poly, ANY) & signs
        self.searched = set()
        if not signs:
            raise Impossible
        if signs == ZERO and poly not in facts.zeros:
            facts.zeros.append(poly)
        if poly.linear and len(poly.atoms) == 1:
            (atom,) = poly.atoms
            facts.ranges[atom] = _narrowed(
                self.range(atom), (atom.term.top - poly.raw).leading_coefficient(), signs, atom
            )
            self._note_universal(atom)

    def _note_universal(self, atom: Atom) -> None:
        """If no unnamed action is counted, each of them fails the count's condition."""
        counts = atom.kind == "sum" and atom.binds == "o1" and not atom.depends and atom.terms[0].constant
        if counts and len(atom.guards[0]) == 1 and self.range(atom)[:2] == (0, 0):
            ((poly, signs),) = atom.guards[0]
            self.frames[0].universals[poly, ANY - signs] = None

    def range(self, atom: Atom) -> Range:
        return self.frames[level_of(atom.depends) if atom.depends else 0].ranges.get(atom, atom.range)

    def literals(self, depends: frozenset[str] | None = None) -> Iterator[Literal]:
        for facts in self.frames:
            for literal in itertools.chain(facts.decisions, facts.lemmas):
                if depends is None or literal[0].depends <= depends:
                    yield literal

    def term_signs(self, term: Term) -> Signs:
        """The signs that a term may have where it is defined."""
        self.steps = ALGEBRA_STEPS
        return times(self.product_signs(term.top), self.product_signs(term.bottom) - ZERO or ANY)

    def product_signs(self, raw: fmpq_mpoly) -> Signs:
        constant, factors = self.ring.factors(raw)
        signs = sign_of(constant)
        for factor, power in factors:
            signs = times(signs, raised(self.factor_signs(factor), power))
        return signs

    def signs(self, poly: Poly) -> Signs:
        self.steps = ALGEBRA_STEPS
        return self.factor_signs(poly)

    def factor_signs(self, poly: Poly) -> Signs:
        table = self.frames[poly.level].signs
        signs = table.get(poly, ANY)
        if len(signs) == 1 or poly in self.searched or self.steps <= 0:
            return signs
        self.searched.add(poly)
        self.steps -= 1
        for found in self._arguments(poly):
            if len(signs := signs & found) <= 1:
                break
        if not signs:
            raise Impossible
        table[poly] = signs
        return signs

    def reduced(self, poly: Poly) -> fmpq_mpoly:
        """The polynomial, simplified by the equations that are known."""
        raw = poly.raw
        for facts in self.frames[: poly.level + 1]:
            for zero in facts.zeros:
                if zero.depends <= poly.depends:
                    raw = divmod(raw, zero.raw)[1]
        return raw

    def _arguments(self, poly: Poly) -> Iterator[Signs]:
        """Sets of signs, each of which certainly holds the polynomial's."""
        if (raw := self.reduced(poly)) != poly.raw:
            yield self.product_signs(raw)
        if poly.linear:
            yield self._of_linear(poly)
        else:
            yield self._termwise(poly)
        for other, signs in list(self.literals(poly.depends)):
            if other is not poly and len(other.atoms) > 1 and other.atoms <= poly.atoms:
                yield self._by_division(poly, other, signs)
        if not poly.linear:
            for atom in [atom for atom, degree in poly.degrees.items() if degree == 1][:3]:
                yield self._at_ends(poly, atom)

    def _of_linear(self, poly: Poly) -> Signs:
        ends: list[Any] = [fmpq(0), fmpq(0)]
        open_ends = [False, False]
        for coefficient, powers in poly.monomials:
            own = self.range(powers[0][0]) if powers else Range(fmpq(1), fmpq(1))
            for side in (0, 1):
                end = side if coefficient > 0 else 1 - side
                ends[side] = None if ends[side] is None or own[end] is None else ends[side] + coefficient * own[end]
                open_ends[side] |= bool(own[2 + end])
        return _range_signs(Range(*ends, *open_ends))

    def _termwise(self, poly: Poly) -> Signs:
        total, atoms = ZERO, {atom: _range_signs(self.range(atom)) for atom in poly.atoms}
        for coefficient, powers in poly.monomials:
            signs = sign_of(coefficient)
            for atom, power in powers:
                signs = times(signs, raised(atoms[atom], power))
            if (total := plus(total, signs)) == ANY:
                break
        return total

    def _by_division(self, poly: Poly, other: Poly, signs: Signs) -> Signs:
        """poly = quotient × other + rest, where the sign of `other` is known."""
        quotient, rest = divmod(poly.raw, other.raw)
        if quotient.is_zero() or len(rest) >= len(poly.raw):
            return ANY
        first = times(self.product_signs(quotient), signs)
        return ANY if first >= {-1, 1} else plus(first, self.product_signs(rest))

    def _at_ends(self, poly: Poly, atom: Atom) -> Signs:
        """A polynomial of degree 1 in an atom lies between its values at the ends of the atom's range."""
        low, high, low_open, high_open = self.range(atom)
        if low is None and high is None:
            return ANY
        if low is not None and high is not None:
            first = self.product_signs(poly.raw.subs({atom.slot: low}))
            second = ANY if first >= {-1, 1} else self.product_signs(poly.raw.subs({atom.slot: high}))
            return plus(times(first, _weight(high_open)), times(second, _weight(low_open)))
        first = self.product_signs(poly.raw.subs({atom.slot: high if low is None else low}))
        slope = ANY if first >= {-1, 1} else self.product_signs(poly.raw.derivative(atom.slot))
        return plus(
            first, times(flipped(slope) if low is None else slope, _weight(high_open if low is None else low_open))
        )


def _weight(is_open: bool) -> Signs:
    return POSITIVE if is_open else POSITIVE | ZERO


def _range_signs(bounds: Range) -> Signs:
    low, high, low_open, high_open = bounds
    above = low is not None and (low > 0 or (low == 0 and low_open))
    below = high is not None and (high < 0 or (high == 0 and high_open))
    possible = {-1: low is None or low < 0, 0: not above and not below, 1: high is None or high > 0}
    return frozenset(sign for sign, allowed in possible.items() if allowed)


def _narrowed(bounds: Range, point: fmpq, signs: Signs, atom: Atom) -> Range:
    """The range of an atom, given the signs of atom − point."""
    low, high, low_open, high_open = bounds
    strict = 0 not in signs
    if -1 not in signs and (low is None or point >= low):
        low, low_open = point, strict or (low_open and point == low)
    if 1 not in signs and (high is None or point <= high):
        high, high_open = point, strict or (high_open and point == high)
    low_open, high_open = low_open or (strict and low == point), high_open or (strict and high == point)
    if atom.is_whole and low is not None:
        low, low_open = fmpq(low.floor() + 1 if low_open else low.ceil()), False
    if atom.is_whole and high is not None:
        high, high_open = fmpq(high.ceil() - 1 if high_open else high.floor()), False
    if low is not None and high is not None and (low > high or (low == high and (low_open or high_open))):
        raise Impossible
    return Range(low, high, low_open, high_open)
