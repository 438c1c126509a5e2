"""A page that is being written: its blocks so far, its symbols and its abbreviations."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from symlearn.language.parser import parse
from symlearn.language.syntax import Node
from symlearn.render.latex import line_breaking
from symlearn.render.latex.abbreviations import DOTS, MOST_TERMS, Abbreviations, shortened
from symlearn.render.latex.blocks import Block, Display, Group, GroupKind, Heading, Math, Paragraph, Span, Spans
from symlearn.render.latex.conditionals import alternatives
from symlearn.render.latex.displays import Equation, aligned
from symlearn.render.latex.formulas import BOLD_ONE, POSITIVE_PART, Printer
from symlearn.render.latex.line_breaking import BEFORE_OPERATOR, Piece, Row
from symlearn.render.latex.symbols import Symbols, ours
from symlearn.render.wording import INDICATOR
from symlearn.rules.rule import Rule

Insert = Span | Spans | Node

_BESIDE_A_FRACTION = 10  # ems
_WIDEST_UNBROKEN = 14  # ems of a formula in running text


class Layout(NamedTuple):
    full: bool = False  # routine cases and proofs are written out too
    line: float = line_breaking.WIDTH  # in ems


PLAIN = Layout()


def our(text: str) -> Node:
    """A formula in our own notation, whose names are kept apart from the rule's; see `symbols`."""
    return ours(parse(text))


_MEANINGS = {
    BOLD_ONE: ("({} is 1 if $c$ holds, and otherwise 0.)", Node("call", (our("c"),), INDICATOR)),
    POSITIVE_PART: ("({} is the larger of $t$ and 0.)", our("max(t, 0)")),
}


def separated(parts: Iterable[Insert], gap: str) -> list[Insert]:
    """The parts with `gap` between each two."""
    found: list[Insert] = []
    for part in parts:
        if found:
            found.append(gap)
        found.append(part)
    return found


def series(parts: Iterable[Insert], last: str = " and ") -> list[Insert]:
    """Lists the parts as a sentence does: a, b and c."""
    found = separated(parts, ", ")
    if len(found) > 1:
        found[-2] = last
    return found


def _names_of(rule: Rule) -> list[str]:
    return [rule.shares, *rule.parameters, *rule.state, *rule.definitions]


def _breakable(piece: Piece) -> Piece:
    """Lets a line end before the piece. TeX itself allows that at an operator, but not at a comma or in a product."""
    is_operator = piece.lead == BEFORE_OPERATOR
    if piece.cost is None or is_operator:
        return piece
    return replace(piece, tex=rf"\allowbreak {piece.tex}")


def _widest_run(row: Row) -> float:
    """Of the stretches between two operators, at which TeX itself may break a line."""
    runs = itertools.groupby(row, lambda piece: piece.lead == BEFORE_OPERATOR and piece.cost is not None)
    return max((line_breaking.width(run) for _, run in runs), default=0)


class Sheet:
    """The writers share one. `say` starts a paragraph, `go_on` adds to it, and `display` sets equations."""

    def __init__(self, rules: Sequence[Rule] = (), names: Iterable[str] = (), layout: Layout = PLAIN) -> None:
        """The rules' names, and any other `names` of the user's, get their symbols before ours do."""
        own = [*names, *(word for rule in rules for word in _names_of(rule))]
        self.rules = rules
        self.full = layout.full
        self.blocks: list[Block] = []
        self.printer = Printer(Symbols(own), line=layout.line, widest=layout.line - _BESIDE_A_FRACTION)
        self.flat = replace(self.printer, flat=True)
        self.abbreviations = Abbreviations(own)
        self.explained: set[Spans] = set()  # the sentences that `explain` has added
        self._unremarked: list[Node] = []  # what has been displayed since a sentence last ended in a display
        self._marks: list[str] = []  # those of `_MEANINGS` in the sentence that is being written

    @property
    def is_comparison(self) -> bool:
        return len(self.rules) > 1

    def math(self, node: Node) -> Math:
        """The formula as it is printed in running text."""
        row = self.flat(shortened(node))
        if _widest_run(row) > _WIDEST_UNBROKEN:
            row = [_breakable(piece) for piece in row]
        return Math(line_breaking.tex(row))

    def spans(self, template: str, *inserts: Insert | list[Insert]) -> Spans:
        """Fills in a template. Each $…$ is a formula in our notation, and each {} takes the next insert.

        An insert is never read as a template, so a user's text must come as one.
        """
        remaining = iter(inserts)
        found: list[Span] = []
        for part in re.split(r"(\{\}|\$[^$]*\$)", template):
            if part == "{}":
                found += self._inserted(next(remaining))
            elif part.startswith("$"):
                found.append(self.math(our(part[1:-1])))
            else:
                found.append(part)
        return tuple(span for span in found if span)

    def _inserted(self, insert: Insert | list[Insert]) -> Spans:
        if isinstance(insert, list):
            return tuple(span for item in insert for span in self._inserted(item))
        if isinstance(insert, Node):
            return (self.math(insert),)
        return insert if isinstance(insert, tuple) else (insert,)

    def say(self, template: str, *inserts: Insert | list[Insert]) -> None:
        """Starts a paragraph."""
        spans = self.spans(template, *inserts)
        self.blocks.append(Paragraph(spans))
        self._after_text(spans)

    def go_on(self, template: str, *inserts: Insert | list[Insert]) -> None:
        """Adds to the paragraph, or takes it up again after a display or a table."""
        spans = self.spans(template, *inserts)
        last = self.blocks[-1] if self.blocks else None
        if isinstance(last, Paragraph):
            self.blocks[-1] = replace(last, spans=(*last.spans, " ", *spans))
        else:
            self.blocks.append(Paragraph(spans, continues=True))
        self._after_text(spans)

    def _after_text(self, spans: Spans) -> None:
        self._note_marks(span.tex for span in spans if isinstance(span, Math))
        if spans and isinstance(spans[-1], str) and spans[-1].endswith("."):
            self._explain_marks()

    def _note_marks(self, sources: Iterable[str]) -> None:
        self._marks += [mark for source in sources for mark in _MEANINGS if mark in source]

    def _explain_marks(self) -> None:
        """Defines each mark at the end of the first sentence that has it."""
        marks, self._marks = self._marks, []
        for mark in marks:
            self.explain(*_MEANINGS[mark])

    def heading(self, text: str, level: int = 2) -> None:
        self.blocks.append(Heading(text, level))

    def display(self, equations: Sequence[Equation], stop: str = ".", repeats: bool = True) -> None:
        """The equations, and then what the abbreviations that are new in them stand for.

        `stop` is the closing punctuation. With `repeats`, a long sum that recurs is abbreviated.
        """
        rights = self.abbreviations.put_in([shortened(equation.right) for equation in equations], repeats)
        new = self.abbreviations.take_new()
        equations = [equation._replace(right=right) for equation, right in zip(equations, rights, strict=True)]
        self._set_out(equations, "," if new else stop)
        if new:
            self.go_on("where")
            self._set_out(new, stop)
        self._unremarked += [equation.right for equation in (*equations, *new)]
        if stop == ".":  # a remark cannot stand in the middle of a sentence
            self._explain_layout(self._unremarked)
            self._unremarked = []

    def _set_out(self, equations: Sequence[Equation], stop: str) -> None:
        lines = tuple(aligned(equations, self.printer, stop))
        self.blocks.append(Display(lines))
        self._note_marks(lines)

    def _explain_layout(self, shown: Sequence[Node]) -> None:
        if any(DOTS in right.walk() for right in shown):
            self.explain(f"(A sum of more than {MOST_TERMS} terms is cut short.)")
        self._explain_marks()
        if any(len(alternatives(right)) > 2 for right in shown):
            self.explain("(In a list of cases, the first that applies is meant.)")

    def explain(self, template: str, *inserts: Insert | list[Insert]) -> bool:
        """Adds a sentence to the paragraph, unless the page has had it before. Says whether it is new."""
        spans = self.spans(template, *inserts)
        if spans in self.explained:
            return False
        self.explained.add(spans)
        self.go_on("{}", spans)
        return True

    @contextmanager
    def group(self, kind: GroupKind) -> Iterator[None]:
        """Gathers what is written inside the `with` into one proposition or proof."""
        outside, self.blocks = self.blocks, []
        yield
        self.blocks = [*outside, Group(kind, tuple(self.blocks))]
