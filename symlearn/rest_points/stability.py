"""The derivative of f at a rest point, within the simplex, and its eigenvalues.

f is followed along rays from the point, so that a tie in a choice falls on the side to which the ray leads. It has a
derivative just if the slopes along rays are linear in their direction. A tie that is *flat*, as that of x³ > 0 is at 0,
has a slope of 0 along every ray, so no ray shows which side is taken. Then both sides must give the same.

A *steep* part, such as √x at 0, is continuous but has no finite slope. f may still have one, as x√x does.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import sympy as sp
from flint import acb, acb_mat, arb, fmpq, fmpq_mat

from symlearn.core.deciding import is_rational
from symlearn.language.interpreter import Thunk, Undefined, Value
from symlearn.rest_points.elimination import quadratic_roots
from symlearn.rest_points.points import BALLS, Balls, Formulas, Point, Scalar
from symlearn.rest_points.symbolic import Symbolic, expression

RAYS = 24  # along which linearity is tried, where some choice is tied
SMALL = 500  # parts in all of f, up to which irrational eigenvalues are worked out in closed form
Matrix = list[list[Value]]


class Eigenvalue(NamedTuple):
    value: complex
    sign: int  # of its real part
    exact: sp.Expr | None = None


@dataclass(slots=True)
class _Ray:
    """value + slope × ε, for a small ε > 0. If it is steep, all that is known is that it tends to the value."""

    value: Value
    slope: Value = 0
    is_steep: bool = False

    def __add__(self, other: Value) -> _Ray:
        other = _ray(other)
        return _Ray(self.value + other.value, self.slope + other.slope, self.is_steep or other.is_steep)

    def __mul__(self, other: Value) -> _Ray:
        if not isinstance(other, _Ray):
            return _Ray(self.value * other, self.slope * other, self.is_steep)
        # (a + o(1)) × bε = abε + o(ε), so a factor that vanishes with a finite slope makes up for a steep one.
        is_steep = (self.is_steep and not other.vanishes()) or (other.is_steep and not self.vanishes())
        return _Ray(self.value * other.value, self.value * other.slope + self.slope * other.value, is_steep)

    def vanishes(self) -> bool:
        return not self.is_steep and self.value == 0

    def __neg__(self) -> _Ray:
        return self * -1

    def __sub__(self, other: Value) -> _Ray:
        return self + -other

    def __rsub__(self, other: Value) -> _Ray:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def _ray(value: Value) -> _Ray:
    return value if isinstance(value, _Ray) else _Ray(value)


class _FlatTie(NamedTuple):
    """A comparison whose two sides have the same value and the same slope."""

    holds: bool  # at the point itself


class _Rays(Scalar):
    """Rays whose parts are numbers of another domain. A tie that a steep ray must decide raises `Undefined`."""

    def __init__(self, numbers: Balls | Symbolic) -> None:
        super().__init__()
        self.numbers = numbers
        self.met_a_tie = False
        self.took_an_unsure_side = False  # of a flat tie, whose other side gives something else

    def _is_zero(self, ray: _Ray) -> bool:
        return not ray.is_steep and not self.numbers.sign(ray.value) and not self.numbers.sign(ray.slope)

    def compare(self, relation: str, left: Value, right: Value) -> Value:
        holds, gap = super().compare(relation, left, right), left - right
        return _FlatTie(holds) if isinstance(gap, _Ray) and self._is_zero(gap) else holds

    def branch(self, condition: Value, then: Thunk, otherwise: Thunk) -> Value:
        if not isinstance(condition, _FlatTie):
            return super().branch(condition, then, otherwise)
        taken, other = (then(), otherwise) if condition.holds else (otherwise(), then)
        if not self._agrees(taken, other):
            self.took_an_unsure_side = True
        return taken

    def _agrees(self, taken: Value, other_side: Thunk) -> bool:
        try:
            other = other_side()
        except ArithmeticError:
            return False
        if isinstance(taken, bool | _FlatTie) or isinstance(other, bool | _FlatTie):  # parts of an `and` or an `or`
            return taken is other
        return self._is_zero(_ray(taken) - other)

    def _is_steep_tie(self, gap: Value) -> bool:
        return isinstance(gap, _Ray) and gap.is_steep and not self.numbers.sign(gap.value)

    def _larger(self, first: Value, second: Value) -> Value:
        """At a steep tie it is not known which is the larger, but both tend to the same value."""
        if self._is_steep_tie(first - second):
            return _Ray(_ray(first).value, is_steep=True)
        return super()._larger(first, second)

    def _smaller(self, first: Value, second: Value) -> Value:
        return -self._larger(-first, -second)

    def holds(self, value: Value, signs: frozenset[int]) -> bool:
        ray = _ray(value)
        sign = self.numbers.sign(ray.value)
        if not sign and ray.is_steep:
            raise Undefined("a tie has no slope")
        self.met_a_tie |= not sign and isinstance(value, _Ray)
        return (sign or self.numbers.sign(ray.slope)) in signs

    def quotient(self, top: Value, bottom: Value) -> Value:
        if is_rational(top) and is_rational(bottom):
            return fmpq(top) / bottom
        divisor = _ray(bottom)
        inverse = self.numbers.divide(1, divisor.value)
        return _Ray(inverse, -divisor.slope * inverse * inverse, divisor.is_steep) * top

    def exp(self, value: Value) -> _Ray:
        ray = _ray(value)
        power = self.numbers.function("exp", ray.value)
        return _Ray(power, power * ray.slope, ray.is_steep)

    def log(self, value: Value) -> _Ray:
        ray = _ray(value)
        return _Ray(self.numbers.function("log", ray.value), self.numbers.divide(ray.slope, ray.value), ray.is_steep)

    def radical(self, value: Value, degree: int) -> _Ray:
        ray = _ray(value)
        root = self.numbers.power(ray.value, fmpq(1, degree))
        return _Ray(root, self.numbers.divide(root * ray.slope, degree * ray.value), ray.is_steep)

    def power(self, base: Value, exponent: Value) -> Value:
        """A fractional power of what tends to 0 is steep if it is below 1, and otherwise has the slope 0."""
        is_root = is_rational(exponent) and exponent > 0 and exponent.denominator > 1
        if not (is_root and isinstance(base, _Ray) and not self.numbers.sign(base.value)):
            return super().power(base, exponent)
        return _Ray(0, 0, base.is_steep or exponent < 1)


def eigenvalues(f: Formulas, point: Point) -> list[Eigenvalue] | None:
    """With the largest real part first, or None if f has no derivative at the point."""
    try:
        matrix = _derivative(f, point, point.values, BALLS, tested=True)
    except ArithmeticError:
        return None
    if matrix is None:
        return None
    exact = None
    is_all_rational = all(is_rational(entry) for row in matrix for entry in row)
    if point.exact and not is_all_rational and _is_worth_closed_forms(f, point.exact):
        exact = _derivative(f, point, point.exact, Symbolic(), tested=False)
    found: list[Eigenvalue] = []
    for block in _blocks(matrix):
        found += _of_block(_part(matrix, block), exact and _part(exact, block))
    return sorted(found, key=lambda each: (-each.value.real, -each.value.imag))


def _is_worth_closed_forms(f: Formulas, shares: Sequence[sp.Expr]) -> bool:
    """Whether f is small, and no share is a root(…) of a polynomial in t."""
    parts = chain(*(node.walk() for node in f.nodes))
    is_small = len(list(islice(parts, SMALL + 1))) <= SMALL
    return is_small and not any(share.free_symbols for share in shares)


def _derivative(
    f: Formulas, point: Point, values: Sequence[Value], numbers: Balls | Symbolic, tested: bool
) -> Matrix | None:
    """In the shares other than each population's largest, which makes up the rest.

    If it is `tested`, it is None where a tie keeps the matrix from being the derivative.
    """
    floats, rays = point.floats, _Rays(numbers)
    largest = {place: max(block, key=floats.__getitem__) for block in f.blocks for place in block}
    moving = [place for place in largest if largest[place] != place]

    def along(direction: Sequence[int]) -> list[_Ray]:
        slopes = [0] * len(values)
        for place, speed in zip(moving, direction, strict=True):
            slopes[place] += speed
            slopes[largest[place]] -= speed
        motion = f.at([_Ray(*pair) for pair in zip(values, slopes, strict=True)], rays)
        changes = [_ray(motion[place]) for place in moving]
        if any(change.is_steep for change in changes):
            raise Undefined("f has no finite slope")
        return changes

    columns = [along([int(place == moved) for place in moving]) for moved in moving]
    matrix = [[ray.slope for ray in row] for row in zip(*columns, strict=True)]
    if tested and rays.met_a_tie:
        draws, unsure_rays = random.Random(0), 0
        for _ in range(RAYS):
            rays.took_an_unsure_side = False
            # A share that is 0 can only rise.
            signs = [draws.choice((1, -1)) if BALLS.sign(point.values[place]) else 1 for place in moving]
            direction = [sign * draws.randint(1, 10 ** draws.randint(1, 3)) for sign in signs]
            for row, ray in zip(matrix, along(direction), strict=True):
                linear = sum(entry * speed for entry, speed in zip(row, direction, strict=True))
                if BALLS.sign(ray.value) or BALLS.sign(ray.slope - linear):
                    return None
            if rays.took_an_unsure_side:
                unsure_rays += 1
        if unsure_rays == RAYS:  # a few rays may merely run along a tie that is not flat
            return None
    return matrix


def _blocks(matrix: Matrix) -> list[list[int]]:
    """The diagonal blocks, once the matrix is made block triangular. Its eigenvalues are theirs."""
    pattern = sp.Matrix([[abs(BALLS.sign(entry)) for entry in row] for row in matrix])
    return list(pattern.strongly_connected_components())


def _part(matrix: Matrix, block: Sequence[int]) -> Matrix:
    return [[matrix[row][column] for column in block] for row in block]


def _of_block(block: Matrix, exact: Matrix | None) -> Iterator[Eigenvalue]:
    if all(is_rational(entry) for row in block for entry in row):
        for factor, times in fmpq_mat(block).charpoly().factor()[1]:
            roots = [root for root, _ in factor.complex_roots()]
            for _ in range(times):
                yield from _matched(roots, _closed_roots(factor.coeffs()))
    elif len(block) == 1:
        yield from _matched([acb(block[0][0])], [_tidy(exact[0][0])] if exact else [])
    else:
        forms = []
        if exact and len(block) == 2:
            (a, b), (c, d) = exact
            forms = quadratic_roots(_tidy(a * d - b * c), _tidy(-a - d), 1)
        yield from _matched(_approximate(block), forms)


def _closed_roots(coefficients: Sequence[fmpq]) -> list[sp.Expr]:
    if len(coefficients) == 2:
        return [expression(-coefficients[0] / coefficients[1])]
    return quadratic_roots(*coefficients) if len(coefficients) == 3 else []


def _tidy(constant: Value) -> sp.Expr:
    constant = expression(constant)
    return min(constant, sp.expand(constant), key=sp.count_ops) if Symbolic().sign(constant) else sp.S.Zero


def _approximate(block: Matrix) -> list[acb]:
    """An error e in the entries of a matrix of size m can move an eigenvalue by about the m-th root of e."""
    entries = [arb(entry) for row in block for entry in row]
    size = max(abs(entry).mid() for entry in entries)
    error = max(*(entry.rad() / size for entry in entries), arb(2) ** -300)
    radius = arb(0, (size * error.root(len(block))).upper())
    return [root.mid() + acb(radius, radius) for root in acb_mat(block).mid().eig(algorithm="approx")]


def _matched(roots: Sequence[acb], forms: Sequence[sp.Expr]) -> list[Eigenvalue]:
    """Each root, with the closed form that is nearest to it, if there are any."""
    found = []
    for root in roots:
        value = complex(*(float(part) if BALLS.sign(part) else 0 for part in (root.real, root.imag)))
        form = min(forms, key=partial(_distance, root), default=None)
        found.append(Eigenvalue(value, BALLS.sign(root.real), form))
    return found


def _distance(root: acb, form: sp.Expr) -> arb:
    """It is no float, since an eigenvalue may be beyond their range."""
    real, imaginary = (arb(str(part)) for part in form.evalf().as_real_imag())
    return abs(acb(real, imaginary) - root).mid()
