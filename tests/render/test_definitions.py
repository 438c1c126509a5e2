"""A derivation keeps the author's definitions, and says why each line follows."""

import pytest

import symlearn as sl
from symlearn.derivation.motion_forms import MotionForms
from symlearn.derivation.reasons import by_algebra
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.prover.reporting.explaining import working
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.render.folding import Folding

RULE = sl.ImitationRule(
    switch="step * gap * W(y) * near(x)",
    parameters=["a", "c[i]"],
    define={
        "gap": "max(y - x, 0)",
        "W(v)": "exp(a * v)",
        "H": "sum(c[k]^2 for k in actions)",
        "step": "a / (1 + H)",
        "near(v)": "sum(c[k] * v for k in actions)",
    },
)


@pytest.mark.parametrize(
    ("formula", "folded"),
    [
        ("p[i] * exp(pi[i] * a)", "p[i] * W(pi[i])"),
        ("max(0, x - y)", "gap(y, x)"),
        ("2 * a * x / (sum(c[j]^2 for j in actions) + 1)", "2 * step * x"),
        ("sum(c[j] * x for j in actions)", "near(x)"),
    ],
)
def test_a_body_is_found_in_any_order_and_under_any_letters(formula, folded):
    assert str(Folding(RULE, RULE.definitions)(parse(formula))) == folded


@pytest.mark.parametrize(
    "formula",
    [
        "exp(2 * x)",
        "max(x + y, 0)",
        "min(y - x, 0)",
        "sum(c[i]^2 for j in actions)",
        "sum(c[j]^2 for j in actions if j != i)",
        "sum(c[j] * pi[j] for j in actions)",
    ],
)
def test_what_only_resembles_a_body_is_left_alone(formula):
    assert Folding(RULE, RULE.definitions)(parse(formula)) == parse(formula)


def test_the_derivation_of_example_2_starts_from_its_slope():
    motion = sl.latex(sl.derive("aspiration")).partition("Expected motion")[2]
    assert r"\mathit{slope}(j, i)" in motion and "each pair of actions" in motion


def test_a_line_in_the_authors_words_must_be_confirmed(monkeypatch):
    def named_lines():
        forms = MotionForms(Prover(Subject((sl.load("aspiration"),)), 1), by_means=True)
        return [line.named for line in forms.simplified(forms.definition).steps["f(i)"] if line.named]

    assert named_lines()
    settled = working.settled
    monkeypatch.setattr(working, "settled", lambda *arguments: build.neg(settled(*arguments)))
    assert named_lines() == []


def test_a_definition_that_gains_arguments_is_introduced():
    rule = sl.ImitationRule(switch="gap / 2", define={"gap": "max(y - x, 0)"})
    page = " ".join(sl.latex(sl.derive(rule)).split())
    assert r"We write $\mathit{gap}(x, y)$ for $\mathit{gap}$" in page and "that the shares sum to 1" in page


def test_no_sum_has_the_letter_of_one_around_it():
    step = "x / (1 + sum(sigma[k]^2 for k in actions))"
    rule = sl.LearningRule(own=f"sigma[i] + {step} * (1 - sigma[i])", other=f"sigma[i] - {step} * sigma[i]")
    assert r"\sum_{k} \sigma_{k}^{2}" in sl.latex(sl.derive(rule)).partition(r"\sum_{j \ne i}")[2].splitlines()[0]


def test_a_proof_keeps_the_authors_total_and_works_out_tomorrows():
    rule = sl.LearningRule(
        choose="w[i] / S",
        update={"w[i]": "(1 - x / (N + 1)) * w[i] + (S * x / (N + 1) if i == j else 0)"},
        define={"S": "sum(w[k] for k in actions)"},
        parameters=["N"],
        assume=["N > 0", "all(w[k] > 0 for k in actions)"],
    )
    proof = " ".join(sl.latex(sl.check(rule, "valid", detail=sl.Detail.BRANCHES)).partition("Properties")[2].split())
    assert r"{(1 + N)\,S}" in proof and r"\sum_{k \ne j} w_{k} = S" in proof


def test_a_plain_average_is_not_found_in_any_sum_of_three_terms():
    rule = sl.ImitationRule(switch="m / 2", samples=2, define={"m": "(x + y + z) / 3"})
    folding = Folding(rule, rule.definitions)
    assert str(folding(parse("(1 + x - (y + x + z) / 3) / 4"))).count("m(") == 1


def test_a_probability_is_not_taken_for_the_payoff_of_a_definition():
    rule = sl.LearningRule(B="a", parameters=["a"], define={"step": "a * (1 - sigma[j]) * x"})
    folding = Folding(rule, rule.definitions)
    assert str(folding(parse("a * (1 - sigma[i]) * sigma[i] * pi[i]"))) == "step(i, pi[i]) * sigma[i]"


def test_a_conditional_has_one_name_and_tomorrows_total_is_worked_out():
    rule = sl.LearningRule(
        choose="q[i] / Q",
        update={"q[i]": "(1 - x / 2) * q[i] + (x * Q / 2 if i == j else x * Q / 4)"},
        define={"Q": "sum(q[k] for k in actions)"},
        assume=["all(q[k] > 0 for k in actions)"],
    )
    page = " ".join(sl.latex(sl.derive(rule)).split())
    assert page.count(r"\begin{cases}") == 1
    assert "adds up the terms of the divisor" in page


def test_a_law_is_cited_only_where_it_is_used():
    rule, lead = sl.load("bnn"), "max(pi[{0}] - 1, 0)".format
    before = parse(f"sum({lead('k')} * p[k] for k in actions) + sum({lead('j')} * p[j] for j in actions) * p[i]")
    after = parse(f"sum({lead('k')} * p[k] * (1 + p[i]) for k in actions)")
    assert by_algebra(rule, before, after) == "follows on multiplying out both sides"
    assert "positive part" in by_algebra(rule, parse(f"{lead('i')} - max(1 - pi[i], 0)"), parse("pi[i] - 1"))
