"""Where a rule is rewritten or set beside another, each name must keep its meaning, and no point may be lost."""

import pytest
import sympy as sp

import symlearn as sl
from symlearn.errors import InputError
from symlearn.language.syntax import BINDERS, free_names
from symlearn.rules.reading import read_rule
from symlearn.symbols import n, paid, s, sigma

LEARNING, IMITATION, PROTOCOL = ({"kind": kind} for kind in ("learning", "imitation", "protocol"))
a, b = sp.symbols("a b")


def compared(first, second):
    return [result.verdict for result in sl.compare(read_rule(first), read_rule(second)).values()]


def test_a_renamed_parameter_does_not_capture_what_the_samples_were_paid():
    idle = {"parameters": ["paid[i]"], "assume": ["all(paid[k] == 0 for k in actions)"], "switch": "paid[j]"}
    assert compared(IMITATION | idle, IMITATION | {"switch": "paid[1]"}) == ["refuted", "proved"]


@pytest.mark.parametrize("words", [("r", "r_"), ("r_", "r")])
def test_an_underscore_makes_another_parameter(words):
    rules = [LEARNING | {"parameters": [word], "assume": [f"0 < {word} < 1"], "B": word} for word in words]
    assert compared(*rules) == ["refuted", "refuted"]


@pytest.mark.parametrize(
    ("condition", "claim"),
    [(sp.Or(2 * a + 1 <= 0, sp.sqrt(a) < 1), "valid"), (sp.Or(sp.Eq(a * (a - 1), 0), 1 / a > 2), "monotone")],
)
def test_an_or_covers_the_points_where_another_part_is_undefined(condition, claim):
    assert sl.check(sl.LearningRule(B=a, assume=condition), claim, advice=False)[claim].verdict == "refuted"


def test_a_premise_that_has_no_safe_order_is_refused():
    either = sp.Or(1 / a > 2, 1 / b > 2)
    for call in (
        lambda: sl.LearningRule(B=a * b, assume=either),
        lambda: sl.check(sl.LearningRule(B=a * b), assume=either),
        lambda: sl.prove(sp.Ne(a * b, 0), given=either),
    ):
        with pytest.raises(InputError, match="no order"):
            call()
    sl.LearningRule(B=a * b, assume=[sp.And(1 / a > 2, 1 / b > 2), sp.Or(1 / a > 3, 2 / a < 5)])


def test_a_pole_that_a_definition_hides_drops_no_point():
    define, either = {"rate": "1 / a"}, sp.Or(sp.Symbol("rate") > 2, sp.Eq(a * (a - 1), 0), evaluate=False)
    rule = sl.LearningRule(B=a, define=define)
    for call in (
        lambda: sl.LearningRule(B=a, define=define, assume=either),
        lambda: sl.check(rule, assume=either),
        lambda: sl.prove(sp.Ne(a, 0), rule, given=either),
        lambda: sl.prove(sp.Ne(a, 0), define=define, given=either),
    ):
        with pytest.raises(InputError, match="no order"):
            call()


@pytest.mark.parametrize(("free", "bound", "declared"), [("l", "ℓ", "l"), ("α", "alpha", "alpha"), ("_t", "_t", "_t")])
def test_a_loop_captures_no_symbol_that_is_spelt_like_its_variable(free, bound, declared):
    variable = sp.Symbol(bound, integer=True)
    rule = sl.LearningRule(B=sp.Sum(sp.Symbol(free) * sigma[variable], (variable, 1, n)), parameters=[declared])
    assert declared in free_names(rule.formulas["B"])


def test_an_argument_or_a_place_is_not_merged_with_a_parameter():
    g = sp.Function("g")
    with pytest.raises(InputError, match="two different symbols"):
        sl.LearningRule(B=g(1), define={g(a): a * sp.Symbol("a", positive=True)})
    with pytest.raises(InputError, match="two different symbols"):
        sl.ImitationRule(samples=2, switch=sp.Symbol("s") * paid[s] / 4)


@pytest.mark.parametrize("condition", ["p[1] > 1/2", "7 * p[1]^2 == 3", "7 * pi[1]^2 == 3"])
def test_in_a_game_each_population_picks_an_action_by_its_own_state(condition):
    rule = read_rule(PROTOCOL | {"actions": 2, "rate": f"max(pi[j] - pi[1 if {condition} else 2], 0)"})
    second = str(sl.derive(rule, game=True).forms["game"][1])
    assert "p[1]" not in second
    assert "pi[" not in second


def test_the_opponents_shares_are_not_named_like_a_loop_variable():
    keys = {"parameters": ["k", "l", "m"], "samples": 3, "switch": "max(paid[1] - paid[2], 0) / 3"}
    found = sl.derive(read_rule(IMITATION | keys), game=True)
    assert {node.value for node in found.forms["game"][0].walk() if node.op in BINDERS}.isdisjoint(found.game_names)


def test_advice_can_bound_a_variable_called_k():
    rule = read_rule(LEARNING | {"B": "k[j]", "update": {"k[i]": "k[i]"}})
    assert sl.check(rule, "valid")["valid"].verdict == "refuted"


def test_a_limit_keeps_the_definitions_that_a_pinned_sigma_reads():
    keys = {"parameters": ["a"], "assume": ["0 < a < 1"], "sigma": ["h", "1 - h"], "define": {"h": "1/3"}}
    assert sl.limit(read_rule(LEARNING | keys | {"B": "a / (1 + a)"}), "a").report["valid"].verdict == "proved"


def test_a_set_parameter_may_rule_out_small_numbers_of_actions():
    def checked(assumption):
        return sl.check(sl.LearningRule(B="1/2", parameters="a", assume=assumption), "monotone", set={"a": 2})

    assert checked("a * n > 20")["monotone"].verdict == "proved"
    with pytest.raises(InputError, match="contradict"):
        checked("a * n <= 1")
