"""Writes the scripts of proofs into a folder, with an index that says how they combine."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from symlearn import input_limits
from symlearn.errors import InputError, TimeLimit
from symlearn.files.output import refuse_read_only, reported, require_writable_folder
from symlearn.records.results import Verdict
from symlearn.second_opinion.index import PREAMBLE, index_section
from symlearn.second_opinion.proofs import Answer, Proofs, proofs_in

INDEX = "index.txt"
NAMES = re.compile(r"index\.txt|(rule\d+-)?\d+-\d+\.smt2")
MARK = "; Written by symlearn, and replaced by its next export to this folder.\n"


def export_smt2(answers: Answer | Iterable[Answer], folder: str | PathLike[str]) -> list[Path]:
    """Writes each obligation of each proved claim as SMT-LIB, and returns the scripts' paths.

    An earlier export to the folder is replaced, and no other file is touched. An export that fails leaves the
    earlier one, and so does one that has no proof because time ran out.
    """
    earlier = earlier_export(folder)
    by_prefix = _by_prefix(answers)
    if not by_prefix:
        raise InputError("there is no result to export", file=str(folder))
    verdicts: set[Verdict] = set()
    scripts: dict[str, str] = {}
    index = [PREAMBLE]
    for prefix, answer in by_prefix.items():
        proofs = proofs_in(answer, input_limits.SECONDS)
        verdicts |= {result.verdict for result in proofs.results.values()}
        index += index_section(answer, proofs, prefix)
        scripts |= _script_files(proofs, prefix)
    if earlier and not scripts and Verdict.UNKNOWN in verdicts:
        raise TimeLimit(f"nothing was proved, so the earlier export in {folder} is kept")
    _replace_export(Path(folder), earlier, scripts | {INDEX: "\n".join(index) + "\n"})
    return [Path(folder, name) for name in scripts]


def _by_prefix(answers: Answer | Iterable[Answer]) -> dict[str, Answer]:
    """Each answer, under what the names of its files start with. One answer on its own needs no prefix."""
    if isinstance(answers, Answer):
        return {"": answers}
    return {f"rule{number}-": answer for number, answer in enumerate(answers, 1)}


def _script_files(proofs: Proofs, prefix: str) -> dict[str, str]:
    """The text of each script by the name of its file, under a comment that names its obligation."""
    files = {}
    for step in proofs.obligations:
        title = step.title.encode("unicode_escape").decode()  # a line break would end the comment
        for name, script in proofs.scripts(step).items():
            files[prefix + name] = f"; {title}\n{script}"
    return files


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
        if nearest != path:  # the folder is still to be made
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
    """Writes the new export in the place of the earlier one. Nothing old goes until everything new is on the disk.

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
    """Whether an export wrote this file: it has such a name, and starts with the mark."""
    if not NAMES.fullmatch(path.name) or path.is_symlink() or not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(len(MARK)) == MARK
