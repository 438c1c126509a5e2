"""The conditions under which a large population of imitators does not move away from a dominant action.

With one sample they are necessary too, unless payoffs are sure.

As in `learners.py`, nothing may move when all are drawn alike, and a flow must have the shape. `_by_pairs` asks this of
the net flow between two members, for a rule that imitates. `_by_groups` asks it of the *arrivals*, which are how many
of a whole group play an action tomorrow. That is longer, but also suits a rule that explores.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from symlearn.checks import bandits
from symlearn.checks.bandits import with_shares
from symlearn.checks.conditions import Argument, Condition, citing, first_that_holds, only_sufficient
from symlearn.checks.imitation.groups import Group, groups_of
from symlearn.checks.imitation.responses import imitates
from symlearn.checks.risk.bandits import against_a_drift, against_a_shape, better_and_worse
from symlearn.checks.risk.shapes import GIVEN, PAYOFFS, Shape
from symlearn.core.point import Point, sure
from symlearn.core.reals import Number
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject

MOST_PERMUTED = 2  # with more samples, a claim about every order of the payoffs is too long
BY_PAIRS = citing(
    "ours.dominance_pairs",
    "no net flow is expected between two actions that are drawn alike, and a worse draw only adds to an outflow",
)
BY_GROUPS = citing(
    "ours.dominance_groups",
    "nothing is expected to move when a group is drawn alike, and a worse draw of a member is no loss to other actions",
)
DRIFTS = "shares drift when all actions pay alike"


def _members(subject: Subject, probe: Probe) -> tuple[list[int], list[Number]]:
    """The actions of the probe's group, and those of its payoffs that the obligation has a variable for."""
    source = subject.observes
    return [probe[a] for a in source.actions], [probe[x] for x in source.payoffs if x in probe.bound]


def _drifting(shape: Shape, subject: Subject, probe: Probe) -> Iterator[Point]:
    actions, payoffs = _members(subject, probe)
    for played in (actions[:1], actions[:2], actions):
        yield from against_a_drift(shape, subject, with_shares(probe.point, played), payoffs)


def _misshapen(shape: Shape, best: str, subject: Subject, probe: Probe) -> Iterator[Point]:
    actions, payoffs = _members(subject, probe)
    point = with_shares(probe.point, [*actions, probe[best]] if best == "r" else actions)
    return against_a_shape(point, probe[best], probe["i"], better_and_worse(shape, probe), payoffs)


@cache
def _by_pairs(shape: Shape, group: Group) -> Argument:
    claim = f"{group.net('x', 'y')} == -{group.net('y', 'x')}"
    alike = group.about_a_pair("the net flow changes sign when the two payoffs are swapped", claim, "x y")
    title = f"the net flow out of an action {shape.has_it} its payoff"
    has_shape = group.about_a_pair(title, shape.of(lambda x: group.net(x, "y")), f"{PAYOFFS} y", GIVEN)
    return [
        BY_PAIRS,
        Condition(alike, DRIFTS, partial(_drifting, shape)),
        *shape.steps,
        Condition(
            has_shape, f"the net flow out of an action {shape.lacks_it} its payoff", partial(_misshapen, shape, "j")
        ),
    ]


@cache
def _by_groups(shape: Shape, group: Group) -> Argument:
    """A member's place makes no difference to the arrivals, so it is enough to vary the payoff of the first."""
    source = group.source
    actions, payoffs = " ".join([*source.actions, "r"]), " ".join(source.payoffs)
    arrivals = " + ".join(group.arrivals(order) for order in itertools.permutations(source.payoffs))
    today = " + ".join(f"({action} == r)" for action in source.actions)
    claim = f"{arrivals} == {math.factorial(source.size)} * ({today})"
    alike = group.about("nothing is expected to move when a group is drawn alike", claim, actions, payoffs)
    has_shape = group.about(
        f"the flow into any other action {shape.has_it} a member's payoff",
        shape.of(lambda x: group.arrivals([x, *source.payoffs[1:]])),
        actions,
        " ".join([PAYOFFS, *source.payoffs[1:]]),
        given=f"r != i and {GIVEN}",
    )
    failure = f"the flow into another action {shape.lacks_it} a member's payoff"
    return [
        BY_GROUPS,
        Condition(alike, DRIFTS, partial(_drifting, shape)),
        *shape.steps,
        Condition(has_shape, failure, partial(_misshapen, shape, "r")),
    ]


def _sure_payoffs(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The group's own payoffs, with every other action as bad as i."""
    actions, payoffs = _members(subject, probe)
    arms = {action: sure(payoff) for action, payoff in reversed(list(zip(actions, payoffs, strict=True)))}
    for played in (actions[:2], actions):
        yield bandits.with_arms(with_shares(probe.point, played), arms, sure(probe["x"]))


@cache
def _with_sure_payoffs(group: Group) -> Argument:
    title = "the net flow between two members never goes to the worse paid"
    obligation = group.about_a_pair(title, f"{group.net('x', 'y')} >= 0", "x y", "x < y")
    return [
        citing("ours.dominance_by_means", "with sure payoffs, the dominant actions are the best ones"),
        Condition(obligation, "the net flow goes to the worse action", _sure_payoffs),
    ]


def _arguments(shape: Shape, subject: Subject) -> Iterator[Argument]:
    riskless, peers = subject.environments.riskless, subject.observes.peers
    imitating = replace(imitates(subject), failure=DRIFTS, cases=partial(_drifting, shape))
    groups = groups_of(subject)
    for group in groups:
        argument = [imitating, *(_with_sure_payoffs(group) if riskless else _by_pairs(shape, group))]
        yield argument if peers == 1 and not riskless else only_sufficient(argument)
    if peers <= MOST_PERMUTED and (peers > 1 or riskless):
        yield only_sufficient(_by_groups(shape, groups[0]))


def argument(shape: Shape, prover: Prover) -> Argument:
    return first_that_holds(prover, shape.claim, _arguments(shape, prover.subject))
