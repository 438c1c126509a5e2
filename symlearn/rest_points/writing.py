"""Puts f, rest points and continua into records, with each formula and number as short as it can be made."""

import math
from collections.abc import Sequence
from itertools import starmap

import sympy as sp
from flint import arb, fmpq

from symlearn.core.deciding import ZERO
from symlearn.language import build
from symlearn.language.interpreter import Value
from symlearn.language.syntax import RELATIONS, Node, name
from symlearn.records.equilibria import Continuum, Number, Part, RestPoint, Shares
from symlearn.rest_points.conditions import CHOICES, canonical
from symlearn.rest_points.points import Formulas, Point, is_nash
from symlearn.rest_points.rings import Polynomial, Ratio, Ring, Unsolved, variables
from symlearn.rest_points.solving import Piece
from symlearn.rest_points.stability import Eigenvalue, eigenvalues
from symlearn.rest_points.symbolic import expression, written

DIGITS = 12  # of a number that is not exact
LONGEST = 400  # characters of an exact eigenvalue
MOST_TERMS = 400  # of a polynomial that is worth factoring, where it has atoms


def shortest(shares: Sequence[Sequence[sp.Symbol]], formula: sp.Expr, share: sp.Symbol) -> sp.Expr:
    """A short formula with the value of this share's f on the simplex. Choices that do not cancel stay as typed."""
    regrouped = canonical(formula)
    ring = Ring(shares, [regrouped])
    try:
        ratios = [ring.on_simplex(regrouped), ring.ratio(regrouped).cancelled()]
    except Unsolved:
        return formula
    small = [each for each in ratios if len(each.top) <= MOST_TERMS or not ring.has_atoms(each.top)]
    limit = math.inf if formula.has(*CHOICES) else _length(formula)
    forms = [_factored(ring, ratio, limit) for ratio in small]
    forms.append(formula)
    if small and not ratios[0].bottom.is_constant():  # as in the logit dynamic, it may be a target less the share
        target = _factored(ring, ratios[0].minus(ring.on_simplex(-share)), limit)
        forms.append(None if target is None else target - share)
    smooth = [form for form in forms if form is not None and not form.has(*CHOICES)]
    return min(smooth, key=_length, default=formula)


def _length(formula: sp.Expr) -> int:
    return sum(1 for _ in sp.preorder_traversal(formula))


def _factored(ring: Ring, ratio: Ratio, limit: float) -> sp.Expr | None:
    """With a population's last share in place of what its others leave.

    It is None if it would be longer than the limit, or keep a choice, since SymPy is slow to build a long formula.
    """
    whole = ring.face(range(ring.size))
    lasts = [(whole[block[-1]], ring.symbols[block[-1]]) for block in ring.blocks]
    if any(ring.meanings[place].has(*CHOICES) for place in variables(*ratio)):
        return None
    factorings = [polynomial.factor() for polynomial in ratio]
    terms = (powers for _, factors in factorings for factor, _ in factors for powers in factor.monoms())
    if sum(len(powers) - powers.count(0) for powers in terms) > 2 * limit:  # with room for those that merge
        return None

    def named(factor: Polynomial) -> sp.Expr:
        for rest, symbol in lasts:
            if factor == -rest:
                return -symbol
        return ring.expression(factor)

    def product(content: fmpq, factors: Sequence[tuple[Polynomial, int]]) -> tuple[sp.Expr, sp.Expr]:
        scale, rest = sp.Mul(*(named(factor) ** int(power) for factor, power in factors)).as_coeff_Mul()
        return scale * expression(content), rest

    (above, top), (below, bottom) = starmap(product, factorings)
    scale, factors = above / below, list(sp.Mul.make_args(top))
    sums = [place for place, factor in enumerate(factors) if factor.is_Add]
    if scale < 0 and sums:  # the minus goes into the last bracket
        scale = -scale
        factors[sums[-1]] = -factors[sums[-1]]
    return sp.Mul(scale, *factors, 1 / bottom)


def _share(value: Value, exact: sp.Expr | None) -> Number:
    if exact is not None:
        return Number(str(written(exact)), float(value), True)
    decimal = float(value)
    if decimal < 1e-300 and value > 0:  # it is too small for a float
        return Number(arb(value).mid().str(6, radius=False), decimal, False)
    error = float(arb(value).rad())
    digits = min(DIGITS, max(1, round(math.log10(decimal / error)))) if decimal > error > 0 else DIGITS
    return Number(f"{decimal:.{digits}g}", decimal, False)


def _shares(point: Point, blocks: Sequence[range]) -> Shares:
    exact = point.exact or [None] * len(point.values)
    return tuple(tuple(_share(point.values[place], exact[place]) for place in block) for block in blocks)


def _in_parts(exact: sp.Expr, value: complex) -> str:
    """With the real part first, if SymPy has set the two apart."""
    real, rest = exact.as_independent(sp.I, as_Add=True)
    if not rest:
        return str(written(real))
    size = rest.xreplace({sp.I: 1 if value.imag > 0 else -1})
    imaginary = build.mul(written(size), name("I"))
    if not real:
        return str(imaginary) if value.imag > 0 else f"-{imaginary}"
    return f"{written(real)} {'+' if value.imag > 0 else '-'} {imaginary}"


def _eigenvalue(found: Eigenvalue) -> Number:
    if found.exact is not None:
        text = _in_parts(found.exact, found.value)
        if len(text) <= LONGEST:
            return Number(text, found.value, True)
    real, imaginary = found.value.real, found.value.imag
    text = f"{real:.{DIGITS}g}"
    if imaginary:
        text += f" {'+' if imaginary > 0 else '-'} {abs(imaginary):.{DIGITS}g} * I"
    return Number(text, found.value, False)


def rest_point(point: Point, f: Formulas, means: Formulas) -> RestPoint:
    found = eigenvalues(f, point)
    leading = 0 if found is None else max(each.sign for each in found)
    stability = {-1: "stable", 0: "borderline", 1: "unstable"}[leading]
    numbers = tuple(map(_eigenvalue, found or ()))
    return RestPoint(_shares(point, f.blocks), numbers, stability, is_nash(means, point))


def continuum(ring: Ring, pieces: Sequence[Piece], nash: str) -> Continuum:
    def part(piece: Piece) -> Part:
        corners, points = (tuple(_shares(point, ring.blocks) for point in own) for own in (piece.corners, piece.points))
        return Part(piece.dimension, _where(ring, piece) if piece.conditions else None, corners, points)

    return Continuum(tuple(map(part, pieces)), nash)


def _where(ring: Ring, piece: Piece) -> Node:
    """The conditions of the piece's closure, but for those that say only that it lies in the simplex."""
    face = ring.face(piece.support)
    implied = [*face, *(ring.one - sum(ring.shares[place] for place in block) for block in ring.blocks)]
    sums_to_one = [share - value for share, value in zip(ring.shares, face, strict=True) if not value.is_zero()]
    parts: list[Node] = []
    for polynomial, signs in piece.closure:
        if polynomial in (sums_to_one if signs == ZERO else implied):
            continue
        terms = sp.Add.make_args(ring.expression(polynomial))
        left = sp.Add(*(term for term in terms if not term.could_extract_minus_sign()))
        sides = [written(side, ring.symbols) for side in (left, left - sp.Add(*terms))]
        parts.append(Node("compare", tuple(sides), RELATIONS[signs]))
    return build.conjunction(*dict.fromkeys(parts))
