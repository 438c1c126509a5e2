"""A page that is being written: its blocks so far, its symbols and its abbreviations."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from symlearn.language.parser import parse
from symlearn.language.syntax import Node
from symlearn.render.latex import line_breaking
from symlearn.render.latex.abbreviations import DOTS, MOST_TERMS, Abbreviations, shortened
from symlearn.render.latex.blocks import Block, Display, Group, Heading, Math, Paragraph, Span, Spans
from symlearn.render.latex.displays import Equation, aligned
from symlearn.render.latex.formulas import Printer, alternatives
from symlearn.render.latex.symbols import Symbols, ours
from symlearn.rules.rule import Rule

Insert = Span | Spans | Node


def our(text: str) -> Node:
    """A formula in our own notation."""
    return ours(parse(text))


def series(parts: Iterable[Insert], last: str = " and ") -> list[Insert]:
    """a, b and c."""
    parts = list(parts)
    gaps = ["", *[", "] * (len(parts) - 2), last]
    return [piece for gap, part in zip(gaps, parts, strict=False) for piece in (gap, part)]


def names_of(rule: Rule) -> list[str]:
    return [rule.shares, *rule.parameters, *rule.state, *rule.definitions]


class Sheet:
    def __init__(self, rules: Sequence[Rule] = (), names: Iterable[str] = ()) -> None:
        own = [*names, *(word for rule in rules for word in names_of(rule))]
        self.rules, self.blocks = rules, list[Block]()
        self.printer = Printer(Symbols(own))
        self.flat = replace(self.printer, flat=True)
        self.abbreviations = Abbreviations(own)
        self.explained: set[str] = set()

    def math(self, node: Node) -> Math:
        """For running text. TeX itself ends a line at an operator, but not at a comma or inside a product."""
        row = self.flat(shortened(node))
        gap = r"\allowbreak " * (line_breaking.width(row) > 14)
        return Math(
            line_breaking.tex(replace(p, tex=gap * (p.cost is not None and p.lead != "{}") + p.tex) for p in row)
        )

    def spans(self, template: str, *inserts: Insert | list[Insert]) -> Spans:
        """The template's $…$ are formulas in our notation, and each {} takes an insert, which is never read as one."""
        left, found = iter(inserts), list[Span]()
        for part in re.split(r"(\{\}|\$[^$]*\$)", template):
            given = next(left) if part == "{}" else our(part[1:-1]) if part.startswith("$") else part
            for item in given if isinstance(given, list) else [given]:
                found += item if isinstance(item, tuple) else [self.math(item) if isinstance(item, Node) else item]
        return tuple(span for span in found if span)

    def say(self, template: str, *inserts: Insert | list[Insert]) -> None:
        self.blocks.append(Paragraph(self.spans(template, *inserts)))

    def go_on(self, template: str, *inserts: Insert | list[Insert]) -> None:
        """Adds to the paragraph."""
        spans, last = self.spans(template, *inserts), self.blocks[-1] if self.blocks else None
        if isinstance(last, Paragraph):
            self.blocks[-1] = replace(last, spans=(*last.spans, " ", *spans))
        else:
            self.blocks.append(Paragraph(spans, continues=True))

    def heading(self, text: str, level: int = 2) -> None:
        self.blocks.append(Heading(text, level))

    def display(self, equations: Sequence[Equation], stop: str = ".", repeats: bool = True) -> None:
        """The equations, and then what the abbreviations that are new in them stand for."""
        rights = self.abbreviations.put_in([shortened(equation.right) for equation in equations], repeats)
        new, self.abbreviations.unexplained = self.abbreviations.unexplained, []
        equations = [equation._replace(right=right) for equation, right in zip(equations, rights, strict=True)]
        self.blocks.append(Display(tuple(aligned(equations, self.printer, "," if new else stop))))
        if new:
            self.go_on("where")
            self.blocks.append(Display(tuple(aligned(new, self.printer, stop))))
        shown = [equation.right for equation in (*equations, *new) if stop == "."]
        if any(DOTS in right.walk() for right in shown):
            self.explain(f"(A sum of more than {MOST_TERMS} terms is cut short.)")
        if any(alternatives(right)[2:] for right in shown):
            self.explain("(In a list of cases, the first that applies is meant.)")

    def explain(self, template: str) -> None:
        """Says it once."""
        if template not in self.explained:
            self.explained.add(template)
            self.go_on(template)

    @contextmanager
    def group(self, kind: str) -> Iterator[None]:
        outside, self.blocks = self.blocks, []
        yield
        self.blocks = [*outside, Group(kind, tuple(self.blocks))]
