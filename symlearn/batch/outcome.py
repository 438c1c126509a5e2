"""What came of one check of a batch."""

from collections.abc import Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any

from symlearn.errors import InputError, InternalError, NoTruthValue
from symlearn.records.json_values import without_empty
from symlearn.records.results import Report, exit_status
from symlearn.records.status import BAD_INPUT, DISAGREEMENT, UNKNOWN
from symlearn.second_opinion import Opinion


@dataclass(frozen=True)
class Outcome(NoTruthValue):
    """One check of a batch: its report, or else the error that took its place."""

    source: str  # the file or catalogue name as given, or the name of a rule given as an object
    values: Mapping[str, str] = field(default_factory=dict)  # its point of the grid
    report: Report | None = None
    opinion: Opinion | None = None
    error: Exception | None = None

    @property
    def label(self) -> str:
        return " ".join([self.source, *(f"{name}={value}" for name, value in self.values.items())])

    @property
    def problem(self) -> str:
        """The error's message, without the file's name."""
        if isinstance(self.error, InputError):
            return str(self.error).removeprefix(f"{self.source}: ")
        if isinstance(self.error, InternalError):
            return str(self.error)
        if isinstance(self.error, CancelledError):
            return "the executor dropped this check, as a cluster does when it closes"
        return f"the executor failed: {self.error!r}" if self.error else ""

    @property
    def status(self) -> int:
        """The exit status of `symlearn check` for this check alone."""
        if isinstance(self.error, InternalError):
            return DISAGREEMENT
        if self.report is None:
            return BAD_INPUT if isinstance(self.error, InputError) else UNKNOWN
        if self.opinion is not None and self.opinion.disputed:
            return DISAGREEMENT
        return exit_status(self.report.decisive)

    def to_json(self) -> dict[str, Any]:
        answer = {"error": self.problem} if self.report is None else self.report.to_json()
        return {
            "source": self.source,
            **without_empty({"set": self.values}),
            "status": self.status,
            **answer,
            **without_empty({"recheck": self.opinion}),
        }

    def __repr__(self) -> str:
        found = self.problem if self.report is None else self.report
        return f"<Outcome of {self.label!r}: {found!r}>"
