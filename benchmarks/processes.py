"""Whole processes, against the time that Python takes to import SymPy and Z3; and the rate of a batch."""

import itertools
import json
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import SYMLEARN, import_seconds, progress, timed, timed_process
from benchmarks.random_rules import random_rules
from benchmarks.settings import Settings
from benchmarks.tables import duration, figures, table

LIGHT_COMMANDS = ("--help", "rules", "show cross")


class Process(NamedTuple):
    seconds: float
    status: int
    command: str


def _commands(settings: Settings) -> list[list[str]]:
    """The arguments of each command to be timed."""
    if settings.commands:
        lines = settings.commands.read_text().splitlines()
    else:
        lines = [f"check {rule}" for rule in settings.rules]
    commands = [shlex.split(line, comments=True) for line in lines]
    return [words for words in commands if words]


def _run(words: list[str]) -> Process:
    command = shlex.join(words)
    progress(command)
    seconds, status = timed_process([*SYMLEARN, *words])
    return Process(seconds, status, command)


def start_up(settings: Settings) -> list[str]:
    yardstick = import_seconds()
    runs = sorted(map(_run, _commands(settings)), reverse=True)
    median = statistics.median(run.seconds for run in runs)
    measured = {"`import sympy, z3`": duration(yardstick), f"the median of {len(runs)} commands": duration(median)}
    for command in LIGHT_COMMANDS:
        measured[f"`symlearn {command}`"] = duration(timed_process([*SYMLEARN, *command.split()], repeats=5).seconds)
    slowest = ([f"`{run.command}`", duration(run.seconds), run.status] for run in runs[:5])
    return [figures(measured), table(["slowest commands", "time", "exit status"], slowest)]


def _is_decided(line: str) -> bool:
    """Whether a line of a batch's JSON has a verdict other than unknown on every property."""
    outcome = json.loads(line)
    if "error" in outcome:
        return False
    return all(result["verdict"] != "unknown" for result in outcome["properties"].values())


def batch_rate(settings: Settings) -> list[str]:
    """Every rule is checked in full. The table of verdicts shows no advice, so only `--json` has that worked out."""
    with tempfile.TemporaryDirectory() as folder:
        for place, text in enumerate(itertools.islice(random_rules(settings.seed), settings.batch)):
            Path(folder, f"{place}.toml").write_text(text)
        words = [*SYMLEARN, "check", folder]
        plain_seconds = timed_process(words).seconds
        json_seconds, run = timed(lambda: subprocess.run([*words, "--json"], capture_output=True, text=True))
    measured = {
        "rules a minute, as a table of verdicts": f"{60 * settings.batch / plain_seconds:,.0f}",
        "rules a minute, with advice (`--json`)": f"{60 * settings.batch / json_seconds:,.0f}",
        "rules with no verdict unknown": f"{sum(map(_is_decided, run.stdout.splitlines())):,} of {settings.batch:,}",
    }
    return [figures(measured)]
