"""The values of a parameter at which a rule has a property."""

from collections.abc import Sequence

from symlearn.language.syntax import name
from symlearn.records.regions import Interval, Region
from symlearn.render import wording
from symlearn.render.latex.blocks import Math
from symlearn.render.latex.rules import variable
from symlearn.render.latex.sheet import Insert, Sheet, series


def write_region(sheet: Sheet, region: Region) -> None:
    rule, parameter = region.rule, name(region.parameter)
    claim = wording.region_claim(region)
    values = f"values of {{}} that the assumptions allow and that make the rule {claim}"
    if region.holds_on:
        verb = "include" if region.unknown_on else "are just"
        sheet.say(f"The {values} {verb} those in {{}}.", parameter, _union(sheet, region.holds_on))
    else:
        sheet.say(f"No {values} {'were found' if region.unknown_on else 'exist'}.", parameter)
    if region.others:
        others = series(variable(word, rule.parameters[word]) for word in region.others)
        sentence = "A value counts only if this holds for all values of the other parameters ({})"
        sheet.go_on(sentence + " that the assumptions then allow.", others)
    if region.unknown_on:
        sheet.go_on("The answer is unknown on {}.", _union(sheet, region.unknown_on))


def _union(sheet: Sheet, intervals: Sequence[Interval]) -> list[Insert]:
    return series((_interval(sheet, interval) for interval in intervals), " or ")


def _interval(sheet: Sheet, interval: Interval) -> Math:
    low = sheet.math(interval.low).tex if interval.low else r"-\infty"
    high = sheet.math(interval.high).tex if interval.high else r"\infty"
    if interval.low and interval.low == interval.high:
        return Math(rf"\{{{low}\}}")
    opening, closing = interval.brackets
    return Math(f"{opening}{low}, {high}{closing}")
