"""The domain whose values are formulas: running a rule here writes it out."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from symlearn.language import build
from symlearn.language.interpreter import Thunk, Value, Vector
from symlearn.language.syntax import FALSE, TRUE, Node, free_names, index, name, number

ACTION_LETTERS, PAYOFF_LETTERS = "jklmqrs", "xyzuw"


def fresh(letters: Iterable[str], taken: Iterable[str]) -> str:
    """The first of some names, or of the same with a digit added, that is not taken."""
    used, letters = set(taken), list(letters)
    candidates = (f"{letter}{suffix or ''}" for suffix in range(len(used) + 2) for letter in letters)
    return next(candidate for candidate in candidates if candidate not in used)


def tree(value: Value) -> Node:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    return value.node if isinstance(value, Written) else number(value)


class Written:
    def __init__(self, node: Node) -> None:
        self.node = node

    def __add__(self, other: Value) -> Written:
        return Written(build.add(self.node, tree(other)))

    def __radd__(self, other: Value) -> Written:
        return Written(build.add(tree(other), self.node))

    def __mul__(self, other: Value) -> Written:
        return Written(build.mul(self.node, tree(other)))

    def __neg__(self) -> Written:
        return Written(build.mul(number(-1), self.node))

    def __sub__(self, other: Value) -> Written:
        return self + -other

    def __rsub__(self, other: Value) -> Written:
        return other + -self

    __rmul__ = __mul__


def symbol(word: str, per_action: bool = False) -> Value:
    return (lambda k: Written(index(word, tree(k)))) if per_action else Written(name(word))


class Formulas:
    """`taken` are the names that loop variables must avoid, and `true` are conditions known to hold."""

    def __init__(self, size: int | None, taken: Iterable[str], true: Iterable[Node] = ()) -> None:
        self.size = size or symbol("n")
        self.taken, self.true = list(taken), list(true)
        self.memo: dict[Any, Any] = {}

    def number(self, value: Fraction) -> Value:
        return value  # numbers stay plain, which makes a large literal matrix quick to write out

    def divide(self, top: Value, bottom: Value) -> Value:
        if isinstance(top, Written) or isinstance(bottom, Written) or not bottom:
            return Written(build.div(tree(top), tree(bottom)))
        return Fraction(top) / bottom

    def power(self, base: Value, exponent: Value) -> Value:
        return Written(build.power(tree(base), tree(exponent)))

    def function(self, name: str, *args: Value) -> Value:
        return Written(build.call(name, *map(tree, args)))

    def root(self, polynomial: Node, rank: int) -> Value:
        return Written(Node("root", (polynomial,), rank))

    def compare(self, relation: str, left: Value, right: Value) -> Value:
        if not isinstance(left, Written) and not isinstance(right, Written):
            return build.ORDER[relation](left, right)
        condition = build.compare(relation, tree(left), tree(right))
        forms = [condition, condition.with_args(condition.args[::-1])] if relation in ("==", "!=") else [condition]
        if any(form in self.true for form in forms):
            return True
        return False if any(build.negation(form) in self.true for form in forms) else Written(condition)

    def branch(self, condition: Value, then: Thunk, otherwise: Thunk) -> Value:
        if isinstance(condition, bool):
            return then() if condition else otherwise()
        if (test := tree(condition)) in (TRUE, FALSE):
            return then() if test == TRUE else otherwise()
        return Written(build.choice(test, tree(then()), tree(otherwise())))

    def action(self, value: Value) -> Value:
        return int(tree(value).value) if tree(value).op == "number" else value

    def loop(self, kind: str, body: Vector, condition: Vector | None = None) -> Value:
        self.taken.append(variable := fresh(ACTION_LETTERS, self.taken))
        action = symbol(variable)
        test = tree(condition(action)) if condition else TRUE
        # The body may use its filter only if that speaks of the loop's variable. What is simplified then depends on
        # that variable, so no remembered value can carry the simplification to a place where the filter is false.
        self.true.append(test if variable in free_names(test) else TRUE)
        inside = tree(body(action))
        del self.taken[-1], self.true[-1]
        if kind != "sum":
            return Written(Node(kind, (inside, test), variable))
        return Written(build.substitute(build.total(variable, inside, test), {name("n"): tree(self.size)}))

    def mean(self, body: Vector, action: Value) -> Value:
        self.taken.append(variable := fresh(PAYOFF_LETTERS, self.taken))
        inside = tree(body(symbol(variable)))
        del self.taken[-1]
        return Written(build.mean(variable, inside, tree(action)))
