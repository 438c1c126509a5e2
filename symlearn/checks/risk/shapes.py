"""The shape that each order of dominance asks of a flow, as a claim about two values of one payoff."""

from collections.abc import Callable
from typing import NamedTuple

from symlearn.checks.conditions import citing
from symlearn.records.steps import Step

Flow = Callable[[str], str]  # a formula, given the one for the payoff
PAYOFFS = "a b"  # the two values


class Shape(NamedTuple):
    """Of what leaves a dominated action, as a function of that action's payoff."""

    claim: str  # the name of the property
    is_first_order: bool
    has_it: str  # in a title
    lacks_it: str
    steps: tuple[Step, ...] = ()

    def of(self, flow: Flow) -> str:
        """That the flow has the shape, given that a < b."""
        if self.is_first_order:
            return f"{flow('b')} <= {flow('a')}"
        return f"2 * {flow('(a + b) / 2')} <= {flow('a')} + {flow('b')}"


GIVEN = "a < b"
FALLING = Shape("first_order_monotone", True, "never rises with", "rises with")
CONVEX = Shape(
    "risk_averse",
    False,
    "is convex in",
    "is not convex in",
    (citing("ours.midpoint", "a bounded function that is convex at midpoints is convex"),),
)
