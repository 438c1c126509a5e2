"""Lines that are too long for a terminal go on under their own column, and lose nothing."""

import random

import pytest

from symlearn.errors import InputError
from symlearn.render.fitting import fitted
from symlearn.render.table import HeadedTable, width_of


def test_a_reason_stays_in_its_column_whatever_the_colour():
    line = "  valid   \x1b[32mproved\x1b[0m   every response is a distribution"
    assert fitted(line, 40).split("\n") == [line.removesuffix(" distribution"), " " * 19 + "distribution"]


def test_a_formula_breaks_before_a_term_and_outside_brackets():
    assert fitted("  g   = a (1 − x) (1 − y) + b (x − y) (x + y)", 36).split("\n") == [
        "  g   = a (1 − x) (1 − y)",
        "        + b (x − y) (x + y)",
    ]


def test_no_word_is_lost_split_or_moved():
    rng = random.Random(0)
    parts = ["a", "+", "(x", "y)", "π̄", "  ", "↳", "=", "規則", "distribution"]
    for _ in range(500):
        line, width = " " * rng.randrange(8) + " ".join(rng.choices(parts, k=rng.randrange(60))), rng.randrange(40, 90)
        lines = fitted(line.rstrip(), width).split("\n")
        assert " ".join(lines).split() == line.split()
        assert max(map(width_of, lines)) <= width


@pytest.mark.parametrize("place", [0, 30, 70, 150])
def test_the_mark_stays_under_the_fault(place):
    error = InputError("cannot read ?", formula="x" * place + "?" + "x" * (150 - place), at=place)
    _, formula, mark = fitted(str(error), 50).split("\n")
    assert formula[mark.index("^")] == "?"
    assert len(formula) <= 50


def test_columns_that_do_not_fit_go_below_with_the_names_of_the_rows():
    table = HeadedTable([["rule", "valid", "monotone"], ["cross", "proved", "proved"]])
    assert table.lines(25) == table.lines(None) == ["rule    valid    monotone", "cross   proved   proved"]
    assert table.lines(24) == ["rule    valid", "cross   proved", "", "rule    monotone", "cross   proved"]
