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
from symlearn.checks.networks.at_a_point import Network
from symlearn.checks.networks.generated import MAX_LABELS
from symlearn.checks.networks.paths import CONNECTED, routes_to_connected
from symlearn.checks.networks.pivots import elimination_title, pooled_pivots, route_to_definite
from symlearn.checks.notation import about_learning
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


OWN_POSITIVE = Condition(
    about_learning("each action gains from its own payoff", "L(i, hi, i) > L(i, lo, i)", "i"),
    "an action's probability does not rise with its own payoff",
    _best_alone,
)


def _against_the_flow(subject: Subject, probe: Probe) -> Iterator[Point]:
    """Proposition 4: i is best, j is worst, and the others are nearly as good as i."""
    low, high = bandits.ends(subject, probe.point)
    small_gaps = [gap for gap in bandits.SMALL if gap * probe.point.size <= 2]
    for gap in (1, *small_gaps):
        best_and_worst = {probe["i"]: sure(high), probe["j"]: sure(low)}
        yield bandits.with_arms(probe.point, best_and_worst, sure(high - (high - low) * gap))


NO_NEGATIVE_FLOW = Condition(
    about_learning("no flow is negative", "W(j, i) >= 0", "i j", given="i != j"),
    "a higher payoff for one action raises another's probability",
    _against_the_flow,
)


# The network is connected


@cache
def connected(labels: int) -> Condition:
    """`labels` is the largest action that the rule names by number."""
    return Condition(
        Obligation(CONNECTED, _is_connected),
        "some set of actions neither gains from the others nor loses to them",
        _across_the_cut,
        routes_to_connected(labels),
    )


def _is_connected(scope: Scope, domain: Exact) -> bool:
    return Network(scope, domain).is_connected()


def _across_the_cut(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The bandit in which the actions on one side of a cut with no flow pay the most, and the rest the least."""
    low, high = bandits.ends(subject, probe.point)
    one_side = _network_at(subject, probe).joined_to_first()
    yield bandits.with_arms(probe.point, dict.fromkeys(one_side, sure(high)), sure(low))


def _network_at(subject: Subject, probe: Probe) -> Network:
    prepared = Tester(subject).scope(probe.point)
    assert prepared is not None  # a probe meets the assumptions
    return Network(prepared.scope, prepared.domain)


# The gain is definite


@cache
def definiteness(strict: bool, labels: int) -> list[Condition]:
    """With `strict`, that g > 0 unless all means are equal; and otherwise that g ≥ 0."""
    first: Routes = [] if strict else [TERMWISE]
    last: Routes = [_by_centring(strict), partial(route_to_definite, strict)]
    if not 0 < labels <= MAX_LABELS:
        return [_definite(strict, pooled=False, routes=[*first, *last])]
    pivots = pooled_pivots(strict, labels)
    # The pooled form is small for every n, and where it fails so does g. So it is a quick way to a counterexample.
    quick_failure = replace(_definite(strict, pooled=True, routes=[[pivots]]), needed=False)
    return [quick_failure, _definite(strict, pooled=False, routes=[*first, _by_pooling(strict, pivots), *last])]


def _definite(strict: bool, pooled: bool, routes: Routes) -> Condition:
    """The condition that elimination finds no means at which g fails."""

    def holds(scope: Scope, domain: Exact) -> bool:
        return Network(scope, domain).failing_means(strict, pooled) is None

    def cases(subject: Subject, probe: Probe) -> Iterator[Point]:
        means = _network_at(subject, probe).failing_means(strict, pooled)
        assert means is not None  # the obligation fails at the probe
        yield from bandits.along(subject, probe.point, means)

    obligation = Obligation(elimination_title(strict, pooled), holds, concrete=not pooled)
    return Condition(obligation, "expected payoff does not rise in this bandit", cases, routes)


TERMWISE: Route = (
    citing("ours.termwise", "a sum of squares with no negative weight is not negative"),
    about_learning("no pair of actions has a negative weight in g", "S(j, i) >= 0", "i j", given="i != j"),
)


def _by_pooling(strict: bool, pivots: Obligation) -> Route:
    """The route that treats all the actions with no label as one, which leaves a form of a fixed size for every n."""
    above = ">" if strict else ">="
    weight = "positive weight" if strict else "weight that is not negative"
    return (
        about_learning(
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
        about_learning(
            f"each such term is a square with a {weight}",
            f"S(j, k) + sigma[j] * sum(S(a, k) for a in actions if a <= labels) / rest {above} 0",
            "j k",
            given="j != k and j > labels and k > labels",
        ),
    )


def _by_centring(strict: bool) -> Route:
    """The route that writes g in the deviations of the means from their average."""
    above = ">" if strict else ">="
    return (
        citing(
            "ours.centring",
            "g depends on the means only through their deviations d from the average, and Σ σ d = 0",
            mentions=Mention.DEVIATIONS,
        ),
        about_learning(
            "g is positive where some deviation is not zero" if strict else "g is never negative",
            f"sum(d(k) * sum(W(j, k) * (d(k) - d(j)) for j in actions if j != k) for k in actions) {above} 0",
            "i",
            given="v[i] != 0",
        ),
    )
