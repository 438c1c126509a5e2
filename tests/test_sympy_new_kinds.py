"""Rules with forgone payoffs, many samples or peers, and protocols, from SymPy and back."""

import json

import pytest
import sympy as sp
from sympy import Eq, Max, Ne, Piecewise, Product, Rational, Sum

import symlearn as sl
from symlearn.language.parser import parse
from symlearn.language.syntax import Node
from symlearn.symbols import i, j, k, n, p, paid, pi, played, s, samples, sigma, t, u, x, y
from symlearn.sympy_bridge import Largest, OverWorlds, in_bandit, in_worlds, to_sympy

eta = sp.Symbol("eta", positive=True)
HEDGE = sigma[i] * sp.exp(eta * u[i]) / Sum(sigma[k] * sp.exp(eta * u[k]), (k, 1, n))
HEDGE_TEXT = "sigma[i] * exp(eta * u[i]) / sum(sigma[k] * exp(eta * u[k]) for k in actions)"
FOLLOWS = sigma[i] + paid[1] * (sp.KroneckerDelta(i, played[1]) - sigma[i])
FOLLOWS_TEXT = "sigma[i] + paid[1] * ((i == played[1]) - sigma[i])"


def from_file(**table):
    return sl.loads("\n".join(f"{key} = {json.dumps(value)}" for key, value in table.items()))


def imitating(switch, count=3):
    return from_file(kind="imitation", samples=count, switch=switch)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (y * Product(1 - paid[t], (t, s + 1, samples)), "y * prod(1 - paid[t] for t in samples if t > s)"),
        (y * Product(1 - paid[t], (t, 1, s - 1)), "y * prod(1 - paid[t] for t in samples if t < s)"),
        (Sum(paid[t], (t, 1, samples)) / samples**2, "sum(paid[t] for t in samples) / 6^2"),
        (
            Product(Piecewise((paid[t], Ne(t, s)), (1, True)), (t, 1, samples)),
            "prod(paid[t] for t in samples if t != s)",
        ),
        (
            Sum(Piecewise((x, Eq(played[t], j)), (0, True)), (t, 1, samples)),
            "sum(x for t in samples if played[t] == j)",
        ),
        (Largest(paid[t], t, 1, samples) - y, "max(paid[t] for t in samples) - y"),
        (Product(paid[t], (t, 1, 2)), "paid[1] * paid[2]"),
    ],
)
def test_an_imitation_rule_equals_that_of_the_file(expression, text):
    rule = sl.ImitationRule(switch=expression, samples=6)
    assert rule == imitating(text, 6) == sl.loads(sl.dumps(rule))
    assert "symbols" not in rule.table


def test_a_learner_equals_that_of_the_file():
    hedge = {"parameters": ["eta"], "assume": ["eta > 0"], "own": HEDGE_TEXT, "other": HEDGE_TEXT}
    assert sl.LearningRule(own=HEDGE, other=HEDGE, forgone=True) == from_file(kind="learning", forgone=True, **hedge)
    follower = from_file(kind="learning", samples=1, own=FOLLOWS_TEXT, other=FOLLOWS_TEXT)
    assert sl.LearningRule(own=FOLLOWS, other=FOLLOWS, samples=1) == follower


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (Max(pi[j] - Sum(p[k] * pi[k], (k, 1, n)), 0), "max(pi[j] - sum(p[k] * pi[k] for k in actions), 0)"),
        (Largest(pi[k], k, 1, n) - pi[i], "max(pi[k] for k in actions) - pi[i]"),
        (Product(1 - p[k], (k, 1, n)), "prod(1 - p[k] for k in actions)"),
    ],
)
def test_a_protocol_equals_that_of_the_file(expression, text):
    assert sl.ProtocolRule(rate=expression) == from_file(kind="protocol", rate=text)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sl.LearningRule(own=HEDGE, other=HEDGE), "forgone = true"),
        (lambda: sl.LearningRule(own=FOLLOWS, other=FOLLOWS), "samples = 1"),
        (lambda: sl.ProtocolRule(rate=x), "a protocol sees the mean payoffs"),
        (lambda: sl.ProtocolRule(rate=sp.IndexedBase("p", positive=True)[j]), "p cannot be a positive symbol"),
        (lambda: sl.ProtocolRule(rate=sp.IndexedBase("pi", positive=True)[j]), "may be any real"),
        (lambda: sl.ImitationRule(switch=sp.IndexedBase("paid", positive=True)[1]), "ranges over"),
        (lambda: sl.ImitationRule(switch=y, samples=7), "samples"),
        (lambda: sl.ImitationRule(switch=y, samples="many"), "samples"),
        (lambda: sl.ImitationRule(switch=Product(y, (t, 1, s - 1)), samples=3), "unclear whether"),
        (lambda: sl.ImitationRule(switch=Sum(paid[t], (t, s + 2, samples)), samples=3), "runs over the samples"),
        (lambda: sl.ProtocolRule(rate=Product(p[k], (k, 0, n))), "a Product runs over the actions"),
    ],
)
def test_what_cannot_be_honoured_is_refused(make, message):
    with pytest.raises(sl.InputError, match=message):
        make()


def test_a_plain_symbol_called_s_is_still_a_parameter():
    assert list(sl.ImitationRule(switch=sp.Symbol("s") * y).parameters) == ["s"]


def test_a_loop_over_the_samples_comes_back_in_the_same_symbols():
    rule = imitating("y * prod(1 - paid[t] for t in samples if t > s)")
    switch = to_sympy(rule.formulas["switch"], rule)
    assert sp.expand(switch.subs(s, 1).doit() - y * (1 - paid[2]) * (1 - paid[3])) == 0
    assert sp.simplify(switch).subs(s, 3).doit() == y


def test_a_mean_over_worlds_is_worked_out_with_or_without_correlation():
    body = parse("prod(u[k] for k in actions) + (1 if u[i] > 0 else 0)")
    form = to_sympy(Node("sum", (Node("worlds", (body,)), parse("i == 1")), "i"))
    half = Rational(1, 2)
    assert form.free_symbols == {n}
    assert in_bandit(form, [{0: half, 1: half}] * 2) == Rational(3, 4)
    assert in_worlds(sp.simplify(form), [(half, [0, 0]), (half, [1, 1])]) == 1
    assert r"\mathrm{E}_{u}" in sp.latex(form)
    with pytest.raises(sl.InputError, match="a payoff for every action"):
        in_worlds(form, [(half, [0, 0]), (half, [1])])


def test_a_mean_over_worlds_captures_no_payoff_from_outside():
    mean = OverWorlds(eta * u[1])
    with pytest.raises(sl.InputError, match="inside a mean over u"):
        mean.subs(eta, u[2])
    assert mean.subs(eta, 2) == OverWorlds(2 * u[1])
    assert (x * mean).subs(x, u[2]) == u[2] * mean


def test_worlds_may_be_an_iterator():
    worlds = zip([Rational(1, 4), Rational(3, 4)], [[0, 1], [1, 1]], strict=True)
    assert in_worlds(OverWorlds(u[1] * u[2]), worlds) == Rational(3, 4)


def test_a_claim_may_use_the_gain_and_what_the_rule_sees():
    assert sl.prove(sp.Symbol("g") <= Rational(1, 4), "cross").verdict == "proved"
    hedge = sl.LearningRule(own=HEDGE, other=HEDGE, forgone=True)
    assert sl.prove(u[i] <= 1, hedge).verdict == "proved"
