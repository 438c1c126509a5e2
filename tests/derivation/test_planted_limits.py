"""Each mistake that has led to a wrong first-order rule is put back, and the comparison with the core must stop it."""

import pytest

from symlearn.derivation.small_steps import coordinates, first_order, series, todays_strategy
from symlearn.errors import InternalError
from symlearn.rules.reading import read_rule

IMITATION = {"kind": "imitation", "parameters": ["e"]}
WEIGHTS = {"kind": "learning", "actions": 2, "parameters": ["e"], "assume": ["all(v[k] > 0 for k in actions)"]}
TOTAL = "sum(v[k] for k in actions)"
LATE_COMPARISON = IMITATION | {"switch": "e * (y if e^3 * y > e^3 * x else 0)"}
LATE_SUM = IMITATION | {"switch": "e * (y if sum(e^3 * (y - x) for m in actions) > 0 else 0)"}
NEGATIVE_WEIGHTS = WEIGHTS | {
    "assume": ["all(v[k] < -1 for k in actions)"],
    "choose": f"v[i] / {TOTAL}",
    "update": {"v[i]": "v[i] + (e * x if i == j else 0)"},
}
POSITIVE_SCORES = WEIGHTS | {
    "choose": "exp(v[i]) / sum(exp(v[k]) for k in actions)",
    "update": {"v[i]": "v[i] + (e * x * (1 if v[i] > 0 else -1) / sigma[i] if i == j else 0)"},
}
EXPLORING = WEIGHTS | {
    "assume": ["0 < e < 1", *WEIGHTS["assume"]],
    "choose": f"(1 - e) * v[i] / {TOTAL} + e / n",
    "update": {"v[i]": f"(1 - x / 2) * v[i] + (x * {TOTAL} / 2 if i == j else 0)"},
}


def a_series_ends_where_it_is_cut_off(patch):
    patch.setattr(series, "degree_of", lambda value: 0)


def coordinates_cover_just_the_states_allowed(patch):
    patch.setattr(coordinates, "covers", lambda prover, found: True)


def choose_is_read_where_the_parameter_is_0(patch):
    for module in (first_order, todays_strategy):
        patch.setattr(module, "choice_reads", lambda rule, small: False)


@pytest.mark.parametrize(
    ("mistake", "table"),
    [
        pytest.param(a_series_ends_where_it_is_cut_off, LATE_COMPARISON, id="a comparison past the first terms"),
        pytest.param(a_series_ends_where_it_is_cut_off, LATE_SUM, id="a sum past the first terms"),
        pytest.param(coordinates_cover_just_the_states_allowed, NEGATIVE_WEIGHTS, id="negative weights"),
        pytest.param(coordinates_cover_just_the_states_allowed, POSITIVE_SCORES, id="assumptions on the weights"),
        pytest.param(choose_is_read_where_the_parameter_is_0, EXPLORING, id="a first-order term of choose"),
    ],
)
def test_a_mistake_in_the_expansion_is_stopped(monkeypatch, mistake, table):
    rule = read_rule(table)
    right, *_ = first_order.first_order(rule, "e", patience=2)
    mistake(monkeypatch)
    with pytest.MonkeyPatch.context() as trusting:
        trusting.setattr(first_order, "check_first_order", lambda *arguments: None)
        wrong, *_ = first_order.first_order(rule, "e", patience=2)
    assert wrong != right, "the mistake does not change the first-order rule"
    with pytest.raises(InternalError, match="the first-order rule"):
        first_order.first_order(rule, "e", patience=2)
