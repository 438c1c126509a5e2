"""The conditions on the flows of an unbiased learning rule.

The flow W(j, i) = σᵢ σⱼ Bⱼᵢ is balanced, so f(i) = Σⱼ W(j, i) (πᵢ − πⱼ) and g = ½ Σᵢⱼ W(j, i) (πᵢ − πⱼ)².
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from symlearn.checks import bandits, networks
from symlearn.checks.conditions import Condition, citing
from symlearn.checks.definite import BLOCK, failing_means
from symlearn.checks.notation import about_learning
from symlearn.core.deciding import POSITIVE
from symlearn.core.exact import Exact
from symlearn.core.point import Point, sure
from symlearn.language.interpreter import Scope, Value
from symlearn.prover.ledger import Route, Routes
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.points.sampling import Sampler
from symlearn.prover.subject import Subject
from symlearn.records.steps import Mention


def _between(scope: Scope, domain: Any, j: Value, i: Value) -> Value:
    """S(j, i) / 2: the weight of (πᵢ − πⱼ)² in g."""
    response, low, high = scope["L"], scope["lo"], scope["hi"]
    flows = sum(scope["sigma"](a) * (response(a, low, b) - response(a, high, b)) for a, b in ((j, i), (i, j)))
    return domain.quotient(flows, 2 * (high - low))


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
        yield bandits.with_arms(
            probe.point, {probe["i"]: sure(high), probe["j"]: sure(low)}, sure(high - (high - low) * gap)
        )


NO_NEGATIVE_FLOW = Condition(
    about_learning("no flow is negative", "W(j, i) >= 0", "i j", given="i != j"),
    "a higher payoff for one action raises another's probability",
    _against_the_flow,
)


def _reached(scope: Scope, domain: Any) -> list[Value]:
    """The named actions that flows connect with the first of them."""
    reached, left = list(domain.actions[:1]), list(domain.actions[1:])
    # A breadth-first search: the list grows as it is read.
    for action in reached:
        weights = [_between(scope, domain, action, other) for other in left]
        joined = [domain.holds(weight, POSITIVE) for weight in weights]
        reached += [other for other, edge in zip(left, joined, strict=True) if edge]
        left = [other for other, edge in zip(left, joined, strict=True) if not edge]
    return reached


def _all_reached(scope: Scope, domain: Any) -> bool:
    """Whether positive flows connect all the named actions."""
    return len(_reached(scope, domain)) == len(domain.actions)


def _exact(subject: Subject, probe: Probe, function: Callable[[Scope, Any], Any]) -> Any:
    """The value of a function of a scope and a domain, at the probe's point."""
    prepared = Sampler(subject).scope(probe.point)
    assert prepared is not None
    return function(*prepared)


def _across_the_cut(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The bandit in which the actions on one side of a cut with no flow pay the most, and the rest the least."""
    low, high = bandits.ends(subject, probe.point)
    yield bandits.with_arms(probe.point, dict.fromkeys(_exact(subject, probe, _reached), sure(high)), sure(low))


@cache
def connected(labels: int) -> Condition:
    return Condition(
        Obligation("positive flows connect any two actions", _all_reached),
        "some set of actions neither gains from the others nor loses to them",
        _across_the_cut,
        networks.routes_to_connected(labels),
    )


def _failing(scope: Scope, domain: Any, strict: bool, pooled: bool) -> list[Value] | None:
    """Means that make g fail: any, or with `pooled` those that are equal on all the actions that have no label."""
    labels = scope["labels"]
    if isinstance(domain.size, int):
        labels = min(labels, domain.size)
    # At an exact point only a failure means anything, and means that fail for a pool fail for the actions in it.
    # So where there are many actions, all but the first few are pooled.
    if isinstance(domain, Exact) and not pooled and domain.size > labels + BLOCK:
        labels += BLOCK // 2
        pooled = True
    named = [domain.action(k + 1) for k in range(labels)] if pooled else list(domain.actions)

    def unlabelled(k: Value) -> bool:
        return domain.compare(">", k, labels)

    def weight(a: int, b: int) -> Value:
        """The weight between two places a < b. The place after those of the named actions is the pool's."""
        if b < len(named):
            return _between(scope, domain, named[a], named[b])
        return domain.loop("sum", partial(_between, scope, domain, named[a]), unlabelled)

    size = len(named)
    if pooled and domain.size != labels:
        size += 1  # for the pool
    return failing_means(weight, size, domain, strict)


def _definite(strict: bool, pooled: bool, routes: Routes) -> Condition:
    """The condition that elimination finds no means at which g fails."""
    failing = partial(_failing, strict=strict, pooled=pooled)

    def cases(subject: Subject, probe: Probe) -> Iterator[Point]:
        means = _exact(subject, probe, failing)
        rest = [means[-1]] * (probe.point.size - len(means))  # the last mean is that of the whole pool
        yield from bandits.along(subject, probe.point, [*means, *rest])

    title = networks.elimination_title(strict, pooled)
    obligation = Obligation(title, lambda scope, domain: failing(scope, domain) is None, concrete=not pooled)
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
            given="u[i] != 0",
        ),
    )


@cache
def definiteness(strict: bool, labels: int) -> list[Condition]:
    """g > 0 unless all means are equal, or g ≥ 0: the Laplacian of S is positive definite, or semidefinite."""
    first: Routes = [] if strict else [TERMWISE]
    last: Routes = [_by_centring(strict), partial(networks.route_to_definite, strict)]
    if not 0 < labels <= networks.MAX_LABELS:
        return [_definite(strict, pooled=False, routes=[*first, *last])]
    pivots = networks.pooled_pivots(strict, labels)
    quick_failure = replace(_definite(strict, pooled=True, routes=[[pivots]]), needed=False)
    return [quick_failure, _definite(strict, pooled=False, routes=[*first, _by_pooling(strict, pivots), *last])]
