"""Puts back a condition as the author typed it, where algebra has cleared its fractions: 2 m < 1 becomes m < 1/2."""

from collections.abc import Iterable
from contextlib import suppress

from symlearn.derivation.polish.typed import typed_parts
from symlearn.language.syntax import Node, name
from symlearn.prover.reporting.explaining.algebra import Algebra
from symlearn.rules.rule import Rule
from symlearn.search.budget import Stuck


def with_typed_conditions(rule: Rule, form: Node) -> Node:
    typed = _comparisons_chosen_on(typed_parts(rule))
    found = _comparisons_chosen_on(form.walk())
    if typed and found:
        key = Algebra(set(), name("n")).key
        with suppress(Stuck):
            spellings = {key(test): test for test in typed}
            return _respelt(form, {test: spellings.get(key(test), test) for test in found})
    return form


def _comparisons_chosen_on(parts: Iterable[Node]) -> list[Node]:
    tests = (part.args[0] for part in parts if part.op == "if")
    return [part for test in tests for part in test.walk() if part.op == "compare" and part.value not in ("==", "!=")]


def _respelt(node: Node, spellings: dict[Node, Node]) -> Node:
    if node in spellings or node.op == "root":
        return spellings.get(node, node)
    return node.with_args(_respelt(arg, spellings) for arg in node.args)
