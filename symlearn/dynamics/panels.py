"""What the panels of a counterexample share: exact labels, and actions along the horizontal axis."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from symlearn.dynamics.canvas import BLUE, INK, ORANGE
from symlearn.floating.arrays import read_number
from symlearn.records.cases import Figure

LABELLED = 8  # with more actions than this, numbers would overlap
LONGEST_EXACT = 12  # characters; a longer number is shown as a decimal


def figure_of(text: str) -> Figure:
    """A number of a case."""
    return Figure(text, read_number(text, "case"))


def short(figure: Figure) -> str:
    return figure.shortened(LONGEST_EXACT, digits=3).replace("-", "−")


def colour_of(change: float) -> str:
    return ORANGE if change < 0 else BLUE


def by_action(axes: Axes, size: int, title: str) -> None:
    """Titles a panel, and puts the actions along its horizontal axis."""
    axes.set(xlabel="action", xlim=(0.4, size + 0.6))
    axes.set_title(title, fontsize=10)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.18)


def bars(axes: Axes, figures: Sequence[Figure], title: str) -> None:
    heights = [figure.decimal for figure in figures]
    drawn = axes.bar(range(1, len(heights) + 1), heights, 0.6, color=list(map(colour_of, heights)))
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.use_sticky_edges = False
    if not any(heights):  # the axis would be scaled to a rounding error
        axes.set_ylim(-1, 1)
    if len(heights) <= LABELLED:
        axes.bar_label(drawn, list(map(short, figures)), padding=2, fontsize=8)
    by_action(axes, len(heights), title)
