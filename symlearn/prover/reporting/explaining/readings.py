"""What `signs`, `bounds` and `atom_facts` read off a formula. Each asks the others, through a `Reading`."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

from symlearn.kernel.terms import ANY, Signs
from symlearn.language import build
from symlearn.language.syntax import SIGNS, TRUE, Node, name, number
from symlearn.prover.reporting.explaining.algebra import Algebra
from symlearn.prover.reporting.explaining.combinations import Combination, Fact
from symlearn.prover.reporting.explaining.draft import Draft
from symlearn.prover.reporting.explaining.letters import at
from symlearn.prover.reporting.explaining.situation import Situation
from symlearn.records.steps import Deduction

POSITIVE, NOT_NEGATIVE = SIGNS[">"], SIGNS[">="]
INCREASING = ("exp", "log", "sqrt", "tanh")
Grounds = tuple[Deduction, ...]
End = Fraction | float  # a float is infinite


class Signed(NamedTuple):
    signs: Signs = ANY
    grounds: Grounds = ()

    @property
    def is_known(self) -> bool:
        return not self.signs >= {-1, 1}


class Bounded(NamedTuple):
    low: End = -math.inf
    high: End = math.inf
    grounds: Grounds = ()

    def plus(self, other: Bounded) -> Bounded:
        return Bounded(self.low + other.low, self.high + other.high, self.grounds + other.grounds)

    def times(self, other: Bounded) -> Bounded:
        corners = [a * b if a and b else Fraction(0) for a in self[:2] for b in other[:2]]
        return Bounded(min(corners), max(corners), self.grounds + other.grounds)

    def either(self, other: Bounded) -> Bounded:
        return Bounded(min(self.low, other.low), max(self.high, other.high), self.grounds + other.grounds)


def grounds_of(combination: Combination) -> Grounds:
    return tuple(fact.ground for _, product in combination for fact in product if fact.ground)


def all_grounds(parts: Sequence[Signed | Bounded]) -> Grounds:
    return tuple(ground for part in parts for ground in part.grounds)


class Reading(Protocol):
    """The `Reader` of `signs`, which remembers what it has read in one situation."""

    situation: Situation
    algebra: Algebra
    draft: Draft

    @property
    def sign(self) -> Callable[[Node], Signed]: ...
    @property
    def bounds(self) -> Callable[[Node], Bounded]: ...
    @property
    def facts_on(self) -> Callable[[Node], list[Fact]]: ...
    @property
    def inside(self) -> Callable[[Node], tuple[Reading, Node]]: ...
    def ways(self, choice: Node) -> Iterator[tuple[Reading, Node]]: ...
    def body_of(self, call: Node) -> Node: ...
    def by_facts(self, node: Node, facts: list[Fact]) -> Signed: ...


def share_in(situation: Situation, loop: Node) -> tuple[Node, Node] | None:
    """The terms of a sum as a probability times the rest, if they have that form."""
    constant, above, below = build.factors(loop.args[0])
    for factor in above:
        base, power = factor.args if factor.op == "pow" else (factor, build.ONE)
        is_share = (
            base.op == "index" and base.value in situation.algebra.distributions and base.args[0] == name(loop.value)
        )
        if is_share and power.op == "number" and power.value >= 1:
            above.remove(factor)
            rest = build.mul(number(constant), build.power(base, number(power.value - 1)), *above)
            return base, build.div(rest, build.mul(*below))
    return None


def counts_the_best(situation: Situation, loop: Node) -> bool:
    """Whether a sum counts the actions at which a maximum or a minimum is attained."""
    body, test = loop.args
    if test == TRUE and body.op == "if":
        test, body, _ = body.args
    if body != build.ONE or test.op != "compare" or 0 not in SIGNS[test.value]:
        return False
    for own, other in itertools.permutations(situation.opened(test, state=False).args):
        if other.op in ("max", "min") and other.args[1] == TRUE:
            return situation.algebra.are_equal(at(other, name(loop.value)), own)
    return False
