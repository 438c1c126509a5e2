"""Looks for rest points by Newton's method, from seeded starts on many faces at once. It may miss some.

1. `_measure` finds the usual size of f, so that the tolerances do not depend on the units of the payoffs.
2. `_starts` draws points on each face, and `_newton` moves all of them together, in floats, within their faces.
3. `_on_face` sorts out those that came to rest. Many singular ones that stay apart in many digits are a continuum.
   On a kink of f the slopes cannot tell which are singular, so `_spreads` starts again from around each.
4. Any other must hold up as simple fractions, checked exactly, or in many digits: in floats a slow f passes for 0.
5. Near a flat root, floats cannot tell the way. So starts that only came close are also taken on in many digits.

The error that is given to an inexact point is an estimate, and no proved bound.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from flint import arb, fmpq

from symlearn.floating.arrays import Array, quietly
from symlearn.floating.programs import Program, Recorder
from symlearn.floating.wide import in_floats
from symlearn.rest_points.points import BALLS, Formulas, Point, is_at_rest
from symlearn.rest_points.refining import MOST_SHRINKING, as_rational, flat_root, regular_root
from symlearn.rest_points.solving import Piece, Support

# The starts.
STARTS = 2_400  # in all, shared among the faces
LEAST_STARTS, MOST_STARTS = 8, 300  # on one face
START_SHAPE = 0.7  # of their Dirichlet distribution: 1 would be uniform, and less favours the edges
OFF_EDGE = 1e-6  # added to each share of a start, which so begins well above ON_EDGE
MEASURED_AT = 30  # random points, which are enough for an order of magnitude

# Newton's method in floats, which have 16 digits. f and its derivatives are in units of f's usual size.
STEPS = 50  # at a double root a step only halves the distance, so about 20 are needed there
NUDGE = 1e-8  # for derivatives: near the root of a float's precision, where rounding and curvature cost alike
NOISE = 1e-7  # those derivatives have 8 digits, so a singular value below this fraction of the largest is dropped
DAMPING = 1  # a step is then at most 1/2 long, which suits the simplex
SETTLED = 1e-12  # f counts as 0 below this, which leaves four digits for rounding
CLOSE = 1e-8  # a start whose f has been below this may have been near a flat root
ON_EDGE = 1e-8  # a share no larger than NUDGE has left for a smaller face
STALLED = 1e-15  # a step this short changes only the last digit of a share

# Sorting out. At a double root, f is SETTLED within √SETTLED = 1e-6 of the point, with slopes of that size.
APART = 1e-4  # singular points closer than this are one: it is well above that scatter
SCATTER = 100 * SETTLED  # over the least slope, the same for regular points
SINGULAR = 1e-5  # a derivative with a singular value below this is singular: it is just above those slopes
SEVERAL = 5  # so many different singular points on one face are taken for a continuum,
EXTENT = 100 * APART  # if they spread further than this
AROUND = 16  # starts around a point that may be on a continuum, each within about a fraction EXTENT of it
THIN = 0.1  # their ends do not spread in a direction if they do so this much less than in another, as round a bend
CLOSE_TRIED = 3  # on one face, of the starts that only came close
MEMBER_ERROR = 1e-9  # given to a point of a continuum: SETTLED, with room for a shallow slope across it
JUMP = 1e-4  # where f is continuous it changes by less over that error, even if it is as steep as a square root
SIMPLE_DENOMINATOR = 1000  # of the fractions tried first. A wrong guess costs nothing, since it is checked exactly


class Search:
    """Arrays are by (share, point). `used` says which shares are positive on each point's face."""

    def __init__(self, f: Formulas) -> None:
        self.f, self.size = f, len(f.nodes)
        self.random = np.random.default_rng(0)
        recorder = Recorder(self.size)
        shares = recorder.vector(recorder.given("shares"))
        self._program = Program(recorder, f.at([shares(place + 1) for place in range(self.size)], recorder))

    @quietly
    def pieces(self, faces: Sequence[Support], seeds: Sequence[Point]) -> list[Piece]:
        """What is found on these faces. The `seeds` are further starts, which are likely to be near rest points."""
        self._measure()
        supports, points = self._starts(faces, seeds)
        used = np.array([np.isin(range(self.size), support) for support in supports]).T
        points, errors = self._newton(self._on_simplex(points * used), used)
        pieces = [_single(seed) for seed in seeds if is_at_rest(self.f, seed)]
        for face in faces:
            is_own = np.array([support == face for support in supports])
            in_use = used[:, is_own][:, :1]
            settled = points[:, is_own & (errors < SETTLED)]
            if settled.size:
                pieces += self._on_face(face, settled, in_use)
            close = np.flatnonzero(is_own & (errors >= SETTLED) & (errors < CLOSE))
            pieces += self._from_close(points[:, close[errors[close].argsort()]], settled, in_use)
        return pieces

    def _motion(self, points: Array) -> Array:
        return in_floats(self._program({"shares": points}), points.shape[1:])

    def _on_simplex(self, weights: Array) -> Array:
        return np.vstack([weights[block] / weights[block].sum(axis=0) for block in self.f.blocks])

    def _measure(self) -> None:
        """Finds the usual size of each population's f, and which shares stay at 0 once they are there."""
        weights = self.random.exponential(size=(self.size, MEASURED_AT))
        sizes = np.nan_to_num(abs(self._motion(self._on_simplex(weights))))
        # An f that is 0 may show as rounding errors in floats, and those are not its size.
        usual = [0 if self._is_still(block, weights) else sizes[block].mean() for block in self.f.blocks]
        self.scale = self._by_share([size or 1 for size in usual])
        inflows = np.empty(self.size)  # the most that flows to each share while it is 0
        for share in range(self.size):
            without_it = self._on_simplex(weights * (np.arange(self.size) != share)[:, None])
            inflows[share] = np.nan_to_num(abs(self._motion(without_it)[share])).max()
        most_inflow = self._by_share([inflows[block].max() for block in self.f.blocks])
        self.stays_out = most_inflow < SETTLED * self.scale

    def _is_still(self, block: range, weights: Array) -> bool:
        """Whether this population's f is 0, in many digits, at the shares that each column of weights gives."""
        for column in weights.T.tolist():
            with suppress(ArithmeticError):
                motion = self.f.at(self.f.in_proportion([fmpq(*weight.as_integer_ratio()) for weight in column]))
                if any(BALLS.sign(motion[place]) for place in block):
                    return False
        return True

    def _by_share(self, by_population: Sequence[float]) -> Array:
        """A column that has each population's value at each of its shares."""
        return np.repeat(by_population, [len(block) for block in self.f.blocks])[:, None]

    def _starts(self, faces: Sequence[Support], seeds: Sequence[Point]) -> tuple[list[Support], Array]:
        """The face of each start, and its weights. A larger face gets more, and a seed also starts on the last face."""
        weights = np.array([2.0 ** len(face) for face in faces])
        counts = np.clip(STARTS * weights / weights.sum(), LEAST_STARTS, MOST_STARTS).astype(int)
        supports = [face for face, count in zip(faces, counts, strict=True) for _ in range(count)]
        points = [self.random.gamma(START_SHAPE, size=(self.size, len(supports))) + OFF_EDGE]
        for seed in seeds:
            for face in {_support(seed), faces[-1]} & set(faces):
                supports.append(face)
                points.append(np.array(seed.floats)[:, None] + OFF_EDGE)
        return supports, np.hstack(points)

    def _residual(self, points: Array, used: Array) -> Array:
        """f, but over the share where that is a factor of it, so that the face's own edge is no solution."""
        return self._motion(points) / self.scale / np.where(used & self.stays_out, points, 1)

    def _directions(self, points: Array, used: Array) -> Array:
        """By (share, direction, point): each moves one share in use, at the cost of its population's largest."""
        directions = np.eye(self.size)[:, :, None] * used
        for block in self.f.blocks:
            largest = block.start + points[block].argmax(axis=0)
            for place in block:
                directions[largest, place, np.arange(points.shape[1])] -= used[place]
        return directions

    def _linearised(self, points: Array, used: Array) -> tuple[Array, Array, Array]:
        """The residual; and the directions and the derivatives along them, by (point, share, direction)."""
        directions = self._directions(points, used)
        # One evaluation serves for all: along the middle axis come the point itself, and then a nudge each way.
        offsets = np.concatenate([np.zeros_like(directions[:, :1]), directions], axis=1)
        moved = points[:, None] + NUDGE * offsets
        values = self._residual(moved.reshape(self.size, -1), np.tile(used, self.size + 1)).reshape(moved.shape)
        at_point, nudged = values[:, :1], values[:, 1:]
        slopes = np.nan_to_num((nudged - at_point) / NUDGE, posinf=0, neginf=0)
        return at_point[:, 0], directions.transpose(2, 0, 1), slopes.transpose(2, 0, 1)

    def _newton(self, points: Array, used: Array) -> tuple[Array, Array]:
        """For each start, the best point that it reached, and the size of the residual there."""
        best, least = points.copy(), np.full(points.shape[1], np.inf)
        active = np.arange(points.shape[1])
        for _ in range(STEPS):
            here, face = points[:, active], used[:, active]
            residual, directions, slopes = self._linearised(here, face)
            error = abs(residual).max(axis=0)
            is_better = error < least[active]
            best[:, active[is_better]], least[active[is_better]] = here[:, is_better], error[is_better]
            step = _damped_step(np.nan_to_num(residual), directions, slopes)
            there = self._on_simplex(np.maximum(here - step, here / MOST_SHRINKING))
            has_left = (face & self.stays_out & (there < ON_EDGE)).any(axis=0)
            least[active[has_left & (error >= SETTLED)]] = np.inf
            is_defined = np.isfinite(there).all(axis=0)
            is_moving = abs(step).max(axis=0) > STALLED
            goes_on = (error >= SETTLED) & ~has_left & is_defined & is_moving
            active = active[goes_on]
            points[:, active] = there[:, goes_on]
            if not len(active):
                break
        return best, least

    def _on_face(self, face: Support, points: Array, used: Array) -> Iterator[Piece]:
        """The continuum and the single rest points that these settled points of one face stand for."""
        _, directions, slopes = self._linearised(points, np.repeat(used, points.shape[1], axis=1))
        dimension = len(face) - len(self.f.blocks)
        steepness = np.linalg.svd(slopes, compute_uv=False)[:, :dimension]  # by (point, direction), the least last
        defects = (steepness <= SINGULAR).sum(axis=1)  # at each point, the directions in which f stays 0
        scatter = SCATTER / steepness[:, -1]  # how far a regular point may be from the root
        kept = _distinct(points, np.where(defects > 0, APART, scatter))
        seem_regular = kept[defects[kept] == 0]
        if len(seem_regular) >= SEVERAL:  # so many may be a continuum along a kink, which the slopes do not show
            defects[seem_regular] = list(self._spreads(points[:, seem_regular], used))
        regular, singular = kept[defects[kept] == 0], kept[defects[kept] > 0]
        for place in regular:
            inverse = _inverse(directions[place], slopes[place])
            if found := self._regular(points[:, place], used, inverse, scatter[place]):
                yield _single(found)
        yield from self._from_singular(face, points[:, singular], defects[singular], used)

    def _regular(self, point: Array, used: Array, inverse: Array, scatter: float) -> Point | None:
        """The rest point here, by the cheapest method that finds it. The `inverse` is of the residual's derivative."""
        units = self.scale[:, 0] * np.where((used & self.stays_out)[:, 0], point, 1)  # f over the residual
        return (
            as_rational(self.f, point.tolist(), SIMPLE_DENOMINATOR, scatter)
            or regular_root(self.f, point, inverse / units)
            or self._flat(point, used)
        )

    def _from_singular(self, face: Support, points: Array, defects: Array, used: Array) -> Iterator[Piece]:
        """One continuum, or else the flat roots round which these points are scattered."""
        distinct = _distinct(points, np.full(points.shape[1], APART))
        kept = [place for place in distinct if self._holds_at_ties(points[:, place])]
        members = np.array(sorted(points[:, kept].T.tolist())).reshape(-1, self.size)  # by (point, share)
        if not self._is_continuum(members, used):
            yield from map(_single, self._flat_roots(members, used))
            return
        # A direction in which f is flat, but not 0, is a defect and no dimension.
        spreads = list(self._spreads(_several_of(members).T, used))
        dimension = min(np.median(defects[kept]), max(1, np.median(spreads)))
        yield Piece(face, int(dimension), tuple(map(_member, members.tolist())))

    def _flat_roots(self, members: Array, used: Array) -> Iterator[Point]:
        """Refines one of these points, by (point, share), drops those that would lead to the same, and so on."""
        while len(members):
            if found := self._flat(members[0], used):
                yield found
                # The first one's distance shows how wide this root's scatter is. Twice that leaves room.
                distances = abs(members - found.floats).max(axis=1)
                members = members[distances > 2 * distances[0]]
            else:
                members = members[abs(members - members[0]).max(axis=1) > EXTENT]

    def _spreads(self, points: Array, used: Array) -> Iterator[int]:
        """For each point, in how many directions the starts around it come to rest. It is 0 if they all come back."""
        around = np.repeat(points, AROUND, axis=1)
        around *= 1 + EXTENT * self.random.standard_normal(around.shape)
        ends, errors = self._newton(self._on_simplex(around), np.repeat(used, around.shape[1], axis=1))
        for own, error in zip(np.hsplit(ends, points.shape[1]), errors.reshape(-1, AROUND), strict=True):
            settled = own[:, error < SETTLED]
            if len(_distinct(settled, np.full(settled.shape[1], APART))) < SEVERAL:
                yield 0
            else:
                centre = settled.mean(axis=1, keepdims=True)
                # The starts moved in proportion to each share. But a tiny share's scatter must not count as a spread.
                widths = np.linalg.svd((settled - centre) / (centre + EXTENT), compute_uv=False)
                yield int((widths > THIN * widths[0]).sum())

    def _holds_at_ties(self, point: Array) -> bool:
        """Whether f stays small once comparisons that are all but tied count as tied, as it does not at a jump."""
        try:
            motion = self.f.at(_member(point.tolist()).values)
        except ArithmeticError:
            return False
        return bool((abs(np.array(list(map(float, motion)))) < JUMP * self.scale[:, 0]).all())

    def _is_continuum(self, members: Array, used: Array) -> bool:
        """Whether these singular points, by (point, share), are more than the scatter round a few flat roots."""
        if len(members) < SEVERAL or np.ptp(members, axis=0).max() <= EXTENT:
            return False
        ends = np.array([found.floats for point in _several_of(members) if (found := self._flat(point, used))])
        return len(ends) > SEVERAL / 2 and len(_distinct(ends.T, np.full(len(ends), APART / 2))) == len(ends)

    def _from_close(self, points: Array, settled: Array, used: Array) -> Iterator[Piece]:
        """Rest points from the first few of these points, other than those near one that has settled."""
        known = np.hstack([settled, np.full((self.size, 1), np.inf)])
        points = points[:, abs(points[:, :, None] - known[:, None]).max(axis=0).min(axis=1) > EXTENT]
        for place in _distinct(points, np.full(points.shape[1], EXTENT))[:CLOSE_TRIED]:
            if found := self._flat(points[:, place], used):
                yield _single(found)

    def _flat(self, point: Array, used: Array) -> Point | None:
        directions = self._directions(point[:, None], used)[:, :, 0]
        found = flat_root(self.f, point, directions, self.scale[:, 0])
        return found or as_rational(self.f, point.tolist(), SIMPLE_DENOMINATOR, APART)


def _damped_step(residual: Array, directions: Array, slopes: Array) -> Array:
    """Newton's step by least squares, damped by the residual as in Levenberg and Marquardt's method.

    It leads to a rest point even where the derivative is singular, as on a continuum.
    """
    transposed = slopes.swapaxes(1, 2)
    normal = transposed @ slopes
    damping = DAMPING * (residual**2).sum(axis=0) + NOISE**2 * normal.trace(axis1=1, axis2=2) + SETTLED**2
    normal += damping[:, None, None] * np.eye(len(residual))
    along = np.linalg.solve(normal, transposed @ residual.T[:, :, None])
    return (directions @ along)[:, :, 0].T


def _inverse(directions: Array, slopes: Array) -> Array:
    """The matrix from a residual to Newton's step."""
    return directions @ np.linalg.pinv(slopes, NOISE)


def _several_of(members: Array) -> Array:
    """Some rows, evenly spaced."""
    return members[np.linspace(0, len(members) - 1, SEVERAL).astype(int)]


def _single(point: Point) -> Piece:
    return Piece(_support(point), 0, (point,))


def _member(values: Sequence[float]) -> Point:
    return Point(tuple(arb(value, MEMBER_ERROR) if value else fmpq(0) for value in values))


def _support(point: Point) -> Support:
    return tuple(place for place, value in enumerate(point.values) if value > 0)


def _distinct(points: Array, reach: Array) -> Array:
    """The place of the first point of each cluster. A point stands for all that are within its `reach`."""
    kept, left = [], np.arange(points.shape[1])
    while len(left):
        first = left[0]
        kept.append(first)
        left = left[abs(points[:, left] - points[:, [first]]).max(axis=0) > reach[first]]
    return np.array(kept, dtype=int)
