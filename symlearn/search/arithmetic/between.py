"""The lemma that a value between two ends lies some fraction of the way from one to the other.

The fraction is (value − low) / (high − low). Where the two ends are one, the kernel's 1 / 0 is 0, so the fraction is
0, and the lemma still holds. It is proved once, for variables.
"""

from __future__ import annotations

from functools import cache

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.kernel.terms import ONE, ZERO, Term, both, compare, has_sign, negation, variable
from symlearn.search.proofs import Proof, algebra, assumed, by_cases, cut, discharged, logic

VALUE, LOW, HIGH = (variable(f"#between {name}") for name in ("value", "low", "high"))
FRACTION = (VALUE - LOW) / (HIGH - LOW)


def claims(value: Term, low: Term, high: Term, fraction: Term, open_low: bool, open_high: bool) -> tuple[Term, ...]:
    """That the fraction is within 0 and 1, and that the value lies that far from low to high.

    An open end is one that the value does not reach.
    """
    return (
        compare(fraction, ">" if open_low else ">=", 0),
        compare(fraction, "<" if open_high else "<=", 1),
        compare(value, "==", low + fraction * (high - low)),
    )


@cache
def lemma(open_low: bool, open_high: bool) -> Proof:
    """If VALUE is between LOW and HIGH, the claims hold of FRACTION."""
    rise, fall, width = VALUE - LOW, HIGH - VALUE, HIGH - LOW
    above_low = has_sign(rise, POSITIVE if open_low else NOT_NEGATIVE)
    below_high = has_sign(fall, POSITIVE if open_high else NOT_NEGATIVE)
    given = [assumed(above_low), assumed(below_high)]
    wanted = claims(VALUE, LOW, HIGH, FRACTION, open_low, open_high)
    goal, wide = both(*wanted), has_sign(width, POSITIVE)

    def shown(expressions: tuple[Term, ...], premises: list[Proof]) -> Proof:
        """Proves the three claims, each by an expression that is equal to its term."""
        steps = (algebra(claim, expression, premises) for claim, expression in zip(wanted, expressions, strict=True))
        return logic(goal, *steps)

    def without_width() -> Proof:
        no_rise = algebra(compare(VALUE, "<=", LOW), width - fall, [assumed(negation(wide)), given[1]])
        return shown((FRACTION, FRACTION - ONE, rise - FRACTION * width), [*given, no_rise])

    with_width = shown((FRACTION, -fall / width, ZERO), [*given, assumed(wide)])
    if open_low or open_high:  # then the ends cannot be one
        proof = cut(goal, with_width, wide, algebra(wide, rise + fall, given))
    else:
        proof = by_cases(goal, wide, with_width, without_width)
    return discharged(proof, above_low, below_high)
