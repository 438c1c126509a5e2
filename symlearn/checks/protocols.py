"""The properties of a revision protocol (Sandholm), each as a list of conditions.

The flow from i to j is pᵢ rate(i, j), and g = Σᵢ Σⱼ flow(i, j) (πⱼ − πᵢ). A rate *climbs* if its g is positive
unless its f is 0, which is positive correlation. There are three ways to show that, and each also says which terms of g
are positive. So with one term that is not 0 away from equilibrium, it gives Nash stationarity too.

g and f are linear in the rate. So a hybrid climbs if each of its pieces does, each in its own way.

    way             asks that                                                     as under
    term by term    every switch is to a better action                            Smith's rate, max(πⱼ − πᵢ, 0)
    by pairs        every net flow is to a better action                          imitation of success, pⱼ πⱼ
    by targets      only the new action matters, and it beats the average         the BNN rate, max(πⱼ − π̄, 0)

Each is only sufficient. Where none is proved, or a point already breaks the property, its definition is the condition.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from symlearn.checks.bandits import with_shares
from symlearn.checks.conditions import Argument, Condition, citing, first_that_holds, holds
from symlearn.core.definitions import Play
from symlearn.core.point import Point
from symlearn.prover.obligation import Notation, Obligation
from symlearn.prover.points.probes import Probe
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.responses import PIECES

WHOLE = "rate"
IN_USE = "i != j and p[i] > 0"
AT_NASH = "all(p[k] == 0 or pi[k] == top for k in actions)"
# Away from equilibrium there are such actions: i is the worst in use, and j is a best one.
WORST_TO_BEST = (
    "p[i] > 0 and pi[i] < pi[j] and all(pi[k] <= pi[j] for k in actions)"
    " and all(p[k] == 0 or pi[k] >= pi[i] for k in actions)"
)


@cache
def _about(rate: str) -> Callable[..., Obligation]:
    """Makes obligations about the whole rate, or about a piece of it. None is asked for out of an unused action."""
    abbreviations = {
        "flow(i, j)": f"p[i] * {rate}(i, j) if p[i] > 0 else 0",
        "net(i, j)": "flow(i, j) - flow(j, i)",
        "f(i)": "sum(net(j, i) for j in actions if j != i)",
        "g": "sum(f(k) * pi[k] for k in actions)",
        "average": "sum(p[k] * pi[k] for k in actions)",
        "top": "max(pi[k] for k in actions)",
    }
    return partial(Obligation, notation=Notation(abbreviations, {rate: 2}), uses="pi")


def _as_sampled(subject: Subject, probe: Probe) -> Iterator[Point]:
    """The probe's own shares and payoffs; and the same payoffs with one action in use, or the probe's two."""
    point = probe.point
    yield point
    named = [probe[letter] for letter in "ij" if letter in probe.bound]
    for in_use in filter(None, (named[:1], named[1:], named)):
        yield with_shares(point, in_use)


def _observed(subject: Subject, probe: Probe) -> Iterator[Point]:
    mean = Play(subject.rule, probe.point).means[probe["i"] - 1]
    yield replace(probe.point, observation=((probe["i"], mean),))


VALID = Condition(
    _about(WHOLE)("every rate is defined and not negative", "rate(i, j) >= 0", "i j", given=IN_USE, by_bounds=True),
    "a rate is negative or undefined",
    _observed,
)


def validity(prover: Prover) -> Argument:
    return [VALID]


class Climb(NamedTuple):
    """One way to show that a rate climbs."""

    climbs: Argument
    is_moving: Condition  # with that, its g is positive away from equilibrium

    @property
    def theorem(self) -> str:
        """The id of the reduction that it cites."""
        return next(part.theorem for part in self.climbs if not isinstance(part, Condition))


def _sufficient(rate: str, title: str, claim: str, given: str, actions: str = "i j") -> Condition:
    whose = "" if rate == WHOLE else f", in term {rate.removeprefix('piece')} of the rate"
    obligation = _about(rate)(title + whose, claim, actions, given=given)
    return Condition(obligation, "it fails at these shares and payoffs", _as_sampled, necessary=False)


@cache
def climbs(rate: str, strict: bool) -> list[Climb]:
    """Without `strict`, the ways to show only that g is not negative."""

    def goes_with(flow: str, gap: str) -> str:
        return f"{flow} == 0 or {flow} * ({gap}) > 0" if strict else f"{flow} * ({gap}) >= 0"

    each = f"{rate}(i, j)"
    leaves_the_worst = _sufficient(rate, "some leave the worst action for a best one", f"{each} != 0", WORST_TO_BEST)
    term_by_term: Argument = [
        citing("ours.flows_to_better", "g sums each flow times the payoff that it gains"),
        _sufficient(rate, "every switch is to a better action", goes_with(each, "pi[j] - pi[i]"), IN_USE),
    ]
    by_pairs: Argument = [
        citing("ours.net_to_better", "g sums the net flow between each two actions times the payoff that it gains"),
        _sufficient(rate, "every net flow is to a better action", goes_with("net(i, j)", "pi[j] - pi[i]"), "i != j"),
    ]
    by_targets: Argument = [
        citing("ours.target_rates", "g sums the rate into each action times its lead over the average payoff"),
        _sufficient(
            rate,
            "the rate into an action is the same from all others",
            f"{each} == {rate}(k, j)",
            f"{IN_USE} and k != j and k != i and p[k] > 0",
            actions="i j k",
        ),
        _sufficient(rate, "every switch is to an action above the average", goes_with(each, "pi[j] - average"), IN_USE),
    ]
    net_flow = _sufficient(
        rate, "on balance, some leave the worst action for a best one", "net(i, j) != 0", WORST_TO_BEST
    )
    return [Climb(term_by_term, leaves_the_worst), Climb(by_pairs, net_flow), Climb(by_targets, leaves_the_worst)]


def _pieces(subject: Subject) -> list[str]:
    """The terms of a hybrid's rate. The difference of two rules is not taken apart."""
    parts = subject.rule.model.response.parts
    return [piece for piece in PIECES if piece in parts] if len(subject.rules) == 1 else []


def _proved_climbs(prover: Prover, strict: bool) -> Iterator[list[Climb]]:
    """Each is one proved way for the whole rate, or one for each of its pieces."""
    for climb in climbs(WHOLE, strict):
        if holds(prover, climb.climbs):
            yield [climb]
    found = []
    for piece in _pieces(prover.subject):
        first = next((each for each in climbs(piece, strict) if holds(prover, each.climbs)), None)
        if first is None:
            return
        found.append(first)
    if found:
        yield found


def _together(ways: list[Climb]) -> Argument:
    steps = [part for climb in ways for part in climb.climbs]
    if len(ways) == 1:
        return steps
    return [citing("ours.hybrid", "f and g are the sums of those of the rate's terms"), *steps]


def _definition(title: str, claim: str, actions: str, given: str, failure: str) -> Condition:
    return Condition(_about(WHOLE)(title, claim, actions, given=given, concrete=True), failure, _as_sampled)


CORRELATED = _definition("g > 0 wherever the shares move", "g > 0", "i", "f(i) != 0", "the shares move, and not uphill")
NEVER_FALLS = _definition("g ≥ 0", "g >= 0", "", "", "it fails at these shares and payoffs")
AT_REST = _definition(
    "nothing moves at an equilibrium", "f(i) == 0", "i", AT_NASH, "the shares move at a Nash equilibrium"
)
MOVING = _definition(
    "something moves away from equilibrium",
    "any(f(k) != 0 for k in actions)",
    "i j",
    "p[i] > 0 and pi[i] < pi[j]",
    "the shares are at rest, though not at a Nash equilibrium",
)


def _climbing(prover: Prover, strict: bool, definition: Condition) -> Argument:
    if prover.look(definition.obligation) is None:
        for ways in _proved_climbs(prover, strict):
            return _together(ways)
    return [definition]


def positive_correlation(prover: Prover) -> Argument:
    return _climbing(prover, strict=True, definition=CORRELATED)


def dominance(prover: Prover) -> Argument:
    """Of the difference of two protocols."""
    return _climbing(prover, strict=False, definition=NEVER_FALLS)


NASH_BY_CORRELATION = citing(
    "ours.nash_by_correlation", "at an equilibrium g ≤ 0, so nothing moves; and elsewhere one term makes g positive"
)
NO_WAY_OUT = (
    citing("ours.nash_directly", "where nobody switches, nothing moves"),
    _about(WHOLE)("nobody switches at an equilibrium", "rate(i, j) == 0", "i j", given=f"{IN_USE} and {AT_NASH}"),
)
ONE_ACTION_MOVES = [
    (
        citing("ours.nash_directly", "one action that moves is enough"),
        _about(WHOLE)(title, claim, "i j", given=WORST_TO_BEST),
    )
    for title, claim in (("a best action grows", "f(j) > 0"), ("the worst action in use shrinks", "f(i) < 0"))
]


def nash_stationarity(prover: Prover) -> Argument:
    definitions = [replace(AT_REST, routes=[NO_WAY_OUT]), replace(MOVING, routes=ONE_ACTION_MOVES)]
    if any(prover.look(each.obligation) for each in definitions):
        # The one that fails goes first, so that no proof of the other holds up the counterexample.
        return sorted(definitions, key=lambda each: prover.look(each.obligation) is None)
    arguments = (
        [*_together(ways), NASH_BY_CORRELATION, climb.is_moving]
        for ways in _proved_climbs(prover, strict=True)
        for climb in ways
    )
    return first_that_holds(prover, "nash_stationary", itertools.chain(arguments, [definitions]))
