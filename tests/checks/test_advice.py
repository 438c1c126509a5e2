import pytest

import symlearn as sl


@pytest.mark.parametrize(
    ("keys", "suggestion"),
    [
        ({"B": "a", "parameters": ["a"]}, ("0 <= a <= 1",)),
        ({"B": "1 / t", "parameters": ["t"]}, ("t >= 1",)),
        ({"B": "n / 9"}, ("n <= 9",)),
        ({"B": "a * b", "parameters": ["a", "b"]}, ("0 <= a <= 1", "0 <= b <= 1")),
    ],
)
def test_a_missing_assumption_is_suggested_and_works(keys, suggestion):
    rule = sl.LearningRule(**keys)
    assert sl.check(rule)["valid"].suggestion == suggestion
    assert sl.check(rule, assume=suggestion)["valid"].verdict == "proved"


def test_nothing_is_suggested_where_no_assumption_helps():
    assert sl.check(sl.LearningRule(B=2))["valid"].suggestion == ()


def test_a_refuted_property_says_where_it_is_proved():
    assert set(sl.check("erev-roth")["absolutely_expedient"].proved_in) == {"sure", "binary"}
    assert sl.check("imitate-best-average")["improving"].proved_in == ("sure",)
    assert sl.check("reward-penalty")["monotone"].proved_in == ()


@pytest.mark.parametrize(
    ("step", "attitude"), [("x^2", "seeking risk"), ("x / (1 + x)", "averse to risk"), ("3 * x^2 - 2 * x^3", "")]
)
def test_curvature_is_named(step, attitude, stepping):
    report = sl.check(stepping(step))
    bias = report["unbiased"].bias
    assert (bias.curvature, bias.attitude, bias.drifts) == (True, attitude, False)
    assert {"seeking risk": "is convex", "averse to risk": "is concave", "": "is curved"}[attitude] in str(report)


def test_drift_comes_in_closed_form():
    bias = sl.check("reward-penalty")["unbiased"].bias
    assert (bias.curvature, bias.drifts) == (False, True)
    claim = f"{bias.drift} == b * (1 - x) * (1 - n * sigma[i]) / (n - 1)"
    assert sl.prove(claim, "reward-penalty", for_actions="i", for_payoffs="x").verdict == "proved"


def test_assumptions_that_a_step_breaks_are_reported_with_that_step():
    report = sl.check("cross", assume="all(sigma[k] >= 1/10 for k in actions)")
    assert report["monotone"].verdict == "proved"
    assert report.assumptions_last.verdict == "refuted"
    assert min(figure.decimal for figure in report.assumptions_last.evaluation.response) < 0.1


def test_assumptions_that_last_are_proved_and_absent_ones_not_mentioned():
    assert sl.check("erev-roth").assumptions_last.verdict == "proved"
    assert sl.check("reward-inaction").assumptions_last is None


def test_a_rule_that_is_valid_for_two_actions_alone_is_told_so():
    keys = {"own": "x", "other": "1 - x"}
    assert "proved valid with actions = 2" in str(sl.check(sl.LearningRule(**keys)))
    assert sl.check(sl.LearningRule(**keys, actions=2))["valid"].verdict == "proved"
