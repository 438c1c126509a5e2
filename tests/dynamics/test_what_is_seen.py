"""Forgone payoffs, peers and large samples: the expected motion is the exact core's, and the runs follow it."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest

import symlearn as sl
from symlearn.dynamics.samples import Samples, count_samples

pytestmark = pytest.mark.filterwarnings("error")

BANDIT = [{"0.4": "1"}, {"0.1": "3/5", "1": "2/5"}, {"0": "1/2", "0.7": "1/2"}]
SMALL = [{"0.4": "1"}, {"0.1": "3/5", "1": "2/5"}]
START = ["0.2", "0.3", "0.5"]
COIN = {"0": "1/2", "1": "1/2"}
MATRIX = [["0", "1", COIN], ["1", "0", COIN], ["1/4", "1", "0"]]


def learning(keys, weight):
    """Each action's probability is multiplied by a weight, which is a formula in the action a."""
    response = "sigma[i] * weight(i) / sum(sigma[k] * weight(k) for k in actions)"
    table = f'{keys}\nown = "{response}"\nother = "{response}"\n[define]\n"weight(a)" = "{weight}"'
    return sl.loads(f'kind = "learning"\n{table}')


def imitation(samples, switch, more=""):
    return sl.loads(f'kind = "imitation"\nsamples = {samples}\nswitch = "{switch}"\n{more}')


REGRETFUL = learning("forgone = true", "1 + 9 * max(u[a] - u[j], 0) * prod(1 + u[k] for k in actions)")
WATCHFUL = {
    "one": learning("samples = 1", "1 + 3 * (a == played[1]) * max(paid[1] - x, 0)"),
    "in order": learning("samples = 3", "1 + sum(t * paid[t] for t in samples if played[t] == a) * paid[1]"),
    "in any order": learning(
        "samples = 3",
        "1 + 4 * max(paid[t] for t in samples if played[t] == a) if any(played[t] == a for t in samples) else 1",
    ),
}
SEQUENTIAL = "y * prod(1 - paid[t] for t in samples if t > s)"
BEST = "(y > x and all(y >= paid[t] for t in samples)) / max(1, sum(paid[t] == y for t in samples))"


def exact_step(rule, case):
    exact = sl.evaluate(rule, case)
    return [share.decimal + f.decimal for share, f in zip(exact.shares, exact.f, strict=True)]


def assert_step(history, tomorrow):
    """The path is exact. The runs are within five standard errors, of a step that is large beside those."""
    assert history.expected[1] == pytest.approx(tomorrow, abs=1e-12)
    assert_runs(history, tomorrow)


def assert_runs(history, tomorrow):
    after = history.sampled[:, 1]
    margin = 5 * after.std(axis=0) / np.sqrt(len(after))
    assert (abs(after.mean(axis=0) - tomorrow) <= margin).all()
    assert (abs(tomorrow - history.path[0]) > 2 * margin).any()


def worlds_of(matrix, opponent):
    """One action of the opponent, and then the lotteries of that column, independently."""
    worlds = []
    for column, share in zip(zip(*matrix, strict=True), opponent, strict=True):
        for draws in itertools.product(*(cell.items() if cell is COIN else [(cell, 1)] for cell in column)):
            chance = Fraction(share) * np.prod([Fraction(chance) for _, chance in draws])
            worlds.append({"probability": str(chance), "payoffs": [payoff for payoff, _ in draws]})
    return worlds


def bandit_of(matrix, opponent):
    arms = [{} for _ in matrix]
    for world in worlds_of(matrix, opponent):
        for arm, payoff in zip(arms, world["payoffs"], strict=True):
            arm[payoff] = str(Fraction(arm.get(payoff, 0)) + Fraction(world["probability"]))
    return arms


def test_forgone_payoffs_are_independent_in_a_bandit():
    found = sl.simulate(REGRETFUL, {"bandit": BANDIT, "start": START}, steps=1, runs=50_000)
    assert_step(found.populations[0], exact_step(REGRETFUL, {"bandit": BANDIT, "state": {"sigma": START}}))


def test_forgone_payoffs_in_a_game_come_from_one_action_of_the_opponent():
    found = sl.simulate(REGRETFUL, {"payoffs": MATRIX, "start": START}, steps=1, runs=50_000)
    state = {"sigma": START}
    assert_step(found.populations[0], exact_step(REGRETFUL, {"worlds": worlds_of(MATRIX, START), "state": state}))
    if_independent = exact_step(REGRETFUL, {"bandit": bandit_of(MATRIX, START), "state": state})
    assert abs(found.expected[1] - if_independent).max() > 0.02


@pytest.mark.parametrize("name", WATCHFUL)
def test_a_learners_peers_play_as_she_does_against_opponents_of_their_own(name):
    theirs = ["0.6", "0.1", "0.3"]
    game = {"payoffs": MATRIX, "start": START, "second": {"payoffs": MATRIX, "start": theirs}}
    found = sl.simulate(WATCHFUL[name], game, against=REGRETFUL, steps=1, runs=50_000)
    case = {"bandit": bandit_of(MATRIX, theirs), "state": {"sigma": START, "p": START}}
    assert_step(found.populations[0], exact_step(WATCHFUL[name], case))
    assert_runs(found.populations[1], found.populations[1].expected[1])


def test_a_faulty_response_names_the_forgone_payoffs():
    rule = sl.loads('kind = "learning"\nforgone = true\nB = [[1, 1, 0], [1, 1, 0], [0, 0, 0]]\nactions = 3')
    with pytest.raises(sl.InputError, match=re.escape("after action 1 paying 0.4, with u = (0.4, 0.1, 0), its resp")):
        sl.simulate(rule, {"bandit": BANDIT})


@pytest.mark.parametrize(
    ("rule", "bandit", "start"),
    [
        (imitation(3, SEQUENTIAL), BANDIT, START),
        (imitation(3, "paid[1] * y / 4", 'explore = "paid[2] / 10 if r == 1 else 0"'), BANDIT, START),
        (imitation(3, "3 * (y > x) / 2 if s == 1 and played[1] != played[2] else 0"), ["0.5", "0.9"], ["0.7", "0.3"]),
        (imitation(4, BEST), BANDIT, ["0", "0.4", "0.6"]),
        (imitation(5, SEQUENTIAL), SMALL, ["0.7", "0.3"]),
        (imitation(6, BEST), SMALL, ["0.7", "0.3"]),
    ],
)
def test_imitation_with_many_samples(rule, bandit, start):
    found = sl.simulate(rule, {"bandit": bandit, "start": start}, steps=1, runs=50, individuals=5000)
    assert found.expected[1] == pytest.approx(exact_step(rule, {"bandit": bandit, "state": {"p": start}}), abs=1e-12)
    assert found.sampled[:, 1].mean(axis=0) == pytest.approx(found.expected[1], abs=0.004)


@pytest.mark.parametrize("draws", [None, 10])
def test_a_small_population_samples_many_others_in_random_order(draws):
    rule, game = imitation(3, SEQUENTIAL), {"bandit": BANDIT, "start": [0.2, 0.2, 0.6]}
    found = sl.simulate(rule, game, steps=1, runs=20_000, individuals=5, draws=draws)
    assert_runs(found.populations[0], exact_step(rule, {"bandit": BANDIT, "population": [1, 2, 3, 3, 3]}))


@pytest.mark.parametrize("rule", [REGRETFUL, WATCHFUL["in order"], imitation(3, SEQUENTIAL)])
def test_an_estimate_is_near_the_expected_motion_and_is_not_called_that(rule):
    game = {"payoffs": MATRIX, "start": START}
    exact, estimate = (sl.simulate(rule, game, steps=1, draws=draws) for draws in (None, 100_000))
    assert estimate.path[1] == pytest.approx(exact.expected[1], abs=0.005)
    assert estimate.expected is None and "1,estimated,1," in estimate.to_csv()
    assert "100,000 random observations" in estimate.notes[-1]
    assert np.array_equal(estimate.sampled, sl.simulate(rule, game, steps=1, draws=1).sampled)


@pytest.mark.parametrize("rule", [REGRETFUL, WATCHFUL["in order"], imitation(6, SEQUENTIAL), imitation(6, BEST)])
def test_too_many_observations_are_refused_with_a_way_round(rule):
    game = {"bandit": [{"0": "0.9", "1": "0.1"}] * 29 + [{"0": "0.1", "1": "0.9"}]}
    with pytest.raises(sl.InputError, match=r"the limit is .* --draws 1000"):
        sl.simulate(rule, game)
    assert sl.simulate(rule, game | {"draws": 1000}, steps=2, runs=2).path[-1].argmax() == 29


@pytest.mark.parametrize(("draws", "remark"), [(None, "paying 0.1, its response"), (100, ", in that order, its")])
def test_a_faulty_response_names_the_whole_sample(draws, remark):
    with pytest.raises(sl.InputError, match=rf"and the sight of .* and .* and .*{remark}"):
        sl.simulate(imitation(3, "4 * (s == 1)"), {"bandit": BANDIT}, draws=draws)


@pytest.mark.parametrize("ordered", [False, True])
def test_samples_stand_for_every_sequence_once(ordered):
    samples, sequences = Samples(4, 3, ordered), np.indices((4, 4, 4)).reshape(3, -1)
    places = samples.index(sequences)
    assert len(samples) == count_samples(4, 3, ordered)
    assert np.array_equal(samples.members[:, places], sequences if ordered else np.sort(sequences, axis=0))
    assert np.array_equal(np.bincount(places), samples.orders)
