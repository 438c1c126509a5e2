"""Judges whether a point refutes a claim. A `Refutation` is made here, or in `claims` for a user's own."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from symlearn.core.coverage import objection
from symlearn.core.definitions import Play
from symlearn.core.exact import Arm
from symlearn.core.point import Point, numeral, to_case, to_point
from symlearn.core.properties import ABOUT_A_BANDIT, ABOUT_ONE_STEP, Failure, broken_assumption, refuse_unknown
from symlearn.core.reals import Number, Unsure, approximate, ball
from symlearn.errors import InputError
from symlearn.language.interpreter import Undefined, mapped
from symlearn.records.cases import Case, Evaluation, Figure, Outcome
from symlearn.rules.behaviour import Observation
from symlearn.rules.rule import Rule

SHOWN_OUTCOMES = 24
SHOWN_ACTIONS = 6
Motion = Callable[[Play], Sequence[Number]]  # a way to work out f


@dataclass(frozen=True)
class Refutation:
    """A case that has been replayed from its printed form, and what it showed."""

    claim: str
    evaluation: Evaluation


def refutes(rules: Sequence[Rule], claim: str, point: Point) -> Failure:
    """Whether the point refutes the claim, and how strictly.

    The claim "dominates" says that the first rule never gains less than the second.
    """
    refuse_unknown(rules, claim)
    try:
        return _failure([Play(rule, point, pooled=True) for rule in rules], claim)
    except (Undefined, Unsure):  # only what is certain refutes
        return Failure.NONE


def _failure(plays: list[Play], claim: str) -> Failure:
    if any(map(objection, plays)):
        return Failure.NONE
    if claim in ABOUT_ONE_STEP:
        return Failure.STRICT if ABOUT_ONE_STEP[claim](plays[0], plays[0].point.observation) else Failure.NONE
    return ABOUT_A_BANDIT[claim](*plays)


def printed(rule: Rule, point: Point) -> Case:
    """The point as a case, with the values that the rule fixes written in."""
    play = Play(rule, point, pooled=True)
    fixed = {name: play.behaviour.scope[name] for name in rule.fixed}
    values = {name: tuple(play.domain.each(value)) if callable(value) else value for name, value in fixed.items()}
    bandit = mapped(_by_payoff, point.bandit)
    return to_case(rule, replace(point, variables={**values, **point.variables}, bandit=bandit))


def _by_payoff(arm: Arm) -> Arm:
    if len(arm) < 2:
        return arm
    return tuple(sorted(arm, key=lambda draw: approximate(draw[0])))


def replay(rules: Sequence[Rule], claim: str, point: Point) -> Refutation | None:
    """Prints the point, reads it back, and judges what was read, so the case that a user sees is the one judged."""
    refuse_unknown(rules, claim)
    case = printed(rules[0], point)
    try:
        point = to_point(rules[0], case)
        plays = [Play(rule, point, pooled=True) for rule in rules]
        if not _failure(plays, claim):
            return None
        return Refutation(claim, _evaluation(plays, case, claim, f_by_definition))
    except (InputError, Undefined, Unsure):
        return None


def f_by_definition(play: Play) -> Sequence[Number]:
    """Raises `InputError` if some response in the bandit is no distribution, since f then means nothing."""
    for seen, fault in play.faults():
        shown = ", ".join(f"action {action} paying {numeral(payoff)}" for action, payoff in seen)
        raise InputError(f"the rule is not valid in this case: after {shown}, {fault}")
    return play.f


def evaluate(rule: Rule, case: Case, motion: Motion = f_by_definition) -> Evaluation:
    """What the rule does in a user's case. Raises `InputError` if its claims do not cover that case."""
    point = to_point(rule, case)
    if not point.bandit and not point.observation:
        raise InputError("missing: a case needs a bandit or an observation", "bandit")
    if point.bandit and not point.population and rule.model.observes.peers and "p" not in point.variables:
        if rule.model.holds.mixes:
            raise InputError("missing: the shares p from which the peers' actions are drawn", "state")
        raise InputError('missing: give who plays what, or shares as "state": {"p": […]}', "population")
    try:
        play = Play(rule, point)
        if why := objection(play):
            raise InputError(f"the rule's claims do not cover this case: {why}")
        return _evaluation([play], case, "", motion)
    except (Undefined, Unsure) as error:
        raise InputError(f"the rule cannot be evaluated in this case: {error}") from None


def figure(value: Number) -> Figure:
    return Figure(numeral(value), float(ball(value, 256)))


def figures(values: Sequence[Number]) -> tuple[Figure, ...]:
    """A figure for each number. One that is repeated is written once."""
    return mapped(figure, values)


def _evaluation(plays: list[Play], case: Case, claim: str, motion: Motion) -> Evaluation:
    """The figures that a reader needs to check the case by hand."""
    play, found = plays[0], dict[str, Any]()
    if seen := play.point.observation:
        is_assumption = claim == "assumptions_last"
        fault = broken_assumption(play, seen) if is_assumption else play.fault(seen)
        found = _step(play) | {"fault": fault, "fault_is_assumption": is_assumption}
    # A protocol needs a bandit even for one response. Where that is at fault, there is no f to give.
    has_motion = play.point.bandit and not (play.model.observes.means and found.get("fault"))
    if play.rule.state or has_motion:  # the shares follow from her state, or are the population's
        found["shares"] = figures(play.shares)
    if has_motion:
        f = motion(play)
        found |= {"means": figures(play.means), "f": figures(f), "gain": figure(play.gain_from(f))}
        if len(plays) > 1:
            rival = plays[1]
            found["rival_gain"] = figure(rival.gain_from(motion(rival)))
        else:
            found["outcomes"] = _outcomes(play)
    return Evaluation(case, play.rule.kind, observes=play.model.observes, claim=claim, **found)


def _step(play: Play) -> dict[str, Any]:
    """The response to the point's observation and tomorrow's state, if they are defined."""
    try:
        found: dict[str, Any] = {"response": _shown_response(play, play.point.observation)}
    except Undefined:
        return {}
    if play.rule.updates:
        tomorrow = play.behaviour.after(play.point.observation)
        found["next_state"] = {
            name: figures(play.domain.each(tomorrow[name]) if play.rule.state[name] else [tomorrow[name]])
            for name in play.rule.updates
        }
    return found


def _shown_response(play: Play, seen: Observation) -> tuple[Figure, ...]:
    """A protocol has no rate of switching to one's own action, so 0 is shown there."""
    response = play.response(seen)
    if play.model.response.is_rate:
        response[seen[0][0] - 1] = 0
    return figures(response)


def _outcomes(play: Play) -> tuple[Outcome, ...]:
    """Every observation with its chance and its response, or none if they are too many to show."""
    every = ((there, seen, a * b) for a, there in play.in_each_world for seen, b in there.outcomes())
    outcomes = list(itertools.islice(every, SHOWN_OUTCOMES + 1))
    if len(outcomes) > SHOWN_OUTCOMES or play.point.size > SHOWN_ACTIONS:
        return ()
    return tuple(
        Outcome(
            tuple((action, numeral(x)) for action, x in seen),
            figure(chance),
            _shown_response(there, seen),
            tuple(map(numeral, there.means)) if play.rule.forgone else (),
        )
        for there, seen, chance in outcomes
    )
