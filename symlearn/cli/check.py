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
from symlearn.cli.options import assignments, complain, option, shared, show, steps_option, tell
from symlearn.errors import InputError, TimeLimit

if TYPE_CHECKING:
    from symlearn.batch.running import Outcome
    from symlearn.records.results import Report
    from symlearn.second_opinion import Opinion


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
    options: Any,
    as_json: bool,
) -> None:
    """Prove or refute the properties of one rule or many.

    A RULE may also be a folder of rule files.

    Exit status: 0 all proved, 1 something refuted, 2 bad input, 3 nothing refuted but something unknown,
    4 a bug in symlearn, or cvc5 disagrees.
    """
    from symlearn.batch import cluster
    from symlearn.batch import running as batch
    from symlearn.second_opinion.files import earlier_export

    earlier = [] if smt2 is None else earlier_export(smt2)  # refuses a bad folder before the work
    asked: dict[str, Any] = {
        "properties": properties,
        "recheck": recheck,
        "detail": sl.Detail.QUERIES if smt2 or recheck else sl.Detail.STEPS,
        **options,
    }
    is_batch = len(rules) > 1 or bool(grid) or dask is not None or batch.is_folder(rules[0])
    if is_batch and certificate is not None:
        raise InputError("a certificate is of one rule: check each rule of a batch on its own", "--certificate")
    if not is_batch:
        answers = (
            batch.check_one(rules[0], **asked) if certificate is None else _certify(rules[0], certificate, **asked)
        )
        outcome = batch.Outcome(rules[0], {}, *answers)
        if smt2 and outcome.report is not None:
            _export(outcome.report, smt2)
        _show_one(outcome, as_json, steps)
        found = batch.Batch((outcome,))
    else:
        asked |= {"grid": assignments(grid, "--grid", "a=0:1:0.05"), "advice": as_json or steps}
        with (
            batch.threads(jobs) if dask is None else cluster.dask(dask) as executor,
            _watching(as_json, steps) as watch,
        ):
            found = sl.check_many(rules, executor=executor, on_result=watch, **asked)
        if not as_json:
            print(found, flush=True)
        if smt2:
            reports = [outcome.report for outcome in found if outcome.report is not None]
            if not reports or (earlier and len(reports) < len(found)):
                tell([f"not every rule could be checked, so {smt2} is left as it was"])
            else:
                _export(reports, smt2)
    for outcome in found:
        if outcome.opinion is not None and outcome.opinion.disputed:
            complain(RuntimeError(f"{outcome.label}: {outcome.opinion.dispute}"))
    sys.exit(found.status)


def _certify(source: str, file: str, *, recheck: bool, **asked: Any) -> tuple[Report, Opinion | None]:
    from symlearn import second_opinion
    from symlearn.certificates.document import place_for

    output = place_for(file, rule := sl.load(source))
    if output.is_standard:
        raise InputError("the verdicts take standard output: give it a file", "--certificate")
    if recheck:
        second_opinion.require_cvc5()
    certificate = sl.certify(rule, **asked)
    if not certificate.proved and os.path.isfile(file):
        tell([f"nothing was proved, so {file} is left as it was"])
    else:
        output.write(certificate.text())
    return certificate.report, second_opinion.opinion_on(certificate.report, asked["timeout"]) if recheck else None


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
        print(f"\n{outcome.opinion}", flush=True)


@contextlib.contextmanager
def _watching(as_json: bool, steps: bool) -> Iterator[Callable[[Outcome, int], None]]:
    """Prints each outcome as it arrives, if asked to. A terminal that is not taken up by those gets a progress bar."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    hidden = not sys.stderr.isatty() or ((as_json or steps) and sys.stdout.isatty())
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task("checking", total=None)

        def watch(outcome: Outcome, total: int) -> None:
            bar.update(task, total=total, advance=1)
            if as_json:
                show(outcome, as_json)
            elif steps and outcome.report is not None:
                _show_one(outcome, as_json, steps)
                print()

        yield watch
