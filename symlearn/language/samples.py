"""Formulas about the samples that an agent sees: `played[t]`, `paid[t]`, and loops `for t in samples`.

There are at most a few samples, and their number is in the tree. So such a formula means what it is when written out,
and whatever evaluates formulas calls `unrolled` and need know nothing more about samples.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from symlearn.language.build import substitute
from symlearn.language.syntax import BINDERS, TRUE, Definitions, Node, name, number, sample_name


@lru_cache(maxsize=4096)
def unrolled(node: Node) -> Node:
    """A loop over the samples, or an entry of `played` or `paid`, as a formula that has no such node at its top."""
    return _entry(node) if node.op == "sample" else _loop(node.args[0], node.value)


def _entry(node: Node) -> Node:
    """paid[2] is the variable for that payoff, and paid[s] is a choice among those variables."""
    (place,), (word, count) = node.args, node.value
    found = Node("undefined", value=f"it asks for {word}[…] of a sample that is none of 1 to {count}")
    for t in range(count, 0, -1):
        variable = name(sample_name(word, t))
        if place == number(t):
            return variable
        found = Node("if", (Node("compare", (place, number(t)), "=="), variable, found))
    return found


def _loop(loop: Node, count: int) -> Node:
    """As in a loop over the actions, a term is worked out only if its sample passes the filter."""
    terms = []
    for t in range(1, count + 1):
        body, test = (substitute(part, {name(loop.value): number(t)}) for part in loop.args)
        terms.append((body, test))
    match loop.op:
        case "sum":
            return _joined("add", [_if(test, body, number(0)) for body, test in terms])
        case "prod":
            return _joined("mul", [_if(test, body, number(1)) for body, test in terms])
        case "all":
            return _joined("and", [_joined("or", [Node("not", (test,)), body]) for body, test in terms])
        case "any":
            return _joined("or", [_joined("and", [test, body]) for body, test in terms])
    return _extreme(loop.op, terms)


def _extreme(function: str, terms: list[tuple[Node, Node]]) -> Node:
    """The first term that passes stands in for each later one that does not."""
    if not terms:
        return Node("undefined", value=f"it takes the {function} of nothing")
    (first, test), *later = terms
    candidates = [first, *(_if(passes, body, first) for body, passes in later)]
    from_the_first = Node("call", tuple(candidates), function) if later else first
    return _if(test, from_the_first, _extreme(function, later))


def _if(test: Node, then: Node, otherwise: Node) -> Node:
    return then if test == TRUE else Node("if", (test, then, otherwise))


def _joined(op: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(op, tuple(parts))


def ignores_order(formula: Node, definitions: Definitions, place: Iterable[str] = ()) -> bool:
    """Whether the formula's value, and where it is defined, stay the same when the samples are put in another order.

    `place` has the variable, if any, that picks one sample out. They do stay the same if that variable, and those of
    loops over the samples, are only ever subscripts of `played` or `paid`, or are tested for equality with each other.
    Any other use counts against it, so that "yes" is never said wrongly. With the place s:

        paid[s] / sum(paid[t] for t in samples if t != s)     yes
        paid[1]                                               no: a place is named
        sum(paid[t] for t in samples if t > s)                no: places are ordered
    """
    outer = frozenset(place)

    def is_place(node: Node, places: frozenset[str]) -> bool:
        return node.op == "name" and node.value in places

    @cache
    def visit(node: Node, places: frozenset[str]) -> bool:
        if node.op == "name":
            return node.value not in places
        if node.op == "sample":
            return is_place(node.args[0], places)
        if node.op == "compare" and node.value in ("==", "!=") and all(is_place(side, places) for side in node.args):
            return True
        if node.op == "samples":
            (loop,) = node.args
            # `all` and `any` stop early, so whether they reach an undefined term depends on the order.
            stops_early = loop.op in ("all", "any") and _may_be_undefined(loop, definitions)
            return not stops_early and all(visit(part, places | {loop.value}) for part in loop.args)
        if node.op == "call" and (definition := definitions.get(node.value)):
            # In the body, the places are the arguments that are given one, and s unless an argument hides it.
            given = dict(zip(definition.arguments, node.args, strict=True))
            passed = {argument for argument, value in given.items() if is_place(value, places)}
            others = [value for argument, value in given.items() if argument not in passed]
            inside = outer.difference(given).union(passed)
            return visit(definition.body, inside) and all(visit(value, places) for value in others)
        inner = places - {node.value} if node.op in BINDERS else places
        return node.op == "root" or all(visit(part, inner) for part in node.args)

    return visit(formula, outer)


def _may_be_undefined(formula: Node, definitions: Definitions) -> bool:
    """False only if the formula is plainly defined everywhere, given that each `played` or `paid` in it is."""

    def is_partial(node: Node) -> bool:
        match node.op:
            case "div":
                return node.args[1].op != "number" or node.args[1].value == 0
            case "pow":
                return node.args[1].op != "number" or node.args[1].value < 0 or node.args[1].value.denominator > 1
            case "index":
                return node.args[0].op != "sample" or node.args[0].value.word != "played"
            case "call" if node.value in definitions:
                return _may_be_undefined(definitions[node.value].body, definitions)
            case "call":
                return node.value in ("log", "sqrt")
        return node.op in ("max", "min", "new")

    return any(map(is_partial, formula.walk()))
