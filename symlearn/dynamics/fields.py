"""The vector field, and paths through it: on the simplex of three actions, or the square of a 2 × 2 game."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from symlearn.dynamics.arrays import Array, quietly
from symlearn.dynamics.canvas import BLUE, GREY, INK, ORANGE, Picture, canvas, literal
from symlearn.dynamics.expected import estimating
from symlearn.dynamics.games import Game
from symlearn.dynamics.records import Simulation
from symlearn.errors import InputError
from symlearn.input_limits import SimulationLimits as limits

GRID = 16  # arrows along a side
SHOWN_RUNS = 3
CORNERS = np.array([[0, 1, 0.5], [0, 0, np.sqrt(3) / 2]])  # of the triangle, by (x or y, action)


class Plane(NamedTuple):
    """How a game's shares are laid out in two dimensions, and the points at which arrows stand."""

    points: list[Array]  # each population's shares, by (action, point)
    place: Callable[[list[Array]], Array]  # from shares to (x, y); it is linear, so it serves for arrows too
    frame: Callable[[Axes, Game], None]  # draws the outline and its labels


def plane_of(game: Game) -> Plane:
    sizes = [side.size for side in game.sides]
    if sizes == [3]:
        return _simplex()
    if sizes == [2, 2]:
        return _unit_square()
    raise InputError("a field needs one population with three actions, or two populations with two each", "kind")


def _simplex() -> Plane:
    """Three shares, as a point of a triangle. The arrows stand at the centres of a grid of small triangles."""
    counts = [(a, b, GRID - 1 - a - b) for a in range(GRID) for b in range(GRID - a)]
    centres = (np.array(counts).T + 1 / 3) / GRID
    return Plane([centres], lambda shares: CORNERS @ shares[0], _triangle)


def _unit_square() -> Plane:
    """Each population's share of its first action, along an axis. The arrows stand at the centres of a grid."""
    cells = list(itertools.product(range(GRID), repeat=2))
    centres = (np.array(cells).T + 0.5) / GRID  # by (population, point)
    points = [np.array([first, 1 - first]) for first in centres]
    return Plane(points, lambda shares: np.array([own[0] for own in shares]), _square)


def field(simulation: Simulation) -> Picture:
    """Arrows for the expected motion, with the simulation's path and its first few runs."""
    plane = plane_of(simulation.game)
    picture = canvas(simulation.title, 5.4, 5.2)
    axes = picture.subplots()
    axes.set_aspect("equal")
    plane.frame(axes, simulation.game)
    rules = [flow.player.rule for flow in simulation.flows]
    if any(rule.updates or rule.model.holds.pinned for rule in rules):
        picture.notes = ("there are no arrows, since this rule's motion is not a function of the shares alone",)
    else:
        points, motion = _motion_at(simulation, plane.points)
        _arrows(axes, plane.place(points), plane.place(motion))
    shown = min(SHOWN_RUNS, simulation.settings["runs"])
    label = "sampled run" if shown == 1 else "sampled runs"
    for run in range(shown):
        path = plane.place([history.sampled[run].T for history in simulation.populations])
        axes.plot(*path, color=ORANGE, linewidth=0.7, alpha=0.6, label=label if run == 0 else "")
    path = plane.place([history.path.T for history in simulation.populations])
    axes.plot(*path, color=BLUE, linewidth=2, label=simulation.path_label)
    axes.plot(*path[:, :1], "o", color=INK, markersize=5, label="start")
    picture.legend(loc="outside lower center", ncols=3, frameon=False)
    return picture


@quietly
def _motion_at(simulation: Simulation, points: list[Array]) -> tuple[list[Array], list[Array]]:
    """Those of the points that the rules' assumptions allow, and f at each."""
    pairs = zip(simulation.flows, points, strict=True)
    allowed = np.all([flow.player.assumes({"sigma": shares}) for flow, shares in pairs], axis=0)
    points = [shares[:, allowed] for shares in points]
    if not allowed.any():
        return points, points
    random, motions = estimating(simulation.settings["seed"]), []
    for flow, shares, opponent in zip(simulation.flows, points, simulation.game.opponents(points), strict=True):
        at_once = max(1, limits.RESPONSES // flow.width)
        batches = [slice(first, first + at_once) for first in range(0, shares.shape[1], at_once)]
        motions.append(np.hstack([flow.arrows(shares[:, batch], opponent[:, batch], random) for batch in batches]))
    return points, motions


def _arrows(axes: Axes, places: Array, motion: Array) -> None:
    """Lengths grow as the square root of the speed, so that slow regions still show their direction."""
    speed = np.hypot(*motion)
    moving = speed > 1e-12
    if moving.any():
        arrows = motion[:, moving] / np.sqrt(speed[moving] * speed.max())
        style: dict[str, Any] = {"color": GREY, "width": 0.004, "pivot": "mid", "angles": "xy", "scale_units": "xy"}
        axes.quiver(*places[:, moving], *arrows, scale=1.15 * GRID, **style)


def _triangle(axes: Axes, game: Game) -> None:
    axes.fill(*CORNERS, fill=False, edgecolor=INK, linewidth=1)
    for label, (x, y), side in zip(game.sides[0].labels, CORNERS.T, ("left", "right", "center"), strict=True):
        if y > 0:
            axes.text(x, y + 0.02, literal(label), ha=side, va="bottom")
        else:
            axes.text(x, y - 0.02, literal(label), ha=side, va="top")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.06, 0.93))
    axes.set_axis_off()


def _square(axes: Axes, game: Game) -> None:
    first, second = (f"population {k}: {literal(side.labels[0])}" for k, side in enumerate(game.sides, 1))
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=first, ylabel=second)
