"""The page of the manual that tabulates the catalogue's verdicts."""

from collections.abc import Iterator, Mapping, Sequence

from symlearn.records.results import Report, Verdict
from symlearn.render.wording import column_heading, narrow_labels_explained
from symlearn.rules.schema import KINDS, RISK_PROPERTIES

MARKS = {Verdict.PROVED: "✓", Verdict.REFUTED: "✗", Verdict.NOT_APPLICABLE: "–", Verdict.UNKNOWN: "?"}
INTRODUCTION = """# The catalogue

`symlearn rules --verdicts > docs/catalogue.md` writes this page. `symlearn show NAME` prints a rule with its
assumptions.

Each cell has three marks, for general, sure and binary environments: ✓ proved, ✗ refuted, – not applicable,
? unknown. A protocol sees only mean payoffs, so it has one mark. A verdict covers every number of actions that the
rule allows."""


def page(reports: Mapping[str, Sequence[Report]]) -> str:
    """Writes the page from each rule's reports in general, sure and binary environments, or from a protocol's one."""
    lines = [INTRODUCTION]
    for kind in KINDS:
        lines += _section(kind, reports)
    return "\n".join(lines)


def _section(kind: str, reports: Mapping[str, Sequence[Report]]) -> Iterator[str]:
    of_the_kind = {name: found for name, found in reports.items() if found[0].rule.kind == kind}
    if not of_the_kind:
        return
    reported = {claim for found in of_the_kind.values() for claim in found[0]}
    claims = [claim for claim in (*KINDS[kind].properties, *RISK_PROPERTIES) if claim in reported]
    headings = ["rule", *map(column_heading, claims), "source"]
    yield from ("", f"## {KINDS[kind].noun.capitalize()}s", "")
    yield _row(headings)
    yield _row(["---"] * len(headings))
    for name, found in of_the_kind.items():
        yield _row([f"`{name}`", *(_marks(found, claim) for claim in claims), found[0].rule.table["source"]])
    if explained := narrow_labels_explained(claims, quote="*"):
        yield from ("", f"{explained}. A cell is empty where `check` does not report the property unasked.")


def _marks(reports: Sequence[Report], claim: str) -> str:
    return "\N{NO-BREAK SPACE}".join(MARKS[report[claim].verdict] for report in reports if claim in report)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
