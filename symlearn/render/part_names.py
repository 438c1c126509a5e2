"""Gives names to parts of formulas, so that each is set out only once.

So 2 (x if i = j else y) is shown as 2 T(i, j, x, y). A later 3 (z if k = j else y) is shown as 3 T(k, j, z, y), since
it has the same *pattern*: the same formula once its variables are numbered. In a conditional a variable may also give
way to an entry or a number, as in T(k, j, πⱼ, y), so that it has one name on a page.
"""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from symlearn.language import build
from symlearn.language.syntax import CONDITIONS, SAMPLES, Node, free_names, name
from symlearn.render.folding import is_simple, matches

Choice = Callable[[Node], bool]  # whether a part deserves a name


class Named(NamedTuple):
    """A symbol, and what it stands for."""

    head: Node
    formula: Node


def as_cases(node: Node) -> Node:
    """A conditional as one chain, in which the first case that applies is meant, with no conditional as a value."""
    if node.op != "if":
        return node
    test, then, otherwise = node.args
    if then.op == "if":
        inner, first, second = then.args
        return as_cases(
            node.with_args([build.conjunction(test, inner), first, node.with_args([test, second, otherwise])])
        )
    return node.with_args([test, then, as_cases(otherwise)])


def chooses_a_number(node: Node) -> bool:
    """Whether it is a conditional that chooses among numbers, and not among truth values."""
    if node.op != "if":
        return False
    while node.op in ("if", SAMPLES):
        node = node.args[-1]
    return node.op not in CONDITIONS


def instances(named: Named, variables: Collection[str], node: Node) -> Iterator[Node]:
    """The symbol with letters, entries or numbers for its variables, in each way that gives the node."""
    for values in matches(named.formula, node, list(variables), {}):
        if all(variable in values and is_simple(values[variable]) for variable in variables):
            yield build.substitute(named.head, {name(variable): value for variable, value in values.items()})


class PartNames:
    """The names of one page. Each is a function of the variables in its part that are not `constants`."""

    def __init__(self, constants: Collection[str], symbols: Iterator[str]) -> None:
        self._constants, self._symbols = constants, symbols
        self._heads: dict[Node, Node] = {}  # by pattern, and in its numbered variables
        self._unexplained: list[Named] = []

    def take_new(self) -> list[Named]:
        """The names that have been given since the last call, which the page must now explain."""
        new, self._unexplained = self._unexplained, []
        return new

    def inside(self, node: Node, deserves: Choice) -> Node:
        """Names the node's parts but not the node. A chain of conditionals counts as one node."""
        if node.op != "if":
            return node.with_args(self._part(arg, deserves) for arg in node.args)
        test, *ways = node.args
        test = self._part(test, deserves)
        values = [self.inside(way, deserves) if way.op == "if" else self._part(way, deserves) for way in ways]
        return node.with_args([test, *values])

    def _part(self, node: Node, deserves: Choice) -> Node:
        """The node's name if it has one or deserves one, and otherwise the node with its parts named."""
        if call := self._name_of(node):
            return call
        if not deserves(node):
            return self.inside(node, deserves)
        head, place = self.give_a_name(node), len(self._unexplained)  # before the names that its own parts bring in
        self._unexplained.insert(place, Named(head, self.inside(node, deserves)))
        return head

    def give_a_name(self, node: Node) -> Node:
        """The node's new symbol, with its variables as arguments. The caller must explain it."""
        pattern, numbers = self.pattern(node)
        head = Node("call", tuple(sorted(numbers, key=lambda variable: variable.value)), next(self._symbols))
        self._heads[pattern] = build.substitute(head, numbers)
        return head

    def _name_of(self, node: Node) -> Node | None:
        """The call that stands for a sum or a conditional, if there is one."""
        if not self._heads or node.op not in ("if", "add"):
            return None
        pattern, numbers = self.pattern(node)
        if pattern in self._heads:
            return build.substitute(self._heads[pattern], {number: variable for variable, number in numbers.items()})
        if node.op != "if":
            return None
        for known, head in self._heads.items():
            if call := next(instances(Named(head, known), [arg.value for arg in head.args], as_cases(node)), None):
                return call
        return None

    def pattern(self, node: Node) -> tuple[Node, dict[Node, Node]]:
        """The node with its variables numbered, and the number of each."""
        node = as_cases(node)
        free = free_names(node).difference(self._constants)
        variables = dict.fromkeys(part for part in node.walk() if part.op == "name" and part.value in free)
        numbers = {variable: name(f"#{place}") for place, variable in enumerate(variables)}
        return build.substitute(node, numbers), numbers
