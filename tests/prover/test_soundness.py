"""Claims that sit where a symbolic proof could go wrong. They are put to the prover alone, with no net under it."""

import pytest

import symlearn as sl
from symlearn.core.net import Net
from symlearn.records.steps import Detail
from symlearn.run import jobs

RIVALS = {
    "rival(m)": "m != i and m != j",
    "top": "max(c[m] for m in actions if rival(m))",
    "S": "sum(c[m] for m in actions if rival(m))",
    "below(k)": "sum(c[m] if c[m] < 0 or c[m] <= c[k] else 0 for m in actions if rival(m))",
    "Z": "sum(below(k) for k in actions if rival(k) and c[k] == top and c[k] < 0)",
}
OUTER_LOOP = "max(y - x, 0) if Z <= 0 and S < 0 else max(x - y, 0)"
INNER_LOOPS = [
    (
        "Z^2 >= 0 and (sum(c[m] for m in actions) < 0 or top < 0)",
        {"top": "max(c[m] for m in actions)", "Z": f"sum({inner} for k in actions if c[k] == top and c[k] < 0)"},
    )
    for inner in (
        "sum(c[m] if c[m] < 0 or c[m] <= c[k] else 0 for m in actions)",
        "sum(c[m] if c[m] < 0 else 1 / 0 if c[m] > c[k] else 2 / 0 for m in actions)",
        "max(c[m] if c[m] < -1 else c[m] / 2 if c[m] < 0 or c[m] <= c[k] else 0 for m in actions)",
    )
]
POLE = (
    "all(T(k) == 0 and d[k]^2 + c[k]^2 > 0 for k in actions)",
    {
        "D(m, k)": "d[k] * (1 + c[k]) - d[m] * c[m]",
        "T(k)": "sum(d[m] / D(m, k) for m in actions if d[m] == 0 and D(m, k) != 0)",
    },
)
ZERO_SHARES = [
    "p[i] > 0",
    "p[i] < 1",
    "p[i] / p[i] == 1",
    "sum(p[k]^2 for k in actions) < 1",
    "min(p[k] for k in actions) > 0",
    "n < 6 or sum(p[k] for k in actions if k != i) > 0",
]


@pytest.fixture(autouse=True)
def no_net(monkeypatch):
    monkeypatch.setattr(Net, "test", lambda net, claim: None)
    monkeypatch.setattr(Net, "test_statement", lambda net, statement: None)


def verdict(text, rule=None, given="", actions="", functions=(), define=None):
    rule = sl.load(rule) if rule else sl.LearningRule(B=0, parameters=["a", "c[i]", "d[i]"])
    claim = {"text": text, "given": given, "actions": actions, "payoffs": "", "functions": functions}
    *_, result = jobs.prove(rule, claim | {"define": define or {}}, Detail.STEPS)
    return result.verdict


def test_a_fact_about_an_outer_loop_variable_stays_in_its_loop():
    rule = sl.ImitationRule(switch=OUTER_LOOP, parameters="c[i]", assume="n >= 3", define=RIVALS)
    assert dict(jobs.check(rule, rule.properties, {}, Detail.STEPS, False))["improving"].verdict == "refuted"


@pytest.mark.parametrize(("text", "define"), INNER_LOOPS)
def test_an_inner_loop_that_never_runs_says_nothing_of_the_actions(text, define):
    assert verdict(text, define=define) == "refuted"


def test_renaming_keeps_a_pole():
    text, define = POLE
    assert verdict(text, define=define) == "refuted"


@pytest.mark.parametrize("text", ZERO_SHARES)
def test_a_share_may_be_zero(text):
    assert verdict(text, "proportional", actions="i") == "refuted"


def test_the_shares_are_a_distribution():
    assert verdict("0 <= p[i] <= 1 and sum(p[k] for k in actions) == 1", "proportional", actions="i") == "proved"


@pytest.mark.parametrize("sides", [("log(4)", "2 * log(2)"), ("sqrt(2) * sqrt(3)", "sqrt(6)"), ("exp(1)^2", "exp(2)")])
def test_an_unknown_function_has_one_value_at_one_number(sides):
    assert verdict("B({}) == B({})".format(*sides), functions=("B(u)",)) != "refuted"


def test_an_unknown_function_may_differ_at_two_numbers():
    result = sl.prove("B(log(4)) == B(log(3))", functions="B(u)")
    assert len(set(result.counterexample.parameters.values())) == 2


@pytest.mark.parametrize("given", ["log(a) > 0", "1 / (a - 1) > 0", "sqrt(a - 2) >= 0"])
def test_a_point_where_the_premise_is_undefined_is_out_of_scope(given):
    assert verdict("a > 1", given=given) == "proved"
    assert verdict("a > 3", given=given) == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "c[i + 1] == c[i + 1]",
        "c[a] == c[a]",
        "c[sqrt(2)] > 0",
        "any(c[k - 1] == c[k - 1] for k in actions)",
        "any(k > 1 or c[k - 1] > 0 for k in actions)",
        "any(k == n or c[k + n] > 0 for k in actions)",
        "not all(k < n and c[k - 1] > 0 for k in actions)",
    ],
)
def test_a_subscript_out_of_range_is_undefined(text):
    assert verdict(text, actions="i") == "refuted"


def test_any_stops_before_a_subscript_out_of_range():
    assert sl.prove("any(sigma[k + 1] > 0 for k in actions)", actions=3).verdict == "proved"


def test_a_rule_with_a_subscript_out_of_range_is_not_valid():
    switch = "y if any(k == 2 or c[k - 1] > 0 for k in actions) else 0"
    result = sl.check(sl.ImitationRule(switch=switch, parameters="c[i]", actions=2))["valid"]
    assert "action 0" in result.evaluation.fault


@pytest.mark.parametrize("text", ["sigma[3] > 0", "any(sigma[3] > 0 for k in actions)"])
def test_a_literal_subscript_needs_that_many_actions(text):
    with pytest.raises(sl.InputError, match="action 3"):
        sl.prove(text)
    assert sl.prove(text, assume="n >= 3").verdict == "proved"
