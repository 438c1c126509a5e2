"""The parts of a page. A string is plain text, which whoever writes the page must escape."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Math:
    tex: str


@dataclass(frozen=True)
class Bold:
    text: str


@dataclass(frozen=True)
class Italic:
    spans: tuple["Span", ...]


Span = str | Math | Bold | Italic
Spans = tuple[Span, ...]
GroupKind = Literal["proposition", "proof"]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    spans: Spans
    continues: bool = False  # the sentence or paragraph that a display interrupted


@dataclass(frozen=True)
class Display:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    head: tuple[Spans, ...]
    rows: tuple[tuple[Spans, ...], ...]


@dataclass(frozen=True)
class Group:
    kind: GroupKind
    blocks: tuple["Block", ...]


Block = Heading | Paragraph | Display | Table | Group
