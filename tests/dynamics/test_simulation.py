import json
import re
import tracemalloc
from functools import partial

import nashpy
import numpy as np
import pytest

import symlearn as sl
from symlearn.dynamics import progress, recording
from symlearn.dynamics.copying import sample_peers

pytestmark = pytest.mark.filterwarnings("error")

VALUES = {"alpha": 0, "omega": 1, "rate": 0.3, "beta": 0.5, "level": 0.3, "t": 3, "epsilon": 0.1, "gamma": 0.2}
VALUES |= {
    "a": 0.4,
    "b": 0.1,
    "k": 0.1,
    "l": 0.01,
    "eta": 0.2,
    "K": 1,
    "lambda": 2,
    "delta": 0.5,
    "phi": 0.9,
    "rho": 0.5,
}
BANDIT = [{"0.4": "1"}, {"0.1": "3/5", "1": "2/5"}, {"0": "1/2", "0.2": "1/4", "0.3": "1/4"}]
MEANS = ["0.4", "0.46", "0.125"]
START = ["0.2", "0.3", "0.5"]
CYCLE = np.array([[0.2, 0, 1], [1, 0.2, 0], [0, 1, 0.2]])
UNIT = {"alpha": 0, "omega": 1}


def learning(text):
    return sl.loads(f'kind = "learning"\n{text}')


def assert_mean_step(history, expected=None):
    """Within five standard errors, and the step is large enough for that to mean something."""
    after = history.sampled[:, 1]
    margin = 5 * after.std(axis=0) / np.sqrt(len(after)) + 1e-12
    assert (abs(after.mean(axis=0) - (history.expected[1] if expected is None else expected)) <= margin).all()
    assert (abs(after.mean(axis=0) - history.path[0]) > 2 * margin).any()


@pytest.mark.parametrize("name", sl.catalogue())
def test_the_mean_sampled_step_is_the_exact_f_and_the_closed_form(name):
    rule = sl.load(name)
    values = {key: VALUES[key] for key in rule.parameters}
    state = {variable: ["0.5", "0.6", "0.3"] if rule.state[variable] else "1" for variable in rule.updates}
    sizes = {"runs": 200_000} if rule.kind == "learning" else {"runs": 100, "individuals": 5000}
    found = sl.simulate(rule, {"bandit": BANDIT, "start": START, "state": state}, set=values, steps=1, **sizes)
    if not rule.sigma and "choose" not in rule.formulas:
        state |= dict.fromkeys(rule.distributions, START)
    exact = sl.evaluate(rule, {"bandit": MEANS if rule.kind == "protocol" else BANDIT, "state": state}, set=values)
    time = found.settings.get("dt", 1)
    tomorrow = [share.decimal + time * f.decimal for share, f in zip(exact.shares, exact.f, strict=True)]
    assert_mean_step(found.populations[0], tomorrow)
    if "choose" not in rule.formulas or found.expected is not None:
        assert found.expected[1] == pytest.approx(tomorrow, abs=1e-12)


@pytest.mark.parametrize("name", ["imitate-if-better", "imitate-the-best"])
def test_a_small_population_samples_only_others(name):
    found = sl.simulate(name, {"bandit": BANDIT, "start": [0.25, 0.25, 0.5]}, steps=1, runs=50_000, individuals=4)
    exact = sl.evaluate(name, {"bandit": BANDIT, "population": [1, 2, 3, 3]})
    assert_mean_step(found.populations[0], found.expected[0] + [f.decimal for f in exact.f])


@pytest.mark.parametrize("first", ["cross", "imitate-the-best"])
@pytest.mark.parametrize("second", ["cross", "imitate-if-better", None])
def test_the_mean_sampled_step_in_a_game_is_the_closed_form(first, second):
    game = {"payoffs": CYCLE, "start": [0.6, 0.3, 0.1]}
    if second:
        theirs = {"payoffs": [[0, 1], [0.5, {"0": 0.5, "1": 0.5}], [1, 0.25]], "start": [0.3, 0.7]}
        game |= {"payoffs": CYCLE[:, :2], "second": theirs}
    sizes = {"runs": 50_000} if {first, second} <= {"cross", None} else {"runs": 4000, "individuals": 500}
    for history in sl.simulate(first, game, against=second, steps=1, **sizes).populations:
        assert_mean_step(history)


@pytest.mark.parametrize(
    "text",
    [
        'kind = "learning"\nB = [["sigma[2] / (1 - sigma[1])", 1, 0], [1, 1, 1], [0, 1, "sigma[2] / (1 - sigma[3])"]]',
        'kind = "imitation"\nswitch = "max(y - x, 0) / (i + j)"\nexplore = "x / 10 if r == 3 else 0"',
        'kind = "learning"\nparameters = ["c[i]"]\nassume = ["all(0 < c[k] < 1 for k in actions)"]\n'
        'own = "sigma[i] + c[j] * x * (1 - sigma[i])"\nother = "sigma[i] * (1 - c[j] * x)"',
    ],
)
def test_rules_that_tell_actions_apart(text):
    rule, game = sl.loads(text), {"bandit": BANDIT, "start": START, "parameters": {"c": [0.1, 0.9, 0.5]}}
    sizes = {"runs": 100, "individuals": 5000} if rule.samples else {"runs": 100_000}
    assert_mean_step(sl.simulate(rule, game, steps=1, **sizes).populations[0])


def test_proportional_imitation_follows_nashpys_replicator_dynamic():
    """A range of 100 makes each step a hundredth of a unit of time."""
    start = np.array([0.6, 0.3, 0.1])
    found = sl.simulate(
        "proportional", {"payoffs": CYCLE, "start": start}, set=UNIT | {"omega": 100}, steps=1000, runs=0
    )
    theirs = nashpy.Game(CYCLE).replicator_dynamics(y0=start, timepoints=found.steps / 100)
    assert abs(found.expected - theirs).max() < 2e-3
    assert np.ptp(theirs, axis=0).min() > 0.15


def test_two_populations_follow_nashpys_asymmetric_replicator_dynamic():
    rows, columns = np.array([[1, 0, 0.5], [0, 1, 0.2]]), np.array([[0, 1, 0.3], [0.8, 0, 0.6]])
    x, y = np.array([0.7, 0.3]), np.array([0.2, 0.3, 0.5])
    game = {"payoffs": rows, "start": x, "second": {"payoffs": columns, "start": y}}
    found = sl.simulate("proportional", game, set=UNIT | {"omega": 100}, steps=600, runs=0)
    theirs = nashpy.Game(rows, columns).asymmetric_replicator_dynamics(x0=x, y0=y, timepoints=found.steps / 100)
    for history, path in zip(found.populations, theirs, strict=True):
        assert abs(history.expected - path).max() < 2e-3


def test_a_rule_with_a_state_moves_by_its_mean_update():
    found = sl.simulate("erev-roth", {"bandit": [0.5, {"0": 0.75, "1": 0.25}], "state": {"v": [1, 3]}}, steps=5, runs=0)
    v = np.array([1.0, 3.0])
    for shares in found.path:
        assert shares == pytest.approx(v / v.sum())
        v += shares * [0.5, 0.25]


def test_a_path_that_does_not_follow_f_is_not_called_expected():
    """Here f is -1/120, while the strategy at the mean state rises."""
    found = sl.simulate("erev-roth", {"bandit": [{0: "2/5", 1: "3/5"}, "1/2"], "state": {"v": "1/2"}}, steps=1)
    assert found.path[1, 0] > 1 / 2
    assert found.expected is None
    assert list(found.to_json()["populations"][0]) == ["rule", "actions", "mean_state", "mean", "runs"]
    assert "expected" not in found.to_csv()


def test_a_strategy_that_is_linear_in_its_state_follows_f():
    rule = learning('choose = "q[i]"\n[update]\n"q[i]" = "q[i] + x * ((i == j) - q[i])"')
    found, cross = (
        sl.simulate(r, {"bandit": BANDIT, "state": s}, steps=9) for r, s in ((rule, {"q": "1/3"}), ("cross", {}))
    )
    np.testing.assert_allclose(found.expected, cross.expected, atol=1e-9)


def test_a_seed_gives_the_same_runs_whatever_is_recorded():
    def runs(**options):
        return sl.simulate("imitate-if-better", {"payoffs": CYCLE}, steps=7, **options).sampled

    assert np.array_equal(runs(seed=5)[:, [0, 3, 6, 7]], runs(seed=5, every=3))
    assert not np.array_equal(runs(seed=5), runs(seed=6))


@pytest.mark.parametrize(
    ("rule", "game", "last"),
    [
        ("cross", {"bandit": BANDIT}, [0.94816, 0.02592, 0.02592]),
        ("smith", {"payoffs": CYCLE}, [0.34, 0.33, 0.33]),
    ],
)
def test_a_seed_gives_the_runs_of_earlier_releases(rule, game, last):
    assert sl.simulate(rule, game, steps=5, runs=2, seed=3).sampled[1, -1] == pytest.approx(last)


def test_a_pole_in_the_branch_not_taken_is_harmless():
    step = "(x^2 / x if x > 0 else 0)"
    rule = learning(f'own = "sigma[i] + (1 - sigma[i]) * {step}"\nother = "sigma[i] * (1 - {step})"')
    found, cross = (sl.simulate(each, {"bandit": BANDIT}, steps=10) for each in (rule, "cross"))
    np.testing.assert_allclose(found.sampled, cross.sampled, atol=1e-12)
    assert not found.notes


def test_updates_that_fail_outside_the_rules_claims_are_skipped_and_counted():
    rule = learning('own = "sigma[i] + (1 - sigma[i])^2 * x / (1 - sigma[i])"\nother = "sigma[i] * (1 - x)"')
    found = sl.simulate(rule, {"bandit": [1, 1]}, steps=4, runs=10)
    assert np.isin(found.sampled[:, 1:], (0, 1)).all()
    assert found.notes[0].startswith("the runs skipped 30 updates")


def test_a_rule_for_one_state_takes_one_step():
    found = sl.simulate("similar", {"bandit": BANDIT, "steps": 50})
    assert found.steps.tolist() == [0, 1]
    assert "one state only" in found.notes[0]


@pytest.mark.parametrize(
    ("rule", "game", "options", "message"),
    [
        ("proportional", {}, {}, "needs a value for alpha, omega: add --set alpha=… --set omega=…"),
        ("reward-inaction", {}, {"set": {"a": 2}}, "set: these values break the assumption"),
        ("reward-inaction", {}, {"set": {"b": 1}}, "the rule has no parameter b"),
        ("proportional", {}, {"set": {"alpha": "sqrt(2)", "omega": 0}}, "leave no payoff range"),
        ("cross", {}, {"assume": "sigma[1] > 1/2"}, "the start breaks the assumption sigma[1] >"),
        ("erev-roth", {"state": {"v": [1, -1, 1]}}, {}, "state: the first state breaks the assumption"),
        ("erev-roth", {"state": {"w": 1}}, {}, "has no variable w"),
        ("merged", {"bandit": [0, 1]}, {}, "assumes n >= 3, but the game has 2 actions"),
        ("similar", {"bandit": [0, 1]}, {}, "is for 3 actions, but the game has 2"),
        ("similar", {}, {"steps": 2}, "steps: Similar strategies is defined at one state only"),
        ("cross", {}, {"actions": 2}, "--actions asks for 2 actions"),
        ("cross", {"bandit": [0, 1.5]}, {}, "action 2 can pay 1.5, but Cross is for payoffs in [0, 1]"),
        ("cross", {}, {"environments": "binary", "rescale": True}, "the payoffs 0 and 1 only"),
        ("cross", {}, {"environments": "sure"}, "sure payoffs only"),
        ("cross", {}, {"individuals": 5}, "one learner"),
        ("cross", {}, {"against": "cross"}, "needs a two-population game"),
        ("imitate-the-best", {}, {"individuals": 2}, "needs at least 3"),
        ("cross", {}, {"steps": 10**6}, "numbers to record"),
        ("imitate-if-better", {}, {"individuals": 10**6, "runs": 10**6, "steps": 1}, "numbers in one step"),
        ("cross", {}, {"steps": 10**7, "every": 10**7, "runs": 10**5}, "updates, and the limit is"),
        ("imitate-the-best", {"bandit": [0] * 70}, {}, "use fewer actions or payoffs"),
        (learning("B = 2"), {}, {"runs": 0}, "after action 2 paying 1, its response (-0.333333, 1.66667, -0.333333)"),
        (learning('B = "1"\nA = "0 / (j - 3)"'), {}, {}, "after action 3 paying 0, its response or its state is undef"),
        (sl.loads('kind = "imitation"\nswitch = "y - x"'), {}, {}, "is not a probability distribution"),
    ],
)
def test_refusals_say_what_is_wrong(rule, game, options, message):
    with pytest.raises(sl.InputError, match=re.escape(message)):
        sl.simulate(rule, {"bandit": BANDIT} | game, **options)


def test_csv_and_json_hold_the_same_numbers(tmp_path):
    found = sl.simulate("cross", {"bandit": [0.25, 0.5]}, steps=1, runs=2)
    found.save(tmp_path / "runs.json")
    (population,) = json.loads((tmp_path / "runs.json").read_text())["populations"]
    head, *rows = (line.split(",") for line in found.to_csv().splitlines())
    assert head == ["population", "run", "step", "payoff", "share_1", "share_2"]
    assert rows[1] == ["1", "expected", "1", "0.390625", "0.4375", "0.5625"]
    paths = [population["expected"], population["mean"], *population["runs"]]
    assert [list(map(float, row[4:])) for row in rows] == [shares for path in paths for shares in path["shares"]]


def test_names_stay_text_in_a_notebook():
    shown = sl.simulate("cross", {"name": "<b>", "bandit": [0, 1], "actions": ["<i>", "x"]}, steps=1)._repr_html_()
    assert "&lt;b&gt;" in shown and "<th>&lt;i&gt;</th>" in shown


@pytest.mark.parametrize(("count", "orders"), [(1, 4), (2, 12), (3, 24), (4, 24)])
def test_peers_are_different_others_and_every_choice_of_them_is_as_likely(count, orders):
    peers = np.array(sample_peers(count, (5, 12_000), np.random.default_rng(0)))
    for individual in range(5):
        choices, times = np.unique(peers[:, individual].T, axis=0, return_counts=True)
        assert all(len({individual, *choice}) == count + 1 for choice in choices)
        assert times == pytest.approx([12_000 / orders] * orders, rel=0.2)


def test_progress_goes_to_standard_error(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET", 0)
    sl.simulate("cross", {"bandit": BANDIT}, steps=3, progress=True)
    printed = capsys.readouterr()
    assert "step 2 of 3" in printed.err and not printed.out


@pytest.mark.parametrize("rule", ["cross", "imitate-if-better", "smith"])
def test_a_summary_has_the_same_means_and_keeps_no_run(rule, monkeypatch):
    run = partial(sl.simulate, rule, {"payoffs": CYCLE}, populations=2, steps=20, every=3)
    whole = run()
    monkeypatch.setattr(recording, "AT_ONCE", 150)  # three rows at a time
    summary = run(summary=True)
    assert summary.sampled.shape == (0, 8, 3)
    assert summary.to_csv() == whole.to_csv(summary=True) and str(summary) == str(whole)
    np.testing.assert_allclose(summary.mean, whole.sampled.mean(axis=0))


def test_the_memory_of_a_summary_does_not_grow_with_the_steps():
    def peak(steps):
        tracemalloc.start()
        sl.simulate("cross", {"bandit": BANDIT}, steps=steps, runs=20_000, summary=True)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(200) < 1.5 * peak(10)


def test_the_parts_of_a_simulation_have_short_reprs():
    found = sl.simulate("cross", {"bandit": [0, 1]}, steps=1, runs=2)
    (history,) = found.populations
    assert repr(history) == "<History of 'Cross': 2 actions, 2 recorded steps, 2 runs kept>"
    assert repr(next(history.series())) == "<Series 'expected' of 2 recorded steps, from (0.5, 0.5) to (0.25, 0.75)>"
    assert len(repr((found.flows, found.flows[0].player, found.game.sides))) < 120


@pytest.mark.parametrize(
    "text",
    [
        'kind = "learning"\nB = "{}"',
        'kind = "imitation"\nswitch = "{}"',
        'kind = "protocol"\nrate = "{}"',
    ],
)
def test_a_product_of_whole_numbers_does_not_wrap_round(text):
    def path(formula):
        return sl.simulate(sl.loads(text.format(formula)), {"bandit": [0.5, 0.2]}, steps=2, runs=0).expected

    assert path("(j + 1) * 1e10 * 1e10 / 4e20") == pytest.approx(path("(j + 1) / 4"))
    assert path("-j * 1e10 * 1e10 / -4e20") == pytest.approx(path("j / 4"))
