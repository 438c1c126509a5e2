"""Writes the gain of a few actions as a sum of squares, Σ pivot × form², and then the sign of each pivot."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from symlearn.language.syntax import Node, name, number
from symlearn.records.steps import OURS, Deduction, Role
from symlearn.render.latex.deductions import Deductions
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.sheet import our, series


def write_squares(deductions: Deductions, parts: Sequence[Deduction]) -> None:
    for conditions, group in itertools.groupby(parts, lambda each: each.conditions):
        if conditions:
            deductions.sheet.go_on("Let {}.", series(map(deductions.show, conditions)))
        _in_one_case(deductions, [replace(each, conditions=()) for each in group])


def _in_one_case(deductions: Deductions, parts: Sequence[Deduction]) -> None:
    sheet, show = deductions.sheet, deductions.show
    weights = [each for each in parts if not each.part]
    pivots = [each for each in parts if each.part and each.part.role is Role.PIVOT]
    forms = [each for each in parts if each.part and each.part.role is Role.FORM]

    sheet.go_on("With $S(j, i) == W(j, i) + W(i, j)$, the formula for the flows gives")
    sheet.display([Equation(show(each.sides[0]), show(each.sides[-1])) for each in weights], repeats=False)

    symbols = [name(f"{OURS}c_{place}") for place in range(1, len(pivots) + 1)]
    squares = [Node("pow", (each.sides[-1], number(2))) for each in forms]
    total = Node("add", tuple(Node("mul", pair) for pair in zip(symbols, squares, strict=True)))
    is_pooled = any(each.part and each.part.pooled for each in pivots)
    sheet.go_on("Completing one square after another,")
    sheet.display([Equation(our("g_pooled" if is_pooled else "g"), show(total))], repeats=False)

    named = zip(symbols, pivots, strict=True)
    deductions.write([replace(pivot, sides=(symbol, *pivot.sides[1:])) for symbol, pivot in named])
