"""Hands the definition to Z3 and to cvc5, in two encodings, and keeps every run."""

from __future__ import annotations

import functools
import itertools
import json
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks import direct
from benchmarks.measuring import ROOT, peak_megabytes, progress
from symlearn.files.output import write_whole
from symlearn.rules.rule import Rule

SOLVERS = ("z3", "cvc5")
ENCODINGS = ("sure", "two-point")
VERDICTS = {"sat": "refuted", "unsat": "proved"}


@dataclass(frozen=True)
class Run:
    """One solver on one encoding of one rule, at one number of actions."""

    rule: str
    size: int
    encoding: str
    solver: str
    verdict: str  # proved, refuted, unknown, or inconclusive: no sure counterexample, where that proves nothing
    seconds: float
    megabytes: float

    @property
    def decided(self) -> bool:
        return self.verdict in VERDICTS.values()


@dataclass(frozen=True)
class Shortcut:
    """What sure payoffs are worth for one rule. `replaces` and `futile_at` only save runs that cannot win."""

    proves: bool  # g or EIP depends on the means alone, so sure payoffs stand for every bandit
    # If so, a solver that fails on sure payoffs is not given the same problem with three times the unknowns.
    replaces: bool = False
    futile_at: tuple[int, ...] = ()  # sizes at which sure payoffs prove nothing and hold no counterexample


class Answer(NamedTuple):
    verdict: str
    seconds: float
    megabytes: float


def solved(script: str, solver: str, cap: float) -> Answer:
    """Runs a solver in a process that is killed at the cap. Imports and writing the script are not timed."""
    words = [sys.executable, "-m", "benchmarks.solve", solver]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        assert process.stdin and process.stdout
        peaks = [0.0]

        def stop() -> None:
            peaks.append(peak_megabytes(process.pid))  # which cannot be read once the process has ended
            process.kill()

        timer = threading.Timer(cap, stop)
        try:
            process.stdin.write(script)
            process.stdin.close()
            if not process.stdout.readline():
                raise RuntimeError(f"{solver} did not start")
            timer.start()
            answer, _, seconds = process.stdout.readline().partition(" ")
        finally:
            timer.cancel()
            stop()
    if answer not in VERDICTS:
        return Answer("unknown", cap, max(peaks))
    return Answer(VERDICTS[answer], float(seconds), max(peaks))


def runs(name: str, rule: Rule, sizes: Iterable[int], shortcut: Shortcut, cap: float) -> Iterator[Run]:
    """Every run for one rule. Only the best counts, so a run is stopped once it is slower than that.

    A solver and encoding that have reached the cap are not tried at a larger size.
    """
    capped: set[tuple[str, str]] = set()  # of an encoding and a solver
    for size in sizes:
        script = functools.cache(functools.partial(direct.script, rule, size))
        best = cap
        for encoding, solver in itertools.product(ENCODINGS, SOLVERS):
            sure = encoding == "sure"
            if (encoding, solver) in capped:
                continue
            if sure and size in shortcut.futile_at:
                continue
            if not sure and shortcut.replaces and ("sure", solver) in capped:
                continue
            verdict, seconds, megabytes = solved(script(sure), solver, best)
            if verdict == "proved" and sure and not shortcut.proves:
                verdict = "inconclusive"
            run = Run(name, size, encoding, solver, verdict, seconds, megabytes)
            progress(f"{name}, {size} actions, {encoding}, {solver}: {verdict} after {seconds:.3f} s")
            if verdict == "unknown" and best == cap:  # one that was stopped sooner might yet have finished
                capped.add((encoding, solver))
            if run.decided:
                best = min(best, seconds)
            yield run


def save(path: Path, cap: float, sizes: Sequence[int], found: Iterable[Run]) -> None:
    write_whole(path, json.dumps({"cap": cap, "sizes": sizes, "runs": list(map(asdict, found))}, indent=1))


def load(path: Path, cap: float, sizes: Sequence[int]) -> list[Run]:
    saved = json.loads(path.read_text())
    if (saved["cap"], saved["sizes"]) != (cap, list(sizes)):
        raise SystemExit(f"{path} was measured with --cap {saved['cap']:g} at sizes {saved['sizes']}")
    return [Run(**run) for run in saved["runs"]]
