"""Marks on the parts of a formula that a search may leave whole, so that tidying around them is cheap to prove."""

from functools import partial

from symlearn.language import build
from symlearn.language.syntax import BINDERS, FALSE, TRUE, Node

NAMED = "our named"  # the kernel reads named(t) as t


def marked(node: Node) -> Node:
    return Node("call", (node,), NAMED)


def unmarked(node: Node) -> Node:
    """The same value: a marked term is that term, and so is a sum of one term."""
    if (node.op, node.value) == ("call", NAMED) or (node.op in ("add", "mul", "and", "or") and len(node.args) == 1):
        return unmarked(node.args[0])
    return node.with_args(map(unmarked, node.args))


def with_marked_factors(node: Node) -> Node:
    if node.op in ("mul", "div", "neg"):
        return node.with_args(map(with_marked_factors, node.args))
    return node if node.op in ("number", "name", "index") else marked(node)


def with_marked_branches(node: Node, finely: bool = False) -> Node:
    """Marks each part that would split a case, except a choice on whether two actions are one.

    With `finely`, a choice whose condition holds such a choice is left open too, so that it can be tidied.
    """
    within = partial(with_marked_branches, finely=finely)
    if node.op == "if" and (_compares_two_names(node.args[0]) or (finely and _tells_actions_apart(node.args[0]))):
        return node.with_args(map(within, node.args))
    if node.op in ("if", "max", "min") or (node.op == "call" and node.value in ("max", "min", "abs")):
        return marked(node)
    if node.op in ("sum", "mean"):
        body = node.with_args([within(node.args[0]), node.args[1]])
        return body if node.op == "mean" or node.args[1] == TRUE or _compares_two_names(node.args[1]) else marked(node)
    return node if node.op == "root" else node.with_args(map(within, node.args))


def _tells_actions_apart(node: Node) -> bool:
    """Outside its loops."""
    if node.op == "if" and _compares_two_names(node.args[0]):
        return True
    return node.op not in BINDERS and any(map(_tells_actions_apart, node.args))


def _compares_two_names(condition: Node) -> bool:
    is_equation = condition.op == "compare" and condition.value in ("==", "!=")
    return is_equation and all(side.op == "name" for side in condition.args)


def tidied(node: Node, true: tuple[Node, ...] = ()) -> Node:
    """Outside the marks. `true` are conditions that hold where the formula stands."""
    if node.op == "root" or (node.op, node.value) == ("call", NAMED):
        return node
    if node.op == "sum":
        return build.total(node.value, tidied(node.args[0], (*true, node.args[1])), node.args[1])
    args = [tidied(arg, true) for arg in node.args]
    match node.op:
        case "add":
            return build.add(*args)
        case "mul":
            return build.mul(*args)
        case "neg":
            return build.mul(build.neg(build.ONE), *args)
        case "div":
            return build.div(*args)
        case "pow":
            return build.power(*args)
        case "if":
            return build.choice(*args)
        case "mean":
            return build.mean(node.value, *args)
        case "compare" if _compares_two_names(node):
            for test in (build.compare(node.value, *args), build.compare(node.value, *reversed(args))):
                if test in true or build.negation(test) in true:
                    return TRUE if test in true else FALSE
            return build.compare(node.value, *args)
    return node.with_args(args)
