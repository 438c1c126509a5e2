"""The two properties of stochastic dominance stand apart in a report, and take little room unless they are named."""

import pytest

import symlearn as sl
from symlearn.render import terminal

HINT = "--property risk_averse shows the counterexample"


@pytest.fixture(scope="module")
def unasked():
    return sl.check("imitate-if-better", detail=sl.Detail.BRANCHES)


@pytest.mark.parametrize("name", ["erev-roth", "fermi", "imitate-if-better"])
def test_a_rule_that_fails_the_papers_tests_is_said_to_follow_dominance(name):
    report = sl.check(name, advice=False)
    for text in (str(report), report._repr_markdown_(), sl.latex(report)):
        assert "never moves away from an action whose payoffs first-order dominate" in " ".join(text.split())


@pytest.mark.parametrize("name", ["cross", "reward-penalty"])
def test_nothing_is_added_for_a_rule_that_passes_both_or_fails_both(name):
    assert "never moves away" not in str(sl.check(name, advice=False))


def test_a_counterexample_that_nobody_asked_for_is_only_pointed_to(unasked):
    main, block = str(unasked).split("Stochastic dominance:")
    assert "risk averse" not in main and HINT in block
    assert "Counterexample to improving" in block and "Counterexample to risk" not in block
    assert "Counterexample to risk" not in unasked._repr_markdown_()
    assert "For a counterexample, show report" in unasked._repr_markdown_()


def test_it_is_shown_if_named_or_with_the_steps(unasked):
    for text in (str(sl.check("imitate-if-better", "risk_averse")), terminal.text(unasked, steps=True)):
        assert "Counterexample to risk averse:" in text and HINT not in text


def test_a_counterexample_that_is_shown_anyway_names_both_properties(unasked):
    report = sl.Report({**unasked, "risk_averse": unasked["improving"]}, unasked.rule, unasked.scope)
    assert "Counterexample to improving, risk averse:" in str(report) and HINT not in str(report)


def test_the_appendix_gives_their_arithmetic_and_names_the_action_that_loses(unasked):
    block = " ".join(sl.latex(unasked).partition("{\\raggedright Stochastic")[2].split())
    loser = 1 if unasked["risk_averse"].evaluation.f[0].decimal < 0 else 2
    assert "The population is infinite." in block
    assert "Weighting the responses" in block and "change in payoff" not in block
    assert f"a mean-preserving spread of those of action {loser}, and yet $f({loser}) < 0$" in block


def test_a_batch_has_narrow_columns_that_do_not_count():
    text = str(sl.check_many(["proportional", "imitate-if-better"], advice=False))
    assert text.splitlines()[0].split()[-3:] == ["improving", "1st-order", "risk"]
    assert "they count in the totals only if --property names them" in text
