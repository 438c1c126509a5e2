"""The different samples that a few independent draws can give, with or without regard to their order.

Two draws from the options 0 and 1, with no regard to order, give the samples (0, 0), (0, 1) and (1, 1). Their `orders`
are 1, 2 and 1. They are built one place at a time: every sample so far gets every option, and equal results are merged.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from symlearn.floating.arrays import Array


def count_samples(options: int, size: int, ordered: bool) -> int:
    return options**size if ordered else math.comb(options + size - 1, size)


class Samples:
    """Every sample of `size` from the options 0, 1, …. Unless they are `ordered`, the sorted one stands for all."""

    def __init__(self, options: int, size: int, ordered: bool) -> None:
        self.options = options
        self.members = np.zeros((0, 1), dtype=int)  # by (place, sample)
        self.orders: Array = np.ones(1)  # how many each sample stands for
        self._grown: list[Array] = []  # for each place, the longer sample by (sample so far, next option)
        for length in range(1, size + 1):
            so_far, added = np.indices((len(self.orders), options)).reshape(2, -1)
            longer = np.vstack([self.members[:, so_far], added])
            if not ordered:
                longer.sort(axis=0)
            keys = np.ravel_multi_index(tuple(longer), (options,) * length)
            _, first, grown = np.unique(keys, return_index=True, return_inverse=True)
            self.members, self.orders = longer[:, first], np.bincount(grown, self.orders[so_far])
            self._grown.append(grown.reshape(-1, options))

    def __len__(self) -> int:
        return len(self.orders)

    def index(self, members: Sequence[Array]) -> Array:
        """Which sample these options make. There is an array of them for each place, and they broadcast."""
        found, *later = members  # a sample of one is its option
        for grown, member in zip(self._grown[1:], later, strict=True):
            found = grown.take(found * self.options + member)
        return found

    def chances(self, of_options: Array) -> Array:
        """How likely each sample is, by (sample, point), given the chances by (option, point)."""
        return math.prod((of_options[member] for member in self.members), start=self.orders[:, None])

    def ways_to_meet(self, counts: Array) -> Array:
        """In how many ways an individual and a sample of different others can be picked, in order, from a population.

        The head counts are by (option, point), and the ways by (her own option, sample, point). The sample is picked
        first, one place at a time, and she is any of those with her option who are left.
        """
        return (counts[:, None] - self.taken) * self.ways_to_pick(counts)

    def ways_to_pick(self, counts: Array) -> Array:
        """The same for the sample alone, by (sample, point). Before a factor can be negative, another is 0."""
        counts = counts.astype(float)  # the product is beyond NumPy's integers
        left = (counts[member] - taken for member, taken in zip(self.members, self._taken_before, strict=True))
        return math.prod(left, start=self.orders[:, None])

    @cached_property
    def _taken_before(self) -> list[Array]:
        """For each place, how many earlier ones have the same option, by (sample, one point)."""
        return [(self.members[:place] == member).sum(axis=0)[:, None] for place, member in enumerate(self.members)]

    @cached_property
    def taken(self) -> Array:
        """How often each option is in each sample, by (option, sample, one point)."""
        times = np.zeros((self.options, len(self), 1))
        for member in self.members:
            times[member, np.arange(len(self))] += 1
        return times
