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
from benchmarks.tables import Section, Target, duration, table

DECIDED = ("proved", "refuted")
LARGE_SIZES, LARGE_CAP = (100, 1000), 5.0  # symlearn alone goes on to these


@dataclass(frozen=True)
class Ours:
    times: dict[int, float]
    verdicts: dict[int, str]
    megabytes: float
    largest: str


@dataclass(frozen=True)
class Case:
    rule: str
    size: int
    verdict: str
    seconds: float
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
        return len({self.verdict, *(run.verdict for run in self.runs)} & {*DECIDED}) > 1


def ours(name: str, sizes: Sequence[int], cap: float) -> Ours:
    rule = sl.load(name)
    claim, times, verdicts = direct.CLAIMS[rule.kind], {}, {}

    def verdict(size: int | None, seconds: float = cap) -> str:
        return sl.check(rule, claim, actions=size, advice=False, timeout=seconds)[claim].verdict.value

    sl.check("cross", advice=False)  # starts the worker
    for size in sizes:
        try:
            times[size], verdicts[size] = timed(functools.partial(verdict, size), repeats=3)
        except sl.InputError:  # the rule does not allow this many actions
            continue
    megabytes = own_peak_megabytes()
    largest = max((size for size in verdicts if verdicts[size] in DECIDED), default=0)
    every = not rule.actions and {*verdicts.values()} == {"proved"} and verdict(None) == "proved"
    for size in () if every or rule.actions else LARGE_SIZES:
        if verdict(size, min(cap, LARGE_CAP)) not in DECIDED:
            break
        largest = size
    return Ours(times, verdicts, megabytes, "every n" if every else str(largest or "none"))


def shortcut(rule: sl.Rule, sizes: Iterable[int], exhaustive: bool) -> Shortcut:
    gain, claim = sl.derive(rule).forms["g" if rule.kind == "learning" else "eip"], direct.CLAIMS[rule.kind]
    by_means = not any(node.op == "mean" for node in gain.walk())  # type: ignore[union-attr]
    if by_means or exhaustive:
        return Shortcut(by_means, replaces=not exhaustive)
    narrow = {n: sl.check(rule, claim, actions=n, environments="sure", advice=False, timeout=2) for n in sizes}
    return Shortcut(
        False, futile_at=tuple(size for size, report in narrow.items() if report[claim].verdict == "proved")
    )


def _baseline(found: dict[str, Ours], settings: Settings) -> list[Run]:
    """Only rules that have no saved runs are measured, two at a time. The file is written after each."""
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


def measure(settings: Settings) -> Section:
    found = {}
    for name in settings.rules:
        if direct.is_algebraic(sl.load(name)):
            progress(f"symlearn on {name}")
            found[name] = isolated(ours, name, settings.sizes, settings.cap)
    runs = _baseline(found, settings)
    cases = [
        Case(name, size, verdict, own.times[size], [r for r in runs if (r.rule, r.size) == (name, size)], settings.cap)
        for name, own in found.items()
        for size, verdict in own.verdicts.items()
    ]
    return Section(targets(cases), [_times(cases, settings.sizes), _reach(cases, found)])


def targets(cases: Sequence[Case]) -> list[Target]:
    hard, easy = (
        [case for case in cases if (not case.best or case.best.seconds > 1) == over] for over in (True, False)
    )
    open_, disputed = [c for c in cases if c.verdict not in DECIDED], [c for c in cases if c.disputed]
    speed = statistics.geometric_mean(case.rival_seconds / case.seconds for case in hard) if hard else 0
    worst = max(easy, key=lambda case: case.seconds - case.rival_seconds, default=None)
    behind = worst.seconds - worst.rival_seconds if worst else 0
    both = sum(bool(case.best) and case.verdict in DECIDED for case in cases)
    return [
        Target(
            "cases that take the best baseline over 1 s",
            "at least 100× (geometric mean)",
            f"{speed:,.0f}× on {len(hard)} cases" if hard else "no case",
            speed >= 100 if hard else None,
        ),
        Target(
            "cases that symlearn decides",
            "all",
            f"{len(cases) - len(open_)} of {len(cases)}{_named(open_, '; not ')}; "
            f"the baseline decides {sum(bool(case.best) for case in cases)}",
            not open_,
        ),
        Target(
            "cases that the baseline does within 1 s",
            "at most 0.1 s behind",
            f"at worst {behind:.3f} s behind ({_named([worst])}), on {len(easy)} cases" if worst else "no case",
            behind <= 0.1 if worst else None,
        ),
        Target(
            "verdicts where both sides decide",
            "the same",
            f"{both - len(disputed)} of {both} agree{_named(disputed, '; not ')}",
            not disputed,
        ),
    ]


def _named(cases: Sequence[Case], start: str = "") -> str:
    return start * bool(cases) + ", ".join(f"{case.rule} at {case.size}" for case in cases)


def _times(cases: Sequence[Case], sizes: Sequence[int]) -> str:
    rows: dict[str, dict[int, str]] = {}
    for case in cases:
        rival = duration(case.rival_seconds) if case.best else f"> {case.cap:g} s"
        own = duration(case.seconds) if case.verdict in DECIDED else case.verdict
        rows.setdefault(case.rule, {})[case.size] = f"{own} / {rival}"
    heading = ["time: symlearn / best baseline", *(f"{size} actions" for size in sizes)]
    return table(heading, ([name, *(cells.get(size, "–") for size in sizes)] for name, cells in rows.items()))


def _reach(cases: Sequence[Case], found: dict[str, Ours]) -> str:
    rows = []
    for name, own in found.items():
        runs = [run for case in cases if case.rule == name for run in case.runs]
        winners = [case.best for case in cases if case.rule == name and case.best]
        last = max(winners, key=lambda run: run.size, default=None)
        reach = f"{last.size} ({last.solver}, {last.encoding})" if last else "none"
        memory = f"{own.megabytes:.0f} / {max((run.megabytes for run in winners or runs), default=0):.0f}"
        rows.append([name, ", ".join(dict.fromkeys(own.verdicts.values())), own.largest, reach, memory])
    return table(
        ["rule", "verdict", "largest n: symlearn", "largest n: baseline", "peak MB: symlearn / baseline"], rows
    )
