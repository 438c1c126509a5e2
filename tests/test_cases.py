"""Counterexample files as symlearn prints them, and as people type them."""

import json

import pytest

import symlearn as sl

CLEAN = """{"actions": 2, "parameters": {"a": "1/2"}, "state": {"sigma": ["1/4", "3/4"]},
"bandit": [{"0": "1/2", "1": "1/2"}, {"2/5": "1"}]}"""


@pytest.fixture
def evaluate(tmp_path):
    def run(changes):
        text = CLEAN
        for old, new in changes.items():
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "case.json").write_bytes(text.encode())
        return sl.evaluate("reward-inaction", tmp_path / "case.json")

    return run


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {'{"actions"': '\ufeff{"actions"', "\n": "\r\n", ": ": ":\u00a0"},
        {'"1/2"': "0.5", '"1/4"': "25e-2", '"actions": 2': '"actions": "2"'},
        {"bandit": " Bandit ", "sigma": "Sigma", '"a"': '" a "'},
        {"sigma": "σ", "3/4": "1 − ¼"},
        {'{"2/5": "1"}': "0.4", '"actions": 2,': '"population": null,'},
        {'"0": "1/2"': '"0": "1/4", "0.0": "1/4"'},
        {'"a": "1/2"': '"a": "1/2", "of_the_other_rule": "1"'},
        {CLEAN: f'{{"verdict": "refuted", "counterexample": {CLEAN}}}'},
    ],
)
def test_a_case_as_people_type_it_has_the_same_value(changes, evaluate):
    assert evaluate(changes).gain.exact == "3/3200"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bandit": "bandits"}, "did you mean bandit?"),
        ({"sigma": "sigam"}, "did you mean sigma?"),
        ({'"a": "1/2"': ""}, "no value for a"),
        ({'"a": "1/2"': '"a": "2"'}, "breaks the assumption"),
        ({'"a": "1/2"': '"a": NaN'}, "finite"),
        ({'"a": "1/2"': '"a": 1/2'}, "fractions go in straight quotes"),
        ({'"a": "1/2"': '"a": "1/2", "a": "1"'}, "a: given twice"),
        ({'"a": "1/2"': '"a": ["1/2", "1/2"]'}, "one number"),
        ({'"0": "1/2"': '"0": "1/2", " 0": "1/2"'}, "one payoff twice"),
        ({'"0": "1/2"': '"0": "1/3"'}, "not a distribution"),
        ({'{"2/5": "1"}': '[["2/5", 1]]'}, "payoff → probability"),
        ({'"actions": 2': '"actions": 3'}, "has 2 actions, not 3"),
        ({'"1/4", ': ""}, "1 entries for 2 actions"),
        ({"2/5": "1/0"}, "divides by zero"),
        ({CLEAN: '{"properties": {}}'}, "whole report"),
        ({CLEAN: '{"verdict": "proved"}'}, "no counterexample"),
        ({CLEAN: f"[{CLEAN}]"}, "not a list"),
        ({CLEAN: " \n"}, "empty"),
    ],
)
def test_a_bad_case_names_the_file_and_the_cause(changes, message, evaluate):
    with pytest.raises(sl.InputError) as caught:
        evaluate(changes)
    assert caught.value.file.endswith("case.json")
    assert message in str(caught.value)


@pytest.mark.parametrize(("rule", "claim"), [("erev-roth", "monotone"), ("imitate-if-better", "improving")])
def test_a_printed_counterexample_reads_back_as_itself(rule, claim):
    result = sl.check(rule, claim, advice=False)[claim]
    printed = json.loads(json.dumps(result.to_json()))
    assert sl.Case.from_json(printed) == result.counterexample
    assert sl.evaluate(rule, printed).gain == result.evaluation.gain
