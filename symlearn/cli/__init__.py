"""The command line."""

import sys

NO_ENGINE = ("rules", "show")


def main() -> None:
    words = sys.argv[1:]
    if words and words[0].isalpha() and words[0] not in NO_ENGINE and "--help" not in words:
        from symlearn.run import pool

        pool.warm()
    from symlearn.cli.app import run

    run()
