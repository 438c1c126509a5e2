"""Gives names to the parts of long formulas, and cuts short the sums that nobody would read."""

from collections import Counter
from collections.abc import Collection, Sequence

from symlearn.language.syntax import CONDITIONS, Node, free_names, name
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.formulas import alternatives
from symlearn.render.wording import AVERAGE

MOST_TERMS = 48
DOTS = name("#dots")
_REPEATED = 22  # a part of this many nodes gets a name if it occurs twice


def shortened(node: Node) -> Node:
    if node.op == "add" and len(node.args) > MOST_TERMS:
        node = node.with_args([*node.args[:6], DOTS, node.args[-1]])
    return node.with_args(map(shortened, node.args))


def _size(node: Node) -> int:
    return sum(1 for _ in node.walk())


def _is_coefficient(node: Node) -> bool:
    return not any(part.op == "mean" or part.value in ("pi", AVERAGE.value, DOTS.value) for part in node.walk())


class Abbreviations:
    """Each is a function of the variables in it that are not `constants`, and keeps its name from then on."""

    def __init__(self, constants: Collection[str]) -> None:
        self.constants = {*constants, "n", "#lo", "#hi", "#labels", AVERAGE.value, DOTS.value}
        self.known: dict[Node, Node] = {}
        self.unexplained: list[Equation] = []

    def put_in(self, formulas: Sequence[Node], repeats: bool = True) -> list[Node]:
        """A conditional inside a formula always gets a name, so that it can be set out as cases."""
        counts = Counter(part for formula in formulas for part in formula.walk() if part.op == "add" and repeats)
        repeated = {part for part, count in counts.items() if count > 1 and _size(part) >= _REPEATED}
        repeated = set(filter(_is_coefficient, repeated)) - {*formulas}
        return [self.known.get(formula) or self._inside(formula, repeated) for formula in formulas]

    def _inside(self, node: Node, repeated: set[Node]) -> Node:
        if node.op == "if":
            test, then, otherwise = node.args
            return node.with_args(
                [self._part(test, repeated), self._part(then, repeated), self._inside(otherwise, repeated)]
            )
        return node.with_args(self._part(arg, repeated) for arg in node.args)

    def _part(self, node: Node, repeated: set[Node]) -> Node:
        if node.op not in ("if", "add"):
            return self._inside(node, repeated)
        if node not in self.known and (node in repeated or (node.op == "if" and not _is_condition(node))):
            scalars = {part.value for part in node.walk() if part.op == "name"}
            variables = sorted(free_names(node) & scalars - self.constants)
            self.known[node] = Node("call", tuple(map(name, variables)), f"#T_{len(self.known) + 1}")
            place = len(self.unexplained)
            self.unexplained.insert(place, Equation(self.known[node], self._inside(node, repeated)))
        return self.known.get(node) or self._inside(node, repeated)


def _is_condition(node: Node) -> bool:
    return alternatives(node)[-1][0].op in CONDITIONS
