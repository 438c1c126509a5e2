"""Results as Markdown with mathematics, for Jupyter. Verdicts are summed up in a table; one result shows its proof."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symlearn.records.derivations import Derivation
from symlearn.records.regions import Region
from symlearn.records.results import Comparison, Limit, Report, Result
from symlearn.records.scopes import scope_text
from symlearn.render.latex.blocks import Block, Bold, Display, Group, Heading, Math, Paragraph, Span, Spans, Table
from symlearn.render.latex.cases import write_case
from symlearn.render.latex.derivations import write_derivation
from symlearn.render.latex.pages import page, write_first_order, write_region
from symlearn.render.latex.sheet import Sheet
from symlearn.render.latex.verdicts import narrower, reason, scope, write_advice
from symlearn.render.plain import safe
from symlearn.render.wording import claims_by_counterexample, label
from symlearn.rules.rule import Rule

_MARKUP = re.compile(r"[`*_\[\]<>&|#~{}@$\\]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")


def markdown(result: object) -> str:
    return "\n\n".join(filter(None, _blocks(_sheet(result).blocks)))


def escaped(text: str) -> str:
    """Text that neither Markdown nor MathJax reads as markup.

    MathJax reads the page after Markdown has, so an entity does not hide a $ from it. But it looks for no formula
    across the end of an element, so $ and \\ each get a <span>.
    """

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
    if result.proved_in:
        return (*reason(sheet, result), f"; it holds {narrower(result)}")
    return reason(sheet, result)


def _write_summary(sheet: Sheet, results: Mapping[str, Result]) -> None:
    """Writes a table of the verdicts, then each different counterexample, then the advice."""
    rows = [((label(claim),), (Bold(label(result.verdict)),), _why(sheet, result)) for claim, result in results.items()]
    sheet.blocks.append(Table((("property",), ("verdict",), ("why",)), tuple(rows)))
    for claims, evaluation in claims_by_counterexample(results):
        sheet.say("{}", Bold(f"Counterexample to {claims}."))
        write_case(sheet, evaluation, arithmetic=False)
    for claim, result in results.items():
        # The table has already said in which environments the property is proved.
        write_advice(sheet, replace(result, proved_in=()), f"Remark on {label(claim)}.")


def _sheet(result: object) -> Sheet:
    """A short page for the results whose full page would be too long for a notebook, and the full page for the rest."""
    match result:
        case Report():
            sheet = _headed(result.rule.name, result.scope, result.rule)
            _write_summary(sheet, result.claims)
        case Comparison():
            title = f"First: {result.first.name}. Second: {result.second.name}"
            sheet = _headed(title, result.scope, result.first, result.second)
            _write_summary(sheet, result)
        case Derivation():
            sheet = _headed(result.rule.name, scope_text(result.rule), result.rule)
            write_derivation(sheet, result, steps=False)
        case Region():
            sheet = _headed(result.rule.name, result.scope, result.rule)
            write_region(sheet, result)
        case Limit():
            sheet = _headed(result.original.name, result.report.scope, result.rule)
            write_first_order(sheet, result)
            _write_summary(sheet, result.report.claims)
        case _:
            sheet = page(result)
    return sheet
