"""A counterexample: its bandit, the expected movement, and the payoff falling. The labels are exact."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from symlearn.dynamics import dominance
from symlearn.dynamics.canvas import BLUE, GREY, INK, Picture, canvas, colours, literal, tidy
from symlearn.dynamics.panels import LABELLED, bars, by_action, colour_of, figure_of, short
from symlearn.floating.arrays import read_number
from symlearn.records.cases import Evaluation, Figure

LISTED_INDIVIDUALS = 12  # a larger population is given by its head counts
CAPTION_LINES = 6


def counterexample(found: Evaluation, title: str) -> Picture:
    """Three panels for a case with a gain, and otherwise one for its response."""
    title = title or "A case"
    if found.gain is None:
        picture = canvas(title, 6, 4)
        picture.supxlabel(literal(_setting(found), 70, CAPTION_LINES), fontsize=9)
        _response(tidy(picture.subplots()), found)
        return picture
    picture = canvas(title, 10, 3.9)
    picture.supxlabel(literal(_setting(found), 120, CAPTION_LINES), fontsize=9)
    left, middle, right = map(tidy, picture.subplots(1, 3, width_ratios=(4, 3, 3)))
    if found.observes.means and not found.rival_gain:
        bars(left, found.means, "mean payoffs")
        bars(middle, found.shares, "shares p")
        bars(right, found.f, f"mean dynamic f, with {found.gain_name} = {short(found.gain)}")
        return picture
    if found.case.worlds:
        _worlds(left, found)
    else:
        _bandit(left, found)
    if found.claim in dominance.ORDERS:
        dominance.draw(middle, right, found)
    else:
        bars(middle, found.f, "expected movement f")
        _payoff(right, found, found.gain)
    return picture


def _setting(found: Evaluation) -> str:
    """The caption: the case's parameters, state, population and observation."""
    case = found.case
    given: dict[str, Sequence[object]] = {**case.parameters, **case.state}
    if len(case.population) > LISTED_INDIVIDUALS:
        counts = Counter(case.population)
        given["head counts"] = [counts[action] for action in range(1, case.actions + 1)]
    elif case.population:
        given["population"] = case.population
    if case.payoffs:
        given["u"] = case.payoffs
    if found.observes.means and found.gain is None:  # no panel shows the means, which are sure payoffs
        given["pi"] = [payoff for arm in case.bandit for payoff in arm]
    parts = []
    for name, value in given.items():
        shown = value if isinstance(value, str) else f"({', '.join(map(str, value))})"
        parts.append(f"{name} = {shown}")
    if case.observation and found.observes.means:
        parts.append(f"from action {case.observation[0][0]}")
    elif case.observation:
        parts.append("after " + ", ".join(f"action {action} paying {payoff}" for action, payoff in case.observation))
    return " · ".join(parts)


def _bandit(axes: Axes, found: Evaluation) -> None:
    """A dot for each payoff of each action, whose area grows with its chance."""
    size = found.case.actions
    for action, (arm, mean) in enumerate(zip(found.case.bandit, found.means, strict=True), 1):
        payoffs = np.array([read_number(text, "bandit") for text in arm])
        chances = np.array([read_number(text, "bandit") for text in arm.values()])
        axes.scatter([action] * len(arm), payoffs, s=8 + 260 * chances, color=BLUE, alpha=0.6, linewidths=0)
        _mean(axes, action, mean, size)
        if size > LABELLED:
            continue
        for exact, chance, payoff in zip(arm.values(), chances, payoffs, strict=True):
            label = "sure" if len(arm) == 1 else f"chance {short(Figure(exact, chance))}"
            axes.annotate(label, (action, payoff), (0, 10), textcoords="offset points", ha="center", fontsize=8)
    by_action(axes, size, "the bandit (a line marks each mean)")
    axes.set_ylabel("payoff")


def _worlds(axes: Axes, found: Evaluation) -> None:
    """A line for each world, through what every action pays in it. The area of its dots grows with its chance."""
    size, worlds = found.case.actions, found.case.worlds
    actions = np.arange(1, size + 1)
    asides = 0.3 * ((np.arange(len(worlds)) + 0.5) / len(worlds) - 0.5)  # so that no world hides another
    for world, colour, aside in zip(worlds, colours(len(worlds)), asides, strict=True):
        chance, payoffs = figure_of(world.probability), [read_number(text, "worlds") for text in world.payoffs]
        dots = np.sqrt(8 + 260 * chance.decimal)
        style: dict[str, Any] = {
            "color": colour,
            "alpha": 0.7,
            "linewidth": 1,
            "markersize": dots,
            "markeredgewidth": 0,
        }
        axes.plot(actions + aside, payoffs, "o-", label=f"chance {short(chance)}", **style)
    for action, mean in enumerate(found.means, 1):
        _mean(axes, action, mean, size)
    by_action(axes, size, "the joint payoffs (a black line marks each mean)")
    axes.set_ylabel("payoff")
    if len(worlds) <= LABELLED:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=3, frameon=False, fontsize=8)


def _mean(axes: Axes, action: int, mean: Figure, size: int) -> None:
    axes.hlines(mean.decimal, action - 0.3, action + 0.3, color=INK, linewidth=1.2)
    if size <= LABELLED:
        axes.text(action + 0.32, mean.decimal, short(mean), va="center", fontsize=8)


def _payoff(axes: Axes, found: Evaluation, gain: Figure) -> None:
    """The change is drawn from zero, since it can be far too small to see beside the payoff itself."""
    today = sum(share.decimal * mean.decimal for share, mean in zip(found.shares, found.means, strict=True))
    axes.axhline(0, color=GREY, linewidth=0.8, linestyle=":")

    def line(whose: str, change: Figure, colour: str) -> None:
        axes.plot([0, 1], [0, change.decimal], "o-", color=colour, label=f"{whose}{found.gain_name} = {short(change)}")

    if found.rival_gain:
        line("first rule: ", gain, colour_of(gain.decimal))
        line("second rule: ", found.rival_gain, INK)
        axes.set_title("expected payoff", fontsize=10)
    else:
        line("", gain, colour_of(gain.decimal))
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
        bars(axes, found.response, literal(found.fault or "the response", 70, lines=2))
        axes.set_ylabel("rate of switching" if found.observes.means else "probability tomorrow")
    else:
        axes.text(0.5, 0.5, literal(found.fault or "there is no response to draw", 50, lines=4), ha="center")
        axes.set_axis_off()
