"""The order and the curvature of log and of real powers, which the case's normal form hides from the solver.

That form writes x^(1 + a) as x exp(a log x), so the lemmas here start from the terms as they were typed.

For curvature, each function lies on one side of its tangent at a midpoint M. Added up at the two ends B and C, the
slopes cancel:

    log B + log C  ≤  2 log M + (B − M) / M + (C − M) / M  =  2 log M

Every such tangent is made of `_slack`, which is exp(u) − u − 1 and never negative. The sums of those are given to the
case as they stand, and its laws of exponents and logarithms turn them into the inequality above.
"""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations, permutations

from symlearn.core.deciding import NOT_NEGATIVE, POSITIVE
from symlearn.kernel.algebra import Ratio
from symlearn.kernel.laws import equal, exp, log
from symlearn.kernel.terms import ZERO, Term, compare, has_sign, negation
from symlearn.search.cases.case import Case
from symlearn.search.cases.signs import MIXED, NOT_POSITIVE
from symlearn.search.names import HOLE, hole
from symlearn.search.obstacles import if_possible
from symlearn.search.proofs import Proof, algebra, assumed, by_cases, computed, discharged, law, logic, substituted

HIGH, LOW = hole(0), hole(1)
MAX_LOGARITHMS = 16  # every three of them are looked at


def logarithms(case: Case) -> tuple[Term, ...]:
    """The logarithms that the case has worked out, unless they are too many. A real power has one too."""
    found = tuple(term for term in case.values if term.op == "log" and term.free)
    return found if len(found) <= MAX_LOGARITHMS else ()


def in_order(case: Case, logs: tuple[Term, ...]) -> None:
    """Learns which of Bᵃ and Cᵃ is the larger, wherever the case knows that B > C and the sign of a."""
    exponents = _exponents(case, logs)
    for larger, smaller in permutations(exponents, 2):
        for a in (each for each in exponents[larger] if each in exponents[smaller]):
            with if_possible():
                _learn_order(case, a, larger, smaller)


def _learn_order(case: Case, a: Term, larger: Term, smaller: Term) -> None:
    (high,), (low,) = larger.args, smaller.args
    conditions = [case.signs_of(gap) for gap in (high - low, high - 0, low - 0)]
    signs, why = case.signs_of(a - 0)
    if signs >= MIXED or any(each.signs != POSITIVE for each in conditions):
        return
    of_logs = compare(larger, ">", smaller)
    rises = logic(of_logs, *(each.proof for each in conditions), substituted(_log_rises(), {HIGH: high, LOW: low}))
    u, v = a * larger, a * smaller
    of_exponents = algebra(has_sign(u - v, signs), (a - 0) * of_logs.args[0], [why, rises])
    fact = has_sign(exp(u) - exp(v), signs)
    case.learn(fact, logic(fact, of_exponents, law("exp_rises", u, v)))


@cache
def _log_rises() -> Proof:
    """If HIGH > LOW > 0 then log HIGH > log LOW, since otherwise exp would put HIGH and LOW the other way."""
    conditions = compare(HIGH, ">", LOW), compare(HIGH, ">", 0), compare(LOW, ">", 0)
    above, high_positive, low_positive = map(assumed, conditions)
    goal, of_exps = compare(log(HIGH), ">", log(LOW)), compare(exp(log(HIGH)), ">", exp(log(LOW)))
    undone = [
        logic(equal(exp(log(end)), end), positive, law("exp_of_log", end))
        for end, positive in ((HIGH, high_positive), (LOW, low_positive))
    ]
    gaps = (exp(log(HIGH)) - HIGH) + (HIGH - LOW) - (exp(log(LOW)) - LOW)
    proof = logic(goal, algebra(of_exps, gaps, [above, *undone]), law("exp_rises", log(HIGH), log(LOW)))
    return discharged(proof, *conditions)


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


def _midpoints(case: Case, terms: tuple[Term, ...]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each term whose argument is half the sum of those of two others, or half that of one, with those others."""
    arguments = {term: case.value(term.args[0]).ratio for term in terms}
    for ends in (*combinations(terms, 2), *combinations(terms, 1)):
        top, bottom = reduce(Ratio.plus, (arguments[end] for end in ends))
        for middle, half in arguments.items():
            if half != arguments[ends[0]] and 2 * half.top * bottom == top * half.bottom:
                yield middle, ends


def _learn_for_a_power(case: Case, a: Term, middle: Term, gaps: list[Term]) -> None:
    """Bernoulli's inequality at each end X, from two slacks. Each gap is t = log X − log M.

    For a from 0 to 1, each term is the tangent Mᵃ (1 + a (X / M − 1)) less Xᵃ. Otherwise it is the negative of that.
    The weights cancel the slacks' terms in t, and exp(height) turns what is left into powers. As exp(t) = X / M:

        0 ≤ a ≤ 1    Xᵃ (a exp(t − a t) + (1 − a) exp(−a t) − 1)        =  a Mᵃ X / M + (1 − a) Mᵃ − Xᵃ
        a ≥ 1        Mᵃ exp(t) (exp(a t − t) + (a − 1) exp(−t) − a)    =  Xᵃ + (a − 1) Mᵃ − a Mᵃ X / M
        a ≤ 0        Mᵃ (exp(a t) − a exp(t) + a − 1)                  =  the same
    """
    (signs, why), (beyond, why_beyond) = case.signs_of(a - 0), case.signs_of(a - 1)
    terms = []
    for t in gaps:
        if signs <= NOT_NEGATIVE and beyond <= NOT_POSITIVE:
            height, first, second = a * (middle + t), t - a * t, -a * t
            weighted = (a - 0) * _slack(first) - (a - 1) * _slack(second)
        elif beyond <= NOT_NEGATIVE:
            height, first, second = a * middle + t, a * t - t, -t
            weighted = _slack(first) + (a - 1) * _slack(second)
        elif signs <= NOT_POSITIVE:
            height, first, second = a * middle, a * t, t
            weighted = _slack(first) - (a - 0) * _slack(second)
        else:
            return
        terms.append(_scaled(height, weighted, [first, second], why, why_beyond))
    _learn_sum(case, terms)


def _scaled(height: Term, weighted: Term, slack_at: list[Term], *of_weights: Proof) -> tuple[Term, list[Proof]]:
    """exp(height) times a weighted sum of slacks, with the reasons for its sign."""
    positive = logic(compare(exp(height), ">", 0), law("exp_at", height))
    return (exp(height) - 0) * weighted, [positive, *of_weights, *map(_slack_is_not_negative, slack_at)]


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
