"""Two rules are put on common ground before they are compared."""

import pytest

import symlearn as sl
from symlearn.rules.pairs import on_common_ground


def verdicts(first, second, **options):
    return [result.verdict for result in sl.compare(first, second, **options).values()]


def step(word, **keys):
    return sl.LearningRule(**{"B": word, "parameters": word, "assume": f"0 < {word} <= 1"} | keys)


def test_both_rules_get_the_parameters_and_assumptions_of_both():
    first, second = on_common_ground(step("a", actions=3), step("b", set={"b": 1}))
    for rule in (first, second):
        assert (set(rule.parameters), rule.actions, str(rule.values["b"])) == ({"a", "b"}, 3, "1")
        assert set(map(str, rule.assumptions)) == {"0 < a <= 1", "0 < b <= 1"}
    assert on_common_ground(first, second) == (first, second)


def test_a_greek_letter_and_its_name_are_one_parameter():
    assert verdicts(step("α"), step("alpha")) == ["proved", "proved"]


def test_a_rule_keeps_its_meaning_beside_one_that_uses_both_spellings():
    loose = step("alpha", B="α")
    both = sl.LearningRule(B="alpha", parameters=["alpha", "α"], assume="0 < α < alpha")
    assert verdicts(loose, both) == ["proved", "proved"]


def test_a_definition_may_have_the_name_of_the_other_rules_parameter():
    halved = step("a", B="rate", define={"rate": "a / 2"})
    assert verdicts(step("rate"), halved, assume="rate >= a") == ["proved", "refuted"]


def test_a_borrowed_assumption_keeps_its_own_definitions():
    first = step("a", assume="small < a <= 1", define={"small": "1/2"})
    second = step("b", assume="0 < b <= small", define={"small": "1/4"})
    assert verdicts(first, second) == ["proved", "refuted"]


def test_a_borrowed_loop_does_not_capture_a_parameter():
    first = step("k", assume=["k > 0", "all(cap <= 1/2 for k in actions)"], define={"cap": "k"})
    assert verdicts(sl.LearningRule(B="1/2"), first) == ["proved", "refuted"]


def test_a_parameter_may_have_the_name_of_the_other_rules_second_sample():
    one = sl.ImitationRule(switch="k * max(y - x, 0)", parameters="k", assume="0 < k <= 1")
    two = sl.ImitationRule(switch="max(y - x, 0) / 2", samples=2)
    assert verdicts(one, two, set={"k": 1}) == ["proved", "proved"]
    refuted = sl.compare(one, two, assume="k < 1/2")["first_dominates"]
    assert sl.evaluate(one, refuted.counterexample).gain == refuted.evaluation.gain


def test_ranges_must_agree_once_parameters_are_set():
    unit = sl.ImitationRule(switch="max(y - x, 0)")
    with pytest.raises(sl.InputError, match=r"payoffs: .*--set can make them agree"):
        sl.compare("proportional", unit)
    assert verdicts("proportional", unit, set={"alpha": 0, "omega": "3/2 - 0.5"}) == ["proved", "proved"]


def test_one_value_or_state_may_be_written_in_two_ways():
    first = step("a", set={"a": 0.5}, sigma=["half", "half"], define={"half": "1 / 2"})
    assert verdicts(first, step("a", set={"a": "1 / 2"}, sigma=[0.5, 0.5])) == ["proved", "proved"]


@pytest.mark.parametrize(
    ("first", "second", "key"),
    [
        ("cross", "fermi", "kind"),
        ("cross", "erev-roth", "update"),
        (step("a", actions=2), step("a", actions=3), "actions"),
        (step("a", set={"a": 1}), step("a", set={"a": 0.5}), "set.a"),
        (step("a", sigma=[0.5, 0.5]), step("a", sigma=[0.2, 0.8]), "sigma"),
        (step("a", environments="sure"), step("a", environments="binary"), "environments"),
        (step("a"), sl.LearningRule(B=1, parameters="a[i]"), "parameters"),
    ],
)
def test_rules_with_no_common_ground_are_bad_input(first, second, key):
    with pytest.raises(sl.InputError) as caught:
        sl.compare(first, second)
    assert caught.value.key == key


def with_choice(rate, choose="q if i == 1 else 1 - q", **keys):
    update = {"q": f"q + ({rate}) * x * ((1 - q) if j == 1 else -q)"}
    return sl.LearningRule(actions=2, choose=choose, update=update, **keys)


def test_the_scope_says_whose_sigma_each_assumption_is_about():
    first = with_choice("q", assume=["sigma[2] >= 1/10"])
    second = with_choice("1/2", assume=["lead >= 1/2", "q != 3/4"], define={"lead": "sigma[1]"})
    found = sl.compare(first, second)
    assert found["first_dominates"].verdict == "proved"
    assert found.scope.split(" · ")[2:] == [
        "q ≠ 3 / 4",
        "sigma[2] ≥ 1 / 10 in the first rule",
        "lead ≥ 1 / 2 in the second rule",
        "both rules give every action a positive probability",
    ]
    assert {result.scope for result in found.values()} == {found.scope}
    assert found.scope in str(found)
    for text in (sl.latex(found), found._repr_markdown_()):
        assert all(f"n the {place} rule" in " ".join(text.split()) for place in ("first", "second"))


@pytest.mark.parametrize("timeout", [30, 1e-6])
def test_the_scope_says_that_the_second_choice_must_be_positive_too(timeout):
    above_a_half = with_choice("0", "2 * q - 1 if i == 1 else 2 - 2 * q")
    found = sl.compare(with_choice("q"), above_a_half, timeout=timeout)
    assert all("both rules give every action a positive probability" in result.scope for result in found.values())
    assert "is positive in both rules" in " ".join(sl.latex(found).split())
