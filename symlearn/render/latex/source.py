"""Writes blocks as LaTeX source."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from symlearn.render.latex.blocks import Block, Bold, Display, Group, Heading, Math, Paragraph, Spans, Table
from symlearn.render.latex.text import escaped

PACKAGES = r"\usepackage{amsmath,amssymb,amsthm,booktabs}"
_LOOSE = r"\setlength{\emergencystretch}{15em}"  # a loose line rather than one that is too long
_OPENING = rf"""% Written by symlearn. Needs {PACKAGES}
\ifcsname proposition\endcsname\else\newtheorem{{proposition}}{{Proposition}}\fi
\begingroup\allowdisplaybreaks{_LOOSE}
"""


def fragment(blocks: Sequence[Block]) -> str:
    return f"{_OPENING}\n{_body(blocks)}\n\\par\\endgroup\n"


def document(fragments: Iterable[str], title: str = "") -> str:
    preamble = [r"\documentclass[11pt,a4paper]{article}", PACKAGES, r"\usepackage[margin=3.2cm]{geometry}", _LOOSE]
    heading = [rf"\begin{{center}}\LARGE {escaped(title)}\end{{center}}"] * bool(title)
    return "\n".join([*preamble, r"\begin{document}", *heading, "", *fragments, r"\end{document}", ""])


def _body(blocks: Sequence[Block]) -> str:
    return "\n".join(_lines(blocks)).strip()


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    blocks = [block for block in blocks if not isinstance(block, Paragraph) or block.spans]
    for is_item, run in itertools.groupby(blocks, lambda block: isinstance(block, Group) and block.kind == "item"):
        lines = list(map(_block, run))
        yield from [r"\begin{itemize}", *lines, r"\end{itemize}"] if is_item else lines


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"\n\\{'sub' * (level - 1)}section*{{\\raggedright {escaped(text)}}}"
        case Paragraph(spans, continues):
            opening = r"\smallskip\noindent" * (isinstance(spans[0], Bold))
            return "\n" * (not continues) + opening + _text(spans).strip()
        case Display(lines):
            return "\\begin{align*}\n  " + " \\\\\n  ".join(lines) + "\n\\end{align*}"
        case Table(head, rows):
            top, *others = (" & ".join(map(_text, row)) + r" \\" for row in (head, *rows))
            inside = "\n  ".join([r"\toprule", top, r"\midrule", *others, r"\bottomrule"])
            tabular = f"\\begin{{tabular}}{{{'l' * len(head)}}}\n  {inside}\n\\end{{tabular}}"
            return f"\\begin{{center}}\n{tabular}\n\\end{{center}}"
        case Group("item", blocks):
            return rf"\item {_body(blocks)}"
    body = _body(block.blocks).removeprefix(r"\smallskip\noindent")
    body = (
        re.sub(r"\n\\end\{(align\*|itemize)\}\Z", lambda end: rf" \qedhere{end[0]}", body)
        if block.kind == "proof"
        else body
    )
    return f"\n\\begin{{{block.kind}}}\n{body}\n\\end{{{block.kind}}}"


def _text(spans: Spans) -> str:
    return "".join(
        f"${span.tex.strip()}$"
        if isinstance(span, Math)
        else rf"\textbf{{{escaped(span.text)}}}"
        if isinstance(span, Bold)
        else escaped(span)
        for span in spans
    )
