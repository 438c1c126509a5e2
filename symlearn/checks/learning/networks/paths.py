"""Obligations that positive flows connect any two actions.

With three actions, 1 is joined to 3 if S(1, 3) > 0, or if S(1, 2) > 0 and S(2, 3) > 0. Warshall's algorithm writes that
out for any number of actions, with about n³ definitions in place of a term for every path.
"""

import itertools
from collections.abc import Iterable
from functools import cache, partial

from symlearn.checks.learning.networks.generated import (
    MAX_LABELS,
    MAX_SHOWN,
    MAX_WRITTEN_OUT,
    Generated,
    first_labels,
    weight_between,
)
from symlearn.checks.learning.notation import Learner
from symlearn.prover.ledger import Route, Routes
from symlearn.prover.obligation import Obligation

CONNECTED = "positive flows connect any two actions"
Pair = tuple[str, str]  # of actions, as formulas


@cache
def routes_to_connected(learner: Learner, labels: int) -> Routes:
    """Routes for every n, through the labels, along a chain or through a hub; and two for one n at a time."""
    title = "each action trades with the one before it"
    by_chain = learner.about(title, "S(j, i) > 0", "i j", given="i == j + 1", theorem="ours.chain")
    by_hub = [_through_a_hub(learner)] if labels else []
    return [[_through_labels(learner, labels)], [by_chain], *by_hub, *connected_by_size(learner)]


def connected_by_size(learner: Learner) -> Routes:
    """For each n one of these is empty, and the other holds just if the network is connected."""
    return [partial(_large_network, learner), partial(_small_network, learner)]


def _through_labels(learner: Learner, labels: int) -> Obligation:
    """That any two actions are linked directly, or through actions that the rule names by number if those are few."""
    if not 0 < labels <= MAX_LABELS:
        return learner.about(CONNECTED, "S(j, i) > 0", "i j", given="i != j", theorem="ours.paths")
    generated, middles = Generated(learner, "i j"), first_labels(labels)
    claim = _are_joined(generated, [("i", "j")], middles)
    _show_links(generated, itertools.combinations(["i", "j", *middles], 2))
    return generated.obligation(CONNECTED, claim, "ours.paths", given="i != j")


def _through_a_hub(learner: Learner) -> Route:
    return (
        learner.about("some action has no label", "n > labels"),
        learner.about(
            "an action with no label trades with every other",
            "S(j, i) > 0",
            "i j",
            given="i != j and j > labels",
            theorem="ours.paths",
        ),
    )


@cache
def _small_network(learner: Learner, size: int) -> Route:
    """Writes out that action 1 is joined to every other. The route is empty if the network is too large for that."""
    if size > MAX_WRITTEN_OUT:
        return ()
    generated, actions = Generated(learner, numbered=size), first_labels(size)
    first, *others = actions
    claim = _are_joined(generated, [(first, other) for other in others], actions)
    if size <= MAX_SHOWN:
        _show_links(generated, itertools.combinations(actions, 2))
    return [generated.obligation(CONNECTED, claim, "ours.paths")]


@cache
def _large_network(learner: Learner, size: int) -> Route:
    """Gives each link the weight 1. The network is connected just if that form is definite, which the kernel tests."""
    if size <= MAX_WRITTEN_OUT:
        return ()
    claim = "definite(sum(sum(S(a, b) > 0 for b in actions) for a in actions), 1) == 1"
    return [learner.about(CONNECTED, learner.read(claim), theorem="ours.connected_definite", in_notation=True)]


def _are_joined(generated: Generated, pairs: list[Pair], middles: list[str]) -> str:
    """That each pair of actions is joined by positive flows, directly or through those of the middles that exist.

    This is Warshall's algorithm, which allows paths through one more middle at each step.
    """

    @cache
    def joined(a: str, b: str, count: int) -> str:
        """The name of a number that is 1 if a is joined to b through the first `count` middles, and otherwise 0."""
        if count == 0:
            return generated.define(f"{a} == {b} or S({a}, {b}) > 0")
        middle, without = middles[count - 1], joined(a, b, count - 1)
        if middle in (a, b):
            return without
        there, onwards = joined(a, middle, count - 1), joined(middle, b, count - 1)
        return generated.define(f"{without} == 1 or ({middle} <= n and {there} == 1 and {onwards} == 1)")

    return " and ".join(f"{joined(a, b, len(middles))} == 1" for a, b in pairs)


def _show_links(generated: Generated, pairs: Iterable[Pair]) -> None:
    """Shows a reader the weights between those of the pairs that are linked."""
    for a, b in pairs:
        when = f"{b} <= n and {a} != {b} and S({a}, {b}) > 0"
        generated.show("half the flows between two actions", weight_between(a, b), when)
