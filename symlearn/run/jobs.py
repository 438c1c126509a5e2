"""What a worker can be asked to do. Each job yields its answers as it finds them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from symlearn.cases import Case, Evaluation
from symlearn.checks.properties import assumptions_last, verdicts
from symlearn.core import replay
from symlearn.derivations import Derivation
from symlearn.prover.strategy import Prover
from symlearn.prover.theory import Theory
from symlearn.results import Detail, Region, Result, Verdict
from symlearn.rules.rule import Rule


def _patience(seconds: float) -> float:
    """For one attempt at one obligation: a hard one must leave time for the rest."""
    return 1


def check(
    seconds: float, rule: Rule, wanted: Sequence[str], known: Mapping[str, Result], detail: Detail, advise: bool
) -> Iterator[tuple[str, Result]]:
    """A result may come again, with advice added."""
    prover, results = Prover(Theory((rule,)), _patience(seconds), detail), {}
    for name, results[name] in verdicts(prover, [name for name in wanted if name in rule.properties], known=known):
        yield name, results[name]
    if "assumptions_last" in wanted and "assumptions_last" not in known:
        if results["valid"].verdict == Verdict.REFUTED or prover.setting is None:
            verdict = Verdict.NOT_APPLICABLE if prover.setting else Verdict.UNKNOWN
            yield (
                "assumptions_last",
                replace(results["valid"], verdict=verdict, reason="it needs a valid rule", evaluation=None),
            )
        else:
            yield "assumptions_last", assumptions_last(prover)
    if advise and any(result.verdict == Verdict.REFUTED for result in results.values()):
        yield from _advised(prover, results)


def _advised(prover: Prover, results: dict[str, Result]) -> Iterator[tuple[str, Result]]:
    from symlearn.checks import advice

    rule = prover.theory.rule
    if rule.actions is not None and rule.actions > advice.MOST_ACTIONS:
        return
    if results["valid"].verdict == Verdict.REFUTED:
        results["valid"] = replace(results["valid"], suggestion=advice.repair(rule, results["valid"]))
        yield "valid", results["valid"]
    elif "unbiased" in results and results["unbiased"].verdict == Verdict.REFUTED:
        results["unbiased"] = replace(results["unbiased"], bias=(bias := advice.bias(prover)))
        yield "unbiased", results["unbiased"]
        if bias.drifts:
            from symlearn.algebra.closed_forms import drift

            results["unbiased"] = replace(results["unbiased"], bias=replace(bias, drift=drift(prover)))
            yield "unbiased", results["unbiased"]
    if "unbiased" not in results or results["unbiased"].verdict != Verdict.PROVED:  # else only the means matter
        yield from advice.proved_in(rule, results)


def compare(seconds: float, first: Rule, second: Rule, detail: Detail) -> Iterator[tuple[str, Result]]:
    from symlearn.checks.comparison import dominance

    return dominance(first, second, _patience(seconds), detail)


def derive(seconds: float, rule: Rule, population: Sequence[int], game: bool) -> Iterator[Derivation]:
    from symlearn.algebra.closed_forms import derivations

    return derivations(Prover(Theory((rule,)), _patience(seconds)), population, game)


def region(seconds: float, rule: Rule, parameter: str, claim: str) -> Iterator[Region]:
    from symlearn.checks.region import regions

    return regions(rule, parameter, claim, _patience(seconds))


def limit(seconds: float, rule: Rule, small: str) -> Iterator[tuple[Rule, int | None, bool]]:
    from symlearn.algebra.limit import first_order, small_enough

    table, dropped, exactly = first_order(rule, small, _patience(seconds))
    return ((bounded, dropped, exactly) for bounded in small_enough(table, small, _patience(seconds)))


def evaluate(seconds: float, rule: Rule, case: Case) -> Iterator[Evaluation]:
    yield replay.evaluate(rule, case)


def prove(seconds: float, rule: Rule, claim: Mapping[str, Any], detail: Detail) -> Iterator[Result]:
    from symlearn.checks.claims import Claim, settle

    yield settle(rule, Claim(**claim), seconds / 5, detail)


def recheck(seconds: float, script: str, attempt: int) -> Iterator[str]:
    from symlearn.prover.other_solver import answer

    yield answer(script, seconds, attempt)
