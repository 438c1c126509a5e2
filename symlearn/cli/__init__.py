"""The command line."""

import gc
import sys

from symlearn.records.status import INTERRUPTED

NO_ENGINE = ("rules", "show")  # the commands that seldom need a worker
COLLECT_AFTER = 200_000  # objects: more than loading the commands makes, none of which are garbage
SIMULATING = ("simulate", "plot")  # their garbage is few objects, but large arrays, so collecting it cannot wait


def _needs_engine(words: list[str]) -> bool:
    """A guess, made before Click is loaded. A wrong one costs only time."""
    if not words or "--help" in words:
        return False
    command = words[0]
    return command.isalpha() and command not in NO_ENGINE


def main() -> None:
    """Starts a worker before anything else, so that it loads while the commands do."""
    if set(sys.argv[1:2]).isdisjoint(SIMULATING):
        gc.set_threshold(COLLECT_AFTER)
    try:
        if _needs_engine(sys.argv[1:]):
            from symlearn.run import pool

            pool.warm()
        from symlearn.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # or Python would search all that is loaded for garbage as it exits
