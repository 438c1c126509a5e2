"""Puts one interval of values to the checker, as a rule that assumes the parameter to lie in it."""

from collections.abc import Mapping
from dataclasses import dataclass

from symlearn.checks.regions.intervals import Interval
from symlearn.checks.regions.writing import restricted
from symlearn.checks.verdicts import verdicts
from symlearn.core.exact import read_number
from symlearn.core.reals import Number
from symlearn.prover.hasty import Sceptic, TooHard
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict
from symlearn.rules.rule import Rule

SETBACKS = 4  # attempts on one interval that may run out of work, for each unit of patience


@dataclass(frozen=True)
class Check:
    """What the checker says of one interval."""

    claim: str  # the name of the property
    results: Mapping[str, Result]  # for the claim and its premises; empty if the interval is too hard for now
    prover: Prover  # which knows where each obligation failed

    @property
    def is_proved(self) -> bool:
        """Whether every value in the interval that the assumptions allow is in the region."""
        return self.claim in self.results and self.results[self.claim].verdict == Verdict.PROVED

    @property
    def is_refuted(self) -> bool:
        """Whether some value in the interval is out."""
        return any(result.verdict in (Verdict.REFUTED, Verdict.NOT_APPLICABLE) for result in self.results.values())

    @property
    def ran_out_of_work(self) -> bool:
        """Whether it is undecided, and more patience may decide it."""
        return not self.is_proved and not self.is_refuted and self.prover.starved

    def replayed_values(self, parameter: str) -> list[Number]:
        """The value of the parameter in each counterexample."""
        cases = [result.counterexample for result in self.results.values() if result.counterexample]
        return [read_number(str(case.parameters[parameter]), parameter) for case in cases]


def check_interval(rule: Rule, parameter: str, interval: Interval, claim: str, patience: float) -> Check:
    """Raises `Contradiction` if the assumptions allow no value in the interval."""
    subject = Subject((restricted(rule, parameter, interval),))
    prover = Sceptic(subject, patience, SETBACKS * patience)
    try:
        results = dict(verdicts(prover, [claim], shrunk=False))
    except TooHard:
        results = {}
    return Check(claim, results, prover)
