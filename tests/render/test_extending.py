"""A new property or number of samples is shown in general words, or is refused. It is never misstated."""

from dataclasses import replace

import pytest

import symlearn as sl
from symlearn.checks.properties import PROPERTIES
from symlearn.language.parser import parse
from symlearn.records.steps import Method, Step
from symlearn.render import terminal
from symlearn.render.latex.samples import with_fewer_samples
from symlearn.render.latex.statements import WORDINGS
from symlearn.rules.model import Source


def test_the_wording_of_every_property_has_been_considered():
    assert PROPERTIES.keys() <= WORDINGS.keys(), "list it in WORDINGS of render/latex/statements.py"


def test_a_property_with_no_wording_is_stated_in_general_words():
    report = sl.check("imitate-if-better")
    text = sl.latex(replace(report, results={"quite_new": report["valid"], "newer": report["improving"]}))
    assert "The rule is quite new: " in text
    assert "the rule is not newer." in text and "Counterexample 1." in text


def test_a_long_name_of_a_property_stays_apart_from_its_coloured_verdict():
    report = sl.Report({"a_property_with_a_very_long_name": sl.Result(sl.Verdict.PROVED, "so")}, sl.load("cross"), "")
    assert "a property with a very long name \x1b[32mproved\x1b[0m " in terminal.text(report, colour=True)


def test_a_number_of_samples_with_no_wording_is_refused(monkeypatch):
    report, derivation = sl.Report({}, sl.load("proportional"), ""), sl.derive("proportional")
    monkeypatch.setattr(Source, "peers", property(lambda source: 3, lambda source, value: None), raising=False)
    with pytest.raises(sl.InternalError, match="3 samples"):
        sl.latex(report)
    with pytest.raises(sl.InternalError, match="3 samples"):
        derivation._repr_markdown_()  # it has the switching rate, but not the statement of the rule
    with pytest.raises(sl.InternalError, match="2 samples with 3"):
        with_fewer_samples(2, 3)


def test_the_response_is_explained_for_as_many_samples_as_the_model_has_letters(monkeypatch):
    step = Step("it holds", Method.ALGEBRA, parse("F(i, x, j, y, k, z, m, w, r) >= 0"))
    result = sl.Result(sl.Verdict.PROVED, "it holds", steps=(step,))
    assert "saw" not in sl.latex(result)  # so far it can only be a function of the user's
    monkeypatch.setattr(Source, "actions", property(lambda source: "ijkm"[: source.size]))
    monkeypatch.setattr(Source, "payoffs", property(lambda source: "xyzw"[: source.size]))
    text = sl.latex(result)
    assert "saw $j$ earn $y$, $k$ earn $z$ and $m$ earn $w$" in text
    assert r"F(i, x, j, y, k, z, m, w)_{r} \ge 0" in text
