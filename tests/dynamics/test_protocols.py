import re

import nashpy
import numpy as np
import pytest

import symlearn as sl

pytestmark = pytest.mark.filterwarnings("error")

CYCLE = np.array([[0, -1, 2], [2, 0, -1], [-1, 2, 0]])
SMITH, IMITATIVE = "max(pi[j] - pi[i], 0)", "p[j] * max(pi[j] - pi[i], 0)"


def protocol(rate, more=""):
    return sl.loads(f'kind = "protocol"\nrate = "{rate}"\n{more}')


@pytest.mark.parametrize("rate", [SMITH, "p[j] * exp(pi[j]) / p[i]", "prod(1 + p[k] for k in actions) * j / i"])
def test_a_step_is_dt_times_the_mean_dynamic_in_a_game_with_any_payoffs(rate):
    game = {"payoffs": CYCLE, "start": [0.75, 0.25, 0]}
    found = sl.simulate(protocol(rate), game, steps=1, dt="1/200", individuals=10_000, runs=100)
    exact = sl.evaluate(protocol(rate), {"bandit": ["-1/4", "3/2", "-1/4"], "state": {"p": ["3/4", "1/4", "0"]}})
    assert (found.expected[1] - found.expected[0]) * 200 == pytest.approx([f.decimal for f in exact.f])
    assert found.sampled[:, 1].mean(axis=0) == pytest.approx(found.expected[1], abs=5e-4)
    assert not found.notes


def test_short_steps_follow_nashpys_replicator_dynamic_and_large_populations_follow_them():
    start = np.array([0.6, 0.3, 0.1])
    game = {"payoffs": CYCLE, "start": start, "dt": 0.005}
    found = sl.simulate(protocol(IMITATIVE), game, steps=600, runs=2, individuals=10**6)
    theirs = nashpy.Game(CYCLE).replicator_dynamics(y0=start, timepoints=found.steps / 200)
    assert np.ptp(theirs, axis=0).min() > 0.15
    assert abs(found.expected - theirs).max() < 3e-3
    assert 0 < abs(found.sampled - found.expected).max() < 5e-3


def test_high_rates_cut_a_step_into_parts_and_the_shares_stay_in_the_simplex():
    found = sl.simulate(protocol(SMITH), {"payoffs": 100 * CYCLE, "start": [0.8, 0.1, 0.1]}, steps=5, dt=0.1)
    assert found.expected.min() > 0 and np.allclose(found.expected.sum(axis=1), 1)
    assert found.sampled.min() >= 0 and np.allclose(found.sampled.sum(axis=2), 1)
    assert len(found.notes) == 1 and "lower --dt" in found.notes[0]


def test_the_default_step_follows_a_game_as_closely_in_any_unit():
    small, large = (
        sl.simulate(protocol(SMITH), {"payoffs": unit * CYCLE, "start": [0.8, 0.1, 0.1]}, steps=600, runs=0)
        for unit in (1, 100)
    )
    assert (small.settings["dt"], large.settings["dt"]) == (0.02, 0.0002)
    assert large.expected == pytest.approx(small.expected)
    assert large.expected[-1] == pytest.approx([1 / 3] * 3, abs=0.002)
    assert not large.notes


def test_the_parts_of_a_step_add_up_to_its_length():
    """Action 1 is left at the rate 5/2, so a step of 1/10 has parts of 1/25, 1/25 and 1/50."""
    found = sl.simulate(protocol("5/2 * (i == 1)"), {"bandit": [0, 0]}, steps=1, individuals=10_000)
    assert found.expected[1, 0] == pytest.approx(0.5 * 0.9 * 0.9 * 0.95)
    assert found.sampled[:, 1, 0].mean() == pytest.approx(found.expected[1, 0], abs=0.004)


@pytest.mark.parametrize("second", [protocol(SMITH), "cross", "imitate-if-better"])
def test_a_protocol_plays_any_other_kind(second):
    game = {"payoffs": [[5, 0], [0, 1]], "start": [0.8, 0.2], "second": {"payoffs": [[0, 1], [1, 0]]}}
    for history in sl.simulate(protocol(SMITH), game, against=second, steps=1, dt=0.1, runs=4000).populations:
        assert history.sampled[:, 1].mean(axis=0) == pytest.approx(history.expected[1], abs=0.02)
        assert abs(history.expected[1] - history.expected[0]).max() > 0.025


def test_a_range_is_for_the_means_and_not_for_single_payoffs():
    found = sl.simulate(protocol(SMITH, "payoffs = [0, 1]"), {"bandit": [0, {"-5": 0.5, "6": 0.5}]}, steps=1)
    assert found.expected[1] == pytest.approx([0.475, 0.525])


def test_a_rate_that_fails_outside_the_assumptions_is_skipped():
    rule = protocol("(i == 1) if p[1] > 1/4 else -1", 'assume = ["p[1] > 1/4"]')
    found = sl.simulate(rule, {"bandit": [0, 0]}, steps=20)
    assert found.expected[-1, 0] == pytest.approx(0.5 * 0.9**7)
    assert len(found.notes) == 2 and all("no valid rate" in note for note in found.notes)


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        (protocol("pi[j]"), {}, "pi = (-1, 2), its rate from action 2 to action 1 is -1, which is negative"),
        (protocol("log(pi[j])"), {}, "its rate from action 2 to action 1 is undefined"),
        (protocol("10^9"), {}, "dt: at p = (0.5, 0.5), the rates out of one action sum to 1e+09"),
        (protocol("pi[j] * (5 - pi[i])", "payoffs = [0, 5]"), {}, "is for mean payoffs in [0, 5]"),
        (protocol(SMITH), {"assume": "p[1] > 1/2"}, "start: with these values, the start breaks"),
        (protocol(SMITH), {"dt": 0}, "dt: expected a positive length of time"),
        (protocol(SMITH), {"draws": 10}, "nothing to estimate"),
        (sl.loads('kind = "learning"\npayoffs = [-1, 2]\nB = 0'), {"dt": 1}, "dt: it is the length of a protocol's"),
    ],
)
def test_refusals_say_what_is_wrong(rule, options, message):
    with pytest.raises(sl.InputError, match=re.escape(message)):
        sl.simulate(rule, {"bandit": [-1, 2]}, **options)
