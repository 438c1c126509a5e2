"""Closed forms read as a paper has them, in `derive` and in `limit`."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn.derivation.polish import polishing
from symlearn.derivation.quantities import Quantity
from symlearn.language.parser import parse
from symlearn.language.repeats import joined
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.symbols import i, n, pi, sigma


def lines(result):
    return [" ".join(line.split()) for line in str(result).splitlines()]


def q_learner(update, **keys):
    choose = "exp(Q[i] / tau) / sum(exp(Q[k] / tau) for k in actions)"
    assume = ["0 < alpha < 1", "tau > 0"]
    return sl.LearningRule(parameters=["alpha", "tau"], assume=assume, choose=choose, update={"Q[i]": update}, **keys)


def test_reinforce_climbs_a_sum_of_squares():
    shown = lines(sl.limit("policy-gradient", "rate"))
    assert "f(i) = rate σᵢ (σᵢ (πᵢ − π̄) − Σⱼ σⱼ² (πⱼ − π̄))" in shown
    assert "g = rate Σᵢ σᵢ² (πᵢ − π̄)²" in shown


def test_frequency_adjusted_q_learning_has_the_textbook_dynamic_and_is_valid():
    limit = sl.limit(q_learner("Q[i] + alpha / sigma[i] * (x - Q[i]) if i == j else Q[i]"), "alpha")
    assert "f(i) = α σᵢ ((πᵢ − π̄) / τ − log(σᵢ) + Σⱼ σⱼ log(σⱼ))" in lines(limit)
    assert limit.report["valid"].verdict == "proved"
    assert "no probability becomes negative" in str(limit)
    assert "log(sigma[i])" in limit.to_json()["f"]
    assert "The mean dynamic" in sl.latex(limit)


def test_a_valid_rule_is_not_blamed_for_its_truncation():
    limit = sl.limit("smooth-fictitious-play", "beta", actions=2)
    assert limit.report["valid"].verdict == "not_applicable"
    assert limit.report["monotone"].verdict == "unknown"
    assert "f" in limit.to_json()


def test_an_invalid_rule_is_still_refuted():
    rule = sl.ImitationRule(switch="2 + a * x / (1 + a)", parameters=["a"], assume=["a > 0"])
    assert sl.limit(rule, "a").report["valid"].verdict == "refuted"


def test_the_mean_dynamic_is_in_the_names_of_the_rule_itself():
    keys = dict(sl.load("erev-roth").table, parameters=["a"], update={"v[i]": "v[i] + (a * x if i == j else 0)"})
    del keys["kind"]
    f = sl.limit(sl.LearningRule(**keys), "a").motion.f.subs({n: 2, i: 1}).doit()
    v = sp.IndexedBase("v")
    expected = sp.Symbol("a") * sigma[1] * (pi[1] - sigma[1] * pi[1] - sigma[2] * pi[2]) / (v[1] + v[2])
    assert sp.simplify(f - expected) == 0


def test_limit_repeats_neither_an_assumption_nor_a_formula():
    limit = sl.limit("hedge", "eta")
    assert limit.rule.table["assume"] == ["0 < eta <= 1"]
    assert "own, other = σᵢ + η σᵢ (uᵢ − Σₖ σₖ uₖ)" in lines(limit)


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("boltzmann-q", "(1 − σⱼ + σⱼ exp(β rate (x − qⱼ)))"),
        ("smooth-fictitious-play", "(Σⱼ σⱼ exp(β (uⱼ − qⱼ) / (t + 1)))"),
        ("logit", "g = Σᵢ σᵢ (πᵢ − π̄)"),
    ],
)
def test_a_softmax_is_written_as_sigma(rule, line):
    assert any(line in shown for shown in lines(sl.derive(rule)))


def test_a_typed_rate_is_not_multiplied_out():
    rule = sl.ImitationRule(switch="(1 + 2 * (1 - z) + 3 * (1 - z)^2) * max(y - x, 0) / 12", samples=2)
    assert "rate σ = (1 + 2 (1 − y) + 3 (1 − y)²) / 6" in lines(sl.derive(rule))


def test_each_parameter_gets_its_own_term():
    mutation = "mu * (1 / n - sigma[i])"
    own, other = f"sigma[i] + a * x * (1 - sigma[i]) + {mutation}", f"sigma[i] - a * x * sigma[i] + {mutation}"
    rule = sl.LearningRule(own=own, other=other, parameters=["a", "mu"])
    assert "f(i) = a σᵢ (πᵢ − π̄) + μ (1 / n − σᵢ)" in lines(sl.derive(rule))


def test_equal_branches_are_shown_once():
    rule = sl.LearningRule(B="a if j == 1 else a if j == 2 else b", parameters=["a", "b"], assume=["n >= 4"])
    assert "B(j, i) = a if j = 1 or j = 2 else b" in lines(sl.derive(rule))


@pytest.mark.parametrize(
    "text",
    [
        "1 if a > 0 else 1 if b > 0 else 2",
        "1 if a > 0 or a < -1 else 2 if b > 0 else 1",
        "(1 if b > 0 else 2) if a > 0 else 2",
        "(2 if b > 0 and b < 1 else 1) if a > 0 else 2",
    ],
)
def test_joining_branches_keeps_the_value(text):
    shorter = joined(parse(text))
    assert sum(node.op == "if" for node in shorter.walk()) == 1
    assert sl.prove(f"({text}) == ({shorter})", parameters=["a", "b"]).verdict == "proved"


def test_a_long_conditional_is_set_out_once():
    found = sl.derive("imitate-best-average")
    shown = lines(found)
    assert "f(i) = 2 pᵢ Σ[j ≠ i] pⱼ Σₖ pₖ E[C(i, j, k, x, y, z) − C(j, i, k, y, x, z) | x∼i, y∼j, z∼k]" in shown
    assert "C(i, j, k, x, y, z) = 𝟙[x + z > 2 y] / 2 if i = k" in shown
    assert "EIP = Σᵢ f(i) πᵢ" in shown
    assert sl.latex(found).count(r"\mathbf{1}\{y + z > 2") == 1  # in the statement of the rule, which names it


def test_a_wrong_rewriting_is_refused(monkeypatch):
    form = Quantity(parse("sigma[i] * pi[i] + sigma[i] * pi[i]"), "i")
    wrong, right = parse("sigma[i] * pi[i]"), parse("2 * sigma[i] * pi[i]")
    monkeypatch.setattr(polishing.Polisher, "rewritings", lambda *_: iter([wrong, right]))
    assert polishing.polished(Prover(Subject((sl.load("cross"),)), 1), form) == right


def test_a_step_size_with_a_floor_keeps_its_name_and_shows_why_it_is_at_most_one():
    rule = sl.LearningRule(
        own="sigma[i] + step * x * (1 - sigma[i])",
        other="sigma[i] * (1 - step * x)",
        define={"step": "max(m, exp(-d * t))"},
        parameters=["m", "d", "t"],
        assume=["0 < m < 1", "d > 0", "t >= 0"],
    )
    page = sl.latex(rule)
    assert r"\mathit{step}\,\sigma_{i}\,(\pi_{i} - \bar{\pi})" in page
    assert "T_{1}" not in page
    assert r"$-d\,t \le 0$" in page


def test_an_equality_that_takes_cases_says_so():
    rule = sl.ImitationRule(switch="1/2 + (y - x) / 2 if y >= x else 1/2 - (x - y) / 3")
    assert "the same in every case" in " ".join(sl.latex(sl.derive(rule)).split())


def test_the_terms_are_shown_to_be_affine_before_the_means_go_in():
    for switch in ("(y - x) / 2 + y / 2 if y > x else y / 2", "max(y - x, 0)"):
        _, affine, at_the_means, _ = sl.derive(sl.ImitationRule(switch=switch)).steps["f(i)"]
        assert "E(x - y, x=i, y=j)" in str(affine.formula) and "pi[i] - pi[j]" in str(at_the_means.formula)


def test_a_condition_stays_as_it_was_typed():
    speed = {"speed": "a if max(sigma[k] for k in actions) < 1/2 else a / 2"}
    rule = sl.LearningRule(B="speed", define=speed, parameters=["a"], assume=["0 < a <= 1"])
    assert r"\mathit{speed}\,\sigma_{i}\,(\pi_{i} - \bar{\pi})" in sl.latex(sl.derive(rule))


def test_a_threshold_is_one_indicator():
    rule = sl.LearningRule(
        own="sigma[i] + (1 - sigma[i]) / 2 if x >= h else sigma[i]",
        other="sigma[i] / 2 if x >= h else sigma[i]",
        parameters=["h"],
        assume=["0 < h < 1"],
    )
    assert "x = h" not in sl.latex(sl.derive(rule))


@pytest.mark.parametrize(("form", "is_offered"), [("a * (2 - y)", False), ("y * (2 - a)", True)])
def test_a_typed_bracket_is_offered_unless_the_form_has_it_at_a_payoff(form, is_offered):
    rule = sl.ImitationRule(switch="a * (2 - x) / 2", parameters=["a"], assume=["0 < a < 1"])
    polisher = polishing.Polisher(Prover(Subject((rule,)), 1), Quantity(parse(form)))
    assert bool(polisher.typed) == is_offered
