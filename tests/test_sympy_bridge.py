"""Rules from SymPy expressions, and closed forms as SymPy expressions."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from sympy import Eq, Max, Ne, Piecewise, Rational, Sum

import symlearn as sl
from symlearn.core.exact import Exact
from symlearn.language.interpreter import Interpreter
from symlearn.language.parser import parse
from symlearn.symbols import i, j, k, n, new, p, pi, sigma, x, y, z
from symlearn.sympy_bridge import in_bandit, to_sympy, to_text

a, alpha, beta, omega, rate, w = sp.symbols("a alpha beta omega rate w")
v, q = sp.IndexedBase("v"), sp.IndexedBase("q")
speed = sp.Function("rate")
CONSTRUCTED = {
    "cross": lambda: sl.LearningRule(own=sigma[i] + (1 - sigma[i]) * x, other=sigma[i] - sigma[i] * x),
    "reward-inaction": lambda: sl.LearningRule(
        own=sigma[i] + a * x * (1 - sigma[i]), other=sigma[i] - a * x * sigma[i], assume=(a > 0) & (a <= 1)
    ),
    "erev-roth": lambda: sl.LearningRule(
        choose=v[i] / Sum(v[k], (k, 1, n)),
        update={v[i]: Piecewise((v[i] + x, Eq(i, j)), (v[i], True))},
        assume="all(v[k] > 0 for k in actions)",
    ),
    "similar": lambda: sl.LearningRule(
        B=sp.Matrix([[0.1, -0.1, 0.3], [-0.1, 0.1, 0.3], [0.3, 0.3, 0.3]]), sigma=sp.ones(3, 1) / 3
    ),
    "fermi": lambda: sl.ImitationRule(switch=1 / (1 + sp.exp(-beta * (y - x))), assume=beta > 0),
    "adjusted": lambda: sl.ImitationRule(
        samples=2,
        payoffs=(alpha, omega),
        switch=speed(z) * Max(y - x, 0) / 2,
        define={speed(w): 1 / (omega - alpha) + (omega - w) / (omega - alpha) ** 2},
    ),
}


@pytest.mark.parametrize("name", CONSTRUCTED)
def test_a_constructor_gives_the_rule_of_the_file(name):
    rule = CONSTRUCTED[name]()
    assert rule == sl.load(name)
    assert sl.loads(sl.dumps(rule)) == rule


def test_arrays_of_floats_are_matrices():
    rule = sl.LearningRule(B=np.array([[1, -1, 3], [-1, 1, 3], [3, 3, 3]]) * 0.1, sigma=np.ones(3) / 3)
    assert rule == sl.load("similar")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (0.1 * x, "x / 10"),
        (0.1 * x * 3 + (1 - 0.9) * a, "0.3 * x + 0.1 * a"),
        (x / 0.3, "10 * x / 3"),
        (0.333333333333333 * x, "0.333333333333333 * x"),
        (sp.Float("0.12345678901234567890123") * x, "0.12345678901234567890123 * x"),
        (sp.Mul(x, 1 / x, evaluate=False), "x / x"),
        (sp.KroneckerDelta(i, j) * sp.sqrt(x) - sp.E, "(1 if i == j else 0) * sqrt(x) - exp(1)"),
        (sp.Heaviside(x - a), "1 if x - a > 0 else 0 if x - a < 0 else 1/2"),
        (sp.sign(x), "1 if x > 0 else -1 if x < 0 else 0"),
        (Piecewise((1, x > a)), "1 if x > a else 1 / 0"),
        (Sum(Piecewise((sigma[k], Ne(k, i)), (0, True)), (k, 1, n)), "sum(sigma[k] for k in actions if k != i)"),
        (Sum(sigma[k], (k, i, n - 1)), "sum(sigma[k] for k in actions if k >= i and k <= n - 1)"),
        (Sum(x**k, (k, 0, 3)), "1 + x + x^2 + x^3"),
        (Sum(sigma[m := sp.Dummy("i")] * sigma[i], (m, 1, n)), "sum(sigma[k] * sigma[i] for k in actions)"),
        (Sum(sigma[m := sp.Idx("m")], (m, 1, n)) * sigma[sp.Idx("i")], "sum(sigma[k] for k in actions) * sigma[i]"),
    ],
)
def test_an_expression_means_what_was_typed(expression, text):
    assert sl.LearningRule(own=expression, other=a) == sl.LearningRule(own=text, other=a)


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (sp.sin(x), "no counterpart"),
        (x * sp.oo, "no counterpart"),
        (Sum(sigma[k], (k, 0, n - 1)), r"within \(k, 1, n\)"),
        (Sum(sigma[k], (k, 1, n + 1)), r"within \(k, 1, n\)"),
        (sp.Symbol("x + 1"), "not a name"),
        (pi[i], "forgone"),
        (y, "needs samples = 1 or more"),
        (sp.Symbol("t", integer=True), "real numbers"),
        (sp.Symbol("t", irrational=True), "nothing else"),
        (sp.Symbol("x", positive=True), r"ranges over \[0, 1\]"),
        (sp.Symbol("a", positive=True) + a, "two different symbols"),
    ],
)
def test_what_cannot_be_honoured_is_refused(own, message):
    with pytest.raises(sl.InputError, match=message):
        sl.LearningRule(own=own, other=0)


def test_a_comparison_that_python_has_already_decided_is_refused():
    with pytest.raises(sl.InputError, match=r"assume: .*Ne\(a, b\)"):
        sl.LearningRule(B=a, assume=a != 1)


def test_a_closed_form_can_be_differentiated():
    form, bandit = to_sympy(parse("sum(E(exp(a * x), x=k) for k in actions if k > 1)")), [1, 2]
    assert in_bandit(form.diff(a), bandit) == 2 * sp.exp(2 * a)


def test_a_second_sample_is_not_taken_for_a_parameter():
    with pytest.raises(sl.InputError, match="samples = 2"):
        sl.ImitationRule(switch=z)


def test_assumptions_on_symbols_are_honoured():
    positive = sp.Symbol("a", positive=True)
    assert sl.check(sl.LearningRule(B=1 / (1 + a)), "valid")["valid"].verdict == "refuted"
    assert sl.check(sl.LearningRule(B=1 / (1 + positive)), "valid")["valid"].verdict == "proved"


def test_assumptions_on_indexed_bases_are_honoured():
    u = sp.IndexedBase("v", positive=True)
    update = {u[i]: Piecewise((u[i] + x, Eq(i, j)), (u[i], True))}
    assert sl.LearningRule(choose=u[i] / Sum(u[k], (k, 1, n)), update=update) == sl.load("erev-roth")


def test_assumptions_on_a_payoff_become_assumptions_on_its_range():
    payoff = sp.Symbol("x", positive=True)
    assert not sl.ImitationRule(switch=1 / payoff, payoffs=(1, 2)).assumptions
    assert list(map(str, sl.ImitationRule(switch=1 / payoff, payoffs=(alpha, omega)).assumptions)) == ["alpha > 0"]


def test_an_argument_of_a_definition_does_not_hide_a_parameter():
    assert set(sl.LearningRule(B=speed(a), define={speed(a): a * w}).parameters) == {"a", "w"}


def test_updates_may_read_new_values():
    rule = sl.LearningRule(own=new(q[i]), other=sigma[i], update={q[i]: q[i] + rate / new(w), w: w + 1})
    assert (rule.state, rule.parameters) == ({"sigma": True, "q": True, "w": False}, {"rate": False})


def test_a_closed_form_is_in_the_users_own_symbols_even_after_saving():
    step, share, size = sp.Symbol("a", positive=True), sp.IndexedBase("sigma", positive=True), sp.Symbol("n")
    made = sl.LearningRule(B=step * Sum(share[k], (k, 1, size)), assume=step <= 1)
    g = sl.derive(sl.loads(sl.dumps(made))).g.subs(size, 2).doit()
    assert (
        g.subs({step: Rational(1, 2), share[1]: Rational(1, 2), share[2]: Rational(1, 2), pi[1]: 0, pi[2]: 1}) * 8 == 1
    )


def test_a_fixed_number_of_actions_is_written_in():
    assert not sl.derive("reward-penalty", actions=3).g.has(n)


def test_a_choice_in_an_inner_sum_keeps_its_index():
    text = "sum(sum(sigma[j] for j in actions if j != i) * max(j for j in actions if j <= i) for i in actions)"
    form = to_sympy(parse(text))
    assert not {i, j} & form.free_symbols
    assert form.subs(n, 2).doit() == sigma[2] + 2 * sigma[1]


def test_substitution_leaves_the_variable_of_a_mean_alone():
    form = to_sympy(parse("x + E(a * x^2, x=i)")).subs(x, 5).subs({a: x, i: 1})
    assert in_bandit(form, [{0: Rational(1, 2), 2: Rational(1, 2)}, 0]) == 5 + 2 * x


def test_options_take_expressions():
    assert to_text(a < Rational(1, 2)) == "a < 1/2"
    assert sl.derive("reward-inaction", set={a: 0.1}).rule.values["a"].value == Fraction(1, 10)


@pytest.mark.parametrize("name", sl.catalogue())
def test_a_closed_form_has_the_value_that_the_definitions_give(name):
    rule, shares = sl.load(name), [Rational(1, 6), Rational(1, 5), Rational(19, 30)]
    special = {"alpha": 0, "omega": 1, "K": 1, "t": 2, "l": Rational(1, 50)}
    numbers = [*rule.parameters, *(word for word, per_action in rule.state.items() if not per_action)]
    scalars = {word: sp.S(special.get(word, Rational(1, 10))) for word in numbers}
    vectors = {word for word, per_action in {**rule.state, **rule.model.observes.variables}.items() if per_action}
    vectors = dict.fromkeys(vectors - {"u"} - ({"sigma"} if rule.sigma else set()), shares)
    risky = {Rational(2, 3): 1} if rule.kind == "protocol" else {0: Rational(1, 3), 1: Rational(2, 3)}
    bandit = [risky, {Rational(1, 4): 1}, {Rational(1, 2): 1}]
    case = {
        "parameters": {word: str(scalars[word]) for word in rule.parameters},
        "state": {word: str(value) for word, value in scalars.items() if word in rule.state}
        | {word: list(map(str, values)) for word, values in vectors.items()},
        "bandit": [{str(payoff): str(chance) for payoff, chance in arm.items()} for arm in bandit],
    }
    expected, derivation = sl.evaluate(rule, case), sl.derive(rule)
    vectors[rule.shares] = [to_sympy(parse(share.exact)) for share in expected.shares]
    values = {sp.IndexedBase(word)[m + 1]: entries[m] for word, entries in vectors.items() for m in range(3)}
    values |= {sp.Symbol(word): value for word, value in scalars.items()}
    forms = {key: getattr(derivation, key) for key in derivation.forms}
    first = forms["f"][0] if isinstance(forms["f"], list) else forms["f"].subs(i, 1)
    for form, figure in ((forms[rule.model.holds.gain.lower()], expected.gain), (first, expected.f[0])):
        assert float(in_bandit(form, bandit).xreplace(values)) == pytest.approx(figure.decimal, rel=1e-9, abs=1e-15)


@pytest.mark.parametrize(
    ("first", "last"),
    [(i + 1, j - 1), (i, j), (i + 1, n - 1), (i + 3, n), (5, n), (3, i), (1, i - 3), (i, i - 2), (n, i)],
)
def test_a_sum_keeps_its_meaning_where_its_limits_are_reversed(first, last):
    total = Sum(k**2 + 1, (k, first, last))
    code = Interpreter({}).compile(parse(to_text(total)))
    for size in (2, 3):
        for own, other in itertools.product(range(1, size + 1), repeat=2):
            assert (
                code({"n": size, "i": own, "j": other}, Exact(size)) == total.subs({n: size, i: own, j: other}).doit()
            )


def test_rounding_in_a_float_refutes_nothing():
    steps = [0.9995, 0.9999, 0.99, 0.9, *(top / 41 for top in range(1, 41)), *(math.exp(-t / 7) for t in range(1, 20))]
    accepted = []
    for kept in steps:
        try:
            own = kept * sigma[i] + (1 - kept) * (sigma[i] + x * (1 - sigma[i]))
            accepted.append(sl.LearningRule(own=own, other=kept * sigma[i] + (1 - kept) * sigma[i] * (1 - x)))
        except sl.InputError as error:
            assert "Rational" in str(error)
    assert len(accepted) > 30
    assert all(sl.check(rule, "valid", advice=False)["valid"].verdict == "proved" for rule in accepted)


def test_rounding_in_a_float_of_a_matrix_or_a_state_is_refused():
    with pytest.raises(sl.InputError, match=r"sigma: .*Rational"):
        sl.LearningRule(B=1, sigma=[0.9995, 1 - 0.9995])
    with pytest.raises(sl.InputError, match=r"B: .*Rational"):
        sl.LearningRule(B=np.array([[1 - 0.9995, 0], [0, 1]]))


@pytest.mark.parametrize("name", ["cross", "erev-roth", "adjusted", "imitate-if-better", "reward-penalty"])
def test_sympy_takes_a_closed_form_and_keeps_its_value(name):
    derivation = sl.derive(name)
    form = derivation.eip if derivation.rule.samples else derivation.g
    values = {base[m]: Rational(m, 3) for base in (sigma, p, v) for m in (1, 2)}
    values |= {sp.Symbol(word): Rational(place, 2) for place, word in enumerate(derivation.rule.parameters)}
    bandit = [{0: Rational(1, 3), Rational(1, 2): Rational(2, 3)}, Rational(1, 4)]
    for changed in (sp.simplify(form), sp.expand(form), sp.factor(form), form.doit()):
        assert in_bandit(changed, bandit).xreplace(values) == in_bandit(form, bandit).xreplace(values)
        assert r"\sum" in sp.latex(changed)


def test_a_sum_in_a_closed_form_is_equal_to_sympys():
    found, plain = to_sympy(parse("sum(sigma[k] for k in actions)")), Sum(sigma[k], (k, 1, n))
    assert found == plain and plain == found and found - plain == 0
    assert (1 + found).subs(plain, 1) == 2
