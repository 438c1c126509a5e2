"""The conditions under which an imitating rule with two samples is improving.

Where a triple plays two actions, Theorem 1 is exact. Where it plays three, each route here is only sufficient.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from symlearn.checks import bandits
from symlearn.checks.conditions import Argument, Condition, citing
from symlearn.checks.imitation.cases import in_group
from symlearn.checks.imitation.notation import DISTINCT, FALLS, about_triples
from symlearn.core.point import Point, arm_of, sure
from symlearn.prover.ledger import Route
from symlearn.prover.obligation import Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.subject import Subject
from symlearn.records.steps import Citation, Paper


def _form(k: str) -> str:
    """Equation (1) of Theorem 1, where the third member plays the action with this letter."""
    return f"net(i, x, j, y, {k}, z) == (rate(i, j, {k}, z) * (y - x) + rate(i, j, {k}, y) * (z - x)) / 2"


def _affine(function: str) -> Obligation:
    """That a function of the notation is affine in the first member's payoff, and in the second's."""

    def at(x: str, y: str) -> str:
        return f"{function}(i, {x}, j, {y}, k, z)"

    claim = f"{at('x', 'y')} == mix(place(x), {at('hi', 'y')}, {at('lo', 'y')})"
    claim += f" and {at('x', 'y')} == mix(place(y), {at('x', 'hi')}, {at('x', 'lo')})"
    return about_triples(f"`{function}` is affine in each payoff", claim, "i j k", "x y z", DISTINCT)


ONE_RATE_ON_THREE = (
    about_triples("on three actions the net flow has the form (1)", _form("k"), "i j k", "x y z", DISTINCT),
    about_triples("the rate is the same for all three", "rate(i, j, k, y) == rate(j, i, k, y)", "i j k", "y", DISTINCT),
)
THEOREM_1 = (
    *ONE_RATE_ON_THREE,
    about_triples("that rate is not negative", "rate(i, j, k, y) >= 0", "i j k", "y", DISTINCT),
)

ONE_RATE = citing(
    "ours.one_rate",
    Citation(
        Paper.SCHLAG,
        "Theorem 1",
        "the form (1), with a rate ≥ 0, is necessary and sufficient on two actions, and sufficient on three",
    ),
)

BY_THEOREM_1: Route = (ONE_RATE, *THEOREM_1)

BY_PAIR_RATES: Route = (
    citing("ours.pair_rates", "EIP on a triple is a sum over its pairs, each of which gives a rate times a square"),
    about_triples(
        "the net flow between two of three actions is proportional to their payoff gap",
        "flow(i, x, j, y, k, z) == pair_rate(i, j, k, z) * (y - x)",
        "i j k",
        "x y z",
        DISTINCT,
    ),
    about_triples("the rate of that flow is not negative", "pair_rate(i, j, k, z) >= 0", "i j k", "z", DISTINCT),
)

SURE_TRIPLE = about_triples(
    "EIP is not negative with sure payoffs", "G(i, x, j, y, k, z, x, y, z) >= 0", "i j k", "x y z", DISTINCT
)

BY_MEANS: Route = (
    _affine("net"),
    citing("ours.by_means", "so EIP on the triple is what it would be if each action paid its mean for sure"),
    SURE_TRIPLE,
)

BY_THREE_RATES: Route = (
    citing(
        "ours.three_rates",
        "split the net flow into the form (1), with a rate `own` for each of the three actions, and a rest",
    ),
    _affine("rest"),
    about_triples("no rate is negative", "own(i, j, k, x) >= 0", "i j k", "x", DISTINCT),
    about_triples(
        "the rest does not lower the average payoff",
        "x * rest(i, x, j, y, k, z) + y * rest(j, y, k, z, i, x) + z * rest(k, z, i, x, j, y) <= 0",
        "i j k",
        "x y z",
        DISTINCT,
    ),
)

BY_MOMENTS: Route = (
    citing("ours.moments", "EIP on a triple is an expectation over its three payoffs"),
    about_triples(
        "EIP on three actions is not negative, whatever values its expectations can take",
        "E(G(i, x, j, y, k, z, pi[i], pi[j], pi[k]), x=i, y=j, z=k) >= 0",
        "i j k",
        given=DISTINCT,
    ),
)


def _two_point_gain(payoffs: Sequence[str]) -> str:
    """EIP on a triple when action i pays x with chance s and otherwise a, and so on."""
    x, y, z, a, b, c = payoffs
    means = f"mix(s, {x}, {a}), mix(t, {y}, {b}), mix(w, {z}, {c})"

    def over_z(x: str, y: str) -> str:
        return f"mix(w, G(i, {x}, j, {y}, k, {z}, {means}), G(i, {x}, j, {y}, k, {c}, {means}))"

    def over_y(x: str) -> str:
        return f"mix(t, {over_z(x, y)}, {over_z(x, b)})"

    return f"mix(s, {over_y(x)}, {over_y(a)})"


def _two_point_cases(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The bandit that the probe describes. With binary payoffs it has only the chances."""
    low, high = bandits.ends(subject, probe.point)
    paid = dict.fromkeys("xyz", high) | dict.fromkeys("abc", low) | {**probe.bound}
    arms = {}
    for action, payoff, otherwise, chance in (("i", "x", "a", "s"), ("j", "y", "b", "t"), ("k", "z", "c", "w")):
        arms[probe[action]] = arm_of((paid[payoff], probe[chance]), (paid[otherwise], 1 - probe[chance]))
    yield bandits.with_arms(replace(probe.point, population=tuple(sorted(arms))), arms, sure(low))


@cache
def _on_three_actions(binary: bool) -> Condition:
    """Each action is drawn once, so given its mean EIP is linear in its distribution, and two payoffs are the worst."""
    title = "EIP on three actions is not negative when each has two payoffs, which is the worst case"
    routes = [BY_THEOREM_1, BY_PAIR_RATES]
    if binary:
        # A payoff variable takes the two ends only, so the routes in which it stands for a mean are not sound here.
        gain = _two_point_gain(["hi", "hi", "hi", "lo", "lo", "lo"])
        payoffs, theorem = "", "ours.binary_triples"
    else:
        payoffs, theorem = "x y z a b c", "ours.two_payoffs"
        gain = _two_point_gain(payoffs.split())
        routes += [BY_MEANS, BY_THREE_RATES, BY_MOMENTS]
    obligation = about_triples(
        title, f"{gain} >= 0", "i j k", payoffs, DISTINCT, chances="s t w", costly=True, theorem=theorem
    )
    return Condition(obligation, FALLS, _two_point_cases, routes)


HAS_THE_FORM = Condition(
    about_triples("on two actions the net flow has the form (1)", _form("j"), "i j", "x y z", "i != j"),
    "the net flow does not have the form (1) of Schlag's Theorem 1",
    in_group("ijj"),
)
RATE_NOT_NEGATIVE = Condition(
    about_triples("its rate is not negative", "rate(i, j, j, y) >= 0", "i j", "y", "i != j"),
    "the net flow goes to the worse action",
    in_group("ijj"),
)
# An improving rule may fail these, so they serve only to suggest counterexamples.
LIKELY_FAILURES = [Condition(part, FALLS, in_group("ijk"), needed=False, necessary=False) for part in THEOREM_1]


def argument(binary: bool) -> Argument:
    """EIP ≥ 0 on a triple that plays two actions, and on one that plays three."""
    return [ONE_RATE, HAS_THE_FORM, RATE_NOT_NEGATIVE, *LIKELY_FAILURES, _on_three_actions(binary)]
