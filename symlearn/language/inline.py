"""The domain whose values are formulas: running a rule here writes it out."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeAlias

from symlearn.language import build
from symlearn.language.interpreter import Domain, Thunk, Undefined, Value, Vector
from symlearn.language.syntax import COMPARISONS, FALSE, TRUE, Node, free_names, index, name, number

ACTION_LETTERS, PAYOFF_LETTERS = "jklmqrs", "xyzuw"
# Numbers and truth values stay plain, which makes a large literal matrix quick to write out.
Formula: TypeAlias = "Written | Fraction | int"


def fresh(letters: Iterable[str], taken: Iterable[str]) -> str:
    """The first of some names, or of the same with a digit added, that is not taken."""
    used, letters = set(taken), list(letters)
    suffixes = ["", *map(str, range(1, len(used) + 1))]
    candidates = (letter + suffix for suffix in suffixes for letter in letters)
    return next(candidate for candidate in candidates if candidate not in used)


def tree(value: Formula) -> Node:
    """The syntax tree of a value of this domain."""
    if isinstance(value, bool):
        return build.truth(value)
    if isinstance(value, Written):
        return value.node
    return number(Fraction(int(value.numerator), int(value.denominator)))


def _is_formula(value: object) -> bool:
    """If not, it is a value of a domain that is built on this one, whose own arithmetic is then used."""
    return isinstance(value, Written) or hasattr(value, "denominator")


class Written:
    """A formula with Python's operators, which build larger formulas."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def __add__(self, other: Formula) -> Written:
        return Written(build.add(self.node, tree(other))) if _is_formula(other) else NotImplemented

    def __radd__(self, other: Formula) -> Written:
        return Written(build.add(tree(other), self.node))

    def __mul__(self, other: Formula) -> Written:
        return Written(build.mul(self.node, tree(other))) if _is_formula(other) else NotImplemented

    def __neg__(self) -> Written:
        return Written(build.mul(number(-1), self.node))

    def __sub__(self, other: Formula) -> Written:
        return self + -other

    def __rsub__(self, other: Formula) -> Written:
        return Written(build.add(tree(other), (-self).node))

    __rmul__ = __mul__


def symbol(word: str, per_action: bool = False) -> Value:
    """What a scope holds for a name that stands for itself: a formula, or a vector of them."""
    if per_action:
        return lambda action: Written(index(word, tree(action)))
    return Written(name(word))


class Formulas(Domain[Formula]):
    """`taken` are the names that loop variables must avoid, and `true` are conditions known to hold."""

    def __init__(self, size: int | None, taken: Iterable[str], true: Iterable[Node] = ()) -> None:
        self.size = size or symbol("n")
        self.taken, self.true = list(taken), list(true)
        self.memo: dict[Any, Any] = {}

    def number(self, value: Fraction) -> Formula:
        return value

    def divide(self, top: Formula, bottom: Formula) -> Formula:
        if isinstance(top, Written) or isinstance(bottom, Written) or not bottom:
            return Written(build.div(tree(top), tree(bottom)))
        return Fraction(top) / bottom

    def power(self, base: Formula, exponent: Formula) -> Formula:
        return Written(build.power(tree(base), tree(exponent)))

    def function(self, name: str, *args: Formula) -> Formula:
        return Written(build.call(name, *map(tree, args)))

    def root(self, polynomial: Node, rank: int) -> Formula:
        return Written(Node("root", (polynomial,), rank))

    def compare(self, relation: str, left: Formula, right: Formula) -> Formula:
        if not isinstance(left, Written) and not isinstance(right, Written):
            return COMPARISONS[relation](left, right)
        condition = build.compare(relation, tree(left), tree(right))
        forms = [condition]
        if relation in ("==", "!="):
            forms.append(condition.with_args(reversed(condition.args)))
        if any(form in self.true for form in forms):
            return True
        if any(build.negation(form) in self.true for form in forms):
            return False
        return Written(condition)

    def branch(self, condition: Formula, then: Thunk[Formula], otherwise: Thunk[Formula]) -> Formula:
        if isinstance(condition, bool):
            return then() if condition else otherwise()
        test = tree(condition)
        if test in (TRUE, FALSE):
            return then() if test == TRUE else otherwise()
        # Nothing is claimed where a formula is undefined, so a side that always is may give way to the other.
        try:
            first = then()
        except Undefined:
            return otherwise()
        try:
            return Written(build.choice(test, tree(first), tree(otherwise())))
        except Undefined:
            return first

    def action(self, value: Formula) -> Formula:
        label = tree(value)
        return int(label.value) if label.op == "number" else value

    def loop(self, kind: str, body: Vector[Formula], condition: Vector[Formula] | None = None) -> Formula:
        variable = fresh(ACTION_LETTERS, self.taken)
        self.taken.append(variable)
        action = symbol(variable)
        test = tree(condition(action)) if condition else TRUE
        # The body may use its filter only if that speaks of the loop's variable. What is simplified then depends on
        # that variable, so no remembered value can carry the simplification to a place where the filter is false.
        self.true.append(test if variable in free_names(test) else TRUE)
        inside = tree(body(action))
        self.true.pop()
        self.taken.pop()
        if kind != "sum":
            return Written(Node(kind, (inside, test), variable))
        total = build.total(variable, inside, test)  # that of a constant is written with n, which may be known
        return Written(build.substitute(total, {name("n"): tree(self.size)}))

    def mean(self, body: Vector[Formula], action: Formula) -> Formula:
        variable = fresh(PAYOFF_LETTERS, self.taken)
        self.taken.append(variable)
        inside = tree(body(symbol(variable)))
        self.taken.pop()
        return Written(build.mean(variable, inside, tree(action)))
