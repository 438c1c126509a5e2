"""Puts back a max or a min of the author's, which algebra has split into cases. The caller must confirm each guess.

With max(m, exp(−d t)) in the rule,

    2 m if m exp(d t) ≥ 1 else 2 / exp(d t)       may be       2 max(m, exp(−d t))
"""

from collections.abc import Iterator

from symlearn.derivation.polish.letters import renamed
from symlearn.derivation.polish.typed import constants_of, typed_parts
from symlearn.language import build
from symlearn.language.syntax import BINDERS, Node, free_names
from symlearn.rules.rule import Rule


def with_an_extreme(rule: Rule, form: Node) -> Iterator[Node]:
    """Guesses for a choice: one of its branches, with an extreme in the place of one of that extreme's arguments."""
    if form.op != "if":
        return
    for extreme in _constant_extremes(rule):
        for branch in form.args[1:]:
            for argument in extreme.args:
                if argument in branch.walk():
                    yield build.substitute(branch, {argument: extreme})


def _constant_extremes(rule: Rule) -> list[Node]:
    """Those in the rule's formulas that read only parameters and the state, and so mean the same in any form."""
    found = []
    for node in typed_parts(rule):
        if node.op == "call" and node.value in ("max", "min"):
            is_plain = not any(part.op in BINDERS or part.value in rule.definitions for part in node.walk())
            if is_plain and free_names(node) <= constants_of(rule):
                found.append(renamed(node, rule.values))
    return list(dict.fromkeys(found))
