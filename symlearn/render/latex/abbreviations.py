"""Gives names to the parts of long formulas, and cuts short the sums that nobody would read.

So 2 (x if i = j else 0) is shown as 2 T₁(i, j, x), and T₁ is set out below it. A later 3 (y if k = j else 0) is shown
as 3 T₁(k, j, y), since it has the same *pattern*: the same formula once its variables are numbered. A variable
may also give way to an entry or a number, as in T₁(k, j, πⱼ), so that one conditional has one name on a page.
"""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from symlearn.language import build
from symlearn.language.syntax import CONDITIONS, SAMPLES, Node, free_names, name
from symlearn.render.latex.conditionals import alternatives
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.folding import is_simple, matches
from symlearn.render.latex.symbols import marked
from symlearn.render.shorthand import as_cases
from symlearn.render.wording import AVERAGE

MOST_TERMS = 48
DOTS = name(marked("dots"))
_OUR_CONSTANTS = ("n", marked("lo"), marked("hi"), marked("labels"), AVERAGE.value, DOTS.value)
_REPEATED = 22  # a part of this many nodes gets a name if it occurs twice


def shortened(node: Node) -> Node:
    """The formula with each very long sum cut to its first terms, dots and its last term."""
    if node.op == "add" and len(node.args) > MOST_TERMS:
        node = node.with_args([*node.args[:6], DOTS, node.args[-1]])
    return node.with_args(map(shortened, node.args))


def _size(node: Node) -> int:
    return sum(1 for _ in node.walk())


def _is_coefficient(node: Node) -> bool:
    """Whether the formula is free of mean payoffs, which a reader wants to see, and is not cut short."""
    kept = ("pi", AVERAGE.value, DOTS.value)
    return not any(part.op in ("mean", "worlds") or part.value in kept for part in node.walk())


def _repeated_sums(formulas: Sequence[Node]) -> set[Node]:
    """The long coefficients that occur more than once inside the formulas."""
    counts = Counter(part for formula in formulas for part in formula.walk() if part.op == "add")
    repeated = {part for part, count in counts.items() if count > 1 and _size(part) >= _REPEATED}
    return set(filter(_is_coefficient, repeated)) - set(formulas)


class Abbreviations:
    """The names T₁, T₂, … of a page. Each is a function of the variables in its part that are not `constants`."""

    def __init__(self, constants: Collection[str]) -> None:
        self.constants = {*constants, *_OUR_CONSTANTS}
        self.known: dict[Node, str] = {}  # by the part with its variables numbered
        self.unexplained: list[Equation] = []  # the definitions that the page has yet to show

    def put_in(self, formulas: Sequence[Node], repeats: bool = True) -> list[Node]:
        """The formulas with names for their parts. With `repeats`, a long sum that recurs gets a new name.

        A conditional inside a formula always gets one, so that it can be set out as cases.
        """
        repeated = _repeated_sums(formulas) if repeats else set()
        return [self._named(formula) or self._inside(formula, repeated) for formula in formulas]

    def _inside(self, node: Node, repeated: set[Node]) -> Node:
        """Abbreviates the node's parts but not the node. A chain of conditionals counts as one node."""
        if node.op != "if":
            return node.with_args(self._part(arg, repeated) for arg in node.args)
        *earlier, last = alternatives(as_cases(node))
        cases = [(self._part(test, repeated), self._part(value, repeated)) for value, test in earlier if test]
        chain = self._part(last.value, repeated)
        for test, value in reversed(cases):
            chain = node.with_args([test, value, chain])
        return chain

    def _part(self, node: Node, repeated: set[Node]) -> Node:
        """Abbreviates the node itself if it has a name or deserves one, and otherwise its parts."""
        if node.op not in ("if", "add"):
            return self._inside(node, repeated)
        deserves_name = node in repeated or (node.op == "if" and not _is_condition(node))
        if deserves_name and not self._named(node):
            pattern, _ = self._pattern(node)
            self.known[pattern] = marked(f"T_{len(self.known) + 1}")
            place = len(self.unexplained)  # before the abbreviations that its own definition brings in
            self.unexplained.insert(place, Equation(self._named(node), self._inside(node, repeated)))
        return self._named(node) or self._inside(node, repeated)

    def _pattern(self, node: Node) -> tuple[Node, tuple[Node, ...]]:
        """The node with its variables numbered, and those variables. So T(i) and T(j) share a pattern."""
        node = as_cases(node)
        free = free_names(node) - self.constants
        variables = tuple(dict.fromkeys(part for part in node.walk() if part.op == "name" and part.value in free))
        numbered = {variable: name(marked(f"{k}")) for k, variable in enumerate(variables)}
        return build.substitute(node, numbered), variables

    def _named(self, node: Node) -> Node | None:
        """The call of the abbreviation that stands for the node, if there is one."""
        if not self.known:
            return None
        pattern, variables = self._pattern(node)
        if pattern in self.known:
            return Node("call", variables, self.known[pattern])
        return next(self._instances(as_cases(node)), None) if node.op == "if" else None

    def _instances(self, conditional: Node) -> Iterator[Node]:
        """The calls that give the conditional, with letters, entries or numbers as their arguments."""
        for pattern, word in self.known.items():
            names = free_names(pattern)
            variables = list(itertools.takewhile(names.__contains__, (marked(f"{k}") for k in itertools.count())))
            for values in matches(pattern, conditional, variables, {}):
                if all(variable in values and is_simple(values[variable]) for variable in variables):
                    yield Node("call", tuple(values[variable] for variable in variables), word)


def _is_condition(node: Node) -> bool:
    """Whether a conditional chooses among truth values, and not among numbers."""
    value = alternatives(node)[-1].value
    return (value.args[0] if value.op == SAMPLES else value).op in CONDITIONS
