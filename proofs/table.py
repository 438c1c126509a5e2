"""The checks as a table for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap

from proofs.claims import Checked

WIDTHS = (46, 10, 44, 18)
GUTTER = 2  # of each width, left blank before the next column


def _wrapped(cell: str, width: int) -> list[str]:
    return [line for part in cell.splitlines() for line in wrap(part, width - GUTTER, break_on_hyphens=False)]


def _row(*cells: str) -> Iterator[str]:
    columns = [_wrapped(cell, width) for cell, width in zip(cells, WIDTHS, strict=True)]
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
        if not outcome.ok:
            mark = "FAILED"
        elif step in claim.against:
            mark = "against"
        elif every_step:
            mark = "proof"
        else:
            continue
        lines += _note(f"{mark}: {step.title}: {outcome.summary}")
    return "\n".join(lines)


def summary(checks: Sequence[Checked]) -> str:
    counts = Counter(checked.claim.status for checked in checks)
    statuses = ", ".join(f"{status}: {count}" for status, count in counts.items())
    passed = sum(checked.ok for checked in checks)
    return f"{passed} of {len(checks)} checks came out as stated ({statuses})."
