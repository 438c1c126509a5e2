"""The proofs in an answer, and the scripts of their obligations, numbered once for the files and for cvc5."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from symlearn import api
from symlearn.errors import InputError, TimeLimit
from symlearn.records.results import Comparison, Report, Result, Verdict
from symlearn.records.steps import Detail, Step

Answer = Report | Comparison | Result


@dataclass(frozen=True)
class Proofs:
    results: Mapping[str, Result]  # every claim, proved or not

    @cached_property
    def proved(self) -> dict[str, Result]:
        return {claim: result for claim, result in self.results.items() if result.verdict == Verdict.PROVED}

    @cached_property
    def obligations(self) -> dict[Step, int]:
        """The number of each obligation, which has only one however many claims rest on it."""
        steps = dict.fromkeys(step for result in self.proved.values() for step in result.steps if step.method)
        return {step: number for number, step in enumerate(steps, 1)}

    def scripts(self, step: Step) -> dict[str, str]:
        """The scripts of an obligation, by the names of their files."""
        return {f"{self.obligations[step]:02}-{place:03}.smt2": text for place, text in enumerate(step.queries, 1)}


def proofs_in(answer: Answer, seconds: float) -> Proofs:
    """The proofs with their scripts. A report that was made without them is proved again, this time keeping them."""
    if not isinstance(answer, Answer):
        raise TypeError(f"expected what check, compare or prove returned, not {type(answer).__name__}")
    proofs = Proofs(_claims(answer))
    if all(step.queries for step in proofs.obligations):
        return proofs
    if not isinstance(answer, Report):
        raise InputError("this proof was made without its scripts: pass detail=sl.Detail.QUERIES", "detail")
    return _proved_again(answer, proofs, seconds)


def _proved_again(report: Report, proofs: Proofs, seconds: float) -> Proofs:
    # `assumptions_last` cannot be asked for by name: it comes with a check that names no property.
    named = () if report.assumptions_last is not None else list(report)
    again = Proofs(api.check(report.rule, named, advice=False, detail=Detail.QUERIES, timeout=seconds).claims)
    results = dict(proofs.results)
    for claim in proofs.proved:
        if claim not in again.proved:
            raise TimeLimit(f"the proof of {claim} was not found again: pass detail=sl.Detail.QUERIES to check")
        results[claim] = again.proved[claim]
    return Proofs(results)


def _claims(answer: Answer) -> dict[str, Result]:
    if isinstance(answer, Result):
        return {"claim": answer}
    if isinstance(answer, Report):
        return answer.claims
    return dict(answer)
