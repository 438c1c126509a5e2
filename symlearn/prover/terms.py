"""Rational functions of atoms: the numbers of symbolic execution."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.core.deciding import is_rational
from symlearn.core.reals import Unsure
from symlearn.language.interpreter import Value

Signs = frozenset[int]
ANY: Signs = frozenset({-1, 0, 1})
Element = str | int  # a literal action, or the key of a symbolic one (see `Action`)
SLOT = re.compile(r"v(\d+)")
MAX_TERMS = 3000  # FLINT cannot be interrupted, so it is never given more


class RingFull(Exception):
    """More atoms are needed than the ring has variables; the caller starts again with a larger one."""


class Range(NamedTuple):
    low: fmpq | None = None
    high: fmpq | None = None
    low_open: bool = False
    high_open: bool = False


@dataclass(eq=False)
class Atom:
    """One unknown real. Every atom has a value everywhere: an arbitrary one where its formula is undefined.

    kind      what it stands for
    real      the variable `name`
    entry     name[element]; a label or a drawn payoff is an entry too
    apply     an unknown function `name` of the terms
    exp, log  that function of the term; abs too
    radical   the positive root of the term, of degree `name`
    root      a real zero of a polynomial: `name` is its coefficients and which zero, and `range` isolates it
    sum       Σ of the term over the unnamed actions `binds` that pass the guard; a term with a pole counts as 0
    mean      E(term if guard else 0), where `binds` is a payoff of `element`
    max       the largest of the terms over the unnamed actions, each term under the guard in its place
    """

    kind: str
    name: Any
    element: Element | None
    terms: tuple[Term, ...]
    guards: tuple[Guard, ...]
    binds: str | None
    range: Range
    slot: int
    ring: Ring
    depends: frozenset[str]  # the loop variables that it is a function of
    height: int  # how deep the loops inside it are nested

    @property
    def term(self) -> Term:
        """A new object each time: results are remembered by identity, and must not outlive a loop's branch."""
        return Term(self.ring, self.ring.variables[self.slot], self.ring.one, self)

    @property
    def is_whole(self) -> bool:
        return (self.kind, self.name) in (("real", "#n"), ("entry", "#label"))

    def parts(self) -> Iterator[Atom]:
        for term in self.terms:
            yield from term.atoms
        for guard in self.guards:
            yield from (atom for poly, _ in guard for atom in poly.atoms)


class Poly:
    """A monic polynomial. Equal ones are one object, so facts about them can be looked up."""

    def __init__(self, ring: Ring, raw: fmpq_mpoly, key: str) -> None:
        self.raw, self.key = raw, key
        degrees = raw.degrees()
        self.degrees = {ring.atoms[slot]: int(degrees[slot]) for slot in sorted(map(int, set(SLOT.findall(key))))}
        self.atoms = frozenset(self.degrees)
        self.depends: frozenset[str] = frozenset().union(*(atom.depends for atom in self.atoms))
        self.level = level_of(self.depends)
        self.linear = raw.total_degree() <= 1

    @cached_property
    def monomials(self) -> list[tuple[fmpq, list[tuple[Atom, int]]]]:
        return [
            (coefficient, [(atom, int(power)) for atom in self.degrees if (power := powers[atom.slot])])
            for powers, coefficient in zip(self.raw.monoms(), self.raw.coeffs(), strict=True)
        ]

    def __repr__(self) -> str:
        return self.key


Literal = tuple[Poly, Signs]  # the polynomial has one of these signs
Guard = tuple[Literal, ...]  # all of them hold
Clause = tuple[Literal, ...]  # one of them holds


def level_of(depends: frozenset[str]) -> int:
    """How many loops must be running for these variables to mean something."""
    return max((int(key[1:]) for key in depends if key[0] == "k"), default=0)


def flipped(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


class Ring:
    def __init__(self, capacity: int) -> None:
        context = fmpq_mpoly_ctx.get(("v", capacity), "lex")
        self.variables, self.one = context.gens(), context.constant(1)
        self.atoms: list[Atom] = []
        self.has_radicals = False
        self.known: dict[Any, Atom] = {}
        self.polys: dict[str, Poly] = {}
        self.factored: dict[str, tuple[fmpq, list[tuple[Poly, int]]]] = {}
        self.renamed: dict[tuple[Atom, str, Element], Term] = {}

    def atom(
        self,
        kind: str,
        name: Any = None,
        element: Element | None = None,
        terms: tuple[Term, ...] = (),
        guards: tuple[Guard, ...] = (),
        binds: str | None = None,
        bounds: Range = Range(),  # noqa: B008
    ) -> Atom:
        key = (kind, name, element, tuple(term.key for term in terms), tuple(map(frozenset, guards)))
        if key not in self.known:
            if (slot := len(self.atoms)) == len(self.variables):
                raise RingFull
            atom = Atom(kind, name, element, terms, guards, binds, bounds, slot, self, frozenset(), 0)
            parts = list(atom.parts())
            own = {element} if isinstance(element, str) and element[0] in "ko" else set()
            atom.depends = frozenset(own.union(*(part.depends - {binds} for part in parts)))
            atom.height = max([int(binds[1:]) if binds else 0, *(part.height for part in parts)])
            self.known[key], self.has_radicals = atom, self.has_radicals or kind == "radical"
            self.atoms.append(atom)
        return self.known[key]

    def term(self, value: Value) -> Term:
        if is_rational(value):
            return Term(self, self.one * value, self.one)
        return value if type(value) is Term else value.label

    def whole(self, raw: fmpq_mpoly) -> Term:
        """A polynomial as a term."""
        return Term(self, raw, self.one)

    def poly(self, raw: fmpq_mpoly) -> Poly:
        """The monic multiple of a polynomial that is not zero."""
        raw = raw / raw.leading_coefficient()
        key = str(raw)
        if key not in self.polys:
            self.polys[key] = Poly(self, raw, key)
        return self.polys[key]

    def factors(self, raw: fmpq_mpoly) -> tuple[fmpq, list[tuple[Poly, int]]]:
        """The constant, and the monic factors with their powers: irreducible, unless the polynomial is huge."""
        if raw.is_constant():
            return raw.leading_coefficient(), []
        key = str(raw)
        if key not in self.factored:
            parts = self._irreducible(raw)
            self.factored[key] = raw.leading_coefficient(), [(self.poly(part), int(power)) for part, power in parts]
        return self.factored[key]

    def _irreducible(self, raw: fmpq_mpoly) -> list[tuple[fmpq_mpoly, int]]:
        if raw.total_degree() == 1 or len(raw) > MAX_TERMS // 5:
            return [(raw, 1)]
        if (common := raw.term_content()).is_one():
            return raw.factor()[1]
        rest = [(poly.raw, power) for poly, power in self.factors(raw / common)[1]]
        return [*((atom.term.top, power) for atom, power in self.poly(common).degrees.items()), *rest]

    def literal(self, raw: fmpq_mpoly, signs: Signs) -> Literal | bool:
        lead = raw.leading_coefficient()
        if raw.is_constant():
            return (lead > 0) - (lead < 0) in signs
        return self.poly(raw), signs if lead > 0 else flipped(signs)

    def rename(self, term: Term, old: str, new: Element) -> Term:
        """The term with another action in place of a loop variable. Raises ZeroDivisionError at a pole."""
        changed = [atom for atom in term.atoms if old in atom.depends]
        if not changed:
            return term
        images = list(self.variables)
        for atom in changed:
            images[atom.slot] = self._rename_atom(atom, old, new).top
        return fraction(self, term.top.compose(*images), term.bottom.compose(*images))

    def rename_guard(self, guard: Guard, old: str, new: Element) -> Guard | None:
        """None where the renamed guard cannot hold."""
        literals = [self.literal(self.rename(self.whole(p.raw), old, new).top, signs) for p, signs in guard]
        return None if False in literals else tuple(literal for literal in literals if not isinstance(literal, bool))

    def rename_case(self, guard: Guard, term: Term, old: str, new: Element) -> tuple[Guard | None, Term]:
        """A loop's term with its guard. The loop leaves out a pole, so the guard keeps one that renaming cancels."""
        renamed, divisor = self.rename(term, old, new), self.rename(self.whole(term.bottom), old, new)
        if divisor.top.total_degree() > renamed.bottom.total_degree():
            guard = (*guard, (self.poly(term.bottom), frozenset({-1, 1})))
        return self.rename_guard(guard, old, new), renamed

    def _rename_atom(self, atom: Atom, old: str, new: Element) -> Term:
        if (atom, old, new) not in self.renamed:
            if atom.guards:
                cases = [self.rename_case(*case, old, new) for case in zip(atom.guards, atom.terms, strict=True)]
                guards, terms = [guard for guard, _ in cases], [term for _, term in cases]
            else:
                guards, terms = [], [self.rename(term, old, new) for term in atom.terms]
            never = ((self.poly(self.one), frozenset({0})),)
            element = new if atom.element == old else atom.element
            kept = tuple(never if guard is None else guard for guard in guards)
            found = self.atom(atom.kind, atom.name, element, tuple(terms), kept, atom.binds, atom.range)
            self.renamed[atom, old, new] = found.term
        return self.renamed[atom, old, new]


def fraction(ring: Ring, top: fmpq_mpoly, bottom: fmpq_mpoly, source: Any = None) -> Term:
    if len(top) > MAX_TERMS or len(bottom) > MAX_TERMS:
        raise Unsure("its polynomials grow too large")
    if not bottom.is_one():
        if not bottom.is_constant():
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        lead = bottom.leading_coefficient()
        top, bottom = top / lead, bottom / lead
    return Term(ring, top, bottom, source)


class Term:
    """top / bottom in lowest terms. `source` keeps the arithmetic as it was written, for export."""

    __slots__ = ("bottom", "ring", "source", "top")

    def __init__(self, ring: Ring, top: fmpq_mpoly, bottom: fmpq_mpoly, source: Any = None) -> None:
        self.ring, self.top, self.bottom, self.source = ring, top, bottom, source

    @property
    def key(self) -> str:
        return str(self.top) if self.bottom.is_one() else f"({self.top})/({self.bottom})"

    @property
    def atoms(self) -> list[Atom]:
        return [self.ring.atoms[slot] for slot in sorted(map(int, set(SLOT.findall(self.key))))]

    @property
    def constant(self) -> fmpq | None:
        return self.top.leading_coefficient() if self.top.is_constant() and self.bottom.is_one() else None

    def __add__(self, other: Value) -> Term:
        source = ("+", self, other)
        if is_rational(other):
            return Term(self.ring, self.top + self.bottom * other, self.bottom, source)
        if not isinstance(other, (Term, Action)):
            return NotImplemented
        other = self.ring.term(other)
        if self.bottom == other.bottom:
            return fraction(self.ring, self.top + other.top, self.bottom, source)
        return fraction(
            self.ring, self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom, source
        )

    def __mul__(self, other: Value) -> Term:
        source = ("*", self, other)
        if is_rational(other):
            return Term(self.ring, self.top * other, self.bottom if other else self.ring.one, source)
        if not isinstance(other, (Term, Action)):
            return NotImplemented
        other = self.ring.term(other)
        return fraction(self.ring, self.top * other.top, self.bottom * other.bottom, source)

    def __truediv__(self, other: Value) -> Term:
        divisor = self.ring.term(other)
        return fraction(self.ring, self.top * divisor.bottom, self.bottom * divisor.top, ("/", self, other))

    def __pow__(self, power: int) -> Term:
        top, bottom = (self.top, self.bottom) if power >= 0 else (self.bottom, self.top)
        return fraction(self.ring, top ** abs(power), bottom ** abs(power))

    def __neg__(self) -> Term:
        return Term(self.ring, -self.top, self.bottom, ("-", self))

    def __sub__(self, other: Value) -> Term:
        return self + -other

    def __rsub__(self, other: Value) -> Term:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__

    def weight(self) -> int:
        """How many monomials it takes to write, with those inside its atoms."""
        inside = [term.weight() for atom in self.atoms for term in atom.terms]
        return len(self.top) + len(self.bottom) - 1 + sum(inside)

    def __repr__(self) -> str:
        return self.key


class Action:
    """An action whose label is not known. Used as a number, it is that label.

    The first letter of its key says what it is: `a` is named by a claim, `k` is the variable of the running loop
    at that depth, `o` is a loop variable inside an atom, and `w` is a witness.
    """

    __slots__ = ("first", "key", "ring")

    def __init__(self, ring: Ring, key: str, first: int) -> None:
        self.ring, self.key, self.first = ring, key, first

    @property
    def label(self) -> Term:
        return self.ring.atom("entry", "#label", self.key, bounds=Range(fmpq(self.first))).term

    def __add__(self, other: Value) -> Term:
        return self.label + other

    def __mul__(self, other: Value) -> Term:
        return self.label * other

    def __neg__(self) -> Term:
        return -self.label

    def __sub__(self, other: Value) -> Term:
        return self.label - other

    def __rsub__(self, other: Value) -> Term:
        return -self.label + other

    __radd__, __rmul__ = __add__, __mul__


def element_of(action: Value) -> Element:
    return action.key if isinstance(action, Action) else int(action)


def product(ring: Ring, powers: list[tuple[Atom, int]]) -> fmpq_mpoly:
    result = ring.one
    for atom, power in powers:
        result = result * atom.term.top**power
    return result
