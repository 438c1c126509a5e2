"""symlearn check"""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from click import IntRange, argument, command

import symlearn as sl
from symlearn.cli.options import assignments, option, shared, steps_option
from symlearn.cli.printing import complain, say, show, tell, terminal_width
from symlearn.errors import InputError, TimeLimit

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from symlearn.api import Options
    from symlearn.batch.outcome import Outcome
    from symlearn.batch.running import Batch, Findings
    from symlearn.records.results import Report


@command()
@argument("rules", nargs=-1, required=True, metavar="RULE...")
@option("--property", "properties", multiple=True, metavar="P", help="Check only this. Repeatable.")
@steps_option
@option("--grid", multiple=True, metavar="a=0:1:0.05", help="Check at each of these values. Repeatable.")
@option("--jobs", type=IntRange(1, 1024), metavar="N", help="Checks at once; by default one for each core.")
@option("--dask", metavar="ADDRESS", help="Run on this Dask scheduler.")
@option("--certificate", metavar="FILE", help="Save the proofs there, for `symlearn verify`.")
@option("--smt2", metavar="DIR", help="Write the proofs there as SMT-LIB.")
@option("--recheck", is_flag=True, help="Have cvc5 decide every obligation again.")
@shared
def check(
    rules: Sequence[str],
    properties: Sequence[str],
    steps: bool,
    grid: Sequence[str],
    jobs: int | None,
    dask: str | None,
    certificate: str | None,
    smt2: str | None,
    recheck: bool,
    options: Options,
    as_json: bool,
) -> None:
    """Prove or refute the properties of one rule or many.

    A RULE may also be a folder of rule files.

    Exit status: 0 all proved, 1 something refuted, 2 bad input, 3 nothing refuted but something unknown,
    4 a bug in symlearn, or cvc5 disagrees.
    """
    from symlearn.batch.running import Batch
    from symlearn.batch.sources import is_folder
    from symlearn.batch.summary import summary
    from symlearn.second_opinion.files import earlier_export

    earlier = [] if smt2 is None else earlier_export(smt2)  # refuses a bad folder before the work
    asked: dict[str, Any] = {
        "properties": properties,
        "recheck": recheck,
        "detail": sl.Detail.QUERIES if smt2 or recheck else sl.Detail.STEPS,
        **options,
    }
    is_batch = len(rules) > 1 or bool(grid) or dask is not None or is_folder(rules[0])
    if is_batch:
        if certificate is not None:
            raise InputError("a certificate is of one rule: check each rule of a batch on its own", "--certificate")
        asked["grid"] = assignments(grid, "--grid", "a=0:1:0.05")
        asked["advice"] = as_json or steps  # the summary alone has no place for it
        with _executor(jobs, dask) as executor, _watching(as_json, steps) as watch:
            found = sl.check_many(rules, executor=executor, on_result=watch, **asked)
        if not as_json:
            say(summary(found, terminal_width(sys.stdout)), sys.stdout)
        if smt2:
            _export_batch(found, smt2, replaces_earlier=bool(earlier))
    else:
        outcome = _check_single(rules[0], certificate, asked)
        if smt2 and outcome.report is not None:
            _export(outcome.report, smt2)
        _show_one(outcome, as_json, steps)
        found = Batch((outcome,))
    _complain_of_disputes(found)
    sys.exit(found.status)


def _executor(jobs: int | None, dask: str | None) -> contextlib.AbstractContextManager[Executor]:
    from symlearn.batch import cluster
    from symlearn.batch.threads import threads

    return threads(jobs) if dask is None else cluster.dask(dask)


def _check_single(source: str, certificate: str | None, asked: dict[str, Any]) -> Outcome:
    """Checks a rule that is in no batch, so that an error is raised and not recorded."""
    from symlearn.batch.outcome import Outcome
    from symlearn.batch.running import check_one

    if certificate is None:
        report, opinion = check_one(source, **asked)
    else:
        report, opinion = _certify(source, certificate, **asked)
    return Outcome(source, report=report, opinion=opinion)


def _certify(source: str, file: str, *, recheck: bool, **asked: Any) -> Findings:
    """As `check_one`, but also saves the certificate."""
    from symlearn import second_opinion
    from symlearn.certificates.document import place_for

    rule = sl.load(source)
    output = place_for(file, rule)
    if output.is_standard:
        raise InputError("the verdicts take standard output: give it a file", "--certificate")
    if recheck:
        second_opinion.require_cvc5()
    certificate = sl.certify(rule, **asked)
    if not certificate.proved and os.path.isfile(file):
        tell([f"nothing was proved, so {file} is left as it was"])
    else:
        output.write(certificate.text())
    opinion = second_opinion.opinion_on(certificate.report, asked["timeout"]) if recheck else None
    return certificate.report, opinion


def _complain_of_disputes(batch: Batch) -> None:
    for outcome in batch:
        if outcome.opinion is not None and outcome.opinion.disputed:
            complain(RuntimeError(f"{outcome.label}: {outcome.opinion.dispute}"))


def _export_batch(batch: Batch, folder: str, replaces_earlier: bool) -> None:
    """Exports the rules that could be checked, but never puts part of a batch in the place of an earlier export."""
    reports = [outcome.report for outcome in batch if outcome.report is not None]
    is_partial = len(reports) < len(batch)
    if not reports or (replaces_earlier and is_partial):
        tell([f"not every rule could be checked, so {folder} is left as it was"])
    else:
        _export(reports, folder)


def _export(reports: Report | list[Report], folder: str) -> None:
    try:
        sl.export_smt2(reports, folder)
    except TimeLimit as error:  # the verdicts are still to be shown, and decide the exit status
        tell([str(error)])


def _show_one(outcome: Outcome, as_json: bool, steps: bool) -> None:
    assert outcome.report is not None
    if as_json and outcome.opinion is not None:
        print(json.dumps(outcome.report.to_json() | {"recheck": outcome.opinion.to_json()}))
        return
    show(outcome.report, as_json, steps)
    if outcome.opinion is not None:
        say(f"\n{outcome.opinion}", sys.stdout)


@contextlib.contextmanager
def _watching(as_json: bool, steps: bool) -> Iterator[Callable[[Outcome, int], None]]:
    """Prints each outcome as it arrives, if asked to. A terminal that is not taken up by those gets a progress bar."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    prints_outcomes = as_json or steps
    hidden = not sys.stderr.isatty() or (prints_outcomes and sys.stdout.isatty())
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    with contextlib.nullcontext() if hidden else bar:
        task = bar.add_task("checking", total=None)

        def watch(outcome: Outcome, total: int) -> None:
            bar.update(task, total=total, advance=1)
            if as_json:
                show(outcome, as_json)
            elif steps and outcome.report is not None:
                _show_one(outcome, as_json, steps)
                print()

        yield watch
