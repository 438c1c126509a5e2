"""A phase portrait: paths of the mean dynamic in continuous time, with the rest points marked by their stability."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from symlearn.dynamics.canvas import BLUE, GREY, INK, ORANGE, Picture, canvas, literal, tidy
from symlearn.dynamics.distributions import rounded_off
from symlearn.dynamics.planes import plane_of
from symlearn.errors import InputError
from symlearn.floating.arrays import Array, Arrays, quietly, vector
from symlearn.floating.wide import stacked
from symlearn.language.interpreter import Interpreter
from symlearn.records.equilibria import Equilibria, Part, Shares
from symlearn.records.payoffs import SHARES

DRAWN = ([2], [3], [2, 2])  # the numbers of actions
STRIDE = 0.005  # the length of a step, in shares
STRIDES = 700
CELLS = 7  # along a side of the grid from which starts are chosen
CLEARANCE = 0.05  # between a chosen start and the paths that are already drawn
ARROW_EVERY = 110  # strides
SHORTEST_CYCLE = 20  # strides
FILLS = {"stable": ("full", INK), "borderline": ("left", INK), "unstable": ("full", "white")}
Position = Array | tuple[float, float]
Place = Callable[[list[Array]], Array]
Motion = Callable[[Array], Array]  # f, for all populations' shares by (share, point)


def require_drawable(sizes: list[int]) -> None:
    if sizes not in DRAWN:
        raise InputError("a portrait needs one population with two or three actions, or two with two each", "kind")


@quietly
def portrait(found: Equilibria, starts: Sequence[list[Array]] = ()) -> Picture:
    """Each start has each population's shares. Without any, they are chosen so that the paths cover the picture."""
    sizes = list(map(len, found.actions))
    require_drawable(sizes)
    motion = _motion(found, sizes)
    picture = canvas(found.title, 5.4, 3.8 if sizes == [2] else 5.4)
    axes = picture.subplots()
    if sizes == [2]:
        place = _phase_line(axes, found, motion)
    else:
        plane = plane_of(sizes)
        plane.frame(axes, found.actions)
        place = plane.place
        for path in _paths(motion, sizes, starts, place, plane.grid(CELLS)):
            _draw_path(axes, path, marks_start=bool(starts))
    key = _draw_rest(axes, found, place)
    picture.key(key, [found.values, "" if found.complete else "some rest points may be missing"])
    picture.notes = found.notes
    return picture


def _split(shares: Array, sizes: list[int]) -> list[Array]:
    return np.split(shares, np.cumsum(sizes)[:-1])


def _motion(found: Equilibria, sizes: list[int]) -> Motion:
    codes = [Interpreter({}).compile(change) for own in found.f for change in own]

    def motion(shares: Array) -> Array:
        scope, domain = dict(zip(SHARES, map(vector, _split(shares, sizes)), strict=False)), Arrays(max(sizes))
        return np.nan_to_num(np.asarray(stacked([code(scope, domain) for code in codes], shares.shape[1:])))

    return motion


def _paths(
    motion: Motion, sizes: list[int], starts: Sequence[list[Array]], place: Place, grid: list[Array]
) -> list[Array]:
    """Each is by (x or y, stride). A start that is chosen for the user is followed into its past too."""

    def placed(shares: Array) -> list[Array]:
        return [place(_split(path, sizes)) for path in shares.transpose(2, 1, 0)]

    if starts:
        first = np.array([np.concatenate(start) for start in starts]).T
        return list(map(_until_it_ends, placed(_followed(motion, sizes, first, 1, 3 * STRIDES))))
    points = np.vstack(grid)
    count = points.shape[1]
    both = placed(_followed(motion, sizes, np.tile(points, 2), np.repeat([1, -1], count), STRIDES))
    paths: list[Array] = []
    for future, past in zip(both[:count], both[count:], strict=True):
        drawn = np.hstack([np.full((2, 1), np.inf), *paths])
        if np.hypot(*(drawn - future[:, :1])).min() > CLEARANCE:
            future = _until_it_ends(future, drawn)
            past = _until_it_ends(past, drawn)
            is_closed = future.shape[1] > SHORTEST_CYCLE and np.hypot(*(future[:, -1] - future[:, 0])) < STRIDE
            paths.append(future if is_closed else np.hstack([past[:, :0:-1], future]))
    return paths


def _followed(motion: Motion, sizes: list[int], shares: Array, sense: Array | int, strides: int) -> Array:
    """The paths by (stride, share, start), by Runge and Kutta's method of order four.

    They are taken at one speed, which changes no path, so that slow parts cost no more than fast ones. The `sense` is
    1 for a path into the future, and -1 for one into the past.
    """

    def on_simplex(points: Array) -> Array:
        return np.vstack([rounded_off(own) for own in _split(points, sizes)])

    def heading(points: Array) -> Array:
        change = motion(on_simplex(points))
        return sense * np.nan_to_num(change / np.linalg.norm(change, axis=0))

    path, going = [shares], np.ones(shares.shape[1], dtype=bool)
    while going.any() and len(path) <= strides:
        first = heading(shares)
        second = heading(shares + STRIDE / 2 * first)
        third = heading(shares + STRIDE / 2 * second)
        fourth = heading(shares + STRIDE * third)
        ahead = shares + STRIDE / 6 * (first + 2 * second + 2 * third + fourth)
        # A path ends where it turns back within a stride, as at a rest point, or where its past leaves the simplex.
        going &= (np.linalg.norm(ahead - shares, axis=0) > STRIDE / 4) & ((sense > 0) | (ahead.min(axis=0) >= 0))
        shares = np.where(going, on_simplex(ahead), shares)
        path.append(shares)
    return np.array(path)


def _until_it_ends(path: Array, drawn: Array | None = None) -> Array:
    """The path until it stops, or closes on itself, or has long run beside one that is `drawn`."""
    path = path[:, np.append(True, np.diff(path).any(axis=0))]
    from_start = np.hypot(*(path - path[:, :1]))
    back = np.flatnonzero((from_start < STRIDE * 0.7) & (np.arange(len(from_start)) > SHORTEST_CYCLE))
    if len(back):
        return np.hstack([path[:, : back[0] + 1], path[:, :1]])
    if drawn is not None:
        gaps = np.hypot(*(path[:, :, None] - drawn[:, None, ::2])).min(axis=1)
        beside = np.flatnonzero(gaps < STRIDE)
        if len(beside):
            return path[:, : beside[0]]
    return path


def _draw_path(axes: Axes, path: Array, marks_start: bool) -> None:
    axes.plot(*path, color=BLUE, linewidth=1, marker="." if marks_start else "", markevery=[0], clip_on=False)
    length = path.shape[1]
    if length > 12:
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
        if high - low > 0.06 and (sign := np.sign(np.interp(middle, first, speed))):
            _arrowhead(axes, (middle, 0), (middle + sign * 0.015, 0), INK)
    return lambda shares: np.array([shares[0][0], 0 * shares[0][0]])


def _placed(points: Sequence[Shares], place: Place) -> Array:
    by_population = zip(*points, strict=True)
    return place([np.array([[share.value.real for share in own] for own in each]).T for each in by_population])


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
