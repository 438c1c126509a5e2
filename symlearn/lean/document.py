"""Puts the file together. What a reader must trust comes first and last; Lean checks all that lies between."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from symlearn.lean import modules
from symlearn.lean.rule_text import RuleText
from symlearn.rules.rule import Rule

OPTIONS = """\
set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option linter.unusedSectionVars false
set_option linter.unusedSimpArgs false"""
LIMITS = """\
set_option maxRecDepth 100000
set_option maxHeartbeats 4000000
set_option synthInstance.maxSize 100000
set_option synthInstance.maxHeartbeats 4000000"""
GUIDE = """\
To check this file, run `lean` on it. It needs core Lean 4.33, and nothing else.

Parts 1 and 2 define the properties and the rule, and part 5 states the verdicts. They are all that you need to read.
Lean accepts the file if it reports no error. It then lists the axioms of each theorem, which are at most its own three:
propext, Classical.choice and Quot.sound."""
DEFINITION = re.compile(r"^(?:noncomputable )?def (\w+)|^namespace (\S+)|^end (\S+)", re.MULTILINE)
# `library/Computing.lean` has a method for each of these, so `compute` must not unfold them.
COMPUTED_WHOLE = {"actions", "larger", "largest", "maxOver", "nth", "entry", "Whole"}


class Frame(NamedTuple):
    """What a kind of rule needs around its own text."""

    definitions: str  # a module of the library
    lemmas: str  # likewise
    declarations: Sequence[str] = ()  # that the statements need, beside the rule's own


def in_a_comment(text: str) -> str:
    """A user's text on one line, with nothing that could open or close a comment."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return re.sub(r"(?<=/)(?=-)|(?<=-)(?=/)", " ", printable)


def _defined_in(source: str) -> list[str]:
    names, spaces = [], list[str]()
    for name, opened, closed in DEFINITION.findall(source):
        if opened:
            spaces.append(opened)
        elif closed:
            spaces.pop()
        elif name not in COMPUTED_WHOLE:
            names.append(".".join([*spaces, name]).removeprefix("Symlearn."))
    return names


def _computing(rule: RuleText, frame: Frame, definitions: list[str]) -> str:
    """The tactic that unfolds the definitions of parts 1 and 2, and hands what is left to `library/Computing.lean`."""
    ours = [name for module in definitions for name in _defined_in(modules.text(module))]
    declared = (re.match(r"def (\S+)", text) for text in (*rule.declarations(), *frame.declarations))
    unfolded = ", ".join([*ours, *(found[1] for found in declared if found)])
    tactic = f"(try simp +zetaDelta only [↓if_eq_choice, {unfolded}]) <;> exact computed (by decide +kernel)"
    return f'/-- Works out a statement about one point. -/\nmacro "compute" : tactic => `(tactic| {tactic})'


def _section(field: str, declarations: Sequence[str], separator: str = "\n\n") -> str:
    opening = f"namespace Symlearn\nnoncomputable section\nopen scoped Classical\nvariable {{K : Type}} [{field} K]"
    return "\n\n".join([opening, separator.join(declarations), "end\nend Symlearn"])


def empty(rule: Rule, why: str) -> str:
    return f"/-! # {in_a_comment(rule.name)}\n\nThis file has no theorem: {in_a_comment(why)}. -/\n"


def written(
    rule: RuleText, frame: Frame, proofs: Sequence[str], theorems: Mapping[str, str], left_out: Mapping[str, str]
) -> str:
    """`theorems` has the declaration of each by its name, and `left_out` the reason for each verdict that has none."""
    field = "Reals" if rule.has_irrationals else "OrderedField"
    definitions = modules.with_imports([frame.definitions, "Bandits"])
    tools = ["Identities", "Spelling", "Irrationals" if rule.has_irrationals else "Computing", frame.lemmas]
    lemmas = [module for module in modules.with_imports(tools) if module not in definitions]
    opening = [f"# {in_a_comment(rule.rule.name)}", GUIDE]
    if left_out:
        opening.append(
            "\n- ".join(["Not in this file:", *(in_a_comment(": ".join(item)) for item in left_out.items())])
        )
    parts = [
        "/-! " + "\n\n".join(opening) + " -/",
        OPTIONS,
        "/-! # Part 1. Definitions -/",
        *map(modules.text, definitions),
        "/-! # Part 2. The rule -/",
        _section(field, [rule.setting(), *rule.declarations(), *frame.declarations]),
        "/-! # Part 3. Lemmas -/",
        *map(modules.text, lemmas),
        "/-! # Part 4. The proofs, translated from symlearn's kernel -/",
        LIMITS,
        f"namespace Symlearn\n{_computing(rule, frame, definitions)}\nend Symlearn",
        _section(field, proofs, "\n"),
        "/-! # Part 5. The verdicts -/",
        _section(field, list(theorems.values())),
        "\n".join(f"#print axioms Symlearn.{name}" for name in theorems),
    ]
    return "\n\n".join(parts) + "\n"
