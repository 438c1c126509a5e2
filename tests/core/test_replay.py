from fractions import Fraction

import symlearn as sl
from symlearn.core.point import to_case, to_point
from symlearn.core.properties import Failure
from symlearn.core.replay import evaluate, refutes, replay
from symlearn.core.shrink import complexity, shrink

PAPER = {"state": {"v": ["0.02", "0.05"]}, "bandit": [{"0.1": "1/2", "0.9": "1/2"}, "0.4"]}


def point(rule, case):
    return to_point(rule, sl.Case.from_json(case))


def test_g_of_the_erev_roth_example():
    assert evaluate(sl.load("erev-roth"), sl.Case.from_json(PAPER)).gain.exact == "-1030/542521"


def test_eip_in_a_finite_population():
    case = {"population": [1, 2, 2], "bandit": ["1/5", {"0": "3/4", "1": "1/4"}]}
    assert evaluate(sl.load("imitate-the-best"), sl.Case.from_json(case)).gain.exact == "-11/960"


def test_a_bandit_in_which_the_rule_gains_refutes_nothing():
    cross = sl.load("cross")
    harmless = point(cross, {"state": {"sigma": ["1/2", "1/2"]}, "bandit": [1, 0]})
    assert {replay([cross], claim, harmless) for claim in cross.properties[1:]} == {None}


def test_a_point_outside_the_assumptions_refutes_nothing():
    rule = sl.load("reward-inaction")
    case = {"actions": 2, "parameters": {"a": 3}, "state": {"sigma": ["1/2", "1/2"]}, "observation": [[1, 1]]}
    assert not refutes([rule], "valid", point(rule, case))


def test_actions_that_are_alike_are_counted_rightly():
    size = 40
    weights = [3, 2, *[1] * (size - 2)]
    means = [Fraction(1), Fraction(1, 2), *[Fraction(1, 4)] * (size - 2)]
    sigma = [Fraction(weight, sum(weights)) for weight in weights]
    case = {"state": {"sigma": list(map(str, sigma))}, "bandit": list(map(str, means))}
    average = sum(s * mean for s, mean in zip(sigma, means, strict=True))
    found = evaluate(sl.load("cross"), sl.Case.from_json(case))
    assert [Fraction(f.exact) for f in found.f] == [s * (m - average) for s, m in zip(sigma, means, strict=True)]


def test_shrinking_drops_actions_and_digits():
    rule = sl.load("erev-roth")
    case = {"state": {"v": ["0.021", "0.053", "0.0001"]}, "bandit": [{"0.1": "1/2", "0.9": "1/2"}, "0.41", "0.41"]}
    small = shrink([rule], "absolutely_expedient", point(rule, case))
    printed = to_case(rule, small)
    assert refutes([rule], "absolutely_expedient", small) is Failure.STRICT
    assert printed.actions == 2
    assert complexity(small) < complexity(point(rule, PAPER))
