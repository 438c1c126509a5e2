from dataclasses import replace

import pytest

import symlearn as sl
from symlearn.checks.verdicts import verdicts
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.steps import Ground


def steps_of(name, detail):
    rule = sl.load(name)
    results = dict(verdicts(Prover(Subject((rule,)), 1, detail), rule.properties))
    return [step for result in results.values() for step in result.steps]


@pytest.mark.parametrize("name", ["aspiration", "similar-general", "stepped"])
def test_describing_a_proof_does_not_change_it(name):
    described = steps_of(name, sl.Detail.QUERIES)
    assert any(step.branches for step in described)
    assert [replace(step, branches=(), queries=()) for step in described] == steps_of(name, sl.Detail.KERNEL)


def test_a_sign_whose_opposite_cannot_occur_is_a_fact_and_not_a_condition():
    report = sl.check("aspiration", "valid", detail=sl.Detail.BRANCHES)
    branches = [branch for step in report["valid"].steps for branch in step.branches]
    assert {condition.value for branch in branches for condition in branch.conditions} == {"==", "!="}
    assert Ground.ASSUMPTION not in {sign.by for branch in branches for sign in branch.factors}


def test_both_sides_of_a_choice_are_shown():
    result = sl.prove("abs(x - y) >= 0", for_payoffs="x y", detail=sl.Detail.BRANCHES)
    assert [len(branch.conditions) for branch in result.steps[-1].branches] == [1, 1]


@pytest.mark.parametrize("name", ["similar", "similar-general"])
def test_an_elimination_shows_each_pivot_and_its_square(name):
    result = sl.check(name, "absolutely_expedient", detail=sl.Detail.BRANCHES)["absolutely_expedient"]
    (step,) = (step for step in result.steps if step.theorem == "ours.pivots")
    shown = [(str(branch.name), branch.relation) for branch in step.branches]
    assert shown == [("pivot 1", ">"), ("form 1", ""), ("pivot 2", ">"), ("form 2", "")]
