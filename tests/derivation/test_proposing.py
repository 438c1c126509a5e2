"""Algebra gives up early on a calculation that is too long to be of use."""

import symlearn as sl
from symlearn.derivation.case_by_case import MOST_WORK
from symlearn.derivation.proposing import worked_out
from symlearn.derivation.quantities import motion_glossary
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject


def f_worked_out(terms):
    """What algebra makes of f for an imitator with so many terms in her chance of switching, and the work it takes."""
    names = [f"a{k}" for k in range(terms)]
    switch = " + ".join(f"{name} * max(y - x, 0)^{1 + k % 3}" for k, name in enumerate(names))
    rule = sl.ImitationRule(switch=switch, parameters=names, assume=[f"{name} > 0" for name in names])
    prover = Prover(Subject((rule,)), 1)
    return worked_out(prover, motion_glossary(rule).quantity("f(i)", "i").calculation), prover.worlds.work


def test_a_short_loop_is_worked_out():
    found, _ = f_worked_out(2)
    assert found is not None


def test_a_loop_with_a_long_body_is_given_up_before_it_is_summed():
    found, work = f_worked_out(100)
    assert found is None
    assert work < MOST_WORK / 6
