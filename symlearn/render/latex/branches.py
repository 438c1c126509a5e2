"""Why a step holds: its value in each case, and the sign of each factor."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.syntax import Node, name, number
from symlearn.records.steps import Branch, Sign, Step
from symlearn.render.latex.blocks import Spans
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import SPACED, Row, height, listed, width, words
from symlearn.render.latex.prose import capital
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Insert, Sheet, our, separated, series
from symlearn.render.latex.tables import fits, table

_METHODS = {"algebra and Z3": "algebra and the solver Z3"}
_SOURCES = {"the solver": "Z3"}
_MOST_ITEMS = 4  # more cases than this go into a table, if one fits
_WIDEST_INLINE = 16.0  # ems


class _Square(NamedTuple):
    """One term of an elimination, pivot × form². `checks/networks/pivots.py` names them "pivot k" and "form k"."""

    pivot: Branch
    form: Branch


def write_argument(sheet: Sheet, step: Step) -> None:
    """Says why the step holds, in the shortest way that its branches allow."""
    branches = _distinct(sheet, step)
    method = _METHODS.get(step.method, step.method)
    checked = f"by {method}, in each of {step.count} cases" if step.count > 1 else f"by {method}"
    all_zero = all(branch.value == build.ZERO for branch in branches)
    if not branches:
        sheet.go_on(f"This was checked {checked}.")
    elif eliminations := _eliminations(branches):
        gain = our("g_pooled" if "pooled" in step.title else "g")
        for conditions, squares in eliminations.items():
            sheet.go_on(f"By {method}, if {{}}," if conditions else f"By {method},", series(conditions))
            _sum_of_squares(sheet, gain, squares)
    elif all_zero and not any(branch.name for branch in branches):
        sheet.go_on(f"The two sides are equal, {checked}.")
    elif len(branches) == 1 and not branches[0].conditions:
        sheet.go_on(f"By {method}, {{}} is", branches[0].name or _side(step))
        _value(sheet, branches[0])
    else:
        sheet.go_on(f"By {method}, {_side(step)} is as follows:" if step.claim else f"By {method}:")
        if len(branches) > _MOST_ITEMS:
            _many(sheet, branches)
        else:
            _items(sheet, branches)
    sizes = {branch.size for branch in branches}
    has_exceptions_to_every_n = None in sizes and len(sizes) > 1
    if has_exceptions_to_every_n and not all_zero:
        sheet.explain("(A case that names $n$ takes the place of the general one.)")


def _side(step: Step) -> str:
    """What a branch's value is the value of."""
    if step.claim and step.claim.args[1:] != (build.ZERO,):
        return "the left side less the right"
    return "the left side"


def _distinct(sheet: Sheet, step: Step) -> list[Branch]:
    """The branches to show. Their conditions gain n where it makes a difference, and lose what the claim has stated."""
    if step.claim and step.claim.op != "compare":  # a branch records one comparison, which is then not the whole claim
        return []
    is_fixed = any(rule.actions for rule in sheet.rules) or step.sizes.startswith("n =")
    stated = _stated_conditions(step)
    found = []
    for branch in step.branches:
        # An elimination is shown whole, even where one of its parts is the same as for every n.
        in_elimination = branch.name.startswith(("pivot", "form"))
        is_general = not in_elimination and replace(branch, size=None) in step.branches
        size = None if is_fixed or is_general else branch.size
        conditions = [condition for condition in branch.conditions if condition not in stated]
        if size:
            conditions.insert(0, equal(name("n"), number(size)))
        found.append(replace(branch, size=size, conditions=tuple(conditions)))
    return sorted(dict.fromkeys(found), key=lambda branch: branch.size is not None)  # those for every n come first


def _stated_conditions(step: Step) -> set[Node]:
    """What the step is given, with each = and ≠ written both ways round."""
    if not step.given:
        return set()
    links = step.given.args if step.given.op == "and" else (step.given,)
    mirrored = [link.with_args(link.args[::-1]) for link in links if link.value in ("==", "!=")]
    return {*links, *mirrored}


def _eliminations(branches: Sequence[Branch]) -> dict[tuple[Node, ...], list[_Square]]:
    """The squares under each set of conditions. It is empty unless every case is an elimination."""
    cases: dict[tuple[Node, ...], list[Branch]] = {}
    for branch in branches:
        cases.setdefault(branch.conditions, []).append(branch)
    found = {conditions: _squares(parts) for conditions, parts in cases.items()}
    return found if all(found.values()) else {}


def _squares(parts: Sequence[Branch]) -> list[_Square]:
    """The parts in pairs, if they are pivot 1, form 1, pivot 2, and so on. Otherwise there are none."""
    if len(parts) % 2:
        return []
    squares = [_Square(pivot, form) for pivot, form in zip(parts[::2], parts[1::2], strict=True)]
    for k, square in enumerate(squares, 1):
        if square.pivot.name != f"pivot {k}" or square.form.name != f"form {k}":
            return []
    return squares


def _sum_of_squares(sheet: Sheet, gain: Node, squares: Sequence[_Square]) -> None:
    """Writes the gain as Σ pivot × form², and then the sign of each pivot."""
    by_symbol = {our(f"c_{k}"): square for k, square in enumerate(squares, 1)}
    terms = []
    for symbol, square in by_symbol.items():
        form_squared = Node("pow", (square.form.value, number(2)))
        terms.append(Node("mul", (symbol, form_squared)))
    sheet.display([Equation(gain, Node("add", tuple(terms)))])
    for symbol, square in by_symbol.items():
        sheet.go_on("The pivot {} is", symbol)
        _value(sheet, square.pivot)


def _signed(quantity: Node, relation: str) -> Node:
    """The formula "quantity > 0" or the like; or the quantity alone, if it has no known sign or is 0."""
    return equal(quantity, build.ZERO, relation) if relation and quantity != build.ZERO else quantity


def _factors(branch: Branch) -> tuple[Sign, ...]:
    """The signs of the factors, in the order of printing. None is needed if the value is a multiple of one factor."""
    _, above, below = build.factors(branch.value)
    if [sign.quantity for sign in branch.factors] == above and len(above) == 1 and not below:
        return ()
    order = [*branch.value.walk(), *(sign.quantity for sign in branch.factors)]
    return tuple(sorted(branch.factors, key=lambda sign: order.index(sign.quantity)))


def _by_source(sheet: Sheet, signs: Iterable[tuple[Node, str]]) -> list[Insert]:
    """Lists the signs by what gave them: "a > 0 and b > 0 by algebra, and c < 0 by Z3"."""
    sources: dict[str, list[Insert]] = {}
    for sign, by in signs:
        sources.setdefault(_SOURCES.get(by, by), []).append(sign)
    parts: list[Spans] = [sheet.spans(f"{{}} by {by}", series(found)) for by, found in sources.items()]
    return series(parts, ", and ")


def _items(sheet: Sheet, branches: Sequence[Branch]) -> None:
    """Writes a list of the cases. Those that come to the same share an item."""
    cases: dict[Branch, list[Spans]] = {}
    for branch in branches:
        if branch.conditions:
            outcome = replace(branch, conditions=(), size=None)
            cases.setdefault(outcome, []).append(sheet.spans("{}", series(branch.conditions)))
        else:
            # No real size is 0, so the general case keeps an item of its own.
            cases.setdefault(replace(branch, size=0), [])
    for outcome, conditions in cases.items():
        with sheet.group("item"):
            if conditions:
                sheet.say("If {}, {} is", separated(conditions, ", or if "), outcome.name or "it")
            else:
                sheet.say("{} is", capital(outcome.name or "in general it"))
            _value(sheet, outcome)


def _value(sheet: Sheet, branch: Branch) -> None:
    """Ends a sentence with the branch's value and its sign, and the signs of the factors that give it."""
    factors = _factors(branch)
    claims = [_signed(branch.value, branch.relation), *(_signed(sign.quantity, sign.relation) for sign in factors)]
    signed, *reasons = sheet.abbreviations.put_in(claims)
    row = sheet.printer(signed)
    stop = "," if factors else "."
    if width(row) > _WIDEST_INLINE or height(row) > 1 or sheet.abbreviations.unexplained:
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
    recurring = [sign for sign in signs.values() if counts[sign.quantity] > 1]
    return [sign for sign in recurring if all(agrees(sign, branch) for branch in branches)]


def _row(sheet: Sheet, branch: Branch) -> list[Row]:
    """A branch's two cells in a table: its case, and its value with the signs of the factors."""
    case = [sheet.flat(condition) for condition in branch.conditions]
    if branch.name:
        case.append([words(branch.name)])
    value = sheet.flat(_signed(branch.value, branch.relation))
    if signs := [sheet.flat(_signed(sign.quantity, sign.relation)) for sign in _factors(branch)]:
        value = [*value, words(" with "), *listed(signs, SPACED)]
    return [listed(case, SPACED) or [words("in general")], value]


def _many(sheet: Sheet, branches: Sequence[Branch]) -> None:
    """Writes the cases as a table if one fits, and the signs that they all share just once."""
    common = _common(branches)
    known = {sign.quantity for sign in common}
    branches = [_without_factors(branch, known) for branch in branches]
    rows = [_row(sheet, branch) for branch in branches]
    if fits(rows):
        table(sheet, ["case", "value"], rows)
    else:
        _items(sheet, branches)
    if common:
        signs = ((_signed(sign.quantity, sign.relation), sign.by) for sign in common)
        sheet.go_on("In each case where it is a factor, {}.", _by_source(sheet, signs))


def _without_factors(branch: Branch, quantities: set[Node]) -> Branch:
    return replace(branch, factors=tuple(sign for sign in branch.factors if sign.quantity not in quantities))
