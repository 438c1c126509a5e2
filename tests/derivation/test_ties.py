"""Algebra passes over a rule that counts the best actions after a draw, and over no other."""

import pytest

import symlearn as sl
from symlearn.derivation.proposing import proposals
from symlearn.derivation.quantities import motion_glossary
from symlearn.derivation.ties import counts_ties_after_a_draw
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.rules.reading import read_rule


def prover_of(rule):
    return Prover(Subject((rule,)), 1)


def pursuit(estimate, **keys):
    """It moves towards the actions with the best of this estimate, which is a formula in m."""
    define = {
        "score(m)": estimate,
        "best(m)": "1 if all(score(m) >= score(l) for l in actions) else 0",
        "chase": "sigma[i] / 2 + best(i) / sum(best(k) for k in actions) / 2",
    }
    update = {"q[i]": "x if i == j else q[i]"}
    return read_rule({"kind": "learning", "own": "chase", "other": "chase", "define": define, "update": update, **keys})


@pytest.mark.parametrize("rule", [sl.load("pursuit"), sl.load("epsilon-greedy"), pursuit("new(q[m])")])
def test_a_count_of_the_best_updated_estimates_is_seen(rule):
    prover = prover_of(rule)
    assert counts_ties_after_a_draw(prover)
    assert proposals(prover, motion_glossary(rule).quantity("f(i)", "i").calculation) == []


@pytest.mark.parametrize(
    "rule",
    [*map(sl.load, ["cross", "boltzmann-q", "best-reply"]), pursuit("q[m]"), pursuit("new(q[m])", actions=2)],
)
def test_other_rules_are_left_to_algebra(rule):
    assert not counts_ties_after_a_draw(prover_of(rule))
