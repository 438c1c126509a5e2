"""A wrong form, planted where the algebra would have put a right one, is never shown."""

from dataclasses import replace

import pytest

import symlearn as sl
from symlearn.derivation import closed_forms, motion_forms
from symlearn.derivation.cross_check import CrossCheck
from symlearn.derivation.small_steps import first_order
from symlearn.derivation.small_steps.expansion import Expansion
from symlearn.derivation.trial_points import TrialPoints
from symlearn.errors import InternalError
from symlearn.language import build
from symlearn.language.parser import parse
from symlearn.language.syntax import Node
from symlearn.prover.strategy import Prover
from symlearn.prover.subject import Subject
from symlearn.records.derivations import Line


def prover_of(name):
    return Prover(Subject((sl.load(name),)), patience=2)


def spoilt(form):
    """Its last entry is off by very little."""
    return build.add(form, parse("1e-12")) if isinstance(form, Node) else (*form[:-1], spoilt(form[-1]))


@pytest.mark.parametrize("name", sl.catalogue())
def test_every_rule_of_the_catalogue_is_tried_at_the_same_points_each_time(name):
    first, second = ([play.point for play in TrialPoints(prover_of(name)).plays()] for _ in range(2))
    assert first == second
    assert len(first) >= 2


@pytest.mark.parametrize(
    ("name", "population", "keys"),
    [
        ("cross", (), "f g speed A B game"),
        ("similar", (), "f g A B game"),
        ("exp3", (), "f g game"),
        ("proportional", (1, 2, 2), "f eip speed switching rate population_eip game"),
        ("adjusted", (1, 2, 3), "f eip speed switching rate population_eip game"),
    ],
)
def test_a_wrong_form_under_any_key_is_caught(name, population, keys):
    right, check = sl.derive(name, population=population, game=True), CrossCheck(prover_of(name))
    assert set(right.forms) == set(keys.split())
    assert check.checked(right) is right
    for key, form in right.forms.items():
        with pytest.raises(InternalError, match="disagrees with the definition"):
            check.checked(replace(right, forms={key: spoilt(form)}))


@pytest.mark.parametrize("name", ["cross", "similar", "proportional"])
def test_a_wrong_line_of_the_steps_is_caught(name):
    right, check = sl.derive(name), CrossCheck(prover_of(name))
    assert right.steps
    for label, (first, *rest) in right.steps.items():
        with pytest.raises(InternalError):
            check.checked(replace(right, steps={label: (Line(spoilt(first.formula), first.why), *rest)}))


def test_the_first_answer_is_checked_too(monkeypatch):
    monkeypatch.setattr(motion_forms, "definition_form", lambda prover, quantity: parse("sigma[i] * pi[i]"))
    with pytest.raises(InternalError):
        next(closed_forms.derivations(prover_of("cross")))


def test_a_wrong_drift_is_caught(monkeypatch):
    monkeypatch.setattr(closed_forms, "shortest_form", lambda *arguments: parse("x / n"))
    with pytest.raises(InternalError, match="the drift"):
        closed_forms.drift(prover_of("reward-penalty"))


@pytest.mark.parametrize(("name", "small"), [("exp3", "gamma"), ("fermi", "beta"), ("reward-inaction", "a")])
def test_a_wrong_first_order_rule_is_caught(monkeypatch, name, small):
    line = Expansion.line
    monkeypatch.setattr(Expansion, "line", lambda self, constant, slope: line(self, constant, spoilt(slope)))
    with pytest.raises(InternalError, match="first-order rule disagrees"):
        first_order.first_order(sl.load(name), small, patience=2)
