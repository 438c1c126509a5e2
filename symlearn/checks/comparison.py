"""Whether one rule never gains less than another: the checks of one rule, on the difference of the two."""

from collections.abc import Iterator

from symlearn.checks import imitation, learning
from symlearn.checks.conditions import citing, decide
from symlearn.checks.properties import verdicts
from symlearn.core.net import Net
from symlearn.errors import InputError
from symlearn.prover.strategy import Prover
from symlearn.prover.theory import Theory
from symlearn.results import Detail, Result, Verdict
from symlearn.rules.rule import Rule


def dominance(first: Rule, second: Rule, patience: float, detail: Detail) -> Iterator[tuple[str, Result]]:
    """The rules come from `on_common_ground`."""
    doubts = [rule.name for rule in (first, second) if not _is_valid(rule, patience)]
    gain = "g" if first.kind == "learning" else "EIP"
    for claim, rules in (("first_dominates", (first, second)), ("second_dominates", (second, first))):
        prover = Prover(Theory(rules), patience, detail)
        if prover.setting is None:
            doubts.append("the two together")
        argument = learning.dominance(prover) if first.kind == "learning" else imitation.improvement(prover)
        difference = citing("ours.difference", f"the difference of the two rules has the difference of their {gain}")
        result = decide(prover, "dominates", [difference, *argument], f"its {gain} is never below the other's")
        if result.verdict == Verdict.REFUTED:
            result = Result(
                result.verdict,
                f"its {gain} is below the other's in this bandit",
                result.scope,
                evaluation=result.evaluation,
            )
        elif doubts:
            result = Result(Verdict.UNKNOWN, f"could not settle the validity of {doubts[0]}", result.scope)
        elif result.verdict == Verdict.PROVED:
            Net(rules, prover.setting).test("dominates")
        yield claim, result


def _is_valid(rule: Rule, patience: float) -> bool:
    (_, valid), *_ = verdicts(Prover(Theory((rule,)), patience), ["valid"])
    if valid.verdict == Verdict.REFUTED:
        raise InputError(f"{rule.name} is not a valid rule, so it cannot be compared; `symlearn check` shows why")
    return valid.verdict == Verdict.PROVED
