"""Output files: checked before the work starts, and written whole or not at all."""

import contextlib
import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from symlearn.errors import InputError

FileName = str | os.PathLike[str]
PACKAGE = Path(__file__).resolve().parents[1]
STANDARD_OUTPUT = 1
LONGEST_CHAIN_OF_LINKS = 40
# Endings that promise a format. Any other, such as .txt or .dat, promises none.
FORMATS = {
    "tables": ".csv .tsv .tab .xls .xlsx .xlsm .xlsb .ods .numbers .parquet .pq .feather .arrow .orc .avro",
    "data": ".json .jsonl .ndjson .toml .yaml .yml .xml .ini .db .sqlite .sqlite3 .sql .nfg .efg .smt2",
    "arrays": ".npy .npz .pkl .pickle .h5 .hdf .hdf5 .nc .zarr .mat .rds .rda .rdata .dta .sav .sas7bdat",
    "documents": ".tex .ltx .bib .pdf .dvi .ps .doc .docx .odt .rtf .ppt .pptx .epub .html .htm .md .rst .typ .lyx",
    "programs": ".py .ipynb .r .rmd .qmd .jl .m .nb .lean",
    "pictures": ".png .svg .svgz .eps .pgf .jpg .jpeg .gif .bmp .tif .tiff .webp .mp4",
    "archives": ".zip .gz .tgz .bz2 .xz .zst .lz4 .tar .7z .rar",
}


@dataclass(frozen=True)
class Output:
    """A place that may be written. Made by `checked_output`."""

    name: str
    descriptor: int | None  # where the name stands for a stream that is open already, as `-` and /dev/stdout do

    @property
    def is_standard(self) -> bool:
        return self.descriptor == STANDARD_OUTPUT

    def write(self, content: str | bytes) -> None:
        with reported(self.name):
            if self.descriptor is None:
                write_whole(self.name, content)
            elif self.is_standard and isinstance(content, str):
                print(content, end="", flush=True)
            else:
                print(end="", flush=True)  # what was printed before comes first
                with open(self.descriptor, "wb", closefd=False) as stream:
                    stream.write(_encoded(content))


def checked_output(path: FileName, endings: Sequence[str], inputs: Iterable[FileName | None] = ()) -> Output:
    """The place for an output. Call this before the work, and `write` on its answer afterwards.

    `endings` are those of the formats that the caller can write, and `inputs` the files that the work reads.
    """
    name = os.fspath(path)
    if path == "-":
        return Output(name, STANDARD_OUTPUT)
    if not name or "\0" in name:
        raise InputError(f"{name!r} is not the name of a file", "output")
    with reported(name):
        _refuse_input(name, inputs)
        descriptor = _descriptor(name)
        if descriptor is not None:
            os.write(descriptor, b"")  # fails unless it is open for writing
            return Output(name, descriptor)
        _refuse_other_format(name, endings)
        _require_replaceable(name)
    return Output(name, None)


def ending(path: FileName) -> str:
    """The ending of a file's name in lower case, with its dot."""
    return Path(path).suffix.lower()


@contextlib.contextmanager
def reported(path: FileName) -> Iterator[None]:
    """Turns a failure to write into a message. A reader that stops early, as `head` does, is no such failure."""
    try:
        yield
    except OSError as error:
        if is_closed_pipe(error):
            raise
        raise InputError(f"cannot write it: {error.strerror}", file=os.fspath(path)) from None


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument, and a bad name for a file likewise, but with the name."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def refuse_read_only(path: Path) -> None:
    """Raises unless the path may be written. Its mode is read too, since the system lets root write anything."""
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError("it is read-only, so symlearn leaves it as it is", file=str(path))


def require_writable_folder(folder: Path) -> None:
    if folder.resolve().is_relative_to(PACKAGE):
        raise InputError("this folder is part of symlearn itself: write somewhere else", file=str(folder))
    if sys.platform != "win32":  # which marks folders such as Documents read-only, and lets anyone write in them
        refuse_read_only(folder)
    # Only trying shows that the file system will take a file. On Windows, `tempfile` would go on trying other names.
    trial = _draft_in(folder)
    trial.touch()
    trial.unlink()


def _draft_in(folder: Path) -> Path:
    return folder / f".symlearn-{os.urandom(6).hex()}"


def _refuse_input(name: str, inputs: Iterable[FileName | None]) -> None:
    target = os.path.realpath(name)
    for source in filter(None, inputs):
        if os.path.isfile(source) and os.path.isfile(target) and os.path.samefile(source, target):
            raise InputError("this file is an input, and would be lost: choose another name for the output", file=name)


def _descriptor(name: str) -> int | None:
    """The open stream that a name such as /dev/stdout stands for, if any.

    Links are followed one at a time, since the last would lead on to the file that the stream is redirected to.
    """
    path = Path(name)
    for _ in range(LONGEST_CHAIN_OF_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd") and path.exists():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _refuse_other_format(name: str, endings: Sequence[str]) -> None:
    promised = ending(name)
    if promised not in endings and any(promised in group.split() for group in FORMATS.values()):
        raise InputError(f"this output is not a {promised} file: end its name in {' or '.join(endings)}", file=name)


def _require_replaceable(name: str) -> None:
    target = Path(os.path.realpath(name))
    if name.endswith(("/", os.sep)) or target.is_dir():
        raise InputError("cannot write it: this names a folder, and the output is a file", file=name)
    with contextlib.suppress(FileNotFoundError):
        refuse_read_only(Path(name))
    if _is_pipe_or_device(name):
        return
    if not target.parent.is_dir():
        raise InputError(f"cannot write it: there is no folder {target.parent}", file=name)
    require_writable_folder(target.parent)


def _is_pipe_or_device(path: FileName) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _encoded(content: str | bytes) -> bytes:
    return content.encode("utf-8", "replace") if isinstance(content, str) else content


def write_whole(path: FileName, content: str | bytes) -> None:
    """Puts a finished draft in the file's place, with none of the checks of `checked_output`."""
    target = Path(os.path.realpath(path))
    draft = _draft_in(target.parent)
    with reported(path):
        if _is_pipe_or_device(path):  # it cannot be replaced
            Path(path).write_bytes(_encoded(content))
            return
        try:
            draft.write_bytes(_encoded(content))
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
