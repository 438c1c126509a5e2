"""The page of the manual that says which rule of the catalogue has which property."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from symlearn.records.results import Report, Verdict
from symlearn.render.wording import label
from symlearn.rules.schema import KINDS, RISK_PROPERTIES

ANSWERS = {Verdict.PROVED: "**yes**", Verdict.REFUTED: "no", Verdict.NOT_APPLICABLE: "n/a", Verdict.UNKNOWN: "unknown"}
INTRODUCTION = """# The catalogue

These rules come with symlearn, and any command takes their names, as in `symlearn check cross`. `symlearn show cross`
prints a rule's formulas and assumptions. [Properties](reference/properties.md) defines the columns.

| cell | meaning |
| --- | --- |
| **yes** | It is proved under the rule's assumptions, for every number of actions that the rule allows. |
| no | It fails for some payoffs, state and values of the parameters. |
| n/a | The property is not defined for this rule. |
| yes if sure | It is proved if each action pays one number for sure. |
| yes if binary | It is proved if only the lowest and the highest payoff occur. |
| empty | `check` does not report this property of such a rule unasked. |

`symlearn rules --verdicts` writes this page from symlearn's own verdicts."""
SOURCES = """
## What the rules do, and their sources

We have compared rules only with Börgers, Morales and Sarin (2001) and with Schlag (1996). **Every other source is
unverified**, so compare the formula with the original before you cite a verdict.
"""


def page(reports: Mapping[str, Sequence[Report]]) -> str:
    """Writes the page from each rule's reports: the one for general payoffs, and then any for narrower ones."""
    lines = [INTRODUCTION]
    for kind in KINDS:
        lines += _section(kind, reports)
    lines += _sources(reports)
    return "\n".join(lines)


def _section(kind: str, reports: Mapping[str, Sequence[Report]]) -> Iterator[str]:
    of_the_kind = {name: found for name, found in reports.items() if found[0].rule.kind == kind}
    if not of_the_kind:
        return
    reported = {claim for found in of_the_kind.values() for claim in found[0]}
    claims = [claim for claim in (*KINDS[kind].properties, *RISK_PROPERTIES) if claim in reported]
    rows = [[f"`{name}`", *(_cell(found, claim) for claim in claims)] for name, found in of_the_kind.items()]
    yield from ("", f"## {KINDS[kind].noun.capitalize()}s", "")
    yield from _table(["rule", *map(label, claims)], rows)


def _cell(reports: Sequence[Report], claim: str) -> str:
    """The verdict for general payoffs and, unless that is a proof, the narrower payoffs for which there is one."""
    general, *narrower = reports
    if claim not in general:
        return ""
    verdict = general[claim].verdict
    proved_in = [report.rule.environments for report in narrower if report[claim].verdict is Verdict.PROVED]
    if verdict is Verdict.PROVED or not proved_in:
        return ANSWERS[verdict]
    return f"{ANSWERS[verdict]}; yes if {' or '.join(proved_in)}"


def _sources(reports: Mapping[str, Sequence[Report]]) -> Iterator[str]:
    files = {name: found[0].rule.table for name, found in reports.items()}
    rows = [[f"`{name}`", file.get("description", ""), file["source"]] for name, file in files.items()]
    yield SOURCES
    yield from _table(["rule", "what it does", "source"], rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    for cells in (headings, ["---"] * len(headings), *rows):
        yield f"| {' | '.join(cells)} |"
