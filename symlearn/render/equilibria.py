"""The rest points of a mean dynamic, as lines of text."""

import re
from collections.abc import Iterator

from symlearn.language.parser import parse
from symlearn.language.syntax import TRUE
from symlearn.records.equilibria import Continuum, Equilibria, Number, Part, RestPoint, Shares
from symlearn.records.payoffs import SHARES
from symlearn.render.plain import plain
from symlearn.render.table import HeadedTable

LONGEST_NUMBER = 28  # characters; a longer one is shown in decimals
LONGEST_FORMULA = 400
MOST_CORNERS = 4
NASH = {
    "all": "all of it is Nash",
    "some": "some of it is Nash",
    "none": "none of it is Nash",
    "unknown": "how much of it is Nash is unknown",
}


def equilibria_lines(found: Equilibria) -> Iterator[str | HeadedTable]:
    yield " · ".join(filter(None, (found.title, found.values)))
    yield ""
    for word, actions in zip(SHARES, found.actions, strict=False):
        yield f"  {word} = ({', '.join(actions)})"
    yield ""
    for word, motion in zip(SHARES, found.f, strict=False):
        for action, change in enumerate(map(plain, motion), 1):
            shown = change if len(change) <= LONGEST_FORMULA else f"a formula of {len(change):,} characters: see --json"
            yield f"  d{plain(parse(f'{word}[{action}]'))}/dt = {shown}"
    yield ""
    if found.rest_points:
        head = [*SHARES[: len(found.f)], "stability", "Nash", "eigenvalues"]
        yield HeadedTable([head, *map(_row, found.rest_points)], indent="  ", keys=len(found.f))
        yield ""
    elif not found.continua:
        yield from ("  There is no rest point." if found.complete else "  No rest point was found.", "")
    for continuum in found.continua:
        yield from _continuum(continuum)
    yield from (f"  Note: {note}." for note in found.notes)


def _row(point: RestPoint) -> list[str]:
    eigenvalues = ", ".join(map(_number, point.eigenvalues)) or "f has no derivative"
    return [*map(_tuple, point.shares), point.stability, "yes" if point.nash else "no", eigenvalues]


def _number(number: Number) -> str:
    if number.is_exact:
        exact = re.sub(r"\bI\b", "i", re.sub(r"sqrt\((\d+)\)", r"√\1", plain(parse(number.text))))
        if len(exact) <= LONGEST_NUMBER and "root" not in exact:
            return re.sub(r"^\((−\d+)\)", r"\1", exact.replace(" / ", "/"))  # −7 i, with no brackets
    real, imaginary = number.value.real, number.value.imag
    if not real and not imaginary:  # it may be too small for a float
        return "0" if number.text == "0" else f"≈{number.text}"
    if not imaginary:
        text = f"{real:.4g}"
    elif not real:
        text = f"{imaginary:.4g} i"
    else:
        text = f"{real:.4g} {'+' if imaginary > 0 else '-'} {abs(imaginary):.4g} i"
    return "≈" + re.sub(r"(?<!e)-", "−", text)


def _tuple(shares: tuple[Number, ...]) -> str:
    return f"({', '.join(map(_number, shares))})"


def _place(shares: Shares) -> str:
    return " × ".join(map(_tuple, shares))


def _continuum(continuum: Continuum) -> Iterator[str]:
    yield f"  A continuum of rest points, of dimension {continuum.dimension}; {NASH[continuum.nash]}:"
    yield from (f"      {_part(part)}" for part in continuum.parts)
    yield ""


def _part(part: Part) -> str:
    if part.where is None:
        return f"found numerically, through {_place(part.points[0])} and {_place(part.points[-1])}"
    if part.where == TRUE:
        return "every point"
    if len(part.corners) == 2:
        return f"the segment from {_place(part.corners[0])} to {_place(part.corners[1])}"
    if 0 < len(part.corners) <= MOST_CORNERS:
        return f"all mixtures of {', '.join(map(_place, part.corners))}"
    return f"where {plain(part.where)}, as at {_place(part.points[0])}"
