"""The oracle must be able to fail on every source: a good rule's verdict is planted on a near miss, and is caught."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

import symlearn as sl
from symlearn.rules.reading import read_rule
from tests.differential import attacks, oracle, trials
from tests.differential.setting import Setting
from tests.differential.worlds import Correlated

HALF, UNIT = Fraction(1, 2), {"payoffs": ["0", "1"]}


def cross(step, **more):
    own, other = f"sigma[i] + (1 - sigma[i]) * {step}", f"sigma[i] * (1 - {step})"
    return {"kind": "learning", "own": own, "other": other} | UNIT | more


def replicator(twist="0", **more):
    step = "sigma[i] * (1 + (u[i] - sum(sigma[k] * u[k] for k in actions)) / 2)"
    response = f"{step} + ((i == 1) - (i == 2)) * sigma[1] * sigma[2] * {twist}"
    return {"kind": "learning", "forgone": True, "own": response, "other": response} | UNIT | more


def imitator(switch, samples=1):
    return {"kind": "imitation", "samples": samples, "switch": switch} | UNIT


def protocol(rate):
    return {"kind": "protocol", "rate": rate}


SMITH, SEQUENTIAL = "max(pi[j] - pi[i], 0)", "y * prod(1 - paid[t] for t in samples if t > s)"
CORRELATED_ONLY = replicator("(u[1] - u[2]) * (u[3] - u[4]) / 1000", actions=4)
# A property, a rule that has it, and a near miss that does not.
NEAR_MISSES = {
    "a rate is negative far from 0": ("valid", protocol(SMITH), protocol(f"{SMITH} - (pi[j] < -2) / 1000")),
    "a rate divides by a share of 0": ("valid", protocol(f"{SMITH} / p[i]"), protocol(f"{SMITH} / p[j]")),
    "ties move": ("positive_correlation", protocol(SMITH), protocol("pi[j] >= pi[i]")),
    "an unused action stays so": ("nash_stationary", protocol(SMITH), protocol(f"(p[j] > 0) * {SMITH}")),
    "small gaps are ignored": ("nash_stationary", protocol(SMITH), protocol("max(pi[j] - pi[i] - 1/10^6, 0)")),
    "a learner's step falls at the top": ("first_order_monotone", cross("x"), cross("x * (19 - 10 * x) / 10")),
    "a learner's step is convex": ("risk_averse", cross("x"), cross("(x + x^2 / 1000) / 2")),
    "small gaps are imitated more": ("first_order_monotone", imitator("y"), imitator("max(y - x, 0) * (1 - y + x)")),
    "an imitator's rate is convex": ("risk_averse", imitator("y"), imitator("(y + y^2 / 1000) / 2")),
    "two samples, convex": ("risk_averse", imitator("y / 2", 2), imitator("(y + y^2 / 1000) / 4", 2)),
    "payoffs are correlated": ("unbiased", replicator(actions=4), CORRELATED_ONLY),
    "the last sample counts more": ("valid", imitator(SEQUENTIAL, 3), imitator(f"{SEQUENTIAL} + (s == 3) / 1000", 3)),
    "three samples, concave": ("improving", imitator(SEQUENTIAL, 3), imitator(f"{SEQUENTIAL} * (1 - y / 1000)", 3)),
    "a peer can stop her": ("monotone", cross("x", samples=1), cross("x * (played[1] != 2)", samples=1)),
}


def plant(monkeypatch, question, honest_answer):
    monkeypatch.setattr(sl, question, lambda *arguments, **options: honest_answer)


@pytest.mark.parametrize(("claim", "good", "near_miss"), NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_a_false_verdict_is_caught(claim, good, near_miss, monkeypatch):
    proof, refutation = (sl.check(read_rule(table), claim, advice=False) for table in (good, near_miss))
    assert (proof[claim].verdict, refutation[claim].verdict) == ("proved", "refuted")
    assert oracle.replays(near_miss, claim, refutation[claim].counterexample)
    for report, table in ((proof, near_miss), (refutation, good)):
        plant(monkeypatch, "check", report)
        assert any(fault.startswith(claim) for fault in trials.check_rule(table, Random(0)).faults)


def test_a_false_comparison_across_numbers_of_samples_is_caught(monkeypatch):
    three, one = imitator(SEQUENTIAL, 3), imitator("y")
    comparison = sl.compare(read_rule(three), read_rule(one))
    plant(monkeypatch, "compare", comparison)
    assert trials.compare_rules((three, one), Random(0)).faults == []
    assert trials.compare_rules((one, three), Random(0)).counts["wrong"] == 2


def test_a_false_claim_about_the_gain_is_caught(monkeypatch):
    plant(monkeypatch, "prove", sl.prove("g >= 0", read_rule(protocol(SMITH))))
    assert trials.prove_about_motion((protocol(SMITH), "g >= 0"), Random(0)).faults == []
    assert trials.prove_about_motion((protocol(f"{SMITH} + 1/1000"), "g >= 0"), Random(0)).counts["wrong"]


def test_a_counterexample_needs_its_correlation():
    case = sl.check(read_rule(CORRELATED_ONLY), "unbiased", advice=False)["unbiased"].counterexample
    marginals = tuple({str(x): str(chance) for x, chance in arm.items()} for arm in oracle.read_case(case)[1].values())
    assert not oracle.replays(CORRELATED_ONLY, "unbiased", replace(case, worlds=(), bandit=marginals))


def test_the_oracle_takes_the_mean_over_worlds():
    setting = Setting(replicator("u[1] * u[2] / 4"), 2, {"sigma": {1: HALF, 2: HALF}})
    assert setting.f(Correlated([(HALF, {1: 0, 2: 0}), (HALF, {1: 1, 2: 1})]))[1] == Fraction(1, 32)
    assert setting.f(Correlated([(HALF, {1: 0, 2: 1}), (HALF, {1: 1, 2: 0})]))[1] == 0


def test_only_the_mean_over_the_orders_need_be_a_distribution():
    table = imitator("y / 3 + s - 2", 3)
    assert Setting(table, 3, {}).response((1, 0), (2, 1), (3, HALF), (1, 1)) == {
        1: HALF,
        2: Fraction(1, 3),
        3: Fraction(1, 6),
    }
    assert attacks.attack(table, {"valid"}, Random(0)) == {}
