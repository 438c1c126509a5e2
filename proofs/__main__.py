"""python -m proofs [PATTERN] [--steps | --json | --latex]"""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence

import symlearn as sl
from proofs import document, select, table
from proofs.claims import Checked, Claim, check

INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports them


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m proofs",
        description="Checks the results of Schlag (1996) and of Börgers, Morales and Sarin (2001).",
        epilog="The exit status is 0 if every check came out as stated, 1 if not, and 2 for bad input.",
    )
    parser.add_argument("pattern", nargs="?", default="", help="part of an id, such as bms.lemma1; * is a wildcard")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--steps", action="store_true", help="list every step under its claim")
    formats.add_argument("--json", action="store_true", help="print a list with one object for each claim")
    formats.add_argument("--latex", action="store_true", help="print a document with the table and the derivations")
    return parser


def _print_table(claims: Sequence[Claim], every_step: bool) -> list[Checked]:
    checks = []
    print(table.heading())
    for checked in check(claims):
        print(table.entry(checked, every_step), flush=True)
        checks.append(checked)
    print(f"\n{table.summary(checks)}")
    return checks


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    claims = select(options.pattern)
    if not claims:
        parser.error(f"no claim's id matches {options.pattern!r}; ids look like schlag.theorem1.if and bms.lemma1")
    if options.json:
        checks = list(check(claims))
        print(json.dumps([checked.to_json() for checked in checks], indent=2))
    elif options.latex:
        checks = list(check(claims, sl.Detail.BRANCHES))
        print(document.written(checks))
    else:
        checks = _print_table(claims, options.steps)
    return 0 if all(checked.ok for checked in checks) else 1


def _run() -> int:
    """A reader that stops early, or Ctrl-C, ends the run quietly, and with no status that a result has."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows, output to a file would be in a code page without σ
    try:
        try:
            return main()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
        return CLOSED_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(_run())
