"""Looks for rest points by Newton's method, from seeded starts on many faces at once. It may miss some."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from symlearn.floating.arrays import Array, Arrays, quietly
from symlearn.floating.wide import stacked
from symlearn.rest_points.points import Formulas, Point, is_at_rest
from symlearn.rest_points.solving import Piece, Support

STARTS = 2_400  # in all, shared among the faces
LEAST_STARTS, MOST_STARTS = 8, 300  # on one face
STEPS = 50
NUDGE = 1e-8  # for derivatives
SETTLED = 1e-12  # f counts as 0 below this, in units of its usual size
APART = 1e-4  # points closer than this are one
SINGULAR = 1e-5  # a derivative with a singular value below this, in the same units, is singular
SEVERAL = 5  # so many different singular points on one face are taken for a continuum
POLISHED, RADIUS = 1e-70, 1e-50  # the last step of a point that is refined, and the error that it is then given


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
        weights = self.random.exponential(size=(self.size, 30))
        sizes = np.nan_to_num(abs(self._motion(self._on_simplex(weights))))
        self.scale = np.vstack([np.full((len(block), 1), sizes[block].mean() or 1) for block in self.f.blocks])
        without = [self._on_simplex(weights * (np.arange(self.size) != k)[:, None]) for k in range(self.size)]
        inflow = np.array([np.nan_to_num(abs(self._motion(points)[k])).max() for k, points in enumerate(without)])
        most_inflow = np.vstack([np.full((len(block), 1), inflow[block].max()) for block in self.f.blocks])
        self.stays_out = most_inflow < SETTLED * self.scale

    def _starts(self, faces: Sequence[Support], seeds: Sequence[Point]) -> tuple[list[Support], Array]:
        weights = np.array([2.0 ** len(face) for face in faces])
        counts = np.clip(STARTS * weights / weights.sum(), LEAST_STARTS, MOST_STARTS).astype(int)
        supports = [face for face, count in zip(faces, counts, strict=True) for _ in range(count)]
        points = [self.random.gamma(0.7, size=(self.size, len(supports))) + 1e-6]
        for seed in seeds:
            for face in {_support(seed), faces[-1]} & set(faces):
                supports.append(face)
                points.append(np.array(seed.floats)[:, None] + 1e-6)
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
        moved = points[:, None] + NUDGE * np.concatenate([np.zeros_like(directions[:, :1]), directions], axis=1)
        values = self._residual(moved.reshape(self.size, -1), np.tile(used, self.size + 1)).reshape(moved.shape)
        slopes = np.nan_to_num((values[:, 1:] - values[:, :1]) / NUDGE, posinf=0, neginf=0)
        return values[:, 0], directions.transpose(2, 0, 1), slopes.transpose(2, 0, 1)

    def _newton(self, points: Array, used: Array) -> tuple[Array, Array]:
        """Where the points end, and which of them are at rest there."""
        found, active = np.zeros(points.shape[1], dtype=bool), np.arange(points.shape[1])
        for _ in range(STEPS):
            here, face = points[:, active], used[:, active]
            residual, directions, slopes = self._linearised(here, face)
            error = abs(residual).max(axis=0)
            found[active] = error < SETTLED
            step = (directions @ np.linalg.pinv(slopes, 1e-7) @ np.nan_to_num(residual).T[:, :, None])[:, :, 0].T
            there = self._on_simplex(np.maximum(here - step, here / 10))
            has_left = (face & self.stays_out & (there < 1e-8)).any(axis=0)
            goes_on = (error >= SETTLED) & ~has_left & np.isfinite(there).all(axis=0) & (abs(step).max(axis=0) > 1e-15)
            active = active[goes_on]
            points[:, active] = there[:, goes_on]
            if not len(active):
                break
        return points, found

    def _on_face(self, face: Support, points: Array, used: Array) -> Iterator[Piece]:
        _, directions, slopes = self._linearised(points, np.repeat(used, points.shape[1], axis=1))
        ranks = (np.linalg.svd(slopes, compute_uv=False) > SINGULAR).sum(axis=1)
        defects = len(face) - len(self.f.blocks) - ranks  # at each point, the directions in which f stays 0
        singular = points[:, defects > 0]
        is_continuum = singular.shape[1] >= SEVERAL and np.ptp(singular, axis=1).max() > 100 * APART
        if is_continuum:
            members = sorted(singular.T.tolist())
            yield Piece(face, int(np.median(defects[defects > 0])), tuple(_rough(point, 1e-9) for point in members))
        for place, point in enumerate(points.T):
            if is_continuum and defects[place] > 0:
                continue
            units = self.scale[:, 0] * np.where((used & self.stays_out)[:, 0], point, 1)
            inverse = directions[place] @ np.linalg.pinv(slopes[place], 1e-7) / units
            found = self._as_rational(point.tolist(), 1000, APART) or self._refined(point, inverse)
            found = found or _rough(point.tolist(), APART / 10)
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
        if not all(abs(sum(values[place] for place in block) - 1) < 1e-9 for block in self.f.blocks):
            return None  # it has left the simplex
        fractions = [Fraction(int((value.mid() * 2**200).floor().unique_fmpz()), 2**200) for value in values]
        return self._as_rational(fractions, 10**18, RADIUS) or Point(tuple(value * arb(1, RADIUS) for value in values))

    def _with_tiny_shares(self, values: list[arb]) -> list[arb]:
        """A share too small for those digits, as a logit's can be, is what flows in over the rate of leaving."""
        values = [value if value > RADIUS else arb(0) for value in values]
        pairs = enumerate(zip(values, self.f.at(values), strict=True))
        inflows = {place: arb(flow) for place, (value, flow) in pairs if value == 0 and flow > 0}
        later = self.f.at([inflows.get(place, value) for place, value in enumerate(values)])
        tiny = {place: (flow * flow / (flow - later[place])).mid() for place, flow in inflows.items()}
        return [tiny.get(place, value) for place, value in enumerate(values)]

    def _balanced(self, values: list[arb]) -> list[arb]:
        totals = {place: sum(values[k] for k in block) for block in self.f.blocks for place in block}
        return [(value / totals[place]).mid() for place, value in enumerate(values)]


def _rough(values: Sequence[float], error: float) -> Point:
    return Point(tuple(arb(value, error) if value else fmpq(0) for value in values))


def _support(point: Point) -> Support:
    return tuple(place for place, value in enumerate(point.values) if value > 0)


def _distinct(points: Array) -> Array:
    kept = []
    while points.shape[1]:
        kept.append(points[:, 0])
        points = points[:, abs(points - points[:, :1]).max(axis=0) > APART]
    return np.array(kept).T
