"""When a learner who sees peers is unbiased, whatever the shares p from which their actions are drawn.

Her motion can be a polynomial in the means, or turn on how risky a peer's action is, so no one condition is exact.
These are each enough, and `unbiasedness` takes the first that is proved:

    `by_linear_motion`         her motion is linear in the means, and so has flows
    `for_each_draw`            whatever the peers drew, she is an unbiased learner of the paper's kind
    `affine_in_each_payoff`    only the means matter, and nothing moves when all actions pay the same for sure
    `_as_defined`              the definition itself
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from symlearn.checks import bandits
from symlearn.checks.affinity import affine_in_each
from symlearn.checks.conditions import Argument, Condition, citing, first_that_holds, holds
from symlearn.checks.learning.notation import by_motion, by_own_payoff
from symlearn.checks.learning.own_draw import WITH_SURE_PAYOFFS, affine, no_drift
from symlearn.core.point import Point
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.model import Source

FEW_PEERS = 2  # with more, her whole motion has so many terms that one draw at a time is tried first
FIXED_PEERS = citing(
    "ours.fixed_peers",
    "her motion is a mean of those that she has for each draw of her peers, and each has the property",
)


def _equal_means(subject: Subject, probe: Probe) -> Iterator[Point]:
    """Bandits with equal means, in which each member's action can pay what she was paid."""
    payoffs = bandits.by_action([(probe[action], probe[payoff]) for action, payoff in subject.observes.draws])
    point = bandits.with_shares(probe.point, [probe[action] for action in subject.observes.actions[1:]])
    for level in bandits.level_bandits(subject, point, payoffs):
        yield from bandits.tilted(subject, level)


def _as_sampled(subject: Subject, probe: Probe) -> Iterator[Point]:
    return bandits.tilted(subject, probe.point)


@cache
def by_linear_motion(source: Source) -> Argument:
    claim = "f(i) == sum(W(k, i) * (pi[i] - pi[k]) for k in actions if k != i)"
    obligation = by_motion(source).about("the expected motion is linear in the means", claim, "i")
    return [
        citing("ours.linear_motion", "a motion that is linear in the means, and 0 where they are equal, is by flows"),
        Condition(obligation, "the expected motion is not linear in the means", _as_sampled, necessary=False),
    ]


@cache
def for_each_draw(source: Source, sure_payoffs: bool = False) -> Argument:
    """Proposition 1, with what the peers drew held fixed.

    Her payoff may then differ from that of a peer who played the same. With sure payoffs validity does not cover that.
    """
    learner = by_own_payoff(source)
    conditions = [affine(learner), no_drift(learner)]
    if sure_payoffs:
        claim = f"sum({learner.response('j', 'x', 'k')} for k in actions) == 1"
        sums_to_one = learner.about("the probabilities sum to 1, whatever each is paid", claim, "j", "x")
        conditions.append(Condition(sums_to_one, "the probabilities do not sum to 1", _as_sampled))
    return [FIXED_PEERS, *(replace(each, cases=lambda subject, probe: (), necessary=False) for each in conditions)]


@cache
def affine_in_each_payoff(source: Source) -> Condition:
    claim = affine_in_each("L", source.draws, source.payoffs, "i")
    actions, payoffs = " ".join(["i", *source.actions]), " ".join(source.payoffs)
    obligation = by_motion(source).about("the response is affine in each payoff", claim, actions, payoffs)
    return Condition(obligation, "probabilities move though all means are equal", _equal_means, necessary=False)


@cache
def _as_defined(source: Source) -> Condition:
    equal_means = "all(pi[k] == pi[i] for k in actions)"
    obligation = by_motion(source).about("nothing moves when all means are equal", "f(i) == 0", "i", given=equal_means)
    return Condition(obligation, "probabilities move though all means are equal", _as_sampled)


def unbiasedness(prover: Prover) -> Argument:
    source, environments = prover.subject.observes, prover.subject.environments
    still = no_drift(by_motion(source))
    if environments.riskless:
        return [WITH_SURE_PAYOFFS, still]
    if source.peers > FEW_PEERS and holds(prover, for_each_draw(source)):
        return for_each_draw(source)
    if prover.look(still.obligation):
        return [still, _as_defined(source)]
    by_means = citing("ours.peers_by_means", "so her motion is what it would be if each action paid its mean for sure")
    # A variable for a binary payoff cannot stand for its mean.
    as_if_sure: list[Argument] = [] if environments.ends_only else [[affine_in_each_payoff(source), by_means, still]]
    arguments: list[Argument] = [by_linear_motion(source), for_each_draw(source), *as_if_sure, [_as_defined(source)]]
    return first_that_holds(prover, "unbiased", arguments)
