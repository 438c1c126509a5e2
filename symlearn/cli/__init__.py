"""The command line."""

import sys

NO_ENGINE = ("rules", "show")
INTERRUPTED, CLOSED_PIPE, TERMINATED = 130, 141, 143  # as a shell reports them, and never the status of a verdict


def main() -> None:
    words = sys.argv[1:]
    try:
        if words and words[0].isalpha() and words[0] not in NO_ENGINE and "--help" not in words:
            from symlearn.run import pool

            pool.warm()
        from symlearn.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
