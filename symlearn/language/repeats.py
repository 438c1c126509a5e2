"""Joins the branches of a choice that have one value, and the factors of a product that are equal."""

import itertools
from collections import Counter

from symlearn.language import build
from symlearn.language.syntax import Node, number


def joined(node: Node) -> Node:
    """The formula with p p as p², and with its choices joined as below. No value changes.

    v if a else v if b else w        v if a or b else w
    v if a else w if b else v        w if not a and b else v
    (v if b else w) if a else w      v if a and b else w
    (w if b else v) if a else w      v if a and not b else w
    1{a = b} + 1{a > b}              1{a ≥ b}
    """
    if node.op == "root":
        return node
    node = node.with_args(map(joined, node.args))
    if node.op == "mul" and len(counts := Counter(node.args)) < len(node.args):
        return build.mul(*(build.power(factor, number(count)) for factor, count in counts.items()))
    if node.op == "add":
        return _with_a_tie_joined(node)
    if node.op != "if":
        return node
    a, first, second = node.args
    if first.op == second.op and first.op in ("add", "mul") and Counter(first.args) == Counter(second.args):
        return first
    if second.op == "if":
        b, then, otherwise = second.args
        if then == first:
            return joined(build.choice(build.disjunction(a, b), first, otherwise))
        if otherwise == first:
            return build.choice(build.conjunction(_denial(a), b), then, first)
    if first.op == "if":
        b, then, otherwise = first.args
        if otherwise == second:
            return build.choice(build.conjunction(a, b), then, second)
        if then == second:
            return build.choice(build.conjunction(a, _denial(b)), otherwise, second)
    return build.choice(a, first, second)


def _with_a_tie_joined(total: Node) -> Node:
    choices = [term for term in total.args if term.op == "if" and term.args[2] == build.ZERO]
    for tie, strict in itertools.permutations(choices, 2):
        (equal, value, _), (unequal, same, _) = tie.args, strict.args
        if equal.value == "==" and unequal.value in ("<", ">") and {*equal.args} == {*unequal.args} and value == same:
            terms, weak = list(total.args), build.compare(f"{unequal.value}=", *unequal.args)
            terms[terms.index(strict)] = build.choice(weak, value, build.ZERO)
            terms.remove(tie)
            return build.add(*terms)
    return total


def _denial(condition: Node) -> Node:
    """The negation, taken inside each `and` and `or`."""
    if condition.op in ("and", "or"):
        return (build.disjunction if condition.op == "and" else build.conjunction)(*map(_denial, condition.args))
    return build.negation(condition)
