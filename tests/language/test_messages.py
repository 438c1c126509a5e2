"""A slip in a formula gets the key, the place and the right spelling."""

import json

import pytest

import symlearn as sl


def refusal(formula, rest='kind = "learning"\nparameters = ["a", "rate"]\nother = 0\nown'):
    with pytest.raises(sl.InputError) as caught:
        sl.loads(f"{rest} = {json.dumps(formula)}")
    return caught.value


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("2x", "2 * x"),
        ("ax", "a * x"),
        ("x(1 - x)", "x * (…)"),
        ("(1 - a)(1 - x)", "(…) * (…)"),
        ("sigma_i", "sigma[i]"),
        ("σᵢ", "sigma[i]"),
        ("sigma_{i}", "sigma[i]"),
        ("sigma", "sigma[i]"),
        ("sigma[0]", "sigma[1]"),
        ("sigma[x]", "a subscript is an action"),
        ("1 if i = j else 0", "i == j"),
        ("[x-a]_+", "max(x-a, 0)"),
        ("2 * (x - (a))^+ + 1", "max(x - (a), 0)"),
        ("[sigma[i] - a]₊", "max(sigma[i] - a, 0)"),
        ("0,5 * x", "0.5"),
        ("1½", "two numbers"),
        ("|x - a|", "abs("),
        ("e^x", "exp("),
        ("np.exp(x)", "exp(x)"),
        ("1 + math.log(1 + np.exp(x))", "write log(…)"),
        ("np.maximum(x, 0)", "write max(…)"),
        ("np.max([x, a])", "max(a, b) for numbers"),
        ("math.log(x, 2)", "log(a) / log(b)"),
        ("sp.Rational(1, 2)", "write a / b"),
        ("Sum(sigma[k], (k, 1, n))", "sum(… for k in actions)"),
        ("gamma * x", 'parameters = ["gamma"]'),
        ("pmax(x, 0)", "write max(…)"),
        ("scipy.special.expit(x)", "1 / (1 + exp(-a))"),
        ("sigma.sum()", "sum(… for k in actions)"),
        ("np.arctan(x)", "the functions are abs, exp"),
        ("Exp[x]", "write exp(…)"),
        ("a.*x", "write *"),
        ("mean * x", 'parameters = ["mean"]'),
        ("if x > 0 then 1 else 0", "a if condition else b"),
        ("x > 0 and 1", "a if condition else b"),
        ("1 if i in (1, 2) else 0", "i == 1 or i == 2"),
        ("sum(sigma[k] for k in range(n))", "for k in actions"),
        ("sigam[i]", "did you mean sigma?"),
        ("rtae * x", "did you mean rate?"),
        ("Max(x, 0)", "did you mean max?"),
        ("beta * x", 'parameters = ["beta"]'),
        ("x[i]", "needs forgone = true"),
        ("π[i]", "needs forgone = true"),
        ("root(1 / t - 2, 1)", "polynomial"),
        ("", "empty"),
    ],
)
def test_a_slip_is_shown_its_right_spelling(formula, advice):
    error = refusal(formula)
    assert error.key == "own"
    assert advice in error.message


def test_the_place_is_marked_on_its_own_line():
    assert str(refusal("x\n+ a * rtae")).split("\n")[1:] == ["    + a * rtae", "          ^"]


def test_a_slip_in_a_definition_names_the_definition():
    error = refusal("sigma[k]", 'kind = "learning"\nB = "sum(share for k in actions)"\n[define]\nshare')
    assert (error.key, "argument" in error.message) == ("define.share", True)


def test_a_definition_cannot_bring_a_payoff_into_an_assumption():
    error = refusal("x", 'kind = "learning"\nB = 1\nassume = ["outer > 0"]\n[define]\nouter = "inner"\ninner')
    assert (error.key, error.message[:12]) == ("assume", "outer uses x")


@pytest.mark.parametrize(
    "code", ["__import__('os').mkdir('made')", "open('made', 'w')", "(lambda: 1)()", "x.__class__", "eval(x)"]
)
def test_nothing_in_a_formula_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert refusal(code).key == "own"
    assert not list(tmp_path.iterdir())
