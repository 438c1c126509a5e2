"""Paths of the mean dynamic in continuous time, chosen and cut so that they cover a picture. `portraits` draws them."""

from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from symlearn.dynamics.distributions import rounded_off
from symlearn.floating.arrays import Array
from symlearn.floating.shares import InShares
from symlearn.records.equilibria import Equilibria, Shares

STRIDE = 0.005  # the length of a step, in shares
STRIDES = 700  # each way from a chosen start; a user's start is followed for three times as many
CLEARANCE = 0.05  # between a chosen start and the paths that are already drawn
SHORTEST_CYCLE = 20  # strides
CLOSING = 0.7 * STRIDE  # a cycle passes within half a stride of its start, and this leaves room for error
Place = Callable[[list[Array]], Array]  # from each population's shares to the picture's (x or y, point)
Motion = Callable[[Array], Array]  # f, for all populations' shares by (share, point)


def _split(shares: Array, sizes: list[int]) -> list[Array]:
    return [shares[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]


def in_arrays(points: Sequence[Shares]) -> list[Array]:
    """Each population's shares, by (action, point)."""
    by_population = zip(*points, strict=True)
    return [np.array([[share.value.real for share in own] for own in each]).T for each in by_population]


def motion_of(found: Equilibria, sizes: list[int]) -> Motion:
    """The mean dynamic on arrays. It is 0 where it is undefined."""
    f = InShares([change for own in found.f for change in own], max(sizes))
    return lambda shares: np.nan_to_num(f.at(_split(shares, sizes)))


def paths_in_picture(
    motion: Motion, sizes: list[int], starts: Sequence[list[Array]], place: Place, grid: list[Array]
) -> list[Array]:
    """Each is by (x or y, stride). A start that is chosen for the user is followed into its past too."""

    def placed(shares: Array) -> list[Array]:
        return [place(_split(path, sizes)) for path in shares.transpose(2, 1, 0)]

    if starts:
        first = np.array([np.concatenate(start) for start in starts]).T
        return list(map(_until_it_ends, placed(_followed(motion, sizes, first, 1, 3 * STRIDES))))
    points = np.vstack(grid)
    count = points.shape[1]
    both = placed(_followed(motion, sizes, np.tile(points, 2), np.repeat([1, -1], count), STRIDES))
    paths: list[Array] = []
    for future, past in zip(both[:count], both[count:], strict=True):
        drawn = np.hstack([np.full((2, 1), np.inf), *paths])  # with a point at infinity, so that it is never empty
        if np.hypot(*(drawn - future[:, :1])).min() > CLEARANCE:
            future = _until_it_ends(future, drawn)
            past = _until_it_ends(past, drawn)
            is_closed = future.shape[1] > SHORTEST_CYCLE and np.hypot(*(future[:, -1] - future[:, 0])) < STRIDE
            up_to_start = past[:, :0:-1]
            paths.append(future if is_closed else np.hstack([up_to_start, future]))
    return paths


def _followed(motion: Motion, sizes: list[int], shares: Array, sense: Array | int, strides: int) -> Array:
    """The paths by (stride, share, start), by Runge and Kutta's method of order four.

    They are taken at one speed, which changes no path, so that slow parts cost no more than fast ones. The `sense` is
    1 for a path into the future, and -1 for one into the past.
    """

    def on_simplex(points: Array) -> Array:
        return np.vstack([rounded_off(own) for own in _split(points, sizes)])

    def heading(points: Array) -> Array:
        change = motion(on_simplex(points))
        return sense * np.nan_to_num(change / np.linalg.norm(change, axis=0))

    path, going = [shares], np.ones(shares.shape[1], dtype=bool)
    while going.any() and len(path) <= strides:
        first = heading(shares)
        second = heading(shares + STRIDE / 2 * first)
        third = heading(shares + STRIDE / 2 * second)
        fourth = heading(shares + STRIDE * third)
        ahead = shares + STRIDE / 6 * (first + 2 * second + 2 * third + fourth)
        # A path ends where it turns back within a stride, as at a rest point, or where its past leaves the simplex.
        going &= (np.linalg.norm(ahead - shares, axis=0) > STRIDE / 4) & ((sense > 0) | (ahead.min(axis=0) >= 0))
        shares = np.where(going, on_simplex(ahead), shares)
        path.append(shares)
    return np.array(path)


def _until_it_ends(path: Array, drawn: Array | None = None) -> Array:
    """The path until it stops, or closes on itself, or has long run beside one that is `drawn`."""
    path = path[:, np.append(True, np.diff(path).any(axis=0))]  # a path that has ended repeats its last point
    from_start = np.hypot(*(path - path[:, :1]))
    back = np.flatnonzero((from_start < CLOSING) & (np.arange(len(from_start)) > SHORTEST_CYCLE))
    if len(back):
        return np.hstack([path[:, : back[0] + 1], path[:, :1]])
    if drawn is not None:
        gaps = np.hypot(*(path[:, :, None] - drawn[:, None, ::2])).min(axis=1)
        beside = np.flatnonzero(gaps < STRIDE)
        if len(beside):
            return path[:, : beside[0]]
    return path
