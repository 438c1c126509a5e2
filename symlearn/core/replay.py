"""Judges whether a point refutes a claim. A `Refutation` is made here, or in `claims` for a user's own."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from symlearn.core.definitions import Play
from symlearn.core.point import Point, numeral, to_case, to_point
from symlearn.core.reals import Number, Unsure, approximate, ball, sign, total
from symlearn.errors import InputError, InternalError
from symlearn.language.interpreter import Undefined
from symlearn.records.cases import Case, Evaluation, Figure, Outcome
from symlearn.rules.behaviour import Observation
from symlearn.rules.rule import Rule

SHOWN_OUTCOMES = 24
ABOUT_ONE_STEP = ("valid", "imitating", "assumptions_last")


@dataclass(frozen=True)
class Refutation:
    """A case that has been replayed from its printed form, and what it showed."""

    claim: str
    evaluation: Evaluation


def refutes(rules: Sequence[Rule], claim: str, point: Point) -> int:
    """0 if the point does not refute the claim; 2 if it does strictly; 1 if only because a gain is exactly zero.

    The claim "dominates" says that the first rule never gains less than the second.
    """
    refuse_unknown(rules, claim)
    try:
        plays = [Play(rule, point) for rule in rules]
        if any(play.objection() for play in plays):
            return 0
        if claim in ABOUT_ONE_STEP:
            return 2 if step_fails(plays[0], claim, point.observation) else 0
        return bandit_fails(plays, claim)
    except (Undefined, Unsure):
        return 0


def refuse_unknown(rules: Sequence[Rule], claim: str) -> None:
    known = ("dominates",) if len(rules) == 2 else (*rules[0].properties, "assumptions_last")
    if claim not in known:
        raise InternalError(f"the core was asked to judge {claim!r}, but here it knows only {', '.join(known)}")


def step_fails(play: Play, claim: str, seen: Observation) -> bool:
    """Whether the response to an observation refutes a claim of `ABOUT_ONE_STEP`."""
    match claim:
        case "valid":
            return bool(play.fault(seen))
        case "imitating":
            observed = dict(seen)
            return any(sign(q) > 0 for r, q in enumerate(play.response(seen), 1) if r not in observed)
        case "assumptions_last":
            return bool(broken_assumption(play, seen))
    raise InternalError(f"the core has no definition of {claim!r}")


def bandit_fails(plays: Sequence[Play], claim: str) -> int:
    """How strictly the plays' bandit refutes any other claim, counted as by `refutes`."""
    play = plays[0]
    if claim == "dominates":
        return 2 if sign(play.gain - plays[1].gain) < 0 else 0
    if claim == "improving":
        return 2 if sign(play.gain) < 0 else 0
    top = play.domain.function("max", *play.means)
    best = [k for k, mean in enumerate(play.means) if sign(top - mean) == 0]
    rest = [mean for mean in play.means if sign(top - mean)]
    match claim:
        case "unbiased":
            return 2 if not rest and any(map(sign, play.f)) else 0
        case "absolutely_expedient":
            return 1 - sign(play.gain) if rest else 0
        case "monotone" | "cross_negative":  # they are the same for an unbiased rule (Proposition 4)
            return 1 - sign(total(play.f[k] for k in best)) if rest else 0
        case "own_positive":  # where one action is best and the rest are equal, its f has the sign of its own effect
            singled_out = len(best) == 1 and not any(sign(mean - rest[0]) for mean in rest)
            return 1 - sign(play.f[best[0]]) if singled_out else 0
    raise InternalError(f"the core has no definition of {claim!r}")


def broken_assumption(play: Play, seen: Observation) -> str:
    """The first assumption on the state that does not hold after an observation, or nothing."""
    tomorrow = play.behaviour.learn(*seen[0])
    for assumption in play.rule.state_assumptions:
        try:
            if play.behaviour.run(assumption, tomorrow):
                continue
        except Undefined:
            pass
        return str(assumption)
    return ""


def printed(rule: Rule, point: Point) -> Case:
    """The point as a case, with the values that the rule fixes written in."""
    play = Play(rule, point)
    fixed = {name: play.behaviour.scope[name] for name in (*rule.values, *["sigma"] * bool(rule.sigma))}
    values = {name: tuple(map(value, play.actions)) if callable(value) else value for name, value in fixed.items()}
    bandit = tuple(
        tuple(sorted(arm, key=lambda draw: approximate(draw[0]))) if arm[1:] else arm for arm in point.bandit
    )
    return to_case(rule, replace(point, variables={**values, **point.variables}, bandit=bandit))


def replay(rules: Sequence[Rule], claim: str, point: Point) -> Refutation | None:
    """Prints the point, reads it back, and judges what was read."""
    case = printed(rules[0], point)
    try:
        point = to_point(rules[0], case)
        if not refutes(rules, claim, point):
            return None
        return Refutation(claim, _evaluation([Play(rule, point) for rule in rules], case, claim))
    except (InputError, Unsure):
        return None


def evaluate(rule: Rule, case: Case) -> Evaluation:
    point = to_point(rule, case)
    if not point.bandit and not point.observation:
        raise InputError("missing: a case needs a bandit or an observation", "bandit")
    if rule.kind == "imitation" and point.bandit and not point.population and "p" not in point.variables:
        raise InputError('missing: give who plays what, or shares as "state": {"p": […]}', "population")
    try:
        play = Play(rule, point)
        if objection := play.objection():
            raise InputError(f"the rule's claims do not cover this case: {objection}")
        return _evaluation([play], case, "")
    except (Undefined, Unsure) as error:
        raise InputError(f"the rule cannot be evaluated in this case: {error}") from None


def figure(value: Number) -> Figure:
    return Figure(numeral(value), float(ball(value, 256)))


def figures(values: Sequence[Number]) -> tuple[Figure, ...]:
    distinct = {id(value): value for value in values}
    known = {key: figure(value) for key, value in distinct.items()}
    return tuple(known[id(value)] for value in values)


def _evaluation(plays: list[Play], case: Case, claim: str) -> Evaluation:
    play, found = plays[0], dict[str, Any]()
    if seen := play.point.observation:
        fault = broken_assumption(play, seen) if claim == "assumptions_last" else play.fault(seen)
        found = _step(play) | {"fault": fault}
    if play.rule.kind == "learning" or case.bandit:
        found["shares"] = figures(play.shares)
    if case.bandit:
        for each in plays:
            _refuse_invalid(each)
        found |= {"means": figures(play.means), "f": figures(play.f), "gain": figure(play.gain)}
        found |= {"rival_gain": figure(plays[1].gain)} if plays[1:] else {"outcomes": _outcomes(play)}
    return Evaluation(case, play.rule.kind, **found)


def _step(play: Play) -> dict[str, Any]:
    try:
        found: dict[str, Any] = {"response": figures(play.response(play.point.observation))}
    except Undefined:
        return {}
    if play.rule.updates:
        tomorrow = play.behaviour.learn(*play.point.observation[0])
        found["next_state"] = {
            name: figures(list(map(tomorrow[name], play.actions)) if play.rule.state[name] else [tomorrow[name]])
            for name in play.rule.updates
        }
    return found


def _refuse_invalid(play: Play) -> None:
    learning = play.rule.kind == "learning"
    for group in [(members[0],) for members in play.alike] if learning else [group for group, _ in play.groups()]:
        for seen, _ in play.observations(group):
            if fault := play.fault(seen):
                shown = ", ".join(f"action {action} paying {numeral(payoff)}" for action, payoff in seen)
                raise InputError(f"the rule is not valid in this case: after {shown}, {fault}")


def _outcomes(play: Play) -> tuple[Outcome, ...]:
    outcomes = list(itertools.islice(play.outcomes(), SHOWN_OUTCOMES + 1))
    if len(outcomes) > SHOWN_OUTCOMES or play.point.size > 6:
        return ()
    return tuple(
        Outcome(tuple((action, numeral(x)) for action, x in seen), figure(chance), figures(play.response(seen)))
        for seen, chance in outcomes
    )
