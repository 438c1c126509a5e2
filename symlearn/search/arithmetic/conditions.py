"""Conditions on the signs of polynomials, each with its proof, and the elementary steps between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import NEGATIVE, POSITIVE
from symlearn.kernel.facts import sign_of, times
from symlearn.kernel.terms import ANY, FALSE, ZERO, Signs, Term, has_sign, negation, number
from symlearn.search.cases.polynomials import Ring
from symlearn.search.cases.signs import NOT_POSITIVE, NOT_ZERO
from symlearn.search.proofs import Goal, Impossible, Proof, algebra, assumed, by_cases, contradiction, logic

Exponents = tuple[int, ...]  # of a monomial: the power of the unknown in each slot


class NoProof(Exception):
    """A method does not apply, or some case of it stays open."""


class Exhausted(Exception):
    """The work allowed is used up."""


def coefficients(poly: fmpq_mpoly) -> dict[Exponents, fmpq]:
    return {tuple(map(int, powers)): value for powers, value in zip(poly.monoms(), poly.coeffs(), strict=True)}


@dataclass(frozen=True, eq=False)
class Condition:
    """That a polynomial is > 0, ≥ 0, = 0 or ≠ 0. The proof is of `has_sign(term, signs)`, for a term equal to it."""

    poly: fmpq_mpoly
    signs: Signs
    term: Term
    proof: Proof

    @cached_property
    def coefficients(self) -> dict[Exponents, fmpq]:
        return coefficients(self.poly)

    @cached_property
    def degrees(self) -> dict[int, int]:
        """The degree of each unknown that occurs, by its slot in the ring."""
        return {slot: int(degree) for slot, degree in enumerate(self.poly.degrees()) if degree > 0}

    @cached_property
    def linear(self) -> bool:
        return bool(self.poly.total_degree() <= 1)

    @cached_property
    def key(self) -> str:
        """A text that is the same for all multiples of one polynomial."""
        return str(self.poly / self.poly.leading_coefficient())

    @property
    def strict(self) -> bool:
        return self.signs == POSITIVE

    def slope(self, slot: int) -> fmpq | None:
        """The coefficient of an unknown, if the polynomial is a number times that unknown plus terms without it."""
        derivative = self.poly.derivative(slot)
        return derivative.leading_coefficient() if derivative.is_constant() and not derivative.is_zero() else None


def oriented(poly: fmpq_mpoly, signs: Signs, term: Term, proof: Proof) -> Condition:
    """The condition, with < and ≤ turned into > and ≥ by negating the polynomial."""
    if signs not in (NEGATIVE, NOT_POSITIVE):
        return Condition(poly, signs, term, proof)
    opposite = times(signs, NEGATIVE)
    return Condition(-poly, opposite, -term, algebra(has_sign(-term, opposite), -term, [proof]))


def absurd(expression: Goal, premises: Iterable[Condition]) -> Proof:
    """FALSE, since the expression is identically 0, though by the signs of its parts it is not 0."""
    return logic(FALSE, algebra(has_sign(ZERO, NOT_ZERO), expression, [premise.proof for premise in premises]))


def connected(conditions: Sequence[Condition], slots: Iterable[int]) -> list[Condition]:
    """The conditions that a chain of shared unknowns ties to the given slots."""
    reached, size = set(slots), -1
    while size < len(reached):
        size = len(reached)
        for condition in conditions:
            if not reached.isdisjoint(condition.degrees):
                reached.update(condition.degrees)
    return [condition for condition in conditions if not reached.isdisjoint(condition.degrees)]


def refuted_constant(condition: Condition) -> Proof | None:
    """FALSE, if the condition is on a constant that does not meet it."""
    value = condition.poly.leading_coefficient()
    if condition.degrees or not sign_of(value).isdisjoint(condition.signs):
        return None
    return logic(FALSE, condition.proof, algebra(has_sign(condition.term, sign_of(value)), number(value), []))


def merged(conditions: Iterable[Condition]) -> list[Condition]:
    """One condition for each polynomial, and none on a constant. Raises `Impossible` if two of them clash."""
    found: dict[str, Condition] = {}
    for condition in conditions:
        if not condition.degrees:
            if proof := refuted_constant(condition):
                raise Impossible(proof)
        elif condition.signs != ANY:
            earlier = found.get(condition.key)
            found[condition.key] = condition if earlier is None else _together(earlier, condition)
    return list(found.values())


def _together(first: Condition, second: Condition) -> Condition:
    """One condition from two on multiples of one polynomial."""
    ratio = first.poly.leading_coefficient() / second.poly.leading_coefficient()
    signs = times(second.signs, sign_of(ratio))
    if first.signs <= signs:
        return first
    if signs <= first.signs:
        return second
    restated = algebra(has_sign(first.term, signs), number(ratio) * second.term, [second.proof])
    common = first.signs & signs
    if not common:
        raise contradiction(first.proof, restated)
    return oriented(first.poly, common, first.term, logic(has_sign(first.term, common), first.proof, restated))


def _size_of_power(poly: fmpq_mpoly, power: int) -> int:
    """A bound on the work: FLINT cannot be interrupted, so it is paid for in advance."""
    return comb(len(poly) + power, min(len(poly), power)) if len(poly) > 1 else power


class Workspace:
    """The ring of one question, and the work that may still be spent on it, in operations on coefficients."""

    def __init__(self, atoms: Sequence[Term], work: int) -> None:
        self.ring, self.work = Ring(max(len(atoms), 1)), work
        self.polys = {atom: self.ring.variable(atom) for atom in atoms}
        self.unknowns = self.ring.context.gens()

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise Exhausted

    def attempt(self, method: Callable[[], Proof], work: int) -> Proof | None:
        """The method's proof, if it finds one within that much of the work that is left."""
        reserve = max(self.work - work, 0)
        self.work -= reserve
        try:
            return method()
        except (NoProof, Exhausted):
            return None
        finally:
            self.work = max(self.work, 0) + reserve

    def poly(self, term: Term) -> fmpq_mpoly:
        """Multiplies a term out, and pays for that."""
        if term.rational is not None:
            return self.ring.one * term.rational
        if term not in self.polys:
            parts = [self.poly(arg) for arg in term.args]
            if term.op == "add":
                self.polys[term] = sum(parts[1:], parts[0])
            elif term.op == "mul":
                self.spend(prod(map(len, parts)))
                self.polys[term] = prod(parts[1:], start=parts[0])
            else:
                self.spend(_size_of_power(parts[0], term.value))
                self.polys[term] = parts[0] ** term.value
        return self.polys[term]

    def replaced(self, poly: fmpq_mpoly, slot: int, value: fmpq_mpoly) -> fmpq_mpoly:
        """The polynomial with a value put for one unknown."""
        self.spend(10 + len(poly) * _size_of_power(value, max(int(poly.degrees()[slot]), 0)) // 8)
        values = list(self.unknowns)
        values[slot] = value
        return poly.compose(*values)

    def on_surface(self, poly: fmpq_mpoly, surface: fmpq_mpoly, slot: int) -> fmpq_mpoly:
        """The polynomial where `surface` is 0, without an unknown in which the surface has a constant slope."""
        return self.replaced(poly, slot, self.unknowns[slot] - surface / surface.derivative(slot))

    def term(self, poly: fmpq_mpoly) -> Term:
        self.spend(40 * len(poly))
        return self.ring.term(poly)

    def stated(self, formula: Term, proof: Proof) -> Condition:
        """A comparison as a condition."""
        return oriented(self.poly(formula.args[0]), formula.value, formula.args[0], proof)

    def derived(self, poly: fmpq_mpoly, signs: Signs, expression: Goal, premises: Iterable[Condition]) -> Condition:
        """A new condition, on a polynomial equal to the expression, whose sign follows from the premises."""
        term = self.term(poly)
        return oriented(poly, signs, term, algebra(has_sign(term, signs), expression, [p.proof for p in premises]))

    def split(self, poly: fmpq_mpoly, signs: Signs, refute: Callable[[Condition], Proof]) -> Proof:
        """FALSE, both where the polynomial has one of these signs and where it has not."""
        formula = has_sign(self.term(poly), signs)

        def case(assumption: Term) -> Proof:
            return refute(oriented(poly, assumption.value, formula.args[0], assumed(assumption)))

        return by_cases(FALSE, formula, case(formula), lambda: case(negation(formula)))
