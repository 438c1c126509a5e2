"""The command line."""

import sys

from symlearn.records.status import INTERRUPTED

NO_ENGINE = ("rules", "show")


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
