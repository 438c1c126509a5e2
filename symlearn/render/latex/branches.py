"""Why a step holds: its value in each case, and the sign of each factor."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.records.results import Branch, Sign, Step
from symlearn.render.latex.blocks import Spans
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import SPACED, Row, height, listed, width, words
from symlearn.render.latex.prose import capital
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Insert, Sheet, our, series
from symlearn.render.latex.tables import fits, table

_METHODS = {"algebra and Z3": "algebra and the solver Z3"}
_SOURCES = {"the solver": "Z3"}
_MOST_ITEMS, _NARROW = 4, 16.0


def write_argument(sheet: Sheet, step: Step) -> None:
    branches, method = _distinct(sheet, step), _METHODS.get(step.method, step.method)
    checked = f"by {method}" + f", in each of {step.count} cases" * (step.count > 1)
    side = "the left side" + " less the right" * bool(step.claim and step.claim.args[1:] != (build.ZERO,))
    if not branches:
        sheet.go_on(f"This was checked {checked}.")
    elif cases := _squares(branches):
        for conditions, pairs in cases.items():
            sheet.go_on(f"By {method}" + ", if {}" * bool(conditions) + ",", series(conditions))
            _sum_of_squares(sheet, our("g_pooled" if "pooled" in step.title else "g"), pairs)
    elif all(branch.value == build.ZERO and not branch.name for branch in branches):
        sheet.go_on(f"The two sides are equal, {checked}.")
    elif len(branches) == 1 and not branches[0].conditions:
        sheet.go_on(f"By {method}, {{}} is", branches[0].name or side)
        _value(sheet, branches[0])
    else:
        sheet.go_on(f"By {method}" + f", {side} is as follows" * bool(step.claim) + ":")
        (_many if len(branches) > _MOST_ITEMS else _items)(sheet, branches)
    if len({branch.size is None for branch in branches}) > 1 and any(b.value != build.ZERO for b in branches):
        sheet.explain("(A case that names $n$ takes the place of the general one.)")


def _distinct(sheet: Sheet, step: Step) -> list[Branch]:
    """With n among the conditions where it makes a difference, and without those that the claim has stated."""
    if step.claim and step.claim.op != "compare":  # a branch records one comparison, which is then not the whole claim
        return []
    is_fixed = any(rule.actions for rule in sheet.rules) or step.sizes.startswith("n =")
    links = (step.given.args if step.given.op == "and" else (step.given,)) if step.given else ()
    given = {*links, *(link.with_args(link.args[::-1]) for link in links if link.value in ("==", "!="))}
    found = []
    for branch in step.branches:
        is_general = not branch.name.startswith(("pivot", "form")) and replace(branch, size=None) in step.branches
        size = None if is_fixed or is_general else branch.size
        sized = [equal(name("n"), number(size))] if size else []
        found.append(replace(branch, size=size, conditions=(*sized, *(c for c in branch.conditions if c not in given))))
    return sorted(dict.fromkeys(found), key=lambda branch: branch.size is not None)


def _squares(branches: Sequence[Branch]) -> dict[tuple[Node, ...], list[Branch]]:
    """By case, if the branches are the pivots and forms of an elimination, in turn."""
    cases: dict[tuple[Node, ...], list[Branch]] = {}
    for branch in branches:
        cases.setdefault(branch.conditions, []).append(branch)
    for parts in cases.values():
        if [b.name for b in parts] != [f"{w} {k + 1}" for k in range(len(parts) // 2) for w in ("pivot", "form")]:
            return {}
    return cases


def _sum_of_squares(sheet: Sheet, gain: Node, parts: Sequence[Branch]) -> None:
    pivots = {our(f"c_{k}"): pivot for k, pivot in enumerate(parts[::2], 1)}
    squares = [
        Node("mul", (c, Node("pow", (form.value, number(2))))) for c, form in zip(pivots, parts[1::2], strict=True)
    ]
    sheet.display([Equation(gain, Node("add", tuple(squares)))])
    for c, pivot in pivots.items():
        sheet.go_on("The pivot {} is", c)
        _value(sheet, pivot)


def _signed(quantity: Node, relation: str) -> Node:
    return equal(quantity, build.ZERO, relation) if relation and quantity != build.ZERO else quantity


def _factors(branch: Branch) -> tuple[Sign, ...]:
    """In the order in which they are printed, unless the value is a multiple of its one factor."""
    _, above, below = build.factors(branch.value)
    if [sign.quantity for sign in branch.factors] == above and len(above) == 1 and not below:
        return ()
    order = [*branch.value.walk(), *(sign.quantity for sign in branch.factors)]
    return tuple(sorted(branch.factors, key=lambda sign: order.index(sign.quantity)))


def _by_source(sheet: Sheet, signs: Iterable[tuple[Node, str]]) -> list[Insert]:
    sources: dict[str, list[Insert]] = {}
    for sign, by in signs:
        sources.setdefault(_SOURCES.get(by, by), []).append(sign)
    parts: list[Spans] = [sheet.spans(f"{{}} by {by}", series(found)) for by, found in sources.items()]
    return series(parts, ", and ")


def _items(sheet: Sheet, branches: Sequence[Branch]) -> None:
    """Cases that come to the same share an item."""
    cases: dict[Branch, list[Spans]] = {}
    for branch in branches:
        key = replace(branch, conditions=(), size=None) if branch.conditions else replace(branch, size=0)
        cases.setdefault(key, []).extend([sheet.spans("{}", series(branch.conditions))] * bool(branch.conditions))
    for branch, conditions in cases.items():
        with sheet.group("item"):
            if conditions:
                alternatives = [part for each in conditions for part in (", or if ", each)][1:]
                sheet.say("If {}, {} is", list[Insert](alternatives), branch.name or "it")
            else:
                sheet.say("{} is", capital(branch.name or "in general it"))
            _value(sheet, branch)


def _value(sheet: Sheet, branch: Branch) -> None:
    factors = _factors(branch)
    claims = [_signed(branch.value, branch.relation), *(_signed(sign.quantity, sign.relation) for sign in factors)]
    signed, *reasons = sheet.abbreviations.put_in(claims)
    row, stop = sheet.printer(signed), "," if factors else "."
    if width(row) > _NARROW or height(row) > 1 or sheet.abbreviations.unexplained:
        sheet.display([Equation(None, signed, "")], stop, repeats=False)
    else:
        sheet.go_on("{}" + stop, signed)
    if factors:
        sheet.go_on("with {}.", _by_source(sheet, zip(reasons, (sign.by for sign in factors), strict=True)))


def _common(branches: Sequence[Branch]) -> list[Sign]:
    """The signs that recur, and are the same wherever their quantity is a factor."""

    def agrees(sign: Sign, branch: Branch) -> bool:
        _, above, below = build.factors(branch.value)
        bases = [part.args[0] if part.op == "pow" else part for part in (*above, *below)]
        return sign.quantity not in bases or any(replace(own, by=sign.by) == sign for own in branch.factors)

    signs = {sign.quantity: sign for branch in branches for sign in _factors(branch)}
    counts = Counter(sign.quantity for branch in branches for sign in branch.factors)
    return [s for s in signs.values() if counts[s.quantity] > 1 and all(agrees(s, branch) for branch in branches)]


def _row(sheet: Sheet, branch: Branch) -> list[Row]:
    case = listed([*map(sheet.flat, branch.conditions), *[[words(branch.name)]] * bool(branch.name)], SPACED)
    signs = listed((sheet.flat(_signed(sign.quantity, sign.relation)) for sign in _factors(branch)), SPACED)
    value = sheet.flat(_signed(branch.value, branch.relation))
    return [case or [words("in general")], value + ([words(" with "), *signs] if signs else [])]


def _many(sheet: Sheet, branches: Sequence[Branch]) -> None:
    """A table if one fits, and the signs that all cases share just once."""
    common = _common(branches)
    known = {sign.quantity for sign in common}
    branches = [replace(b, factors=tuple(sign for sign in b.factors if sign.quantity not in known)) for b in branches]
    if fits(rows := [_row(sheet, branch) for branch in branches]):
        table(sheet, ["case", "value"], rows)
    else:
        _items(sheet, branches)
    if common:
        signs = ((_signed(sign.quantity, sign.relation), sign.by) for sign in common)
        sheet.go_on("In each case where it is a factor, {}.", _by_source(sheet, signs))
