"""The argument for each property of a learner: by her flows where they describe her, and otherwise as it is defined."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from symlearn.checks.conditions import Argument, as_hints, citing, holds, is_false, only_sufficient
from symlearn.checks.learning import flows, forgone, own_draw, peers
from symlearn.checks.learning.definitions import as_defined
from symlearn.checks.learning.notation import ALONE, Learner, by_motion, by_own_payoff, learner_seeing
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.steps import Citation, Mention, Paper

DEFINITION_6 = citing("ours.own_positive", Citation(Paper.BMS, "Definition 6", "Bᵢᵢ > 0 for every i"))
DEFINITION_7 = citing(
    "ours.cross_negative", Citation(Paper.BMS, "Definition 7", "no flow is negative, and some flow crosses every cut")
)
PROPOSITION_3 = citing(
    "bms.proposition3", Citation(Paper.BMS, "Proposition 3", "a cross-negative rule is absolutely expedient")
)
PROPOSITION_4 = citing(
    "bms.proposition4",
    Citation(Paper.BMS, "Proposition 4", "an unbiased rule is monotone just if it is cross-negative"),
)
QUADRATIC_FORM = citing(
    "ours.quadratic_form",
    "for an unbiased rule g = ½ Σ W(j, i) (πᵢ − πⱼ)², a quadratic form in the means",
    mentions=Mention.FLOWS,
)


def unbiasedness(prover: Prover) -> Argument:
    source = prover.subject.observes
    if source.peers:
        return peers.unbiasedness(prover)
    return forgone.unbiasedness(prover.subject) if source.forgone else own_draw.unbiasedness(prover.subject)


class Description(NamedTuple):
    """A way to give a learner flows, and the conditions under which they describe her. Those make her unbiased."""

    learner: Learner
    premises: Argument
    needed: bool  # if a premise fails, she is biased
    exact: bool = True  # a property fails wherever its conditions on the flows do


def _descriptions(subject: Subject) -> list[Description]:
    """With sure payoffs, or with peers, an unbiased rule need not have flows."""
    source, riskless = subject.observes, subject.environments.riskless
    if source.peers:
        whole = Description(by_motion(source), peers.by_linear_motion(source), needed=False)
        by_draws = Description(by_own_payoff(source), peers.for_each_draw(source, riskless), needed=False, exact=False)
        return [whole, by_draws] if source.peers <= peers.FEW_PEERS else [by_draws, whole]
    if source.forgone:
        if riskless:
            return [Description(by_motion(source), [forgone.LINEAR_MOTION, forgone.linear(source)], needed=False)]
        return [Description(by_motion(source), forgone.unbiasedness(subject), needed=True)]
    if riskless and not own_draw.is_affine_form(subject):
        return [Description(ALONE, [*own_draw.unbiasedness(subject), own_draw.AFFINE], needed=False)]
    return [Description(ALONE, own_draw.unbiasedness(subject), needed=True)]


def _description(prover: Prover) -> Description | None:
    return next((each for each in _descriptions(prover.subject) if each.needed or holds(prover, each.premises)), None)


def has_no_flows(prover: Prover) -> bool:
    """Whether it is known that flows do not describe the rule, even if it is unbiased."""
    return all(not each.needed and is_false(prover, each.premises) for each in _descriptions(prover.subject))


OnFlows = Callable[[Learner], Argument]


def _by_flows(prover: Prover, conditions: OnFlows) -> Argument:
    """The conditions under which the flows describe the rule, and then some on the flows."""
    learner, premises, _, exact = _description(prover) or _descriptions(prover.subject)[0]
    found = conditions(learner)
    return [*premises, *(found if exact else only_sufficient(found))]


def _or_as_defined(prover: Prover, conditions: OnFlows, of_the_best: bool, strict: bool) -> Argument:
    """By flows, unless they do not describe the rule, or are only sufficient and do not show it."""
    description = _description(prover)
    if description is not None:
        argument = _by_flows(prover, conditions)
        if description.exact or holds(prover, argument):
            return argument
    source = prover.subject.observes
    learner = learner_seeing(source)
    # A biased rule loses in a bandit that is tilted against it (Lemma 1), which sampling alone seldom finds.
    return [*as_hints(unbiasedness(prover)), *as_defined(learner, of_the_best, strict)]


def _cross_negative(subject: Subject, learner: Learner) -> Argument:
    return [DEFINITION_7, flows.no_negative_flow(learner), flows.connected(learner, subject.labels.largest)]


def _definite(subject: Subject, learner: Learner, strict: bool) -> Argument:
    labels = subject.labels.largest
    if subject.rule.actions and labels >= subject.rule.actions:  # every action has a label, so there is none to pool
        labels = 0
    return [QUADRATIC_FORM, *flows.definiteness(learner, strict, labels)]


def own_positivity(prover: Prover) -> Argument:
    return _by_flows(prover, lambda learner: [DEFINITION_6, flows.own_positive(learner)])


def cross_negativity(prover: Prover) -> Argument:
    return _by_flows(prover, lambda learner: _cross_negative(prover.subject, learner))


def monotonicity(prover: Prover) -> Argument:
    def conditions(learner: Learner) -> Argument:
        return [*_cross_negative(prover.subject, learner), PROPOSITION_4]

    return _or_as_defined(prover, conditions, of_the_best=True, strict=True)


def absolute_expediency(prover: Prover) -> Argument:
    def conditions(learner: Learner) -> Argument:
        if holds(prover, cross_negativity(prover)):
            return only_sufficient([*_cross_negative(prover.subject, learner), PROPOSITION_3])
        return [*_definite(prover.subject, learner, strict=True), replace(flows.own_positive(learner), needed=False)]

    return _or_as_defined(prover, conditions, of_the_best=False, strict=True)


def dominance(prover: Prover) -> Argument:
    """Of the difference of two rules. If it were biased, a tilt would make it lose (Lemma 1)."""

    def conditions(learner: Learner) -> Argument:
        return _definite(prover.subject, learner, strict=False)

    return _or_as_defined(prover, conditions, of_the_best=False, strict=False)
