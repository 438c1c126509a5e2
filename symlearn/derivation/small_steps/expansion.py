"""Finds the coefficients of a rule's power series in a small parameter, as formulas.

Two domains are stacked. A part of the rule is run over `SeriesDomain`, whose coefficients are values of another domain.
"Take the coefficient of this power" is then a calculation like any other, which `proposing` works out case by case.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symlearn.core.reals import Unsure
from symlearn.derivation.confirming import equality, first_confirmed, is_confirmed
from symlearn.derivation.inlining import written_out
from symlearn.derivation.polish.polishing import polished
from symlearn.derivation.proposing import worked_out
from symlearn.derivation.quantities import Calculation, Quantity, in_scope_of
from symlearn.derivation.small_steps import coordinates
from symlearn.derivation.small_steps.series import SeriesDomain
from symlearn.derivation.small_steps.written_series import WrittenSeries
from symlearn.errors import TimeLimit
from symlearn.language import build
from symlearn.language.inline import Formulas, symbol
from symlearn.language.interpreter import Domain, Scope, Undefined, Value
from symlearn.language.syntax import Node, index, name
from symlearn.prover.strategy import Prover
from symlearn.rules.behaviour import Behaviour
from symlearn.rules.rule import Rule

TERMS = 4  # the powers of the parameter below this one are looked at
LONGEST = 600  # terms of a coefficient that is only compared with 0
TODAY = Quantity(index("sigma", name("i")), "i")  # today's mixed strategy


class Coefficients(NamedTuple):
    """A quantity to first order is constant + small × slope."""

    constant: Node
    slope: Node


def choice_reads(rule: Rule, small: str) -> bool:
    """Whether today's mixed strategy itself depends on the parameter."""
    chosen = rule.model.holds.chosen
    return chosen is not None and small in rule.reads(chosen)


@dataclass
class Expansion:
    """Power series of the parts of a rule.

    The kernel has no series. The first-order rule is compared with the core, and its verdicts are proved as any rule's.
    """

    rule: Rule
    small: str  # the name of the parameter
    prover: Prover  # about the rule in the coordinates `weights`, if there are some
    weights: coordinates.Coordinates | None
    trouble: str = "no formula for its first-order term could be found"  # why the last attempt failed
    known: dict[Quantity, Coefficients] = field(default_factory=dict)

    def calculation(self, part: Quantity, power: int) -> Calculation:
        """The coefficient of one power of the parameter, as code that runs in the prover's subject."""
        whole = part.calculation

        def code(scope: Scope, domain: Domain) -> Value:
            variables = self.weights.variables(scope, domain) if self.weights else scope["behaviour"].scope
            for terms in (power + 2, power + TERMS + 2):  # a second try has more terms, in case some cancel
                series = self._series(domain, terms)
                try:
                    behaviour = self._behaviour(series, variables | {self.small: series.small})
                    return series.coefficient(whole.code(in_scope_of(behaviour, scope, whole.letters), series), power)
                except Unsure as error:
                    self.trouble = str(error)
            raise Unsure(self.trouble)

        return replace(whole, code=code)

    def _series(self, base: Domain, terms: int) -> SeriesDomain:
        return SeriesDomain(base, terms)

    def _behaviour(self, series: SeriesDomain, variables: Scope) -> Behaviour:
        return Behaviour(self.rule, series, variables)

    def _failure(self) -> TimeLimit:
        return TimeLimit(f"no answer: cannot expand the rule in {self.small}: {self.trouble}")

    def coefficient(self, part: Quantity, power: int, also: Sequence[Node] = ()) -> Node:
        """A coefficient as a formula by cases, or as a shorter one that the kernel shows to equal that."""
        found = worked_out(self.prover, self.calculation(part, power))
        if found is None:
            raise self._failure()
        by_cases = replace(part, tree=found.by_cases)
        return first_confirmed(self.prover, by_cases, [*also, *found.guesses]) or found.by_cases

    def coefficients(self, part: Quantity) -> Coefficients:
        """The constant term, and that of first order."""
        if part not in self.known:
            self.known[part] = Coefficients(*(self._polished(part, self.coefficient(part, power)) for power in (0, 1)))
        return self.known[part]

    def _polished(self, part: Quantity, coefficient: Node) -> Node:
        if choice_reads(self.rule, self.small) and not self.weights:
            return coefficient  # it must not come to read sigma, which in the first-order rule is cut off too
        return polished(self.prover, Quantity(coefficient, part.actions, part.payoffs))

    def line(self, constant: Node, slope: Node) -> Node:
        """constant + small × slope."""
        return build.add(constant, build.mul(name(self.small), slope))

    def is_its_line(self, part: Quantity) -> bool:
        """Whether the kernel shows that a part has no term beyond the first order."""
        try:
            return is_confirmed(self.prover, part, self.line(*self.coefficients(part)))
        except TimeLimit:
            return False

    def equals(self, part: Quantity, power: int, formula: Node = build.ZERO) -> bool | None:
        """Whether a coefficient is this formula, or None if that is not known."""
        found = worked_out(self.prover, self.calculation(part, power), most_terms=LONGEST)
        if found is None:
            return None
        coefficient = replace(part, tree=found.by_cases)
        if self.prover.sample(equality(coefficient, formula), size_count=2, tries=24):
            return False
        return True if is_confirmed(self.prover, coefficient, formula) else None


class WrittenExpansion(Expansion):
    """Finds the coefficients by `written_series`, for parts whose actions may coincide in any way.

    The kernel is asked nothing, since it would need a case for each of those ways.
    """

    def _series(self, base: Domain, terms: int) -> SeriesDomain:
        assert isinstance(base, Formulas)
        return WrittenSeries(base, terms, self.rule.distributions)

    def _behaviour(self, series: SeriesDomain, variables: Scope) -> Behaviour:
        behaviour = super()._behaviour(series, variables)
        if self.rule.model.holds.pinned:  # a list cannot be looked up at a letter
            behaviour.scope["sigma"] = symbol("sigma", per_action=True)
        return behaviour

    def coefficient(self, part: Quantity, power: int, also: Sequence[Node] = ()) -> Node:
        try:
            return written_out(self.prover, self.calculation(part, power))
        except (Unsure, Undefined):
            raise self._failure() from None

    def _polished(self, part: Quantity, coefficient: Node) -> Node:
        return coefficient

    def is_its_line(self, part: Quantity) -> bool:
        return False

    def equals(self, part: Quantity, power: int, formula: Node = build.ZERO) -> bool | None:
        try:
            return self.coefficient(part, power) == formula or None
        except TimeLimit:
            return None
