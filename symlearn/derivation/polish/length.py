"""How long a formula is to read: about the number of signs on the page, once the average payoff is written π̄."""

from symlearn.language.build import ONE, ZERO
from symlearn.language.syntax import TRUE, Node, index, name

TYPED = "typed"  # the operation of a node that marks its one argument as a bracket of the author's
# The signs of an operation itself. Those of a sum are its brackets, which cost a little less than a repeated factor.
AROUND = {"add": 0.9, "div": 1, "call": 1, "compare": 1, "sum": 2, "mean": 3, "if": 3}
PARAMETER = 1.7  # a paper has one term for each parameter, so it counts against a form that it repeats one
LETTERS = set("nijkxyz")


def average(shares: str, letter: str = "#1") -> Node:
    """π̄, by these shares."""
    k = name(letter)
    return Node("sum", (Node("mul", (index(shares, k), index("pi", k))), TRUE), letter)


def is_average(node: Node) -> bool:
    return node.op == "sum" and any(node == average(shares, node.value) for shares in ("sigma", "p"))


def is_advantage(node: Node) -> bool:
    """Whether the formula is πₖ − π̄."""
    if node.op != "add" or len(node.args) != 2:
        return False
    first, second = node.args
    return (first.op, first.value) == ("index", "pi") and second.op == "neg" and is_average(second.args[0])


def length(node: Node) -> float:
    match node.op, node.args:
        case "name", _:
            return 1 if node.value in LETTERS or node.value[0] in "@#" else PARAMETER
        case "number", _:
            return 1 if node.value.denominator == 1 else 2
        case "index", _:
            return 1
        case "div", (top, bottom) if top == ONE:
            return AROUND["div"] + length(bottom)
        case "if", (test, then, otherwise) if (then, otherwise) == (ONE, ZERO):  # it is shown as an indicator
            return length(test)
    if node.op == TYPED:  # the author knows her own bracket at a glance
        return 2 + length(node.args[0]) / 10
    if is_average(node):
        return 1
    if is_advantage(node):  # and any reader knows this one
        return 2
    if node.op == "add" and len(node.args) == 2 and all(map(_is_a_letter_or_number, node.args)):  # as 1 − ε is
        return 3.5
    signs = len(node.args) - 1 if node.op in ("add", "and", "or") else 0
    return AROUND.get(node.op, 0) + signs + sum(map(length, node.args))


def _is_a_letter_or_number(term: Node) -> bool:
    return (term.args[0] if term.op == "neg" else term).op in ("name", "number")
