"""The command line."""

import sys

from symlearn.records.status import INTERRUPTED

NO_ENGINE = ("rules", "show")  # the commands that seldom need a worker


def _needs_engine(words: list[str]) -> bool:
    """A guess, made before Click is loaded. A wrong one costs only time."""
    if not words or "--help" in words:
        return False
    command = words[0]
    return command.isalpha() and command not in NO_ENGINE


def main() -> None:
    """Starts a worker before anything else, so that it loads while the commands do."""
    try:
        if _needs_engine(sys.argv[1:]):
            from symlearn.run import pool

            pool.warm()
        from symlearn.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
