"""The table of properties: for each, the reductions that prove it and the words of its verdict."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from symlearn.checks import learning
from symlearn.checks.conditions import Argument
from symlearn.checks.imitation import responses
from symlearn.checks.imitation.improvement import improvement
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject


@dataclass(frozen=True)
class Property:
    """How a property is proved and reported. `core/properties.py` defines it, and judges every counterexample."""

    argument: Callable[[Prover], Argument]  # the reductions that prove it, or lead to a counterexample
    reason: str  # what a proof shows
    refuted: str = ""  # what a counterexample shows, if not the condition that failed; {} is what the gain does
    by_flows: bool = False  # it is defined only for an unbiased rule that is affine in the payoff


class Theory(NamedTuple):
    """The reductions that depend on what the agent holds."""

    validity: Callable[[Subject], Argument]
    dominance: Callable[[Prover], Argument]


def _theory(subject: Subject) -> Theory:
    if subject.rule.model.holds.mixes:
        return Theory(learning.validity, learning.dominance)
    return Theory(responses.validity, improvement)


def validity(prover: Prover) -> Argument:
    return _theory(prover.subject).validity(prover.subject)


def dominance(prover: Prover) -> Argument:
    """The reductions for a subject that is the difference of two rules."""
    return _theory(prover.subject).dominance(prover)


PROPERTIES = {
    "valid": Property(validity, "every response is a distribution"),
    "unbiased": Property(
        lambda prover: learning.unbiasedness(prover.subject), "nothing moves when all means are equal"
    ),
    "own_positive": Property(learning.own_positivity, "each action gains from its own payoff", by_flows=True),
    "cross_negative": Property(
        learning.cross_negativity, "no flow is negative, and flows connect all actions", by_flows=True
    ),
    "monotone": Property(
        learning.monotonicity,
        "the best actions gain unless all means are equal",
        refuted="the best actions do not gain in this bandit",
    ),
    "absolutely_expedient": Property(
        learning.absolute_expediency,
        "expected payoff rises unless all means are equal",
        refuted="expected payoff {} in this bandit",
    ),
    "imitating": Property(lambda prover: [responses.imitates(prover.subject)], "only observed actions are adopted"),
    "improving": Property(improvement, "EIP ≥ 0 on every group that can meet"),
    "assumptions_last": Property(lambda prover: [learning.LASTING], "each step keeps the assumptions on the state"),
}
