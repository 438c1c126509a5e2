"""The record of what is known about the signs of polynomials, in one case.

Each polynomial has a set of the signs that it may still have, which starts as {−1, 0, 1} and only shrinks:

    after the fact    x − 1 has the signs
    x ≤ 1             {−1, 0}
    x ≠ 1             {−1}
    x ≥ 1             none, so `Impossible` is raised

Polynomials are monic, so 2 − 2 x ≥ 0 is a fact about x − 1 too. A linear fact about a single atom, as these are, is
also kept as a bound on that atom. The table works nothing out: `knowledge` does that.

Inside loops there is a table for each *level*: one for what is outside all loops, and one for each generic member.
The *home* of a polynomial is the innermost level whose member it mentions, and its signs are kept there. In
Σₖ Σₘ a xₖ yₘ, the home of a is the outermost level, that of a xₖ is k's, and that of xₖ − yₘ is m's.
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
    """A number that bounds an atom from one side."""

    end: fmpq
    gap: Poly  # atom − end, whose sign is in the table


class SignTable:
    """The facts of one level.

    `element` is its generic member, and `outer` is the next level out. At the outermost level, both are None.
    """

    def __init__(self, ring: Ring, outer: Self | None = None, element: Term | None = None) -> None:
        self.ring, self.outer, self.element = ring, outer, element

        # What it was told.
        self.assumed: set[Term] = set()  # the formulas that a proof may have as hypotheses here
        self.literals: list[Literal] = []  # assumed or learnt, in order. These are what the solver is given
        self.label_literals: list[Literal] = []  # that actions lie in 1 to n and differ, which few proofs need

        # The same, and all that was derived from it, in forms that can be looked up.
        self.table: dict[Poly, Signed] = {}
        self.bounds: dict[tuple[Term, Side], AtomBound] = {}  # the tightest for each atom and side
        self.zeros: list[Poly] = []  # the polynomials that are known to be 0

        self.searched: set[Poly] = set()  # those whose sign has been sought since the last new fact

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
        """The tightest bound that is recorded for the atom, with no search."""
        return self.home(atom.free).bounds.get((atom, side))

    def note(self, literal: Literal) -> None:
        """Records a fact among the literals, unless it is known. Raises `Impossible` where it contradicts one."""
        home = self.home(literal.poly.free)
        if home is not self and not home.has_assumed(literal.proof):
            # Its proof assumes something of this level's member, so it must not outlive the loop in an outer table.
            self.literals.append(literal)
        elif home.narrow(*literal):
            home.literals.append(literal)
            for level in self.levels():  # a search that failed may succeed with the new fact
                level.searched = set()

    def narrow(self, poly: Poly, signs: Signs, proof: Proof) -> bool:
        """Rules out the polynomial's other signs, and tells whether that was news. This must be its home.

        Unlike `note`, it adds no literal, so it suits a sign that follows from the literals.
        """
        before = self.stated(poly)
        if before.signs <= signs:
            return False
        if before.signs.isdisjoint(signs):
            raise contradiction(*before.premises, proof)
        if not signs <= before.signs:  # each says something that the other does not, as x ≤ 1 and x ≠ 1 do
            signs &= before.signs
            proof = logic(lambda: has_sign(poly.term, signs), *before.premises, proof)
        self.table[poly] = Signed(signs, lambda: poly.term, (proof,))
        if signs == ZERO:
            self.zeros.append(poly)
        if poly.linear and len(poly.atoms) == 1:
            self._note_bound(poly, signs)
        return True

    def _note_bound(self, poly: Poly, signs: Signs) -> None:
        """The polynomial is atom − end. If it cannot be positive, `end` is an upper bound, and likewise below."""
        (atom,) = poly.atoms
        end = (self.ring.variable(atom) - poly.raw).leading_coefficient()
        for side in SIDES:
            if side in signs:  # as a number, a side is the sign that its bound rules out
                continue
            known = self.bounds.get((atom, side))
            is_tighter = known is None or (known.end - end) * side > 0
            if is_tighter:
                self.bounds[atom, side] = AtomBound(end, poly)
