import math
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


@pytest.mark.parametrize(
    ("keys", "claim", "expected"),
    [
        ({"B": "a"}, "valid", "[0, 1]"),
        ({"B": "a^2 - 1"}, "monotone", "[-sqrt(2), -1) (1, sqrt(2)]"),
        ({"B": "a^5 - a"}, "valid", "[-1, 0] [1, root(t^5 - t - 1, 1)]"),
        ({"B": "1 / a"}, "valid", "[1, ∞)"),
        ({"B": "a * (a - 1/2)^2", "assume": ["0 <= a <= 1"]}, "monotone", "(0, 1/2) (1/2, 1]"),
        ({"B": "a * b", "parameters": ["a", "b"], "assume": ["0 < b < a"]}, "absolutely_expedient", "(0, 1]"),
        ({"B": "a * sigma[1] * sigma[2]", "actions": 2}, "valid", "[-1, 4]"),
        ({"B": "a * n"}, "valid", "[0, 0]"),
        ({"B": "a / n", "actions": 30}, "valid", "[0, 30]"),
        ({"B": "b", "parameters": ["b", "a"], "assume": ["a == 2 * b"]}, "valid", "[0, 2]"),
        ({"B": "sqrt(a) - 1"}, "valid", "[1, 4]"),
        ({"B": "1 - exp(-a)"}, "monotone", "(0, ∞)"),
    ],
)
def test_regions_are_exact(keys, claim, expected):
    region = sl.region(sl.LearningRule(**{"parameters": ["a"], **keys}), "a", claim, timeout=120)
    assert (" ".join(map(str, region.holds_on)), region.unknown_on) == (expected, ())


def test_a_region_with_a_transcendental_end_owns_up_to_the_gap():
    region = sl.region(sl.LearningRule(B="exp(a) / 2", parameters=["a"]), "a", "valid")
    (gap,) = region.unknown_on
    assert Fraction(str(gap.low)) < math.log(2) < Fraction(str(gap.high))
    assert [str(interval.high) for interval in region.holds_on] == [str(gap.low)]


def test_a_property_that_never_holds_has_an_empty_region():
    region = sl.region("fermi", "beta", "improving")
    assert region.holds_on == region.unknown_on == ()
