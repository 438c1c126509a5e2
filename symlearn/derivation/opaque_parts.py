"""Marks parts of a formula as opaque. A search may leave those whole, so tidying around them is cheap to prove.

With [t] for a marked t, the equation 0 + 1 × [max(y − x, 0)] = [max(y − x, 0)] is proved as 0 + 1 × a = a would be.
Without the marks it takes a case for y ≥ x and one for y < x, and the cases double with each further branch.
"""

from functools import partial

from symlearn.language import build
from symlearn.language.syntax import BINDERS, TRUE, Node

OPAQUE = "our named"  # the kernel reads named(t) as t
ARITHMETIC = ("add", "neg", "div", "number", "name", "index")  # what a plain bracket is made of


def opaque(node: Node) -> Node:
    return Node("call", (node,), OPAQUE)


def is_opaque(node: Node) -> bool:
    return node.op == "call" and node.value == OPAQUE


def without_marks(node: Node) -> Node:
    """The formula with no marks, and no sums or products of one term.

    This is trusted, since it runs after the proof. It keeps the value: a marked term is that term, and so is a sum,
    product, conjunction or disjunction of one term.
    """
    is_singleton = node.op in ("add", "mul", "and", "or") and len(node.args) == 1
    if is_opaque(node) or is_singleton:
        return without_marks(node.args[0])
    return node.with_args(map(without_marks, node.args))


def without_idle_tests(node: Node) -> Node:
    """The formula with each comparison of a variable with itself decided, as where a loop over the samples meets y.

    This is trusted, since it runs after the proof: inside an opaque part the kernel would need every branch for it.
    """
    args = list(map(without_idle_tests, node.args))
    match node.op:
        case "compare" if args[0].op == "name":
            return build.compare(node.value, *args)
        case "and":
            return build.conjunction(*args)
        case "or":
            return build.disjunction(*args)
        case "if":
            return build.choice(*args)
    return node.with_args(args)


def with_opaque_brackets(node: Node) -> Node:
    """Marks each factor like 1 − z and each choice between numbers, of which a large group has many.

    A product of them is then not multiplied out, and no case is opened for what each peer played.
    """
    if is_opaque(node) or node.op == "root":
        return node
    if node.op == "if" and all(side.op == "number" for side in node.args[1:]):
        return opaque(node)

    def marked(factor: Node) -> Node:
        is_bracket = factor.op == "add" and all(part.op in ARITHMETIC for part in factor.walk())
        return opaque(factor) if is_bracket else with_opaque_brackets(factor)

    return node.with_args(map(marked if node.op == "mul" else with_opaque_brackets, node.args))


def with_opaque_factors(node: Node) -> Node:
    """Marks each factor of a product or quotient, unless it is a number or a variable."""
    if node.op in ("mul", "div", "neg"):
        return node.with_args(map(with_opaque_factors, node.args))
    return node if node.op in ("number", "name", "index") else opaque(node)


def with_opaque_branches(node: Node, finely: bool) -> Node:
    """Marks each part that would split a case, except a choice on whether two actions are one.

    Such a choice, like "a if i == j else b", stays open because tidying may decide it. With `finely`, so does a choice
    that has one inside its condition.
    """
    within = partial(with_opaque_branches, finely=finely)
    match node.op:
        case "if":
            condition = node.args[0]
            stays_open = compares_two_names(condition) or (finely and _tells_actions_apart(condition))
            return node.with_args(map(within, node.args)) if stays_open else opaque(node)
        case "max" | "min" | "prod":
            return opaque(node)
        case "call" if node.value in ("max", "min", "abs"):
            return opaque(node)
        case "sum" if node.args[1] != TRUE and not compares_two_names(node.args[1]):  # its filter would split a case
            return opaque(node)
        case "sum" | "mean":
            body, filter_or_action = node.args
            return node.with_args([within(body), filter_or_action])
        case "root":  # its argument is a polynomial, not a value
            return node
    return node.with_args(map(within, node.args))


def _tells_actions_apart(node: Node) -> bool:
    """Whether a formula has, outside its loops, a choice on whether two actions are one."""
    if node.op == "if" and compares_two_names(node.args[0]):
        return True
    return node.op not in BINDERS and any(map(_tells_actions_apart, node.args))


def compares_two_names(condition: Node) -> bool:
    """Whether a condition is like i == j or i != j."""
    is_equation = condition.op == "compare" and condition.value in ("==", "!=")
    return is_equation and all(side.op == "name" for side in condition.args)
