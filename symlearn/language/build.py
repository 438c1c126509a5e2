"""Builds formulas the way a person would write them: no `+ 0`, `* 1` or `- -`, and one fraction bar.

These are for closed forms of valid rules. They may drop a pole (0 * (1/x) is 0), so the prover's input
never passes through them.
"""

import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction

from symlearn.language.syntax import BINDERS, FALSE, RELATIONS, SIGNS, TRUE, Node, free_names, name, number

ZERO, ONE, UNIT = number(0), number(1), Fraction(1)
LONGEST_POWER = 200  # bits: a longer number is easier to read as the power that it is
ORDER = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt}


def size(formula: Node) -> int:
    return sum(1 for _ in formula.walk())


def factors(node: Node) -> tuple[Fraction, list[Node], list[Node]]:
    """A product as its constant, the factors above the bar, and those below."""
    if node.op == "number":
        return node.value, [], []
    if node.op not in ("neg", "mul", "div") or (node.op == "div" and node.args[1] == ZERO):
        return UNIT, [node], []
    constant, above, below = Fraction(-1 if node.op == "neg" else 1), list[Node](), list[Node]()
    for place, arg in enumerate(node.args):
        c, top, bottom = factors(arg)
        if node.op == "div" and place and c:
            c, top, bottom = 1 / c, bottom, top
        constant, above, below = constant if c is UNIT else constant * c, above + top, below + bottom
    return constant, above, below


def _joined(op: str, parts: Sequence[Node], empty: Node) -> Node:
    return Node(op, tuple(parts)) if len(parts) > 1 else parts[0] if parts else empty


def _product(constant: Fraction, above: list[Node], below: list[Node]) -> Node:
    for part in list(below):
        if part in above:
            above.remove(part)
            below.remove(part)
    if not constant or not (above or below):
        return number(constant)
    top = above if abs(constant.numerator) == 1 else [number(abs(constant.numerator)), *above]
    bottom = below if constant.denominator == 1 else [number(constant.denominator), *below]
    node = _joined("mul", top, ONE)
    node = Node("div", (node, _joined("mul", bottom, ONE))) if bottom else node
    return Node("neg", (node,)) if constant < 0 else node


def mul(*parts: Node) -> Node:
    return _product(*factors(Node("mul", parts)))


def div(top: Node, bottom: Node) -> Node:
    return _product(*factors(Node("div", (top, bottom))))


def neg(node: Node) -> Node:
    return add(mul(number(-1), node))


def is_negative(node: Node) -> bool:
    return node.op == "neg" or (node.op == "number" and node.value < 0)


def add(*parts: Node) -> Node:
    """Like terms are collected, and a positive term leads."""
    terms: dict[Node, Fraction] = {}
    stack = [(Fraction(1), part) for part in reversed(parts)]
    while stack:
        scale, term = stack.pop()
        constant, above, below = factors(term)
        body = _product(Fraction(1), above, below)
        if body.op == "add" and abs(constant) == 1:
            stack += [(scale * constant, inner) for inner in reversed(body.args)]
        else:
            terms[body] = terms.get(body, Fraction(0)) + scale * constant
    kept = [mul(number(constant), body) for body, constant in terms.items() if constant]
    lead = next((place for place, term in enumerate(kept) if not is_negative(term)), 0)
    return _joined("add", kept[lead : lead + 1] + kept[:lead] + kept[lead + 1 :], ZERO)


def sub(left: Node, right: Node) -> Node:
    return add(left, neg(right))


def power(base: Node, exponent: Node) -> Node:
    if exponent in (ZERO, ONE):
        return base if exponent == ONE else ONE
    if base.op == exponent.op == "number" and base.value and exponent.value.denominator == 1:
        bits = max(map(abs, base.value.as_integer_ratio())).bit_length() - 1
        if bits * abs(exponent.value) <= LONGEST_POWER:
            return number(base.value**exponent.value.numerator)
    return call("sqrt", base) if exponent == number(Fraction(1, 2)) else Node("pow", (base, exponent))


def call(function: str, *args: Node) -> Node:
    if function in ("max", "min", "abs") and all(arg.op == "number" for arg in args):
        values = [arg.value for arg in args]
        return number(abs(values[0]) if function == "abs" else max(values) if function == "max" else min(values))
    if (function, args[:1]) in (("exp", (ZERO,)), ("log", (ONE,))):
        return ONE if function == "exp" else ZERO
    return Node("call", args, function)


def compare(relation: str, left: Node, right: Node) -> Node:
    if left == right or left.op == right.op == "number":
        return TRUE if (0 in SIGNS[relation] if left == right else ORDER[relation](left.value, right.value)) else FALSE
    return Node("compare", (left, right), relation)


def negation(condition: Node) -> Node:
    if condition.op == "compare":
        return Node("compare", condition.args, RELATIONS[frozenset({-1, 0, 1}) - SIGNS[condition.value]])
    return {TRUE: FALSE, FALSE: TRUE}.get(condition) or Node("not", (condition,))


def conjunction(*parts: Node) -> Node:
    flat = [link for part in parts for link in (part.args if part.op == "and" else (part,)) if link != TRUE]
    return FALSE if FALSE in flat else _joined("and", [*dict.fromkeys(flat)], TRUE)


def disjunction(*parts: Node) -> Node:
    flat = [link for part in parts for link in (part.args if part.op == "or" else (part,)) if link != FALSE]
    return TRUE if TRUE in flat else _joined("or", [*dict.fromkeys(flat)], FALSE)


def choice(condition: Node, then: Node, otherwise: Node) -> Node:
    if condition in (TRUE, FALSE) or then == otherwise:
        return otherwise if condition == FALSE else then
    if (then, otherwise) in ((TRUE, FALSE), (FALSE, TRUE)):
        return condition if then == TRUE else negation(condition)
    if otherwise == FALSE or then == TRUE:
        return (
            conjunction(condition, then)
            if otherwise == FALSE
            else _joined("or", [*{condition: 0, otherwise: 0}], FALSE)
        )
    return Node("if", (condition, then, otherwise))


def item(place: Node, items: Sequence[Node]) -> Node:
    """The item at a place, counted from 1."""
    found = items[-1]
    for count in range(len(items) - 1, 0, -1):
        found = choice(compare("==", place, number(count)), items[count - 1], found)
    return found


def _bind(op: str, variable: str, body: Node, rest: Node) -> Node:
    """Factors that do not depend on the variable go in front. Under a filter, a divisor stays inside."""
    constant, above, below = factors(body)
    inside = [[part for part in side if variable in free_names(part)] for side in (above, below)]
    if op == "sum" and rest != TRUE:
        return mul(number(constant), Node(op, (_product(Fraction(1), above, below), rest), variable))
    outside = [[part for part in side if variable not in free_names(part)] for side in (above, below)]
    core = _product(Fraction(1), *inside)
    bound = Node(op, (core, rest), variable) if core != ONE else ONE if op == "mean" else name("n")
    return mul(_product(constant, *outside), bound)


def total(variable: str, body: Node, condition: Node = TRUE) -> Node:
    return _bind("sum", variable, body, condition)


def mean(variable: str, body: Node, action: Node) -> Node:
    if body.op == "name" and body.value == variable:
        return Node("index", (action,), "pi")
    if body.op == "mean":  # E(…, x=i, y=k) stays in one piece
        return Node("mean", (body, action), variable) if variable in free_names(body) else body
    return _bind("mean", variable, body, action)


def polynomial(coefficients: Sequence[int], variable: str) -> Node:
    terms = [mul(number(c), power(name(variable), number(degree))) for degree, c in enumerate(coefficients) if c]
    return add(*reversed(terms))


def substitute(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """Replaces whole subformulas, all at once. The replacements must not use the formula's loop variables."""
    if node in replacements:
        return replacements[node]
    if node.op in BINDERS and any(node.value in free_names(old) for old in replacements):
        inner = {old: new for old, new in replacements.items() if node.value not in free_names(old)}
        last = replacements if node.op == "mean" else inner
        return node.with_args([substitute(node.args[0], inner), substitute(node.args[1], last)])
    return node if node.op == "root" else node.with_args(substitute(arg, replacements) for arg in node.args)
