"""python -m benchmarks.lean [RULE …]: has Lean check the whole export of each rule, by default of the catalogue."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import symlearn as sl

OWN_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}


def _is_accepted(file: Path) -> bool:
    done = subprocess.run(["lean", file], capture_output=True, encoding="utf-8", check=False)
    axioms = {
        name.strip()
        for listed in re.findall(r"axioms: \[(.*?)\]", done.stdout, re.DOTALL)
        for name in listed.split(",")
    }
    return done.returncode == 0 and axioms <= OWN_AXIOMS


def main(rules: list[str]) -> None:
    print("| rule | verdicts | accepted | export, s | Lean, s |\n| --- | --- | --- | --- | --- |")
    verdicts = accepted = 0
    with tempfile.TemporaryDirectory() as folder:
        for rule in rules:
            start = time.perf_counter()
            export = sl.export_lean(rule)
            export.save(file := Path(folder) / "Rule.lean")
            written = time.perf_counter()
            own = len(export.exported) if _is_accepted(file) else 0
            count = len(export.exported) + len(export.not_exported)
            verdicts, accepted = verdicts + count, accepted + own
            print(
                f"| {rule} | {count} | {own} | {written - start:.1f} | {time.perf_counter() - written:.0f} |",
                flush=True,
            )
    print(f"\nLean accepts {accepted} of {verdicts} verdicts.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(sl.catalogue()))
