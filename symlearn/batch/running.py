"""Checks many rules, or one at many parameter values, through any `concurrent.futures` executor."""

from __future__ import annotations

import contextlib
import os
import queue
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from symlearn import api, input_limits, second_opinion
from symlearn.api.arguments import names
from symlearn.batch.cluster import loss_detector
from symlearn.batch.grid import Grid, points
from symlearn.display import printable
from symlearn.errors import InputError, InternalError, NoTruthValue
from symlearn.records.results import Detail, Report, exit_status
from symlearn.records.status import BAD_INPUT, DISAGREEMENT, OK, UNKNOWN, WORST_FIRST
from symlearn.rules.files import catalogue
from symlearn.rules.rule import Rule
from symlearn.run import pool


@dataclass(frozen=True)
class Outcome(NoTruthValue):
    """One check of a batch: its report, or else the error that took its place."""

    source: str  # the file or catalogue name as given, or the name of a rule given as an object
    values: Mapping[str, str] = field(default_factory=dict)  # its point of the grid
    report: Report | None = None
    opinion: second_opinion.Opinion | None = None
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
        return DISAGREEMENT if self.opinion is not None and self.opinion.disputed else exit_status(self.report)

    def to_json(self) -> dict[str, Any]:
        place = {"source": self.source, **({"set": dict(self.values)} if self.values else {}), "status": self.status}
        found = {"error": self.problem} if self.report is None else self.report.to_json()
        return place | found | ({"recheck": self.opinion.to_json()} if self.opinion is not None else {})


@dataclass(frozen=True, repr=False)
class Batch(NoTruthValue, Sequence[Outcome]):
    """The outcomes, in the order in which the rules and the grid were given."""

    outcomes: tuple[Outcome, ...]

    def __getitem__(self, place: Any) -> Any:
        return self.outcomes[place]

    def __len__(self) -> int:
        return len(self.outcomes)

    @property
    def status(self) -> int:
        return min((outcome.status for outcome in self.outcomes), key=WORST_FIRST.index, default=OK)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} checks>"

    def __str__(self) -> str:
        from symlearn.batch.summary import summary

        return printable(summary(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def check_many(
    rules: Iterable[api.RuleLike] | api.RuleLike,
    properties: Iterable[str] | str = (),
    *,
    grid: Grid | None = None,
    executor: Executor | None = None,
    on_result: Callable[[Outcome, int], object] | None = None,
    recheck: bool = False,
    advice: bool = True,
    detail: Detail = Detail.STEPS,
    **options: Unpack[api.Options],
) -> Batch:
    """Checks each rule, or each rule file of a folder, at each point of the grid. `timeout` is for one check.

    `on_result` is called in this thread as each outcome arrives, with the size of the batch.
    """
    named = names(properties)
    detail, seconds = Detail.QUERIES if recheck else detail, options.get("timeout", input_limits.SECONDS)
    task = partial(check_one, properties=named, recheck=recheck, advice=advice, detail=detail, timeout=seconds)
    grid_points = _points(grid or {}, options)
    if recheck:
        second_opinion.require_cvc5()
    checks = [
        (Outcome(source, {name: str(value) for name, value in values.items()}), rule, values)
        for source, rule in _loaded(rules, options)
        for values in grid_points
    ]
    outcomes: dict[int, Outcome] = {}
    with (
        threads() if executor is None else contextlib.nullcontext(executor) as chosen,
        contextlib.closing(_as_they_end(checks, task, chosen)) as arriving,
    ):
        for place, outcome in arriving:
            outcomes[place] = outcome
            if on_result:
                on_result(outcome, len(checks))
    return Batch(tuple(outcomes[place] for place in range(len(checks))))


def _points(grid: Grid, options: api.Options) -> list[dict[str, Any]]:
    for name in {*map(str, grid)} & {*map(str, options.get("set") or ())}:
        raise InputError(f"{name} is also given by set: choose one", "grid")
    return points(grid)


def is_folder(given: api.RuleLike) -> bool:
    """A catalogue name stays one, as for a single rule, even beside a folder of that name."""
    return not isinstance(given, Rule) and os.path.isdir(given) and given not in catalogue()


def _loaded(
    rules: Iterable[api.RuleLike] | api.RuleLike, options: api.Options
) -> Iterator[tuple[str, Rule | InputError]]:
    """Files are read here, since a cluster's workers may not see them."""
    for given in [rules] if isinstance(rules, Rule | str | os.PathLike) else rules:
        try:
            members = _rule_files(Path(str(given))) if is_folder(given) else [given]
        except InputError as error:
            yield str(given), error
            continue
        for member in members:
            source = member.name if isinstance(member, Rule) else str(member)
            try:
                yield source, api.prepared(member, options)
            except InputError as error:
                yield source, error


def _rule_files(folder: Path) -> list[api.RuleLike]:
    files = sorted(path for path in folder.glob("[!.]*.[tT][oO][mM][lL]") if not path.is_dir())
    if not files:
        raise InputError("found no .toml file in this folder", file=str(folder))
    return [*files]


def check_one(rule: api.RuleLike, *, recheck: bool, **arguments: Any) -> tuple[Report, second_opinion.Opinion | None]:
    if recheck:
        second_opinion.require_cvc5()
    report = api.check(rule, **arguments)
    return report, second_opinion.opinion_on(report, arguments["timeout"]) if recheck else None


def _as_they_end(
    checks: Sequence[tuple[Outcome, Rule | InputError, Mapping[str, Any]]], task: Callable[..., Any], executor: Executor
) -> Generator[tuple[int, Outcome], None, None]:
    waiting: dict[Future[Any], int] = {}
    ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    lost = loss_detector(executor)
    try:
        for place, (blank, rule, values) in enumerate(checks):
            if isinstance(rule, InputError):
                yield place, replace(blank, error=rule)
                continue
            try:
                future = executor.submit(task, rule, set=values)
            except Exception as error:  # the executor has closed or broken since the batch began
                yield place, replace(blank, error=error)
                continue
            waiting[future] = place
            future.add_done_callback(ended.put)
        while waiting:
            try:
                future = ended.get(timeout=1)
            except queue.Empty:
                if lost():
                    break
            else:
                place = waiting.pop(future)
                yield place, _filled(checks[place][0], future)
        for place in waiting.values():
            yield place, replace(checks[place][0], error=CancelledError())
    finally:
        if not lost():  # each attempt to cancel would wait for the scheduler
            for future in waiting:
                future.cancel()


def _filled(blank: Outcome, future: Future[Any]) -> Outcome:
    try:
        report, opinion = future.result()
    except Exception as error:  # a lost cluster worker, like a bad rule, costs one check
        return replace(blank, error=error)
    return replace(blank, report=report, opinion=opinion)


@contextlib.contextmanager
def threads(count: int | None = None) -> Iterator[Executor]:
    """One thread for each core is enough, since each hands its check to a worker process."""
    started: list[threading.Thread] = []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(count or cores, initializer=lambda: started.append(threading.current_thread())) as executor:
        try:
            yield executor
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            pool.interrupt(started)
            raise
