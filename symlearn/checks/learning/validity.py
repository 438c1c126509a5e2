"""That every response of a learner is a distribution, and that a step keeps the assumptions on her state.

After any observation, each update must be defined, no probability may be negative, and they must sum to 1. The
rule's `Shape` says which of these need a proof, and which way to prove them is likely to be quick.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import cache, partial
from typing import Any, NamedTuple

from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.learning.notation import ALONE, learner_seeing
from symlearn.checks.learning.own_draw import AT_ENDS, is_affine_form
from symlearn.core.point import Point
from symlearn.language.syntax import FORGONE
from symlearn.prover.ledger import Route, Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.steps import Step
from symlearn.rules.model import Source
from symlearn.rules.rule import Rule

SUMS_TO_ONE_TODAY = ALONE.about("the present probabilities sum to 1", "sum(sigma[k] for k in actions) == 1")
KEPT = citing("ours.kept", "so tomorrow's state may be taken to meet the assumptions")


def observed(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The one observation at which the obligation failed."""
    if subject.observes.forgone:
        seen = [(probe["j"], probe.point.variables[FORGONE][probe["j"] - 1])]
    else:
        seen = [(probe[action], probe[payoff]) for action, payoff in subject.observes.draws]
    yield replace(probe.point, bandit=(), observation=tuple(seen))


def _after_any_observation(source: Source, title: str, claim: str, actions: str = "", **details: Any) -> Obligation:
    """In the claim, {L} stands for the first arguments of L, and {seen} for the whole observation."""
    learner = learner_seeing(source)
    text = claim.format(L=", ".join(source.arguments[:-1]), seen=_observation(source))
    payoffs = "" if source.forgone else " ".join(source.payoffs)
    return learner.about(title, text, " ".join([*actions.split(), *source.actions]), payoffs, **details)


def _observation(source: Source) -> str:
    return "j, u[j], u" if source.forgone else ", ".join(source.letters)


@cache
def lasting(source: Source) -> Condition:
    return Condition(
        _after_any_observation(
            source, "each step keeps the assumptions on the state", "keeps_assumptions({seen}) == 1"
        ),
        "one step can lead out of the assumptions, so the verdicts cover one step and not a whole run",
        observed,
    )


def _given_the_best_paid(obligation: Obligation) -> Route:
    """A rule that divides by a sum of regrets is defined since some action has one, which a search does not guess."""
    best = "all(u[k] <= u[h] for k in actions)"
    cited = citing("ours.best_paid", "some action h pays the most")
    return cited, replace(obligation, actions=f"{obligation.actions} h", given=best)


def _within_the_assumptions(source: Source, obligation: Obligation) -> Route:
    """To share among the best actions may be right only in a state that meets the assumptions, as tomorrow's does."""
    within = replace(obligation, given=f"keeps_assumptions({_observation(source)}) == 1")
    return lasting(source).obligation, KEPT, within


class Choice(Enum):
    """How `choose` turns a state into a strategy, as far as its syntax shows."""

    BEST = auto()  # it picks a best action, by a max, min, all or any over the actions
    SOFTMAX = auto()  # it has none of those, but has exp
    OTHER = auto()  # anything else, or the rule has no `choose`


def _choice_of(rule: Rule) -> Choice:
    chosen = rule.model.holds.chosen
    if not chosen:
        return Choice.OTHER
    trees = [chosen, *(definition.body for definition in rule.definitions.values())]
    nodes = [node for tree in trees for node in tree.walk()]
    if any(node.op in ("max", "min", "all", "any") for node in nodes):
        return Choice.BEST
    return Choice.SOFTMAX if any(node.value == "exp" for node in nodes) else Choice.OTHER


class Shape(NamedTuple):
    """All that the argument needs to know of a rule. Rules of one shape share their obligations."""

    source: Source
    possible: str  # the premise that an observation can occur; empty if all can
    is_affine: bool  # in the payoff, so that the two ends of the range are enough
    has_updates: bool
    choice: Choice

    @property
    def any_state_will_do(self) -> bool:
        """A softmax, or a choice of a best action, is far cheaper to show right with the updates left unread."""
        return self.choice is not Choice.OTHER

    @property
    def routes_first(self) -> bool:
        """Whether a route supplies what a direct search would lack, and so is tried before it."""
        if self.choice is Choice.BEST:  # see `_within_the_assumptions`
            return True
        if self.choice is Choice.SOFTMAX:
            return False
        return self.source.forgone and self.has_updates  # see `_given_the_best_paid`

    def routes(self, obligation: Obligation) -> Routes:
        routes = []
        if self.choice is Choice.BEST:
            routes.append(_within_the_assumptions(self.source, obligation))
        if self.source.forgone:
            routes.append(_given_the_best_paid(obligation))
        return routes


def _updates_are_defined(shape: Shape) -> Obligation:
    title, claim = "every update is defined", "updates_defined({seen}, i) == 1"
    return _after_any_observation(shape.source, title, claim, "i", given=shape.possible, by_bounds=True)


def _is_a_distribution(shape: Shape) -> tuple[Obligation, Obligation]:
    about_the_response = partial(
        _after_any_observation,
        shape.source,
        given=shape.possible,
        at_ends=shape.is_affine,
        updates_whole=shape.any_state_will_do,
        costly=shape.routes_first,
    )
    return (
        about_the_response("every probability is defined and not negative", "L({L}, i) >= 0", "i", by_bounds=True),
        about_the_response("the probabilities sum to 1", "sum(L({L}, k) for k in actions) == 1"),
    )


class OnResponses(NamedTuple):
    """The conditions for every response to be a distribution, in the order in which they are tried."""

    updates_defined: Condition | None  # if the rule has updates
    not_negative: Condition
    sums_to_one: Condition


@cache
def on_responses(shape: Shape) -> OnResponses:
    failure = "a response is not a probability distribution"
    updates_defined = Condition(_updates_are_defined(shape), failure, observed) if shape.has_updates else None
    not_negative, sums_to_one = (
        Condition(obligation, failure, observed, shape.routes(obligation)) for obligation in _is_a_distribution(shape)
    )
    return OnResponses(updates_defined, not_negative, sums_to_one)


def shape_of(subject: Subject) -> Shape:
    return Shape(
        source=subject.observes,
        possible=" and ".join(subject.observes.paid_alike) if subject.environments.riskless else "",
        is_affine=is_affine_form(subject),
        has_updates=bool(subject.rule.updates),
        choice=_choice_of(subject.rule),
    )


def validity(prover: Prover) -> Argument:
    shape = shape_of(prover.subject)
    argument: list[Condition | Step] = []
    if prover.subject.rule.model.holds.is_given:
        # A failure here is an error of input, which `refuse_bad_input` reports, so it has no counterexample.
        argument.append(Condition(SUMS_TO_ONE_TODAY, "", lambda subject, probe: ()))
    if shape.is_affine:
        argument.append(AT_ENDS)
    return [*argument, *filter(None, on_responses(shape))]
