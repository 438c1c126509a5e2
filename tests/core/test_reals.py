import pytest

from symlearn.core.exact import read_number
from symlearn.core.point import numeral
from symlearn.core.reals import Unsure, between, sign


def value(text):
    return read_number(text, "test")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(2)^2 - 2", 0),
        ("sqrt(2) * sqrt(3) - sqrt(6)", 0),
        ("exp(1/2)^2 - exp(1)", 0),
        ("exp(log(3)) - 3", 0),
        ("(7^(10/19))^1.9 - 7", 0),
        ("(7^(10/19))^19 - 7^10", 0),
        ("root(t^19 - 7^10, 1)^1.9 - 7", 0),
        ("root(t^19 - 7^10, 1)^(19/20) - sqrt(7)", 0),
        ("root(t^19 - 7^10 - 1, 1)^1.9 - 7", 1),
        ("root(t^2 - 2, 1)^3 + 2 * sqrt(2)", 0),
        ("exp(3)^(2/3) - exp(2)", 0),
        ("sqrt(exp(2)) - exp(1)", 0),
        ("root(t^5 - t - 1, 1)^5 - root(t^5 - t - 1, 1) - 1", 0),
        ("exp(1/10^40) - 1", 1),
        ("sqrt(2) - 1.4142135623730950488016887242096981", -1),
        ("tanh(50) - 1", -1),
    ],
)
def test_signs_are_exact(text, expected):
    assert sign(value(text)) == expected


def test_a_zero_that_cannot_be_proved_is_never_given_a_sign():
    with pytest.raises(Unsure):
        sign(value("log(6) - log(2) - log(3)"))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("1/sqrt(2)", "sqrt(2) / 2"),
        ("root(2*t^2 - 1, 2)", "sqrt(2) / 2"),
        ("sqrt(2) + sqrt(3)", "sqrt(5 + 2 * sqrt(6))"),
        ("root(t^5 - t - 1, 1)", "root(t^5 - t - 1, 1)"),
        ("sqrt(9/4)", "3/2"),
    ],
)
def test_numbers_are_written_by_square_roots_where_they_can_be(text, written):
    assert numeral(value(text)) == written


def test_a_rational_is_found_between_close_irrationals():
    low, high = value("sqrt(2)"), value("sqrt(2) + 1/10^30")
    middle = between(low, high)
    assert sign(middle - low) == sign(high - middle) == 1
