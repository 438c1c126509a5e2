"""What is known of the signs of polynomials in one case, and what follows by algebra alone."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple, Self

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import ZERO
from symlearn.kernel import facts
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import ANY, Signs, Term, has_sign, number
from symlearn.search.cases.polynomials import Poly, Powers, Ring
from symlearn.search.proofs import Proof, algebra, assumed, contradiction, logic

ALGEBRA_STEPS = 60
VARIABLES = ("variable", "named")
MIXED = frozenset({-1, 1})


class Signed(NamedTuple):
    """An expression whose signs follow from those of its parts, and the proofs of those."""

    signs: Signs
    expression: Callable[[], Term]
    premises: tuple[Proof, ...] = ()


def constant(value: fmpq | int) -> Signed:
    return Signed(facts.sign_of(value), lambda: number(value))


def _combined(op: str, rule: Callable[[Signs, Signs], Signs], parts: Sequence[Signed]) -> Signed:
    if len(parts) == 1:
        return parts[0]
    signs, _, premises = parts[0]
    for part in parts[1:]:
        signs, premises = rule(signs, part.signs), premises + part.premises
    return Signed(signs, lambda: Term(op, tuple([part.expression() for part in parts])), premises)


def plus(*parts: Signed) -> Signed:
    return _combined("add", facts.plus, parts)


def times(*parts: Signed) -> Signed:
    return _combined("mul", facts.times, parts)


def raised(base: Signed, power: int) -> Signed:
    if power == 1:
        return base
    return Signed(facts.raised(base.signs, abs(power)), lambda: base.expression() ** power, base.premises)


def flipped(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


class Literal(NamedTuple):
    poly: Poly
    signs: Signs
    proof: Proof

    @property
    def formula(self) -> Term:
        return has_sign(self.poly.term, self.signs)


class Knowledge:
    """The facts about the variable of one loop or, where `element` is None, about everything else.

    A fact is kept, and a sign is sought, at the innermost loop whose variable it mentions.
    """

    def __init__(self, ring: Ring, outer: Self | None = None, element: Term | None = None) -> None:
        self.ring, self.outer, self.element = ring, outer, element
        self.assumed: set[Term] = set()
        self.literals: list[Literal] = []  # what was assumed or learnt
        self.labels: list[Literal] = []  # that actions lie in 1 to n and differ, which few proofs need
        self.table: dict[Poly, Signed] = {}  # that, and what was derived
        self.bounds: dict[tuple[Term, int], tuple[fmpq, Poly]] = {}  # (atom, −1 below or 1 above) → end, atom − end
        self.zeros: list[Poly] = []
        self.searched: set[Poly] = set()
        self.steps = [0]

    def copy(self) -> Self:
        twin = copy.copy(self)
        vars(twin).update({key: value.copy() for key, value in vars(self).items() if type(value) in (list, dict, set)})
        return twin

    def home(self, free: frozenset[Term]) -> Self:
        while self.outer is not None and self.element not in free:
            self = self.outer
        return self

    def levels(self) -> list[Self]:
        """The outermost first."""
        return [self] if self.outer is None else [*self.outer.levels(), self]

    def has_assumed(self, proof: Proof) -> bool:
        return not proof.hypotheses.difference(*(level.assumed for level in self.levels()))

    def stated(self, poly: Poly) -> Signed:
        return (self if self.outer is None else self.home(poly.free)).table.get(poly) or Signed(ANY, lambda: poly.term)

    def bound(self, atom: Term, side: int) -> tuple[fmpq, Poly] | None:
        return self.home(atom.free).bounds.get((atom, side))

    def note(self, literal: Literal) -> None:
        """Records a fact, unless it is known. Raises `Impossible` where it contradicts one."""
        home = self.home(literal.poly.free)
        if home is not self and not home.has_assumed(literal.proof):  # it holds only while this loop runs
            self.literals.append(literal)
        elif home.narrow(*literal):
            home.literals.append(literal)
            for level in self.levels():
                level.searched = set()

    def narrow(self, poly: Poly, signs: Signs, proof: Proof) -> bool:
        before = self.stated(poly)
        if before.signs <= signs:
            return False
        if before.signs.isdisjoint(signs):
            raise contradiction(*before.premises, proof)
        if not signs <= before.signs:
            signs &= before.signs
            proof = logic(lambda: has_sign(poly.term, signs), *before.premises, proof)
        self.table[poly] = Signed(signs, lambda: poly.term, (proof,))
        if signs == ZERO:
            self.zeros.append(poly)
        if poly.linear and len(poly.atoms) == 1:
            self._note_bound(poly, signs)
        return True

    def _note_bound(self, poly: Poly, signs: Signs) -> None:
        (atom,) = poly.atoms
        end = (self.ring.variable(atom) - poly.raw).leading_coefficient()
        for side in (-1, 1):
            known = self.bounds.get((atom, side))
            if side not in signs and (known is None or (known[0] - end) * side > 0):
                self.bounds[atom, side] = end, poly

    def spread_bounds(self) -> None:
        """A linear fact bounds one atom where the others are bounded the other way."""
        for poly, signs, _ in list(self.literals):
            if not poly.linear or not 1 < len(poly.atoms) <= 16 or signs >= MIXED:
                continue
            way = -1 if 1 not in signs else 1
            for atom in poly.atoms:
                rest, parts = poly.raw * way, [times(constant(way), self.stated(poly))]
                for coefficient, powers in poly.monomials:
                    if powers and powers[0][0] is not atom:
                        if (end := self.bound(powers[0][0], 1 if coefficient * way > 0 else -1)) is None:
                            break
                        rest -= end[1].raw * coefficient * way
                        parts.append(times(constant(-coefficient * way), self.stated(end[1])))
                else:
                    found, alone = times(constant(1 / rest.leading_coefficient()), plus(*parts)), self.ring.poly(rest)
                    if self.signs(alone).signs - found.signs:
                        self.note(Literal(alone, found.signs, concluded(alone, found)))

    def factors_of(self, ratio: Ratio) -> list[tuple[Poly, int]]:
        """Those below the bar have negative powers. The sign of each is sought."""
        below = [(poly, -power) for poly, power in self.ring.factors(ratio.bottom)]
        factors = [*self.ring.factors(ratio.top), *below]
        for poly, _ in factors:
            self.signs(poly)
        return factors

    def ratio_signs(self, ratio: Ratio) -> Signed:
        factors = [raised(self.stated(poly), power) for poly, power in self.factors_of(ratio)]
        return times(constant(ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient()), *factors)

    def product_signs(self, raw: fmpq_mpoly) -> Signed:
        factors = (raised(self._search(poly, self.steps), power) for poly, power in self.ring.factors(raw))
        return times(constant(raw.leading_coefficient()), *factors)

    def signs(self, poly: Poly) -> Signed:
        self.steps[0] = ALGEBRA_STEPS
        return self._search(poly, self.steps)

    def _search(self, poly: Poly, steps: list[int]) -> Signed:
        home, known = self.home(poly.free), self.stated(poly)
        if len(known.signs) == 1 or poly in home.searched or steps[0] <= 0:
            return known
        home.searched.add(poly)
        home.steps, steps[0] = steps, steps[0] - 1
        for found in home._arguments(poly):
            if not self.stated(poly).signs <= found.signs:
                home.narrow(poly, found.signs, concluded(poly, found))
                if len(self.stated(poly).signs) == 1:
                    break
        return self.stated(poly)

    def reduced(self, raw: fmpq_mpoly) -> tuple[fmpq_mpoly, list[Signed]]:
        """The polynomial without its newest atoms, where equations give them, and the multiples of 0 taken from it."""
        taken = []
        for zero in reversed([zero for level in self.levels() for zero in level.zeros]):
            if raw.is_constant() or zero.atom_set.isdisjoint(self.ring.poly(raw).atoms):
                continue
            quotient, rest = divmod(raw, zero.raw)
            if not rest.is_zero():
                inner_first = sorted(zero.atoms, key=lambda atom: len(self.home(atom.free).levels()))[::-1]
                roots = [atom for atom in inner_first if atom.op == "root"]  # nothing is written through a root
                quotient, rest = self.ring.divided(raw, zero, roots[:1] or inner_first)
            if not quotient.is_zero():
                raw = rest
                taken.append(times(self.unsigned(quotient), self.stated(zero)))
        return raw, taken

    def unsigned(self, raw: fmpq_mpoly) -> Signed:
        return Signed(ANY, lambda: self.ring.term(raw))

    def _arguments(self, poly: Poly) -> Iterator[Signed]:
        """Ways to write the polynomial that may show its sign."""
        rest, taken = self.reduced(poly.raw)
        if taken:
            yield plus(self.product_signs(rest), *taken)
        if poly.linear:
            yield from filter(None, (self._from_end(poly, side) for side in (-1, 1)))
        else:
            yield self._termwise(poly)
            yield from filter(None, [self._by_its_constant(poly)])
        for other in [literal.poly for level in self.levels() for literal in (*level.literals, *level.labels)]:
            if other is not poly and len(other.atoms) > 1 and other.atom_set <= poly.atom_set:
                yield from self._by_division(poly, other)
            elif other is not poly and poly.linear and other.linear and len(other.atoms) > 1:
                yield from self._by_chaining(poly, other)
        if not poly.linear:
            yield from filter(None, [self._by_coefficients(poly)])
            for atom in [atom for atom, degree in poly.degrees.items() if degree == 1][:3]:
                yield from self._at_ends(poly, atom)

    def _from_end(self, poly: Poly, side: int) -> Signed | None:
        """A linear polynomial as its least or greatest value, plus each atom's distance from its end."""
        extreme, parts = fmpq(0), []
        for coefficient, powers in poly.monomials:
            if not powers:
                extreme += coefficient
            elif end := self.bound(powers[0][0], side if coefficient > 0 else -side):
                extreme += coefficient * end[0]
                parts.append(times(constant(coefficient), self.stated(end[1])))
            else:
                return None
        return plus(constant(extreme), *parts)

    def _termwise(self, poly: Poly) -> Signed:
        atoms = {atom: self._search(self._alone(atom), [1]) for atom in poly.atoms}
        signs = ZERO
        for coefficient, powers in poly.monomials:
            own = [facts.raised(atoms[atom].signs, power) for atom, power in powers]
            if (signs := facts.plus(signs, reduce(facts.times, own, facts.sign_of(coefficient)))) == ANY:
                break
        return Signed(signs, lambda: poly.term, tuple(proof for atom in atoms.values() for proof in atom.premises))

    def _by_its_constant(self, poly: Poly) -> Signed | None:
        """Where the atoms are small and not negative, the constant may outweigh every term of the other sign."""
        left, last_powers = poly.monomials[-1]
        if last_powers or any(-1 in self.stated(self._alone(atom)).signs for atom in poly.atoms):
            return None
        way, parts = 1 if left > 0 else -1, []
        for coefficient, powers in poly.monomials[:-1]:
            atoms = [atom for atom, power in powers for _ in range(power)]
            factors = [self.stated(self._alone(atom)) for atom in atoms]
            if coefficient * way > 0:
                parts.append(times(constant(coefficient), *factors))
                continue
            # c a b = c A B + c (a − A) b + c A (b − B), where A and B are the upper ends.
            for place, atom in enumerate(atoms):
                if (end := self.bound(atom, 1)) is None:
                    return None
                parts.append(times(constant(coefficient), self.stated(end[1]), *factors[place + 1 :]))
                coefficient *= end[0]
            left += coefficient
            if left * way < 0:
                return None
        return plus(constant(left), *parts)

    def _alone(self, atom: Term) -> Poly:
        return self.ring.poly(self.ring.variable(atom))

    def _by_coefficients(self, poly: Poly) -> Signed | None:
        """By its terms in the other atoms, with the variables in their coefficients: a (x − y)² + b z²."""
        groups: dict[Powers, fmpq_mpoly] = {}
        for coefficient, powers in poly.monomials:
            others = tuple(pair for pair in powers if pair[0].op not in VARIABLES)
            part = self.ring.monomial(tuple(pair for pair in powers if pair[0].op in VARIABLES)) * coefficient
            groups[others] = groups[others] + part if others in groups else part
        if not 1 < len(groups) < len(poly.monomials):
            return None
        parts: list[Signed] = []
        for others, part in groups.items():
            parts.append(times(self.product_signs(self.ring.monomial(others)), self.product_signs(part)))
            if plus(*parts).signs >= MIXED:
                return None
        return plus(*parts)

    def _by_division(self, poly: Poly, other: Poly) -> Iterator[Signed]:
        """poly = quotient × other + rest, where the sign of `other` is known."""
        quotient, rest = divmod(poly.raw, other.raw)
        if not quotient.is_zero() and len(rest) < len(poly.raw):
            first = times(self.product_signs(quotient), self.stated(other))
            if not first.signs >= MIXED:
                yield plus(first, self.product_signs(rest))

    def _by_chaining(self, poly: Poly, other: Poly) -> Iterator[Signed]:
        """x − z = (x − y) + (y − z), where the sign of each bracket is known."""
        shared = [slot for slot in other.slots if slot in poly.slots]
        if len(shared) == 1:
            ratio = (poly.raw.derivative(shared[0]) / other.raw.derivative(shared[0])).leading_coefficient()
            rest = poly.raw - other.raw * ratio
            if not rest.is_constant() and (known := self.stated(self.ring.poly(rest))).signs != ANY:
                yield plus(
                    times(constant(ratio), self.stated(other)), times(constant(rest.leading_coefficient()), known)
                )

    def _at_ends(self, poly: Poly, atom: Term) -> Iterator[Signed]:
        """A polynomial of degree 1 in an atom lies between its values at the ends of the atom's range."""
        slot, ends = self.ring.slots[atom], [end for side in (-1, 1) if (end := self.bound(atom, side))]
        if not ends or (first := self.product_signs(poly.raw.subs({slot: ends[0][0]}))).signs >= MIXED:
            return
        (start, from_start), (stop, from_stop) = ends[0], ends[-1]
        if start == stop:
            yield plus(first, times(self.product_signs(poly.raw.derivative(slot)), self.stated(from_start)))
            return
        second = self.product_signs(poly.raw.subs({slot: stop}))
        yield plus(
            times(first, self.stated(from_stop), constant(1 / (start - stop))),
            times(second, self.stated(from_start), constant(1 / (stop - start))),
        )


def concluded(poly: Poly, found: Signed) -> Proof:
    return algebra(lambda: has_sign(poly.term, found.signs), found.expression, found.premises)


def supposing(poly: Poly, signs: Signs) -> Signed:
    return Signed(signs, lambda: poly.term, (assumed(has_sign(poly.term, signs)),))
