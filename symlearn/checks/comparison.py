"""Whether one rule never gains less than another: the checks of one rule, on the difference of the two."""

from collections.abc import Iterator, Sequence

from symlearn.checks import properties
from symlearn.checks.conditions import citing, decide
from symlearn.checks.verdicts import verdicts
from symlearn.core.net import Net
from symlearn.errors import InputError
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.results import Result, Verdict
from symlearn.records.steps import Detail
from symlearn.rules.rule import Rule


def dominance(first: Rule, second: Rule, patience: float, detail: Detail) -> Iterator[tuple[str, Result]]:
    """Whether each of two rules from `on_common_ground` dominates the other.

    An unknown result comes again, for as long as more work may help.
    """
    doubted = [Prover(Subject((rule,)), patience) for rule in (first, second)]
    orders = {"first_dominates": (first, second), "second_dominates": (second, first)}
    unknown = {claim: Prover(Subject(rules), patience, detail) for claim, rules in orders.items()}
    while True:
        doubted = [prover for prover in doubted if not _is_valid(prover)]
        for claim, prover in list(unknown.items()):
            result = dominates(prover, [each.subject.rule.name for each in doubted])
            yield claim, result
            if result.verdict != Verdict.UNKNOWN:
                del unknown[claim]
        going_on = [prover for prover in (*doubted, *unknown.values()) if prover.try_harder()]
        if not (unknown and going_on):
            return


def dominates(prover: Prover, doubts: Sequence[str] = (), shrunk: bool = True) -> Result:
    """The verdict in one direction. `doubts` names the rules whose validity is unknown."""
    gain = prover.subject.rule.model.holds.gain
    if prover.setting is None:
        doubts = [*doubts, "the two together"]
    argument = properties.dominance(prover)
    difference = citing("ours.difference", f"the difference of the two rules has the difference of their {gain}")
    result = decide(prover, "dominates", [difference, *argument], f"its {gain} is never below the other's", shrunk)
    if result.verdict == Verdict.REFUTED:
        where = "at these mean payoffs" if prover.subject.observes.means else "in this bandit"
        reason = f"its {gain} is below the other's {where}"
        return Result(result.verdict, reason, result.scope, evaluation=result.evaluation)
    # The reductions take both rules to be valid, and some point to be in scope.
    if doubts:
        return Result(Verdict.UNKNOWN, f"could not settle the validity of {doubts[0]}", result.scope)
    if result.verdict == Verdict.PROVED:
        Net(prover.subject.rules, prover.setting).test("dominates")
    return result


def _is_valid(prover: Prover) -> bool:
    """Whether the rule is proved valid. Raises `InputError` if that is refuted."""
    (_, valid), *_ = verdicts(prover, ["valid"])
    if valid.verdict == Verdict.REFUTED:
        name = prover.subject.rule.name
        raise InputError(f"{name} is not a valid rule, so it cannot be compared; `symlearn check` shows why")
    return valid.verdict == Verdict.PROVED
