"""Writes the declarations of a new rule file, from those of a rule that has been read."""

from symlearn.language.syntax import Node
from symlearn.rules.rule import Rule


def definitions_for(rule: Rule, formulas: list[Node]) -> dict[str, str]:
    """The part of a rule's [define] table that some formulas, its payoff range or its pinned sigma need."""
    needed: set[str] = set()
    stack = [*formulas, *rule.payoffs, *(rule.sigma or ())]
    while stack:
        called = {node.value for node in stack.pop().walk() if node.op == "call" and node.value in rule.definitions}
        stack += [rule.definitions[word].body for word in called - needed]
        needed |= called
    table = {}
    for word, definition in rule.definitions.items():
        if word in needed:
            key = f"{word}({', '.join(definition.arguments)})" if definition.arguments else word
            table[key] = str(definition.body)
    return table
