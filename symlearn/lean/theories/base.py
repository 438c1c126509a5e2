"""What the theories share."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from symlearn.core.point import Point
from symlearn.lean.data import rational
from symlearn.lean.notation import ACTIONS
from symlearn.lean.obligations import Obligations, Stated, binders
from symlearn.lean.script import applied
from symlearn.prover.obligation import Obligation

SHARES_NOT_NEGATIVE = Obligation("no share is negative", "p[i] >= 0", "i")
SHARES_SUM_TO_ONE = Obligation("the shares sum to 1", "sum(p[k] for k in actions) == 1")
# For each order of dominance: its name in the library, and the lemma on the shape that goes with it.
ORDERS = {"first_order_monotone": ("FirstOrder", "firstOrder_lowers"), "risk_averse": ("LessRisky", "lessRisky_lowers")}


def shape_of(claim: str, flow: Callable[[str], str]) -> tuple[str, str, str]:
    """`Falling` or `Convex` of the library, as a formula, with its payoffs and its premise.

    The checks ask for convexity at midpoints only. That is enough in the reals, but not in every ordered field.
    """
    if claim == "first_order_monotone":
        return f"{flow('b')} <= {flow('a')}", "a b", "a < b"
    return f"(c - a) * {flow('b')} <= (c - b) * {flow('a')} + (b - a) * {flow('c')}", "a b c", "a < b and b < c"


class Theory:
    """A proof is a Lean term in a setting `s` that meets the assumptions `ok`."""

    definitions: ClassVar[str]  # the modules of the library that hold them
    lemmas: ClassVar[str]

    def __init__(self, obligations: Obligations, proved: Callable[[str], str]) -> None:
        """`proved` gives the proof of another property, and raises `Unexportable` if there is none."""
        self.obligations, self.proved = obligations, proved
        self.prover, self.rule = obligations.prover, obligations.rule
        self.source = self.prover.subject.observes
        self.actions = f"({ACTIONS})"
        self.range = f"{self.actions} {self.rule.text_of('lo')} {self.rule.text_of('hi')}"
        self.response, self.defined = self.rule.text_of("response"), self.rule.text_of("Defined")

    def declarations(self) -> list[str]:
        """Definitions that the statements need, beside the rule's own."""
        return []

    def statement(self, claim: str) -> str:
        raise NotImplementedError

    def proof(self, claim: str) -> str:
        raise NotImplementedError

    def at_point(self, claim: str, point: Point) -> str:
        """From `holds`, a proof of the statement, what it says of the counterexample. Lean works out that it is false."""
        raise NotImplementedError

    def fact(self, obligation: Obligation) -> str:
        return self.obligations.stated(obligation).proof

    def at_observation(self, proof: str, actions: list[str], point: Point) -> str:
        """Of a statement about all these actions and then all payoffs, the case of the payoffs that were observed."""
        payoffs = [f"{letter}_in" for letter in self.source.payoffs]
        values = [text for name, (_, x) in zip(payoffs, point.observation, strict=True) for text in (rational(x), name)]
        return f"(fun {binders(*actions)} {' '.join(payoffs)} => {applied(proof, binders(*actions), *values)})"


def with_shape(stated: Stated, outer: list[str], payoffs: str) -> str:
    """An obligation from `shape_of`, with the premise i ≠ j before the payoffs of the shape, as the library has it."""
    inner = binders(*payoffs.split())
    return f"(fun {binders(*outer)} differ {inner} ordered => {stated.at('⟨differ, ordered⟩')})"
