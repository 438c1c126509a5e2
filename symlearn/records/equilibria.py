"""The mean dynamic in a game, and where it rests."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from symlearn.display import Displayed, in_sympy
from symlearn.errors import NoTruthValue
from symlearn.language.syntax import Node


class Number(NamedTuple):
    """A share or an eigenvalue."""

    text: str  # in the formula language, with I for √−1; or in decimals, if it is not exact
    value: complex
    is_exact: bool

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return self.text if self.is_exact else f"≈{self.text}"


Shares = tuple[tuple[Number, ...], ...]  # by (population, action)


def _texts(shares: Shares) -> list[list[str]]:
    return [[share.text for share in own] for own in shares]


def _place(shares: Shares) -> str:
    return " × ".join(map(repr, shares))


@dataclass(frozen=True, repr=False)
class RestPoint:
    """An isolated point at which f is 0."""

    shares: Shares
    eigenvalues: tuple[Number, ...]  # of the derivative within the simplex, and none if f has no derivative
    stability: str  # "stable", "unstable" or "borderline"
    nash: bool

    @property
    def is_exact(self) -> bool:
        return all(share.is_exact for own in self.shares for share in own)

    def to_json(self) -> dict[str, Any]:
        return {
            "shares": _texts(self.shares),
            "eigenvalues": [each.text for each in self.eigenvalues],
            "stability": self.stability,
            "nash": self.nash,
            "exact": self.is_exact,
        }

    def __repr__(self) -> str:
        return f"<RestPoint {_place(self.shares)}: {self.stability}, {'Nash' if self.nash else 'not Nash'}>"


@dataclass(frozen=True, repr=False)
class Part:
    """The closure of what a continuum has in one face of the simplex."""

    dimension: int
    where: Node | None  # a condition on the shares, unless the part was found by a numerical search
    corners: tuple[Shares, ...]  # if it is a segment or another polytope
    points: tuple[Shares, ...]  # some that it holds

    def to_json(self) -> dict[str, Any]:
        return {
            "dimension": self.dimension,
            "where": self.where and str(self.where),
            "corners": list(map(_texts, self.corners)),
            "points": list(map(_texts, self.points)),
        }

    def __repr__(self) -> str:
        where = f"where {self.where}" if self.where else f"through {_place(self.points[0])}"
        return f"<Part of dimension {self.dimension}, {where}>"


@dataclass(frozen=True, repr=False)
class Continuum:
    """A connected set of more than one rest point."""

    parts: tuple[Part, ...]
    nash: str  # how many of its points are Nash equilibria: "all", "some", "none" or "unknown"

    @property
    def dimension(self) -> int:
        return max(part.dimension for part in self.parts)

    def to_json(self) -> dict[str, Any]:
        return {"dimension": self.dimension, "nash": self.nash, "parts": [part.to_json() for part in self.parts]}

    def __repr__(self) -> str:
        return f"<Continuum of dimension {self.dimension} through {_place(self.parts[0].points[0])}; Nash: {self.nash}>"


@dataclass(frozen=True, repr=False)
class Findings:
    f: tuple[tuple[Node, ...], ...]  # by (population, action), in p and q
    rest_points: tuple[RestPoint, ...]
    continua: tuple[Continuum, ...]
    complete: bool  # if not, some may have been missed: by a numerical search, or beside a curved continuum


@dataclass(frozen=True, repr=False)
class Equilibria(Findings, NoTruthValue, Displayed):
    """What `equilibria` answers."""

    title: str  # the rules and the game
    values: str  # of the parameters
    actions: tuple[tuple[str, ...], ...]  # by population
    notes: tuple[str, ...]
    inputs: tuple[Path, ...]  # the files of the game and the rules

    @property
    def motion(self) -> list[Any]:
        """f in SymPy, with a list for each population."""
        return [in_sympy(own, None) for own in self.f]

    def to_json(self) -> dict[str, Any]:
        return {
            "actions": list(map(list, self.actions)),
            "f": [list(map(str, own)) for own in self.f],
            "rest_points": [point.to_json() for point in self.rest_points],
            "continua": [continuum.to_json() for continuum in self.continua],
            "complete": self.complete,
            "notes": list(self.notes),
        }

    def _repr_markdown_(self) -> str:
        """The terminal's table, as an indented block, in which Markdown reads no markup."""
        return textwrap.indent(str(self), "    ")

    def __repr__(self) -> str:
        return f"<Equilibria of {self.title!r}>"
