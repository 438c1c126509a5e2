"""Reads a certificate, which anyone may have written, and checks that it has the shape to be replayed."""

import json
import os
from collections.abc import Mapping
from typing import Any, NoReturn

from symlearn import input_limits
from symlearn.certificates.document import FORMAT, VERSION, Certificate
from symlearn.errors import InputError, InvalidCertificate
from symlearn.files.output import FileName

# Types are compared exactly, since `isinstance` would take JSON's true for a whole number.
PARTS = {"rule": str, "options": dict, "properties": dict, "terms": list, "steps": list}
OPTIONS = {"actions": int, "set": dict, "assume": list, "environments": str}
HEAD = 200  # the bytes in which a file that is not JSON may still show that it was a certificate


def content_of(certificate: Certificate | Mapping[str, Any] | FileName) -> bytes:
    """The bytes of a certificate. They are parsed not here but in the worker, where time and memory are limited."""
    if isinstance(certificate, Certificate):
        return certificate.text().encode()
    if isinstance(certificate, Mapping):
        return json.dumps(dict(certificate)).encode()
    if not isinstance(certificate, str | os.PathLike):
        raise TypeError(f"expected a certificate, its JSON or its file, not {type(certificate).__name__}")
    try:
        with open(certificate, "rb") as file:
            content = file.read(input_limits.CERTIFICATE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}") from None
    if len(content) > input_limits.CERTIFICATE_BYTES:
        raise InputError(f"a certificate may hold at most {input_limits.CERTIFICATE_BYTES:,} bytes")
    return content


def parsed(content: bytes) -> dict[str, Any]:
    """Raises `InputError` for what is no certificate at all, and `InvalidCertificate` for one that is out of shape."""
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        if f'"{FORMAT}"'.encode() in content[:HEAD]:
            _damaged("it is cut short, or is no longer JSON")
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this is not a certificate: `symlearn check RULE --certificate FILE` writes one")
    version = document.get("version")
    if type(version) is not int or version < 1:
        _damaged("it has no version")
    if version > VERSION:
        raise InputError(f"this certificate is of a later version than {VERSION}, which is what this symlearn reads")
    for key, kind in PARTS.items():
        if type(document.get(key)) is not kind:
            _damaged(f"`{key}` is missing, or is of the wrong kind")
    if not _are_options(document["options"]):
        _damaged("its options are not those of `check`")
    for theorems in document["properties"].values():
        if type(theorems) is not list or not all(_is_theorem(each, len(document["steps"])) for each in theorems):
            _damaged("each theorem needs an obligation, a range of n and one of the steps")
    return document


def _damaged(why: str) -> NoReturn:
    raise InvalidCertificate(f"it is damaged: {why}")


def _are_options(options: dict[str, Any]) -> bool:
    if any(type(value) is not OPTIONS.get(key) for key, value in options.items()):
        return False
    return all(type(text) is str for text in (*options.get("set", {}).values(), *options.get("assume", ())))


def _is_theorem(theorem: Any, steps: int) -> bool:
    match theorem:
        case {"obligation": str(), "least": int(least), "most": int() | None as most, "step": int(step)}:
            return least >= 2 and (most is None or most >= least) and 0 <= step < steps
    return False
