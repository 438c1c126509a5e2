"""Exact real numbers. No float decides anything.

A rational is an int or FLINT's `fmpq`. Any other number is a `Real`, which keeps the operations that made it. All that
is ever decided about a number is its sign, and that is read from an interval that certainly holds it:

    sign(radical(2, 2) - 1)                   is 1, since the interval lies above 0

No interval can show that a number is zero, so that takes a proof, by cancellation or by a minimal polynomial:

    sign(exp(1) * exp(1) - exp(2))            is 0, since e × e − e² cancels whatever e is
    sign(radical(2, 2) * radical(2, 2) - 2)   is 0, since its minimal polynomial is t
    sign(log(6) - log(2) - log(3))            raises `Unsure`, since neither method knows the laws of logarithms

Other code imports from here. Each file uses only those above it:

arithmetic   the numbers, and the operations that make them
balls        intervals that certainly hold a number
algebraic    minimal polynomials
cancelling   shows that a number is rational, where its irrational parts cancel
signs        signs and order, from the three above
powers       recognises a rational power of a rational
nearby       simple rationals near a number, or between two
"""

from symlearn.core.reals.algebraic import minimal_polynomial
from symlearn.core.reals.arithmetic import Number, Real, Unsure, exp, fraction, log, quotient, radical, rational, total
from symlearn.core.reals.balls import ball
from symlearn.core.reals.nearby import approximate, between, neighbours
from symlearn.core.reals.powers import Power, as_power, with_least_root
from symlearn.core.reals.signs import ascending, real_roots, sign, simplest

__all__ = [
    "Number",
    "Power",
    "Real",
    "Unsure",
    "approximate",
    "as_power",
    "ascending",
    "ball",
    "between",
    "exp",
    "fraction",
    "log",
    "minimal_polynomial",
    "neighbours",
    "quotient",
    "radical",
    "rational",
    "real_roots",
    "sign",
    "simplest",
    "total",
    "with_least_root",
]
