"""What the theories share."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from symlearn.checks.risk.shapes import CONVEX, FALLING, PAYOFFS, Shape
from symlearn.core.point import Point
from symlearn.lean.data import rational
from symlearn.lean.document import Frame
from symlearn.lean.notation import ACTIONS
from symlearn.lean.obligations import Obligations, Stated, binders
from symlearn.lean.script import applied
from symlearn.prover.obligation import Obligation

SHARES_NOT_NEGATIVE = Obligation("no share is negative", "p[i] >= 0", "i")
SHARES_SUM_TO_ONE = Obligation("the shares sum to 1", "sum(p[k] for k in actions) == 1")


class Order(NamedTuple):
    """An order of stochastic dominance."""

    name: str  # in the library
    lemma: str  # that it lowers the expectation of a function of the shape
    shape: Shape


ORDERS = {
    FALLING.claim: Order("FirstOrder", "firstOrder_lowers", FALLING),
    CONVEX.claim: Order("LessRisky", "lessRisky_lowers", CONVEX),
}


class Theory:
    """A proof is a Lean term in a setting `s` that meets the assumptions `ok`."""

    def __init__(self, obligations: Obligations, proved: Callable[[str], str]) -> None:
        """`proved` gives the proof of another property, and raises `Unexportable` if there is none."""
        self.obligations, self.proved = obligations, proved
        self.prover, self.rule = obligations.prover, obligations.rule
        self.source = self.prover.subject.observes
        self.actions = f"({ACTIONS})"
        self.range = f"{self.actions} {self.rule.text_of('lo')} {self.rule.text_of('hi')}"
        self.response, self.defined = self.rule.text_of("response"), self.rule.text_of("Defined")

    def frame(self) -> Frame:
        raise NotImplementedError

    def statements(self) -> dict[str, str]:
        """Of each property that the library defines for this kind of rule."""
        raise NotImplementedError

    def proof(self, claim: str) -> str:
        raise NotImplementedError

    def at_point(self, claim: str, point: Point) -> str:
        """What `holds`, a proof of the statement, says of the counterexample. Lean works out that it is false."""
        raise NotImplementedError

    def fact(self, obligation: Obligation) -> str:
        return self.obligations.stated(obligation).proof

    def at_observation(self, proof: str, actions: list[str], point: Point) -> str:
        """Of a statement about all these actions and then all payoffs, the case of the payoffs that were observed."""
        payoffs = [f"{letter}_in" for letter in self.source.payoffs]
        values = [text for name, (_, x) in zip(payoffs, point.observation, strict=True) for text in (rational(x), name)]
        return f"(fun {binders(*actions)} {' '.join(payoffs)} => {applied(proof, binders(*actions), *values)})"


def with_shape(stated: Stated, *outer: str) -> str:
    """That a flow has a shape, with the premise i ≠ j before the two payoffs of the shape, as the library has it."""
    return f"(fun {binders(*outer)} differ {binders(*PAYOFFS.split())} ordered => {stated.at('⟨differ, ordered⟩')})"
