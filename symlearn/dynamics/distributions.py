"""Probability distributions in floating point. The first axis of an array runs over what can be drawn."""

import numpy as np
from numpy.random import Generator

from symlearn.floating.arrays import Array

SLACK = 1e-7  # how far rounding may take a response from being a distribution


def is_distribution(chances: Array) -> Array:
    """Whether the chances are a distribution but for rounding, at each place along the other axes. NaN is not."""
    return (chances.min(axis=0) >= -SLACK) & (abs(chances.sum(axis=0) - 1) <= SLACK)


def rounded_off(shares: Array) -> Array:
    """A distribution without the rounding error, which would otherwise grow from step to step."""
    shares = np.maximum(shares, 0)
    return shares / shares.sum(axis=0)


def draw_from(shares: Array, random: Generator) -> Array:
    """An action at each point of the shares, counted from 0."""
    return draw(shares.cumsum(axis=0), random)


def draws_from(shares: Array, shape: tuple[int, ...], random: Generator) -> Array:
    """Independent actions of this shape, counted from 0. Its last axis runs over the points of the shares."""
    cumulative = shares.cumsum(axis=0).reshape(len(shares), *[1] * (len(shape) - 1), -1)
    return draw(np.broadcast_to(cumulative, (len(shares), *shape)), random)


def multinomial(counts: Array, weights: Array, random: Generator) -> Array:
    """How many of so many independent draws fall on each option. The weights are by (option, *counts.shape).

    NumPy's own gives the last option whatever rounding leaves over, which could bring back an action that has died out.
    Here the last option that has any weight takes all who are left, with a chance of exactly 1.
    """
    from_here_on = weights[::-1].cumsum(axis=0)[::-1]
    chances = weights / np.where(from_here_on > 0, from_here_on, 1)
    drawn, left = [], counts
    for chance in chances[:-1]:
        drawn.append(random.binomial(left, chance))
        left = left - drawn[-1]
    return np.array([*drawn, left])


def draw(cumulative: Array, random: Generator) -> Array:
    """A random index along the first axis of these cumulative chances, for each place along the others."""
    # The last entry is left out: it should be 1, and if it is rounded down, a draw could pass the end.
    return (random.random(cumulative.shape[1:]) >= cumulative[:-1]).sum(axis=0)
