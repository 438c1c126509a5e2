"""Clocks and memory gauges. Memory is read from /proc, so the benchmarks need Linux."""

import contextlib
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
ROOT = Path(__file__).parent.parent
SYMLEARN = (sys.executable, "-m", "symlearn")


class Timed(NamedTuple, Generic[T]):
    seconds: float
    result: T


def timed(call: Callable[[], T], repeats: int = 1) -> Timed[T]:
    """The median time, and the last result. A call that takes over a second is not repeated."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        if times[-1] >= 1:
            break
    return Timed(statistics.median(times), result)


def timed_process(words: Sequence[str], repeats: int = 1, folder: Path | None = None) -> Timed[int]:
    """The time that a whole process takes, and its exit status."""
    return timed(lambda: subprocess.run(words, capture_output=True, cwd=folder).returncode, repeats)


def import_seconds() -> float:
    """What Python takes to start and import SymPy and Z3, which is a yardstick on any machine."""
    return timed_process([sys.executable, "-c", "import sympy, z3"], repeats=7).seconds


def _status(process: int | str, key: str) -> int:
    """A number from the kernel's record of a process, or 0 if the process has ended."""
    with contextlib.suppress(OSError):
        if found := re.search(rf"^{key}:\s*(\d+)", Path(f"/proc/{process}/status").read_text(), re.MULTILINE):
            return int(found[1])
    return 0


def peak_megabytes(process: int | str) -> float:
    return _status(process, "VmHWM") / 1024


def own_peak_megabytes() -> float:
    """The memory peaks of this process and its workers, added up."""
    workers = [entry for entry in os.listdir("/proc") if entry.isdigit() and _status(entry, "PPid") == os.getpid()]
    return sum(map(peak_megabytes, ["self", *workers]))


def isolated(function: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
    """Calls a function in a new process, so that it has a worker and a memory peak of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        return executor.submit(function, *arguments, **keywords).result()


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
