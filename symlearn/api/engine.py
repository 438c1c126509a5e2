"""Asks a worker for the answers of a job, and says what it means for the user when the job stops early."""

from collections.abc import Iterator
from typing import Any

from symlearn.errors import InternalError, TimeLimit
from symlearn.records.results import Result, Verdict
from symlearn.records.scopes import scope_text
from symlearn.rules.rule import Rule
from symlearn.run import pool


def answers(job: str, deadline: float, *arguments: Any) -> Iterator[Any]:
    """The answers of a job in `run.jobs`. A crash is a bug, so it is not passed on as a mere `Stopped`."""
    try:
        yield from pool.run(job, deadline, *arguments)
    except pool.Crashed as crash:
        raise InternalError(str(crash)) from None


def last_answer(job: str, deadline: float, *arguments: Any) -> Any:
    """The last answer that a job gave in time, which is its best. It is None if the job ended with none."""
    last = None
    try:
        for answer in answers(job, deadline, *arguments):
            last = answer
    except pool.Stopped as stopped:
        if last is None:
            raise TimeLimit(f"no answer: {stopped}") from None
    return last


def unknown(rule: Rule, stopped: pool.Stopped) -> Result:
    """The result for a claim that a job did not settle before it stopped."""
    reason = str(stopped)
    if stopped.timed_out:
        reason += "; try a longer --timeout, or --actions N"
    return Result(Verdict.UNKNOWN, reason, scope_text(rule))
