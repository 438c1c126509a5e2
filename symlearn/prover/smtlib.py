"""Writes polynomial conditions as SMT-LIB. Every name in the text is made here, and none is the user's."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import is_rational
from symlearn.language.interpreter import Value
from symlearn.language.syntax import RELATIONS
from symlearn.prover.terms import Action, Atom, Clause, Poly, Signs, Term, flipped

ONE = "1.0"


def variable(atom: Atom) -> str:
    return f"v{atom.slot}"


def constant(value: fmpq) -> str:
    size = f"{abs(value.numerator)}.0"
    size = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def applied(operator: str, parts: list[str], empty: str = "") -> str:
    return f"({operator} {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty


@lru_cache(maxsize=512)
def polynomial(poly: Poly) -> str:
    terms = [
        applied("*", [constant(c)] * (c != 1) + [variable(atom) for atom, power in powers for _ in range(power)], "1.0")
        for c, powers in poly.monomials
    ]
    return applied("+", terms)


def relation(text: str, signs: Signs) -> str:
    if len(signs) % 3 == 0:
        return "true" if signs else "false"
    if RELATIONS[signs] == "!=":  # Z3's engine for quantifiers does not take `distinct`
        return f"(not (= {text} 0.0))"
    return f"({RELATIONS[signs].replace('==', '=')} {text} 0.0)"


def clause(literals: Clause) -> str:
    return applied("or", [relation(polynomial(poly), signs) for poly, signs in literals], "false")


def atoms_of(clauses: Iterable[Clause]) -> list[Atom]:
    found = {atom for literals in clauses for poly, _ in literals for atom in poly.atoms}
    return sorted(found, key=lambda atom: atom.slot)


def declaration(atom: Atom) -> str:
    return f"(declare-const {variable(atom)} Real)"


def script(clauses: list[Clause]) -> str:
    return "".join([*map(declaration, atoms_of(clauses)), *(f"(assert {clause(c)})" for c in clauses)])


class Ratio(NamedTuple):
    """A numerator over a product of divisors, each with its power."""

    top: str
    divisors: Counter[str]


class Unsimplified:
    """Writes values by the arithmetic that made them, so that a reader need not trust our algebra.

    Fractions are put over a common denominator and never cancelled. So no script divides: SMT-LIB gives x / 0 a value.
    """

    def __init__(self) -> None:
        self.atoms: set[Atom] = set()
        self.names: dict[str, str] = {}  # by the text that they stand for
        self.ratios: dict[int, tuple[Ratio, Term]] = {}

    @property
    def definitions(self) -> list[str]:
        return [f"(define-fun {name} () Real {body})" for body, name in self.names.items()]

    def has_signs(self, value: Value, signs: Signs) -> list[str]:
        """Conditions which together say that the value is defined and has one of the signs."""
        top, divisors = self._ratio(value)
        odd = [divisor for divisor, power in divisors.items() if power % 2 and signs != flipped(signs)]
        return [*(f"(distinct {divisor} 0.0)" for divisor in divisors), relation(self._product(top, *odd), signs)]

    def _ratio(self, value: Value) -> Ratio:
        if is_rational(value):
            return Ratio(constant(fmpq(value)), Counter())
        value = value.label if isinstance(value, Action) else value
        if id(value) not in self.ratios:
            self.ratios[id(value)] = self._written(value), value
        return self.ratios[id(value)][0]

    def _written(self, term: Term) -> Ratio:
        if isinstance(term.source, Atom):
            self.atoms.add(term.source)
            return Ratio(variable(term.source), Counter())
        if term.source is None:
            self.atoms.update(term.atoms)
            return Ratio(self._expanded(term, term.top), Counter({self._expanded(term, term.bottom)} - {ONE}))
        operator, *operands = term.source
        first, second = self._ratio(operands[0]), self._ratio(operands[-1])
        if operator == "-":
            return Ratio(self._named(f"(- {first.top})"), first.divisors)
        if operator == "*":
            return Ratio(self._product(first.top, second.top), first.divisors + second.divisors)
        if operator == "/":
            top = self._product(first.top, *second.divisors.elements())
            return Ratio(top, first.divisors + Counter([second.top]))
        common = first.divisors | second.divisors
        tops = [self._product(top, *(common - own).elements()) for top, own in (first, second) if top != "0.0"]
        return Ratio(self._named(applied("+", tops, "0.0")), common)

    def _expanded(self, term: Term, raw: fmpq_mpoly) -> str:
        if raw.is_zero():
            return "0.0"
        return self._product(constant(raw.leading_coefficient()), polynomial(term.ring.poly(raw)))

    def _product(self, *factors: str) -> str:
        return self._named(applied("*", [factor for factor in factors if factor != ONE], ONE))

    def _named(self, body: str) -> str:
        has_unknown = "v" in body or "t" in body
        return self.names.setdefault(body, f"t{len(self.names)}") if has_unknown and body[0] == "(" else body
