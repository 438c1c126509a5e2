"""symlearn beside the best baseline, on each algebraic rule of the catalogue."""

from __future__ import annotations

import functools
import statistics
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

import symlearn as sl
from benchmarks import baseline, direct
from benchmarks.baseline import Run, Shortcut
from benchmarks.measuring import isolated, own_peak_megabytes, progress, timed
from benchmarks.settings import Settings
from benchmarks.tables import duration, figures, table

DECIDED = ("proved", "refuted")
LARGE_SIZES = (100, 1000)  # symlearn alone goes on to these
LARGE_CAP = 5.0  # seconds for each of them


@dataclass(frozen=True)
class Ours:
    """How symlearn did on one rule, by the number of actions."""

    times: dict[int, float]  # of the baseline's property
    full_times: dict[int, float]  # of every property, with advice
    verdicts: dict[int, str]
    megabytes: float
    largest: str  # the most actions that it decided, as the table has it


@dataclass(frozen=True)
class Case:
    """One rule at one number of actions: symlearn's verdict and time, and the baseline's runs."""

    rule: str
    size: int
    verdict: str
    seconds: float
    full_seconds: float
    runs: list[Run]
    cap: float

    @property
    def best(self) -> Run | None:
        return min((run for run in self.runs if run.decided), key=lambda run: run.seconds, default=None)

    @property
    def rival_seconds(self) -> float:
        return self.best.seconds if self.best else self.cap

    @property
    def disputed(self) -> bool:
        verdicts = {self.verdict, *(run.verdict for run in self.runs)}
        return "proved" in verdicts and "refuted" in verdicts


def ours(name: str, sizes: Sequence[int], cap: float) -> Ours:
    """Times symlearn on one rule, and finds how many actions it can go up to."""
    rule = sl.load(name)
    claim = direct.CLAIMS[rule.kind]
    times, full_times, verdicts = {}, {}, {}

    def verdict(size: int | None, seconds: float = cap) -> str:
        return sl.check(rule, claim, actions=size, advice=False, timeout=seconds)[claim].verdict.value

    sl.check("cross", advice=False)  # starts the worker
    for size in sizes:
        try:
            times[size], verdicts[size] = timed(functools.partial(verdict, size), repeats=3)
        except sl.InputError:  # the rule does not allow this many actions
            continue
        full_times[size] = timed(functools.partial(sl.check, rule, actions=size), repeats=3).seconds
    megabytes = own_peak_megabytes()
    largest = max((size for size in verdicts if verdicts[size] in DECIDED), default=0)
    if not rule.actions:
        if set(verdicts.values()) == {"proved"} and verdict(None) == "proved":
            return Ours(times, full_times, verdicts, megabytes, largest="every n")
        for size in LARGE_SIZES:
            if verdict(size, min(cap, LARGE_CAP)) not in DECIDED:
                break
            largest = size
    return Ours(times, full_times, verdicts, megabytes, largest=str(largest or "none"))


def shortcut(rule: sl.Rule, sizes: Iterable[int], exhaustive: bool) -> Shortcut:
    """Asks symlearn what the encoding with sure payoffs is worth to the baseline."""
    gain = sl.derive(rule).forms["g" if rule.kind == "learning" else "eip"]
    # A closed form keeps an expectation just where more than the mean payoffs matters.
    by_means = not any(node.op == "mean" for node in gain.walk())  # type: ignore[union-attr]
    if by_means or exhaustive:
        return Shortcut(proves=by_means, replaces=not exhaustive)
    claim = direct.CLAIMS[rule.kind]

    def holds_with_sure_payoffs(size: int) -> bool:
        report = sl.check(rule, claim, actions=size, environments="sure", advice=False, timeout=2)
        return report[claim].verdict == "proved"

    return Shortcut(proves=False, futile_at=tuple(filter(holds_with_sure_payoffs, sizes)))


def _baseline(found: dict[str, Ours], settings: Settings) -> list[Run]:
    """The baseline's runs. Rules with no saved runs are measured, two at a time, and saved one by one."""
    saved, cap = settings.baseline, settings.cap
    runs = baseline.load(saved, cap, settings.sizes) if saved and saved.exists() else []

    def of_rule(name: str) -> list[Run]:
        rule, sizes = sl.load(name), list(found[name].verdicts)
        return list(baseline.runs(name, rule, sizes, shortcut(rule, sizes, settings.exhaustive), cap))

    missing = [name for name in found if all(run.rule != name for run in runs)]
    with ThreadPoolExecutor(2) as executor:
        for future in as_completed([executor.submit(of_rule, name) for name in missing]):
            runs += future.result()
            if saved:
                baseline.save(saved, cap, settings.sizes, runs)
    return runs


def measure(settings: Settings) -> list[str]:
    found = {}
    for name in settings.rules:
        rule = sl.load(name)
        if direct.is_of_the_papers(rule) and direct.is_algebraic(rule):
            progress(f"symlearn on {name}")
            found[name] = isolated(ours, name, settings.sizes, settings.cap)
    runs = _baseline(found, settings)
    cases = []
    for name, own in found.items():
        for size, verdict in own.verdicts.items():
            rivals = [run for run in runs if run.rule == name and run.size == size]
            cases.append(Case(name, size, verdict, own.times[size], own.full_times[size], rivals, settings.cap))
    return [figures(summary(cases)), _times(cases, settings.sizes), _reach(cases, found)]


def summary(cases: Sequence[Case]) -> dict[str, str]:
    """The headline figures. A case that the baseline does not finish counts as taking the cap."""
    unfinished = [case for case in cases if case.best is None]
    finished = [case for case in cases if case.best is not None]
    undecided = [case for case in cases if case.verdict not in DECIDED]
    measured = {
        "cases that symlearn decides": f"{len(cases) - len(undecided)} of {len(cases)}{_exceptions(undecided)}",
        "cases that the baseline decides": f"{len(finished)} of {len(cases)}",
        "cases on which they disagree": ", ".join(_name(case) for case in cases if case.disputed) or "none",
    }
    if unfinished:
        one = statistics.geometric_mean(case.cap / case.seconds for case in unfinished)
        full = statistics.geometric_mean(case.cap / case.full_seconds for case in unfinished)
        measured["speed-up where the baseline does not finish, on its one property"] = f"{one:,.0f}×"
        measured["the same, for a check of every property with advice"] = f"{full:,.0f}×"
    if finished:
        worst = max(finished, key=lambda case: case.seconds - case.rival_seconds)
        behind = max(worst.seconds - worst.rival_seconds, 0)
        measured["the furthest that symlearn is behind"] = f"{duration(behind)} ({_name(worst)})"
    return measured


def _name(case: Case) -> str:
    return f"{case.rule} at {case.size}"


def _exceptions(cases: Sequence[Case]) -> str:
    return f"; not {', '.join(map(_name, cases))}" if cases else ""


def _times(cases: Sequence[Case], sizes: Sequence[int]) -> str:
    """The table of both sides' times, with a row for each rule and a column for each size."""
    rows: dict[str, dict[int, str]] = {}
    for case in cases:
        rival = duration(case.rival_seconds) if case.best else f"> {case.cap:g} s"
        own = duration(case.seconds) if case.verdict in DECIDED else case.verdict
        rows.setdefault(case.rule, {})[case.size] = f"{own} / {rival}"
    heading = ["time: symlearn / best baseline", *(f"{size} actions" for size in sizes)]
    return table(heading, ([name, *(cells.get(size, "–") for size in sizes)] for name, cells in rows.items()))


def _reach(cases: Sequence[Case], found: dict[str, Ours]) -> str:
    """The table of the most actions that each side decided, and of the memory that it took."""
    rows = []
    for name, own in found.items():
        runs = [run for case in cases if case.rule == name for run in case.runs]
        winners = [case.best for case in cases if case.rule == name and case.best]
        last = max(winners, key=lambda run: run.size, default=None)
        reach = f"{last.size} ({last.solver}, {last.encoding})" if last else "none"
        rival_megabytes = max((run.megabytes for run in winners or runs), default=0)
        verdicts = ", ".join(dict.fromkeys(own.verdicts.values()))
        rows.append([name, verdicts, own.largest, reach, f"{own.megabytes:.0f} / {rival_megabytes:.0f}"])
    return table(
        ["rule", "verdict", "largest n: symlearn", "largest n: baseline", "peak MB: symlearn / baseline"], rows
    )
