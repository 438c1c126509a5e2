"""A Lean file, with the verdicts that it has a theorem for and those that it has not."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symlearn.errors import NoTruthValue
from symlearn.files.output import FileName, checked_output
from symlearn.rules.rule import Rule


@dataclass(frozen=True, repr=False)
class LeanFile(NoTruthValue):
    rule: Rule
    text: str
    theorems: Mapping[str, str]  # for each property that is exported, the name of its theorem
    not_exported: Mapping[str, str]  # for each of the others, the reason

    @property
    def exported(self) -> list[str]:
        return list(self.theorems)

    def save(self, file: FileName) -> None:
        checked_output(file, [".lean"], [self.rule.file]).write(self.text)

    def to_json(self) -> dict[str, Any]:
        return {"exported": self.exported, "not_exported": dict(self.not_exported)}

    def __repr__(self) -> str:
        return f"<LeanFile of {self.rule.name!r}: {', '.join(self.exported) or 'no verdict'}>"
