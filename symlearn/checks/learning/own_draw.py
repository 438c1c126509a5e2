"""When a learner's response to her own payoff is unbiased: Proposition 1."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from symlearn.checks import bandits
from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.learning.notation import ALONE, Learner
from symlearn.core.point import Point, lottery, sure
from symlearn.prover.points.probes import Probe
from symlearn.prover.subject import Subject
from symlearn.records.steps import Citation, Paper

AT_ENDS = citing("ours.ends", "the response is affine in the payoff, so the two ends of the range are enough")
WITH_SURE_PAYOFFS = citing(
    "ours.unbiased_sure",
    Citation(Paper.BMS, "Definition 5", "equal means are equal payoffs", setting="with sure payoffs"),
)
PROPOSITION_1 = citing(
    "ours.unbiased",
    Citation(
        Paper.BMS,
        "Proposition 1",
        "a rule is unbiased just if it is affine in the payoff and meets conditions (3) and (4)",
    ),
)


def is_affine_form(subject: Subject) -> bool:
    """Whether every rule of the subject sees one payoff, and is affine in it by the way it is written."""
    return subject.observes.is_own_draw and all(rule.model.response.affine for rule in subject.rules)


def _equal_means(subject: Subject, probe: Probe) -> Iterator[Point]:
    """Step 1 of Proposition 1: every action pays x for sure, or one of them is a lottery with that mean."""
    low, high = bandits.ends(subject, probe.point)
    risky = [{probe["j"]: lottery(low, high, probe["x"])}] if "j" in probe.bound else []
    for arms in (*risky, {}):
        yield from bandits.tilted(subject, bandits.with_arms(probe.point, arms, sure(probe["x"])))


@cache
def affine(learner: Learner) -> Condition:
    at_x, at_low, at_high = (learner.response("j", x, "i") for x in ("x", "lo", "hi"))
    claim = f"{at_x} == {at_low} + ({at_high} - {at_low}) * (x - lo) / (hi - lo)"
    obligation = learner.about("the response is affine in the payoff", claim, "i j", "x")
    return Condition(obligation, "the response is not affine in the payoff", _equal_means)


@cache
def no_drift(learner: Learner) -> Condition:
    claim = f"sum(sigma[j] * {learner.response('j', 'x', 'i')} for j in actions) == sigma[i]"
    if learner.by_motion:
        claim = "M(spike(i, x, x), i) == 0"
    obligation = learner.about("nothing moves when all actions pay the same", claim, "i", "x")
    return Condition(obligation, "probabilities drift when all actions pay the same", _equal_means)


AFFINE, NO_DRIFT = affine(ALONE), no_drift(ALONE)
NO_DRIFT_AT_ENDS = replace(NO_DRIFT, obligation=replace(NO_DRIFT.obligation, at_ends=True))
IN_AFFINE_FORM = citing("ours.affine_form", "the rule is written in the affine form (1), (2)")


def unbiasedness(subject: Subject) -> Argument:
    if subject.environments.riskless:
        return [WITH_SURE_PAYOFFS, NO_DRIFT]
    if is_affine_form(subject):
        return [PROPOSITION_1, IN_AFFINE_FORM, AT_ENDS, NO_DRIFT_AT_ENDS]
    if subject.environments.ends_only:
        return [PROPOSITION_1, citing("ours.binary", "on two payoffs every response is affine"), NO_DRIFT]
    return [PROPOSITION_1, AFFINE, NO_DRIFT]
