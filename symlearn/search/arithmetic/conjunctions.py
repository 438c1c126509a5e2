"""Shows that conditions cannot all hold, by the methods that need no solver, the cheapest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from flint import fmpq_mpoly

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.core.deciding import ZERO as IS_ZERO
from symlearn.kernel.terms import has_sign
from symlearn.search.arithmetic.boxes import refute_on_region
from symlearn.search.arithmetic.conditions import Condition, NoProof, Workspace, merged, oriented
from symlearn.search.arithmetic.linear import eliminated, linear_contradiction
from symlearn.search.cases.signs import NOT_POSITIVE, NOT_ZERO
from symlearn.search.proofs import Impossible, Proof, logic

MAX_GOALS = 4  # conditions that are each tried against the region of the others
MAX_FACTORED = 200  # terms
Method = Callable[[Workspace, list[Condition]], Proof]


def refute(space: Workspace, conditions: Sequence[Condition], last_resort: Method | None = None) -> Proof:
    """A proof of FALSE. Raises `NoProof` if none is found."""
    try:
        conditions = _without_equations(space, merged(conditions))
    except Impossible as impossible:
        return impossible.proof
    if proof := linear_contradiction(space, conditions):
        return proof
    methods = _on_regions(space, conditions)
    if last_resort:
        methods = chain(methods, [partial(last_resort, space, conditions)])
    for method in methods:
        if proof := space.attempt(method, 2 * space.work // 3):  # a third is kept for whatever comes next
            return proof

    # No method works as the conditions stand, so the case is split: on a factor, or on the side of a ≠.
    def refute_with(kept: list[Condition]) -> Proof:
        return refute(space, kept, last_resort)

    for condition in reversed(conditions):
        if factor := _proper_factor(space, condition):
            return _by_factor(space, conditions, condition, *factor, refute_with)
    for condition in reversed(conditions):
        if condition.signs == NOT_ZERO:
            return space.split(condition.poly, POSITIVE, lambda side: refute_with([*conditions, side]))
    raise NoProof


def _without_equations(space: Workspace, conditions: list[Condition]) -> list[Condition]:
    """Each equation that can be solved for an unknown is put into the rest."""
    while True:
        equations = sorted((each for each in conditions if each.signs == IS_ZERO), key=lambda each: not each.linear)
        solvable = ((each, slot) for each in equations for slot in reversed(each.degrees) if each.slope(slot))
        found = next(solvable, None)
        if found is None:
            return conditions
        equation, slot = found
        conditions = merged([eliminated(space, each, equation, slot) for each in conditions if each is not equation])


def _on_regions(space: Workspace, conditions: list[Condition]) -> Iterator[Callable[[], Proof]]:
    """Attempts to refute one of the last curved conditions: within the linear inequalities, then within all."""
    inequalities = [each for each in conditions if each.signs in (POSITIVE, NOT_NEGATIVE)]
    linear = [each for each in inequalities if each.linear]
    curved = [each for each in reversed(conditions) if not each.linear and each.signs != NOT_ZERO]
    goals = [(condition, goal) for condition in curved[:MAX_GOALS] for goal in _as_inequalities(condition)]
    for _, goal in goals:
        yield partial(refute_on_region, space, goal, linear)
    # A curved inequality can be a wall too, if it bounds some unknown by the others.
    bounds = [each for each in inequalities if any(map(each.slope, each.degrees))]
    for condition, goal in goals:
        walls = [each for each in bounds if each is not condition]
        if not all(wall.linear for wall in walls):
            yield partial(refute_on_region, space, goal, walls)


def _as_inequalities(condition: Condition) -> list[Condition]:
    """An equation as its two inequalities, of which it is enough to refute either."""
    if condition.signs != IS_ZERO:
        return [condition]
    poly, term = condition.poly, condition.term
    return [
        oriented(poly, signs, term, logic(has_sign(term, signs), condition.proof))
        for signs in (NOT_NEGATIVE, NOT_POSITIVE)
    ]


def _proper_factor(space: Workspace, condition: Condition) -> tuple[fmpq_mpoly, int] | None:
    """The simplest factor of a condition's polynomial, with its power; None if it does not factor."""
    if condition.linear or len(condition.poly) > MAX_FACTORED:
        return None
    space.spend(20 * len(condition.poly))
    factors = [(factor.raw, power) for factor, power in space.ring.factors(condition.poly)]
    if sum(power for _, power in factors) == 1:
        return None
    return min(factors, key=lambda pair: (pair[0].total_degree(), len(pair[0])))


def _by_factor(
    space: Workspace,
    conditions: list[Condition],
    product: Condition,
    factor: fmpq_mpoly,
    power: int,
    refute_with: Callable[[list[Condition]], Proof],
) -> Proof:
    """FALSE, by a split on the sign of a factor. Where that is not 0, the condition is one on the other factors.

    So the product x (y − 1) > 0 makes three cases: x = 0, which it rules out; x > 0 with y − 1 > 0; and x < 0 with
    y − 1 < 0. `space.split` hands each case its condition on the factor, and discharges that from the case's proof.
    """
    others, place = [each for each in conditions if each is not product], conditions.index(product)

    def where_zero(is_zero: Condition) -> Proof:
        """The product is then 0, which its condition either rules out or allows."""
        rest = product.poly / factor
        vanishes = space.derived(product.poly, IS_ZERO, lambda: is_zero.term * space.ring.term(rest), [is_zero])
        try:
            merged([product, vanishes])
        except Impossible as impossible:
            return impossible.proof
        return refute_with([*others, is_zero])

    def divided_by(signed: Condition) -> Proof:
        """The condition on the quotient takes the place of that on the product."""
        poly, term = product.poly / signed.poly**power, product.term * signed.term**-power
        quotient = space.derived(poly, product.signs, term, [product, signed])
        return refute_with([signed, *others[:place], quotient, *others[place:]])

    def case(known: Condition) -> Proof:
        if known.signs == IS_ZERO:
            return where_zero(known)
        if power % 2 == 0 or product.signs in (IS_ZERO, NOT_ZERO):  # it does not matter which sign the factor has
            return divided_by(known)
        return space.split(factor, POSITIVE, lambda side: divided_by(merged([known, side])[0]))

    return space.split(factor, IS_ZERO, case)
