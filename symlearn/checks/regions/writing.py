"""Writes intervals in the formula language: for the answer, and as assumptions on a rule."""

from symlearn.checks.regions.intervals import Interval, ValueSet
from symlearn.core.numerals import formula
from symlearn.records.regions import Interval as WrittenInterval
from symlearn.rules.reading import narrowed, read_rule
from symlearn.rules.rule import Rule


def written_intervals(values: ValueSet) -> tuple[WrittenInterval, ...]:
    return tuple(map(_written, values.intervals()))


def _written(interval: Interval) -> WrittenInterval:
    low, high = (None if end is None else formula(end) for end in (interval.low, interval.high))
    return WrittenInterval(low, high, interval.with_low, interval.with_high)


def as_assumption(parameter: str, interval: WrittenInterval) -> str:
    """That the parameter lies in the interval, such as "0 < a <= 1"."""
    low, high = interval.low, interval.high
    if low is None and high is None:
        return "True"
    if low == high:
        return f"{parameter} == {low}"
    if high is None:
        return f"{parameter} {'>=' if interval.low_closed else '>'} {low}"
    below_high = f"{parameter} {'<=' if interval.high_closed else '<'} {high}"
    if low is None:
        return below_high
    return f"{low} {'<=' if interval.low_closed else '<'} {below_high}"


def restricted(rule: Rule, parameter: str, interval: Interval) -> Rule:
    """The rule with the parameter assumed to lie in the interval, or set if that is a point."""
    written = _written(interval)
    if written.low is not None and written.low == written.high:
        return narrowed(rule, values={parameter: str(written.low)})
    within = as_assumption(parameter, written)
    return read_rule({**rule.table, "assume": [within, *rule.table.get("assume", [])]})
