"""Writes intervals in the formula language: for the answer, and as assumptions on a rule."""

from symlearn.checks.regions.intervals import Interval, ValueSet
from symlearn.core.numerals import formula
from symlearn.records.regions import Interval as WrittenInterval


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
    if interval.is_point:
        return f"{parameter} == {low}"
    if high is None:
        return f"{parameter} {'>=' if interval.low_closed else '>'} {low}"
    below_high = f"{parameter} {'<=' if interval.high_closed else '<'} {high}"
    if low is None:
        return below_high
    return f"{low} {'<=' if interval.low_closed else '<'} {below_high}"
