"""Writes the blocks of a page as Markdown with mathematics, for Jupyter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symlearn.render.latex.blocks import (
    Block,
    Bold,
    Display,
    Group,
    Heading,
    Italic,
    Math,
    Paragraph,
    Span,
    Spans,
    Table,
)
from symlearn.render.latex.summaries import short_page
from symlearn.render.plain import safe

# A sign of markup, or the : or . that would turn an address into a link.
_MARKUP = re.compile(r"[`*_\[\]<>&|#~{}@$\\]|:(?=//)|(?<=www)\.", re.IGNORECASE)
# The start of a paragraph that would be read as a list or a rule: a sign, or a number with . or ) after it.
_OPENS_BLOCK = re.compile(r"^(?P<digits>\d*)(?P<sign>[-+=]|(?<=\d)[.)])")


def markdown(result: object) -> str:
    return "\n\n".join(filter(None, _blocks(short_page(result).blocks)))


def escaped(text: str) -> str:
    """Text that neither Markdown nor MathJax reads as markup.

    MathJax reads the page after Markdown has, so an entity does not hide a $ from it. But it looks for no formula
    across the end of an element, so $ and \\ each get a <span>.
    """

    def hidden(found: re.Match[str]) -> str:
        sign = found[0]
        return f"<span>{_entity(sign)}</span>" if sign in "$\\" else _entity(sign)

    return _MARKUP.sub(hidden, safe(re.sub(r"\s+", " ", text)))


def _entity(character: str) -> str:
    return f"&#{ord(character)};"


def _span(span: Span) -> str:
    if isinstance(span, Math):
        return "$" + re.sub(r"\\allowbreak ?", " ", span.tex) + "$"  # MathJax lacks it
    if isinstance(span, Italic):
        return f"*{_text(span.spans)}*"
    return f"**{escaped(span.text).strip()}**" if isinstance(span, Bold) else escaped(span)


def _text(spans: Spans) -> str:
    return "".join(map(_span, spans)).strip()


def _blocks(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(text, level):
                yield f"{'#' * (level + 2)} {escaped(text)}"
            case Paragraph(spans):
                yield _OPENS_BLOCK.sub(lambda found: found["digits"] + _entity(found["sign"]), _text(spans))
            case Display(lines):
                yield "$$\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}$$"
            case Table(head, rows):
                top, *body = (f"| {' | '.join(map(_text, row))} |" for row in (head, *rows))
                yield "\n".join([top, "|" + " :-- |" * len(head), *body])
            case Group(kind, inner):
                first, *rest = filter(None, _blocks(inner))
                opening = {"proposition": "**Proposition.**", "proof": "*Proof.*"}[kind]
                yield from (f"{opening} {first}", *rest)
