"""Picks a counterexample from the candidates that a failed condition gives, and has the core replay it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symlearn.checks.bandits import with_shares
from symlearn.core.definitions import Play
from symlearn.core.net_points import SMALL_GROUP
from symlearn.core.observing import count_orders
from symlearn.core.point import Point, lottery, sure
from symlearn.core.properties import Failure
from symlearn.core.reals import Unsure
from symlearn.core.replay import Refutation, refutes, replay
from symlearn.core.shrink import shrink
from symlearn.language.interpreter import Undefined, mapped
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject

ORDERS = 2500  # that one search for a counterexample may run a rule on, for each unit of patience
FIRST_ACTIONS = 4  # on which all the peers are put in turn
CASES_AFTER_A_TIE = 8  # that are tried in the hope of a strict failure
# The claims for which an earlier counterexample is used again, and how badly they must fail there.
REUSED_IF = {"monotone": Failure.BY_A_TIE, "absolutely_expedient": Failure.STRICT}


def counterexample(prover: Prover, claim: str, cases: Iterable[Point], shrunk: bool) -> Refutation | None:
    """A refutation of the claim, from one of these cases."""
    rules = prover.subject.rules
    best = best_case(prover, claim, cases)
    if best is None:
        return None
    # If the small point does not survive being printed and read back, the one that it came from still may.
    candidates = [shrink(rules, claim, best), best] if shrunk else [best]
    for point in candidates:
        if found := replay(rules, claim, point):
            prover.counterexamples.append(point)
            return found
    return None


def reused(prover: Prover, claim: str, even_a_tie: bool = False) -> Refutation | None:
    """A bandit that refuted another property of the rule may refute this one too, and one is less to read than two."""
    if claim not in REUSED_IF:
        return None
    enough = Failure.BY_A_TIE if even_a_tie else REUSED_IF[claim]
    for point in prover.counterexamples:
        if point.bandit and refutes(prover.subject.rules, claim, point) >= enough:
            return replay(prover.subject.rules, claim, point)
    return None


def best_case(prover: Prover, claim: str, cases: Iterable[Point]) -> Point | None:
    """The first case that refutes the claim strictly, or else the first that refutes it by a tie."""
    subject, tie, since_tie = prover.subject, None, 0
    orders_left = ORDERS * prover.patience
    with suppress(Undefined, Unsure):  # the cases end at one that cannot be built
        for point in (point for case in cases for point in _with_peers(subject, _in_environment(subject, case))):
            if (orders := _orders(subject, point)) > orders_left / 2:
                prover.starved = True
                continue
            orders_left -= orders
            failure = refutes(subject.rules, claim, point)
            if failure is Failure.STRICT:
                return point
            if tie is not None:
                since_tie += 1
            elif failure is Failure.BY_A_TIE:
                tie = point
            if since_tie == CASES_AFTER_A_TIE:
                break
    return tie


def _orders(subject: Subject, point: Point) -> int:
    """In how many orders the draws of a large group can come, if a rule must be run on each; and otherwise 0."""
    source = subject.observes
    order_matters = any(rule.model.response.shuffled or rule.model.holds.mixes for rule in subject.rules)
    if source.size <= SMALL_GROUP or not order_matters or not point.bandit:
        return 0
    if point.population:
        return count_orders(point.population) * math.prod(len(point.bandit[action - 1]) for action in point.population)
    in_use = [arm for arm, share in zip(point.bandit, point.variables["p"], strict=True) if share]
    return int(sum(map(len, in_use)) ** source.size)


def _in_environment(subject: Subject, point: Point) -> Point:
    """The bandit with the same means that the rule's environments allow."""
    environments = subject.rule.model.environments
    if not environments.fixed_by_means or not point.bandit or (point.worlds and environments.ends_only):
        return point
    play = Play(subject.rule, point)
    if environments.ends_only:
        low, high = play.behaviour.low, play.behaviour.high
        return replace(point, bandit=mapped(partial(lottery, low, high), play.means))
    return replace(point, bandit=mapped(sure, play.means), worlds=())


def _with_peers(subject: Subject, point: Point) -> Iterator[Point]:
    """The point, or if it needs shares for the peers and has none: with even ones, and with all on one action."""
    if not (subject.observes.peers and point.bandit) or point.population or "p" in point.variables:
        yield point
        return
    actions = range(1, point.size + 1)
    for played in (actions, *([action] for action in actions[:FIRST_ACTIONS])):
        yield with_shares(point, played)
