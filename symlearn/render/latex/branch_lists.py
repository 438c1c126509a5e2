"""Several branches of one step: as a list if they are few, and otherwise as a table if one fits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.syntax import Node
from symlearn.records.steps import Branch, Sign
from symlearn.render.latex.blocks import Spans
from symlearn.render.latex.line_breaking import SPACED, Row, listed, words
from symlearn.render.latex.prose import capital
from symlearn.render.latex.sheet import Sheet, separated, series
from symlearn.render.latex.signs import by_ground, factor_signs, signed, write_value
from symlearn.render.latex.tables import fits, table

_MOST_ITEMS = 4  # more cases than this go into a table, if one fits


def write_branches(sheet: Sheet, branches: Sequence[Branch]) -> None:
    """Writes every case. Where there are many, the signs that they share are stated just once, at the end."""
    if len(branches) <= _MOST_ITEMS:
        _write_list(sheet, branches)
        return
    common = _common_signs(branches)
    stated_once = {sign.quantity for sign in common}
    branches = [_without_factors(branch, stated_once) for branch in branches]
    rows = [_row(sheet, branch) for branch in branches]
    if fits(rows):
        table(sheet, ["case", "value"], rows)
    else:
        _write_list(sheet, branches)
    if common:
        inequalities = ((signed(sign.quantity, sign.relation), sign.by) for sign in common)
        sheet.go_on("In each case where it is a factor, {}.", by_ground(sheet, inequalities))


class _Item(NamedTuple):
    """Cases that come to the same share an item of the list. The general case has no conditions, and shares none."""

    outcome: Branch  # with its conditions taken off
    is_general: bool


def _write_list(sheet: Sheet, branches: Sequence[Branch]) -> None:
    cases: dict[_Item, list[Spans]] = {}
    for branch in branches:
        item = _Item(replace(branch, conditions=(), size=None), is_general=not branch.conditions)
        cases.setdefault(item, []).append(sheet.spans("{}", series(branch.conditions)))
    for item, conditions in cases.items():
        name = str(item.outcome.name)
        with sheet.group("item"):
            if item.is_general:
                sheet.say("{} is", capital(name or "in general it"))
            else:
                sheet.say("If {}, {} is", separated(conditions, ", or if "), name or "it")
            write_value(sheet, item.outcome)


def _common_signs(branches: Sequence[Branch]) -> list[Sign]:
    """The signs that recur, and are the same wherever their quantity is a factor."""
    signs = {sign.quantity: sign for branch in branches for sign in factor_signs(branch)}
    counts = Counter(sign.quantity for branch in branches for sign in branch.factors)
    recurring = [sign for sign in signs.values() if counts[sign.quantity] > 1]
    return [sign for sign in recurring if all(_agrees(branch, sign) for branch in branches)]


def _agrees(branch: Branch, sign: Sign) -> bool:
    """Whether the branch gives the quantity this same sign, on whatever ground, or does not have it as a factor."""
    _, above, below = build.factors(branch.value)
    bases = [part.args[0] if part.op == "pow" else part for part in (*above, *below)]
    if sign.quantity not in bases:
        return True
    return any(own.quantity == sign.quantity and own.relation == sign.relation for own in branch.factors)


def _without_factors(branch: Branch, quantities: set[Node]) -> Branch:
    return replace(branch, factors=tuple(sign for sign in branch.factors if sign.quantity not in quantities))


def _row(sheet: Sheet, branch: Branch) -> list[Row]:
    """A branch's two cells in a table: its case, and its value with the signs of the factors."""
    case = [sheet.flat(condition) for condition in branch.conditions]
    if branch.name:
        case.append([words(str(branch.name))])
    value = sheet.flat(signed(branch.value, branch.relation))
    if signs := [sheet.flat(signed(sign.quantity, sign.relation)) for sign in factor_signs(branch)]:
        value = [*value, words(" with "), *listed(signs, SPACED)]
    return [listed(case, SPACED) or [words("in general")], value]
