"""The different samples that a few independent draws can give, with or without regard to their order.

Two draws from the options 0 and 1, with no regard to order, give the samples (0, 0), (0, 1) and (1, 1). Their `orders`
are 1, 2 and 1. They are built one place at a time: every sample so far gets every option, and equal results are merged.
"""

import math
from collections.abc import Sequence

import numpy as np

from symlearn.floating.arrays import Array


def count_samples(options: int, size: int, ordered: bool) -> int:
    return options**size if ordered else math.comb(options + size - 1, size)


class Samples:
    """Every sample of `size` from the options 0, 1, …. Unless they are `ordered`, the sorted one stands for all."""

    def __init__(self, options: int, size: int, ordered: bool) -> None:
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
        found = np.zeros((), dtype=int)
        for grown, member in zip(self._grown, members, strict=True):
            found = grown[found, member]
        return found

    def chances(self, of_options: Array) -> Array:
        """How likely each sample is, by (sample, point), given the chances by (option, point)."""
        return math.prod((of_options[member] for member in self.members), start=self.orders[:, None])
