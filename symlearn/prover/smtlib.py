"""Writes polynomial conditions as SMT-LIB. Every name in the text is made here, and none is the user's."""

from collections.abc import Iterable
from functools import lru_cache

from flint import fmpq

from symlearn.core.deciding import is_rational
from symlearn.language.interpreter import Value
from symlearn.language.syntax import RELATIONS
from symlearn.prover.terms import Action, Atom, Clause, Poly, Signs, Term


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
    return f"({RELATIONS[signs].replace('==', '=').replace('!=', 'distinct')} {text} 0.0)"


def clause(literals: Clause) -> str:
    return applied("or", [relation(polynomial(poly), signs) for poly, signs in literals], "false")


def atoms_of(clauses: Iterable[Clause]) -> list[Atom]:
    found = {atom for literals in clauses for poly, _ in literals for atom in poly.atoms}
    return sorted(found, key=lambda atom: atom.slot)


def declaration(atom: Atom) -> str:
    return f"(declare-const {variable(atom)} Real)"


def script(clauses: list[Clause]) -> str:
    return "".join([*map(declaration, atoms_of(clauses)), *(f"(assert {clause(c)})" for c in clauses)])


class Unsimplified:
    """Writes values by the arithmetic that made them, so that a reader need not trust our algebra."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.atoms: set[Atom] = set()
        self.names: dict[int, tuple[str, Value]] = {}

    def text(self, value: Value) -> str:
        if is_rational(value):
            return constant(fmpq(value))
        value = value.label if isinstance(value, Action) else value
        if isinstance(value.source, Atom):
            self.atoms.add(value.source)
            return variable(value.source)
        if id(value) not in self.names:
            operator, *parts = value.source or ("", value)
            body = f"({operator} {' '.join(map(self.text, parts))})" if operator else self._normal(value)
            self.names[id(value)] = f"t{len(self.names)}", value
            self.lines.append(f"(define-fun {self.names[id(value)][0]} () Real {body})")
        return self.names[id(value)][0]

    def _normal(self, term: Term) -> str:
        self.atoms.update(term.atoms)
        top, bottom = (
            f"(* {constant(raw.leading_coefficient())} {polynomial(term.ring.poly(raw))})"
            if not raw.is_zero()
            else "0.0"
            for raw in (term.top, term.bottom)
        )
        return top if term.bottom.is_one() else f"(/ {top} {bottom})"
