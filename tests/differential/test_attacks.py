"""The attacks must be able to fail: they find faults that are narrow, and they reject answers that were falsified."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

import symlearn as sl
from symlearn.rules.reading import read_rule
from tests.differential import attacks, oracle, trials
from tests.differential.setting import Setting

LEARNING, IMITATION = {"kind": "learning", "payoffs": ["0", "1"]}, {"kind": "imitation", "payoffs": ["0", "1"]}
CROSS = LEARNING | {"B": "1"}
SQUARED = LEARNING | {"own": "sigma[i] + (1 - sigma[i]) * x^2", "other": "sigma[i] * (1 - x^2)"}
# Every cut has a positive flow, but g is indefinite.
INDEFINITE = [["0.05", "-0.2", "0.3"], ["-0.2", "0.05", "0.3"], ["0.3", "0.3", "0.3"]]


def test_the_oracle_gives_the_replicator_dynamic_for_cross_rule():
    setting = Setting(CROSS, 2, {"sigma": {1: Fraction(1, 3), 2: Fraction(2, 3)}})
    bandit = {1: {Fraction(1): 1}, 2: {Fraction(0): Fraction(1, 2), Fraction(1): Fraction(1, 2)}}
    assert setting.f(bandit) == {1: Fraction(1, 9), 2: Fraction(-1, 9)}
    assert setting.gain(bandit) == Fraction(1, 18)


@pytest.mark.parametrize(
    ("claim", "table"),
    [
        ("valid", LEARNING | {"B": "1 + 1/10^6"}),
        ("valid", IMITATION | {"switch": "2 if i == 9 else y"}),
        ("imitating", IMITATION | {"switch": "y / 2", "explore": "1/100 if n > 4 and x == y else 0"}),
        ("unbiased", SQUARED),
        ("own_positive", LEARNING | {"B": "0 if sigma[1] == sigma[2] else 1"}),
        ("monotone", LEARNING | {"sigma": ["1/3"] * 3, "B": INDEFINITE}),
        ("absolutely_expedient", LEARNING | {"sigma": ["1/3"] * 3, "B": INDEFINITE}),
        ("improving", IMITATION | {"switch": "max(y - x, 0) * (1 - y / 1000)"}),
    ],
)
def test_a_narrow_fault_is_found(claim, table):
    assert claim in attacks.attack(table, {claim}, Random(0))


def test_a_good_rule_survives():
    assert attacks.attack(CROSS, read_rule(CROSS).properties, Random(0)) == {}


def test_a_counterexample_to_another_rule_is_rejected():
    case = sl.check(read_rule(SQUARED), "unbiased", advice=False)["unbiased"].counterexample
    assert oracle.replays(SQUARED, "unbiased", case)
    assert not oracle.replays(CROSS, "unbiased", case)
    assert not oracle.replays(SQUARED, "unbiased", replace(case, state={"sigma": ("1/2", "2/3")}))


@pytest.mark.parametrize("answer", ["check", "derive"])
def test_the_answer_for_another_rule_counts_as_wrong(answer, monkeypatch):
    honest = getattr(sl, answer)
    monkeypatch.setattr(sl, answer, lambda rule, *more, **options: honest(read_rule(CROSS), *more, **options))
    assert trials.check_rule(SQUARED, Random(0), trials.FOLLOW_UPS).counts["wrong"]
