"""The first-order rules that `limit` gives, and their verdicts."""

import pytest

import symlearn as sl
from symlearn.errors import TimeLimit


def letters(limit):
    """The first letter of each verdict, in the order of the report: p for proved, r for refuted."""
    return "".join(result.verdict[0] for result in limit.report.values())


def responds_as(rule, own, other):
    """Whether the rule is proved to be the one with these formulas for `own` and `other`."""
    claim = f"L(j, x, i) == ({own} if i == j else {other})"
    return sl.prove(claim, rule, for_actions="i j", for_payoffs="x").verdict == "proved"


def test_exp3_is_cross_like():
    limit = sl.limit("exp3", "gamma")
    assert responds_as(limit.rule, "sigma[i] + gamma / n * x * (1 - sigma[i])", "sigma[i] * (1 - gamma / n * x)")
    assert (letters(limit), limit.dropped, limit.dropped_exactly) == ("pppppppp", 2, True)


def test_policy_gradient_is_expedient_but_monotone_on_two_actions_only():
    limit = sl.limit("policy-gradient", "rate")
    assert letters(limit) == "ppprrprp"
    assert limit.report["monotone"].counterexample.actions == 3
    assert letters(sl.limit("policy-gradient", "rate", actions=2)) == "pppppppp"


def test_fermi_is_improving_and_has_no_term_of_second_order():
    limit = sl.limit("fermi", "beta")
    assert (letters(limit), limit.dropped) == ("ppppp", 3)


def test_a_state_that_sigma_does_not_give_becomes_a_parameter():
    keys = dict(sl.load("erev-roth").table, parameters=["a"], update={"v[i]": "v[i] + (a * x if i == j else 0)"})
    del keys["kind"]
    limit = sl.limit(sl.LearningRule(**keys), "a")
    assert responds_as(limit.rule, "sigma[i] + a * x * (1 - sigma[i]) / total", "sigma[i] * (1 - a * x / total)")
    assert letters(limit) == "pppppppp"


def test_a_singularity_that_cancels_is_no_obstacle(stepping):
    limit = sl.limit(stepping("(exp(a * x) - 1) / (exp(a) - 1) / 2", parameters=["a"], assume=["a > 0"]), "a")
    step = "(x / 2 + a * x * (x - 1) / 4)"
    assert responds_as(limit.rule, f"sigma[i] + {step} * (1 - sigma[i])", f"sigma[i] * (1 - {step})")


def test_nothing_is_dropped_from_an_affine_rule_and_the_result_can_be_saved():
    limit = sl.limit("reward-inaction", "a")
    assert limit.dropped is None
    assert sl.loads(sl.dumps(limit.rule)) == limit.rule


def test_a_rule_with_no_series_is_given_up_with_the_reason(stepping):
    with pytest.raises(TimeLimit, match="no power series"):
        sl.limit(stepping("sqrt(a) * x", parameters=["a"], assume=["0 < a < 1"]), "a")


def exploring(share):
    """A rule with weights, which plays at random with the probability `share`, a formula in e."""
    return sl.LearningRule(
        parameters=["e"],
        assume=["0 < e < 1", "all(v[k] > 0 for k in actions)"],
        choose=f"(1 - {share}) * v[i] / V + {share} / n",
        define={"V": "sum(v[k] for k in actions)"},
        update={"v[i]": "(1 - x / 2) * v[i] + (x * V / 2 if i == j else 0)"},
    )


@pytest.mark.parametrize(("share", "dropped"), [("e", None), ("e / (1 + e)", 2), ("tanh(e)", 2)])
def test_the_first_order_term_of_choose_is_kept(share, dropped):
    limit = sl.limit(exploring(share), "e", actions=2)
    assert (limit.report["unbiased"].verdict, limit.dropped) == ("refuted", dropped)


def test_a_term_of_choose_of_second_order_is_dropped():
    limit = sl.limit(exploring("e^2"), "e", actions=2)
    assert (limit.report["unbiased"].verdict, limit.dropped) == ("proved", 2)


def test_a_parameter_that_is_added_to_the_weights_must_be_small_beside_them():
    rule = sl.LearningRule(
        parameters=["e"],
        assume=["0 < e < 1", "all(v[k] > 0 for k in actions)"],
        choose="(v[i] + e) / (V + n * e)",
        define={"V": "sum(v[k] for k in actions)"},
        update={"v[i]": "(1 - x / 2) * v[i] + (x * V / 2 if i == j else 0)"},
    )
    report = sl.limit(rule, "e", actions=2).report
    assert (report["valid"].verdict, report["unbiased"].verdict) == ("proved", "refuted")


def test_a_number_too_long_to_type_survives_the_limit(stepping):
    limit = sl.limit(stepping("0.99^600 * a * x / (1 + a)", parameters=["a"], assume=["a > 0"]), "a")
    assert responds_as(limit.rule, "sigma[i] + 0.99^600 * a * x * (1 - sigma[i])", "sigma[i] * (1 - 0.99^600 * a * x)")


def test_a_parameter_that_is_fixed_is_bad_input():
    with pytest.raises(sl.InputError, match="one free number"):
        sl.limit("reward-inaction", "a", set={"a": "1/2"})


def test_an_affine_rule_with_a_long_expansion_is_kept_as_written():
    limit = sl.limit("similar-general", "k")
    assert limit.dropped is None
    assert limit.rule.table["B"] == sl.load("similar-general").table["B"]
    assert letters(limit) == "ppprrprp"
