import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.quiver import Quiver
from matplotlib.transforms import Bbox

import symlearn as sl
from symlearn.input_limits import SimulationLimits

pytestmark = pytest.mark.filterwarnings("error")

GAMES = Path(__file__).parents[2] / "examples" / "games"
CASE = {"bandit": ["1/6", {"1": "1/3", "0": "2/3"}], "population": [1, 2]}


def arrows(picture):
    return [part for part in picture.axes[0].collections if isinstance(part, Quiver)]


def words(picture):
    with rc_context({"svg.fonttype": "none"}):
        return picture.encoded("svg").decode()


def command(*arguments, before=""):
    program = f"import sys\n{before}\nfrom symlearn.cli import main\nmain()"
    return subprocess.run([sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True)


@pytest.mark.parametrize(("suffix", "magic"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_trajectories_are_saved_in_the_format_of_the_name(tmp_path, suffix, magic):
    found = sl.simulate("cross", GAMES / "bandit.toml", steps=5, runs=0)
    picture = sl.plot(found, output=tmp_path / f"paths.{suffix}")
    assert (tmp_path / f"paths.{suffix}").read_bytes().startswith(magic)
    assert np.array_equal([line.get_ydata() for line in picture.axes[0].lines], found.expected.T)


def test_arrows_on_the_square_point_along_the_replicator_dynamic():
    (field,) = arrows(sl.plot("cross", GAMES / "matching-pennies.toml", kind="field", steps=1))
    p, q = field.X, field.Y
    wanted = np.array([p * (1 - p) * (2 * q - 1), q * (1 - q) * (1 - 2 * p)])
    np.testing.assert_allclose([field.U, field.V] / np.hypot(field.U, field.V), wanted / np.hypot(*wanted))


def test_arrows_on_the_simplex_point_at_the_only_action_that_pays():
    (field,) = arrows(sl.plot("cross", {"bandit": [0, 1, 0]}, kind="field", steps=1))
    np.testing.assert_allclose(np.arctan2(field.V, field.U), np.arctan2(-field.Y, 1 - field.X))


def test_a_rule_with_a_state_has_paths_but_no_arrows():
    picture = sl.plot("erev-roth", GAMES / "bandit.toml", kind="field", steps=3)
    assert not arrows(picture) and "no arrows" in picture.notes[-1]


def test_a_counterexample_shows_its_bandit_and_the_fall():
    picture = sl.plot("imitate-if-better", case=CASE)
    assert all(text in words(picture) for text in ("chance 2/3", "EIP = −1/36", "expected payoff falls"))
    assert picture._repr_png_().startswith(b"\x89PNG")


def test_an_svg_does_not_depend_on_the_last_bit_of_the_layout(monkeypatch):
    """The layout's solver varies in that bit only now and then, so here it is made to."""
    found = sl.evaluate("imitate-if-better", CASE)
    usual = sl.plot(found).encoded("svg")
    solve = ConstrainedLayoutEngine.execute

    def solve_one_bit_off(engine, figure):
        solve(engine, figure)
        for axes in figure.axes:
            axes.set_position(Bbox(np.nextafter(axes.get_position(original=True).get_points(), 1)))
            axes.set_in_layout(True)

    monkeypatch.setattr(ConstrainedLayoutEngine, "execute", solve_one_bit_off)
    assert sl.plot(found).encoded("svg") == usual


def test_an_svg_does_not_depend_on_earlier_drawings():
    picture = sl.plot("imitate-if-better", case=CASE)
    first = picture.encoded("svg")
    picture.encoded("png")
    assert picture.encoded("svg") == first


def test_an_invalid_rule_shows_its_response():
    shown = words(sl.plot(sl.loads('name = "Hasty"\nkind = "learning"\nB = 2'), property="monotone"))
    assert "Hasty is not valid" in shown and "negative probability" in shown


def test_arrows_of_a_protocol_are_its_mean_dynamic_even_where_a_step_is_cut():
    (field,) = arrows(sl.plot("pairwise-proportional", {"bandit": [0, 90, 0]}, kind="field", steps=1, dt=1))
    share = field.X - field.Y / np.sqrt(3)  # of the action that pays
    speed = share * np.hypot(1 - field.X, field.Y)
    np.testing.assert_allclose(np.hypot(field.U, field.V) ** 2 * speed.max(), speed * np.max(field.U**2 + field.V**2))


def test_arrows_are_the_same_when_worked_out_a_few_at_a_time(monkeypatch):
    found = sl.simulate("hedge", GAMES / "rock-paper-scissors.toml", set={"eta": 1}, steps=1)
    (at_once,) = arrows(sl.plot(found, kind="field"))
    monkeypatch.setattr(SimulationLimits, "RESPONSES", 1000)
    (in_batches,) = arrows(sl.plot(found, kind="field"))
    np.testing.assert_allclose([in_batches.U, in_batches.V], [at_once.U, at_once.V])


WORLDS = [{"probability": "1/3", "payoffs": ["0", "1"]}, {"probability": "2/3", "payoffs": ["1", "1/2"]}]
HEDGE = {"parameters": {"eta": "1"}, "state": {"sigma": ["1/2", "1/2"]}}


@pytest.mark.parametrize(
    ("rule", "question", "texts"),
    [
        ("hedge", {"case": HEDGE | {"worlds": WORLDS}}, ["joint payoffs", "chance 1/3", "chance 2/3"]),
        ("hedge", {"case": HEDGE | {"observation": [[1, "0"]], "payoffs": ["0", "1"]}}, ["u = (0, 1)"]),
        ("majority", {"case": {"bandit": [0, 1], "population": [1] * 30 + [2] * 9}}, ["head counts = (30, 9)"]),
        ("logit", {"property": "positive_correlation"}, ["does not have positive", "shares p", "f, with g = "]),
        (sl.loads('kind = "protocol"\nrate = "pi[j]"'), {"property": "valid"}, ["rate of switching", "pi = ("]),
        ("imitate-if-better", {"property": "risk_averse"}, ["mean shortfall", "the safest action"]),
        ("reward-penalty", {"property": "first_order_monotone"}, ["at most the level", "the dominant action"]),
    ],
)
def test_a_counterexample_shows_what_its_rule_sees_and_what_fails(rule, question, texts):
    shown = words(sl.plot(rule, **question))
    assert [text for text in texts if text not in shown] == []


def test_names_stay_text():
    name = r"$\nosuch{$ 50% \$5"
    rule = sl.loads(f"name = '{name}'\nkind = 'learning'\nB = 1")
    shown = words(sl.plot(rule, {"name": "$x$", "bandit": [0, 1], "actions": ["_$a^$", "b"]}, steps=2))
    assert f"{name} · $x$" in shown and "_$a^$" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one of a game, a property and a case"),
        ({"game": {"bandit": [0, 1]}, "property": "valid"}, "one of a game, a property and a case"),
        ({"game": {"bandit": [0, 1]}, "kind": "field"}, "a field needs one population with three actions"),
        (
            {"game": {"bandit": [0, 1]}, "output": "picture.jpg"},
            "not a .jpg file: end its name in .png or .svg or .pdf",
        ),
        ({"property": "monotone"}, "the verdict is proved"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(sl.InputError, match=message):
        sl.plot("cross", **options)


def test_without_matplotlib_simulate_works_and_plot_says_so_in_one_line(tmp_path):
    absent, game = "sys.modules['matplotlib'] = None", GAMES / "bandit.toml"
    ran = command("simulate", "cross", game, "--steps", 2, "--json", before=absent)
    assert json.loads(ran.stdout)["steps"] == [0, 1, 2]
    refused = command("plot", "cross", game, "-o", tmp_path / "none.png", before=absent)
    assert refused.returncode == 2 and not list(tmp_path.iterdir())
    assert refused.stderr.count("\n") == 1 and "Matplotlib" in refused.stderr


def test_the_command_draws_a_counterexample(tmp_path):
    ran = command("plot", "imitate-if-better", "--property", "improving", "-o", tmp_path / "fall.pdf")
    assert (ran.returncode, ran.stderr) == (0, "")
    assert (tmp_path / "fall.pdf").read_bytes().startswith(b"%PDF")


def test_a_portrait_keeps_a_closed_orbit_closed():
    picture = sl.plot("cross", GAMES / "matching-pennies.toml", kind="phase", starts=["0.8,0.2;0.5,0.5"])
    p, q = picture.axes[0].lines[0].get_data()
    assert (p[0], q[0]) == (p[-1], q[-1]) == (0.8, 0.5) and min(p) == pytest.approx(0.2, abs=1e-3)
    np.testing.assert_allclose(p * (1 - p) * q * (1 - q), 0.04, rtol=1e-5)


def test_a_portrait_marks_rest_points_by_their_stability():
    picture = sl.plot(sl.equilibria("pairwise-proportional", [[3, 0], [2, 2]]))
    marked = {line.get_label(): sorted(line.get_xdata()) for line in picture.axes[0].lines}
    assert (marked["stable"], marked["unstable"], marked["Nash"]) == ([0, 1], [2 / 3], [0, 2 / 3, 1])


@pytest.mark.parametrize("kind", ["time", "field", "phase"])
def test_a_caption_has_the_parameters_and_the_title_can_go(kind):
    shown = words(sl.plot("logit", GAMES / "rock-paper-scissors.toml", set={"eta": "1/4"}, kind=kind, title=False))
    assert "η = 1/4" in shown and "Logit" not in shown


def test_the_lines_of_actions_differ_in_their_marks():
    picture = sl.plot("cross", GAMES / "bandit.toml", runs=0)
    assert len({line.get_marker() for line in picture.axes[0].lines}) == 3


def test_with_two_actions_a_portrait_has_the_path_from_each_start():
    picture = sl.plot(sl.equilibria("pairwise-proportional", [[3, 0], [2, 2]]), starts=["0.6,0.4", "0.7,0.3"])
    paths = [line.get_xdata() for line in picture.axes[0].lines if line.get_marker() == "."]
    np.testing.assert_allclose([(path[0], path[-1]) for path in paths], [(0.6, 0), (0.7, 1)], atol=0.02)
