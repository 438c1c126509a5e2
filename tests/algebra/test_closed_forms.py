import pytest
import sympy as sp

import symlearn as sl
from symlearn.render.plain import plain
from symlearn.render.wording import with_average
from symlearn.symbols import i, pi, sigma


def shown(rule, key, **options):
    return plain(with_average(sl.derive(rule, **options).forms[key])[0])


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
