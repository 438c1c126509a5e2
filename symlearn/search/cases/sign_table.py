"""The record of what is known about the signs of polynomials, in one case.

A fact about a single atom, such as x − 1 ≤ 0, is also kept as a bound on that atom.
"""

from __future__ import annotations

import copy
from typing import NamedTuple, Self

from flint import fmpq

from symlearn.core.deciding import ZERO
from symlearn.kernel.terms import ANY, Signs, Term, has_sign
from symlearn.search.cases.findings import SIDES, Side
from symlearn.search.cases.polynomials import Poly, Ring
from symlearn.search.cases.signs import Literal, Signed
from symlearn.search.proofs import Proof, contradiction, logic


class AtomBound(NamedTuple):
    end: fmpq
    gap: Poly  # atom − end, whose sign is in the table


class SignTable:
    """The facts about the variable of one loop or, where `element` is None, about everything else.

    A fact is kept, and a sign is sought, at the innermost loop whose variable it mentions.
    """

    def __init__(self, ring: Ring, outer: Self | None = None, element: Term | None = None) -> None:
        self.ring, self.outer, self.element = ring, outer, element
        self.assumed: set[Term] = set()
        self.literals: list[Literal] = []  # what was assumed or learnt
        self.labels: list[Literal] = []  # that actions lie in 1 to n and differ, which few proofs need
        self.table: dict[Poly, Signed] = {}  # that, and what was derived
        self.bounds: dict[tuple[Term, Side], AtomBound] = {}
        self.zeros: list[Poly] = []  # those that are known to be 0
        self.searched: set[Poly] = set()  # those whose sign has been sought since the last new fact
        self.steps = [0]  # how many more signs may be sought; in a list, so that the levels can share the count

    def copy(self) -> Self:
        """A twin with lists and tables of its own, which can learn more and leave this one as it is."""
        twin = copy.copy(self)
        vars(twin).update({key: value.copy() for key, value in vars(self).items() if type(value) in (list, dict, set)})
        return twin

    def home(self, free: frozenset[Term]) -> Self:
        """The level at which a term with these variables belongs: the innermost whose variable is among them."""
        while self.outer is not None and self.element not in free:
            self = self.outer
        return self

    def levels(self) -> list[Self]:
        """This level and those of the loops around it, the outermost first."""
        return [self] if self.outer is None else [*self.outer.levels(), self]

    def has_assumed(self, proof: Proof) -> bool:
        """Whether a proof is valid here: each of its hypotheses is assumed at some level."""
        return not proof.hypotheses.difference(*(level.assumed for level in self.levels()))

    def stated(self, poly: Poly) -> Signed:
        """The signs that the table allows the polynomial, with no search."""
        home = self if self.outer is None else self.home(poly.free)
        return home.table.get(poly) or Signed(ANY, lambda: poly.term)

    def bound(self, atom: Term, side: Side) -> AtomBound | None:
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
        """Rules out the polynomial's other signs, and tells whether that was news."""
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
        for side in SIDES:
            known = self.bounds.get((atom, side))
            if side not in signs and (known is None or (known.end - end) * side > 0):
                self.bounds[atom, side] = AtomBound(end, poly)
