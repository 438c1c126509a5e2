import random
from fractions import Fraction

import pytest

import symlearn as sl

THIRDS, QUARTERS = ["1/3"] * 3, ["1/4"] * 4
SOFTMAX = "exp(h[i]) / sum(exp(h[k]) for k in actions)"
AVERAGES = {"q[i]": "q[i] + (x - q[i]) / 2 if i == j else q[i]"}


def symmetric(weight):
    """The unbiased rule whose B off the diagonal is a symmetric weight of two actions, a and b."""
    diagonal = "sum(sigma[k] * w(i, k) for k in actions if k != i) / (1 - sigma[i])"
    return {"B": f"w(i, j) if i != j else {diagonal}", "define": {"w(a, b)": weight}}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"B": "a", "parameters": ["a"]}, "R-----"),
        ({"B": "a", "parameters": ["a"], "assume": ["0 <= a <= 1"]}, "PPRRRR"),
        ({"B": "1 - exp(-a)", "parameters": ["a"], "assume": ["a > 0"]}, "PPPPPP"),
        ({"B": "t^(-c)", "parameters": ["t", "c"], "assume": ["t >= 1", "c > 0"]}, "PPPPPP"),
        ({"B": "log(1 + a)", "parameters": ["a"], "assume": ["0 < a <= 1.7"]}, "PPPPPP"),
        ({"B": "log(1 + a)", "parameters": ["a"], "assume": ["0 < a <= 1.72"]}, "R-----"),
        ({"B": "n / 9", "assume": ["n < 10"]}, "PPPPPP"),
        ({"B": "1 if n < 200 else 0"}, "PPRRRR"),
        ({"B": "max(sigma[k] for k in actions)"}, "PPPPPP"),
        ({"B": "(2 * sigma[1]^2 - 1)^2", "actions": 2}, "PPRRRR"),
        ({"B": "(exp(sigma[1]) - 2)^2", "actions": 2}, "PPRRRR"),
        ({"B": "(sigma[1] - log(2))^2", "actions": 2}, "PPRRRR"),
        ({"B": "-sum(sigma[k] * log(sigma[k]) for k in actions) / 3", "actions": 21}, "R-----"),
        (symmetric("exp(-abs(sigma[a] - sigma[b]))"), "PPPPPP"),
        (symmetric("min(sigma[a], sigma[b])"), "PPPPPP"),
        (symmetric("sigma[a] * sigma[b] / (sigma[a] + sigma[b])"), "PPPPPP"),
        (symmetric("1 if a == 1 or b == 1 else 0"), "PPPPPP"),
        (symmetric("(sigma[a] + sigma[b] - sum(sigma[m]^2 for m in actions)) / 2"), "PPPRRP"),
        ({**symmetric("1 if (a <= 2) == (b <= 2) else 0"), "sigma": QUARTERS}, "PPPRRR"),
        ({"sigma": THIRDS, "B": [["1/4", "1/2", 0], [0, "1/4", "1/2"], ["1/2", 0, "1/4"]]}, "PPPPPP"),
        ({"choose": SOFTMAX, "update": {"h[i]": "log(sigma[i] + x * ((i == j) - sigma[i]) / 2)"}}, "PPPPPP"),
    ],
)
def test_verdicts(keys, expected, verdicts):
    assert verdicts(sl.LearningRule(**keys)) == expected


@pytest.mark.parametrize(
    ("step", "environments", "expected"),
    [
        ("x^2", "general", "PR--RR"),
        ("x^2", "sure", "PP--PP"),
        ("x^2", "binary", "PPPPPP"),
        ("x * (1 - x)", "sure", "PP--RR"),
        ("x - max(0, 1/10^9 - abs(x - 0.4137))", "general", "PR--RR"),
        ("(2 * x^2 - x) / (2 * x - 1)", "general", "R-----"),
        ("(2 * x^2 - x) / (2 * x - 1)", "binary", "PPPPPP"),
        ("1 - exp(-x)", "general", "PR--RR"),
    ],
)
def test_steps_that_are_not_affine(step, environments, expected, verdicts, stepping):
    assert verdicts(stepping(step), environments=environments) == expected


@pytest.mark.parametrize(
    "best",
    [
        "best(i) / sum(best(m) for m in actions)",
        "i == min(k for k in actions if q[k] == max(q[m] for m in actions))",
        "best(i) and not any(best(k) for k in actions if k < i)",
    ],
)
def test_rules_that_pick_a_best_action(best, verdicts):
    define = {"best(a)": "all(q[a] >= q[k] for k in actions)"}
    rule = sl.LearningRule(choose=f"1 / (2 * n) + ({best}) / 2", define=define, update=AVERAGES)
    assert verdicts(rule, actions=3) == "PR--RR"


def test_a_rule_is_refuted_where_it_first_fails():
    assert sl.check(sl.LearningRule(B="n / 199"), advice=False)["valid"].counterexample.actions == 200


def test_a_proof_for_every_n_says_so_and_keeps_its_steps():
    result = sl.check("cross")["absolutely_expedient"]
    assert "every n ≥ 2" in result.scope
    assert any("Proposition 3" in step.title for step in result.steps)
    assert sum(bool(step.method) for step in result.steps) == 4


def test_a_large_n_has_the_same_proof_as_a_small_one():
    small, large = (sl.check("aspiration", actions=n)["monotone"].steps for n in (5, 1000))
    assert [(step.title, step.count) for step in small] == [(step.title, step.count) for step in large]


@pytest.mark.parametrize(("similarity", "expected"), [(Fraction(-1, 5), "PPPRRP"), (Fraction(-4), "PPPRRR")])
def test_a_literal_matrix_with_both_signs(similarity, expected, verdicts):
    size, chance = 30, random.Random(1)
    rows = [[Fraction(0)] * size for _ in range(size)]
    for a in range(size):
        for b in range(a):
            rows[a][b] = rows[b][a] = similarity if (a, b) == (21, 20) else Fraction(chance.randint(10, 40), 100)
    for a in range(size):
        rows[a][a] = sum(rows[a]) / (size - 1)
    assert verdicts(sl.LearningRule(sigma=[f"1/{size}"] * size, B=rows)) == expected


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"B": "a", "parameters": ["a"], "assume": ["a > 1", "a^2 < 1"]}, "contradict"),
        ({"B": 1, "assume": ["all(sigma[k] > 1/2 for k in actions)"]}, "contradict"),
        ({"B": "sigma[3]"}, "B: .* action 3"),
        ({"choose": "1/2", "update": {"t": "t + 1"}}, "sum to 1"),
    ],
)
def test_bad_input_is_never_a_proof(keys, message):
    with pytest.raises(sl.InputError, match=message):
        sl.check(sl.LearningRule(**keys))


def test_a_verdict_is_neither_true_nor_false():
    with pytest.raises(TypeError):
        bool(sl.check("cross", "valid")["valid"].verdict)
