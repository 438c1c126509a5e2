"""The identities that steps `by_algebra` rest on, written so that another solver can check them.

A solver is slow with division, so a / b = c / d is put to it as a d = c b. In a script, v0, v1, … are the parts that
are not arithmetic, and t0, t1, … name the sums and products of those.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from symlearn.kernel.facts import Facts
from symlearn.kernel.terms import Term
from symlearn.prover.reporting import smtlib


class Quotient(NamedTuple):
    """Products of named polynomials, with their powers. Nothing is multiplied out: that is left to the solver."""

    top: Counter[str]
    bottom: Counter[str]


def _whole(text: str) -> Quotient:
    return Quotient(Counter([text]), Counter())


def _product(factors: Sequence[Quotient]) -> Quotient:
    product = Quotient(Counter(), Counter())
    for factor in factors:
        product.top.update(factor.top)
        product.bottom.update(factor.bottom)
    return product


class Identities:
    """The identities of one script, each put over a common denominator."""

    def __init__(self) -> None:
        self.unknowns: dict[Term, str] = {}  # the name of each
        self.definitions: dict[str, str] = {}  # the name of each, by its text
        self.claims: dict[str, None] = {}  # a set that keeps its order

    def add(self, left: Term, right: Term, facts: Facts, equations: Mapping[Term, Term]) -> list[Term]:
        """Adds the claim that left, with the equations put in, is right. Returns the divisors taken not to be 0."""
        divisors: list[Term] = []
        first = self._side(left, equations, facts, divisors)
        second = self._side(right, {}, facts, divisors)
        (one, other), _ = self._over_common([first, second])
        if one != other:
            self.claims[f"(= {one} {other})"] = None
        return divisors

    def _side(self, whole: Term, equations: Mapping[Term, Term], facts: Facts, divisors: list[Term]) -> Quotient:
        """One side of an identity. Each divisor that it goes through is added to `divisors`."""
        done: dict[Term, Quotient] = {}

        def quotient(term: Term) -> Quotient:
            if term not in done:
                done[term] = worked_out(term)
            return done[term]

        def worked_out(term: Term) -> Quotient:
            if term.rational is not None:
                return _whole(smtlib.numeral(term))
            if term in equations:
                return quotient(equations[term])
            if term.op == "add":
                tops, bottom = self._over_common(list(map(quotient, term.args)))
                return Quotient(Counter([self._named("+", tops)]), bottom)
            if term.op == "mul":
                return _product(list(map(quotient, term.args)))
            if term.op == "power":
                return _product([quotient(term.args[0])] * term.value)
            if term.op == "inverse" and 0 not in facts.possible_signs(term.args[0]):
                divisors.append(term.args[0])
                top, bottom = quotient(term.args[0])
                return Quotient(bottom, top)
            return _whole(self.unknowns.setdefault(term, f"v{len(self.unknowns)}"))

        return quotient(whole)

    def _over_common(self, parts: Sequence[Quotient]) -> tuple[list[str], Counter[str]]:
        """The numerators of some quotients over their common denominator, and that denominator."""
        common: Counter[str] = Counter()
        for part in parts:
            common |= part.bottom  # keeps the higher power of each factor
        numerators = []
        for top, bottom in parts:
            widened = top + (common - bottom)  # times the factors that its own denominator lacks
            numerators.append(self._named("*", list(widened.elements())))
        return numerators, common

    def _named(self, operator: str, parts: Sequence[str]) -> str:
        """A short name for a sum or product, so that a script writes it out only once."""
        text = smtlib.applied(operator, parts, smtlib.ONE)
        return self.definitions.setdefault(text, f"t{len(self.definitions)}") if len(parts) > 1 else text

    def script(self) -> str:
        lines = [f"(declare-const {name} Real) ; {smtlib.meaning(term)}" for term, name in self.unknowns.items()]
        lines += [f"(define-fun {name} () Real {text})" for text, name in self.definitions.items()]
        return smtlib.denial("Each term is identically what the kernel took it to be.", lines, self.claims)
