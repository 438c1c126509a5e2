"""Writes blocks as LaTeX source."""

import re
from collections.abc import Iterable, Sequence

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
from symlearn.render.latex.text import escaped

PACKAGES = r"\usepackage{amsmath,amssymb,amsthm,booktabs}"
LINE = 47.0  # ems that a formula may take in a whole document, whose lines have 48
_LOOSE = r"\setlength{\emergencystretch}{15em}"  # a loose line rather than one that is too long
_TALLEST_UNBROKEN = 20  # lines of a display
_CLOSE = r"\setlength{\abovedisplayskip}{5pt plus 2pt}\setlength{\belowdisplayskip}{5pt plus 2pt}"
_RUN_IN = r"\smallskip\noindent"  # before a paragraph that starts with a bold title
_OPENING = rf"""% Written by symlearn. Needs {PACKAGES}
\ifcsname proposition\endcsname\else\newtheorem{{proposition}}{{Proposition}}\fi
\begingroup{_LOOSE}
"""


def fragment(blocks: Sequence[Block]) -> str:
    return f"{_OPENING}\n{_body(blocks)}\n\\par\\endgroup\n"


def document(fragments: Iterable[str], title: str = "") -> str:
    lines = [r"\documentclass[10pt,a4paper]{article}", PACKAGES, r"\usepackage[margin=2cm]{geometry}", _LOOSE]
    lines += [r"\begin{document}", _CLOSE]
    if title:
        lines.append(rf"\begin{{center}}\LARGE {escaped(title)}\end{{center}}")
    return "\n".join([*lines, "", *fragments, r"\end{document}", ""])


def _body(blocks: Sequence[Block]) -> str:
    return "\n".join(_block(block) for block in blocks if not isinstance(block, Paragraph) or block.spans).strip()


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"\n\\{'sub' * (level - 1)}section*{{\\raggedright {escaped(text)}}}"
        case Paragraph(spans, continues):
            text = _text(spans).strip()
            if isinstance(spans[0], Bold):
                text = _RUN_IN + text
            return text if continues else f"\n{text}"
        case Display(lines):
            return _display(lines)
        case Table():
            return _table(block)
        case Group():
            return _group(block)


def _display(lines: Sequence[str]) -> str:
    """A display stays on one page, unless it could not."""
    is_long = sum(line.count("\n") + 1 for line in lines) > _TALLEST_UNBROKEN
    line_end = r" \displaybreak[0] \\" if is_long else r" \\"
    return "\\begin{align*}\n  " + f"{line_end}\n  ".join(lines) + "\n\\end{align*}"


def _table(table: Table) -> str:
    top, *others = (" & ".join(map(_text, row)) + r" \\" for row in (table.head, *table.rows))
    inside = "\n  ".join([r"\toprule", top, r"\midrule", *others, r"\bottomrule"])
    tabular = f"\\begin{{tabular}}{{{'l' * len(table.head)}}}\n  {inside}\n\\end{{tabular}}"
    return f"\\begin{{center}}\n{tabular}\n\\end{{center}}"


def _group(group: Group) -> str:
    body = _body(group.blocks)
    body = body.removeprefix(_RUN_IN)
    if group.kind == "proof":
        # After a display, the box that ends the proof would take a line of its own.
        body = re.sub(r"\n\\end\{align\*\}\Z", lambda end: rf" \qedhere{end[0]}", body)
    return f"\n\\begin{{{group.kind}}}\n{body}\n\\end{{{group.kind}}}"


def _text(spans: Spans) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    if isinstance(span, Math):
        return f"${span.tex.strip()}$"
    if isinstance(span, Italic):
        return rf"\emph{{{_text(span.spans)}}}"
    if isinstance(span, Bold):
        return rf"\textbf{{{escaped(span.text)}}}"
    return escaped(span)
