"""The value of a term in one case: a rational function of atoms, with the equations that led to it."""

from __future__ import annotations

from collections.abc import Sequence

from symlearn.kernel import theorems
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.terms import Signs, Term, has_sign
from symlearn.kernel.theorems import Theorem
from symlearn.search.cases.signs import Signed
from symlearn.search.proofs import NOTHING, Proof, checked, hypotheses_of


class Value:
    """A term's rational function, with the values of its parts.

    If the term was rewritten, it has one part, and `equation` proves the two equal. If it is an inverse,
    `divisor` proves that its argument is not 0.
    """

    __slots__ = ("divisor", "equation", "hypotheses", "parts", "ratio")

    def __init__(
        self, ratio: Ratio, parts: Sequence[Value] = (), equation: Proof | None = None, divisor: Proof | None = None
    ) -> None:
        self.ratio, self.parts, self.equation, self.divisor = ratio, parts, equation, divisor
        own = equation or divisor
        self.hypotheses = own.hypotheses if own else NOTHING
        for part in parts:
            if not part.hypotheses <= self.hypotheses:
                self.hypotheses = self.hypotheses | part.hypotheses

    def shows(self, term: Term, signs: Signs, signed: Signed) -> Proof:
        """Proves that `term`, whose value this is, has one of the signs.

        `signed` is another way to write the value, such as a product of factors, in which those signs are evident.
        """

        def make() -> Theorem:
            parts = self._all_parts()
            equations = checked(part.equation for part in parts if part.equation)
            premises = checked([*signed.premises, *(part.divisor for part in parts if part.divisor)])
            return theorems.by_algebra(has_sign(term, signs), signed.expression(), premises, equations)

        return Proof(self.hypotheses | hypotheses_of(signed.premises), make)

    def _all_parts(self) -> list[Value]:
        found, seen = [self], {self}
        for value in found:
            new = [part for part in value.parts if part not in seen]
            seen.update(new)
            found += new
        return found
