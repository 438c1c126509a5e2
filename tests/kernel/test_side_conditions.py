"""Each rule accepts a right use, and rejects one that differs from it by a single condition."""

import copy

import pytest

from symlearn.kernel.terms import (
    ACTIONS,
    FALSE,
    ONE,
    SIZE,
    TRUE,
    ZERO,
    Rejected,
    Term,
    both,
    compare,
    either,
    has_sign,
    loop,
    member,
    variable,
)
from symlearn.kernel.theorems import (
    RULES,
    Theorem,
    add_up,
    assume,
    by_algebra,
    by_computing,
    by_law,
    by_logic,
    by_solver,
    discharge,
    generalise,
    substitute,
)
from tests.kernel.random_terms import outcomes, points

a, b, k = map(variable, "abk")
BOUND, EFFORT = Term("bound", (), 0), 10**5


def f(term):
    return Term("apply", (term,), "f")


def signed(term, *signs):
    return has_sign(term, frozenset(signs))


def without(*actions):
    return Term("actions", actions)


def at_k(formula, among=ACTIONS):
    """The formula, from the hypotheses that it holds for every member, and that k is one."""
    universal = loop("all", among, k, formula)
    return by_logic(formula, (assume(universal), assume(member(k, among)), by_law("specialise", (universal, k))))


def double_sum(inner):
    return loop("sum", ACTIONS, a, loop("sum", inner, k, f(a) * k))


def largest(among):
    return loop("max", among, k, f(k), TRUE)


def by_equation(relation):
    return by_algebra(compare(a * 2, "==", b * 2), ZERO, (), (assume(compare(a, relation, b)),))


# For each condition: a use of the rule, what makes it right, and the near miss.
CONDITIONS = {
    "assume: no loose variable": (lambda t: assume(signed(t, 1)), a, BOUND),
    "discharge: hypotheses are closed": (lambda t: discharge(assume(a), (t,)), a, BOUND),
    "by_logic: every other case is excluded": (
        lambda t: by_logic(a, (assume(signed(k, 1)), assume(either(a, t)))),
        signed(k, -1, 0),
        signed(k, -1, 1),
    ),
    "by_logic: a disjunction gives no part": (lambda t: by_logic(a, (assume(t),)), both(a, b), either(a, b)),
    "by_logic: whole numbers": (lambda t: by_logic(Term("whole", (t,)), ()), ONE * 4 / 2, ONE * 3 / 2),
    "by_logic: premises are plain data": (lambda kind: by_logic(a, kind([assume(a)])), tuple, list),
    "substitute: only variables": (lambda t: substitute(assume(f(a)), ((t, b),)), a, SIZE),
    "substitute: no capture": (lambda t: substitute(assume(loop("all", ACTIONS, k, a)), ((a, t),)), k, BOUND),
    "by_law: a known name": (lambda name: by_law(name, (a,)), "exp_of_log", "equal"),
    "by_law: an item of the list": (lambda m: by_law("item", (Term("entry", (k, Term("list", (a,)))), m)), 1, 0),
    "by_law: True is not 1": (lambda m: by_law("item", (Term("entry", (k, Term("list", (a,)))), m)), 1, True),
    "by_law: a hole is a variable": (lambda t: by_law("congruence", (f(k), t, a, b)), k, f(k)),
    "by_law: the count of all actions": (lambda t: by_law("total_weight", (t,)), ACTIONS, without(a)),
    "by_law: an instance of all": (lambda op: by_law("specialise", (loop(op, ACTIONS, k, f(k)), a)), "all", "any"),
    "by_law: a witness of any": (lambda op: by_law("witness", (loop(op, ACTIONS, k, f(k)),)), "any", "all"),
    "by_law: no draw is taken out": (lambda t: by_law("take_out", (largest(t), a)), ACTIONS, Term("draws", (b,))),
    "by_law: an independent inner set": (lambda t: by_law("exchange", (double_sum(t),)), without(b), without(a)),
    "by_law: a maximum": (lambda t: by_law("maximum", (t,)), largest(ACTIONS), double_sum(ACTIONS)),
    "by_law: a root": (lambda op: by_law("root_of", (Term(op, (a,), 2),)), "root", "power"),
    "by_algebra: a divisor is not 0": (
        lambda t: by_algebra(compare(a / a, "==", 1), ZERO, (assume(t),), ()),
        signed(a, -1, 1),
        signed(a, 0, 1),
    ),
    "by_algebra: a divisor as written": (
        lambda t: by_algebra(compare(ONE / (ONE / a), "==", a), ZERO, (assume(signed(t, 1)),), ()),
        a,
        b,
    ),
    "by_algebra: a square may be 0": (lambda s: by_algebra(signed(a * a, *s), a**2, (), ()), (0, 1), (1,)),
    "by_algebra: an odd power": (lambda m: by_algebra(signed(a**m, 0, 1), a**m, (), ()), 2, 3),
    "by_algebra: 0^0 is 1": (lambda t: by_algebra(compare((a - a) ** 0, "==", t), ZERO, (), ()), 1, 0),
    "by_algebra: only equations rewrite": (by_equation, "==", ">="),
    "generalise: not in a hypothesis": (lambda t: generalise(assume(f(t)), k, ACTIONS), a, k),
    "generalise: not in the set": (lambda t: generalise(assume(member(k, without(t))), k, without(t)), a, k),
    "generalise: the same set": (lambda t: generalise(at_k(f(k), without(a)), k, t), without(a), ACTIONS),
    "generalise: a variable": (lambda t: generalise(assume(a), t, ACTIONS), k, SIZE),
    "add_up: one direction": (lambda way: add_up(at_k(compare(f(k), way, 0)), k, ACTIONS), ">", "!="),
    "add_up: constant coefficients": (
        lambda t: add_up(at_k(compare(f(k), "==", Term("add", (t * k,)))), k, ACTIONS),
        a,
        k,
    ),
    "add_up: a fresh variable": (lambda use: add_up(use(compare(f(k), ">", 0)), k, ACTIONS), at_k, assume),
    "by_computing: true": (lambda m: by_computing(compare(Term("exp", (ONE,)), "<", m), 0), 3, 2),
    "by_computing: n is given": (lambda size: by_computing(compare(SIZE, "<", 3), size), 2, 0),
    "by_computing: a loop reads n": (lambda size: by_computing(loop("all", ACTIONS, k, k - 3), size), 2, 0),
    "by_computing: two actions or more": (lambda size: by_computing(compare(SIZE, "<", 3), size), 2, 1),
    "by_computing: no unknown": (lambda t: by_computing(compare(t, "==", t), 0), ONE, a),
    "by_computing: a root that exists": (lambda m: by_computing(Term("algebraic", (), ((-2, 0, 1), m)), 0), 1, 2),
    "by_solver: no model": (lambda s: by_solver((signed(a**2, *s),), EFFORT, 0), (-1,), (-1, 0)),
    "by_solver: 1 / 0": (lambda t: by_solver((compare(t / t, "!=", 1),), EFFORT, 0), ONE * 2, a),
    "by_solver: nothing assumed": (lambda t: by_solver((t,), EFFORT, 0), FALSE, TRUE),
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_near_miss_is_rejected(condition):
    use, right, wrong = CONDITIONS[condition]
    assert all(outcomes(use(right), points(9)))
    with pytest.raises(Rejected):
        use(wrong)


def test_no_rule_is_left_out():
    assert {condition.split(":")[0] for condition in CONDITIONS} == RULES.keys()


@pytest.mark.parametrize(
    ("op", "args", "value"),
    [
        ("number", (), (1, 0)),
        ("number", (), (7919.5, 1)),
        ("power", (a,), -1),
        ("root", (a,), 1),
        ("bound", (), -1),
        ("sign", (a,), frozenset({2})),
        ("sum", (a, b), None),
        ("entry", (a, b), None),
        ("larger", (a,), None),
        ("add", (a,), 1),
        ("divide", (a, b), None),
    ],
)
def test_a_malformed_term_is_rejected(op, args, value):
    with pytest.raises(Rejected):
        Term(op, args, value)


def test_a_strict_sum_allows_for_an_empty_set():
    among = without(ONE, ONE + 1)
    theorem = add_up(at_k(compare(ONE, ">", 0), among), k, among)
    assert outcomes(theorem, points(3)) == [True] * 3


def test_only_a_rule_makes_or_changes_a_theorem():
    theorem = assume(a)
    with pytest.raises(TypeError):
        Theorem(frozenset(), FALSE)
    with pytest.raises(TypeError):
        theorem.hypotheses = frozenset()
    with pytest.raises(TypeError):
        copy.copy(theorem)


def test_the_solvers_mark_is_inherited():
    marked = by_solver((signed(a**2, -1),), EFFORT, 0)
    assert by_logic(signed(a**2, 0, 1), (discharge(marked, ()),)).by_solver
    assert not by_algebra(signed(a**2, 0, 1), a**2, (), ()).by_solver
