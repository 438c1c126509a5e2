"""Whole processes, against the time that Python takes to import SymPy and Z3; and the rate of a batch."""

import json
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import SYMLEARN, progress, timed, timed_process
from benchmarks.settings import Settings
from benchmarks.tables import Section, Target, duration, table

SMALL_RULES = (
    'kind = "learning"\nown = "sigma[i] + {a} * x * (1 - sigma[i])"\nother = "sigma[i] - {a} * x * sigma[i]"',
    'kind = "learning"\nown = "sigma[i] + ({a} * x + {b} * x^2) * (1 - sigma[i])"\n'
    'other = "sigma[i] - ({a} * x + {b} * x^2) * sigma[i]"',
    'kind = "learning"\nactions = 3\nB = "{a} + {b} * sigma[1]"',
    'kind = "imitation"\nswitch = "{a} * max(y - x, 0) + {b} * y"',
    'kind = "imitation"\nswitch = "{a} if y > x + {b} else 0"',
    'kind = "imitation"\nsamples = 2\nswitch = "({a} + {b} * z) * max(y - x, 0) / 2"',
)


def start_up(settings: Settings) -> Section:
    yardstick = timed_process([sys.executable, "-c", "import sympy, z3"], repeats=7)[0]
    lines = settings.commands.read_text().splitlines() if settings.commands else [f"check {r}" for r in settings.rules]
    runs = []
    for words in filter(None, (shlex.split(line, comments=True) for line in lines)):
        progress(command := shlex.join(words))
        runs.append((*timed_process([*SYMLEARN, *words]), command))
    runs.sort(reverse=True)
    median, worst = statistics.median(run[0] for run in runs) / yardstick, runs[0][0] / yardstick
    refused = sum(status == 2 for _, status, _ in runs)
    light = {
        text: timed_process([*SYMLEARN, *text.split()], repeats=5)[0] for text in ("--help", "rules", "show cross")
    }
    targets = [
        Target(
            f"a whole process, against `import sympy, z3` ({duration(yardstick)})",
            "median at most 2×, worst at most 10×",
            f"median {median:.1f}×, worst {worst:.1f}×, on {len(runs)} commands"
            + f" ({refused} with bad input)" * bool(refused),
            median <= 2 and worst <= 10,
        ),
        Target(
            "`--help`, `rules`, `show`",
            "faster than that import",
            ", ".join(map(duration, light.values())),
            max(light.values()) < yardstick,
        ),
    ]
    slowest = ([f"`{command}`", duration(seconds), status] for seconds, status, command in runs[:5])
    return Section(targets, [table(["slowest commands", "time", "exit status"], slowest)])


def batch_rate(settings: Settings) -> Section:
    """Every rule has its own coefficients, and is checked in full, with advice."""
    draw = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        for place in range(settings.batch):
            a, b = (draw.randint(1, 500) / 1000 for _ in "ab")
            Path(folder, f"{place}.toml").write_text(SMALL_RULES[place % len(SMALL_RULES)].format(a=a, b=b))
        words = [*SYMLEARN, "check", folder, "--json"]
        seconds, run = timed(lambda: subprocess.run(words, capture_output=True, text=True))
    outcomes = map(json.loads, run.stdout.splitlines())
    decided = sum(
        all(result["verdict"] != "unknown" for result in outcome["properties"].values())
        for outcome in outcomes
        if "error" not in outcome
    )
    rate = 60 * decided / seconds
    measured = f"{rate:,.0f} a minute ({decided:,} of {settings.batch:,} decided in {duration(seconds)})"
    return Section([Target("a batch of small rules", "1,000 a minute on two cores", measured, rate >= 1000)])
