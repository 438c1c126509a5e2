"""A branch's value with its sign, and those of its factors: σᵢ (1 − x) ≥ 0, with σᵢ > 0 and 1 − x ≥ 0 by algebra."""

from collections.abc import Iterable

from symlearn.language import build
from symlearn.language.syntax import Node
from symlearn.records.steps import Branch, Ground, Sign
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.line_breaking import height, width
from symlearn.render.latex.rules import equal
from symlearn.render.latex.sheet import Insert, Sheet, series

_WIDEST_INLINE = 16.0  # ems


def signed(quantity: Node, relation: str) -> Node:
    """The formula "quantity > 0" or the like; or the quantity alone, if it has no known sign or is 0."""
    return equal(quantity, build.ZERO, relation) if relation and quantity != build.ZERO else quantity


def factor_signs(branch: Branch) -> tuple[Sign, ...]:
    """The signs of the factors, in the order of printing. None is needed if the value is a multiple of one factor."""
    quantities = [sign.quantity for sign in branch.factors]
    _, above, below = build.factors(branch.value)
    if quantities == above and len(above) == 1 and not below:
        return ()
    order = [*branch.value.walk(), *quantities]  # a factor that the value does not show as such comes last
    return tuple(sorted(branch.factors, key=lambda sign: order.index(sign.quantity)))


def by_ground(sheet: Sheet, inequalities: Iterable[tuple[Node, Ground]]) -> list[Insert]:
    """Lists the inequalities by what gave them: "a > 0 and b > 0 by algebra, and c < 0 by Z3"."""
    groups: dict[Ground, list[Insert]] = {}
    for inequality, ground in inequalities:
        groups.setdefault(ground, []).append(inequality)
    phrases = []
    for ground, group in groups.items():
        phrases.append(sheet.spans("{} by {}", series(group), "Z3" if ground == Ground.SOLVER else str(ground)))
    return series(phrases, ", and ")


def write_value(sheet: Sheet, branch: Branch) -> None:
    """Ends a sentence with the branch's value and its sign, and the signs of the factors that give it."""
    factors = factor_signs(branch)
    claims = [signed(branch.value, branch.relation), *(signed(sign.quantity, sign.relation) for sign in factors)]
    conclusion, *reasons = sheet.abbreviations.put_in(claims)
    row = sheet.printer(conclusion)
    stop = "," if factors else "."
    # A new abbreviation needs a display too, since only a display is followed by its definition.
    if width(row) > _WIDEST_INLINE or height(row) > 1 or sheet.abbreviations.unexplained:
        sheet.display([Equation(None, conclusion, "")], stop, repeats=False)
    else:
        sheet.go_on("{}" + stop, conclusion)
    if factors:
        grounds = [sign.by for sign in factors]
        sheet.go_on("with {}.", by_ground(sheet, zip(reasons, grounds, strict=True)))
