"""Power series whose coefficients are formulas, with no split into cases and hardly any algebra. Untrusted.

Seven actions can coincide in 877 ways, which is too many for an expansion case by case. Here a condition such as
played[2] == j is left as it is written, and each coefficient is a choice on it. A divisor that is not plainly 0 is
taken not to be: where it is, the first-order rule is undefined, and its own check says so.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection
from contextlib import suppress
from functools import reduce

from symlearn.core import reals
from symlearn.core.deciding import is_rational
from symlearn.derivation.small_steps.series import Series, SeriesDomain, degree_of
from symlearn.language import build
from symlearn.language.inline import Formulas, Written, tree
from symlearn.language.interpreter import Thunk, Undefined, Value, Vector
from symlearn.language.syntax import TRUE, Node, index, name


class _Coefficients(Formulas):
    """Formulas, with the operations that a series asks of its base. `distributions` are the vectors that sum to 1."""

    def __init__(self, outer: Formulas, distributions: Collection[str]) -> None:
        super().__init__(None, outer.taken, outer.true)
        self.size, self.distributions = outer.size, distributions

    def plain(self, value: Value) -> Value:
        is_number = isinstance(value, Written) and value.node.op == "number"
        return reals.rational(value.node.value) if is_number else value

    def holds(self, value: Value, signs: frozenset[int]) -> bool:
        """This is asked only of a divisor, or of the argument of a root or logarithm. A formula passes as positive."""
        value = self.plain(value)
        return (reals.sign(value) if is_rational(value) else 1) in signs

    def divide(self, top: Value, bottom: Value) -> Value:
        """A divisor that is a factor of every term is cancelled in each."""
        above, below = tree(top), tree(bottom)
        if above.op == "add" and all(below in build.factors(term).above for term in above.args):
            return Written(build.add(*(build.div(term, below) for term in above.args)))
        return Written(build.div(above, below))

    quotient = divide

    def exp(self, value: Value) -> Value:
        node = tree(value)
        return Written(node.args[0]) if (node.op, node.value) == ("call", "log") else self.function("exp", value)

    def log(self, value: Value) -> Value:
        return self.function("log", value)

    def radical(self, value: Value, degree: int) -> Value:
        return self.power(value, self.divide(1, degree))

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        found = tree(super().loop(kind, body, condition))
        if kind == "prod" and found.args[0] == build.ONE:
            return 1
        if kind != "sum":
            return Written(found)
        constant, above, below = build.factors(found)
        kept = build.mul(tree(constant), *itertools.filterfalse(self._is_total_share, above))
        return Written(build.div(kept, build.mul(*below)))

    def _is_total_share(self, node: Node) -> bool:
        return node.op == "sum" and any(
            node.args == (index(word, name(node.value)), TRUE) for word in self.distributions
        )


class WrittenSeries(SeriesDomain):
    """What does not depend on the parameter is written out as it stands."""

    def __init__(self, base: Formulas, terms: int, distributions: Collection[str]) -> None:
        super().__init__(_Coefficients(base, distributions), terms)

    def branch(self, condition: Value, then: Thunk, otherwise: Thunk) -> Value:
        if isinstance(condition, bool):
            return then() if condition else otherwise()
        sides = []
        for side in (then, otherwise):
            with suppress(Undefined):  # nothing is claimed there, so the other side may stand for it
                sides.append(side())
        if not sides:
            raise Undefined("neither side of a choice is defined")

        def chosen(first: Value, second: Value) -> Value:
            return Written(build.choice(tree(condition), tree(first), tree(second)))

        if not _has_series(*sides):
            return reduce(chosen, sides)
        pairs = zip(*map(self.small.coefficients_of, sides), strict=False)
        return Series([reduce(chosen, pair) for pair in pairs], max(map(degree_of, sides)))

    def compare(self, relation: str, left: Value, right: Value) -> Value:
        if not _has_series(left, right):
            return self.base.compare(relation, left, right)
        difference = left - right
        if difference.degree >= len(difference.coefficients):
            raise reals.Unsure("a comparison may be tied to every order that was worked out")
        return self._by_leading_term(relation, difference)

    def _by_leading_term(self, relation: str, difference: Series) -> Value:
        """The condition that the first coefficient that is not 0 stands in this relation to 0."""
        # For c + d × small > 0 that is "c > 0 if c != 0 else d > 0", which is built from the last coefficient back.
        found = build.compare(relation, build.ZERO, build.ZERO)
        last_first = [term for term in map(tree, reversed(difference.coefficients)) if term != build.ZERO]
        for place, coefficient in enumerate(last_first):
            decided = build.compare(relation, coefficient, build.ZERO)
            found = build.choice(build.compare("!=", coefficient, build.ZERO), decided, found) if place else decided
        return Written(found)

    def function(self, name: str, *args: Value) -> Value:
        if not _has_series(*args):
            return self.base.exp(*args) if name == "exp" else self.base.function(name, *args)
        if name == "abs":
            return self._larger(args[0], -args[0])
        return super().function(name, *args)

    def _larger(self, first: Value, second: Value) -> Value:
        """Where the terms that were kept are tied, either side has the right ones."""
        if not _has_series(first, second):
            return self.base.function("max", first, second)
        return self.branch(self._by_leading_term(">=", first - second), lambda: first, lambda: second)

    def _smaller(self, first: Value, second: Value) -> Value:
        return -self._larger(-first, -second)

    def power(self, base: Value, exponent: Value) -> Value:
        return super().power(base, exponent) if _has_series(base, exponent) else self.base.power(base, exponent)

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        """A product is that of the constant terms c, times exp(Σ log(term / c))."""
        if kind != "prod":
            return super().loop(kind, body, condition)

        def logarithm(k: Value) -> Value:
            term = body(k)
            if not isinstance(term, Series):
                return 0
            return self.log(self.quotient(term, self._away_from_zero(term)))

        constants = self.base.loop(kind, lambda k: self.coefficient(body(k), 0), condition)
        return constants * self.exp(self.loop("sum", logarithm, condition))


def _has_series(*values: Value) -> bool:
    return any(isinstance(value, Series) for value in values)
