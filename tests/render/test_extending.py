"""A new property is shown in general words. It is never misstated."""

from dataclasses import replace

import symlearn as sl
from symlearn.checks.properties import PROPERTIES
from symlearn.render import terminal
from symlearn.render.latex.statements import WORDINGS


def test_the_wording_of_every_property_has_been_considered():
    assert PROPERTIES.keys() <= WORDINGS.keys(), "list it in WORDINGS of render/latex/statements.py"


def test_a_property_with_no_wording_is_stated_in_general_words():
    report = sl.check("imitate-if-better")
    text = sl.latex(replace(report, results={"quite_new": report["valid"], "newer": report["improving"]}))
    assert "the rule is quite new: " in text
    assert "the rule is not newer." in text and "Counterexample 1." in text


def test_a_long_name_of_a_property_stays_apart_from_its_coloured_verdict():
    report = sl.Report({"a_property_with_a_very_long_name": sl.Result(sl.Verdict.PROVED, "so")}, sl.load("cross"), "")
    assert "a property with a very long name \x1b[32mproved\x1b[0m " in terminal.text(report, colour=True)
