"""What all the pictures share: the figure, its colours, and text that stays text."""

import io
import textwrap
from os import PathLike
from pathlib import Path

from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symlearn.dynamics.outputs import PICTURES, picture_output
from symlearn.files.output import ending
from symlearn.render.plain import safe

BLUE, ORANGE, GREY, INK = "#0072b2", "#d55e00", "#9aa0a6", "#202124"
PALETTE = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for colour-blind readers
SHOWN_RUNS = 20


class Picture(Figure):
    """A figure that shows in Jupyter without pyplot."""

    notes: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = ()  # the files that it was made from

    def encoded(self, form: str) -> bytes:
        """The same picture gives the same bytes: no date goes in."""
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
    picture = Picture(figsize=(width, height), layout="constrained")
    picture.suptitle(literal(title, int(width * 10), lines=3), fontsize=11)
    return picture


def literal(text: str, width: int = 24, lines: int = 1) -> str:
    """A user's text, cut to fit. Matplotlib would read what stands between dollar signs as a formula."""
    wrapped = textwrap.wrap(safe(text), width)
    return ("\n".join(wrapped[:lines]) + "…" * (len(wrapped) > lines)).replace("$", r"\$")


def colours(count: int) -> list:
    return [*PALETTE[:count]] if count <= len(PALETTE) else [colormaps["turbo"](k / (count - 1)) for k in range(count)]


def tidy(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    return axes
