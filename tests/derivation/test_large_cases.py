"""The short cuts to f are compared with its definition, at points with ties and with an action out of use."""

import random
from dataclasses import replace

import pytest
from flint import fmpq

import symlearn as sl
from symlearn.core.definitions import Play
from symlearn.core.point import Point, arm_of, sure, to_case
from symlearn.derivation.large_cases import short_cuts
from symlearn.derivation.large_cases.choosing import quickest_f
from symlearn.derivation.large_cases.net_flows import Flows, f_by_net_flows
from symlearn.derivation.large_cases.one_pass import f_in_one_pass
from symlearn.derivation.large_cases.swept_motions import f_by_sweeps
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject


def imitating(switch, more=""):
    return f'kind = "imitation"\nswitch = "{switch}"\n{more}'


def stepping(step, more=""):
    own, other = f"sigma[i] + (1 - sigma[i]) * ({step})", f"sigma[i] - sigma[i] * ({step})"
    return f'kind = "learning"\nown = "{own}"\nother = "{other}"\n{more}'


def play_of(source, size=5, payoffs=6):
    rule = sl.loads(source) if "\n" in source else sl.load(source)
    draw = random.Random(size)

    def some_number(least):
        return fmpq(draw.randint(least, payoffs), payoffs)

    def value(name, per_action):
        if per_action:
            return tuple(some_number(1) for _ in range(size))
        return {"alpha": 0, "omega": 1}.get(name, fmpq(1, 3))

    variables = {name: value(name, per_action) for name, per_action in {**rule.parameters, **rule.state}.items()}
    weights = [*draw.sample(range(1, 9 * size), size - 1), int(rule.model.holds.mixes)]
    if rule.shares in rule.state or not rule.model.holds.mixes:
        variables[rule.shares] = tuple(fmpq(weight, sum(weights)) for weight in weights)
    bandit = [arm_of((some_number(0), fmpq(1, 3)), (some_number(0), fmpq(2, 3))) for _ in range(size)]
    if rule.model.environments.riskless:
        bandit = [sure(some_number(0)) for _ in range(size)]
    return Play(rule, Point(size, variables, tuple(bandit)))


@pytest.mark.parametrize("source", ["cross", "erev-roth", "reward-penalty", "proportional", "bnn", stepping("x^2")])
def test_a_formula_of_one_pass_gives_f(source):
    play = play_of(source)
    assert f_in_one_pass(Prover(Subject((play.rule,)), 1), play) == play.f


def test_a_formula_that_loops_again_for_each_action_is_passed_over():
    play = play_of("smith")
    assert f_in_one_pass(Prover(Subject((play.rule,)), 1), play) is None


@pytest.mark.parametrize(
    "source",
    [
        "imitate-if-better",
        "imitate-the-best",
        "sequential-observation",
        imitating("y / 2 if j < i else x / 3"),
        imitating("w[j] * y / (1 + w[i])", 'parameters = ["w[i]"]'),
        imitating("(1 + y) / (s + 2 + y + z) if k != i else 1/4", "samples = 2"),
        imitating("y * sum(1 for t in samples if played[t] == played[1]) / 9", "samples = 3"),
        imitating("max(y - x, 0) * min(paid[t] for t in samples) / 3", "samples = 3"),
        imitating("y * paid[1] * paid[3]^2 / (3 + s)", "samples = 3"),
    ],
)
def test_net_flows_give_f(source):
    play = play_of(source, size=4)
    assert f_by_net_flows(play) == play.f


@pytest.mark.parametrize(
    "source",
    [
        "cross",
        "bush-mosteller",
        "erev-roth",
        "pursuit",
        "epsilon-greedy",
        "smith",
        "bnn",
        "best-reply",
        "pairwise-proportional",
        stepping("1/4 if x < 1/3 else x^2 if x <= 1/2 else sigma[j]"),
        stepping("x * w[i]^2 if w[i] >= x else w[j] / 2", 'parameters = ["w[i]"]'),
        stepping("x / 2 if i < j else x / i^0"),
        stepping("min(w[k] for k in actions if w[k] >= w[j]) * x", 'parameters = ["w[i]"]'),
        stepping("sum(abs(x - w[k]) * sigma[k] for k in actions if k != j)", 'parameters = ["w[i]"]'),
        stepping("max(1 - 2 * w[k] + (x if k == j else 0) for k in actions)", 'parameters = ["w[i]"]'),
    ],
)
def test_sweeps_give_f(source):
    play = play_of(source, size=24)
    assert f_by_sweeps(play) == play.f


def test_sweeps_give_f_with_forgone_payoffs():
    play = play_of(stepping("max(u[k] for k in actions) * x / 2 + u[i] / 3", "forgone = true"), size=4)
    assert f_by_sweeps(play) == play.f


@pytest.mark.parametrize(
    "step",
    [
        "exp(x) / 3",
        "x / (1 + w[i])",
        "x if w[i]^2 > x else 0",
        "x if w[i] > 1/2 and sigma[i] > 1/24 else 0",
        "sum(max(w[k] - w[i], 0) for k in actions) / n",
        "x * w[1 + n - i]",
    ],
)
def test_a_rule_that_is_no_polynomial_on_a_few_stretches_is_not_swept(step):
    assert f_by_sweeps(play_of(stepping(step, 'parameters = ["w[i]"]'), size=24)) is None


@pytest.mark.parametrize(
    "source",
    [
        "imitate-if-better",
        "imitate-the-best",
        "sequential-observation",
        imitating("y / 2 if j < i else x / 3"),
        imitating("w[j] * y^2 * w[i] if y != x else w[j] / 2", 'parameters = ["w[i]"]'),
        imitating("max(y - x, 0) * min(paid[t] for t in samples) / 3", "samples = 3"),
    ],
)
def test_swept_flows_are_those_by_pairs(source):
    flows = Flows(play_of(source, size=5, payoffs=9))
    assert flows.by_sweeps() == flows.by_pairs()


def test_many_kinds_of_draw_are_swept_however_few_switches_are_allowed():
    play = play_of("imitate-if-better", size=30, payoffs=100)
    assert f_by_net_flows(play, most_switches=0) == play.f


def test_a_rule_need_be_valid_only_at_the_parameters_of_the_case():
    play = play_of(stepping("a * x", 'parameters = ["a"]'))
    assert short_cuts.by_a_short_cut(play, 1) == play.f


def test_a_finite_population_has_no_short_cut():
    play = play_of("imitate-if-better")
    finite = Play(play.rule, replace(play.point, population=(1, 1, 2, 3)))
    assert short_cuts.by_a_short_cut(finite, 1) is None


def test_a_large_case_with_a_faulty_response_is_refused():
    with pytest.raises(sl.InputError, match="negative probability"):
        quickest_f(play_of(stepping("2 * x"), size=150), 1)


def test_evaluate_gives_the_figures_of_the_definition_in_a_large_case():
    play = play_of("cross", size=150)
    found = sl.evaluate(play.rule, to_case(play.rule, play.point))
    assert [figure.exact for figure in found.f] == list(map(str, play.f))
    assert found.gain.exact == str(play.gain)
