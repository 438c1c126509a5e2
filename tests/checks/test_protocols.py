import pytest

import symlearn as sl
from symlearn.rules.reading import read_rule

DEFINE = {
    "average": "sum(p[k] * pi[k] for k in actions)",
    "best": "max(pi[k] for k in actions)",
    "lead": "max(pi[j] - pi[i], 0)",
}


def protocol(rate, **keys):
    return read_rule({"kind": "protocol", "rate": rate, "define": DEFINE, **keys})


@pytest.mark.parametrize(
    ("rate", "expected"),
    [
        ("p[j] * pi[j]", "R--"),
        ("lead / p[j]", "R--"),
        ("lead / p[i]", "PPP"),  # no rate is asked for out of an unused action
        ("max(pi[j] - pi[i] - 1/100, 0)", "PPR"),
        ("max(pi[j] - pi[i] + 1/100, 0)", "PRR"),
        ("max(pi[j] - average, 0) + p[j] * lead", "PPP"),
        ("max(pi[j] - average, 0) + 1/100", "PRR"),
        ("(pi[j] == best) / sum(pi[k] == best for k in actions)", "PRR"),
        ("lead if j != 2 else 0", "PPR"),
    ],
)
def test_a_protocol_is_decided_for_every_n(rate, expected, verdicts):
    assert verdicts(protocol(rate)) == expected


def test_imitation_is_nash_stationary_in_the_interior(verdicts):
    assert verdicts(protocol("p[j] * lead", assume=["all(p[k] > 0 for k in actions)"])) == "PPP"


def test_the_mean_dynamic_in_one_case():
    found = sl.evaluate("smith", {"state": {"p": ["1/2", "1/2", "0"]}, "bandit": [-1, 1, 4]})
    assert [change.exact for change in found.f] == ["-7/2", "-1/2", "4"]
    assert found.gain.exact == "19"


def test_a_protocol_with_no_range_takes_the_others_in_a_comparison():
    comparison = sl.compare("smith", "imitation-of-success")
    assert [result.verdict for result in comparison.values()] == ["proved", "refuted"]


def test_a_region_ends_where_only_a_sufficient_condition_fails():
    region = sl.region(protocol("(p[j] + a) * lead", parameters=["a"]), "a", "nash_stationary")
    assert [str(interval) for interval in region.holds_on] == ["(0, ∞)"]
    assert not region.unknown_on
