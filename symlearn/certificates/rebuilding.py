"""Makes proofs again, with the kernel's own arithmetic wherever it can stand in for Z3's word."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from symlearn.errors import InternalError, InvalidCertificate
from symlearn.kernel.terms import Term
from symlearn.kernel.theorems import RULES, Theorem, by_solver
from symlearn.prover.reporting import transcripts
from symlearn.prover.reporting.scripts import scripts_of
from symlearn.records.steps import Method, Step
from symlearn.search.arithmetic import contradiction


@lru_cache(maxsize=2**10)
def _by_arithmetic(formulas: tuple[Term, ...], effort: int, strategy: int) -> Theorem:
    """Stands in for `by_solver`. It has the same conclusion and no hypotheses, so later steps say what they did."""
    return contradiction(formulas, thorough=True) or by_solver(formulas, effort, strategy)


def _replayed_without_solver(transcript: str) -> Theorem:
    terms, rows = json.loads(transcript)
    return transcripts.replayed(terms, rows, RULES | {"by_solver": _by_arithmetic})[-1]


def without_solver(theorem: Theorem) -> Theorem:
    """The same theorem, with a certificate for each step of Z3's that one is found for."""
    return _replayed_without_solver(transcripts.written(theorem)) if theorem.by_solver else theorem


def rebuilt(steps: Sequence[Step]) -> Iterator[tuple[int, Step]]:
    """Each step proved again, with its place among those given. The shortest come first, since time may run out."""
    proofs = {place: step.transcript for place, step in enumerate(steps) if step.transcript is not None}
    for place in sorted(proofs, key=lambda place: len(proofs[place].text)):
        step, transcript = steps[place], proofs[place]
        try:
            theorem = _replayed_without_solver(transcript.text)
        except InvalidCertificate as error:
            raise InternalError(f"in the proof that {step.title}, without the solver, {error}") from error
        better = replace(step, transcript=replace(transcript, text=transcripts.written(theorem)))
        if step.queries:
            better = replace(better, queries=scripts_of(theorem))
        if not theorem.by_solver:
            better = replace(better, method=Method.ALGEBRA, checked="kernel")
        yield place, better
