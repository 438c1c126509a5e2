"""Each method of the search settles its kind of rule at the first level of patience, and proves no near miss."""

import pytest

import symlearn as sl
from symlearn.checks.learning import own_draw
from symlearn.checks.verdicts import verdicts
from symlearn.claims.reading import Claim, read
from symlearn.claims.settling import settle
from symlearn.prover.points.sampling import Sampler
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.steps import Detail
from symlearn.search.terms import rewriting

UNIT = "all(0 <= c[m] <= 1 for m in actions)"
WEIGHTS = {"parameters": "c[i]", "assume": UNIT}


def first_verdicts(rule, *wanted):
    return dict(verdicts(Prover(Subject((rule,)), 1), wanted or rule.model.holds.properties))


def letters(rule, *wanted):
    """The first letter of each verdict, such as "ppr" for proved, proved and refuted."""
    return "".join(result.verdict.value[0] for result in first_verdicts(rule, *wanted).values())


def stepping(step, **keys):
    """Cross' rule with another step in place of the payoff."""
    return sl.LearningRule(own=f"sigma[i] + (1 - sigma[i]) * ({step})", other=f"sigma[i] * (1 - ({step}))", **keys)


def scoring(up, down, step, **keys):
    """The same rule, held as scores: `down` turns a probability into a score, and `up` turns it back."""
    update = down.format(f"sigma[i] * (1 - {step}) + ({step} if i == j else 0)")
    choose = f"{up.format('v[i]')} / sum({up.format('v[k]')} for k in actions)"
    return sl.LearningRule(choose=choose, update={"v[i]": update}, **keys)


def test_branches_that_a_proof_does_not_turn_on_are_left_whole():
    names = [f"c{k}" for k in range(40)]
    rate = "1 / (1 + " + " + ".join(f"({name} if {name} > 0 else 0)" for name in names) + ")"
    assert letters(sl.ImitationRule(switch=f"max(y - x, 0) * {rate}", parameters=names)) == "ppp"
    assert letters(sl.ImitationRule(switch=f"max(y - x, 0) * {rate} * 1.01", parameters=names), "valid") == "r"


@pytest.mark.parametrize(("second", "expected"), [("half(j, i)", "ppp"), ("half(i, i)", "ppr")])
def test_a_minimum_is_one_atom_in_either_order(second, expected):
    define = {"half(g, h)": "max(abs(c[g] - c[h] / 2), 1/4) / (1 + max(c[m] for m in actions))"}
    switch = f"min(half(i, j), {second}) * max(y - x, 0)"
    assert letters(sl.ImitationRule(switch=switch, define=define, parameters="c[i]", assume=UNIT)) == expected


@pytest.mark.parametrize(("at_the_tie", "expected"), [("0", "proved"), ("1/2", "refuted")])
def test_branches_that_agree_at_a_tie_need_no_case_for_it(at_the_tie, expected):
    result = sl.prove(f"(x^2 if x > 0 else {at_the_tie}) == x^2", for_payoffs="x")
    assert result.verdict == expected
    assert all(step.count == 1 for step in result.steps if expected == "proved")


def test_two_samples_are_proved_pair_by_pair():
    by_pairs = "min(c[i], c[j]) * max(y - x, 0) * (1 - z^3 / 10) / 2"
    rule = sl.ImitationRule(switch=f"max(y - x, 0) / 2 if k == i or k == j else {by_pairs}", samples=2, **WEIGHTS)
    improving = first_verdicts(rule)["improving"]
    assert improving.verdict == "proved"
    assert "ours.pair_rates" in [step.theorem for step in improving.steps]


@pytest.mark.parametrize("maps", [("exp({})", "log({})"), ("({})^2", "sqrt({})")])
@pytest.mark.parametrize("keys", [{}, {"actions": 2}, {"actions": 3}])
def test_a_score_and_its_inverse_cancel(maps, keys):
    assert letters(scoring(*maps, "(sqrt(2/3) * x / (1 + n))", **keys)) == "pppppp"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("sum(sigma[m] * (1 - exp(-sigma[m]^c[m])) for m in actions) * x", "p"),
        ("sum(sigma[m] * (2^c[m] - 1) for m in actions) * x", "p"),
        ("sum(sigma[m] * (2.01^c[m] - 1) for m in actions) * x", "r"),
        ("sum(x / (c[m] + 1/1000) / 1000 / n for m in actions)", "p"),
        ("sum(x / (c[m] + 1/1001) / 1000 / n for m in actions)", "r"),
    ],
)
def test_a_weighted_average_is_bounded_as_its_terms_are(step, expected):
    assert letters(stepping(step, **WEIGHTS), "valid") == expected


@pytest.mark.parametrize(("damping", "expected"), [("1/10", "pp"), ("9/10", "pr")])
def test_the_slope_of_an_exponential_is_bounded(damping, expected):
    rule = stepping(f"x * (1 - {damping} * tanh(x)) / 4", environments="sure")
    assert letters(rule, "monotone") == expected


def test_a_failure_in_a_far_corner_is_found_by_descent():
    rule = stepping("x / 3 - tanh(1 / t) * sigma[j]^(1 / (t + 1)) / 10^6", parameters="t", assume="t >= 1")
    assert letters(rule, "valid") == "r"


def test_a_failure_among_many_actions_is_found_at_the_first_n():
    explore = "x / (c[r] + 1/1000) / 1000 / (2 * n)"
    valid = first_verdicts(sl.ImitationRule(switch="0.501 * y", explore=explore, **WEIGHTS), "valid")["valid"]
    assert valid.counterexample.actions == 501


def settled(claim):
    """The first verdict on a claim about an action i and a parameter a."""
    found = settle(sl.LearningRule(B=0, parameters="a"), Claim(claim, "", "i", "", (), {}), 1, Detail.STEPS)
    return next(found).verdict


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("log(sqrt(sigma[i]))", "log(sigma[i]) / 2"),
        ("sqrt(sigma[i])^a", "sigma[i]^(a / 2)"),
        ("sum(sqrt(4 * sigma[k]) for k in actions)", "2 * sum(sqrt(sigma[k]) for k in actions)"),
        ("sum(sqrt(sqrt(sigma[k])) for k in actions)", "sum(sigma[k]^(1/4) for k in actions)"),
        ("sum(exp(log(sigma[k]) / 2)^2 for k in actions)", "1"),
    ],
)
def test_roots_are_brought_to_one_form(left, right):
    assert settled(f"{left} == {right}") == "proved"
    assert settled(f"{left} == {right} * 1.001") == "refuted"


def test_a_wrong_proposal_from_sympy_proves_nothing(monkeypatch):
    asked = []

    def drop_the_root(shape, variables):
        asked.append(shape)
        (first, _), *_ = variables
        return first

    monkeypatch.setattr(Sampler, "fails", lambda *arguments: False)
    monkeypatch.setattr(rewriting, "_proposal", drop_the_root)
    rule = sl.LearningRule(B=0)
    false = Claim("sum(sqrt(sigma[k]) for k in actions) == 1", "", "", "", (), {})
    obligation = read(rule, false, 1).obligation
    assert Prover(Subject((rule,)), 1 / 4).prove(obligation) is None
    assert asked


def test_a_glance_at_a_case_does_not_lead_to_glances_without_end():
    step = "(x / 2 + 1/1000 if any(sigma[m]^2 <= 1/3 for m in actions if m != j) else x / 2)"
    weighted = f"({step} * (1 + sum(sigma[m] * c[m] for m in actions)) / (n + 1))"
    assert letters(scoring("({})^2", "sqrt({})", weighted, **WEIGHTS), "valid") == "p"


@pytest.mark.parametrize("step", ["x / 8 + (1/10 if j > 19 else 0)", "0 if n >= 17 and c[j] > 1/2 else x"])
def test_points_are_tried_at_the_sizes_where_a_formula_turns(step):
    prover = Prover(Subject((stepping(step, **WEIGHTS),)), 1)
    assert prover.sample(own_draw.NO_DRIFT.obligation, size_count=2, tries=120).point.size >= 17


@pytest.mark.parametrize(("assume", "expected"), [("n >= 3", "pp"), ("n >= 2", "pr")])
def test_an_action_with_no_label_may_connect_those_that_have_one(assume, expected):
    weight = "(0 if {0} <= 2 and {1} <= 2 else 1/2)"
    own = f"sigma[i] + x * sum(sigma[k] * {weight.format('k', 'j')} for k in actions if k != j)"
    rule = sl.LearningRule(own=own, other=f"sigma[i] * (1 - x * {weight.format('i', 'j')})", assume=assume)
    assert letters(rule, "cross_negative") == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("log(1 + a * x)", "pp"),
        ("log(2) - log(2 - a * x)", "pr"),
        ("(1 + x)^a - 1", "pp"),
        ("x^(1 + a)", "pr"),
        ("1 - (1 + x)^(-a)", "pp"),
    ],
)
def test_logarithms_and_real_powers_lie_on_one_side_of_their_tangents(step, expected):
    assert letters(stepping(step, parameters="a", assume="0 < a <= 1"), "risk_averse") == expected


@pytest.mark.parametrize(("exponent", "expected"), [("a >= 1", "proved"), ("a >= 1/2", "refuted")])
def test_a_power_above_one_is_convex(exponent, expected):
    claim = "x^a + y^a >= 2 * ((x + y) / 2)^a"
    assert sl.prove(claim, parameters="a", given=f"x > 0 and y > 0 and {exponent}").verdict == expected


@pytest.mark.parametrize(("switch", "expected"), [("y^(1 + a)", "pp"), ("(1 - y)^(1 + a)", "pr")])
def test_real_powers_are_in_the_order_of_their_bases(switch, expected):
    rule = sl.ImitationRule(switch=switch, parameters="a", assume="0 < a <= 1")
    assert letters(rule, "valid", "first_order_monotone") == expected


@pytest.mark.parametrize(("switch", "expected"), [("(1 - (1/2)^y) / 2", "pp"), ("(1/2)^y", "pr")])
def test_exponents_that_are_multiples_are_related_even_among_many(switch, expected):
    assert letters(sl.ImitationRule(switch=switch), "risk_averse") == expected


@pytest.mark.parametrize(("factor", "expected"), [("1", "proved"), ("2", "refuted")])
def test_a_sum_is_bounded_by_an_entry_that_its_terms_read(factor, expected):
    claim = f"{factor} * sum(sigma[k] * min(sigma[k], sigma[j]) for k in actions if k != j) <= sigma[j]"
    assert sl.prove(claim).verdict == expected


def staircase(payoff, dip=None):
    """A rate that rises with the payoff in 20 steps, except that it falls back at the step `dip`."""
    return "".join(f"{1 if k == dip else k}/21 if {payoff} < {k}/20 else " for k in range(1, 20)) + "1"


@pytest.mark.parametrize(("dip", "expected"), [(None, "pp"), (13, "pr")])
def test_two_long_chains_of_conditions_are_compared(dip, expected):
    learner = stepping(f"({staircase('x', dip)})")
    imitator = sl.ImitationRule(switch=staircase("y", dip))
    for rule in (learner, imitator):
        assert letters(rule, "valid", "first_order_monotone") == expected
