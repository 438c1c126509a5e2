"""Builds formulas the way a person would write them: no `+ 0`, `* 1` or `- -`, and one fraction bar.

These are for closed forms of valid rules. They may drop a pole (0 * (1/x) is 0), so the prover's input
never passes through them.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from symlearn.language.syntax import BINDERS, COMPARISONS, FALSE, RELATIONS, SIGNS, TRUE, Node, free_names, name, number

ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))
UNIT = Fraction(1)
LONGEST_POWER = 200  # bits: a longer number is easier to read as the power that it is


def size(formula: Node) -> int:
    """The number of nodes in a formula."""
    return sum(1 for _ in formula.walk())


class Product(NamedTuple):
    """A constant, times the factors above a fraction bar, over those below it."""

    constant: Fraction
    above: list[Node]
    below: list[Node]


def factors(node: Node) -> Product:
    """A formula as a product. A division by the number 0 stays in one piece."""
    if node.op == "number":
        return Product(node.value, [], [])
    if node.op not in ("neg", "mul", "div") or (node.op == "div" and node.args[1] == ZERO):
        return Product(UNIT, [node], [])
    constant = -UNIT if node.op == "neg" else UNIT
    above: list[Node] = []
    below: list[Node] = []
    for place, arg in enumerate(node.args):
        scale, top, bottom = factors(arg)
        is_divisor = node.op == "div" and place == 1
        if is_divisor and scale:
            scale, top, bottom = 1 / scale, bottom, top
        if scale is not UNIT:  # most factors have no constant, and fractions are slow to multiply
            constant *= scale
        above += top
        below += bottom
    return Product(constant, above, below)


def _joined(op: str, parts: Sequence[Node], empty: Node) -> Node:
    if not parts:
        return empty
    return parts[0] if len(parts) == 1 else Node(op, tuple(parts))


def _product(constant: Fraction, above: list[Node], below: list[Node]) -> Node:
    """The formula of a product, with its sign in front. Common factors are cancelled, in the given lists too."""
    for part in list(below):
        if part in above:
            above.remove(part)
            below.remove(part)
    if not constant or not (above or below):
        return number(constant)
    top = above if abs(constant.numerator) == 1 else [number(abs(constant.numerator)), *above]
    bottom = below if constant.denominator == 1 else [number(constant.denominator), *below]
    node = _joined("mul", top, ONE)
    if bottom:
        node = Node("div", (node, _joined("mul", bottom, ONE)))
    return Node("neg", (node,)) if constant < 0 else node


def mul(*parts: Node) -> Node:
    return _product(*factors(Node("mul", parts)))


def div(top: Node, bottom: Node) -> Node:
    return _product(*factors(Node("div", (top, bottom))))


def neg(node: Node) -> Node:
    """The negative of a formula. That of a sum is taken term by term."""
    return add(mul(number(-1), node))


def is_negative(node: Node) -> bool:
    """Whether the formula is written with a minus in front, whatever its value."""
    return node.op == "neg" or (node.op == "number" and node.value < 0)


def add(*parts: Node) -> Node:
    """A sum in which like terms are collected, and a positive term leads."""
    terms: dict[Node, Fraction] = {}
    stack = [(Fraction(1), part) for part in reversed(parts)]
    while stack:
        scale, term = stack.pop()
        constant, above, below = factors(term)
        body = _product(Fraction(1), above, below)
        if body.op == "add" and abs(constant) == 1:  # brackets are opened after a sign, but not after a factor
            stack += [(scale * constant, inner) for inner in reversed(body.args)]
        else:
            terms[body] = terms.get(body, Fraction(0)) + scale * constant
    kept = [mul(number(constant), body) for body, constant in terms.items() if constant]
    for place, term in enumerate(kept):
        if not is_negative(term):
            kept.insert(0, kept.pop(place))
            break
    return _joined("add", kept, ZERO)


def sub(left: Node, right: Node) -> Node:
    return add(left, neg(right))


def power(base: Node, exponent: Node) -> Node:
    if exponent == ZERO:
        return ONE
    if exponent == ONE:
        return base
    if exponent == HALF:
        return call("sqrt", base)
    if base.op == exponent.op == "number" and base.value and exponent.value.denominator == 1:
        bits = max(abs(base.value.numerator), base.value.denominator).bit_length() - 1
        if bits * abs(exponent.value) <= LONGEST_POWER:
            return number(base.value**exponent.value.numerator)
    return Node("pow", (base, exponent))


def arithmetic(op: str, args: Sequence[Node]) -> Node | None:
    """One operation of arithmetic, built by its constructor above. None if `op` is no such operation."""
    match op:
        case "add":
            return add(*args)
        case "mul":
            return mul(*args)
        case "neg":
            return mul(number(-1), *args)
        case "div":
            return div(*args)
        case "pow":
            return power(*args)
    return None


def call(function: str, *args: Node) -> Node:
    """A call of a function, or its value where that is plainly rational."""
    if all(arg.op == "number" for arg in args):
        values = [arg.value for arg in args]
        match function, values:
            case "abs", [value]:
                return number(abs(value))
            case "max", _:
                return number(max(values))
            case "min", _:
                return number(min(values))
            case "exp", [0]:
                return ONE
            case "log", [1]:
                return ZERO
    return Node("call", args, function)


def truth(holds: bool) -> Node:
    return TRUE if holds else FALSE


def compare(relation: str, left: Node, right: Node) -> Node:
    if left == right:
        return truth(0 in SIGNS[relation])
    if left.op == right.op == "number":
        return truth(COMPARISONS[relation](left.value, right.value))
    return Node("compare", (left, right), relation)


def negation(condition: Node) -> Node:
    if condition.op == "compare":
        other_signs = frozenset({-1, 0, 1}) - SIGNS[condition.value]
        return Node("compare", condition.args, RELATIONS[other_signs])
    if condition in (TRUE, FALSE):
        return truth(condition == FALSE)
    return Node("not", (condition,))


def _connected(op: str, parts: Sequence[Node], neutral: Node, decisive: Node) -> Node:
    """An `and` or an `or`, flat and with no repeats. `neutral` changes nothing in it, and `decisive` settles it."""
    links: list[Node] = []
    for part in parts:
        links += part.args if part.op == op else [part]
    if decisive in links:
        return decisive
    return _joined(op, [link for link in dict.fromkeys(links) if link != neutral], neutral)


def conjunction(*parts: Node) -> Node:
    return _connected("and", parts, neutral=TRUE, decisive=FALSE)


def disjunction(*parts: Node) -> Node:
    return _connected("or", parts, neutral=FALSE, decisive=TRUE)


def choice(condition: Node, then: Node, otherwise: Node) -> Node:
    """`then if condition else otherwise`, written with `and`, `or` or `not` where one of these says the same."""
    if condition == FALSE:
        return otherwise
    if condition == TRUE or then == otherwise:
        return then
    if (then, otherwise) == (TRUE, FALSE):
        return condition
    if (then, otherwise) == (FALSE, TRUE):
        return negation(condition)
    if otherwise == FALSE:
        return conjunction(condition, then)
    if then == TRUE:
        return condition if condition == otherwise else Node("or", (condition, otherwise))
    return Node("if", (condition, then, otherwise))


def item(place: Node, items: Sequence[Node]) -> Node:
    """The item at a place, counted from 1."""
    found = items[-1]
    for count in range(len(items) - 1, 0, -1):
        found = choice(compare("==", place, number(count)), items[count - 1], found)
    return found


def _split_by(variable: str, parts: list[Node]) -> tuple[list[Node], list[Node]]:
    """The parts that depend on a variable, and those that do not."""
    dependent: list[Node] = []
    independent: list[Node] = []
    for part in parts:
        (dependent if variable in free_names(part) else independent).append(part)
    return dependent, independent


def separated(variable: str, body: Node) -> tuple[Node, Node]:
    """The body as two factors: the first is free of the variable, and the second has all that depends on it."""
    constant, above, below = factors(body)
    above_inside, above_outside = _split_by(variable, above)
    below_inside, below_outside = _split_by(variable, below)
    return _product(constant, above_outside, below_outside), _product(UNIT, above_inside, below_inside)


def total(variable: str, body: Node, condition: Node = TRUE) -> Node:
    """A sum over the actions, with the factors that do not depend on its variable in front."""
    if condition != TRUE:
        # Only the constant moves out, since the filter may be what keeps a divisor from being 0.
        constant, above, below = factors(body)
        return mul(number(constant), Node("sum", (_product(UNIT, above, below), condition), variable))
    outside, inside = separated(variable, body)
    return mul(outside, name("n") if inside == ONE else Node("sum", (inside, TRUE), variable))


def mean(variable: str, body: Node, action: Node) -> Node:
    """An expectation over the action's payoff, with the factors that do not depend on that payoff in front."""
    if body.op == "name" and body.value == variable:
        return Node("index", (action,), "pi")
    if body.op == "mean":  # E(…, x=i, y=k) stays in one piece
        return Node("mean", (body, action), variable) if variable in free_names(body) else body
    outside, inside = separated(variable, body)
    return mul(outside, ONE if inside == ONE else Node("mean", (inside, action), variable))


def polynomial(coefficients: Sequence[int], variable: str) -> Node:
    """The polynomial with these coefficients, which start with the constant term."""
    terms = [mul(number(c), power(name(variable), number(degree))) for degree, c in enumerate(coefficients) if c]
    return add(*reversed(terms))


def substitute(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """Replaces whole subformulas, all at once. The replacements must not use the formula's loop variables."""
    if node in replacements:
        return replacements[node]
    if node.op == "root":
        return node
    if node.op in BINDERS and any(node.value in free_names(old) for old in replacements):
        # Where the variable is bound, a subformula that names it means something else. A mean's action is outside.
        inner = {old: new for old, new in replacements.items() if node.value not in free_names(old)}
        body, last = node.args
        return node.with_args([substitute(body, inner), substitute(last, replacements if node.op == "mean" else inner)])
    return node.with_args(substitute(arg, replacements) for arg in node.args)
