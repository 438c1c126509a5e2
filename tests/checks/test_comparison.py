"""Whether one rule dominates another."""

from fractions import Fraction

import pytest

import symlearn as sl

OBSERVATION = sl.ImitationRule(switch="y")
UNIT = {"alpha": 0, "omega": 1}


@pytest.mark.parametrize(
    ("first", "second", "options", "expected"),
    [
        ("adjusted", "proportional", {}, ["proved", "refuted"]),
        ("adjusted", "stepped", {}, ["refuted", "refuted"]),
        ("proportional", OBSERVATION, {"set": UNIT}, ["proved", "proved"]),
        ("aspiration", "cross", {}, ["refuted", "proved"]),
        ("cross", "merged", {}, ["proved", "refuted"]),
        ("cross", "reward-penalty", {}, ["refuted", "refuted"]),
        ("imitate-if-better", "fermi", {"environments": "sure"}, ["proved", "refuted"]),
    ],
)
def test_dominance_in_each_direction(first, second, options, expected):
    comparison = sl.compare(first, second, **options)
    assert [result.verdict for result in comparison.values()] == expected
    for result in comparison.values():
        if result.evaluation:
            assert result.evaluation.gain.decimal < result.evaluation.rival_gain.decimal


def test_a_counterexample_to_dominance_can_be_evaluated_with_either_rule():
    case = sl.compare("adjusted", "proportional")["second_dominates"].counterexample
    better, worse = (Fraction(sl.evaluate(rule, case).gain.exact) for rule in ("adjusted", "proportional"))
    assert len(case.population) == 3
    assert worse < better


def test_an_assumption_on_one_rules_strategy_is_not_put_on_the_others():
    def rule(power, assume):
        keys = {"update": {"v[i]": "v[i]"}, "assume": ["all(v[k] > 0 for k in actions)", *assume], "actions": 2}
        return sl.LearningRule(choose=f"v[i]^{power} / sum(v[k]^{power} for k in actions)", **keys)

    # In every state with v[1] > v[2] the first rule favours action 1 and the second action 2.
    comparison = sl.compare(rule(1, ["sigma[1] > 1/2"]), rule(-1, []))
    assert [result.verdict for result in comparison.values()] == ["proved", "proved"]


def test_an_invalid_rule_cannot_be_compared():
    with pytest.raises(sl.InputError, match="not a valid rule"):
        sl.compare("cross", sl.LearningRule(B=2))
