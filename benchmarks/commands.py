"""The other commands, as processes and from Python with a warm worker, on a small and a large input each."""

import contextlib
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import symlearn as sl
from benchmarks.measuring import ROOT, SYMLEARN, Timed, isolated, progress, timed, timed_process
from benchmarks.scaling import matrix_rule
from benchmarks.settings import Settings
from benchmarks.tables import Section, duration, table

SLOW_SECONDS = 2
FILES = {
    "matrix.toml": matrix_rule(12),
    "two-arms.toml": 'bandit = ["1/3", { "0" = "1/2", "1" = "1/2" }]',
    "twenty-arms.toml": f"bandit = {[f'{k}/20' for k in range(20)]}",
}
LARGE_RUN: dict[str, Any] = {"steps": 2000, "runs": 500, "every": 100}
# Each command line, with the call that does the same from Python.
CALLS: dict[str, Callable[[], object]] = {
    "derive cross": lambda: sl.derive("cross"),
    "derive similar-general": lambda: sl.derive("similar-general"),
    "derive matrix.toml": lambda: sl.derive("matrix.toml"),
    "compare cross reward-inaction": lambda: sl.compare("cross", "reward-inaction"),
    "compare adjusted stepped": lambda: sl.compare("adjusted", "stepped"),
    "region reward-inaction --parameter a --property monotone": lambda: sl.region("reward-inaction", "a", "monotone"),
    "region bush-mosteller --parameter level --property valid": lambda: sl.region("bush-mosteller", "level", "valid"),
    "latex cross": lambda: sl.latex("cross"),
    "latex similar-general": lambda: sl.latex("similar-general"),
    "simulate cross two-arms.toml": lambda: sl.simulate("cross", "two-arms.toml"),
    "simulate erev-roth twenty-arms.toml --steps 2000 --runs 500 --every 100": lambda: sl.simulate(
        "erev-roth", "twenty-arms.toml", **LARGE_RUN
    ),
}


def _from_python(commands: tuple[str, ...], folder: Path) -> list[str]:
    """The time of each call, as text. Unless it is slow, a first call is left out, since it includes imports."""
    times = []
    with contextlib.chdir(folder):
        for command in commands:
            try:
                seconds = timed(CALLS[command]).seconds
                if seconds <= SLOW_SECONDS:
                    seconds = timed(CALLS[command], repeats=3).seconds
                times.append(duration(seconds))
            except (sl.InputError, sl.TimeLimit) as error:
                times.append(type(error).__name__)
    return times


def _shown(process: Timed[int]) -> str:
    if process.result:
        return f"{duration(process.seconds)} (exit status {process.result})"
    return duration(process.seconds)


def measure(settings: Settings, commands: tuple[str, ...] = tuple(CALLS)) -> Section:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in FILES.items():
            (folder / file).write_text(text)
        progress("the other commands, from Python")
        for command, from_python in zip(commands, isolated(_from_python, commands, folder), strict=True):
            progress(command)
            by_command = timed_process([*SYMLEARN, *command.split()], folder=folder)
            rows.append([f"`symlearn {command}`", _shown(by_command), from_python])
    return Section(tables=[table(["command", "as a process", "from Python"], rows)])


def proofs(settings: Settings) -> Section:
    progress("python -m proofs")
    shown = _shown(timed_process([sys.executable, "-m", "proofs"], folder=ROOT))
    return Section(tables=[table(["command", "as a process"], [["`python -m proofs`", shown]])])
