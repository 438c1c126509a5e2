"""Looks for rest points by Newton's method, from seeded starts on many faces at once. It may miss some.

1. `_measure` finds the usual size of f, so that the tolerances do not depend on the units of the payoffs.
2. `_starts` draws points on each face, and `_newton` moves all of them together, in floats, within their faces.
3. `_on_face` sorts out those that came to rest. Many singular ones, far apart, are taken for a continuum.
4. Any other is given as the first of these that works: simple fractions, checked exactly; some 50 digits; its floats.

The error that is given to an inexact point is an estimate, and no proved bound.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from symlearn.floating.arrays import Array, Arrays, quietly
from symlearn.floating.wide import stacked
from symlearn.rest_points.points import Formulas, Point, is_at_rest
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
SETTLED = 1e-12  # f counts as 0 below this, which leaves four digits for rounding
MOST_SHRINKING = 10  # a step divides a share by at most this, and so keeps it positive
ON_EDGE = 1e-8  # a share no larger than NUDGE has left for a smaller face
STALLED = 1e-15  # a step this short changes only the last digit of a share

# Sorting out. At a double root, f is SETTLED within √SETTLED = 1e-6 of the point, with slopes of that size.
APART = 1e-4  # points closer than this are one: it is well above that scatter
SINGULAR = 1e-5  # a derivative with a singular value below this is singular: it is just above those slopes
SEVERAL = 5  # so many different singular points on one face are taken for a continuum,
EXTENT = 100 * APART  # if they spread further than this, and so are not the scatter round one flat root
MEMBER_ERROR = 1e-9  # given to a point of a continuum: SETTLED, with room for a shallow slope across it
ROUGH_ERROR = APART / 10  # given to a point that could not be refined: above the scatter, and below APART
SIMPLE_DENOMINATOR = 1000  # of the fractions tried first. A wrong guess costs nothing, since it is checked exactly

# Refining a point in many digits.
POLISHED = 1e-70  # the last step. Each gains the 8 digits of the derivative, so a regular root needs about ten
RADIUS = 1e-50  # the error that the point is then given, with 20 digits to spare
FRACTION_BITS = 200  # 60 digits, which is finer than RADIUS
LONG_DENOMINATOR = 10**18  # such fractions are 1e-36 apart, so one within RADIUS is hardly there by chance
OFF_SIMPLEX = 1e-9  # shares whose sum is further than this from 1 have lost more than tiny shares


class Search:
    """Arrays are by (share, point). `used` says which shares are positive on each point's face."""

    def __init__(self, f: Formulas) -> None:
        self.f, self.size = f, len(f.nodes)
        self.random = np.random.default_rng(0)

    @quietly
    def pieces(self, faces: Sequence[Support], seeds: Sequence[Point]) -> list[Piece]:
        """What is found on these faces. The `seeds` are further starts, which are likely to be near rest points."""
        self._measure()
        supports, points = self._starts(faces, seeds)
        used = np.array([np.isin(range(self.size), support) for support in supports]).T
        points, found = self._newton(self._on_simplex(points * used), used)
        pieces = [Piece(_support(seed), 0, (seed,)) for seed in seeds if is_at_rest(self.f, seed)]
        for face in faces:
            own = np.flatnonzero(found & np.array([support == face for support in supports]))
            if len(own):
                pieces += self._on_face(face, _distinct(points[:, own]), used[:, own[:1]])
        return pieces

    def _motion(self, points: Array) -> Array:
        return np.asarray(stacked(self.f.at(list(points), Arrays(self.size)), points.shape[1:]))

    def _on_simplex(self, weights: Array) -> Array:
        return np.vstack([weights[block] / weights[block].sum(axis=0) for block in self.f.blocks])

    def _measure(self) -> None:
        """Finds the usual size of each population's f, and which shares stay at 0 once they are there."""
        weights = self.random.exponential(size=(self.size, MEASURED_AT))
        sizes = np.nan_to_num(abs(self._motion(self._on_simplex(weights))))
        self.scale = self._by_share([sizes[block].mean() or 1 for block in self.f.blocks])
        inflows = np.empty(self.size)  # the most that flows to each share while it is 0
        for share in range(self.size):
            without_it = self._on_simplex(weights * (np.arange(self.size) != share)[:, None])
            inflows[share] = np.nan_to_num(abs(self._motion(without_it)[share])).max()
        most_inflow = self._by_share([inflows[block].max() for block in self.f.blocks])
        self.stays_out = most_inflow < SETTLED * self.scale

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
        """Where the points end, and which of them are at rest there."""
        found, active = np.zeros(points.shape[1], dtype=bool), np.arange(points.shape[1])
        for _ in range(STEPS):
            here, face = points[:, active], used[:, active]
            residual, directions, slopes = self._linearised(here, face)
            error = abs(residual).max(axis=0)
            found[active] = error < SETTLED
            residual_columns = np.nan_to_num(residual).T[:, :, None]  # by (point, share, 1)
            step = (_inverse(directions, slopes) @ residual_columns)[:, :, 0].T
            there = self._on_simplex(np.maximum(here - step, here / MOST_SHRINKING))
            has_left = (face & self.stays_out & (there < ON_EDGE)).any(axis=0)
            is_defined = np.isfinite(there).all(axis=0)
            is_moving = abs(step).max(axis=0) > STALLED
            goes_on = (error >= SETTLED) & ~has_left & is_defined & is_moving
            active = active[goes_on]
            points[:, active] = there[:, goes_on]
            if not len(active):
                break
        return points, found

    def _on_face(self, face: Support, points: Array, used: Array) -> Iterator[Piece]:
        """The continuum and the single rest points that these distinct points of one face stand for."""
        _, directions, slopes = self._linearised(points, np.repeat(used, points.shape[1], axis=1))
        ranks = (np.linalg.svd(slopes, compute_uv=False) > SINGULAR).sum(axis=1)
        defects = len(face) - len(self.f.blocks) - ranks  # at each point, the directions in which f stays 0
        singular = points[:, defects > 0]
        is_continuum = singular.shape[1] >= SEVERAL and np.ptp(singular, axis=1).max() > EXTENT
        if is_continuum:
            members = tuple(_rough(point, MEMBER_ERROR) for point in sorted(singular.T.tolist()))
            yield Piece(face, int(np.median(defects[defects > 0])), members)
        for place, point in enumerate(points.T):
            if is_continuum and defects[place] > 0:
                continue
            # The slopes are the residual's, and refining works with f itself.
            units = self.scale[:, 0] * np.where((used & self.stays_out)[:, 0], point, 1)
            inverse = _inverse(directions[place], slopes[place]) / units
            found = self._as_rational(point.tolist(), SIMPLE_DENOMINATOR, APART) or self._refined(point, inverse)
            found = found or _rough(point.tolist(), ROUGH_ERROR)
            yield Piece(_support(found), 0, (found,))

    def _as_rational(self, values: Sequence[float | Fraction], denominator: int, error: float) -> Point | None:
        """A rest point with small denominators near these values, if there is one."""
        near = [Fraction(value).limit_denominator(denominator) for value in values]
        if any(abs(simple - Fraction(value)) > error for simple, value in zip(near, values, strict=True)):
            return None
        if any(sum(near[place] for place in block) != 1 for block in self.f.blocks):
            return None
        point = Point.rational([fmpq(value.numerator, value.denominator) for value in near])
        return point if is_at_rest(self.f, point) else None

    def _refined(self, start: Array, inverse: Array) -> Point | None:
        """Goes on in many digits, with the inverse of the derivative held fixed. None if that does not converge."""
        values = list(map(arb, start.tolist()))
        try:
            for _ in range(STEPS):
                motion = self.f.at(values)
                steps = [arb(sum(arb(a) * b for a, b in zip(row, motion, strict=True))) for row in inverse.tolist()]
                values = self._balanced([(value - step).mid() for value, step in zip(values, steps, strict=True)])
                if all(abs(step.mid()) < POLISHED for step in steps):
                    break
            else:
                return None
            values = self._with_tiny_shares(values)
        except ArithmeticError:
            return None
        if not all(abs(sum(values[place] for place in block) - 1) < OFF_SIMPLEX for block in self.f.blocks):
            return None  # it has left the simplex
        exact = self._as_rational(list(map(_as_fraction, values)), LONG_DENOMINATOR, RADIUS)
        return exact or Point(tuple(value * arb(1, RADIUS) for value in values))

    def _with_tiny_shares(self, values: list[arb]) -> list[arb]:
        """A share too small for those digits, as a logit's can be, is what flows in over the rate of leaving."""
        values = [value if value > RADIUS else arb(0) for value in values]
        pairs = enumerate(zip(values, self.f.at(values), strict=True))
        inflows = {place: arb(flow) for place, (value, flow) in pairs if value == 0 and flow > 0}
        # Near 0, f = inflow − rate × share. One more value of f, at share = inflow, gives the rate.
        later = self.f.at([inflows.get(place, value) for place, value in enumerate(values)])
        tiny = {place: (flow * flow / (flow - later[place])).mid() for place, flow in inflows.items()}
        return [tiny.get(place, value) for place, value in enumerate(values)]

    def _balanced(self, values: list[arb]) -> list[arb]:
        """The values, scaled so that each population's sum to 1."""
        totals = {place: sum(values[k] for k in block) for block in self.f.blocks for place in block}
        return [(value / totals[place]).mid() for place, value in enumerate(values)]


def _inverse(directions: Array, slopes: Array) -> Array:
    """The matrix from a residual to Newton's step. By least squares, it also leads to a continuum."""
    return directions @ np.linalg.pinv(slopes, NOISE)


def _as_fraction(value: arb) -> Fraction:
    unit = 2**FRACTION_BITS
    return Fraction(int((value.mid() * unit).floor().unique_fmpz()), unit)


def _rough(values: Sequence[float], error: float) -> Point:
    return Point(tuple(arb(value, error) if value else fmpq(0) for value in values))


def _support(point: Point) -> Support:
    return tuple(place for place, value in enumerate(point.values) if value > 0)


def _distinct(points: Array) -> Array:
    """One point of each cluster."""
    kept = []
    while points.shape[1]:
        kept.append(points[:, 0])
        points = points[:, abs(points - points[:, :1]).max(axis=0) > APART]
    return np.array(kept).T
