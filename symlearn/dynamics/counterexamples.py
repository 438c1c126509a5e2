"""A counterexample: its bandit, the expected movement, and the payoff falling. The labels are exact."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from symlearn.dynamics.arrays import read_number
from symlearn.dynamics.canvas import BLUE, GREY, INK, ORANGE, Picture, canvas, literal, tidy
from symlearn.records.cases import Evaluation, Figure

LABELLED = 8  # with more actions than this, numbers would overlap
LONGEST_EXACT = 12  # characters; a longer number is shown as a decimal


def counterexample(found: Evaluation, title: str) -> Picture:
    """Three panels for a case with a gain, and otherwise one for its response."""
    title = title or "A case"
    if found.gain is None:
        picture = canvas(title, 6, 4)
        picture.supxlabel(literal(_setting(found), 70, lines=3), fontsize=9)
        _response(tidy(picture.subplots()), found)
        return picture
    picture = canvas(title, 10, 3.9)
    picture.supxlabel(literal(_setting(found), 120, lines=3), fontsize=9)
    bandit, movement, payoff = map(tidy, picture.subplots(1, 3, width_ratios=(4, 3, 3)))
    _bandit(bandit, found)
    _bars(movement, found.f, "expected movement f")
    _payoff(payoff, found, found.gain)
    return picture


def _short(figure: Figure) -> str:
    return figure.shortened(LONGEST_EXACT, digits=3).replace("-", "−")


def _colour_of(change: float) -> str:
    return ORANGE if change < 0 else BLUE


def _setting(found: Evaluation) -> str:
    """The caption: the case's parameters, state, population and observation."""
    case = found.case
    given: dict[str, Sequence[object]] = {**case.parameters, **case.state}
    if case.population:
        given["population"] = case.population
    parts = []
    for name, value in given.items():
        shown = value if isinstance(value, str) else f"({', '.join(map(str, value))})"
        parts.append(f"{name} = {shown}")
    if case.observation:
        parts.append("after " + ", ".join(f"action {action} paying {payoff}" for action, payoff in case.observation))
    return " · ".join(parts)


def _by_action(axes: Axes, size: int, title: str) -> None:
    """Titles a panel, and puts the actions along its horizontal axis."""
    axes.set(xlabel="action", xlim=(0.4, size + 0.6))
    axes.set_title(title, fontsize=10)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.18)


def _bandit(axes: Axes, found: Evaluation) -> None:
    """A dot for each payoff of each action, whose area grows with its chance."""
    size = found.case.actions
    for action, (arm, mean) in enumerate(zip(found.case.bandit, found.means, strict=True), 1):
        payoffs = np.array([read_number(text, "bandit") for text in arm])
        chances = np.array([read_number(text, "bandit") for text in arm.values()])
        axes.scatter([action] * len(arm), payoffs, s=8 + 260 * chances, color=BLUE, alpha=0.6, linewidths=0)
        axes.hlines(mean.decimal, action - 0.3, action + 0.3, color=INK, linewidth=1.2)
        if size > LABELLED:
            continue
        for exact, chance, payoff in zip(arm.values(), chances, payoffs, strict=True):
            label = "sure" if len(arm) == 1 else f"chance {_short(Figure(exact, chance))}"
            axes.annotate(label, (action, payoff), (0, 10), textcoords="offset points", ha="center", fontsize=8)
        axes.text(action + 0.32, mean.decimal, _short(mean), va="center", fontsize=8)
    _by_action(axes, size, "the bandit (a line marks each mean)")
    axes.set_ylabel("payoff")


def _bars(axes: Axes, figures: Sequence[Figure], title: str) -> None:
    heights = [figure.decimal for figure in figures]
    bars = axes.bar(range(1, len(heights) + 1), heights, 0.6, color=list(map(_colour_of, heights)))
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.use_sticky_edges = False
    if len(heights) <= LABELLED:
        axes.bar_label(bars, list(map(_short, figures)), padding=2, fontsize=8)
    _by_action(axes, len(heights), title)


def _payoff(axes: Axes, found: Evaluation, gain: Figure) -> None:
    """The change is drawn from zero, since it can be far too small to see beside the payoff itself."""
    today = sum(share.decimal * mean.decimal for share, mean in zip(found.shares, found.means, strict=True))
    axes.axhline(0, color=GREY, linewidth=0.8, linestyle=":")

    def line(whose: str, change: Figure, colour: str) -> None:
        axes.plot([0, 1], [0, change.decimal], "o-", color=colour, label=f"{whose}{found.gain_name} = {_short(change)}")

    if found.rival_gain:
        line("first rule: ", gain, _colour_of(gain.decimal))
        line("second rule: ", found.rival_gain, INK)
        axes.set_title("expected payoff", fontsize=10)
    else:
        line("", gain, _colour_of(gain.decimal))
        axes.set_title(f"expected payoff {_trend(gain.decimal)}", fontsize=10)
    axes.set_xticks([0, 1], ["today", "tomorrow"])
    axes.set_ylabel(f"change from {today:.4g}")
    axes.margins(0.18)
    axes.legend(frameon=False, fontsize=9)


def _trend(change: float) -> str:
    if change < 0:
        return "falls"
    if change > 0:
        return "rises"
    return "stays the same"


def _response(axes: Axes, found: Evaluation) -> None:
    if found.response:
        _bars(axes, found.response, literal(found.fault or "the response", 70, lines=2))
        axes.set_ylabel("probability tomorrow")
    else:
        axes.text(0.5, 0.5, literal(found.fault or "there is no response to draw", 50, lines=4), ha="center")
        axes.set_axis_off()
