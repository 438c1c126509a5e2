"""What all the pictures share: the figure, its colours, and text that stays text."""

import io
import textwrap
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from matplotlib import colormaps, rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from matplotlib.typing import ColorType

from symlearn.dynamics.outputs import PICTURES, picture_output
from symlearn.files.output import ending
from symlearn.render.plain import safe

BLUE, ORANGE, GREY, INK = "#0072b2", "#d55e00", "#9aa0a6", "#202124"
PALETTE = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for colour-blind readers
MARKERS = "os^Dv*PX<>ph"  # so that lines can be told apart in grey too
_GRID = 2**30  # places for a panel's edge across the figure: far finer than a pixel, and far coarser than float error


class _RepeatableLayout(ConstrainedLayoutEngine):
    """Matplotlib's constrained layout, with the same result to the last bit each time.

    Its solver's answer can differ in the last bit from run to run. No eye sees that, but an SVG names each panel's
    clipping box by a hash of its exact corners. So the corners are rounded to a grid.
    """

    def execute(self, fig: Figure) -> None:
        panels = [axes for axes in fig.axes if axes.get_in_layout()]
        for axes in panels:
            # The layout depends a little on where it starts, so a second drawing must not start from the first.
            if cell := axes.get_subplotspec():
                axes.set_subplotspec(cell)
        super().execute(fig)
        for axes in panels:
            corners = axes.get_position(original=True).get_points()
            axes.set_position(Bbox((corners * _GRID).round() / _GRID))
            axes.set_in_layout(True)  # `set_position` takes a panel out of the layout


class Picture(Figure):
    """A figure that shows in Jupyter without pyplot."""

    notes: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = ()  # the files that it was made from
    heading: Text

    def drop_title(self) -> None:
        self.heading.set_visible(False)
        self.heading.set_in_layout(False)

    def key(self, lines: Sequence[Artist], caption: Sequence[str]) -> None:
        """Puts a key to these lines below the picture, headed by the parts of a caption."""
        text = literal(" · ".join(filter(None, caption)), int(self.get_figwidth() * 12), lines=3)
        spacing = {"columnspacing": 1.2, "handletextpad": 0.5}
        self.legend(handles=lines, title=text, loc="outside lower center", ncols=5, frameon=False, **spacing)

    def encoded(self, form: str) -> bytes:
        """The picture as "png", "svg" or "pdf". No date goes in, so the same picture gives the same bytes."""
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(form)
        with io.BytesIO() as buffer, rc_context({"svg.hashsalt": "symlearn", "pdf.fonttype": 42}):
            self.savefig(buffer, format=form, dpi=130, metadata=undated)
            return buffer.getvalue()

    def save(self, path: str | PathLike[str]) -> None:
        form = ending(path)[1:] if ending(path) in PICTURES else "png"
        picture_output(path, self.inputs).write(self.encoded(form))

    def _repr_png_(self) -> bytes:
        return self.encoded("png")


def canvas(title: str, width: float, height: float) -> Picture:
    """An empty picture with a title. Its size is in inches."""
    picture = Picture(figsize=(width, height), layout=_RepeatableLayout())
    picture.heading = picture.suptitle(literal(title, int(width * 10), lines=3), fontsize=11)
    return picture


def literal(text: str, width: int = 24, lines: int = 1) -> str:
    """A user's text, cut to fit. Matplotlib would read what stands between dollar signs as a formula."""
    wrapped = textwrap.wrap(safe(text), width)
    shown = "\n".join(wrapped[:lines])
    if len(wrapped) > lines:
        shown += "…"
    return shown.replace("$", r"\$")


def colours(count: int) -> list[ColorType]:
    """A colour for each action: from the palette if it has enough, or else spread over a rainbow."""
    if count <= len(PALETTE):
        return list(PALETTE[:count])
    return [colormaps["turbo"](k / (count - 1)) for k in range(count)]


def tidy(axes: Axes) -> Axes:
    """The same axes, without the top and right of their frame."""
    axes.spines[["top", "right"]].set_visible(False)
    return axes
