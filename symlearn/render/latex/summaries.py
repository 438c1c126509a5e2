"""Short pages for a notebook. Verdicts are summed up in a table; only a single result shows its proof."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from symlearn.records.derivations import Derivation
from symlearn.records.regions import JointRegion, Region
from symlearn.records.results import Comparison, Limit, Report, Result
from symlearn.records.scopes import scope_text
from symlearn.render import wording
from symlearn.render.latex.blocks import Bold, Spans, Table
from symlearn.render.latex.cases import write_case
from symlearn.render.latex.derivations import write_derivation
from symlearn.render.latex.pages import page, write_first_order
from symlearn.render.latex.regions import write_region
from symlearn.render.latex.scopes import scope
from symlearn.render.latex.sheet import Sheet
from symlearn.render.latex.verdicts import narrower, reason, write_advice
from symlearn.render.wording import label
from symlearn.rules.rule import Rule


def short_page(result: object) -> Sheet:
    """A short page for the results whose full page would be too long for a notebook, and the full page for the rest."""
    match result:
        case Report():
            sheet = _headed(result.rule.name, result.scope, result.rule)
            _write_summary(sheet, result.claims, result.unasked)
        case Comparison():
            title = f"First: {result.first.name}. Second: {result.second.name}"
            sheet = _headed(title, result.scope, result.first, result.second)
            _write_summary(sheet, result)
        case Derivation():
            sheet = _headed(result.rule.name, scope_text(result.rule), result.rule)
            write_derivation(sheet, result, steps=False)
        case Region() | JointRegion():
            sheet = _headed(result.rule.name, result.scope, result.rule)
            write_region(sheet, result)
        case Limit():
            sheet = _headed(result.original.name, result.report.scope, result.rule)
            write_first_order(sheet, result)
            _write_summary(sheet, result.report.claims, result.report.unasked)
        case _:
            sheet = page(result)
    return sheet


def _headed(title: str, covered: str, *rules: Rule) -> Sheet:
    sheet = Sheet(rules)
    sheet.say("{} ({})", Bold(title), scope(sheet, covered))
    return sheet


def _why(sheet: Sheet, result: Result) -> Spans:
    if result.proved_in:
        return (*reason(sheet, result), f"; it holds {narrower(result)}")
    return reason(sheet, result)


def _write_table(sheet: Sheet, heading: str, results: Mapping[str, Result]) -> None:
    rows = [((label(claim),), (Bold(label(result.verdict)),), _why(sheet, result)) for claim, result in results.items()]
    sheet.blocks.append(Table(((heading,), ("verdict",), ("why",)), tuple(rows)))


def _write_summary(sheet: Sheet, results: Mapping[str, Result], unasked: Collection[str] = ()) -> None:
    """Writes the verdicts as tables, then each different counterexample that is wanted, then the advice."""
    main, risk = wording.apart_from_risk(results)
    _write_table(sheet, "property", main)
    if risk:
        _write_table(sheet, wording.RISK_HEADING.lower(), risk)
    sheet.say("{}", wording.consolation(results))
    if unshown := wording.left_unshown(results, unasked):
        entries = " or ".join(f'report["{claim}"]' for claim in unshown)
        sheet.go_on("For a counterexample, show {}.", entries)
    for claims, evaluation in wording.claims_by_counterexample(results, unasked):
        sheet.say("{}", Bold(f"Counterexample to {claims}."))
        write_case(sheet, evaluation, arithmetic=False)
    for claim, result in results.items():
        # The table has already said in which environments the property is proved.
        write_advice(sheet, replace(result, proved_in=()), f"Remark on {label(claim)}.")
