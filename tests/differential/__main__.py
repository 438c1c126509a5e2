"""python -m tests.differential COUNT: checks that many random rules, and exits with 1 if any answer is wrong."""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import symlearn as sl
from symlearn.rules.reading import read_rule
from tests.differential import trials
from tests.differential.sampling import KINDS, examine, examples

VERDICTS = ("proved", "refuted", "unknown")
ANSWERS = {"regions": ("settled", "unknown")}
SLOW = 4  # seconds


def arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("count", type=int, help="how many rules; a twentieth as many of each other kind of question")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="how many processes")
    parser.add_argument("--only", choices=KINDS, help="ask COUNT questions of this kind, and no others")
    parser.add_argument("--unknown", action="store_true", help="print each question that was not settled")
    parser.add_argument("--timeout", type=float, default=trials.SECONDS, help="seconds for each question")
    parser.add_argument(
        "--save", type=Path, help="a folder for each rule that is wrong, crashes, is unknown or is slow"
    )
    return parser.parse_args()


def _allow(seconds):
    trials.SECONDS = seconds


def _save(example, findings, folder, name):
    """A file for each rule in the question, with what happened as a comment."""
    parts = example if isinstance(example, tuple) else (example,)
    notes = "\n".join(
        [f"took {findings.seconds:.1f} s", *findings.faults, *(f"unknown {why}" for why in findings.unknown)]
    )
    comment = "".join(f"# {line}\n" for line in notes.splitlines())
    folder.mkdir(parents=True, exist_ok=True)
    for letter, table in zip("ab", (part for part in parts if isinstance(part, dict)), strict=False):
        (folder / f"{name}{letter}.toml").write_text(comment + sl.dumps(read_rule(table)), encoding="utf-8")


def run(kind, count, options, pool):
    start, counts, asked = time.monotonic(), Counter(), examples(kind, count, options.seed)
    answered = zip(asked, pool.map(partial(examine, kind), asked), strict=True)
    for place, (example, findings) in enumerate(answered, 1):
        counts.update(findings.counts)
        if options.save and (findings.faults or findings.unknown or findings.seconds > SLOW):
            _save(example, findings, options.save, f"{kind}-{options.seed}-{place}")
        lines = [f"FAULT {fault}" for fault in findings.faults]
        if lines := lines + [f"unknown {why}" for why in findings.unknown[: options.unknown]]:
            print(example, *lines, sep="\n    ", flush=True)
    answers = (*ANSWERS.get(kind, VERDICTS), "wrong", "crashed")
    tally = ", ".join(f"{counts[answer]} {answer}" for answer in answers)
    print(f"{len(asked)} {kind} in {time.monotonic() - start:.0f} s: {tally}")
    if any(dominance := [counts[f"dominance {verdict}"] for verdict in VERDICTS]):
        print("    and of stochastic dominance: {} proved, {} refuted, {} unknown".format(*dominance))
    return counts


def main():
    options = arguments()
    sizes = {kind: options.count if kind == "rules" else options.count // 20 for kind in KINDS}
    faults = 0
    with ProcessPoolExecutor(options.jobs, initializer=_allow, initargs=(options.timeout,)) as pool:
        for kind, count in ({options.only: options.count} if options.only else sizes).items():
            counts = run(kind, count, options, pool)
            faults += counts["wrong"] + counts["crashed"]
            if total := counts["algebraic"]:
                unknown = counts["algebraic_unknown"]
                print(f"    algebraic rules at fixed n with any unknown: {unknown} of {total} ({unknown / total:.1%})")
                print("    rules with every property proved: {all proved}".format_map(counts))
                print("    also {rewritten} rewritten, {narrowed} narrowed, {derived} derived".format_map(counts))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
