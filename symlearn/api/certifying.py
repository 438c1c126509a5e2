"""Makes a certificate of a rule's proofs, and verifies one."""

import contextlib
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any, Unpack

from symlearn import input_limits
from symlearn.api import engine
from symlearn.api.arguments import as_list, file_name
from symlearn.api.checking import report_on
from symlearn.api.options import Options, RuleLike, deadline_after, deadline_in, narrowing_in, prepared
from symlearn.certificates.document import Certificate
from symlearn.certificates.reading import content_of
from symlearn.errors import InputError, InvalidCertificate, TimeLimit
from symlearn.files.tables import formula_text
from symlearn.records.results import Result, Verification
from symlearn.records.steps import Detail, Step
from symlearn.rules.rule import Rule
from symlearn.run import pool


def certify(
    rule: RuleLike,
    properties: Iterable[str] | str = (),
    *,
    advice: bool = True,
    detail: Detail = Detail.STEPS,
    **options: Unpack[Options],
) -> Certificate:
    """As `check`, but keeps the kernel's proofs, and rids them of the solver as far as it can in the time."""
    deadline = deadline_in(options)
    kept = Detail.KERNEL if detail in (Detail.STEPS, Detail.KERNEL) else Detail.QUERIES
    options["assume"] = as_list(options.get("assume"))  # an iterator can be read only once
    rebuilt: dict[Step, Step] = {}
    improved = partial(_without_solver, deadline, rebuilt)
    report = report_on(prepared(rule, options), properties, deadline, kept, advice, improved)
    return Certificate(report, _recorded_options(options, report.rule))


def _recorded_options(options: Options, rule: Rule) -> dict[str, Any]:
    """The options that were given, as plain JSON, so that `verify` can narrow the rule in the same way."""
    narrowing = narrowing_in(options, rule)
    recorded = {
        "actions": rule.actions if narrowing.actions else None,
        "set": {name: formula_text(value, "set") for name, value in narrowing.values.items()},
        "assume": narrowing.assume,
        "environments": narrowing.environments,
    }
    return {key: value for key, value in recorded.items() if value}


def _without_solver(deadline: float, rebuilt: dict[Step, Step], result: Result) -> Result:
    """The result, with the steps that rest on Z3 proved again without it. `rebuilt` keeps those already tried.

    This takes a second worker, since the check goes on meanwhile and may use all the time on what is unknown.
    """
    pending = [step for step in dict.fromkeys(result.steps) if step.checked == "kernel+solver" and step not in rebuilt]
    rebuilt |= {step: step for step in pending}  # a proof that is not reached in time keeps its calls of Z3
    if pending and time.monotonic() < deadline:
        with contextlib.suppress(pool.Stopped):
            for place, step in engine.answers("without_solver", deadline, pending):
                rebuilt[pending[place]] = step
    return replace(result, steps=tuple(rebuilt.get(step, step) for step in result.steps))


def verify(
    rule: RuleLike,
    certificate: Certificate | Mapping[str, Any] | str | PathLike[str],
    *,
    timeout: float = input_limits.SECONDS,
) -> Verification:
    """Replays a certificate, its JSON or its file in the kernel. Raises `InvalidCertificate` unless all of it holds."""
    deadline = deadline_after(timeout)
    found = prepared(rule, {})
    file = file_name(certificate)
    try:
        (answer,) = pool.run("verify", deadline, found, content_of(certificate))
    except InputError as error:
        raise error.under(file=file) from None
    except pool.Stopped as stopped:
        if stopped.timed_out:
            raise TimeLimit(f"not verified: {stopped}; try a longer --timeout") from None
        # Anyone may have written the certificate, so here even a crash counts against it, and not as a bug.
        answer = InvalidCertificate(f"it could not be replayed: {stopped}")
    if isinstance(answer, InvalidCertificate):
        raise InvalidCertificate(f"{file or 'the certificate'} is not verified: {answer}")
    return answer
