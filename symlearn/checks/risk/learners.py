"""The conditions under which a learner does not move away from a dominant action.

For a learner who sees her own payoff alone they are necessary too, unless payoffs are sure.

She must be *still*, which is that nothing moves when all actions are drawn alike, and her response must have the shape.
Under Cross' rule, action i has σᵢ (1 − x) after another has paid x. That is falling and linear, so it has both shapes.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from symlearn.checks.bandits import with_shares
from symlearn.checks.conditions import Argument, Condition, citing, first_that_holds, only_sufficient
from symlearn.checks.learning import own_draw, peers
from symlearn.checks.learning.definitions import as_defined
from symlearn.checks.learning.notation import ALONE, Learner, by_motion, by_own_payoff, learner_seeing
from symlearn.checks.risk.bandits import against_a_drift, against_a_shape, better_and_worse
from symlearn.checks.risk.shapes import GIVEN, PAYOFFS, Shape
from symlearn.core.point import Point
from symlearn.core.reals import Number
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.model import Source
from symlearn.rules.responses import call

MOST_PERMUTED = 3  # with more peers, a claim about every order of the payoffs is too long
BY_SHAPE = citing(
    "ours.dominance_learning",
    "nothing moves when all actions are drawn alike, and a worse draw of another action is no loss to a dominant one",
)
DRIFTS = "probabilities drift when all actions pay alike"


def _setting(subject: Subject, probe: Probe) -> Point:
    peers_actions = [probe[action] for action in subject.observes.actions[1:] if action in probe.bound]
    return with_shares(probe.point, peers_actions) if peers_actions else probe.point


def _payoffs_in(subject: Subject, probe: Probe) -> list[Number]:
    return [probe[payoff] for payoff in subject.observes.payoffs if payoff in probe.bound]


def _drifting(shape: Shape, subject: Subject, probe: Probe) -> Iterator[Point]:
    return against_a_drift(shape, subject, _setting(subject, probe), _payoffs_in(subject, probe))


def _misshapen(shape: Shape, action: str, subject: Subject, probe: Probe) -> Iterator[Point]:
    arms, background = better_and_worse(shape, probe), _payoffs_in(subject, probe)
    return against_a_shape(_setting(subject, probe), probe["i"], probe[action], arms, background)


@cache
def has_shape(shape: Shape, source: Source, place: int) -> Condition:
    """That the payoff of the member at this place has the right effect on every action but hers."""
    action, payoff = source.draws[place]
    whose = "the payoff" if place == 0 else f"the payoff of peer {place}"

    def response(value: str) -> str:
        return call("L", [(a, value if x == payoff else x) for a, x in source.draws], "i")

    learner = learner_seeing(source)
    obligation = learner.about(
        f"the probability of any other action {shape.has_it} {whose}",
        shape.of(response),
        " ".join(["i", *source.actions]),
        " ".join([PAYOFFS, *(x for x in source.payoffs if x != payoff)]),
        given=f"i != {action} and {GIVEN}",
    )
    failure = f"the probability of another action {shape.lacks_it} {whose}"
    return Condition(obligation, failure, partial(_misshapen, shape, action))


def _still(shape: Shape, condition: Condition) -> Condition:
    return replace(condition, failure=DRIFTS, cases=partial(_drifting, shape))


def _by_own_payoff(shape: Shape, learner: Learner) -> Argument:
    return [BY_SHAPE, _still(shape, own_draw.no_drift(learner)), *shape.steps, has_shape(shape, learner.source, 0)]


@cache
def _still_when_drawn_alike(source: Source) -> Condition:
    """Draws that are alike are equally likely to come in any order."""
    orders = itertools.permutations(source.payoffs)
    responses = " + ".join(call("L", zip(source.actions, order, strict=True), "i") for order in orders)
    claim = f"sum(sigma[j] * ({responses}) for j in actions) == {math.factorial(source.size)} * sigma[i]"
    actions, payoffs = " ".join(["i", *source.actions[1:]]), " ".join(source.payoffs)
    obligation = by_motion(source).about("nothing moves when all actions are drawn alike", claim, actions, payoffs)
    return Condition(obligation, DRIFTS, lambda subject, probe: ())


def _arguments(shape: Shape, subject: Subject) -> Iterator[Argument]:
    """Each is enough, and they are tried in this order."""
    source = subject.observes
    if source.peers:
        yield [peers.FIXED_PEERS, *only_sufficient(_by_own_payoff(shape, by_own_payoff(source)))]
        if source.peers <= MOST_PERMUTED:
            shapes = [has_shape(shape, source, place) for place in range(source.size)]
            yield only_sufficient([BY_SHAPE, _still(shape, _still_when_drawn_alike(source)), *shape.steps, *shapes])
    elif subject.environments.riskless:
        yield only_sufficient(_by_own_payoff(shape, ALONE))
    elif own_draw.is_affine_form(subject):
        still: Argument = [
            BY_SHAPE,
            own_draw.IN_AFFINE_FORM,
            own_draw.AT_ENDS,
            _still(shape, own_draw.NO_DRIFT_AT_ENDS),
        ]
        # An affine response is convex, so for risk aversion there is no shape to prove.
        yield [*still, _falling_at_the_ends(shape)] if shape.is_first_order else still
    else:
        yield _by_own_payoff(shape, ALONE)
    if subject.environments.riskless or (subject.environments.ends_only and source.peers):
        # An action is then the better just if its mean is.
        learner = learner_seeing(source)
        yield [BY_MEANS, *as_defined(learner, of_the_best=True, strict=False)]


BY_MEANS = citing("ours.dominance_by_means", "with sure or binary payoffs, the dominant actions are the best ones")


@cache
def _falling_at_the_ends(shape: Shape) -> Condition:
    condition = has_shape(shape, ALONE.source, 0)
    return replace(condition, obligation=replace(condition.obligation, at_ends=True))


def argument(shape: Shape, prover: Prover) -> Argument:
    return first_that_holds(prover, shape.claim, _arguments(shape, prover.subject))
