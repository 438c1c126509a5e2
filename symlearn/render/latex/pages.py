"""The page for each kind of result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import singledispatch
from typing import Any

from symlearn.language.parser import parse
from symlearn.language.syntax import name
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.results import Comparison, Interval, Limit, Region, Report, Result
from symlearn.render import wording
from symlearn.render.latex.blocks import Math
from symlearn.render.latex.cases import write_case
from symlearn.render.latex.derivations import write_derivation
from symlearn.render.latex.notation import claims_of
from symlearn.render.latex.prose import capital
from symlearn.render.latex.rules import variable, write_about, write_comparison_scope, write_response, write_rule
from symlearn.render.latex.sheet import Insert, Sheet, series
from symlearn.render.latex.verdicts import write_result, write_verdicts
from symlearn.rules.rule import Rule


def opened(rule: Rule) -> Sheet:
    sheet = Sheet([rule])
    sheet.heading(rule.name, 1)
    write_rule(sheet, rule)
    return sheet


def verdicts_of(report: Report) -> Mapping[str, Result]:
    return {**report, **({} if report.assumptions_last is None else {"assumptions_last": report.assumptions_last})}


def appendix(report: Report, derivation: Derivation | None, note: str = "") -> Sheet:
    """`note` says why there is no derivation."""
    sheet = opened(report.rule)
    if derivation is not None:
        sheet.heading("Expected motion")
        write_derivation(sheet, replace(derivation, valid=report["valid"].verdict))
    elif note:
        sheet.heading("Expected motion")
        sheet.say("{}", note)
    sheet.heading("Properties")
    write_verdicts(sheet, verdicts_of(report))
    return sheet


@singledispatch
def page(result: Any) -> Sheet:
    raise TypeError(f"expected a rule or a result, not {type(result).__name__}")


page.register(Rule, opened)


@page.register
def _(report: Report) -> Sheet:
    return appendix(report, None)


@page.register
def _(derivation: Derivation) -> Sheet:
    sheet = opened(derivation.rule)
    sheet.heading("Expected motion")
    write_derivation(sheet, derivation)
    return sheet


@page.register
def _(result: Result) -> Sheet:
    """Without the rule, its names are those that its branches use as numbers and the claims as functions."""
    values = (node for step in result.steps for branch in step.branches for node in branch.value.walk())
    numbers = {node.value for node in values if node.op in ("name", "index")}
    sheet = Sheet(names=sorted(numbers & {node.value for node in claims_of(result.steps) if node.op == "call"}))
    write_result(sheet, result)
    return sheet


@page.register
def _(found: Evaluation) -> Sheet:
    sheet = Sheet(names=[*found.case.parameters, *found.case.state])
    sheet.say("")
    write_case(sheet, found)
    return sheet


@page.register
def _(case: Case) -> Sheet:
    return page(Evaluation(case))


@page.register
def _(comparison: Comparison) -> Sheet:
    sheet = Sheet([comparison.first, comparison.second])
    sheet.heading(f"{comparison.first.name} and {comparison.second.name}", 1)
    for place, rule in zip(("First", "Second"), sheet.rules, strict=True):
        sheet.heading(f"{place} rule: {rule.name}")
        write_about(sheet, rule)
        write_response(sheet, rule)
    sheet.heading("Dominance")
    write_comparison_scope(sheet, comparison.first, comparison.second)
    write_verdicts(sheet, comparison)
    return sheet


def _union(sheet: Sheet, intervals: Sequence[Interval]) -> list[Insert]:
    def written(span: Interval) -> Math:
        low, high = (sheet.math(end).tex if end else r"\infty" for end in (span.low, span.high))
        if span.low and span.low == span.high:
            return Math(rf"\{{{low}\}}")
        return Math(rf"{'(['[span.low_closed]}{'-' * (not span.low)}{low}, {high}{')]'[span.high_closed]}")

    return series(map(written, intervals), " or ")


def write_region(sheet: Sheet, region: Region) -> None:
    rule, parameter = region.rule, name(region.parameter)
    claim = " and ".join(dict.fromkeys(["valid", wording.label(region.property)]))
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


@page.register
def _(region: Region) -> Sheet:
    sheet = opened(region.rule)
    sheet.heading(f"Where it is {wording.label(region.property)}")
    if region.unknown_on:
        write_region(sheet, region)
    else:
        with sheet.group("proposition"):
            write_region(sheet, region)
    return sheet


def write_first_order(sheet: Sheet, limit: Limit) -> None:
    sheet.heading(f"To first order in {limit.small}")
    power = f"{limit.small}^{limit.dropped}"
    before, found, after = capital(wording.dropped(limit)).partition(power)
    sheet.say("{}{}{}.", before, found and parse(power), after)
    write_rule(sheet, limit.rule)


@page.register
def _(limit: Limit) -> Sheet:
    sheet = Sheet([limit.rule], names=[*limit.original.parameters, *limit.original.state, *limit.original.definitions])
    sheet.heading(limit.original.name, 1)
    write_rule(sheet, limit.original)
    write_first_order(sheet, limit)
    sheet.heading("Properties of the first-order rule")
    write_verdicts(sheet, verdicts_of(limit.report))
    return sheet
