"""A counterexample about stochastic dominance: which actions are dominant, and that they lose."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from symlearn.core import dominance, exact, reals
from symlearn.core.replay import figure
from symlearn.dynamics.canvas import INK, colours
from symlearn.dynamics.panels import LABELLED, bars, short
from symlearn.floating.arrays import Array, read_number
from symlearn.records.cases import Evaluation


class Order(NamedTuple):
    """An action is dominant if its curve is nowhere above another's. A curve is a mean loss, at each level."""

    holds: dominance.Order
    loss: Callable[[Array], Array]  # of the level less the payoff
    curve: str
    drawstyle: str
    adjective: str


ORDERS = {
    "first_order_monotone": Order(
        dominance.first_order, lambda gap: gap >= 0, "chance of paying at most the level", "steps-post", "dominant"
    ),
    "risk_averse": Order(
        dominance.less_risky, lambda gap: np.maximum(gap, 0), "mean shortfall below the level", "default", "safest"
    ),
}


def draw(curves: Axes, movement: Axes, found: Evaluation) -> None:
    """Each action's curve in one panel, and in the other f, with its total over the dominant actions."""
    order = ORDERS[found.claim]
    bandit = [
        tuple((exact.read_number(payoff, "bandit"), exact.read_number(chance, "bandit")) for payoff, chance in arm)
        for arm in (arm.items() for arm in found.case.bandit)
    ]
    best = dominance.dominant(bandit, order.holds)
    _curves(curves, found, order, best)
    change = figure(reals.total(exact.read_number(found.f[place].exact, "f") for place in best))
    who = f"action {best[0] + 1} loses" if len(best) == 1 else f"{len(best)} actions lose"
    bars(movement, found.f, f"expected movement f:\nthe {order.adjective} {who}")
    terms = " + ".join(f"f({place + 1})" for place in best) if len(best) <= 3 else "their total f"
    movement.set_xlabel(f"action\n{terms} = {short(change)}")


def _curves(axes: Axes, found: Evaluation, order: Order, best: list[int]) -> None:
    arms = [np.array([[read_number(x, "bandit") for x in draw] for draw in arm.items()]).T for arm in found.case.bandit]
    paid = np.unique(np.hstack(arms)[0])
    margin = np.ptp(paid) / 10
    levels = np.array([paid[0] - margin, *paid, paid[-1] + margin])
    others = [place for place in range(len(arms)) if place not in best]

    def curve(place: int) -> Array:
        payoffs, chances = arms[place]
        return order.loss(levels[:, None] - payoffs) @ chances

    # Actions that dominate each other have the same distribution, so one curve serves for them all.
    axes.plot(levels, curve(best[0]), color=INK, linewidth=2.5, drawstyle=order.drawstyle, label=order.adjective)
    for place, colour in zip(others, colours(len(others)), strict=True):
        label = f"action {place + 1}" if len(arms) <= LABELLED else ""
        axes.plot(levels, curve(place), color=colour, linestyle="--", drawstyle=order.drawstyle, label=label)
    axes.set_title(order.curve, fontsize=10)
    axes.set_xlabel("level of payoff")
    axes.legend(frameon=False, fontsize=8)
