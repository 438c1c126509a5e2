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
    """Writes the page from each rule's reports in general, sure and binary environments."""
    lines = [INTRODUCTION]
    for kind in KINDS:
        lines += _section(kind, reports)
    return "\n".join(lines)


def _section(kind: str, reports: Mapping[str, Sequence[Report]]) -> Iterator[str]:
    claims = KINDS[kind].properties
    headings = ["rule", *map(label, claims), "source"]
    yield from ("", f"## {kind.capitalize()} rules", "")
    yield _row(headings)
    yield _row(["---"] * len(headings))
    for name, found in reports.items():
        rule = found[0].rule
        if rule.kind == kind:
            yield _row([f"`{name}`", *(_marks(found, claim) for claim in claims), rule.table["source"]])


def _marks(reports: Sequence[Report], claim: str) -> str:
    return "\N{NO-BREAK SPACE}".join(MARKS[report[claim].verdict] for report in reports)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
