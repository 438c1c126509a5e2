"""Compares a first-order rule with the rule itself, in the core, at exact points where the parameter is tiny."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symlearn.algebra.trial_points import NO_VALUE, TrialPoints
from symlearn.core.definitions import Play
from symlearn.core.point import Point, to_case
from symlearn.core.reals import Number, ball
from symlearn.errors import InternalError
from symlearn.prover.strategy import Prover
from symlearn.rules.rule import Rule

TINY = fmpq(1, 2**100)
PRECISION = 512  # bits: enough to see the square of TINY


def check_first_order(
    prover: Prover, small: str, first_order: Rule, translated: Callable[[Play], Point], exact: bool
) -> None:
    """`translated` gives the first-order rule's point for one of the rule's own."""
    rule = prover.theory.rule

    def errors(point: Point, value: Number) -> list[Number]:
        own = Play(rule, replace(point, variables={**point.variables, small: value}))
        other = Play(first_order, translated(own))
        return [a - b for a, b in zip(_movements(own), _movements(other), strict=True)]

    for play in TrialPoints(prover, {small: TINY}).plays():
        with suppress(*NO_VALUE):
            pairs = zip(errors(play.point, TINY), errors(play.point, TINY / 2), strict=True)
            if any(_is_too_large(error, halved, exact) for error, halved in pairs):
                case = to_case(rule, replace(play.point, variables={**play.point.variables, small: 0})).to_json()
                raise InternalError(f"the first-order rule disagrees with the rule itself near {case}")


def _movements(play: Play) -> Iterator[Number]:
    """f, and the step after each observation of the first action and the last."""
    yield from play.f
    ends = (1, play.point.size)
    for group in (group for group, _ in play.groups() if set(group) <= set(ends)):
        for seen, _ in play.observations(group):
            yield from (after - before for after, before in zip(play.response(seen), play.shares, strict=True))


def _is_too_large(error: Number, halved: Number, exact: bool) -> bool:
    """Halving the parameter quarters an error of second order, but only halves one of first order."""
    whole, part = abs(ball(error, PRECISION)), abs(ball(halved, PRECISION))
    return bool(whole > 0 and (exact or 5 * part > 2 * whole))
