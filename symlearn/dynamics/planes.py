"""Lays shares out in two dimensions: on the simplex of three actions, or the square of a 2 × 2 game."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from symlearn.dynamics.canvas import INK, literal
from symlearn.errors import InputError
from symlearn.floating.arrays import Array

CORNERS = np.array([[0, 1, 0.5], [0, 0, np.sqrt(3) / 2]])  # of the triangle, by (x or y, action)
Actions = Sequence[Sequence[str]]  # their names, by population


class Plane(NamedTuple):
    grid: Callable[[int], list[Array]]  # the centres of cells, so many along a side, by (population, action, point)
    place: Callable[[list[Array]], Array]  # from shares to (x, y); it is linear, so it serves for arrows too
    frame: Callable[[Axes, Actions], None]  # draws the outline and its labels


def plane_of(sizes: list[int]) -> Plane:
    if sizes == [3]:
        return Plane(_in_triangle, lambda shares: CORNERS @ shares[0], _triangle)
    if sizes == [2, 2]:  # each population's share of its first action is along an axis
        return Plane(_in_square, lambda shares: np.array([own[0] for own in shares]), _square)
    raise InputError("a field needs one population with three actions, or two populations with two each", "kind")


def _in_triangle(cells: int) -> list[Array]:
    counts = [(a, b, cells - 1 - a - b) for a in range(cells) for b in range(cells - a)]
    return [(np.array(counts).T + 1 / 3) / cells]


def _in_square(cells: int) -> list[Array]:
    centres = (np.array(list(itertools.product(range(cells), repeat=2))).T + 0.5) / cells
    return [np.array([first, 1 - first]) for first in centres]


def _triangle(axes: Axes, actions: Actions) -> None:
    axes.fill(*CORNERS, fill=False, edgecolor=INK, linewidth=1)
    for label, (x, y), side in zip(actions[0], CORNERS.T, ("left", "right", "center"), strict=True):
        if y > 0:
            axes.text(x, y + 0.025, literal(label), ha=side, va="bottom")
        else:
            axes.text(x, y - 0.03, literal(label), ha=side, va="top")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.08, 0.93), aspect="equal")
    axes.set_axis_off()


def _square(axes: Axes, actions: Actions) -> None:
    first, second = (f"population {k}: {literal(labels[0])}" for k, labels in enumerate(actions, 1))
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=first, ylabel=second, aspect="equal")
    axes.tick_params(pad=6)  # clear of the marks in the corners
