"""Whole processes, against the time that Python takes to import SymPy and Z3; and the rate of a batch."""

import json
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import SYMLEARN, progress, timed, timed_process
from benchmarks.settings import Settings
from benchmarks.tables import Section, Target, duration, table

BAD_INPUT = 2  # symlearn's exit status
LIGHT_COMMANDS = ("--help", "rules", "show cross")
# The rules of the batch, with the coefficients a and b to be filled in.
SMALL_RULES = (
    'kind = "learning"\nown = "sigma[i] + {a} * x * (1 - sigma[i])"\nother = "sigma[i] - {a} * x * sigma[i]"',
    'kind = "learning"\nown = "sigma[i] + ({a} * x + {b} * x^2) * (1 - sigma[i])"\n'
    'other = "sigma[i] - ({a} * x + {b} * x^2) * sigma[i]"',
    'kind = "learning"\nactions = 3\nB = "{a} + {b} * sigma[1]"',
    'kind = "imitation"\nswitch = "{a} * max(y - x, 0) + {b} * y"',
    'kind = "imitation"\nswitch = "{a} if y > x + {b} else 0"',
    'kind = "imitation"\nsamples = 2\nswitch = "({a} + {b} * z) * max(y - x, 0) / 2"',
)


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


def _whole_process_target(runs: list[Process], yardstick: float) -> Target:
    median = statistics.median(run.seconds for run in runs) / yardstick
    worst = max(run.seconds for run in runs) / yardstick
    measured = f"median {median:.1f}×, worst {worst:.1f}×, on {len(runs)} commands"
    refused = sum(run.status == BAD_INPUT for run in runs)
    if refused:
        measured += f" ({refused} with bad input)"
    return Target(
        what=f"a whole process, against `import sympy, z3` ({duration(yardstick)})",
        target="median at most 2×, worst at most 10×",
        measured=measured,
        met=median <= 2 and worst <= 10,
    )


def _light_commands_target(yardstick: float) -> Target:
    times = [timed_process([*SYMLEARN, *command.split()], repeats=5).seconds for command in LIGHT_COMMANDS]
    return Target(
        what="`--help`, `rules`, `show`",
        target="faster than that import",
        measured=", ".join(map(duration, times)),
        met=max(times) < yardstick,
    )


def start_up(settings: Settings) -> Section:
    yardstick = timed_process([sys.executable, "-c", "import sympy, z3"], repeats=7).seconds
    runs = sorted(map(_run, _commands(settings)), reverse=True)
    targets = [_whole_process_target(runs, yardstick), _light_commands_target(yardstick)]
    slowest = ([f"`{run.command}`", duration(run.seconds), run.status] for run in runs[:5])
    return Section(targets, [table(["slowest commands", "time", "exit status"], slowest)])


def _is_decided(line: str) -> bool:
    """Whether a line of a batch's JSON has a verdict other than unknown on every property."""
    outcome = json.loads(line)
    if "error" in outcome:
        return False
    return all(result["verdict"] != "unknown" for result in outcome["properties"].values())


def batch_rate(settings: Settings) -> Section:
    """Every rule has its own coefficients, and is checked in full, with advice."""
    draw = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        for place in range(settings.batch):
            a = draw.randint(1, 500) / 1000
            b = draw.randint(1, 500) / 1000
            Path(folder, f"{place}.toml").write_text(SMALL_RULES[place % len(SMALL_RULES)].format(a=a, b=b))
        words = [*SYMLEARN, "check", folder, "--json"]
        seconds, run = timed(lambda: subprocess.run(words, capture_output=True, text=True))
    decided = sum(map(_is_decided, run.stdout.splitlines()))
    rate = 60 * decided / seconds
    measured = f"{rate:,.0f} a minute ({decided:,} of {settings.batch:,} decided in {duration(seconds)})"
    target = Target("a batch of small rules", "1,000 a minute on two cores", measured, met=rate >= 1000)
    return Section([target])
