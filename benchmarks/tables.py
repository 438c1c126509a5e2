"""Figures as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    """A goal for speed or memory, beside what was measured."""

    what: str
    target: str
    measured: str
    met: bool | None  # None: this run had no case of the kind


@dataclass(frozen=True)
class Section:
    """What one part of the benchmarks found."""

    targets: Sequence[Target] = ()
    tables: Sequence[str] = ()


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(map(_row, lines))


def _row(cells: Sequence[object]) -> str:
    escaped = (str(cell).replace("|", "\\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def target_table(targets: Iterable[Target]) -> str:
    words = {True: "yes", False: "**no**", None: "–"}
    return table(["what", "target", "measured", "met"], ([t.what, t.target, t.measured, words[t.met]] for t in targets))


def duration(seconds: float) -> str:
    """A time to three figures, in milliseconds unless that would round to 1000."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
