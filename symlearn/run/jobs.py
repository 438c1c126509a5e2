"""What a worker can be asked to do. Each job yields its answers as it finds them.

`pool.run` names a job by its function here. Each imports what it alone needs, so that a worker starts fast.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from symlearn.checks.verdicts import verdicts
from symlearn.core import replay
from symlearn.errors import InvalidCertificate
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.results import Result, Truncation, Verdict, Verification
from symlearn.records.steps import Detail, Step
from symlearn.rules.rule import Rule
from symlearn.run.checking import Check

if TYPE_CHECKING:
    from symlearn.records.equilibria import Findings
    from symlearn.records.lean import LeanFile
    from symlearn.records.payoffs import Seat
    from symlearn.records.regions import JointRegion, Region

# The patience with which every job starts. How much time is left never changes what is tried.
PATIENCE = 1


def check(
    rule: Rule, wanted: Sequence[str], known: Mapping[str, Result], detail: Detail, advise: bool
) -> Iterator[tuple[str, Result]]:
    return Check(rule, wanted, known, detail).answers(advise)


def compare(first: Rule, second: Rule, detail: Detail) -> Iterator[tuple[str, Result]]:
    from symlearn.checks.comparison import dominance

    return dominance(first, second, PATIENCE, detail)


def derive(rule: Rule, population: Sequence[int], game: bool, steps: bool) -> Iterator[Derivation]:
    from symlearn.derivation.closed_forms import derivations

    return derivations(Prover(Subject((rule,)), PATIENCE), population, game, steps)


def region(rule: Rule, parameters: Sequence[str], claim: str, best: bool = False) -> Iterator[Region | JointRegion]:
    from symlearn.checks.regions.answers import joint_regions, regions

    if len(parameters) == 1:
        return regions(rule, parameters[0], claim, PATIENCE, best)
    return joint_regions(rule, parameters, claim, PATIENCE, best)


def limit(rule: Rule, small: str) -> Iterator[Truncation]:
    from symlearn.derivation.small_steps.truncating import truncations

    return truncations(rule, small, PATIENCE)


def equilibria(seats: Sequence[Seat]) -> Iterator[Findings]:
    from symlearn.rest_points.finding import findings

    @cache
    def is_nash_stationary(rule: Rule) -> bool:
        """The proof must cover the whole simplex, so the rule may assume nothing of the shares."""
        claim = "nash_stationary"
        if claim not in rule.properties or any(rule.shares in rule.reads(each) for each in rule.assumptions):
            return False
        found = dict(verdicts(Prover(Subject((rule,)), PATIENCE), [claim], shrunk=False))
        return found[claim].verdict == Verdict.PROVED

    yield findings(seats, is_nash_stationary)


def evaluate(rule: Rule, case: Case) -> Iterator[Evaluation]:
    from symlearn.derivation.large_cases.choosing import quickest_f

    yield replay.evaluate(rule, case, partial(quickest_f, patience=PATIENCE))


def prove(rule: Rule, claim: Mapping[str, Any], detail: Detail) -> Iterator[Result]:
    from symlearn.claims.reading import Claim
    from symlearn.claims.settling import settle

    return settle(rule, Claim(**claim), PATIENCE, detail)


def recheck(seconds: float, script: str, attempt: int) -> Iterator[str]:
    from symlearn.run.cvc5_job import answer

    yield answer(script, seconds, attempt)


def without_solver(steps: Sequence[Step]) -> Iterator[tuple[int, Step]]:
    from symlearn.certificates.rebuilding import rebuilt

    return rebuilt(steps)


def lean(rule: Rule, results: Mapping[str, Result]) -> Iterator[LeanFile]:
    from symlearn.lean.exporting import exports

    return exports(rule, results)


def verify(rule: Rule, content: bytes) -> Iterator[Verification | InvalidCertificate]:
    from symlearn.certificates.verifying import outcome

    yield outcome(rule, content)
