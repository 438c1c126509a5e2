"""Shows that a number is rational, where its irrational parts cancel.

Each of the number's `leaves` is taken as an unknown. So log 2 / (1 + log 2) + 1 / (1 + log 2) becomes
v / (1 + v) + 1 / (1 + v), which in lowest terms is 1. What is constant for all values of the unknowns is so for their
true values, at which no divisor is zero.
"""

import math
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.core.reals.arithmetic import Number, Real

MAX_LEAVES = 40
MAX_POWER = 500  # of the one unknown that stands for all exponentials of rationals


class _Ratio(NamedTuple):
    """A quotient of two polynomials in the unknowns."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly


def cancelled(value: Real) -> fmpq | None:
    """The number as a rational, if it is constant as a rational function of its leaves."""
    if len(value.leaves) > MAX_LEAVES:
        return None
    top, bottom = _Ratios(value.leaves).of(value)
    if not (top.is_constant() and bottom.is_constant()):
        return None
    return top.leading_coefficient() / bottom.leading_coefficient()


class _Ratios:
    """Writes numbers as rational functions of some leaves, in lowest terms."""

    def __init__(self, leaves: frozenset[Real]) -> None:
        base, *unknowns = fmpq_mpoly_ctx.get(("v", len(leaves) + 1), "lex").gens()
        self.one = base**0
        self.known = {leaf: _Ratio(unknown, self.one) for leaf, unknown in zip(leaves, unknowns, strict=True)}
        for leaf, power in _powers_of_one_base(leaves).items():
            monomial = base ** abs(power)
            self.known[leaf] = _Ratio(monomial, self.one) if power > 0 else _Ratio(self.one, monomial)

    def of(self, value: Number) -> _Ratio:
        if not isinstance(value, Real):
            return _Ratio(self.one * value, self.one)
        if value not in self.known:
            found, *others = map(self.of, value.args)
            if value.op == "inverse":
                found = _Ratio(found.bottom, found.top)
            for other in others:
                found = _sum(found, other) if value.op == "add" else _product(found, other)
            self.known[value] = found
        return self.known[value]


def _powers_of_one_base(leaves: frozenset[Real]) -> dict[Real, int]:
    """The exponentials of rationals as whole powers of one number, so that they can cancel each other.

    exp(1/2) and exp(−1/3) are the powers 3 and −2 of exp(1/6). If any power would be too high, none is given.
    """
    exponents = {leaf: fmpq(leaf.args[0]) for leaf in leaves if leaf.op == "exp" and not isinstance(leaf.args[0], Real)}
    denominator = math.lcm(*(int(exponent.q) for exponent in exponents.values()))
    powers = {leaf: int(exponent * denominator) for leaf, exponent in exponents.items()}
    return powers if all(abs(power) <= MAX_POWER for power in powers.values()) else {}


def _sum(left: _Ratio, right: _Ratio) -> _Ratio:
    return _in_lowest_terms(left.top * right.bottom + right.top * left.bottom, left.bottom * right.bottom)


def _product(left: _Ratio, right: _Ratio) -> _Ratio:
    return _in_lowest_terms(left.top * right.top, left.bottom * right.bottom)


def _in_lowest_terms(top: fmpq_mpoly, bottom: fmpq_mpoly) -> _Ratio:
    common = top.gcd(bottom)
    return _Ratio(top / common, bottom / common)
