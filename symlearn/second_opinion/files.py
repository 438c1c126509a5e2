"""Writes the scripts of proofs into a folder, with an index that says how they combine."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from symlearn import input_limits
from symlearn.errors import InputError, TimeLimit
from symlearn.files.output import refuse_read_only, reported, require_writable_folder
from symlearn.records.results import Comparison, Report, Step, Verdict
from symlearn.render.plain import plain, safe
from symlearn.render.wording import label
from symlearn.second_opinion.proofs import Answer, Proofs, proofs_in

INDEX = "index.txt"
NAMES = re.compile(r"index\.txt|(rule\d+-)?\d+-\d+\.smt2")
MARK = "; Written by symlearn, and replaced by its next export to this folder.\n"
PREAMBLE = """
How the scripts combine

  A property is proved by the results that it cites and the obligations that it lists.
  An obligation holds if every one of its scripts is unsat. Any solver for QF_NRA will do: cvc5 01-001.smt2

  The scripts are drawn from the steps of the kernel's proof. Each is of one of three kinds:
    - it denies some identities, each between a term and what the kernel took it to be, over a common denominator;
    - it denies that some sums, products and quotients have the signs that the kernel drew from those of their parts;
    - it is a query that the kernel put to Z3, exactly as the kernel wrote it.
  Whatever is not arithmetic, such as a sum over the actions or an exp, is an unknown real.

What the scripts take on trust

  - The results marked `cites` below, which reduce a property to its obligations.
  - The kernel's reading of the rule, its assumptions and its obligations as formulas.
  - The kernel's other steps: logic, cases, substitution, its laws of sums, maxima, expectations, exp, log and roots,
    and exact arithmetic on plain numbers. They give each script its premises, and put the scripts together.
    `symlearn check --certificate` saves every step, and `symlearn verify` replays them.

  A refutation has no script: its counterexample is replayed exactly, and `symlearn evaluate` does so again.
"""


def export_smt2(answers: Answer | Iterable[Answer], folder: str | PathLike[str]) -> list[Path]:
    """Writes each obligation of each proved claim as SMT-LIB, and returns the scripts' paths.

    An earlier export to the folder is replaced, and no other file is touched. An export that fails leaves the
    earlier one, and so does one that has no proof because time ran out.
    """
    earlier = earlier_export(folder)
    named = [("", answers)] if isinstance(answers, Answer) else [(f"rule{k}-", a) for k, a in enumerate(answers, 1)]
    if not named:
        raise InputError("there is no result to export", file=str(folder))
    verdicts: set[Verdict] = set()
    scripts: dict[str, str] = {}
    index = [PREAMBLE]
    for prefix, answer in named:
        proofs = proofs_in(answer, input_limits.SECONDS)
        verdicts |= {result.verdict for result in proofs.results.values()}
        index += map(safe, _section(answer, proofs, prefix))
        for step in proofs.obligations:
            heading = f"; {step.title.encode('unicode_escape').decode()}\n"
            scripts |= {prefix + name: heading + text for name, text in proofs.scripts(step).items()}
    if earlier and not scripts and Verdict.UNKNOWN in verdicts:
        raise TimeLimit(f"nothing was proved, so the earlier export in {folder} is kept")
    _replace_export(Path(folder), earlier, scripts | {INDEX: "\n".join(index) + "\n"})
    return [Path(folder, name) for name in scripts]


def _section(answer: Answer, proofs: Proofs, prefix: str) -> Iterator[str]:
    subject = answer.rule.name if isinstance(answer, Report) else "A claim"
    subject = f"{answer.first.name} against {answer.second.name}" if isinstance(answer, Comparison) else subject
    yield from ("", f"{subject} · {answer.scope}", "")
    for claim, result in proofs.results.items():
        yield f"  {label(claim)}: {label(result.verdict)}"
        for step in result.steps if claim in proofs.proved else ():
            use = f"obligation {proofs.obligations[step]}" if step.method else "cites"
            notes = "".join(f" ({note})" for note in (step.sizes, step.theorem) if note)
            yield f"    {use}: {step.title}{notes}"
    for step, number in proofs.obligations.items():
        yield from ("", f"  Obligation {number}: {step.title}", *(f"    {line}" for line in _statement(step)))
        first, *others = (prefix + name for name in proofs.scripts(step))
        yield f"    scripts: {' to '.join([first, *others[-1:]])}"


def _statement(step: Step) -> Iterator[str]:
    for kind, names in (("actions", step.actions), ("payoffs", step.payoffs)):
        yield from [f"for all {kind} {', '.join(names)}"] * bool(names)
    yield from [f"given {plain(step.given)}"] if step.given else []
    yield from [f"claim: {plain(step.claim)}"] if step.claim else []
    yield from (f"where {plain(head)} = {plain(body)}" for head, body in step.notation)
    yield f"settled by {step.method}; checked: {step.checked}"


def earlier_export(folder: str | PathLike[str]) -> list[Path]:
    """The files that an export would replace, the index first. Refuses a folder that cannot take an export."""
    if folder in ("", "-"):
        raise InputError("an export is several files, so it needs the name of a folder", "smt2")
    path = Path(folder)
    with reported(folder):
        nearest = next(place for place in (path, *path.parents) if os.path.lexists(place))
        if not nearest.is_dir():
            raise InputError("cannot write there: it is not a folder", file=str(nearest))
        require_writable_folder(nearest)
        if nearest != path:
            return []
        earlier = sorted(filter(_is_ours, path.iterdir()), key=lambda file: file.name != INDEX)
        _refuse_in_the_way([path / INDEX], earlier)
        for file in earlier:
            refuse_read_only(file)
    return earlier


def _refuse_in_the_way(paths: Iterable[Path], earlier: list[Path]) -> None:
    for path in sorted({*paths} - {*earlier}):
        if os.path.lexists(path):
            raise InputError("symlearn did not write this file and will not replace it", file=str(path))


def _replace_export(folder: Path, earlier: list[Path], files: Mapping[str, str]) -> None:
    """Nothing old goes until everything new is on the disk.

    The old index goes first and the new one comes last, so a folder with an index holds a whole export.
    """
    _refuse_in_the_way((folder / name for name in files), earlier)
    with reported(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".symlearn-", dir=folder) as drafts:
            for name, text in files.items():
                Path(drafts, name).write_bytes((MARK + text).encode("utf-8", "replace"))
            for path in earlier:
                path.unlink()
            for name in files:
                Path(drafts, name).replace(folder / name)


def _is_ours(path: Path) -> bool:
    if not NAMES.fullmatch(path.name) or path.is_symlink() or not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(len(MARK)) == MARK
