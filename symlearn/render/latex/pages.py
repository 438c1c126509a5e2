"""The page for each kind of result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch

from symlearn.language.syntax import FALSE, Node, name, number
from symlearn.records.cases import Case, Evaluation
from symlearn.records.derivations import Derivation
from symlearn.records.regions import JointRegion, Region, Stretch
from symlearn.records.results import Comparison, Limit, Report, Result
from symlearn.render import wording
from symlearn.render.latex.cases import write_case
from symlearn.render.latex.clashes import clashing_names
from symlearn.render.latex.derivations import write_derivation, write_mean_dynamic
from symlearn.render.latex.notation import write_notation
from symlearn.render.latex.prose import capital
from symlearn.render.latex.regions import write_evidence, write_note_on_best, write_region, write_sufficiency
from symlearn.render.latex.rules import write_about, write_comparison_scope, write_response, write_rule
from symlearn.render.latex.sheet import PLAIN, Layout, Sheet
from symlearn.render.latex.verdicts import write_result, write_verdicts
from symlearn.rules.rule import Rule


def opened(rule: Rule, layout: Layout = PLAIN) -> Sheet:
    """A page that starts with the statement of the rule."""
    sheet = Sheet([rule], layout=layout)
    sheet.heading(rule.name, 1)
    write_rule(sheet, rule)
    return sheet


def appendix(report: Report, derivation: Derivation | None, note: str = "", layout: Layout = PLAIN) -> Sheet:
    """The page of a rule, its motion and its verdicts. `note` says why there is no derivation."""
    sheet = opened(report.rule, layout)
    if derivation is not None:
        sheet.heading("Expected motion")
        write_derivation(sheet, replace(derivation, valid=report["valid"].verdict))
    elif note:
        sheet.heading("Expected motion")
        sheet.say("{}", note)
    sheet.heading("Properties")
    write_verdicts(sheet, report.claims, report.unasked)
    return sheet


@singledispatch
def page(result: object, layout: Layout = PLAIN) -> Sheet:
    """The full page of a result. Each function that is registered below serves the type of its argument."""
    raise TypeError(f"expected a rule or a result, not {type(result).__name__}")


page.register(Rule, opened)


@page.register
def _report_page(report: Report, layout: Layout = PLAIN) -> Sheet:
    return appendix(report, None, layout=layout)


@page.register
def _derivation_page(derivation: Derivation, layout: Layout = PLAIN) -> Sheet:
    sheet = opened(derivation.rule, layout)
    sheet.heading("Expected motion")
    write_derivation(sheet, derivation)
    return sheet


@page.register
def _result_page(result: Result, layout: Layout = PLAIN) -> Sheet:
    sheet = Sheet(names=clashing_names(result.steps), layout=layout)
    write_result(sheet, result)
    return sheet


@page.register
def _evaluation_page(found: Evaluation, layout: Layout = PLAIN) -> Sheet:
    sheet = Sheet(names=[*found.case.parameters, *found.case.state], layout=layout)
    sheet.say("")
    write_case(sheet, found)
    return sheet


@page.register
def _case_page(case: Case, layout: Layout = PLAIN) -> Sheet:
    return page(Evaluation(case), layout)


@page.register
def _comparison_page(comparison: Comparison, layout: Layout = PLAIN) -> Sheet:
    sheet = Sheet([comparison.first, comparison.second], layout=layout)
    sheet.heading(f"{comparison.first.name} and {comparison.second.name}", 1)
    for place, rule in zip(("First", "Second"), sheet.rules, strict=True):
        sheet.heading(f"{place} rule: {rule.name}")
        write_about(sheet, rule)
        write_response(sheet, rule)
    sheet.heading("Dominance")
    write_comparison_scope(sheet, comparison.first, comparison.second)
    write_verdicts(sheet, comparison)
    return sheet


@page.register
def region_page(region: Region, layout: Layout = PLAIN, evidence: Sequence[Stretch] = ()) -> Sheet:
    sheet = opened(region.rule, layout)
    sheet.heading(f"Where it is {wording.adjective(region.property)}")
    if region.unknown_on and not region.holds_on:
        write_region(sheet, region)
        return sheet
    sheet.say("")
    write_notation(sheet, [step for each in evidence for result in each.report.values() for step in result.steps])
    with sheet.group("proposition"):
        write_region(sheet, region)
    if evidence:
        with sheet.group("proof"):
            write_evidence(sheet, region, evidence)
            write_note_on_best(sheet, region)
    return sheet


@page.register
def joint_region_page(region: JointRegion, layout: Layout = PLAIN, proof: Report | None = None) -> Sheet:
    """`proof` is of the property, under the region's condition."""
    sheet = opened(region.rule, layout)
    sheet.heading(f"Where it is {wording.adjective(region.property)}")
    if region.holds_if == FALSE and region.unknown_if != FALSE:
        write_region(sheet, region)
        return sheet
    sheet.say("")
    write_notation(sheet, [step for result in (() if proof is None else proof.values()) for step in result.steps])
    with sheet.group("proposition"):
        write_region(sheet, region)
    if proof is not None:
        with sheet.group("proof"):
            write_sufficiency(sheet, region, proof)
            write_note_on_best(sheet, region)
    return sheet


def write_first_order(sheet: Sheet, limit: Limit) -> None:
    sheet.heading(f"To first order in {limit.small}")
    sentence = capital(wording.dropped(limit)) + "."
    if limit.dropped is None:
        sheet.say(sentence)
    else:
        sheet.say(sentence, Node("pow", (name(limit.small), number(limit.dropped))))
    write_mean_dynamic(sheet, limit)
    write_rule(sheet, limit.rule)


@page.register
def _limit_page(limit: Limit, layout: Layout = PLAIN) -> Sheet:
    names = [*limit.original.parameters, *limit.original.state, *limit.original.definitions]
    sheet = Sheet([limit.rule], names, layout)
    sheet.heading(limit.original.name, 1)
    write_rule(sheet, limit.original)
    write_first_order(sheet, limit)
    sheet.heading("Properties of the first-order rule")
    write_verdicts(sheet, limit.report.claims, limit.report.unasked)
    return sheet
