"""Compares a first-order rule with the rule itself, in the core, at exact points where the parameter is tiny.

The two rules may differ there, but only at second order. So each difference is worked out twice, the second time with
half the parameter, and it must fall to about a quarter.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flint import fmpq

from symlearn.core.definitions import Play
from symlearn.core.point import Point, to_case
from symlearn.core.reals import Number, ball
from symlearn.derivation.small_steps.coordinates import Coordinates
from symlearn.derivation.trial_points import LARGE_GROUP, NO_VALUE, TrialPoints
from symlearn.errors import InternalError
from symlearn.language.syntax import name
from symlearn.prover.strategy import Prover
from symlearn.rules.behaviour import Behaviour, Observation
from symlearn.rules.rule import Rule

TINY = fmpq(1, 2**100)
PRECISION = 512  # bits: enough to see the square of TINY
MOST_OBSERVATIONS = 4  # of a large group, at one point


def check_first_order(prover: Prover, small: str, first_order: Rule, weights: Coordinates | None, exact: bool) -> None:
    """Raises `InternalError` if the rules differ at first order or, with `exact`, at all.

    `weights` are the coordinates that the first-order rule is written in, if not the rule's own.
    """
    plays = list(TrialPoints(prover, {small: TINY}).plays())
    _check_movements(plays, small, first_order, weights, exact)
    if weights:
        _check_states(plays, small, weights)


def _check_movements(
    plays: list[Play], small: str, first_order: Rule, weights: Coordinates | None, exact: bool
) -> None:
    def errors(play: Play, value: Number) -> list[Number]:
        own = Play(play.rule, replace(play.point, variables={**play.point.variables, small: value}))
        other = Play(first_order, _translated(first_order, weights, own))
        return [a - b for a, b in zip(_movements(own), _movements(other), strict=True)]

    for play in plays:
        with suppress(*NO_VALUE):
            pairs = zip(errors(play, TINY), errors(play, TINY / 2), strict=True)
            if any(_is_too_large(error, halved, exact) for error, halved in pairs):
                raise InternalError(f"the first-order rule disagrees with the rule itself near {_case(play, small)}")


def _check_states(plays: list[Play], small: str, weights: Coordinates) -> None:
    """Equal movements are not enough: a verdict is about every state, so none may be lost and none added."""
    rewritten = weights.prover.subject.rule
    for play in plays:
        with suppress(*NO_VALUE):
            if not Play(rewritten, _translated(rewritten, weights, play)).behaviour.in_scope():
                raise InternalError(f"the first-order rule leaves out the rule's state near {_case(play, small)}")
    for play in TrialPoints(weights.prover, {small: TINY}).plays():
        with suppress(*NO_VALUE):
            variables = weights.variables({"behaviour": play.behaviour}, play.domain)
            if not all(map(Behaviour(weights.rule, play.domain, variables).run, weights.rule.state_assumptions)):
                raise InternalError(f"the first-order rule adds a state to the rule's near {_case(play, small)}")


def _translated(first_order: Rule, weights: Coordinates | None, play: Play) -> Point:
    """The first-order rule's point for one of the rule's own. A variable that carries the step is 0."""
    variables = {word: (0,) * play.point.size for word in first_order.state if word != "sigma"}
    variables |= play.point.variables
    if weights:
        total = play.behaviour.run(weights.in_old_terms(name(weights.total)))
        variables |= {"sigma": tuple(play.shares), weights.total: total}
    return replace(play.point, variables=variables)


def _case(play: Play, small: str) -> dict[str, Any]:
    """The point as a case for a message, with 0 for the tiny parameter."""
    return to_case(play.rule, replace(play.point, variables={**play.point.variables, small: 0})).to_json()


def _movements(play: Play) -> Iterator[Number]:
    """f, and the step after each observation of the first action and the last.

    A large group has too many observations for f, so a few of them, evenly spaced, are all that is compared.
    """
    if play.model.observes.size >= LARGE_GROUP:
        observations = [seen for seen, _ in play.outcomes()]
        for seen in observations[1 :: 1 + len(observations) // MOST_OBSERVATIONS]:
            yield from _steps(play, seen)
        return
    yield from play.f
    ends = {1, play.point.size}
    for _, world in play.in_each_world:
        for group in (group for group, _ in world.groups() if set(group) <= ends):
            for seen, _ in world.observations(group):
                yield from _steps(world, seen)


def _steps(play: Play, seen: Observation) -> list[Number]:
    return [after - before for after, before in zip(play.response(seen), play.shares, strict=True)]


def _is_too_large(error: Number, halved: Number, exact: bool) -> bool:
    """Halving the parameter quarters an error of second order, but only halves one of first order."""
    whole, part = abs(ball(error, PRECISION)), abs(ball(halved, PRECISION))
    falls_too_slowly = 5 * part > 2 * whole  # 2/5 lies between a quarter and a half
    return bool(whole > 0 and (exact or falls_too_slowly))
