"""Games on their own payoffs: outside a rule's range, depending on the shares, or beyond a float."""

import numpy as np
import pytest

import symlearn as sl
from symlearn.floating.arrays import read_number

DILEMMA = np.array([[3, 0], [5, 1]])


def test_a_rule_plays_payoffs_on_which_it_is_proved_valid():
    found = sl.simulate("reward-inaction", DILEMMA, set={"a": 0.2}, steps=1, runs=0)
    assert found.expected[1] == pytest.approx([0.425, 0.575]) and "proved valid" in found.notes[0]
    with pytest.raises(sl.InputError, match=r"is not valid on \[0, 5\]: --rescale"):
        sl.simulate("reward-inaction", DILEMMA, set={"a": 0.21})


def test_rescaling_changes_what_the_rule_sees_and_not_what_is_reported():
    found, by_hand = sl.simulate("cross", 2 * DILEMMA - 7, rescale=True), sl.simulate("cross", DILEMMA / 5)
    np.testing.assert_allclose(found.sampled, by_hand.sampled)
    np.testing.assert_allclose(found.populations[0].path_payoff, 10 * by_hand.populations[0].path_payoff - 7)


def test_rescaling_is_onto_the_rules_own_range():
    found = sl.simulate("proportional", DILEMMA, set={"alpha": 10, "omega": 20}, rescale=True, steps=1, runs=0)
    assert found.expected[1] == pytest.approx([0.425, 0.575])


@pytest.mark.parametrize(("rule", "values"), [("cross", {}), ("hedge", {"eta": 1}), ("peer-comparison", {})])
def test_an_action_with_no_probability_is_as_if_it_were_not_there(rule, values):
    three = sl.simulate(rule, {"bandit": [0.2, 1, 0.6]}, start="1/2,0,1/2", set=values, steps=5)
    two = sl.simulate(rule, {"bandit": [0.2, 0.6]}, set=values, steps=5)
    np.testing.assert_allclose(three.expected[:, [0, 2]], two.expected)
    assert not three.sampled[:, :, 1].any() and not three.notes


@pytest.mark.parametrize("rule", ["cross", "multiplicative-weights", "peer-comparison", "imitate-the-best", "smith"])
def test_runs_follow_payoffs_that_depend_on_both_populations(rule):
    game = {"payoffs": ["1 - p[1] * q[3]", "q[1] / 2"], "second": {"payoffs": ["p[1]", "1 - q[2]", "0"]}}
    values = dict.fromkeys(sl.load(rule).parameters, 1)
    for history in sl.simulate(rule, game, set=values, steps=1, runs=3000).populations:
        assert abs(history.expected[1] - history.expected[0]).max() > 0.01
        np.testing.assert_allclose(history.sampled[:, 1].mean(axis=0), history.expected[1], atol=0.02)


def test_an_undefined_payoff_is_refused():
    with pytest.raises(sl.InputError, match=r"payoffs\[1\]: it is undefined at p = \(0, 1\)"):
        sl.simulate("smith", ["1 / p[1]", "1"])


def test_weights_may_outgrow_a_float():
    def run(first):
        return sl.simulate("exp3", {"bandit": [0.9, 0.5], "state": {"w": first}}, set={"gamma": 0.3}, steps=60)

    np.testing.assert_allclose(run("10^308").sampled, run(1).sampled)


@pytest.mark.parametrize(
    ("rule", "values"),
    [("boltzmann-q", {"beta": 10**5, "rate": 0.5}), ("hedge", {"eta": 710}), ("logit", {"eta": "10^-6"})],
)
def test_a_sharp_softmax_is_a_best_reply(rule, values):
    found = sl.simulate(rule, {"bandit": [0.5, 1]}, set=values, steps=200)
    assert found.sampled[:, -1, 1] == pytest.approx(1) and found.path[-1, 1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("exp(1000) / (exp(1000) + exp(1001))", 1 / (1 + np.e)),
        ("exp(-1000) / (exp(-1000) + exp(-1001))", 1 / (1 + 1 / np.e)),
        ("log(exp(1000) - exp(999))", 1000 + np.log(1 - 1 / np.e)),
        ("(-3)^701 / 3^700", -3),
        ("0.1^400 / 0.1^399", 0.1),
        ("sqrt(exp(2000)) / max(exp(1000), 1, -exp(3000))", 1),
        ("min(abs(-exp(1000)), 2) + 0 * exp(1000) + tanh(exp(1000))", 3),
        ("(1 if exp(1001) > exp(1000) else 0) + (2 if exp(1000) == exp(500)^2 * 2 else 0)", 1),
    ],
)
def test_parts_beyond_a_float_give_the_right_number(formula, value):
    assert read_number(formula, "") == pytest.approx(value)


SPIKE = "max(0, 1 - 100 * abs(p[1] - 3/10))"  # 1 at p[1] = 0.3, and 0 at every point of the grid


@pytest.mark.parametrize("rule", ["cross", "proportional"])
@pytest.mark.parametrize("rescale", [False, True])
def test_a_payoff_that_leaves_the_range_between_the_points_of_the_grid_stops_the_run(rule, rescale):
    game = {"payoffs": [f"p[1] + {SPIKE}", "1/2"]}
    values = {"alpha": 0, "omega": 1} if rule == "proportional" else {}
    with pytest.raises(sl.InputError, match=r"would see 1.3 at p = .* outside the \[0, 1\]"):
        sl.simulate(rule, game, set=values, start="3/10,7/10", rescale=rescale, steps=1, runs=0)


def test_a_range_from_a_grid_is_called_so_and_is_kept_to():
    game = {"payoffs": [f"2 * p[1] + 2 * {SPIKE}", "1"]}
    found = sl.simulate("reward-inaction", game, set={"a": 0.2}, start="9/10,1/10", steps=1, runs=0)
    assert "proved valid on [0, 2], which holds the game's payoffs on a grid" in found.notes[0]
    with pytest.raises(sl.InputError, match=r"would see 2.6 at p = .* outside the \[0, 2\]"):
        sl.simulate("reward-inaction", game, set={"a": 0.2}, start="3/10,7/10", steps=1, runs=0)
