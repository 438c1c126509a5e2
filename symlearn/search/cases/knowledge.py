"""Finds the sign of a polynomial by algebra alone, from the signs that are known.

It looks for a way to write the polynomial in which the rule of signs settles it: that a sum of positive terms is
positive, and so on. That expression is the proof, which the kernel checks by multiplying out. The ways are tried in
this order, and most of them search in turn for the signs of their parts:

    way                 given            the polynomial           is written as
    `reduced`           x = y            x y                      y² + y (x − y)
    `_from_end`         x ≤ 1, y ≤ 1     3 − x − y                1 − (x − 1) − (y − 1)
    `_termwise`         x > 0            x + y²                   x + y²
    `_by_its_constant`  x, y in [0, 1]   2 − x y                  1 − (x − 1) y − (y − 1)
    `_by_division`      x ≥ y, z ≥ 0     x z − y z + 1            z (x − y) + 1
    `_by_a_total`       a + b ≤ 1        1 − a x − b y            (1 − a − b) + (a (1 − x) + b (1 − y))
    `_by_chaining`      x ≥ y, y > z     x − z                    (x − y) + (y − z)
    `_by_coefficients`  σᵢ > 0           σᵢ x² − 2 σᵢ x + σᵢ + 1  σᵢ (x − 1)² + 1
    `_at_ends`          x in [0, 1]      x y² − x + 1             (1 − x) + y² x

An *end* of an atom is a number that bounds it, and the atom less that number is the bound's `gap`. A polynomial's
*home* is the innermost level whose member it mentions, or the outermost if it mentions none; see `sign_table`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import ZERO
from symlearn.kernel import facts
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import ANY, Term
from symlearn.search.cases.findings import ABOVE, BELOW, SIDES, Side
from symlearn.search.cases.polynomials import Poly, Powers
from symlearn.search.cases.sign_table import SignTable
from symlearn.search.cases.signs import MIXED, Literal, Signed, concluded, constant, plus, raised, times

ALGEBRA_STEPS = 30  # how many polynomials the search for one sign may look into
MAX_SPREAD_ATOMS = 16  # a longer linear fact seldom bounds any one of its atoms
MAX_ATOMS_AT_ENDS = 3  # each doubles the polynomials to be signed
VARIABLES = ("variable", "named")  # the kinds of atom that `_by_coefficients` keeps within the coefficients


@dataclass(slots=True)
class Steps:
    """How many more polynomials a search may look into. It hands the count to the searches that it starts.

    With no step left, a search gives just the signs that the table states. So the count can only lose a proof.
    """

    left: int


def _worth_putting_at_ends(poly: Poly) -> list[Term]:
    """A few atoms of the first degree. Among very many atoms, one that few terms hold would leave as hard a problem."""
    atoms = [atom for atom, degree in poly.degrees.items() if degree == 1]
    if len(poly.atoms) > MAX_SPREAD_ATOMS:
        atoms = [atom for atom in atoms if poly.occurrences[poly.ring.slots[atom]] * MAX_SPREAD_ATOMS > len(poly.raw)]
    return atoms[:MAX_ATOMS_AT_ENDS]


class Knowledge(SignTable):
    """A table of signs that works out the signs that it was not told."""

    # The search for a sign

    def factors_of(self, ratio: Ratio) -> list[tuple[Poly, int]]:
        """The factors of a ratio, with negative powers for those below the bar. Seeks the sign of each."""
        below = [(poly, -power) for poly, power in self.ring.factors(ratio.bottom)]
        factors = [*self.ring.factors(ratio.top), *below]
        for poly, _ in factors:
            self.signs(poly)
        return factors

    def ratio_signs(self, ratio: Ratio) -> Signed:
        """The signs of a rational function, from those of its factors."""
        factors = [raised(self.stated(poly), power) for poly, power in self.factors_of(ratio)]
        return times(constant(ratio.top.leading_coefficient() / ratio.bottom.leading_coefficient()), *factors)

    def _product_signs(self, raw: fmpq_mpoly, steps: Steps) -> Signed:
        """The signs of a polynomial from those of its factors, each of which is searched."""
        factors = (raised(self._search(poly, steps), power) for poly, power in self.ring.factors(raw))
        return times(constant(raw.leading_coefficient()), *factors)

    def signs(self, poly: Poly) -> Signed:
        """The signs that a polynomial may have, after a new search."""
        return self._search(poly, Steps(ALGEBRA_STEPS))

    def _search(self, poly: Poly, steps: Steps) -> Signed:
        """Narrows the polynomial's signs by each way to write it, until one sign is left."""
        home, known = self.home(poly.free), self.stated(poly)
        is_settled = len(known.signs) == 1
        if is_settled or poly in home.searched or steps.left <= 0:
            return known
        home.searched.add(poly)
        steps.left -= 1
        for found in home._rewritings(poly, steps):
            if not self.stated(poly).signs <= found.signs:
                home.narrow(poly, found.signs, concluded(poly, found))
                if len(self.stated(poly).signs) == 1:
                    break
        return self.stated(poly)

    # Equations

    def reduced(self, raw: fmpq_mpoly) -> tuple[fmpq_mpoly, list[Signed]]:
        """Simplifies a polynomial by the known equations, the latest first.

        Gives what is left, and the multiples of those equations that were taken from it. They add up to `raw`.
        """
        multiples: list[Signed] = []
        atoms = None  # those of `raw`, once they are needed
        for zero in reversed([zero for level in self.levels() for zero in level.zeros]):
            if raw.is_constant():
                break
            atoms = atoms or self.ring.poly(raw).atom_set
            if zero.atom_set.isdisjoint(atoms):
                continue
            quotient, rest = divmod(raw, zero.raw)
            if not rest.is_zero():  # it is no multiple of the equation, so that is used to remove an atom
                quotient, rest = self.ring.divided(raw, zero, self._atoms_to_remove(zero))
            if not quotient.is_zero():
                raw, atoms = rest, None
                multiples.append(times(self.unsigned(quotient), self.stated(zero)))
        return raw, multiples

    def _atoms_to_remove(self, zero: Poly) -> list[Term]:
        """The atoms that an equation may be solved for: those of inner loops first, and among them the newest.

        Solving r² = x for x, where r is √x, would put a root into polynomials that had none. So an equation that has
        a root is used only to remove that root.
        """
        by_depth = zero.atoms
        if self.outer is not None:
            by_depth = sorted(zero.atoms, key=lambda atom: len(self.home(atom.free).levels()))
        inner_first = by_depth[::-1]
        roots = [atom for atom in inner_first if atom.op == "root"]
        return roots[:1] or inner_first

    def unsigned(self, raw: fmpq_mpoly) -> Signed:
        """A polynomial whose sign does not matter, since it is to be multiplied by 0."""
        return Signed(ANY, lambda: self.ring.term(raw))

    # Ways to write a polynomial

    def _rewritings(self, poly: Poly, steps: Steps) -> Iterator[Signed]:
        """Ways to write the polynomial that may show its sign, the cheapest first."""
        rest, multiples = self.reduced(poly.raw)
        if multiples:
            yield plus(self._product_signs(rest, steps), *multiples)

        # Through the signs and the ends of its atoms.
        if poly.linear:
            yield from filter(None, (self._from_end(poly, side) for side in SIDES))
        else:
            yield self._termwise(poly)
            if found := self._by_its_constant(poly):
                yield found

        # Through one known fact that relates several atoms.
        known = [literal.poly for level in self.levels() for literal in (*level.literals, *level.label_literals)]
        for other in known:
            if other is poly or len(other.atoms) <= 1:
                continue
            if other.atom_set <= poly.atom_set:
                yield from self._by_division(poly, other, steps)
                if other.linear and not poly.linear:
                    yield from self._by_a_total(poly, other, steps)
            elif poly.linear and other.linear and len(other.atoms) <= len(poly.atoms) + MAX_SPREAD_ATOMS:
                yield from self._by_chaining(poly, other)

        # Through polynomials in fewer atoms, each of which takes a search.
        if not poly.linear:
            if found := self._by_coefficients(poly, steps):
                yield found
            for atom in _worth_putting_at_ends(poly):
                yield from self._at_ends(poly, atom, steps)

    def _from_end(self, poly: Poly, side: Side) -> Signed | None:
        """A linear polynomial as its least or greatest value, plus each atom's distance from its end."""
        opposite = BELOW if side is ABOVE else ABOVE
        extreme, parts = fmpq(0), []
        for coefficient, powers in poly.monomials:
            if not powers:
                extreme += coefficient
                continue
            [(atom, _)] = powers
            bound = self.bound(atom, side if coefficient > 0 else opposite)
            if bound is None:
                return None
            extreme += coefficient * bound.end
            parts.append(times(constant(coefficient), self.stated(bound.gap)))
        return plus(constant(extreme), *parts)

    def _atom_signs(self, atom: Term) -> Signed:
        """The signs of an atom, by a search of one step. That leaves no step for any search within it."""
        return self._search(self.ring.atom_poly(atom), Steps(1))

    def _termwise(self, poly: Poly) -> Signed:
        """The rule of signs on the monomials: x + y² is positive if x is."""
        atoms = {atom: self._atom_signs(atom) for atom in poly.atoms}
        signs = ZERO
        for coefficient, powers in poly.monomials:
            own = [facts.raised(atoms[atom].signs, power) for atom, power in powers]
            signs = facts.plus(signs, reduce(facts.times, own, facts.sign_of(coefficient)))
            if signs == ANY:
                break
        return Signed(signs, lambda: poly.term, tuple(proof for atom in atoms.values() for proof in atom.premises))

    def _by_its_constant(self, poly: Poly) -> Signed | None:
        """Where the atoms are small and not negative, the constant may outweigh every term of the other sign.

        Each such term is put at its extreme, and `margin` is what then remains of the constant.
        """
        *varying, (margin, last_powers) = poly.monomials  # the constant comes last, if there is one
        if last_powers or any(-1 in self.stated(self.ring.atom_poly(atom)).signs for atom in poly.atoms):
            return None
        sign = 1 if margin > 0 else -1
        parts = []
        for coefficient, powers in varying:
            atoms = [atom for atom, power in powers for _ in range(power)]
            factors = [self.stated(self.ring.atom_poly(atom)) for atom in atoms]
            if coefficient * sign > 0:  # it is on the constant's side
                parts.append(times(constant(coefficient), *factors))
                continue
            # c a b = c A B + c (a − A) b + c A (b − B), where A and B are the upper ends.
            for place, atom in enumerate(atoms):
                bound = self.bound(atom, ABOVE)
                if bound is None:
                    return None
                parts.append(times(constant(coefficient), self.stated(bound.gap), *factors[place + 1 :]))
                coefficient *= bound.end
            margin += coefficient  # which by now is c A B
            if margin * sign < 0:
                return None
        return plus(constant(margin), *parts)

    def _by_coefficients(self, poly: Poly, steps: Steps) -> Signed | None:
        """Collects the terms in the atoms that are not variables, such as σᵢ, and factors each one's coefficient."""
        groups: dict[Powers, fmpq_mpoly] = {}  # for each monomial in those atoms, a polynomial in the variables
        for coefficient, powers in poly.monomials:
            others = tuple(pair for pair in powers if pair[0].op not in VARIABLES)
            part = self.ring.monomial(tuple(pair for pair in powers if pair[0].op in VARIABLES)) * coefficient
            groups[others] = groups[others] + part if others in groups else part
        if not 1 < len(groups) < len(poly.monomials):  # it is just the polynomial, or just its monomials
            return None
        parts: list[Signed] = []
        for others, part in groups.items():
            parts.append(
                times(self._product_signs(self.ring.monomial(others), steps), self._product_signs(part, steps))
            )
            if plus(*parts).signs >= MIXED:
                return None
        return plus(*parts)

    def _by_division(self, poly: Poly, other: Poly, steps: Steps) -> Iterator[Signed]:
        """poly = quotient × other + rest, where the sign of `other` is known."""
        quotient, rest = divmod(poly.raw, other.raw)
        if not quotient.is_zero() and len(rest) < len(poly.raw):
            first = times(self._product_signs(quotient, steps), self.stated(other))
            if not first.signs >= MIXED:
                yield plus(first, self._product_signs(rest, steps))

    def _by_a_total(self, poly: Poly, total: Poly, steps: Steps) -> Iterator[Signed]:
        """Where a linear fact bounds a total, the multiple of it that has the same constant is taken away."""
        (own, own_powers), (limit, limit_powers) = poly.monomials[-1], total.monomials[-1]
        if own_powers or limit_powers:  # the constant comes last, if there is one
            return
        first = times(constant(own / limit), self.stated(total))
        if not first.signs >= MIXED:
            yield plus(first, self._product_signs(poly.raw - total.raw * (own / limit), steps))

    def _by_chaining(self, poly: Poly, other: Poly) -> Iterator[Signed]:
        """x − z = (x − y) + (y − z), where the sign of each bracket is known."""
        shared = [slot for slot in other.slots if slot in poly.slots]
        if len(shared) != 1:
            return
        # This multiple of `other` cancels the one atom that the two have in common.
        ratio = (poly.raw.derivative(shared[0]) / other.raw.derivative(shared[0])).leading_coefficient()
        rest = poly.raw - other.raw * ratio
        if rest.is_constant():
            return
        known = self.stated(self.ring.poly(rest))
        if known.signs != ANY:
            yield plus(times(constant(ratio), self.stated(other)), times(constant(rest.leading_coefficient()), known))

    def _at_ends(self, poly: Poly, atom: Term, steps: Steps) -> Iterator[Signed]:
        """A polynomial of degree 1 in an atom lies between its values at the ends of the atom's range."""
        slot = self.ring.slots[atom]
        ends = [end for end in (self.bound(atom, BELOW), self.bound(atom, ABOVE)) if end is not None]
        if not ends:
            return
        first = self._product_signs(poly.raw.subs({slot: ends[0].end}), steps)
        if first.signs >= MIXED:
            return
        (start, from_start), (stop, from_stop) = ends[0], ends[-1]
        if start == stop:  # there is only one end, so p(t) = p(start) + slope × (t − start)
            yield plus(first, times(self._product_signs(poly.raw.derivative(slot), steps), self.stated(from_start)))
            return
        second = self._product_signs(poly.raw.subs({slot: stop}), steps)
        # p(t) = p(start) (t − stop) / (start − stop) + p(stop) (t − start) / (stop − start)
        yield plus(
            times(first, self.stated(from_stop), constant(1 / (start - stop))),
            times(second, self.stated(from_start), constant(1 / (stop - start))),
        )

    # Bounds on atoms, from linear facts

    def spread_bounds(self) -> None:
        """A linear fact bounds one atom where the others are bounded the other way: x + y ≤ 1 and y ≥ 0 give x ≤ 1."""
        for poly, signs, _ in list(self.literals):
            relates_atoms = poly.linear and 1 < len(poly.atoms) <= MAX_SPREAD_ATOMS
            if not relates_atoms or signs >= MIXED:
                continue
            sign = 1 if 1 in signs else -1
            for atom in poly.atoms:
                self._spread_to(atom, poly, sign)

    def _spread_to(self, atom: Term, poly: Poly, sign: int) -> None:
        """Bounds the atom, given that sign × poly is not negative, by putting each other atom at its end."""
        # `rest` is always the sum of `parts`, none of which is negative. It ends as a multiple of atom − number.
        rest, parts = poly.raw * sign, [times(constant(sign), self.stated(poly))]
        for coefficient, powers in poly.monomials:
            if not powers:
                continue
            [(other, _)] = powers
            if other is atom:
                continue
            bound = self.bound(other, ABOVE if coefficient * sign > 0 else BELOW)
            if bound is None:
                return
            rest -= bound.gap.raw * coefficient * sign
            parts.append(times(constant(-coefficient * sign), self.stated(bound.gap)))
        found = times(constant(1 / rest.leading_coefficient()), plus(*parts))
        gap = self.ring.poly(rest)
        is_news = not self.signs(gap).signs <= found.signs
        if is_news:
            self.note(Literal(gap, found.signs, concluded(gap, found)))
