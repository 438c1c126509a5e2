"""Every law is true at random points, for random arguments."""

from random import Random

import pytest

from symlearn.kernel.laws import LAWS
from symlearn.kernel.terms import ARITIES, Rejected, Term, compare, number
from symlearn.kernel.theorems import by_law
from tests.kernel.random_terms import Terms, outcomes, points, shown


def _some(count):
    return lambda make: tuple(make.term() for _ in range(count))


def _one_of(*ops):
    return lambda make: (make.of(make.random.choice(ops)),)


def _weighted(make):
    return (tuple((make.term(1), make.random.randint(-2, 3)) for _ in range(make.random.randint(0, 3))),)


def _two_maxima(make):
    first, second = make.of("max", 1), make.of("max", 1)
    parts = (make.random.choice(pair) for pair in zip(first.args[1:], second.args[1:], strict=True))
    return first, Term("max", (first.args[0], *parts))


def _loop_and_action(make):
    """A maximum often has one negative candidate, which the 0 of the empty rest must not beat."""
    action, k = make.leaf(), Term("bound", (), 0)
    lonely = Term("max", (make.among(), -k, compare(k, "<=", action)))
    return make.random.choice((lonely, *map(make.of, ("sum", "max", "all", "any")))), action


def _double_sum(make):
    return (Term("sum", (make.among(), Term("sum", (make.among(1), make.term(2, 2))))),)


def _bounds_on_exp(make):
    """The bounds are near exp(point), and sometimes on the wrong side of it."""
    point = make.leaf()
    ends = (Term("exp", (point,)) + make.random.choice(gaps) for gaps in ((0, 0, -1, -20, 1), (0, 0, 1, -1)))
    return make.term(1) * make.random.choice((1, 3)), point, *ends


ARGUMENTS = {
    "branches": _one_of("if", "larger", "inverse", "named", "add"),
    "item": lambda make: (make.of("entry", 1), make.random.randint(0, 3)),
    "congruence": lambda make: (make.term(3), make.variable(), make.formula(1), make.random.choice(_others(make))),
    "whole_numbers": _one_of("add", "mul", "power", "inverse"),
    "total_weight": lambda make: (make.among(),),
    "specialise": lambda make: (make.of("all"), make.term(1)),
    "witness": _one_of("any"),
    "over_nothing": _one_of("sum", "max", "all", "any"),
    "take_out": _loop_and_action,
    "maximum": _one_of("max"),
    "same_maximum": _two_maxima,
    "exchange": _double_sum,
    "exp_of_sum": _weighted,
    "log_of_product": _weighted,
    "exp_at": _some(1),
    "exp_of_log": _some(1),
    "exp_rises": _some(2),
    "exp_above_cubic": _bounds_on_exp,
    "root_of": _one_of("root"),
}


def _others(make):
    return make.formula(1), make.leaf(), number(0), number(1)


def test_no_law_is_left_out():
    assert LAWS.keys() <= ARGUMENTS.keys()


def test_random_terms_are_of_every_kind():
    make = Terms(Random(0))
    stack, seen = [make.term(3) for _ in range(500)], set()
    while stack:
        seen.add((term := stack.pop()).op)
        stack += term.args
    assert seen == ARITIES.keys()


@pytest.mark.parametrize("name", LAWS)
def test_a_law_is_true(name):
    make, among, checked = Terms(Random(name)), points(6), 0
    for _ in range(200):
        try:
            theorem = by_law(name, ARGUMENTS[name](make))
        except Rejected:
            continue
        found = outcomes(theorem, among)
        assert all(found), shown(theorem.conclusion)
        checked += len(found)
    assert checked >= 100
