"""The summary of a batch, as text for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from symlearn.batch.running import Outcome
from symlearn.errors import InternalError
from symlearn.records.results import Verdict
from symlearn.render.plain import safe
from symlearn.render.terminal import table
from symlearn.render.wording import label
from symlearn.rules.schema import KINDS
from symlearn.second_opinion import summary as opinions

STATUSES = {0: "all proved", 1: "refuted", 3: "unknown", 2: "bad input", 4: "disputed by cvc5"}
BUG = "stopped by a bug in symlearn"


def summary(outcomes: Sequence[Outcome]) -> str:
    """A table for each kind of rule, then what went wrong, then the totals."""
    parts = [*(_verdicts(outcomes, kind) for kind in KINDS), _troubles(outcomes), _totals(outcomes)]
    return "\n\n".join(filter(None, ("\n".join(safe(line).rstrip() for line in part) for part in parts)))


def _verdicts(outcomes: Sequence[Outcome], kind: str) -> Iterator[str]:
    reports = [(o.label, o.report) for o in outcomes if o.report is not None and o.report.rule.kind == kind]
    claims = [claim for claim in KINDS[kind].properties if any(claim in report for _, report in reports)]
    rows = [[f"{kind} rule", *map(label, claims)]] * bool(reports)
    for name, report in reports:
        verdicts = [report[claim].verdict if claim in report else "" for claim in claims]
        rows.append([safe(name), *("–" if verdict == Verdict.NOT_APPLICABLE else verdict for verdict in verdicts)])
    return table(rows)


def _troubles(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for outcome in outcomes:
        results = () if outcome.report is None else outcome.report.values()
        reasons = [result.reason for result in results if result.verdict == Verdict.UNKNOWN]
        if why := outcome.problem or next(iter(reasons), ""):
            yield from f"{safe(outcome.label)}: {why}".split("\n")
        for line in opinions.doubts(outcome.opinion) if outcome.opinion is not None else ():
            yield f"{outcome.label}: {line.strip()}"


def _totals(outcomes: Sequence[Outcome]) -> Iterator[str]:
    counts = Counter(BUG if isinstance(o.error, InternalError) else STATUSES[o.status] for o in outcomes)
    tally = ", ".join(f"{counts[words]:,} {words}" for words in (*STATUSES.values(), BUG) if counts[words])
    yield f"{len(outcomes):,} check{'s' * (len(outcomes) != 1)}" + f": {tally}" * bool(tally)
    if heard := [outcome.opinion for outcome in outcomes if outcome.opinion is not None]:
        yield from opinions.share([obligation for opinion in heard for obligation in opinion.obligations])
