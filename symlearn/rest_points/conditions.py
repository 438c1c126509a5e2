"""What a rest point or a Nash equilibrium satisfies on each face, as polynomials.

A choice on the shares, such as [π₂ − π₁]₊, gives a case for each sign of its gap, unless it cancels. It does in
pairwise proportional imitation, since [d]₊ − [−d]₊ = d.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial, reduce
from typing import NamedTuple

import sympy as sp

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE, ZERO
from symlearn.language.syntax import SIGNS
from symlearn.rest_points import polytopes
from symlearn.rest_points.rings import Polynomial, Ratio, Ring, Unsolved, variables
from symlearn.rest_points.solving import Condition, Support
from symlearn.rest_points.symbolic import Choice, Greatest, Symbolic

Shares = Sequence[Sequence[sp.Symbol]]
CHOICES = (Greatest, Choice)
MOST_GAPS = 6  # as many as there are pairs of four actions


@lru_cache(maxsize=2**10)
def _primitive(gap: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """A number and an expression whose product is the gap. All multiples of a gap get the same expression."""
    content, rest = sp.expand(gap).as_content_primitive()
    return (-content, -rest) if rest.could_extract_minus_sign() else (content, rest)


def _positive_part(gap: sp.Expr) -> sp.Expr:
    scale, rest = _primitive(gap)
    if not rest.free_symbols:
        return scale * rest if Symbolic().sign(scale * rest) > 0 else sp.S.Zero
    return scale * Greatest(rest, 0) if scale > 0 else scale * (rest - Greatest(rest, 0))


def _by_positive_parts(*values: sp.Expr) -> sp.Expr:
    return reduce(lambda first, second: second + _positive_part(first - second), values)


def _if_continuous(*args: sp.Expr) -> sp.Expr:
    """A choice whose sides differ by a multiple of its gap is a positive part."""
    choice = Choice(*args)
    gap, _, then, otherwise = args
    signs = SIGNS[choice.relation] - {0}  # the two sides will agree where the gap is 0
    if len(signs) != 1 or (then - otherwise).is_number or any(arg.has(*CHOICES) for arg in args):
        return choice
    (sign,) = signs
    multiple = sp.cancel((then - otherwise) / (sign * gap))
    return otherwise + multiple * _positive_part(sign * gap) if multiple.is_polynomial() else choice


def canonical(formula: sp.Expr) -> sp.Expr:
    """The same, with each max written by positive parts of `_primitive` gaps, so that what can cancel does."""
    return formula.replace(Greatest, _by_positive_parts).replace(Choice, _if_continuous)


class Case(NamedTuple):
    """Where some gaps have given signs, and some formulas with no choice left in them there."""

    signs: tuple[tuple[sp.Expr, int], ...]
    resolved: Sequence[sp.Expr]


def cases(shares: Shares, formulas: Sequence[sp.Expr], most: int) -> list[Case]:
    """Cases that cover the simplex, for `canonical` formulas. Raises `Unsolved` past `most` cases or `MOST_GAPS`."""
    finished, waiting = [], [Case((), formulas)]
    plain = Ring(shares, [])
    linear_condition = cache(partial(_linear_condition, shares, plain))
    while waiting:
        signs, formulas = case = waiting.pop()
        choices = set().union(*(formula.atoms(*CHOICES) for formula in formulas))
        gaps = {choice: _primitive(choice.args[0]) for choice in choices if not choice.args[0].has(*CHOICES)}
        if not gaps:
            finished.append(case)
            continue
        if len(signs) + len({rest for _, rest in gaps.values()}) > MOST_GAPS:
            raise Unsolved
        gap = min((rest for _, rest in gaps.values()), key=sp.default_sort_key)
        for sign in (1, 0, -1):
            further = (*signs, (gap, sign))
            walls = [condition for each in further if (condition := linear_condition(*each))]
            # The earlier signs may hold, so only a linear gap can rule this case out.
            if not linear_condition(gap, sign) or _may_hold(plain, walls):
                taken = {own: _side(own, sp.sign(scale) * sign) for own, (scale, rest) in gaps.items() if rest == gap}
                waiting.append(Case(further, [formula.xreplace(taken) for formula in formulas]))
        if len(finished) + len(waiting) > most:
            raise Unsolved
    return finished


def _side(choice: sp.Expr, sign: int) -> sp.Expr:
    """What the choice comes to where its gap has this sign."""
    if isinstance(choice, Greatest):
        return choice.args[0] if sign > 0 else sp.S.Zero
    _gap, _relation, then, otherwise = choice.args
    return then if int(sign) in SIGNS[choice.relation] else otherwise


def sign_condition(gap: Ratio, sign: int) -> Condition:
    """Wherever a ratio is defined, it has the sign of its top times its bottom.

    Its poles go with the sign 0, so that the three signs cover every point. f can be defined at such a pole, if the gap
    is in a term for something that cannot happen there. Then it does not matter which side of the choice is taken.
    """
    product = gap.top * gap.bottom
    return Condition(sign * product, POSITIVE) if sign else Condition(product, ZERO)


def _linear_condition(shares: Shares, plain: Ring, gap: sp.Expr, sign: int) -> Condition | None:
    """That the gap has this sign, in the `plain` ring of the shares alone. It is None unless that is linear."""
    ring = Ring(shares, [gap])
    polynomial, signs = sign_condition(ring.on_simplex(gap), sign)
    if polynomial.total_degree() > 1 or ring.has_atoms(polynomial):
        return None
    return Condition(polynomial.project_to_context(plain.context), signs)


def _may_hold(ring: Ring, linear: Sequence[Condition]) -> bool:
    """Whether these conditions hold somewhere in the simplex."""
    whole = ring.face(range(ring.size))
    # No wall is negative on the closure of the set. An equation is a wall from either side.
    walls = [*whole, *(each.polynomial for each in linear)]
    walls += [-each.polynomial for each in linear if each.signs == ZERO]
    corners = polytopes.corners(walls, variables(*whole))
    if not corners:
        return False
    centre = polytopes.centre(corners)  # a strict inequality that fails here fails on the whole closure
    return all(each.holds_at(centre) for each in linear)


class Conditions:
    """Those of one population on any face, given its mean payoffs and its f."""

    def __init__(self, ring: Ring, block: range, formulas: Sequence[sp.Expr]) -> None:
        self.ring, self.block = ring, block
        self.ratios = {place: ring.on_simplex(formulas[place]) for place in block}
        self._lead, self._growth = cache(self._lead_of), cache(self._growth_of)

    def _lead_of(self, first: int, second: int) -> Ratio:
        return self.ratios[first].minus(self.ratios[second])

    def of_nash(self, support: Support) -> Iterator[Condition]:
        """The formulas being mean payoffs: the actions in use pay alike, and no other pays more."""
        first = next(place for place in support if place in self.block)
        for place in self.block:
            top, bottom = self._lead(first, place)
            yield Condition(top, ZERO) if place in support else Condition(top * bottom, NOT_NEGATIVE)

    def _growth_of(self, place: int) -> Ratio | None:
        """f over the share, if the share is a factor of f."""
        top, bottom = self.ratios[place]
        quotient, remainder = divmod(top, self.ring.face(range(self.ring.size))[place])
        return Ratio(quotient, bottom) if remainder.is_zero() else None

    def of_rest(self, support: Support) -> Iterator[Condition]:
        """The formulas being f. It sums to 0, so it is 0 if all the shares in use grow at one rate.

        For the replicator dynamic those equations are linear, where f's own are not.
        """
        growth = [self._growth(place) for place in self.block if place in support]
        rates = [rate for rate in growth if rate is not None]
        equations: list[Polynomial] = [ratio.top for place, ratio in self.ratios.items() if place not in support]
        if len(rates) == len(growth):
            equations += [rate.minus(rates[0]).top for rate in rates[1:]]
        else:  # the last equation follows from the others, since f sums to 0
            equations += [ratio.top for place, ratio in self.ratios.items() if place in support][:-1]
        return (Condition(equation, ZERO) for equation in equations)
