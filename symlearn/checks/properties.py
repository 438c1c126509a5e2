"""The table of properties: for each, the reductions that prove it and the words of its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from symlearn.checks import protocols
from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.imitation import improvement, responses
from symlearn.checks.learning import properties as learning
from symlearn.checks.learning import validity as learners_validity
from symlearn.checks.risk import imitators, learners
from symlearn.checks.risk.shapes import CONVEX, FALLING, Shape
from symlearn.prover.strategy import Prover
from symlearn.rules.model import Source


@dataclass(frozen=True)
class Property:
    """How a property is proved and reported. `core/properties.py` defines it, and judges every counterexample."""

    argument: Callable[[Prover], Argument]  # the reductions that prove it, or lead to a counterexample
    reason: str  # what a proof shows
    refuted: str = ""  # what a counterexample shows, if not the condition that failed; {} is what the gain does
    reason_for_rates: str = ""  # what a proof shows of a response that gives rates, if that differs
    by_flows: bool = False  # it is defined only for an unbiased rule that is affine in the payoff
    by_draws: bool = False  # it is defined only for an agent who sees single draws, and not every action's payoff
    definition: Sequence[Condition] = ()  # on the means, for a property whose argument may be only sufficient

    def applies_to(self, source: Source) -> bool:
        return not (self.by_draws and (source.forgone or source.means))


class Theory(NamedTuple):
    """The reductions that depend on what the agent holds."""

    validity: Callable[[Prover], Argument]
    dominance: Callable[[Prover], Argument]  # for a subject that is the difference of two rules
    risk: Callable[[Shape, Prover], Argument] | None = None


OF_LEARNERS = Theory(learners_validity.validity, learning.dominance, learners.argument)
OF_IMITATORS = Theory(responses.validity, improvement.dominance, imitators.argument)
OF_RATES = Theory(protocols.validity, protocols.dominance)
NO_SPREAD = citing(
    "ours.no_spread", "with sure or binary payoffs, actions with one mean are alike, so all or none dominate"
)


def _theory(prover: Prover) -> Theory:
    model = prover.subject.rule.model
    if model.response.is_rate:
        return OF_RATES
    return OF_LEARNERS if model.holds.mixes else OF_IMITATORS


def validity(prover: Prover) -> Argument:
    return _theory(prover).validity(prover)


def dominance(prover: Prover) -> Argument:
    return _theory(prover).dominance(prover)


def _toward_dominant(shape: Shape, prover: Prover) -> Argument:
    if prover.subject.environments.fixed_by_means and not shape.is_first_order:
        return [NO_SPREAD, *validity(prover)]  # the motion of all the actions together is 0 if the rule is valid
    risk = _theory(prover).risk
    assert risk is not None  # `Property.by_draws` keeps this from the others
    return risk(shape, prover)


PROPERTIES = {
    "valid": Property(
        validity, "every response is a distribution", reason_for_rates="no rate is negative or undefined"
    ),
    "unbiased": Property(learning.unbiasedness, "nothing moves when all means are equal"),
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
    "improving": Property(improvement.improvement, "EIP ≥ 0 on every group that can meet"),
    "positive_correlation": Property(protocols.positive_correlation, "g > 0 wherever the shares move"),
    "nash_stationary": Property(
        protocols.nash_stationarity,
        "the rest points are just the Nash equilibria",
        definition=(protocols.AT_REST, protocols.MOVING),
    ),
    "first_order_monotone": Property(
        partial(_toward_dominant, FALLING), "a first-order dominant action never loses ground", by_draws=True
    ),
    "risk_averse": Property(
        partial(_toward_dominant, CONVEX), "of equal means, the least risky never loses ground", by_draws=True
    ),
    "assumptions_last": Property(
        lambda prover: [learners_validity.lasting(prover.subject.observes)],
        "each step keeps the assumptions on the state",
    ),
}
