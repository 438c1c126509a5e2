"""Tells standard error how far a long run has come."""

import sys
import time
from collections.abc import Iterator

QUIET = 2.0  # seconds before the first report, and between reports that each take a line


def reported(steps: int) -> Iterator[int]:
    """The steps from 1 on. A terminal gets one line, which is rewritten."""
    terminal, started = sys.stderr.isatty(), time.monotonic()
    due, shown = started + QUIET, ""
    try:
        for step in range(1, steps + 1):
            yield step
            if (now := time.monotonic()) >= due:
                due, left = now + (0.2 if terminal else QUIET), (now - started) * (steps / step - 1)
                shown = f"step {step:,} of {steps:,}, about {left:,.0f} s left".ljust(len(shown) * terminal)
                print(shown, end="\r" if terminal else "\n", file=sys.stderr, flush=True)
    finally:
        if shown and terminal:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
