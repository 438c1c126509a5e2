"""What is exported, and what is said of the rest. None of this needs Lean."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

import symlearn as sl
from symlearn.cli.app import app
from symlearn.lean import Unexportable, document
from symlearn.lean.exporting import _refuse_unknown_source


def run(*words):
    return CliRunner().invoke(app, ["lean", *map(str, words)])


@pytest.mark.parametrize(
    "rule", ["peer-comparison", "gradient-ascent", "regret-matching", "bnn", "proportional-of-two"]
)
def test_each_kind_of_rule_has_all_its_verdicts_exported(exported, rule):
    report = sl.check(rule, advice=False, timeout=120)
    names = {"proved": "{}", "refuted": "not_{}"}
    expected = {
        claim: names[each.verdict].format(claim) for claim, each in report.claims.items() if each.verdict in names
    }
    assert exported(rule).theorems == expected
    assert all(f"\ntheorem {name} " in exported(rule).text for name in expected.values())


@pytest.mark.parametrize(("rule", "claim"), [("cross", "monotone"), ("proportional", "improving")])
def test_a_property_is_exported_though_its_proof_needs_one_that_was_not_asked_for(exported, rule, claim):
    assert exported(rule, claim).exported == ["valid", claim]


def test_a_verdict_that_is_left_out_has_its_reason_in_the_file(exported):
    file = exported("similar", "absolutely_expedient")
    assert file.exported == ["valid"]
    assert "only from cross-negativity" in file.not_exported["absolutely_expedient"]
    assert f"- absolutely_expedient: {file.not_exported['absolutely_expedient']}" in file.text


@pytest.mark.parametrize(
    ("rule", "options", "why"),
    [("majority", {}, "one sample or two"), ("cross", {"environments": "binary"}, "binary payoffs")],
)
def test_a_rule_that_the_library_lacks_has_no_theorem(rule, options, why):
    file = sl.export_lean(rule, **options)
    assert not file.exported and "\ntheorem" not in file.text
    assert all(why in reason for reason in file.not_exported.values()) and "valid" in file.not_exported


def test_flows_that_depend_on_a_peers_payoff_are_not_refuted_at_the_ends_of_the_range():
    """This rule's flows are positive where the peer is paid 0 or 1, so the library's definition holds of it."""
    rule = sl.LearningRule(
        samples=1,
        actions=3,
        own="sigma[i] + (1 - sigma[i]) * w",
        other="sigma[i] - sigma[i] * w",
        define={"w": "1/2 + x * (1/10000 - paid[1] * (1 - paid[1]))"},
    )
    assert sl.check(rule, "cross_negative", advice=False).claims["cross_negative"].verdict == "refuted"
    assert "affine in each payoff" in sl.export_lean(rule, "cross_negative").not_exported["cross_negative"]


@pytest.mark.parametrize(("most", "least_root", "is_tied"), [("1/9", "1/3", True), ("1", "1", False)])
def test_a_setting_that_intervals_cannot_confirm_is_left_out_with_a_remark(most, least_root, is_tied):
    rule = sl.ProtocolRule(rate="a", parameters=["a"], assume=[f"a <= {most}", f"sqrt(a) >= {least_root}"])
    text = sl.export_lean(rule, "valid").text
    assert ("- assumptions_can_hold: its point meets an assumption by an exact tie" in text) == is_tied
    assert ("theorem assumptions_can_hold" in text) != is_tied


def test_options_narrow_the_statement():
    text = sl.export_lean("reward-inaction", "valid", actions=3, set={"a": "1/2"}).text
    rule = text.partition("Part 2")[2].partition("Part 3")[0]
    assert "s.n = 3" in rule and "s.a" not in rule.replace("s.actions", "").replace("s.Assumptions", "")


def test_a_name_cannot_leave_its_comment():
    assert document.in_a_comment("a -/ b /- c\nd -/-/") == "a - / b / - c d - / - /"


def test_the_command_writes_a_file_and_lists_the_verdicts(tmp_path):
    done = run("smith", "-o", tmp_path / "Smith.lean", "--json")
    assert done.exit_code == 0
    assert json.loads(done.stdout) == {
        "exported": ["valid", "positive_correlation", "nash_stationary"],
        "not_exported": {},
    }
    assert (tmp_path / "Smith.lean").read_text("utf-8") == run("smith").stdout


def test_what_is_left_out_of_standard_output_is_told_apart():
    done = run("majority")
    assert done.stdout.startswith("/-! #") and "note: valid is not exported" in done.stderr


def test_a_file_of_another_format_is_refused(tmp_path):
    done = run("smith", "-o", tmp_path / "smith.toml")
    assert done.exit_code == 2 and not list(tmp_path.iterdir())


@pytest.mark.parametrize(("rule", "sees"), [("cross", "means"), ("proportional", "forgone"), ("smith", "forgone")])
def test_a_source_that_the_library_lacks_is_refused(rule, sees):
    model = sl.load(rule).model
    _refuse_unknown_source(model)
    with pytest.raises(Unexportable, match="observes"):
        _refuse_unknown_source(replace(model, observes=replace(model.observes, **{sees: True})))
