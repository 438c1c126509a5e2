"""The domain whose values are the kernel's terms, and whose questions a case of the search answers. Untrusted.

Run over this domain, max(y - x, 0) asks the case whether y − x ≥ 0. If the case knows so, the value is the term y − x.
If it cannot tell, it raises `Split`, and `case_by_case` runs the formula again on each side.

A loop is taken as the search takes it. Its body is run at each named action, and once for a *generic member* that
stands for all the rest. A question about that member cannot split the case outside the loop, so it makes *branches*
inside it: the sum of max(c[k], 0) becomes the sum of "c[k] if c[k] ≥ 0 else 0".
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from flint import fmpq

from symlearn.core import reals
from symlearn.core.deciding import Deciding, is_rational
from symlearn.kernel import laws
from symlearn.kernel.reading import Reader
from symlearn.kernel.terms import FALSE, ZERO, Signs, Term, both, either, has_sign, loop, number
from symlearn.language.interpreter import Undefined, Value, Vector
from symlearn.language.syntax import Node
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Ratio, constant_of
from symlearn.search.cases.splitting import generic_element, leaves
from symlearn.search.proofs import Impossible, assumed
from symlearn.search.terms.loops import Apart, apart_action, is_empty, over_generic

MOST_BRANCHES = 12  # in one loop. Each would be a term of the value, which is then too long to be of use


class Branch(NamedTuple):
    """One case of the generic member of a loop."""

    guard: Term  # the condition under which the member is in this case
    value: Term | None  # None where the member does not pass the loop's filter


class LoopParts(NamedTuple):
    """A loop over the actions, taken apart."""

    singles: list[Symbolic]  # the values at the actions that are taken one by one, and pass the filter
    rest: Term  # the set of the other actions
    branches: list[Branch]  # of a generic member of that set; none if it is empty


class Symbolic:
    """A term that does arithmetic with rationals on either side."""

    def __init__(self, term: Term) -> None:
        self.term = term

    def __add__(self, other: Value) -> Value:
        if is_rational(other) and other == 0:
            return self
        return Symbolic(self.term + term_of(other)) if _is_value(other) else NotImplemented

    def __mul__(self, other: Value) -> Value:
        if is_rational(other) and other in (0, 1):
            return self if other else 0
        return Symbolic(self.term * term_of(other)) if _is_value(other) else NotImplemented

    def __neg__(self) -> Symbolic:
        return Symbolic(-self.term)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def _is_value(value: Value) -> bool:
    return isinstance(value, Symbolic | int | fmpq)


def term_of(value: Value) -> Term:
    return value.term if isinstance(value, Symbolic) else number(value)


class CaseDomain(Deciding):
    """Decides signs as one case does, and raises `Split` where the case leaves one open.

    The case's named actions must be the first few labels. It gives up on a loop whose body has over `most_terms`.
    """

    def __init__(self, case: Case, size: Value, most_terms: int) -> None:
        self.case, self.size, self.most_terms = case, size, most_terms
        self.memo: dict[Any, Any] = {}

    def holds(self, value: Value, signs: Signs) -> bool:
        if is_rational(value):
            return reals.sign(value) in signs
        return self.case.truth(has_sign(term_of(value), signs))[0]

    def leans_up(self, value: Value) -> bool:
        """A value that cannot be positive leans down, with no split on whether it is zero."""
        signs, _ = self.case.signs_of(term_of(value))
        return 1 in signs and super().leans_up(value)

    def plain(self, value: Value) -> Value:
        constant = constant_of(self.case.value(value.term).ratio) if isinstance(value, Symbolic) else None
        return value if constant is None else constant

    def quotient(self, top: Value, bottom: Value) -> Value:
        if is_rational(bottom):
            return top * (1 / fmpq(bottom))
        return top * Symbolic(Term("inverse", (term_of(bottom),)))

    def exp(self, value: Value) -> Value:
        return Symbolic(laws.exp(term_of(value)))

    def log(self, value: Value) -> Value:
        return Symbolic(laws.log(term_of(value)))

    def radical(self, value: Value, degree: int) -> Value:
        return Symbolic(Term("root", (term_of(value),), degree))

    def root(self, polynomial: Node, rank: int) -> Value:
        return Symbolic(Reader({}, {}).read(Node("root", (polynomial,), rank)).value)

    def action(self, value: Value) -> Value:
        label = self.plain(value)
        if not is_rational(label):
            return value
        if label.denominator != 1 or label < 1 or (is_rational(self.size) and label > self.size):
            raise Undefined("it names an action that does not exist")
        return int(label)

    def mean(self, body: Vector, action: Value) -> Value:
        among = Term("draws", (self.case.plain(term_of(action)),))
        branches = self._branches(among, lambda x: term_of(body(x)))
        return Symbolic(loop("sum", among, generic_element(self.case), _by_branch(branches)))

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        if kind == "min":
            return -self.loop("max", lambda k: -body(k), condition)
        if kind == "all":
            return not self.loop("any", lambda k: not body(k), condition)

        def counted(k: Value) -> Term | None:
            """The term of an action that counts, or else None. For `any`, only an example counts."""
            if condition and not condition(k):
                return None
            if kind == "any":
                return ZERO if body(k) else None
            return term_of(body(k))

        parts = self._taken_apart(counted)
        if kind == "sum":
            return self._sum(parts)
        if kind == "prod":
            return _product(parts)
        if kind == "any":
            return bool(parts.singles) or self._some_of_the_rest_count(parts)
        return self._largest(parts)

    def _sum(self, parts: LoopParts) -> Value:
        if not parts.branches:
            return sum(parts.singles)
        over_the_rest = loop("sum", parts.rest, generic_element(self.case), _by_branch(parts.branches))
        return sum(parts.singles, Symbolic(over_the_rest))

    def _largest(self, parts: LoopParts) -> Value:
        values = list(parts.singles)
        if self._some_of_the_rest_count(parts):
            body, passes = _by_branch(parts.branches), _counts(parts.branches)
            values.append(Symbolic(loop("max", parts.rest, generic_element(self.case), body, passes)))
        if not values:
            raise Undefined("no action passes the filter")
        return self.function("max", *values)

    def _some_of_the_rest_count(self, parts: LoopParts) -> bool:
        answer, _reason = self.case.truth(loop("any", parts.rest, generic_element(self.case), _counts(parts.branches)))
        return answer

    def _taken_apart(self, work: Callable[[Value], Term | None]) -> LoopParts:
        """Does the work at each named action, and then for the rest.

        Where it asks whether the generic member is some other action, as in k != i, that action is taken singly too.
        """
        rest = self.case.world.rest  # a set of actions has as its arguments those that it leaves out
        singles = [work(label) for label in range(1, len(rest.args) + 1)]
        branches: list[Branch] = []
        while is_empty(self.case, rest) is None:  # there is no proof that it is empty
            try:
                branches = self._branches(rest, work)
                break
            except Apart as apart:
                action = apart_action(self.case, rest, apart)
            singles.append(work(Symbolic(action)))
            rest = Term("actions", (*rest.args, action))
        return LoopParts([Symbolic(term) for term in singles if term is not None], rest, branches)

    def _branches(self, among: Term, work: Callable[[Value], Term | None]) -> list[Branch]:
        """Does the work for a generic member of a set, in as many cases as that takes."""
        outer, element = self.case, generic_element(self.case)
        different: set[Term | None] = set()

        def run(inner: Case) -> Term | None:
            self.case = inner
            try:
                # The member is a new object in each branch, so no value that is remembered for it outlives its branch.
                term = work(Symbolic(element))
            except Undefined:
                raise left_out() from None
            finally:
                self.case = outer
            if term is not None:
                refuse_long(inner.value(term).ratio, self.most_terms)
            value = None if term is None else inner.plain(term)
            different.add(value)
            if len(different) > MOST_BRANCHES:
                raise Stuck("it has too many branches")
            return value

        found = [Branch(both(*guard), leaf.result) for guard, leaf in leaves(over_generic(outer, among, run))]
        if not found:
            raise Undefined("the body of a loop is undefined")
        return found


def _product(parts: LoopParts) -> Value:
    """The kernel has no term for a product over the actions but one in exp and log, which nobody wants to read."""
    if any(branch.value is not None for branch in parts.branches):
        raise Stuck("it has a product over the actions")
    return math.prod(parts.singles)


def refuse_long(ratio: Ratio, most_terms: int) -> None:
    """Raises `Stuck` if there are more terms than that, above the bar and below it."""
    if sum(map(len, ratio)) > most_terms:
        raise Stuck("it is too long to be of use")


def left_out() -> Impossible:
    """Nothing is claimed where a value is undefined, so such a branch is passed over like one that cannot occur."""
    return Impossible(assumed(FALSE))


def _counts(branches: list[Branch]) -> Term:
    """The condition under which the generic member passes the loop's filter."""
    return either(*(branch.guard for branch in branches if branch.value is not None))


def _by_branch(branches: list[Branch]) -> Term:
    """One term that chooses among the branches. It is 0 for a member that does not pass the filter."""
    found = branches[-1].value or ZERO
    for guard, term in reversed(branches[:-1]):
        if (term or ZERO) is not found:
            found = Term("if", (guard, term or ZERO, found))
    return found
