"""Writes the generic term of a sum as Σ coefficient × piece, where no coefficient depends on the member.

A *piece* is a monomial in the atoms that depend on the member k, perhaps over a divisor that does too. Where the
term has cases, a piece also has a *guard*: some tests, unless all of which hold it is 0. Below, [test] is 1 where
the test holds and 0 elsewhere.

    generic term         is written as
    σₖ (a xₖ + b)        a × σₖ xₖ + b × σₖ
    xₖ / (xₖ + a)        1 × 1 − a × 1 / (xₖ + a)
    a max(xₖ, 0)         a × xₖ [xₖ > 0]
    a min(xₖ, 0)         a × xₖ − a × xₖ [xₖ > 0]

Pieces are written in one way only, so that equal sums cancel: the last two rows add up to a × xₖ. Nothing here makes
a proof. `sums` proves that the result equals the term.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.algebra import Ratio, in_lowest_terms
from symlearn.kernel.terms import ANY, ZERO, Signs, Term, both, has_sign, negation
from symlearn.search.budget import Stuck
from symlearn.search.cases.case import Case
from symlearn.search.cases.polynomials import Powers, Ring
from symlearn.search.cases.splitting import Tree, leaves
from symlearn.search.terms.loops import plain_condition

Guard = tuple[Term, ...]  # tests that must all hold
MAX_PIECES = 400


class Part(NamedTuple):
    coefficient: Term
    piece: Term


class Branch(NamedTuple):
    """One case of a sum's generic term."""

    guard: Guard
    value: Ratio
    case: Case


class Indicator(NamedTuple):
    """A function that is `weight`, 1 or −1, where all the tests hold, and 0 elsewhere."""

    weight: int
    tests: Guard


ALWAYS = Indicator(1, ())


def of_generic_term(case: Case, tree: Tree[Ratio], element: Term) -> list[Part]:
    """The parts of a term in `element`, from the tree of its values. None of them has the coefficient 0."""
    coefficients = _coefficients(case, _branches(case, tree), element)
    return [
        Part(case.ring.ratio_term(coefficient), piece)
        for piece, coefficient in coefficients.items()
        if not coefficient.top.is_zero()
    ]


def _branches(case: Case, tree: Tree[Ratio]) -> list[Branch]:
    """The cases of the generic term; or just one, with no guard, if one value serves for them all."""
    branches = [Branch(guard, leaf.result, leaf.case) for guard, leaf in leaves(tree)]
    # An equation in a guard may have simplified that branch's value, so a branch with none is preferred.
    common = min(branches, key=_has_an_equation).value

    def agrees(branch: Branch) -> bool:
        if branch.value.bottom != common.bottom:
            return False
        difference, _ = branch.case.reduced(branch.value.top - common.top)
        return difference.is_zero()

    return [Branch((), common, case)] if all(map(agrees, branches)) else branches


def _has_an_equation(branch: Branch) -> bool:
    return any(test.value == IS_ZERO for test in branch.guard)


def _coefficients(case: Case, branches: list[Branch], element: Term) -> dict[Term, Ratio]:
    """The coefficient of each piece. The term is the sum, over its branches, of [guard] × value."""
    found: dict[Term, Ratio] = {}
    for guard, value, _ in branches:
        if value.top.is_zero():
            continue
        for weight, tests in _indicators(case, guard):
            for coefficient, piece in _of_value(case.ring, value, tests, element):
                if tests:
                    piece = Term("if", (both(*tests), piece, ZERO))
                coefficient = Ratio(coefficient.top * weight, coefficient.bottom)
                found[piece] = found[piece].plus(coefficient) if piece in found else coefficient
        if len(found) > MAX_PIECES:
            raise Stuck("a loop over the actions has too many branches")
    return found


def _indicators(case: Case, guard: Guard) -> Iterator[Indicator]:
    """[guard] as a sum of indicators whose comparisons are only > and ==, so that complementary counts add up.

    [x < 0] is 1 − [x == 0] − [x > 0], and [x ≥ 0] is [x == 0] + [x > 0]. For several tests, these are multiplied out.
    """
    signs: dict[Term, Signs] = {}  # for each polynomial, those that all the tests on it allow
    factors: list[list[Indicator]] = []  # each is a sum, and [guard] is their product
    for formula in guard:
        test = plain_condition(case, formula)
        if test.op == "sign":
            signs[test.args[0]] = signs.get(test.args[0], ANY) & test.value
        elif test.op in ("not", "any"):  # of a formula and its negation, only one is ever a test
            factors.append([ALWAYS, Indicator(-1, (negation(test),))])
        else:
            factors.append([Indicator(1, (test,))])
    for term, allowed in signs.items():
        if -1 in allowed:
            factors.append([ALWAYS, *_for_each_sign(term, ANY - allowed, weight=-1)])
        else:
            factors.append(_for_each_sign(term, allowed, weight=1))
    for chosen in itertools.product(*factors):
        tests = sorted((test for indicator in chosen for test in indicator.tests), key=lambda test: test.digest)
        yield Indicator(math.prod(indicator.weight for indicator in chosen), tuple(tests))


def _for_each_sign(term: Term, signs: Signs, weight: int) -> list[Indicator]:
    return [Indicator(weight, (has_sign(term, frozenset({sign})),)) for sign in sorted(signs)]


def _of_value(ring: Ring, value: Ratio, tests: Guard, element: Term) -> list[tuple[Ratio, Term]]:
    """One value as coefficients and unguarded pieces: those of a polynomial, and then those of proper fractions."""

    def varying_atoms(raw: fmpq_mpoly) -> list[Term]:
        return sorted((atom for atom in ring.poly(raw).atoms if element in atom.free), key=lambda atom: atom.digest)

    # The divisor is inside × outside, of which only the second can be pulled out of the sum.
    divisors = [poly for poly, power in ring.factors(value.bottom) if element in poly.free for _ in range(power)]
    inside = math.prod((poly.raw for poly in divisors), start=ring.one)
    outside = value.bottom / inside

    # Long division by one factor after another. Each remainder stays over the factors that were left at that point.
    whole = value.top
    fractions: list[tuple[Ratio, Term]] = []
    for divisor in sorted(divisors, key=lambda poly: poly.standard_term().digest):
        whole, remainder = ring.divided(whole, divisor, varying_atoms(divisor.raw))
        fractions += separated(ring, remainder, inside, outside, element)
        inside = inside / divisor.raw

    # Where the guard says that a polynomial is 0, its multiples are dropped. So xₖ [xₖ == 0] gives no piece.
    for test in tests:
        if test.value == IS_ZERO and not whole.is_zero():
            zero = ring.read_back(test.args[0])
            _, whole = ring.divided(whole, ring.poly(zero), varying_atoms(zero))
    return [*separated(ring, whole, ring.one, outside, element), *fractions]


def separated(
    ring: Ring, top: fmpq_mpoly, inside: fmpq_mpoly, outside: fmpq_mpoly, element: Term
) -> Iterator[tuple[Ratio, Term]]:
    """top / (inside × outside) as coefficients and pieces. `outside` must be free of the element."""
    groups: dict[Powers, fmpq_mpoly] = {}  # for each monomial in the atoms that vary, a polynomial in the others
    for coefficient, powers in ring.monomials(top):
        varying = tuple(pair for pair in powers if element in pair[0].free)
        fixed = ring.monomial(tuple(pair for pair in powers if element not in pair[0].free)) * coefficient
        groups[varying] = groups[varying] + fixed if varying in groups else fixed
    # The divisor is scaled to its standard form, so that a piece is the same term in every ring.
    scale = math.prod((poly.lead**power for poly, power in ring.factors(inside)), start=fmpq(1))
    for varying, fixed in groups.items():
        yield in_lowest_terms(fixed / scale, outside), ring.ratio_term(Ratio(ring.monomial(varying) * scale, inside))
