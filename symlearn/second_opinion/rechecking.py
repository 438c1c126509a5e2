"""Has cvc5 decide the scripts of a proof."""

import time
from collections.abc import Iterable
from importlib.util import find_spec

from symlearn import input_limits
from symlearn.api.options import deadline_after
from symlearn.errors import InputError
from symlearn.run import pool
from symlearn.second_opinion.findings import Rechecked
from symlearn.second_opinion.opinions import Disagreement, Opinion
from symlearn.second_opinion.proofs import Answer, proofs_in

ATTEMPTS = (2.0, 2.0, 2.0, 6.0, 6.0, 6.0)  # seconds for each script that is still open; quick ones go first
OUT_OF_TIME = "out of time"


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
    """As `recheck`, but a disagreement is returned like any other opinion."""
    require_cvc5()
    proofs = proofs_in(answer, timeout)
    answers = _answers([script for step in proofs.obligations for script in step.queries], timeout)
    obligations = [
        Rechecked(
            title=step.title,
            claims=tuple(claim for claim, result in proofs.proved.items() if step in result.steps),
            answers={name: answers[script] for name, script in proofs.scripts(step).items()},
            has_unknowns=any("(declare-const" in script for script in step.queries),
        )
        for step in proofs.obligations
    ]
    return Opinion(tuple(obligations))


def _answers(scripts: Iterable[str], timeout: float) -> dict[str, str]:
    """For each script, `sat`, `unsat`, or why there is no answer. All get one attempt before any gets another."""
    deadline = deadline_after(timeout)
    answers = dict.fromkeys(scripts, OUT_OF_TIME)
    for attempt, seconds in enumerate(ATTEMPTS):
        undecided = [script for script, answer in answers.items() if answer not in ("sat", "unsat")]
        for script in undecided:
            now = time.monotonic()
            if now >= deadline:
                return answers
            answers[script] = _ask(script, attempt, min(now + seconds, deadline))
    return answers


def _ask(script: str, attempt: int, deadline: float) -> str:
    try:
        (answer,) = pool.run("recheck", deadline, script, attempt)
    except pool.Stopped as stopped:
        return OUT_OF_TIME if stopped.timed_out else str(stopped)
    return OUT_OF_TIME if answer == "unknown" else str(answer)
