"""Figures as Markdown."""

from collections.abc import Iterable, Mapping, Sequence


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(map(_row, lines))


def _row(cells: Sequence[object]) -> str:
    escaped = (str(cell).replace("|", "\\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def figures(measured: Mapping[str, str]) -> str:
    """A table of single figures, each beside what it is."""
    return table(["what", "measured"], measured.items())


def duration(seconds: float) -> str:
    """A time to three figures, in milliseconds unless that would round to 1000."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
