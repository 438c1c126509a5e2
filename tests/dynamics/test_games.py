import re
from fractions import Fraction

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
