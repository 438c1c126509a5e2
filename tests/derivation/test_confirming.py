"""Only a formula that the kernel has shown to equal its definition comes out of `confirming` and `shortening`."""

import pytest

import symlearn as sl
from symlearn.derivation import closed_forms, definition_forms
from symlearn.derivation.by_syntax import is_proved_by_syntax
from symlearn.derivation.confirming import equality, first_confirmed, regrouped
from symlearn.derivation.cross_check import CrossCheck
from symlearn.derivation.definition_forms import definition_form
from symlearn.derivation.opaque_parts import opaque, without_marks
from symlearn.derivation.quantities import Quantity, motion_glossary
from symlearn.derivation.shortening import shortest_form
from symlearn.derivation.verbatim import verbatim
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Derivation

OFF_AT_ONE_PAYOFF = parse("E(1 if x == 0.31415 else 0, x=i)")  # no trial point notices


def prover_and_f(rule):
    return Prover(Subject((rule,)), patience=1), motion_glossary(rule).quantity("f(i)", "i")


def test_a_confirmed_form_is_in_the_ledger():
    prover, f = prover_and_f(sl.load("cross"))
    (step,) = prover.ledger.steps(equality(f, shortest_form(prover, f)))
    assert step.checked == "kernel"


def test_a_proposal_that_is_wrong_at_one_payoff_is_refused():
    prover, f = prover_and_f(sl.load("cross"))
    right = shortest_form(prover, f)
    assert first_confirmed(prover, f, [build.add(right, OFF_AT_ONE_PAYOFF), right]) == right


def test_a_formula_must_be_defined_wherever_the_definition_is():
    prover, _ = prover_and_f(sl.load("cross"))
    plain, gapped = parse("x"), parse("x * (x - 0.31415) / (x - 0.31415)")
    assert first_confirmed(prover, Quantity(gapped, payoffs="x"), [plain]) == plain
    assert first_confirmed(prover, Quantity(plain, payoffs="x"), [gapped]) is None


@pytest.mark.parametrize("name", ["cross", "erev-roth", "proportional"])
def test_a_first_line_that_is_tidied_wrongly_gives_way_to_the_verbatim_one(monkeypatch, name):
    prover, f = prover_and_f(sl.load(name))
    written_out, tidied = definition_forms.written_out, definition_forms.tidied

    def written_out_wrongly(*given):
        return build.add(written_out(*given), OFF_AT_ONE_PAYOFF)

    def tidied_wrongly(*given):
        return build.add(tidied(*given), opaque(OFF_AT_ONE_PAYOFF))

    monkeypatch.setattr(definition_forms, "written_out", written_out_wrongly)
    monkeypatch.setattr(definition_forms, "tidied", tidied_wrongly)
    assert definition_form(prover, f) == without_marks(verbatim(prover, f))


def test_a_wrong_regrouping_is_refused():
    prover, _ = prover_and_f(sl.load("cross"))
    part = opaque(parse("max(pi[1], pi[2])"))
    twice = Quantity(build.add(part, part))
    assert regrouped(prover, twice, build.mul(parse("3"), part)) == without_marks(twice.tree)


@pytest.mark.parametrize("name", ["epsilon-greedy", "exp3", "imitate-best-average", "bush-mosteller"])
def test_the_verbatim_formula_agrees_with_the_core(name):
    prover, f = prover_and_f(rule := sl.load(name))
    found = Derivation(rule, {"f": without_marks(verbatim(prover, f))}, valid="proved")
    assert CrossCheck(prover).checked(found) is found


@pytest.mark.parametrize("step", ["sqrt(x) / 2", "x^a", "min(x, a) * tanh(a)", "abs(x - a) / (1 + a)^-2 / 4"])
def test_the_kernel_reads_the_verbatim_formula_as_the_definition(stepping, step):
    prover, f = prover_and_f(stepping(step, parameters=["a"], assume=["0 < a < 1"]))
    assert is_proved_by_syntax(prover, equality(f, verbatim(prover, f)))


@pytest.mark.parametrize("word", ["L", "F", "lo", "f", "switch", "share", "u"])
def test_a_parameter_may_have_the_name_of_one_of_our_words(word):
    keys = {"parameters": [word], "assume": [f"0 < {word} < 1"]}
    for rule in (sl.LearningRule(B=word, **keys), sl.ImitationRule(switch=f"{word} * max(y - x, 0)", **keys)):
        *_, found = closed_forms.derivations(prover_and_f(rule)[0])
        assert str(found.forms["speed"]) == word


def test_a_rule_that_names_an_action_can_have_a_speed():
    assert str(sl.derive(sl.LearningRule(actions=2, B="sigma[1]^2")).forms["speed"]) == "sigma[1]^2"


def test_an_expectation_is_written_the_shorter_way_round():
    assert "E(x / (" in sl.derive("erev-roth").to_json()["f"]


def test_branches_with_one_value_are_one_formula():
    assert " if " not in sl.derive("adjusted", population=[1, 2, 2]).to_json()["population_eip"]


@pytest.mark.parametrize("name", ["pursuit", "epsilon-greedy"])
def test_no_form_asks_whether_an_action_is_itself(name):
    assert "i == i" not in str(definition_form(*prover_and_f(sl.load(name))))
