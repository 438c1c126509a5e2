"""What plainly follows from some true formulas: by propositional logic, and by the rule of signs."""

from collections.abc import Iterable
from functools import cache, reduce

from flint import fmpq

from symlearn.kernel.terms import ANY, Signs, Term, negation
from symlearn.language.syntax import SIGNS


def sign_of(value: fmpq) -> Signs:
    return SIGNS[">" if value > 0 else "<" if value else "=="]


@cache
def times(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


@cache
def plus(first: Signs, second: Signs) -> Signs:
    return frozenset(total for a in first for b in second for total in (ANY if a * b < 0 else [a or b]))


@cache
def raised(signs: Signs, power: int) -> Signs:
    return frozenset(sign**power for sign in signs)


class Facts:
    """Formulas that are taken as true. Each is broken up as far as the earlier ones allow."""

    def __init__(self, formulas: Iterable[Term]) -> None:
        self.false: set[Term] = set()
        self.signs: dict[Term, Signs] = {}
        self.contradictory = False
        self.derived: dict[Term, Signs] = {}
        for formula in formulas:
            self.add(formula)

    def add(self, formula: Term) -> None:
        self.contradictory = self.contradictory or self.refute(formula)
        if formula.op == "sign":
            self.signs[formula.args[0]] = self._stated(formula.args[0]) & formula.value
            return
        self.false.add(negation(formula))
        parts = formula.args if formula.op == "and" else ()
        if formula.op == "or":
            possible = tuple(part for part in formula.args if not self.refute(part))
            parts = possible if len(possible) == 1 else ()
        for part in parts:
            self.add(part)

    def refute(self, formula: Term) -> bool:
        """True only if the formula is false wherever the facts are true."""
        if formula in self.false:
            return True
        match formula.op:
            case "sign":
                return self._stated(formula.args[0]).isdisjoint(formula.value)
            case "and":
                return any(map(self.refute, formula.args))
            case "or":
                return all(map(self.refute, formula.args))
            case "whole":
                return formula.args[0].rational is not None and formula.args[0].rational.q != 1
            case "not" if formula.args[0].op == "whole":
                inner = formula.args[0].args[0].rational
                return inner is not None and inner.q == 1
        return False

    def _stated(self, term: Term) -> Signs:
        return self.signs.get(term, ANY) if term.rational is None else sign_of(term.rational)

    def possible_signs(self, term: Term) -> Signs:
        """The signs of a sum, product, power or inverse follow from those of its parts."""
        stated = self._stated(term)
        if len(stated) <= 1 or term.op not in ("add", "mul", "power", "inverse"):
            return stated
        if term not in self.derived:
            signs = reduce(plus if term.op == "add" else times, map(self.possible_signs, term.args))
            self.derived[term] = raised(signs, term.value) if term.op == "power" else signs
        return stated & self.derived[term]
