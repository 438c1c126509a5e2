"""Each command, as a process and from Python with a warm worker, on small and large inputs."""

import contextlib
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import symlearn as sl
from benchmarks.generated import matrix_rule, random_case, staircase, weighted_scores
from benchmarks.measuring import ROOT, SYMLEARN, Timed, import_seconds, isolated, progress, timed, timed_process
from benchmarks.settings import Settings
from benchmarks.tables import duration, figures, table
from symlearn.records.status import REFUTED

SLOW_SECONDS = 2
INPUTS = Path(__file__).parent / "inputs"
GENERATED = {
    "matrix.toml": matrix_rule(12),
    "40-branches.toml": staircase(40),
    "30-parameters.toml": weighted_scores(30),
    "1000-actions.json": random_case(1000, "sigma"),
    "30-actions.json": random_case(30, "p"),
    "two-arms.toml": 'bandit = ["1/3", { "0" = "1/2", "1" = "1/2" }]',
    "twenty-arms.toml": f"bandit = {[f'{k}/20' for k in range(20)]}",
}
# Each command line, with the call that does the same from Python.
CALLS: dict[str, Callable[[], object]] = {
    "check cross": lambda: sl.check("cross"),
    "check pursuit-estimates.toml": lambda: sl.check("pursuit-estimates.toml"),
    "check 40-branches.toml": lambda: sl.check("40-branches.toml"),
    "check epsilon-greedy --actions 10000": lambda: sl.check("epsilon-greedy", actions=10000),
    "check adjusted --certificate proofs.json": lambda: sl.certify("adjusted"),
    "verify adjusted proofs.json": lambda: sl.verify("adjusted", "proofs.json"),
    "derive cross": lambda: sl.derive("cross"),
    "derive 40-branches.toml": lambda: sl.derive("40-branches.toml"),
    "derive scores.toml": lambda: sl.derive("scores.toml"),
    "derive 30-parameters.toml": lambda: sl.derive("30-parameters.toml"),
    "derive similar-general": lambda: sl.derive("similar-general"),
    "derive matrix.toml": lambda: sl.derive("matrix.toml"),
    "evaluate cross 1000-actions.json": lambda: sl.evaluate("cross", "1000-actions.json"),
    "evaluate two-samples.toml 30-actions.json": lambda: sl.evaluate("two-samples.toml", "30-actions.json"),
    "compare cross reward-inaction": lambda: sl.compare("cross", "reward-inaction"),
    "compare adjusted stepped": lambda: sl.compare("adjusted", "stepped"),
    "region labelled.toml --parameter a --property improving": lambda: sl.region("labelled.toml", "a", "improving"),
    "region family.toml --parameter a --parameter b --parameter c --property monotone": lambda: sl.region(
        "family.toml", ["a", "b", "c"], "monotone"
    ),
    "limit boltzmann-q --small rate": lambda: sl.limit("boltzmann-q", "rate"),
    "latex cross": lambda: sl.latex("cross"),
    "latex two-samples.toml": lambda: sl.latex("two-samples.toml"),
    "latex similar-general": lambda: sl.latex("similar-general"),
    "lean cross": lambda: sl.export_lean("cross"),
    "lean two-samples.toml": lambda: sl.export_lean("two-samples.toml"),
    "equilibria cross cycle.csv": lambda: sl.equilibria("cross", "cycle.csv"),
    "equilibria smith cycle.csv": lambda: sl.equilibria("smith", "cycle.csv"),
    "simulate cross two-arms.toml": lambda: sl.simulate("cross", "two-arms.toml"),
    "simulate erev-roth twenty-arms.toml --steps 2000 --runs 500 --every 100": lambda: sl.simulate(
        "erev-roth", "twenty-arms.toml", steps=2000, runs=500, every=100
    ),
}


def _from_python(folder: Path) -> list[str]:
    """The time of each call, as text. Unless it is slow, a first call is left out, since it includes imports."""
    times = []
    with contextlib.chdir(folder):
        for call in CALLS.values():
            try:
                seconds = timed(call).seconds
                if seconds <= SLOW_SECONDS:
                    seconds = timed(call, repeats=3).seconds
                times.append(duration(seconds))
            except (sl.InputError, sl.TimeLimit) as error:
                times.append(type(error).__name__)
    return times


def _shown(process: Timed[int]) -> str:
    """A refutation is an answer too, so only a later exit status is noted."""
    if process.result > REFUTED:
        return f"{duration(process.seconds)} (exit status {process.result})"
    return duration(process.seconds)


def measure(settings: Settings) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(INPUTS, Path(name, "inputs")))
        for file, text in GENERATED.items():
            (folder / file).write_text(text)
        yardstick, processes = import_seconds(), []
        for command in CALLS:
            progress(command)
            processes.append(timed_process([*SYMLEARN, *command.split()], repeats=3, folder=folder))
        progress("the same from Python")
        from_python = isolated(_from_python, folder)
    rows = (
        [f"`{command}`", _shown(process), f"{process.seconds / yardstick:.1f}×", call]
        for command, process, call in zip(CALLS, processes, from_python, strict=True)
    )
    return [table(["command", "as a process", f"against the import ({duration(yardstick)})", "from Python"], rows)]


def proofs(settings: Settings) -> list[str]:
    progress("python -m proofs")
    return [figures({"`python -m proofs`": _shown(timed_process([sys.executable, "-m", "proofs"], folder=ROOT))})]
