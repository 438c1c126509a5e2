"""The flow that is negative in a counterexample to cross-negativity, for a reader. It has no part in the verdict."""

import itertools

from symlearn.checks.learning.notation import learner_seeing
from symlearn.core.point import numeral, to_point
from symlearn.core.reals import sign
from symlearn.prover.points.probes import Tester
from symlearn.prover.subject import Subject
from symlearn.records.cases import Case
from symlearn.records.results import NegativeFlow

MOST_ACTIONS = 12  # among which one is sought


def negative_flow(subject: Subject, case: Case) -> NegativeFlow | None:
    """None where no flow is negative, and the rule fails because some cut has none."""
    point = to_point(subject.rule, case)
    prepared = Tester(subject).scope(point)
    if prepared is None:
        return None
    scope, domain = prepared
    if "p" in point.variables:
        scope = scope | {"p": lambda k: point.variables["p"][k - 1]}
    formulas = ["W(j, i)"]
    if subject.observes.is_own_draw:
        formulas = ["W(j, i) / (sigma[i] * sigma[j])", "L(j, lo, i)", "L(j, hi, i)"]
    coefficient, *responses = (learner_seeing(subject.observes).notation.code(each, "ji") for each in formulas)
    for j, i in itertools.permutations(range(1, min(point.size, MOST_ACTIONS) + 1), 2):
        pair = scope | {"j": j, "i": i}
        if sign(value := coefficient(pair, domain)) < 0:
            return NegativeFlow(j, i, numeral(value), tuple(numeral(each(pair, domain)) for each in responses))
    return None
