"""python -m benchmarks: prints Markdown on standard output, and its progress on standard error."""

import argparse
import compileall
from pathlib import Path

from benchmarks import against_solvers, commands, processes, scaling, simulation
from benchmarks.measuring import ROOT, progress
from benchmarks.settings import Settings

PARTS = {
    "solvers": against_solvers.measure,
    "processes": processes.start_up,
    "scaling": scaling.actions_and_memory,
    "parameters": scaling.parameters,
    "matrices": scaling.matrices,
    "batch": processes.batch_rate,
    "commands": commands.measure,
    "simulation": simulation.measure,
    "proofs": commands.proofs,
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", argument_default=argparse.SUPPRESS)
    add = parser.add_argument
    add("parts", nargs="*", default=[], metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    add("--rules", nargs="+", metavar="RULE", help="by default the catalogue")
    add("--sizes", nargs="+", type=int, metavar="N", help="numbers of actions, ascending; by default 2 3 5 10")
    add("--cap", type=float, metavar="SECONDS", help="for one solver on one case; by default 20")
    add("--baseline", type=Path, metavar="FILE", help="reuse the solvers' runs in this JSON file, and add new ones")
    add("--exhaustive", action="store_true", help="also try the encodings that cannot be expected to help")
    add("--commands", type=Path, metavar="FILE", help="symlearn's arguments, a command a line, for `processes`")
    add("--matrices", nargs="+", type=int, metavar="N", help="by default 20 60 200")
    add("--batch", type=int, metavar="COUNT", help="rules in the batch; by default 1000")
    add("--seed", type=int, metavar="NUMBER", help="of the batch's random rules; by default 0")
    return parser


def main(words: list[str] | None = None) -> None:
    parser = _parser()
    options = vars(parser.parse_args(words))  # only those given, so that `Settings` holds the defaults
    parts = options.pop("parts") or list(PARTS)
    for part in parts:
        if part not in PARTS:
            parser.error(f"there is no part {part}")
    compileall.compile_dir(ROOT / "symlearn", quiet=1)  # as pip does on installing, even if Python is told not to
    for part in parts:
        progress(f"== {part}")
        for table in PARTS[part](Settings(**options)):
            print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
