"""The rule of signs, on expressions that carry their proofs.

`times(a, b)` of a positive a and a negative b is negative, and keeps the reasons for both. The expression is
written out only if the kernel comes to check it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flint import fmpq

from symlearn.kernel import facts
from symlearn.kernel.terms import Signs, Term, has_sign, number
from symlearn.search.cases.polynomials import Poly
from symlearn.search.proofs import Proof, algebra, assumed

MIXED = frozenset({-1, 1})  # `signs >= MIXED` says that a term may be on either side of 0
NOT_ZERO = MIXED  # the same set, as the condition that a term is not 0
NOT_POSITIVE = frozenset({-1, 0})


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
    """The signs of −t, given those of t."""
    return frozenset(-sign for sign in signs)


class Literal(NamedTuple):
    """The fact that a polynomial has one of some signs."""

    poly: Poly
    signs: Signs
    proof: Proof

    @property
    def formula(self) -> Term:
        return has_sign(self.poly.term, self.signs)


def concluded(poly: Poly, found: Signed) -> Proof:
    """The proof that a polynomial has the signs of an expression that is equal to it."""
    return algebra(lambda: has_sign(poly.term, found.signs), found.expression, found.premises)


def supposing(poly: Poly, signs: Signs) -> Signed:
    """The polynomial with these signs, as a hypothesis that the caller must discharge."""
    return Signed(signs, lambda: poly.term, (assumed(has_sign(poly.term, signs)),))
