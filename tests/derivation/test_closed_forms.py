"""The forms that `derive` gives, as a user sees them."""

from dataclasses import replace

import pytest
import sympy as sp

import symlearn as sl
from symlearn.language.syntax import free_names
from symlearn.render.plain import plain
from symlearn.render.wording import with_average
from symlearn.symbols import i, p, pi, sigma
from symlearn.sympy_bridge import in_bandit


def shown(rule, key, **options):
    """One form as it is printed, with π̄ for the average payoff."""
    found = sl.derive(rule, **options)
    return plain(with_average(found.forms[key], found.rule)[0])


@pytest.mark.parametrize(
    ("rule", "key", "expected"),
    [
        ("cross", "f", "σᵢ (πᵢ − π̄)"),
        ("cross", "g", "Σⱼ σⱼ (πⱼ − π̄)²"),
        ("cross", "B", "1"),
        ("proportional", "f", "pᵢ (πᵢ − π̄) / (ω − α)"),
        ("proportional", "rate", "1 / (ω − α)"),
        ("adjusted", "speed", "(2 ω − α − π̄) / (ω − α)²"),
        ("adjusted", "rate", "(2 ω − α − y) / (ω − α)²"),
        ("imitate-if-better", "switching", "E[1 if y > x else 0 | x∼i, y∼j]"),
    ],
)
def test_forms_are_written_as_the_papers_write_them(rule, key, expected):
    assert shown(rule, key) == expected


@pytest.mark.parametrize(
    ("rule", "dynamic"),
    [("cross", "replicator"), ("proportional", "replicator"), ("adjusted", "aggregate monotone"), ("aspiration", "")],
)
def test_the_dynamic_is_named(rule, dynamic):
    assert sl.derive(rule).dynamic == dynamic


def test_a_parameter_called_p_is_not_taken_for_the_shares():
    assert sl.derive(sl.LearningRule(B="p", parameters=["p"], assume=["0 < p < 1"])).dynamic == "replicator"


@pytest.mark.parametrize(
    "switch", ["max(y - x, 0) / (i + j)", "y - x if y > x else 0", "max(y - x, 0) / 2 + (j == 1) / 9"]
)
def test_expectations_are_left_out_where_means_are_enough(switch):
    found = sl.derive(sl.ImitationRule(switch=switch)).to_json()
    assert "E(" not in found["f"] + found["eip"]


def test_an_expectation_stays_where_it_is_needed(stepping):
    assert shown(stepping("x^2"), "f") == "σᵢ (E[x² | x∼i] − Σⱼ σⱼ E[x² | x∼j])"


def test_eip_in_a_finite_population():
    eip = sl.derive("adjusted", population=[1, 2, 2], set={"alpha": 0, "omega": 1}).population_eip
    assert sp.expand(eip - (2 - pi[2]) * (pi[2] - pi[1]) ** 2 / 3) == 0


def test_a_form_is_a_sympy_expression():
    f = sl.derive("cross", actions=2).f.doit()
    assert sp.expand(f - sigma[i] * (pi[i] - sigma[1] * pi[1] - sigma[2] * pi[2])) == 0


def test_the_motion_in_a_game_is_equation_6():
    first, second = sl.derive("proportional", game=True, set={"alpha": 0, "omega": 1}).forms["game"]
    assert plain(first) == "pᵢ (Σₖ qₖ u_1(i, k) − Σⱼ pⱼ Σₖ qₖ u_1(j, k))"
    assert plain(second) == "qᵢ (Σₖ pₖ u_2(i, k) − Σⱼ qⱼ Σₖ pₖ u_2(j, k))"


def test_what_a_filter_says_is_not_used_outside_it():
    rule = sl.ImitationRule(
        parameters=["c[i]"],
        assume=["all(0 <= c[k] <= 1 for k in actions)"],
        switch="(sum(G for m in actions if y > x) / n + G) / 2",
        define={"G": "sum(c[m] if y > x else 0 for m in actions) / n"},
    )
    half, c = sp.S.Half, sp.IndexedBase("c")
    assert in_bandit(sl.derive(rule).eip, [0, 1]).subs({c[1]: 1, c[2]: 1, p[1]: half, p[2]: half}) == half**2


def test_what_a_filter_says_does_not_stay_in_an_updated_value(stepping):
    step = "(sum(new(q[1]) for m in actions if x > 1/2) / n + new(q[1])) / 2"
    rule = stepping(step, update={"q[i]": "1 if x > 1/2 else 0"})
    assert in_bandit(sl.derive(rule).g, [0, 1]).subs({sigma[1]: sp.S.Half, sigma[2]: sp.S.Half}) == sp.Rational(1, 4)


def test_a_speed_that_reads_the_state_is_not_constant():
    rule = sl.LearningRule(
        actions=2,
        assume=["0 < t < 1"],
        choose="t if i == 1 else 1 - t if i == 2 else 0",
        update={"t": "t + t * x * ((1 if j == 1 else 0) - t)"},
    )
    assert sl.derive(rule).dynamic == "aggregate monotone"


def test_two_learners_have_a_state_each(stepping):
    found = sl.derive("erev-roth", game=True).to_json()
    first, second = found["game"]
    assert found["game_state"] == {"v": "v_2"}
    assert "v[" in first and "v_2[" in second and "v[" not in second and "v_2[" not in first
    clocked = sl.derive(
        stepping("x / (t + t_2)", assume=["t > 1", "t_2 > 1"], parameters=["t_2"], update={"t": "t + 1"}), game=True
    )
    assert free_names(clocked.forms["game"][1]) & {"t", "t_2", "t_21"} == {"t_2", "t_21"}


@pytest.mark.parametrize("environments", ["sure", "binary"])
def test_in_a_game_the_payoff_is_drawn_whatever_the_environments(environments):
    narrow = sl.derive("imitate-if-better", game=True, environments=environments)
    assert narrow.forms["game"] == sl.derive("imitate-if-better", game=True).forms["game"]


def test_a_rule_that_is_not_valid_has_forms_and_a_warning():
    found = sl.derive(sl.LearningRule(B="a", parameters=["a"]))
    assert sp.Symbol("a") == found.B
    assert found.valid == found.to_json()["valid"] == "refuted"
    assert all("not valid" in text for text in (str(found), found._repr_markdown_(), sl.latex(found)))
    unknown = replace(found, valid="unknown")
    assert all("unknown whether" in text for text in (str(unknown), unknown._repr_markdown_(), sl.latex(unknown)))
    assert "valid" not in str(sl.derive("cross"))
