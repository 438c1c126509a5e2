"""The outline of a set in the plane of two parameters, in floating point. `regions` draws it.

Each comparison in the set's condition gives a curve, and a stretch of that curve is an edge where the condition differs
between the curve and one of its sides. The *landmarks*, where curves meet or turn, set the window.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from symlearn.floating.arrays import Array, Arrays
from symlearn.language import build
from symlearn.language.interpreter import Interpreter
from symlearn.language.syntax import SIGNS, Node

GRID = 401  # points along each side
MARGIN, OPEN_MARGIN = 0.15, 1.0  # beside the landmarks: of a bounded set, and of one that runs out of the picture
STARTS = (-1300, -17, -0.7, -0.011, 0.013, 0.6, 19, 1100)  # for Newton's method, in each parameter
NEWTON_STEPS = 80
LAST_STEP = 1e-13  # near a float's last digit, so Newton's method has settled
PARALLEL = 1e-6  # two curves coincide if the sine of the angle between their gradients is mostly below this
FLAT = 1e-3  # added to the product of those gradients' lengths, which may be 0
ROOT, ROUGH_ROOT = 1e-9, 1e-6  # what counts as 0: for a gap, and for a function that may be a numerical derivative
FAR = 1e5  # a root beyond this is taken for a start that ran off along an asymptote
NUDGE = 1e-4  # for central differences, whose error is about its square
# In units of the window's sides: how near to a curve is on it, a step off a curve, and a step away from a corner.
ON_CURVE, BESIDE, AWAY = 1e-8, 2e-7, 1e-5
Function = Callable[[Array], Array]  # of points, whose last axis holds the two parameters


class Window(NamedTuple):
    low: Array
    high: Array

    @property
    def size(self) -> Array:
        return self.high - self.low

    def grid(self) -> Array:
        return np.stack(np.meshgrid(*np.linspace(self.low, self.high, GRID).T), axis=-1)

    @staticmethod
    def around(points: Array, margin: float) -> Window:
        """The sides are a little uneven, so that no plain number falls on the grid."""
        low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 2))
        span = high - low
        size = np.where(span > ON_CURVE, span, span.max() if span.max() > ON_CURVE else 1)
        room = (size - span) / 2 + margin * size
        return Window(low - room, high + 1.003 * room)


class Shape:
    """The set that a condition gives. A *gap* is the left side of one of its comparisons less the right."""

    def __init__(self, condition: Node, parameters: Sequence[str]) -> None:
        self.condition = condition
        comparisons = dict.fromkeys(node for node in condition.walk() if node.op == "compare")
        self.gaps = {node: _function(build.sub(*node.args), parameters) for node in comparisons}
        self.landmarks = _landmarks(list(self.gaps.values()))

    def holds(self, points: Array, window: Window, node: Node | None = None) -> Array:
        """Whether the condition, or this part of it, holds at each point. Very near a curve counts as on it."""
        node = node or self.condition
        if node.op == "compare":
            gap = self.gaps[node]
            return np.isin(np.where(_is_on(gap, points, window), 0, np.sign(gap(points))), list(SIGNS[node.value]))
        parts = (self.holds(points, window, part) for part in node.args)
        start = np.full(points.shape[:-1], node.op in ("and", "true"))
        return reduce(np.logical_and if node.op == "and" else np.logical_or, parts, start)

    def edges(self, window: Window) -> Iterator[tuple[Array, bool]]:
        """Stretches of curve, with NaN where the pen is lifted; and whether they belong to the set."""
        grid = window.grid()
        drawn: list[Function] = []
        for gap in self.gaps.values():
            for rough in contour_generator(grid[..., 0], grid[..., 1], gap(grid)).lines(0):
                curve = _onto(gap, np.asarray(rough), window)
                if any(_is_on(other, curve, window).all() for other in drawn):  # dashes on dashes would look solid
                    continue
                is_edge, is_in = self._is_edge(gap, curve, window), self.holds(curve, window)
                for belongs in (True, False):
                    yield np.where((is_edge & (is_in == belongs))[:, None], curve, np.nan), belongs
            drawn.append(gap)

    def is_on_outline(self, point: Array, window: Window) -> bool:
        return bool(self._edges_from(point, window)) or self.is_corner(point, window)

    def is_corner(self, point: Array, window: Window) -> bool:
        """Whether an edge ends or turns here, or the point differs from all around it."""
        here, ways = self.holds(point, window), self._edges_from(point, window)
        if not ways:
            return bool(here != self.holds(point + AWAY * window.size * np.array([0.6, 0.8]), window))
        # It is no corner if the edges leave in two opposite directions, and belong to the set just if the point does.
        cosines = {round(float(ways[0] @ way), 3) for way in ways}
        goes_on_alike = all(self.holds(point + AWAY * window.size * way, window) == here for way in ways)
        return not (cosines == {1, -1} and goes_on_alike)

    def _is_edge(self, gap: Function, curve: Array, window: Window) -> Array:
        step = BESIDE * window.size * _unit(_slope(gap, curve, window.size))
        on, left, right = (self.holds(curve + side * step, window) for side in (0, 1, -1))
        return (on != left) | (on != right)

    def _edges_from(self, point: Array, window: Window) -> list[Array]:
        """The directions in which edges leave a point."""
        ways = []
        for gap in self.gaps.values():
            across, up = _unit(_slope(gap, point, window.size))
            for way in (np.array([-up, across]), np.array([up, -across])):
                ahead = point + AWAY * window.size * way
                if _is_on(gap, ahead, window) and self._is_edge(gap, ahead, window):
                    ways.append(way)
        return ways


def _function(formula: Node, parameters: Sequence[str]) -> Function:
    code = Interpreter({}).compile(formula)

    def at(points: Array) -> Array:
        values = dict(zip(parameters, np.moveaxis(points, -1, 0), strict=True))
        return np.broadcast_to(code(values, Arrays(size=2)), points.shape[:-1]).astype(float)

    return at


def _slope(gap: Function, points: Array, size: Array) -> Array:
    """The gradient, in units of these sides."""
    steps = (NUDGE * size * axis for axis in np.eye(2))
    return np.stack([(gap(points + step) - gap(points - step)) / (2 * NUDGE) for step in steps], axis=-1)


def _unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _is_on(gap: Function, points: Array, window: Window) -> Array:
    steepness = np.linalg.norm(_slope(gap, points, window.size), axis=-1)
    return np.abs(gap(points)) <= ON_CURVE * (steepness + ON_CURVE)


def _onto(gap: Function, points: Array, window: Window) -> Array:
    """Points near a curve, moved onto it by a few steps of Newton's method."""
    for _ in range(4):
        slope = _slope(gap, points, window.size)
        points = points - window.size * slope * (gap(points) / (slope**2).sum(axis=-1))[..., None]
    return points


def _landmarks(gaps: Sequence[Function]) -> Array:
    """Where two curves meet, and where one is level, upright or nearest to the origin."""

    def turning(gap: Function, way: Function) -> Function:
        return lambda points: (_slope(gap, points, np.ones(2)) * way(points)).sum(axis=-1)

    # A curve turns where its gradient is at right angles to one of these.
    ways: list[Function] = [
        lambda _: np.array([1, 0]),
        lambda _: np.array([0, 1]),
        lambda at: at[..., ::-1] * [1, -1],  # along the circle round the origin
    ]
    pairs = [*itertools.combinations(gaps, 2), *((gap, turning(gap, way)) for gap in gaps for way in ways)]
    found = np.concatenate([np.empty((0, 2)), *(_common_roots(*pair) for pair in pairs)])
    _rounded, firsts = np.unique(found.round(6) + 0.0, axis=0, return_index=True)  # adding 0 turns −0 into 0
    return found[firsts]


def _common_roots(first: Function, second: Function) -> Array:
    """Those that Newton's method settles on, from starts of many sizes. Two curves that coincide give none."""
    points = np.array(list(itertools.product(STARTS, repeat=2)))
    for count in range(NEWTON_STEPS):
        (a, b), (c, d) = (_slope(each, points, np.ones(2)).T for each in (first, second))
        determinant, f, g = a * d - b * c, first(points), second(points)
        if count == 0 and np.median(np.abs(determinant) / (np.hypot(a, b) * np.hypot(c, d) + FLAT)) < PARALLEL:
            return points[:0]
        step = np.column_stack([d * f - b * g, a * g - c * f]) / determinant[:, None]
        points = points - np.where(np.isfinite(step), step, 0)
        if not (np.abs(step) > LAST_STEP).any():
            break
    is_root = (np.abs(first(points)) < ROOT) & (np.abs(second(points)) < ROUGH_ROOT)
    return points[is_root & (np.abs(points) < FAR).all(axis=1)]


def window_for(shapes: Sequence[Shape]) -> Window:
    """One that shows every landmark of the outlines, with more room if some set runs out of it."""
    rough = Window.around(np.concatenate([shape.landmarks for shape in shapes]), MARGIN)
    marks = np.array([point for shape in shapes for point in shape.landmarks if shape.is_on_outline(point, rough)])
    window = Window.around(marks, MARGIN)
    grid = window.grid()
    frame = np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])
    return Window.around(marks, OPEN_MARGIN) if any(shape.holds(frame, window).any() for shape in shapes) else window
