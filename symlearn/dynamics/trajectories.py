"""Shares and payoff over time."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from symlearn.dynamics.canvas import GREY, INK, MARKERS, Picture, canvas, colours, literal, tidy
from symlearn.dynamics.records import History, Series, Simulation
from symlearn.floating.arrays import Array

NAMED_ACTIONS = len(MARKERS)  # the most that a legend lists
SHOWN_RUNS = 20
MARKS = 7  # along a line


def over_time(simulation: Simulation) -> Picture:
    """A column for each population, with its shares above and its expected payoff below."""
    count, runs = len(simulation.populations), simulation.settings["runs"]
    picture = canvas(simulation.title, 2 + 5 * count, 5)
    grid = picture.subplots(2, count, sharex=True, squeeze=False, height_ratios=(2, 1))
    time = f"step (each lasts {simulation.settings['dt']:g})" if "dt" in simulation.settings else "step"
    for place, (history, flow) in enumerate(zip(simulation.populations, simulation.flows, strict=True)):
        above, below = map(tidy, grid[:, place])
        _shares(above, simulation.steps, history)
        above.set(ylabel=flow.player.rule.model.holds.share_noun, ylim=(-0.02, 1.02))
        above.set_title(f"population {place + 1}" if count > 1 else "", fontsize=10)
        _paths(below, simulation.steps, history, lambda series: series.payoff, INK)
        below.set(xlabel=time, ylabel="expected payoff")
        below.ticklabel_format(useOffset=False)
        below.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    key = [Line2D([], [], color=INK, linewidth=2, label=simulation.path_label)]
    if runs:
        label = "mean of 1 run" if runs == 1 else f"mean of {runs:,} runs"
        key.append(Line2D([], [], color=INK, linestyle="--", label=label))
    if len(simulation.sampled):
        key.append(Line2D([], [], color=GREY, linewidth=0.6, label="single runs"))
    picture.key(key, simulation.caption)
    return picture


def _shares(axes: Axes, steps: Array, history: History) -> None:
    lines = [
        _paths(axes, steps, history, partial(_share, action), colour)
        for action, colour in enumerate(colours(len(history.actions)))
    ]
    if len(lines) <= NAMED_ACTIONS:
        gap = max(1, len(steps) // MARKS)
        for place, (line, marker) in enumerate(zip(lines, MARKERS, strict=False)):
            # Each action's marks are at steps of its own, so that lines which coincide all show.
            line.set(marker=marker, markevery=(gap * place // len(lines), gap), markersize=6, markerfacecolor="white")
        axes.legend(lines, list(map(literal, history.actions)), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _share(action: int, series: Series) -> Array:
    return series.shares[:, action]


def _paths(axes: Axes, steps: Array, history: History, height: Callable[[Series], Array], colour: ColorType) -> Line2D:
    """Draws the first runs, the mean of all, and the path with no noise, whose line is returned."""
    for run in islice(history.runs(), SHOWN_RUNS):
        axes.plot(steps, height(run), color=colour, linewidth=0.6, alpha=0.15)
    if history.mean:
        axes.plot(steps, height(history.mean), color=colour, linestyle="--", linewidth=1.3, zorder=3)
    return axes.plot(steps, height(next(history.series())), color=colour, linewidth=2, zorder=4)[0]
