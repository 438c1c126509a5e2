"""The page of the manual that tabulates the catalogue's verdicts."""

from collections.abc import Iterator, Mapping, Sequence

from symlearn.records.results import Report, Verdict
from symlearn.render.wording import label
from symlearn.rules.schema import KINDS

MARKS = {Verdict.PROVED: "✓", Verdict.REFUTED: "✗", Verdict.NOT_APPLICABLE: "–", Verdict.UNKNOWN: "?"}
INTRODUCTION = """# The catalogue

`symlearn rules --verdicts > docs/catalogue.md` writes this page. `symlearn show NAME` prints a rule with its
assumptions.

Each cell has three marks, for general, sure and binary environments: ✓ proved, ✗ refuted, – not applicable,
? unknown. A verdict covers every number of actions that the rule allows."""


def page(reports: Mapping[str, Sequence[Report]]) -> str:
    """From each rule's reports in general, sure and binary environments."""
    return "\n".join([INTRODUCTION, *(line for kind in KINDS for line in _section(kind, reports))])


def _section(kind: str, reports: Mapping[str, Sequence[Report]]) -> Iterator[str]:
    headings = ["rule", *map(label, KINDS[kind].properties), "source"]
    yield from ("", f"## {kind.capitalize()} rules", "", _row(headings), _row(["---"] * len(headings)))
    for name, found in reports.items():
        if found[0].rule.kind == kind:
            cells = (
                "\u00a0".join(MARKS[report[claim].verdict] for report in found) for claim in KINDS[kind].properties
            )
            yield _row([f"`{name}`", *cells, found[0].rule.table["source"]])


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
