"""A certificate, and how the proofs of a report become its JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symlearn.certificates.tables import SharedTables
from symlearn.errors import NoTruthValue
from symlearn.files.output import FileName, Output, checked_output
from symlearn.records.results import Report, Result, Verdict
from symlearn.rules.rule import Rule

FORMAT = "symlearn certificate"
VERSION = 1


@dataclass(frozen=True, repr=False)
class Certificate(NoTruthValue):
    """A report whose steps hold the kernel's proofs, and the options that narrowed its rule."""

    report: Report
    options: Mapping[str, Any]

    @property
    def proved(self) -> list[str]:
        return [name for name, result in self.report.claims.items() if result.verdict == Verdict.PROVED]

    def to_json(self) -> dict[str, Any]:
        tables = SharedTables()
        properties = {name: _theorems(self.report.claims[name], tables) for name in self.proved}
        return {
            "format": FORMAT,
            "version": VERSION,
            "rule": self.report.rule.name,
            "options": dict(self.options),
            "properties": properties,
            "terms": tables.terms.rows,
            "steps": tables.steps.rows,
        }

    def text(self) -> str:
        return json.dumps(self.to_json(), separators=(",", ":")) + "\n"

    def save(self, file: FileName) -> None:
        place_for(file, self.report.rule).write(self.text())

    def __repr__(self) -> str:
        return f"<Certificate of {self.report.rule.name!r}: {', '.join(self.proved) or 'nothing is proved'}>"


def _theorems(result: Result, tables: SharedTables) -> list[dict[str, Any]]:
    """An entry for each kernel proof in the result. The proofs themselves go into the tables."""
    entries = []
    for step in dict.fromkeys(result.steps):
        proof = step.transcript
        if proof is not None:
            last_step = tables.add(proof.text)
            entries.append({"obligation": step.title, "least": proof.least, "most": proof.most, "step": last_step})
    return entries


def place_for(file: FileName, rule: Rule) -> Output:
    """Where to save a certificate. Refuses a file that cannot take it, or that is the rule's own."""
    return checked_output(file, [".json"], [rule.file])
