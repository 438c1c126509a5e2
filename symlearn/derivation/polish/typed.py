"""What the author typed, which a rewriting may put back."""

from collections.abc import Iterator

from symlearn.language.syntax import Node
from symlearn.rules.rule import Rule


def typed_parts(rule: Rule) -> Iterator[Node]:
    """Every part of the rule's formulas, and of its definitions."""
    for formula in rule.formulas_and_definitions():
        yield from formula.walk()


def constants_of(rule: Rule) -> set[str]:
    """The names that mean the same in the rule and in any form, whatever is observed."""
    return {*rule.parameters, *rule.state, "n"}
