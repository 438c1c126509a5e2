"""A certificate as JSON: how the proofs of a report become one, and what shape one must have to be replayed."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from symlearn import input_limits
from symlearn.errors import InputError, InvalidCertificate, NoTruthValue
from symlearn.files.output import FileName, Output, checked_output
from symlearn.records.results import Report, Verdict
from symlearn.rules.rule import Rule

FORMAT, VERSION = "symlearn certificate", 1
PARTS = {"rule": str, "options": dict, "properties": dict, "terms": list, "steps": list}
OPTIONS = {"actions": int, "set": dict, "assume": list, "environments": str}
HEAD = 200  # the bytes in which a file that is not JSON may still show that it was a certificate


@dataclass(frozen=True, repr=False)
class Certificate(NoTruthValue):
    """A report whose steps hold the kernel's proofs, and the options that narrowed its rule."""

    report: Report
    options: Mapping[str, Any]

    @property
    def proved(self) -> list[str]:
        return [name for name, result in self.report.claims.items() if result.verdict == Verdict.PROVED]

    def to_json(self) -> dict[str, Any]:
        tables = _Tables()
        properties = {
            name: [
                {"obligation": step.title, "least": proof.least, "most": proof.most, "step": tables.add(proof.text)}
                for step in dict.fromkeys(self.report.claims[name].steps)
                if (proof := step.transcript) is not None
            ]
            for name in self.proved
        }
        heading = {"format": FORMAT, "version": VERSION, "rule": self.report.rule.name, "options": dict(self.options)}
        return heading | {"properties": properties, "terms": tables.terms.rows, "steps": tables.steps.rows}

    def text(self) -> str:
        return json.dumps(self.to_json(), separators=(",", ":")) + "\n"

    def save(self, file: FileName) -> None:
        place_for(file, self.report.rule).write(self.text())

    def __repr__(self) -> str:
        return f"<Certificate of {self.report.rule.name!r}: {', '.join(self.proved) or 'nothing is proved'}>"


def place_for(file: FileName, rule: Rule) -> Output:
    return checked_output(file, [".json"], [rule.file])


class _Rows:
    """A table that holds each row once."""

    def __init__(self) -> None:
        self.rows: list[Any] = []
        self.places: dict[str, int] = {}

    def place(self, row: list[Any]) -> int:
        place = self.places.setdefault(repr(row), len(self.rows))
        if place == len(self.rows):
            self.rows.append(row)
        return place


class _Tables:
    """The terms and steps of many transcripts, which have much in common."""

    def __init__(self) -> None:
        self.terms, self.steps = _Rows(), _Rows()
        self.added: dict[str, int] = {}

    def add(self, transcript: str) -> int:
        """The number of its last step."""
        if transcript not in self.added:
            terms, steps = json.loads(transcript)
            places: dict[str, list[int]] = {"term": [], "step": []}
            for op, args, *value in terms:
                places["term"].append(self.terms.place([op, [places["term"][arg] for arg in args], *value]))
            for step in steps:
                places["step"].append(self.steps.place(_renumbered(step, places)))
            self.added[transcript] = places["step"][-1]
        return self.added[transcript]


def _renumbered(argument: Any, places: Mapping[str, list[int]]) -> Any:
    if isinstance(argument, list):
        return [_renumbered(part, places) for part in argument]
    if isinstance(argument, dict):
        return {kind: places[kind][place] for kind, place in argument.items()}
    return argument


def content_of(certificate: Certificate | Mapping[str, Any] | FileName) -> bytes:
    """A file is not parsed here, but in the worker, where time and memory are limited."""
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
    if type(version := document.get("version")) is not int or version < 1:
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
