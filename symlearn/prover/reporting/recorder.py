"""Follows one search for a proof, and makes the `Step` that reports it.

The search calls `reached` each time that it has shown the claim in some cases. If it ends with a theorem, the prover
calls `step`. A search may fail, so until then the recorder only counts the cases.
"""

from __future__ import annotations

from dataclasses import replace

from symlearn.kernel.terms import SIZE, compare
from symlearn.kernel.theorems import Theorem
from symlearn.prover.obligation import Obligation
from symlearn.prover.reporting import transcripts
from symlearn.prover.reporting.scripts import scripts_of
from symlearn.prover.reporting.stating import settled_step
from symlearn.prover.subject import Subject
from symlearn.records.steps import Detail, Sizes, Step, Transcript


class Recorder:
    """Keeps as much as `detail` asks for of a proof that the obligation holds for these `sizes`."""

    def __init__(self, subject: Subject, obligation: Obligation, sizes: Sizes, detail: Detail) -> None:
        self.subject, self.obligation, self.sizes, self.detail = subject, obligation, sizes, detail
        self.count = 0  # of the cases reached

    def reached(self, cases: int) -> None:
        """Notes that the claim holds in so many more cases."""
        self.count += cases

    def step(self, theorem: Theorem) -> Step:
        """The report of the search, which has ended with this theorem."""
        step = replace(settled_step(self.subject, self.obligation, theorem), count=self.count)
        if self.detail == Detail.BRANCHES:
            from symlearn.prover.reporting.explaining.plans import explained

            step = replace(step, explanation=explained(self.subject, self.obligation, self.sizes))
        if self.detail == Detail.QUERIES:
            step = replace(step, queries=scripts_of(theorem))
        if self.detail in (Detail.QUERIES, Detail.KERNEL):
            step = replace(step, transcript=self._transcript(theorem))
        return step

    def _transcript(self, theorem: Theorem) -> Transcript:
        most = self.sizes.most
        if most is not None and compare(SIZE, "<=", most) in self.subject.language.scope:
            most = None  # the rule assumes this bound in any case, so the theorem covers every larger n too
        return Transcript(self.sizes.least, most, transcripts.written(theorem))
