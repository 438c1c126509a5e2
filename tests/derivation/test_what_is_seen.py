"""`derive` and `limit` for rules that see forgone payoffs, many samples, peers or mean payoffs."""

from dataclasses import replace

import pytest

import symlearn as sl
from symlearn.derivation.closed_forms import derivations
from symlearn.derivation.cross_check import CrossCheck
from symlearn.derivation.small_steps.expansion import Expansion
from symlearn.derivation.small_steps.first_order import first_order
from symlearn.derivation.trial_points import TrialPoints
from symlearn.derivation.worlds import over_worlds
from symlearn.errors import InternalError
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.language.syntax import Node
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.render.plain import plain
from symlearn.render.wording import with_average
from symlearn.rules.reading import read_rule

SMALL = {"parameters": ["b"], "assume": ["0 < b <= 1"]}
AVERAGE = "sum(sigma[k] * u[k] for k in actions)"


def learner(response, **keys):
    return read_rule({"kind": "learning", "own": response, "other": response, **keys})


def imitator(switch, samples, **keys):
    return read_rule({"kind": "imitation", "switch": switch, "samples": samples, **keys})


def protocol(rate, **keys):
    return read_rule({"kind": "protocol", "rate": rate, **keys})


def sequential(samples):
    return imitator("y * prod(1 - paid[t] for t in samples if t > s)", samples)


STEP = learner(f"sigma[i] * (1 + b * (u[i] - {AVERAGE}))", forgone=True, **SMALL)
HEDGE = learner("sigma[i] * exp(b * u[i]) / sum(sigma[k] * exp(b * u[k]) for k in actions)", forgone=True, **SMALL)
FROM_A_PEER = learner("sigma[i] + tanh(b * paid[1]) * ((i == played[1]) - sigma[i])", samples=1, **SMALL)
BNN = protocol("max(pi[j] - sum(p[k] * pi[k] for k in actions), 0)")
LOGIT = protocol("exp(b * pi[j]) / sum(exp(b * pi[k]) for k in actions)", **SMALL)
IMITATIVE_LOGIT = protocol("p[j] * exp(b * pi[j]) / sum(p[k] * exp(b * pi[k]) for k in actions)", **SMALL)
SOFT_BEST = imitator("exp(b * y) / (exp(b * x) + sum(exp(b * paid[t]) for t in samples))", 3, **SMALL)


def prover_of(rule):
    return Prover(Subject((rule,)), patience=1)


def spoilt(form):
    return build.add(form, parse("1e-12")) if isinstance(form, Node) else (*form[:-1], spoilt(form[-1]))


@pytest.mark.parametrize(
    ("rule", "expected", "dynamic"),
    [
        (STEP, "b σᵢ (πᵢ − π̄)", "replicator"),
        (sequential(3), "(3 − 3 π̄ + π̄²) pᵢ (πᵢ − π̄)", "aggregate monotone"),
        (sequential(4), "(2 − 2 π̄ + π̄²) (2 − π̄) pᵢ (πᵢ − π̄)", "aggregate monotone"),
        (protocol("p[j] * max(pi[j] - pi[i], 0)"), "pᵢ (πᵢ − π̄)", "replicator"),
        (BNN, "[πᵢ − π̄]₊ − pᵢ Σⱼ [πⱼ − π̄]₊", ""),
        (protocol("max(pi[j] - pi[i], 0)"), "Σⱼ pⱼ [πᵢ − πⱼ]₊ − pᵢ Σⱼ [πⱼ − πᵢ]₊", ""),
        (LOGIT, "exp(b πᵢ) / (Σₖ exp(b πₖ)) − pᵢ", ""),
    ],
)
def test_the_motion_is_written_as_the_papers_write_it(rule, expected, dynamic):
    found = sl.derive(rule)
    assert (plain(with_average(found.forms["f"], found.rule)[0]), found.dynamic) == (expected, dynamic)


@pytest.mark.parametrize("environments", ["general", "binary"])
def test_the_mean_over_the_worlds_stays_where_it_is_needed(environments):
    found = sl.derive(HEDGE, environments=environments)
    assert str(found.forms["f"]) == "sigma[i] * (E(exp(b * u[i]) / sum(sigma[k] * exp(b * u[k]) for k in actions)) - 1)"
    assert "ours.forgone" in found.theorems


def test_a_motion_that_is_affine_in_each_forgone_payoff_still_needs_the_worlds():
    rule = learner("sigma[i] + ((i == 1) - (i == 2)) * sigma[1] * sigma[2] * u[1] * u[2]", forgone=True, actions=2)
    assert "E(u[1] * u[2])" in sl.derive(rule).to_json()["f"][0]


def test_a_mean_goes_only_past_what_is_linear():
    terms = (Node("index", (parse(action),), "pi") for action in "12")
    assert str(over_worlds(build.mul(parse("a"), *terms))) == "a * E(u[1] * u[2])"
    assert str(over_worlds(parse("a / pi[1] + pi[2] / a"))) == "a * E(1 / u[1]) + pi[2] / a"


def test_no_rate_is_asked_for_out_of_an_action_that_nobody_plays():
    assert "if p[i] > 0 else 0" in str(next(derivations(prover_of(protocol("1 / p[i]")))).forms["f"])


def test_a_product_over_the_actions_is_shown_as_one():
    rule = learner("sigma[i] + (u[i] - " + AVERAGE + ") * sigma[i] * prod(u[k] for k in actions)", forgone=True)
    f = str(next(derivations(prover_of(rule))).forms["f"])
    assert "prod(u[" in f and "log" not in f


def test_six_samples_with_branches_have_a_first_derivation():
    best = imitator("(y > x and all(y >= paid[t] for t in samples)) / sum(paid[t] >= y for t in samples)", 6)
    f = str(next(derivations(prover_of(best))).forms["f"])
    assert f.startswith("6 * p[i]") and "x >= x " not in f


def test_the_points_have_correlated_payoffs_unused_actions_and_negative_means():
    assert all(play.point.worlds for play in TrialPoints(prover_of(HEDGE)).plays())
    for rule in (FROM_A_PEER, BNN, sequential(6)):
        assert any(0 in play.point.variables["p"] for play in TrialPoints(prover_of(rule)).plays())
    assert any(min(play.means) < 0 for play in TrialPoints(prover_of(BNN)).plays())
    assert any(len(play.point.bandit[0]) > 1 for play in TrialPoints(prover_of(sequential(6))).plays())


@pytest.mark.parametrize(
    ("rule", "population", "keys"),
    [
        (HEDGE, (), "f g game"),
        (FROM_A_PEER, (), "f g game"),
        (BNN, (), "f g game"),
        (sequential(3), (1, 1, 2, 2), "f eip speed population_eip game"),
        (imitator("y / 6", 3, explore="x / (2 * n)"), (1, 2, 2, 3), "f eip population_eip game"),
    ],
)
def test_a_wrong_form_under_any_key_is_caught(rule, population, keys):
    right, check = sl.derive(rule, population=population, game=True), CrossCheck(prover_of(rule))
    assert set(right.forms) == set(keys.split())
    for key, form in right.forms.items():
        with pytest.raises(InternalError, match="disagrees with the definition"):
            check.checked(replace(right, forms={key: spoilt(form)}))


def test_each_population_of_learners_has_its_own_peers():
    assert sl.derive(FROM_A_PEER, game=True).game_state == {"p": "p_2"}


@pytest.mark.parametrize(
    ("rule", "message"),
    [(HEDGE, "imitation rules"), (FROM_A_PEER, "imitation rules"), (BNN, "no finite"), (sequential(3), "at least 4")],
)
def test_a_population_that_has_no_meaning_is_refused(rule, message):
    with pytest.raises(sl.InputError, match=message):
        sl.derive(rule, population=[1, 2, 2])


def test_hedge_to_first_order_is_a_step_of_the_replicator_dynamic():
    limit = sl.limit(HEDGE, "b")
    assert (str(sl.derive(limit.rule).forms["speed"]), limit.dropped) == ("b", 2)
    assert sl.loads(sl.dumps(limit.rule)) == limit.rule


def test_a_protocols_parameter_is_small_beside_the_means():
    limit = sl.limit(IMITATIVE_LOGIT, "b")
    assert limit.rule.table["payoffs"] == ["-M", "M"]
    assert [result.verdict for result in limit.report.values()] == ["proved", "proved", "refuted"]
    assert sl.loads(sl.dumps(limit.rule)) == limit.rule


@pytest.mark.parametrize(
    ("rule", "key", "expected"),
    [
        (SOFT_BEST, "switch", "1/4 + b * (y - (x + paid[1] + paid[2] + paid[3]) / 4) / 4"),
        (imitator("1 / (4 + 4 * exp(b * (x - y)))", 4, **SMALL), "switch", "1/8 + b * (y - x) / 16"),
        (imitator("max(tanh(b * (y - x)), 0) / s^2", 2, **SMALL), "switch", "b * (y - x if y - x >= 0 else 0) / s^2"),
        (imitator("y / 2", 1, explore="tanh(b) / (2 * n)", **SMALL), "explore", "b / (2 * n)"),
        (FROM_A_PEER, "own", "sigma[i] + b * paid[1] * ((1 if i == played[1] else 0) - sigma[i])"),
        (protocol("prod(1 + b * p[k] for k in actions)", **SMALL), "rate", "1 + b"),
    ],
)
def test_first_order_terms(rule, key, expected):
    assert first_order(rule, "b", patience=1).table[key] == expected


@pytest.mark.parametrize("rule", [HEDGE, FROM_A_PEER, LOGIT, SOFT_BEST])
def test_a_wrong_first_order_rule_is_caught(monkeypatch, rule):
    line = Expansion.line
    monkeypatch.setattr(Expansion, "line", lambda self, constant, slope: line(self, constant, spoilt(slope)))
    with pytest.raises(InternalError, match="first-order rule disagrees"):
        first_order(rule, "b", patience=1)


def test_a_sum_weighted_by_a_parameter_p_is_not_called_the_average_payoff():
    step = "sigma[i] + (1 / n - sigma[i]) * sum(p[k] * u[k] for k in actions) / n"
    rule = learner(step, forgone=True, parameters=["p[i]"], assume=["all(0 < p[k] <= 1 for k in actions)"])
    found = sl.derive(rule)
    assert "π̄ = Σₖ pₖ πₖ" not in str(found)
    assert "Σₖ pₖ πₖ" in str(found)
