import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy

import symlearn as sl

SQUARE = [[1, 0], [0, 1]]


def test_a_file_as_people_type_it(tmp_path):
    path = tmp_path / "typed.toml"
    path.write_bytes('\ufeffBandit = ["1/3", { "0" = 0.25, "1.0" = "1/4", "1" = 0.5 }]\r\nSteps = "7"\r\n'.encode())
    game = sl.load_game(path)
    assert (game.name, game.kind, game.settings) == ("typed", "bandit", {"steps": 7})
    assert game.sides[0].means.ravel() == pytest.approx([1 / 3, 3 / 4])


def test_a_dictionary_may_hold_the_numbers_of_other_libraries():
    game = sl.load_game({"payoffs": np.eye(2) / 4, "start": (Fraction(1, 3), sympy.Rational(2, 3))})
    assert game.sides[0].means.tolist() == [[0.25, 0], [0, 0.25]]
    assert game.sides[0].start == pytest.approx([1 / 3, 2 / 3])


def test_rows_of_both_matrices_belong_to_the_first_population():
    game = sl.load_game({"payoffs": [[1, 2, 3], [4, 5, 6]], "second": {"payoffs": [[7, 8, 9], [10, 11, 12]]}})
    assert game.sides[1].means.tolist() == [[7, 10], [8, 11], [9, 12]]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({}, "give either `bandit`"),
        ({"bandit": [0, 1], "payoffs": SQUARE}, "give either `bandit`"),
        ({"bandits": [0, 1]}, "did you mean bandit?"),
        ({"bandit": [1]}, "bandit: expected a list for 2 to 100 actions"),
        ({"bandit": [0] * 101}, "not 101"),
        ({"bandit": [0, {"0": 0.33, "1": 0.66}]}, "bandit[2]: the probabilities sum to 0.99"),
        ({"bandit": [0, {"0": 2, "1": -1}]}, "bandit[2]: a probability is negative"),
        ({"bandit": [0, {"0": {"5": 1}}]}, "goes in quotes"),
        ({"bandit": [0, "1/0"]}, "bandit[2]: 1/0 is not a finite number"),
        ({"bandit": [0, "10^400"]}, "is not a finite number"),
        ({"bandit": [0, 1], "start": [1]}, "start: has 1 entries for 2 actions"),
        ({"bandit": [0, 1], "steps": 0}, "steps: expected a whole number from 1"),
        ({"bandit": [0, 1], "second": {}}, "a bandit has no second population"),
        ({"payoffs": [[0, 1], [0, 1, 0]]}, "rows differ in length"),
        ({"payoffs": [[0, 1, 0], [0, 1, 0]]}, "needs a square matrix"),
        ({"payoffs": SQUARE, "second": {}}, "second.payoffs: missing"),
        ({"payoffs": [[0, 1, 0]] * 2, "second": {"payoffs": [[0, 1]] * 3}}, "second.payoffs: expected 2 rows of 3"),
    ],
)
def test_bad_games_are_refused_by_key(table, message):
    with pytest.raises(sl.InputError, match=re.escape(message)):
        sl.load_game(table)


@pytest.mark.parametrize(
    ("name", "rule", "steps", "shares"),
    [
        ("bandit", "cross", 200, [0.335926, 0.421038, 0.243036]),
        ("matching-pennies", "cross", 200, [0.658, 0.342, 0.304, 0.696]),
        ("rock-paper-scissors", "imitate-if-better", 100, [0.722529403, 0.257984742, 0.019485855]),
        ("every-key", "pursuit", 4, [0.953125, 0.046875, 0.30579071, 0.51710968, 0.177099609]),
    ],
)
def test_games_of_the_first_release_keep_their_meaning(name, rule, steps, shares):
    """These samples must never be edited to make a test pass."""
    found = sl.simulate(rule, Path(__file__).parent / "saved" / f"{name}.toml")
    assert found.steps[-1] == steps
    assert np.concatenate([history.expected[2] for history in found.populations]) == pytest.approx(shares)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"parameters": {"a": 0.1, "steps": 2}}, "steps: stands below [parameters]"),
        ({"parameters": {"a": 0.1, "Start": [0.1, 0.9]}}, "Start: stands below [parameters]"),
        ({"parameters": {"a": 0.1, "sigma": [0.1, 0.9]}}, "goes under `start`"),
        ({"parameters": {"a": 0.1}, "state": {"seed": 2}}, "seed: stands below [state]"),
        ({"second": {"payoffs": SQUARE, "runs": 2}}, "runs: stands below [second]"),
    ],
)
def test_a_setting_below_a_heading_is_not_ignored(table, message):
    with pytest.raises(sl.InputError, match=re.escape(message)):
        sl.simulate("reward-inaction", {"payoffs": SQUARE} | table)


def test_a_parameter_may_have_the_name_of_a_setting_and_an_unused_one_is_noted():
    rule = sl.loads('kind = "learning"\nparameters = ["steps"]\nB = "1 / steps"')
    found = sl.simulate(rule, {"bandit": [0, 1], "parameters": {"steps": 2, "beta": 1}}, steps=1)
    assert found.expected[1].tolist() == [0.375, 0.625]
    assert "does not use `parameters.beta`" in found.notes[0]


def test_a_rule_and_a_game_that_both_give_a_value_must_agree():
    def step(parameters, **options):
        return sl.simulate(rule, {"bandit": [0, 1], "parameters": parameters}, steps=1, **options).expected[1, 1]

    rule = sl.loads('kind = "learning"\nparameters = ["rate"]\nB = "rate"\n[set]\nrate = "1/2"')
    assert step({}) == step({"rate": 0.5}) == 0.625
    assert step({"rate": 0.1}, set={"rate": 1}) == 0.75
    with pytest.raises(sl.InputError, match=r"the game gives 0\.1, but \[set\] .* gives 1 ?/ ?2"):
        step({"rate": 0.1})
    with pytest.raises(sl.InputError, match="did you mean rate"):
        step({"Rate": 0.1})
