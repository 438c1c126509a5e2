"""The conditions on the flows of an unbiased learning rule.

The *flow* W(j, i) = σᵢ σⱼ Bⱼᵢ is how fast a higher payoff for j draws probability away from i, weighted by the chance
that j is played. In an unbiased rule the flows into each action add up to those out of it. So the expected motion is
f(i) = Σⱼ W(j, i) (πᵢ − πⱼ), and the expected gain is g = ½ Σᵢⱼ W(j, i) (πᵢ − πⱼ)².

Obligations are written in the abbreviations of `notation.py`. Those about all the flows at once come from `networks/`,
which also defines *definite*, *pivot* and *pool*.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from symlearn.checks import bandits
from symlearn.checks.conditions import Condition, citing
from symlearn.checks.learning.networks.at_a_point import Network
from symlearn.checks.learning.networks.generated import MAX_LABELS
from symlearn.checks.learning.networks.paths import CONNECTED, connected_by_size, routes_to_connected
from symlearn.checks.learning.networks.pivots import elimination_title, pooled_pivots, route_to_definite
from symlearn.checks.learning.notation import Learner
from symlearn.core.exact import Exact
from symlearn.core.point import Point, sure
from symlearn.language.interpreter import Scope
from symlearn.prover.ledger import Route, Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe, Tester
from symlearn.prover.subject import Subject
from symlearn.records.steps import Mention

# One flow at a time


def _best_alone(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The bandit in which action i pays the most, and every other the least."""
    low, high = bandits.ends(subject, probe.point)
    yield bandits.with_arms(probe.point, {probe["i"]: sure(high)}, sure(low))


SOME_PEER = citing("ours.some_peer", "the peers' shares sum to 1, so some action h has a positive one")


@cache
def own_positive(learner: Learner) -> Condition:
    title = "each action gains from its own payoff"
    claim = f"{learner.response('i', 'hi', 'i')} > {learner.response('i', 'lo', 'i')}"
    routes = []
    if learner.by_motion:
        claim = "W(i, i) < 0"
    if learner.by_motion and learner.source.peers:
        routes = [(SOME_PEER, learner.about(title, claim, "i h", given="p[h] > 0"))]
    failure = "an action's probability does not rise with its own payoff"
    return Condition(learner.about(title, claim, "i"), failure, _best_alone, routes)


def _against_the_flow(subject: Subject, probe: Probe) -> Iterator[Point]:
    """Proposition 4: i is best, j is worst, and the others are nearly as good as i."""
    low, high = bandits.ends(subject, probe.point)
    small_gaps = [gap for gap in bandits.SMALL if gap * probe.point.size <= 2]
    for gap in (1, *small_gaps):
        best_and_worst = {probe["i"]: sure(high), probe["j"]: sure(low)}
        yield bandits.with_arms(probe.point, best_and_worst, sure(high - (high - low) * gap))


@cache
def no_negative_flow(learner: Learner) -> Condition:
    obligation = learner.about("no flow is negative", "W(j, i) >= 0", "i j", given="i != j")
    return Condition(obligation, "a higher payoff for one action raises another's probability", _against_the_flow)


# The network is connected

PEERS_TRADE = "an action that peers play trades with every other"


@cache
def connected(learner: Learner, labels: int) -> Condition:
    """`labels` is the largest action that the rule names by number."""

    def holds(scope: Scope, domain: Exact) -> bool:
        return Network(learner, scope, domain).is_connected()

    def across_the_cut(subject: Subject, probe: Probe) -> Iterator[Point]:
        """The bandit in which the actions on one side of a cut with no flow pay the most, and the rest the least."""
        low, high = bandits.ends(subject, probe.point)
        one_side = _network_at(learner, obligation, subject, probe).joined_to_first()
        yield bandits.with_arms(probe.point, dict.fromkeys(one_side, sure(high)), sure(low))

    obligation = learner.about(CONNECTED, holds)
    routes = list(routes_to_connected(learner, labels))
    if learner.by_motion and learner.source.peers:
        title, given = PEERS_TRADE, "i != h and p[h] > 0"
        routes.insert(0, (SOME_PEER, learner.about(title, "S(h, i) > 0", "i h", given=given, theorem="ours.paths")))
    failure = "some set of actions neither gains from the others nor loses to them"
    return Condition(obligation, failure, across_the_cut, routes, equivalents=connected_by_size(learner))


def _network_at(learner: Learner, obligation: Obligation, subject: Subject, probe: Probe) -> Network:
    prepared = Tester(subject).scope_of(obligation, probe)
    assert prepared is not None  # a probe meets the assumptions
    return Network(learner, prepared.scope, prepared.domain)


# The gain is definite


@cache
def definiteness(learner: Learner, strict: bool, labels: int) -> list[Condition]:
    """With `strict`, that g > 0 unless all means are equal; and otherwise that g ≥ 0."""
    first: Routes = [] if strict else [_termwise(learner)]
    by_size: Routes = [partial(route_to_definite, learner, strict)]
    last: Routes = [_by_centring(learner, strict), *by_size]
    if not 0 < labels <= MAX_LABELS:
        return [_definite(learner, strict, pooled=False, routes=[*first, *last], equivalents=by_size)]
    pivots = pooled_pivots(learner, strict, labels)
    # The pooled form is small for every n, and where it fails so does g. So it is a quick way to a counterexample.
    pooled_routes: Routes = [[pivots], partial(_with_labels_missing, learner, strict, labels)]
    pooled = _definite(learner, strict, pooled=True, routes=pooled_routes, equivalents=pooled_routes)
    routes = [*first, _by_pooling(learner, strict, pivots), *last]
    return [replace(pooled, needed=False), _definite(learner, strict, pooled=False, routes=routes, equivalents=by_size)]


def _with_labels_missing(learner: Learner, strict: bool, labels: int, size: int) -> Route:
    """With fewer actions than labels there is nothing to pool, and the pooled pivots are undefined whatever g is."""
    return route_to_definite(learner, strict, size) if size < labels else ()


def _definite(learner: Learner, strict: bool, pooled: bool, routes: Routes, equivalents: Routes) -> Condition:
    """The condition that elimination finds no means at which g fails."""

    def holds(scope: Scope, domain: Exact) -> bool:
        return Network(learner, scope, domain).failing_means(strict, pooled) is None

    def cases(subject: Subject, probe: Probe) -> Iterator[Point]:
        means = _network_at(learner, obligation, subject, probe).failing_means(strict, pooled)
        assert means is not None  # the obligation fails at the probe
        yield from bandits.along(subject, probe.point, means)

    obligation = learner.about(elimination_title(strict, pooled), holds, concrete=not pooled)
    return Condition(obligation, "expected payoff does not rise in this bandit", cases, routes, equivalents=equivalents)


def _termwise(learner: Learner) -> Route:
    return (
        citing("ours.termwise", "a sum of squares with no negative weight is not negative"),
        learner.about("no pair of actions has a negative weight in g", "S(j, i) >= 0", "i j", given="i != j"),
    )


def _by_pooling(learner: Learner, strict: bool, pivots: Obligation) -> Route:
    """The route that treats all the actions with no label as one, which leaves a form of a fixed size for every n."""
    above = ">" if strict else ">="
    weight = "positive weight" if strict else "weight that is not negative"
    return (
        learner.about(
            "a labelled action trades with the others in proportion to their probabilities",
            "S(i, j) / sigma[j] == S(i, k) / sigma[k]",
            "i j k",
            given="i <= labels and j > labels and k > labels",
        ),
        citing(
            "ours.pooling",
            "so g is its value with the other actions pooled at their mean payoff, plus a term for each pair of them",
        ),
        pivots,
        learner.about(
            f"each such term is a square with a {weight}",
            f"S(j, k) + sigma[j] * sum(S(a, k) for a in actions if a <= labels) / rest {above} 0",
            "j k",
            given="j != k and j > labels and k > labels",
        ),
    )


def _by_centring(learner: Learner, strict: bool) -> Route:
    """The route that writes g in the deviations of the means from their average."""
    above = ">" if strict else ">="
    return (
        citing(
            "ours.centring",
            "g depends on the means only through their deviations d from the average, and Σ σ d = 0",
            mentions=Mention.DEVIATIONS,
        ),
        learner.about(
            "g is positive where some deviation is not zero" if strict else "g is never negative",
            f"sum(d(k) * sum(W(j, k) * (d(k) - d(j)) for j in actions if j != k) for k in actions) {above} 0",
            "i",
            given="v[i] != 0",
        ),
    )
