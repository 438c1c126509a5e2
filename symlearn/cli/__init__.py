"""The command line."""

import os
import sys

NO_ENGINE = ("rules", "show")
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports them, and never the status of a verdict


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (SystemExit, OSError) as ending:
        # Click turns a closed pipe into status 1, which here would mean "refuted".
        closed = any(isinstance(cause, BrokenPipeError) for cause in (ending, ending.__context__))
        if isinstance(ending, SystemExit) and not closed:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python flushes once more as it exits
        if not closed:
            print(f"error: {ending}", file=sys.stderr)
        sys.exit(CLOSED_PIPE if closed else 2)


def _run() -> None:
    words = sys.argv[1:]
    if words and words[0].isalpha() and words[0] not in NO_ENGINE and "--help" not in words:
        from symlearn.run import pool

        pool.warm()
    from symlearn.cli.app import run

    try:
        run()
    finally:
        print(end="", flush=True)
