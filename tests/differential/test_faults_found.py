"""The smallest case of each kind of wrong answer or crash that has been found."""

from random import Random

import pytest

import symlearn as sl
from symlearn.rules.reading import read_rule
from tests.differential import oracle, trials

LEARNING, IMITATION = {"kind": "learning"}, {"kind": "imitation"}
WITH_C = IMITATION | {"parameters": ["c[i]"]}
ON_TRIPLES = "0 if k == i or k == j else max(x - y, 0) / 4 if i + j == 3 else 3 * max(y - x, 0) / 8"

REFUTED = {
    "binary payoffs have means between the ends": (
        "improving",
        IMITATION | {"samples": 2, "actions": 3, "environments": "binary", "switch": ON_TRIPLES},
    ),
    "a closed end stays closed where the other is infinite": (
        "absolutely_expedient",
        LEARNING
        | {"parameters": ["a", "b"], "assume": ["a > 0", "log(a) >= 0"]}
        | {"B": "(sigma[1] * log(a) + b^2) / (1 + sigma[1] * log(a) + b^2)"},
    ),
    "a large label exists": ("valid", IMITATION | {"switch": "2 if i == 9 else max(y - x, 0)"}),
    "the payoff range differs between branches": (
        "valid",
        LEARNING | {"parameters": ["a"], "payoffs": ["0", "1 if a > 0 else 2"], "B": "1"},
    ),
    "a parameter called sigma is no simplex": (
        "valid",
        IMITATION | {"parameters": ["sigma[i]"], "switch": "sigma[j] * max(y - x, 0)"},
    ),
}
INVALID = {
    "any reaches a pole before the action that decides it": WITH_C
    | {"switch": "y if any(k == i or 1 / (c[k] - c[i]) > 0 for k in actions) else 0"},
    "any stops before a pole in an assumption": WITH_C
    | {"assume": ["any(1 / c[k] > 0 for k in actions)"], "switch": "y * c[i] / c[i]"},
}
FALSE = {
    "a payoff called label is no whole number": "label == 0 or label > 2/3",
    "a pole inside a nested sum": "sum(sum(exp(1 / (k - m)) for m in actions if m != k) for k in actions) < 0",
    "a term with a pole where its condition fails": """
        sum((1 + c[k]) / c[k] for k in actions if c[k] != 0) == n + sum(1 / c[k] for k in actions if c[k] != 0)""",
    "part of a sum can exceed the whole": """
        sum(c[k] for k in actions if c[k] < 0) != -3 or sum(c[k] for k in actions) != -3""",
}


@pytest.mark.parametrize(("claim", "table"), REFUTED.values(), ids=REFUTED)
def test_a_rule_that_was_proved_is_refuted(claim, table):
    result = sl.check(read_rule(table), claim, advice=False)[claim]
    assert result.verdict == "refuted"
    assert oracle.replays(table, claim, result.counterexample)


@pytest.mark.parametrize("table", INVALID.values(), ids=INVALID)
def test_validity_is_not_proved_where_it_rests_on_the_order_of_a_loop(table):
    result = sl.check(read_rule(table), "valid", advice=False)["valid"]
    assert result.verdict != "proved"


@pytest.mark.parametrize("claim", FALSE.values(), ids=FALSE)
def test_a_false_claim_is_refuted(claim):
    assert sl.prove(claim, for_payoffs="label", parameters=["c[i]"]).verdict == "refuted"


def test_an_imitation_rate_may_be_called_sigma():
    table = IMITATION | {"parameters": ["sigma"], "assume": ["0 < sigma <= 1"], "switch": "sigma * max(y - x, 0)"}
    assert sl.check(read_rule(table))["improving"].verdict == "proved"


def test_the_last_share_stays_positive_where_the_range_branches():
    high = "(1 if a > 0 else 2)"
    table = LEARNING | {"actions": 3, "parameters": ["a"], "payoffs": ["0", high], "B": f"sigma[2] / {high}"}
    assert sl.check(read_rule(table), "valid")["valid"].verdict == "proved"


def test_a_definition_is_worked_out_afresh_on_each_branch_of_a_loop():
    claim, define = "sum(f(c[k]) for k in actions) == n * sum(c[k] for k in actions)", "sum(max(v, 0) for m in actions)"
    assert sl.prove(claim, parameters=["c[i]"], define={"f(v)": define}).verdict == "refuted"


def test_closed_forms_keep_every_branch_of_an_expectation():
    step = "x * max(x, sigma[j])"
    table = LEARNING | {"actions": 3, "payoffs": ["0", "1"]}
    table |= {"own": f"sigma[i] + (1 - sigma[i]) * {step}", "other": f"sigma[i] * (1 - {step})"}
    findings = trials.check_rule(table, Random(0), trials.FOLLOW_UPS)
    assert (findings.faults, findings.counts["derived"]) == ([], 1)


def test_closed_forms_hold_where_a_label_may_exceed_n():
    table = LEARNING | {
        "payoffs": ["0", "1"],
        "define": {"w(g, h)": "sigma[g] * sigma[h] if g == 3 or h == 3 else 1"},
        "own": "sigma[i] + x * sum(sigma[k] * w(k, j) for k in actions if k != j)",
        "other": "sigma[i] * (1 - x * w(i, j))",
    }
    findings = trials.check_rule(table, Random(0), trials.FOLLOW_UPS)
    assert (findings.faults, findings.counts["derived"]) == ([], 1)


CROSS = {"own": "sigma[i] + x * (1 - sigma[i])", "other": "sigma[i] * (1 - x)"}
NOT_VALID = {
    "a size at which an assumption is an exact tie": {"B": "3 / n", "assume": ["log(2 * n) >= 2 * log(2)"]},
    "a payoff range that counts the actions": CROSS | {"payoffs": ["0", "1 if sum(1 for k in actions) < 40 else 2"]},
}
NOT_TRUE = {
    "a response at a literal action": ("L(1, 0, 1) == L(2, 0, 2) or L(1, 0, 1) != 123/1000", {"actions": 2}),
    "a literal action passed through a definition": (
        "G(1) == G(2) or G(1) != 123/1000",
        {"actions": 2, "define": {"G(m)": "L(m, 0, m)"}},
    ),
    "parameters called lo and hi": (
        "x >= 5 or a != 123/1000",
        {"parameters": ["a", "lo", "hi"], "assume": ["lo >= 5", "hi >= 5"]}
        | {"for_payoffs": "x", "environments": "binary"},
    ),
    "a root at the action that a sum leaves out": (
        "all(T(k)^2 != 1234567^2 or T(k) != 1234567 for k in actions)",
        {
            "parameters": ["c[i]"],
            "assume": ["n >= 20"],
            "given": "all(all(k == m or (c[m] - c[k])^2 >= 1 for m in actions) for k in actions)",
            "define": {"T(k)": "sum(((c[m] - c[k])^2 - 1)^(3/2) for m in actions if m != k)"},
            "timeout": 3,
        },
    ),
}


@pytest.mark.parametrize("table", NOT_VALID.values(), ids=NOT_VALID)
def test_validity_is_not_proved_where_one_size_is_overlooked(table):
    result = sl.check(read_rule(LEARNING | table), "valid", advice=False)["valid"]
    assert result.verdict != "proved"


@pytest.mark.parametrize(("claim", "options"), NOT_TRUE.values(), ids=NOT_TRUE)
def test_a_false_claim_that_sampling_misses_is_not_proved(claim, options):
    result = sl.prove(claim, **options)
    assert result.verdict != "proved"


def test_a_response_may_name_only_actions_that_exist():
    assert sl.prove("L(2, 0, 1) == sigma[1]").verdict == "proved"
    with pytest.raises(sl.InputError, match="action 3"):
        sl.prove("L(3, 0, 3) <= 1", actions=2)


def test_an_update_may_name_only_actions_that_exist():
    choose = "(2 if q[i] == top else 1) / sum(2 if q[m] == top else 1 for m in actions)"
    table = LEARNING | {"define": {"top": "max(q[k] for k in actions)"}, "choose": choose}
    valid = sl.check(read_rule(table | {"update": {"q[i]": "q[i + 1] + x"}}), "valid")["valid"]
    assert valid.verdict == "refuted"
    assert "action 3" in valid.evaluation.fault
    with pytest.raises(sl.InputError, match="action 3"):
        sl.check(read_rule(table | {"update": {"q[i]": "q[3] + x"}}), "valid")


@pytest.mark.parametrize(
    "switch", ["e * (y if e^3 * y > e^3 * x else 0)", "e * (y if sum(e^3 * (y - x) for m in actions) > 0 else 0)"]
)
def test_a_limit_looks_past_the_first_terms_to_decide_a_comparison(switch):
    limit = sl.limit(read_rule(IMITATION | {"parameters": ["e"], "switch": switch}), "e")
    assert limit.report["improving"].verdict == "refuted"


def test_a_limit_does_not_take_negative_weights_for_positive_ones():
    table = LEARNING | {"actions": 2, "parameters": ["e"], "assume": ["all(v[k] < -1 for k in actions)"]}
    table |= {"choose": "v[i] / sum(v[k] for k in actions)", "update": {"v[i]": "v[i] + (e * x if i == j else 0)"}}
    assert sl.limit(read_rule(table), "e").report["absolutely_expedient"].verdict != "proved"


def test_a_limit_keeps_the_assumptions_on_the_weights():
    table = LEARNING | {"actions": 2, "parameters": ["e"], "assume": ["all(v[k] > 0 for k in actions)"]}
    table |= {"choose": "exp(v[i]) / sum(exp(v[k]) for k in actions)"}
    table |= {"update": {"v[i]": "v[i] + (e * x * (1 if v[i] > 0 else -1) / sigma[i] if i == j else 0)"}}
    assert sl.limit(read_rule(table), "e").report["unbiased"].verdict != "refuted"


def test_literal_actions_need_not_be_among_those_that_a_claim_names():
    rule, define = read_rule(WITH_C | {"switch": "c[i] * y"}), {"G(m, h)": "F(m, 0, h, 1, h)"}
    claim = "G(1, 2) == c[i] or G(1, 2) == c[j] or G(1, 2) != 123/1000"
    assert sl.prove(claim, rule, for_actions="i j", given="i != j", define=define).verdict != "proved"


def test_a_root_whose_argument_leads_back_to_it_is_worked_out():
    top = "(1 if alpha > 0 else 2)"
    table = IMITATION | {"samples": 2, "parameters": ["a", "b", "c[i]", "alpha"], "payoffs": ["0", top]}
    table |= {"assume": ["0 <= a <= 1", "b > 0 and b^2 <= 1/2", "all(0 < c[m] <= 1 for m in actions)"]}
    y, z = (f"(({payoff} - 0) / ({top} - 0))" for payoff in "yz")
    table |= {"define": {"rate(s)": "(2/3)"}, "switch": f"((rate({z}) * {y} / 2) * (1 - (1/1000) * {z})) / 2"}
    table |= {"explore": f"(({y})^(3/2) if r != 1 and c[1] > b else 0) / (2 * n)"}
    assert sl.check(read_rule(table), advice=False, timeout=120)["imitating"].verdict == "refuted"


def test_only_an_action_is_taken_out_of_a_loop():
    rate = "sum(1 for m in actions if (c[m] + (a if z != 2/3 else z)) / 2 >= (1 if a > z else 0)) / n"
    table = IMITATION | {"samples": 2, "parameters": ["a", "c[i]"]}
    table |= {"assume": ["0 < a <= 1", "all(0 < c[m] <= 1 for m in actions)"]}
    table |= {"switch": f"{rate} * max(y - x, 0) / 2 * (1 - z / 10^6)"}
    assert sl.derive(read_rule(table), timeout=120).valid == "proved"
