"""Draws a phase portrait: the paths that `orbits` finds, with the rest points marked by their stability."""

import itertools
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from symlearn.dynamics.canvas import BLUE, GREY, INK, ORANGE, Picture, canvas, literal, tidy
from symlearn.dynamics.orbits import CLEARANCE, Motion, Place, in_arrays, motion_of, paths_in_picture
from symlearn.dynamics.planes import plane_of
from symlearn.errors import InputError
from symlearn.floating.arrays import Array, quietly
from symlearn.records.equilibria import Equilibria, Part, Shares

DRAWN = ([2], [3], [2, 2])  # the numbers of actions
CELLS = 7  # along a side of the grid from which starts are chosen
ARROW_EVERY = 110  # strides
SHORTEST_WITH_ARROW = 12  # strides; a head would hide a shorter path
ROOM_FOR_ARROW = 0.06  # the same between two rest points on a line, in shares
FILLS = {"stable": ("full", INK), "borderline": ("left", INK), "unstable": ("full", "white")}
Position = Array | tuple[float, float]


def require_drawable(sizes: list[int]) -> None:
    if sizes not in DRAWN:
        raise InputError("a portrait needs one population with two or three actions, or two with two each", "kind")


@quietly
def portrait(found: Equilibria, starts: Sequence[list[Array]] = ()) -> Picture:
    """Each start has each population's shares. Without any, they are chosen so that the paths cover a plane."""
    sizes = list(map(len, found.actions))
    require_drawable(sizes)
    motion = motion_of(found, sizes)
    picture = canvas(found.title, 5.4, 3.8 if sizes == [2] else 5.4)
    axes = picture.subplots()
    if sizes == [2]:
        place = _phase_line(axes, found, motion)
        paths = paths_in_picture(motion, sizes, starts, place, grid=[]) if starts else []
    else:
        plane = plane_of(sizes)
        plane.frame(axes, found.actions)
        place = plane.place
        paths = paths_in_picture(motion, sizes, starts, place, plane.grid(CELLS))
    for path in paths:
        _draw_path(axes, path, marks_start=bool(starts))
    key = _draw_rest(axes, found, place)
    picture.key(key, [found.values, "" if found.complete else "some rest points may be missing"])
    picture.notes = found.notes
    return picture


def _draw_path(axes: Axes, path: Array, marks_start: bool) -> None:
    axes.plot(*path, color=BLUE, linewidth=1, marker="." if marks_start else "", markevery=[0], clip_on=False)
    length = path.shape[1]
    if length > SHORTEST_WITH_ARROW:
        count, heads = max(1, length // ARROW_EVERY), np.full((2, 1), np.inf)
        for stride in ((np.arange(count) + 0.5) * length / count).astype(int):
            if np.hypot(*(heads - path[:, [stride]])).min() > 2 * CLEARANCE:  # on a cycle they would pile up
                _arrowhead(axes, path[:, stride - 1], path[:, stride + 1], BLUE)
                heads = np.hstack([heads, path[:, [stride]]])


def _arrowhead(axes: Axes, tail: Position, head: Position, colour: str) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 10}
    axes.annotate("", (head[0], head[1]), (tail[0], tail[1]), arrowprops=style)


def _phase_line(axes: Axes, found: Equilibria, motion: Motion) -> Place:
    """With two actions the motion is along a line, so its speed is drawn above that."""
    first = np.linspace(0, 1, 501)
    speed = motion(np.array([first, 1 - first]))[0]
    tidy(axes).plot(first, speed, color=BLUE, linewidth=1.5)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(xlabel=f"share of {literal(found.actions[0][0])}", ylabel="its rate of change", xlim=(-0.03, 1.03))
    axes.margins(y=0.12)
    stops = sorted({0, 1, *(point.shares[0][0].value.real for point in found.rest_points)})
    for low, high in itertools.pairwise(stops):
        middle = (low + high) / 2
        if high - low > ROOM_FOR_ARROW and (sign := np.sign(np.interp(middle, first, speed))):
            _arrowhead(axes, (middle, 0), (middle + sign * 0.015, 0), INK)
    return lambda shares: np.array([shares[0][0], 0 * shares[0][0]])


def _placed(points: Sequence[Shares], place: Place) -> Array:
    return place(in_arrays(points))


def _draw_rest(axes: Axes, found: Equilibria, place: Place) -> list[Line2D]:
    """Draws the continua and the rest points, and gives the key to them."""
    mark = partial(axes.plot, linestyle="", markeredgecolor=INK, clip_on=False, zorder=5)
    key = []
    for stability, (fill, colour) in FILLS.items():
        points = [point.shares for point in found.rest_points if point.stability == stability]
        if points:
            style: dict[str, Any] = {"fillstyle": fill, "markerfacecolor": colour, "markerfacecoloralt": "white"}
            key += mark(*_placed(points, place), marker="o", markersize=8, label=stability, **style)
    if nash := [point.shares for point in found.rest_points if point.nash]:
        key += mark(
            *_placed(nash, place), marker="s", markersize=13, fillstyle="none", markeredgewidth=0.7, label="Nash"
        )
    for continuum in found.continua:
        for part in continuum.parts:
            _draw_part(axes, part, place)
    if found.continua:
        key.append(Line2D([], [], color=ORANGE, linewidth=4, label="rest points"))
    return key


def _draw_part(axes: Axes, part: Part, place: Place) -> None:
    style: dict[str, Any] = {"color": ORANGE, "clip_on": False, "zorder": 4}
    if not part.corners:
        axes.plot(*_placed(part.points, place), ".", **style)
        return
    corners = _placed(part.corners, place)
    x, y = corners - corners.mean(axis=1, keepdims=True)
    if part.dimension == 1:
        axes.plot(*corners, linewidth=4, **style)
    else:
        axes.fill(*corners[:, np.argsort(np.arctan2(y, x))], alpha=0.4, **style)
