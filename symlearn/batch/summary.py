"""The summary of a batch, as text for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from symlearn.batch.outcome import Outcome
from symlearn.errors import InternalError
from symlearn.records.results import Report, Verdict
from symlearn.records.status import BAD_INPUT, DISAGREEMENT, OK, REFUTED, UNKNOWN
from symlearn.render.plain import safe
from symlearn.render.table import HeadedTable
from symlearn.render.wording import column_heading, narrow_labels_explained
from symlearn.rules.schema import KINDS, RISK_PROPERTIES
from symlearn.second_opinion.summary import confirmed_share, doubts

STATUSES = {
    OK: "all proved",
    REFUTED: "refuted",
    UNKNOWN: "unknown",
    BAD_INPUT: "bad input",
    DISAGREEMENT: "disputed by cvc5",
}
BUG = "stopped by a bug in symlearn"


def summary(outcomes: Sequence[Outcome], width: int | None = None) -> str:
    """A table for each kind of rule, then what went wrong, then the totals."""
    tables = [_verdicts(outcomes, kind, width) for kind in KINDS]
    parts = [*tables, _legend(outcomes), _troubles(outcomes), _totals(outcomes)]
    paragraphs = ["\n".join(safe(line).rstrip() for line in part) for part in parts]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def _verdicts(outcomes: Sequence[Outcome], kind: str, width: int | None) -> list[str]:
    reports = [(o.label, o.report) for o in outcomes if o.report is not None and o.report.rule.kind == kind]
    if not reports:
        return []
    holds = KINDS[kind]
    claims = [claim for claim in (*holds.properties, *RISK_PROPERTIES) if any(claim in report for _, report in reports)]
    rows = [[holds.noun, *map(column_heading, claims)]]
    for name, report in reports:
        rows.append([safe(name), *(_cell(report, claim) for claim in claims)])
    return HeadedTable(rows).lines(width)


def _legend(outcomes: Sequence[Outcome]) -> Iterator[str]:
    reports = [outcome.report for outcome in outcomes if outcome.report is not None]
    if explained := narrow_labels_explained({claim for report in reports for claim in report}):
        is_unasked = any(report.unasked for report in reports)
        yield f"{explained}; they count in the totals only if --property names them" if is_unasked else explained


def _cell(report: Report, claim: str) -> str:
    if claim not in report:
        return ""
    verdict = report[claim].verdict
    return "–" if verdict == Verdict.NOT_APPLICABLE else verdict


def _troubles(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """For each check, its error or why it left something unknown, and what cvc5 did not confirm."""
    for outcome in outcomes:
        why = outcome.problem or _why_unknown(outcome)
        if why:
            yield from f"{safe(outcome.label)}: {why}".split("\n")
        if outcome.opinion is not None:
            for doubt in doubts(outcome.opinion.obligations):
                yield f"{outcome.label}: {doubt}"


def _why_unknown(outcome: Outcome) -> str:
    """The reason for the first unknown verdict, if there is one."""
    if outcome.report is not None:
        for result in outcome.report.values():
            if result.verdict == Verdict.UNKNOWN:
                return result.reason
    return ""


def _totals(outcomes: Sequence[Outcome]) -> Iterator[str]:
    total = "1 check" if len(outcomes) == 1 else f"{len(outcomes):,} checks"
    counts = Counter(map(_status_in_words, outcomes))
    tally = ", ".join(f"{counts[words]:,} {words}" for words in (*STATUSES.values(), BUG) if counts[words])
    yield f"{total}: {tally}" if tally else total
    opinions = [outcome.opinion for outcome in outcomes if outcome.opinion is not None]
    if opinions:
        yield from confirmed_share([obligation for opinion in opinions for obligation in opinion.obligations])


def _status_in_words(outcome: Outcome) -> str:
    return BUG if isinstance(outcome.error, InternalError) else STATUSES[outcome.status]
