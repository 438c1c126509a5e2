"""What a reader needs on the page to follow a proof or a counterexample with a pencil."""

import json
import math
import re
from fractions import Fraction

import pytest

import symlearn as sl
from symlearn.render.latex.decimals import for_a_difference

FORGONE = "sigma[i] * (1 + (u[i] - sum(sigma[k] * u[k] for k in actions)) / 2)"
LOGISTIC = "1 / (1 + exp(-beta * (y - x)))"


def rule(kind, define=None, **table):
    lines = [f"{key} = {json.dumps(value)}" for key, value in {"kind": kind, **table}.items()]
    lines += ["[define]", *(f"{key} = {json.dumps(value)}" for key, value in define.items())] if define else []
    return sl.loads("\n".join(lines))


def page(subject, claim):
    return sl.latex(sl.check(subject, claim, detail=sl.Detail.BRANCHES))


@pytest.mark.parametrize("claim", ["own_positive", "monotone", "absolutely_expedient"])
def test_results_on_own_payoffs_are_carried_over_to_forgone_ones(claim):
    text = page(rule("learning", forgone=True, own=FORGONE, other=FORGONE), claim)
    assert text.count("but it carries over") == 1
    assert "carries over" not in page("cross", claim)


def test_results_on_own_payoffs_are_carried_over_to_a_learner_with_peers():
    own, other = "sigma[i] + x * (1 - sigma[i])", "sigma[i] - x * sigma[i]"
    assert "but it carries over" in page(rule("learning", samples=1, own=own, other=other), "monotone")
    assert "hold fixed what her peers" in page(rule("learning", samples=3, own=own, other=other), "monotone").lower()


@pytest.fixture(scope="module")
def nearly_linear():
    return page(rule("imitation", switch=LOGISTIC.replace("beta", "1")), "improving")


def test_the_printed_decimals_give_the_signs(nearly_linear):
    places = int(re.search(r"rounded to (\d+) places", nearly_linear)[1])
    unit = Fraction(1, 10**places)
    looked_up = re.findall(r"\$\\exp\(([-\d/]+)\) \\approx ([\d.]+)\$", nearly_linear)
    assert looked_up
    for power, decimal in looked_up:
        assert abs(math.exp(float(Fraction(power))) - float(decimal)) < unit
    worked = re.search(r"f\(1\) &\\approx (.*?)- \\tfrac\{1\}\{2\}\s*\\approx (\S+),", nearly_linear, re.S)
    terms = re.findall(r"\\tfrac\{(\d+)\}\{(\d+)\} \\cdot ([\d.]+)", worked[1])
    by_pencil = sum(Fraction(int(a), int(b)) * Fraction(c) for a, b, c in terms) - Fraction(1, 2)
    assert abs(by_pencil - Fraction(worked[2])) <= unit < abs(by_pencil)


def test_a_page_with_decimals_compiles(typeset, nearly_linear):
    assert "not of an infinite one" in " ".join(typeset(nearly_linear).replace("ﬁ", "fi").split())


def test_closer_numbers_get_more_places():
    assert for_a_difference("exp(1)", "3").places == 4
    assert for_a_difference("exp(1)", "2718281828/1000000000").places == 10
    assert for_a_difference("1/3", "1/2").places == 0
    assert for_a_difference("exp(100)", "1").places == 0


def test_a_larger_parameter_is_taken_if_it_makes_the_bandit_plainer():
    smooth = rule("imitation", parameters=["beta"], assume=["beta > 0"], switch=LOGISTIC)
    bandit = sl.check(smooth, "improving")["improving"].counterexample.bandit
    assert max(Fraction(x).denominator for arm in bandit for draw in arm.items() for x in draw) <= 20


def test_a_name_shows_all_its_arguments_and_a_mark_is_defined_where_it_is_first_used():
    switch = "gap if y > z else (gap / 2 if y == z else 0)"
    text = sl.latex(sl.derive(rule("imitation", {"gap": "max(y - x, 0)"}, samples=2, switch=switch)))
    assert "T_{1}(y, z)" not in text and "T_{2}" not in text
    assert text.count("is the larger of") == 1
    assert text.index("_{+}") < text.index("is the larger of") < text.index("Expected motion")


def test_a_definition_keeps_its_name_and_an_indicator_in_a_proof_is_defined():
    value = "t / 2 + (x - 1/2) if x >= 1/2 else t / 2 + t * (x - 1/2)"
    own, other = "sigma[i] + (1 - sigma[i]) * value / 2", "sigma[i] - sigma[i] * value / 2"
    averse = rule("learning", {"value": value}, parameters=["t"], assume=["1 < t <= 2"], own=own, other=other)
    assert "T_{1}" not in sl.latex(sl.derive(averse))
    text = page(averse, "valid")
    assert r"\mathbf{1}" in text and text.count("holds, and otherwise 0") == 1


def test_a_value_is_worked_out_once_and_a_paper_has_its_year():
    switch = "e + c * (y - x) if y > x else e"
    noisy = rule("imitation", parameters=["c", "e"], assume=["c > 0", "e >= 0", "c + e <= 1"], switch=switch)
    text = sl.latex(noisy)
    assert text.count(r"\mathit{rate}(i, j) = c$") == 1
    assert text.index("Schlag") == text.index("Schlag (1996)")
