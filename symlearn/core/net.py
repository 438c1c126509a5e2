"""The net under every `proved`: tries the claim from the definitions, on corners, ties and zeros.

It shares no reasoning with the prover. Its points are fixed by the rule, and its work by counts and not by the clock.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NoReturn

from symlearn.core.claims import Statement, is_false, printed_with
from symlearn.core.definitions import Play
from symlearn.core.net_points import NetPoints
from symlearn.core.point import Point
from symlearn.core.properties import ABOUT_A_BANDIT, ABOUT_ONE_STEP, refuse_unknown
from symlearn.core.reals import Real, Unsure
from symlearn.core.replay import printed
from symlearn.errors import InternalError
from symlearn.language.interpreter import Undefined
from symlearn.records.cases import Case
from symlearn.rules.behaviour import Observation
from symlearn.rules.rule import Rule
from symlearn.rules.schema import RISK_PROPERTIES

OBSERVATIONS = 8  # at each point
BINDINGS = 4  # of a statement's own variables, at each point
IRRATIONAL_POINTS = 4  # they are far dearer, since each zero takes algebra


class Net:
    """Tests the proved claims of some rules. `start` is a first guess at a point that meets their assumptions."""

    def __init__(self, rules: Sequence[Rule], start: Point | None) -> None:
        self.rules, self.rule = rules, rules[0]
        self.points = NetPoints(rules, start)

    def test(self, claim: str) -> None:
        """Raises `InternalError` if a point refutes the property."""
        refuse_unknown(self.rules, claim)
        irrational = 0
        for plays in self.points.plays:
            if claim in RISK_PROPERTIES:  # for imitation they are about an infinite population
                plays = [self.points.with_any_shares(plays[0])]
            try:
                if claim in ABOUT_ONE_STEP:
                    self._test_steps(plays[0], claim)
                elif ABOUT_A_BANDIT[claim](*plays):
                    _disagree(claim, printed(self.rule, plays[0].point))
                if _is_irrational(plays[0]):
                    irrational += 1
            except (Undefined, Unsure):  # an undefined response is for `valid` to find
                irrational += 1
            if irrational >= IRRATIONAL_POINTS:
                return

    def _test_steps(self, play: Play, claim: str) -> None:
        for there, seen in _observations(play):
            if ABOUT_ONE_STEP[claim](there, seen):
                bandit = there.point.bandit if there.model.observes.means else ()
                point = replace(there.point, bandit=bandit, population=(), observation=tuple(seen))
                _disagree(claim, printed(self.rule, point))

    def test_statement(self, statement: Statement) -> None:
        """Raises `InternalError` if a point refutes a user's own claim."""
        has_variables = statement.actions or statement.payoffs or statement.functions
        for (with_population,) in self.points.plays:
            play = self.points.with_any_shares(with_population)
            for _ in range(BINDINGS if has_variables else 1):
                try:
                    bound = self.points.bindings(statement, play)
                    if is_false(statement, play, bound):
                        _disagree("the claim", printed_with(statement, play.point, bound))
                except Unsure:
                    break


def _possible(play: Play) -> Iterator[tuple[Play, Observation]]:
    """The observations that can occur at the point, each with the play that has its forgone payoffs."""
    return ((there, seen) for _, there in play.in_each_world for seen, _ in there.outcomes())


def _observations(play: Play) -> list[tuple[Play, Observation]]:
    """Some of the possible observations, evenly spread."""
    possible = list(_possible(play))
    return possible[:: 1 + (len(possible) - 1) // OBSERVATIONS]


def _is_irrational(play: Play) -> bool:
    """Whether the response to the first possible observation has an irrational entry."""
    there, seen = next(_possible(play))
    return any(isinstance(chance, Real) for chance in there.response(seen))


def _disagree(claim: str, case: Case) -> NoReturn:
    raise InternalError(f"it had a proof of {claim}, which exact evaluation refutes at {json.dumps(case.to_json())}")
