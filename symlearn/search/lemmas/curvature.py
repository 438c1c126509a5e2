"""That log and real powers are concave or convex, where a case has them at two points and at the midpoint.

Each function lies on one side of its tangent at the midpoint M. Adding that up at B and at C, the slopes cancel:

    log B + log C  ≤  2 log M + (B − M) / M + (C − M) / M  =  2 log M

Every such tangent is made of `_slack`, which is exp(u) − u − 1 and never negative. The sums of those are given to the
case as they stand, and its laws of exponents and logarithms turn them into the inequality above.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from symlearn.core.deciding import NOT_NEGATIVE
from symlearn.kernel.laws import equal, exp
from symlearn.kernel.terms import ZERO, Term, compare, has_sign, negation
from symlearn.search.cases.case import Case
from symlearn.search.names import HOLE
from symlearn.search.obstacles import if_possible
from symlearn.search.proofs import Proof, algebra, assumed, by_cases, computed, law, logic, substituted

MAX_LOGARITHMS = 16  # every three of them are looked at


def logarithms(case: Case) -> tuple[Term, ...]:
    """The logarithms that the case has worked out, unless they are too many. A real power has one too."""
    found = tuple(term for term in case.values if term.op == "log" and term.free)
    return found if len(found) <= MAX_LOGARITHMS else ()


def at_midpoints(case: Case, logs: tuple[Term, ...]) -> None:
    """Learns what curvature says wherever one argument is midway between two others, or between one and 0."""
    exponents = _exponents(case, logs)
    for middle, ends in _midpoints(case, logs):
        with if_possible():
            gaps = [end - middle for end in ends]
            if len(ends) == 2:
                _learn_sum(case, [(_slack(gap), [_slack_is_not_negative(gap)]) for gap in gaps])
            for power in exponents.get(middle, ()):
                _learn_for_a_power(case, power, middle, gaps)


def _exponents(case: Case, logs: tuple[Term, ...]) -> dict[Term, list[Term]]:
    """For log M, each a for which the case has Mᵃ, which the kernel reads as exp(a log M)."""
    found: dict[Term, list[Term]] = {}
    for product in (term.args[0] for term in case.values if term.op == "exp"):
        if product.op == "mul" and len(product.args) == 2 and product.args[1] in logs:
            found.setdefault(product.args[1], []).append(product.args[0])
    return found


def _midpoints(case: Case, logs: tuple[Term, ...]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    for middle in logs:
        others = [each for each in logs if each is not middle]
        for ends in (*combinations(others, 2), *combinations(others, 1)):
            excess = Term("add", (middle.args[0] * -2, *(end.args[0] for end in ends)))
            if case.value(excess).ratio.top.is_zero():
                yield middle, ends


def _learn_for_a_power(case: Case, a: Term, middle: Term, gaps: list[Term]) -> None:
    """Bernoulli's inequality at each end X, from two slacks. Each gap is t = log X − log M."""
    (signs, why), (beyond, why_beyond) = case.signs_of(a - 0), case.signs_of(a - 1)
    terms = []
    for t in gaps:
        if signs <= NOT_NEGATIVE and 1 not in beyond:  # this is Mᵃ (1 + a (X / M − 1)) − Xᵃ
            height, first, second = a * (middle + t), t - a * t, -a * t
            weighted = (a - 0) * _slack(first) - (a - 1) * _slack(second)
        elif beyond <= NOT_NEGATIVE:  # and this is its negative
            height, first, second = a * middle + t, a * t - t, -t
            weighted = _slack(first) + (a - 1) * _slack(second)
        else:
            return
        positive = logic(compare(exp(height), ">", 0), law("exp_at", height))
        reasons = [positive, why, why_beyond, *map(_slack_is_not_negative, (first, second))]
        terms.append(((exp(height) - 0) * weighted, reasons))
    _learn_sum(case, terms)


def _learn_sum(case: Case, terms: list[tuple[Term, list[Proof]]]) -> None:
    """Learns that a sum is not negative, given the reasons for the sign of each term."""
    total = Term("add", (ZERO, *(term for term, _ in terms)))
    fact = has_sign(total, NOT_NEGATIVE)
    case.learn(fact, algebra(fact, total, [reason for _, reasons in terms for reason in reasons]))


def _slack(u: Term) -> Term:
    return exp(u) - (u + 1)


def _slack_is_not_negative(u: Term) -> Proof:
    return substituted(_for_any_exponent(), {HOLE: u})


@cache
def _for_any_exponent() -> Proof:
    """The law gives this where u is not 0, and exp(0) = 1 gives the rest."""
    goal, is_zero = has_sign(_slack(HOLE), NOT_NEGATIVE), equal(HOLE, 0)
    same, one = equal(exp(HOLE), exp(ZERO)), equal(exp(ZERO), 1)
    reasons = [logic(same, assumed(is_zero), law("exp_rises", HOLE, ZERO)), computed(one), assumed(is_zero)]
    at_zero = algebra(goal, same.args[0] + one.args[0] - is_zero.args[0], reasons)
    return by_cases(goal, is_zero, at_zero, lambda: logic(goal, assumed(negation(is_zero)), law("exp_at", HOLE)))
