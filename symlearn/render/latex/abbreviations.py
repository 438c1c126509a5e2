"""Gives names to the parts of long formulas, and cuts short the sums that nobody would read."""

from collections import Counter
from collections.abc import Collection, Sequence

from symlearn.language import build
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
        self.known: dict[Node, str] = {}  # by the part with its variables numbered
        self.unexplained: list[Equation] = []

    def put_in(self, formulas: Sequence[Node], repeats: bool = True) -> list[Node]:
        """A conditional inside a formula always gets a name, so that it can be set out as cases."""
        counts = Counter(part for formula in formulas for part in formula.walk() if part.op == "add" and repeats)
        repeated = {part for part, count in counts.items() if count > 1 and _size(part) >= _REPEATED}
        repeated = set(filter(_is_coefficient, repeated)) - {*formulas}
        return [self._named(formula) or self._inside(formula, repeated) for formula in formulas]

    def _inside(self, node: Node, repeated: set[Node]) -> Node:
        if node.op == "if":
            *earlier, (found, _) = alternatives(node)
            parts = [(self._part(test, repeated), self._part(value, repeated)) for value, test in earlier if test]
            found = self._part(found, repeated)
            for part in reversed(parts):
                found = node.with_args([*part, found])
            return found
        return node.with_args(self._part(arg, repeated) for arg in node.args)

    def _part(self, node: Node, repeated: set[Node]) -> Node:
        if node.op not in ("if", "add"):
            return self._inside(node, repeated)
        if not self._named(node) and (node in repeated or (node.op == "if" and not _is_condition(node))):
            self.known[self._pattern(node)[0]] = f"#T_{len(self.known) + 1}"
            place = len(self.unexplained)  # before those that it uses
            self.unexplained.insert(place, Equation(self._named(node), self._inside(node, repeated)))
        return self._named(node) or self._inside(node, repeated)

    def _pattern(self, node: Node) -> tuple[Node, tuple[Node, ...]]:
        free = free_names(node) - self.constants
        variables = tuple(dict.fromkeys(part for part in node.walk() if part.op == "name" and part.value in free))
        return build.substitute(node, {part: name(f"#{k}") for k, part in enumerate(variables)}), variables

    def _named(self, node: Node) -> Node | None:
        pattern, variables = self._pattern(node) if self.known else (node, ())
        return Node("call", variables, self.known[pattern]) if pattern in self.known else None


def _is_condition(node: Node) -> bool:
    return alternatives(node)[-1][0].op in CONDITIONS
