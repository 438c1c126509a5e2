"""Drops the cases that algebra has made for a root, or before a division by a sum. The caller must confirm the guess.

The number of best actions, Σₖ 1{πₖ = max π}, is never 0. With N for it,

    a if N ≠ 0 and c else b / N if N ≠ 0 and not c else 0       may be       a if c else b / N
"""

from collections.abc import Iterator

from symlearn.language import build
from symlearn.language.syntax import Node


def without_guards(form: Node) -> Iterator[Node]:
    """The choice as it would be if no sum that it tests were ever 0. There is no guess if it tests none."""
    guards = set(filter(_is_a_guard, form.walk()))
    if guards and form.op == "if":
        yield _given(form, guards)


def without_borders(form: Node) -> Node:
    """The form with no special case for a letter's being 0, where the search set a root apart: √x if x = 0 else 0."""
    if form.op == "root":
        return form
    if form.op == "if" and _is_a_border(form.args[0]):
        return without_borders(form.args[2])
    args = list(map(without_borders, form.args))
    return form if args == list(form.args) else build.arithmetic(form.op, args) or form.with_args(args)


def _is_a_border(test: Node) -> bool:
    return test.op == "compare" and test.value == "==" and test.args[0].op == "name" and test.args[1] == build.ZERO


def _is_a_guard(node: Node) -> bool:
    return node.op == "compare" and node.value == "!=" and node.args[0].op == "sum" and node.args[1] == build.ZERO


def _given(form: Node, known: set[Node]) -> Node:
    """A list of cases without the tests that are known to hold. In each case, the earlier tests have failed."""
    if form.op != "if":
        return form
    test, then, otherwise = form.args
    parts = test.args if test.op == "and" else [test]
    test = build.conjunction(*(part for part in parts if part not in known))
    return build.choice(test, then, _given(otherwise, known | {build.negation(test)}))
