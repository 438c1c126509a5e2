"""Checks many rules, or one at many parameter values, through any `concurrent.futures` executor."""

from __future__ import annotations

import contextlib
import queue
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, Executor, Future
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Unpack

from symlearn import api, second_opinion
from symlearn.api.arguments import names
from symlearn.api.options import timeout_in
from symlearn.batch.cluster import loss_detector
from symlearn.batch.grid import Grid, points
from symlearn.batch.outcome import Outcome
from symlearn.batch.sources import load_all
from symlearn.batch.threads import threads
from symlearn.display import printable
from symlearn.errors import InputError, NoTruthValue
from symlearn.records.results import Report
from symlearn.records.status import OK, WORST_FIRST
from symlearn.records.steps import Detail
from symlearn.rules.rule import Rule

Findings = tuple[Report, second_opinion.Opinion | None]  # a report, and cvc5's opinion of it if that was asked for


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
        """The worst exit status of any of the checks."""
        return min((outcome.status for outcome in self.outcomes), key=WORST_FIRST.index, default=OK)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} checks>"

    def __str__(self) -> str:
        from symlearn.batch.summary import summary

        return printable(summary(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class _Planned(NamedTuple):
    """One check to be made: a rule at one point of the grid."""

    source: str
    rule: Rule | InputError
    values: Mapping[str, Any]

    def blank_outcome(self) -> Outcome:
        return Outcome(self.source, {name: str(value) for name, value in self.values.items()})

    def failed(self, error: Exception) -> Outcome:
        return replace(self.blank_outcome(), error=error)

    def outcome_of(self, future: Future[Findings]) -> Outcome:
        try:
            report, opinion = future.result()
        except Exception as error:  # a lost cluster worker, like a bad rule, costs one check
            return self.failed(error)
        return replace(self.blank_outcome(), report=report, opinion=opinion)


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
    task = partial(
        check_one,
        properties=names(properties),
        recheck=recheck,
        advice=advice,
        detail=Detail.QUERIES if recheck else detail,
        timeout=timeout_in(options),
    )
    grid_points = _grid_points(grid or {}, options)
    if recheck:
        second_opinion.require_cvc5()
    checks = [_Planned(source, rule, values) for source, rule in load_all(rules, options) for values in grid_points]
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


def _grid_points(grid: Grid, options: api.Options) -> list[dict[str, Any]]:
    fixed = {str(name) for name in options.get("set") or ()}
    for name in map(str, grid):
        if name in fixed:
            raise InputError(f"{name} is also given by set: choose one", "grid")
    return points(grid)


def check_one(rule: api.RuleLike, *, recheck: bool, **arguments: Any) -> Findings:
    """Checks a rule with the arguments of `check`, and then has cvc5 re-check the proofs if asked to."""
    if not recheck:
        return api.check(rule, **arguments), None
    second_opinion.require_cvc5()  # before the work, not after it
    report = api.check(rule, **arguments)
    return report, second_opinion.opinion_on(report, arguments["timeout"])


def _as_they_end(
    checks: Sequence[_Planned], task: Callable[..., Findings], executor: Executor
) -> Generator[tuple[int, Outcome], None, None]:
    """Submits every check, and yields each outcome with its place in the batch. Closing it cancels what is left."""
    waiting: dict[Future[Findings], int] = {}
    ended: queue.SimpleQueue[Future[Findings]] = queue.SimpleQueue()
    cluster_is_lost = loss_detector(executor)
    try:
        for place, check in enumerate(checks):
            if isinstance(check.rule, InputError):
                yield place, check.failed(check.rule)
                continue
            try:
                future = executor.submit(task, check.rule, set=check.values)
            except Exception as error:  # the executor has closed or broken since the batch began
                yield place, check.failed(error)
                continue
            waiting[future] = place
            future.add_done_callback(ended.put)
        while waiting:
            try:
                future = ended.get(timeout=1)
            except queue.Empty:
                if cluster_is_lost():
                    break
            else:
                place = waiting.pop(future)
                yield place, checks[place].outcome_of(future)
        for place in waiting.values():  # these went with the cluster
            yield place, checks[place].failed(CancelledError())
    finally:
        if not cluster_is_lost():  # each attempt to cancel would wait for the scheduler
            for future in waiting:
                future.cancel()
