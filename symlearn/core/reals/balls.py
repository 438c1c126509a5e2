"""Intervals that certainly hold a number.

FLINT calls such an interval a *ball*, since it keeps a midpoint and a radius. Every operation on balls rounds outwards,
so the true result is always inside. A higher *precision*, in bits, gives a smaller ball.
"""

from flint import arb, ctx, fmpz_poly

from symlearn.core.reals.arithmetic import Number, Real

PRECISIONS = (64, 256, 1024, 4096)  # tried in turn, until one settles the question


def ball(value: Number, precision: int = PRECISIONS[0]) -> arb:
    """An interval that certainly holds the number."""
    with ctx.workprec(precision):
        return _ball(value, precision)


def _ball(value: Number, precision: int) -> arb:
    """The same, where FLINT has already been set to that precision."""
    if not isinstance(value, Real):
        return arb(value)
    if precision not in value.balls:
        parts = [_ball(arg, precision) for arg in value.args]
        match value.op:
            case "add":
                found = sum(parts)
            case "mul":
                found = parts[0] * parts[1]
            case "inverse":
                found = 1 / parts[0]
            case "radical":
                found = (parts[0].log() / value.detail).exp()
            case "root":
                found = root_balls(value.detail.polynomial, precision)[value.detail.rank]
            case "exp":
                found = parts[0].exp()
            case "log":
                found = parts[0].log()
        value.balls[precision] = found
    return value.balls[precision]


def root_balls(polynomial: fmpz_poly, precision: int = PRECISIONS[0]) -> list[arb]:
    """An interval for each real root, in ascending order. FLINT gives those an imaginary part of exactly 0."""
    with ctx.workprec(precision):
        return [root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero()]
