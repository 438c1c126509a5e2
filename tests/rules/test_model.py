"""Every rule is lowered to one model, and few files know more than that."""

import ast
from dataclasses import fields
from pathlib import Path

import pytest

import symlearn as sl
from symlearn.checks.properties import PROPERTIES
from symlearn.core.properties import ABOUT_A_BANDIT, ABOUT_ONE_STEP
from symlearn.language.syntax import free_names
from symlearn.rules.environments import ENVIRONMENTS
from symlearn.rules.model import Holding
from symlearn.rules.schema import KINDS, RISK_PROPERTIES

PACKAGE = Path(sl.__file__).parent
SOURCES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}
FORM_KEYS = {"own", "other", "choose", "switch", "explore"}  # `rate` and `samples` are words of the formulas too
BY_NAME = {"LEARNING", "IMITATION", "PROTOCOL"}
AS_WRITTEN = {"formulas", "matrices"}  # the attributes of a rule that show its form


def files_with(is_found):
    return {name for name, tree in SOURCES.items() if any(map(is_found, ast.walk(tree)))}


def is_text(node, words):
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in words


def is_attribute(node, names):
    return isinstance(node, ast.Attribute) and node.attr in names


def compared(node):
    return [node.left, *node.comparators] if isinstance(node, ast.Compare) else []


def knows_kind_or_form(node):
    """It spells out a kind or a key, reads the rule as written, or tells the kinds apart by one of their names."""
    if is_attribute(node, {"samples"}) and ast.unparse(node.value).endswith("rule"):
        return True
    if is_text(node, {*KINDS, *FORM_KEYS}) or is_attribute(node, AS_WRITTEN):
        return True
    sides = [key for key in node.keys if key] if isinstance(node, ast.Dict) else compared(node)
    if any(is_attribute(side, {"shares", "response", "gain", "gain_name", "given_by"}) for side in sides):
        return any(is_text(side, {"sigma", "p", "L", "F", "g", "EIP"}) for side in sides)
    return any(isinstance(part, ast.Name) and part.id in BY_NAME for s in sides for part in ast.walk(s))


def test_at_most_six_files_know_a_rules_kind_or_form():
    assert files_with(knows_kind_or_form) == {
        "rules/schema.py",
        "rules/lowering.py",
        "rules/responses.py",
        "render/latex/rules.py",  # shows the rule as its author wrote it
        "sympy_bridge/constructors.py",  # takes the keys of a rule file as arguments
        "derivation/small_steps/rule_file.py",  # writes a rule file in the form of the given one
    }


def test_few_files_ask_what_an_agent_holds():
    """A flag on the model must not become the kind under another name, so each use of the only one is listed."""
    assert [field.name for field in fields(Holding) if field.type == "bool"] == ["mixes"]
    assert files_with(lambda node: is_attribute(node, {"mixes"})) == {
        "rules/behaviour.py",
        "core/definitions.py",
        "core/coverage.py",
        "kernel/rules.py",
        "rules/rule.py",
        "core/net_points.py",
        "core/replay.py",
        "prover/steps.py",
        "checks/counterexamples.py",
        "checks/regions/widening.py",
        "derivation/means_only.py",
        "checks/properties.py",
        "lean/exporting.py",
        "derivation/coefficients.py",
        "derivation/reasons.py",
        "dynamics/agents.py",
        "rest_points/mean_dynamic.py",
        "render/terminal_cases.py",
    }


def test_no_file_tells_environments_apart_by_name():
    assert not files_with(lambda node: any(is_text(side, ENVIRONMENTS) for side in compared(node)))


@pytest.mark.parametrize("name", sl.catalogue())
def test_a_response_reads_only_what_is_observed_and_its_own_parts(name):
    model = sl.load(name).model
    response, source = model.response, model.observes
    allowed = {*source.letters, source.target, "today", *response.parts}
    assert free_names(response.formula, response.definitions) <= allowed


def test_the_authors_names_do_not_clash_with_the_responses():
    rule = sl.loads('kind = "learning"\nparameters = ["today", "step", "old"]\nB = "today * step * old"')
    case = {"actions": 2, "state": {"sigma": ["1/2", "1/2"]}, "observation": [[1, "1"]]}
    found = sl.evaluate(rule, case | {"parameters": {"today": "1/2", "step": "1/3", "old": "1/5"}})
    assert [figure.exact for figure in found.response] == ["31/60", "29/60"]


def test_every_property_has_one_definition_and_one_record_of_its_reductions():
    named = {name for holding in KINDS.values() for name in holding.properties} | {*RISK_PROPERTIES, "assumptions_last"}
    assert PROPERTIES.keys() == named
    assert sorted([*ABOUT_ONE_STEP, *ABOUT_A_BANDIT]) == sorted({*named, "dominates"})
