"""Rules that see forgone payoffs, many samples or peers. Each has a near miss, which must not be proved."""

import pytest

import symlearn as sl
from symlearn.rules.reading import read_rule

AVERAGE = {"average": "sum(sigma[k] * u[k] for k in actions)"}
ALIKE = "all(played[t] == played[v] for t in samples for v in samples if t != s and v != s)"


def forgone(step, define=AVERAGE, **keys):
    return read_rule({"kind": "learning", "forgone": True, "own": step, "other": step, "define": define, **keys})


def imitator(samples, switch, **keys):
    return read_rule({"kind": "imitation", "samples": samples, "switch": switch, **keys})


def with_peers(samples, step):
    own, other = f"sigma[i] + (1 - sigma[i]) * ({step})", f"sigma[i] * (1 - ({step}))"
    return read_rule({"kind": "learning", "samples": samples, "own": own, "other": other})


@pytest.mark.parametrize(
    ("step", "expected"),
    [("u[i] - average", "PPPPPP"), ("average - u[i]", "PPRRRR"), ("2 * (u[i] - average)", "R-----")],
)
def test_a_step_of_the_replicator_dynamic(step, expected, verdicts):
    assert verdicts(forgone(f"sigma[i] * (1 + {step})")) == expected


@pytest.mark.parametrize(("power", "expected"), [(2, "PPPPPP"), (1, "PR--RR")])
def test_a_kinked_response_may_have_a_linear_motion(power, expected, verdicts):
    table = {
        "kind": "learning",
        "forgone": True,
        "own": "sigma[j] - sum(moved(k) for k in actions)",
        "other": "sigma[i] + moved(i)",
        "define": {"moved(to)": f"sigma[j] * sigma[to]^{power} * max(u[to] - x, 0)"},
    }
    assert verdicts(read_rule(table)) == expected


def test_a_bias_that_only_correlated_payoffs_show():
    twist = "sigma[1] * sigma[2] * (u[1] - u[2]) * (u[3] - u[4]) / 4"
    rule = forgone(f"sigma[i] * (1 + (u[i] - average) / 2) + ((i == 1) - (i == 2)) * {twist}", actions=4)
    case = sl.check(rule, "unbiased", advice=False)["unbiased"].counterexample.to_json()
    assert "bandit" not in case
    assert any(change.exact != "0" for change in sl.evaluate(rule, case).f)
    arms = [{} for _ in range(4)]
    for world in case.pop("worlds"):
        for arm, payoff in zip(arms, world["payoffs"], strict=True):
            arm[payoff] = f"{arm.get(payoff, 0)} + {world['probability']}"
    assert all(change.exact == "0" for change in sl.evaluate(rule, case | {"bandit": arms}).f)


@pytest.mark.parametrize("name", ["hedge", "multiplicative-weights"])
def test_weights_are_monotone_with_sure_payoffs(name, verdicts):
    assert verdicts(name, environments="sure") == "PP--PP"


def test_an_invalid_response_to_forgone_payoffs_shows_them():
    case = sl.check(forgone("sigma[i] + u[i] - average"), "valid", advice=False)["valid"].counterexample
    ((action, payoff),) = case.observation
    assert case.payoffs[action - 1] == payoff


@pytest.mark.parametrize("samples", [1, 2, 3, 5])
@pytest.mark.parametrize(("adopted", "expected"), [("y", "PPP"), ("y^2", "PPR")])
def test_sequential_observation(samples, adopted, expected, verdicts):
    assert verdicts(imitator(samples, f"{adopted} * prod(1 - paid[t] for t in samples if t > s)")) == expected


@pytest.mark.parametrize(("factor", "expected"), [("paid[t] - 1/2", "PPP"), ("paid[t] - 1/2 - (t == 1) / 10", "PPR")])
def test_a_rate_may_be_negative_at_some_payoffs_and_never_on_average(factor, expected, verdicts):
    rate = f"(prod({factor} for t in samples if t != s) if {ALIKE} else 0)"
    assert verdicts(imitator(3, f"max({rate} * (y - x), 0) / 3")) == expected


def test_a_rule_may_be_wrong_only_under_risk(verdicts):
    spread = f"(sum((paid[t] - paid[v])^2 for t in samples for v in samples if t != s and v != s) if {ALIKE} else 0)"
    rule = imitator(3, f"max(x - y, 0) * {spread} / 6")
    assert verdicts(rule) == "PPR"
    assert verdicts(rule, environments="sure") == "PPP"


def test_validity_is_of_the_mean_over_the_orders():
    first_only = imitator(3, "(2 if s == 1 else -1/2) / 3")
    assert sl.check(first_only, "valid", advice=False)["valid"].verdict == "proved"
    assert sl.check(imitator(3, "(2 if s == 1 else -3/2) / 3"), "valid", advice=False)["valid"].verdict == "refuted"


def test_two_samples_mean_the_same_in_either_notation():
    both = sl.compare(imitator(2, "y * (1 - z / 2)"), imitator(2, "y * prod(1 - paid[t] for t in samples if t > s)"))
    assert [result.verdict for result in both.values()] == ["proved", "proved"]


def test_a_further_sample_is_a_gain():
    three, two = (imitator(count, "y * prod(1 - paid[t] for t in samples if t > s)") for count in (3, 2))
    assert [result.verdict for result in sl.compare(three, two).values()] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("samples", "step", "expected"),
    [
        (1, "x * (1 + paid[1]^2) / 2", "PPPPPP"),
        (4, "x * (1 + max(paid[t] for t in samples)) / 2", "PPPPPP"),
        (1, "x * paid[1]", "PPRRRR"),
        (1, "x * (1 + (played[1] == j)) / 2", "PR--RR"),
        (1, "max(x - paid[1], 0)", "PR--RR"),
    ],
)
def test_a_learner_whose_step_reads_her_peers(samples, step, expected, verdicts):
    assert verdicts(with_peers(samples, step)) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (forgone("sigma[i] * (1 + u[i] - average)"), ["proved", "proved"]),
        (with_peers(1, "x * (1 + paid[1]) / 2"), ["refuted", "proved"]),
    ],
)
def test_a_learner_who_sees_more_is_compared_with_one_who_does_not(rule, expected):
    assert [result.verdict for result in sl.compare(rule, "cross").values()] == expected


def test_a_parameter_gives_way_to_a_letter_of_the_other_rule():
    slow = read_rule({"kind": "learning", "parameters": ["u"], "assume": ["0 < u < 1"], "B": "u"})
    comparison = sl.compare(forgone("sigma[i] * (1 + u[i] - average)"), slow)
    assert [result.verdict for result in comparison.values()] == ["proved", "refuted"]
    assert "u_" in comparison["second_dominates"].counterexample.parameters


@pytest.mark.parametrize("claim", ["monotone", "absolutely_expedient"])
def test_a_rule_may_fail_only_where_a_crowd_of_rare_actions_gains_weight(claim):
    result = sl.check("regret-matching", claim, environments="sure", advice=False, timeout=120)[claim]
    assert result.verdict == "refuted"
    assert result.counterexample.actions >= 5
