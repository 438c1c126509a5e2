"""That every response of a learner is a distribution, and that a step keeps the assumptions on her state."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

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

SUMS_TO_ONE_TODAY = ALONE.about("today's probabilities sum to 1", "sum(sigma[k] for k in actions) == 1")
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


@cache
def _validity(
    source: Source, possible: str, at_ends: bool, has_updates: bool, any_state_will_do: bool, picks_best: bool
) -> Argument:
    """The conditions for every response to be a distribution. `validity` reads these flags off the rule.

    `possible` is the premise that an observation can occur.
    """
    failure = "a response is not a probability distribution"
    argument: list[Condition | Step] = [AT_ENDS] if at_ends else []
    if has_updates:
        claim = "updates_defined({seen}, i) == 1"
        defined = _after_any_observation(source, "every update is defined", claim, "i", given=possible, by_bounds=True)
        argument.append(Condition(defined, failure, observed))
    # In these cases a route below supplies what a direct search would lack, so it is tried first.
    routes_first = picks_best or (source.forgone and has_updates and not any_state_will_do)
    hints: dict[str, Any] = {
        "given": possible,
        "at_ends": at_ends,
        "updates_whole": any_state_will_do,
        "costly": routes_first,
    }
    not_negative = "every probability is defined and not negative"
    for obligation in (
        _after_any_observation(source, not_negative, "L({L}, i) >= 0", "i", by_bounds=True, **hints),
        _after_any_observation(source, "the probabilities sum to 1", "sum(L({L}, k) for k in actions) == 1", **hints),
    ):
        routes: Routes = []
        if picks_best:
            within = replace(obligation, given=f"keeps_assumptions({_observation(source)}) == 1")
            routes = [(lasting(source).obligation, KEPT, within)]
        if source.forgone:
            routes = [*routes, _given_the_best_paid(obligation)]
        argument.append(Condition(obligation, failure, observed, routes))
    return argument


def validity(prover: Prover) -> Argument:
    subject, rule = prover.subject, prover.subject.rule
    chosen = rule.model.holds.chosen
    nodes = []
    if chosen:
        trees = [chosen, *(definition.body for definition in rule.definitions.values())]
        nodes = [node for tree in trees for node in tree.walk()]
    picks_best = any(node.op in ("max", "min", "all", "any") for node in nodes)
    # A `choose` that is a softmax, or picks a best action, is far cheaper to show right in any state at all.
    any_state_will_do = picks_best or any(node.value == "exp" for node in nodes)
    possible = " and ".join(subject.observes.paid_alike) if subject.environments.riskless else ""
    argument = _validity(
        subject.observes, possible, is_affine_form(subject), bool(rule.updates), any_state_will_do, picks_best
    )
    if rule.model.holds.is_given:
        # A failure here is an error of input, which `refuse_bad_input` reports, so it has no counterexample.
        return [Condition(SUMS_TO_ONE_TODAY, "", lambda subject, probe: ()), *argument]
    return argument
