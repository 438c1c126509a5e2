"""Claims in f and the gain, the letters that need no declaration, and `symlearn prove`."""

import json
import subprocess
import sys

import pytest

import symlearn as sl

BEST = "all(pi[i] >= pi[k] for k in actions)"


@pytest.mark.parametrize(
    ("rule", "true", "false", "given"),
    [
        ("cross", "g <= 1/4", "g <= 1/5", ""),
        ("cross", "f(i) >= 0", "f(i) > 0", BEST),
        ("erev-roth", "sum(f(k) for k in actions) == 0", "f(1) == 0", ""),
        ("proportional", "EIP >= 0", "EIP > 0", ""),
        ("sequential-observation", "f(i) >= 0", "f(i) <= 0", BEST),
        ("peer-comparison", "g >= 0", "g <= 0", ""),
        ("gradient-ascent", "g >= 0", "g == 0", ""),
        ("hedge", "L(j, u, i) > 0", "L(j, u, i) >= sigma[i]", ""),
        ("bnn", "f(i) <= 0", "f(i) < 0", "pi[i] <= average"),
        ("smith", "rate(i, j) >= 0", "rate(i, j) <= 1000", ""),
    ],
)
def test_a_claim_and_its_false_twin(rule, true, false, given):
    assert sl.prove(true, rule, given=given).verdict == "proved"
    assert sl.prove(false, rule, given=given).verdict == "refuted"


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("prod(sigma[k] for k in actions) < 1", "prod(sigma[k] for k in actions) <= 1/5"),
        ("prod(-2 for k in actions) == (-2)^n", "prod(-2 for k in actions) == 2^n"),
        ("prod(k - 1 for k in actions) == 0", "prod(k - 1 for k in actions if k > 1) == 0"),
    ],
)
def test_products(true, false):
    assert sl.prove(true, actions=3).verdict == "proved"
    assert sl.prove(false).verdict == "refuted"


def test_a_gain_that_turns_on_correlation_is_refuted_or_unknown():
    assert sl.prove("g >= 0", "hedge").verdict == "refuted"
    assert "correlated" in sl.prove("sum(f(k) for k in actions) == 0", "hedge", actions=2).reason


def test_a_rules_own_f_and_g_win():
    rule = sl.LearningRule(B="g", parameters="g", assume="0 < g < 1", define={"f(a)": "2 * a"})
    assert sl.prove("f(g) == 2 * g and g > 0", rule).verdict == "proved"


@pytest.mark.parametrize("collection", [list, iter])
def test_an_unknown_function_called_f_is_not_the_motion(collection):
    result = sl.prove("sum(f(k) for k in actions) == 0", "cross", functions=collection(["f(a)"]))
    assert result.verdict == "refuted"


def test_the_other_name_of_the_gain_is_explained():
    with pytest.raises(sl.InputError, match="called EIP"):
        sl.prove("g >= 0", "proportional")


def test_x_is_a_payoff_with_a_rule_and_any_real_without():
    assert sl.prove("x <= 1", "cross").verdict == "proved"
    assert sl.prove("x <= 1", for_payoffs="x").verdict == "proved"
    assert sl.prove("x <= 1").verdict == "refuted"
    assert sl.prove("x <= y", parameters="x", assume="x < y - 1").verdict == "proved"


def prove(*words):
    return subprocess.run([sys.executable, "-m", "symlearn", "prove", *words], capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["cross", "f(i) >= 0", "--given", BEST], 0),
        (["cross", "g < 0"], 1),
        (["h(a) >= 2 * a - 1", "--parameter", "a", "--define", "h(t)=t^2"], 0),
        (["--", "-x^2 <= 0"], 0),
        (["cross", "g", ">=", "0"], 2),
        (["cross"], 2),
    ],
)
def test_the_command_exits_by_its_verdict(words, status):
    done = prove(*words)
    assert done.returncode == status
    assert "Traceback" not in done.stderr


def test_an_answer_about_no_rule_mentions_no_sigma():
    claim = "x^2 + y^2 >= 3 * x * y"
    shown, saved = prove(claim).stdout, prove(claim, "--json").stdout
    assert json.loads(saved)["counterexample"]["parameters"].keys() == {"x", "y"}
    assert "sigma" not in shown + saved
    assert "σ" not in shown + saved
    assert "sigma" in sl.prove("sigma[1] < 1/2").counterexample.state
