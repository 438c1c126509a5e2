"""The vector field, and paths through it: on the simplex of three actions, or the square of a 2 × 2 game."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from symlearn.dynamics.canvas import BLUE, GREY, INK, ORANGE, Picture, canvas
from symlearn.dynamics.expected import arrows_at, estimating
from symlearn.dynamics.planes import plane_of
from symlearn.dynamics.records import Simulation
from symlearn.floating.arrays import Array

GRID = 16  # arrows along a side
SHOWN_RUNS = 3


def field(simulation: Simulation) -> Picture:
    """Arrows for the expected motion, with the simulation's path and its first few runs."""
    plane = plane_of([side.size for side in simulation.game.sides])
    picture = canvas(simulation.title, 5.4, 5.2)
    axes = picture.subplots()
    plane.frame(axes, [side.labels for side in simulation.game.sides])
    rules = [flow.player.rule for flow in simulation.flows]
    if any(rule.updates or rule.model.holds.pinned for rule in rules):
        picture.notes = ("there are no arrows, since this rule's motion is not a function of the shares alone",)
    else:
        random = estimating(simulation.settings["seed"])
        points, motion = arrows_at(simulation.game, simulation.flows, plane.grid(GRID), random)
        _arrows(axes, plane.place(points), plane.place(motion))
    shown = min(SHOWN_RUNS, len(simulation.sampled))
    label = "sampled run" if shown == 1 else "sampled runs"
    for run in range(shown):
        path = plane.place([history.sampled[run].T for history in simulation.populations])
        axes.plot(*path, color=ORANGE, linewidth=0.8, linestyle=(0, (3, 1)), label=label if run == 0 else "")
    path = plane.place([history.path.T for history in simulation.populations])
    axes.plot(*path, color=BLUE, linewidth=2, label=simulation.path_label)
    axes.plot(*path[:, :1], "o", color=INK, markersize=5, label="start")
    picture.key(axes.get_legend_handles_labels()[0], simulation.caption)
    return picture


def _arrows(axes: Axes, places: Array, motion: Array) -> None:
    """Lengths grow as the square root of the speed, so that slow regions still show their direction."""
    speed = np.hypot(*motion)
    moving = speed > 1e-12
    if moving.any():
        arrows = motion[:, moving] / np.sqrt(speed[moving] * speed.max())
        style: dict[str, Any] = {"color": GREY, "width": 0.004, "pivot": "mid", "angles": "xy", "scale_units": "xy"}
        axes.quiver(*places[:, moving], *arrows, scale=1.15 * GRID, **style)
