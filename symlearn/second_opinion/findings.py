"""What cvc5 found of one obligation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from symlearn.records.json_values import as_json


class Finding(StrEnum):
    """What cvc5's answers come to, from worst to best."""

    DISPUTED = "disputed"
    NOT_RECHECKED = "not_rechecked"
    CONFIRMED = "confirmed"


def worst(findings: Iterable[Finding]) -> Finding:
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
        """A script denies what the proof needs, so `unsat` confirms it and `sat` disputes it."""
        meanings = {"unsat": Finding.CONFIRMED, "sat": Finding.DISPUTED}
        return worst(meanings.get(answer, Finding.NOT_RECHECKED) for answer in self.answers.values())

    @property
    def satisfied_scripts(self) -> list[str]:
        return [name for name, answer in self.answers.items() if answer == "sat"]

    def to_json(self) -> dict[str, Any]:
        return as_json({"title": self.title, "finding": self.finding, "scripts": self.answers})
