"""The checks as a table for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap

from proofs.claims import Checked

WIDTHS = (46, 10, 44, 18)


def _row(*cells: str) -> Iterator[str]:
    columns = [
        [line for part in cell.splitlines() for line in wrap(part, width - 2, break_on_hyphens=False)]
        for cell, width in zip(cells, WIDTHS, strict=True)
    ]
    for line in zip_longest(*columns, fillvalue=""):
        yield "".join(text.ljust(width) for text, width in zip(line, WIDTHS, strict=True)).rstrip()


def _note(text: str) -> list[str]:
    return wrap(text, sum(WIDTHS), initial_indent="  ", subsequent_indent="      ")


def heading() -> str:
    return "\n".join(_row("claim", "status", "scope", "method"))


def entry(checked: Checked, every_step: bool) -> str:
    """A claim's row. Below it are the correction, the counterexamples, and any step that failed."""
    claim = checked.claim
    status = f"{claim.status}\n{'ok' if checked.ok else 'FAILED'}"
    lines = ["─" * sum(WIDTHS), *_row(f"{claim.id}\n{claim.statement}", status, claim.scope, claim.method)]
    lines += _note(claim.correction)
    for step, outcome in checked.outcomes.items():
        if every_step or not outcome.ok or step in claim.against:
            mark = "FAILED" if not outcome.ok else "against" if step in claim.against else "proof"
            lines += _note(f"{mark}: {step.title}: {outcome.summary}")
    return "\n".join(lines)


def summary(checks: Sequence[Checked]) -> str:
    statuses = ", ".join(f"{status}: {count}" for status, count in Counter(c.claim.status for c in checks).items())
    return f"{sum(c.ok for c in checks)} of {len(checks)} checks came out as stated ({statuses})."
