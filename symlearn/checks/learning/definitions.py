"""The properties as they are defined, in f and the means, for a learner whom flows do not describe."""

from collections.abc import Iterator
from functools import cache

from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.learning.notation import Learner
from symlearn.core.point import Point
from symlearn.prover.ledger import Route
from symlearn.prover.points.probes import Probe
from symlearn.prover.subject import Subject


def _as_sampled(subject: Subject, probe: Probe) -> Iterator[Point]:
    yield probe.point


def _by_pairs(learner: Learner, above: str) -> Route:
    return (
        citing(
            "ours.sure_pairs",
            "with sure payoffs, f(i) sums the net flows from the other actions, and g sums each times its payoff gap",
        ),
        learner.about(
            "between any two actions the net flow goes to the better",
            f"sigma[j] * L(j, y, i) {above} sigma[i] * L(i, x, j)",
            "i j",
            "x y",
            given="i != j and x > y",
        ),
    )


def _by_growth_rates(learner: Learner, above: str) -> Route:
    claim = f"f(i) / sigma[i] {above} f(j) / sigma[j]"
    return (
        citing("ours.growth_rates", "if better actions grow faster, the best gain, and so does expected payoff"),
        learner.about("a better action grows at a higher rate", claim, "i j", given="pi[i] > pi[j]"),
    )


def _by_the_average(learner: Learner, above: str) -> Route:
    claim = f"f(i) * (pi[i] - average) {above} 0"
    return (
        citing("ours.above_average", "g sums each action's motion times its lead over the average payoff"),
        learner.about("an action grows just if it beats the average", claim, "i", given="pi[i] != average"),
    )


def _by_the_rest(learner: Learner, above: str) -> Route:
    return (
        citing("ours.only_the_best", "what all the other actions lose goes to the best, and raises expected payoff"),
        learner.about("every action but the best loses", f"0 {above} f(i)", "i", given="pi[i] < top"),
    )


@cache
def as_defined(learner: Learner, of_the_best: bool, strict: bool) -> Argument:
    """That the best actions gain, or else that expected payoff does, unless all means are equal.

    Without `strict`, that they do not lose. A learner who sees her own payoff alone must have sure payoffs.
    """
    above = ">" if strict else ">="
    if of_the_best:
        title = "the best actions gain" if strict else "the best actions do not lose"
        formula = f"sum(f(k) for k in actions if pi[k] == top) {above} 0"
    else:
        title, formula = f"g {'>' if strict else '≥'} 0", f"sum(f(k) * pi[k] for k in actions) {above} 0"
    routes = [_by_growth_rates(learner, above), _by_the_average(learner, above), _by_the_rest(learner, above)]
    definition = learner.about(title, formula, "i j", given="pi[i] > pi[j]", concrete=True)
    if learner.source.peers:
        return [Condition(definition, "it fails in this bandit", _as_sampled, routes)]
    if not learner.by_motion:
        routes.insert(0, _by_pairs(learner, above))
    return [
        citing("ours.sure_pairs", "each payoff is its mean, so the definition is a condition on the means"),
        Condition(definition, "it fails in this bandit of sure payoffs", _as_sampled, routes),
    ]
