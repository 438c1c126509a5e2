import itertools
import json
import re
from fractions import Fraction

import nashpy
import numpy as np
import pytest
import sympy as sp
from click.testing import CliRunner

import symlearn as sl
from symlearn.cli.app import app

PENNIES = ([[1, 0], [0, 1]], [[0, 1], [1, 0]])
CYCLE = [[0, -1, 2], [2, 0, -1], [-1, 2, 0]]
TWINS = [[1, 1, 0], [1, 1, 0], [0, 0, 1]]  # the first two actions are alike
STAG_HUNT = [[1, 0], ["3/4", "3/4"]]


def protocol(rate):
    return sl.loads(f'kind = "protocol"\nrate = "{rate}"')


def floats(shares):
    return [share.value for own in shares for share in own]


def table(found):
    return {" ".join(str(share) for own in point.shares for share in own): point for point in found.rest_points}


def exact(numbers):
    return [sp.sympify(number.text) for number in numbers]


def same_points(own, theirs):
    own, theirs = (sorted(np.round(each, 7).tolist()) for each in (own, theirs))
    return np.shape(own) == np.shape(theirs) and np.allclose(own, theirs)


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 3), (4, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_rest_points_agree_with_nashpy(shape, seed):
    game = nashpy.Game(*np.random.default_rng([seed, *shape]).integers(0, 10_000, (2, *shape)))
    wanted = [np.concatenate(pair) for pair in game.vertex_enumeration()]
    replicator, smith = sl.equilibria("cross", game, rescale=True), sl.equilibria("smith", game)
    assert same_points([floats(point.shares) for point in replicator.rest_points if point.nash], wanted)
    assert same_points([floats(point.shares) for point in smith.rest_points], wanted)
    assert replicator.complete and not replicator.continua


@pytest.mark.parametrize(
    ("rule", "values"),
    [
        ("reward-penalty", {"a": "1/2", "b": "1/5"}),
        ("hedge", {"eta": 1}),
        ("peer-comparison", {}),
        ("fermi", {"beta": 2}),
        ("imitate-if-better", {}),
        ("sequential-observation", {}),
        ("bnn", {}),
        ("best-reply", {}),
        ("logit", {"eta": "1/4"}),
    ],
)
@pytest.mark.parametrize(
    "payoffs",
    [[[0.2, {0: 0.5, 1: 0.5}, 0.9], [1, 0.2, 0], [0, 0.8, 0.3]], ["1 - p[1]", "p[1] * p[2]", "max(p[2] - p[3], 0.4)"]],
)
def test_the_dynamic_is_the_one_that_is_simulated_and_stays_at_its_rest_points(rule, values, payoffs):
    def step(start):
        settings = {"dt": 0.001} if sl.load(rule).kind == "protocol" else {}
        path = sl.simulate(rule, payoffs, set=values, start=start, steps=1, runs=0, **settings).expected
        return (path[1] - path[0]) / settings.get("dt", 1)

    found, start = sl.equilibria(rule, payoffs, set=values), [0.5, 0.3, 0.2]
    at_start = {share: start[share.indices[0] - 1] for change in found.motion[0] for share in change.atoms(sp.Indexed)}
    assert [float(change.xreplace(at_start)) for change in found.motion[0]] == pytest.approx(step(start), abs=1e-10)
    assert found.rest_points
    for point in found.rest_points:
        assert step([f"{share:.15f}" for share in floats(point.shares)]) == pytest.approx([0, 0, 0], abs=1e-9)


def test_the_replicator_spirals_in_where_a_win_is_worth_more_than_a_loss():
    points = table(sl.equilibria("pairwise-proportional", CYCLE))
    centre = points["1/3 1/3 1/3"]
    assert exact(centre.eigenvalues) == [-sp.Rational(1, 6) + sign * sp.sqrt(3) * sp.I / 2 for sign in (1, -1)]
    assert (centre.stability, centre.nash) == ("stable", True)
    assert exact(points["1 0 0"].eigenvalues) == [2, -1] and not points["1 0 0"].nash


def test_a_centre_is_borderline():
    centre = table(sl.equilibria("cross", PENNIES))["1/2 1/2 1/2 1/2"]
    assert centre.stability == "borderline" and exact(centre.eigenvalues) == [sp.I / 2, -sp.I / 2]


def test_a_kink_has_no_derivative_unless_its_sides_agree():
    (kinked,) = sl.equilibria("smith", [[0, 2], [1, 0]]).rest_points
    (smooth,) = sl.equilibria("smith", [[0, 1], [1, 0]]).rest_points
    assert (kinked.stability, kinked.eigenvalues) == ("borderline", ())
    assert (smooth.stability, exact(smooth.eigenvalues)) == ("stable", [-1])


def test_a_jump_has_no_derivative():
    points = table(sl.equilibria(protocol("p[j] if pi[j] > pi[i] else 0"), STAG_HUNT))
    assert {key: point.stability for key, point in points.items()} == {
        "1 0": "stable",
        "0 1": "stable",
        "3/4 1/4": "borderline",
    }


def test_single_matches_and_mean_payoffs_part_ways_in_a_stag_hunt():
    by_matches = sl.equilibria("imitate-if-better", STAG_HUNT)
    assert not table(by_matches)["1/2 1/2"].nash and "single matches" in by_matches.notes[0]
    assert not sl.equilibria("pairwise-proportional", STAG_HUNT).notes


def test_irrational_rest_points_are_exact():
    (point,) = sl.equilibria("smith", ["1 - p[1]^2", "1/2"]).rest_points
    assert exact(point.shares[0]) == [sp.sqrt(2) / 2, 1 - sp.sqrt(2) / 2]
    (point,) = sl.equilibria("smith", ["1 - p[1]^3", "1/2"]).rest_points
    assert point.shares[0][0].text == "root(2 * t^3 - 1, 1)"


def test_two_curved_equations_are_solved():
    found = sl.equilibria("smith", ["-p[1]^2", "-2 * p[2]^2", "-4 * p[3]^2"])
    weights = np.array([1, 2**-0.5, 0.5])
    assert found.complete and same_points(
        [floats(point.shares) for point in found.rest_points], [weights / weights.sum()]
    )


def test_a_numerical_search_says_so():
    found = sl.equilibria("logit", [[1, 0], [0, 1]], set={"eta": "1/4"})
    assert not found.complete and "may have missed" in str(found)
    assert [point.stability for point in found.rest_points] == ["stable", "unstable", "stable"]
    assert [point.is_exact for point in found.rest_points] == [False, True, False]
    high = found.rest_points[0].shares[0][0].value
    assert high == pytest.approx(1 / (1 + np.exp(-4 * (2 * high - 1))), abs=1e-14)


def test_a_share_too_small_for_a_float_is_not_zero():
    (point,) = sl.equilibria("logit", [[3, 0], [5, 1]], set={"eta": "1/1000"}).rest_points
    assert re.fullmatch(r"5\.0759\de-435", point.shares[0][0].text)
    assert (point.stability, point.nash) == ("stable", False)


def corners(continuum):
    return [
        sorted(tuple(map(Fraction, map(str, sum(corner, ())))) for corner in part.corners) for part in continuum.parts
    ]


def test_a_game_with_no_differences_is_one_continuum():
    found = sl.equilibria("cross", (np.ones((2, 3)), np.ones((2, 3))))
    (continuum,) = found.continua
    assert not found.rest_points and (continuum.dimension, continuum.nash, len(continuum.parts)) == (3, "all", 1)


def test_a_continuum_may_be_partly_nash():
    entry = ([[2, 2], [0, 3]], [[2, 2], [0, 1]])  # stay out or enter; fight or yield
    third = Fraction(1, 3)
    replicator, smith = sl.equilibria("pairwise-proportional", entry), sl.equilibria("smith", entry)
    assert [(each.nash, corners(each)) for each in replicator.continua] == [("some", [[(1, 0, 0, 1), (1, 0, 1, 0)]])]
    assert [(each.nash, corners(each)) for each in smith.continua] == [
        ("all", [[(1, 0, third, 1 - third), (1, 0, 1, 0)]])
    ]
    assert list(table(smith)) == ["0 1 0 1"] and list(table(replicator)) == ["0 1 1 0", "0 1 0 1"]


def test_a_curve_of_rest_points_is_a_continuum():
    found = sl.equilibria("smith", ["p[1] * p[2]", "1/10", "1/10"])
    assert found.complete and any(not part.corners for each in found.continua for part in each.parts)
    assert "10 p₁ p₂ = 1" in str(found)


def test_a_search_reports_a_continuum_as_one():
    found = sl.equilibria(protocol("p[j] / (1 + exp(pi[i] - pi[j])) + p[j] * exp(pi[j])"), TWINS)
    assert not found.complete and [each.dimension for each in found.continua] == [1, 1]
    assert list(table(found)) == ["0 0 1"]


def test_each_population_may_have_its_own_rule():
    found = sl.equilibria("smith", ([[3, 0], [5, 1]], [[3, 5], [0, 1]]), against="pairwise-proportional")
    assert {key: point.stability for key, point in table(found).items()} == {"0 1 1 0": "unstable", "0 1 0 1": "stable"}


@pytest.mark.parametrize(
    ("rule", "game", "message"),
    [
        ("erev-roth", STAG_HUNT, "not a function of the shares alone"),
        ("similar", np.eye(3), "one state only"),
        ("logit", STAG_HUNT, "needs a value for eta"),
        ("smith", np.eye(13), "fewer actions"),
        (sl.loads('kind = "imitation"\nswitch = "y - x"'), STAG_HUNT, "is not valid in this game"),
        (sl.loads('kind = "imitation"\nswitch = "y / x"'), [[0, 1], [1, 1]], "undefined in this game"),
    ],
)
def test_refusals(rule, game, message):
    with pytest.raises(sl.InputError, match=message):
        sl.equilibria(rule, game)


@pytest.mark.parametrize(
    ("rule", "game"),
    [
        (protocol("pi[j] - pi[i]"), STAG_HUNT),
        (protocol("p[j] - 1/100"), PENNIES),
        (protocol("1 / p[j] - 11/10"), CYCLE),  # which is undefined on the edges
        (protocol("exp(1000 * pi[j]) - 2"), STAG_HUNT),  # which is beyond floats at most shares
        (protocol("-1 if p[j] == p[i] else 1"), STAG_HUNT),
        (sl.loads('kind = "imitation"\nswitch = "y - x"'), {"payoffs": ["p[1]", "1/2"]}),
        (
            sl.loads('kind = "learning"\nown = "sigma[i] + 2*x*(1 - sigma[i])"\nother = "sigma[i] * (1 - 2*x)"'),
            STAG_HUNT,
        ),
    ],
)
def test_a_rule_that_is_invalid_at_some_shares_only_is_refused(rule, game):
    with pytest.raises(sl.InputError, match=r"is not valid in this game: .*(is negative|not a probability)"):
        sl.equilibria(rule, game)


def test_a_rate_that_is_negative_only_at_a_rest_point_is_refused():
    """The rates are the payoffs 3 and 4, or both are negated, so f is 0 just where the first share is 3/7."""
    rule = protocol("pi[j] * (-1 if abs(p[i] - p[j]) == 1/7 else 1)")
    with pytest.raises(sl.InputError, match=r"at p = \(0.428571, 0.571429\).* negative"):
        sl.equilibria(rule, {"bandit": [3, 4]})


def test_a_rate_may_be_negative_in_other_games_or_outside_the_assumptions():
    assert sl.equilibria(protocol("p[j] * pi[j]"), STAG_HUNT).rest_points
    assuming = sl.loads('kind = "protocol"\nassume = ["all(p[k] >= 1/4 for k in actions)"]\nrate = "p[j] - 1/4"')
    assert list(table(sl.equilibria(assuming, STAG_HUNT))) == ["1/2 1/2"]


def test_a_rate_beyond_floats_is_not_refused():
    found = sl.equilibria(protocol("p[j] * exp(1000 * pi[j])"), {"bandit": [1, 0]})
    assert {key: point.stability for key, point in table(found).items()} == {"1 0": "stable", "0 1": "unstable"}
    assert exact(table(found)["0 1"].eigenvalues) == [sp.exp(1000) - 1]


@pytest.mark.parametrize("payoffs", [[1, 0], [0, 1], [1, 1, 0], [1, 0, 0.5], [0, 1, 1]])
def test_a_rest_point_with_a_share_too_small_to_tell_from_zero_is_found(payoffs):
    (point,) = sl.equilibria("logit", {"bandit": payoffs}, set={"eta": "1/1000"}).rest_points
    assert np.allclose(floats(point.shares), (np.array(payoffs) == 1) / payoffs.count(1))


@pytest.mark.parametrize(("if_better", "stability"), [("1", "borderline"), ("pi[j] - pi[i]", "stable")])
def test_a_jump_at_a_tie_with_no_slope_is_not_stable(if_better, stability):
    """With the jump, f is about 1/2 just above p = 1/2, and about −1/2 just below."""
    rule = protocol(f"({if_better} if pi[j] > pi[i] else 0) + 1/10")
    found = sl.equilibria(rule, {"payoffs": ["(p[1] - 1/2)^3", "0"]})
    assert table(found)["1/2 1/2"].stability == stability


def test_a_point_at_which_a_payoff_only_touches_the_best_is_no_continuum():
    found = sl.equilibria("smith", {"payoffs": ["0", "0", "(p[1] - p[2])^2 + p[3]"]})
    assert not found.continua
    assert set(table(found)) == {"0 0 1", "1/2 1/2 0"}


def test_a_continuum_is_all_nash_only_where_that_is_shown():
    dip = sl.equilibria(protocol("0"), {"payoffs": ["0", "-max(0, 1/100 - (p[1] - 1/4)^2)"]})
    assert [each.nash for each in dip.continua] == ["unknown"]
    below = sl.equilibria("pairwise-proportional", {"payoffs": ["0", "0", "-1 - p[1]^2"]})
    assert [each.nash for each in below.continua] == ["all"]


def test_the_command_prints_json(tmp_path):
    (tmp_path / "game.csv").write_text("0,3\n1,2\n")
    ran = CliRunner().invoke(app, ["equilibria", "cross", str(tmp_path / "game.csv"), "--rescale", "--json"])
    mixed = {"shares": [["1/2", "1/2"]], "eigenvalues": ["-1/6"], "stability": "stable", "nash": True, "exact": True}
    assert json.loads(ran.stdout)["rest_points"][-1] == mixed


X, Y = "(p[1] - 1/4)", "(p[2] - 1/4)"


@pytest.mark.parametrize(
    ("payoff", "complete"),
    [
        (f"{Y}^2 - {X}^2 * ({X} - 1/8)", False),  # a curve, and apart from it the point where X = Y = 0
        (f"{Y}^2 - ({X}^2 + 1/100) * ({X} - 1/8)", True),  # much the same curve alone
    ],
)
def test_a_curve_that_may_hide_an_isolated_rest_point_is_not_called_complete(payoff, complete):
    found = sl.equilibria("pairwise-proportional", [payoff, "0", "0"])
    assert found.continua and found.complete == complete
    assert ("may have missed" in str(found)) != complete


def test_rest_points_and_continua_have_readable_reprs():
    found = sl.equilibria("smith", ([[2, 2], [0, 3]], [[2, 2], [0, 1]]))
    assert repr(found.rest_points) == "(<RestPoint (0, 1) × (0, 1): stable, Nash>,)"
    assert repr(found.continua) == "(<Continuum of dimension 1 through (1, 0) × (2/3, 1/3); Nash: all>,)"
    assert repr(found.continua[0].parts[0]) == "<Part of dimension 1, where p[2] == 0 and 3 * q[1] >= 1>"
    (point,) = sl.equilibria("logit", {"bandit": [0, 1]}, set={"eta": 1}).rest_points
    assert repr(point.shares) == "((≈0.26894142137, ≈0.73105857863),)"


def test_a_root_of_a_share_leaves_the_dynamic_a_derivative_at_the_edge():
    found = table(sl.equilibria("pairwise-proportional", ["sqrt(p[1])", "4/5 * sqrt(p[2])", "1/2"]))
    assert exact(found["0 0 1"].eigenvalues) == [sp.Rational(-1, 2)] * 2
    assert [found[point].stability for point in ("1 0 0", "0 0 1", "1/4 0 3/4")] == ["stable", "stable", "unstable"]


def test_a_dynamic_that_is_as_steep_as_a_root_has_no_derivative():
    found = sl.equilibria("smith", ["sqrt(p[1])", "0"])
    assert (table(found)["0 1"].stability, table(found)["0 1"].eigenvalues) == ("borderline", ())


@pytest.mark.parametrize("rule", ["smith", "bnn", "pairwise-proportional"])
@pytest.mark.parametrize("order", [2, 3, 8])
def test_a_flat_root_is_one_point_with_all_its_digits_and_no_sure_stability(rule, order):
    found = sl.equilibria(rule, [f"-(exp(p[1]) - 3/2)^{order}", "0"])
    (point,) = (point for point in found.rest_points if not point.is_exact)
    assert float(point.shares[0][0].text) == pytest.approx(np.log(1.5), abs=1e-11)
    assert point.stability == "borderline" and not found.continua


def test_a_search_tells_close_roots_apart():
    found = sl.equilibria("smith", ["(exp(p[1]) - 1.5) * (exp(p[1]) - 1.5001)", "0"])
    inner = [point.shares[0][0].value for point in found.rest_points if not point.is_exact]
    assert inner == pytest.approx(np.log([1.5001, 1.5]), abs=1e-12)


def test_a_search_finds_a_rest_point_on_a_kink():
    assert "1/4 25/64 23/64" in table(sl.equilibria("bnn", ["sqrt(p[1])", "4/5 * sqrt(p[2])", "1/2"]))


def test_a_search_finds_the_one_point_at_which_a_payoff_comes_down_to_the_others():
    found = sl.equilibria("pairwise-proportional", ["(p[1] - 1/3)^2 + (p[2] - 1/4)^2", "0", "0"])
    assert "1/3 1/4 5/12" in table(found)


def test_a_curve_on_which_all_actions_pay_alike_is_all_nash():
    found = sl.equilibria("pairwise-proportional", ["(p[1] - 1/3)^2 + (p[2] - 1/3)^2 - 1/25", "0", "0"])
    assert sorted(each.nash for each in found.continua) == ["all", "none"]


def test_a_point_where_the_dynamic_is_only_very_slow_is_not_listed():
    """Near (0.025, 0.975, 0), f is below 10⁻¹²."""
    found = sl.equilibria("bnn", ["1 - p[1]^4", "1 - p[2] * p[3] / 2", "exp(-p[3]) / 2"])
    assert set(table(found)) == {"0 1 0"}


@pytest.mark.parametrize(
    ("rule", "game"),
    [
        (protocol("p[j] * max(pi[j] - pi[i], 0) / (p[i] + p[j])"), np.eye(3)),
        (protocol("p[j] * max(pi[j] - pi[i], 0) / (p[i] + p[j])"), np.eye(4)),
        (protocol("p[j] * max(pi[j] - pi[i], 0) / (1 - p[j])"), np.eye(3)),
        (protocol("p[j] * max(pi[j] - pi[i], 0) / p[i]"), np.eye(3)),
        (protocol("p[j] * max(pi[j] - pi[i], 0) * (1 - log(p[i]))"), np.eye(2)),
        (sl.loads('kind = "imitation"\nswitch = "y / (x + y)"'), ["p[1]", "p[2]", "p[3]"]),
    ],
)
def test_a_response_need_not_be_defined_for_an_action_that_nobody_plays(rule, game):
    """In a game of coordination, these imitators rest wherever the actions in use have equal shares."""
    supports = [np.array(used) for used in itertools.product((0, 1), repeat=len(game)) if any(used)]
    found = sl.equilibria(rule, game)
    assert same_points([floats(point.shares) for point in found.rest_points], [used / sum(used) for used in supports])
    assert not found.continua


@pytest.mark.parametrize("divisor", ["p[i] + max(p[1] - 1/8, 0)", "p[i] if p[i] > 0 else max(p[1] - 1/8, 0)"])
def test_a_rest_point_is_found_where_a_divisor_is_zero_on_part_of_an_edge(divisor):
    """With p₃ = 0 and p₁ < 1/8, the flows between actions 1 and 2 cancel where π₁ p₁ = π₂ p₂."""
    found = sl.equilibria(protocol(f"p[j] * pi[j] / ({divisor})"), ["9", "1", "2"])
    assert "1/10 9/10 0" in table(found)


@pytest.mark.parametrize(
    ("payoff", "is_isolated"),
    [
        ("p[2] + p[3] - 8 * p[2] * p[3]", True),  # one branch of this hyperbola meets the corner from outside
        ("p[2] + p[3]^2 - 8 * p[2] * p[3]", True),  # and this one along an edge
        ("p[2] - p[3] + p[2] * p[3] / 2", False),
        ("p[2] - p[3]^2", False),
    ],
)
def test_a_corner_is_part_of_a_curve_only_if_that_reaches_it_within_the_simplex(payoff, is_isolated):
    found = sl.equilibria("pairwise-proportional", [payoff, "0", "0"])
    assert found.complete and ("1 0 0" in table(found)) == is_isolated


def test_a_search_lists_no_point_that_is_at_rest_only_off_the_simplex():
    found = sl.equilibria("bnn", ["sqrt(p[1])", "(p[1] - p[2])^2"])
    assert [point.nash for point in found.rest_points] == [True] * 3


@pytest.mark.parametrize("rule", ["smith", "bnn"])
@pytest.mark.parametrize("twins", [2, 3])
def test_a_search_reports_a_continuum_on_a_kink_as_one(rule, twins):
    found = sl.equilibria(rule, [*["exp(-p[2])"] * twins, "2 * p[1]"])
    assert not found.rest_points and max(each.dimension for each in found.continua) == twins - 1


def test_a_search_reports_a_continuum_that_ends_at_a_jump_as_one():
    """Without action 2, the others pay alike just where p₁ ≤ 1/2."""
    found = sl.equilibria("pairwise-proportional", ["sqrt(p[2])", "exp(-p[1])", "1/4 if p[1] > 1/2 else p[2]"])
    assert len(found.continua) == 1
    assert [floats(point.shares)[0] for point in found.rest_points if not floats(point.shares)[1]] == [1]


def test_a_search_lists_nothing_at_a_jump_where_the_dynamic_only_tends_to_zero():
    """All three payoffs tend to 3/4 as p₁ falls to 1/2, but there action 3 pays 1/2."""
    found = sl.equilibria("smith", ["1 - p[1]^2", "1 - p[1]^2", "3/4 if p[1] > 1/2 else p[1]"])
    members = [floats(shares) for each in found.continua for part in each.parts for shares in part.points]
    assert members and not found.rest_points
    assert max(third for _, _, third in members) < 1e-3


def test_a_search_copes_with_a_population_that_never_moves():
    """Population 2 rests along curves, and f leaves the one at q = (1, 0, 0) with no slope."""
    game = {"payoffs": ["exp(-p[1])"] * 2, "second": {"payoffs": ["sqrt(q[1])", "1 - p[1]", "q[2]^2"]}}
    found = sl.equilibria("bnn", game)
    assert {each.dimension for each in found.continua} == {1}
    assert not found.rest_points


def test_a_square_root_of_a_large_number_is_exact():
    """SymPy 1.14 fails to take the root of this product."""
    found = sl.equilibria("smith", ["499999999997 * 499999999999 / 10^24", "p[1]^2"])
    (point,) = (point for point in found.rest_points if floats(point.shares)[1])
    assert point.is_exact and floats(point.shares)[0] == pytest.approx(0.499999999998, abs=1e-15)


def test_a_continuum_is_not_lost_for_a_pole_at_its_centre():
    found = sl.equilibria(sl.ProtocolRule(rate="p[j] * pi[j] / (p[1] - p[2])^2"), ["1", "1", "0"])
    assert [each.dimension for each in found.continua] == [1]


def test_a_rest_point_is_not_lost_for_a_pole_in_a_choice_that_nobody_faces():
    rule = sl.ProtocolRule(rate="p[j] * pi[j] * min(1 / (p[i] + (p[1] - p[2])^2), 1)")
    found = sl.equilibria(rule, ["p[2]", "p[1]", "0"])
    assert [0.5, 0.5, 0] in [list(floats(point.shares)) for point in found.rest_points]
