"""Rules on which a reduction could easily say more than is true."""

from dataclasses import replace

import pytest

import symlearn as sl
from symlearn.checks.conditions import Condition
from symlearn.checks.learning import flows
from symlearn.checks.learning.notation import ALONE
from symlearn.checks.learning.properties import absolute_expediency
from symlearn.checks.regions.checking import check_part
from symlearn.checks.regions.failures import Failures
from symlearn.checks.regions.intervals import Interval
from symlearn.checks.regions.line import Line
from symlearn.checks.regions.widening import Widening, _as_formulas
from symlearn.errors import InputError
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.reading import read_rule

IMITATION, WITH_A_PEER = {"kind": "imitation"}, {"kind": "learning", "samples": 1}
WITH_A = {"parameters": ["a"], "assume": ["0 <= a <= 1"]}
RARELY = "7 * x^2 == 3"  # no sampled point meets this, so only the reduction stands between it and a proof
# With sure payoffs this is 0, since a peer who plays her action is paid what she is.
IMPOSSIBLE_GAP = "(x - paid[1] if j == played[1] else 0)"


@pytest.mark.parametrize(
    ("samples", "explore", "claim", "expected"),
    [
        (1, f"1/2 if r == j and y < x and {RARELY} else 0", "first_order_monotone", "refuted"),
        (1, f"1/2 if r == j and y < x and {RARELY} else 0", "risk_averse", "refuted"),
        (1, "max(y - x, 0) if r == j else 0", "first_order_monotone", "proved"),
        (3, f"1/2 if r == played[1] and {RARELY} else 0", "improving", "refuted"),
        (3, "y if r == j else 0", "improving", "proved"),
    ],
)
def test_to_explore_an_observed_action_is_to_copy_it(samples, explore, claim, expected):
    rule = read_rule(IMITATION | {"samples": samples, "switch": "0", "explore": explore})
    assert sl.check(rule, claim, advice=False, timeout=120)[claim].verdict == expected


def test_a_comparison_counts_exploration_of_an_observed_action():
    careless = read_rule(IMITATION | {"switch": "0", "explore": f"1/2 if r == j and {RARELY} else 0"})
    idle = read_rule(IMITATION | {"samples": 3, "switch": "0"})
    assert [result.verdict for result in sl.compare(careless, idle, timeout=120).values()] == ["refuted", "refuted"]


def test_exploration_that_cancels_between_orders_rules_no_value_out():
    """The rule imitates for a ≤ 1/100."""
    explore = "a * (paid[1] - paid[2]) / 4 + max(a - 1/100, 0) / 4"
    rule = read_rule(IMITATION | WITH_A | {"samples": 3, "actions": 2, "switch": "0", "explore": explore})
    region = sl.region(rule, "a", "imitating", timeout=3)
    assert any(str(interval.low) == "0" and str(interval.high) != "0" for interval in region.unknown_on)


def test_exploration_that_ignores_the_order_does_rule_values_out():
    rule = read_rule(IMITATION | WITH_A | {"samples": 3, "switch": "0", "explore": "a / n"})
    region = sl.region(rule, "a", "imitating", timeout=120)
    assert (list(map(str, region.holds_on)), region.unknown_on) == (["{0}"], ())


def test_with_sure_payoffs_a_learner_need_not_answer_what_cannot_be_seen():
    keys = {"environments": "sure", "own": f"sigma[i] + a * {IMPOSSIBLE_GAP} + max(a - 1/100, 0)", "other": "sigma[i]"}
    region = sl.region(read_rule(WITH_A_PEER | WITH_A | keys), "a", "valid", timeout=120)
    assert (list(map(str, region.holds_on)), region.unknown_on) == (["[0, 1/100]"], ())


def test_a_learner_with_peers_may_have_flows_for_only_some_values():
    """Her motion is linear just for a ≥ 1/2, so a failure of her flows there says nothing of a smaller a."""
    step = "(x^2 * max(1/2 - a, 0) + 1 - x) / 2"
    keys = {"own": f"sigma[i] + (1 - sigma[i]) * {step}", "other": f"sigma[i] * (1 - {step})"}
    rule = read_rule(WITH_A_PEER | keys | {"parameters": ["a"], "assume": ["a >= 0"]})
    interval = Interval(1, 2, with_low=True, with_high=False)
    refutation = check_part([rule], Line("a"), interval, "monotone", 1)
    widening = Widening(Failures(Prover(Subject((rule,)), 1), Line("a")))
    out = widening.ruled_out(refutation, interval.values)
    assert out
    assert not out - interval.values


@pytest.mark.parametrize(("gap", "expected"), [("y - x", "proved"), ("x - y", "refuted")])
def test_with_sure_payoffs_many_samples_may_be_counted_by_action(gap, expected):
    switch = f"max({gap}, 0) / 3 / sum(1 for t in samples if played[t] == j)"
    rule = read_rule(IMITATION | {"samples": 3, "environments": "sure", "switch": switch})
    assert sl.check(rule, "improving", advice=False, timeout=120)["improving"].verdict == expected


@pytest.mark.parametrize("label", [2, 3, 4])
def test_a_label_that_some_n_lacks_rules_no_value_out(label):
    keys = {
        "own": "sigma[i] + x * sum(sigma[k] * b(i, k) for k in actions if k != i)",
        "other": "sigma[i] - x * sigma[i] * b(j, i)",
        "define": {"b(h, m)": f"max(a - 1/2, 0) * (1/2 if h == {label} or m == {label} else 1)"},
    }
    region = sl.region(read_rule({"kind": "learning"} | WITH_A | keys), "a", "absolutely_expedient", timeout=120)
    assert (list(map(str, region.holds_on)), region.unknown_on) == (["(1/2, 1]"], ())


@pytest.mark.parametrize(
    ("parameter", "given"), [("s", "s > 2"), ("paid[i]", "all(paid[k] == 0 for k in actions)")], ids=["s", "paid"]
)
def test_a_parameter_of_a_claim_cannot_change_the_rule(parameter, given):
    """The claim is false, but would hold if the rule's formula read the parameter."""
    rule = read_rule(IMITATION | {"samples": 2, "switch": "y * prod(1 - paid[t] for t in samples if t > s)"})
    with pytest.raises(InputError, match="already in use, for the rule's samples"):
        sl.prove("F(1, x, 2, y, 2, y, 2) == 2 * y", rule, parameters=parameter, given=given)


def test_a_route_rules_values_out_only_if_it_is_declared_equivalent():
    connected = flows.connected(ALONE, 0)
    assert _as_formulas(connected, 3)
    assert not _as_formulas(replace(connected, equivalents=()), 3)
    assert not _as_formulas(replace(connected, routes=connected.routes[:1], equivalents=()), 3)


def test_cross_negativity_is_not_taken_to_be_necessary_for_absolute_expediency():
    argument = absolute_expediency(Prover(Subject((sl.load("cross"),)), 1))
    necessary = {part.obligation: part.necessary for part in argument if isinstance(part, Condition)}
    assert necessary[flows.no_negative_flow(ALONE).obligation] is False
