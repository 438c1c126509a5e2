"""The arguments that the Python functions take, and what their answers allow."""

import numpy as np
import pytest
import sympy as sp

import symlearn as sl
from symlearn.symbols import i, k, n, p, sigma, x

A, B = sp.symbols("a b", positive=True)
T, U = sp.symbols("t u", real=True)


@pytest.mark.parametrize(
    "answer",
    [
        lambda: sl.check("cross"),
        lambda: sl.check("cross")["valid"],
        lambda: sl.compare("cross", "cross"),
        lambda: sl.region("reward-inaction", "a", "valid"),
        lambda: sl.limit("reward-inaction", "a"),
    ],
)
def test_an_answer_has_no_truth_value(answer):
    found = answer()
    with pytest.raises(TypeError, match="not true or false"):
        bool(found)


@pytest.mark.parametrize(
    ("claim", "keys", "verdict"),
    [
        (A / B + B / A >= 2, {}, "proved"),
        (A / B + B / A > 2, {}, "refuted"),
        (T**3 > 1, {"given": T > 1}, "proved"),
        (T**3 > U, {"given": [T > 1, "u < 1"]}, "proved"),
        (T**3 > 1, {"assume": T > A + 1}, "proved"),
        ("a > 0", {"parameters": A}, "proved"),
        ("a > 1", {"parameters": iter([A]), "assume": iter(["a > 2"])}, "proved"),
        ("twice(t) > t", {"define": {sp.Function("twice")(U): 2 * U}, "given": T > 0}, "proved"),
        ("gap > 0", {"define": {"gap": A + B}}, "proved"),
        (sigma[i] * x < 1, {"for_actions": i, "for_payoffs": [x]}, "proved"),
        (U / A < 2 / A, {"for_payoffs": U}, "proved"),
        (1 / A >= 1, {"for_payoffs": A}, "proved"),
        (n * sp.Sum(sigma[k] ** 2, (k, 1, n)) >= 1, {}, "proved"),
        (p[i] > 0, {"rule": "proportional", "for_actions": i}, "refuted"),
        (sp.Eq(sp.Function("G")(T), 0), {"functions": sp.Function("G")(U)}, "refuted"),
        (sp.IndexedBase("c", positive=True)[i] ** 3 + T > T, {"for_actions": i}, "proved"),
    ],
)
def test_a_claim_may_be_sympy(claim, keys, verdict):
    assert sl.prove(claim, **keys).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "message"),
    [(A == B, "Eq"), (x <= 1, "for_payoffs"), (A + B, "condition"), (3, "condition")],
)
def test_a_claim_that_could_be_misread_is_refused(claim, message):
    with pytest.raises(sl.InputError, match=message):
        sl.prove(claim)


@pytest.mark.parametrize("given", ["rate cost[i]", "rate, cost[i]", ["rate", "cost[i]"], {"rate", "cost[i]"}])
def test_names_may_be_text_or_a_collection(given):
    assert sl.prove("rate^2 + cost[i]^2 >= 0", parameters=given, for_actions=["i"]).verdict == "proved"


def test_text_is_never_taken_letter_by_letter():
    claim = "flow(i, j) - flow(i, j) + G(i) == G(i)"
    assert sl.prove(claim, functions="flow(j, i), G(u)", for_actions="i, j").verdict == "proved"
    assert list(sl.check("cross", "monotone, absolutely expedient")) == ["valid", "monotone", "absolutely_expedient"]
    assert sl.derive("proportional", population="1, 12").population == (1, 12)


def test_the_parameters_of_a_region_may_be_a_list_or_text():
    assert sl.region("reward-inaction", ["a"], ["valid"]).parameter == "a"
    for several in (["a", "b"], "a, b", "a b"):
        assert sl.region("reward-penalty", several, "valid").parameters == ("a", "b")


def test_derive_does_not_ignore_a_game_file():
    with pytest.raises(sl.InputError, match="simulate"):
        sl.derive("cross", game="game.toml")


def test_a_counterexample_may_hold_a_very_long_number():
    rule = sl.ImitationRule(switch="a * x", parameters="a", set={"a": "0.99^5000"})
    result = sl.check(rule)["improving"]
    assert result.verdict == "refuted"
    assert sl.evaluate(rule, result.counterexample.to_json()).gain == result.evaluation.gain
    assert "EIP" in str(result.evaluation)


def test_a_matrix_is_no_answer_to_whether_there_is_a_game():
    with pytest.raises(sl.InputError, match="True or False"):
        sl.derive("cross", game=np.eye(2))


def test_an_answer_and_its_parts_read_well_at_the_prompt():
    rule = sl.load("reward-inaction")
    region = sl.region(rule, "a", "monotone", best=True)
    assert repr(region) == f"<Region of {rule.name!r}: monotone for a in (0, 1]>"
    assert repr((region.holds_on, region.best)) == "((<Interval (0, 1]>,), <Best if a == 1>)"
    assert repr(region.best.holds_if) == "<formula 'a == 1'>"

    refuted = sl.check("erev-roth", "monotone")["monotone"]
    assert repr(refuted) == f"<Result refuted: {refuted.reason}>"
    assert eval(repr(refuted.counterexample), {"Case": sl.Case}) == refuted.counterexample
    evaluation = sl.evaluate("cross", {"state": {"sigma": "1/2"}, "bandit": [1, 0]})
    assert repr(evaluation) == "<Evaluation with 2 actions: f = (1/4, -1/4), g = 1/4>"

    batch = sl.check_many(["cross", "absent"], "valid", recheck=True)
    assert repr(batch[0]) == "<Outcome of 'cross': <Report valid: proved>>"
    assert repr(batch[0].opinion) == "<Opinion valid: confirmed>"
    assert "no such file" in repr(batch[1])
