"""Keeps conditionals and long repeated sums out of a display, and cuts short the sums that nobody would read.

A conditional inside a formula is shown by the first of these that applies:

    the symbol that the page has for it    ρⱼᵢ, where it is a protocol's rate
    a product with an indicator            x 1{i = j}, where its other value is 0
    a name T₁, T₂, …                       which is then set out as cases; see `render.part_names`
"""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence

from symlearn.language import build
from symlearn.language.syntax import Node, free_names, name
from symlearn.render.latex.displays import Equation
from symlearn.render.latex.symbols import marked
from symlearn.render.part_names import Named, PartNames, as_cases, chooses_a_number, instances
from symlearn.render.shorthand import with_indicators
from symlearn.render.wording import AVERAGE

MOST_TERMS = 48
DOTS = name(marked("dots"))
_OUR_CONSTANTS = ("n", marked("lo"), marked("hi"), marked("labels"), AVERAGE.value, DOTS.value)
_REPEATED = 22  # a part of this many nodes gets a name if it occurs twice
_LONGEST_FACTOR = 12  # nodes, before an indicator


def shortened(node: Node) -> Node:
    """The formula with each very long sum cut to its first terms, dots and its last term."""
    if node.op == "add" and len(node.args) > MOST_TERMS:
        node = node.with_args([*node.args[:6], DOTS, node.args[-1]])
    return node.with_args(map(shortened, node.args))


def _is_coefficient(node: Node) -> bool:
    """Whether the formula is free of mean payoffs, which a reader wants to see, and is not cut short."""
    kept = ("pi", AVERAGE.value, DOTS.value)
    return not any(part.op in ("mean", "worlds") or part.value in kept for part in node.walk())


def _repeated_sums(formulas: Sequence[Node]) -> set[Node]:
    """The long coefficients that occur more than once inside the formulas."""
    counts = Counter(part for formula in formulas for part in formula.walk() if part.op == "add")
    repeated = {part for part, count in counts.items() if count > 1 and build.size(part) >= _REPEATED}
    return set(filter(_is_coefficient, repeated)) - set(formulas)


def _is_a_factor(choice: Node) -> bool:
    """Whether a choice's first value may stand before an indicator: it is short, and defined even where that is 0."""
    test, value, _ = choice.args
    if build.size(value) > _LONGEST_FACTOR or any(part.op == "if" for part in value.walk()):
        return False
    return all(_is_defined_without(test, part) for part in value.walk())


def _is_defined_without(test: Node, operation: Node) -> bool:
    """A test such as i = j holds for some actions, so it cannot be what defines a part that reads neither of them."""
    if operation.op == "div":
        operation = operation.args[1]
        if operation.op == "number":
            return True
    elif operation.op in ("number", "name", "index", "add", "neg", "mul"):
        return True
    letters = {side.value for side in test.args if side.op == "name"}
    is_on_actions = test.value in ("==", "!=") and len(letters) == 2 and not letters.isdisjoint("ij")
    return is_on_actions and letters.isdisjoint(free_names(operation))


def _comparable(conditional: Node) -> Node:
    """One spelling of a conditional, whether or not its inner choices have become indicators yet."""
    return as_cases(with_indicators(conditional, is_case=True))


class Abbreviations:
    """Those of one page. `constants` are the names that none takes as an argument."""

    def __init__(self, constants: Collection[str]) -> None:
        symbols = (marked(f"T_{count}") for count in itertools.count(1))
        self._names = PartNames({*constants, *_OUR_CONSTANTS}, symbols)
        self._symbols: list[tuple[Named, list[str]]] = []  # each with its variables

    def remember(self, symbol: Node, formula: Node) -> None:
        """From now on the symbol stands for the formula, if that would need a name. Its letters may be renamed."""
        if any(map(chooses_a_number, with_indicators(formula, _is_a_factor, is_case=True).walk())):
            variables = [part.value for part in symbol.walk() if part.op == "name"]
            self._symbols.append((Named(symbol, _comparable(formula)), variables))

    def name(self, formula: Node) -> Node | None:
        """Names a conditional that the page is about to set out, if it would need a name inside another formula."""
        if not chooses_a_number(with_indicators(formula, _is_a_factor)):
            return None
        return self._names.give_a_name(self._without_names(formula))

    def put_in(self, formulas: Sequence[Node], repeats: bool = True) -> list[Node]:
        """The formulas with their parts abbreviated. With `repeats`, a long sum that recurs gets a name."""
        formulas = [self._without_names(formula) for formula in formulas]
        repeated = _repeated_sums(formulas) if repeats else set()

        def deserves(part: Node) -> bool:
            return part in repeated or chooses_a_number(part)

        return [as_cases(self._names.inside(formula, deserves)) for formula in formulas]

    def take_new(self) -> list[Equation]:
        """The definitions that the page has yet to show."""
        return [Equation(head, as_cases(formula)) for head, formula in self._names.take_new()]

    def _without_names(self, formula: Node) -> Node:
        """Abbreviates what needs no new name. A conditional that is the whole formula is set out as cases."""
        return with_indicators(self._with_symbols(formula), _is_a_factor, is_case=True)

    def _with_symbols(self, node: Node) -> Node:
        if node.op in ("if", "add"):
            for named, variables in self._symbols:
                if symbol := next(instances(named, variables, _comparable(node)), None):
                    return symbol
        return node.with_args(map(self._with_symbols, node.args))
