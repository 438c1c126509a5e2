"""Figures as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    what: str
    target: str
    measured: str
    met: bool | None  # None: this run had no case of the kind


@dataclass(frozen=True)
class Section:
    targets: Sequence[Target] = ()
    tables: Sequence[str] = ()


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines)


def target_table(targets: Iterable[Target]) -> str:
    words = {True: "yes", False: "**no**", None: "–"}
    return table(["what", "target", "measured", "met"], ([t.what, t.target, t.measured, words[t.met]] for t in targets))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
