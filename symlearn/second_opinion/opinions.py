"""Has cvc5 decide the scripts of a proof, and records what it said."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec
from typing import Any

from symlearn import input_limits
from symlearn.api.options import deadline_after
from symlearn.display import printable
from symlearn.errors import InputError, NoTruthValue
from symlearn.run import pool
from symlearn.second_opinion.proofs import Answer, proofs_in

ATTEMPTS = (2.0, 2.0, 2.0, 6.0, 6.0, 6.0)  # seconds for each script that is still open; quick ones go first


class Finding(StrEnum):
    """From worst to best."""

    DISPUTED = "disputed"
    NOT_RECHECKED = "not_rechecked"
    CONFIRMED = "confirmed"


def _worst(findings: Iterable[Finding]) -> Finding:
    return min(findings, key=list(Finding).index, default=Finding.CONFIRMED)


@dataclass(frozen=True)
class Rechecked:
    """One obligation: what cvc5 answered to each script, or why it did not, by the name of the script's file."""

    title: str
    claims: tuple[str, ...]  # those whose proofs rest on it
    answers: Mapping[str, str]
    has_unknowns: bool  # otherwise it is plain arithmetic, and there is little to confirm

    @property
    def finding(self) -> Finding:
        meanings = {"unsat": Finding.CONFIRMED, "sat": Finding.DISPUTED}
        return _worst(meanings.get(answer, Finding.NOT_RECHECKED) for answer in self.answers.values())

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "finding": self.finding.value, "scripts": dict(self.answers)}


@dataclass(frozen=True)
class Opinion(NoTruthValue):
    obligations: tuple[Rechecked, ...]

    @property
    def claims(self) -> dict[str, Finding]:
        """For each proved claim, the worst finding among its obligations."""
        names = dict.fromkeys(claim for obligation in self.obligations for claim in obligation.claims)
        return {name: _worst(o.finding for o in self.obligations if name in o.claims) for name in names}

    def found(self, finding: Finding) -> list[Rechecked]:
        return [obligation for obligation in self.obligations if obligation.finding == finding]

    @property
    def disputed(self) -> bool:
        return bool(self.found(Finding.DISPUTED))

    @property
    def dispute(self) -> str:
        claims = [claim for claim, finding in self.claims.items() if finding == Finding.DISPUTED]
        scripts = [name for o in self.obligations for name, answer in o.answers.items() if answer == "sat"]
        return (
            f"cvc5 disagrees with symlearn: it finds {', '.join(scripts[:5])} satisfiable. "
            f"Do not rely on the proof of {', '.join(claims)}, and please report this rule"
        ) * bool(scripts)

    def to_json(self) -> dict[str, Any]:
        return {
            **{finding.value: len(self.found(finding)) for finding in Finding},
            "properties": {claim: finding.value for claim, finding in self.claims.items()},
            "obligations": [obligation.to_json() for obligation in self.obligations],
        }

    def __str__(self) -> str:
        from symlearn.second_opinion.summary import opinion_text

        return printable(opinion_text(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Disagreement(RuntimeError):
    """cvc5 satisfied a script that a proof needs to be unsatisfiable."""

    def __init__(self, opinion: Opinion) -> None:
        super().__init__(opinion)
        self.opinion = opinion

    def __str__(self) -> str:
        return self.opinion.dispute


def require_cvc5() -> None:
    if find_spec("cvc5") is None:
        raise InputError('cvc5 is not installed: run pip install ".[recheck]" in a clone of symlearn', "recheck")


def recheck(answer: Answer, timeout: float = input_limits.SECONDS) -> Opinion:
    """What cvc5 makes of each obligation of each proved claim. Raises `Disagreement` if it finds one false."""
    opinion = opinion_on(answer, timeout)
    if opinion.disputed:
        raise Disagreement(opinion)
    return opinion


def opinion_on(answer: Answer, timeout: float) -> Opinion:
    require_cvc5()
    proofs = proofs_in(answer, timeout)
    answers = _answers([script for step in proofs.obligations for script in step.queries], timeout)
    return Opinion(
        tuple(
            Rechecked(
                step.title,
                tuple(claim for claim, result in proofs.proved.items() if step in result.steps),
                {name: answers[script] for name, script in proofs.scripts(step).items()},
                any("(declare-const" in script for script in step.queries),
            )
            for step in proofs.obligations
        )
    )


def _answers(scripts: Iterable[str], timeout: float) -> dict[str, str]:
    deadline, answers = deadline_after(timeout), dict.fromkeys(scripts, "out of time")
    for attempt, seconds in enumerate(ATTEMPTS):
        for script in [script for script, answer in answers.items() if answer not in ("sat", "unsat")]:
            if (now := time.monotonic()) < deadline:
                answers[script] = _ask(script, attempt, min(now + seconds, deadline))
    return answers


def _ask(script: str, attempt: int, deadline: float) -> str:
    try:
        (answer,) = pool.run("recheck", deadline, script, attempt)
    except pool.Stopped as stopped:
        return "out of time" if stopped.timed_out else str(stopped)
    return "out of time" if answer == "unknown" else str(answer)
