"""Tells standard error how far a long run has come."""

import sys
import time
from collections.abc import Iterator

QUIET = 2.0  # seconds before the first report, and between reports that each take a line
REFRESH = 0.2  # seconds between reports on a terminal


def reported(steps: int) -> Iterator[int]:
    """The steps from 1 on. A terminal gets one line, which is rewritten."""
    terminal = sys.stderr.isatty()
    started = time.monotonic()
    due = started + QUIET
    shown = ""  # what stands on the terminal's line
    try:
        for step in range(1, steps + 1):
            yield step
            now = time.monotonic()
            if now < due:
                continue
            seconds_left = (now - started) * (steps / step - 1)
            report = f"step {step:,} of {steps:,}, about {seconds_left:,.0f} s left"
            if terminal:
                shown = report.ljust(len(shown))  # to cover all of the last one
                print(shown, end="\r", file=sys.stderr, flush=True)
                due = now + REFRESH
            else:
                print(report, file=sys.stderr, flush=True)
                due = now + QUIET
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
