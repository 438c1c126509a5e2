"""Ways in which the kernel or the ledger once said too much, or too little."""

from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from symlearn import prove
from symlearn.errors import InputError
from symlearn.kernel import solver
from symlearn.kernel.statements import Claim, Language
from symlearn.kernel.terms import ACTIONS, ARITIES, MINUS_ONE, ONE, SIZE, TRUE, Rejected, Term, compare, variable
from symlearn.kernel.theorems import assume, by_law, by_logic, by_solver
from symlearn.language.parser import parse
from symlearn.prover.ledger import Entry, Ledger
from symlearn.prover.obligation import Obligation
from symlearn.prover.subject import Subject
from symlearn.records.steps import Step
from symlearn.rules.reading import read_rule
from tests.kernel.test_reading import Trial

HOLE = variable("hole")


def subject(**table):
    return Subject((read_rule({"kind": "learning", **table}),))


@pytest.mark.parametrize(
    "template",
    [
        lambda: Term("witness", (HOLE,)),
        lambda: Term("definite", (HOLE,), True),
        lambda: Term("definite", (Term("sum", (ACTIONS, HOLE)),), True),
    ],
)
def test_no_hole_stands_where_a_term_reads_syntax(template):
    """Two true formulas are equal, but their witnesses are not."""
    with pytest.raises(Rejected):
        by_law("congruence", (template(), HOLE, ONE, ONE))


def test_definite_is_over_all_actions():
    """Over other sets it would depend on n without showing it."""
    draws = Term("draws", (ONE,))
    with pytest.raises(Rejected):
        Term("definite", (Term("sum", (draws, Term("sum", (draws, MINUS_ONE)))),), True)


@pytest.mark.parametrize(
    ("op", "right", "wrong"),
    [
        ("sign", frozenset({-1}), frozenset({-1.0})),
        ("sign", frozenset({0, 1}), frozenset({0, True})),
        ("number", (7001, 1), (7001.0, 1)),
        ("number", (7001, 1), (7001, True)),
        ("algebraic", ((-7001, 0, 1), 1), ((-7001.0, 0, 1), 1)),
        ("algebraic", ((-7001, 0, 1), 1), ((-7001, 0, 1), True)),
        ("algebraic", ((-7001, 0, 1), 1), ((-7001, 0, 1),)),
        ("algebraic", ((-7001, 0, 1), 1), ((-7001, 0, 1), 1, 1)),
        ("bound", 7001, 7001.0),
        ("power", 1, True),
        ("power", 3, 3.0),
        ("root", 2, 2.0),
        ("definite", True, 1),
    ],
)
def test_no_term_has_a_value_of_another_type(op, right, wrong):
    """As a float, a sign of −1 to the power 2⁵³ + 1 is 1, from which anything follows."""
    weights = Term("sum", (ACTIONS, Term("sum", (ACTIONS, HOLE * 7002))))
    args = (weights,) if ARITIES[op] else ()
    with pytest.raises(Rejected, match="wrong kind"):
        Term(op, args, wrong)
    twin = Term(op, args, right)
    assert wrong != right or Term(op, args, wrong) is twin


def test_the_arguments_of_a_term_are_terms():
    with pytest.raises(Rejected):
        Term("add", (1, 2))


def test_the_solver_is_never_given_unlimited_effort():
    with pytest.raises(Rejected):
        by_solver((compare(HOLE**2, "<", 0),), 0, 0)


def test_an_entry_of_a_matrix_may_read_its_row_and_column():
    trial = Trial(subject(B=[["1 / (i + 2 * j)"] * 2] * 2), Random(0))
    assert trial.check("L(1, 1, 2)")
    assert trial.check("L(2, 1, 1)")


def test_an_entry_of_a_matrix_reads_a_pinned_sigma():
    trial = Trial(subject(sigma=["1/7", "6/7"], B=[["sigma[1]", "1/2"], ["1/2", "sigma[2]"]]), Random(0))
    assert trial.check("L(1, 1, 1)")


def test_a_value_that_is_undefined_leaves_no_point_in_scope():
    trial = Trial(subject(B="1"), Random(0))
    scope = Ledger(subject(parameters=["a"], B="a", set={"a": "log(0)"})).language.scope
    assert trial.point().holds(*trial.language.scope)
    assert not trial.point().holds(*scope)


def test_an_undefined_update_keeps_no_assumption():
    trial = Trial(subject(B="1", update={"t": "1 / x"}), Random(0))
    assert trial.check("keeps_assumptions(1, 1) == 1")
    assert trial.check("1 / (keeps_assumptions(1, 0) == 1)") is False


def test_a_route_needs_an_obligation_whatever_its_steps_say():
    assert Ledger(subject(B="1")).steps(Obligation("", "n < 0"), [[Step("", checked="kernel")]]) is None


def test_the_ledger_takes_only_the_statement_and_only_for_its_sizes():
    ledger, obligation = Ledger(subject(B="1")), Obligation("", "n >= 3")
    goal = ledger.statement(obligation, 3, None).goal
    theorem = by_logic(goal, (assume(compare(SIZE, ">=", 3)),))
    assert not ledger.record(obligation, Entry(2, None, theorem, Step("")))
    assert not ledger.record(obligation, Entry(3, None, assume(goal), Step("")))
    assert not ledger.record(obligation, Entry(3, None, by_logic(TRUE, ()), Step("")))
    assert ledger.record(obligation, Entry(3, None, theorem, Step("")))
    assert ledger.steps(obligation) is None


def test_a_model_leaves_out_the_functions_that_z3_adds():
    script = """
        (declare-const v0 Real) (declare-const v1 Real) (declare-const v2 Real)
        (assert (< (* 2.0 v0) 0.0))
        (assert (> (+ (* 0.0 v1) (* 1.0 v1 v2 v2)) 0.0))
        (assert (= (+ (* (- 1.0) v2 v0 v2) (- 8.0)) 0.0))
    """
    possible, model = solver.solve(script, 5000, 1)
    assert possible
    assert model.keys() == {"v0", "v1", "v2"}


def test_the_arguments_of_a_term_cannot_change():
    with pytest.raises(Rejected):
        Term("add", {0: variable("x")}.values())


@pytest.mark.parametrize(("least", "most"), [(2, Fraction(5, 2)), (Fraction(7, 2), None), (2.0, None)])
def test_a_range_of_n_has_whole_ends(least, most):
    with pytest.raises(Rejected):
        subject(B="1").language.statement(Claim(parse("n != 3")), least, most)


@pytest.mark.parametrize("names", [{"actions": ["3"]}, {"payoffs": ["#3"]}, {"actions": ["a"], "chances": ["a"]}])
def test_a_variable_of_a_claim_has_a_name_of_its_own(names):
    with pytest.raises(Rejected):
        subject(B="1").language.statement(Claim(parse("n > 1"), **names), 2, None)


@pytest.mark.parametrize("strategy", ["abc", -2, 2**40, ()])
def test_the_solver_is_given_only_a_strategy_that_it_has(strategy):
    with pytest.raises(Rejected):
        by_solver((compare(HOLE**2, "<", 0),), 1000, strategy)


def test_an_unknown_function_is_not_named_like_a_variable_of_the_rule():
    about = subject(parameters=["c[i]"], B="c[i]")
    with pytest.raises(Rejected):
        Language(about.rules, about.steps, ["c"], 0)


def test_a_variable_of_a_claim_does_not_hide_one_of_the_rule():
    language = subject(parameters=["a"], B="a").language
    with pytest.raises(Rejected):
        language.statement(Claim(parse("a >= 0"), chances=["a"], in_rule_names=True), 2, None)


@pytest.mark.parametrize("difference", [{"environments": "sure"}, {"parameters": ["a", "b"]}, {"set": {"a": "1"}}])
def test_two_rules_are_on_common_ground(difference):
    first, rival = subject(parameters=["a"], B="a"), subject(**{"parameters": ["a"], "B": "a"} | difference)
    with pytest.raises(Rejected):
        Language([first.rule, rival.rule], {}, [], 0)


# Each response is undefined only after an observation that has chance 0 at the points where the claim fails.
BY_OWN_SHARE = {"kind": "protocol", "rate": "max(pi[j] - pi[i], 0) / p[i]"}
IMITATOR = {"kind": "imitation", "parameters": ["c[i]"], "actions": 3}
LEARNER = {"kind": "learning", "parameters": ["c[i]"], "other": "sigma[i]"}


@pytest.mark.parametrize(
    ("table", "given", "claim"),
    [
        (BY_OWN_SHARE, "f(1) > 0", "p[1] > 0"),
        (BY_OWN_SHARE, "g > 0", "p[1] > 0"),
        (IMITATOR | {"switch": "y / c[i]"}, "f(1) > 0", "c[3] != 0"),
        (IMITATOR | {"switch": "y / c[k]", "samples": 2}, "f(1) > 0", "c[3] != 0"),
        (IMITATOR | {"switch": "0", "explore": "1 / c[i]"}, "f(1) == f(1)", "c[1] != 0"),
        (LEARNER | {"own": "sigma[i] + 0 / c[played[1]]", "samples": 1}, "f(1) == 0", "c[1] != 0"),
        (LEARNER | {"own": "sigma[i] + 0 / (x + c[j])", "environments": "binary"}, "f(1) == 0", "c[1] != 0"),
    ],
)
def test_a_premise_on_the_motion_covers_every_point_where_that_is_defined(table, given, claim):
    rule = read_rule({"actions": 2, **table})
    assert prove(claim, rule, given=given).verdict == "refuted"


def test_a_premise_on_a_motion_with_poles_can_still_be_used():
    rule = read_rule({"actions": 2, **BY_OWN_SHARE})
    assert prove("pi[1] > pi[2]", rule, given="f(1) > 0").verdict == "proved"


@pytest.mark.parametrize("vector", ["c", "d", "sigma"])
def test_any_vector_may_stand_for_the_forgone_payoffs(vector):
    table = {"parameters": ["c[i]", "d[i]"], "set": {"d": "1/2"}, "own": "u[i]", "other": "0"}
    rule = read_rule({"kind": "learning", "forgone": True, **table})
    assert prove(f"L(j, {vector}, j) == {vector}[j]", rule).verdict == "proved"
    assert prove(f"L(j, {vector}, j) == u[j]", rule).verdict == "refuted"


# Each rule spells a local variable in two ways, so a name of the claim could take the place of one of them.
BY_ARGUMENT = {"define": {"h(α)": "alpha / 2"}, "B": "h(1)"}
BY_LOOP = {"B": "sum(beta for β in actions) / n^2"}
BY_ASSUMPTION = {"B": "1", "assume": ["any(beta == 1 for β in actions)"]}


@pytest.mark.parametrize(
    ("table", "claim", "names"),
    [
        (BY_ARGUMENT, "L(j, x, i) == sigma[i]", {"parameters": "alpha", "given": "alpha == 0"}),
        (BY_LOOP, "L(j, x, i) == sigma[i]", {"parameters": "beta", "given": "beta == 0"}),
        (BY_ASSUMPTION, "beta == 1", {"parameters": "beta"}),
        (BY_ARGUMENT, "h(1) == 0", {"define": {"alpha": "0"}}),
        (BY_ARGUMENT, "h(5) <= 1", {"for_payoffs": "alpha"}),
        ({"define": {"total": "sum(sigma[k] for k_ in actions)"}, "B": "total"}, "total == n * sigma[k]", {}),
    ],
)
def test_a_name_of_a_claim_does_not_capture_a_local_variable_of_the_rule(table, claim, names):
    with pytest.raises(InputError, match="local variable"):
        prove(claim, read_rule({"kind": "learning", **table}), **names)


@pytest.mark.parametrize("key", ["for_actions", "for_payoffs"])
def test_a_variable_of_a_claim_is_spelt_as_in_a_formula(key):
    """A formula reads the lunate epsilon as the usual one, which here is the rule's parameter."""
    rule = read_rule({"kind": "learning", "parameters": ["epsilon"], "assume": ["epsilon > 1"], "B": "1 / epsilon"})
    with pytest.raises(InputError, match="already in use"):
        prove("\u03f5 > 1", rule, **{key: "\u03f5"})
    assert prove("\u03f5 >= 0", **{key: "\u03f5"}).verdict == "proved"


def test_the_kernel_can_be_read_in_one_sitting():
    files = Path(solver.__file__).parent.glob("*.py")
    assert sum(len(file.read_text("utf-8").splitlines()) for file in files) <= 1500
