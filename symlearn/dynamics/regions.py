"""Draws a region in two parameters, from the shapes of `outlines`.

Its inside is shaded on a grid. An edge or corner that belongs to the region is drawn solid, and one that does not is
dashed or hollow.
"""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from symlearn.dynamics.canvas import BLUE, GREY, ORANGE, Picture, canvas, literal, tidy
from symlearn.dynamics.outlines import Shape, Window, window_for
from symlearn.floating.arrays import quietly
from symlearn.language.syntax import FALSE
from symlearn.records.regions import JointRegion
from symlearn.render import wording


class Style(NamedTuple):
    label: str
    colour: str
    hatch: str = ""
    marker: str = "o"
    weight: float = 1  # of lines and markers


PROVED, UNKNOWN = Style("proved", BLUE), Style("unknown", GREY, hatch="//")
BEST, PERHAPS_BEST = Style("best", ORANGE, marker="*", weight=2.4), Style("may be best", GREY, hatch="..")


def _draw(axes: Axes, shape: Shape, window: Window, style: Style) -> Artist:
    """Draws one set, and gives its entry in the legend."""
    grid, colour, width = window.grid(), style.colour, 1.5 * style.weight
    inside = shape.holds(grid, window)
    if inside.any():
        axes.contourf(*np.moveaxis(grid, -1, 0), inside, [0.5, 1.5], colors=[colour], alpha=0.25, hatches=[style.hatch])
    for curve, belongs in shape.edges(window):
        axes.plot(*curve.T, color=colour, linewidth=width, linestyle="-" if belongs else "--")
    dot: dict[str, Any] = {"color": colour, "marker": style.marker, "markersize": 6 * style.weight, "zorder": 3}
    for point in shape.landmarks:
        if shape.is_corner(point, window):
            axes.plot(*point, markerfacecolor=colour if shape.holds(point, window) else "white", **dot)
    if style is BEST:
        return Line2D([], [], linewidth=width, label=style.label, **dot)
    return Patch(facecolor=colour, alpha=0.25, hatch=style.hatch, label=style.label)


@quietly
def region_picture(region: JointRegion) -> Picture:
    """The region, what is unknown of it, and its best members."""
    conditions = {UNKNOWN: region.unknown_if, PROVED: region.holds_if}
    if region.best is not None and region.unknown_if == FALSE:
        conditions |= {PERHAPS_BEST: region.best.unknown_if, BEST: region.best.holds_if}
    shapes = {style: Shape(condition, region.parameters) for style, condition in conditions.items()}
    window = window_for(list(shapes.values()))
    picture = canvas(f"{region.rule.name}: where it is {wording.region_claim(region)}", 5.6, 5)
    axes = tidy(picture.add_subplot())
    entries = [_draw(axes, shape, window, style) for style, shape in shapes.items() if shape.condition != FALSE]
    across, up = map(literal, region.parameters)
    axes.set(xlim=(window.low[0], window.high[0]), ylim=(window.low[1], window.high[1]), xlabel=across, ylabel=up)
    axes.set_title(literal(region.scope, 70, lines=2), fontsize=8)
    if entries:
        picture.legend(handles=entries, loc="outside lower center", ncols=len(entries), frameon=False)
    else:
        axes.text(0.5, 0.5, "nowhere", transform=axes.transAxes, horizontalalignment="center")
    return picture
