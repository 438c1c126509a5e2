"""Results as Markdown with mathematics, for Jupyter. Verdicts are summed up in a table; one result shows its proof."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import singledispatch
from typing import Any

from symlearn.records.derivations import Derivation
from symlearn.records.results import Comparison, Limit, Region, Report, Result, scope_text
from symlearn.render.latex.blocks import Block, Bold, Display, Group, Heading, Math, Paragraph, Span, Spans, Table
from symlearn.render.latex.cases import write_case
from symlearn.render.latex.derivations import write_derivation
from symlearn.render.latex.pages import page, verdicts_of, write_first_order, write_region
from symlearn.render.latex.sheet import Sheet
from symlearn.render.latex.verdicts import narrower, reason, scope, write_advice
from symlearn.render.plain import safe
from symlearn.render.wording import label
from symlearn.rules.rule import Rule

_MARKUP = re.compile(r"[`*_\[\]<>&|#~{}@$\\]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")


def markdown(result: Any) -> str:
    return "\n\n".join(filter(None, _blocks(_sheet(result).blocks)))


def escaped(text: str) -> str:
    """MathJax reads the page after Markdown has, but looks for no formula across the end of an element."""

    def entity(found: re.Match[str]) -> str:
        return f"<span>&#{ord(found[0])};</span>" if found[0] in "$\\" else f"&#{ord(found[0])};"

    return _MARKUP.sub(entity, safe(re.sub(r"\s+", " ", text)))


def _span(span: Span) -> str:
    if isinstance(span, Math):
        return "$" + re.sub(r"\\allowbreak ?", " ", span.tex) + "$"  # MathJax lacks it
    return f"**{escaped(span.text).strip()}**" if isinstance(span, Bold) else escaped(span)


def _text(spans: Spans) -> str:
    return "".join(map(_span, spans)).strip()


def _blocks(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(text, level):
                yield f"{'#' * (level + 2)} {escaped(text)}"
            case Paragraph(spans):
                yield _OPENS_BLOCK.sub(lambda found: f"{found[1]}&#{ord(found[2])};", _text(spans))
            case Display(lines):
                yield "$$\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}$$"
            case Table(head, rows):
                top, *body = (f"| {' | '.join(map(_text, row))} |" for row in (head, *rows))
                yield "\n".join([top, "|" + " :-- |" * len(head), *body])
            case Group(kind, inner):
                first, *rest = filter(None, _blocks(inner))
                opening = {"proposition": "**Proposition.**", "proof": "*Proof.*", "item": "-"}[kind]
                yield from (f"{opening} {first}", *rest)


def _headed(title: str, covered: str, *rules: Rule) -> Sheet:
    sheet = Sheet(rules)
    sheet.say("{} ({})", Bold(title), scope(sheet, covered))
    return sheet


def _why(sheet: Sheet, result: Result) -> Spans:
    return (*reason(sheet, result), *[f"; it holds {narrower(result)}"] * bool(result.proved_in))


def _summary(sheet: Sheet, results: Mapping[str, Result]) -> Sheet:
    """All the verdicts first, then each counterexample once."""
    rows = (((label(claim),), (Bold(label(r.verdict)),), _why(sheet, r)) for claim, r in results.items())
    sheet.blocks.append(Table((("property",), ("verdict",), ("why",)), tuple(rows)))
    shown = []
    for result in results.values():
        if result.evaluation and result.counterexample not in shown:
            shown.append(result.counterexample)
            same = [label(claim) for claim, other in results.items() if other.counterexample == shown[-1]]
            sheet.say("{}", Bold(f"Counterexample to {', '.join(same)}."))
            write_case(sheet, result.evaluation, arithmetic=False)
    for claim, result in results.items():
        write_advice(sheet, replace(result, proved_in=()), f"Remark on {label(claim)}.")
    return sheet


@singledispatch
def _sheet(result: Any) -> Sheet:
    return page(result)


@_sheet.register
def _(report: Report) -> Sheet:
    return _summary(_headed(report.rule.name, report.scope, report.rule), verdicts_of(report))


@_sheet.register
def _(comparison: Comparison) -> Sheet:
    first, second = comparison.first, comparison.second
    return _summary(_headed(f"First: {first.name}. Second: {second.name}", comparison.scope, first, second), comparison)


@_sheet.register
def _(derivation: Derivation) -> Sheet:
    sheet = _headed(derivation.rule.name, scope_text(derivation.rule), derivation.rule)
    write_derivation(sheet, derivation, steps=False)
    return sheet


@_sheet.register
def _(region: Region) -> Sheet:
    sheet = _headed(region.rule.name, region.scope, region.rule)
    write_region(sheet, region)
    return sheet


@_sheet.register
def _(limit: Limit) -> Sheet:
    sheet = _headed(limit.original.name, limit.report.scope, limit.rule)
    write_first_order(sheet, limit)
    return _summary(sheet, verdicts_of(limit.report))
