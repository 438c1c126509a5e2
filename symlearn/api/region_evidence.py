"""The proofs behind a region: of the property on each of its intervals, and of the failure in each gap between them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from symlearn.api.checking import check
from symlearn.api.claims import prove
from symlearn.api.options import Options
from symlearn.checks.regions.writing import as_assumption
from symlearn.errors import InputError
from symlearn.language.syntax import FALSE, Node
from symlearn.records.cases import Case, Evaluation
from symlearn.records.regions import Interval, JointRegion, Region, Stretch
from symlearn.records.results import Report, Result, Verdict
from symlearn.records.steps import Detail
from symlearn.rules.reading import read_rule
from symlearn.rules.rule import Rule

# With two actions, of which 1 pays more, the gain has the sign of f(1).
_LOSSES = {"monotone": "f(1) <= 0", "absolutely_expedient": "f(1) <= 0", "improving": "f(1) < 0"}
Remaining = Callable[[], float]  # the seconds that are left


def evidence(region: Region, remaining: Remaining) -> list[Stretch]:
    """The intervals of the region come first. A gap that the assumptions leave out has no entry."""
    found = []
    for interval in (*region.holds_on, *_gaps(region)):
        values = {region.parameter: str(interval.low)} if interval.is_point else {}
        assumed = [] if interval.is_point else [as_assumption(region.parameter, interval)]
        try:
            options = Options(set=values, assume=assumed, timeout=remaining())
            report = check(region.rule, region.property, advice=False, detail=Detail.BRANCHES, **options)
        except InputError:  # the assumptions allow no value there
            continue
        stretch = Stretch(interval, report)
        if not interval.is_point and interval not in region.holds_on:
            stretch = _with_one_counterexample(region, stretch, assumed, remaining)
        found.append(stretch)
    return found


def sufficiency(region: JointRegion, remaining: Remaining) -> Report | None:
    """The proof of the property under the condition of a region in several parameters, if one is found in time."""
    if region.holds_if == FALSE:
        return None
    options = Options(assume=str(region.holds_if), timeout=remaining())
    report = check(region.rule, region.property, advice=False, detail=Detail.BRANCHES, **options)
    return report if all(result.verdict == Verdict.PROVED for result in report.values()) else None


def _gaps(region: Region) -> Iterator[Interval]:
    """The open intervals outside the region, and their ends that are outside it too; none if a value is unknown."""
    if region.unknown_on:
        return
    if not region.holds_on:
        yield Interval(None, None)
    before: Node | None = None  # the upper end of the last interval
    for interval in region.holds_on:
        if interval.low is not None and interval.low != before:
            yield Interval(before, interval.low)
            if not interval.low_closed:
                yield Interval(interval.low, interval.low, True, True)
        before = interval.high
        if before is not None and not interval.high_closed:
            yield Interval(before, before, True, True)
    if before is not None:
        yield Interval(before, None)


def _with_one_counterexample(region: Region, stretch: Stretch, assumed: list[str], remaining: Remaining) -> Stretch:
    """Seeks a proof that the state of the report's counterexample refutes the property at every value in the gap."""
    rule = region.rule
    found = next((result.evaluation for result in stretch.report.values() if result.evaluation), None)
    if found is None or _moves_the_scope(rule, region.parameter):
        return stretch
    values, state = _all_else_held(region, found.case)

    def proof(claim: str, about: Rule, given: list[str], more: Options) -> Result | None:
        options = Options(actions=found.case.actions, set=values, assume=assumed, timeout=remaining()) | more
        try:
            result = prove(claim, about, given=[*state, *given], detail=Detail.BRANCHES, **options)
        except InputError:  # the rule has a name of its own that the claim needs
            return None
        return result if result.verdict == Verdict.PROVED else None

    chosen = rule.model.holds.chosen
    if chosen and region.parameter in rule.reads(chosen):
        # The scope also asks that each probability be positive. A claim about the rule itself would assume that.
        choosing_evenly = read_rule({**rule.table, rule.model.holds.given_by: "1 / n"})
        if proof(f"({chosen}) > 0", choosing_evenly, [], {}) is None:
            return stretch
    for failure in _failures(region, found):
        throughout = proof(failure.claim, rule, failure.given, failure.options)
        if throughout is not None:
            return replace(stretch, throughout=throughout, fails=failure.property)
    return stretch


def _moves_the_scope(rule: Rule, parameter: str) -> bool:
    """Whether the parameter bears on the range of payoffs, or on which states and other values are allowed.

    A claim is proved only for the points in scope. So at a value that puts the counterexample's state out of scope,
    a proof that it fails would show nothing.
    """
    if any(parameter in rule.reads(end) for end in rule.payoffs):
        return True
    holds = rule.model.holds
    pinned = holds.pinned or ()  # each of these is assumed to be positive
    if any(parameter in reads and len(reads) > 1 for reads in map(rule.reads, (*rule.assumptions, *pinned))):
        return True
    gives_sigma = [holds.chosen] if holds.chosen else pinned
    moves_sigma = any(parameter in rule.reads(formula) for formula in gives_sigma)
    return moves_sigma and any("sigma" in rule.reads(assumption) for assumption in rule.assumptions)


def _all_else_held(region: Region, case: Case) -> tuple[dict[str, str], list[str]]:
    """The case's values for all but the region's parameter: those that `set` takes, and the rest as equations."""
    rule = region.rule
    values, equations = {}, []
    for word, entry in {**case.parameters, **case.state}.items():
        if word == region.parameter or word in rule.fixed:
            continue
        if isinstance(entry, str) and word in rule.parameters:
            values[word] = entry
        elif isinstance(entry, str):
            equations.append(f"{word} == {entry}")
        else:
            equations += [f"{word}[{k}] == {value}" for k, value in enumerate(entry, 1)]
    return values, equations


class _Failure(NamedTuple):
    """A claim that, in one state, refutes a property."""

    property: str
    claim: str
    given: list[str]
    options: Options


def _failures(region: Region, found: Evaluation) -> Iterator[_Failure]:
    """That the counterexample's negative probability stays so, and that the better of two actions does not gain."""
    case, source = found.case, found.observes
    if source.forgone:
        return
    own = case.observation[0][0] if case.observation else None
    for action, chance in enumerate(found.response, 1):
        if chance.decimal < 0 and not (source.means and action == own):
            if source.means:
                seen = [str(own)]
                means = [f"pi[{k}] == {next(iter(arm))}" for k, arm in enumerate(case.bandit, 1)]
            else:
                seen = [str(each) for pair in case.observation for each in pair]
                means = []
            yield _Failure("valid", f"{found.holds.response}({', '.join(seen)}, {action}) < 0", means, {})
    if case.actions == 2 and region.property in _LOSSES:
        shares = ["p[1] == 1/2", "p[2] == 1/2"] if source.peers and "p" not in case.state else []
        given = ["pi[1] == hi", "pi[2] == lo", *shares]
        yield _Failure(region.property, _LOSSES[region.property], given, Options(environments="sure"))
