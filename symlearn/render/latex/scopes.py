"""The line that says what a verdict covers, with its formulas as mathematics."""

from symlearn.language.syntax import Node, name
from symlearn.records.scopes import OwnAssumption, PayoffRange, ScopeLine, ScopePart, SetParameter
from symlearn.render.latex.blocks import Math
from symlearn.render.latex.prose import prose
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Insert, Sheet, separated


def scope(sheet: Sheet, line: str) -> list[Insert]:
    parts = line.parts if isinstance(line, ScopeLine) else [line]  # a user can make a record with any text
    return separated((_part(sheet, part) for part in parts), ", ")


def _part(sheet: Sheet, part: ScopePart) -> Insert:
    match part:
        case PayoffRange(phrase, low, high):
            return f"{phrase} ", Math(f"[{sheet.math(low).tex}, {sheet.math(high).tex}]")
        case SetParameter(word, value):
            return equal(name(word), value)
        case OwnAssumption(formula, whose):
            return sheet.spans("{} in the {} rule", formula, whose)
        case Node():
            return part
        case str():
            return prose(sheet, part)
