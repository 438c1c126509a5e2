"""What is printed is true as it stands, and can be printed."""

import io
import json
import pickle
import sys
from decimal import Decimal
from fractions import Fraction

import pytest

import symlearn as sl
from symlearn.core.exact import read_number
from symlearn.core.reals import fraction
from symlearn.language.syntax import number


def renderings(result):
    return [" ".join(text.split()) for text in (str(result), sl.latex(result), result._repr_markdown_())]


def test_a_refutation_says_for_some():
    family = sl.LearningRule(B="a", parameters=["a"], assume=["0 <= a <= 1"])
    assert (
        "For some values of the parameters, some $n$ and some state, the rule is not monotone."
        in renderings(sl.check(family, "monotone"))[1]
    )
    assert (
        "For some $n$ and some state, the rule is not monotone."
        in renderings(sl.check(family, "monotone", set={"a": 0}))[1]
    )
    pinned = sl.LearningRule(B=0, sigma=["1/2", "1/2"])
    assert "The rule is not monotone." in renderings(sl.check(pinned, "monotone"))[1]


def test_a_refuted_dominance_says_for_some():
    comparison = sl.compare("adjusted", "proportional", actions=2)
    assert "For some values of the parameters, the second rule does not dominate" in renderings(comparison)[1]


def test_a_region_is_for_all_values_of_the_others():
    rule = sl.LearningRule(B="a * b", parameters=["a", "b"], assume=["0 < b <= 1"])
    assert all("for all values of the other" in text for text in renderings(sl.region(rule, "a", "monotone")))
    assert not any("the other" in text for text in renderings(sl.region(rule, "a", "monotone", set={"b": 1})))


def test_a_scope_is_text_for_users_and_mathematics_on_the_page():
    rule = sl.LearningRule(B="a * b", parameters=["a", "b"], assume=["0 < b <= 1"])
    result = pickle.loads(pickle.dumps(sl.check(rule, "valid", set={"a": "1/2"})["valid"]))
    assert result.scope == "every n ≥ 2 · payoffs in [0, 1] · a = 1/2 · 0 < b ≤ 1"
    assert type(result.to_json()["scope"]) is str
    assert r"Scope: every $n \ge 2$, payoffs in $[0, 1]$, $a = 1/2$, $0 < b \le 1$." in sl.latex(result)


def test_a_negative_binary_payoff_is_not_read_as_a_subtraction():
    report = sl.check(sl.LearningRule(B=0, payoffs=[-1, 1]), "valid", environments="binary")
    assert "payoffs -1 or 1" in report._repr_markdown_()


def test_results_print_in_a_narrow_encoding(monkeypatch):
    report = sl.check("reward-penalty")
    results = [report, report["monotone"], sl.derive("cross"), sl.compare("adjusted", "proportional")]
    results += [sl.region("reward-inaction", "a", "valid"), sl.limit("fermi", "beta"), sl.LearningRule(B=1, name="中")]
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, encoding="cp1252"))
    print(*results, flush=True)
    text = written.getvalue().decode("cp1252")
    assert "every n >= 2" in text and "sigma_i (pi_i - pibar)" in text and "\\u4e2d" in text


@pytest.mark.parametrize(
    "value", [Fraction(99, 100) ** 5000, Fraction(-(7**6000)), Fraction(10**3000 + 1, 3)], ids="abc"
)
def test_a_long_number_reads_back(value):
    assert fraction(read_number(str(number(value)), "")) == value


def test_a_long_number_prints_everywhere():
    limit = sys.get_int_max_str_digits()
    rule = sl.ImitationRule(switch="0.99^5000 * y")
    derivation, report = sl.derive(rule), sl.check(rule, detail=sl.Detail.BRANCHES)
    assert str(Decimal(99**5000)) in str(derivation)
    for result in (derivation, report, report["improving"]):
        assert all([*renderings(result), repr(result), json.dumps(result.to_json())])
    assert sys.get_int_max_str_digits() == limit


def with_a_step(step, parameter, assumption):
    own, other = f"sigma[i] + (1 - sigma[i]) * ({step})", f"sigma[i] - sigma[i] * ({step})"
    return sl.LearningRule(own=own, other=other, parameters=[parameter], assume=[assumption])


@pytest.mark.parametrize(
    ("parameter", "entry", "assumption"),
    [("p", "p", "-1 < p < 1"), ("p[i]", "p[j]", "all(-1 < p[k] < 1 for k in actions)")],
)
def test_a_parameter_called_p_may_be_negative_so_its_cases_keep_their_conditions(parameter, entry, assumption):
    rule = with_a_step(f"x if {entry} > 0 else x + {entry} if {entry} == 0 else x / 2", parameter, assumption)
    page = sl.latex(rule)
    assert "If $i = j$ and $p" in page
    assert "If $i = j$, then" not in page


def test_a_parameter_called_p_is_not_said_to_sum_to_one():
    page = sl.latex(with_a_step("x * p[j]", "p[i]", "all(0 < p[k] < 1 for k in actions)"))
    assert r"\sum_{k} \sigma_{k} = 1" in page
    assert r"\sum_{k} p_{k} = 1" not in page
