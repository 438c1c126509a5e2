"""A counterexample: its bandit, the expected movement, and the payoff falling. The labels are exact."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from symlearn.dynamics.arrays import read_number
from symlearn.dynamics.canvas import BLUE, GREY, INK, ORANGE, Picture, canvas, literal, tidy
from symlearn.records.cases import Evaluation, Figure

LABELLED = 8  # with more actions than this, numbers would overlap


def counterexample(found: Evaluation, title: str) -> Picture:
    picture = canvas(title or "A case", *((10, 3.9) if found.gain else (6, 4)))
    picture.supxlabel(literal(_setting(found), 120 if found.gain else 70, lines=3), fontsize=9)
    if found.gain is None:
        _response(tidy(picture.subplots()), found)
        return picture
    bandit, movement, payoff = map(tidy, picture.subplots(1, 3, width_ratios=(4, 3, 3)))
    _bandit(bandit, found)
    _bars(movement, found.f, "expected movement f")
    _payoff(payoff, found, found.gain)
    return picture


def _short(figure: Figure) -> str:
    return (figure.exact if len(figure.exact) <= 12 else f"≈ {figure.decimal:.3g}").replace("-", "−")


def _setting(found: Evaluation) -> str:
    case = found.case
    given = {**case.parameters, **case.state} | ({"population": case.population} if case.population else {})
    parts = [f"{k} = {v}" if isinstance(v, str) else f"{k} = ({', '.join(map(str, v))})" for k, v in given.items()]
    seen = ", ".join(f"action {action} paying {payoff}" for action, payoff in case.observation)
    return " · ".join([*parts, *[f"after {seen}"] * bool(seen)])


def _by_action(axes: Axes, size: int, title: str) -> None:
    axes.set(xlabel="action", xlim=(0.4, size + 0.6))
    axes.set_title(title, fontsize=10)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.18)


def _bandit(axes: Axes, found: Evaluation) -> None:
    size = found.case.actions
    for action, (arm, mean) in enumerate(zip(found.case.bandit, found.means, strict=True), 1):
        payoffs, chances = (np.array([read_number(text, "bandit") for text in part]) for part in (arm, arm.values()))
        axes.scatter([action] * len(arm), payoffs, s=8 + 260 * chances, color=BLUE, alpha=0.6, linewidths=0)
        axes.hlines(mean.decimal, action - 0.3, action + 0.3, color=INK, linewidth=1.2)
        if size > LABELLED:
            continue
        for text, payoff in zip(arm.values(), payoffs, strict=True):
            label = "sure" if len(arm) == 1 else f"chance {_short(Figure(text, read_number(text, 'bandit')))}"
            axes.annotate(label, (action, payoff), (0, 10), textcoords="offset points", ha="center", fontsize=8)
        axes.text(action + 0.32, mean.decimal, _short(mean), va="center", fontsize=8)
    _by_action(axes, size, "the bandit (a line marks each mean)")
    axes.set_ylabel("payoff")


def _bars(axes: Axes, figures: Sequence[Figure], title: str) -> None:
    heights = [figure.decimal for figure in figures]
    bars = axes.bar(range(1, len(heights) + 1), heights, 0.6, color=[ORANGE if h < 0 else BLUE for h in heights])
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.use_sticky_edges = False
    if len(heights) <= LABELLED:
        axes.bar_label(bars, list(map(_short, figures)), padding=2, fontsize=8)
    _by_action(axes, len(heights), title)


def _payoff(axes: Axes, found: Evaluation, gain: Figure) -> None:
    """The change is drawn from zero, since it can be far too small to see beside the payoff itself."""
    today = sum(share.decimal * mean.decimal for share, mean in zip(found.shares, found.means, strict=True))
    axes.axhline(0, color=GREY, linewidth=0.8, linestyle=":")
    gains = {"first rule: ": gain, "second rule: ": found.rival_gain} if found.rival_gain else {"": gain}
    for (whose, change), colour in zip(gains.items(), (ORANGE if gain.decimal < 0 else BLUE, INK), strict=False):
        axes.plot([0, 1], [0, change.decimal], "o-", color=colour, label=f"{whose}{found.gain_name} = {_short(change)}")
    trend = "falls" if gain.decimal < 0 else "rises" if gain.decimal > 0 else "stays the same"
    axes.set_title("expected payoff" + f" {trend}" * (len(gains) == 1), fontsize=10)
    axes.set_xticks([0, 1], ["today", "tomorrow"])
    axes.set_ylabel(f"change from {today:.4g}")
    axes.margins(0.18)
    axes.legend(frameon=False, fontsize=9)


def _response(axes: Axes, found: Evaluation) -> None:
    if found.response:
        _bars(axes, found.response, literal(found.fault or "the response", 70, lines=2))
        axes.set_ylabel("probability tomorrow")
    else:
        axes.text(0.5, 0.5, literal(found.fault or "there is no response to draw", 50, lines=4), ha="center")
        axes.set_axis_off()
