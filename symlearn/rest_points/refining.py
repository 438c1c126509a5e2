"""Takes a rest point that was found in floats on to many digits, or to simple fractions that are checked exactly.

The error that is given to an inexact point is an estimate, and no proved bound.
"""

from collections.abc import Sequence
from fractions import Fraction

from flint import arb, arb_mat, ctx, fmpq

from symlearn.floating.arrays import Array
from symlearn.rest_points.points import BITS, Formulas, Point, is_at_rest

STEPS = 150
FRACTION_BITS = 200  # 60 digits, which is finer than RADIUS
OFF_SIMPLEX = 1e-9  # shares whose sum is further than this from 1 have lost more than tiny shares

# A regular root, at which the derivative has an inverse.
POLISHED = 1e-70  # the last step. Each gains the 8 digits of a derivative in floats, so about ten are needed
RADIUS = 1e-50  # the error that the point is then given, with 20 digits to spare
LONG_DENOMINATOR = 10**18  # such fractions are 1e-36 apart, so one within RADIUS is hardly there by chance

# A flat root, such as that of x³. Of order m, it has only an m-th of the digits that f has.
FLAT_BITS = 2 * BITS
FLAT_NUDGE = 1e-100  # for derivatives, which so have over 100 of those 240 digits
FLAT_POLISHED = 1e-18
FLAT_SETTLED = 1e-60  # of f too, since steps are also short where they only creep along a kink
FLAT_NOISE = 1e-230  # f is 0 but for rounding
FLAT_RADIUS = 1e-15  # a step covers about an m-th of the distance, so this has room for any likely order
FLAT_DENOMINATOR = 10**6
PATIENCE = 10  # steps in which f must halve. To reach FLAT_SETTLED within STEPS, it must halve at each on average
MOST_DOUBLINGS = 5  # of one step
MOST_SHRINKING = 10  # a step divides a share by at most this, and so keeps it positive


def as_rational(f: Formulas, values: Sequence[float | Fraction], denominator: int, error: float) -> Point | None:
    """A rest point with small denominators near these values, if there is one."""
    near = [Fraction(value).limit_denominator(denominator) for value in values]
    if any(abs(simple - Fraction(value)) > error for simple, value in zip(near, values, strict=True)):
        return None
    if any(sum(near[place] for place in block) != 1 for block in f.blocks):
        return None
    point = Point.rational([fmpq(value.numerator, value.denominator) for value in near])
    return point if is_at_rest(f, point) else None


def regular_root(f: Formulas, start: Array, inverse: Array) -> Point | None:
    """By Newton's method, with the inverse of the derivative held fixed. None if that does not converge."""
    # Floats miss the simplex by rounding, and just off it f may be 0 where it is not on it.
    values, last_length = _balanced(f, list(map(arb, start.tolist()))), arb("inf")
    matrix = arb_mat(inverse.tolist())
    try:
        for _ in range(STEPS):
            steps = (matrix * arb_mat([[change] for change in f.at(values)])).mid().entries()
            values = _balanced(f, [value - step for value, step in zip(values, steps, strict=True)])
            length = max(map(abs, steps))
            if length < POLISHED:
                break
            if not length < last_length:
                return None
            last_length = length
        else:
            return None
        values = _with_tiny_shares(f, values)
    except ArithmeticError:
        return None
    if not all(abs(sum(values[place] for place in block) - 1) < OFF_SIMPLEX for block in f.blocks):
        return None  # it has left the simplex
    exact = as_rational(f, list(map(_as_fraction, values)), LONG_DENOMINATOR, RADIUS)
    point = exact or Point(tuple(value * arb(1, RADIUS) for value in values))
    return point if is_at_rest(f, point) else None  # the steps also end where the inverse takes f to 0


def _with_tiny_shares(f: Formulas, values: list[arb]) -> list[arb]:
    """A share too small for those digits, as a logit's can be, is what flows in over the rate of leaving."""
    values = [value if value > RADIUS else arb(0) for value in values]
    pairs = enumerate(zip(values, f.at(values), strict=True))
    inflows = {place: arb(flow) for place, (value, flow) in pairs if value == 0 and flow > 0}
    # Near 0, f = inflow − rate × share. One more value of f, at share = inflow, gives the rate.
    later = f.at([inflows.get(place, value) for place, value in enumerate(values)])
    tiny = {place: (flow * flow / (flow - later[place])).mid() for place, flow in inflows.items()}
    return [tiny.get(place, value) for place, value in enumerate(values)]


def flat_root(f: Formulas, start: Array, directions: Array, units: Array) -> Point | None:
    """A rest point at which the derivative may be singular, or None if the steps lead to none.

    They move along the `directions`, by (share, direction). The `units` are the usual size of each share's f.
    """
    try:
        with ctx.workprec(FLAT_BITS):
            values = _Descent(f, directions, units).end(_balanced(f, list(map(arb, start.tolist()))))
    except ArithmeticError:
        return None
    if values is None:
        return None
    exact = as_rational(f, list(map(_as_fraction, values)), FLAT_DENOMINATOR, FLAT_RADIUS)
    point = exact or Point(tuple(arb(value, FLAT_RADIUS) if value > FLAT_RADIUS else fmpq(0) for value in values))
    return point if is_at_rest(f, point) else None  # f may tend to 0 at a jump, and not be 0 there


class _Descent:
    """Levenberg and Marquardt's method. It is Newton's, but damped by the size of f, so it needs no inverse."""

    def __init__(self, f: Formulas, directions: Array, units: Array) -> None:
        self.f, self.units = f, units.tolist()
        self.directions = directions[:, directions.any(axis=0)].tolist()

    def end(self, values: list[arb]) -> list[arb] | None:
        sizes: list[arb] = []  # of f, at each step
        for _ in range(STEPS):
            residual = self._residual(values)
            step = self._step(values, residual)
            sizes.append(max(map(abs, residual)))
            if max(map(abs, step)) < FLAT_POLISHED and sizes[-1] < FLAT_SETTLED:
                return values
            if len(sizes) > PATIENCE and min(sizes[-PATIENCE:]) > min(sizes[:-PATIENCE]) / 2:
                return None
            values = self._furthest_gain(values, step)
        return None

    def _residual(self, values: list[arb]) -> list[arb]:
        return [(arb(change) / unit).mid() for change, unit in zip(self.f.at(values), self.units, strict=True)]

    def _step(self, values: list[arb], residual: list[arb]) -> list[arb]:
        damping = _square(residual)
        if max(map(abs, residual)) < FLAT_NOISE:  # its slopes may be rounding errors too, and would lead anywhere
            return residual
        rows = []  # the slopes along each direction
        for direction in zip(*self.directions, strict=True):
            nudged = [value + FLAT_NUDGE * speed for value, speed in zip(values, direction, strict=True)]
            rows.append([(new - old) / FLAT_NUDGE for new, old in zip(self._residual(nudged), residual, strict=True)])
        slopes = arb_mat(rows)
        normal = slopes * slopes.transpose()
        for place in range(len(rows)):
            normal[place, place] += damping + normal[place, place] * FLAT_NUDGE  # no less than the slopes' own error
        along = normal.solve(slopes * arb_mat([[each] for each in residual]), algorithm="approx")
        return (arb_mat(self.directions) * along).mid().entries()

    def _furthest_gain(self, values: list[arb], step: list[arb]) -> list[arb]:
        """Towards a flat root a step falls far short, so it is doubled for as long as that makes f smaller."""

        def moved(times: int) -> list[arb]:
            pairs = zip(values, step, strict=True)
            return _balanced(self.f, [max(value - times * change, value / MOST_SHRINKING) for value, change in pairs])

        best = moved(1)
        least = _square(self._residual(best))
        for doublings in range(1, MOST_DOUBLINGS + 1):
            further = moved(2**doublings)
            size = _square(self._residual(further))
            if not size < least:
                break
            best, least = further, size
        return best


def _square(vector: Sequence[arb]) -> arb:
    return arb(sum(each * each for each in vector)).mid()


def _balanced(f: Formulas, values: list[arb]) -> list[arb]:
    """The values, scaled so that each population's sum to 1."""
    return [share.mid() for share in f.in_proportion(values)]


def _as_fraction(value: arb) -> Fraction:
    unit = 2**FRACTION_BITS
    return Fraction(int((value * unit).mid().floor().mid().unique_fmpz()), unit)
