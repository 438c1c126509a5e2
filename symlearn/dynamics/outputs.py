"""Where a simulation or a picture may be saved."""

import os
from collections.abc import Iterable

from symlearn.errors import InputError
from symlearn.files.output import FileName, Output, checked_output, ending

PICTURES = (".png", ".svg", ".pdf")


def table_output(path: FileName, as_json: bool, inputs: Iterable[FileName | None]) -> Output:
    """Where CSV or JSON is to go. The name must suit the format, and be none of the `inputs`."""
    if as_json and ending(path) == ".csv":
        raise InputError("JSON was asked for, but this name promises CSV: end it in .json", file=os.fspath(path))
    return checked_output(path, [".json"] if as_json else [".csv", ".json"], inputs)


def picture_output(path: FileName, inputs: Iterable[FileName | None]) -> Output:
    """Where a picture is to go. A file's ending chooses the format. A stream has none, and gets PNG."""
    output = checked_output(path, PICTURES, inputs)
    if output.descriptor is None and ending(path) not in PICTURES:
        raise InputError(f"a picture's name ends in {', '.join(PICTURES[:-1])} or {PICTURES[-1]}", file=output.name)
    if output.descriptor is not None and os.isatty(output.descriptor):
        raise InputError("a terminal cannot show a picture: redirect it, or name a file", "output")
    return output
