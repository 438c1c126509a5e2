"""Puts some values to the checker, as a rule that assumes its parameters to lie among them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symlearn.checks.comparison import dominates
from symlearn.checks.conditions import Condition
from symlearn.checks.properties import PROPERTIES, dominance
from symlearn.checks.regions.branches import V
from symlearn.checks.regions.spaces import P, Setting, Space
from symlearn.checks.verdicts import verdicts
from symlearn.core.exact import read_number
from symlearn.prover.hasty import Sceptic, TooHard
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict
from symlearn.rules.reading import narrowed, read_rule
from symlearn.rules.rule import Rule

DOMINATES = "dominates"  # the claim about two rules, both of which are known to be valid
SETBACKS = 4  # attempts on one part that may run out of work, for each unit of patience
BRIEF_WORK = 9000  # of algebra, likewise
HINT_WORK = 1000  # of algebra, to choose the argument for a claim that the check did not come to


@dataclass(frozen=True)
class Check:
    """What the checker says of one part."""

    claim: str  # the name of the property
    results: Mapping[str, Result]  # for the claim and its premises; empty if the part is too hard for now
    prover: Prover  # which knows where each obligation failed

    @property
    def is_proved(self) -> bool:
        """Whether every value in the part that the assumptions allow is in the region."""
        return self.claim in self.results and self.results[self.claim].verdict == Verdict.PROVED

    @property
    def is_refuted(self) -> bool:
        """Whether some value in the part is out."""
        return any(result.verdict in (Verdict.REFUTED, Verdict.NOT_APPLICABLE) for result in self.results.values())

    @property
    def ran_out_of_work(self) -> bool:
        """Whether it is undecided, and more patience may decide it."""
        return not self.is_proved and not self.is_refuted and self.prover.starved

    @property
    def is_invalid(self) -> bool:
        return "valid" in self.results and self.results["valid"].verdict == Verdict.REFUTED

    @property
    def applies(self) -> bool:
        """Whether the claim is defined for what the rule sees, which no parameter changes."""
        return self.claim == DOMINATES or PROPERTIES[self.claim].applies_to(self.prover.subject.observes)

    def necessary(self, claim: str) -> list[Condition]:
        """The conditions that a claim cannot do without."""
        argument = dominance(self.prover) if claim == DOMINATES else PROPERTIES[claim].argument(self.prover)
        return [part for part in argument if isinstance(part, Condition) and part.necessary]

    def necessary_at_a_glance(self) -> list[Condition]:
        """Those of the claim's necessary conditions that can be had with little more work."""
        claim = PROPERTIES.get(self.claim)
        # Whether the flows describe a rule is not known at a glance, so a property of those gives no conditions.
        if claim is not None and (claim.definition or claim.by_flows):
            return list(claim.definition)
        self.prover.worlds.pause_after = self.prover.worlds.work + HINT_WORK
        try:
            return self.necessary(self.claim)
        except TooHard:
            return []

    def replayed(self, parameters: Sequence[str]) -> list[Setting]:
        """The values of the parameters in each counterexample."""
        cases = [result.counterexample for result in self.results.values() if result.counterexample]
        return [{name: read_number(str(case.parameters[name]), name) for name in parameters} for case in cases]


def check_part(
    rules: Sequence[Rule], space: Space[V, P], part: P, claim: str, patience: float, brief: bool = False
) -> Check:
    """Raises `Contradiction` if the assumptions allow no value in the part."""
    subject = Subject(tuple(_restricted(rule, space, space.values(part)) for rule in rules))
    prover = Sceptic(subject, patience, SETBACKS * patience, BRIEF_WORK * patience if brief else math.inf)
    try:
        if claim == DOMINATES:
            results = {claim: dominates(prover, shrunk=False)}
        else:
            results = dict(verdicts(prover, [claim], shrunk=False))
    except TooHard:
        results = {}
    return Check(claim, results, prover)


def _restricted(rule: Rule, space: Space[V, P], values: V) -> Rule:
    """The rule with its parameters assumed to lie among the values, or set if those are one point."""
    if member := space.only_member(values):
        return narrowed(rule, values={name: str(value) for name, value in member.items()})
    return read_rule({**rule.table, "assume": [str(space.condition(values)), *rule.table.get("assume", [])]})
